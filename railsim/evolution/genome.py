"""The genome that neat-python breeds.

Genes are plain values in two dicts, several times quicker to copy and send than gene objects. A
link's two ends are its historical marking, and a link that NEAT would disable is dropped.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from random import choice, gauss, random, sample

from railsim.driving.brain import Brain, Link, Node
from railsim.scenarios.evolution_settings import MAX_LINKS, MAX_NODES, NeatSettings, NetworkSettings
from railsim.sim.activations import Activation
from railsim.sim.network import FIRST_HIDDEN_ROW, Output
from railsim.sim.sensors import SENSOR_COUNT, Sensor
from railsim.sim.wiring import LinkSpec, NodeSpec

Genes = tuple[dict[int, NodeSpec], dict[LinkSpec, float]]

DELAYED_SHARE = 0.3
"""In a recurrent network, how many new links between nodes are delayed without needing to be."""


@dataclass
class GenomeConfig:
    network: NetworkSettings
    neat: NeatSettings
    next_node: int = FIRST_HIDDEN_ROW
    sensors: list[int] = field(init=False)
    outputs: list[int] = field(init=False)
    activations: list[int] = field(init=False)

    def __post_init__(self) -> None:
        self.sensors = [Sensor[name].value for name in dict.fromkeys(self.network.sensors)]
        self.outputs = [Output[name].value for name in dict.fromkeys(self.network.outputs)]
        self.activations = [Activation[name].value for name in self.network.activations]

    def new_weight(self) -> float:
        return self.within_limits(gauss(0.0, self.neat.initial_weight_spread))

    def within_limits(self, weight: float) -> float:
        limit = self.neat.max_weight
        return limit if weight > limit else -limit if weight < -limit else weight


class Genome:
    __slots__ = ("fitness", "key", "links", "nodes")

    def __init__(self, key: int) -> None:
        self.key = key
        self.fitness = 0.0
        self.nodes: dict[int, NodeSpec] = {}
        self.links: dict[LinkSpec, float] = {}

    @property
    def genes(self) -> Genes:
        return self.nodes, self.links

    def configure_new(self, config: GenomeConfig) -> None:
        """No hidden nodes, and a random few of the links from sensors to outputs."""
        self.nodes = {
            node: (Activation.sigmoid.value, config.new_weight()) for node in config.outputs
        }
        possible = [(sensor, node, False) for sensor in config.sensors for node in config.outputs]
        chosen = sample(possible, round(len(possible) * config.neat.initial_link_share))
        self.links = {link: config.new_weight() for link in chosen}

    def configure_crossover(self, first: Genome, second: Genome, config: GenomeConfig) -> None:
        """The fitter parent's structure, with each gene that both have taken from either."""
        fitter, other = (first, second) if first.fitness > second.fitness else (second, first)
        self.nodes, self.links = fitter.nodes.copy(), fitter.links.copy()
        if fitter is other:
            return
        for node, gene in other.nodes.items():
            if random() < 0.5 and node in self.nodes:
                self.nodes[node] = gene
        for link, weight in other.links.items():
            if random() < 0.5 and link in self.links:
                self.links[link] = weight

    def mutate(self, config: GenomeConfig) -> None:
        neat = config.neat
        self._mutate_weights(config)
        has_room = len(self.nodes) < MAX_NODES and len(self.links) < MAX_LINKS - 2
        if random() < neat.add_node_chance and has_room:
            self.mutate_add_node(config)
        if random() < neat.delete_node_chance:
            self.mutate_delete_node()
        if random() < neat.add_link_chance and has_room:
            self.mutate_add_connection(config)
        if random() < neat.delete_link_chance and self.links:
            del self.links[choice(list(self.links))]
        if random() < neat.change_activation_chance and (hidden := self.hidden_nodes()):
            node = choice(hidden)
            self.nodes[node] = (choice(config.activations), self.nodes[node][1])

    def _mutate_weights(self, config: GenomeConfig) -> None:
        power, perturbed = choice(config.neat.perturb_power), config.neat.perturb_share
        changed = perturbed + config.neat.replace_share

        def mutated(weight: float, draw: float) -> float:
            if draw < perturbed:
                return config.within_limits(weight + gauss(0.0, power))
            return config.new_weight()

        for link, weight in self.links.items():
            if (draw := random()) < changed:
                self.links[link] = mutated(weight, draw)
        for node, (activation, bias) in self.nodes.items():
            if (draw := random()) < changed:
                self.nodes[node] = (activation, mutated(bias, draw))

    def mutate_add_node(self, config: GenomeConfig) -> None:
        if not self.links:
            return
        source, target, is_delayed = link = choice(list(self.links))
        node, config.next_node = config.next_node, config.next_node + 1
        self.nodes[node] = (choice(config.activations), 0.0)
        self.links[source, node, is_delayed] = config.within_limits(1.0)
        self.links[node, target, False] = self.links.pop(link)

    def mutate_delete_node(self) -> None:
        if hidden := self.hidden_nodes():
            node = choice(hidden)
            del self.nodes[node]
            self.links = {link: w for link, w in self.links.items() if node not in link[:2]}

    def mutate_add_connection(self, config: GenomeConfig) -> None:
        nodes = list(self.nodes)
        feeders = nodes if config.network.outputs_feed_nodes else self.hidden_nodes()
        source, target = choice(config.sensors + feeders), choice(nodes)
        is_delayed = source >= SENSOR_COUNT and self._feeds(target, source)
        if is_delayed and not config.network.recurrent:
            return
        if config.network.recurrent and source >= SENSOR_COUNT:
            is_delayed = is_delayed or random() < DELAYED_SHARE
        self.links.setdefault((source, target, is_delayed), config.new_weight())

    def hidden_nodes(self) -> list[int]:
        return [node for node in self.nodes if node >= FIRST_HIDDEN_ROW]

    def _feeds(self, start: int, end: int) -> bool:
        """Whether `end` is `start`, or depends on it within one tick."""
        reached = frontier = {start}
        while frontier and end not in reached:
            frontier = {
                b for a, b, delayed in self.links if a in frontier and not delayed
            } - reached
            reached = reached | frontier
        return end in reached


def brain_of(genes: Genes, network: NetworkSettings) -> Brain:
    nodes, links = genes
    names = {member.value: member.name for member in (*Sensor, *Output)}
    names |= {node: f"h{node}" for node in nodes if node >= FIRST_HIDDEN_ROW}
    described = {
        names[node]: Node(bias=bias, activation=Activation(activation).name)
        for node, (activation, bias) in nodes.items()
    }
    return Brain(
        sensors=network.sensor_ranges(),
        outputs={name: node for name, node in described.items() if name in Output.__members__},
        hidden={name: node for name, node in described.items() if name not in Output.__members__},
        links=tuple(
            Link(source=names[source], target=names[target], weight=weight, delayed=is_delayed)
            for (source, target, is_delayed), weight in links.items()
        ),
    )
