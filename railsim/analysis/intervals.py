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

    @property
    def excludes_zero(self) -> bool:
        return self.low > 0 or self.high < 0

    def to_data(self) -> dict[str, float | None]:
        return {name: None if math.isnan(part) else part for name, part in self._asdict().items()}

    def text(self, form: str = ".1f") -> str:
        """As in `4.2 (3.9 to 4.5)`."""
        if math.isnan(self.value):
            return "–"
        interval = "" if math.isnan(self.low) else f" ({self.low:{form}} to {self.high:{form}})"
        return f"{self.value:{form}}{interval}"


def mean_interval(values: Iterable[float]) -> Estimate:
    """Student's interval for a mean. For paired samples, pass their differences."""
    sample = [float(value) for value in values]
    mean = statistics.fmean(sample) if sample else math.nan
    return _student(mean, _variance_of_mean(sample), len(sample) - 1, len(sample))


def difference_interval(first: Iterable[float], second: Iterable[float]) -> Estimate:
    """Welch's interval for the mean of `first` less the mean of an independent `second`."""
    samples = [[float(value) for value in values] for values in (first, second)]
    means = [statistics.fmean(sample) if sample else math.nan for sample in samples]
    variances = [_variance_of_mean(sample) for sample in samples]
    spread = sum(v**2 / max(1, len(s) - 1) for v, s in zip(variances, samples, strict=True))
    freedom = sum(variances) ** 2 / spread if spread else 1.0
    return _student(means[0] - means[1], sum(variances), freedom, sum(map(len, samples)))


def share_interval(hits: int, total: int) -> Estimate:
    """Wilson's interval for a share, which stays sensible at none and at all."""
    if not total:
        return Estimate(math.nan, math.nan, math.nan, 0)
    centre = (hits + _Z**2 / 2) / (total + _Z**2)
    reach = _Z * math.sqrt(hits * (total - hits) / total + _Z**2 / 4) / (total + _Z**2)
    return Estimate(hits / total, max(0.0, centre - reach), min(1.0, centre + reach), total)


def _variance_of_mean(sample: list[float]) -> float:
    if len(sample) < 2:
        return math.nan
    mean = statistics.fmean(sample)
    return math.fsum((value - mean) ** 2 for value in sample) / (len(sample) - 1) / len(sample)


def _student(value: float, variance: float, freedom: float, samples: int) -> Estimate:
    reach = float(stdtrit(freedom, _UPPER_TAIL)) * math.sqrt(variance)
    return Estimate(value, value - reach, value + reach, samples)
