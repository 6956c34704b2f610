"""A brain's drives on test routes, beside the reference driver's."""

import statistics
from functools import cached_property
from typing import NamedTuple

import numpy as np

from railsim.analysis.effects.habits import measure_habits
from railsim.analysis.effects.what_if import Situations
from railsim.analysis.intervals import Estimate
from railsim.driving.brain import Brain
from railsim.driving.drivers import Driver, NetworkDriver, ReferenceDriver
from railsim.driving.scorecard import Scorecard, Summary, scorecard_of, summarise
from railsim.evolution.scoring.fitness import FITNESS
from railsim.scenarios.experiments.experiment import Experiment
from railsim.scenarios.experiments.limits import with_limits
from railsim.sim.compiler.records import Table, new_table
from railsim.sim.packing import Batch, batch_of
from railsim.sim.state import State
from railsim.storage.catalogue import open_journey

MIN_FINISHED_SHARE = 0.8
MIN_STOPS_SHARE = 0.75
MIN_SAFE_SHARE = 0.5
MAX_TIME_RATIO = 1.5
DRIVING_RULE = (
    f"reaches the terminus on at least {MIN_FINISHED_SHARE:.0%} of test routes, makes at least "
    f"{MIN_STOPS_SHARE:.0%} of its stops, has no red passed, missed AWS or crash on at least "
    f"{MIN_SAFE_SHARE:.0%} of routes, and takes at most {MAX_TIME_RATIO} times as long as the "
    "reference driver"
)
SAMPLED_ROUTES = 8
COUNTED = ("stops_made", "signals_passed_at_danger", "aws_missed", "emergency_brakes", "crashes")


class Performance(NamedTuple):
    summary: Summary
    scores: list[float]  # on each route
    fitness: float  # what its experiment selects for
    finished_share: float
    time_ratio: float | None  # to the reference driver's, over the routes that both finished
    idle_rate: float
    per_run: dict[str, float]  # the mean of each of COUNTED

    @property
    def really_drives(self) -> bool:
        return (
            self.finished_share >= MIN_FINISHED_SHARE
            and self.summary.stops_share >= MIN_STOPS_SHARE
            and 1 - self.summary.unsafe_runs / self.summary.routes >= MIN_SAFE_SHARE
            and self.time_ratio is not None
            and self.time_ratio <= MAX_TIME_RATIO
        )

    def figures(self) -> dict[str, object]:
        return {
            "really_drives": self.really_drives,
            **self.summary.model_dump(),
            "fitness": self.fitness,
            "finished_share": self.finished_share,
            "time_against_reference": self.time_ratio,
            "idle_rate": self.idle_rate,
            **{f"{name}_per_run": mean for name, mean in self.per_run.items()},
        }


class DrivingTest:
    def __init__(self, experiment: Experiment, routes: int) -> None:
        self.journeys = [open_journey(experiment, seed) for seed in range(routes)]
        self._setups = np.array([journey.scenario.setup for journey in self.journeys])
        self._fitness = FITNESS[experiment.evolution.fitness]

    def performance(self, brain: Brain) -> Performance:
        cards, finals = self._drive(NetworkDriver(brain))
        ratios = [
            own.running_time_s / reference.running_time_s
            for own, reference in zip(cards, self._reference_cards, strict=True)
            if own.finished and reference.finished
        ]
        return Performance(
            summary=summarise(cards),
            scores=[card.score for card in cards],
            fitness=float(self._fitness(finals, self._setups).mean()),
            finished_share=statistics.fmean(card.finished for card in cards),
            time_ratio=statistics.fmean(ratios) if ratios else None,
            idle_rate=statistics.fmean(card.idle_rate for card in cards),
            per_run={n: statistics.fmean(getattr(card, n) for card in cards) for n in COUNTED},
        )

    def batch_for(self, brain: Brain) -> Batch:
        """A brain keeps its own limits, or its lack of them, in any experiment."""
        return batch_of([with_limits(each.scenario, brain.limits) for each in self.journeys])

    def habits(self, brain: Brain, performance: Performance) -> dict[str, Estimate]:
        """A brain that does not really drive has none."""
        return measure_habits(NetworkDriver(brain), self.journeys * performance.really_drives)

    def situations(self, brain: Brain, performance: Performance) -> Situations:
        """States from a brain's own drives or, if it cannot drive, from the reference driver's."""
        driver = NetworkDriver(brain) if performance.really_drives else ReferenceDriver()
        return Situations([driver.drive(journey) for journey in self.journeys[:SAMPLED_ROUTES]])

    @cached_property
    def _reference_cards(self) -> list[Scorecard]:
        return self._drive(ReferenceDriver())[0]

    def _drive(self, driver: Driver) -> tuple[list[Scorecard], Table]:
        """Each route's scorecard and final state."""
        cards, finals = [], new_table(State, len(self.journeys))
        for index, journey in enumerate(self.journeys):
            trace = driver.drive(journey).trace
            cards.append(scorecard_of(journey, trace))
            finals[index] = trace[-1]
        return cards, finals
