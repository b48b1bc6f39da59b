"""Which routes get a turn, in which order and with how much work. The choice follows sizes, and never a clock."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from verify import costs
from verify.errors import OutOfTimeError
from verify.maths.identify import routes
from verify.maths.identify.question import Question
from verify.maths.identify.route_names import RouteName
from verify.maths.identify.routes import Route
from verify.maths.identify.undecided import why_undecided
from verify.results import OUT_OF_TIME, Finding

# A proof this cheap is tried before any search in floats.
_QUICK_WORK = 0.5 * costs.STEPS_A_SECOND
# With enough rows only a special design has a collision, so the search for one is brief: it keeps within all of these.
_BRIEF_ATTEMPTS = 60
_BRIEF_WORK = 3 * costs.STEPS_A_SECOND
_BRIEF_SHARE_OF_ALLOWANCE = 1 / 4


class Turn(NamedTuple):
    route: Route
    budget: float = math.inf


def decide(question: Question, name: RouteName = RouteName.AUTO) -> Finding:
    """The finding of the first turn that decides; or else an undecided one that says why, and reports `name`."""
    unlimited = []
    try:
        for route, budget in _turns(question, name):
            if route.can_begin(question, budget) and (finding := route.run(question, budget)):
                return finding
            if budget == math.inf:
                unlimited.append(route)
        return why_undecided(question, name, unlimited)
    except OutOfTimeError:
        return replace(OUT_OF_TIME, route=name)


def _turns(question: Question, name: RouteName) -> Iterator[Turn]:
    match name:
        case RouteName.AUTO:
            return _automatic(question)
        case RouteName.COMPLETE:
            return _complete(question)
        case RouteName.NUMERICAL | RouteName.ENCLOSURE:
            return _numerical(question)
        case _:
            return iter([Turn(routes.ROUTES[name])])


def _automatic(question: Question) -> Iterator[Turn]:
    """Whatever is quick; then a search for a collision, which no proof would survive; then the slow proofs."""
    algebraic = routes.SUPPORT_MINORS if question.decided_by_splits else routes.ALGEBRAIC
    # Where the splits are sure to decide, the algebraic proof goes first only for as long as it is the cheaper.
    sure_work = routes.SPLITS.work(question) if question.decided_by_splits else math.inf

    yield Turn(routes.FULL_RANK)
    yield Turn(routes.STRUCTURED)
    yield Turn(routes.BINARY)
    yield Turn(routes.SPAN)
    if question.decided_by_splits:
        yield Turn(algebraic, min(sure_work, _QUICK_WORK))
    yield Turn(routes.SPLITS, _QUICK_WORK)
    yield Turn(algebraic, _QUICK_WORK)

    if question.equations < question.enough_rows and not question.decided_by_splits:
        yield Turn(routes.NUMERICAL)  # No proof exists, and a collision should.
        return

    next_proof_work = min(algebraic.work(question), sure_work)
    yield Turn(routes.NUMERICAL, min(next_proof_work, _left_of_brief_search(question)))
    if question.decided_by_splits:
        yield Turn(algebraic, sure_work)
        yield Turn(routes.SPLITS)
    yield Turn(algebraic)
    yield Turn(routes.NUMERICAL, _left_of_brief_search(question))


def _left_of_brief_search(question: Question) -> float:
    search = question.numerical_search
    whole = min(_BRIEF_ATTEMPTS * search.attempt_work, _BRIEF_WORK, _BRIEF_SHARE_OF_ALLOWANCE * costs.allowance())
    return whole - search.attempts * search.attempt_work


def _complete(question: Question) -> Iterator[Turn]:
    """The criteria that are necessary and sufficient. Where one fails, the design's structure shows the collision."""
    if question.dim == 2:
        yield Turn(routes.BINARY)
    if question.decided_by_span:
        yield Turn(routes.SPAN)
    if question.decided_by_splits:
        yield Turn(routes.SPLITS)
    if question.dim == 2 or question.decided_by_span or question.decided_by_splits:
        yield Turn(routes.STRUCTURED)


def _numerical(question: Question) -> Iterator[Turn]:
    """One search gives both rational collisions and enclosures, so either name asks for it."""
    yield Turn(routes.NUMERICAL)
    if not routes.NUMERICAL.can_begin(question):
        yield Turn(routes.STRUCTURED)
