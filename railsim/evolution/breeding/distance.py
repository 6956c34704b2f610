"""neat-python's genetic distance, from one genome to a whole population at once."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from railsim.evolution.breeding.genome import Genome
from railsim.sim.compiler.records import Floats

WEIGHT_COEFFICIENT = 0.5


class _GeneTable:
    """One kind of gene, across many genomes."""

    def __init__(self, keys: list[object], counts: list[int], values: Floats) -> None:
        numbers: dict[object, int] = {}
        self._gene = np.fromiter(
            map(numbers.setdefault, keys, range(len(keys))), np.intp, len(keys)
        )
        self._counts = np.array(counts)
        self._ends = np.cumsum(self._counts)
        self._owner = np.repeat(np.arange(len(counts)), self._counts)
        self._values = values

    def distances_from(self, index: int) -> Floats:
        own = slice(self._ends[index] - self._counts[index], self._ends[index])
        own_place = np.full(len(self._gene), -1)
        own_place[self._gene[own]] = np.arange(own.start, own.stop)
        shared = np.flatnonzero(own_place[self._gene] >= 0)
        mine, theirs = self._values[own_place[self._gene[shared]]], self._values[shared]
        gaps = np.abs(mine[:, -1] - theirs[:, -1]) + (mine[:, :-1] != theirs[:, :-1]).sum(axis=1)
        # Each shared gene takes back the two that it would have added as a disjoint one in each.
        saved = np.bincount(self._owner[shared], 2 - WEIGHT_COEFFICIENT * gaps, len(self._counts))
        larger = np.maximum(self._counts, max(1, self._counts[index]))
        distances: Floats = (self._counts + self._counts[index] - saved) / larger
        return distances


class Distances:
    def __init__(self, genomes: Sequence[Genome]) -> None:
        nodes, links = [genome.nodes for genome in genomes], [genome.links for genome in genomes]
        node_values = chain.from_iterable(chain.from_iterable(genes.values() for genes in nodes))
        link_values = chain.from_iterable(genes.values() for genes in links)
        self._tables = [
            _GeneTable(
                list(chain.from_iterable(genes)),
                [len(each) for each in genes],
                np.fromiter(values, np.float64).reshape(-1, width),
            )
            for genes, values, width in ((nodes, node_values, 2), (links, link_values, 1))
        ]

    def from_genome(self, index: int) -> Floats:
        nodes, links = self._tables
        return nodes.distances_from(index) + links.distances_from(index)
