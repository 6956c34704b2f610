"""The train ahead. It never sees the one behind, so its whole path is known before a run starts."""

import numpy as np

from railsim.sim.compiler.records import Floats, new_table
from railsim.sim.scenario import FAR_M, SIGNAL_END_MARKERS, Scenario, Waypoint

OVERLAP_M = 100.0
"""A block is clear once the rear is this far beyond the next signal."""
_NEVER_S = 1e12

NO_TRAIN_AHEAD = new_table(Waypoint, 2, time_s=[-_NEVER_S, _NEVER_S], rear_m=FAR_M)


def with_train_ahead(
    scenario: Scenario, times_s: Floats, fronts_m: Floats, slack_s: float
) -> Scenario:
    """The scenario behind a train that took this path, and leaves the line where the path ends.

    It sets off just early enough that a follower who keeps to the timetable, or runs up to
    `slack_s` ahead of it, finds each block clear.
    """
    signals = scenario.signals.copy()
    real = signals[:-SIGNAL_END_MARKERS]
    length_m, positions_m = scenario.setup.train_length_m, real["position_m"]

    def passing_s(points_m: Floats) -> Floats:
        return times_s[np.minimum(fronts_m.searchsorted(points_m), len(times_s) - 1)]

    clear_s = passing_s(signals["position_m"][1 : len(real) + 1] + OVERLAP_M + length_m)
    drawn_clear_s = passing_s(signals["position_m"][:1] + length_m)[0]
    headway_s = np.max(clear_s - _booked_s(scenario, positions_m), initial=drawn_clear_s) + slack_s
    real["occupied_at_s"] = passing_s(positions_m) - headway_s
    real["clear_at_s"] = clear_s - headway_s

    path = new_table(Waypoint, len(times_s) + 2, time_s=_NEVER_S, rear_m=FAR_M)
    path["time_s"][:-1] = np.append(times_s, times_s[-1] + 1e-3) - headway_s
    path["rear_m"][:-2] = fronts_m - length_m
    return scenario._replace(signals=signals, train_ahead=path)


def _booked_s(scenario: Scenario, positions_m: Floats) -> Floats:
    """When the timetable has a train pass each position."""
    stops_passed = scenario.stations["stop_m"].searchsorted(positions_m)
    due_s: Floats = np.interp(positions_m, scenario.sections["start_m"], scenario.sections["due_s"])
    due_s += stops_passed * scenario.setup.dwell_s
    return due_s
