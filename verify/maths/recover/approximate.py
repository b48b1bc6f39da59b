"""Networks that only come near the labels: their exact errors, and the proof of `fits` within a tolerance."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np
from flint import fmpq

from verify.exact.rationals import binary_size, rational
from verify.maths.fitting.problem import Dyadic, Scaled
from verify.maths.fitting.rounding import approximate_network
from verify.maths.recover import noisy
from verify.maths.recover.equations import Equations
from verify.maths.recover.independence import Independent, prove_independent
from verify.maths.recover.residuals import Errors
from verify.maths.tensors.symmetric import Network, Term
from verify.numeric import pruning, search
from verify.numeric.descent import Fit, Linearisation, descend, root_mean_square
from verify.numeric.largest_residual import levelling_step
from verify.numeric.terms import by_size
from verify.results import Document
from verify.values import scientific, to_decimal

# These digits give back a double. A finer tolerance gets its own number of digits, and a few more.
_DOUBLE_DIGITS = 17
_GUARD_DIGITS = 3
# The search weights the rows, so its residual may be this many times that of plain least squares.
_WEIGHTING_LOSS = 10
# Polishing aims this far inside the tolerance, and ends after this many steps that do not halve the largest error.
_AIM = 0.999
_SLOW_STEPS = 5
_STEP_SHARES = (1, 0.5, 0.25)
# Under a default tolerance, arbitrary labels may have about this chance of coming as close to one local minimum.
_MOST_LUCK = 1e-6


@dataclass(frozen=True, eq=False)
class Approximation:
    """A network whose numbers are decimals of `digits` digits, and its exact `errors` relative to the largest label."""

    network: Network
    digits: int
    errors: Errors

    @property
    def width(self) -> int:
        return len(self.network.terms)

    @property
    def largest_error(self) -> fmpq:
        return self.errors.largest

    @property
    def residual(self) -> Scaled:
        return self.errors.each

    def to_decimals(self) -> list[Document]:
        """Every digit, so that these are the numbers that were evaluated."""
        return [
            {"weight": scientific(weight, self.digits), "vector": [scientific(entry, self.digits) for entry in vector]}
            for weight, vector in self.network.terms
        ]


class Approximator:
    """Turns fits into approximations, and keeps in `accepted` the narrowest that proves `fits` within the tolerance."""

    def __init__(self, equations: Equations) -> None:
        self._equations = equations
        self._tolerance = equations.observations.tolerance_in_use
        self._independent: dict[int, Independent | None] = {}
        self.accepted: Approximation | None = None
        # The narrowest that is within the tolerance, but for which there are too few rows.
        self.untested: Approximation | None = None

    def independent(self, width: int) -> Independent | None:
        """A proof that there are more independent rows than a network of this width has parameters."""
        if width not in self._independent:
            self._independent[width] = prove_independent(self._equations, self._equations.parameters(width) + 1)
        return self._independent[width]

    def may_be_luck(self, width: int) -> bool:
        """Whether a tolerance that the user never chose is so coarse that a few spare rows test nothing."""
        if self._equations.observations.is_tolerance_stated:
            return False
        spare = self._equations.spare(width)
        # The whole allowance of `count` rows can go to the `spare` directions that no parameter reaches.
        bits_a_row = -binary_size(self._tolerance) - math.log2(self._equations.count / spare) / 2
        return spare * bits_a_row < -math.log2(_MOST_LUCK)

    def settled(self, fit: Fit) -> Fit:
        """The nearest minimum of plain least squares."""
        return noisy.settled(self._equations.plain, fit)

    def approximation(self, fit: Fit) -> Approximation:
        fit = by_size(self._equations.problem.data, fit)
        return self._rounded(self._equations.problem.exact_vectors(fit.vectors), fit)

    def offer(self, fit: Fit, *, narrowing: bool) -> None:
        """A fit of the search. With `narrowing`, an accepted one then loses terms for as long as it stays accepted."""
        if not self._is_wanted(fit):
            return
        plain = self._equations.plain
        error = root_mean_square(Linearisation(plain, fit.vectors, fit.signs).residual)
        if error < _WEIGHTING_LOSS * self._allowed_error:
            self.offer_settled(self.settled(fit), narrowing=narrowing)

    def offer_settled(self, fit: Fit, *, narrowing: bool) -> None:
        if not (self._try(fit) and narrowing):
            return
        while fit.width > 1:
            narrower = next(filter(self._try, map(self.settled, self._narrower(fit))), None)
            if narrower is None:
                return
            fit = narrower

    def _narrower(self, fit: Fit) -> Iterator[Fit]:
        """Other decompositions of its tensor, the narrowest first; and then the fit without its smallest term."""
        data = self._equations.problem.data
        if pruning.may_share_work(data, fit):
            yield from reversed(list(search.ever_narrower(data, descend(data, fit))))
        yield by_size(data, fit).first(fit.width - 1)

    @cached_property
    def _largest_label(self) -> float:
        """On the scale of plain least squares."""
        return float(np.abs(self._equations.plain.y).max())

    @property
    def _allowed_error(self) -> float:
        """A root mean square above this, in floats, shows that some error is above the tolerance."""
        return float(self._tolerance) * self._largest_label + search.NEAR_ZERO

    def _is_wanted(self, fit: Fit) -> bool:
        is_narrower = self.accepted is None or fit.width < self.accepted.width
        return self._tolerance > 0 and is_narrower and self._equations.spare(fit.width) > 0

    def _try(self, fit: Fit) -> bool:
        """The one place that accepts an approximation. It says whether the fit came within the tolerance."""
        if not self._is_wanted(fit) or not fit.error <= self._allowed_error:
            return False
        within = next((near for near in self._polished(fit) if near.largest_error <= self._tolerance), None)
        if within is None:
            return False
        if not self.may_be_luck(within.width) and self.independent(within.width) is not None:
            self.accepted = within
        elif self.untested is None or within.width < self.untested.width:
            self.untested = within
        return True

    def _polished(self, fit: Fit) -> Iterator[Approximation]:
        """The fit, and then others with ever smaller largest errors. Exact residuals take them beyond floats."""
        problem = self._equations.problem
        fit = by_size(problem.data, fit)
        vectors = problem.exact_vectors(fit.vectors)
        here = self._rounded(vectors, fit)
        yield here
        slow_steps = 0
        while slow_steps < _SLOW_STEPS:
            exponent = here.residual.exponent
            goal = _AIM * float(self._tolerance / fmpq(2) ** exponent) * self._largest_label
            step = levelling_step(self._equations.plain, fit, here.residual.floats * self._largest_label, goal)
            for share in _STEP_SHARES:
                moved = vectors.minus(problem.exact_vectors(share * step, exponent))
                there = self._rounded(moved, fit)
                if there.largest_error < here.largest_error:
                    break
            else:
                return
            if 2 * there.largest_error > here.largest_error:
                slow_steps += 1
            fit = Fit(fit.vectors - np.ldexp(share * step, exponent), fit.signs)
            vectors = moved
            here = there
            yield here

    @cached_property
    def _digits(self) -> int:
        if not self._tolerance:
            return _DOUBLE_DIGITS
        return max(_DOUBLE_DIGITS, _GUARD_DIGITS - to_decimal(self._tolerance, 1).adjusted())

    def _rounded(self, vectors: Dyadic, fit: Fit) -> Approximation:
        def decimal(value: fmpq) -> fmpq:
            return rational(Fraction(to_decimal(value, self._digits)))

        equations = self._equations
        long = approximate_network(equations.problem, vectors, fit.signs)
        terms = tuple(Term(decimal(weight), list(map(decimal, vector))) for weight, vector in long.terms)
        network = equations.in_all_coordinates(Network(long.dim, long.order, terms))
        return Approximation(network, self._digits, equations.residuals.of(network))
