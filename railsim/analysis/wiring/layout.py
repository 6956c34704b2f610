"""Where a brain's nodes and links go in a diagram: sensors on the left, outputs on the right."""

import statistics
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import accumulate
from typing import Literal, NamedTuple

import numpy as np

from railsim.analysis.wiring.anatomy import depths_along
from railsim.driving.brain import Brain, Link

Point = tuple[float, float]
Kind = Literal["sensor", "hidden", "output"]

MAX_HIDDEN_COLUMNS = 6
_SWEEPS = 4
_TALLEST_COLUMN = 14
_SENSOR_PULL = 4.0
"""A hidden node sits by its sensors' rows, so that it is plain what it watches."""
_LOOP = 0.13
"""The reach of a link from a node to itself."""


class PlacedNode(NamedTuple):
    kind: Kind
    x: float
    y: float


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
    """Sensors and outputs keep their order, so a row is in one place in every brain of a kind."""
    pulls: dict[str, list[tuple[str, float]]] = defaultdict(list)
    for link in brain.links:
        pulls[link.source].append((link.target, 1.0))
        pulls[link.target].append(
            (link.source, _SENSOR_PULL if link.source in brain.sensors else 1)
        )
    sensors = [name for name in brain.sensors if with_unused_sensors or name in pulls]
    hidden = _hidden_columns(brain)
    ys = _evenly(list(brain.outputs)) | _evenly(list(sensors)) | dict.fromkeys(brain.hidden, 0.5)

    def wanted_y(name: str) -> float:
        others, weights = zip(*pulls[name] or [(name, 1.0)], strict=True)
        return statistics.fmean([ys[other] for other in others], weights)

    for _ in range(_SWEEPS):
        for number, column in enumerate(hidden):
            ys |= _spread({name: wanted_y(name) for name in column}, stagger=number % 3 - 1)

    nodes: dict[str, PlacedNode] = {name: PlacedNode("sensor", 0.0, ys[name]) for name in sensors}
    for column, x in zip(hidden, _column_xs(brain, hidden), strict=True):
        nodes |= {name: PlacedNode("hidden", x, ys[name]) for name in column}
    nodes |= {name: PlacedNode("output", 1.0, ys[name]) for name in brain.outputs}
    return Layout(nodes)


def _hidden_columns(brain: Brain) -> list[list[str]]:
    """Hidden nodes by their depth behind other hidden nodes, with crowded depths split up."""
    reached = depths_along(brain, brain.links)
    depths = {name: reached.get(name, 1) - 1 for name in brain.hidden}
    squeeze = min(1.0, MAX_HIDDEN_COLUMNS / (max(depths.values(), default=0) + 1))
    by_depth: dict[int, list[str]] = defaultdict(list)
    for name, depth in depths.items():
        by_depth[int(depth * squeeze)].append(name)
    tallest = max(_TALLEST_COLUMN, -(-len(depths) // MAX_HIDDEN_COLUMNS))
    columns = []
    for _, names in sorted(by_depth.items()):
        parts = -(-len(names) // tallest)
        columns += [names[part::parts] for part in range(parts)]
    return columns


def _column_xs(brain: Brain, hidden: list[list[str]]) -> list[float]:
    """The more links end in a column, the wider the gap before it. Outputs' links cross less."""
    arriving = Counter(link.target for link in brain.links)
    counts = [sum(arriving[name] for name in column) for column in (*hidden, brain.outputs)]
    gaps = [(2 + count) ** 0.7 for count in (*counts[:-1], counts[-1] / 2)]
    return [x / sum(gaps) for x in accumulate(gaps[:-1])]


def _evenly(names: list[str]) -> dict[str, float]:
    return {name: (place + 0.5) / len(names) for place, name in enumerate(names)}


def _spread(wanted: dict[str, float], stagger: int) -> dict[str, float]:
    """Places as near to those wanted as keeps them apart."""
    names = sorted(wanted, key=wanted.__getitem__)
    gap = 1 / max(10, len(names) + 1)
    steps = gap * np.arange(len(names))
    tops = np.array([wanted[name] for name in names]) - steps
    pushed_down, pushed_up = np.maximum.accumulate(tops), np.minimum.accumulate(tops[::-1])[::-1]
    tops = (pushed_down + pushed_up) / 2 + 0.15 * gap * stagger  # a chain is no straight line
    return dict(
        zip(names, (tops.clip(gap / 2, 1 - gap / 2 - steps[-1]) + steps).tolist(), strict=True)
    )
