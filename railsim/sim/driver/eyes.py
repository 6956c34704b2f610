"""How a driver with a person's limits sees: in looks at the signal, and by judging distance."""

import math

from railsim.sim.compiler.kernel import kernel
from railsim.sim.compiler.lanes import lane_bits, negated, square_root, where
from railsim.sim.noise import Stream, uniform
from railsim.sim.railway.lineside import Lineside
from railsim.sim.scenario import Setup
from railsim.sim.state import State

FAILURES_AT_FULL_RANGE = 0.3
"""The share of attentive looks that fail as a signal comes into sight."""
JUDGING_DRIFT_S = 20.0
_UNIT_SPREAD = math.sqrt(12.0)  # gives a uniform draw a standard deviation of 1


@kernel
def look(setup: Setup, here: Lineside, state: State) -> None:
    """A good look corrects what the driver expects. A failed one finds just what was expected."""
    is_limited = setup.has_limits & negated(state.by_person)
    gain = state.effective_attention * setup.tick_s / max(setup.look_every_s, 1e-3)
    urge = min(state.urge_to_look, 1.0) + gain
    can_look = state.time_s >= max(state.asleep_until_s, state.looking_away_until_s)
    looks = is_limited & can_look & state.signal_in_sight & (urge >= 1.0)
    state.urge_to_look = where(looks, urge - 1.0, urge)
    if lane_bits(looks):
        fails = uniform(setup, state, Stream.PERCEPTION) < _failure_chance(setup, here, state)
        state.expected_aspect = where(looks & negated(fails), state.aspect, state.expected_aspect)
        state.looked_s = where(looks, state.time_s, state.looked_s)
        state.looks += looks
        state.failed_looks += looks & fails
    state.perceived_aspect = where(is_limited, state.expected_aspect, state.perceived_aspect)


@kernel
def _failure_chance(setup: Setup, here: Lineside, state: State) -> float:
    slack = 1.0 - state.effective_attention
    far = (here.signal_m - state.position_m) / here.sighting_m
    hindrance = 1.0 + 0.5 * (1.0 - here.visibility) + 0.5 * setup.familiarity
    cause = slack * slack * slack + FAILURES_AT_FULL_RANGE * far * far * far
    return setup.misreading * hindrance * cause


@kernel
def drift(setup: Setup, state: State) -> None:
    """The error in judging distance wanders, with the same spread and pace at any tick."""
    kept = where(state.tick > 0, 1.0 - setup.tick_s / JUDGING_DRIFT_S, 0.0)
    nudge = _UNIT_SPREAD * (uniform(setup, state, Stream.JUDGING) - 0.5)
    fresh = setup.judging_error * square_root(1.0 - kept * kept) * nudge
    state.misjudgement = where(
        setup.has_limits, max(kept * state.misjudgement + fresh, -0.9), state.misjudgement
    )


@kernel
def judged_m(setup: Setup, state: State, place_m: float) -> float:
    return (place_m - state.position_m) * where(setup.has_limits, 1.0 + state.misjudgement, 1.0)
