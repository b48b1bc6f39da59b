"""The claim `fits`: searching for the least network that fits. Floats find it, and exact arithmetic accepts it.

A fit means something only while it has fewer parameters than there are equations, so those widths come first. Wider
fits match any labels, and are tried late. An exact fit comes before one within the tolerance, and plain least
squares is for labels that have neither. `ROUTES`, at the end, has the order.
"""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice

import numpy as np

from verify.errors import OutOfTimeError
from verify.maths.fitting.refinement import refinements
from verify.maths.fitting.rounding import MOST_BITS, rational_network, rational_tensor
from verify.maths.fitting.small_terms import with_small_terms
from verify.maths.recover import least, noisy
from verify.maths.recover.approximate import Approximation, Approximator
from verify.maths.recover.data import Observations
from verify.maths.recover.direct import by_linear_algebra, rank_one_fits
from verify.maths.recover.equations import Equations
from verify.maths.recover.real import RealNetwork
from verify.maths.recover.routes import Route, first_finding
from verify.maths.recover.shortlist import Shortlist
from verify.maths.tensors.symmetric import Network
from verify.numeric import search
from verify.numeric.descent import Fit, descend
from verify.results import OUT_OF_TIME, Document, Finding, Verdict
from verify.values import scientific

# Up to this many parameters a descent takes about a millisecond, and many are affordable.
SMALL_FIT = 130

# Annealings in all, and after one that explains the labels but for rounding.
_ROUNDS = 40
_ROUNDS_AFTER_CLOSE_FIT = 3
# With the width given, least squares has its first turn after this many.
_ROUNDS_BEFORE_LEAST_SQUARES = 2
_HOPS = 2
# The linear solve is exact, and is tried for tensors of up to this many entries.
_LINEAR_SOLVE_ENTRIES = least.MOST_ENTRIES
# Long decimals are seldom exact, and make it slow.
_LINEAR_SOLVE_ENTRIES_IF_LONG = 35
# Wide fits: how many widths, and the restarts at each.
_WIDE_WIDTHS = 3
_WIDE_RESTARTS = 8
_SQUARE_RESTARTS = 100
# Rows that can test this many widths are not blamed when none fits.
_AMPLE_WIDTHS = 5
# A residual passes for noise if it is below this share of the labels, with this many rows for each parameter.
_MOST_NOISE = 0.5
_ROWS_A_PARAMETER = 3
# Errors below one part in this many of the largest label are not noise.
_NOISELESS = 10**9


class Solver:
    """A search for a network of at most `most` terms, and what it has found so far.

    After `solve`, `exact` is a network that fits every row; failing that, `approximate` may be a near one. With a
    `width`, an approximate network has just that many terms, and an exact one has no more. `real` is a narrower
    network with the tensor of `exact`, if one was enclosed.
    """

    def __init__(self, observations: Observations, most: int | None, seed: int, width: int | None = None) -> None:
        self.observations = observations
        self.seed = seed
        self.width = width
        self.generator = np.random.default_rng(seed)
        self.equations = Equations(observations, self.generator)
        self.shortlist = Shortlist(self.equations)
        self.approximator = Approximator(self.equations)
        self.exact: Network | None = None
        self.real: RealNetwork | None = None
        # The narrowest exact fit in the equations' coordinates, and the finding on `minimal` if that is known.
        self._rational: Network | None = None
        self.minimal: Finding | None = None
        self.has_solved_linearly = False
        self.least_squares: Fit | None = None
        self.is_limited = (width or most) is not None
        # One term for each equation is always enough.
        self.most = min(width or most or self.equations.count, self.equations.count)

    def solve(self) -> Finding | None:
        """A proof that `exact` or `approximate` fits, or a timeout. None if every route ended without either."""
        try:
            return first_finding(ROUTES, self)
        except OutOfTimeError:
            return _proof_within_tolerance(self) or OUT_OF_TIME

    @property
    def may_have_missed_a_fit(self) -> bool:
        """Whether annealing again could find an exact fit. Noise, rounding and a full linear solve rule that out."""
        observations = self.observations
        is_inexact = observations.rounded or observations.has_long_decimals or self.residual_is_noise
        is_settled = self.has_solved_linearly and self.equations.count >= self.equations.entries and not self.is_limited
        return _has_a_telling_width(self) and not (is_inexact or is_settled or self.shortlist.explains_labels)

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
                return _within_tolerance(self)
        return None

    def _rounded_to_exact(self, fit: Fit) -> Finding | None:
        # With more parameters than equations the solutions form a family, and the one in hand is not rational.
        if fit.error >= search.NEAR_ZERO or self.equations.spare(fit.width) < 0 or self.observations.rounded:
            return None
        readings = 1 if self.observations.labels_look_cut_short else None
        return self.accept(rational_network(self.equations.problem, fit, readings))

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


