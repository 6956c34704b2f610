"""How near a driver's speed keeps to that of some drives, on their own journeys."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from railsim.driving.drivers import Driver
from railsim.files.errors import UserError
from railsim.storage.catalogue import open_driver
from railsim.storage.library.listing import driver_choices
from railsim.twins.own_driving import OwnDriving, own_driving
from railsim.twins.style import LEAST_M, Style, style_of

MOST_KEPT_DRIVERS = 40


class Lookalike(NamedTuple):
    name: str
    gap_kmh: float
    style: Style  # on the same stretches of the same journeys


def speed_gap_kmh(drives: Sequence[OwnDriving], runs: Iterable[OwnDriving]) -> float:
    """The root mean square of the difference in speed, along the line."""
    gaps_kmh = [
        drive.speeds_kmh(run.trace) - drive.speeds_kmh(drive.trace)
        for drive, run in zip(drives, runs, strict=True)
    ]
    return float(np.sqrt(np.mean(np.concatenate(gaps_kmh) ** 2)))


def runs_of(driver: Driver, drives: Sequence[OwnDriving]) -> list[OwnDriving]:
    return [own_driving(drive.journey, driver.drive(drive.journey).trace) for drive in drives]


def lookalike(driver: Driver, drives: Sequence[OwnDriving]) -> Lookalike:
    runs = runs_of(driver, drives)
    alongside = [run.alongside(drive) for run, drive in zip(runs, drives, strict=True)]
    return Lookalike(driver.name, speed_gap_kmh(drives, runs), style_of(alongside))


def most_alike(drives: Sequence[OwnDriving], drivers: Iterable[Driver]) -> Lookalike | None:
    """None if there is too little driving to compare."""
    if sum(drive.distance_m for drive in drives) < LEAST_M:
        return None
    nearest = min(drivers, key=lambda driver: speed_gap_kmh(drives, runs_of(driver, drives)))
    return lookalike(nearest, drives)


def kept_drivers() -> Iterator[Driver]:
    """The bundled drivers and the user's newest. Twins are left out, being copies of somebody."""
    for choice in list(driver_choices())[:MOST_KEPT_DRIVERS]:
        with suppress(UserError):
            entrant = open_driver(choice)
            if not (entrant.champion and entrant.champion.twin):
                yield entrant.driver
