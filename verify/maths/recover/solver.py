"""The claim `fits`: searching for the least network that fits. Floats find it, and exact arithmetic accepts it.

A fit means something only while it has fewer parameters than there are equations, so those widths come first. Wider
fits match any labels, and are tried late. An exact fit comes before one within the tolerance, and plain least
squares is for labels that have neither. `ROUTES`, at the end, has the order.
"""

import math
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice

import numpy as np

from verify import costs
from verify.errors import OutOfTimeError
from verify.maths.fitting.rounding import rational_network, rational_tensor
from verify.maths.fitting.small_terms import with_small_terms
from verify.maths.recover import least, noisy
from verify.maths.recover.direct import by_large_solve, by_linear_algebra, rank_one_fits
from verify.maths.recover.few_variables import in_few_variables
from verify.maths.recover.lower_bound import bound_work
from verify.maths.recover.progress import Progress
from verify.maths.recover.routes import Route, first_finding
from verify.maths.recover.short_sums import by_catalecticant
from verify.maths.tensors.symmetric import Network
from verify.numeric import determined, parallel, search
from verify.numeric.descent import Fit, descend
from verify.results import OUT_OF_TIME, Finding

# Up to this many parameters a descent takes about a millisecond, and many are affordable.
SMALL_FIT = 130

# Annealings in all, and after one that explains the labels but for rounding.
_ROUNDS = 40
_ROUNDS_AFTER_CLOSE_FIT = 3
# With the width given, least squares has its first turn after this many.
_ROUNDS_BEFORE_LEAST_SQUARES = 2
_ROUNDS_IF_RANDOM = 6
# With this many rows an unknown, this many minima within this factor of the least error end the annealing.
_TALL_ROWS = 10
_AGREEING_MINIMA = 3
_SAME_ERROR = 1.001
_HOPS = 2
# Vectors are dependent if a singular value is below this share of their largest entry.
_DEPENDENT = 1e-8
# The linear solve is exact, and is tried for tensors of up to this many entries.
_LINEAR_SOLVE_ENTRIES = least.MOST_ENTRIES
# Long decimals are seldom exact, and make it slow.
_LINEAR_SOLVE_ENTRIES_IF_LONG = 35
# A larger tensor is solved for if that takes no more than this share of the time limit.
_LARGE_SOLVE_SHARE = 0.25
# Annealings that may still find a short network for a large tensor, before its monomials are taken as they are.
_ROUNDS_BEFORE_MONOMIALS = 2
# Wide fits: how many widths, and the restarts at each.
_WIDE_WIDTHS = 3
_WIDE_RESTARTS = 8
_SQUARE_RESTARTS = 100


class Solver(Progress):
    has_fitted_cores = False

    def solve(self) -> Finding | None:
        """A proof that `exact` or `approximate` fits, or a timeout. None if every route ended without either."""
        try:
            return first_finding(ROUTES, self)
        except OutOfTimeError:
            return self.proof_within_tolerance() or OUT_OF_TIME

    @cached_property
    def labels_look_random(self) -> bool:
        return search.looks_random(self.equations.problem.data, np.random.default_rng(self.seed))

    @cached_property
    def large_solution(self) -> Network | None:
        return by_large_solve(self.equations)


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
    minima: list[Fit] = []
    while rounds_left > 0:
        for fit in _one_round(solver, is_first=rounds_done == 0):
            minima.append(fit)
            finding = _dependent_terms(solver, fit) or solver.consider(_after_cores(solver, _variations(solver, fit)))
            if finding is not None:
                return finding
        rounds_left -= 1
        rounds_done += 1
        finding = _between_rounds(solver, rounds_done, is_last=rounds_left == 0)
        if finding is not None:
            return finding
        if _only_noise_is_left(solver, minima) or (rounds_done == _ROUNDS_IF_RANDOM and solver.labels_look_random):
            break
        is_noisy = solver.observations.has_long_decimals and solver.residual_is_noise
        if solver.shortlist.explains_labels or solver.approximator.accepted is not None or is_noisy:
            rounds_left = min(rounds_left, _ROUNDS_AFTER_CLOSE_FIT)
    return None


def _one_round(solver: Solver, *, is_first: bool) -> Iterator[Fit]:
    """Long decimals get no exact linear solve. One in floats comes before any fit with more terms than variables."""
    data = solver.equations.problem.data
    decomposed: Iterator[Fit] = iter(())
    if is_first and solver.observations.has_long_decimals:
        decomposed = determined.decompositions(data, solver.widest_telling, np.random.default_rng(solver.seed))
    for fit in search.candidates(data, solver.widest_telling, solver.generator):
        if fit.width > data.dim:
            yield from decomposed
        yield fit
    yield from decomposed


def _between_rounds(solver: Solver, rounds_done: int, *, is_last: bool) -> Finding | None:
    # One annealing finds most teachers. For the others, it is quicker to decompose the tensor than to anneal again.
    is_determined = solver.equations.count >= solver.equations.entries
    finding = _linear_solve(solver) if is_determined and _suits_linear_solve(solver) else None
    if finding is None and (rounds_done <= _ROUNDS_AFTER_CLOSE_FIT or is_last):
        finding = _few_variables(solver, solver.shortlist.best_telling) or _irrational_terms(solver)
    if finding is None and rounds_done <= _ROUNDS_BEFORE_MONOMIALS and _suits_large_solve(solver):
        finding = _large_solve(solver, is_last=is_last or rounds_done == _ROUNDS_BEFORE_MONOMIALS)
    if finding is None and solver.width is not None and rounds_done == _ROUNDS_BEFORE_LEAST_SQUARES:
        finding = _at_the_given_width(solver, solver.width)
    return finding


