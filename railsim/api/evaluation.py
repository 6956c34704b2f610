"""Scores a driver on many test routes, in one process or several."""

from collections.abc import Callable, Iterator
from functools import partial

from railsim.driving.drivers import Driver
from railsim.driving.scorecard import Scorecard
from railsim.processes.spawning import default_workers, process_pool
from railsim.scenarios.experiments.experiment import Experiment
from railsim.scenarios.least_energy import least_energy_of
from railsim.storage import catalogue

ROUTES_PER_TASK = 48
ROUTES_PER_WORKER = 300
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
    drive = partial(_scorecards, driver, experiment, least_energy)
    size = ROUTES_PER_TASK // (3 if least_energy else 1)
    first, *shares = (seeds[start : start + size] for start in range(0, len(seeds), size))
    yield from drive(first)  # which compiles what the workers will load
    for cards in _shared_out(drive, shares, min(workers, len(shares)) - 1):
        yield from cards


def _shared_out(
    drive: Callable[[range], list[Scorecard]], shares: list[range], helpers: int
) -> Iterator[list[Scorecard]]:
    """This process takes later shares while it waits, so no time is lost as the others start."""
    if helpers < 1:
        yield from map(drive, shares)
        return
    with process_pool(helpers) as pool:
        futures = [pool.submit(drive, share) for share in shares]
        untaken = (index for index, future in enumerate(futures) if future.cancel())
        own: dict[int, list[Scorecard]] = {}
        for index, future in enumerate(futures):
            while not future.done() and (later := next(untaken, None)) is not None:
                own[later] = drive(shares[later])
            yield own.pop(index) if future.cancelled() else future.result()


def _scorecards(
    driver: Driver, experiment: Experiment, least_energy: bool, seeds: range
) -> list[Scorecard]:
    journeys = [catalogue.open_journey(experiment, seed) for seed in seeds]
    cards = driver.scorecards(journeys)
    if not least_energy:
        return cards
    return [
        ScorecardWithLeastEnergy(**dict(card), least_energy_kwh=least_energy_of(journey).energy_kwh)
        for journey, card in zip(journeys, cards, strict=True)
    ]
