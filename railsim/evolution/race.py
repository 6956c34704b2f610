"""A sample of the population driving one route, for the window to show."""

from typing import NamedTuple

import numpy as np

from railsim.driving.run import Run
from railsim.evolution.population import Population
from railsim.scenarios.experiment import Experiment
from railsim.scenarios.journey import Journey
from railsim.sim.network import new_values
from railsim.sim.records import Floats
from railsim.sim.wiring import wire, wire_inputs

RACE_SEED = 0
"""The validation route that races are run on."""
RACERS = 24
SAMPLE_EVERY_S = 5.0


class Racer(NamedTuple):
    species: int
    positions_m: Floats  # every SAMPLE_EVERY_S, and where the run ended
    outcome: int
    stops_made: int
    signals_passed_at_danger: int


class Race(NamedTuple):
    generation: int
    racers: list[Racer]


def run_race(
    population: Population, experiment: Experiment, journey: Journey, generation: int
) -> Race:
    genomes, species = population.genomes, population.species_keys()
    inputs = wire_inputs(experiment.network.sensor_ranges())
    stride = round(SAMPLE_EVERY_S / experiment.world.tick_s)
    racers = []
    for genome in genomes[:: max(1, len(genomes) // RACERS)][:RACERS]:
        network, _ = wire(inputs, *genome.genes)
        run = Run(journey)
        run.finish_compiled(network, new_values(network))
        final = run.state
        positions_m = np.append(run.trace["position_m"][::stride], final.position_m)
        tallies = final.outcome, final.stops_made, final.signals_passed_at_danger
        racers.append(Racer(species[genome.key], positions_m, *map(int, tallies)))
    return Race(generation, racers)
