"""Terms far smaller than the others, which a ridge removes and which show only in a precise residual."""

import math

import numpy as np

from verify.numeric import search
from verify.numeric.arrays import FloatArray
from verify.numeric.descent import Data, Fit, Linearisation, descend, root_mean_square

# A singular value below this share of the largest counts as zero.
_LEAST_SINGULAR_VALUE = 1e-9
# Where the old terms can absorb all but this much of the residual, it has not settled, and nothing is hidden in it.
_LEAST_REMAINDER = 1e-3


def widened(
    data: Data, fit: Fit, residual: FloatArray, exponent: int, most: int, generator: np.random.Generator
) -> Fit | None:
    """The fit with new terms, up to `most` in all, that cancel its residual, which is `residual`·2^`exponent`.

    They ignore all that a small change of the old terms could absorb.
    """
    absorbed = _tangent_space(data, fit)
    remainder = absorbed @ (absorbed.T @ residual) - residual
    size = root_mean_square(remainder)
    if size < _LEAST_REMAINDER:
        return None
    magnified = Data(data.x, remainder / size, data.order, ignored=absorbed)
    close = [new for new in search.candidates(magnified, most - fit.width, generator) if new.error < search.CLOSE]
    if not close:
        return None
    narrowest = min(close, key=lambda new: new.width)
    true_size = math.ldexp(size, exponent)
    joined = fit.joined(Fit(narrowest.vectors * true_size ** (1 / data.order), narrowest.signs))
    if true_size < search.NEAR_ZERO:  # a descent in floats would not see the new terms
        return joined
    polished = search.narrowed(data, descend(data, joined))
    return polished if polished.width > fit.width else None


def _tangent_space(data: Data, fit: Fit) -> FloatArray:
    """Orthonormal columns that span the changes of the outputs under small changes of the vectors."""
    linear = Linearisation(data, fit.vectors, fit.signs)
    basis, singular_values, _ = np.linalg.svd(linear.jacobian(linear.scales()), full_matrices=False)
    return basis[:, singular_values > _LEAST_SINGULAR_VALUE * singular_values[0]]
