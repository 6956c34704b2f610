"""Runs an evolution, saving it as it goes.

A generation starts driving as soon as its first children are bred. The trainer then logs and saves
the one before, and sorts this one into species, while the other workers drive.
"""

import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from railsim.evolution.breeding.checkpoint import RULES, Checkpoint, Standing
from railsim.evolution.breeding.genes import hidden_among
from railsim.evolution.breeding.genome import Genome
from railsim.evolution.breeding.population import Population
from railsim.evolution.championship import Championship
from railsim.evolution.runs.folder import EvolutionFolder, LogRow
from railsim.evolution.scoring.crew import Crew, open_crew
from railsim.evolution.scoring.heat import Heat, Results
from railsim.evolution.scoring.lessons import Exercise, Lessons, after_a_generation, draw_exercises
from railsim.evolution.scoring.training import Training, split_into_heats
from railsim.files.errors import UserError

CONTENDERS = 4
INTERIM_TEST_ROUTES = 10
FINAL_TEST_ROUTES = 100
CHECKPOINT_EVERY_S = 2.0
CHECKPOINT_TIME_SHARE = 0.02
NEW_RULES = (
    "This evolution began under another version of the railway or the score. Later generations "
    "breed from its population, and contest the championship afresh."
)


class Progress(NamedTuple):
    row: LogRow
    new_champion: Path | None
    notice: str


