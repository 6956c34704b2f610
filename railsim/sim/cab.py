"""The driver's handles and buttons."""

from railsim.sim.kernel import clamp, kernel
from railsim.sim.scenario import Setup
from railsim.sim.state import Controls, State

HANDLE_NOTICED = 0.05
"""Smaller movements are not activity, and a smaller setting is idling."""
INCIDENT_STRESS = 0.3


@kernel
def take_controls(setup: Setup, state: State, controls: Controls) -> None:
    state.by_person = controls.by_person
    state.fresh_press = False
    if controls.by_person:
        state.attention = 1.0
        state.asleep_until_s = 0.0
    elif setup.pinned_attention >= 0.0:
        state.attention = setup.pinned_attention
    else:
        state.attention = clamp(controls.attention, 0.0, 1.0)
    if state.time_s >= state.asleep_until_s:  # a sleeping driver's hands stay where they were
        _move_hands(state, controls)
    state.idle_ticks += abs(state.throttle - state.brake) < HANDLE_NOTICED


@kernel
def _move_hands(state: State, controls: Controls) -> None:
    state.throttle = clamp(controls.throttle, 0.0, 1.0)
    state.brake = clamp(controls.brake, 0.0, 1.0)
    state.fresh_press = controls.acknowledge & (not state.acknowledge_pressed)
    state.acknowledge_pressed = controls.acknowledge
    state.emergency_pressed = controls.emergency
    if controls.emergency:
        apply_emergency_brake(state)

    handle = state.throttle - state.brake
    worked = state.fresh_press | (abs(handle - state.worked_handle) > HANDLE_NOTICED)
    state.worked_handle = handle if worked else state.worked_handle
    state.controls_worked_s = state.time_s if worked else state.controls_worked_s


@kernel
def apply_emergency_brake(state: State) -> None:
    if not state.emergency_applied and state.speed_mps > 0.0:
        state.emergency_brakes += 1
        startle(state)
    state.emergency_applied = True


@kernel
def startle(state: State) -> None:
    state.stress = min(1.0, state.stress + INCIDENT_STRESS)
