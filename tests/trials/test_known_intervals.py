"""Intervals and sample sizes against figures worked out by their textbook formulas."""

import math

import numpy as np
import pytest
from scipy import stats

from railsim.trials.measures.run_measures import ANY, Range
from railsim.trials.statistics.contrasts import against_a_driver
from railsim.trials.statistics.intervals import Precision, difference_interval, mean_interval
from railsim.trials.statistics.sample_size import sample_sizes


def as_precise_as(count, *shares):
    """Shares of `count` tosses of a coin, with so many people that Student's t is normal."""
    return Precision(math.sqrt(sum(p * (1 - p) for p in shares) / count), 10**7, 10**7)


def wilson(hits, count):
    return stats.binomtest(hits, count).proportion_ci(method="wilson")


def test_a_score_gets_wilsons_interval():
    precision = as_precise_as(20, 0.9)
    found = mean_interval(90, precision._replace(error=100 * precision.error), Range(0, 100))
    assert found == pytest.approx([100 * end for end in wilson(18, 20)], abs=1e-3)


def test_a_difference_of_two_shares_gets_newcombes_interval():
    high, low = wilson(18, 20), wilson(6, 20)
    below, above = (
        math.hypot(0.9 - high.low, low.high - 0.3),
        math.hypot(high.high - 0.9, 0.3 - low.low),
    )
    found = difference_interval(0.9, 0.3, as_precise_as(20, 0.9, 0.3), Range(0, 1))
    assert found == pytest.approx((0.6 - below, 0.6 + above), abs=1e-5)


def test_the_cautious_sample_size_takes_the_spread_at_its_upper_80_percent_limit():
    """From ten people, that is the root of 9 / 5.380 times their standard deviation."""
    pilot = {"y": against_a_driver(stats.zscore(np.arange(10.0), ddof=1), np.zeros((10, 1)), ANY)}
    [size] = sample_sizes(pilot, 1, 0.3, 0.8)
    [smaller] = sample_sizes(pilot, 1, 0.3 / math.sqrt(9 / 5.380), 0.8)
    assert (size.participants, size.cautious_participants) == (90, smaller.participants)


def test_hedges_g_for_five_people_is_four_fifths_of_cohens_d():
    """With four degrees of freedom, the exact correction is the root of 2 / pi."""
    own = 3 + 2 * stats.zscore(np.arange(5.0), ddof=1)
    found = against_a_driver(own, np.zeros((5, 1)), ANY).hedges_g
    assert found == pytest.approx(3 / 2 * math.sqrt(2 / math.pi))
