"""The few variables on which labels depend: a subspace with y = g(x·basis) for some form g.

Many forms, such as x³y, are limits of shorter sums of powers, and a fit of powers only creeps towards them. A fit of
the subspace and of every coefficient of g has no such limit, so Gauss–Newton takes it to the precision of floats.
"""

import math

import numpy as np

from verify.clock import checkpoint
from verify.numeric import forms
from verify.numeric.arrays import FloatArray
from verify.numeric.descent import Data, Fit, root_mean_square
from verify.numeric.search import NEAR_ZERO
from verify.numeric.terms import power

_STEPS = 8
# On exact labels each step leaves less than this share of the error.
_SLOWEST = 0.5
_ROWS_AN_UNKNOWN = 3
_MOST_UNKNOWNS = 2_000
_DAMPING = 1e-13


def essential_basis(data: Data, fit: Fit, most_entries: int, generator: np.random.Generator) -> FloatArray | None:
    """Rows that span a proper subspace near the fit's, on which a form of at most so many entries gives the labels."""
    gradients = (power(data.x @ fit.vectors.T, data.order - 1) * fit.signs) @ fit.vectors
    _, values, axes = np.linalg.svd(gradients, full_matrices=False)
    # The error alone gives singular values of about its own size.
    dim = int((values > math.sqrt(max(fit.error, NEAR_ZERO**2)) * values[0]).sum())
    entries = math.comb(dim + data.order - 1, data.order)
    if not 0 < dim < data.dim or entries > most_entries:
        return None
    if fit.error < NEAR_ZERO:
        return np.asarray(axes[:dim])
    unknowns = entries + dim * (data.dim - dim)
    if unknowns >= min(data.count, _MOST_UNKNOWNS):
        return None
    return _polished(data.sample(_ROWS_AN_UNKNOWN * unknowns, generator), axes[:dim], axes[dim:])


def _polished(data: Data, basis: FloatArray, normals: FloatArray) -> FloatArray | None:
    """The basis moves along the normals, until the error stops falling."""
    dim = len(basis)
    across = data.x @ normals.T
    error = math.inf
    for _ in range(_STEPS):
        checkpoint()
        along = data.x @ basis.T
        monomials = forms.powers(along, data.order).real
        coefficients = np.linalg.lstsq(monomials, data.y, rcond=None)[0]
        residual = monomials @ coefficients - data.y
        before = error
        error = root_mean_square(residual)
        if not error < _SLOWEST * before:
            break
        # ∂g/∂z_k has the coefficient (β_k + 1)·c_(β + e_k) at z^β.
        lower = forms.monomials(dim, data.order - 1)
        derivatives = (lower + 1) * coefficients[forms.products(dim, data.order - 1, 1)]
        slopes = forms.powers(along, data.order - 1).real @ derivatives
        moves = (slopes[:, :, None] * across[:, None, :]).reshape(data.count, -1)
        step = _least_squares(np.c_[moves, monomials], residual)[: moves.shape[1]]
        basis = basis - step.reshape(dim, -1) @ normals
    return basis if error < NEAR_ZERO else None


def _least_squares(matrix: FloatArray, right: FloatArray) -> FloatArray:
    """By the normal equations, which are quick. The next step makes up for what they lose."""
    gram = matrix.T @ matrix
    gram[np.diag_indices_from(gram)] += _DAMPING * gram.diagonal().max()
    return np.asarray(np.linalg.solve(gram, matrix.T @ right))
