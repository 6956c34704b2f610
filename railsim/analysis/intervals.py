"""95% confidence intervals."""

import math
import statistics
from collections.abc import Iterable
from typing import NamedTuple

from scipy.special import stdtrit

_UPPER_TAIL = 0.975
_Z = statistics.NormalDist().inv_cdf(_UPPER_TAIL)


class Estimate(NamedTuple):
    """A figure and its interval. Whatever too few samples leave unknown is NaN."""

    value: float
    low: float
    high: float
    samples: int

    def to_data(self) -> dict[str, float | None]:
        return {name: None if math.isnan(part) else part for name, part in self._asdict().items()}

    def text(self, form: str = ".1f") -> str:
        """As in `4.2 (3.9 to 4.5)`, or `4.2` if both ends of the interval would read the same."""
        if math.isnan(self.value):
            return "–"
        value, low, high = (format(part, form) for part in self[:3])
        return value if low == high else f"{value} ({low} to {high})"


def mean_interval(values: Iterable[float]) -> Estimate:
    """Student's interval for a mean. For paired samples, pass their differences."""
    sample = [float(value) for value in values]
    if (count := len(sample)) < 2:
        return Estimate(sample[0] if sample else math.nan, math.nan, math.nan, count)
    mean, error = statistics.fmean(sample), statistics.stdev(sample) / math.sqrt(count)
    reach = float(stdtrit(count - 1, _UPPER_TAIL)) * error
    return Estimate(mean, mean - reach, mean + reach, count)


def share_interval(hits: int, total: int) -> Estimate:
    """Wilson's interval for a share, which stays sensible at none and at all."""
    if not total:
        return Estimate(math.nan, math.nan, math.nan, 0)
    centre = (hits + _Z**2 / 2) / (total + _Z**2)
    reach = _Z * math.sqrt(hits * (total - hits) / total + _Z**2 / 4) / (total + _Z**2)
    return Estimate(hits / total, max(0.0, centre - reach), min(1.0, centre + reach), total)
