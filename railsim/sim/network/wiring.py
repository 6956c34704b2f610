"""Turns lists of nodes and links into the evaluator's flat arrays."""

from collections.abc import Mapping, Sequence
from struct import Struct
from typing import NamedTuple

import numpy as np

from railsim.sim.compiler.kernel import entry_point, kernel
from railsim.sim.compiler.records import Table, new_table
from railsim.sim.driver.sensors import Sensor
from railsim.sim.network.evaluator import END_OF_LINKS, FIRST_HIDDEN_ROW, INPUT, LINK, NODE, Network

NodeSpec = tuple[int, float]
"""Activation and bias."""
LinkSpec = tuple[int, int, bool]
"""Source node, target node, and whether the link carries the previous tick's value.

Sensors and outputs are numbered by their rows, and hidden nodes by any higher 32-bit numbers.
"""

NODE_GENE = np.dtype((np.record, [("node", "i4"), ("activation", "i4"), ("bias", "f8")]))
LINK_GENE = np.dtype(
    (np.record, [("source", "i4"), ("target", "i4"), ("is_delayed", "i8"), ("weight", "f8")])
)
_pack_node, _pack_link = Struct("=iid").pack, Struct("=iiqd").pack


class PackedGenes(NamedTuple):
    """One network's NODE_GENE and LINK_GENE records, as bytes, which are the quickest to join."""

    nodes: bytes
    links: bytes


class GeneTables(NamedTuple):
    """Many networks' genes, end to end."""

    nodes: Table
    links: Table
    node_counts: Table
    link_counts: Table


class Networks(NamedTuple):
    """Many wired networks, end to end. They give a delayed link the same second block of rows."""

    nodes: Table
    links: Table
    first_nodes: Table  # each network's, and then the end of the last
    first_links: Table
    row_count: int


class _Row:
    """What wiring knows of the node that has a row."""

    network: int = -1
    node: int
    depth: int
    is_live: bool
    link_count: int
    next_link: int


def wire_inputs(ranges: Mapping[str, tuple[float, float]]) -> Table:
    rows = [(Sensor[name].value, low, 1 / (high - low)) for name, (low, high) in ranges.items()]
    return np.array(rows, INPUT)


def pack_genes(nodes: Mapping[int, NodeSpec], links: Mapping[LinkSpec, float]) -> PackedGenes:
    return PackedGenes(
        b"".join([_pack_node(node, kind, bias) for node, (kind, bias) in nodes.items()]),
        b"".join([_pack_link(a, b, delay, weight) for (a, b, delay), weight in links.items()]),
    )


def genes_in(network: Network) -> PackedGenes:
    """Genes that wire into the same network again."""
    nodes, links = network.nodes, network.links
    node_genes, link_genes = np.empty(len(nodes), NODE_GENE), np.empty(len(links), LINK_GENE)
    node_genes[:] = nodes[["row", "activation", "bias"]]
    is_end = links["source"] == END_OF_LINKS
    link_genes["is_delayed"], link_genes["source"] = divmod(links["source"], network.row_count)
    link_genes["target"] = nodes["row"][is_end.cumsum() - is_end]
    link_genes["weight"] = links["weight"]
    return PackedGenes(node_genes.tobytes(), link_genes[~is_end].tobytes())