def _only_noise_is_left(solver: Solver, minima: list[Fit]) -> bool:
    """Whether annealings keep ending at the best fit, on so many rows that false minima are rare."""
    best = solver.shortlist.best_telling if solver.observations.has_long_decimals else None
    if best is None or solver.equations.count < _TALL_ROWS * best.unknowns:
        return False
    agreeing = [fit for fit in minima if fit.width == best.width and fit.error < _SAME_ERROR * best.error]
    return len(agreeing) >= _AGREEING_MINIMA


def _dependent_terms(solver: Solver, fit: Fit) -> Finding | None:
    """A solution with many terms in few variables is often one of a family, which it would be in vain to refine."""
    if fit.error >= search.NEAR_ZERO or fit.width > solver.widest_telling or not _may_have_few_variables(solver):
        return None
    if np.linalg.matrix_rank(fit.vectors, tol=_DEPENDENT * np.abs(fit.vectors).max()) == min(fit.vectors.shape):
        return None
    return solver.accept(rational_network(solver.equations.problem, fit, refine=False)) or _few_variables(solver, fit)


def _few_variables(solver: Solver, fit: Fit | None) -> Finding | None:
    if fit is None or fit.error >= search.CLOSE or not _may_have_few_variables(solver):
        return None
    finding = solver.accept(in_few_variables(solver.equations, fit, np.random.default_rng(solver.seed)))
    solver.has_solved_in_subspace = finding is not None
    return finding


def _may_have_few_variables(solver: Solver) -> bool:
    """A matrix is rounded whole, and needs no subspace."""
    return solver.equations.order > 2 and _may_be_exact(solver)


def _may_be_exact(solver: Solver) -> bool:
    return not (solver.observations.rounded or solver.observations.has_long_decimals)


def _irrational_terms(solver: Solver) -> Finding | None:
    """A solution whose terms are not rational may still have a rational tensor."""
    equations = solver.equations
    best = solver.shortlist.best_telling
    if best is None or best.error >= search.NEAR_ZERO or solver.observations.has_long_decimals:
        return None
    if equations.order <= 2 or equations.entries > least.MOST_ENTRIES:
        return None
    return solver.accept(rational_tensor(equations.problem, best))


def _after_cores(solver: Solver, fits: Iterable[Fit]) -> Iterator[Fit]:
    """The fits. Before the first whose vectors are nearly dependent come those that no descent would reach."""
    data = solver.equations.problem.data
    for fit in fits:
        # An exact network is narrowed in exact arithmetic.
        may_be_exact = fit.error < search.NEAR_ZERO and not solver.observations.has_long_decimals
        if not (solver.has_fitted_cores or may_be_exact) and parallel.may_hide_terms(data, fit):
            solver.has_fitted_cores = True
            yield from parallel.decompositions(data, fit, solver.widest_telling, np.random.default_rng(solver.seed))
        yield fit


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


def _suits_large_solve(solver: Solver) -> bool:
    """It costs about two eliminations, as a lower bound does."""
    equations = solver.equations
    if not _LINEAR_SOLVE_ENTRIES < equations.entries < equations.count or not _may_be_exact(solver):
        return False
    work = bound_work(equations)
    return math.isfinite(work) and work <= _LARGE_SOLVE_SHARE * costs.allowance()


def _large_solve(solver: Solver, *, is_last: bool) -> Finding | None:
    """A tensor in few variables is narrowed at once. Any other waits for the searches that could find it shorter."""
    network = solver.large_solution
    if network is None:
        return None
    if network.order <= 2 or least.is_small(least.span_of(network), network.order):
        return solver.accept(network)
    return solver.accept(by_catalecticant(solver.equations) or network) if is_last else None


def _has_an_accepted_fit(solver: Solver) -> bool:
    return solver.approximator.accepted is not None


def _labels_are_unexplained(solver: Solver) -> bool:
    """Long decimals and random labels on ample rows are left out: a wide fit would be neither exact nor shown."""
    if not _has_a_label(solver) or solver.shortlist.explains_labels:
        return False
    if solver.is_limited or not solver.has_ample_rows:
        return True
    return not (solver.observations.has_long_decimals or solver.labels_look_random)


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
        return _at_the_given_width(solver, solver.width) or solver.narrowest_within_tolerance()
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
    return solver.narrowest_within_tolerance()


ROUTES: tuple[Route[Solver], ...] = (
    Route("zero_labels", applies=_labels_are_zero, attempt=_no_terms),
    Route("rank_one", applies=_has_a_label, attempt=_rank_one),
    Route("annealing", applies=_has_a_telling_width, attempt=_anneal),
    Route("linear_solve", applies=_suits_linear_solve, attempt=_linear_solve),
    Route("within_tolerance", applies=_has_an_accepted_fit, attempt=Solver.narrowest_within_tolerance),
    Route("wide_fits", applies=_labels_are_unexplained, attempt=_wide_fits),
    Route("least_squares", applies=_has_a_label, attempt=_least_squares),
)
