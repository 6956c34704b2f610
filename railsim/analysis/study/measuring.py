"""Measures a study's stored champions afresh, on the same workers that evolve them."""

from collections.abc import Sequence
from concurrent.futures import Executor
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from railsim.analysis.effects.driving_test import DrivingTest, Performance
from railsim.analysis.effects.habits import measure_habits
from railsim.analysis.effects.what_if import WhatIf
from railsim.analysis.intervals import Estimate
from railsim.analysis.probes import run_probes
from railsim.analysis.probes.probe import Finding
from railsim.analysis.study.plan import Arm
from railsim.analysis.wiring.anatomy import anatomy_of
from railsim.driving.brain import Brain
from railsim.driving.drivers import ReferenceDriver
from railsim.evolution.breeding.genes import brain_of
from railsim.evolution.breeding.population import Population
from railsim.evolution.many_evolutions import generations_done
from railsim.evolution.runs.folder import EvolutionFolder, LogRow, generation_of
from railsim.files.errors import UserError
from railsim.scenarios.experiments.experiment import Experiment
from railsim.storage.champion import Champion

TEST_ROUTES = 100
UNEVOLVED_PER_RUN = 10


class Measured(NamedTuple):
    performance: Performance
    structure: dict[str, int]
    findings: dict[str, Finding]
    unevolved: list[dict[str, Finding]]  # probed in the champion's own situations
    habits: dict[str, Estimate]


class StoredEvolution(NamedTuple):
    seed: int
    folder: EvolutionFolder
    log: list[LogRow]

    def champion_path(self, generation: int | None = None) -> Path:
        """The champion that the run had after a generation, by default its last."""
        latest = self.log[-1].generation if generation is None else generation
        paths = self.folder.champion_paths()
        if held := [path for path in paths if generation_of(path) <= latest]:
            return held[-1]
        raise UserError(f"{self.folder.path}: its champions are missing")


class ArmResult(NamedTuple):
    arm: Arm
    runs: list[StoredEvolution]
    champions: list[Measured]  # one for each run
    reference_habits: dict[str, Estimate]

    @property
    def drivers(self) -> list[Measured]:
        return [each for each in self.champions if each.performance.really_drives]


def measure_arms(study_dir: Path, arms: Sequence[Arm], executor: Executor) -> list[ArmResult]:
    """Each arm that has finished runs."""
    started = []
    for arm in arms:
        runs = _finished_runs(study_dir, arm)
        champions = [Champion.load(run.champion_path()) for run in runs]
        for run, champion in zip(runs, champions, strict=True):
            if champion.twin:
                raise UserError(f"{run.champion_path()} is a twin, not evolved from nothing")
        tasks = [
            executor.submit(measure, champion, _unevolved(arm.experiment, run.seed))
            for run, champion in zip(runs, champions, strict=True)
        ]
        if runs:
            started.append((arm, runs, tasks, executor.submit(_reference_habits, arm.experiment)))
    return [
        ArmResult(arm, runs, [task.result() for task in tasks], reference.result())
        for arm, runs, tasks, reference in started
    ]


def measure(champion: Champion, unevolved: Sequence[Brain] = ()) -> Measured:
    """Without `unevolved` networks, as for a run's earlier champion, habits are left out too."""
    brain, driving_test = champion.brain, _driving_test(champion.experiment.model_dump_json())
    performance = driving_test.performance(brain)
    situations = driving_test.situations(brain, performance)
    findings = [run_probes(WhatIf(each, situations)) for each in (brain, *unevolved)]
    anatomy = anatomy_of(brain)
    structure = {
        "links": len(brain.links),
        "live_links": len(anatomy.live_links),
        "hidden_nodes": len(brain.hidden),
        "live_hidden_nodes": len(brain.hidden) - len(anatomy.vestigial),
        "depth": anatomy.depth,
        "attention_inputs": len(anatomy.links_into.get("attention", ())),
        "throttle_inputs": len(anatomy.links_into.get("throttle", ())),
    }
    habits = driving_test.habits(brain, performance) if unevolved else {}
    return Measured(performance, structure, findings[0], findings[1:], habits)


def _reference_habits(experiment: Experiment) -> dict[str, Estimate]:
    return measure_habits(ReferenceDriver(), _driving_test(experiment.model_dump_json()).journeys)


@lru_cache(maxsize=2)
def _driving_test(experiment_json: str) -> DrivingTest:
    return DrivingTest(Experiment.model_validate_json(experiment_json), TEST_ROUTES)


def _finished_runs(study_dir: Path, arm: Arm) -> list[StoredEvolution]:
    runs = []
    for seed in arm.seeds:
        folder = arm.run_folder(study_dir, seed)
        if generations_done(folder) >= arm.generations:
            log = folder.log()[: arm.generations]
            if len(log) < arm.generations:
                raise UserError(f"{folder.path}: its log is cut short; remove it to evolve it anew")
            runs.append(StoredEvolution(seed, folder, log))
    return runs


def _unevolved(experiment: Experiment, seed: int) -> list[Brain]:
    """The first members of a run's first generation."""
    population = Population(experiment.varied(evolution={"population": UNEVOLVED_PER_RUN}), seed)
    return [
        brain_of(genome.genes, experiment.network, experiment.driver.limits)
        for genome in population.genomes
    ]
