"""Four-aspect block signalling, held reds, and what follows passing a red."""

import math

from railsim.sim.compiler.kernel import entry_point, kernel
from railsim.sim.compiler.lanes import where
from railsim.sim.compiler.records import Table
from railsim.sim.railway import cab
from railsim.sim.scenario import Aspect, Scenario
from railsim.sim.state import Outcome, State

HOLD_ZONE_M = 100.0


@kernel
def _is_held(scenario: Scenario, state: State, index: int) -> bool:
    signal = scenario.signals[index]
    is_due = signal.hold_s > 0.0 and state.position_m >= signal.held_from_m
    return bool(is_due and index > state.released_signal)


@kernel
def is_occupied(scenario: Scenario, state: State, index: int) -> bool:
    signal = scenario.signals[index]
    return bool(state.time_s < signal.clear_at_s and state.time_s >= signal.occupied_at_s)


@kernel
def _at_danger(scenario: Scenario, state: State, index: int) -> bool:
    return is_occupied(scenario, state, index) or _is_held(scenario, state, index)


@kernel
def aspect_of(scenario: Scenario, state: State, index: int) -> int:
    aspect = Aspect.GREEN.value
    if _at_danger(scenario, state, index):
        aspect = Aspect.RED.value
    elif _at_danger(scenario, state, index + 1):
        aspect = Aspect.YELLOW.value
    elif _at_danger(scenario, state, index + 2):
        aspect = Aspect.DOUBLE_YELLOW.value
    return int(min(aspect, scenario.signals[index].best_aspect))


@entry_point
def show_aspects(scenario: Scenario, state: State, aspects: Table) -> None:
    """Every signal's aspect. Those behind step up from the red that protects this train."""
    for index in range(len(aspects)):
        if index < state.signal_index:
            aspects[index] = min(state.signal_index - 1 - index, Aspect.GREEN.value)
        else:
            aspects[index] = aspect_of(scenario, state, index)


@kernel
def update(scenario: Scenario, state: State) -> None:
    if state.tripped_signal >= 0:
        _wait_after_passing_red(scenario, state)
    signal = scenario.signals[state.signal_index]
    if signal.position_m - state.position_m <= HOLD_ZONE_M:
        _work_hold(scenario, state, state.signal_index)
        if state.position_m > signal.position_m:
            _pass_signal(scenario, state)
    state.aspect = aspect_of(scenario, state, state.signal_index)


@kernel
def quiet_until_m(scenario: Scenario, state: State) -> float:
    """Before this place, and before `quiet_until_s`, `update` would change nothing."""
    if state.tripped_signal >= 0:
        return 0.0
    signal = scenario.signals[state.signal_index]
    if state.position_m < signal.held_from_m:  # which lies beyond the signal before it
        return float(signal.held_from_m)
    zone_m = HOLD_ZONE_M + 1.0 if _is_held(scenario, state, state.signal_index) else 0.0
    return float(signal.position_m - zone_m)


@kernel
def quiet_until_s(scenario: Scenario, state: State) -> float:
    """When the train ahead next enters or leaves a block that decides the next aspect."""
    until_s = math.inf
    for index in range(state.signal_index, state.signal_index + Aspect.GREEN.value):
        signal = scenario.signals[index]
        change_s = where(state.time_s < signal.clear_at_s, signal.clear_at_s, math.inf)
        change_s = where(state.time_s < signal.occupied_at_s, signal.occupied_at_s, change_s)
        until_s = min(until_s, change_s)
    return until_s


@kernel
def _work_hold(scenario: Scenario, state: State, index: int) -> None:
    if not _is_held(scenario, state, index):
        return
    signal = scenario.signals[index]
    if state.approached_signal < index:
        state.approached_signal = index
        state.reds_approached += not signal.is_dark
    if state.release_at_s == 0.0:
        if state.speed_mps == 0.0:
            state.release_at_s = state.time_s + signal.hold_s
    elif state.time_s >= state.release_at_s:
        state.released_signal = index
        state.release_at_s = 0.0


@kernel
def _pass_signal(scenario: Scenario, state: State) -> None:
    if state.aspect == Aspect.RED:  # as it stood when the driver chose this tick's controls
        state.signals_passed_at_danger += 1
        state.speed_past_reds_mps += state.speed_mps
        state.tripped_signal = state.signal_index
        cab.apply_emergency_brake(state, True)
        state.stress = cab.startled(state.stress)
    is_green = state.perceived_aspect == Aspect.GREEN
    state.expected_aspect = Aspect.GREEN.value if is_green else max(0, state.perceived_aspect - 1)
    state.signal_index += 1


@kernel
def _wait_after_passing_red(scenario: Scenario, state: State) -> None:
    index = state.tripped_signal
    _work_hold(scenario, state, index)
    if is_occupied(scenario, state, index) and state.position_m >= rear_ahead_m(scenario, state):
        state.outcome = Outcome.CRASHED.value
    elif state.speed_mps == 0.0 and not _at_danger(scenario, state, index):
        state.tripped_signal = -1


@kernel
def rear_ahead_m(scenario: Scenario, state: State) -> float:
    path = scenario.train_ahead
    after = 1
    while path[after].time_s < state.time_s:
        after += 1
    start, end = path[after - 1], path[after]
    share = (state.time_s - start.time_s) / (end.time_s - start.time_s)
    return float(start.rear_m + share * (end.rear_m - start.rear_m))
