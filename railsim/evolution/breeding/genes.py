"""A genome's genes, and the settings and randomness that breeding works with.

Genes are plain values in two dicts, several times quicker to copy and send than gene objects. A
link's two ends are its historical marking, and a link that NEAT would disable is dropped.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from random import Random
from typing import Any

from railsim.driving.brain import Brain, Link, Node
from railsim.scenarios.experiments.evolution_settings import NeatSettings, NetworkSettings
from railsim.scenarios.experiments.limits import Limits
from railsim.sim.driver.outputs import Output
from railsim.sim.driver.sensors import Sensor
from railsim.sim.network.activations import Activation
from railsim.sim.network.evaluator import FIRST_HIDDEN_ROW
from railsim.sim.network.wiring import LinkSpec, NodeSpec

Nodes = dict[int, NodeSpec]
Links = dict[LinkSpec, float]
Genes = tuple[Nodes, Links]

_NAMES = {member.value: member.name for member in (*Sensor, *Output)}

CHANCE = Random()
"""Every draw that breeding makes. A population seeds it afresh for each generation."""


@dataclass
class GenomeConfig:
    network: NetworkSettings
    neat: NeatSettings
    next_node: int = 1  # counted from FIRST_HIDDEN_ROW
    on_birth: Callable[[Any], None] = lambda _genome: None
    sensors: list[int] = field(init=False)
    outputs: list[int] = field(init=False)
    activations: list[int] = field(init=False)

    def __post_init__(self) -> None:
        self.sensors = [Sensor[name].value for name in dict.fromkeys(self.network.sensors)]
        self.outputs = [Output[name].value for name in dict.fromkeys(self.network.outputs)]
        self.activations = [Activation[name].value for name in self.network.activations]

    def new_weight(self, boldness: float = 1.0) -> float:
        return self.within_limits(CHANCE.gauss(0.0, boldness * self.neat.initial_weight_spread))

    def within_limits(self, weight: float) -> float:
        limit = self.neat.max_weight
        return limit if weight > limit else -limit if weight < -limit else weight


def hidden_among(nodes: Nodes) -> list[int]:
    return [node for node in nodes if node >= FIRST_HIDDEN_ROW]


def feeds(links: Links, start: int, end: int) -> bool:
    """Whether `end` is `start`, or depends on it within one tick."""
    reached = frontier = {start}
    while frontier and end not in reached:
        frontier = {b for a, b, is_delayed in links if a in frontier and not is_delayed} - reached
        reached = reached | frontier
    return end in reached


def name_of(node: int) -> str:
    """What files call a sensor or node. Its number changes when a sensor or an output is added."""
    return _NAMES[node] if node < FIRST_HIDDEN_ROW else f"h{node - FIRST_HIDDEN_ROW}"


def brain_of(genes: Genes, network: NetworkSettings, limits: Limits | None = None) -> Brain:
    nodes, links = genes
    described = {
        name_of(node): Node(bias=bias, activation=Activation(activation).name)
        for node, (activation, bias) in nodes.items()
    }
    return Brain(
        sensors=network.sensor_ranges(),
        limits=limits,
        outputs={name: node for name, node in described.items() if name in Output.__members__},
        hidden={name: node for name, node in described.items() if name not in Output.__members__},
        links=tuple(
            Link(source=name_of(source), target=name_of(target), weight=weight, delayed=is_delayed)
            for (source, target, is_delayed), weight in links.items()
        ),
    )
