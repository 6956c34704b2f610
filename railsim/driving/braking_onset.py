"""Where the braking for a red signal or a stop board began."""

import numpy as np

from railsim.scenarios.journey import Journey
from railsim.sim.compiler.records import Table
from railsim.sim.railway.cab import HANDLE_NOTICED
from railsim.sim.scenario import Aspect

APPROACH_BRAKING = 0.2
"""The approach is where stopping at the target would take at least this share of service brake."""
APPROACH_SPEED = 0.9
CREEP_M = 200.0
"""A stand this near the target is a stop that fell short. One further off had another cause."""
LIMIT_BRAKING = 0.5
"""A lower limit needs braking of its own if this share of brake stops the train from there."""


def braking_onset(journey: Journey, trace: Table, target_m: float) -> dict[str, float]:
    """The start of the application that took the train off its approach speed for good.

    Dabs that only hold the speed come before it, and those that creep up to the mark after it.
    """
    leg = trace[trace["station_index"].searchsorted(trace["station_index"][-2]) :]
    leg = leg[_last(_is_held_up(journey, leg, target_m)[:-2]) :]
    speeds_mps, room_m = leg["speed_mps"], target_m - leg["position_m"]
    stops_from_m2ps2 = 2 * journey.scenario.setup.service_brake_mps2 * room_m
    approach_mps = np.where(speeds_mps**2 >= APPROACH_BRAKING * stops_from_m2ps2, speeds_mps, 0.0)
    limit_drops = np.diff(leg["limit_mps"], prepend=0.0) < 0
    needs_own_braking = leg["limit_mps"] ** 2 < LIMIT_BRAKING * stops_from_m2ps2
    approach_mps[: _last(limit_drops & needs_own_braking)] = 0
    if not approach_mps.any():
        return {}
    last_fast = _last(approach_mps >= APPROACH_SPEED * approach_mps.max())
    # A state holds the controls that led to it, so these are the controls that leave each state.
    is_braking = ((leg["brake"] - leg["throttle"] >= HANDLE_NOTICED) | leg["emergency_pressed"])[1:]
    last_fast = min(last_fast, len(is_braking) - 1)
    later = np.flatnonzero(is_braking[last_fast:])
    if not len(later):
        return {}
    released = np.flatnonzero(~is_braking[: last_fast + later[0]])
    onset = released[-1] + 1 if len(released) else 0
    return {"braking_onset_m": float(room_m[onset]), "braking_onset_s": float(leg["time_s"][onset])}


def _is_held_up(journey: Journey, leg: Table, target_m: float) -> Table:
    """Where the train had something nearer than the target to stop for."""
    signals_m = journey.scenario.signals["position_m"][leg["signal_index"]]
    faces_earlier_red = (leg["aspect"] == Aspect.RED.value) & (signals_m < target_m)
    stands_far_off = (leg["speed_mps"] == 0) & (leg["position_m"] < target_m - CREEP_M)
    is_held_up: Table = faces_earlier_red | stands_far_off
    return is_held_up


def _last(flags: Table) -> int:
    """The last index that is set, or 0."""
    return int(np.flatnonzero(flags)[-1]) if flags.any() else 0
