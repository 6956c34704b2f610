"""When the secondary task's calls come, and whom each is for."""

from random import Random

import numpy as np

from railsim.scenarios.experiments.event_settings import TaskSettings
from railsim.scenarios.journey import Journey
from railsim.sim.compiler.records import Table, new_table
from railsim.sim.scenario import FAR_M, Call, Setup

OWN_NUMBER = 247
OTHER_NUMBERS = (274, 427, 241, 347, 257, 742)
"""Alike enough that a radio call has to be read."""


def plan_calls(task: TaskSettings, setup: Setup, random: Random) -> Table:
    """Every driver of a journey gets the same calls, each at the start of a tick."""
    setup.answer_window_s, setup.look_away_s = task.window_s, task.look_away_s
    setup.own_call_number = own = OWN_NUMBER if task.kind == "radio" else 0
    ticks, numbers, tick = [], [], 0
    while tick < setup.max_ticks:
        tick += round(random.uniform(*task.every_s) / setup.tick_s)
        ticks.append(tick)
        numbers.append(own if random.random() < task.own_share else random.choice(OTHER_NUMBERS))
    times_s = np.append(np.multiply(ticks, setup.tick_s), FAR_M)
    return new_table(Call, len(times_s), time_s=times_s, number=[*numbers, own])


def task_briefing(journey: Journey, key_label: str) -> str:
    """What a person needs to be told of the secondary task, if there is one."""
    if not journey.has_task:
        return ""
    setup = journey.scenario.setup
    press = f"press {key_label} as quickly as you can, within {setup.answer_window_s:g} seconds"
    if number := setup.own_call_number:
        return (
            f"You are train {number}. The radio will call trains by number. When it calls yours, "
            f"{press}. Do not answer for any other train."
        )
    return f"A lamp will light now and then, with a tone. Each time, {press}."
