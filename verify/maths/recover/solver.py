"""The claim `fits`: searching for the least network that fits. Floats find it, and exact arithmetic accepts it.

A fit means something only while it has fewer parameters than there are equations, so those widths come first. Wider
fits match any labels, and are tried late. An exact fit comes before one within the tolerance, and plain least
squares is for labels that have neither. `ROUTES`, at the end, has the order.
"""

from itertools import islice

from verify.errors import OutOfTimeError
from verify.maths.recover.annealing import SMALL_FIT, anneal
from verify.maths.recover.direct import rank_one_fits
from verify.maths.recover.plain_fits import by_least_squares
from verify.maths.recover.progress import Progress
from verify.maths.recover.routes import Route, first_finding
from verify.maths.recover.tensor_first import linear_solve, suits_linear_solve
from verify.maths.tensors.symmetric import Network
from verify.numeric import search
from verify.results import OUT_OF_TIME, Finding

# Wide fits: how many widths, and the restarts at each.
_WIDE_WIDTHS = 3
_WIDE_RESTARTS = 8
_SQUARE_RESTARTS = 100


class Solver(Progress):
    def solve(self) -> Finding | None:
        """A proof that `exact` or `approximate` fits, or a timeout. None if every route ended without either."""
        try:
            return first_finding(ROUTES, self)
        except OutOfTimeError:
            return self.proof_within_tolerance() or OUT_OF_TIME


def _labels_are_zero(solver: Solver) -> bool:
    return not solver.has_a_label


def _no_terms(solver: Solver) -> Finding | None:
    return solver.accept(Network(solver.equations.dim, solver.equations.order, ()))


def _has_a_label(solver: Solver) -> bool:
    return solver.has_a_label


def _rank_one(solver: Solver) -> Finding | None:
    return solver.accept(next(rank_one_fits(solver.equations), None))


def _has_a_telling_width(solver: Solver) -> bool:
    return solver.has_a_label and solver.widest_telling > 0


def _has_an_accepted_fit(solver: Solver) -> bool:
    return solver.approximator.accepted is not None


def _labels_are_unexplained(solver: Solver) -> bool:
    """Long decimals and random labels on ample rows are left out: a wide fit would be neither exact nor shown."""
    if not solver.has_a_label or solver.shortlist.explains_labels:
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


ROUTES: tuple[Route[Solver], ...] = (
    Route("zero_labels", applies=_labels_are_zero, attempt=_no_terms),
    Route("rank_one", applies=_has_a_label, attempt=_rank_one),
    Route("annealing", applies=_has_a_telling_width, attempt=anneal),
    Route("linear_solve", applies=suits_linear_solve, attempt=linear_solve),
    Route("within_tolerance", applies=_has_an_accepted_fit, attempt=Solver.narrowest_within_tolerance),
    Route("wide_fits", applies=_labels_are_unexplained, attempt=_wide_fits),
    Route("least_squares", applies=_has_a_label, attempt=by_least_squares),
)
