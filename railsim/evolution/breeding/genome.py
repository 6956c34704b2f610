"""The genome that neat-python breeds."""

import math

from railsim.evolution.breeding.genes import CHANCE, Genes, GenomeConfig
from railsim.evolution.breeding.mutation import mutate_anywhere
from railsim.evolution.breeding.node_mutation import mutate_one_node
from railsim.evolution.breeding.reflexes import gain_reflex
from railsim.scenarios.experiments.evolution_settings import NeatSettings
from railsim.sim.network.activations import Activation
from railsim.sim.network.wiring import PackedGenes, pack_genes


class Genome:
    __slots__ = ("_packed", "fitness", "key", "links", "nodes")

    def __init__(self, key: int, genes: Genes | None = None) -> None:
        self.key = key
        self.fitness = 0.0
        self.nodes, self.links = genes or ({}, {})
        self._packed: PackedGenes | None = None

    @property
    def genes(self) -> Genes:
        return self.nodes, self.links

    @property
    def packed(self) -> PackedGenes:
        """Made once, since a genome never changes after its birth."""
        self._packed = self._packed or pack_genes(self.nodes, self.links)
        return self._packed

    def upkeep(self, neat: NeatSettings) -> float:
        """Fitness given up for size. It clears dead genes, and keeps nodes out of saturation."""
        biases = [bias for _, bias in self.nodes.values()]
        weight = math.fsum(map(abs, [*self.links.values(), *biases]))
        return neat.gene_cost * (len(self.links) + len(self.nodes)) + neat.weight_cost * weight

    def configure_new(self, config: GenomeConfig) -> None:
        """No hidden nodes, and a random few of the links from sensors to outputs."""
        self.nodes = {
            node: (Activation.sigmoid.value, config.new_weight()) for node in config.outputs
        }
        possible = [(sensor, node, False) for sensor in config.sensors for node in config.outputs]
        chosen = CHANCE.sample(possible, round(len(possible) * config.neat.initial_link_share))
        self.links = {link: config.new_weight() for link in chosen}

    def configure_crossover(self, first: Genome, second: Genome, config: GenomeConfig) -> None:
        fitter, other = (first, second) if first.fitness > second.fitness else (second, first)
        self.nodes, self.links = fitter.nodes.copy(), fitter.links.copy()
        if fitter is other:
            return
        for node, gene in other.nodes.items():
            if node in self.nodes and CHANCE.random() < 0.5:
                self.nodes[node] = gene
        for link, weight in other.links.items():
            if self.links.get(link, weight) != weight and CHANCE.random() < 0.5:
                self.links[link] = weight

    def mutate(self, config: GenomeConfig) -> None:
        neat = config.neat
        if neat.reflex_share and CHANCE.random() < neat.reflex_share:
            gain_reflex(self.nodes, self.links, config)
        elif CHANCE.random() < neat.one_node_share:
            mutate_one_node(self.nodes, self.links, config)
        else:
            mutate_anywhere(self.nodes, self.links, config)
        config.on_birth(self)  # neat-python does nothing more to a child
