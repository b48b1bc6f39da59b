"""The two sides of Proposition 4.7 as a few small pencils whose size does not depend on d.

Both E⟨T, X^⊗ℓ⟩² and ‖T‖² are unchanged by permuting coordinates, so each eigenvalue shows on the polynomials
⟨T, x^⊗ℓ⟩ that have the symmetry of some Young diagram with d cells: alternating in each column, and unchanged by
swapping columns of one height. proofs/prop_4_7.md has the argument.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

from flint import fmpq, fmpz_mat

from verify.clock import progress
from verify.exact.pencil import Pencil
from verify.exact.rationals import cleared
from verify.maths.laws.determinants import hankel_minor
from verify.maths.laws.diagrams import EMPTY_CELL, Columns, Filling, Shape, diagrams
from verify.maths.tensors.indices import multinomial, placements


class OrbitPairing:
    """Expectations of products of sums over orbits, found by counting and not by listing the orbits."""

    def __init__(self, moments: Sequence[fmpq]) -> None:
        # E of a product of two determinants is k! times a minor of the Hankel matrix (Andréief's identity).
        self._minor = cache(lambda left, right: hankel_minor(moments, left, right))
        self._placements = cache(placements)
        self._against_all_orders = cache(self._against_all_orders_uncached)
        self.pair = cache(self._pair_uncached)

    def _pair_uncached(self, left: Columns, right: Columns, places: int) -> fmpq:
        """The sum, over the orders of `left` and of `right` in `places` columns, of the products of minors."""
        return self._placements(left, places) * self._against_all_orders(left, right, places)

    def _against_all_orders_uncached(self, left: Columns, right: Columns, places: int) -> fmpq:
        """The same sum for one order of `left`, split by what its last column meets."""
        if not left:
            against_empty_cells = math.prod((self._minor(EMPTY_CELL, column) for column in right), start=fmpq(1))
            return self._placements(right, places) * against_empty_cells
        # Each distinct column that it can meet, with what then remains of `right`.
        remainders = {column: right[:i] + right[i + 1 :] for i, column in enumerate(right)}
        if places > len(right):
            remainders[EMPTY_CELL] = right
        total = fmpq(0)
        for column, rest in remainders.items():
            minor = self._minor(left[-1], column)
            if minor:
                total += minor * self._against_all_orders(left[:-1], rest, places - 1)
        return total


@dataclass(frozen=True)
class Block:
    """The pencil has a row for each filling, and is built when it is first read."""

    shape: Shape
    fillings: list[Filling]
    order: int
    pairing: OrbitPairing

    @property
    def rows(self) -> int:
        return len(self.fillings)

    def floor(self, norms: Sequence[fmpq]) -> fmpq:
        return floor_of_monomials(map(_exponents, self.fillings), norms)

    @cached_property
    def pencil(self) -> Pencil:
        """Both sides leave out the same factor, the product of k! over the columns."""
        size = len(self.fillings)
        column_counts = [count for _, count in self.shape]
        gram = [fmpq(0)] * (size * size)
        for i, left in enumerate(self.fillings):
            progress(f"a symmetry block of {size} rows", (i / size) ** 2)
            for j in range(i + 1):
                # Columns of different heights have independent variables, so their expectations multiply.
                entry = math.prod(map(self.pairing.pair, left, self.fillings[j], column_counts))
                gram[i * size + j] = entry
                gram[j * size + i] = entry
        weights = [_weight(self.shape, filling, self.order) for filling in self.fillings]
        return _integer_pencil(gram, weights)


def floor_of_monomials(exponents: Iterable[Sequence[int]], norms: Sequence[fmpq]) -> fmpq:
    """The least N_α·h_α, from h_0, …, h_ℓ. No eigenvalue of a block with these monomials of degree ℓ is below it."""
    types = {tuple(sorted(alpha)) for alpha in exponents}
    return min(multinomial(alpha) * math.prod((norms[part] for part in alpha), start=fmpq(1)) for alpha in types)


def symmetry_blocks(moments: Sequence[fmpq], dim: int, order: int, pairing: OrbitPairing | None = None) -> list[Block]:
    pairing = pairing or OrbitPairing(moments)
    return [Block(shape, fillings, order, pairing) for shape, fillings in diagrams(dim, order)]


def _exponents(filling: Filling) -> list[int]:
    """Every monomial of the filling has these exponents in some order, and zeros."""
    return [exponent for columns in filling for column in columns for exponent in column]


def _weight(shape: Shape, filling: Filling, order: int) -> fmpq:
    """‖T‖² for the polynomial of a filling: each of its monomials x^α adds 1/N_α."""
    orders = math.prod(placements(columns, count) for columns, (_, count) in zip(filling, shape))
    return fmpq(orders * math.prod(map(math.factorial, _exponents(filling))), math.factorial(order))


def _integer_pencil(gram: list[fmpq], weights: list[fmpq]) -> Pencil:
    """One common denominator is cleared from both sides, which keeps the eigenvalues."""
    size = len(weights)
    integers, _ = cleared(gram + weights)
    return Pencil(gram=fmpz_mat(size, size, integers[: len(gram)]), weights=integers[len(gram) :])
