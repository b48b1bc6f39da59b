"""Whether a rank stands clear of rounding. A no withholds a proof; a yes proves nothing."""

import numpy as np

from verify.numeric.arrays import FloatArray
from verify.numeric.descent import TINY

# The eigenvalues of a Gram matrix, which are cheap, show singular values down to this share of the largest.
_SEEN_IN_A_GRAM_MATRIX = 1e-6


def unit_rows(matrix: FloatArray) -> FloatArray:
    return matrix / (np.linalg.norm(matrix, axis=1, keepdims=True) + TINY)


def has_clear_rank(matrix: FloatArray, rank: int, rounding: float) -> bool:
    """Whether `rank` singular values exceed the share `rounding` of the largest."""
    if rank > min(matrix.shape):
        return False
    squares = np.linalg.eigvalsh(matrix.T @ matrix)
    if squares[-rank] > squares[-1] * max(rounding, _SEEN_IN_A_GRAM_MATRIX) ** 2:
        return True
    values = np.linalg.svd(matrix, compute_uv=False)
    return bool(values[rank - 1] > values[0] * rounding)
