"""The reference driver without limits. It knows the route, and sees signals through the gate."""

from railsim.sim.compiler.kernel import clamp, entry_point, kernel
from railsim.sim.driver.sleep import LONGEST_MICROSLEEP_S, MICROSLEEP_GUARD_ATTENTION
from railsim.sim.railway import braking, motion
from railsim.sim.railway.cab import controls_for
from railsim.sim.railway.lineside import lineside_at
from railsim.sim.scenario import MAGNET_DISTANCE_M, Scenario
from railsim.sim.state import Controls, State
from railsim.units import KMH_PER_MPS

PLANNED_BRAKING = 0.75
"""The share of service braking that it plans for, keeping the rest in hand."""
CRUISE_MARGIN_MPS = 1.0 / KMH_PER_MPS
SETTLING_S = 2.0
RED_DOUBT_S = 2.0
"""It believes that a red has cleared only after seeing no red for this long."""
SECOND_LOOK_S = 1.0
READING_TICKS = 3
WAKING_S = 3.0
RELAXED_ATTENTION = 0.55
"""Just enough never to mistake a proceed aspect for red."""


@entry_point
def decide(scenario: Scenario, state: State) -> Controls:
    handle = handle_for(scenario, state, PLANNED_BRAKING, CRUISE_MARGIN_MPS)
    acknowledge = (state.horn or state.vigilance_alarm) and not state.acknowledge_pressed
    attention = _attention(scenario, state, handle)
    return controls_for(handle, acknowledge, attention)


@entry_point
def handle_for(
    scenario: Scenario, state: State, planned_braking: float, margin_mps: float
) -> float:
    """The combined handle, from -1 to 1, that keeps to the limit and the braking curves."""
    setup = scenario.setup
    here = lineside_at(scenario, state)
    speed_mps = state.speed_mps
    here_jpkg = braking.work_here_jpkg(here, state)
    expects_red = state.time_s - state.red_seen_s < RED_DOUBT_S
    stop_room_jpkg = braking.stop_work_jpkg(here, expects_red) - here_jpkg
    if stop_room_jpkg <= 0.0 or (expects_red and state.release_at_s > 0.0):
        return -1.0

    wanted_mps2 = min(
        (state.limit_mps - margin_mps - speed_mps) / SETTLING_S,
        _follow_curve(scenario, state, 0.0, stop_room_jpkg, planned_braking),
        _follow_curve(
            scenario,
            state,
            here.target_mps - margin_mps,
            here.target_work_jpkg - here_jpkg,
            planned_braking,
        ),
    )
    force_mps2 = wanted_mps2 + motion.drag_mps2(setup, speed_mps, here.gradient)
    if force_mps2 < 0.0:
        return max(force_mps2 / setup.service_brake_mps2, -1.0)
    full_mps2 = motion.full_traction_mps2(setup, scenario.traction_mps2, speed_mps)
    return force_mps2 / full_mps2 if force_mps2 < full_mps2 else 1.0


@kernel
def _follow_curve(
    scenario: Scenario, state: State, target_mps: float, room_jpkg: float, planned_braking: float
) -> float:
    """The acceleration that brings the train onto the braking curve for a target, and down it."""
    setup = scenario.setup
    speed_mps = state.speed_mps
    braking_mps2: float = scenario.sections[state.section_index].braking_mps2
    needed = braking.share_for_limit(speed_mps, target_mps, room_jpkg)
    if needed >= planned_braking:
        return -needed * braking_mps2
    # Aim at the curve where the train will be once the brakes have had time to come on.
    lead_s = setup.tick_s + 0.5 / setup.build_up_per_s
    room_then_jpkg = max(0.0, room_jpkg - speed_mps * lead_s * braking_mps2)
    curve_mps = float((target_mps * target_mps + 2.0 * planned_braking * room_then_jpkg) ** 0.5)
    return clamp((curve_mps - speed_mps) / lead_s, -needed * braking_mps2, setup.adhesion_mps2)


@kernel
def _attention(scenario: Scenario, state: State, handle: float) -> float:
    to_signal_m = scenario.signals[state.signal_index].position_m - state.position_m
    is_passing = to_signal_m < 5.0 + READING_TICKS * scenario.setup.tick_s * state.speed_mps
    # Staring at a red would tire it, so it looks hard only when the red seems to have cleared.
    since_red_s = state.time_s - state.red_seen_s
    if is_passing or SECOND_LOOK_S <= since_red_s < RED_DOUBT_S:
        return 1.0
    if scenario.setup.microsleeps and (state.speed_mps > 0.0 or handle > -1.0):
        blind_m = (LONGEST_MICROSLEEP_S + WAKING_S) * (state.speed_mps + 3.0)
        to_stop_m = scenario.stations[state.station_index].stop_m - state.position_m
        is_busy = (
            to_signal_m < MAGNET_DISTANCE_M + blind_m
            or to_stop_m < 2.0 * blind_m
            or _is_unsafe_to_sleep(scenario, state, handle, since_red_s < RED_DOUBT_S)
            or state.time_s - state.controls_worked_s > 50.0
        )
        if is_busy:
            return MICROSLEEP_GUARD_ATTENTION
    return RELAXED_ATTENTION


@kernel
def _is_unsafe_to_sleep(scenario: Scenario, state: State, handle: float, expects_red: bool) -> bool:
    """Whether a microsleep with the handle left here would leave it speeding or short of room."""
    setup, here = scenario.setup, lineside_at(scenario, state)
    blind_s = LONGEST_MICROSLEEP_S + WAKING_S
    full_mps2 = motion.full_traction_mps2(setup, scenario.traction_mps2, state.speed_mps)
    force_mps2 = handle * (full_mps2 if handle > 0.0 else setup.service_brake_mps2)
    gain_mps2 = force_mps2 - motion.drag_mps2(setup, state.speed_mps, here.gradient)
    then_mps = state.speed_mps + max(0.0, gain_mps2) * blind_s
    then_jpkg = braking.work_here_jpkg(here, state) + then_mps * blind_s * here.braking_mps2
    for_stop = braking.share_needed(
        then_mps, 0.0, braking.stop_work_jpkg(here, expects_red) - then_jpkg
    )
    for_limit = braking.share_for_limit(
        then_mps, here.target_mps, here.target_work_jpkg - then_jpkg
    )
    return max(for_stop, for_limit) > 0.3 or then_mps > state.limit_mps + CRUISE_MARGIN_MPS
