"""The events of a run: horns, presses, reds, stops, incidents, and the window's own faults."""

from typing import Any

import numpy as np

from railsim.driving.braking_onset import braking_onset
from railsim.driving.incidents import incidents_of, ticks_where_it_rises
from railsim.scenarios.journey import Journey
from railsim.sim.compiler.records import Table
from railsim.sim.scenario import MAGNET_DISTANCE_M, Aspect
from railsim.trials.journal import Entry
from railsim.trials.measures.brake_reactions import Movements
from railsim.trials.measures.columns import Event
from railsim.trials.measures.placed_events import call_rows, placed_rows
from railsim.trials.measures.reactions import reactions_of
from railsim.units import KMH_PER_MPS

RUN_THROUGH_M = 200.0
"""A train that has not stood by this far beyond a stop board has run through."""
_TOLD_ELSEWHERE = ("aws_missed", "missed_stop")
_WINDOW_EVENTS = {"stall": "frame_stall", "pause": "pause"}


def events_of(journey: Journey, trace: Table, entries: list[Entry] | None) -> list[Event]:
    """`entries` is a person's journal, and none for a program."""
    events = [
        _at(
            trace,
            reaction.horn_tick,
            "aws_horn",
            target=str(trace["magnet_index"][reaction.horn_tick]),
            result=reaction.result,
            reaction_time_s=reaction.time_s,
            reaction_resolution_s=reaction.resolution_s,
            reaction_precision=precision_of(entries),
        )
        for reaction in reactions_of(trace, entries)
    ]
    events += [
        _at(trace, tick - 1, "false_press") for tick in ticks_where_it_rises(trace["false_presses"])
    ]
    movements = Movements(trace, entries)
    events += _reds(journey, trace, movements) + _stations(journey, trace, movements)
    rows = placed_rows(journey, trace, movements) + call_rows(journey, trace, entries)
    events += [_at(trace, tick, name, **columns) for tick, name, columns in rows]
    events += [
        _at(trace, incident.tick, incident.kind)
        for incident in incidents_of(journey, trace)
        if incident.kind not in _TOLD_ELSEWHERE
    ]
    for entry in entries or ():
        if name := _WINDOW_EVENTS.get(entry.kind):
            tick = int(np.clip(entry.time_s / journey.scenario.setup.tick_s, 0, len(trace) - 1))
            events.append(_at(trace, tick, name, time_s=entry.time_s, duration_s=entry.duration_s))
    return sorted(events, key=lambda event: event.time_s)


def precision_of(entries: list[Entry] | None) -> str:
    return "tick" if entries is None else "frame"


def _at(trace: Table, tick: int, event: str, **details: Any) -> Event:
    state = trace[tick]
    place: dict[str, Any] = {
        "time_s": float(state["time_s"]),
        "position_m": float(state["position_m"]),
        "speed_kmh": float(state["speed_mps"]) * KMH_PER_MPS,
    }
    return Event(event=event, **(place | details))


def _reds(journey: Journey, trace: Table, movements: Movements) -> list[Event]:
    events = []
    for tick in ticks_where_it_rises(trace["magnet_index"]):
        index = int(trace["magnet_index"][tick]) - 1
        if trace["aspect"][tick] != Aspect.RED or trace["signal_index"][tick] != index:
            continue
        signal_m = float(journey.signals["position_m"][index])
        magnet_m, around = signal_m - MAGNET_DISTANCE_M, trace[tick - 1 : tick + 1]
        # Under steady acceleration it is the square of speed that is linear in distance.
        speed_mps = np.sqrt(np.interp(magnet_m, around["position_m"], around["speed_mps"] ** 2))
        end, result = _end_of_red(trace, tick, index)
        details: dict[str, float | None] = {
            "position_m": magnet_m,
            "speed_kmh": float(speed_mps) * KMH_PER_MPS,
        }
        details |= movements.to_the_frame(braking_onset(journey, trace[: end + 1], signal_m))
        shows_red = (trace["signal_index"] == index) & (trace["aspect"] == Aspect.RED.value)
        if len(seen := np.flatnonzero(shows_red & trace["signal_in_sight"])):
            details["brake_reaction_s"] = movements.reaction_s(int(seen[0]), end)
        events.append(
            _at(trace, tick, "red_signal", target=str(index + 1), result=result, **details)
        )
    return events


def _end_of_red(trace: Table, tick: int, index: int) -> tuple[int, str]:
    rest = trace[tick:]
    is_beyond = rest["signal_index"] > index
    over = np.flatnonzero(is_beyond | (rest["aspect"] != Aspect.RED))
    if not len(over):
        return len(trace) - 1, "cut_short"
    end = int(over[0])
    if is_beyond[end]:
        return tick + end, "passed"
    return tick + end, "stopped" if rest["speed_mps"][: end + 1].min() == 0 else "cleared"


def _stations(journey: Journey, trace: Table, movements: Movements) -> list[Event]:
    events = []
    for tick in ticks_where_it_rises(trace["station_index"]):
        state, index = trace[tick], int(trace["station_index"][tick]) - 1
        station = journey.stations[index]
        is_made = state["stops_made"] > trace["stops_made"][tick - 1]
        events.append(
            _at(
                trace,
                tick,
                "station",
                target=journey.station_names[index],
                result="made" if is_made else "missed",
                stop_error_m=_stand_beyond_m(trace, tick, float(station["stop_m"])),
                lateness_s=float(state["time_s"] - station["due_s"]),
                **movements.to_the_frame(
                    braking_onset(journey, trace[: tick + 1], float(station["stop_m"]))
                ),
            )
        )
    return events


def _stand_beyond_m(trace: Table, tick: int, stop_m: float) -> float | None:
    """The railway gives up on a stop while the train may still be sliding past the board."""
    rest = trace[tick : trace["position_m"].searchsorted(stop_m + RUN_THROUGH_M)]
    stands = np.flatnonzero(rest["speed_mps"] == 0)
    return float(rest["position_m"][stands[0]] - stop_m) if len(stands) else None
