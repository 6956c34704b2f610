"""When the brake went on: to the frame from a person's journal, or to the tick from a trace."""

import numpy as np

from railsim.driving.responses import braking_of, first_increase, last_free_tick, ticks_to_brake
from railsim.sim.compiler.records import Floats, Table
from railsim.sim.railway.cab import HANDLE_NOTICED
from railsim.trials.journal import Entry
from railsim.trials.measures.reactions import disturbance


class Movements:
    """A journal from before controls were logged has none, and is timed as a program is."""

    def __init__(self, trace: Table, entries: list[Entry] | None) -> None:
        self._trace, self._entries = trace, entries or []
        self._moves = [entry for entry in self._entries if entry.kind == "control"]
        desks = [(move.throttle or 0, move.brake or 0, move.emergency or 0) for move in self._moves]
        self._braking = braking_of(*np.array(desks, float).reshape(-1, 3).T)
        self._times_s: Floats = np.array([move.time_s for move in self._moves])

    def reaction_s(self, cue_tick: int, end_tick: int) -> float | None:
        """From something coming into view to the first movement towards more brake."""
        if not self._moves:
            ticks = ticks_to_brake(self._trace, cue_tick, end_tick)
            return None if ticks is None else ticks * float(self._trace["time_s"][1])
        cues = (entry for entry in self._entries if entry.kind == "cue")
        if not (cue := next((each for each in cues if (each.tick or 0) >= cue_tick), None)):
            return None  # the railway runs a tick ahead of the window
        in_force = max(0, sum(move.clock_s <= cue.clock_s for move in self._moves) - 1)
        end_s = self._trace["time_s"][last_free_tick(self._trace, cue_tick, end_tick)]
        end = sum(move.time_s + (move.duration_s or 0.0) < end_s for move in self._moves)
        if (index := first_increase(self._braking[in_force:end])) is None:
            return None
        move = self._moves[in_force + index]
        is_timed = not disturbance(self._entries, cue.clock_s, move.clock_s)
        return move.clock_s - cue.clock_s if is_timed else None

    def to_the_frame(self, onset: dict[str, float]) -> dict[str, float]:
        """Moves a braking onset back from the tick that took it to the frame that made it."""
        if not onset:
            return onset
        taken_s, trace = onset["braking_onset_s"], self._trace
        is_on = self._braking[: self._times_s.searchsorted(taken_s)] >= HANDLE_NOTICED
        applied = np.flatnonzero(is_on[1:] & ~is_on[:-1]) + 1
        if not len(applied) or self._times_s[applied[-1]] < taken_s - 2 * trace["time_s"][1]:
            return onset  # something other than the person's hand put it on
        made_s = float(self._times_s[applied[-1]])
        made_m, taken_m = np.interp([made_s, taken_s], trace["time_s"], trace["position_m"])
        room_m = onset["braking_onset_m"] + float(taken_m - made_m)
        return {"braking_onset_m": room_m, "braking_onset_s": made_s}
