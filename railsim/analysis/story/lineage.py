"""An evolution's champions in order, measured a little at a time so that no frame has to wait."""

from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

from railsim.analysis.story.milestones import MILESTONES, Milestone
from railsim.analysis.story.passages import Spot, passage_of, spots_for
from railsim.driving.drivers import Driver
from railsim.driving.run import Run
from railsim.files.errors import UserError
from railsim.scenarios.experiments.experiment import Experiment
from railsim.scenarios.journey import Journey
from railsim.storage.catalogue import open_journey
from railsim.storage.champion import Champion

SEEDS = 7, 5, 3, 4
"""Skills are measured on these test journeys: by default two clear, one in rain and one in fog."""


class Breakthrough(NamedTuple):
    """The first champion to reach a milestone, and a spot that shows it."""

    milestone: Milestone
    before: int | None  # indexes of champions; the first has nobody before it
    after: int
    seed: int
    spot: Spot


class Lineage:
    def __init__(self, paths: Sequence[Path], experiment: Experiment) -> None:
        """`paths` may go on growing."""
        self.paths, self.experiment = paths, experiment
        self.skills: list[frozenset[Milestone]] = []  # of each champion measured so far
        self.breakthroughs: dict[Milestone, Breakthrough] = {}
        self.journey = lru_cache(len(SEEDS))(self._open_journey)
        self.champion = lru_cache(32)(self._load)
        self._last: tuple[int, list[Run]] | None = None
        self._steps: Iterator[Future[Run] | None] = iter(())
        self._awaited: Future[Run] | None = None
        self._thread = ThreadPoolExecutor(1)  # compiled driving lets go of the interpreter's lock

    @property
    def is_measured(self) -> bool:
        return len(self.skills) == len(self.paths)

    @cached_property
    def seeds(self) -> list[int]:
        """Those in the clearest weather first, since there is most to see on them."""
        return sorted(SEEDS, key=lambda s: -self.journey(s).scenario.setup.visibility)

    def start_drive(self, driver: Driver, seed: int) -> Future[Run]:
        return self._thread.submit(driver.drive, self.journey(seed))

    def measure_some(self) -> None:
        """A millisecond or two of work, or none while a run is being driven."""
        if self._awaited is None or self._awaited.done():
            try:
                self._awaited = next(self._steps)
            except StopIteration:
                self._steps = self._measure(len(self.skills))

    def measure_all(self) -> None:
        while not self.is_measured:
            self.measure_some()
            wait(filter(None, [self._awaited]))

    def _open_journey(self, seed: int) -> Journey:
        return open_journey(self.experiment, seed)

    def _load(self, index: int) -> Champion | UserError:
        try:
            return Champion.load(self.paths[index])
        except UserError as error:
            return error

    def _measure(self, index: int) -> Iterator[Future[Run] | None]:
        """Pauses after each small piece of work, and for each run that it waits for."""
        if index == len(self.paths):
            return
        if isinstance(champion := self.champion(index), UserError):
            self.skills.append(frozenset())
            return
        driver, runs = champion.driver(), []
        for seed in self.seeds:
            yield (drive := self.start_drive(driver, seed))
            runs.append(drive.result())
        skills = [milestone for milestone in MILESTONES if milestone.is_met(runs)]
        before, runs_before = self._last or (None, runs)
        for milestone in skills:
            if milestone not in self.breakthroughs:
                yield None
                seed, spot = _telling_spot(milestone, runs_before, runs)
                self.breakthroughs[milestone] = Breakthrough(milestone, before, index, seed, spot)
        self._last = index, runs
        self.skills.append(frozenset(skills))


def _telling_spot(milestone: Milestone, before: list[Run], after: list[Run]) -> tuple[int, Spot]:
    """The first where the later driver succeeds and the earlier fails, or the nearest to that."""
    found = [((False, False), after[0].journey.seed, spots_for("start", after[0])[0])]
    for earlier, later in zip(before, after, strict=True):
        seed = later.journey.seed
        for spot in spots_for(milestone.shown_by, earlier) + spots_for(milestone.shown_by, later):
            was_good, is_good = (passage_of(run, spot).is_good for run in (earlier, later))
            if is_good and (was_good is False or earlier is later):
                return seed, spot
            found.append(((bool(is_good), not was_good), seed, spot))
    return max(found, key=lambda each: each[0])[1:]
