"""What the routes of `minimal` and `unique` share: the network in question, a budget of work, and their evidence."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice

from verify import costs
from verify.exact.field import Field
from verify.maths.fitting.existence import Enclosure
from verify.maths.fitting.problem import Problem
from verify.maths.identify.algebraic import AlgebraicSearch, System
from verify.maths.recover.independence import spanning_rows
from verify.maths.recover.solver import Solver
from verify.maths.tensors.symmetric import Network
from verify.numeric import search
from verify.numeric.descent import Fit
from verify.results import Document, Finding, Verdict

# The budget of a claim that is not required.
QUICK_WORK = 0.1 * costs.STEPS_A_SECOND
_RESTARTS = 12
# The checker is slow on equations that are not needed, once there are more than this many.
MANY_EQUATIONS = 200


@dataclass
class Question:
    """One claim about a `network` that fits. `system` gives the homogeneous equations of proofs/recover.md."""

    solver: Solver
    network: Network
    system: Callable[[], System]
    required: bool
    # What the routes have learnt: support minors were tried in vain; a longer time limit would pay for more.
    minors_failed: bool = False
    needs_more_time: bool = False
    # A proved lower bound that falls short of the width. There is one only if the rows determine the tensor.
    least_rank: int | None = None

    @property
    def width(self) -> int:
        return self.solver.width_of(self.network)

    @property
    def budget(self) -> float:
        """The work that a route may do."""
        return costs.allowance() if self.required else min(QUICK_WORK, costs.allowance())

    def leave_undone(self, work: float) -> None:
        """Note a step that the budget did not pay for. Infinite work means that no budget would."""
        if self.required and math.isfinite(work) and math.isfinite(self.budget):
            self.needs_more_time = True

    def solutions_in_floats(self, problem: Problem, width: int) -> Iterator[Fit]:
        """Those of a few restarts that solve the problem as far as floats can tell."""
        for fit in islice(search.restarts(problem.data, width, self.solver.generator), _RESTARTS):
            if fit.error < search.NEAR_ZERO:
                yield fit


def may_afford_minors(question: Question) -> bool:
    """Support minors begin by solving the linear equations. A required claim plans them anyway, to learn their cost."""
    return question.required or question.system().work <= question.budget


def by_support_minors(question: Question, scope: str, *, rank: int, allowed: int) -> Finding | None:
    """A proof that W_e at this rank has at most the `allowed` dimension."""
    minors = AlgebraicSearch(question.system(), rank, allowed=allowed)
    plan = minors.run(question.budget)
    if plan is None:
        question.minors_failed = minors.steps > 0
        question.leave_undone(minors.next_work)
        return None
    return proved_by_equations(question, plan.over, scope, {"route": "support_minors"} | plan.evidence())


def proved_by_equations(question: Question, field: Field, scope: str, evidence: Document) -> Finding:
    """Of a tall table the evidence lists rows that imply the others, so that the checker need solve no more."""
    system = question.system()
    if len(system.vectors) - system.width <= min(system.width, MANY_EQUATIONS):
        return proved(scope, evidence)
    return Finding(Verdict.PROVED, scope, evidence=lambda: evidence | {"rows": spanning_rows(system, field)})


def proved(scope: str, evidence: Document) -> Finding:
    return Finding(Verdict.PROVED, scope, evidence=lambda: evidence)


def refuted_by_enclosure(scope: str, enclosure: Enclosure, further_evidence: Document) -> Finding:
    witness = {"approximate_terms": enclosure.centre.to_decimals()}
    return Finding(
        Verdict.REFUTED,
        scope,
        witness,
        evidence=lambda: {"route": "enclosure"} | further_evidence | enclosure.to_json(),
    )
