"""The attention gate: what the driver takes the next signal to show."""

from railsim.sim.kernel import kernel
from railsim.sim.noise import Stream, uniform
from railsim.sim.scenario import Aspect, Scenario
from railsim.sim.state import State

NEVER_MISREAD_ATTENTION = 5 / 6


@kernel
def update(scenario: Scenario, state: State) -> None:
    setup = scenario.setup
    distance_m = scenario.signals[state.signal_index].position_m - state.position_m
    state.signal_in_sight = distance_m <= setup.sighting_m
    attention = state.effective_attention
    if not state.signal_in_sight:
        state.perceived_aspect = state.expected_aspect
    elif attention > NEVER_MISREAD_ATTENTION:
        state.perceived_aspect = state.aspect
    else:
        noise = uniform(setup, state, Stream.PERCEPTION) * Aspect.GREEN.value
        state.perceived_aspect = int(state.aspect * attention + noise * (1.0 - attention) + 0.5)
    if state.perceived_aspect == Aspect.RED:
        state.red_seen_s = state.time_s
