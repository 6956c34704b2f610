"""Finds where an experiment's events fall on one route, and writes them into its tables."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from railsim.files.errors import UserError
from railsim.scenarios.experiments.event_settings import KINDS_OF_RED, EventSettings, event_names
from railsim.scenarios.experiments.experiment import Experiment
from railsim.scenarios.journey import PlacedEvent
from railsim.scenarios.planning import timing
from railsim.scenarios.planning.gradients import ImpossibleLineError, can_restart
from railsim.scenarios.planning.sections import KNOWLEDGE_OF_LIMITS, lay_sections, work_at_jpkg
from railsim.scenarios.planning.signalling import GRID_M, PLANNED_BRAKING, REACTION_S
from railsim.scenarios.routes.route import Restriction, Route
from railsim.sim.compiler.records import Floats, Table, new_table
from railsim.sim.railway.signals import HOLD_ZONE_M
from railsim.sim.scenario import (
    CLEAR_SIGHTING_M,
    FAR_M,
    RED_STANDOFF_M,
    SIGNAL_END_MARKERS,
    Aspect,
    Obstruction,
    Setup,
)
from railsim.units import KMH_PER_MPS

BOARD_READABLE_M = 200.0
"""The figure on a warning board can be read from this far, if the weather allows."""
LEAST_WARNING_M = 200.0
EARLIEST_M = 150.0
"""A restriction or an obstruction needs this much room after the origin."""
RESTRICTION_M, FOG_BANK_M = 400.0, 1000.0
KINDS_WITH_AN_EMPTY_LINE = (*KINDS_OF_RED, "obstruction")
"""The timetabled train ahead would add reds of its own, or would have met the obstruction."""


class MisplacedEventError(UserError):
    def __init__(self, name: str, route: Route, fault: str) -> None:
        super().__init__(f"event '{name}' does not fit '{route.name}': {fault}")
        self.name = name


class Line:
    """A route as it is before any event, with its train and its signals."""

    def __init__(
        self, route: Route, setup: Setup, traction_mps2: Floats, sections: Table, signals_m: Floats
    ) -> None:
        self.route, self.setup, self.traction_mps2 = route, setup, traction_mps2
        self.sections, self.signals_m = sections, signals_m

    def place_of_m(self, name: str, event: EventSettings) -> float:
        length_m = self.route.length_m
        if event.at_km is not None:
            if 1000 * event.at_km < length_m:
                return round(1000 * event.at_km, 6)
            fault = f"at_km = {event.at_km:g} is not before the terminus, at {length_m / 1000:g} km"
            advice = f"; if those are metres, write {event.at_km / 1000:g}"
            may_be_metres = length_m / 100 < event.at_km < length_m
            raise MisplacedEventError(name, self.route, fault + advice * may_be_metres)
        stops_m, at_s = self.route.stops_m, event.at_s or 0.0
        run = timing.fastest_run(self.setup, self.traction_mps2, self.sections, stops_m)
        run = run._replace(times_s=run.times_s * (1 + timing.TIMETABLE_MARGIN))
        times_s = timing.with_waits_s(run, stops_m, np.full(len(stops_m), self.setup.dwell_s))
        if at_s >= times_s[-1]:
            fault = f"at_s = {at_s:g} is after the train is due, at {times_s[-1]:.0f} s"
            raise MisplacedEventError(name, self.route, fault)
        return float(np.interp(at_s, times_s, run.positions_m))

    def warning_m(self, place_m: float, speed_mps: float) -> float:
        """How far back a train at the limit must be told to be down to a speed at a place."""
        from_m = np.arange(0.0, place_m, GRID_M)
        limits_mps = self.sections["limit_mps"][
            self.sections["start_m"].searchsorted(from_m, "right") - 1
        ]
        room_jpkg = work_at_jpkg(self.sections, np.array(place_m)) - work_at_jpkg(
            self.sections, from_m + REACTION_S * limits_mps
        )
        is_too_late = PLANNED_BRAKING * room_jpkg < (limits_mps**2 - speed_mps**2) / 2
        return max(LEAST_WARNING_M, place_m + GRID_M - from_m[is_too_late].min(initial=place_m))


def place_events(
    experiment: Experiment, line: Line, drops_misfits: bool
) -> tuple[PlacedEvent, ...]:
    """In the order in which the train comes to them."""
    placed: list[PlacedEvent] = []
    named = zip(event_names(experiment.events), experiment.events, strict=True)
    for name, event in sorted(named, key=lambda pair: pair[1].kind != "fog_bank"):  # it hides them
        try:
            placed.append(_placed(name, event, line, placed, experiment.signalling.hold_s))
        except MisplacedEventError:
            if not drops_misfits:
                raise
    return tuple(sorted(placed, key=lambda event: event.position_m))


def _placed(
    name: str, event: EventSettings, line: Line, others: list[PlacedEvent], usual_hold_s: float
) -> PlacedEvent:
    route, kind, hold_s = line.route, event.kind, event.hold_s or usual_hold_s
    if kind == "no_red":
        return PlacedEvent(name, kind, 0.0, route.length_m, 0.0)
    at_m = line.place_of_m(name, event)

    def seen_from_m(place_m: float, reach_m: float = FAR_M) -> float:
        return sighted_from_m(place_m, min(reach_m, line.setup.sighting_m), others)

    if kind in KINDS_OF_RED:
        index = _nearest_free_signal(name, at_m, line, others)
        at_m, behind_m = float(line.signals_m[index]), np.append(0.0, line.signals_m + 1)[index]
        turns_m = 0.0
        if kind == "back_to_red":  # only once the signal before it, with its warning, is behind
            turns_m = float(max(behind_m, at_m - (event.ahead_m or line.warning_m(at_m, 0.0))))
        cue_m = float(max(turns_m, behind_m, seen_from_m(at_m)))
        return PlacedEvent(name, kind, at_m, at_m, cue_m, turns_m, index, hold_s)
    if kind == "fog_bank":
        end_m = min(at_m + (event.length_m or FOG_BANK_M), route.length_m + RED_STANDOFF_M)
        if other := next((o for o in others if o.position_m < end_m and at_m < o.end_m), None):
            raise MisplacedEventError(name, route, f"it overlaps the fog bank '{other.name}'")
        return PlacedEvent(name, kind, at_m, end_m, at_m, visibility_m=event.visibility_m or 0.0)
    if at_m < EARLIEST_M:
        raise MisplacedEventError(name, route, f"it is within {EARLIEST_M:g} m of the origin")
    if kind == "speed_restriction":
        limit_mps = (event.limit_kmh or 0.0) / KMH_PER_MPS
        end_m = min(at_m + (event.length_m or RESTRICTION_M), route.length_m + RED_STANDOFF_M)
        board_m = max(GRID_M, at_m - (event.ahead_m or line.warning_m(at_m, limit_mps)))
        cue_m = seen_from_m(board_m, BOARD_READABLE_M)
        return PlacedEvent(name, kind, at_m, end_m, cue_m, float(board_m), limit_mps=limit_mps)
    # The railway deals with one obstruction at a time, so the one before it must have gone.
    cue_m = seen_from_m(at_m, event.ahead_m or FAR_M)
    for other in others:
        if other.kind == kind and other.cue_m <= at_m and cue_m <= other.position_m:
            raise MisplacedEventError(name, route, f"it is in sight together with '{other.name}'")
    stand_m = np.array([at_m])
    if not can_restart(
        line.setup, line.traction_mps2, line.sections, stand_m - HOLD_ZONE_M, stand_m
    ).all():
        raise ImpossibleLineError(f"event '{name}' stops the train on a hill too steep to start on")
    return PlacedEvent(name, kind, at_m, at_m, cue_m, hold_s=hold_s)


def _nearest_free_signal(name: str, at_m: float, line: Line, others: list[PlacedEvent]) -> int:
    taken = {other.signal_index for other in others}
    nearest_first = np.argsort(np.abs(line.signals_m - at_m), kind="stable").tolist()
    if not (free := [index for index in nearest_first if index not in taken]):
        fault = f"no signal is left for it, out of {len(line.signals_m)}; use a longer route"
        raise MisplacedEventError(name, line.route, fault)
    return int(free[0])


def sighted_from_m(place_m: float, reach_m: float, events: Sequence[PlacedEvent]) -> float:
    from_m = max(0.0, place_m - reach_m)
    for bank in events:
        if bank.kind == "fog_bank" and bank.position_m + bank.visibility_m < place_m:
            from_m = max(from_m, min(place_m - bank.visibility_m, bank.end_m))
    return float(from_m)


def of_kind(events: Sequence[PlacedEvent], *kinds: str) -> list[PlacedEvent]:
    return [event for event in events if event.kind in kinds]


def sections_with(
    events: Sequence[PlacedEvent], route: Route, setup: Setup, top_speed_mps: float
) -> Table:
    """The route's sections, of which those before a warning board know nothing of its limit."""
    banks = of_kind(events, "fog_bank")
    orders = sorted(of_kind(events, "speed_restriction"), key=lambda event: event.cue_m)
    limits = [Restriction(each.position_m, each.end_m, each.limit_mps) for each in orders]
    cuts_m = [each.cue_m for each in orders] + [
        end_m for bank in banks for end_m in (bank.position_m, bank.end_m)
    ]
    # Every layout needs the same cuts, also where a lower limit hides the change to another.
    changes_m = np.append(route.limits_mps.positions_m[1:], [limit[:2] for limit in limits])
    all_cuts_m = np.concatenate([cuts_m, changes_m, changes_m + setup.train_length_m])
    sections = lay_sections(route.restricted(limits), setup, top_speed_mps, all_cuts_m)
    starts_m = sections["start_m"]
    for count, (from_m, to_m) in enumerate(pairwise([0.0, *cuts_m[: len(orders)]])):
        known = lay_sections(route.restricted(limits[:count]), setup, top_speed_mps, starts_m)
        is_unaware = (from_m <= starts_m) & (starts_m < to_m)
        for column in KNOWLEDGE_OF_LIMITS:
            sections[column][is_unaware] = known[column][is_unaware]
    for bank in banks:
        is_within = (bank.position_m <= starts_m) & (starts_m < bank.end_m)
        sections["visibility"][is_within] = bank.visibility_m / CLEAR_SIGHTING_M
    return sections


