"""Multi-indices. A symmetric tensor of order ℓ has one entry T_α for each α in N^d with |α| = ℓ."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import combinations_with_replacement

Alpha = tuple[int, ...]


def entry_count(dim: int, order: int) -> int:
    """N*, the dimension of the space of symmetric tensors."""
    return math.comb(dim + order - 1, order) if order else 1


def exponent_of(index: Iterable[int], dim: int) -> Alpha:
    """How often each coordinate occurs in an index (i_1, …, i_ℓ)."""
    alpha = [0] * dim
    for coordinate in index:
        alpha[coordinate] += 1
    return tuple(alpha)


def exponents(dim: int, order: int) -> list[Alpha]:
    """
    >>> exponents(2, 2)
    [(2, 0), (1, 1), (0, 2)]
    """
    return [exponent_of(index, dim) for index in combinations_with_replacement(range(dim), order)]


def multinomial(alpha: Iterable[int]) -> int:
    """N_α, the number of indices with exponent α."""
    parts = [part for part in alpha if part]
    return math.factorial(sum(parts)) // math.prod(map(math.factorial, parts))


def placements(items: tuple[object, ...], places: int) -> int:
    """The number of ways to put a multiset into distinct places, at most one item in each."""
    return math.perm(places, len(items)) // math.prod(map(math.factorial, Counter(items).values()))


def partitions(total: int, parts: int, largest: int | None = None) -> Iterator[Alpha]:
    """The partitions of `total` into at most `parts` parts, each in falling order."""
    if total == 0:
        yield ()
    elif parts > 0:
        highest = min(total, largest or total)
        lowest = (total + parts - 1) // parts  # the first part is at least the mean
        for first in range(highest, lowest - 1, -1):
            for rest in partitions(total - first, parts - 1, first):
                yield (first, *rest)


def largest_dimension(dim: int, order: int, entries: int) -> int:
    """The largest d′ ≤ dim at which a symmetric tensor has at most `entries` entries, or else 1."""
    return max(d for d in range(1, min(dim, entries) + 1) if d == 1 or entry_count(d, order) <= entries)
