"""TPWS overspeed sensors and the driver's vigilance device."""

from railsim.sim import cab
from railsim.sim.kernel import kernel
from railsim.sim.scenario import Aspect, Scenario
from railsim.sim.state import State

VIGILANCE_IDLE_S = 60.0
VIGILANCE_ANSWER_S = 7.0


@kernel
def check_overspeed_sensor(scenario: Scenario, state: State, from_m: float) -> None:
    """The sensor before a signal is armed while that signal is red."""
    signal = scenario.signals[state.signal_index]
    crossed = from_m < signal.tpws_m <= state.position_m
    if crossed and state.aspect == Aspect.RED and state.speed_mps > signal.tpws_mps:
        state.tpws_trips += 1
        cab.apply_emergency_brake(state)


@kernel
def check_vigilance(state: State) -> None:
    if state.speed_mps == 0.0:
        state.controls_worked_s = state.time_s
    idle_s = state.time_s - state.controls_worked_s
    # Strictly later, so that an answer given at the last moment is still taken by a tick.
    if idle_s > VIGILANCE_IDLE_S + VIGILANCE_ANSWER_S:
        state.vigilance_trips += 1
        state.controls_worked_s = state.time_s
        cab.apply_emergency_brake(state)
    state.vigilance_alarm = state.time_s - state.controls_worked_s >= VIGILANCE_IDLE_S