def _labels_are_zero(solver: Solver) -> bool:
    return not any(solver.equations.labels)


def _no_terms(solver: Solver) -> Finding | None:
    return solver.accept(Network(solver.equations.dim, solver.equations.order, ()))


def _has_a_label(solver: Solver) -> bool:
    return any(solver.equations.labels)


def _rank_one(solver: Solver) -> Finding | None:
    return solver.accept(next(rank_one_fits(solver.equations), None))


def _has_a_telling_width(solver: Solver) -> bool:
    return _has_a_label(solver) and solver.widest_telling > 0


def _anneal(solver: Solver) -> Finding | None:
    rounds_left = _ROUNDS
    rounds_done = 0
    while rounds_left > 0:
        for fit in search.candidates(solver.equations.problem.data, solver.widest_telling, solver.generator):
            finding = solver.consider(_variations(solver, fit))
            if finding is not None:
                return finding
        rounds_left -= 1
        rounds_done += 1
        # One annealing finds most teachers. For the others, it is quicker to decompose the tensor than to anneal again.
        if solver.equations.count >= solver.equations.entries and _suits_linear_solve(solver):
            finding = _linear_solve(solver)
            if finding is not None:
                return finding
        finding = _irrational_terms(solver) if rounds_done <= _ROUNDS_AFTER_CLOSE_FIT or rounds_left == 0 else None
        if finding is not None:
            return finding
        if solver.width is not None and rounds_done == _ROUNDS_BEFORE_LEAST_SQUARES:
            finding = _at_the_given_width(solver, solver.width)
            if finding is not None:
                return finding
        is_noisy = solver.observations.has_long_decimals and solver.residual_is_noise
        if solver.shortlist.explains_labels or solver.approximator.accepted is not None or is_noisy:
            rounds_left = min(rounds_left, _ROUNDS_AFTER_CLOSE_FIT)
    return None


def _irrational_terms(solver: Solver) -> Finding | None:
    """A solution whose terms are not rational may still have a rational tensor."""
    equations = solver.equations
    best = solver.shortlist.best_telling
    if best is None or best.error >= search.NEAR_ZERO or solver.observations.has_long_decimals:
        return None
    if equations.order <= 2 or equations.entries > least.MOST_ENTRIES:
        return None
    return solver.accept(rational_tensor(equations.problem, best))


def _variations(solver: Solver, fit: Fit) -> Iterator[Fit]:
    """The fit, and others near it that may be better."""
    problem = solver.equations.problem
    yield fit

    # A solution may have terms to spare.
    if fit.error < search.NEAR_ZERO:
        narrower = search.narrowed(problem.data, fit, thorough=True)
        if narrower.width < fit.width:
            fit = narrower
            yield fit

    # The smallest terms of a close fit may be fitting noise, so the shortlist also sees it without them.
    narrower = fit
    while search.NEAR_ZERO <= narrower.error < search.CLOSE and narrower.width > 1:
        narrower = search.without_smallest(problem.data, narrower)
        yield narrower

    # A close fit may instead lack terms that are much smaller than its own.
    while fit.error < search.CLOSE:
        wider = with_small_terms(problem, fit, solver.widest_telling, solver.generator)
        if wider is None:
            break
        fit = wider
        yield fit

    # A far fit is a local minimum, and a small one is cheap to leave.
    if fit.error > search.CLOSE and fit.unknowns <= SMALL_FIT:
        for _ in range(_HOPS):
            fit = search.hop(problem.data, fit, solver.generator)
            yield search.narrowed(problem.data, fit)


def _suits_linear_solve(solver: Solver) -> bool:
    equations = solver.equations
    is_long = solver.observations.has_long_decimals
    is_small = equations.entries <= (_LINEAR_SOLVE_ENTRIES_IF_LONG if is_long else _LINEAR_SOLVE_ENTRIES)
    has_exact_labels = not solver.observations.rounded
    return _has_a_label(solver) and is_small and has_exact_labels and not solver.has_solved_linearly


def _linear_solve(solver: Solver) -> Finding | None:
    """Solve for the tensor, and then decompose it."""
    solver.has_solved_linearly = True
    linear = by_linear_algebra(solver.equations)
    if linear is None:
        return None
    if linear.is_tested:
        return solver.accept(linear.network)
    # Any labels would fit, so only a decomposition that few tensors have is an answer.
    if solver.observations.tolerance_in_use or solver.equations.order <= 2:
        return None
    found = least.narrowest(linear.network, solver.most, solver.generator, only_isolated=True)
    is_special = solver.equations.parameters(found.width - 1) < solver.equations.entries
    return solver.accept_as_it_is(found) if is_special else None


