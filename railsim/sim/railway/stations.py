"""Station stops and the timetable."""

from railsim.sim.compiler.kernel import clamp, kernel
from railsim.sim.railway import cab
from railsim.sim.railway.lineside import Lineside
from railsim.sim.scenario import BUFFER_GAP_M, Scenario, Setup
from railsim.sim.state import Outcome, State

EXCELLENT_STOP_M = 2.0
ACCEPTABLE_STOP_M = 5.0
POOR_STOP_M = 10.0
ON_TIME_S = 30.0
HOPELESSLY_LATE_S = 300.0
VERY_LATE_S = 120.0
STOP_GAUGE_M = 140.0
"""From here the distance to the stop board is shown exactly."""
NEAR_STOP_MPS = 6.0
"""Overrunning a station at this speed is counted as half a stop by evolution."""


@kernel
def dwell(setup: Setup, state: State) -> None:
    state.dwell_left_s = clamp(state.dwell_left_s - setup.tick_s, 0.0, setup.dwell_s)


@kernel
def update_lateness(setup: Setup, here: Lineside, state: State) -> None:
    running_s = here.due_s + here.pace_s_per_m * (state.position_m - here.section_start_m)
    dwelt_s = min(state.station_index, setup.station_count - 1) * setup.dwell_s
    state.lateness_s = state.time_s - (running_s + dwelt_s - state.dwell_left_s)


@kernel
def next_platform_m(scenario: Scenario, state: State) -> float:
    return float(scenario.stations[state.station_index].stop_m - POOR_STOP_M)


@kernel
def work_platform(scenario: Scenario, state: State) -> None:
    if state.position_m < next_platform_m(scenario, state):
        return
    error_m = state.position_m - scenario.stations[state.station_index].stop_m
    is_terminus = state.station_index == scenario.setup.station_count - 1
    if is_terminus and error_m >= BUFFER_GAP_M:
        state.position_m += BUFFER_GAP_M - error_m
        state.outcome = Outcome.CRASHED.value
        _miss(state, BUFFER_GAP_M)
    elif state.speed_mps == 0.0:
        if error_m <= POOR_STOP_M:
            _call(scenario, state, error_m)
        else:
            _miss(state, error_m)
        if is_terminus:
            state.dwell_left_s = 0.0
            state.outcome = Outcome.ARRIVED.value
    elif error_m > POOR_STOP_M and not is_terminus:
        _miss(state, error_m)


@kernel
def _call(scenario: Scenario, state: State, error_m: float) -> None:
    late_s = state.time_s - scenario.stations[state.station_index].due_s
    state.punctuality_credit += clamp(
        (HOPELESSLY_LATE_S - late_s) / (HOPELESSLY_LATE_S - ON_TIME_S), 0.0, 1.0
    )
    delay = max(0.0, late_s) / VERY_LATE_S
    state.timekeeping_credit += 1.0 / (1.0 + 0.4 * delay + delay * delay)
    state.stops_made += 1
    state.stops_excellent += abs(error_m) <= EXCELLENT_STOP_M
    state.stops_acceptable += EXCELLENT_STOP_M < abs(error_m) <= ACCEPTABLE_STOP_M
    state.stop_error_sum_m += abs(error_m)
    state.last_stop_error_m = error_m
    state.dwell_left_s = scenario.setup.dwell_s
    state.weariness = 0.0
    state.strain = 0.0
    state.station_index += 1


@kernel
def _miss(state: State, error_m: float) -> None:
    state.near_stop_credit += NEAR_STOP_MPS / (NEAR_STOP_MPS + state.speed_mps)
    state.last_stop_error_m = error_m
    state.station_index += 1
    state.stress = cab.startled(state.stress)
