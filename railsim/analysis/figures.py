"""Matplotlib figures in the reports' style, in which users' text stays text."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib
from cycler import cycler
from markupsafe import Markup
from matplotlib.figure import Figure

INK, MUTED, GRID = "#1b2433", "#5d6b82", "#e3e8ef"
COLOURS = ("#0f7fb8", "#e07b00", "#7b52d1", "#12915a", "#d23f57", "#8a6d1d", "#d05fb4", "#4a5a70")

_STYLE: dict[Any, Any] = {
    "text.parse_math": False,
    "text.usetex": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "railsim",  # the same data gives the same file
    "figure.constrained_layout.w_pad": 0.12,
    "figure.constrained_layout.h_pad": 0.07,
    "font.family": "sans-serif",
    "font.size": 9.5,
    "text.color": INK,
    "axes.prop_cycle": cycler(color=COLOURS),
    "axes.edgecolor": MUTED,
    "axes.labelcolor": MUTED,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 10.5,
    "axes.titleweight": "bold",
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": GRID,
    "xtick.color": MUTED,
    "ytick.color": MUTED,
    "legend.frameon": False,
}


@contextmanager
def new_figure(width_in: float = 9.0, height_in: float = 3.4) -> Iterator[Figure]:
    """A figure to draw on and to render, both inside the `with` block."""
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # a browser brings its own fonts
        yield Figure((width_in, height_in), layout="constrained")


def rendered(figure: Figure, file_format: str) -> bytes:
    """The figure as a `png` or `svg` file."""
    content = io.BytesIO()
    undated = dict.fromkeys(("Creator", "Date", "Format", "Type")) if file_format == "svg" else None
    figure.savefig(content, format=file_format, dpi=150, metadata=undated)
    return content.getvalue()


def inline_svg(figure: Figure, description: str) -> Markup:
    """The figure as an element for a report. Screen readers read out the description."""
    _, _, rest = rendered(figure, "svg").decode().partition("<svg")
    return Markup('<svg role="img" aria-label="{}"').format(description) + Markup(rest)
