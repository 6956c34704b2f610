"""Faults of design: what an effect could be mistaken for, and settings that can have none."""

from collections.abc import Iterator
from itertools import combinations
from typing import Any

from railsim.files.errors import UserError
from railsim.scenarios.builder import make_journey
from railsim.storage.saved_journey import save_journey
from railsim.trials.design.design import Condition, Design, PlannedDrive

_PROTOCOL_KEYS = {
    "world.weather": "weather",
    "world.clock_h": "time_of_day",
    "world.awake_h": "hours_awake",
    "route.length_km": "length_km",
    "route.stations": "stations",
    "signalling.trains_ahead": "follow",
    "line": "route",
}
_NOT_THE_DRIVE = {"name", "description", "network", "evolution"}
_ONLY_FOR_PROGRAMS = ("world.awake_h", "driver.")
_SURPRISES = ("back_to_red", "obstruction")
_SEEN_BY_PEOPLE = ("aids", "desk", "signalling.trains_ahead")


def design_warnings(design: Design) -> list[str]:
    found = [*_route_warnings(design), *_setting_warnings(design)]
    routes = len({drive.seed for drive in design.drives.values() if not drive.is_practice})
    if len(design.route_events) > routes:
        found.append(f"Only the first {routes} route_events are used, one for each route.")
    placed = {condition.experiment.events for condition in design.conditions}
    surprises = [e for events in placed for e in events if e.kind in _SURPRISES]
    if len(placed) == 1 and surprises and design.drive_count > 1:
        found.append(
            f"Every drive has a {surprises[0].kind} at the same place, so people will learn to "
            "expect it. Give each route its own with [[route_events]]."
        )
    if design.breaks and design.breaks.every_drives >= design.drive_count:
        found.append(
            f"No break will be given: one is due every {design.breaks.every_drives} drives, "
            f"and each participant has {design.drive_count}."
        )
    return list(dict.fromkeys(found))


def _route_warnings(design: Design) -> Iterator[str]:
    for order in design.orders:
        met: dict[object, PlannedDrive] = {}
        for drive in design.drives_in_order(order):
            line = drive.condition.experiment.line
            route = line.model_dump_json() if line else drive.seed
            if met.setdefault(route, drive) is not drive:
                which = "a route file's line" if line else "a route"
                yield (
                    f"Each participant meets {which} more than once, so later drives gain from "
                    "knowing it." + ("" if line else ' Leave out each seed and routes = "same".')
                )
    first = design.conditions[0]
    if other := next((each for each in design.conditions if each.seeds != first.seeds), None):
        yield (
            f"'{first.name}' and '{other.name}' are tied to different routes by their seeds, so "
            "a difference between them may be the routes'. Without their seeds, routes rotate."
        )


def _setting_warnings(design: Design) -> Iterator[str]:
    for place, factor in enumerate(design.factors):
        # The conditions in which this factor alone varies, with the others at their first levels.
        rest = design.conditions[0].levels[:place], design.conditions[0].levels[place + 1 :]
        levels = {
            each.levels[place]: each
            for each in design.conditions
            if (each.levels[:place], each.levels[place + 1 :]) == rest
        }
        nearest: dict[str, tuple[str, list[str]]] = {}
        for (one, first), (other, second) in combinations(levels.items(), 2):
            pair, changed = f"'{one}' and '{other}'", _changed(first, second)
            idle = [key for key in changed if not _matters_to_people(key, first, second)]
            if first.experiment.name != second.experiment.name and len(idle) < len(changed):
                idle = [key for key in idle if key in _PROTOCOL_KEYS]
            for key in idle:
                why = (
                    "which acts only on modelled drivers, so it can have no effect on people"
                    if key.startswith(_ONLY_FOR_PROGRAMS)
                    else "which changes nothing on these routes, so it can have no effect"
                )
                yield f"{pair} differ in {_PROTOCOL_KEYS.get(key, key)}, {why}."
            if not changed and first.instructions == second.instructions and not factor.is_trait:
                yield f"{pair} are the same drive, since no setting differs."
            causes = _causes([key for key in changed if key not in idle], first, second)
            if other not in nearest or len(causes) < len(nearest[other][1]):
                nearest[other] = pair, causes
        for pair, causes in nearest.values():
            if len(causes) > 1:
                yield (
                    f"{pair} differ in {', '.join(causes[:-1])} and {causes[-1]} at once, so an "
                    "effect cannot be put down to any one of them. Cross them as factors."
                )


def _settings(condition: Condition) -> dict[str, Any]:
    flat: dict[str, Any] = {"aids": set(condition.aids), "desk": set(condition.desk)}
    for section, value in condition.experiment.model_dump(exclude=_NOT_THE_DRIVE).items():
        is_table = isinstance(value, dict) and section not in ("train", "line", "task")
        flat |= (
            {f"{section}.{key}": each for key, each in value.items()}
            if is_table
            else {section: value}
        )
    return flat


def _changed(first: Condition, second: Condition) -> list[str]:
    ours, theirs = _settings(first), _settings(second)
    return [key for key in ours if ours[key] != theirs.get(key)]


def _causes(keys: list[str], first: Condition, second: Condition) -> list[str]:
    """As the protocol's writer would count them."""
    is_other_experiment = first.experiment.name != second.experiment.name
    names = [
        _PROTOCOL_KEYS.get(key, "experiment" if is_other_experiment and "." in key else key)
        for key in keys
    ]
    return list(
        dict.fromkeys(
            "length_km" if name == "stations" and "length_km" in names else name for name in names
        )
    )


def _matters_to_people(key: str, first: Condition, second: Condition) -> bool:
    """Whether this one setting, taken from the second condition, changes the first's journeys."""
    if key in _SEEN_BY_PEOPLE or "." not in key:
        return True
    if key.startswith(_ONLY_FOR_PROGRAMS):
        return "gauges" in first.aids + second.aids  # they show the modelled state
    section, name = key.split(".")
    value = getattr(getattr(second.experiment, section), name)
    settings = getattr(first.experiment, section).model_copy(update={name: value})
    varied = first.experiment.model_copy(update={section: settings})
    try:
        return any(
            save_journey(make_journey(varied, seed))
            != save_journey(make_journey(first.experiment, seed))
            for seeds in first.seeds
            for seed in seeds
        )
    except UserError:  # it cannot even be driven without the rest
        return True
