"""The one network evaluator, on flat arrays.

Every sensor and node owns a row of `values`, with one column for each run being driven. Sensors
come first, then outputs, then hidden nodes. A second block of rows holds the previous tick's
values, which is what a recurrent network's delayed links read.
"""

from typing import Any, NamedTuple

import numpy as np

from railsim.sim.compiler import lanes
from railsim.sim.compiler.kernel import clamp, entry_point, kernel
from railsim.sim.compiler.lane_types import LANES
from railsim.sim.compiler.records import Table
from railsim.sim.driver.outputs import Output
from railsim.sim.driver.sensors import SENSOR_COUNT
from railsim.sim.network.activations import activate

FIRST_HIDDEN_ROW = SENSOR_COUNT + len(Output)

INPUT = np.dtype((np.record, [("row", "u4"), ("low", "f4"), ("gain", "f4")]))
_NODE_FIELDS = [("row", "u4"), ("activation", "u4"), ("bias", "f4"), ("first_link", "u4")]
NODE = np.dtype((np.record, [*_NODE_FIELDS, ("rank", "u4")]))  # ranked by depth, then by row
LINK = np.dtype((np.record, [("source", "u4"), ("weight", "f4")]))
END_OF_LINKS = 2**32 - 1
"""The source of the marker that follows each node's links."""


class Network(NamedTuple):
    inputs: Table
    nodes: Table  # in the order of evaluation
    links: Table  # grouped by target, in that order
    row_count: int
    is_recurrent: bool


def new_values(network: Network) -> Table:
    """Working rows for a network."""
    return new_rows(2 * network.row_count)


def new_rows(count: int) -> Table:
    """Zeroed rows, each on a cache line of its own."""
    size = count * LANES
    spare = np.zeros(size + LANES, np.float32)
    skip = -spare.ctypes.data % 64 // spare.itemsize
    return spare[skip : skip + size].reshape(-1, LANES)


@entry_point
def forget(values: Table, lane: int = 0) -> None:
    """Clear a lane's memory before a run."""
    for row in range(len(values)):
        values[row, lane] = 1.0 if row == Output.attention else 0.0  # if it has no such output


@kernel
def last_input(inputs: Table) -> int:
    last = 0
    for index in range(len(inputs)):
        last = max(last, int(inputs[index].row))
    return last


@kernel
def scale_inputs(inputs: Table, values: Table) -> None:
    for index in range(len(inputs)):
        sensor = inputs[index]
        scaled = (lanes.load(values, sensor.row) - sensor.low) * sensor.gain
        lanes.store(values, sensor.row, clamp(scaled, 0.0, 1.0))


@entry_point
def propagate(network: Network, values: Table) -> None:
    """Work out every node from sensor rows that already lie in 0 to 1."""
    for index in range(len(network.nodes)):
        _evaluate_node(network.nodes[index], network.links, values)
    if network.is_recurrent:
        remember(network.nodes, network.row_count, values)


@kernel
def _evaluate_node(node: Any, links: Table, values: Table) -> None:
    total = lanes.where(True, node.bias, lanes.load(values, node.row))  # the bias, in every lane
    link_index = node.first_link
    while links[link_index].source != END_OF_LINKS:  # a counted loop gets unrolled, and is slower
        total = total + lanes.load(values, links[link_index].source) * links[link_index].weight
        link_index += np.uint32(1)
    lanes.store(values, node.row, activate(node.activation, total))


@kernel
def remember(nodes: Table, row_count: int, values: Table) -> None:
    for index in range(len(nodes)):
        lanes.store(values, row_count + nodes[index].row, lanes.load(values, nodes[index].row))


@kernel
def every_lane(values: Table, row: int) -> lanes.Lanes:
    return lanes.converted(lanes.load(values, row), np.float64)


@kernel
def first_lane(values: Table, row: int) -> float:
    return float(np.float64(values[row, 0]))
