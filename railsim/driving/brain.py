"""A network as it is saved and shown: named nodes and weighted links."""

from graphlib import CycleError, TopologicalSorter
from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from railsim.files.checking import Checked, unknown
from railsim.scenarios.experiments.evolution_settings import (
    MAX_LINKS,
    MAX_NODES,
    ActivationName,
    OutputName,
    SensorName,
    SensorRange,
)
from railsim.scenarios.experiments.limits import Limits
from railsim.sim.driver.outputs import Output
from railsim.sim.driver.sensors import Sensor
from railsim.sim.network.activations import Activation
from railsim.sim.network.evaluator import FIRST_HIDDEN_ROW, Network
from railsim.sim.network.wiring import wire, wire_inputs

MAX_WEIGHT = 1e4


def _fold_if_known(name: str) -> str:
    """Sensors and outputs may be typed in any case; a hidden node's name is the file's own."""
    folded = name.strip().lower()
    return folded if folded in Sensor.__members__ or folded in Output.__members__ else name


NodeName = Annotated[str, AfterValidator(_fold_if_known)]


class Node(Checked):
    bias: float = Field(0.0, ge=-MAX_WEIGHT, le=MAX_WEIGHT)
    activation: ActivationName = "sigmoid"


class Link(Checked):
    source: NodeName
    target: NodeName
    weight: float = Field(ge=-MAX_WEIGHT, le=MAX_WEIGHT)
    delayed: bool = False  # carries the source's value from the previous tick


class Brain(Checked):
    """A node's value is its activation of its bias plus its links' weighted sum, in link order."""

    sensors: dict[SensorName, SensorRange]
    outputs: dict[OutputName, Node]
    hidden: dict[NodeName, Node] = Field(default_factory=dict, max_length=MAX_NODES)
    links: tuple[Link, ...] = Field(max_length=MAX_LINKS)
    limits: Limits | None = None  # they hold in any experiment

    @model_validator(mode="after")
    def _is_well_formed(self) -> Self:
        if not self.outputs:
            raise ValueError("a network needs at least one output")
        nodes = self.outputs | self.hidden
        names = self.sensors.keys() | nodes.keys()
        if len(names) < len(self.sensors) + len(self.outputs) + len(self.hidden):
            raise ValueError("a sensor, an output and a hidden node must not share a name")
        order: TopologicalSorter[str] = TopologicalSorter()
        for link in self.links:
            if link.source not in names:
                raise ValueError(unknown("sensor or node", link.source, sorted(names)))
            if link.target not in nodes:
                raise ValueError(unknown("link target", link.target, nodes))
            if link.delayed and link.source in self.sensors:
                raise ValueError(f"the link from sensor '{link.source}' cannot be delayed")
            if not link.delayed:
                order.add(link.target, link.source)
        if len({(link.source, link.target, link.delayed) for link in self.links}) < len(self.links):
            raise ValueError("the same link is listed twice")
        try:
            order.prepare()
        except CycleError as error:
            cycle = " -> ".join(error.args[1])
            raise ValueError(f"links that are not delayed form a cycle: {cycle}") from None
        return self


def compile_brain(brain: Brain) -> tuple[Network, dict[str, int]]:
    """The brain on the evaluator's flat arrays, and the row of each sensor and node there."""
    numbers = {name: Sensor[name].value for name in brain.sensors}
    numbers |= {name: Output[name].value for name in brain.outputs}
    numbers |= {name: number for number, name in enumerate(brain.hidden, FIRST_HIDDEN_ROW)}
    nodes = {
        numbers[name]: (Activation[node.activation].value, node.bias)
        for name, node in (brain.outputs | brain.hidden).items()
    }
    links = {
        (numbers[link.source], numbers[link.target], link.delayed): link.weight
        for link in brain.links
    }
    network, rows = wire(wire_inputs(brain.sensors), nodes, links, keep_dead_nodes=True)
    return network, {name: rows.get(number, number) for name, number in numbers.items()}
