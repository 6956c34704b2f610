"""Paired comparisons. The participant is the unit, and gives one difference to each."""

import math
import statistics
from collections import defaultdict
from itertools import combinations
from typing import Any, NamedTuple

from scipy.special import stdtr

from railsim.analysis.intervals import mean_interval
from railsim.trials.measures.columns import Comparison
from railsim.trials.report.dataset import Dataset, MeasuredRun

MIN_PARTICIPANTS = 3
"""With two, Student's interval is 18 standard deviations wide and Hedges' g is always 0."""
_NO_SPREAD = 1e-9


class Measure(NamedTuple):
    column: str
    title: str
    decimals: int
    is_shared: bool = True  # it means the same for a program as for a person


MEASURES = (
    Measure("score", "Score", 1),
    Measure("signals_passed_at_danger", "Reds passed", 2),
    Measure("aws_missed", "Horns missed", 2),
    Measure("false_presses", "False presses", 2),
    Measure("mean_magnet_speed_kmh", "Speed at a red's magnet (km/h)", 1),
    Measure("mean_stop_error_m", "Stop error (m)", 2),
    Measure("lateness_s", "Lateness (s)", 1),
    Measure("overspeed_s", "Overspeed (s)", 1),
    Measure("energy_kwh", "Energy (kWh)", 1),
    Measure("rms_jerk_mps3", "RMS jerk (m/s³)", 3),
    Measure("mean_reaction_time_s", "AWS reaction time (s)", 3, is_shared=False),
    Measure("kss", "Sleepiness (KSS)", 1, is_shared=False),
    Measure("tlx", "Workload (raw TLX)", 1, is_shared=False),
)

Values = dict[str, dict[int, float]]
"""By participant's key, then by course."""
Pair = tuple[float, float]


def values_of(runs: list[MeasuredRun], column: str) -> Values:
    values: Values = defaultdict(dict)
    for run in runs:
        if run.row.analysed and (value := getattr(run.row, column)) is not None:
            values[run.row.participant_key][run.course.number] = float(value)
    return dict(values)


def means_over(values: Values, courses: list[int]) -> dict[str, float]:
    """Each participant's mean over those of the courses for which they have a value."""
    own = {key: [each[n] for n in courses if n in each] for key, each in values.items()}
    return {key: statistics.fmean(found) for key, found in own.items() if found}


def courses_by_condition(dataset: Dataset) -> dict[str, list[int]]:
    numbers = defaultdict(list)
    for course in dataset.design.courses().values():
        if not course.is_practice:
            numbers[course.condition.name].append(course.number)
    return dict(numbers)


def comparisons_of(dataset: Dataset) -> list[Comparison]:
    conditions = courses_by_condition(dataset)
    every_course = [number for numbers in conditions.values() for number in numbers]
    scopes = [(None, every_course), *(conditions.items() if len(conditions) > 1 else ())]
    names = {run.row.participant_key: run.row.participant for run in dataset.benchmarks}
    found = []
    for measure in MEASURES:
        values = values_of(dataset.runs, measure.column)
        drivers = values_of(dataset.benchmarks, measure.column) if measure.is_shared else {}
        for key, theirs in drivers.items():
            for condition, courses in scopes:
                pairs = [_pair(own, theirs, courses, courses) for own in values.values()]
                found += _compared(pairs, measure, "driver", condition, names[key])
        for first, second in combinations(conditions, 2):
            courses, others = conditions[second], conditions[first]
            pairs = [_pair(own, own, courses, others) for own in values.values()]
            found += _compared(pairs, measure, "condition", second, first)
    return found


def _pair(
    own: dict[int, float], theirs: dict[int, float], courses: list[int], others: list[int]
) -> Pair | None:
    """Means over the repeats that both sides have, so that like routes are compared."""
    both = [
        (own[course], theirs[other])
        for course, other in zip(courses, others, strict=True)
        if course in own and other in theirs
    ]
    return _means(both) if both else None


def _means(pairs: list[Pair]) -> Pair:
    firsts, seconds = zip(*pairs, strict=True)
    return statistics.fmean(firsts), statistics.fmean(seconds)


def _compared(
    pairs: list[Pair | None], measure: Measure, kind: str, condition: str | None, against: str
) -> list[Comparison]:
    known = [pair for pair in pairs if pair]
    if not known:
        return []
    mean, mean_against = _means(known)
    comparison = Comparison(
        measure=measure.column,
        kind=kind,
        condition=condition,
        against=against,
        participants=len(known),
        mean=mean,
        mean_against=mean_against,
        difference=mean - mean_against,
        **_inference([first - second for first, second in known]),
    )
    return [comparison]


def supports_an_interval(sample: list[float]) -> bool:
    return len(sample) >= MIN_PARTICIPANTS and max(sample) - min(sample) > _NO_SPREAD


def _inference(differences: list[float]) -> dict[str, Any]:
    if not supports_an_interval(differences):
        return dict.fromkeys(("ci_low", "ci_high", "hedges_g", "t", "p"))
    estimate, freedom = mean_interval(differences), len(differences) - 1
    cohens_d = estimate.value / statistics.stdev(differences)
    log_ratio = math.lgamma(freedom / 2) - math.lgamma((freedom - 1) / 2)
    t = cohens_d * math.sqrt(len(differences))
    return {
        "ci_low": estimate.low,
        "ci_high": estimate.high,
        "hedges_g": cohens_d * math.exp(log_ratio) / math.sqrt(freedom / 2),
        "t": t,
        "p": 2 * float(stdtr(freedom, -abs(t))),
    }
