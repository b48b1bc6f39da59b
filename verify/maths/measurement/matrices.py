"""The measurement matrix 𝓜 of Section 8, with the entry X_i^α, and its Gram matrix, with the entry ⟨X_i, X_j⟩^ℓ.

The Gram matrix is 𝓜·diag(N_α)·𝓜ᵀ, and N_α > 0, so the two have the same rank over the rationals.
"""

import dataclasses
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from verify.exact.arrays import ExactArray, Positions, holding, inner_powers, largest_entry
from verify.exact.field import Field, Residues
from verify.maths.tensors.indices import entry_count

Entry = TypeVar("Entry", bound=np.generic)


def monomials(
    rows: NDArray[Entry], order: int, reduce: Callable[[NDArray[Entry]], object] | None = None, *, one: int = 1
) -> NDArray[Entry]:
    """X^α times `one`, for each row and each α in the usual order. `reduce` acts in place on each degree's."""
    current = np.full((len(rows), 1), one, dtype=rows.dtype)
    for degree in range(1, order + 1):
        current = np.multiply(rows, current) if degree == 1 else _next_degree(rows, current, degree)
        if reduce is not None:
            reduce(current)
    return current


def _next_degree(rows: NDArray[Entry], lower: NDArray[Entry], degree: int) -> NDArray[Entry]:
    """The monomials whose first variable is x_j are x_j times the last ones of the degree below."""
    dim = rows.shape[1]
    higher = np.empty((len(rows), entry_count(dim, degree)), dtype=rows.dtype)
    start = 0
    for first in range(dim):
        count = entry_count(dim - first, degree - 1)
        np.multiply(rows[:, first, None], lower[:, -count:], out=higher[:, start : start + count])
        start += count
    return higher


def exact_monomials(vectors: ExactArray, order: int) -> ExactArray:
    return monomials(holding(vectors, largest_entry(vectors) ** order), order)


@dataclass(frozen=True, eq=False)
class MeasurementMatrix:
    vectors: ExactArray
    order: int

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.vectors), entry_count(self.vectors.shape[1], self.order)

    def residues(self, field: Field, rows: Positions) -> Residues:
        vectors: Residues = field.residues(self.vectors[rows])
        return monomials(vectors, self.order, field.reduce)

    def entries(self, rows: Positions) -> ExactArray:
        return exact_monomials(self.vectors[rows], self.order)


@dataclass(frozen=True, eq=False)
class GramMatrix:
    vectors: ExactArray
    order: int
    _vectors_by_prime: dict[int, Residues] = dataclasses.field(default_factory=dict, init=False)

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.vectors), len(self.vectors)

    def residues(self, field: Field, rows: Positions) -> Residues:
        if field.prime not in self._vectors_by_prime:
            self._vectors_by_prime[field.prime] = field.residues(self.vectors)
        vectors = self._vectors_by_prime[field.prime]
        return field.power(field.product(vectors[rows], vectors.T), self.order)

    def entries(self, rows: Positions) -> ExactArray:
        return inner_powers(self.vectors[rows], self.vectors, self.order)
