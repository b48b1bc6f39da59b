"""The claim `minimal`: no tensor of a lower rank fits. `ROUTES`, at the end, has the ways to prove it."""

from verify import costs
from verify.maths.recover.lower_bound import bound_work, lower_bound
from verify.maths.recover.question import Question, by_support_minors, may_afford_minors, proved
from verify.maths.recover.routes import Route
from verify.results import Finding

# A lower bound nearly always settles the claim where it applies, so it gets this much work at least.
_BOUND_WORK = 0.5 * costs.STEPS_A_SECOND


def _has_at_most_one_term(question: Question) -> bool:
    return question.width <= 1


def _trivial(question: Question) -> Finding:
    if question.width == 0:
        return proved("No rank is below 0.", {"route": "trivial"})
    return proved("The labels are not all zero, so rank 0 does not fit.", {"route": "trivial"})


def _has_a_row_for_each_entry(question: Question) -> bool:
    equations = question.solver.equations
    return equations.count >= equations.entries


def _lower_bound(question: Question) -> Finding | None:
    equations = question.solver.equations
    work = bound_work(equations)
    if work > max(question.budget, _BOUND_WORK):
        question.leave_undone(work)
        return None
    bound = lower_bound(equations, question.network, question.width)
    if bound is None:
        return None
    if bound.rank < question.width:
        question.least_rank = bound.rank
        return None
    scope = f"The rows determine the tensor on their span. Its real rank is at least {bound.rank}, by {bound.reason}."
    return proved(scope, bound.evidence)


def _minors_may_help(question: Question) -> bool:
    """Of a tensor that the rows determine they show the rank of a flattening, which the lower bound has taken."""
    return question.least_rank is None and may_afford_minors(question)


def _support_minors(question: Question) -> Finding | None:
    scope = f"No real tensor of rank below {question.width} fits these rows."
    return by_support_minors(question, scope, rank=question.width - 1, allowed=0)


ROUTES: tuple[Route[Question], ...] = (
    Route("trivial", applies=_has_at_most_one_term, attempt=_trivial),
    Route("lower_bound", applies=_has_a_row_for_each_entry, attempt=_lower_bound),
    Route("support_minors", applies=_minors_may_help, attempt=_support_minors),
)
