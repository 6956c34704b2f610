"""How a driver did at the secondary task."""

import statistics
from typing import NamedTuple

import numpy as np

from railsim.driving.incidents import ticks_where_it_rises
from railsim.files.checking import Checked
from railsim.scenarios.journey import Journey
from railsim.sim.compiler.records import Table


class Answer(NamedTuple):
    call_tick: int
    end_tick: int
    number: int
    result: str  # hit or miss for its own calls, ignored or false_alarm for others', or cut_short
    reaction_s: float | None  # in whole ticks, where 0 is a press in the tick that the call begins


class TaskCard(Checked):
    calls: int
    hits: int
    misses: int
    false_answers: int
    mean_reaction_s: float | None


def answers_of(journey: Journey, trace: Table) -> list[Answer]:
    setup, ticks = journey.scenario.setup, ticks_where_it_rises(trace["calls"])
    answers = []
    for call, tick, following in zip(
        journey.scenario.calls, ticks, [*ticks[1:], None], strict=False
    ):
        closed = np.flatnonzero(~trace["call_is_open"][tick:following])
        end = tick + int(closed[0]) if len(closed) else following or len(trace) - 1
        is_own, result = call.number == setup.own_call_number, "cut_short"
        if is_own:
            is_pressed = trace["call_hits"][end] > trace["call_hits"][tick]
        else:
            is_pressed = end > tick + 1 and trace["answer_pressed"][end]
        if is_pressed:
            result = "hit" if is_own else "false_alarm"
        elif len(closed) or following:
            result = "miss" if is_own else "ignored"
        reaction_s = (end - tick - 1) * float(setup.tick_s) if is_pressed else None
        answers.append(Answer(tick, end, int(call.number), result, reaction_s))
    return answers


def task_card_of(journey: Journey, trace: Table) -> TaskCard | None:
    if not journey.has_task:
        return None
    final = trace[-1]
    times_s = [
        each.reaction_s or 0.0 for each in answers_of(journey, trace) if each.result == "hit"
    ]
    return TaskCard(
        calls=int(final.calls),
        hits=int(final.call_hits),
        misses=int(final.call_misses),
        false_answers=int(final.false_answers),
        mean_reaction_s=statistics.fmean(times_s) if times_s else None,
    )
