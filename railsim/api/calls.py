"""What the commands do, as functions."""

from pathlib import Path
from typing import NamedTuple

from railsim.api.controller import Controller, ControllerDriver
from railsim.api.evaluation import scorecards
from railsim.driving.drivers import Driver
from railsim.driving.scorecard import Scorecard, Summary, summarise
from railsim.files.errors import UserError
from railsim.paths import typed_path
from railsim.scenarios.experiments.experiment import (
    DEFAULT_EXPERIMENT,
    Experiment,
    load_experiment,
    railway_of,
)
from railsim.scenarios.routes.route_file import load_route_file
from railsim.scenarios.running_time import RunningTime, shortest_running_time
from railsim.storage import catalogue, recording
from railsim.storage.recording import Recording

NameOrPath = str | Path


class Evaluation(NamedTuple):
    summary: Summary
    runs: list[Scorecard]


def evaluate(
    driver: Controller | NameOrPath,
    experiment: Experiment | NameOrPath | None = None,
    *,
    routes: int = 100,
    seed: int = 0,
    route: NameOrPath | None = None,
    train: NameOrPath | None = None,
    weather: str | None = None,
) -> Evaluation:
    """Score a controller, a champion or `"reference"` on test routes, numbered from `seed`."""
    if routes < 1:
        raise UserError(f"routes must be at least 1, not {routes}")
    entered, railway = _enter(driver, experiment, route, train, weather)
    cards = list(scorecards(entered, railway, range(seed, seed + routes)))
    return Evaluation(summarise(cards), cards)


def record(
    driver: Controller | NameOrPath,
    experiment: Experiment | NameOrPath | None = None,
    *,
    seed: int = 0,
    route: NameOrPath | None = None,
    train: NameOrPath | None = None,
    weather: str | None = None,
) -> Recording:
    """Drive one test route, and keep every tick. `railsim replay` plays the saved result."""
    entered, railway = _enter(driver, experiment, route, train, weather)
    run = entered.drive(catalogue.open_journey(railway, seed))
    name = f"{entered.name:.90} on {run.journey.route.name:.90}"
    return recording.recording_of(run, railway, name, entered.name)


def load_recording(path: NameOrPath) -> Recording:
    return recording.load_recording(typed_path(path))


def running_time(route: NameOrPath, train: NameOrPath | None = None) -> RunningTime:
    """The shortest time over a route file, without dwells."""
    stock = load_experiment().overridden(train=train).train
    return shortest_running_time(load_route_file(typed_path(route)).to_route(), stock)


def _enter(
    driver: Controller | NameOrPath,
    experiment: Experiment | NameOrPath | None,
    route: NameOrPath | None,
    train: NameOrPath | None,
    weather: str | None,
) -> tuple[Driver, Experiment]:
    if callable(driver):
        railway = railway_of(experiment or DEFAULT_EXPERIMENT, route, train, weather)
        return ControllerDriver(driver, railway.network.sensor_ranges()), railway
    entrant = catalogue.open_driver(driver)
    return entrant.driver, railway_of(experiment or entrant.experiment, route, train, weather)
