"""Counterbalancing: which participant meets the conditions in which order."""

from collections import Counter
from collections.abc import Iterable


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


def least_used_order(order_count: int, used: Iterable[int]) -> int:
    """Orders are numbered from 1. A withdrawal frees its order for the next participant."""
    uses = Counter(used)
    return min(range(1, order_count + 1), key=uses.__getitem__)
