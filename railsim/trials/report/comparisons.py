"""Paired comparisons. The participant is the unit, and gives one difference to each."""

import math
import statistics
from collections import defaultdict
from itertools import combinations
from typing import Any

from scipy.special import stdtr

from railsim.analysis.intervals import mean_interval
from railsim.trials.measures.columns import Comparison
from railsim.trials.measures.run_measures import Compared
from railsim.trials.report.dataset import Dataset, MeasuredRun

MIN_PARTICIPANTS = 3
"""With two, Student's interval is 18 standard deviations wide and Hedges' g is always 0."""
_NO_SPREAD = 1e-9


Values = dict[str, dict[int, float]]
"""By participant's key, then by course."""
Pair = tuple[float, float]


def values_of(runs: list[MeasuredRun], column: str, compared: Compared) -> Values:
    values: Values = defaultdict(dict)
    for run in runs:
        if (value := run.value(column, compared)) is not None:
            values[run.label.participant_key][run.course.number] = float(value)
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
    names = {run.label.participant_key: run.label.participant for run in dataset.benchmarks}
    found = []
    for column, measure in dataset.compared.items():
        values = values_of(dataset.runs, column, measure)
        drivers = values_of(dataset.benchmarks, column, measure) if measure.is_shared else {}
        for key, theirs in drivers.items():
            for condition, courses in scopes:
                pairs = [_pair(own, theirs, courses, courses) for own in values.values()]
                found += _compared(pairs, column, "driver", condition, names[key])
        for first, second in combinations(conditions, 2):
            courses, others = conditions[second], conditions[first]
            pairs = [_pair(own, own, courses, others) for own in values.values()]
            found += _compared(pairs, column, "condition", second, first)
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
    pairs: list[Pair | None], column: str, kind: str, condition: str | None, against: str
) -> list[Comparison]:
    known = [pair for pair in pairs if pair]
    if not known:
        return []
    mean, mean_against = _means(known)
    comparison = Comparison(
        measure=column,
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
