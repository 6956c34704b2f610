"""A journey as plain data, by column name, so that it outlives changes to the generator."""

from dataclasses import fields
from typing import Annotated, Any, cast

import numpy as np
from pydantic import Field, create_model

from railsim.files.checking import Checked
from railsim.scenarios.experiments.settings import Weather, with_aws_window
from railsim.scenarios.journey import MAX_TICKS, Journey, Junction, PlacedEvent
from railsim.scenarios.planning.sections import add_route_knowledge
from railsim.scenarios.routes.route import MAX_LENGTH_KM, Profile, Route
from railsim.sim.compiler.records import Table, as_dict, dtype_of, new_record, new_table
from railsim.sim.scenario import FAR_M, TABLES, Rules, Scenario, Setup, Waypoint

_Number = Annotated[float, Field(ge=-1e15, le=1e15)]
Columns = dict[str, list[bool] | list[int] | list[_Number]]
_Profile = tuple[list[_Number], list[_Number]]


class SavedRoute(Checked):
    name: str
    stops_m: list[_Number]
    limits_mps: _Profile
    gradients: _Profile
    curvature_per_m: _Profile


_SavedTables: Any = create_model(
    "_SavedTables", __base__=Checked, **dict.fromkeys(TABLES, cast(Any, (Columns, {})))
)


class SavedJourney(_SavedTables):
    seed: int
    weather: Weather
    low_adhesion: bool
    train_name: str
    origin_name: str
    station_names: tuple[str, ...]
    junctions: tuple[Junction, ...]
    minimum_time_s: float
    drivers_ahead: tuple[str, ...]
    paths_further_ahead: list[Columns]
    events: tuple[PlacedEvent, ...] = ()
    route: SavedRoute
    setup: dict[str, bool | int | _Number]
    traction_mps2: list[_Number]


_PROFILES = ("limits_mps", "gradients", "curvature_per_m")
_PLAIN = {field.name for field in fields(Journey)} - {"scenario", "route", "paths_further_ahead"}


def save_journey(journey: Journey) -> SavedJourney:
    scenario, route = journey.scenario, journey.route
    profiles: dict[str, Any] = {
        name: [column.tolist() for column in getattr(route, name)] for name in _PROFILES
    }
    return SavedJourney(
        route=SavedRoute(name=route.name, stops_m=route.stops_m.tolist(), **profiles),
        setup=as_dict(scenario.setup),
        traction_mps2=scenario.traction_mps2.tolist(),
        paths_further_ahead=[_columns(path) for path in journey.paths_further_ahead],
        **{name: _columns(getattr(scenario, name)) for name in TABLES},
        **{name: getattr(journey, name) for name in _PLAIN},
    )


def restore_journey(saved: SavedJourney) -> Journey:
    """Raises ValueError if the parts do not fit together."""
    tables = {name: _table(rows.layout, getattr(saved, name)) for name, rows in TABLES.items()}
    setup = new_record(Setup, **_known(Setup, with_aws_window(saved.setup)))
    if saved.setup.get("penalty_points"):  # how the first release marked that paper's rules
        setup.score_version = Rules.RAIL_002.value
    profiles = {
        name: Profile(*np.array(getattr(saved.route, name), np.float64)) for name in _PROFILES
    }
    journey = Journey(
        scenario=Scenario(setup, np.array(saved.traction_mps2, np.float64), **tables),
        route=Route(saved.route.name, np.array(saved.route.stops_m, np.float64), **profiles),
        paths_further_ahead=tuple(_table(Waypoint, path) for path in saved.paths_further_ahead),
        **{name: getattr(saved, name) for name in _PLAIN},
    )
    if not _is_drivable(journey):
        raise ValueError("its line is incomplete")
    if "lower_m" not in vars(saved)["sections"]:  # saved before there were drivers on equal terms
        add_route_knowledge(journey.scenario.sections)
        setup.rated_brake_mps2 = setup.service_brake_mps2
    return journey


def _is_drivable(journey: Journey) -> bool:
    """Compiled code checks no bounds, and relies on these end markers and counts."""
    setup, traction_mps2, sections, signals, stations, train_ahead, *_ = journey.scenario
    ends = [
        (getattr(journey.scenario, name)[rows.end_column] >= FAR_M, rows.end_markers)
        for name, rows in TABLES.items()
    ]
    counts = len(stations) - 1, len(journey.station_names), len(journey.route.stops_m)
    return bool(
        min(len(traction_mps2), len(sections), len(train_ahead), len(stations)) >= 2
        and all(is_far[-markers:].sum() == markers for is_far, markers in ends)
        and all(count == setup.station_count for count in counts)
        and 0 < setup.max_ticks <= MAX_TICKS
        and setup.score_version in list(Rules)
        and 0.01 <= setup.tick_s <= 1
        and 1 <= setup.length_m == journey.route.length_m <= 1000 * MAX_LENGTH_KM
        and all(len(getattr(journey.route, name).values) for name in _PROFILES)
        and all(-1 <= event.signal_index < len(signals) for event in journey.events)
        and all(0 <= junction.signal_index < len(signals) for junction in journey.junctions)
    )


def _columns(table: Table) -> Any:
    return {name: table[name].tolist() for name in table.dtype.names or ()}


def _known(layout: type, data: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in data.items() if name in (dtype_of(layout).names or ())}


def _table(layout: type, columns: Columns) -> Table:
    """A table that an older file lacks is one row of defaults, which serves as its end marker."""
    return new_table(layout, max(map(len, columns.values()), default=1), **_known(layout, columns))
