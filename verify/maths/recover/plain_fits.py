"""The route to `fits` by plain least squares, for labels with noise or a given width."""

from collections.abc import Iterable

from verify.maths.recover import noisy
from verify.maths.recover.progress import Progress
from verify.numeric import search
from verify.numeric.descent import Fit, descend
from verify.results import Finding


def at_the_given_width(solver: Progress, width: int) -> Finding | None:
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


def by_least_squares(solver: Progress) -> Finding | None:
    if solver.width is not None:
        return at_the_given_width(solver, solver.width) or solver.narrowest_within_tolerance()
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
