"""What the driver takes the next signal to show: through the papers' gate, or by looking."""

import numpy as np

from railsim.sim.compiler.kernel import kernel
from railsim.sim.compiler.lanes import converted, lane_bits, negated, where
from railsim.sim.driver import eyes
from railsim.sim.noise import Stream, uniform
from railsim.sim.railway.lineside import Lineside
from railsim.sim.scenario import Aspect, Setup
from railsim.sim.state import State

NEVER_MISREAD_ATTENTION = 5 / 6


@kernel
def update(setup: Setup, here: Lineside, state: State) -> None:
    state.signal_in_sight = here.signal_m - state.position_m <= here.sighting_m
    if lane_bits(negated(setup.has_limits) | state.by_person):
        seen = _through_the_gate(setup, state)
        state.perceived_aspect = where(state.signal_in_sight, seen, state.expected_aspect)
    if lane_bits(setup.has_limits):
        eyes.look(setup, here, state)
        eyes.drift(setup, state)
    state.red_seen_s = where(state.perceived_aspect == Aspect.RED, state.time_s, state.red_seen_s)


@kernel
def _through_the_gate(setup: Setup, state: State) -> int:
    """The nearest aspect to a blend of truth and noise."""
    attention = state.effective_attention
    noise = uniform(setup, state, Stream.PERCEPTION) * Aspect.GREEN.value
    seen: int = converted(state.aspect * attention + noise * (1.0 - attention) + 0.5, np.int32)
    return seen
