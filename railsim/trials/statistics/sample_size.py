"""How many participants a trial needs, judged from how much those of a pilot varied."""

import bisect
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy import stats
from statsmodels.stats.power import TTestPower

from railsim.trials.design.design import Factor
from railsim.trials.statistics.contrasts import MIN_FREEDOM, Result
from railsim.trials.statistics.effects import Term, contrast_of, terms_of

ALPHA = 0.05
USUAL_POWER = 0.8
CAUTION = 0.8
"""A pilot can understate the spread by luck. The cautious figure takes this upper limit of it."""
MAX_PARTICIPANTS = 10_000


class SampleSize(NamedTuple):
    effect: str
    pilot_participants: int
    pilot_difference: float
    difference: float  # that is to be found
    participants: int | None  # none if it is more than MAX_PARTICIPANTS
    cautious_participants: int | None


def single_differences(factors: Sequence[Factor]) -> Iterator[Term]:
    """The effects that are one difference. Of a longer factor, each level against its first."""
    yield from (term for term in terms_of(factors) if term.in_words)
    for factor in (each for each in factors if len(each.levels) > 2):
        levels = np.eye(len(factor.levels))
        for index, level in enumerate(factor.levels[1:], 1):
            contrast = contrast_of(factors, {factor.name: levels[[index]] - levels[0]})
            yield Term(f"{factor.name}: {level} less {factor.levels[0]}", "", contrast)


def sample_sizes(
    pilot: dict[str, Result], orders: int, difference: float | None, power: float
) -> list[SampleSize]:
    """In whole multiples of the orders. The tests share the 5%, as at Holm's strictest step."""
    sizes = []
    for name, result in pilot.items():
        if not (precision := result.precision) or result.difference is None:
            continue
        deviation = precision.error * math.sqrt(precision.participants)
        upper = math.sqrt(precision.freedom / stats.chi2.ppf(1 - CAUTION, precision.freedom))
        wanted = difference or abs(result.difference)
        usual, cautious = (
            _participants(wanted / spread, orders, ALPHA / len(pilot), power)
            for spread in (deviation, deviation * upper)
        )
        sizes.append(
            SampleSize(name, result.participants, result.difference, wanted, usual, cautious)
        )
    return sizes


def _participants(effect_size: float, orders: int, alpha: float, power: float) -> int | None:
    def is_enough(count: int) -> bool:
        reached = TTestPower().power(effect_size, count, alpha, df=count - orders)
        return not reached < power  # far beyond certainty, the distribution gives NaN

    fewest = orders * math.ceil((orders + MIN_FREEDOM) / orders)
    counts = range(fewest, MAX_PARTICIPANTS + 1, orders)
    place = bisect.bisect_left(counts, True, key=is_enough)
    return counts[place] if place < len(counts) else None
