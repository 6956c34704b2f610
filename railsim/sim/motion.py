"""Traction, resistance, brakes and the speed limit."""

from railsim.sim.kernel import clamp, kernel
from railsim.sim.records import Floats
from railsim.sim.scenario import Scenario, Setup
from railsim.sim.state import State
from railsim.units import KMH_PER_MPS

OVERSPEED_TOLERANCE_MPS = 2.0 / KMH_PER_MPS


@kernel
def full_traction_mps2(setup: Setup, traction_mps2: Floats, speed_mps: float) -> float:
    speed_kmh = clamp(speed_mps * KMH_PER_MPS, 0.0, len(traction_mps2) - 2.0)
    below = int(speed_kmh)
    slope = traction_mps2[below + 1] - traction_mps2[below]
    return clamp(traction_mps2[below] + slope * (speed_kmh - below), 0.0, setup.adhesion_mps2)


@kernel
def drag_mps2(setup: Setup, speed_mps: float, gradient: float) -> float:
    """Running resistance and gravity together."""
    rising_part = (setup.davis_b_per_s + setup.davis_c_per_m * speed_mps) * speed_mps
    return setup.davis_a_mps2 + setup.gravity_mps2 * gradient + rising_part


@kernel
def advance(scenario: Scenario, state: State) -> None:
    setup = scenario.setup
    brake_mps2 = _build_up(setup, state)
    speed_mps = state.speed_mps
    state.traction_mps2 = state.traction_level * full_traction_mps2(
        setup, scenario.traction_mps2, speed_mps
    )
    gradient = scenario.sections[state.section_index].gradient
    acceleration_mps2 = state.traction_mps2 - brake_mps2 - drag_mps2(setup, speed_mps, gradient)
    if state.dwell_left_s > 0.0:
        acceleration_mps2 = 0.0

    new_speed_mps = speed_mps + acceleration_mps2 * setup.tick_s
    if new_speed_mps > 0.0:
        state.position_m += 0.5 * (speed_mps + new_speed_mps) * setup.tick_s
    else:  # brakes hold and never push, and the train does not roll back
        if speed_mps > 0.0:
            state.position_m -= 0.5 * speed_mps * speed_mps / acceleration_mps2
        new_speed_mps = 0.0
        acceleration_mps2 = -speed_mps / setup.tick_s
        state.emergency_applied = state.emergency_applied and state.tripped_signal >= 0
    state.speed_mps = new_speed_mps
    state.acceleration_mps2 = acceleration_mps2
    state.tick += 1
    state.time_s = state.tick * setup.tick_s


@kernel
def _build_up(setup: Setup, state: State) -> float:
    """Move traction and brakes towards the combined handle, and return the braking given."""
    handle = state.throttle - state.brake
    full_brake_mps2 = setup.service_brake_mps2
    if state.emergency_applied:
        handle, full_brake_mps2 = -1.0, setup.emergency_brake_mps2
    elif state.dwell_left_s > 0.0:
        handle = -1.0
    change = setup.build_up_per_s * setup.tick_s
    state.traction_level = clamp(handle, 0.0, state.traction_level + change)
    wanted_brake = clamp(-handle, 0.0, state.brake_level + change)
    state.brake_level = clamp(wanted_brake, state.brake_level - change, 1.0)
    return state.brake_level * full_brake_mps2


@kernel
def watch_limit(scenario: Scenario, state: State) -> None:
    while state.position_m >= scenario.sections[state.section_index].end_m:
        state.section_index += 1
    state.limit_mps = scenario.sections[state.section_index].limit_mps
    excess_mps = state.speed_mps - state.limit_mps
    if excess_mps > OVERSPEED_TOLERANCE_MPS:
        state.overspeed_s += scenario.setup.tick_s
        state.overspeed_m += excess_mps * scenario.setup.tick_s
