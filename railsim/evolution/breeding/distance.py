"""neat-python's genetic distance, from one genome to a whole population at once."""

from collections.abc import Sequence

import numpy as np

from railsim.evolution.breeding.genome import Genome
from railsim.sim.compiler.records import Floats, Table
from railsim.sim.network.likeness import measure_likeness
from railsim.sim.network.wiring import gene_tables


class _GeneTable:
    """Nodes, or links, across many genomes."""

    def __init__(self, keys: Table, counts: Table, weights: Floats, kinds: Table) -> None:
        distinct, self._genes = np.unique(keys, return_inverse=True)
        self._distinct_count, self._counts, self._ends = len(distinct), counts, counts.cumsum()
        self._values = weights.copy(), kinds.astype(np.int64)

    def distances_from(self, index: int) -> Floats:
        count = self._counts[index]
        own = np.arange(self._ends[index] - count, self._ends[index])
        places, likeness = np.full(self._distinct_count, -1), np.empty(len(self._counts))
        places[self._genes[own]] = own
        measure_likeness(self._genes, self._ends, *self._values, places, likeness)
        larger = np.maximum(self._counts, max(1, count))
        distances: Floats = (self._counts + count - likeness) / larger
        return distances


class Distances:
    def __init__(self, genomes: Sequence[Genome]) -> None:
        nodes, links, node_counts, link_counts = gene_tables([each.packed for each in genomes])
        link_keys = ((links["is_delayed"] << 31 | links["source"]) << 31) | links["target"]
        self._nodes = _GeneTable(nodes["node"], node_counts, nodes["bias"], nodes["activation"])
        self._links = _GeneTable(link_keys, link_counts, links["weight"], links["is_delayed"])

    def from_genome(self, index: int) -> Floats:
        return self._nodes.distances_from(index) + self._links.distances_from(index)
