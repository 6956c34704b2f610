"""The charts of a study's report."""

import textwrap
from collections.abc import Sequence

import numpy as np
from markupsafe import Markup
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator, PercentFormatter

from railsim.analysis.figures import COLOURS, GRID, inline_svg, new_figure
from railsim.analysis.intervals import Estimate, mean_interval
from railsim.analysis.probes import PROBES
from railsim.analysis.study.measuring import ArmResult
from railsim.analysis.study.verdicts import tallies

MOST_POINTS = 100
CURVES = {
    "champion_fitness": "Champion on validation routes",
    "best_fitness": "Best fitness",
    "mean_fitness": "Mean fitness",
    "species": "Species",
    "links": "Links of the best",
    "hidden_nodes": "Hidden nodes of the best",
    "idle_rate": "Idle rate",
    "mean_attention": "Attention of the best",
}
_MARGINS = {"left": 0.05, "right": 0.98, "top": 0.86, "bottom": 0.11, "wspace": 0.27, "hspace": 0.3}
_COLOURS = dict(zip(("published", "tuned", "own"), COLOURS, strict=False))


def learning_curve(result: ArmResult, column: str) -> dict[int, Estimate]:
    """A log column's mean over the seeds, at evenly spread generations."""
    last = result.arm.generations
    generations = np.linspace(1, last, min(last, MOST_POINTS)).round().astype(int).tolist()
    return {
        generation: mean_interval(getattr(run.log[generation - 1], column) for run in result.runs)
        for generation in generations
    }


def learning_chart(name: str, results: Sequence[ArmResult]) -> Markup:
    with new_figure(11, 4.4) as figure:
        figure.set_layout_engine("none")  # fixed margins halve the time it takes to draw
        panels = figure.subplots(2, 4, sharex=True, gridspec_kw=_MARGINS).ravel()
        for axes, (column, title) in zip(panels, CURVES.items(), strict=True):
            for result in results:
                curve, colour = learning_curve(result, column), _COLOURS[result.arm.settings]
                mean, low, high, _ = zip(*curve.values(), strict=True)
                axes.fill_between(list(curve), low, high, color=colour, alpha=0.18, linewidth=0)
                axes.plot(list(curve), mean, color=colour, marker="o" if len(curve) == 1 else "")
            axes.set_title(title, size=9.5)
            axes.locator_params("y", nbins=4)
            axes.xaxis.set_major_locator(MaxNLocator(4, integer=True, min_n_ticks=1))
            if column in ("idle_rate", "mean_attention"):
                axes.set_ylim(0, 1.03)
            elif not column.endswith("fitness"):
                axes.set_ylim(bottom=0)
        for axes in panels[4:]:
            axes.set_xlabel("Generation")
        key = [
            Line2D([], [], color=_COLOURS[each.arm.settings], label=f"{each.arm.settings} settings")
            for each in results
        ]
        figure.legend(handles=key, loc="upper right", ncols=len(key))
        return inline_svg(figure, f"Learning curves of {name}")


def behaviour_chart(by_experiment: dict[str, list[ArmResult]]) -> Markup:
    """How often each probe fires: a dot and interval for champions, a bar for unevolved nets."""
    places = {name: place for place, name in enumerate(PROBES)}
    with new_figure(11, 7.6) as figure:
        panels = figure.subplots(1, len(by_experiment), sharey=True, squeeze=False)[0]
        for axes, (name, results) in zip(panels, by_experiment.items(), strict=True):
            for number, result in enumerate(results):
                colour, height = _COLOURS[result.arm.settings], 0.7 / len(results)
                for probe, tally in tallies(result).items():
                    y, share = places[probe] - 0.35 + height * (number + 0.5), tally.share
                    axes.barh(y, tally.unevolved.value, height, color="#c3cbd8")
                    axes.plot([share.low, share.high], [y, y], color=colour, alpha=0.45)
                    axes.plot(share.value, y, "o", color=colour, markersize=5)
            axes.set(xlim=(-0.05, 1.05), xticks=[0, 0.5, 1], title=textwrap.fill(f"{name:.60}", 20))
            axes.xaxis.set_major_formatter(PercentFormatter(1))
            axes.grid(False, axis="y")
            axes.tick_params(axis="y", length=0)
            axes.hlines(np.arange(len(places)) - 0.5, -1, 2, color=GRID, linewidth=0.8)
        panels[0].set_yticks(list(places.values()), [probe.title for probe in PROBES.values()])
        panels[0].set_ylim(len(places) - 0.5, -0.5)
        used = {result.arm.settings for results in by_experiment.values() for result in results}
        key = [
            Line2D([], [], color=colour, marker="o", label=f"driving champions, {name} settings")
            for name, colour in _COLOURS.items()
            if name in used
        ]
        key.append(Line2D([], [], color="#c3cbd8", linewidth=6, label="unevolved networks"))
        figure.legend(handles=key, loc="outside upper right", ncols=len(key))
        return inline_svg(figure, "How often each behaviour appears")
