"""Why no route decided a question, and what would help."""

import math

from verify import costs, limits
from verify.maths.identify import routes
from verify.maths.identify.question import Question
from verify.maths.identify.route_names import RouteName
from verify.maths.identify.routes import Route
from verify.maths.tensors.dimensions import rank_dimension
from verify.results import Cause, Finding, Verdict

# No time limit is longer than a million seconds, so more work than this is out of reach.
_MOST_WORK = 1e6 * costs.STEPS_A_SECOND


def why_undecided(question: Question, name: RouteName, tried: list[Route]) -> Finding:
    """`name` was asked for, and `tried` are its routes that had a turn with no budget but the time limit."""
    cause, reason = _cause_and_reason(question, name, tried)
    return Finding(Verdict.UNDECIDED, reason, cause=cause, route=name)


def _cause_and_reason(question: Question, name: RouteName, tried: list[Route]) -> tuple[Cause, str]:
    if not tried:
        return Cause.OUT_OF_REACH, f"the route {name} needs dimension 2, order 1 or rank 1"
    if name is not RouteName.AUTO and not tried[0].applies(question):
        return Cause.OUT_OF_REACH, f"the route {name} needs {tried[0].needs}"

    applicable = [route for route in tried if route.applies(question)]
    postponed = [route for route in applicable if _more_time_would_help(question, route)]
    if postponed:
        return Cause.TIMEOUT, _time_needed(question, postponed)

    present = f"there are at most {question.equations:,} independent rows"
    if name is RouteName.AUTO and question.equations < question.enough_rows:
        enough = f"{question.enough_rows:,} generic ones are known to suffice"
        return Cause.TOO_FEW_ROWS, f"no collision was proved; {present}, and {enough}; add rows"
    needed = _rows_needed(question, name)
    if question.equations < needed:
        return Cause.TOO_FEW_ROWS, f"the route {name} does not settle this design: {present}, of the {needed:,} needed"

    if name is RouteName.AUTO:
        reason = "no flattening within reach gives a proof, and no real collision was found"
        return Cause.OUT_OF_REACH, f"{reason}; {_rows_that_would_do(question)}"
    if any(route.work(question) > _MOST_WORK for route in applicable):
        return Cause.OUT_OF_REACH, f"the route {name} has no step left that is within reach for this design"
    return Cause.OUT_OF_REACH, f"the route {name} does not settle this design"


def _rows_that_would_do(question: Question) -> str:
    """From the estimates for generic rows: the fewest for a flattening, or else as many as determine any tensor."""
    work = min(costs.allowance(), _MOST_WORK)
    search = question.search_of_first_level if question.decided_by_splits else question.search_of_all_levels
    rows = search.rows_for_a_proof(work)
    if rows is None and question.entries**2 <= limits.MATRIX_ENTRIES and question.full_rank_work <= work:
        rows = question.entries
    if rows is None:
        return "by the estimates, no number of rows gives a proof within the time limit; a lower dimension would help"
    if rows <= question.equations:
        return f"about {rows:,} generic rows should give a proof, so these are special, and other rows would help"
    return f"about {rows:,} generic rows in all should give a proof"


def _more_time_would_help(question: Question, route: Route) -> bool:
    """Whether the route was held back by the time limit alone."""
    if route is routes.FULL_RANK and question.count < question.entries:
        return False  # Rows are repeated, and the rank cannot be full.
    return costs.allowance() < route.work(question) <= _MOST_WORK


def _time_needed(question: Question, postponed: list[Route]) -> str:
    cheapest = min(postponed, key=lambda route: route.work(question))
    if cheapest is routes.NUMERICAL:
        next_step = f"proving a collision needs about {_seconds(question, cheapest)}"
    else:
        next_step = f"the next step towards a certificate needs about {_seconds(question, cheapest)}"
    if routes.SPLITS not in postponed or not question.decided_by_splits:
        return next_step
    sure = f"a search over the splits of the rows would settle it, and needs about {_seconds(question, routes.SPLITS)}"
    return sure if cheapest is routes.SPLITS else f"{next_step}; {sure}"


def _seconds(question: Question, route: Route) -> str:
    """Rounded up, so that a time limit of this length lets the route begin."""
    return f"{math.ceil(route.work(question) / costs.STEPS_A_SECOND):,} s"


def _rows_needed(question: Question, name: RouteName) -> int:
    """With fewer independent rows than this, the route proves nothing."""
    match name:
        case RouteName.FULL_RANK:
            return question.entries
        case RouteName.ALGEBRAIC | RouteName.CATALECTICANT:
            return rank_dimension(question.dim, question.order, 2 * question.rank)
        case RouteName.SUPPORT_MINORS:
            return rank_dimension(question.dim, question.cheapest_order, 2 * question.rank)
        case RouteName.BINARY | RouteName.COMPLETE:
            return routes.directions_in_the_plane(question) if question.dim == 2 else question.enough_rows
        case RouteName.SPAN:
            return question.dim
        case _:
            return 0
