"""Fits that need no floats, so that no scale is too wide for them: those of rank one, and those of a linear solve."""

from collections.abc import Iterator
from itertools import islice, product

import numpy as np
from flint import fmpq, fmpq_mat

from verify.exact.arrays import compact
from verify.exact.rank import Stored, integer_kernel, prove_rank
from verify.exact.rationals import cleared
from verify.maths.fitting.rounding import fits, with_weights
from verify.maths.measurement.matrices import exact_monomials
from verify.maths.recover.equations import Equations
from verify.maths.tensors.indices import entry_count, exponents
from verify.maths.tensors.polarization import diagonalise, into_powers
from verify.maths.tensors.symmetric import Network, Tensor, network

# At an even order each root has two signs, and this many of their patterns are tried.
_SIGN_PATTERNS = 128
_LINEAR_SOLVE_ENTRIES = 500


def _root(value: fmpq, order: int) -> fmpq | None:
    root = fmpq(abs(value.p).root(order), value.q.root(order)) * (1 if value > 0 else -1)
    return root if root**order == value else None


def rank_one_fits(equations: Equations) -> Iterator[Network]:
    """With one nonzero label as the weight, ⟨w, X_i⟩ is an ℓ-th root of a ratio of labels."""
    vectors, labels, order = equations.vectors, equations.labels, equations.order
    weight = next(filter(None, labels))
    if any(_root(label / weight, order) is None for label in labels):
        return
    basis = prove_rank(Stored(vectors)).rows
    inverse = fmpq_mat(vectors[basis].tolist()).inv()
    roots = [_root(labels[row] / weight, order) or 0 for row in basis]
    choices = [(root, -root) if root and order % 2 == 0 else (root,) for root in roots]
    for inner in islice(product(*choices), _SIGN_PATTERNS):
        found = network(order, [(weight, (inverse * fmpq_mat(len(inner), 1, list(inner))).entries())]).normalised()
        if fits(found, vectors[:20], labels[:20]) and fits(found, vectors, labels):
            yield found


def by_linear_algebra(equations: Equations) -> Network | None:
    """A tensor that fits, as a sum of powers; but not if the rows are independent, when any labels would fit."""
    dim, order = equations.dim, equations.order
    if entry_count(dim, order) > _LINEAR_SOLVE_ENTRIES or equations.observations.rounded:
        return None
    labels, scale = cleared(equations.labels)
    matrix = np.c_[
        exact_monomials(equations.vectors, order).astype(object), np.array([-int(y) for y in labels], object)
    ]
    kernel = integer_kernel(compact(matrix))
    solution = next((row for row in kernel.tolist() if row[-1]), None)
    if solution is None or matrix.shape[1] - len(kernel) == equations.count:
        return None
    coefficients = [fmpq(entry, solution[-1]) / scale for entry in solution[:-1]]
    tensor = Tensor.from_polynomial(dim, order, dict(zip(exponents(dim, order), coefficients)))
    if order == 2:
        return diagonalise([[tensor.entry((i, j)) for j in range(dim)] for i in range(dim)], dim)
    on_lattice = with_weights(np.array(exponents(dim, order)), equations.vectors, equations.labels, order)
    return min(filter(None, (into_powers(tensor), on_lattice)), key=lambda found: len(found.terms))
