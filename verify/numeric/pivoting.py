"""A good order of coordinates, by Cholesky's factorisation with pivoting. Floats, so only ever a proposal."""

import numpy as np

from verify.exact.arrays import Positions
from verify.numeric.arrays import FloatArray

# A squared distance below this share of the largest is rounding error, and dividing by it would swamp the rest.
_NEGLIGIBLE = 1e-15


def pivot_order(gram: FloatArray, count: int, *, largest: bool) -> Positions:
    """`count` vectors of a Gram matrix, each the farthest from (or nearest to) the span of those before."""
    factor = np.zeros((count, len(gram)))
    squared_distances = gram.diagonal().copy()
    negligible = squared_distances.max() * _NEGLIGIBLE
    remaining = list(range(len(gram)))
    order = []
    for step in range(count):
        candidates = squared_distances[remaining]
        position = candidates.argmax() if largest else candidates.argmin()
        pick = remaining.pop(int(position))
        if squared_distances[pick] > negligible:
            outside_span = gram[pick] - factor[:step, pick] @ factor[:step]
            factor[step] = outside_span / np.sqrt(squared_distances[pick])
        squared_distances -= factor[step] ** 2
        order.append(pick)
    return np.array(order)
