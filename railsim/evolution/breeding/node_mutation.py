"""Mutations that make one change to one node, and leave the rest of a good driver alone.

Every reading lies in 0 to 1, so a new weight also shifts its node's working point, which is what
ruins most children. These mutations move the bias to make up for it, at a guessed usual reading.
"""

import math

from railsim.evolution.breeding.genes import CHANCE, GenomeConfig, Links, Nodes
from railsim.evolution.breeding.mutation import possible_link, remove_node, split_link
from railsim.scenarios.experiments.evolution_settings import MAX_LINKS
from railsim.sim.network.evaluator import FIRST_HIDDEN_ROW

NEAR_IDENTITY = {"weight": 0.9, "bias": -0.45}
"""A sigmoid node with these passes a reading on almost as it is."""

choice, gauss, random = CHANCE.choice, CHANCE.gauss, CHANCE.random


class _Node:
    def __init__(self, nodes: Nodes, links: Links, config: GenomeConfig) -> None:
        self._nodes, self._links, self._config = nodes, links, config
        self.number = choice(list(nodes))
        self.activation, self.bias = nodes[self.number]
        self._own = [link for link in links if link[1] == self.number]

    def nudge(self) -> None:
        power = choice(self._config.neat.perturb_power)
        if self._own:
            self._add_weight(choice(self._own), gauss(0.0, 2 * power))
        if random() < 0.5:
            self.bias += gauss(0.0, power)

    def gain_link(self) -> None:
        if link := possible_link(self._nodes, self._links, self._config, self.number):
            self._add_weight(link, self._config.new_weight(choice((0.6, 2.0))))

    def lose_link(self) -> None:
        if self._own:
            self.bias += self._links.pop(choice(self._own)) * _usual_reading()

    def split(self) -> None:
        if self._own:
            split_link(self._nodes, self._links, self._config, choice(self._own), **NEAR_IDENTITY)

    def rescale(self) -> None:
        """The same decision, made more sharply or more gently."""
        factor = math.exp(gauss(0.0, choice((0.25, 0.8))))
        for link in self._own:
            self._links[link] = self._config.within_limits(self._links[link] * factor)
        self.bias *= factor

    def start_again(self) -> None:
        """The way out for a saturated node, to which no small change makes any difference."""
        for link in self._own:
            del self._links[link]
        for _ in range(min(choice((1, 2)), MAX_LINKS - len(self._links))):
            link = (choice(self._config.sensors), self.number, False)
            self._links[link] = self._config.new_weight(2.0)
        self.bias = self._config.new_weight()

    def _add_weight(self, link: tuple[int, int, bool], change: float) -> None:
        self._links[link] = self._config.within_limits(self._links.get(link, 0.0) + change)
        self.bias -= change * _usual_reading()


def _usual_reading() -> float:
    return choice((0.0, random(), 1.0))


_CHANGES = [
    *[_Node.nudge] * 7,
    *[_Node.gain_link] * 7,
    *[_Node.lose_link] * 3,
    *[_Node.rescale] * 3,
    *[_Node.start_again] * 3,
    _Node.split,
]


def mutate_one_node(nodes: Nodes, links: Links, config: GenomeConfig) -> None:
    node = _Node(nodes, links, config)
    change = choice(_CHANGES)
    if change is _Node.start_again and node.number >= FIRST_HIDDEN_ROW:
        remove_node(nodes, links, node.number)
    else:
        change(node)
        nodes[node.number] = (node.activation, config.within_limits(node.bias))
