"""The one step that evolution, replay, hand-driving and tests all use.

It has three parts. `move` and `take_stock` never branch on one run's state, so a batch does them
for all its lanes at once. `meet_lineside` has work on one tick in ten, and goes run by run.
"""

from railsim.sim.compiler.kernel import entry_point, kernel
from railsim.sim.compiler.lanes import lane_bits
from railsim.sim.compiler.records import Floats
from railsim.sim.driver import hands, human_factors, perception, secondary_task, sleep
from railsim.sim.railway import (
    aws,
    braking,
    cab,
    ending,
    motion,
    obstructions,
    protection,
    signals,
    stations,
)
from railsim.sim.railway.lineside import Lineside, lineside_at
from railsim.sim.scenario import Aspect, Scenario, Setup
from railsim.sim.state import Controls, State


@entry_point
def start(scenario: Scenario, state: State) -> None:
    """Turn a zeroed state into a train at the origin, ready to stop at the first signal."""
    state.released_signal = -1
    state.approached_signal = -1
    state.tripped_signal = -1
    state.expected_aspect = Aspect.RED.value
    state.red_seen_s = -scenario.setup.timetable_s
    state.brake_level = state.urge_to_look = 1.0
    motion.enter_section(scenario, state)
    signals.update(scenario, state)
    sleep.update_sleepiness(scenario.setup, state)
    pinned = scenario.setup.pinned_attention
    state.attention = 1.0 if pinned < 0.0 else pinned
    _update_driver(scenario.setup, lineside_at(scenario, state), state)
    state.attention_sum = 0.0


@entry_point
def step(scenario: Scenario, state: State, controls: Controls) -> None:
    """Advance the railway by one tick."""
    from_m = state.position_m
    move(scenario.setup, lineside_at(scenario, state), state, controls, scenario.traction_mps2, 0)
    meet_lineside(scenario, state, from_m)
    take_stock(scenario.setup, lineside_at(scenario, state), state)


@kernel
def move(
    setup: Setup, here: Lineside, state: State, controls: Controls, curves_mps2: Floats, curve: int
) -> None:
    if lane_bits(setup.has_limits):
        cab.take_controls(setup, state, hands.carry_out(setup, state, controls))
    else:
        cab.take_controls(setup, state, controls)
    aws.respond(setup, state)
    available_mps2 = motion.full_traction_mps2(setup, curves_mps2, state.speed_mps, curve)
    motion.advance(setup, here, state, available_mps2)
    if lane_bits(setup.vigilance_device):
        protection.check_vigilance(setup, state)
    stations.dwell(setup, state)


@kernel
def meet_lineside(scenario: Scenario, state: State, from_m: float) -> None:
    if scenario.setup.has_events:
        obstructions.update(scenario, state)
    motion.enter_section(scenario, state)
    if scenario.setup.tpws:
        protection.check_overspeed_sensor(scenario, state, from_m)
    signals.update(scenario, state)
    aws.pass_magnet(scenario, state)
    stations.work_platform(scenario, state)
    if scenario.setup.has_events:
        secondary_task.update(scenario, state)
    sleep.update_sleepiness(scenario.setup, state)


@kernel
def quiet_until(scenario: Scenario, state: State) -> tuple[float, float]:
    """The position and the time before which `meet_lineside` would change nothing."""
    until_m = min(
        scenario.sections[state.section_index].end_m,
        protection.next_sensor_m(scenario, state),
        signals.quiet_until_m(scenario, state),
        aws.next_magnet_m(scenario, state),
        stations.next_platform_m(scenario, state),
    )
    until_s = min(
        signals.quiet_until_s(scenario, state),
        sleep.next_update_s(scenario.setup, state),
    )
    if scenario.setup.has_events:
        until_m = min(until_m, obstructions.next_sighting_m(scenario, state))
        until_s = min(until_s, secondary_task.quiet_until_s(scenario, state))
    return until_m, until_s


@kernel
def take_stock(setup: Setup, here: Lineside, state: State) -> None:
    motion.watch_limit(setup, state)
    stations.update_lateness(setup, here, state)
    _update_driver(setup, here, state)
    ending.update(setup, here, state)


@kernel
def _update_driver(setup: Setup, here: Lineside, state: State) -> None:
    if lane_bits(setup.microsleeps):
        sleep.maybe_nod_off(setup, state)
    human_factors.update_attention(setup, state)
    perception.update(setup, here, state)
    braking.update(here, state)
    human_factors.update_pressure(setup, here, state)
