"""Tests of differences. The participant is the unit: each gives one value to a contrast."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import special, stats
from statsmodels.multivariate.manova import MANOVA
from statsmodels.regression.linear_model import OLS
from statsmodels.stats.multitest import multipletests

from railsim.sim.compiler.records import Floats, Table
from railsim.trials.measures.run_measures import Range
from railsim.trials.statistics.intervals import (
    NO_SPREAD,
    Interval,
    Precision,
    difference_interval,
    mean_interval,
)

MIN_FREEDOM = 2
"""With less, Student's interval is 18 standard deviations wide and Hedges' g is always 0."""
MIN_PARTICIPANTS = MIN_FREEDOM + 1
MIN_FREEDOM_FOR_ORDERS = 4
"""Allowing for order costs degrees of freedom, and is worth it only if this many are left."""


class Sample(NamedTuple):
    """One measure of a trial."""

    values: Floats  # by participant, repeat and condition of their group; NaN where missing
    groups: Table  # each participant's, from 0
    rows: Table  # their rows of the Latin square, from 0
    row_count: int  # 1 if every row has the same routes
    possible: Range


class Contrast(NamedTuple):
    """Weights, with a row for each degree of freedom."""

    groups: Floats
    conditions: Floats


class Result(NamedTuple):
    participants: int
    mean: float | None = None  # like the next four, only for one degree of freedom
    mean_against: float | None = None
    difference: float | None = None
    interval: Interval | None = None
    precision: Precision | None = None
    hedges_g: float | None = None
    f: float | None = None
    effect_freedom: float | None = None
    error_freedom: float | None = None
    p: float | None = None

    @property
    def t(self) -> float | None:
        return None if self.f is None else math.copysign(math.sqrt(self.f), self.difference or 0)


def contrasted(sample: Sample, contrast: Contrast) -> Result | None:
    """None unless every group in the contrast has someone who drove all its conditions."""
    needed, wanted = contrast.conditions.any(axis=0), np.flatnonzero(contrast.groups.any(axis=0))
    values = sample.values[:, :, needed]
    is_whole = np.asarray(np.isfinite(values).all(axis=2))
    kept = is_whole.any(axis=1) & np.isin(sample.groups, wanted)
    if len(set(sample.groups[kept])) < len(wanted):
        return None
    sums = np.where(is_whole[:, :, None], values, 0.0)[kept].sum(axis=1)
    means = sums / is_whole[kept].sum(axis=1, keepdims=True)
    blocks, per_group = _blocks(wanted.searchsorted(sample.groups[kept]), sample.rows[kept], sample)
    between = np.repeat(contrast.groups[:, wanted], per_group, axis=1) / per_group
    within = contrast.conditions[:, needed]
    if len(between) == len(within) == 1:
        return _one_difference(means, blocks, between[0], within[0], sample.possible)
    return _several_differences(means @ within.T, blocks, between)


def _blocks(groups: Table, rows: Table, sample: Sample) -> tuple[Floats, int]:
    """The model's columns, and how many each group has.

    People with one order met each condition on the same route and at the same place. Giving each
    order its own mean takes routes and practice out of the error, and out of the estimate too.
    """
    count = (int(groups.max()) + 1) * sample.row_count
    blocks = groups * sample.row_count + rows % sample.row_count
    if len(set(blocks)) == count and len(blocks) - count >= MIN_FREEDOM_FOR_ORDERS:
        return np.eye(count)[blocks], sample.row_count
    return np.eye(int(groups.max()) + 1)[groups], 1


def _one_difference(
    means: Floats, blocks: Floats, between: Floats, within: Floats, possible: Range
) -> Result:
    weights = np.outer(between, within)
    block_means = blocks.T @ means / blocks.sum(axis=0)[:, None]
    total = float(weights.clip(0).sum())  # 1, or 2 for a difference of differences
    mean, other = (float((block_means * (s * weights).clip(0)).sum()) / total for s in (1, -1))
    result = Result(len(means), mean, other, total * (mean - other))
    if (freedom := len(means) - blocks.shape[1]) < MIN_FREEDOM:
        return result
    fit = OLS(means @ within, blocks).fit()
    error = math.sqrt(np.asarray(fit.cov_params(r_matrix=between)).item())
    precision = Precision(error, freedom, len(means))
    interval = difference_interval(mean, other, precision._replace(error=error / total), possible)
    interval = interval and (total * interval[0], total * interval[1])
    return _tested(result._replace(interval=interval), precision, math.sqrt(fit.scale))


def _several_differences(differences: Floats, blocks: Floats, between: Floats) -> Result:
    """Pillai's trace needs no sphericity, unlike the usual repeated-measures F."""
    count, width = differences.shape
    fit = OLS(differences, blocks).fit()
    residuals = differences - blocks @ fit.params.reshape(-1, width)
    is_testable = np.linalg.matrix_rank(residuals, NO_SPREAD) == width
    if not is_testable or count - blocks.shape[1] - width + 1 < MIN_FREEDOM:
        return Result(count)
    if width == 1:
        test = fit.f_test(between)
        figures = test.fvalue, test.df_num, test.df_denom, test.pvalue
    else:
        table = MANOVA(differences, blocks).mv_test([("effect", between)])["effect"]["stat"]
        figures = table.loc["Pillai's trace", ["F Value", "Num DF", "Den DF", "Pr > F"]]
    f, effect_freedom, error_freedom, p = map(float, figures)
    return Result(count, f=f, effect_freedom=effect_freedom, error_freedom=error_freedom, p=p)


