"""What the commands do, as functions."""

import json
from typing import NamedTuple

from railsim.analysis.published import open_brain
from railsim.api.arguments import NameOrPath, experiment_of, seconds, whole_number, yes_or_no
from railsim.api.controller import Controller, ControllerDriver
from railsim.api.evaluation import scorecards
from railsim.driving.drivers import Driver
from railsim.driving.scorecard import Scorecard, Summary, summarise
from railsim.files.errors import blaming
from railsim.files.writing import write_atomically
from railsim.paths import typed_path
from railsim.scenarios.bundled import typed_name
from railsim.scenarios.experiments.experiment import Experiment
from railsim.scenarios.least_energy import LeastEnergyRun, least_energy_run
from railsim.scenarios.routes.route import Route
from railsim.scenarios.routes.route_file import load_route_file
from railsim.scenarios.running_time import RunningTime, shortest_running_time
from railsim.scenarios.train import Train
from railsim.storage import catalogue, recording
from railsim.storage.neat_format import neat_data_from
from railsim.storage.recording import Recording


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
    least_energy: bool = False,
) -> Evaluation:
    """Score a controller, a champion or `"reference"` on test routes, numbered from `seed`.

    With `least_energy`, each run also has its journey's `least_energy_kwh`.
    """
    routes, seed = whole_number("routes", routes, least=1), whole_number("seed", seed)
    least_energy = yes_or_no("least_energy", least_energy)
    entered, railway = _enter(driver, experiment, route, train, weather)
    cards = list(
        scorecards(entered, railway, range(seed, seed + routes), least_energy=least_energy)
    )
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
    run = entered.drive(catalogue.open_journey(railway, whole_number("seed", seed)))
    name = f"{entered.name:.90} on {run.journey.route.name:.90}"
    return recording.recording_of(run, railway, name, entered.name)


def load_experiment(name_or_path: NameOrPath | None = None) -> Experiment:
    """A bundled experiment or a TOML file; by default, `railsim`."""
    return experiment_of(name_or_path)


def load_recording(path: NameOrPath) -> Recording:
    return recording.load_recording(typed_path(path))


def export_brain(driver: NameOrPath, path: NameOrPath) -> None:
    """Write a champion's network in neat-python's JSON format, which is also a driver."""
    champion = open_brain(typed_name("champion", driver))
    with blaming(f"'{champion.name}' cannot be exported"):
        data = neat_data_from(champion.to_data())
    write_atomically(typed_path(path), json.dumps(data, indent=2) + "\n")


def running_time(route: NameOrPath, train: NameOrPath | None = None) -> RunningTime:
    """The shortest time over a route file, without dwells."""
    return shortest_running_time(*_line_and_train(route, train))


def least_energy(
    route: NameOrPath, train: NameOrPath | None = None, *, time_s: float
) -> LeastEnergyRun:
    """The most economical run over a route file in `time_s` seconds, without dwells."""
    return least_energy_run(*_line_and_train(route, train), seconds("time_s", time_s))


def _line_and_train(route: NameOrPath, train: NameOrPath | None) -> tuple[Route, Train]:
    line = load_route_file(typed_path(route)).to_route()
    return line, experiment_of(None).overridden(train=train).train


def _enter(
    driver: Controller | NameOrPath,
    experiment: Experiment | NameOrPath | None,
    route: NameOrPath | None,
    train: NameOrPath | None,
    weather: str | None,
) -> tuple[Driver, Experiment]:
    if callable(driver):
        railway = experiment_of(experiment).overridden(route=route, train=train, weather=weather)
        return ControllerDriver(driver, railway.network.sensor_ranges()), railway
    entrant = catalogue.open_driver(typed_name("champion", driver))
    base = entrant.experiment if experiment is None else experiment_of(experiment)
    return entrant.driver, base.overridden(route=route, train=train, weather=weather)
