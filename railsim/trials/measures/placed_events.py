"""The rows of placed events and of the secondary task's calls, timed by frames for a person."""

from typing import Any

from railsim.driving.answers import answers_of
from railsim.driving.responses import responses_of
from railsim.scenarios.journey import Journey
from railsim.sim.compiler.records import Table
from railsim.trials.journal import Entry
from railsim.trials.measures.brake_reactions import Movements
from railsim.trials.measures.reactions import disturbance

Row = tuple[int, str, dict[str, Any]]
"""The tick at which it began, its kind of event, and its other columns."""
_MEASURES = {"result", "arrival_speed_kmh", "margin_m", "restart_s", "excess_kmh", "mean_speed_kmh"}


def placed_rows(journey: Journey, trace: Table, movements: Movements) -> list[Row]:
    rows: list[Row] = []
    for response in responses_of(journey, trace):
        columns = response.model_dump(include=_MEASURES) | {"target": response.name}
        if (cue := response.cue_tick) is not None and response.end_tick is not None:
            columns["brake_reaction_s"] = movements.reaction_s(cue, response.end_tick)
        rows.append((len(trace) - 1 if cue is None else cue, response.kind, columns))
    return rows


def call_rows(journey: Journey, trace: Table, entries: list[Entry] | None) -> list[Row]:
    cues = {each.tick: each for each in entries or () if (each.kind, each.name) == ("cue", "call")}
    presses = [entry for entry in entries or () if entry.kind == "answer"]
    faults = [entry for entry in entries or () if entry.kind in ("stall", "pause")]
    rows, tick_s = [], float(journey.scenario.setup.tick_s)
    for answer in answers_of(journey, trace):
        time_s, resolution_s = answer.reaction_s, tick_s
        if entries is not None:
            time_s, cue = None, cues.get(answer.call_tick)
            if cue and answer.reaction_s is not None:
                press = next((each for each in presses if each.clock_s > cue.clock_s), None)
                if press and not disturbance(faults, cue.clock_s, press.clock_s):
                    time_s, resolution_s = press.clock_s - cue.clock_s, press.duration_s or 0.0
        columns = {
            "target": str(answer.number or "") or None,
            "result": answer.result,
            "reaction_time_s": time_s,
            "reaction_resolution_s": None if time_s is None else resolution_s,
            "reaction_precision": "tick" if entries is None else "frame",
        }
        rows.append((answer.call_tick, "call", columns))
    return rows
