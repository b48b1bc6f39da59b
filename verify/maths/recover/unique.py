"""The claim `unique`: no other tensor of at most this rank fits. Such a tensor is a *rival*.

`ROUTES`, at the end, has the ways to prove the claim, and then the ways to find a rival.
"""

import math
from collections.abc import Iterable

import numpy as np
from flint import fmpq

from verify import costs
from verify.exact.arrays import compact, largest_entry
from verify.exact.field import fields
from verify.maths.fitting.existence import enclose
from verify.maths.fitting.problem import Problem
from verify.maths.fitting.rounding import labels_of, rational_network
from verify.maths.identify.collisions import is_nonzero, orthogonal_vectors
from verify.maths.recover.annealing import SMALL_FIT
from verify.maths.recover.direct import rank_one_fits
from verify.maths.recover.question import (
    Question,
    by_support_minors,
    may_afford_minors,
    proved,
    proved_by_equations,
    refuted_by_enclosure,
)
from verify.maths.recover.routes import Route
from verify.maths.tensors.symmetric import Network, Term
from verify.numeric import search
from verify.numeric.descent import Fit
from verify.results import Finding, Verdict

# The linear equations alone nearly always settle the claim where they apply, so they get this much work at least.
_LINEAR_WORK = costs.STEPS_A_SECOND
# With no more spare equations than this, a second fit is likely.
_FEW_SPARE_EQUATIONS = 2


def same_tensor(first: Network, second: Network) -> bool:
    negated = tuple(Term(-term.weight, term.vector) for term in second.terms)
    return not is_nonzero(Network(first.dim, first.order, first.terms + negated))


def _has_no_terms(question: Question) -> bool:
    return question.width == 0


def _trivial(question: Question) -> Finding:
    return proved("The zero tensor is the only one of rank 0.", {"route": "trivial"})


def _has_a_row_for_each_entry(question: Question) -> bool:
    system = question.system()
    entries = system.width - 1  # the last unknown is λ
    return len(system.vectors) >= entries


def _linear(question: Question) -> Finding | None:
    system = question.system()
    if math.isinf(system.work) or system.work > max(question.budget, _LINEAR_WORK):
        question.leave_undone(system.work)
        return None
    field = next(fields(1))
    dimension = system.solutions(field).shape[1]
    if dimension != 1:
        return None
    scope = "No other tensor of any rank fits these rows."
    return proved_by_equations(question, field, scope, {"route": "linear", "prime": field.prime})


def _support_minors(question: Question) -> Finding | None:
    scope = f"No other real tensor of rank at most {question.width} fits these rows."
    return by_support_minors(question, scope, rank=question.width, allowed=1)


def _first_rival(question: Question, proposals: Iterable[Network]) -> Finding | None:
    """A refutation by the first of these networks that fits exactly and is another tensor."""
    for proposal in proposals:
        rival = proposal.normalised()
        if len(rival.terms) > question.width:
            continue
        if question.solver.observations.fitted_by(rival) and not same_tensor(rival, question.network):
            return _refuted_by(rival, question.width)
    return None


def _refuted_by(rival: Network, width: int) -> Finding:
    witness = {"other_terms": rival.to_json()}
    scope = f"Another tensor of rank at most {width} fits these rows."
    return Finding(Verdict.REFUTED, scope, witness, evidence=lambda: {"route": "network"} | witness)


def _rows_do_not_span(question: Question) -> bool:
    return question.solver.equations.dim < question.network.dim


def _move_unseen(question: Question) -> Finding | None:
    """Move one vector along a normal to all rows. Of two steps, at most one merely turns w into −w."""
    network = question.network
    directions, _ = question.solver.observations.directions
    (normal,) = orthogonal_vectors(directions, 1).tolist()
    first, *others = network.terms
    proposals = []
    for step in (1, 2):
        moved = [entry + step * shift for entry, shift in zip(first.vector, normal)]
        proposals.append(Network(network.dim, network.order, (Term(first.weight, moved), *others)))
    return _first_rival(question, proposals)


def _has_terms(question: Question) -> bool:
    return question.width > 0


def _rank_one(question: Question) -> Finding | None:
    equations = question.solver.equations
    return _first_rival(question, map(equations.in_all_coordinates, rank_one_fits(equations)))


def _restarts_are_worthwhile(question: Question) -> bool:
    """With rows to spare, only a special design has a second fit: one of signs, or one on which the proof failed."""
    if question.required:
        return True
    if question.width * question.network.dim > SMALL_FIT:
        return False
    has_few_rows = question.solver.equations.spare(question.width) <= _FEW_SPARE_EQUATIONS
    is_of_signs = largest_entry(question.solver.observations.vectors) <= 1
    return has_few_rows or is_of_signs or question.minors_failed


def _restarts(question: Question) -> Finding | None:
    for fit in question.solutions_in_floats(question.solver.equations.problem, question.width):
        is_in_a_family = question.solver.equations.spare(fit.width) < 0
        finding = _enclosed_rival(question, fit) if is_in_a_family else _rounded_rival(question, fit)
        if finding is not None:
            return finding
    return None


def _rounded_rival(question: Question, fit: Fit) -> Finding | None:
    equations = question.solver.equations
    found = rational_network(equations.problem, fit)
    if found is None:
        return None
    return _first_rival(question, [equations.in_all_coordinates(found)])


def _enclosed_rival(question: Question, fit: Fit) -> Finding | None:
    """In a family of fits, one that takes another value at one more vector, the probe."""
    solver = question.solver
    observations = solver.observations
    probe = solver.generator.integers(1, 10, (1, question.network.dim))
    (value,) = labels_of(solver.equations.network_of(fit).normalised(), probe)
    (own_value,) = labels_of(question.network, probe)
    # A zero or repeated row would make the Jacobian singular.
    every_row_is_an_equation = len(observations.labels) == solver.equations.count
    if value == own_value or not every_row_is_an_equation:
        return None

    vectors = compact(np.vstack([observations.vectors, probe]))
    problem = Problem(vectors, [*observations.labels, value], observations.order)
    rival = next(search.restarts(problem.data, fit.width, solver.generator))
    enclosure = enclose(problem, rival) if rival.error < search.NEAR_ZERO else None
    if enclosure is None:
        return None
    scope = f"Another real tensor of rank at most {question.width} fits these rows, and lies near the witness."
    probe_entries = [fmpq(entry) for entry in probe[0].tolist()]
    return refuted_by_enclosure(scope, enclosure, {"probe": probe_entries, "value": value})


ROUTES: tuple[Route[Question], ...] = (
    Route("trivial", applies=_has_no_terms, attempt=_trivial),
    Route("linear", applies=_has_a_row_for_each_entry, attempt=_linear),
    Route("support_minors", applies=may_afford_minors, attempt=_support_minors),
    Route("unseen_direction", applies=_rows_do_not_span, attempt=_move_unseen),
    Route("rank_one", applies=_has_terms, attempt=_rank_one),
    Route("restarts", applies=_restarts_are_worthwhile, attempt=_restarts),
)
