"""The main route to `fits`: rounds of searches in floats, with the other routes tried between them."""

from collections.abc import Iterable, Iterator

import numpy as np

from verify.maths.fitting.small_terms import with_small_terms
from verify.maths.recover.plain_fits import at_the_given_width
from verify.maths.recover.progress import Progress
from verify.maths.recover.tensor_first import (
    dependent_terms,
    irrational_terms,
    large_solve,
    linear_solve,
    solve_in_few_variables,
    suits_large_solve,
    suits_linear_solve,
)
from verify.numeric import determined, parallel, search
from verify.numeric.descent import Fit
from verify.results import Finding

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
# Annealings that may still find a short network for a large tensor, before its monomials are taken as they are.
_ROUNDS_BEFORE_MONOMIALS = 2


def anneal(solver: Progress) -> Finding | None:
    rounds_left = _ROUNDS
    rounds_done = 0
    minima: list[Fit] = []
    while rounds_left > 0:
        for fit in _one_round(solver, is_first=rounds_done == 0):
            minima.append(fit)
            finding = dependent_terms(solver, fit) or solver.consider(_after_cores(solver, _variations(solver, fit)))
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


def _one_round(solver: Progress, *, is_first: bool) -> Iterator[Fit]:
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


def _between_rounds(solver: Progress, rounds_done: int, *, is_last: bool) -> Finding | None:
    # One annealing finds most teachers. For the others, it is quicker to decompose the tensor than to anneal again.
    is_determined = solver.equations.count >= solver.equations.entries
    finding = linear_solve(solver) if is_determined and suits_linear_solve(solver) else None
    if finding is None and (rounds_done <= _ROUNDS_AFTER_CLOSE_FIT or is_last):
        finding = solve_in_few_variables(solver, solver.shortlist.best_telling) or irrational_terms(solver)
    if finding is None and rounds_done <= _ROUNDS_BEFORE_MONOMIALS and suits_large_solve(solver):
        finding = large_solve(solver, is_last=is_last or rounds_done == _ROUNDS_BEFORE_MONOMIALS)
    if finding is None and solver.width is not None and rounds_done == _ROUNDS_BEFORE_LEAST_SQUARES:
        finding = at_the_given_width(solver, solver.width)
    return finding


def _only_noise_is_left(solver: Progress, minima: list[Fit]) -> bool:
    """Whether annealings keep ending at the best fit, on so many rows that false minima are rare."""
    best = solver.shortlist.best_telling if solver.observations.has_long_decimals else None
    if best is None or solver.equations.count < _TALL_ROWS * best.unknowns:
        return False
    agreeing = [fit for fit in minima if fit.width == best.width and fit.error < _SAME_ERROR * best.error]
    return len(agreeing) >= _AGREEING_MINIMA


def _after_cores(solver: Progress, fits: Iterable[Fit]) -> Iterator[Fit]:
    """The fits. Before the first whose vectors are nearly dependent come those that no descent would reach."""
    data = solver.equations.problem.data
    for fit in fits:
        # An exact network is narrowed in exact arithmetic.
        may_be_exact = fit.error < search.NEAR_ZERO and not solver.observations.has_long_decimals
        if not (solver.has_fitted_cores or may_be_exact) and parallel.may_hide_terms(data, fit):
            solver.has_fitted_cores = True
            yield from parallel.decompositions(data, fit, solver.widest_telling, np.random.default_rng(solver.seed))
        yield fit


def _variations(solver: Progress, fit: Fit) -> Iterator[Fit]:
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