def _has_an_accepted_fit(solver: Solver) -> bool:
    return solver.approximator.accepted is not None


def _within_tolerance(solver: Solver) -> Finding | None:
    """Under noise a fit may have terms to spare and none that it can simply drop, so narrower ones start afresh."""
    approximator = solver.approximator
    while solver.width is None and solver.observations.is_tolerance_stated:
        accepted = approximator.accepted
        if accepted is None or accepted.width <= 1 or accepted.largest_error * _NOISELESS < 1:
            break
        approximator.offer_settled(noisy.plain_fit(solver.equations, accepted.width - 1, solver.seed), narrowing=True)
        if approximator.accepted is accepted:
            break
    return _proof_within_tolerance(solver)


def _proof_within_tolerance(solver: Solver) -> Finding | None:
    accepted = solver.approximator.accepted
    if accepted is None:
        return None
    observations = solver.observations
    parameters = solver.equations.parameters(accepted.width)
    scope = (
        f"Every label is matched to within {scientific(observations.tolerance_in_use)} of the largest label, "
        f"in exact arithmetic, at order {observations.order} with N = {observations.design.samples:,}. "
        f"More rows are independent than the network's {parameters:,} parameters."
    )
    return Finding(Verdict.PROVED, scope)


def _labels_are_unexplained(solver: Solver) -> bool:
    """Long decimals on ample rows are left out: a wide fit would be neither exact nor shown."""
    is_pointless = solver.observations.has_long_decimals and solver.has_ample_rows and not solver.is_limited
    return _has_a_label(solver) and not solver.shortlist.explains_labels and not is_pointless


def _wide_fits(solver: Solver) -> Finding | None:
    equations = solver.equations
    widest = min(solver.widest_telling + _WIDE_WIDTHS, solver.most)
    for width in range(solver.widest_telling + 1, widest + 1):
        # With exactly as many parameters as equations the solutions are few, and one may be rational.
        is_small_and_square = equations.spare(width) == 0 and equations.count <= SMALL_FIT
        restarts = _SQUARE_RESTARTS if is_small_and_square else _WIDE_RESTARTS
        fits = search.restarts(equations.problem.data, width, solver.generator)
        finding = solver.consider(islice(fits, restarts))
        if finding is not None or solver.shortlist.explains_labels:
            return finding
    return None


def _at_the_given_width(solver: Solver, width: int) -> Finding | None:
    """Keep the best plain fit of this width: the one from fresh starts, or the search's own."""
    if solver.least_squares is None:
        solver.least_squares = noisy.plain_fit(solver.equations, width, solver.seed)
    searched = solver.shortlist.of_width(width)
    if searched is not None:
        settled = solver.approximator.settled(searched)
        solver.least_squares = min(solver.least_squares, settled, key=lambda fit: fit.error)
    solver.approximator.offer_settled(solver.least_squares, narrowing=False)
    if solver.least_squares.error < search.NEAR_ZERO or solver.observations.has_long_decimals:
        return solver.consider([descend(solver.equations.problem.data, solver.least_squares)])
    return None


def _least_squares(solver: Solver) -> Finding | None:
    if solver.width is not None:
        return _at_the_given_width(solver, solver.width) or _within_tolerance(solver)
    start = solver.shortlist.best_telling
    if start is None:
        return None
    settled = solver.approximator.settled(start)
    fits: Iterable[Fit] = [settled]
    if not solver.shortlist.is_rounding(start):
        fits = noisy.better_fits(solver.equations, settled, solver.widest_telling, solver.seed)
    for fit in fits:
        solver.least_squares = fit
        solver.approximator.offer_settled(fit, narrowing=True)
    return _within_tolerance(solver)


ROUTES: tuple[Route[Solver], ...] = (
    Route("zero_labels", applies=_labels_are_zero, attempt=_no_terms),
    Route("rank_one", applies=_has_a_label, attempt=_rank_one),
    Route("annealing", applies=_has_a_telling_width, attempt=_anneal),
    Route("linear_solve", applies=_suits_linear_solve, attempt=_linear_solve),
    Route("within_tolerance", applies=_has_an_accepted_fit, attempt=_within_tolerance),
    Route("wide_fits", applies=_labels_are_unexplained, attempt=_wide_fits),
    Route("least_squares", applies=_has_a_label, attempt=_least_squares),
)
