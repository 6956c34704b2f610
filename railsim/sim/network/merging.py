"""The networks in a batch's lanes, merged into one that has a weight for each lane.

Neighbours in a queue are kin, and share most of their nodes and links, so the merged network is
not much larger than one of them. A lane has weight 0 on a link that its own network lacks, and its
own links keep their order, so it gets the very bits that it would alone.
"""

from typing import Any, NamedTuple

import numpy as np

from railsim.sim.compiler import lanes
from railsim.sim.compiler.kernel import kernel
from railsim.sim.compiler.lane_records import lane_of
from railsim.sim.compiler.lane_types import LANES
from railsim.sim.compiler.records import Table
from railsim.sim.network.activations import activate
from railsim.sim.network.evaluator import END_OF_LINKS, NODE, new_rows
from railsim.sim.network.wiring import Networks

_CURSOR = np.dtype((np.record, [("network", "i8"), ("node", "i8"), ("end", "i8")]))


class Merged(NamedTuple):
    """A node's entries are its bias, its links, and an end whose weight is 1 in its own lanes."""

    nodes: Table
    sources: Table
    weights: Table
    cursors: Table  # how far merging has got with each network


def room_to_merge(most_genes: int) -> Merged:
    nodes, sources = np.empty(most_genes, NODE), np.empty(2 * most_genes, np.uint32)
    return Merged(nodes, sources, new_rows(len(sources)), np.empty(LANES, _CURSOR))


@kernel
def merge(networks: Networks, seats: Any, busy: int, merged: Merged) -> tuple[int, bool]:
    """Merge the busy lanes' networks. Gives the node count, and whether any link is delayed."""
    seated = _list_networks(networks, seats, busy, merged.cursors)
    cursors = merged.cursors[:seated]
    count = end = 0
    first = _first_waiting(networks, cursors)
    while first >= 0:
        model, start = networks.nodes[first], end
        merged.nodes[count] = model
        merged.nodes[count].first_link = start
        end = _new_entry(merged, end, 0)
        owners = seats.network < 0
        for index in range(len(cursors)):
            cursor = cursors[index]
            if cursor.node < cursor.end:
                node = networks.nodes[cursor.node]
                if node.rank == model.rank and node.activation == model.activation:
                    is_own_lane = seats.network == cursor.network
                    end = _merge_node(node, networks.links, is_own_lane, merged, start, end)
                    owners |= is_own_lane
                    cursor.node += 1
        end = _new_entry(merged, end, END_OF_LINKS)
        _set_weight(merged, end - 1, owners, np.float32(1.0))
        count, first = count + 1, _first_waiting(networks, cursors)
    is_recurrent = False
    for index in range(end):
        is_recurrent |= networks.row_count <= merged.sources[index] < END_OF_LINKS
    return count, is_recurrent


@kernel
def propagate_merged(merged: Merged, count: int, values: Table) -> None:
    entry: Any = np.uint32(0)  # unsigned, or Numba would check each time for a negative index
    one = np.uint32(1)
    for index in range(count):
        node = merged.nodes[index]
        total = lanes.load(merged.weights, entry)
        entry = np.uint32(entry + one)
        while merged.sources[entry] != END_OF_LINKS:
            reading = lanes.load(values, merged.sources[entry])
            total = total + reading * lanes.load(merged.weights, entry)
            entry = np.uint32(entry + one)
        is_own_lane = lanes.load(merged.weights, entry) > 0.0
        entry = np.uint32(entry + one)
        value = activate(node.activation, total)
        lanes.store(values, node.row, lanes.where(is_own_lane, value, lanes.load(values, node.row)))


@kernel
def _list_networks(networks: Networks, seats: Any, waiting: int, cursors: Table) -> int:
    count = 0
    while waiting:
        cursor, network = cursors[count], lane_of(seats, lanes.lowest_lane(waiting)).network
        cursor.network = network
        cursor.node, cursor.end = networks.first_nodes[network], networks.first_nodes[network + 1]
        waiting &= ~lanes.lane_bits(seats.network == network)
        count += 1
    return count


@kernel
def _first_waiting(networks: Networks, cursors: Table) -> int:
    """The place of the lowest-ranked node that is next in any network, or -1."""
    first = -1
    for index in range(len(cursors)):
        place = cursors[index].node
        if place < cursors[index].end and (
            first < 0 or networks.nodes[place].rank < networks.nodes[first].rank
        ):
            first = place
    return first


@kernel
def _merge_node(
    node: Any, links: Table, is_own_lane: Any, merged: Merged, start: int, end: int
) -> int:
    _set_weight(merged, start, is_own_lane, node.bias)
    entry, index = start, np.int64(node.first_link)
    while links[index].source != END_OF_LINKS:
        entry += 1
        while entry < end and merged.sources[entry] != links[index].source:
            entry += 1
        if entry == end:
            end = _new_entry(merged, end, links[index].source)
        _set_weight(merged, entry, is_own_lane, links[index].weight)
        index += 1
    return end


@kernel
def _new_entry(merged: Merged, end: int, source: int) -> int:
    merged.sources[end] = source
    lanes.store(merged.weights, end, 0.0)
    return end + 1


@kernel
def _set_weight(merged: Merged, entry: int, is_own_lane: Any, weight: Any) -> None:
    before = lanes.load(merged.weights, entry)
    lanes.store(merged.weights, entry, lanes.where(is_own_lane, weight, before))
