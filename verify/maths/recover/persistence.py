"""Where `minimal` is required, the search for a fit, and then for a narrower one, goes on until the time limit."""

import math

from verify import costs
from verify.clock import checkpoint
from verify.errors import OutOfTimeError
from verify.maths.recover.optimality import decide_minimal
from verify.maths.recover.solver import Solver
from verify.results import Cause, Finding, Verdict


def solve_until_minimal(solver: Solver) -> Finding | None:
    """As `Solver.solve`. Without a time limit nothing would end the search, so it is not repeated."""
    fits = solver.solve()
    if not math.isfinite(costs.allowance()):
        return fits
    while fits is None and solver.may_have_missed_a_fit:
        fits = solver.solve()
    while (network := solver.exact) is not None:
        solver.minimal, least_rank = decide_minimal(solver, network)
        if solver.minimal.verdict is not Verdict.UNDECIDED or least_rank is None or not solver.can_narrow:
            break
        try:
            fits = _narrower(solver)
        except OutOfTimeError:
            scope = (
                f"The rows determine the tensor. Its real rank is at least {least_rank} and at most "
                f"{solver.width_of(network)}. The search for a narrower network went on until the time limit."
            )
            solver.minimal = Finding(Verdict.UNDECIDED, scope, cause=Cause.TIMEOUT)
            break
    return fits


def _narrower(solver: Solver) -> Finding:
    while (finding := solver.narrow_again()) is None:
        checkpoint()
    return finding
