"""The driver's handles and buttons."""

from railsim.sim.compiler.kernel import clamp, kernel, magnitude
from railsim.sim.compiler.lanes import lane_bits, negated, where
from railsim.sim.scenario import Setup
from railsim.sim.state import Controls, State

HANDLE_NOTICED = 0.05
"""Smaller movements are not activity, and a smaller setting is idling."""
INCIDENT_STRESS = 0.3
_UNTOUCHED = Controls()


@kernel
def controls_for(handle: float, acknowledge: bool, attention: float) -> Controls:
    """The others are left at their defaults, which Numba would not fill in."""
    throttle, brake = max(handle, 0.0), max(-handle, 0.0)
    return Controls(throttle, brake, False, acknowledge, attention, *_UNTOUCHED[5:])


@kernel
def take_controls(setup: Setup, state: State, controls: Controls) -> None:
    state.by_person = controls.by_person
    is_pinned = setup.pinned_attention >= 0.0
    attention = where(is_pinned, setup.pinned_attention, clamp(controls.attention, 0.0, 1.0))
    state.attention = where(controls.by_person, 1.0, attention)
    state.asleep_until_s = where(controls.by_person, 0.0, state.asleep_until_s)
    handle_before = state.throttle - state.brake
    _move_hands(state, controls)
    is_locked = (setup.has_limits | controls.by_person) & is_held(state)
    if lane_bits(is_locked):  # the interlock: nobody restarts without acting
        state.throttle = where(is_locked, 0.0, state.throttle)
        state.brake = where(is_locked, 1.0, state.brake)

    handle = state.throttle - state.brake
    state.handle_travel += magnitude(handle - handle_before)
    worked = state.fresh_press | (magnitude(handle - state.worked_handle) > HANDLE_NOTICED)
    state.worked_handle = where(worked, handle, state.worked_handle)
    state.controls_worked_s = where(worked, state.time_s, state.controls_worked_s)
    state.idle_ticks += magnitude(handle) < HANDLE_NOTICED


@kernel
def is_held(state: State) -> bool:
    """Whether the brakes are on whatever the handle says."""
    return state.emergency_applied | (state.dwell_left_s > 0.0)


@kernel
def _move_hands(state: State, controls: Controls) -> None:
    """A sleeping driver's hands stay where they were."""
    is_awake = state.time_s >= state.asleep_until_s
    state.throttle = where(is_awake, clamp(controls.throttle, 0.0, 1.0), state.throttle)
    state.brake = where(is_awake, clamp(controls.brake, 0.0, 1.0), state.brake)
    state.fresh_press = is_awake & controls.acknowledge & negated(state.acknowledge_pressed)
    state.acknowledge_pressed = where(is_awake, controls.acknowledge, state.acknowledge_pressed)
    state.emergency_pressed = where(is_awake, controls.emergency, state.emergency_pressed)
    apply_emergency_brake(state, is_awake & controls.emergency)


@kernel
def apply_emergency_brake(state: State, is_called_for: bool) -> None:
    if lane_bits(is_called_for):
        is_incident = is_called_for & negated(state.emergency_applied) & (state.speed_mps > 0.0)
        state.emergency_brakes += is_incident
        state.stress = where(is_incident, startled(state.stress), state.stress)
        state.emergency_applied |= is_called_for


@kernel
def startled(stress: float) -> float:
    return min(1.0, stress + INCIDENT_STRESS)
