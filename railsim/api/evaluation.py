"""Scores a driver on many test routes, in one process or several."""

import math
from collections.abc import Iterator
from functools import partial

from railsim.driving.drivers import Driver
from railsim.driving.scorecard import Scorecard
from railsim.processes.spawning import default_workers, process_pool
from railsim.scenarios.experiments.experiment import Experiment
from railsim.scenarios.least_energy import least_energy_of
from railsim.storage import catalogue

ROUTES_PER_TASK = 50
ROUTES_PER_WORKER = 500
"""About as many as can be driven in the time that a process takes to start."""
LEAST_ENERGY_COST = 10
"""Working out a journey's least energy takes about as long as driving this many."""


class ScorecardWithLeastEnergy(Scorecard):
    least_energy_kwh: float


def workers_for(routes: int, *, least_energy: bool = False) -> int:
    work = routes * (LEAST_ENERGY_COST if least_energy else 1)
    return max(1, min(default_workers(), work // ROUTES_PER_WORKER))


def scorecards(
    driver: Driver,
    experiment: Experiment,
    seeds: range,
    workers: int = 1,
    *,
    least_energy: bool = False,
) -> Iterator[Scorecard]:
    """One for each seed, in order, and the same with any number of workers."""
    own_share = seeds if workers == 1 else seeds[:1]  # one run compiles what the workers will load
    drive = partial(_scorecard, driver, experiment, least_energy)
    yield from map(drive, own_share)
    if rest := seeds[len(own_share) :]:
        with process_pool(min(workers, math.ceil(len(rest) / ROUTES_PER_TASK))) as pool:
            yield from pool.map(drive, rest, chunksize=ROUTES_PER_TASK)


def _scorecard(driver: Driver, experiment: Experiment, least_energy: bool, seed: int) -> Scorecard:
    journey = catalogue.open_journey(experiment, seed)
    card = driver.scorecard(journey)
    if not least_energy:
        return card
    least_kwh = least_energy_of(journey).energy_kwh
    return ScorecardWithLeastEnergy(**dict(card), least_energy_kwh=least_kwh)