def gene_tables(genes: Sequence[PackedGenes]) -> GeneTables:
    nodes, links = zip(*genes, strict=True)
    return GeneTables(
        np.frombuffer(bytearray().join(nodes), NODE_GENE),
        np.frombuffer(bytearray().join(links), LINK_GENE),
        np.array([len(each) // NODE_GENE.itemsize for each in nodes]),
        np.array([len(each) // LINK_GENE.itemsize for each in links]),
    )


class Wiring:
    """Wires networks one after another, into room that is set aside at the start."""

    def __init__(self, most_networks: int, most_genes: int, hidden_rows: int) -> None:
        self.count = 0
        self.rows = new_table(_Row, FIRST_HIDDEN_ROW + hidden_rows)
        tables = np.empty(most_genes, NODE), np.empty(most_genes, LINK)
        first_nodes, first_links = np.zeros((2, most_networks + 1), np.int64)
        self.networks = Networks(*tables, first_nodes, first_links, len(self.rows))

    def add(self, genes: Sequence[PackedGenes], *, keep_dead_nodes: bool = False) -> int:
        """Wire as many as there is room for, and say how many. Undelayed links form no cycle."""
        added = _wire_all(gene_tables(genes), self.networks, self.count, self.rows, keep_dead_nodes)
        self.count += added
        return added

    def network(self, index: int, inputs: Table) -> Network:
        nodes, links, first_nodes, first_links, row_count = self.networks
        sources = links["source"][first_links[index] : first_links[index + 1]]
        is_recurrent = bool(((sources >= row_count) & (sources != END_OF_LINKS)).any())
        own_nodes = nodes[first_nodes[index] : first_nodes[index + 1]]
        return Network(inputs, own_nodes, links[: first_links[index + 1]], row_count, is_recurrent)


def wire(
    inputs: Table,
    nodes: Mapping[int, NodeSpec],
    links: Mapping[LinkSpec, float],
    *,
    keep_dead_nodes: bool = False,
) -> tuple[Network, dict[int, int]]:
    """One network, and each hidden node's row in it."""
    wiring = Wiring(1, len(nodes) + len(links), sum(node >= FIRST_HIDDEN_ROW for node in nodes))
    wiring.add([pack_genes(nodes, links)], keep_dead_nodes=keep_dead_nodes)
    hidden = enumerate(wiring.rows["node"][FIRST_HIDDEN_ROW:].tolist(), FIRST_HIDDEN_ROW)
    return wiring.network(0, inputs), {node: row for row, node in hidden}


@entry_point
def _wire_all(genes: GeneTables, wired: Networks, first: int, rows: Table, keep_dead: bool) -> int:
    """The genes are used up, since their nodes' numbers are replaced by rows."""
    node_end = link_end = 0
    for added in range(len(genes.node_counts)):
        index = first + added
        node_start, node_end = node_end, node_end + genes.node_counts[added]
        link_start, link_end = link_end, link_end + genes.link_counts[added]
        nodes, links = genes.nodes[node_start:node_end], genes.links[link_start:link_end]
        room = len(wired.links) - wired.first_links[index]
        if index + 1 == len(wired.first_nodes) or len(nodes) + len(links) > room:
            return added
        _give_rows(nodes, links, rows, index, keep_dead)
        _trace_depths(links, rows, len(nodes))
        _lay_out(nodes, links, rows, wired, index)
    return len(genes.node_counts)


@kernel
def _give_rows(nodes: Table, links: Table, rows: Table, network: int, keep_dead: bool) -> None:
    for index in range(len(nodes)):
        gene = nodes[index]
        row = _row_of(gene.node, rows, network)
        rows[row].network, rows[row].node = network, gene.node
        rows[row].depth = rows[row].link_count = 0
        rows[row].is_live = keep_dead or row < FIRST_HIDDEN_ROW
        gene.node = row
    for index in range(len(links)):
        link = links[index]
        link.source = _row_of(link.source, rows, network)
        link.target = _row_of(link.target, rows, network)
        rows[link.target].link_count += 1


@kernel
def _row_of(node: int, rows: Table, network: int) -> int:
    """A hidden node's number picks its row unless that is taken, so kin mostly agree on rows."""
    if node < FIRST_HIDDEN_ROW:
        return node
    hidden_rows = len(rows) - FIRST_HIDDEN_ROW
    for step in range(hidden_rows):
        row = FIRST_HIDDEN_ROW + (node - FIRST_HIDDEN_ROW + step) % hidden_rows
        if rows[row].network != network or rows[row].node == node:
            return row
    return FIRST_HIDDEN_ROW  # never reached by a network that has no loose ends


@kernel
def _trace_depths(links: Table, rows: Table, node_count: int) -> None:
    """Put each node deeper than its undelayed sources, and find those that reach an output."""
    for _ in range(node_count):
        has_changed = False
        for index in range(len(links)):
            link = links[index]
            source, target = rows[link.source], rows[link.target]
            if source.network == target.network:  # or else it is a sensor
                if target.is_live and not source.is_live:
                    source.is_live = has_changed = True
                if not link.is_delayed and target.depth <= source.depth:
                    target.depth, has_changed = source.depth + 1, True
        if not has_changed:
            break


@kernel
def _lay_out(nodes: Table, links: Table, rows: Table, wired: Networks, network: int) -> None:
    """Layer by layer, so that the processor can work on neighbours at the same time."""
    start = end = wired.first_nodes[network]
    link_end = wired.first_links[network]
    for index in range(len(nodes)):
        gene = nodes[index]
        row = rows[gene.node]
        if row.is_live:
            rank, place = row.depth * len(rows) + gene.node, end
            while place > start and wired.nodes[place - 1].rank > rank:
                wired.nodes[place] = wired.nodes[place - 1]
                place -= 1
            node = wired.nodes[place]
            node.row, node.activation, node.bias = gene.node, gene.activation, gene.bias
            node.rank = rank
            end += 1
    for index in range(start, end):
        row = rows[wired.nodes[index].row]
        wired.nodes[index].first_link = row.next_link = link_end
        link_end += row.link_count + 1
        wired.links[link_end - 1].source, wired.links[link_end - 1].weight = END_OF_LINKS, 0.0
    for index in range(len(links)):
        gene = links[index]
        row = rows[gene.target]
        if row.is_live:
            wired.links[row.next_link].source = gene.source + gene.is_delayed * len(rows)
            wired.links[row.next_link].weight = gene.weight
            row.next_link += 1
    wired.first_nodes[network + 1], wired.first_links[network + 1] = end, link_end
