"""Plain least squares, for labels that no network gives. The width is not raised to fit noise."""

import math
from collections.abc import Iterator

import numpy as np

from verify.maths.recover.equations import Equations
from verify.numeric.descent import Data, Fit, descend
from verify.numeric.least_squares import least_squares
from verify.numeric.search import NEAR_ZERO
from verify.numeric.variances import with_even_noise

# On pure noise a parameter lowers the log of the squared error by 1/spare; in the best of all terms, by nearly 3/spare.
_PRICE_OF_A_PARAMETER = 4
# The widths to try around the best so far. Two terms may gain what neither does alone.
_NEIGHBOURS = (0, -1, 1, 2)
_SETTLED = 1e-5


def plain_fit(equations: Equations, width: int, seed: int) -> Fit:
    return _fresh_fit(equations.plain, width, seed)


def _fresh_fit(data: Data, width: int, seed: int) -> Fit:
    """It has its own random numbers, so that it is the same however long the search before it was."""
    return least_squares(data.x, data.y, data.order, width, np.random.default_rng([seed, width]))


def settled(data: Data, fit: Fit) -> Fit:
    """The nearest minimum of least squares. Its `error` is ‖e‖/‖y‖."""
    return descend(data, fit, patience=_SETTLED)


def _score(equations: Equations, fit: Fit) -> float:
    parameters = equations.parameters(fit.width)
    spare = equations.plain.count - parameters
    return 2 * math.log(max(fit.error, NEAR_ZERO)) + _PRICE_OF_A_PARAMETER * parameters / spare


def better_fits(equations: Equations, start: Fit, widest: int, seed: int) -> Iterator[Fit]:
    """`start`, and then ever better plain fits of up to `widest` terms.

    They are compared by their number of parameters, and by their error on rows that are weighted to even the noise.
    """
    plain = equations.plain
    best: Fit | None = start
    tried: set[int] = set()
    while best is not None:
        yield settled(plain, best)
        even = with_even_noise(plain, best, equations.problem.to_given_units)
        best = _better_neighbour(equations, even, settled(even, best), widest, seed, tried)


def _better_neighbour(
    equations: Equations, data: Data, best: Fit, widest: int, seed: int, tried: set[int]
) -> Fit | None:
    """The widths that it tries join `tried`."""
    for offset in _NEIGHBOURS:
        width = best.width + offset
        if 1 <= width <= widest and width not in tried:
            tried.add(width)
            fit = _fresh_fit(data, width, seed)
            if _score(equations, fit) < _score(equations, best):
                return fit
    return None


def noise_level(equations: Equations, width: int, relative_residual: float) -> float:
    """The noise that would leave this residual, as a share of the labels. The width must leave rows to spare."""
    count = equations.plain.count
    return relative_residual * math.sqrt(count / (count - equations.parameters(width)))