def against_a_driver(own: Floats, runs: Floats, possible: Range) -> Result:
    """`runs` has a row for each participant: the driver's mean over their drives, in each run."""
    theirs = runs.mean(axis=1)
    mean, other = float(own.mean()), float(theirs.mean())
    result = Result(len(own), mean, other, mean - other)
    if len(own) < MIN_PARTICIPANTS:
        return result
    luck = float(stats.sem(runs.mean(axis=0))) if runs.shape[1] > 1 else 0.0
    own_precision = precision_of(own)
    precision = own_precision._replace(error=math.hypot(precision_of(own - theirs).error, luck))
    interval = mean_interval(mean, own_precision, possible)
    if own_precision.error > NO_SPREAD and interval:
        # The people's own interval says how lopsided it is, and the differences how wide.
        stretch = precision.error / own_precision.error
        interval = mean + stretch * (interval[0] - mean), mean + stretch * (interval[1] - mean)
    elif precision.error > NO_SPREAD:  # only the driver varies
        interval = mean - precision.reach, mean + precision.reach
    if interval and interval[1] - interval[0] > NO_SPREAD:
        slack = precision._replace(error=luck).reach  # the driver's own mean is not quite known
        lowest, highest = possible.low - slack, possible.high + slack
        interval = max(interval[0], lowest) - other, min(interval[1], highest) - other
        result = result._replace(interval=interval)
    return _tested(result, precision, float(np.std(own - theirs, ddof=1)))


def precision_of(values: Floats) -> Precision:
    error = float(np.std(values, ddof=1)) / math.sqrt(len(values))
    return Precision(error, len(values) - 1, len(values))


def _tested(result: Result, precision: Precision, deviation: float) -> Result:
    assert result.difference is not None
    if deviation <= NO_SPREAD:
        return result
    t, half = result.difference / precision.error, precision.freedom / 2
    unbiased = float(special.poch(half - 0.5, 0.5)) / math.sqrt(half)
    return result._replace(
        precision=precision,
        hedges_g=unbiased * result.difference / deviation,
        f=t**2,
        effect_freedom=1,
        error_freedom=precision.freedom,
        p=2 * float(stats.t.sf(abs(t), precision.freedom)),
    )


def correct_by_holm(family: Sequence[Any]) -> None:
    """Sets `p_holm` on each row that has a `p`."""
    if tested := [row for row in family if row.p is not None]:
        corrected = multipletests([row.p for row in tested], method="holm")[1]
        for row, p in zip(tested, corrected, strict=True):
            row.p_holm = float(p)
