"""Traction, resistance, brakes and the speed limit."""

import numpy as np

from railsim.sim.compiler.kernel import clamp, kernel, magnitude
from railsim.sim.compiler.lanes import converted, lane_bits, look_up, where
from railsim.sim.compiler.records import Floats
from railsim.sim.railway.cab import is_held
from railsim.sim.railway.lineside import Lineside
from railsim.sim.scenario import Scenario, Setup
from railsim.sim.state import State
from railsim.units import KMH_PER_MPS

OVERSPEED_TOLERANCE_MPS = 2.0 / KMH_PER_MPS


@kernel
def full_traction_mps2(
    setup: Setup, curves_mps2: Floats, speed_mps: float, curve: int = 0
) -> float:
    """`curves_mps2` is one train's traction at each whole km/h, or a row for each of several."""
    width = curves_mps2.shape[-1]
    speed_kmh = clamp(speed_mps * KMH_PER_MPS, 0.0, width - 1.0)
    below_kmh = min(converted(speed_kmh, np.int32), width - 2)
    below = curve * width + below_kmh
    below_mps2 = look_up(curves_mps2, below)
    slope = look_up(curves_mps2, below + 1) - below_mps2
    return clamp(below_mps2 + slope * (speed_kmh - below_kmh), 0.0, setup.adhesion_mps2)


@kernel
def drag_mps2(setup: Setup, speed_mps: float, gradient: float) -> float:
    """Running resistance and gravity together."""
    rising_part = (setup.davis_b_per_s + setup.davis_c_per_m * speed_mps) * speed_mps
    return setup.davis_a_mps2 + setup.gravity_mps2 * gradient + rising_part


@kernel
def advance(setup: Setup, here: Lineside, state: State, available_mps2: float) -> None:
    brake_mps2 = _build_up(setup, state)
    speed_mps = state.speed_mps
    state.traction_mps2 = state.traction_level * available_mps2
    force_mps2 = state.traction_mps2 - brake_mps2
    state.force_changes_mps2 += where(
        speed_mps > 0.0, magnitude(force_mps2 - state.force_mps2), 0.0
    )
    state.force_mps2 = force_mps2
    net_mps2 = force_mps2 - drag_mps2(setup, speed_mps, here.gradient)
    net_mps2 = where(state.dwell_left_s > 0.0, 0.0, net_mps2)

    # Brakes hold and never push, and the train does not roll back.
    new_speed_mps = speed_mps + net_mps2 * setup.tick_s
    is_moving = new_speed_mps > 0.0
    run_m = 0.5 * (speed_mps + new_speed_mps) * setup.tick_s
    run_to_stand_m = -0.5 * speed_mps * speed_mps / where(net_mps2 < 0.0, net_mps2, -1.0)
    run_m = where(is_moving, run_m, run_to_stand_m)
    state.position_m += run_m
    state.energy_jpkg += state.traction_mps2 * run_m
    state.speed_mps = where(is_moving, new_speed_mps, 0.0)
    state.acceleration_mps2 = where(is_moving, net_mps2, -speed_mps / setup.tick_s)
    state.emergency_applied &= is_moving | (state.tripped_signal >= 0)
    state.tick += 1
    state.time_s = state.tick * setup.tick_s


@kernel
def _build_up(setup: Setup, state: State) -> float:
    """Move traction and brakes towards the combined handle, and return the braking given."""
    handle = where(is_held(state), -1.0, state.throttle - state.brake)
    change = setup.build_up_per_s * setup.tick_s
    state.traction_level = clamp(handle, 0.0, state.traction_level + change)
    wanted_brake = clamp(-handle, 0.0, state.brake_level + change)
    state.brake_level = clamp(wanted_brake, state.brake_level - change, 1.0)
    full_mps2 = where(state.emergency_applied, setup.emergency_brake_mps2, setup.service_brake_mps2)
    return state.brake_level * full_mps2


@kernel
def enter_section(scenario: Scenario, state: State) -> None:
    while state.position_m >= scenario.sections[state.section_index].end_m:
        state.section_index += 1
    state.limit_mps = scenario.sections[state.section_index].limit_mps


@kernel
def watch_limit(setup: Setup, state: State) -> None:
    excess_mps = state.speed_mps - state.limit_mps
    is_over = excess_mps > OVERSPEED_TOLERANCE_MPS
    if lane_bits(is_over):
        over_s = where(is_over, setup.tick_s, 0.0)
        state.overspeed_s += over_s
        state.overspeed_m += excess_mps * over_s
        state.overspeed_m2ps += excess_mps * excess_mps * over_s
        state.worst_overspeed_mps = max(state.worst_overspeed_mps, where(is_over, excess_mps, 0.0))
