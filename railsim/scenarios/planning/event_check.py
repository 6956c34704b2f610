"""Says where a journey's events fall, and which of them no driver could be sure to meet safely."""

import numpy as np

from railsim.scenarios.experiments.event_settings import KINDS
from railsim.scenarios.journey import Journey, PlacedEvent
from railsim.scenarios.planning import timing
from railsim.scenarios.planning.events import sections_with, sighted_from_m
from railsim.scenarios.planning.signalling import REACTION_S
from railsim.sim.railway.motion import OVERSPEED_TOLERANCE_MPS
from railsim.sim.scenario import RED_STANDOFF_M
from railsim.units import KMH_PER_MPS

_FINE_STEP_M = 10.0


def check_events(journey: Journey) -> tuple[list[str], list[str]]:
    """A line about each event and the task, and then the warnings."""
    lines = [f"{event.name}: {_description(journey, event)}" for event in journey.events]
    warnings = []
    for event in journey.events:
        if danger := why_unsafe(journey, event):
            warnings.append(f"Event '{event.name}' cannot be met safely: {danger}")
        elif cause := _why_idle(journey, event):
            warnings.append(f"Event '{event.name}' has no effect: {cause}")
    setup, calls = journey.scenario.setup, journey.scenario.calls
    if journey.has_task:
        due = calls[calls["time_s"] < setup.timetable_s]
        own = np.count_nonzero(due["number"] == setup.own_call_number)
        lines.append(f"Secondary task: {len(due)} calls on a punctual run, {own} of them to answer")
    return lines, warnings


def why_unsafe(journey: Journey, event: PlacedEvent) -> str | None:
    """A red that is held from the start has its yellows, and signals are spaced for those."""
    if event.kind == "fog_bank":
        return _glimpsed_signal(journey, event, _fastest_up_to(journey, event))
    if event.kind == "red" or not (event.hold_s or event.limit_mps):
        return None
    run = _fastest_up_to(journey, event)
    room_m, needed_m = event.position_m - event.cue_m, _slow_enough_m(journey, event, run)
    if needed_m <= event.position_m:
        return None
    return (
        f"it shows {room_m:.0f} m ahead, and a train at full speed needs "
        f"{needed_m - event.cue_m:.0f} m, with {REACTION_S:g} s to react and the full service brake"
    )


def _fastest_up_to(journey: Journey, event: PlacedEvent) -> timing.FastestRun:
    """The fastest run of a driver who knows only of what has come before the event."""
    setup, traction_mps2, sections, *_ = journey.scenario
    known = [other for other in journey.events if other.cue_m < event.cue_m]
    sections = sections_with(known, journey.route, setup, sections["limit_mps"].max())
    holds_m = np.array([other.position_m for other in known if other.hold_s])
    stands_m = np.append(holds_m - RED_STANDOFF_M, journey.route.stops_m)
    return timing.fastest_run(setup, traction_mps2, sections, stands_m, step_m=_FINE_STEP_M)


def _slow_enough_m(journey: Journey, event: PlacedEvent, run: timing.FastestRun) -> float:
    """Where braking that begins a reaction time after the cue has brought the speed down."""
    sections = journey.scenario.sections
    lag_s = REACTION_S + 0.5 / journey.scenario.setup.build_up_per_s
    from_m = np.interp(run.time_at_s(np.array(event.cue_m)) + lag_s, run.times_s, run.positions_m)
    speeds_mps = np.interp([event.cue_m, from_m], run.positions_m, run.speeds_mps)
    if speeds_mps.max() <= event.limit_mps + OVERSPEED_TOLERANCE_MPS:
        return event.cue_m
    excess_jpkg = ((speeds_mps.max() + OVERSPEED_TOLERANCE_MPS) ** 2 - event.limit_mps**2) / 2
    places_m, works_jpkg = sections["start_m"], sections["braking_work_jpkg"]
    needed_jpkg = np.interp(from_m, places_m, works_jpkg) + excess_jpkg
    beyond_the_end_m = max(0.0, needed_jpkg - works_jpkg[-1]) / sections["braking_mps2"][-1]
    return float(np.interp(needed_jpkg, works_jpkg, places_m) + beyond_the_end_m)


def _glimpsed_signal(journey: Journey, bank: PlacedEvent, run: timing.FastestRun) -> str | None:
    for number, signal_m in enumerate(journey.signals["position_m"].tolist(), 1):
        from_m = sighted_from_m(signal_m, journey.scenario.setup.sighting_m, [bank])
        in_sight_s = float(np.diff(run.time_at_s(np.array([from_m, signal_m])))[0])
        if bank.position_m <= from_m <= bank.end_m and in_sight_s < REACTION_S:
            return (
                f"a train at full speed has signal {number} in sight for {in_sight_s:.1f} s, and "
                f"needs {REACTION_S:g} s to be sure of reading it"
            )
    return None


def _description(journey: Journey, event: PlacedEvent) -> str:
    at = f"{event.position_m / 1000:.2f} km"
    return KINDS[event.kind].description.format(
        at=at,
        to=f"{event.end_m / 1000:.2f} km",
        signal=f"signal {event.signal_index + 1} at {at}",
        ahead=f"{event.position_m - event.warning_m:.0f} m before",
        held=f"{event.hold_s:g} s after the train stands",
        seen=f"in sight {event.position_m - event.cue_m:.0f} m before",
        limit=f"{event.limit_mps * KMH_PER_MPS:.0f} km/h",
        visibility=f"{event.visibility_m:g} m",
    )


def _why_idle(journey: Journey, event: PlacedEvent) -> str | None:
    if event.kind == "fog_bank" and event.visibility_m >= journey.scenario.setup.sighting_m:
        return f"the weather allows only {journey.scenario.setup.sighting_m:g} m anyway"
    if event.kind == "speed_restriction":
        limits = journey.route.limits_mps
        within = (event.position_m < limits.positions_m) & (limits.positions_m < event.end_m)
        line_mps = limits.step_at(np.append(limits.positions_m[within], event.position_m)).max()
        if event.limit_mps >= line_mps:
            return f"the limit there is already {line_mps * KMH_PER_MPS:.0f} km/h"
    return None
