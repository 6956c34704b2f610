"""Pictures of one brain: its connectome and its response curves."""

import math
import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from matplotlib.axes import Axes
from matplotlib.bezier import BezierSegment
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import FancyArrowPatch, PathPatch
from matplotlib.path import Path as Outline

from railsim.analysis.effects.response_curves import ResponseCurve
from railsim.analysis.effects.what_if import control_label
from railsim.analysis.figures import COLOURS, INK, MUTED, new_figure, rendered
from railsim.analysis.wiring.anatomy import anatomy_of, label_of
from railsim.analysis.wiring.layout import Layout, lay_out
from railsim.driving.brain import Brain
from railsim.files.errors import UserError
from railsim.files.writing import write_atomically
from railsim.storage.champion import Champion

EXCITING, INHIBITING, UNUSED = COLOURS[0], COLOURS[1], "#b4bdcb"
MOST_LABELLED_NODES = 40
MOST_CURVES = 12
_MARKERS = {"sigmoid": "o", "gauss": "D", "tanh": "h", "clamped": "s", "relu": "^"}


def picture_format(path: Path) -> str:
    if path.suffix.lower() not in (".svg", ".png"):
        raise UserError(f"{path}: a picture's name must end in .svg or .png")
    return path.suffix.lower()[1:]


def save_diagram(champion: Champion, path: Path) -> None:
    brain, layout = champion.brain, lay_out(champion.brain)
    with new_figure(11, 2.6 + 0.3 * max(10, len(brain.sensors))) as figure:
        axes = figure.subplots()
        axes.set(xlim=(-0.22, 1.24), ylim=(1, 0))
        axes.set_axis_off()
        _entitle(figure, champion.name)
        axes.set_title(textwrap.fill(champion.note, 150), size=9, weight="normal", color=MUTED)
        _draw_links(axes, brain, layout)
        _draw_nodes(axes, brain, layout)
        figure.legend(handles=_key(brain), loc="outside lower center", ncols=8)
        write_atomically(path, rendered(figure, picture_format(path)))


def save_curves(name: str, curves: Sequence[ResponseCurve], path: Path) -> None:
    shown = curves[:MOST_CURVES]
    rows = max(1, math.ceil(len(shown) / 4))
    with new_figure(12, 0.9 + 2.4 * rows) as figure:
        _entitle(figure, f"{name}: strongest responses")
        for place, curve in enumerate(shown, 1):
            axes = figure.add_subplot(rows, 4, place)
            axes.fill_between(curve.readings, curve.low, curve.high, alpha=0.2, linewidth=0)
            axes.plot(curve.readings, curve.mean, linewidth=2)
            floor = -1.08 if curve.control == "handle" else -0.04
            axes.plot(curve.met, (floor, floor), color=INK, linewidth=4, clip_on=False)
            axes.set(
                title=control_label(curve.control), xlabel=curve.axis_label, ylim=(floor, 1.04)
            )
        key = "Line: mean. Band: the middle half of situations. Bar: readings met on the drives."
        figure.supxlabel(key if shown else "No sensor moves any control.", size=9, color=MUTED)
        write_atomically(path, rendered(figure, picture_format(path)))


def _entitle(figure: Figure, title: str) -> None:
    figure.suptitle(textwrap.fill(title, 90), x=0.011, ha="left", size=14, weight="bold")


def _draw_links(axes: Axes, brain: Brain, layout: Layout) -> None:
    live = set(map(id, anatomy_of(brain).live_links))
    strongest = max((abs(link.weight) for link in brain.links), default=0) or 1.0
    for link in sorted(brain.links, key=lambda link: (id(link) in live, abs(link.weight))):
        share = abs(link.weight) / strongest
        outline = Outline(layout.curve(link), [Outline.MOVETO, *[Outline.CURVE4] * 3])
        colour = (EXCITING if link.weight > 0 else INHIBITING) if id(link) in live else UNUSED
        look: dict[str, Any] = {"color": colour, "alpha": 0.4 + 0.5 * share, "in_layout": False}
        dashes = "--" if link.delayed else "-"
        axes.add_artist(PathPatch(outline, fill=False, lw=0.6 + 3.6 * share, ls=dashes, **look))
        if not layout.runs_forward(link):
            tail, tip = BezierSegment(outline.vertices)([0.5, 0.52])
            look |= {"alpha": 1, "mutation_scale": 22, "shrinkA": 0, "shrinkB": 0}
            axes.add_artist(FancyArrowPatch(tail, tip, arrowstyle="-|>", **look))


def _draw_nodes(axes: Axes, brain: Brain, layout: Layout) -> None:
    nodes = brain.outputs | brain.hidden
    is_crowded = len(brain.hidden) > MOST_LABELLED_NODES
    live = anatomy_of(brain).live_nodes
    for name, (kind, x, y) in layout.nodes.items():
        colour = INK if name in live else UNUSED
        axes.plot(
            x,
            y,
            marker=_MARKERS[nodes[name].activation] if name in nodes else "o",
            markersize={"sensor": 8, "hidden": 5 if is_crowded else 12, "output": 15}[kind],
            markeredgecolor=colour,
            markeredgewidth=1.5,
            markerfacecolor="white" if kind == "hidden" else colour,
        )
        if kind == "sensor":
            axes.text(x - 0.02, y, label_of(brain, name), ha="right", va="center", color=colour)
        elif kind == "output":
            axes.text(x + 0.03, y, label_of(brain, name), va="bottom", weight="bold", size=10.5)
            axes.text(x + 0.03, y + 0.006, f"bias {nodes[name].bias:+.2f}", va="top", color=MUTED)
        elif not is_crowded:
            backing = {"facecolor": "white", "edgecolor": "none", "alpha": 0.8, "pad": 1}
            label = f"{name:.24}"
            axes.text(x, y + 0.025, label, ha="center", va="top", color=colour, bbox=backing)


def _key(brain: Brain) -> list[Line2D]:
    strongest = max((abs(link.weight) for link in brain.links), default=0)
    key = [
        Line2D([], [], color=EXCITING, linewidth=4.2, label=f"weight +{strongest:.1f}"),
        Line2D([], [], color=INHIBITING, linewidth=4.2, label=f"weight −{strongest:.1f}"),
        Line2D([], [], color=UNUSED, linewidth=2, label="no path to an output"),
    ]
    if any(link.delayed for link in brain.links):
        key.append(Line2D([], [], color=MUTED, linestyle="--", label="a tick late"))
    used = {node.activation for node in (brain.outputs | brain.hidden).values()}
    return key + [
        Line2D([], [], color=INK, marker=marker, fillstyle="none", linestyle="", label=name)
        for name, marker in _MARKERS.items()
        if name in used
    ]
