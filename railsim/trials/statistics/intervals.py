"""95% intervals that suit the values that a measure can take.

A measure with two bounds gets Wilson's interval, and one that cannot be negative gets the Poisson
score interval. Neither assumes that people vary as a coin or a Poisson count does: following Korn
and Graubard, each is given the sample size at which it has the observed standard error.
"""

import math
from typing import NamedTuple

from scipy import stats
from statsmodels.stats.proportion import confint_proportions_2indep, proportion_confint
from statsmodels.stats.rates import confint_poisson, confint_poisson_2indep

from railsim.trials.measures.run_measures import Range

Interval = tuple[float, float]
NO_SPREAD = 1e-9
_UPPER_TAIL = 0.975
_Z = float(stats.norm.ppf(_UPPER_TAIL))


class Precision(NamedTuple):
    error: float  # the standard error
    freedom: int
    participants: int

    @property
    def reach(self) -> float:
        """Half of Student's interval."""
        return float(stats.t.ppf(_UPPER_TAIL, self.freedom)) * self.error


def mean_interval(mean: float, precision: Precision, possible: Range) -> Interval | None:
    """None if nobody differs, except for an event that nobody had, which is then shown rare."""
    if (size := _effective_size([mean], precision, possible)) is None:
        return _student(mean, precision)
    if possible.high == math.inf:
        low, high = confint_poisson((mean - possible.low) * size, size, method="score")
    else:
        low, high = proportion_confint(_share(mean, possible) * size, size, method="wilson")
    span = _span(possible)
    return possible.low + max(0.0, float(low)) * span, possible.low + float(high) * span


def difference_interval(
    mean: float, other: float, precision: Precision, possible: Range
) -> Interval | None:
    """For `mean - other`, which has this precision. It joins the two means' own intervals."""
    if (size := _effective_size([mean, other], precision, possible)) is None:
        return _student(mean - other, precision)
    counts = _share(mean, possible) * size, size, _share(other, possible) * size, size
    if possible.high == math.inf:
        low, high = confint_poisson_2indep(*counts, method="mover", compare="diff")
    else:
        low, high = confint_proportions_2indep(*counts, method="newcomb", compare="diff")
    return float(low) * _span(possible), float(high) * _span(possible)


def _student(value: float, precision: Precision) -> Interval | None:
    reach = precision.reach
    return (value - reach, value + reach) if precision.error > NO_SPREAD else None


def _effective_size(means: list[float], precision: Precision, possible: Range) -> float | None:
    if possible.low == -math.inf:
        return None
    shares = [_share(mean, possible) for mean in means]
    variance = sum(share * (1 if possible.high == math.inf else 1 - share) for share in shares)
    if precision.error <= NO_SPREAD or variance <= 0:
        return precision.participants if possible.is_count and not any(shares) else None
    return variance * (_Z * _span(possible) / precision.reach) ** 2


def _span(possible: Range) -> float:
    return 1.0 if possible.high == math.inf else possible.high - possible.low


def _share(value: float, possible: Range) -> float:
    return (min(max(value, possible.low), possible.high) - possible.low) / _span(possible)
