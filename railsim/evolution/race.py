"""A sample of the population, for the window to race against its champion."""

from typing import NamedTuple

from railsim.driving.brain import Brain
from railsim.evolution.breeding.genes import brain_of
from railsim.evolution.breeding.population import Population
from railsim.scenarios.experiments.experiment import Experiment

RACERS = 7
MOST_LEADERS = 5


class Racer(NamedTuple):
    species: int
    is_newborn: bool
    brain: Brain


class Race(NamedTuple):
    generation: int
    racers: list[Racer]


def pick_racers(population: Population, experiment: Experiment, generation: int) -> Race:
    """Between generations: the fittest survivors, which lead their species, then some newborn."""
    species = population.species_keys()
    survivors = [genome for genome in population.genomes if genome.fitness]
    newborn = [genome for genome in population.genomes if not genome.fitness]  # yet to drive
    picked = sorted(survivors, key=lambda genome: -genome.fitness)[:MOST_LEADERS]
    wanted = RACERS - len(picked)
    picked += newborn[:: max(1, len(newborn) // wanted)][:wanted]
    network, limits = experiment.network, experiment.driver.limits
    racers = [
        Racer(species[each.key], not each.fitness, brain_of(each.genes, network, limits))
        for each in picked
    ]
    return Race(generation, racers)
