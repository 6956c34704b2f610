"""How long a driver takes to answer a cue: the AWS horn or, failing that, the right to start."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from railsim.driving.incidents import ticks_where_it_rises
from railsim.sim.compiler.records import Table
from railsim.sim.driver.human_factors import OVERLOADED, SLEEPY_KSS
from railsim.twins.own_driving import OwnDriving

WAIT_FOR_TICK = 0.4
"""A person's press waits half a tick on average to be taken. A little less is allowed for that,
so that a twin, whose hands go by the nearest tick, answers on the same one."""
SLOWEST_START_S = 4.0
"""A later start is a choice, and no reaction."""


class Reaction(NamedTuple):
    mean_s: float
    alert_s: float  # with no sleepiness or workload
    slowest_s: float  # with both at their worst
    cues: int
    is_to_horn: bool


def reaction_of(drives: Sequence[OwnDriving]) -> Reaction | None:
    for delays, is_to_horn in ((_to_horns, True), (_to_starts, False)):
        times_s = [_times_s(drive, *delay) for drive in drives for delay in delays(drive)]
        if times_s:
            mean_s, alert_s, slowest_s = np.mean(times_s, axis=0).tolist()
            return Reaction(mean_s, alert_s, slowest_s, len(times_s), is_to_horn)
    return None


def _to_horns(drive: OwnDriving) -> Iterator[tuple[int, int]]:
    """The tick of each horn, and the ticks until the answer. A miss counts as the time allowed."""
    trace = drive.trace
    is_over = ~trace["horn"] | (drive.is_limited & (trace["decided_buttons"] > 0))
    yield from _delays(drive, ticks_where_it_rises(trace["horns"]), is_over)


def _to_starts(drive: OwnDriving) -> Iterator[tuple[int, int]]:
    trace, tick_s = drive.trace, drive.journey.scenario.setup.tick_s
    handle = trace["decided_handle"] if drive.is_limited else trace["throttle"] - trace["brake"]
    cues = [0, *ticks_where_it_rises(trace["dwell_left_s"] == 0)]
    delays = _delays(drive, cues, np.diff(handle, prepend=0.0) > 0)
    yield from (delay for delay in delays if delay[1] * tick_s <= SLOWEST_START_S)


def _delays(drive: OwnDriving, cues: list[int], is_answer: Table) -> Iterator[tuple[int, int]]:
    answers = np.flatnonzero(is_answer)
    for cue, following in zip(cues, answers.searchsorted(cues, "right"), strict=True):
        if following < len(answers) and drive.is_own[cue + 1 : answers[following] + 1].all():
            yield cue, int(answers[following]) - 1 - cue


def _times_s(drive: OwnDriving, cue: int, ticks: int) -> tuple[float, float, float]:
    """At that cue, when alert and at worst. The simulated sleepiness is never a person's own."""
    trace, tick_s = drive.trace, float(drive.journey.scenario.setup.tick_s)
    delay_s = max(0.0, ticks - WAIT_FOR_TICK * drive.by_person) * tick_s
    if not drive.is_limited:
        return delay_s, delay_s, delay_s
    burdens = sum(
        np.interp(trace[column], span, (0, 1))
        for column, span in (("sleepiness_kss", SLEEPY_KSS), ("workload", OVERLOADED))
    )
    burdens, hands_s = np.minimum(burdens, 1.0), trace["reaction_s"]
    least, most = burdens.argmin(), burdens.argmax()
    added_s = (hands_s[most] - hands_s[least]) / max(burdens[most] - burdens[least], 1e-9)
    alert_s = delay_s + hands_s[least] - added_s * burdens[least]
    return delay_s + hands_s[cue], alert_s, alert_s + added_s
