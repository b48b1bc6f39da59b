"""The claim `fits`: searching for the least network that fits. Floats find it, and exact arithmetic accepts it.

A fit means something only while it has fewer parameters than there are equations, so those widths come first. Wider
fits match any labels, and are tried last. `ROUTES`, at the end, has the order.
"""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice

import numpy as np

from verify.errors import OutOfTimeError
from verify.maths.fitting.rounding import rational_network
from verify.maths.fitting.small_terms import with_small_terms
from verify.maths.recover.data import Observations
from verify.maths.recover.direct import by_linear_algebra, rank_one_fits
from verify.maths.recover.equations import Equations
from verify.maths.recover.routes import Route, first_finding
from verify.maths.recover.shortlist import Shortlist
from verify.maths.tensors.indices import entry_count
from verify.maths.tensors.symmetric import Network
from verify.numeric import search
from verify.numeric.descent import Fit
from verify.results import OUT_OF_TIME, Finding, Verdict

# Up to this many parameters a descent takes about a millisecond, and many are affordable.
SMALL_FIT = 130

# Annealings in all, and after one that explains the labels but for rounding.
_ROUNDS = 40
_ROUNDS_AFTER_CLOSE_FIT = 3
_HOPS = 2
# The linear solve is exact, and is tried for tensors of up to this many entries.
_LINEAR_SOLVE_ENTRIES = 500
# Wide fits: how many widths, and the restarts at each.
_WIDE_WIDTHS = 3
_WIDE_RESTARTS = 8
_SQUARE_RESTARTS = 100


class Solver:
    """A search for a network of at most `most` terms, and what it has found so far.

    After `solve`, `exact` is a network that fits every row; failing that, the `shortlist` may hold a near one.
    """

    def __init__(self, observations: Observations, most: int | None, seed: int) -> None:
        self.observations = observations
        self.generator = np.random.default_rng(seed)
        self.equations = Equations(observations, self.generator)
        self.shortlist = Shortlist(self.equations)
        self.exact: Network | None = None
        # One term for each equation is always enough.
        self.most = min(most or self.equations.count, self.equations.count)

    def solve(self) -> Finding | None:
        """A proof that `exact` fits, or a timeout. None if every route ended without a network."""
        try:
            return first_finding(ROUTES, self)
        except OutOfTimeError:
            return OUT_OF_TIME

    @cached_property
    def widest_telling(self) -> int:
        """The most terms with fewer parameters than equations; but only one more than fills the space of tensors."""
        equations = self.equations
        entries = entry_count(equations.dim, equations.order)
        width = 0
        while width < self.most and equations.spare(width + 1) > 0:
            if equations.parameters(max(width - 1, 0)) == entries:
                break
            width += 1
        return width

    def consider(self, fits: Iterable[Fit]) -> Finding | None:
        """Put each fit on the shortlist, until one rounds to a network that is accepted."""
        for fit in fits:
            self.shortlist.add(fit)
            # With more parameters than equations the solutions form a family, and the one in hand is not rational.
            if fit.error >= search.NEAR_ZERO or self.equations.spare(fit.width) < 0:
                continue
            finding = self.accept(rational_network(self.equations.problem, fit))
            if finding is not None:
                return finding
        return None

    def accept(self, proposal: Network | None) -> Finding | None:
        """The one place that proves `fits`: a network in the equations' coordinates must give every label exactly."""
        if proposal is None or self.observations.rounded or len(proposal.terms) > self.most:
            return None
        network = self.equations.in_all_coordinates(proposal).normalised()
        if not self.observations.fitted_by(network):
            return None
        self.exact = network
        sizes = f"at order {network.order} with N = {self.observations.design.samples:,}"
        values = {"rank": len(network.terms), "approximate": False, "terms": network.to_json()}
        return Finding(Verdict.PROVED, f"Every label is matched in exact arithmetic, {sizes}.", values=values)

    @property
    def approximate(self) -> Network | None:
        """The best fit of the shortlist, with its largest term first."""
        best = self.shortlist.best
        if best is None:
            return None
        return self.equations.network_of(search.by_size(self.equations.problem.data, best))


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
    while rounds_left:
        for fit in search.candidates(solver.equations.problem.data, solver.widest_telling, solver.generator):
            finding = solver.consider(_variations(solver, fit))
            if finding is not None:
                return finding
        rounds_left -= 1
        if solver.shortlist.explains_labels:
            rounds_left = min(rounds_left, _ROUNDS_AFTER_CLOSE_FIT)
    return None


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
    is_small = entry_count(equations.dim, equations.order) <= _LINEAR_SOLVE_ENTRIES
    has_exact_labels = not solver.observations.rounded
    return _has_a_label(solver) and is_small and has_exact_labels and not _has_isolated_solution(solver)


def _has_isolated_solution(solver: Solver) -> bool:
    """Such a solution that is not rational is an irrational teacher, and is better than many rational terms."""
    best = solver.shortlist.best
    if best is None:
        return False
    return best.error < search.NEAR_ZERO and solver.equations.parameters(best.width) == best.unknowns


def _linear_solve(solver: Solver) -> Finding | None:
    return solver.accept(by_linear_algebra(solver.equations))


def _labels_are_unexplained(solver: Solver) -> bool:
    return _has_a_label(solver) and not solver.shortlist.explains_labels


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


ROUTES: tuple[Route[Solver], ...] = (
    Route("zero_labels", applies=_labels_are_zero, attempt=_no_terms),
    Route("rank_one", applies=_has_a_label, attempt=_rank_one),
    Route("annealing", applies=_has_a_telling_width, attempt=_anneal),
    Route("linear_solve", applies=_suits_linear_solve, attempt=_linear_solve),
    Route("wide_fits", applies=_labels_are_unexplained, attempt=_wide_fits),
)
