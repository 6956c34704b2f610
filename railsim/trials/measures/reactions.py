"""How each AWS horn was answered, and how quickly."""

from typing import NamedTuple

import numpy as np

from railsim.driving.incidents import ticks_where_it_rises
from railsim.sim.compiler.records import Table
from railsim.trials.journal import Entry

_DISTURBANCES = {"pause": "paused", "stall": "stalled"}
_ROUNDING_S = 1e-6


class Reaction(NamedTuple):
    horn_tick: int
    result: str
    time_s: float | None = None
    resolution_s: float | None = None


def reactions_of(trace: Table, entries: list[Entry] | None) -> list[Reaction]:
    """With a person's journal the times are real; without one they are whole ticks."""
    horns = ticks_where_it_rises(trace["horns"])
    reactions = []
    for horn, next_horn in zip(horns, [*horns[1:], len(trace)], strict=False):
        silent = np.flatnonzero(~trace["horn"][horn:next_horn])
        end = horn + int(silent[0]) if len(silent) else None
        if end is None:
            reactions.append(Reaction(horn, "cut_short"))
        elif trace["aws_missed"][end] > trace["aws_missed"][horn]:
            reactions.append(Reaction(horn, "missed"))
        else:
            taken_s = float(trace["time_s"][end - 1])  # a tick takes the controls as it starts
            if entries is None:
                horn_s, tick_s = float(trace["time_s"][horn]), float(trace["time_s"][1])
                reactions.append(Reaction(horn, "answered", taken_s - horn_s, tick_s))
            else:
                reactions.append(_timed_by_frames(horn, taken_s, entries))
    return reactions


def _timed_by_frames(horn: int, taken_s: float, entries: list[Entry]) -> Reaction:
    onset = next((entry for entry in entries if entry.kind == "horn" and entry.tick == horn), None)
    if onset is None:
        return Reaction(horn, "cut_short")  # the simulation runs a tick ahead of the window
    later = entries[entries.index(onset) :]
    press = next((entry for entry in later if entry.kind == "press"), None)
    if press is None or press.time_s >= taken_s:
        return Reaction(horn, "anticipated")
    if cause := disturbance(entries, onset.clock_s, press.clock_s):
        return Reaction(horn, cause)
    return Reaction(horn, "answered", press.clock_s - onset.clock_s, press.duration_s)


def disturbance(entries: list[Entry], from_s: float, to_s: float) -> str | None:
    """Why a span of real time is no reaction time, if a pause or a frozen frame falls in it.

    A press is noticed only at the next frame, so one made in a frozen frame has no known time.
    """
    for entry in entries:
        ends_s = entry.clock_s + (entry.duration_s or 0.0)
        if entry.kind in _DISTURBANCES and entry.clock_s < to_s and ends_s > from_s + _ROUNDING_S:
            return _DISTURBANCES[entry.kind]
    return None
