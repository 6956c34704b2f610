"""The shape of a line, whether generated or read from a file."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from railsim.sim.compiler.records import Floats

MIN_LENGTH_KM = 0.6
MAX_LENGTH_KM = 1000
MIN_STOP_GAP_M = 100.0


class Profile(NamedTuple):
    """A value along the line, given at rising positions."""

    positions_m: Floats
    values: Floats

    def step_at(self, positions_m: Floats) -> Floats:
        """The values in force, where each holds until the next position."""
        return self.values[np.maximum(self.positions_m.searchsorted(positions_m, "right") - 1, 0)]


class Restriction(NamedTuple):
    start_m: float
    end_m: float
    limit_mps: float


@dataclass(frozen=True)
class Route:
    name: str
    stops_m: Floats  # after the origin at 0; the last is the terminus
    limits_mps: Profile  # steps, as posted at the lineside
    gradients: Profile  # steps of rise over run
    curvature_per_m: Profile  # linear between positions; right-hand is positive

    @property
    def length_m(self) -> float:
        return float(self.stops_m[-1])

    def restricted(self, restrictions: Sequence[Restriction]) -> Route:
        """A copy whose limits are no higher than these."""
        ends_m = [end_m for each in restrictions for end_m in each[:2] if end_m < self.length_m]
        positions_m = np.union1d(self.limits_mps.positions_m, ends_m)
        limits_mps = self.limits_mps.step_at(positions_m)
        for start_m, end_m, limit_mps in restrictions:
            within = (start_m <= positions_m) & (positions_m < end_m)
            limits_mps[within] = np.minimum(limits_mps[within], limit_mps)
        changes = np.append(True, np.diff(limits_mps) != 0)
        return replace(self, limits_mps=Profile(positions_m[changes], limits_mps[changes]))


def profile_of(points: list[tuple[float, float]]) -> Profile:
    return Profile(*np.array(points, np.float64).T.copy())
