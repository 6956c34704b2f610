"""The last stage of an evolution, which refines one network by breeding near copies of it.

A few scenarios cannot tell a slightly better driver from a lucky one, so keeping the fittest genome
stops helping. Moving a little towards the better half of many copies averages the luck away.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from random import Random

import numpy as np

from railsim.evolution.breeding.genes import CHANCE, Genes, GenomeConfig, hidden_among
from railsim.evolution.breeding.mutation import possible_link, remove_node
from railsim.evolution.breeding.reflexes import new_reflex
from railsim.evolution.breeding.sensitivity import sensitivity
from railsim.scenarios.experiments.evolution_settings import TuningSettings
from railsim.scenarios.experiments.experiment import Experiment
from railsim.scenarios.journey import Journey
from railsim.sim.compiler.records import Floats
from railsim.sim.network.wiring import LinkSpec

LONGEST_MEMORY = 300
"""The average follows about this many generations at most."""
FADING_FROM, FADING = 0.6, 0.88
"""From this far towards the next rewiring, the weakest links keep this share each generation."""
STRONG_WEIGHT = 0.5
DEEPEST_PATH = 4


@dataclass
class Tuner:
    """An evolution strategy over a network's biases and then its weights."""

    settings: TuningSettings
    config: GenomeConfig
    seed: int
    centre: Genes  # what the copies vary
    average: Genes  # its recent mean, which drives better
    shape: Floats = field(default_factory=lambda: np.eye(0))  # turns draws into changes
    steps: int = 0

    @property
    def is_rewiring_due(self) -> bool:
        return self.steps % self.settings.rewire_every == 0

    @property
    def _boldness(self) -> float:
        """It falls from 1. Copies that differ widely hide the gains that precision would bring."""
        return 1 / math.sqrt(1 + self.steps / self.settings.settling_generations)

    def rewire(self, experiment: Experiment, journeys: Sequence[Journey]) -> None:
        """Drop the weakest links, and try out some random ones that begin with no effect."""
        settings, config, (mean_nodes, mean_links) = self.settings, self.config, self.average
        CHANCE.seed(f"rewiring {self.seed} {self.steps}")
        nodes, links = self.centre = _without(self.centre, self._weakest_links())
        for _ in range(settings.trial_reflexes):
            if node := new_reflex(nodes, links, config):
                links |= {(node, output, False): 0.0 for output in config.outputs}
        for _ in range(settings.trial_links):
            target = CHANCE.choice(CHANCE.choice([config.outputs, list(nodes)]))
            if link := possible_link(nodes, links, config, target):
                links.setdefault(link, 0.0)
        self.average = (
            {node: mean_nodes.get(node, gene) for node, gene in nodes.items()},
            {link: mean_links.get(link, weight) for link, weight in links.items()},
        )

        # Changes that the outputs feel are made gently, and those that cancel out boldly.
        felt = sensitivity(self.centre, experiment, journeys)
        stiffness = np.eye(len(felt)) + felt * (settings.spread / settings.output_spread) ** 2
        # A product's last bits depend on the number of cores, and on the order of rows in memory.
        self.shape = np.linalg.inv(np.linalg.cholesky(stiffness)).T.round(5).copy("C")

    def copies(self) -> list[Genes]:
        changes = self.settings.spread * math.sqrt(self._boldness) * self._changes()
        return list(map(self._with_numbers, _numbers(self.centre) + changes))

    def learn(self, fitness: Floats) -> None:
        """From the fitness of each of the last copies."""
        settings, better = self.settings, np.argsort(-fitness, kind="stable")[: len(fitness) // 2]
        shares = np.log(len(better) + 0.5) - np.log(np.arange(1, len(better) + 1))
        stride = settings.spread * self._boldness
        centre = _numbers(self.centre) + stride * np.average(self._changes()[better], 0, shares)
        weights, pull = centre[len(self.centre[0]) :], stride * settings.shrinkage
        weights -= np.clip(weights, -pull, pull)  # a link that does no good is drawn to 0
        self.steps += 1
        average = _numbers(self.average)
        average += (centre - average) / min(1 + self.steps / 8, LONGEST_MEMORY)
        self.centre, self.average = self._with_numbers(centre), self._with_numbers(average)
        if not 0 < self.steps % settings.rewire_every < FADING_FROM * settings.rewire_every:
            self._fade_weakest()

    def contender(self) -> Genes:
        return _without(self.average, self._weakest_links())

    def _changes(self) -> Floats:
        """This generation's, in opposite pairs, which halves the luck."""
        chance = np.random.default_rng(Random(f"tuning {self.seed} {self.steps}").getrandbits(64))
        draws = chance.standard_normal((self.settings.population // 2, len(self.shape)))
        changes = np.einsum("ij,kj->ki", self.shape, draws)
        return np.vstack([changes, -changes])

    def _fade_weakest(self) -> None:
        """Before they are dropped, so that the other links have time to make up for them."""
        for link in self._weakest_links():
            if link[1] in self.config.outputs or abs(self.average[1][link]) < STRONG_WEIGHT:
                self.centre[1][link] *= FADING
                self.average[1][link] *= FADING

    def _weakest_links(self) -> list[LinkSpec]:
        """Those beyond the number to keep. A link is no stronger than its node's way out."""
        nodes, weights = self.average
        strength = {link: min(1.0, abs(weight) / STRONG_WEIGHT) for link, weight in weights.items()}
        reach = {node: float(node in self.config.outputs) for node in nodes}
        inner = [link for link in weights if link[0] in nodes]
        for link in inner * DEEPEST_PATH:
            reach[link[0]] = max(reach[link[0]], strength[link] * reach[link[1]])
        ranked = sorted(weights, key=lambda link: -strength[link] * reach[link[1]])
        return ranked[self.settings.links :]

    def _with_numbers(self, numbers: Floats) -> Genes:
        nodes, links = self.centre
        limit = self.config.neat.max_weight
        values = iter(numbers.clip(-limit, limit).tolist())
        return {n: (kind, next(values)) for n, (kind, _) in nodes.items()}, dict(
            zip(links, values, strict=True)
        )


def _numbers(genes: Genes) -> Floats:
    nodes, links = genes
    return np.array([*(bias for _, bias in nodes.values()), *links.values()])


def _without(genes: Genes, dropped: list[LinkSpec]) -> Genes:
    nodes, links = dict(genes[0]), {k: v for k, v in genes[1].items() if k not in dropped}
    while idle := set(hidden_among(nodes)) - {source for source, _, _ in links}:
        remove_node(nodes, links, min(idle))
    return nodes, links
