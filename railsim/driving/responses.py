"""How a driver responded to each placed event, from the moment that it came into view."""

from typing import Any, cast

import numpy as np

from railsim.driving.incidents import first_true, ticks_where_it_rises
from railsim.files.checking import Checked
from railsim.scenarios.experiments.event_settings import EventKind
from railsim.scenarios.journey import Journey, PlacedEvent
from railsim.sim.compiler.kernel import uncompiled
from railsim.sim.compiler.records import Floats, Table
from railsim.sim.railway import cab
from railsim.sim.railway.cab import HANDLE_NOTICED
from railsim.sim.railway.motion import OVERSPEED_TOLERANCE_MPS
from railsim.sim.railway.signals import HOLD_ZONE_M
from railsim.sim.state import Outcome, State
from railsim.units import KMH_PER_MPS


def braking_of(throttle: Floats, brake: Floats, emergency: Table) -> Floats:
    """From 0 for no brake to 1 for full service, and 2 for the emergency button."""
    return np.where(emergency, 2.0, np.maximum(brake - throttle, 0.0))


def first_increase(braking: Floats) -> int | None:
    """The first index at which there is noticeably more brake than there has been."""
    return first_true(braking - np.minimum.accumulate(braking) >= HANDLE_NOTICED)


def last_free_tick(trace: Table, cue_tick: int, end_tick: int) -> int:
    """The end of a span, or the tick before the interlock took the handle, which is no response."""
    part = trace[cue_tick : end_tick + 1]
    is_held: Any = uncompiled(cab.is_held)(cast(State, part.view(np.recarray)))
    taken = first_true(is_held[1:] & ~is_held[:-1] & ~part["emergency_pressed"][1:])
    return end_tick if taken is None else cue_tick + taken


def ticks_to_brake(trace: Table, cue_tick: int, end_tick: int) -> int | None:
    """0 is more brake in the tick that begins with the cue."""
    # A state holds the controls that led to it, so the cue's own has those from before the cue.
    part = trace[cue_tick : last_free_tick(trace, cue_tick, end_tick) + 1]
    index = first_increase(braking_of(part["throttle"], part["brake"], part["emergency_pressed"]))
    return None if index is None else index - 1


class Response(Checked):
    """How one placed event was met. A measure that does not apply to its kind is absent."""

    name: str
    kind: EventKind
    result: str
    cue_tick: int | None = None  # when it could first be seen
    end_tick: int | None = None
    cue_speed_kmh: float | None = None
    brake_reaction_s: float | None = None
    arrival_speed_kmh: float | None = None  # at the signal, obstruction, restriction or fog
    margin_m: float | None = None  # how far short the train stood; negative beyond a red
    restart_s: float | None = None  # from the line being clear to the throttle
    excess_kmh: float | None = None  # the most that it was over a restriction
    mean_speed_kmh: float | None = None  # through a restriction or a fog bank

    @property
    def has_failed(self) -> bool:
        return self.result in ("passed", "hit", "exceeded")


def responses_of(journey: Journey, trace: Table) -> tuple[Response, ...]:
    return tuple(_response(journey, trace, event) for event in journey.events)


def _response(journey: Journey, trace: Table, event: PlacedEvent) -> Response:
    label: dict[str, Any] = {"name": event.name, "kind": event.kind}
    positions_m, speeds_kmh = trace["position_m"], trace["speed_mps"] * KMH_PER_MPS
    if (cue := int(positions_m.searchsorted(event.cue_m))) == len(trace):
        return Response(**label, result="not_reached")
    if event.kind == "no_red":
        return Response(**label, cue_tick=cue, result=_without_a_red(journey, trace))
    end, found = (_stop_for if event.hold_s else _through)(journey, trace, event)
    if positions_m[-1] >= event.position_m and found["result"] != "stopped":
        # Under steady acceleration it is the square of speed that is linear in distance.
        arrival_kmh = np.sqrt(np.interp(event.position_m, positions_m, speeds_kmh**2))
        found["arrival_speed_kmh"] = float(arrival_kmh)
    if (ticks := ticks_to_brake(trace, cue, end)) is not None:
        found["brake_reaction_s"] = ticks * float(journey.scenario.setup.tick_s)
    return Response(**label, **found, cue_tick=cue, end_tick=end, cue_speed_kmh=speeds_kmh[cue])


def _without_a_red(journey: Journey, trace: Table) -> str:
    """A driver who has learned to expect a red may stop for one that is not there."""
    for tick in ticks_where_it_rises(trace["speed_mps"] == 0):
        state = trace[tick]
        to_stop_m = np.abs(journey.route.stops_m - state.position_m).min()
        if to_stop_m > HOLD_ZONE_M and not (state.obstruction_seen or state.emergency_brakes):
            return "stopped_needlessly"
    return "ran_through" if trace[-1].outcome == Outcome.ARRIVED.value else "cut_short"


def _stop_for(journey: Journey, trace: Table, event: PlacedEvent) -> tuple[int, dict[str, Any]]:
    """The tick at which the approach ended, and its measures."""
    positions_m, last = trace["position_m"], len(trace) - 1
    if event.kind == "obstruction":
        index = journey.scenario.obstructions["position_m"].searchsorted(event.position_m)
        is_clear = trace["obstruction_index"] > index
        is_beyond = positions_m >= event.position_m
    else:
        is_clear = trace["released_signal"] >= event.signal_index
        is_beyond = positions_m > event.position_m
    clear, beyond = first_true(is_clear), first_true(is_beyond)
    if beyond is not None and (clear is None or beyond < clear):
        if event.kind == "obstruction":
            return beyond, {"result": "hit"}
        stand = first_true(is_beyond & (trace["speed_mps"] == 0))
        margin_m = None if stand is None else event.position_m - positions_m[stand]
        return beyond, {"result": "passed", "margin_m": margin_m}
    is_near = (event.position_m - positions_m <= HOLD_ZONE_M) & (positions_m >= event.cue_m)
    if (stand := first_true(is_near & (trace["speed_mps"] == 0))) is None:
        return last, {"result": "cut_short"}
    found = {"result": "stopped", "margin_m": event.position_m - positions_m[clear or last]}
    is_pulling = trace["throttle"] > trace["brake"]
    if clear and (ticks := first_true(is_pulling[clear + 1 :])) is not None:
        found["restart_s"] = ticks * float(journey.scenario.setup.tick_s)
    return stand, found


def _through(journey: Journey, trace: Table, event: PlacedEvent) -> tuple[int, dict[str, Any]]:
    is_restriction, positions_m = event.kind == "speed_restriction", trace["position_m"]
    end_m = event.end_m + is_restriction * journey.scenario.setup.train_length_m  # the rear too
    first, end = map(int, positions_m.searchsorted([event.position_m, end_m]))
    is_whole = end < len(trace) or trace[-1].outcome == Outcome.ARRIVED.value
    found: dict[str, Any] = {"result": "cut_short"}
    if is_whole:
        found["result"] = "kept" if is_restriction else "crossed"
    if len(speeds_mps := trace["speed_mps"][first : max(end, first + 1)]):
        found["mean_speed_kmh"] = speeds_mps.mean() * KMH_PER_MPS
        if is_restriction:
            excess_mps = max(0.0, speeds_mps.max() - event.limit_mps)
            found["excess_kmh"] = excess_mps * KMH_PER_MPS
            found["result"] = (
                "exceeded" if excess_mps > OVERSPEED_TOLERANCE_MPS else found["result"]
            )
    return min(end, len(trace) - 1), found
