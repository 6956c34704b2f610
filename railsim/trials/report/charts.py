"""The report's figures."""

import itertools
import math
import textwrap
from typing import Any

import numpy as np
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from railsim.analysis.figures import COLOURS, INK, MUTED, inline_svg, new_figure
from railsim.scenarios.journey import Journey
from railsim.sim.compiler.records import Floats
from railsim.trials.design.design import Condition
from railsim.trials.measures.run_measures import Range
from railsim.trials.report.comparisons import DRIVER_RANGE, Comparison
from railsim.trials.report.dataset import Dataset
from railsim.trials.report.rows import MeasuredRun
from railsim.trials.statistics.contrasts import MIN_PARTICIPANTS, precision_of
from railsim.trials.statistics.intervals import mean_interval
from railsim.units import KMH_PER_MPS

PEOPLE, RED = COLOURS[0], "#d92d20"
WIDTH_IN = 11.0
PANELS_ACROSS, LEGEND_ACROSS = 3, 4
MAX_DRAWN_LINES = 30
"""More lines than this are embedded as a picture, which keeps the page light."""


def _driver_colours(dataset: Dataset) -> dict[str, str]:
    names = [driver.name for driver in dataset.design.compared_drivers()]
    return dict(zip(names, (INK, *COLOURS[1:]), strict=False))


def _opacity(marks: int) -> float:
    return min(0.9, 2 / math.sqrt(marks + 1))


def _legend(figure: Figure, colours: dict[str, str], place: Any = "outside upper left") -> None:
    handles = [Line2D([], [], color=colour, linewidth=2.5) for colour in colours.values()]
    labels = [textwrap.fill(name, 36, max_lines=2, placeholder="…") for name in colours]
    figure.legend(handles, labels, loc=place, ncols=LEGEND_ACROSS)


def _with_people(dataset: Dataset) -> dict[str, str]:
    return {dataset.who: PEOPLE} | _driver_colours(dataset)


def speed_overlay(dataset: Dataset, drive_number: int, journey: Journey) -> Markup:
    def on_drive(runs: list[MeasuredRun]) -> list[MeasuredRun]:
        return [run for run in runs if run.drive.number == drive_number]

    curves = [np.column_stack(run.curve) for run in on_drive(dataset.analysed_runs)]
    sections, length_km = journey.scenario.sections, journey.route.length_m / 1000
    legend_in = 0.4 * math.ceil(len(_with_people(dataset)) / LEGEND_ACROSS)
    with new_figure(WIDTH_IN, height_in := 2.35 + legend_in) as figure:
        figure.set_layout_engine(None)  # fitting the margins would draw each of these twice
        axes = figure.add_axes((0.06, 0.5 / height_in, 0.93, 1.85 / height_in))
        edges_km = np.minimum(np.append(sections["start_m"] / 1000, length_km), length_km)
        axes.stairs(sections["limit_mps"] * KMH_PER_MPS, edges_km, fill=True, color="#eef1f6")
        lines = LineCollection(curves, colors=PEOPLE, linewidths=1.1, zorder=2)
        lines.set_alpha(_opacity(len(curves)))
        lines.set_rasterized(len(curves) > MAX_DRAWN_LINES)
        axes.add_collection(lines)
        colours = _driver_colours(dataset).values()
        for run, colour in zip(on_drive(dataset.benchmarks), colours, strict=False):
            axes.plot(*run.curve, color=colour, linewidth=1.4, zorder=3)
        held_m = journey.signals["position_m"][journey.signals["hold_s"] > 0]
        for places_m, marker, colour in (
            (journey.stations["stop_m"], "s", MUTED),
            (held_m, "o", RED),
        ):
            axes.plot(places_m / 1000, 0 * places_m, marker, color=colour, clip_on=False, zorder=4)
        for event in (each for each in journey.events if each.kind != "no_red"):
            _mark(axes, event.position_m / 1000, event.name)
        axes.set(xlabel="Distance (km)", ylabel="Speed (km/h)", xlim=(0, length_km * 1.01))
        axes.set_ylim(bottom=0)
        _legend(figure, _with_people(dataset), "upper left")
        return inline_svg(figure, "Speed against distance for every driver")


def _mark(axes: Axes, at_km: float, name: str) -> None:
    axes.axvline(at_km, color=MUTED, linewidth=1, linestyle=":")
    axes.annotate(
        textwrap.shorten(name, 24, placeholder="…"),
        (at_km, 1),
        (-2, -2),
        xycoords=axes.get_xaxis_transform(),
        textcoords="offset points",
        rotation=90,
        ha="right",
        va="top",
        color=MUTED,
        fontsize="small",
    )


def never_above_zero(dataset: Dataset) -> list[str]:
    """The measures that are 0 in every participant's drive, and so have nothing to draw."""
    return [
        column
        for column, values in dataset.values.items()
        if values and not any(any(own.values()) for own in values.values())
    ]


def distributions(dataset: Dataset) -> Markup:
    blank = set(never_above_zero(dataset)) - {"score"}
    shown = [column for column, values in dataset.values.items() if values and column not in blank]
    across = PANELS_ACROSS if len(dataset.design.conditions) <= 4 else 1
    down = max(1, math.ceil(len(shown) / across))
    with new_figure(WIDTH_IN, 0.4 + 2.3 * down) as figure:
        for place, column in enumerate(shown, 1):
            _distribution(figure.add_subplot(down, across, place), dataset, column)
        _legend(figure, _with_people(dataset))
        return inline_svg(figure, "Each participant's mean of each measure, by condition")


