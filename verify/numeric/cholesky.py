"""Triangular factors of a symmetric integer matrix, for an enumeration to prune with. The caller measures the error."""

import numpy as np

from verify.exact.arrays import ExactArray, Positions
from verify.numeric.arrays import FloatArray
from verify.numeric.pivoting import pivot_order


def _shifted(form: ExactArray, shift: float) -> FloatArray:
    floats = form.astype(float)
    np.fill_diagonal(floats, floats.diagonal() - shift)
    return floats


def rounded_factor(form: ExactArray, shift: float) -> ExactArray | None:
    """A lower triangular integer L with LᵀL ≈ form − shift·I, or None if that is not positive definite in floats."""
    try:
        # numpy gives L·Lᵀ. With the coordinates reversed before and after, that becomes LᵀL.
        reversed_factor = np.linalg.cholesky(_shifted(form[::-1, ::-1], shift))
    except np.linalg.LinAlgError:
        return None
    return np.rint(reversed_factor[::-1, ::-1].T).astype(np.int64)


def least_eigenvalue(form: ExactArray) -> float:
    return float(np.linalg.eigvalsh(form.astype(float))[0])


def pruning_order(form: ExactArray, shift: float) -> Positions:
    """Coordinates far from the span of the others come first, since fixing them costs the most."""
    inverse = np.linalg.inv(_shifted(form, shift))
    return pivot_order(inverse, len(form), largest=False)
