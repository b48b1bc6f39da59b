"""Refining a fit far beyond the precision of floats."""

import math
import sys
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from verify.maths.fitting.problem import Dyadic, Problem, Scaled
from verify.numeric.arrays import FloatArray
from verify.numeric.descent import Fit, Linearisation

# A step that gains fewer bits than this has stalled, and one that loses more than that has diverged.
_LEAST_GAIN = 4
_MOST_LOSS = 8
_STALLED_STEPS = 2
_STEP_TOLERANCE = 1e-12


@dataclass(frozen=True, eq=False)
class Precise:
    """A fit in the exact coordinates, and its residual on the scale of the floats."""

    vectors: Dyadic
    signs: FloatArray
    residual: Scaled

    @property
    def correct_bits(self) -> int:
        """About how many bits of the labels it gives, unless the residual is zero."""
        return -self.residual.exponent


def unrefined(problem: Problem, fit: Fit) -> Precise:
    """The fit with its residual as floats see it, which costs no exact arithmetic on the rows."""
    residual = Linearisation(problem.data, fit.vectors, fit.signs).residual
    _, exponent = math.frexp(max(np.abs(residual).max(), sys.float_info.epsilon))
    return Precise(problem.exact_vectors(fit.vectors), fit.signs, Scaled(np.ldexp(residual, -exponent), exponent))


def refinements(problem: Problem, fit: Fit) -> Iterator[Precise]:
    """Gauss–Newton with exact residuals and one Jacobian in floats: each step gains some dozens of bits.

    Begins with the fit itself, and ends when the residual stops falling.
    """

    def at(vectors: Dyadic) -> Precise:
        return Precise(vectors, fit.signs, problem.residual(vectors, fit.signs))

    here = at(problem.exact_vectors(fit.vectors))
    linear = Linearisation(problem.data, fit.vectors, fit.signs)
    scales = linear.scales()
    # At order 2 the terms can rotate freely, and more damping keeps rounding errors from turning them.
    damping = 1e-10 if problem.order == 2 else 1e-14
    stalled_steps = 0
    yield here
    while not here.residual.is_zero and stalled_steps < _STALLED_STEPS:
        step = linear.solve(scales, here.residual.floats, pull=0, damping=damping, tolerance=_STEP_TOLERANCE)
        if not np.isfinite(step).all():
            return
        there = at(here.vectors.minus(problem.exact_vectors(step, here.residual.exponent)))
        gain = there.correct_bits - here.correct_bits
        if gain < -_MOST_LOSS and not there.residual.is_zero:
            return
        stalled_steps = stalled_steps + 1 if gain < _LEAST_GAIN else 0
        here = there
        yield here