def hide_in_fog(events: Sequence[PlacedEvent], signals: Table) -> None:
    if banks := of_kind(events, "fog_bank"):
        for signal in signals[:-SIGNAL_END_MARKERS]:
            if from_m := sighted_from_m(signal.position_m, FAR_M, banks):
                signal.sighting_m = signal.position_m - from_m


def set_reds(events: Sequence[PlacedEvent], signals: Table) -> None:
    """They replace the held reds that were drawn at random."""
    reds = of_kind(events, *KINDS_OF_RED)
    if not reds:
        return
    relit = [red.signal_index for red in reds] if reds[0].kind != "no_red" else slice(None)
    is_relit = np.zeros(len(signals), bool)
    is_relit[relit] = signals["is_dark"][relit]
    signals["is_dark"][is_relit], signals["best_aspect"][is_relit] = False, Aspect.GREEN
    signals["hold_s"][~signals["is_dark"]] = 0.0
    for red in of_kind(reds, "red", "back_to_red"):
        signals["hold_s"][red.signal_index] = red.hold_s
        signals["held_from_m"][red.signal_index] = red.warning_m


def tables_of(events: Sequence[PlacedEvent], sections: Table) -> dict[str, Table]:
    """The scenario's tables that these events fill."""
    if not (found := of_kind(events, "obstruction")):
        return {}
    table = new_table(Obstruction, len(found) + 1)
    real = table[:-1]
    real["position_m"] = [each.position_m for each in found]
    real["seen_from_m"] = [each.cue_m for each in found]
    real["hold_s"] = [each.hold_s for each in found]
    real["stop_work_jpkg"] = work_at_jpkg(sections, real["position_m"] - RED_STANDOFF_M)
    return {"obstructions": table}
