"""Counterbalancing: who meets the conditions in which order, and on which routes."""

import itertools
import random
from collections import Counter
from collections.abc import Iterable, Sequence

Seeds = tuple[tuple[int, ...], ...]
"""A condition's routes. For each repeat: one, or else one for each place in the order."""


def balanced_orders(conditions: int) -> list[tuple[int, ...]]:
    """Williams's Latin square: each condition takes each place, and follows each other, equally.

    An odd number of conditions needs the square and its mirror image. Each mirrored row comes
    after the whole square, so that places are already balanced half way through.
    """
    zigzag = [(place + 1) // 2 if place % 2 else -(place // 2) for place in range(conditions)]
    rows = [tuple((first + step) % conditions for step in zigzag) for first in range(conditions)]
    if conditions % 2 and conditions > 1:
        rows += [row[::-1] for row in rows]
    return rows


def allot_seeds(
    pinned: Sequence[int | None], first: int, places: int, repeats: int, taken: Iterable[int]
) -> list[Seeds]:
    """For each condition. Those that are not pinned to a seed take the route of their place.

    The Latin square then gives each of them each route equally often. No repeat reuses a route.
    """
    used = {*taken, *(seed for seed in pinned if seed is not None)}

    def fresh(start: int) -> int:
        used.add(seed := next(seed for seed in itertools.count(start) if seed not in used))
        return seed

    by_place = tuple(fresh(first) for _ in range(places * (None in pinned)))
    rounds = [[by_place if seed is None else (seed,) for seed in pinned]]
    while len(rounds) < repeats:
        following = {seed: fresh(seed) for seed in sorted(set().union(*rounds[-1]))}
        rounds.append([tuple(following[seed] for seed in seeds) for seeds in rounds[-1]])
    return list(zip(*rounds, strict=True))


def next_order(orders_by_group: Sequence[Sequence[int]], used: Iterable[int]) -> int:
    """The least used order of the smallest group. A withdrawal frees its order.

    A tie between groups is settled by lot, so that nobody can foresee or steer who gets which.
    """
    uses = Counter(used)
    lots = random.SystemRandom()
    orders = min(orders_by_group, key=lambda own: (sum(uses[n] for n in own), lots.random()))
    return min(orders, key=uses.__getitem__)
