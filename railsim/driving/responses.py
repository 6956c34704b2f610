"""How a driver responded to something that came into view."""

import numpy as np

from railsim.sim.compiler.records import Floats, Table
from railsim.sim.railway.cab import HANDLE_NOTICED


def braking_of(throttle: Floats, brake: Floats, emergency: Table) -> Floats:
    """From 0 for no brake to 1 for full service, and 2 for the emergency button."""
    return np.where(emergency, 2.0, np.maximum(brake - throttle, 0.0))


def first_increase(braking: Floats) -> int | None:
    """The first index at which there is noticeably more brake than there has been."""
    risen = np.flatnonzero(braking - np.minimum.accumulate(braking) >= HANDLE_NOTICED)
    return int(risen[0]) if len(risen) else None


def ticks_to_brake(trace: Table, cue_tick: int, end_tick: int) -> int | None:
    """0 is more brake in the tick that begins with the cue."""
    # A state holds the controls that led to it, so the cue's own has those from before the cue.
    part = trace[cue_tick : end_tick + 1]
    index = first_increase(braking_of(part["throttle"], part["brake"], part["emergency_pressed"]))
    return None if index is None else index - 1
