"""An upper bound on the rank of a design, from forms of a low degree that vanish on all of its rows.

Their multiples are in the kernel, and are independent when their last monomials differ. So the rank is at most the
number of *standard* monomials, which the last monomial of no such form divides (proofs/thm_2_3.md).
"""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from verify.clock import checkpoint
from verify.exact.arrays import ExactArray, Positions, primitive_rows
from verify.exact.field import Field, Residues
from verify.exact.rank import kernel_vectors, prove_rank
from verify.maths.measurement.matrices import MeasurementMatrix
from verify.maths.tensors.indices import entry_count, exponents

Monomial = tuple[int, ...]  # its exponents, of which the last monomial in the usual order has the least
Form = dict[Monomial, int]

_HIGHEST_DEGREE = 8
# A degree is searched if the whole matrix has this many times as many rows and columns as that degree has monomials.
_SMALLER = 3


class Bound(NamedTuple):
    rank: int
    forms: list[Form]


@dataclass(frozen=True, eq=False)
class _SomeColumns:
    matrix: MeasurementMatrix
    columns: list[int]

    @property
    def shape(self) -> tuple[int, int]:
        return self.matrix.shape[0], len(self.columns)

    def residues(self, field: Field, rows: Positions) -> Residues:
        return self.matrix.residues(field, rows).take(self.columns, axis=1)

    def entries(self, rows: Positions) -> ExactArray:
        return self.matrix.entries(rows).take(self.columns, axis=1)


def bound_by_forms(vectors: ExactArray, order: int) -> Bound | None:
    """For rows that span. None unless the forms leave fewer standard monomials than rows, in every degree."""
    count, dim = vectors.shape
    most_columns = min(count, entry_count(dim, order)) // _SMALLER
    searched = max(degree for degree in range(_HIGHEST_DEGREE + 1) if entry_count(dim, degree) <= max(most_columns, 1))
    forms: list[Form] = []
    standard = {(0,) * dim}
    for degree in range(1, order + 1):
        checkpoint()
        if degree > searched and not forms:
            return None
        standard = _next_standard(standard, dim)
        if 1 < degree <= searched:
            forms += _vanishing_forms(vectors, degree, standard)
            standard -= set(map(min, forms))
        if len(standard) >= count:
            return None
    return Bound(len(standard), forms)


def _next_standard(standard: set[Monomial], dim: int) -> set[Monomial]:
    """The monomials of the next degree that are standard after dividing by any one of their variables."""
    multiples = Counter((*alpha[:j], alpha[j] + 1, *alpha[j + 1 :]) for alpha in standard for j in range(dim))
    return {alpha for alpha, divisors in multiples.items() if divisors == dim - alpha.count(0)}


def _vanishing_forms(vectors: ExactArray, degree: int, standard: set[Monomial]) -> list[Form]:
    """A basis of the combinations of these monomials that vanish on every row."""
    monomials = exponents(vectors.shape[1], degree)
    columns = [number for number, alpha in enumerate(monomials) if alpha in standard]
    proof = prove_rank(_SomeColumns(MeasurementMatrix(vectors, degree), columns), need_kernel=True)
    kernel = primitive_rows(kernel_vectors(proof, len(columns)))
    return [{monomials[columns[j]]: int(row[j]) for j in np.flatnonzero(row)} for row in kernel]
