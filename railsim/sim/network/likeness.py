"""How much one network's genes have in common with those of many others."""

from railsim.sim.compiler.kernel import entry_point
from railsim.sim.compiler.records import Floats, Table

WEIGHT_COEFFICIENT = 0.5


@entry_point
def measure_likeness(
    genes: Table, ends: Table, weights: Floats, kinds: Table, places: Table, likeness: Floats
) -> None:
    """The networks' genes lie end to end, and `places[gene]` is the one's own copy, or -1.

    Each shared gene takes back the 2 that it would add to a distance as a disjoint one in each.
    """
    for network in range(len(ends)):
        total = 0.0
        for index in range(ends[network - 1] if network else 0, ends[network]):
            own = places[genes[index]]
            if own >= 0:
                gap = abs(weights[own] - weights[index]) + (kinds[own] != kinds[index])
                total += 2 - WEIGHT_COEFFICIENT * gap
        likeness[network] = total
