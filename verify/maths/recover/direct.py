"""Fits that need no floats, so that no scale is too wide for them: those of rank one, and those of a linear solve."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, product

import numpy as np
from flint import fmpq, fmpq_mat

from verify.exact.arrays import compact
from verify.exact.rank import Stored, integer_kernel, prove_rank
from verify.exact.rationals import cleared
from verify.maths.fitting.rounding import fits
from verify.maths.measurement.matrices import exact_monomials
from verify.maths.recover.equations import Equations
from verify.maths.recover.short_sums import by_catalecticant
from verify.maths.tensors.indices import exponents
from verify.maths.tensors.polarization import diagonalise, into_powers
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


@dataclass(frozen=True)
class LinearFit:
    """A tensor that fits, as a sum of many powers. It is not *tested* if the rows are independent: any labels fit."""

    network: Network
    is_tested: bool


def by_linear_algebra(equations: Equations) -> LinearFit | None:
    """From a solution (c, λ) of Σ_α c_α·X_i^α = λ·Y_i with λ ≠ 0. None if there is none, or only an arbitrary one."""
    short = by_catalecticant(equations)
    if short is not None:
        return LinearFit(short, is_tested=equations.count > equations.entries)
    labels, denominator = cleared(equations.labels)
    monomials = exact_monomials(equations.vectors, equations.order).astype(object)
    matrix = np.c_[monomials, np.array([-int(label) for label in labels], dtype=object)]
    kernel = integer_kernel(compact(matrix))
    rank = matrix.shape[1] - len(kernel)
    solution = next((row for row in kernel.tolist() if row[-1]), None)
    is_tested = rank < equations.count
    if solution is None or (not is_tested and len(kernel) > 1):
        return None
    *numerators, multiplier = solution
    coefficients = [fmpq(numerator, multiplier) / denominator for numerator in numerators]
    polynomial = dict(zip(exponents(equations.dim, equations.order), coefficients))
    return LinearFit(_as_powers(Tensor.from_polynomial(equations.dim, equations.order, polynomial)), is_tested)


def _as_powers(tensor: Tensor) -> Network:
    dim = tensor.dim
    if tensor.order == 2:
        squares = diagonalise([[tensor.entry((i, j)) for j in range(dim)] for i in range(dim)], dim)
        if squares is not None:
            return squares
    return into_powers(tensor)