class Trainer:
    def __init__(self, folder: EvolutionFolder) -> None:
        """Picks up from the folder's checkpoint, if it has one."""
        self.folder = folder
        self.plan = folder.plan()
        self.experiment = self.plan.experiment
        self.population = Population(self.experiment, self.plan.seed)
        self.generation = self.ticks = 0
        self._lessons = Lessons(self.experiment, self.plan.seed)
        self._championship = Championship(self.plan)
        self._standing = Standing()
        self._training: Training | None = None  # of the coming generation, once it has begun
        if checkpoint := folder.checkpoint():
            self._restore(checkpoint)
        self._follow_plan()
        self.notice = " ".join([NEW_RULES] * self._championship.is_outdated + self._lessons.notices)
        """What the user should be told before the evolution goes on."""

    def run(self, workers: int, carry_on: Callable[[Progress], bool] = lambda _: True) -> None:
        """Evolve to the planned generation, or until `carry_on` answers no."""
        if self._championship.is_outdated and self._is_finished:
            return  # its files keep the figures that they had
        with self.folder.locked(), open_crew(workers) as crew:
            self.folder.restart_log(self.generation)
            if self._championship.is_outdated:
                self.folder.set_aside_champions_after(self.generation)
            self._training, checkpoint_due_s = None, time.monotonic() + CHECKPOINT_EVERY_S
            while not self._is_finished and carry_on(self._advance(crew)):
                if (started_s := time.monotonic()) >= checkpoint_due_s:
                    self._save_checkpoint()
                    took_s = time.monotonic() - started_s
                    wait_s = max(CHECKPOINT_EVERY_S, took_s / CHECKPOINT_TIME_SHARE)
                    checkpoint_due_s = started_s + wait_s
            self._save_checkpoint()
            if self._championship.leader and self._is_finished:
                self._championship.save_leader(self.folder, FINAL_TEST_ROUTES)

    @property
    def _is_finished(self) -> bool:
        return self.generation >= self.plan.generations

    @property
    def _screening(self) -> int:
        return 0 if self.population.tuner else self.experiment.evolution.screening_scenarios

    def _is_tuning_due(self) -> bool:
        tuning = self.experiment.evolution.tuning
        return bool(tuning and self.generation + self._standing.skipped >= tuning.from_generation)

    def _follow_plan(self) -> None:
        settings = self.plan.experiment.evolution.after(self.generation)
        self.experiment = self.plan.experiment.model_copy(update={"evolution": settings})
        self.population.tune_with(settings.tuning)

    def _advance(self, crew: Crew) -> Progress:
        training = self._training or self._begin_training(crew)
        results = training.finish(self.population, meanwhile=self._prepare_routes)
        genomes, species = self.population.genomes, self.population.species_count
        ranking = sorted(range(len(genomes)), key=lambda place: -genomes[place].fitness)
        self.generation += 1
        fitness = self.experiment.evolution.fitness
        self._follow_plan()
        self._championship.is_outdated |= self.experiment.evolution.fitness != fitness
        contenders = [genomes[place] for place in ranking[:CONTENDERS]]
        if tuner := self.population.tuner:
            tuner.learn(results.fitness.mean(axis=1))
            contenders = [Genome(0, tuner.contender())]
        else:
            settings, best = self.experiment.evolution, results.fitness[ranking[0]].mean()
            self._standing = after_a_generation(self._standing, settings, self.generation, best)

        leader = self._championship.leader
        if self._is_contest_due():
            heat = Heat(crew, self.experiment, self._lessons.validation, CONTENDERS)
            contest = self._championship.contest(heat, contenders, self.generation)
            self.ticks += int(contest.total("ticks").sum())

        if not tuner and self._is_tuning_due():
            assert self._championship.leader
            self.population.begin_tuning(
                self._championship.leader.genes.genes(self.experiment.network)
            )
        if (tuner := self.population.tuner) and tuner.is_rewiring_due:
            journeys = map(self._lessons.journey, self._exercises(self.generation))
            tuner.rewire(self.experiment, list(journeys))
        if self._is_finished:
            self.population.breed(self.generation - 1)
        else:
            self._training = self._begin_training(crew)
            self.population.breed(self.generation - 1, on_birth=self._training.first_heat.enter)
            self._training.first_heat.enter_all(self.population.genomes)

        self.ticks += int(results.total("ticks").sum())
        new_champion = None
        if self._championship.leader is not leader:
            new_champion = self._championship.save_leader(self.folder, INTERIM_TEST_ROUTES)
        row = self._log_row(results, genomes[ranking[0]], ranking[0], species)
        self.folder.append_log(row)
        return Progress(row, new_champion, self.notice)

    def _exercises(self, generation: int) -> list[Exercise]:
        """Only what a checkpoint holds may decide these, or an interruption would change them."""
        return draw_exercises(
            self.experiment.evolution, self.plan.seed, generation + self._standing.skipped
        )

    def _begin_training(self, crew: Crew) -> Training:
        return Training(
            crew, self.experiment, self._lessons, self._exercises(self.generation), self._screening
        )

    def _prepare_routes(self) -> None:
        """Make routes before they are needed. A wrong guess costs only time."""
        if (generations_left := self.plan.generations - self.generation - 1) > 0:
            exercises = self._exercises(self.generation + 1)
            for some in split_into_heats(exercises, self._screening):
                self._lessons.batch(some)
        if generations_left < FINAL_TEST_ROUTES:
            self._championship.test_journey(generations_left)

    def _is_contest_due(self) -> bool:
        is_regular = self.generation % self.experiment.evolution.validate_every == 0
        is_first_or_last = self.generation == 1 or self._is_finished
        return is_regular or is_first_or_last or self._championship.is_outdated

    def _restore(self, checkpoint: Checkpoint) -> None:
        self.generation, self.ticks = checkpoint.generation, checkpoint.ticks
        self._championship.leader, self._standing = checkpoint.leader, checkpoint.standing
        self._championship.is_outdated = checkpoint.rules != RULES
        try:
            self.population.restore(checkpoint.population, keeps_history=checkpoint.rules == RULES)
            if checkpoint.leader:
                checkpoint.leader.genes.genes(self.experiment.network)
        except (KeyError, ValueError) as error:
            raise UserError(
                f"{self.folder.path}: checkpoint.json has a network that its experiment "
                f"does not allow ({error!s:.200})"
            ) from None

    def _save_checkpoint(self) -> None:
        self.folder.save_checkpoint(
            Checkpoint(
                generation=self.generation,
                ticks=self.ticks,
                rules=RULES,
                leader=self._championship.leader,
                population=self.population.save(),
                standing=self._standing,
            )
        )

    def _log_row(self, results: Results, best: Genome, place: int, species: int) -> LogRow:
        leader, own = self._championship.leader, ("score", "mean_attention", "violations", "stops")
        return LogRow(
            generation=self.generation,
            best_fitness=results.fitness[place].mean(),
            mean_fitness=results.fitness.mean(),
            species=species,
            survival=results.mean("survival").mean(),
            idle_rate=results.mean("idle_rate").mean(),
            nodes=len(self.experiment.network.sensors) + len(best.nodes),
            hidden_nodes=len(hidden_among(best.nodes)),
            links=len(best.links),
            champion_fitness=leader.validation_fitness if leader else 0.0,
            ticks=self.ticks,
            **{tally: results.mean(tally)[place] for tally in (*own, "crashes")},
        )
