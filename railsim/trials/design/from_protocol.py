"""Turns a protocol into a design."""

import itertools
import math
from pathlib import Path
from typing import Any

from railsim.driving.drivers import ReferenceDriver
from railsim.files.checking import check
from railsim.files.errors import UserError, blaming
from railsim.files.reading import read_bytes
from railsim.paths import typed_path
from railsim.scenarios.bundled import find_file, is_reference, typed_name
from railsim.scenarios.experiments.experiment import Experiment, load_experiment
from railsim.scenarios.experiments.settings import HeldDriver
from railsim.storage.catalogue import open_driver
from railsim.storage.champion import Champion
from railsim.trials.design.allocation import Seeds, allot_seeds
from railsim.trials.design.design import Condition, Design, Factor
from railsim.trials.design.protocol import PRACTICE, DriveSettings, Level, Protocol, load_protocol

PRACTICE_SEED_OFFSET = 1000
"""Keeps the practice off the routes that count."""

_ADDING_UP = ("aids", "ratings", "events")
"""Lists to which several factors may each add."""


def design_from(name_or_path: str | Path) -> Design:
    protocol, path = load_protocol(name_or_path)
    defaults = protocol.defaults
    with blaming(f"{path}: champions"):
        champions = _named_apart([_champion(name, path.parent) for name in protocol.champions])
    practice = None
    if protocol.practice:
        own = protocol.practice.given()
        seed = own.get("seed", defaults.seed + PRACTICE_SEED_OFFSET)
        unrated = defaults.model_copy(update={"ratings": ()})
        practice = _condition((), unrated, own, ((seed,),), path)
    factors = protocol.all_factors()
    with blaming(path):
        cells = {
            tuple(level.name for level in levels): _crossed(levels)
            for levels in itertools.product(*(factor.levels for factor in factors))
        }
    shared_seed = defaults.seed if protocol.routes == "same" else None
    seeds = allot_seeds(
        [own.get("seed", shared_seed) for own in cells.values()],
        defaults.seed,
        math.prod(len(factor.levels) for factor in factors if not factor.between),
        protocol.repeats,
        practice.seeds[0] if practice else (),
    )
    parts = {
        "practice": practice,
        "factors": [
            Factor(
                name=each.name,
                levels=tuple(level.name for level in each.levels),
                between=each.between,
                is_trait=each.between and not any(level.given() for level in each.levels),
            )
            for each in factors
        ],
        "conditions": [
            _condition(levels, defaults, own, own_seeds, path)
            for (levels, own), own_seeds in zip(cells.items(), seeds, strict=True)
        ],
        "champions": champions,
        "protocol_text": read_bytes(path).decode("utf-8-sig"),
    }
    shared = Design.model_fields.keys() & Protocol.model_fields.keys()
    return check(Design, {name: getattr(protocol, name) for name in shared} | parts, path)


def _crossed(levels: tuple[Level, ...]) -> dict[str, Any]:
    """The settings of a condition that has one level of each factor."""
    settings: dict[str, Any] = {}
    for level in levels:
        for key, value in level.given().items():
            if key == "instructions" and key in settings:
                value = f"{settings[key]}\n\n{value}".strip()
            elif key in _ADDING_UP:
                value = tuple(dict.fromkeys([*settings.get(key, ()), *value]))
            elif settings.get(key, value) != value:
                other = next(each.name for each in levels if key in each.given())
                raise UserError(f"levels '{other}' and '{level.name}' cross, but both set {key}")
            settings[key] = value
    return settings


def _champion(driver: str | HeldDriver, folder: Path) -> Champion | None:
    if isinstance(driver, HeldDriver):
        return open_driver(driver).champion
    if driver.partition(".py")[1:] == (".py", "") or ".py:" in driver:
        raise UserError(f"'{driver}': a protocol never runs code; give it to trial run --stand-in")
    name = typed_name("champion", driver, folder)
    return None if is_reference(name) else open_driver(find_file("champion", name, folder)).champion


def _named_apart(champions: list[Champion | None]) -> list[Champion]:
    """The reference driver is always compared, and two runs' champions may share a name."""
    named: dict[str, Champion] = {}
    for champion in filter(None, champions):
        name, number = champion.name[:190], 1
        while name in named or name == ReferenceDriver.name:
            number += 1
            name = f"{champion.name[:190]} ({number})"
        named[name] = champion.model_copy(update={"name": name})
    return list(named.values())


def _condition(
    levels: tuple[str, ...], defaults: DriveSettings, own: dict[str, Any], seeds: Seeds, path: Path
) -> Condition:
    name = " + ".join(levels) or PRACTICE
    inherited: dict[str, Any] = {}
    if own.get("route"):  # a real line brings its own length and stations
        inherited = {"length_km": None, "stations": None}
    elif own.get("length_km"):
        inherited = {"route": None, "stations": None}
    settings = defaults.model_copy(update=inherited | own)
    with blaming(f"{path}: condition '{name}'"):
        experiment = _experiment(settings, path.parent)
        follow = experiment.signalling.trains_ahead if settings.follow is None else settings.follow
        ahead = tuple(_champion(driver, path.parent) for driver in follow)
        names = tuple(each.name if each else ReferenceDriver.name for each in ahead)
        signalling = experiment.signalling.model_copy(update={"trains_ahead": names})  # no files
        return Condition(
            name=name,
            instructions=settings.instructions,
            aids=settings.aids,
            ratings=settings.ratings,
            levels=levels,
            desk=settings.desk,
            seeds=seeds,
            experiment=experiment.model_copy(update={"signalling": signalling}),
            drivers_ahead=ahead,
        )


def _experiment(settings: DriveSettings, folder: Path) -> Experiment:
    def found(kind: str, name: str) -> Path:
        return find_file(kind, typed_name(kind, name, folder), folder)

    experiment = load_experiment(found("experiment", settings.experiment)).overridden(
        route=folder / typed_path(settings.route) if settings.route else None,
        train=found("train", settings.train) if settings.train else None,
        weather=settings.weather,
    )
    world: dict[str, Any] = {}
    if settings.time_of_day is not None:
        world["clock_h"] = [settings.time_of_day.hour + settings.time_of_day.minute / 60] * 2
    if settings.hours_awake is not None:
        world["awake_h"] = [settings.hours_awake] * 2
    if experiment.line and (settings.length_km or settings.stations):
        raise UserError("a route file has its own length and stations, so leave those keys out")
    usual = experiment.route
    length_km = settings.length_km or usual.length_km
    stations = settings.stations or max(1, round(usual.stations * length_km / usual.length_km))
    if "task" in settings.model_fields_set:  # in place of the experiment's, not merged with it
        task = settings.task and settings.task.model_dump()
        experiment = experiment.varied(task=None).varied(task=task)
    if settings.events is not None:
        experiment = experiment.varied(events=[event.model_dump() for event in settings.events])
    return experiment.varied(world=world, route={"length_km": length_km, "stations": stations})
