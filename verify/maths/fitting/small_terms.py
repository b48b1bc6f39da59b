"""Terms that floats may not even see. The exact residual of the larger terms shows them."""

from itertools import islice

import numpy as np

from verify.maths.fitting.problem import Problem
from verify.maths.fitting.refinement import refinements, unrefined
from verify.numeric.descent import Fit
from verify.numeric.small_terms import widened

_JACOBIAN_ENTRIES = 4_000_000
_REFINEMENTS = 5
# A residual above this needs no exact arithmetic to be seen clearly.
_SEEN_IN_FLOATS = 1e-6
# A residual of 2^e is searched for these e. Below them it is still falling, and above them the refinement diverged.
_SETTLED_EXPONENTS = range(-99, 8)


def with_small_terms(problem: Problem, fit: Fit, most: int, generator: np.random.Generator) -> Fit | None:
    """A wider fit of at most `most` terms, if the residual of this one hides further terms."""
    if fit.width >= most or fit.unknowns * problem.data.count > _JACOBIAN_ENTRIES:
        return None
    if fit.error > _SEEN_IN_FLOATS:
        precise = unrefined(problem, fit)
    else:
        *_, precise = islice(refinements(problem, fit), _REFINEMENTS)
    residual = precise.residual
    if residual.exponent not in _SETTLED_EXPONENTS:
        return None
    return widened(problem.data, fit, residual.floats, residual.exponent, most, generator)
