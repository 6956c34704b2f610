"""Participants against each compared driver, and each condition against its neighbours."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import Annotated, Any

import numpy as np

from railsim.sim.compiler.records import Floats
from railsim.trials.design.design import Condition, Design
from railsim.trials.measures.columns import Number
from railsim.trials.report.dataset import Dataset
from railsim.trials.statistics.contrasts import (
    Result,
    against_a_driver,
    contrasted,
    correct_by_holm,
)
from railsim.trials.statistics.effects import contrast_of, terms_of
from railsim.trials.statistics.sample_size import SampleSize, sample_sizes, single_differences

DRIVER_RANGE = (5, 95)
"""Percentiles of a driver's runs."""


@dataclass(kw_only=True)
class Comparison:
    measure: Annotated[str, "A column of runs.csv"]
    kind: Annotated[
        str, "driver (participants less a compared driver) or condition (one less another)"
    ]
    condition: Annotated[str | None, "Empty for all conditions together"]
    against: Annotated[str, "The driver or the condition that is subtracted"]
    participants: Annotated[int, "How many have the values that it needs"]
    mean: Annotated[float, "The participants' mean"]
    mean_against: Annotated[float, "The mean of what is subtracted; of a driver, over all its runs"]
    difference: Annotated[float, "The one less the other"]
    ci_low: Annotated[Number, "Of its 95% interval; empty with too few, or no variation"]
    ci_high: Annotated[Number, "The upper end of that interval"]
    hedges_g: Annotated[
        Number, "The difference over its standard deviation, corrected for small samples"
    ]
    t: Annotated[Number, "The t statistic, paired unless the conditions are of different groups"]
    p: Annotated[Number, "Two-sided, before any correction"]
    df: Annotated[Number, "The degrees of freedom of t"]
    p_holm: Annotated[
        Number, "Corrected by Holm's method over the rows of this kind, the primary outcome's apart"
    ] = None
    driver_low: Annotated[Number, "The 5th percentile of the driver's runs of these drives"] = None
    driver_high: Annotated[Number, "The 95th percentile"] = None
    share_above: Annotated[
        Number, "How often a participant's value is above a run's by the driver; ties count half"
    ] = None


def comparisons_of(dataset: Dataset) -> list[Comparison]:
    design, found = dataset.design, []
    scopes = [None, *(design.conditions if len(design.conditions) > 1 else ())]
    for column in dataset.compared:
        for name in dataset.driver_runs:
            for scope in scopes:
                if paired := _beside_driver(dataset, column, name, scope):
                    result = against_a_driver(*paired, dataset.compared[column].range)
                    row = _row(column, "driver", scope.name if scope else None, name, result)
                    found.append(Comparison(**row, **_within_spread(*paired)))
        for first, second, weights in _neighbours(design):
            contrast = contrast_of(design.factors, weights)
            if between := contrasted(dataset.samples[column], contrast):
                found.append(Comparison(**_row(column, "condition", second, first, between)))
    families = defaultdict(list)
    for each in found:
        role = design.analysis.role_of(each.measure)
        if role:
            families[role, each.kind].append(each)
        else:
            each.t = each.p = each.df = None
    for family in families.values():
        correct_by_holm(family)
    return found


def sample_sizes_of(
    dataset: Dataset, column: str, difference: float | None, power: float
) -> list[SampleSize]:
    """For the outcome's effects or, with a single condition, its differences from the drivers."""
    design, pilot = dataset.design, {}
    for term in single_differences(design.factors):
        if result := contrasted(dataset.samples[column], term.contrast):
            pilot[term.name] = result
    for name in () if any(terms_of(design.factors)) else dataset.driver_runs:
        if paired := _beside_driver(dataset, column, name, None):
            pilot[f"Against {name}"] = against_a_driver(*paired, dataset.compared[column].range)
    return sample_sizes(pilot, len(design.orders), difference, power)


def _neighbours(design: Design) -> Iterator[tuple[str, str, dict[str, Floats]]]:
    """Pairs of conditions that differ in one factor."""
    for first, second in combinations(design.conditions, 2):
        levels = list(zip(design.factors, first.levels, second.levels, strict=True))
        if sum(one != other for _, one, other in levels) == 1:
            weights = {
                factor.name: np.array(
                    [[(each == other) - (each == one != other) for each in factor.levels]], float
                )
                for factor, one, other in levels
            }
            yield first.name, second.name, weights


def _beside_driver(
    dataset: Dataset, column: str, driver: str, scope: Condition | None
) -> tuple[Floats, Floats] | None:
    """Each participant's mean, and the driver's mean over the same drives in each of its runs."""
    theirs = dataset.driver_runs[driver].get(column, {})
    own, runs = [], []
    for values in dataset.values[column].values():
        numbers = [n for n in values if n in theirs]
        numbers = [n for n in numbers if not scope or dataset.design.drives[n].condition is scope]
        if numbers:
            own.append(sum(values[number] for number in numbers) / len(numbers))
            runs.append(sum(theirs[number] for number in numbers) / len(numbers))
    return (np.array(own), np.array(runs)) if own else None


def _within_spread(own: Floats, runs: Floats) -> dict[str, Any]:
    if runs.shape[1] == 1:
        return {}
    low, high = np.percentile(runs, DRIVER_RANGE, method="inverted_cdf").tolist()
    sides = np.sign(np.round(own[:, None] - runs, 9))
    return {"driver_low": low, "driver_high": high, "share_above": float(sides.mean() + 1) / 2}


def _row(
    column: str, kind: str, condition: str | None, against: str, result: Result
) -> dict[str, Any]:
    low, high = result.interval or (None, None)
    shared = ("participants", "mean", "mean_against", "difference", "hedges_g", "t", "p")
    return {name: getattr(result, name) for name in shared} | {
        "measure": column,
        "kind": kind,
        "condition": condition,
        "against": against,
        "ci_low": low,
        "ci_high": high,
        "df": result.error_freedom,
    }
