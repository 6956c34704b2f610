"""A population, bred by neat-python's reproduction, that can be saved and restored exactly."""

from collections.abc import Callable
from itertools import count
from types import FunctionType, SimpleNamespace

import numpy as np
from neat import reproduction
from neat.reporting import ReporterSet
from neat.reproduction import DefaultReproduction
from neat.species import Species
from neat.stagnation import DefaultStagnation

from railsim.evolution.breeding.checkpoint import (
    SavedGenes,
    SavedPopulation,
    SavedSpecies,
    SavedTuner,
)
from railsim.evolution.breeding.genes import CHANCE, Genes, GenomeConfig
from railsim.evolution.breeding.genome import Genome
from railsim.evolution.breeding.species import SpeciesSet
from railsim.evolution.breeding.tuning import Tuner
from railsim.scenarios.experiments.evolution_settings import TuningSettings
from railsim.scenarios.experiments.experiment import Experiment
from railsim.sim.compiler.records import Table
from railsim.sim.network.evaluator import FIRST_HIDDEN_ROW

PROTECTED_SPECIES = 2


class _Reproduction(DefaultReproduction):  # type: ignore[misc]
    """All that reaches into neat-python, which is why its version is pinned."""

    # Its own code, drawing from CHANCE: in the global generator, one stray call changes the run.
    reproduce = FunctionType(
        DefaultReproduction.reproduce.__code__, vars(reproduction) | {"random": CHANCE}
    )

    def _adjust_spawn_exact(self, amounts: list[int], size: int, least: int) -> list[int]:
        """neat-python takes one child too many from each species at most, and then raises."""
        while sum(amounts) - size > sum(amount > least for amount in amounts) > 0:
            amounts = [amount - (amount > least) for amount in amounts]
        return list(super()._adjust_spawn_exact(amounts, size, least))


class Population:
    def __init__(self, experiment: Experiment, seed: int) -> None:
        neat, reporters = experiment.evolution.neat, ReporterSet()
        self._size, self._seed = experiment.evolution.population, seed
        self._genome_config = GenomeConfig(experiment.network, neat)
        self._config = SimpleNamespace(genome_type=Genome, genome_config=self._genome_config)
        stagnation = SimpleNamespace(
            species_fitness_func="max",
            max_stagnation=neat.max_stagnation,
            species_elitism=PROTECTED_SPECIES,
        )
        breeding = SimpleNamespace(
            elitism=min(neat.elites, self._size // 2),
            survival_threshold=neat.survival_share,
            min_species_size=2,
        )
        self._reproduction = _Reproduction(
            breeding, reporters, DefaultStagnation(stagnation, reporters)
        )
        self._species = SpeciesSet(neat)
        CHANCE.seed(seed)
        self._genomes: dict[int, Genome] = self._reproduction.create_new(
            Genome, self._genome_config, self._size
        )
        self._elites: list[int] = []
        self._unspeciated_at: int | None = 0
        self._tuning = experiment.evolution.tuning
        self.tuner: Tuner | None = None

    @property
    def genomes(self) -> list[Genome]:
        return list(self._genomes.values())

    def species_keys(self) -> dict[int, int]:
        """Each genome's species, by the genome's key."""
        self.speciate()
        return {key: s.key for s in self._species.species.values() for key in s.members}

    @property
    def species_count(self) -> int:
        self.speciate()
        return len(self._species.species)

    def species_places(self) -> list[Table]:
        """Where each species' members are in `genomes`."""
        species = self.species_keys()
        homes = np.array([species[key] for key in self._genomes])
        return [np.flatnonzero(homes == key) for key in self._species.species]

    def elite_places(self) -> list[int]:
        """Where the genomes that were kept from the last generation are in `genomes`."""
        return [place for place, key in enumerate(self._genomes) if key in self._elites]

    def tune_with(self, settings: TuningSettings | None) -> None:
        self._tuning = settings
        if self.tuner and settings:
            self.tuner.settings = settings

    def begin_tuning(self, genes: Genes) -> None:
        """From now on, every generation is near copies of one network."""
        assert self._tuning
        self.tuner = Tuner(self._tuning, self._genome_config, self._seed, genes, genes)

    def breed(self, generation: int, on_birth: Callable[[Genome], None] = lambda _: None) -> None:
        """Replace the genomes, whose fitness has been set, with the next generation.

        `on_birth` is given each child as soon as it is complete.
        """
        self.speciate()
        CHANCE.seed(f"breeding {self._seed} {generation}")
        self._reproduction.genome_indexer = count(first_child := max(self._genomes) + 1)
        if self.tuner:
            self._genomes = {
                key: Genome(key, genes)
                for key, genes in enumerate(self.tuner.copies(), first_child)
            }
            self._species.hold_as_one(self._genomes, generation)
            self._elites = []
            return
        self._genome_config.on_birth = on_birth
        self._genomes = self._reproduction.reproduce(
            self._config, self._species, self._size, generation
        )
        self._elites = [key for key in self._genomes if key < first_child]
        self._unspeciated_at = generation
        # Both would otherwise grow with every generation. Stagnation reads only the maximum.
        self._reproduction.ancestors.clear()
        for species in self._species.species.values():
            species.fitness_history = sorted(species.fitness_history)[-1:]

    def speciate(self) -> None:
        """Sort new genomes into species. It needs no fitness, so it can wait for a spare moment."""
        if self._unspeciated_at is not None:
            self._species.speciate(self._genomes, self._unspeciated_at)
            self._unspeciated_at = None

    def save(self) -> SavedPopulation:
        self.speciate()
        return SavedPopulation(
            genomes={key: SavedGenes.of(genome.genes) for key, genome in self._genomes.items()},
            species=[
                SavedSpecies(
                    key=species.key,
                    created=species.created,
                    last_improved=species.last_improved,
                    fitness_history=species.fitness_history,
                    representative=species.representative.key,
                    members=list(species.members),
                )
                for species in self._species.species.values()
            ],
            elites=self._elites,
            threshold=self._species.threshold,
            next_species=self._species.next_key,
            next_node=self._genome_config.next_node,
            tuner=self.tuner
            and SavedTuner(
                centre=SavedGenes.of(self.tuner.centre),
                average=SavedGenes.of(self.tuner.average),
                shape=self.tuner.shape.tolist(),
                steps=self.tuner.steps,
            ),
        )

    def restore(self, saved: SavedPopulation, *, keeps_history: bool) -> None:
        """Without their history, species cannot stagnate against a best under other rules."""
        config = self._genome_config
        self._genomes = {
            k: Genome(k, each.genes(config.network)) for k, each in saved.genomes.items()
        }
        if saved.tuner and self._tuning:
            centre, average = (
                g.genes(config.network) for g in (saved.tuner.centre, saved.tuner.average)
            )
            self.tuner = Tuner(
                self._tuning,
                config,
                self._seed,
                centre,
                average,
                np.array(saved.tuner.shape),
                saved.tuner.steps,
            )
        self._species.species, self._unspeciated_at = {}, None
        for entry in saved.species:
            species = self._species.species[entry.key] = Species(entry.key, entry.created)
            species.last_improved = entry.last_improved
            species.fitness_history = list(entry.fitness_history) if keeps_history else []
            members = {key: self._genomes[key] for key in entry.members}
            species.update(self._genomes[entry.representative], members)
        self._elites = saved.elites
        self._species.threshold = saved.threshold
        self._species.next_key = saved.next_species
        hidden = (node for genome in self.genomes for node in genome.nodes)
        self._genome_config.next_node = max(saved.next_node, max(hidden) + 1 - FIRST_HIDDEN_ROW)
