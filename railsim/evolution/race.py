"""A sample of the population driving one route, for the window to show."""

from typing import NamedTuple

import numpy as np

from railsim.driving.drivers import NetworkDriver
from railsim.driving.incidents import ticks_where_it_rises
from railsim.evolution.breeding.genes import brain_of
from railsim.evolution.breeding.population import Population
from railsim.scenarios.experiments.experiment import Experiment
from railsim.scenarios.journey import Journey
from railsim.sim.compiler.records import Floats, Table
from railsim.sim.state import Outcome

RACE_SEED = 0
"""The validation route that races are run on."""
RACERS = 10
MOST_LEADERS = 8
SAMPLES = 400


class Racer(NamedTuple):
    species: int
    times_s: Floats  # samples, up to the end of its run
    positions_m: Floats
    outcome: Outcome
    stops_made_m: Floats
    reds_passed_m: Floats


class Race(NamedTuple):
    generation: int
    stops_m: Floats
    station_names: tuple[str, ...]
    racers: list[Racer]


def run_race(
    population: Population, experiment: Experiment, journey: Journey, generation: int
) -> Race:
    """Between generations: the fittest survivors, which lead their species, then some newborn."""
    species = population.species_keys()
    survivors = [genome for genome in population.genomes if genome.fitness]
    newborn = [genome for genome in population.genomes if not genome.fitness]  # yet to drive
    entrants = sorted(survivors, key=lambda genome: -genome.fitness)[:MOST_LEADERS]
    entrants += [newborn[index] for index in _spread_over(len(newborn), RACERS - len(entrants))]
    racers = []
    for genome in entrants:
        trace = NetworkDriver(brain_of(genome.genes, experiment.network)).drive(journey).trace
        racers.append(_racer(species[genome.key], trace))
    return Race(generation, journey.route.stops_m, journey.station_names, racers)


def _spread_over(count: int, most: int) -> Table:
    return np.linspace(0, count - 1, min(count, most)).round().astype(int)


def _racer(species: int, trace: Table) -> Racer:
    samples, positions_m = _spread_over(len(trace), SAMPLES), trace["position_m"]
    return Racer(
        species,
        trace["time_s"][samples],
        positions_m[samples],
        Outcome(trace[-1].outcome),
        positions_m[ticks_where_it_rises(trace["stops_made"])],
        positions_m[ticks_where_it_rises(trace["signals_passed_at_danger"])],
    )
