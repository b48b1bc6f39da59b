"""Kind `packing`: the least d^ℓ·‖T_S − T_S′‖² over r-subsets S ≠ S′ of some ±1 vectors.

It is the least xᵀKx, with K = (⟨v_i, v_j⟩^ℓ), over x in {0, ±1}^n with k entries of each sign. The subsets attain it.
k = 1 is read off K; larger k are ruled out by the largest entry of K, or else by replaying an enumeration.
proofs/prop_2_4.md has the argument.
"""

import re
from collections.abc import Collection
from functools import cache
from itertools import combinations
from math import gcd
from typing import NamedTuple

from flint import fmpz, fmpz_mat

from . import limits
from .designs import positions, read_order
from .fields import Established, Json, brief, count, integer, listing, record, require, require_equal


class Gram:
    """K. The bits of a row are its minus signs, so an entry depends only on how many bits of two rows differ."""

    def __init__(self, rows: Json, order: int) -> None:
        require(isinstance(rows, list) and len(rows) >= 2, "expected a list of at least two rows")
        require(all(isinstance(row, str) for row in rows), "a row is not all + and -")
        distinct = set(rows)
        require(all(re.fullmatch("[-+]+", row) for row in distinct), "a row is not all + and -")
        require(len(set(map(len, distinct))) == 1, "the rows differ in length")
        self.size = len(rows)
        self.dim = len(rows[0])
        bits_of = {row: int(row.replace("+", "0").replace("-", "1"), 2) for row in distinct}
        self.bits = [bits_of[row] for row in rows]
        self.at_distance = cache(lambda distance: (self.dim - 2 * distance) ** order)
        self.diagonal = self.at_distance(0)

    def entry(self, i: int, j: int) -> int:
        return self.at_distance((self.bits[i] ^ self.bits[j]).bit_count())

    def occurring(self, rows: list[int]) -> set[int]:
        """The entries off the diagonal, among these rows."""
        distances = {(a ^ b).bit_count() for a, b in combinations([self.bits[i] for i in rows], 2)}
        return set(map(self.at_distance, distances))

    def form(self, plus: Collection[int], minus: Collection[int]) -> int:
        """xᵀKx for the x that is +1 and −1 on these rows."""
        x = dict.fromkeys(plus, 1) | dict.fromkeys(minus, -1)
        return sum(x[i] * x[j] * self.entry(i, j) for i in x for j in x)


class Factor(NamedTuple):
    """Whenever Σx = 0, scale·xᵀKx/D ≥ ‖Lx‖² + shift·‖x‖². D is the diagonal of K, and x is in the order `rows`."""

    rows: list[int]
    lower: list[list[int]]  # the rows of L, up to the diagonal
    scale: int
    shift: int


def first_open_size(gram: Gram, claimed: int, most: int) -> int | None:
    """The least k that the entries of K do not rule out, if there is one."""
    everyone = list(range(gram.size))
    entries = gram.occurring(everyone)
    require(2 * (gram.diagonal - max(entries)) >= claimed, "swapping one row for another gives a smaller distance")
    if most > 1 and -gram.diagonal in entries:
        # Two powers that cancel can balance any two others, and otherwise act as one row.
        first, second = next(pair for pair in combinations(everyone, 2) if gram.entry(*pair) == -gram.diagonal)
        everyone.remove(second)
        entries = gram.occurring(everyone)
        everyone.remove(first)
        smallest = 2 * (gram.diagonal + min(gram.occurring(everyone)))
        require(smallest >= claimed, "two opposite rows against two others give a smaller distance")
    largest = max(map(abs, entries))
    for k in range(2, most + 1):
        if 2 * k * (gram.diagonal - (2 * k - 1) * largest) < claimed:
            return k
    return None


