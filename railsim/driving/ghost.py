"""Another driver's run on the same journey, to race against."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from railsim.driving.run import Run
from railsim.driving.score import score, score_items
from railsim.driving.scorecard import Scorecard, scorecard_of
from railsim.sim.state import Outcome, State

SAME_STOP_M = 40.0
ROLLING_MPS = 8.0


class Lead(NamedTuple):
    """How many points a driver is ahead of a ghost, in all and by score item."""

    points: float
    by_item: dict[str, float]


class Ghost:
    def __init__(self, name: str, run: Run) -> None:
        self.name = name
        self.run = run
        self._times_s = np.ascontiguousarray(run.trace["time_s"])
        self._positions_m = np.maximum.accumulate(run.trace["position_m"])
        self._legs = np.ascontiguousarray(run.trace["station_index"])
        has_stopped = (run.trace["speed_mps"] == 0) & (self._positions_m > 0)
        self._stands_m = np.unique(self._positions_m[has_stopped])

    @cached_property
    def card(self) -> Scorecard:
        return scorecard_of(self.run.journey, self.run.trace)

    def position_m(self, time_s: float) -> float:
        return float(np.interp(time_s, self._times_s, self._positions_m))

    def lead_s(self, time_s: float, position_m: float, speed_mps: float) -> float | None:
        """How long ago the ghost was here: negative if it has yet to come, None if it never does.

        Trains that stand a few metres apart at one platform or signal count as level.
        """
        is_at_its_stop = bool(np.any(np.abs(self._stands_m - position_m) < SAME_STOP_M))
        slack_m = is_at_its_stop * SAME_STOP_M * max(0.0, 1 - speed_mps / ROLLING_MPS)
        if position_m <= 0:
            return max(0.0, time_s - self._time_at_s(0.0))  # it may not have set off either
        has_arrived = self.run.state.outcome == Outcome.ARRIVED.value
        if position_m - slack_m > self._positions_m[-1] and not has_arrived:
            return None
        arrived_s = self._time_at_s(position_m - slack_m)
        left_s = self._time_at_s(position_m + slack_m)
        return time_s - min(max(time_s, arrived_s), left_s)

    def lead_of(self, state: State) -> Lead:
        """Against the ghost's points at the same place, so that a run ends on its true margin."""
        setup, its_state = self.run.journey.scenario.setup, self.state_beside(state)
        own, its = score_items(state, setup), score_items(its_state, setup)
        by_item = {name: float(own[name] - its[name]) for name in own}
        if state.outcome == Outcome.RUNNING.value:  # a score stops at 0, which would hide a fault
            return Lead(sum(by_item.values()), by_item)
        final = round(float(score(state, setup)), 1), round(float(score(its_state, setup)), 1)
        return Lead(final[0] - final[1], by_item)

    def state_beside(self, state: State) -> State:
        """Its state at the same place. A stop counts for both at once, wherever each stands."""
        tick = self.run.tick
        if state.outcome == Outcome.RUNNING.value:
            first, after = self._legs.searchsorted([state.station_index, state.station_index + 1])
            tick = int(min(max(self._positions_m.searchsorted(state.position_m), first), after - 1))
        its_state: State = self.run.trace[tick]
        return its_state

    def _time_at_s(self, position_m: float) -> float:
        return float(np.interp(position_m, self._positions_m, self._times_s))
