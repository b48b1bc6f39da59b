"""Collisions found in floats: a sum of 2r powers that measures 0 on every row, and 1 on one more vector."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from verify.exact.arrays import Array, compact
from verify.maths.fitting.existence import Enclosure, enclose
from verify.maths.fitting.problem import Problem
from verify.maths.fitting.rounding import rational_network
from verify.maths.identify.collisions import from_split
from verify.maths.tensors.dimensions import rank_dimension
from verify.maths.tensors.symmetric import Network
from verify.numeric import search


def numerical_attempts(
    vectors: Array, order: int, rank: int, seed: int
) -> Iterator[Network | tuple[Enclosure, list[int]] | None]:
    """One item an attempt: a rational difference to check, an enclosure with its extra vector, or None."""
    count, dim = vectors.shape
    generator, labels = np.random.default_rng(seed), [0] * count + [1]
    # With fewer equations than parameters solutions come in families, and the narrowest such width is the quickest.
    roomy = next(
        (s for s in range(1, min(2 * rank, count + 1) + 1) if rank_dimension(dim, order, s) > count + dim), None
    )
    width, spread = roomy or min(2 * rank, count + 1), np.maximum(np.abs(vectors).max(axis=0).astype(object) // 9, 1)
    while True:
        probe = generator.integers(-9, 10, dim).astype(object) * spread
        if not probe.any():
            continue
        problem = Problem(compact(np.vstack([vectors, probe])), labels, order)
        for fit in islice(search.restarts(problem.data, width, generator), 4):
            if fit.error < search.NEAR_ZERO:
                fit = search.narrowed(problem.data, fit)
                if fit.width == 2 and order % 2 == 0:
                    # Two even powers agree on a row up to the sign of their base, and that sign splits the rows.
                    yield from_split(vectors, np.prod(problem.data.x[:-1] @ fit.vectors.T, axis=1) > 0, order)
                if count + 1 >= rank_dimension(dim, order, fit.width):  # an isolated solution, which may be rational
                    yield rational_network(problem, fit)
                if enclosure := enclose(problem, fit):
                    yield enclosure, probe.tolist()
            yield None
