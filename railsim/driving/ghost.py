"""Another driver's run on the same journey, to race against."""

import numpy as np

from railsim.driving.run import Run

SAME_STOP_M = 40.0
ROLLING_MPS = 8.0


class Ghost:
    def __init__(self, name: str, run: Run) -> None:
        self.name = name
        self.run = run
        self._times_s = np.ascontiguousarray(run.trace["time_s"])
        self._positions_m = np.maximum.accumulate(run.trace["position_m"])
        has_stopped = (run.trace["speed_mps"] == 0) & (self._positions_m > 0)
        self._stands_m = np.unique(self._positions_m[has_stopped])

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
        if position_m - slack_m > self._positions_m[-1]:
            return None
        arrived_s = self._time_at_s(position_m - slack_m)
        left_s = self._time_at_s(position_m + slack_m)
        return time_s - min(max(time_s, arrived_s), left_s)

    def _time_at_s(self, position_m: float) -> float:
        return float(np.interp(position_m, self._positions_m, self._times_s))
