"""Drives genomes over scenarios. Each worker process has one, with its own cache of routes."""

from collections.abc import Sequence
from random import Random

import numpy as np

from railsim.driving.score import score
from railsim.evolution.breeding.genes import Genes
from railsim.evolution.scoring.fitness import FITNESS
from railsim.files.errors import UserError
from railsim.scenarios.builder import Purpose
from railsim.scenarios.experiments.experiment import Experiment
from railsim.sim.batch import final_states
from railsim.sim.compiler.records import Table
from railsim.sim.network.wiring import wire, wire_inputs
from railsim.sim.packing import Batch, batch_of
from railsim.sim.scenario import Scenario
from railsim.sim.state import Outcome
from railsim.storage.catalogue import open_journey

MAX_CACHED_MB = 48
_SEEDS_PER_LESSON = 10_000

RESULT = np.dtype(
    [("ticks", "i8")]
    + [(name, "f8") for name in ("fitness", "score", "survival", "idle_rate", "mean_attention")]
    + [(name, "f8") for name in ("violations", "stops", "crashes")]
)
"""A genome's total ticks, and its means over the scenarios."""


class Scorer:
    def __init__(self, experiment: Experiment, seed: int) -> None:
        self._experiment = experiment
        self._seed = seed
        self._inputs = wire_inputs(experiment.network.sensor_ranges())
        self._lessons = [experiment.varied(**each.changes) for each in experiment.evolution.lessons]
        self._training: dict[tuple[int, int], Scenario] = {}
        self._cached_bytes = 0
        self._validation: Batch | None = None

    def compile(self) -> None:
        """Load the kernels, or compile them into the disk cache for the other workers."""
        self.train([({}, {})], 0)

    def train(self, genomes: Sequence[Genes], generation: int) -> Table:
        """Results on a generation's training scenarios."""
        settings = self._experiment.evolution
        random = Random(f"lessons {self._seed} {generation}")
        scenarios = [
            self._training_scenario(index, int(random.random() * lesson.drawn_from))
            for index, lesson in settings.lessons_at(generation)
            for _ in range(lesson.scenarios)
        ]
        return self._examine(genomes, batch_of(scenarios), settings.give_up_late_s)

    def validate(self, genomes: Sequence[Genes]) -> Table:
        """Results on the fixed validation routes, each driven to its end."""
        if self._validation is None:
            settings = self._experiment.evolution
            experiments = (self._experiment, *self._lessons)
            counts = [settings.validation_routes, *(x.validation_routes for x in settings.lessons)]
            self._validation = batch_of(
                [
                    self._scenario(experiment, seed, "validation")
                    for experiment, count in zip(experiments, counts, strict=True)
                    for seed in range(count)
                ]
            )
        return self._examine(genomes, self._validation, np.inf)

    def final_states(self, genomes: Sequence[Genes], batch: Batch, give_up_late_s: float) -> Table:
        networks = [wire(self._inputs, *genes)[0] for genes in genomes]
        return final_states(batch, networks, give_up_late_s)

    def _training_scenario(self, lesson: int, number: int) -> Scenario:
        if (scenario := self._training.get((lesson, number))) is None:
            seed = (self._seed * len(self._lessons) + lesson) * _SEEDS_PER_LESSON + number
            scenario = self._scenario(self._lessons[lesson], seed, "training")
            if self._cached_bytes < MAX_CACHED_MB * 2**20:
                self._cached_bytes += sum(table.nbytes + 500 for table in scenario[1:])
                self._training[lesson, number] = scenario
        return scenario

    def _scenario(self, lesson: Experiment, seed: int, purpose: Purpose) -> Scenario:
        """An inherited lesson may pair a user's line with a train that cannot work it."""
        try:
            return open_journey(lesson, seed, purpose).scenario
        except UserError:
            return open_journey(self._experiment, seed, purpose).scenario

    def _examine(self, genomes: Sequence[Genes], batch: Batch, give_up_late_s: float) -> Table:
        final = self.final_states(genomes, batch, give_up_late_s)
        crashed = final["outcome"] == Outcome.CRASHED.value
        per_run = {
            "fitness": FITNESS[self._experiment.evolution.fitness](final, batch.setups),
            "score": score(final, batch.setups),
            "survival": ~crashed & (final["outcome"] != Outcome.SERVICE_FAILED.value),
            "idle_rate": final["idle_ticks"] / final["tick"],
            "mean_attention": final["attention_sum"] / final["tick"],
            "violations": final["signals_passed_at_danger"],
            "stops": final["stops_made"],
            "crashes": crashed,
        }
        results = np.zeros(len(genomes), RESULT)
        results["ticks"] = final["tick"].sum(axis=1)
        for name, values in per_run.items():
            results[name] = values.mean(axis=1)
        return results
