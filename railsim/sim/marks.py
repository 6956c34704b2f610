"""How a train passes evenly spaced marks along the line, which outlines a run without its trace."""

from railsim.sim.compiler.kernel import kernel
from railsim.sim.compiler.records import Table
from railsim.sim.state import State

MARK_EVERY_M = 25.0
"""The first mark is this far from the origin."""


class Passing:
    """A mark that the train never reached is all zeros."""

    speed_m2ps2: float  # the square, which changes evenly with distance during a tick
    time_s: float
    handle: float
    handle_travel: float


@kernel
def note_passings(state: State, passings: Table, passed: int) -> int:
    """Note the marks that the last tick passed, and say how many have been passed in all."""
    while passed < len(passings) and state.position_m >= (passed + 1) * MARK_EVERY_M:
        passing, beyond_m = passings[passed], state.position_m - (passed + 1) * MARK_EVERY_M
        gained_m2ps2 = 2.0 * state.acceleration_mps2 * beyond_m
        passing.speed_m2ps2 = max(0.0, state.speed_mps * state.speed_mps - gained_m2ps2)
        passing.time_s = state.time_s
        passing.handle = state.throttle - state.brake
        passing.handle_travel = state.handle_travel
        passed += 1
    return passed
