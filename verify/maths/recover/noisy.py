"""Plain least squares, for labels that no network gives. The width is not raised to fit noise."""

import math
from collections.abc import Iterator

import numpy as np

from verify.maths.recover.equations import Equations
from verify.numeric.descent import Fit
from verify.numeric.least_squares import least_squares
from verify.numeric.search import NEAR_ZERO

# On pure noise a parameter lowers the log of the squared error by 1/spare; with many starts, by about twice that.
_PRICE_OF_A_PARAMETER = 3
# The widths to try around the best so far. Two terms may gain what neither does alone.
_NEIGHBOURS = (0, -1, 1, 2)


def plain_fit(equations: Equations, width: int, seed: int) -> Fit:
    """It has its own random numbers, so that it is the same however long the search before it was."""
    plain = equations.plain
    return least_squares(plain.x, plain.y, plain.order, width, np.random.default_rng([seed, width]))


def _score(equations: Equations, fit: Fit) -> float:
    parameters = equations.parameters(fit.width)
    spare = equations.plain.count - parameters
    return 2 * math.log(max(fit.error, NEAR_ZERO)) + _PRICE_OF_A_PARAMETER * parameters / spare


def better_fits(equations: Equations, start: Fit, widest: int, seed: int) -> Iterator[Fit]:
    """`start`, and then ever better fits of up to `widest` terms, by their error and their number of parameters."""
    best = start
    yield best
    tried: set[int] = set()
    while True:
        nearby = (best.width + offset for offset in _NEIGHBOURS)
        width = next((width for width in nearby if 1 <= width <= widest and width not in tried), None)
        if width is None:
            return
        tried.add(width)
        fit = plain_fit(equations, width, seed)
        if _score(equations, fit) < _score(equations, best):
            best = fit
            yield best


def noise_level(equations: Equations, width: int, relative_residual: float) -> float:
    """The noise that would leave this residual, as a share of the labels. The width must leave rows to spare."""
    count = equations.plain.count
    return relative_residual * math.sqrt(count / (count - equations.parameters(width)))
