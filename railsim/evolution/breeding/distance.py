"""neat-python's genetic distance, from one genome to a whole population at once."""

from collections.abc import Sequence

import numpy as np

from railsim.evolution.breeding.genome import Genome
from railsim.sim.compiler.records import Floats, Table
from railsim.sim.network.wiring import gene_tables

WEIGHT_COEFFICIENT = 0.5


class _GeneTable:
    """One kind of gene, across many genomes. A gene has a weight, and perhaps a kind."""

    def __init__(self, keys: Table, counts: Table, weights: Floats, kinds: Table | None) -> None:
        distinct, self._gene = np.unique(keys, return_inverse=True)
        self._distinct_count, self._counts, self._ends = len(distinct), counts, counts.cumsum()
        self._owner = np.repeat(np.arange(len(counts)), counts)
        self._weights, self._kinds = weights.copy(), kinds

    def distances_from(self, index: int) -> Floats:
        count = self._counts[index]
        own = np.arange(self._ends[index] - count, self._ends[index])
        own_place = np.full(self._distinct_count, -1)
        own_place[self._gene[own]] = own
        mine = own_place[self._gene]
        gaps = np.abs(self._weights[mine] - self._weights)
        if self._kinds is not None:
            gaps += self._kinds[mine] != self._kinds
        # Each shared gene takes back the two that it would have added as a disjoint one in each.
        saving = (mine >= 0) * (2 - WEIGHT_COEFFICIENT * gaps)
        saved = np.bincount(self._owner, saving, len(self._counts))
        distances: Floats = (self._counts + count - saved) / np.maximum(self._counts, max(1, count))
        return distances


class Distances:
    def __init__(self, genomes: Sequence[Genome]) -> None:
        nodes, links, node_counts, link_counts = gene_tables([each.packed for each in genomes])
        link_keys = ((links["is_delayed"] << 31 | links["source"]) << 31) | links["target"]
        self._nodes = _GeneTable(nodes["node"], node_counts, nodes["bias"], nodes["activation"])
        self._links = _GeneTable(link_keys, link_counts, links["weight"], None)

    def from_genome(self, index: int) -> Floats:
        return self._nodes.distances_from(index) + self._links.distances_from(index)
