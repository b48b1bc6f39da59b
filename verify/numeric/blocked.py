"""Whether a large symmetric matrix looks positive definite, without building more of it than is needed."""

from collections.abc import Callable

import numpy as np

from verify.clock import checkpoint
from verify.numeric.arrays import FloatArray

_BLOCK = 128


def exceeds(lower_block: Callable[[int, int], FloatArray], size: int, shift: float) -> bool:
    """Whether A − shift·I has a Cholesky factor. `lower_block(start, stop)` gives a new A[start:, start:stop]."""
    factor = np.empty((size, size))
    for start in range(0, size, _BLOCK):
        checkpoint()
        stop = min(start + _BLOCK, size)
        width = stop - start
        block = lower_block(start, stop)
        block -= factor[start:, :start] @ factor[start:stop, :start].T
        try:
            corner = np.linalg.cholesky(block[:width] - shift * np.identity(width))
        except np.linalg.LinAlgError:
            return False
        factor[stop:, start:stop] = block[width:] @ np.linalg.inv(corner).T
    return True
