"""Terms far smaller than the others, which a ridge removes and floats may not even see."""

import math
from itertools import islice

import numpy as np

from verify.maths.fitting.problem import Problem
from verify.numeric import search
from verify.numeric.descent import Data, Fit, Linearisation, descend

_JACOBIAN_ENTRIES = 4_000_000


def with_small_terms(problem: Problem, fit: Fit, most: int, generator: np.random.Generator) -> Fit | None:
    """Fit the exact residual with new terms, ignoring all that a small change of the old ones could absorb."""
    data = problem.data
    if fit.width >= most or fit.vectors.size * len(data.x) > _JACOBIAN_ENTRIES:
        return None
    *_, precise = islice(problem.refinements(fit), 5)
    linear = Linearisation(data, fit.vectors, fit.signs)
    basis, lengths, _ = np.linalg.svd(linear.jacobian(linear.scales()), full_matrices=False)
    basis = basis[:, lengths > 1e-9 * lengths[0]]
    left = basis @ (basis.T @ precise.residual) - precise.residual
    size = float(np.sqrt(np.mean(left**2)))
    if size < 1e-3 or not -100 < precise.exponent < 8:  # the residual has not settled, so nothing is hidden in it
        return None
    found = search.candidates(Data(data.x, left / size, data.order, basis), most - fit.width, generator)
    small = min((f for f in found if f.error < search.CLOSE), key=lambda f: f.width, default=None)
    if small is None:
        return None
    size = math.ldexp(size, precise.exponent)
    joined = fit.joined(Fit(small.vectors * size ** (1 / data.order), small.signs))
    if size < search.NEAR_ZERO:
        return joined
    joined = search.narrowed(data, descend(data, joined))
    return joined if joined.width > fit.width else None
