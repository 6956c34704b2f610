"""One generation's training: all drive the first few scenarios, and the better ones the rest."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from railsim.evolution.breeding.population import Population
from railsim.evolution.scoring.crew import Crew
from railsim.evolution.scoring.heat import Heat, Results
from railsim.evolution.scoring.lessons import Exercise, Lessons
from railsim.scenarios.experiments.experiment import Experiment
from railsim.sim.compiler.records import Floats, Table

FEWEST_GOING_ON = 2  # from each species, since neat-python breeds from at least two


def split_into_heats(exercises: Sequence[Exercise], first: int) -> list[Sequence[Exercise]]:
    return [exercises[:first], exercises[first:]] if 0 < first < len(exercises) else [exercises]


class Training:
    def __init__(
        self,
        crew: Crew,
        experiment: Experiment,
        lessons: Lessons,
        exercises: Sequence[Exercise],
        screening: int,
    ) -> None:
        """All genomes drive the first `screening` exercises, or every one if that is 0."""
        self.exercises = exercises
        self._crew, self._experiment, self._lessons = crew, experiment, lessons
        first, *self._later = split_into_heats(exercises, screening)
        self.first_heat = self._heat(first, experiment.evolution.population)

    def finish(self, population: Population, meanwhile: Callable[[], None]) -> Results:
        """Set each genome's fitness, and give its fitness on each exercise, before its upkeep.

        `meanwhile` is any other work for this thread, done while the helpers drive.
        """
        genomes, settings = population.genomes, self._experiment.evolution
        self.first_heat.enter_all(genomes)
        species = population.species_places()
        upkeep = np.array([genome.upkeep(settings.neat) for genome in genomes])
        if self._later:
            screened = self.first_heat.results(genomes)
            merit = screened.fitness.sum(axis=1) / len(self.exercises) - upkeep
            goes_on = _better_share(merit, species, settings.go_on_share)
            goes_on[population.elite_places()] = True  # one bad route must not end a species' best
            chosen = [genomes[place] for place in np.flatnonzero(goes_on).tolist()]
            (heat := self._heat(self._later[0], len(chosen))).enter_all(chosen)
            meanwhile()
            results = _joined(screened, heat.results(chosen), goes_on, species)
        else:
            meanwhile()
            results = self.first_heat.results(genomes)
        all_fitness = (results.fitness.mean(axis=1) - upkeep).tolist()
        for genome, fitness in zip(genomes, all_fitness, strict=True):
            genome.fitness = fitness
        return results

    def _heat(self, exercises: Sequence[Exercise], entrants: int) -> Heat:
        batch, settings = self._lessons.batch(exercises), self._experiment.evolution
        return Heat(self._crew, self._experiment, batch, entrants, settings.give_up_late_s)


def _better_share(merit: Floats, species: list[Table], share: float) -> Table:
    """Within each species, so that a young one is not judged against an old one."""
    is_better = np.zeros(len(merit), bool)
    for members in species:
        count = max(FEWEST_GOING_ON, math.ceil(share * len(members)))
        is_better[members[np.argsort(-merit[members], kind="stable")[:count]]] = True
    return is_better


def _joined(screened: Results, later: Results, goes_on: Table, species: list[Table]) -> Results:
    """On a scenario that it did not drive, a genome gets the worst of its kin that did.

    So it ranks below all of its species who beat it in the screening.
    """
    fitness = np.empty((len(goes_on), later.fitness.shape[1]))
    fitness[goes_on] = later.fitness
    for members in species:
        fitness[members[~goes_on[members]]] = fitness[members[goes_on[members]]].min(axis=0)

    def add_up() -> Floats:
        totals = screened.totals.copy()
        totals[goes_on] += later.totals
        return totals

    return Results(np.hstack([screened.fitness, fitness]), add_up)
