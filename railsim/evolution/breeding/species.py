"""Speciation as neat-python does it, on whole arrays, with a threshold that can adapt."""

from typing import Any

import numpy as np
from neat.species import Species

from railsim.evolution.breeding.distance import Distances
from railsim.evolution.breeding.genome import Genome
from railsim.scenarios.experiments.evolution_settings import NeatSettings
from railsim.sim.compiler.records import Floats

THRESHOLD_STEP = 1.04
MAX_SPECIES = 60


class SpeciesSet:
    def __init__(self, settings: NeatSettings) -> None:
        self.settings = settings
        self.threshold = settings.species_threshold
        self.next_key = 1
        self.species: dict[int, Any] = {}

    def hold_as_one(self, population: dict[int, Genome], generation: int) -> None:
        key = min(self.species)
        self.species = {key: Species(key, generation)}
        self.species[key].update(next(iter(population.values())), population)

    def speciate(self, population: dict[int, Genome], generation: int) -> None:
        genomes, target = list(population.values()), self.settings.target_species
        old = [self.species[key] for key in sorted(self.species)]
        distances = Distances(genomes + [species.representative for species in old])
        if target and not old:
            self.threshold = float(np.quantile(distances.from_genome(0), 0.3))

        leaders: dict[int, Any] = {}
        rows: list[Floats] = []

        def lead(index: int, species: Any) -> None:
            leaders[index] = species
            rows.append(distances.from_genome(index)[: len(genomes)])

        for place, species in enumerate(old, len(genomes)):
            to_old = distances.from_genome(place)[: len(genomes)]
            to_old[list(leaders)] = np.inf
            lead(int(to_old.argmin()), species)

        # Every species needs room for its elites and a child, or neat-python cannot reproduce.
        room = len(genomes) // (2 * max(1, self.settings.elites) + 1)
        most = max(1, min(room, 2 * target or MAX_SPECIES))
        nearest = np.min(rows, axis=0) if rows else np.full(len(genomes), np.inf)
        while len(leaders) < most and (nearest > self.threshold).any():
            lead(int((nearest > self.threshold).argmax()), Species(self.next_key, generation))
            self.next_key += 1
            nearest = np.minimum(nearest, rows[-1])

        homes = np.argmin(rows, axis=0)
        homes[list(leaders)] = range(len(leaders))
        for home, (index, species) in enumerate(leaders.items()):
            members = [genomes[member] for member in np.flatnonzero(homes == home).tolist()]
            species.update(genomes[index], {genome.key: genome for genome in members})
        self.species = {species.key: species for species in leaders.values()}
        if target and len(leaders) != target:
            self.threshold *= THRESHOLD_STEP if len(leaders) > target else 1 / THRESHOLD_STEP
