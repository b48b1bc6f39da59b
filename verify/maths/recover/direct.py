"""Fits that need no floats, so that no scale is too wide for them: those of rank one, and those of a linear solve."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, product

import numpy as np
from flint import fmpq, fmpq_mat

from verify.exact.arrays import ExactArray, Positions, compact
from verify.exact.field import Field, Residues
from verify.exact.rank import Stored, kernel_vectors, prove_rank
from verify.exact.rationals import cleared
from verify.maths.fitting.rounding import fits
from verify.maths.measurement.matrices import MeasurementMatrix
from verify.maths.recover import least
from verify.maths.recover.equations import Equations
from verify.maths.recover.essential import as_powers, essential_rows
from verify.maths.recover.independence import prove_independent
from verify.maths.recover.short_sums import by_catalecticant
from verify.maths.tensors.indices import exponents
from verify.maths.tensors.polarization import into_powers
from verify.maths.tensors.symmetric import Network, Tensor, network

# At an even order each root has two signs, and this many of their patterns are tried.
_SIGN_PATTERNS = 128
# A wrong pattern nearly always fails on this many rows, which spares evaluating the rest.
_FIRST_ROWS = 20


def _root(value: fmpq, order: int) -> fmpq | None:
    """The rational ℓ-th root, if there is one."""
    size = fmpq(abs(value.p).root(order), value.q.root(order))
    root = size if value > 0 else -size
    return root if root**order == value else None


def _every_root(value: fmpq, order: int) -> list[fmpq]:
    root = _root(value, order)
    if root is None:
        return []
    if order % 2 == 0 and root != 0:
        return [root, -root]
    return [root]


def rank_one_fits(equations: Equations) -> Iterator[Network]:
    """With one nonzero label as the weight, ⟨w, X_i⟩ is an ℓ-th root of a ratio of labels. A basis of rows gives w."""
    vectors = equations.vectors
    labels = equations.labels
    order = equations.order
    weight = next(label for label in labels if label)
    if any(_root(label / weight, order) is None for label in labels):
        return
    basis = prove_rank(Stored(vectors)).rows
    inverse = fmpq_mat(vectors[basis].tolist()).inv()
    choices = [_every_root(labels[row] / weight, order) for row in basis]
    for inner_products in islice(product(*choices), _SIGN_PATTERNS):
        vector = inverse * fmpq_mat(len(basis), 1, list(inner_products))
        found = network(order, [(weight, vector.entries())]).normalised()
        if fits(found, vectors[:_FIRST_ROWS], labels[:_FIRST_ROWS]) and fits(found, vectors, labels):
            yield found


@dataclass(frozen=True, eq=False)
class _Augmented:
    """The measurement matrix, and then a column of integer labels."""

    monomials: MeasurementMatrix
    labels: ExactArray

    @property
    def shape(self) -> tuple[int, int]:
        count, entries = self.monomials.shape
        return count, entries + 1

    def residues(self, field: Field, rows: Positions) -> Residues:
        return np.column_stack([self.monomials.residues(field, rows), field.residues(self.labels[rows])])

    def entries(self, rows: Positions) -> ExactArray:
        return np.column_stack([self.monomials.entries(rows), self.labels[rows]])


@dataclass(frozen=True)
class Solved:
    """A tensor that fits. It is *determined* if no other does, and not *tested* if any labels would fit."""

    tensor: Tensor
    is_determined: bool
    is_tested: bool


def solve_for_tensor(vectors: ExactArray, labels: Sequence[fmpq], order: int) -> Solved | None:
    """From a solution (c, λ) of Σ_α c_α·X_i^α + λ·Y_i = 0 with λ ≠ 0. None if there is none."""
    integers, denominator = cleared(labels)
    matrix = _Augmented(MeasurementMatrix(vectors, order), compact(np.array(list(map(int, integers)), dtype=object)))
    count, width = matrix.shape
    rank = prove_rank(matrix, need_kernel=True)
    solution = next((row for row in kernel_vectors(rank, width).tolist() if row[-1]), None)
    if solution is None:
        return None
    *numerators, multiplier = solution
    coefficients = [fmpq(-numerator, multiplier) / denominator for numerator in numerators]
    dim = vectors.shape[1]
    tensor = Tensor.from_polynomial(dim, order, dict(zip(exponents(dim, order), coefficients)))
    return Solved(tensor, is_determined=rank.value == width - 1, is_tested=rank.value < count)


@dataclass(frozen=True)
class LinearFit:
    """A tensor that fits, as a sum of many powers. It is not *tested* if the rows are independent: any labels fit."""

    network: Network
    is_tested: bool


def by_linear_algebra(equations: Equations) -> LinearFit | None:
    """None if no tensor fits, or only an arbitrary one."""
    short = by_catalecticant(equations)
    if short is not None:
        return LinearFit(short, is_tested=equations.count > equations.entries)
    solved = solve_for_tensor(equations.vectors, equations.labels, equations.order)
    if solved is None or not (solved.is_tested or solved.is_determined):
        return None
    return LinearFit(as_powers(solved.tensor), solved.is_tested)


def by_large_solve(equations: Equations) -> Network | None:
    """For a tensor of any size, with rows to spare. None unless they determine one that has few variables or monomials.

    The many solutions of dependent rows are slow to list, and a large dense tensor gives thousands of terms.
    """
    if prove_independent(equations, equations.entries) is None:
        return None
    solved = solve_for_tensor(equations.vectors, equations.labels, equations.order)
    if solved is None:
        return None
    tensor = solved.tensor
    if tensor.order <= 2 or least.is_small(len(essential_rows(tensor)), tensor.order):
        return as_powers(tensor)
    # Polarization gives a monomial about this many terms.
    terms = sum(math.prod(power + 1 for power in alpha) // 2 for alpha in tensor.entries)
    return into_powers(tensor) if terms <= equations.entries else None
