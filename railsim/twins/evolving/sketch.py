"""Networks written as arithmetic. A weight may be an array, with a value for each of many kin."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from railsim.driving.brain import Brain, Link, Node
from railsim.scenarios.experiments.limits import Limits
from railsim.sim.driver.outputs import Output
from railsim.sim.driver.sensors import Sensor
from railsim.sim.network.activations import Activation
from railsim.sim.network.evaluator import FIRST_HIDDEN_ROW
from railsim.sim.network.wiring import LINK_GENE, NODE_GENE, PackedGenes


@dataclass(frozen=True)
class Sum:
    """A bias, and a weight on each of some sensors and nodes."""

    weights: Mapping[str, Any]
    bias: Any = 0.0
    __array_ufunc__ = None  # so that an array on the left leaves the arithmetic to this class

    def __add__(self, other: Any) -> Sum:
        if not isinstance(other, Sum):
            return Sum(self.weights, self.bias + other)
        added = {name: self.weights.get(name, 0.0) + each for name, each in other.weights.items()}
        return Sum({**self.weights, **added}, self.bias + other.bias)

    def __mul__(self, by: Any) -> Sum:
        return Sum({name: weight * by for name, weight in self.weights.items()}, self.bias * by)

    def __sub__(self, other: Any) -> Sum:
        return self.__add__(other * -1.0)

    def __rsub__(self, other: Any) -> Sum:
        return self.__mul__(-1.0).__add__(other)

    __radd__, __rmul__ = __add__, __mul__


class Sketch:
    def __init__(self, ranges: Mapping[str, tuple[float, float]]) -> None:
        self._ranges = ranges
        self._hidden: dict[str, Sum] = {}
        self._outputs: dict[str, Sum] = {}

    def reading(self, sensor: Sensor) -> Sum:
        """In the sensor's own unit."""
        low, high = self._ranges[sensor.name]
        return Sum({sensor.name: high - low}, low)

    def excess(self, name: str, total: Sum, usual: float = 1.0) -> Sum:
        """A new node for `total` where that is above 0. It reads 1 when the total is `usual`."""
        self._hidden[name] = total * (1 / usual)
        return Sum({name: usual})

    def larger(self, name: str, first: Sum, second: Sum, usual: float = 1.0) -> Sum:
        """The new node is how far the second exceeds the first."""
        return first + self.excess(name, second - first, usual)

    def smaller(self, name: str, first: Sum, second: Any, usual: float = 1.0) -> Sum:
        """The new node is how far the first exceeds the second."""
        return first - self.excess(name, first - second, usual)

    def set(self, output: Output, total: Sum) -> None:
        self._outputs[output.name] = total

    def brain(self, limits: Limits) -> Brain:
        """For a sketch whose weights are single numbers."""
        nodes = {
            name: Node(bias=float(total.bias), activation=self._activation(name).name)
            for name, total in (self._outputs | self._hidden).items()
        }
        return Brain(
            sensors=dict(self._ranges),
            outputs={name: nodes[name] for name in self._outputs},
            hidden={name: nodes[name] for name in self._hidden},
            links=tuple(Link(source=a, target=b, weight=float(w)) for a, b, w in self._links()),
            limits=limits,
        )

    def genes(self, kin: int) -> list[PackedGenes]:
        numbers = {name: Sensor[name].value for name in self._ranges}
        numbers |= {name: Output[name].value for name in self._outputs}
        numbers |= {name: number for number, name in enumerate(self._hidden, FIRST_HIDDEN_ROW)}
        totals, joins = self._outputs | self._hidden, self._links()
        nodes, links = (
            np.zeros((kin, len(totals)), NODE_GENE),
            np.zeros((kin, len(joins)), LINK_GENE),
        )
        nodes["node"] = [numbers[name] for name in totals]
        nodes["activation"] = [self._activation(name).value for name in totals]
        links["source"] = [numbers[source] for source, _, _ in joins]
        links["target"] = [numbers[target] for _, target, _ in joins]
        biases, weights = nodes["bias"].T, links["weight"].T
        for index, total in enumerate(totals.values()):
            biases[index] = total.bias
        for index, (_, _, weight) in enumerate(joins):
            weights[index] = weight
        return [PackedGenes(a.tobytes(), b.tobytes()) for a, b in zip(nodes, links, strict=True)]

    def _activation(self, name: str) -> Activation:
        return Activation.clamped if name in self._outputs else Activation.relu

    def _links(self) -> list[tuple[str, str, Any]]:
        return [
            (source, target, weight)
            for target, total in (self._hidden | self._outputs).items()
            for source, weight in total.weights.items()
        ]
