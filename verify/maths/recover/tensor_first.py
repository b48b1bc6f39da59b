"""The routes to `fits` that find the tensor exactly, and leave its terms to `least`."""

import math

import numpy as np

from verify import costs
from verify.maths.fitting.rounding import rational_network, rational_tensor
from verify.maths.recover import least
from verify.maths.recover.direct import by_linear_algebra
from verify.maths.recover.few_variables import in_few_variables
from verify.maths.recover.lower_bound import bound_work
from verify.maths.recover.progress import Progress
from verify.maths.recover.short_sums import by_catalecticant
from verify.numeric import search
from verify.numeric.descent import Fit
from verify.results import Finding

# Vectors are dependent if a singular value is below this share of their largest entry.
_DEPENDENT = 1e-8
# The linear solve is exact, and is tried for tensors of up to this many entries.
_LINEAR_SOLVE_ENTRIES = least.MOST_ENTRIES
# Long decimals are seldom exact, and make it slow.
_LINEAR_SOLVE_ENTRIES_IF_LONG = 35
# A larger tensor is solved for if that takes no more than this share of the time limit.
_LARGE_SOLVE_SHARE = 0.25


def suits_linear_solve(solver: Progress) -> bool:
    equations = solver.equations
    is_long = solver.observations.has_long_decimals
    is_small = equations.entries <= (_LINEAR_SOLVE_ENTRIES_IF_LONG if is_long else _LINEAR_SOLVE_ENTRIES)
    has_exact_labels = not solver.observations.rounded
    return solver.has_a_label and is_small and has_exact_labels and not solver.has_solved_linearly


def linear_solve(solver: Progress) -> Finding | None:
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


def suits_large_solve(solver: Progress) -> bool:
    """It costs about two eliminations, as a lower bound does."""
    equations = solver.equations
    if not _LINEAR_SOLVE_ENTRIES < equations.entries < equations.count or not _may_be_exact(solver):
        return False
    work = bound_work(equations)
    return math.isfinite(work) and work <= _LARGE_SOLVE_SHARE * costs.allowance()


def large_solve(solver: Progress, *, is_last: bool) -> Finding | None:
    """A tensor in few variables is narrowed at once. Any other waits for the searches that could find it shorter."""
    network = solver.large_solution
    if network is None:
        return None
    if network.order <= 2 or least.is_small(least.span_of(network), network.order):
        return solver.accept(network)
    return solver.accept(by_catalecticant(solver.equations) or network) if is_last else None


def dependent_terms(solver: Progress, fit: Fit) -> Finding | None:
    """A solution with many terms in few variables is often one of a family, which it would be in vain to refine."""
    if fit.error >= search.NEAR_ZERO or fit.width > solver.widest_telling or not _may_have_few_variables(solver):
        return None
    if np.linalg.matrix_rank(fit.vectors, tol=_DEPENDENT * np.abs(fit.vectors).max()) == min(fit.vectors.shape):
        return None
    return solver.accept(rational_network(solver.equations.problem, fit, refine=False)) or solve_in_few_variables(
        solver, fit
    )


def solve_in_few_variables(solver: Progress, fit: Fit | None) -> Finding | None:
    if fit is None or fit.error >= search.CLOSE or not _may_have_few_variables(solver):
        return None
    finding = solver.accept(in_few_variables(solver.equations, fit, np.random.default_rng(solver.seed)))
    solver.has_solved_in_subspace = finding is not None
    return finding


def _may_have_few_variables(solver: Progress) -> bool:
    """A matrix is rounded whole, and needs no subspace."""
    return solver.equations.order > 2 and _may_be_exact(solver)


def _may_be_exact(solver: Progress) -> bool:
    return not (solver.observations.rounded or solver.observations.has_long_decimals)


def irrational_terms(solver: Progress) -> Finding | None:
    """A solution whose terms are not rational may still have a rational tensor."""
    equations = solver.equations
    best = solver.shortlist.best_telling
    if best is None or best.error >= search.NEAR_ZERO or solver.observations.has_long_decimals:
        return None
    if equations.order <= 2 or equations.entries > least.MOST_ENTRIES:
        return None
    return solver.accept(rational_tensor(equations.problem, best))
