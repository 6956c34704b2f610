"""Scores a driver on many test routes, in one process or several."""

from collections.abc import Iterator
from functools import partial

from railsim.driving.drivers import Driver
from railsim.driving.scorecard import Scorecard
from railsim.processes.spawning import default_workers, process_pool
from railsim.scenarios.experiments.experiment import Experiment
from railsim.storage import catalogue

ROUTES_PER_TASK = 100
ROUTES_PER_WORKER = 500
"""About as many as can be driven in the time that a process takes to start."""


def workers_for(routes: int) -> int:
    return max(1, min(default_workers(), routes // ROUTES_PER_WORKER))


def scorecards(
    driver: Driver, experiment: Experiment, seeds: range, workers: int = 1
) -> Iterator[Scorecard]:
    """One for each seed, in order, and the same with any number of workers."""
    own_share = seeds if workers == 1 else seeds[:1]  # one run compiles what the workers will load
    yield from catalogue.evaluate(driver, experiment, own_share)
    starts = range(len(own_share), len(seeds), ROUTES_PER_TASK)
    if shares := [seeds[start : start + ROUTES_PER_TASK] for start in starts]:
        with process_pool(min(workers, len(shares))) as pool:
            for cards in pool.map(partial(_drive_share, driver, experiment), shares):
                yield from cards


def _drive_share(driver: Driver, experiment: Experiment, seeds: range) -> list[Scorecard]:
    return list(catalogue.evaluate(driver, experiment, seeds))
