"""The table of routes: for each, when it applies, what it costs and what it does. `schedule` chooses among them."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from itertools import islice

from flint import fmpq

from verify import costs, limits
from verify.maths.identify import collisions, splits
from verify.maths.identify.algebraic import AlgebraicSearch, Plan
from verify.maths.identify.numerical import EnclosedCollision
from verify.maths.identify.question import Question
from verify.maths.identify.route_names import RouteName
from verify.maths.measurement.kernels import MeasurementRank, measurement_rank
from verify.maths.tensors.symmetric import Network, Term
from verify.results import Document, Finding, Verdict

# A split that is bad modulo one prime may be good over the rationals. The search then tries another, up to this many.
_SPLIT_PRIMES = 5
# The checker replays an algebraic proof of this much work in a fraction of a second.
_QUICKLY_REPLAYED_WORK = 0.05 * costs.STEPS_A_SECOND


@dataclass(frozen=True, kw_only=True)
class Route:
    """One way to decide a question.

    `applies` tests what `needs` says in words. `work` is the least that a turn costs, in steps, and is infinite if the
    route can go no further. `run` takes a turn with a budget of work, and gives None unless it decides. A route that
    can pause keeps to the budget; any other has been begun only because its whole work fits.
    """

    name: RouteName
    needs: str = "nothing"
    applies: Callable[[Question], bool] = lambda question: True
    work: Callable[[Question], float] = lambda question: 0
    run: Callable[[Question, float], Finding | None]

    def can_begin(self, question: Question, budget: float = math.inf) -> bool:
        if not self.applies(question):
            return False
        work = self.work(question)
        return math.isfinite(work) and work <= min(budget, costs.allowance())


def _full_rank(question: Question, budget: float) -> Finding | None:
    measured = question.measure_rank()
    if measured is None or measured.rank < question.entries:
        return None
    return _proved_by_rank(measured, RouteName.FULL_RANK, "no nonzero tensor of any rank measures zero")


def _span(question: Question, budget: float) -> Finding | None:
    measured = measurement_rank(question.design, 1)
    if measured.rank < question.dim:
        return None
    return _proved_by_rank(measured, RouteName.SPAN, "the rows span")


def _proved_by_rank(measured: MeasurementRank, route: RouteName, reason: str) -> Finding:
    def evidence() -> Document:
        return {"route": route.value, "rank": measured.certificate()["evidence"]}

    return Finding(Verdict.PROVED, reason, route=route, evidence=evidence)


def directions_in_the_plane(question: Question) -> int:
    """How many identify: a form there has at most ℓ zeros, and a sum of 2r powers no more than it has sign changes."""
    most_sign_changes = 2 * question.rank if question.order % 2 == 0 else 2 * question.rank - 1
    return min(question.order, most_sign_changes) + 1


def _binary(question: Question, budget: float) -> Finding | None:
    if question.count < directions_in_the_plane(question):
        return None
    reason = "there are enough directions in the plane"
    return Finding(Verdict.PROVED, reason, route=RouteName.BINARY, evidence=lambda: {"route": "binary"})


def _splits(question: Question, budget: float) -> Finding | None:
    """A bad split refutes at any rank, but that there is none proves only rank 1."""
    primes = [question.prime] if question.prime else islice(splits.split_primes(), _SPLIT_PRIMES)
    for prime in primes:
        side = splits.bad_split(question.vectors, prime)
        if side is None:
            return _proved_by_splits(prime) if question.decided_by_splits else None
        difference = collisions.from_split(question.vectors, side, question.order)
        if difference is not None and (finding := _first_collision(question, [difference], RouteName.SPLITS)):
            return finding
    return None


def _proved_by_splits(prime: int) -> Finding:
    reason = "in every split of the rows one side spans"
    evidence = {"route": "splits", "prime": prime}
    return Finding(Verdict.PROVED, reason, route=RouteName.SPLITS, evidence=lambda: evidence)


def _structured(question: Question, budget: float) -> Finding | None:
    candidates = collisions.structured_candidates(question.vectors, question.order, question.rank)
    if finding := _first_collision(question, candidates, RouteName.STRUCTURED):
        return finding
    # Many rows may still be few equations, which only their rank shows.
    question.measure_rank()
    candidates = collisions.of_few_equations(question.vectors, question.order, question.rank, question.equations)
    return _first_collision(question, candidates, RouteName.STRUCTURED)


def _first_collision(question: Question, candidates: Iterable[Network], route: RouteName) -> Finding | None:
    for difference in candidates:
        if collisions.is_collision(difference, question.vectors, question.rank):
            return _refuted_by_networks(difference, route)
    return None


def _refuted_by_networks(difference: Network, route: RouteName) -> Finding:
    first, second = collisions.two_networks(difference)
    networks = {"first": first.to_json(), "second": second.to_json()}
    return Finding(
        Verdict.REFUTED,
        "these two networks agree on every row, and are different tensors",
        witness=networks,
        route=route,
        values=networks,
        evidence=lambda: {"route": "collision"} | networks,
    )


def _algebraic(question: Question, search: AlgebraicSearch, budget: float) -> Finding | None:
    plan = search.run(budget)
    if plan is None:
        return None
    reason = f"each nonzero tensor that measures zero has a level-{plan.level} flattening of rank above {search.rank}"
    if search.system.order != question.order:
        reason = f"at order 2, which decides rank 1 at every even order, {reason}"
    return Finding(
        Verdict.PROVED,
        reason,
        route=RouteName.SUPPORT_MINORS if plan.level == 1 else RouteName.CATALECTICANT,
        values={"flattening_level": plan.level, "projected_rows": plan.rows, "degree": plan.degree},
        evidence=lambda: _cheapest_evidence(question, search, plan),
    )


def _cheapest_evidence(question: Question, search: AlgebraicSearch, plan: Plan) -> Document:
    """That of the splits, where they prove the same claim with less work than a long algebraic proof."""
    if question.decided_by_splits and search.spent > max(SPLITS.work(question), _QUICKLY_REPLAYED_WORK):
        finding = _splits(question, math.inf)
        if finding is not None and finding.verdict is Verdict.PROVED and finding.evidence is not None:
            return finding.evidence()
    return {"route": "support_minors", "order": search.system.order} | plan.evidence()


def _numerical(question: Question, budget: float) -> Finding | None:
    for proposal in question.numerical_search.proposals(budget):
        if isinstance(proposal, EnclosedCollision):
            return _refuted_by_enclosure(proposal)
        if finding := _first_collision(question, [proposal], RouteName.NUMERICAL):
            return finding
    return None


def _refuted_by_enclosure(collision: EnclosedCollision) -> Finding:
    # A multiple of a collision is one too. Tiny weights would look like rounding error, so the largest is made 1.
    centre = collision.enclosure.centre
    largest = max(abs(weight) for weight, _ in centre.terms)
    terms = tuple(Term(weight / largest, vector) for weight, vector in centre.terms)
    first, second = collisions.halves(replace(centre, terms=terms))
    probe = [fmpq(entry) for entry in collision.probe]
    values = {"approximate_first": first.to_decimals(), "approximate_second": second.to_decimals(), "probe": probe}
    return Finding(
        Verdict.REFUTED,
        "two networks near these agree on every row and differ on the probe, as ball arithmetic shows",
        witness=values,
        route=RouteName.ENCLOSURE,
        values=values,
        evidence=lambda: {"route": "enclosure", "probe": probe} | collision.enclosure.to_json(),
    )


FULL_RANK = Route(
    name=RouteName.FULL_RANK,
    work=lambda question: question.measuring_work,
    run=_full_rank,
)
BINARY = Route(
    name=RouteName.BINARY,
    needs="dimension 2",
    applies=lambda question: question.dim == 2,
    run=_binary,
)
SPAN = Route(
    name=RouteName.SPAN,
    needs="order 1, or rank 1 at an odd order",
    applies=lambda question: question.decided_by_span,
    run=_span,
)
SPLITS = Route(
    name=RouteName.SPLITS,
    needs="an even order",
    applies=lambda question: question.order % 2 == 0,
    work=lambda question: splits.split_work(question.count, question.dim),
    run=_splits,
)
STRUCTURED = Route(
    name=RouteName.STRUCTURED,
    run=_structured,
)
ALGEBRAIC = Route(
    name=RouteName.ALGEBRAIC,
    work=lambda question: question.search_of_all_levels.next_work,
    run=lambda question, budget: _algebraic(question, question.search_of_all_levels, budget),
)
SUPPORT_MINORS = Route(
    name=RouteName.SUPPORT_MINORS,
    work=lambda question: question.search_of_first_level.next_work,
    run=lambda question, budget: _algebraic(question, question.search_of_first_level, budget),
)
CATALECTICANT = Route(
    name=RouteName.CATALECTICANT,
    work=lambda question: question.search_of_catalecticants.next_work,
    run=lambda question, budget: _algebraic(question, question.search_of_catalecticants, budget),
)
NUMERICAL = Route(
    name=RouteName.NUMERICAL,
    needs=f"rows that span, and an order of at most {limits.FITTING_ORDER}",
    applies=lambda question: question.order <= limits.FITTING_ORDER and question.rows_span,
    work=lambda question: question.numerical_search.enclosing_work,
    run=_numerical,
)

ROUTES = {
    route.name: route
    for route in (FULL_RANK, BINARY, SPAN, SPLITS, STRUCTURED, ALGEBRAIC, SUPPORT_MINORS, CATALECTICANT, NUMERICAL)
}