def _own_means(dataset: Dataset, column: str, condition: Condition) -> Floats:
    drives = dataset.design.drives
    own = (
        [value for number, value in values.items() if drives[number].condition is condition]
        for values in dataset.values[column].values()
    )
    return np.array([sum(values) / len(values) for values in own if values])


def _draw_mean(axes: Axes, x: float, means: Floats, possible: Range, colour: str) -> None:
    if len(means) >= MIN_PARTICIPANTS:
        interval = mean_interval(float(means.mean()), precision_of(means), possible)
        axes.plot([x, x], interval or [np.nan] * 2, color=colour, linewidth=1.5)
    axes.plot(x, means.mean(), "D", color=colour, markersize=4.5)


def _distribution(axes: Axes, dataset: Dataset, column: str) -> None:
    design, measure = dataset.design, dataset.compared[column]
    colours = _driver_colours(dataset)
    for place, condition in enumerate(design.conditions):
        if len(means := _own_means(dataset, column, condition)):
            offsets = np.linspace(-0.3, -0.04, len(means) + 2)[1:-1]
            alpha = _opacity(len(means))
            axes.plot(place + offsets, means, "o", color=PEOPLE, alpha=alpha, ms=5, mew=0)
            _draw_mean(axes, place + 0.05, means, measure.range, PEOPLE)
        for lane, (name, measures) in enumerate(dataset.driver_runs.items()):
            by_drive = measures.get(column, {})
            if runs := [v for n, v in by_drive.items() if design.drives[n].condition is condition]:
                x = place + 0.14 + 0.3 * (lane + 0.5) / len(colours)
                spread = np.percentile(runs, DRIVER_RANGE)
                axes.plot(
                    [x, x],
                    spread,
                    color=colours[name],
                    linewidth=5,
                    alpha=0.25,
                    solid_capstyle="butt",
                )
                axes.plot(x, np.mean(runs), "_", color=colours[name], ms=9, mew=2.5)
    if axes.dataLim.y0 == axes.dataLim.y1 == 0:
        axes.set_ylim(-0.05, 1)
    names = ["\n".join(textwrap.fill(level, 11) for level in c.levels) for c in design.conditions]
    axes.set_xticks(range(len(names)), names)
    axes.set(title=measure.title, xlim=(-0.5, len(names) - 0.5))
    axes.grid(axis="x", visible=False)


def interaction(dataset: Dataset, column: str) -> Markup:
    """The first factor runs along the axis, with a line for each combination of the rest."""
    design, measure = dataset.design, dataset.compared[column]
    along = next(place for place, factor in enumerate(design.factors) if len(factor.levels) > 1)
    lines: dict[str, list[Condition]] = {}
    for condition in design.conditions:
        lines.setdefault(" + ".join(condition.levels[along + 1 :]), []).append(condition)
    colours = dict(zip(lines, itertools.cycle(COLOURS), strict=False))
    with new_figure(WIDTH_IN, 3.0) as figure:
        axes = figure.subplots()
        for lane, (name, conditions) in enumerate(lines.items()):
            xs = np.arange(len(conditions)) + 0.16 * ((lane + 0.5) / len(lines) - 0.5)
            samples = [_own_means(dataset, column, condition) for condition in conditions]
            heights = [means.mean() if len(means) else np.nan for means in samples]
            axes.plot(xs, heights, color=colours[name], linewidth=1.5)
            for x, means in zip(xs, samples, strict=True):
                if len(means):
                    _draw_mean(axes, x, means, measure.range, colours[name])
        levels = design.factors[along].levels
        axes.set_xticks(range(len(levels)), [textwrap.fill(level, 14) for level in levels])
        axes.set(xlabel=design.factors[along].name, ylabel=measure.title)
        axes.set_xlim(-0.5, len(levels) - 0.5)
        axes.grid(axis="x", visible=False)
        if len(lines) > 1:
            _legend(figure, colours)
        return inline_svg(figure, f"{measure.title} in each condition")


def score_differences(dataset: Dataset, scores: list[Comparison]) -> Markup:
    colours = _driver_colours(dataset)
    scopes = list(dict.fromkeys(each.condition for each in scores))
    with new_figure(WIDTH_IN, 1.1 + len(scopes) * (0.2 + 0.14 * len(colours))) as figure:
        axes = figure.subplots()
        axes.axvline(0, color=MUTED, linewidth=1)
        for each in scores:
            lane = (list(colours).index(each.against) + 1) / (len(colours) + 1) - 0.5
            height, colour = scopes.index(each.condition) + 0.8 * lane, colours[each.against]
            axes.plot(each.difference, height, "o", color=colour)
            if each.ci_low is not None and each.ci_high is not None:
                axes.plot([each.ci_low, each.ci_high], [height, height], color=colour)
        axes.set_yticks(range(len(scopes)), [scope or "All conditions" for scope in scopes])
        axes.set(ylim=(len(scopes) - 0.5, -0.5), xlabel="Participants' score less the driver's")
        axes.grid(axis="y", visible=False)
        _legend(figure, colours)
        return inline_svg(figure, "Paired differences in score, with their intervals")


def reaction_times(times_s: list[float]) -> Markup:
    with new_figure(WIDTH_IN, 2.4) as figure:
        axes = figure.subplots()
        axes.hist(times_s, bins=50, range=(0, max(2.5, *times_s)), color=PEOPLE, rwidth=0.9)
        axes.set(xlabel="Time from the horn's onset to the press (s)", ylabel="Horns")
        axes.yaxis.get_major_locator().set_params(integer=True)  # type: ignore[call-arg]
        return inline_svg(figure, "A histogram of people's reaction times")
