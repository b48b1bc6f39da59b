"""The networks that a search has found, and the one way by which each kind comes to prove `fits`."""

from collections.abc import Iterable
from fractions import Fraction
from functools import cached_property

import numpy as np
from flint import fmpq

from verify.exact.rationals import rational
from verify.maths.fitting.refinement import refinements
from verify.maths.fitting.rounding import MOST_BITS, rational_network
from verify.maths.recover import least, noisy
from verify.maths.recover.approximate import Approximation, Approximator
from verify.maths.recover.data import Observations
from verify.maths.recover.direct import by_large_solve
from verify.maths.recover.equations import Equations
from verify.maths.recover.real import RealNetwork
from verify.maths.recover.shortlist import Shortlist
from verify.maths.tensors.symmetric import Network
from verify.numeric import search
from verify.numeric.descent import Fit
from verify.results import Document, Finding, Verdict
from verify.values import scientific

# Rows that can test this many widths are not blamed when none fits.
_AMPLE_WIDTHS = 5
# A residual passes for noise if it is below this share of the labels, with this many rows for each parameter.
_MOST_NOISE = 0.5
_ROWS_A_PARAMETER = 3
# Errors below one part in this many of the largest label are not noise.
_NOISELESS = 10**9


class Progress:
    """What a search for a network of at most `most` terms has found so far.

    `exact` is a network that fits every row; failing that, `approximate` may be a near one. With a
    `width`, an approximate network has just that many terms, and an exact one has no more. `real` is a narrower
    network with the tensor of `exact`, if one was enclosed.
    """

    def __init__(
        self, observations: Observations, most: int | None, seed: int, width: int | None = None, *, short: bool = False
    ) -> None:
        self.observations = observations
        self.seed = seed
        self.width = width
        self.generator = np.random.default_rng(seed)
        self.equations = Equations(observations, self.generator, short=short)
        self.shortlist = Shortlist(self.equations)
        self.approximator = Approximator(self.equations)
        self.exact: Network | None = None
        self.real: RealNetwork | None = None
        # The narrowest exact fit in the equations' coordinates, and the finding on `minimal` if that is known.
        self._rational: Network | None = None
        self.minimal: Finding | None = None
        self.has_solved_linearly = False
        self.has_solved_in_subspace = False
        self.has_fitted_cores = False
        self.least_squares: Fit | None = None
        self.is_limited = (width or most) is not None
        # One term for each equation is always enough.
        self.most = min(width or most or self.equations.count, self.equations.count)

    @property
    def has_a_label(self) -> bool:
        return any(self.equations.labels)

    @cached_property
    def labels_look_random(self) -> bool:
        return search.looks_random(self.equations.problem.data, np.random.default_rng(self.seed))

    @cached_property
    def large_solution(self) -> Network | None:
        return by_large_solve(self.equations)

    @property
    def can_narrow(self) -> bool:
        return self._rational is not None and least.may_have_fewer_terms(self._rational)

    def narrow_again(self) -> Finding | None:
        """One more search, from fresh starts, for fewer terms than those of the exact fit."""
        if self._rational is None:
            return None
        width = self.width_of(self._rational)
        found = least.narrowest(self._rational, width - 1, self.generator, only_isolated=False)
        return self.accept_as_it_is(found) if found.width < width else None

    def width_of(self, network: Network) -> int:
        """Of the network that is shown for the tensor of this one, which was proved to fit."""
        return len(network.terms) if self.real is None else self.real.width

    @cached_property
    def widest_telling(self) -> int:
        """The most terms with fewer parameters than equations; but only one more than fills the space of tensors."""
        equations = self.equations
        width = 0
        while width < self.most and equations.spare(width + 1) > 0:
            if equations.parameters(max(width - 1, 0)) == equations.entries:
                break
            width += 1
        return width

    def consider(self, fits: Iterable[Fit]) -> Finding | None:
        """Put each fit on the shortlist, until one rounds to a network that is accepted."""
        for fit in fits:
            self.shortlist.add(fit)
            finding = self._rounded_to_exact(fit)
            if finding is not None:
                return finding
            if self.width in (None, fit.width):
                self.approximator.offer(fit, narrowing=self.width is None)
            # Long decimals are seldom exact, so the search for an exact fit does not go on.
            if self.observations.has_long_decimals and self.approximator.accepted is not None:
                return self.narrowest_within_tolerance()
        return None

    def _rounded_to_exact(self, fit: Fit) -> Finding | None:
        # With more parameters than equations the solutions form a family, and the one in hand is not rational.
        if fit.error >= search.NEAR_ZERO or self.equations.spare(fit.width) < 0 or self.observations.rounded:
            return None
        refine = not self.observations.labels_look_cut_short
        return self.accept(rational_network(self.equations.problem, fit, refine=refine))

    def accept(self, proposal: Network | None) -> Finding | None:
        """A network in the equations' coordinates, or the narrowest that is found for its tensor."""
        if proposal is None or self.observations.rounded:
            return None
        found = least.narrowest(proposal.normalised(), self.most, self.generator, only_isolated=False)
        return self.accept_as_it_is(found)

    def accept_as_it_is(self, found: least.Narrowest) -> Finding | None:
        """The one place that proves an exact fit: the rational network must give every label."""
        if found.width > self.most:
            return None
        network = self.equations.in_all_coordinates(found.rational).normalised()
        if not self.observations.fitted_by(network):
            return None
        self.exact = network
        self._rational = found.rational
        self.real = found.real
        sizes = f"at order {network.order} with N = {self.observations.design.samples:,}"
        if found.real is None:
            values = {"rank": found.width, "approximate": False, "terms": network.to_json()}
            return Finding(Verdict.PROVED, f"Every label is matched in exact arithmetic, {sizes}.", values=values)
        scope = (
            f"A real network of {found.width} terms matches every label exactly, {sizes}. It is enclosed, and shown "
            f"rounded. The narrowest rational network found has {len(network.terms)} terms."
        )
        return Finding(Verdict.PROVED, scope, values=self._real_values(found.real, network))

    def _real_values(self, real: RealNetwork, rational: Network) -> Document:
        centre = self.equations.in_all_coordinates(real.centre)
        return {
            "rank": real.width,
            "approximate": True,
            "approximate_terms": centre.to_decimals(),
            "enclosure": {"centre": centre.to_json(), "radius": real.radius},
            "rational_terms": rational.to_json(),
        }

    def narrowest_within_tolerance(self) -> Finding | None:
        """Under noise a fit may have terms to spare and none that it can simply drop, so narrower ones start afresh."""
        approximator = self.approximator
        while self.width is None and self.observations.is_tolerance_stated:
            accepted = approximator.accepted
            if accepted is None or accepted.width <= 1 or accepted.largest_error * _NOISELESS < 1:
                break
            approximator.offer_settled(noisy.plain_fit(self.equations, accepted.width - 1, self.seed), narrowing=True)
            if approximator.accepted is accepted:
                break
        return self.proof_within_tolerance()

    def proof_within_tolerance(self) -> Finding | None:
        accepted = self.approximator.accepted
        if accepted is None:
            return None
        observations = self.observations
        equations = self.equations
        span = (
            f" in the {equations.dim:,} dimensions that the rows span" if equations.dim < accepted.network.dim else ""
        )
        scope = (
            f"Every label is matched to within {_unrounded(observations.tolerance_in_use)} of the largest label, "
            f"in exact arithmetic, at order {observations.order} with N = {observations.design.samples:,}. "
            f"More rows are independent than the network's {equations.parameters(accepted.width):,} parameters{span}."
        )
        return Finding(Verdict.PROVED, scope)

    @cached_property
    def approximate(self) -> Approximation | None:
        """The network to show when none is exact, with its largest term first."""
        within = self.approximator.accepted or self.approximator.untested
        if within is not None:
            return within
        fit = self.least_squares
        best = self.shortlist.best
        if fit is None or (best is not None and self.width is None and self._shows_too_few_rows(best)):
            fit = best
        return None if fit is None else self.approximator.approximation(fit)

    def _shows_too_few_rows(self, best: Fit) -> bool:
        """Whether a fit that any labels would have is a better answer than the one of least squares."""
        if self.equations.spare(best.width) > 0 or self.residual_is_noise:
            return False
        return self.is_limited or not self.has_ample_rows

    @property
    def labels_are_met_exactly(self) -> bool:
        """Whether a telling fit can be refined to far more digits than rounded labels would allow."""
        best = self.shortlist.best_telling
        if best is None or best.error >= search.NEAR_ZERO:
            return False
        refined = refinements(self.equations.problem, best)
        return any(precise.correct_bits > MOST_BITS for precise in refined)

    @property
    def has_ample_rows(self) -> bool:
        return self.widest_telling >= min(max(self.equations.dim, 2), _AMPLE_WIDTHS)

    @property
    def residual_is_noise(self) -> bool:
        fit = self.least_squares
        if fit is None or self.equations.count < _ROWS_A_PARAMETER * self.equations.parameters(fit.width):
            return False
        return noisy.noise_level(self.equations, fit.width, fit.error) < _MOST_NOISE


def _unrounded(tolerance: fmpq) -> str:
    """A decimal that was rounded down would claim more than was proved."""
    decimal = scientific(tolerance)
    return decimal if rational(Fraction(decimal)) == tolerance else str(tolerance)
