"""The moments of a run that a debrief or a timeline marks."""

from typing import NamedTuple

import numpy as np

from railsim.scenarios.journey import Journey
from railsim.sim.compiler.records import Table
from railsim.sim.state import Outcome

_COUNTED = {
    "signals_passed_at_danger": ("red_passed", "Passed a red signal"),
    "aws_missed": ("aws_missed", "Missed the AWS horn"),
    "tpws_trips": ("tpws", "Tripped the TPWS overspeed sensor"),
    "vigilance_trips": ("vigilance", "Missed the vigilance alarm"),
    "microsleeps": ("microsleep", "Microsleep"),
    "emergency_brakes": ("emergency_brake", "Emergency brake"),
}
ENDINGS = {
    Outcome.CRASHED: ("crash", "Crashed"),
    Outcome.STALLED: ("stalled", "Stood still for too long"),
    Outcome.OUT_OF_TIME: ("out_of_time", "Ran out of time"),
    Outcome.SERVICE_FAILED: ("service_failure", "Service failure"),
}


class Incident(NamedTuple):
    tick: int
    kind: str
    text: str


def ticks_where_it_rises(column: Table) -> list[int]:
    """The ticks at which a tally goes up, or a flag goes on."""
    return [int(tick) + 1 for tick in np.flatnonzero(column[1:] > column[:-1])]


def first_true(flags: Table) -> int | None:
    return int(flags.argmax()) if flags.any() else None


def starts_of_speeding(trace: Table) -> list[int]:
    return ticks_where_it_rises(np.diff(trace["overspeed_s"], prepend=0.0) > 0)


def incidents_of(journey: Journey, trace: Table) -> list[Incident]:
    found = [
        Incident(tick, kind, text)
        for column, (kind, text) in _COUNTED.items()
        for tick in ticks_where_it_rises(trace[column])
    ]
    found += [Incident(at, "overspeed", "Over the speed limit") for at in starts_of_speeding(trace)]
    for tick in ticks_where_it_rises(trace["station_index"] - trace["stops_made"]):
        name = journey.station_names[trace[tick].station_index - 1]
        found.append(Incident(tick, "missed_stop", f"Missed the stop at {name}"))
    if ending := ENDINGS.get(Outcome(trace[-1].outcome)):
        found.append(Incident(len(trace) - 1, *ending))
    return sorted(found, key=lambda incident: incident.tick)
