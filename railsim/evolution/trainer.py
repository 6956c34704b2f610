"""Runs an evolution, saving it as it goes."""

import time
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from railsim.driving.drivers import NetworkDriver
from railsim.driving.scorecard import scorecard_of, summarise
from railsim.evolution.breeding.checkpoint import RULES, Checkpoint, Leader, SavedGenes
from railsim.evolution.breeding.genes import Genes, brain_of, hidden_among
from railsim.evolution.breeding.genome import Genome
from railsim.evolution.breeding.population import Population
from railsim.evolution.runs.folder import LogRow, RunFolder
from railsim.evolution.scoring.pool import ScoringPool, open_scoring_pool
from railsim.evolution.scoring.scorer import Scorer
from railsim.files.errors import UserError
from railsim.scenarios.journey import Journey
from railsim.sim.compiler.records import Table
from railsim.storage.catalogue import open_journey
from railsim.storage.champion import Champion

CONTENDERS = 4
INTERIM_TEST_ROUTES = 10
FINAL_TEST_ROUTES = 100
CHECKPOINT_EVERY_S = 2.0
CHECKPOINT_TIME_SHARE = 0.02
NEW_RULES = (
    "This run began under another version of the railway or the score. Any further generations "
    "breed from its population, and contest the championship afresh."
)


class Progress(NamedTuple):
    row: LogRow
    new_champion: Path | None
    notice: str