def read_factor(gram: Gram, search: Json) -> Factor:
    """The certificate gives L. The shift that makes the inequality true is computed here."""
    rows, scale, penalty, triangle = record(search, "rows", "scale", "penalty", "factor")
    size = count(gram.size, 2, limits.PACKING_SEARCH_ROWS)
    rows = positions(rows, size)
    scale = int(integer(scale))
    penalty = int(integer(penalty))
    lower = listing(triangle, lambda row: [int(entry) for entry in listing(row, integer)], size)
    require(len(rows) == size and scale > 0, "the search needs an order of all rows and a positive scale")
    require(all(len(row) == t + 1 for t, row in enumerate(lower)), "the factor is not lower triangular")

    # By Gershgorin, scale·K/D + penalty − LᵀL ⪰ shift; rounding an entry down changes it by less than 1.
    square = fmpz_mat([row + [0] * (size - len(row)) for row in lower])
    rounded = fmpz_mat([[gram.entry(i, j) * scale // gram.diagonal + penalty for j in rows] for i in rows])
    remainder = (rounded - square.transpose() * square).tolist()
    margin = min(row[t] + abs(row[t]) - sum(map(abs, row)) for t, row in enumerate(remainder))
    return Factor(rows, lower, scale, shift=int(margin) - size)


def room_by_size(gram: Gram, factor: Factor, claimed: int, least: int, most: int) -> list[int]:
    """For each k, the most that ‖Lx‖² can be if xᵀKx < `claimed` and x has k or more entries of each sign."""
    step = gcd(*(2 * (gram.diagonal - entry) for entry in gram.occurring(factor.rows)))  # divides every value
    next_smaller = (claimed - 1) // step * step
    budget = next_smaller * factor.scale // gram.diagonal
    room = []
    for k in range(most + 1):
        roomiest_size = max(k, least) if factor.shift >= 0 else most
        room.append(budget - 2 * factor.shift * roomiest_size)
    return [*room, -1]  # there is none for more than `most`


def replay(gram: Gram, claimed: int, least: int, most: int, search: Json) -> None:
    """No x with between `least` and `most` entries of each sign has xᵀKx < `claimed`."""
    factor = read_factor(gram, search)
    room = room_by_size(gram, factor, claimed, least, most)
    lower = factor.lower
    # A node lists the positions with +1 and with −1, the next position, and the sum of squares before that.
    stack: list[tuple[tuple[int, ...], tuple[int, ...], int, int]] = [((), (), 0, 0)]
    steps = 0
    while stack:
        plus, minus, start, spent = stack.pop()
        steps += gram.size - start
        require(steps <= limits.PACKING_STEPS, "the enumeration is too long to replay")
        room_here = room[max(len(plus), len(minus))]
        room_with_plus = room[max(len(plus) + 1, len(minus))]
        room_with_minus = room[max(len(plus), len(minus) + 1)]
        for t in range(start, gram.size):
            row = lower[t]
            entry = sum(map(row.__getitem__, plus)) - sum(map(row.__getitem__, minus))  # of Lx, if x_t = 0
            cost = spent + (entry + row[t]) ** 2
            if cost <= room_with_plus:
                stack.append(((*plus, t), minus, t + 1, cost))
            cost = spent + (entry - row[t]) ** 2
            if plus and cost <= room_with_minus:  # −x gives what x gives, so the first sign is +
                stack.append((plus, (*minus, t), t + 1, cost))
            spent += entry * entry
            if spent > room_here:
                break
        else:  # there is room for x with no further nonzero entry
            if len(plus) == len(minus) >= least:
                value = gram.form([factor.rows[t] for t in plus], [factor.rows[t] for t in minus])
                require(value >= claimed, "the enumeration finds a smaller distance")


def check(instance: Json, claim: Json, evidence: Json) -> Established:
    rows, order, rank = record(instance, "rows", "order", "rank")
    gram = Gram(rows, read_order(order))
    rank = count(rank, 1, gram.size - 1)
    claimed, subsets = record(claim, "min_distance_squared_scaled", "subsets")
    first, second = listing(subsets, lambda subset: set(positions(subset, gram.size)), 2)
    require(len(first) == len(second) == rank and first != second, "expected two different subsets of the given size")
    require(len(first - second) <= limits.PACKING_ROWS, "the subsets differ in too many rows to check")
    attained = gram.form(first - second, second - first)
    require_equal("the distance of the subsets", integer(claimed), fmpz(attained))
    (search,) = record(evidence, "search")
    if attained > 0:  # no distance is below 0, so only a positive one needs the other pairs of rows
        require(gram.size <= limits.PACKING_ROWS, f"more than {limits.PACKING_ROWS:,} rows are too many to check")
        most = min(rank, gram.size - rank)
        least = first_open_size(gram, attained, most)
        if least is not None:
            replay(gram, attained, least, most, search)
    sentence = (
        f"Over all pairs of {rank}-subsets of these {gram.size} vectors in dimension {gram.dim}, at order {order}, "
        f"the least d^ℓ·‖T_S − T_S′‖² is {brief(attained)}, and the listed subsets attain it."
    )
    return Established("proved", sentence)
