"""The one network evaluator, on flat arrays.

Every sensor and node owns a row of `values`, with one column for each run being driven. Sensors
come first, then outputs, then hidden nodes. A second block of rows holds the previous tick's
values, which is what a recurrent network's delayed links read.
"""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from railsim.sim import lanes
from railsim.sim.activations import activate, clip
from railsim.sim.kernel import entry_point, kernel
from railsim.sim.records import Table
from railsim.sim.sensors import SENSOR_COUNT
from railsim.sim.state import Controls


class Output(IntEnum):
    throttle = SENSOR_COUNT
    brake = SENSOR_COUNT + 1
    emergency_brake = SENSOR_COUNT + 2
    acknowledge_aws = SENSOR_COUNT + 3
    attention = SENSOR_COUNT + 4


FIRST_HIDDEN_ROW = SENSOR_COUNT + len(Output)
PRESSED_ABOVE = 0.5

INPUT = np.dtype([("row", "u4"), ("low", "f4"), ("gain", "f4")])
NODE = np.dtype([("row", "u4"), ("activation", "u4"), ("bias", "f4"), ("links_end", "u4")])
LINK = np.dtype([("source", "u4"), ("weight", "f4")])


class Network(NamedTuple):
    inputs: Table
    nodes: Table  # in the order of evaluation
    links: Table  # grouped by target, in that order
    row_count: int
    is_recurrent: bool


def new_values(network: Network) -> Table:
    """Working rows for a network, each on a cache line of its own."""
    size = 2 * network.row_count * lanes.LANES
    spare = np.zeros(size + lanes.LANES, np.float32)
    skip = -spare.ctypes.data % 64 // spare.itemsize
    return spare[skip : skip + size].reshape(-1, lanes.LANES)


@entry_point
def forget(values: Table) -> None:
    """Clear a network's memory before a run."""
    for row in range(len(values)):
        for lane in range(lanes.LANES):
            values[row, lane] = 1.0 if row == Output.attention else 0.0  # if it has no such output


@kernel
def scale_inputs(network: Network, values: Table) -> None:
    for index in range(len(network.inputs)):
        sensor = network.inputs[index]
        scaled = (lanes.load(values, sensor.row) - sensor.low) * sensor.gain
        lanes.store(values, sensor.row, clip(scaled, 0.0, 1.0))


@entry_point
def propagate(network: Network, values: Table) -> None:
    """Work out every node from sensor rows that already lie in 0 to 1."""
    links_start = np.uint32(0)
    for index in range(len(network.nodes)):
        node = network.nodes[index]
        total = lanes.maximum(node.bias, node.bias)  # the bias, in every lane
        for link_index in range(links_start, node.links_end):
            link = network.links[link_index]
            total = total + lanes.load(values, link.source) * link.weight
        links_start = node.links_end
        lanes.store(values, node.row, activate(node.activation, total))
    if network.is_recurrent:
        for row in range(SENSOR_COUNT, network.row_count):
            lanes.store(values, network.row_count + row, lanes.load(values, row))


@kernel
def controls_of(values: Table, lane: int) -> Controls:
    return Controls(
        float(np.float64(values[Output.throttle.value, lane])),
        float(np.float64(values[Output.brake.value, lane])),
        values[Output.emergency_brake.value, lane] > PRESSED_ABOVE,
        values[Output.acknowledge_aws.value, lane] > PRESSED_ABOVE,
        float(np.float64(values[Output.attention.value, lane])),
        False,
    )
