"""The measurement matrix 𝓜 of Section 8, with the entry X_i^α, and its Gram matrix, with the entry ⟨X_i, X_j⟩^ℓ.

The Gram matrix is 𝓜·diag(N_α)·𝓜ᵀ, and N_α > 0, so the two have the same rank over the rationals.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from verify.exact.arrays import Array, exact_product, holding, inner_powers, largest_entry
from verify.exact.field import Field
from verify.maths.tensors.indices import entry_count


def monomials(rows: Array, order: int, reduce: Callable[[Array], object] = len) -> Array:
    """X^α for each row and each α in the usual order. `reduce` acts in place on the monomials of each degree."""
    dim, lower = rows.shape[1], np.ones((len(rows), 1), dtype=rows.dtype)
    for degree in range(1, order + 1):
        current, start = np.empty((len(rows), entry_count(dim, degree)), dtype=rows.dtype), 0
        for first in range(dim if degree > 1 else 0):
            # The monomials whose first variable is x_j are x_j times the last ones of the degree below.
            count = entry_count(dim - first, degree - 1)
            np.multiply(rows[:, first, None], lower[:, -count:], out=current[:, start : start + count])
            start += count
        lower = current if degree > 1 else rows.copy()
        reduce(lower)
    return lower


def exact_monomials(vectors: Array, order: int) -> Array:
    return monomials(holding(vectors, largest_entry(vectors) ** order), order)


@dataclass(frozen=True, eq=False)
class MeasurementMatrix:
    vectors: Array
    order: int

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.vectors), entry_count(self.vectors.shape[1], self.order)

    def residues(self, field: Field, rows: Array) -> Array:
        return monomials(field.residues(self.vectors[rows]), self.order, field.reduce)

    def entries(self, rows: Array) -> Array:
        return exact_monomials(self.vectors[rows], self.order)


@dataclass(frozen=True, eq=False)
class GramMatrix:
    vectors: Array
    order: int

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.vectors), len(self.vectors)

    def residues(self, field: Field, rows: Array) -> Array:
        return field.power(field.residues(exact_product(self.vectors[rows], self.vectors.T)), self.order)

    def entries(self, rows: Array) -> Array:
        return inner_powers(self.vectors[rows], self.vectors, self.order)
