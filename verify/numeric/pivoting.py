"""A good order of coordinates, by Cholesky's factorisation with pivoting. Floats, so only ever a proposal."""

import numpy as np

from verify.exact.arrays import Array


def pivot_order(gram: Array, count: int, *, largest: bool) -> Array:
    """`count` vectors of a Gram matrix, each the farthest from (or nearest to) the span of those before."""
    factor, distances, left = np.zeros((count, len(gram))), gram.diagonal().copy(), list(range(len(gram)))
    floor, order = distances.max() * 1e-15, []
    for step in range(count):
        pick = left.pop(int(distances[left].argmax() if largest else distances[left].argmin()))
        if distances[pick] > floor:
            factor[step] = (gram[pick] - factor[:step, pick] @ factor[:step]) / np.sqrt(distances[pick])
        distances -= factor[step] ** 2
        order.append(pick)
    return np.array(order)
