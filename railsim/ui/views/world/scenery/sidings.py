"""The geometry of loops and junctions."""

from bisect import bisect

import numpy as np

from railsim.scenarios.journey import Junction
from railsim.sim.compiler.records import Floats

LOOP_OFFSET_M = -4.0
TURNOUT_M = 70.0
BRANCH_RADIUS_M = 520.0
BRANCH_CURVE_M = 200.0
BRANCH_SHOWN_M = 600.0


def offset_m(junction: Junction, position_m: float) -> float:
    """How far to the right of the running line the junction's extra track lies.

    A train that takes a branch carries the running line with it, so the main line peels away.
    """
    along_m = position_m - junction.start_m
    if junction.is_loop:
        share = min(1.0, max(0.0, min(along_m, junction.end_m - position_m) / TURNOUT_M))
        return LOOP_OFFSET_M * share * share * (3 - 2 * share)
    curved_m = min(max(0.0, along_m), BRANCH_CURVE_M)
    away_m = curved_m * (along_m - curved_m / 2) / BRANCH_RADIUS_M
    return away_m if junction.diverges else -away_m


class Sidings:
    def __init__(self, junctions: tuple[Junction, ...]) -> None:
        self._junctions = junctions
        self.extents_m = [
            (each.start_m, each.end_m if each.is_loop else each.start_m + BRANCH_SHOWN_M)
            for each in junctions
        ]

    def at(self, position_m: float) -> Junction | None:
        after = bisect(self.extents_m, position_m, key=lambda ends: ends[0])
        is_within = after and position_m < self.extents_m[after - 1][1]
        return self._junctions[after - 1] if is_within else None

    def verge_m(self, position_m: float) -> float:
        """How far the left-hand side moves out to make room for a loop."""
        junction = self.at(position_m)
        return offset_m(junction, position_m) if junction and junction.is_loop else 0.0

    def path_m(self, position_m: float) -> float:
        """Where this journey's trains run."""
        junction = self.at(position_m)
        return self.verge_m(position_m) if junction and junction.diverges else 0.0

    def is_near_branch(self, position_m: float, x_m: float, clearance_m: float) -> bool:
        junction = self.at(position_m)
        if junction is None or junction.is_loop:
            return False
        return abs(x_m - offset_m(junction, position_m)) < clearance_m

    def curvature_per_m(self, positions_m: Floats) -> Floats:
        """The extra bend of the running line where it takes a branch."""
        curvature = np.zeros_like(positions_m)
        for junction in self._junctions:
            if junction.diverges and not junction.is_loop:
                ends_m = [junction.start_m, junction.start_m + BRANCH_CURVE_M]
                curvature[slice(*positions_m.searchsorted(ends_m))] = -1 / BRANCH_RADIUS_M
        return curvature
