"""Opens what a user names: a driver, and the journeys of an experiment."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from railsim.driving.convoy import behind
from railsim.driving.drivers import Driver, ReferenceDriver
from railsim.driving.scorecard import Scorecard
from railsim.files.checking import unknown
from railsim.files.errors import UserError
from railsim.scenarios.builder import Purpose, make_journey
from railsim.scenarios.bundled import bundled_files, find_champion_file, is_reference
from railsim.scenarios.experiments.experiment import Experiment, load_experiment
from railsim.scenarios.experiments.settings import HeldDriver
from railsim.scenarios.journey import Journey
from railsim.storage.champion import Champion
from railsim.storage.recording import RECORDING_SUFFIX

BEST_CHAMPION = "champion"


class Entrant(NamedTuple):
    driver: Driver
    experiment: Experiment  # the champion's own, or the default
    champion: Champion | None  # none for the reference driver


def driver_names() -> list[str]:
    return [*bundled_files("champion"), ReferenceDriver.name]


def open_champion(name_or_path: str | Path, names_to_offer: list[str]) -> Champion:
    """A bundled champion, a champion file, or an evolution's folder."""
    try:
        path = find_champion_file(name_or_path)
    except UserError:
        raise UserError(unknown("driver", str(name_or_path), names_to_offer)) from None
    if path.suffix.lower() == RECORDING_SUFFIX:
        raise UserError(f"{path}: a recording is not a driver; `railsim replay` plays one")
    return Champion.load(path)


def open_driver(driver: str | Path | HeldDriver) -> Entrant:
    if is_reference(driver):
        return Entrant(ReferenceDriver(), load_experiment(), None)
    if isinstance(driver, HeldDriver):
        champion = Champion.from_data(driver.content, driver.file)
    else:
        champion = open_champion(driver, driver_names())
    return Entrant(champion.driver(), champion.experiment, champion)


def open_journey(experiment: Experiment, seed: int, purpose: Purpose = "test") -> Journey:
    """The journey for a seed, behind whichever drivers the experiment puts in front."""
    ahead = [_driver_ahead(each) for each in experiment.signalling.trains_ahead]
    return behind(make_journey(experiment, seed, purpose), ahead)


@lru_cache(maxsize=16)
def _driver_ahead(driver: str | HeldDriver) -> Driver:
    return open_driver(driver).driver


def evaluate(
    driver: Driver, experiment: Experiment, seeds: Iterable[int], purpose: Purpose = "test"
) -> Iterator[Scorecard]:
    for seed in seeds:
        yield driver.scorecard(open_journey(experiment, seed, purpose))
