"""Calls that compete with the driving. A person presses a button; a program's press is modelled.

A driver with a person's limits looks away from the line to take each call, and then answers after
its reaction time. One with no limits answers at once, and loses nothing.
"""

from railsim.sim.compiler.kernel import kernel
from railsim.sim.driver.hands import reaction_time_s
from railsim.sim.noise import Stream
from railsim.sim.scenario import Scenario
from railsim.sim.state import State

_ROUNDING_S = 1e-6


@kernel
def quiet_until_s(scenario: Scenario, state: State) -> float:
    is_busy = state.call_is_open or state.time_s < state.looking_away_until_s
    return 0.0 if is_busy else float(scenario.calls[state.calls].time_s - _ROUNDING_S)


@kernel
def update(scenario: Scenario, state: State) -> None:
    state.answer_pressed &= state.by_person
    if state.call_is_open:
        _await_answer(scenario, state)
    else:
        state.false_answers += state.answer_pressed
    if state.time_s >= scenario.calls[state.calls].time_s - _ROUNDING_S:
        _close(scenario, state)
        _begin(scenario, state)
    if state.horn or state.by_person:  # the horn brings the eyes back to the line
        state.looking_away_until_s = 0.0


@kernel
def _begin(scenario: Scenario, state: State) -> None:
    setup = scenario.setup
    state.calls += 1
    state.call_is_open = True
    state.answer_due_s = state.time_s
    if setup.has_limits:
        state.looking_away_until_s = state.time_s + setup.look_away_s
        reaction_s = reaction_time_s(setup, state, Stream.ANSWER)
        state.answer_due_s = state.looking_away_until_s + reaction_s - 0.5 * setup.tick_s


@kernel
def _await_answer(scenario: Scenario, state: State) -> None:
    setup, call = scenario.setup, scenario.calls[state.calls - 1]
    taken_s = state.time_s - setup.tick_s + _ROUNDING_S  # a tick takes the controls as it starts
    is_own = call.number == setup.own_call_number
    # A press that is taken as the call begins was made before it.
    is_answered = state.answer_pressed and taken_s > call.time_s + 0.5 * setup.tick_s
    state.false_answers += state.answer_pressed and not is_answered
    if is_own and not state.by_person:
        is_free = taken_s >= state.asleep_until_s and not (setup.has_limits and state.horn)
        is_answered |= is_free and taken_s >= state.answer_due_s
    if is_answered:
        state.call_hits += is_own
        state.false_answers += not is_own
        state.call_is_open = False
    elif taken_s - call.time_s >= setup.answer_window_s:
        _close(scenario, state)


@kernel
def _close(scenario: Scenario, state: State) -> None:
    if state.call_is_open:
        state.call_is_open = False
        state.call_misses += (
            scenario.calls[state.calls - 1].number == scenario.setup.own_call_number
        )
