"""The part of a recording that shows how its driver drives."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from railsim.scenarios.journey import Journey
from railsim.sim.compiler.records import Floats, Table
from railsim.sim.marks import MARK_EVERY_M
from railsim.units import KMH_PER_MPS

SETTLING_S = 10.0
"""For this long after a takeover, the speed is still the last driver's choice."""


@dataclass(frozen=True, eq=False)
class OwnDriving:
    journey: Journey
    trace: Table
    is_own: Table  # for each state: whether this driver's controls led to it

    @cached_property
    def by_person(self) -> bool:
        return bool(self.trace["by_person"].any())

    @cached_property
    def is_limited(self) -> bool:
        """A program with a person's limits, whose trace shows its decisions and its hands."""
        return not self.by_person and bool(self.trace["reaction_s"].any())

    @property
    def is_shared(self) -> bool:
        """A person and a program each drove some of it."""
        return self.by_person and not self.trace["by_person"][1:].all()

    @cached_property
    def runs_m(self) -> Floats:
        """How far this driver took the train in the tick that led to each state."""
        runs_m: Floats = np.diff(self.trace["position_m"], prepend=0.0) * self.is_own
        return runs_m

    @property
    def distance_m(self) -> float:
        return float(self.runs_m.sum())

    @cached_property
    def mark_ticks(self) -> Table:
        """The tick in which the train passed each mark."""
        positions_m = np.maximum.accumulate(self.trace["position_m"])
        marks_m = MARK_EVERY_M * np.arange(1, positions_m[-1] // MARK_EVERY_M + 1)
        return positions_m.searchsorted(marks_m)

    @cached_property
    def own_marks(self) -> Table:
        """The numbers of the marks that this driver passed."""
        return np.flatnonzero(self.is_own[self.mark_ticks])

    def speeds_kmh(self, trace: Table) -> Floats:
        """Any run's speeds at those marks, and 0 at any that it never reached."""
        marks_m = MARK_EVERY_M * (self.own_marks + 1)
        squares = np.interp(marks_m, trace["position_m"], trace["speed_mps"] ** 2, right=0.0)
        speeds_kmh: Floats = KMH_PER_MPS * np.sqrt(squares)
        return speeds_kmh

    def between(self, from_m: float, to_m: float) -> OwnDriving:
        trace = self.trace[: self.trace["position_m"].searchsorted(to_m, "right")]
        is_own = self.is_own[: len(trace)] & (trace["position_m"] >= from_m)
        return OwnDriving(self.journey, trace, is_own)

    def alongside(self, other: OwnDriving) -> OwnDriving:
        """Only where another run of the same journey was its own driver's."""
        ticks = other.trace["position_m"].searchsorted(self.trace["position_m"])
        is_theirs = other.is_own[np.clip(ticks, 1, len(other.trace) - 1)]
        is_theirs &= self.trace["position_m"] <= other.trace[-1].position_m + MARK_EVERY_M
        return OwnDriving(self.journey, self.trace, self.is_own & is_theirs)


def own_driving(journey: Journey, trace: Table) -> OwnDriving:
    """Where a person drove any of it, only what the person drove."""
    by_person = trace["by_person"]
    is_own = by_person.copy() if by_person.any() else np.ones(len(trace), np.bool_)
    settling_ticks = round(SETTLING_S / journey.scenario.setup.tick_s)
    for takeover in np.flatnonzero(by_person[1:] & ~by_person[:-1] & (trace["speed_mps"][:-1] > 0)):
        is_own[takeover : takeover + 1 + settling_ticks] = False
    is_own[0] = False
    return OwnDriving(journey, trace, is_own)


def distance_km(drives: Sequence[OwnDriving]) -> float:
    return sum(drive.distance_m for drive in drives) / 1000
