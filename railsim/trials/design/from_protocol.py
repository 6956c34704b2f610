"""Turns a protocol into a design, and has the compared drivers drive its courses."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from railsim.driving.convoy import behind
from railsim.driving.drivers import ReferenceDriver
from railsim.files.checking import check
from railsim.files.errors import UserError, blaming
from railsim.files.reading import read_bytes
from railsim.paths import typed_path
from railsim.scenarios.builder import make_journey
from railsim.scenarios.bundled import bundled_files, find_file, is_reference, typed_name
from railsim.scenarios.experiments.experiment import Experiment, load_experiment
from railsim.scenarios.experiments.settings import HeldDriver
from railsim.storage.catalogue import open_driver
from railsim.storage.champion import Champion
from railsim.storage.recording import Recording, recording_of
from railsim.trials.design.design import Condition, Course, Design
from railsim.trials.design.protocol import PRACTICE, DriveSettings, load_protocol

PRACTICE_SEED_OFFSET = 1000
"""Keeps the practice off the routes that count."""

Benchmarks = Callable[[Course], list[Recording]]


def protocol_names() -> list[str]:
    return list(bundled_files("protocol"))


def design_from(name_or_path: str | Path) -> Design:
    protocol, path = load_protocol(name_or_path)
    defaults = protocol.defaults
    with blaming(f"{path}: champions"):
        champions = _named_apart([_champion(name, path.parent) for name in protocol.champions])
    practice = None
    if protocol.practice:
        unrated = {"seed": defaults.seed + PRACTICE_SEED_OFFSET, "ratings": ()}
        practice = _condition(
            PRACTICE, defaults.model_copy(update=unrated), protocol.practice, path
        )
    parts = {
        "practice": practice,
        "conditions": [_condition(own.name, defaults, own, path) for own in protocol.conditions],
        "champions": champions,
        "protocol_text": read_bytes(path).decode("utf-8-sig"),
    }
    shared = ("name", "instructions", "repeats", "baseline_kss", "breaks")
    return check(Design, parts | {name: getattr(protocol, name) for name in shared}, path)


def drive_benchmarks(design: Design, course: Course) -> list[Recording]:
    """The reference driver's run of a course, then each champion's."""
    condition = course.condition
    ahead = [each.driver() if each else ReferenceDriver() for each in condition.drivers_ahead]
    with blaming(f"condition '{condition.name}'"):
        journey = behind(make_journey(condition.experiment, course.seed), ahead)
    return [
        recording_of(driver.drive(journey), condition.experiment, condition.name, driver.name)
        for driver in design.compared_drivers()
    ]


def _champion(driver: str | HeldDriver, folder: Path) -> Champion | None:
    if isinstance(driver, HeldDriver):
        return open_driver(driver).champion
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


def _condition(name: str, defaults: DriveSettings, own: DriveSettings, path: Path) -> Condition:
    inherited: dict[str, Any] = {}
    if own.route:  # a real line brings its own length and stations
        inherited = {"length_km": None, "stations": None}
    elif own.length_km:
        inherited = {"route": None, "stations": None}
    settings = defaults.model_copy(update=inherited | own.given())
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
            seed=settings.seed,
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
    return experiment.varied(world=world, route={"length_km": length_km, "stations": stations})
