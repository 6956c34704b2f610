"""The report's figures."""

import math
import textwrap

import numpy as np
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from railsim.analysis.figures import COLOURS, INK, MUTED, inline_svg, new_figure
from railsim.analysis.intervals import mean_interval
from railsim.scenarios.journey import Journey
from railsim.trials.measures.columns import Comparison
from railsim.trials.report.comparisons import (
    courses_by_condition,
    means_over,
    supports_an_interval,
    values_of,
)
from railsim.trials.report.dataset import Dataset, MeasuredRun
from railsim.units import KMH_PER_MPS

PEOPLE, RED = COLOURS[0], "#d92d20"
WIDTH_IN = 11.0
PANELS_ACROSS = 3
MAX_DRAWN_LINES = 30
"""More lines than this are embedded as a picture, which keeps the page light."""


def _driver_colours(dataset: Dataset) -> dict[str, str]:
    names = [driver.name for driver in dataset.design.compared_drivers()]
    return dict(zip(names, (INK, *COLOURS[1:]), strict=False))


def _opacity(marks: int) -> float:
    return min(0.9, 2 / math.sqrt(marks + 1))


def _legend(figure: Figure, colours: dict[str, str]) -> None:
    handles = [Line2D([], [], color=colour, linewidth=2.5) for colour in colours.values()]
    labels = [textwrap.fill(name, 36, max_lines=2, placeholder="…") for name in colours]
    figure.legend(handles, labels, loc="outside upper left", ncols=4)


def _with_people(dataset: Dataset) -> dict[str, str]:
    return {dataset.who: PEOPLE} | _driver_colours(dataset)


def speed_overlay(dataset: Dataset, course_number: int, journey: Journey) -> Markup:
    def on_course(runs: list[MeasuredRun]) -> list[MeasuredRun]:
        return [run for run in runs if run.course.number == course_number]

    curves = [np.column_stack(run.curve) for run in on_course(dataset.analysed_runs)]
    sections, length_km = journey.scenario.sections, journey.route.length_m / 1000
    with new_figure(WIDTH_IN, 3.1) as figure:
        axes = figure.subplots()
        edges_km = np.minimum(np.append(sections["start_m"] / 1000, length_km), length_km)
        axes.stairs(sections["limit_mps"] * KMH_PER_MPS, edges_km, fill=True, color="#eef1f6")
        lines = LineCollection(curves, colors=PEOPLE, linewidths=1.1, zorder=2)
        lines.set_alpha(_opacity(len(curves)))
        lines.set_rasterized(len(curves) > MAX_DRAWN_LINES)
        axes.add_collection(lines)
        colours = _driver_colours(dataset).values()
        for run, colour in zip(on_course(dataset.benchmarks), colours, strict=False):
            axes.plot(*run.curve, color=colour, linewidth=1.4, zorder=3)
        held_m = journey.signals["position_m"][journey.signals["hold_s"] > 0]
        for places_m, marker, colour in (
            (journey.stations["stop_m"], "s", MUTED),
            (held_m, "o", RED),
        ):
            axes.plot(places_m / 1000, 0 * places_m, marker, color=colour, clip_on=False, zorder=4)
        axes.set(xlabel="Distance (km)", ylabel="Speed (km/h)", xlim=(0, length_km * 1.01))
        axes.set_ylim(bottom=0)
        _legend(figure, _with_people(dataset))
        return inline_svg(figure, "Speed against distance for every driver")


def distributions(dataset: Dataset) -> Markup:
    shown = [name for name, each in dataset.compared.items() if values_of(dataset.runs, name, each)]
    across = PANELS_ACROSS if len(dataset.design.conditions) <= 4 else 1
    down = math.ceil(len(shown) / across)
    with new_figure(WIDTH_IN, 0.4 + 2.3 * down) as figure:
        for place, measure in enumerate(shown, 1):
            _distribution(figure.add_subplot(down, across, place), dataset, measure)
        _legend(figure, _with_people(dataset))
        return inline_svg(figure, "Each participant's mean of each measure, by condition")


def _distribution(axes: Axes, dataset: Dataset, column: str) -> None:
    measure = dataset.compared[column]
    conditions = courses_by_condition(dataset)
    values = values_of(dataset.runs, column, measure)
    drivers = values_of(dataset.benchmarks, column, measure) if measure.is_shared else {}
    colours = list(_driver_colours(dataset).values())
    keys = list(dict.fromkeys(run.label.participant_key for run in dataset.benchmarks))
    for place, courses in enumerate(conditions.values()):
        means = list(means_over(values, courses).values())
        offsets = np.linspace(-0.3, -0.04, len(means) + 2)[1:-1]
        axes.plot(
            place + offsets, means, "o", color=PEOPLE, alpha=_opacity(len(means)), ms=5, mew=0
        )
        if supports_an_interval(means):
            estimate = mean_interval(means)
            reach = estimate.high - estimate.value
            axes.errorbar(place + 0.05, estimate.value, reach, fmt="D", color=PEOPLE, markersize=4)
        for key, mean in means_over(drivers, courses).items():
            lane = keys.index(key)
            ends = place + 0.14 + 0.3 * np.array([lane + 0.1, lane + 0.9]) / len(keys)
            axes.plot(ends, [mean, mean], color=colours[lane], linewidth=3, solid_capstyle="butt")
    if axes.dataLim.y0 == axes.dataLim.y1 == 0:
        axes.set_ylim(-0.05, 1)
    axes.set_xticks(range(len(conditions)), [textwrap.fill(name, 13) for name in conditions])
    axes.set(title=measure.title, xlim=(-0.5, len(conditions) - 0.5))
    axes.grid(axis="x", visible=False)


def score_differences(dataset: Dataset, comparisons: list[Comparison]) -> Markup:
    colours = _driver_colours(dataset)
    scores = [each for each in comparisons if each.measure == "score" and each.kind == "driver"]
    scopes = list(dict.fromkeys(each.condition for each in scores))
    with new_figure(WIDTH_IN, 1.1 + len(scopes) * (0.2 + 0.14 * len(colours))) as figure:
        axes = figure.subplots()
        axes.axvline(0, color=MUTED, linewidth=1)
        for each in scores:
            lane = (list(colours).index(each.against) + 1) / (len(colours) + 1) - 0.5
            reach = None if each.ci_high is None else each.ci_high - each.difference
            height = scopes.index(each.condition) + 0.8 * lane
            axes.errorbar(each.difference, height, xerr=reach, fmt="o", color=colours[each.against])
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
