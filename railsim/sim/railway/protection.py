"""TPWS overspeed sensors and the driver's vigilance device."""

from railsim.sim.compiler.kernel import kernel
from railsim.sim.compiler.lanes import negated, where
from railsim.sim.railway import cab
from railsim.sim.scenario import FAR_M, Aspect, Scenario, Setup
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
        cab.apply_emergency_brake(state, True)


@kernel
def next_sensor_m(scenario: Scenario, state: State) -> float:
    sensor_m: float = scenario.signals[state.signal_index].tpws_m
    return sensor_m if scenario.setup.tpws and state.position_m < sensor_m else FAR_M


@kernel
def check_vigilance(setup: Setup, state: State) -> None:
    is_fitted, is_standing = setup.vigilance_device, state.speed_mps == 0.0
    # Strictly later, so that an answer given at the last moment is still taken by a tick.
    is_overdue = state.time_s - state.controls_worked_s > VIGILANCE_IDLE_S + VIGILANCE_ANSWER_S
    trips = is_fitted & is_overdue & negated(is_standing)
    state.vigilance_trips += trips
    cab.apply_emergency_brake(state, trips)
    restarts = is_fitted & (is_standing | is_overdue)
    state.controls_worked_s = where(restarts, state.time_s, state.controls_worked_s)
    state.vigilance_alarm = is_fitted & (state.time_s - state.controls_worked_s >= VIGILANCE_IDLE_S)
