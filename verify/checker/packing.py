"""Kind `packing`: the least d^ℓ·‖T_S − T_S′‖² over r-subsets S ≠ S′ of some ±1 vectors.

It is the least xᵀKx, with K = (⟨v_i, v_j⟩^ℓ), over x in {0, ±1}^n with k entries of each sign. The subsets attain it.
k = 1 is read off K; larger k are ruled out by the largest entry of K, or else by replaying an enumeration.
proofs/prop_2_4.md has the argument.
"""

import re
from functools import cache
from itertools import combinations
from math import gcd
from typing import Any

from flint import fmpz, fmpz_mat

from .designs import ORDER, positions
from .fields import Established, brief, count, integer, listing, record, require, require_equal

ROWS, SEARCH_ROWS, STEPS = 100_000, 6_000, 10**10


class Gram:
    def __init__(self, rows: Any, order: int) -> None:
        require(isinstance(rows, list) and 2 <= len(rows) <= ROWS, "expected a list of at least two rows")
        require(all(isinstance(row, str) and re.fullmatch("[-+]+", row) for row in rows), "a row is not all + and -")
        require(len(set(map(len, rows))) == 1, "the rows differ in length")
        self.size, self.dim = len(rows), len(rows[0])
        self.bits = [int(row.replace("+", "0").replace("-", "1"), 2) for row in rows]
        self.at_distance = cache(lambda distance: (self.dim - 2 * distance) ** order)
        self.diagonal = self.at_distance(0)

    def entry(self, i: int, j: int) -> int:
        return self.at_distance((self.bits[i] ^ self.bits[j]).bit_count())

    def occurring(self, rows: list[int]) -> set[int]:
        """The entries off the diagonal, among these rows."""
        distances = {(a ^ b).bit_count() for a, b in combinations([self.bits[i] for i in rows], 2)}
        return set(map(self.at_distance, distances))

    def form(self, x: dict[int, int]) -> int:
        return sum(x[i] * x[j] * self.entry(i, j) for i in x for j in x)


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
    return next((k for k in range(2, most + 1) if 2 * k * (gram.diagonal - (2 * k - 1) * largest) < claimed), None)


def replay(gram: Gram, claimed: int, least: int, most: int, search: Any) -> None:
    """No x with between `least` and `most` entries of each sign has xᵀKx < `claimed`."""
    rows, scale, penalty, triangle = record(search, "rows", "scale", "penalty", "factor")
    size, rows = count(gram.size, 2, SEARCH_ROWS), positions(rows, gram.size)
    scale, penalty = int(integer(scale)), int(integer(penalty))
    factor = listing(triangle, lambda row: [int(entry) for entry in listing(row, integer)], size)
    require(len(rows) == size and scale > 0, "the search needs an order of all rows and a positive scale")
    require(all(len(row) == t + 1 for t, row in enumerate(factor)), "the factor is not lower triangular")

    # By Gershgorin, scale·K/D + penalty − LᵀL ⪰ shift; rounding an entry down changes it by less than 1.
    lower = fmpz_mat([row + [0] * (size - len(row)) for row in factor])
    rounded = fmpz_mat([[gram.entry(i, j) * scale // gram.diagonal + penalty for j in rows] for i in rows])
    remainder = (rounded - lower.transpose() * lower).tolist()
    shift = int(min(row[t] + abs(row[t]) - sum(map(abs, row)) for t, row in enumerate(remainder))) - size
    step = gcd(*(2 * (gram.diagonal - entry) for entry in gram.occurring(rows)))  # divides every value
    budget = (claimed - 1) // step * step * scale // gram.diagonal
    room = [budget - 2 * shift * (max(k, least) if shift >= 0 else most) for k in range(most + 1)] + [-1]

    # A node lists the positions with +1 and with −1, the next position, and the sum of squares before that.
    stack: list[tuple[tuple[int, ...], tuple[int, ...], int, int]] = [((), (), 0, 0)]
    steps = 0
    while stack:
        plus, minus, start, spent = stack.pop()
        steps += size - start
        require(steps <= STEPS, "the enumeration is too long to replay")
        here = room[max(len(plus), len(minus))]
        with_plus, with_minus = room[max(len(plus) + 1, len(minus))], room[max(len(plus), len(minus) + 1)]
        for t in range(start, size):
            row = factor[t]
            entry = sum(map(row.__getitem__, plus)) - sum(map(row.__getitem__, minus))
            if (cost := spent + (entry + row[t]) ** 2) <= with_plus:
                stack.append(((*plus, t), minus, t + 1, cost))
            if plus and (cost := spent + (entry - row[t]) ** 2) <= with_minus:  # −x gives what x gives
                stack.append((plus, (*minus, t), t + 1, cost))
            if (spent := spent + entry * entry) > here:
                break
        else:
            if len(plus) == len(minus) >= least:
                x = {rows[t]: 1 for t in plus} | {rows[t]: -1 for t in minus}
                require(gram.form(x) >= claimed, "the enumeration finds a smaller distance")


def check(instance: Any, claim: Any, evidence: Any) -> Established:
    rows, order, rank = record(instance, "rows", "order", "rank")
    gram = Gram(rows, count(order, 1, ORDER))
    most = min(count(rank, 1, gram.size - 1), gram.size - rank)
    claimed, subsets = record(claim, "min_distance_squared_scaled", "subsets")
    first, second = listing(subsets, lambda subset: set(positions(subset, gram.size)), 2)
    require(len(first) == len(second) == rank and first != second, "expected two different subsets of the given size")
    attained = gram.form(dict.fromkeys(first - second, 1) | dict.fromkeys(second - first, -1))
    require_equal("the distance of the subsets", integer(claimed), fmpz(attained))
    (search,) = record(evidence, "search")
    if attained > 0 and (least := first_open_size(gram, attained, most)) is not None:
        replay(gram, attained, least, most, search)
    return "proved", (
        f"Over all pairs of {rank}-subsets of these {gram.size} vectors in dimension {gram.dim}, at order {order}, "
        f"the least d^ℓ·‖T_S − T_S′‖² is {brief(attained)}, and the listed subsets attain it."
    )
