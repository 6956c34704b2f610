"""The one step that evolution, replay, hand-driving and tests all use."""

from railsim.sim import (
    aws,
    braking,
    cab,
    ending,
    human_factors,
    motion,
    perception,
    protection,
    signals,
    sleep,
    stations,
)
from railsim.sim.kernel import entry_point, kernel
from railsim.sim.scenario import Aspect, Scenario
from railsim.sim.state import Controls, State


@entry_point
def start(scenario: Scenario, state: State) -> None:
    """Turn a zeroed state into a train at the origin, ready to stop at the first signal."""
    state.released_signal = -1
    state.approached_signal = -1
    state.tripped_signal = -1
    state.expected_aspect = Aspect.RED.value
    state.red_seen_s = -scenario.setup.timetable_s
    state.brake_level = 1.0
    motion.watch_limit(scenario, state)
    signals.update(scenario, state)
    pinned = scenario.setup.pinned_attention
    state.attention = 1.0 if pinned < 0.0 else pinned
    _update_driver(scenario, state)
    state.attention_sum = 0.0


@entry_point
def step(scenario: Scenario, state: State, controls: Controls) -> None:
    """Advance the railway by one tick."""
    setup = scenario.setup
    from_m = state.position_m
    cab.take_controls(setup, state, controls)
    aws.respond(setup, state)
    motion.advance(scenario, state)
    motion.watch_limit(scenario, state)
    if setup.tpws:
        protection.check_overspeed_sensor(scenario, state, from_m)
    if setup.vigilance_device:
        protection.check_vigilance(state)
    signals.update(scenario, state)
    aws.pass_magnet(scenario, state)
    stations.update(scenario, state)
    _update_driver(scenario, state)
    ending.update(scenario, state)


@kernel
def _update_driver(scenario: Scenario, state: State) -> None:
    sleep.update(scenario.setup, state)
    human_factors.update_attention(scenario.setup, state)
    perception.update(scenario, state)
    braking.update(scenario, state)
    human_factors.update_pressure(scenario, state)