class Trainer:
    def __init__(self, folder: RunFolder) -> None:
        """Picks up from the folder's checkpoint, if it has one."""
        self.folder = folder
        self.plan = folder.plan()
        self.experiment = self.plan.experiment
        self.population = Population(self.experiment, self.plan.seed)
        self.generation = self.ticks = 0
        self._leader: Leader | None = None
        self.notice = ""
        """What the user should be told before the run goes on."""
        if checkpoint := folder.checkpoint():
            self._restore(checkpoint)

    def _restore(self, checkpoint: Checkpoint) -> None:
        self.generation, self.ticks = checkpoint.generation, checkpoint.ticks
        self._leader, is_current = checkpoint.leader, checkpoint.rules == RULES
        try:
            self.population.restore(checkpoint.population, keeps_history=is_current)
            if self._leader:
                self._leader.genes.genes(self.experiment.network)
        except (KeyError, ValueError) as error:
            raise UserError(
                f"{self.folder.path}: checkpoint.json has a network that the run's experiment "
                f"does not allow ({error!s:.200})"
            ) from None
        if not is_current:
            self.notice = NEW_RULES

    def run(self, workers: int, carry_on: Callable[[Progress], bool] = lambda _: True) -> None:
        """Evolve to the planned generation, or until `carry_on` answers no."""
        if self.notice and self.generation >= self.plan.generations:
            return  # its files keep the figures that they had
        with (
            self.folder.locked(),
            open_scoring_pool(self.experiment, self.plan.seed, workers) as pool,
        ):
            self.folder.restart_log(self.generation)
            if self.notice:
                self.folder.set_aside_champions_after(self.generation)
            checkpoint_due_s = time.monotonic() + CHECKPOINT_EVERY_S
            while self.generation < self.plan.generations and carry_on(self._advance(pool)):
                if (started_s := time.monotonic()) >= checkpoint_due_s:
                    self._save_checkpoint()
                    took_s = time.monotonic() - started_s
                    wait_s = max(CHECKPOINT_EVERY_S, took_s / CHECKPOINT_TIME_SHARE)
                    checkpoint_due_s = started_s + wait_s
            self._save_checkpoint()
            if self._leader and self.generation >= self.plan.generations:
                self._save_champion(self._leader, FINAL_TEST_ROUTES)

    def _advance(self, pool: ScoringPool) -> Progress:
        genomes = self.population.genomes
        genes, speciate = [each.genes for each in genomes], self.population.speciate
        results = pool.examine(Scorer.train, genes, self.generation, chore=speciate)
        neat = self.experiment.evolution.neat
        for genome, fitness in zip(genomes, results["fitness"].tolist(), strict=True):
            genome.fitness = fitness - genome.upkeep(neat)
        self.ticks += int(results["ticks"].sum())
        ranking = sorted(range(len(genomes)), key=lambda index: -genomes[index].fitness)

        new_champion, notice = None, self.notice
        is_due = (self.generation + 1) % self.experiment.evolution.validate_every == 0
        if is_due or self.notice or self.generation + 1 in (1, self.plan.generations):
            new_champion = self._hold_contest(
                pool, [genomes[i].genes for i in ranking[:CONTENDERS]]
            )
        row = self._log_row(genomes[ranking[0]], results, ranking[0])
        self.folder.append_log(row)
        self.population.breed(self.generation)
        self.generation += 1
        return Progress(row, new_champion, notice)

    def _hold_contest(self, pool: ScoringPool, contenders: list[Genes]) -> Path | None:
        if self.notice and self._leader:  # its title was won under other rules
            contenders = [self._leader.genes.genes(self.experiment.network), *contenders]
            self._leader = None
        self.notice = ""
        results = pool.examine(Scorer.validate, contenders)
        self.ticks += int(results["ticks"].sum())
        best = int(results["fitness"].argmax())
        fitness = float(results["fitness"][best])
        if self._leader and fitness <= self._leader.validation_fitness:
            return None
        self._leader = Leader(
            genes=SavedGenes.of(contenders[best]),
            generation=self.generation + 1,
            validation_fitness=fitness,
        )
        return self._save_champion(self._leader, INTERIM_TEST_ROUTES)

    @cached_property
    def _test_journeys(self) -> list[Journey]:
        return [open_journey(self.experiment, seed) for seed in range(INTERIM_TEST_ROUTES)]

    def _save_champion(self, leader: Leader, test_routes: int) -> Path:
        brain = brain_of(
            leader.genes.genes(self.experiment.network),
            self.experiment.network,
            self.experiment.driver.limits,
        )
        driver = NetworkDriver(brain)
        further = range(INTERIM_TEST_ROUTES, test_routes)
        journeys = self._test_journeys + [open_journey(self.experiment, seed) for seed in further]
        cards = [scorecard_of(journey, driver.drive(journey).trace) for journey in journeys]
        run_name = f"{self.experiment.name:.150} seed {self.plan.seed}"
        champion = Champion(
            name=f"{run_name}, generation {leader.generation}",
            created=self.plan.created,  # so that a resumed run writes the very same file
            command=self.plan.command,
            seed=self.plan.seed,
            generation=leader.generation,
            validation_fitness=leader.validation_fitness,
            test=summarise(cards),
            brain=brain,
            experiment=self.experiment,
        )
        return self.folder.save_champion(champion)

    def _save_checkpoint(self) -> None:
        self.folder.save_checkpoint(
            Checkpoint(
                generation=self.generation,
                ticks=self.ticks,
                rules=RULES,
                leader=self._leader,
                population=self.population.save(),
            )
        )

    def _log_row(self, best: Genome, results: Table, best_index: int) -> LogRow:
        own = results[best_index]
        return LogRow(
            generation=self.generation + 1,
            best_fitness=own["fitness"],
            mean_fitness=results["fitness"].mean(),
            species=len(set(self.population.species_keys().values())),
            survival=results["survival"].mean(),
            idle_rate=results["idle_rate"].mean(),
            nodes=len(self.experiment.network.sensors) + len(best.nodes),
            hidden_nodes=len(hidden_among(best.nodes)),
            links=len(best.links),
            champion_fitness=self._leader.validation_fitness if self._leader else 0.0,
            ticks=self.ticks,
            **{n: own[n] for n in ("score", "mean_attention", "violations", "stops", "crashes")},
        )
