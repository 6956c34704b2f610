"""Where a brain's nodes and links go in a diagram: sensors on the left, outputs on the right."""

import statistics
from collections import defaultdict
from dataclasses import dataclass
from typing import Literal, NamedTuple

from railsim.analysis.wiring.anatomy import anatomy_of, depths_along
from railsim.driving.brain import Brain, Link

Point = tuple[float, float]
Kind = Literal["sensor", "hidden", "output"]

MAX_HIDDEN_COLUMNS = 6
_SWEEPS = 6
_LOOP = 0.13
"""The reach of a link from a node to itself."""


class PlacedNode(NamedTuple):
    kind: Kind
    x: float
    y: float
    is_live: bool  # it is an output, or has a path to one


@dataclass(frozen=True)
class Layout:
    """Places lie in the unit square, with y running down."""

    nodes: dict[str, PlacedNode]

    def runs_forward(self, link: Link) -> bool:
        return self.nodes[link.source].x < self.nodes[link.target].x

    def curve(self, link: Link) -> tuple[Point, Point, Point, Point]:
        """The link as a cubic Bezier curve."""
        source, target = self.nodes[link.source], self.nodes[link.target]
        (x0, y0), (x1, y1) = start, end = (source.x, source.y), (target.x, target.y)
        inwards = 1 if y0 + y1 < 1 else -1
        if link.source == link.target:
            far_y = y0 + inwards * _LOOP
            return start, (x0 - _LOOP * 1.2, far_y), (min(1.0, x0 + _LOOP), far_y), end
        if x0 == x1:  # the two directions bow by different amounts, so both can be seen
            bow_x = x0 - 0.08 - (0.22 if y0 < y1 else 0.3) * abs(y1 - y0) - 0.04 * link.delayed
            return start, (bow_x, y0), (bow_x, y1), end
        # Only a plain forward link runs level, so no two between a pair of nodes coincide.
        sag = inwards * 0.08 * (link.delayed + 1.5 * (x1 < x0))
        reach = (x1 - x0) * 0.42
        return start, (x0 + reach, y0 + sag), (x1 - reach, y1 + sag), end


def lay_out(brain: Brain, with_unused_sensors: bool = True) -> Layout:
    """Outputs keep their order. Other nodes go near their neighbours, so that few links cross."""
    neighbours: dict[str, list[str]] = defaultdict(list)
    for link in brain.links:
        neighbours[link.source].append(link.target)
        neighbours[link.target].append(link.source)
    sensors = [name for name in brain.sensors if with_unused_sensors or name in neighbours]
    hidden = _hidden_columns(brain)
    ys = _evenly(list(brain.outputs)) | _evenly(list(sensors)) | dict.fromkeys(brain.hidden, 0.5)

    def pull(name: str) -> float:
        return statistics.fmean([ys[other] for other in neighbours[name]] or [2.0])

    for _ in range(_SWEEPS):
        for number, column in enumerate(hidden):
            ys |= _spread({name: pull(name) for name in column}, stagger=number % 3 - 1)
        ys |= _evenly(sorted(sensors, key=pull))

    anatomy = anatomy_of(brain)
    dead = {*anatomy.vestigial, *anatomy.unused_sensors}
    nodes: dict[str, PlacedNode] = {
        name: PlacedNode("sensor", 0.0, ys[name], name not in dead) for name in sensors
    }
    for number, column in enumerate(hidden):
        x = 0.2 + 0.68 * (number + 0.5) / len(hidden)
        nodes |= {name: PlacedNode("hidden", x, ys[name], name not in dead) for name in column}
    nodes |= {name: PlacedNode("output", 1.0, ys[name], True) for name in brain.outputs}
    return Layout(nodes)


def _hidden_columns(brain: Brain) -> list[list[str]]:
    """Hidden nodes by their depth behind other hidden nodes, with crowded depths split up."""
    reached = depths_along(brain, brain.links)
    depths = {name: reached.get(name, 1) - 1 for name in brain.hidden}
    squeeze = min(1.0, MAX_HIDDEN_COLUMNS / (max(depths.values(), default=0) + 1))
    by_depth: dict[int, list[str]] = defaultdict(list)
    for name, depth in depths.items():
        by_depth[int(depth * squeeze)].append(name)
    tallest = max(8, -(-len(depths) // MAX_HIDDEN_COLUMNS))
    columns = []
    for _, names in sorted(by_depth.items()):
        parts = -(-len(names) // tallest)
        columns += [names[part::parts] for part in range(parts)]
    return columns


def _evenly(names: list[str]) -> dict[str, float]:
    return {name: (place + 0.5) / len(names) for place, name in enumerate(names)}


def _spread(wanted: dict[str, float], stagger: int) -> dict[str, float]:
    """Places in the wanted order, drawn towards even spacing so that none collide."""
    even = _evenly(sorted(wanted, key=wanted.__getitem__))
    nudge = 0.06 * stagger / len(even)  # keeps a chain of nodes off one straight line
    return {name: 0.65 * y + 0.35 * min(wanted[name], 0.95) + nudge for name, y in even.items()}
