"""Which scenarios a generation drives, and the scenarios themselves."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from random import Random
from typing import NamedTuple

from railsim.evolution.breeding.checkpoint import Standing
from railsim.scenarios.experiments.evolution_settings import EvolutionSettings
from railsim.scenarios.experiments.experiment import Experiment
from railsim.scenarios.journey import Journey
from railsim.scenarios.lessons import lesson_railways
from railsim.sim.packing import Batch, batch_of
from railsim.sim.scenario import Scenario
from railsim.storage.catalogue import open_journey

MAX_CACHED_MB = 32
MASTERY_GENERATIONS = 5
_SEEDS_PER_LESSON = 10_000


class Exercise(NamedTuple):
    """One of a lesson's training scenarios."""

    lesson: int
    number: int


def after_a_generation(
    standing: Standing, settings: EvolutionSettings, generation: int, fitness: float
) -> Standing:
    """Once the fittest genomes keep doing well, the wait for the next lessons is skipped."""
    if settings.mastery_fitness is None:
        return standing
    lately = standing.fitness + (fitness - standing.fitness) / MASTERY_GENERATIONS
    reached = generation + standing.skipped
    later = [x.from_generation for x in settings.lessons if x.from_generation >= reached]
    if later and (lately >= settings.mastery_fitness or min(later) == reached):
        return Standing(skipped=min(later) - generation)
    return Standing(skipped=standing.skipped, fitness=lately)


def draw_exercises(settings: EvolutionSettings, seed: int, generation: int) -> list[Exercise]:
    """The lessons take turns, newest first, so that the first few exercises test every skill."""
    random, lessons = Random(f"lessons {seed} {generation}"), settings.lessons_at(generation)
    return [
        Exercise(index, int(random.random() * lesson.drawn_from))
        for turn in range(max(lesson.scenarios for _, lesson in lessons))
        for index, lesson in reversed(lessons)
        if turn < lesson.scenarios
    ]


class Lessons:
    def __init__(self, experiment: Experiment, seed: int) -> None:
        self._experiment, self._seed = experiment, seed
        self._railways, self.notices = lesson_railways(experiment)
        self._scenarios: dict[Exercise, Scenario] = {}
        self._cached_bytes = 0
        self._recent_batch = lru_cache(maxsize=4)(self._make_batch)

    def batch(self, exercises: Sequence[Exercise]) -> Batch:
        """The last few are kept, so asking for one in a spare moment saves time later."""
        return self._recent_batch(tuple(exercises))

    @cached_property
    def validation(self) -> Batch:
        """The experiment's own validation routes, and then each lesson's."""
        settings = self._experiment.evolution
        counts = [settings.validation_routes, *(x.validation_routes for x in settings.lessons)]
        return batch_of(
            [
                open_journey(railway, seed, "validation").scenario
                for railway, count in zip((self._experiment, *self._railways), counts, strict=True)
                for seed in range(count)
            ]
        )

    def _make_batch(self, exercises: tuple[Exercise, ...]) -> Batch:
        return batch_of([self._scenario(exercise) for exercise in exercises])

    def journey(self, exercise: Exercise) -> Journey:
        lesson, number = exercise
        seed = (self._seed * len(self._railways) + lesson) * _SEEDS_PER_LESSON + number
        return open_journey(self._railways[lesson], seed, "training")

    def _scenario(self, exercise: Exercise) -> Scenario:
        if (scenario := self._scenarios.get(exercise)) is None:
            scenario = self.journey(exercise).scenario
            if self._cached_bytes < MAX_CACHED_MB * 2**20:
                self._cached_bytes += sum(table.nbytes + 500 for table in scenario[1:])
                self._scenarios[exercise] = scenario
        return scenario
