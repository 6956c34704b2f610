"""Turns lists of nodes and links into the evaluator's flat arrays."""

from collections.abc import Mapping, Sequence

import numpy as np

from railsim.sim.compiler.records import Table
from railsim.sim.driver.sensors import SENSOR_COUNT, Sensor
from railsim.sim.network.evaluator import END_OF_LINKS, FIRST_HIDDEN_ROW, INPUT, LINK, NODE, Network

NodeSpec = tuple[int, float]
"""Activation and bias."""
LinkSpec = tuple[int, int, bool]
"""Source node, target node, and whether the link carries the previous tick's value."""


def wire_inputs(ranges: Mapping[str, tuple[float, float]]) -> Table:
    rows = [(Sensor[name].value, low, 1 / (high - low)) for name, (low, high) in ranges.items()]
    return np.array(rows, INPUT)


def evaluation_order(roots: Sequence[int], sources: Mapping[int, list[LinkSpec]]) -> list[int]:
    """The nodes that `roots` depend on, each after its undelayed sources. Links form no cycle."""
    depths: dict[int, int] = {}
    wanted = list(roots)

    def visit(node: int) -> int:
        depth = 0
        for source, _, is_delayed in sources[node]:
            if is_delayed:
                wanted.append(source)
            elif source >= SENSOR_COUNT:
                depth = max(depth, 1 + (depths[source] if source in depths else visit(source)))
        depths[node] = depth
        return depth

    for node in wanted:
        if node not in depths:
            visit(node)
    # Layer by layer, so that the processor can work on neighbours at the same time.
    return sorted(depths, key=depths.__getitem__)


def wire(
    inputs: Table,
    nodes: Mapping[int, NodeSpec],
    links: Mapping[LinkSpec, float],
    *,
    keep_dead_nodes: bool = False,
) -> tuple[Network, dict[int, int]]:
    """The network, and each hidden node's row in it.

    Sensors and outputs are numbered by their rows, and hidden nodes by any higher numbers.
    """
    sources: dict[int, list[LinkSpec]] = {node: [] for node in nodes}
    for link in links:
        sources[link[1]].append(link)
    roots = [node for node in nodes if keep_dead_nodes or node < FIRST_HIDDEN_ROW]
    order = evaluation_order(roots, sources)
    hidden = [node for node in order if node >= FIRST_HIDDEN_ROW]
    rows = {node: row for row, node in enumerate(hidden, FIRST_HIDDEN_ROW)}
    row_count = FIRST_HIDDEN_ROW + len(hidden)

    flat_links: list[tuple[int, float]] = []
    flat_nodes, is_recurrent = [], False
    for node in order:
        flat_nodes.append((rows.get(node, node), *nodes[node], len(flat_links)))
        for link in sources[node]:
            source, _, is_delayed = link
            flat_links.append((rows.get(source, source) + is_delayed * row_count, links[link]))
            is_recurrent |= is_delayed
        flat_links.append((END_OF_LINKS, 0.0))
    tables = np.array(flat_nodes, NODE), np.array(flat_links, LINK)
    return Network(inputs, *tables, row_count, is_recurrent), rows
