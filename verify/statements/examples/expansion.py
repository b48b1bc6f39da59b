"""The sums of (36) to (40), written out entry by entry on small vectors, and again from inner products."""

import random
from collections.abc import Sequence
from functools import cache
from itertools import permutations, product
from typing import Any

from flint import fmpq

from verify.maths.tensors.symmetric import dot, network
from verify.statements.examples import dense

Vectors = Sequence[Sequence[int]]


class Expansion:
    """The sums of (36) to (40) for two lists of k vectors, entry by entry and from inner products."""

    def __init__(self, q: Vectors, r: Vectors, order: int) -> None:
        self.q = q
        self.r = r
        self.order = order
        self.unit = fmpq(len(q[0]) ** order)
        self.Q = dense.sum_of_powers(network(order, [(1, v) for v in q]))
        self.R = dense.sum_of_powers(network(order, [(1, v) for v in r]))
        self.distance = sum((self.Q[index] - self.R[index]) ** 2 for index in self.Q) / self.unit
        self.witness = {"q": q, "r": r, "order": order}

    def entrywise(self, left: dense.Dense, right: dense.Dense) -> fmpq:
        return dense.inner(left, right) / self.unit

    def powers(self, pairs: Any, times: int = 1) -> fmpq:
        """Σ ⟨v, w⟩^(times·ℓ) for unit vectors."""
        return sum(((dot(v, w) ** self.order / self.unit) ** times for v, w in pairs), fmpq(0))

    def within(self, vectors: Vectors, times: int = 1) -> fmpq:
        """Over the ordered pairs of different vectors of one list."""
        return self.powers(permutations(vectors, 2), times)

    def across(self) -> fmpq:
        """Over the pairs of one vector from each list."""
        return self.powers(product(self.q, self.r))


@cache
def expansions() -> list[Expansion]:
    generator = random.Random(0)

    def vectors(k: int, dim: int) -> Vectors:
        return [generator.choices((1, -1), k=dim) for _ in range(k)]

    return [Expansion(vectors(k, d), vectors(k, d), order) for d, order, k in product((2, 3), (1, 2, 3), (1, 2, 3))]
