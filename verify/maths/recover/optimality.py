"""Whether a network that fits is of the least rank, and its tensor the only one to fit: of that rank, or nearby."""

from collections.abc import Callable, Collection, Iterable, Mapping
from functools import cache

from flint import fmpq

from verify.errors import OutOfTimeError
from verify.maths.identify.algebraic import System
from verify.maths.recover import minimal, unique
from verify.maths.recover.isolated import decide_isolated
from verify.maths.recover.question import MANY_EQUATIONS, Question, proved
from verify.maths.recover.routes import Route, first_finding
from verify.maths.recover.solver import Solver
from verify.maths.tensors.indices import entry_count
from verify.maths.tensors.symmetric import Network
from verify.results import OUT_OF_TIME, Cause, Document, Finding, Verdict, certificate


def decide_optimality(solver: Solver, network: Network, required: Collection[str]) -> dict[str, Finding]:
    """A finding for each claim but `fits`. A `required` claim may do all the work that the time limit allows."""
    is_exact = solver.exact is not None
    findings = _of_exact_fit(solver, network, required) if is_exact else _of_approximate_fit(network)
    tolerance = fmpq(0) if is_exact else solver.observations.tolerance_in_use
    try:
        if solver.real is None:
            isolated = decide_isolated(solver.equations, network, tolerance, required="isolated" in required)
        else:
            scope = "For a network that is only enclosed, this is proved only where unique is."
            isolated = Finding(Verdict.UNDECIDED, scope, cause=Cause.OUT_OF_REACH, route="unique")
    except OutOfTimeError:
        isolated = OUT_OF_TIME
    is_open = isolated.verdict is Verdict.UNDECIDED and isolated.cause is not Cause.ROUNDING
    if is_open and findings["unique"].verdict is Verdict.PROVED:
        isolated = proved("It follows from unique.", {"route": "unique"})
    return findings | {"isolated": isolated}


def _of_approximate_fit(network: Network) -> dict[str, Finding]:
    """The proofs for exact fits say nothing of the tensors that come within a tolerance."""
    if len(network.terms) == 1:
        least = proved("The tolerance is less than the largest label, so rank 0 does not fit.", {"route": "trivial"})
    else:
        scope = "No narrower network was found, but within a tolerance neither minimal nor unique can be proved."
        least = Finding(Verdict.UNDECIDED, scope, cause=Cause.ROUNDING)
    scope = "Not claimed, because a tolerance leaves room for tensors near this one. See isolated."
    return {"minimal": least, "unique": Finding(Verdict.UNDECIDED, scope, cause=Cause.ROUNDING)}


def _system_of(solver: Solver, network: Network) -> Callable[[], System]:
    @cache
    def system() -> System:
        vectors, labels = solver.observations.integral()
        return System(vectors, network.order, labels)

    return system


def decide_minimal(solver: Solver, network: Network, *, required: bool) -> tuple[Finding, int | None]:
    """Of an exact fit, with the lower bound that fell short, if one did."""
    question = Question(solver, network, _system_of(solver, network), required=required)
    return _decide(minimal.ROUTES, question, rival_rank=question.width - 1), question.least_rank


def _of_exact_fit(solver: Solver, network: Network, required: Collection[str]) -> dict[str, Finding]:
    system = _system_of(solver, network)

    def question(name: str) -> Question:
        return Question(solver, network, system, required=name in required)

    width = solver.width_of(network)
    return {
        "minimal": solver.minimal or _decide(minimal.ROUTES, question("minimal"), rival_rank=width - 1),
        "unique": _decide(unique.ROUTES, question("unique"), rival_rank=width),
    }


def _decide(routes: Iterable[Route[Question]], question: Question, rival_rank: int) -> Finding:
    """`rival_rank` is the highest rank of a tensor that could refute the claim."""
    try:
        finding = first_finding(routes, question)
    except OutOfTimeError:
        return OUT_OF_TIME
    return _undecided(question, rival_rank) if finding is None else finding


def _undecided(question: Question, rival_rank: int) -> Finding:
    if question.needs_more_time:
        scope = "The next step towards a proof needs more work than the time limit allows."
        return Finding(Verdict.UNDECIDED, scope, cause=Cause.TIMEOUT)
    if question.least_rank is not None:
        scope = (
            f"The rows determine the tensor, so more of them would not help. Its real rank is at least "
            f"{question.least_rank} and at most {question.width}, and no bound in reach closes the gap."
        )
        return Finding(Verdict.UNDECIDED, scope, cause=Cause.OUT_OF_REACH, route="lower_bound")
    equations = question.solver.equations
    may_determine_any_tensor = equations.count >= entry_count(equations.dim, equations.order)
    if equations.spare(rival_rank) <= 0 and not may_determine_any_tensor:
        scope = (
            f"There are too few rows for a proof: they give {equations.count:,} equations, "
            f"and a tensor of rank {rival_rank} has {equations.parameters(rival_rank):,} parameters."
        )
        return Finding(Verdict.UNDECIDED, scope, cause=Cause.TOO_FEW_ROWS)
    if question.required:
        scope = "Neither a proof nor a counterexample is in reach."
    else:
        scope = "A quick search found neither a proof nor a counterexample."
    return Finding(Verdict.UNDECIDED, scope, cause=Cause.OUT_OF_REACH)


def recovery_certificate(solver: Solver, network: Network, optimality: Mapping[str, Finding]) -> Document:
    """That the network fits, with the verdicts and the evidence of `decide_optimality`."""
    claim: Document = {"terms": network.to_json()}
    evidence: Document = {}
    for name, finding in optimality.items():
        claim[name] = finding.verdict
        evidence[name] = None if finding.evidence is None else finding.evidence()
    routes = optimality["minimal"].route, optimality["unique"].route
    if routes == ("lower_bound", "linear") and evidence["minimal"] and solver.equations.entries > MANY_EQUATIONS:
        # The evidence of unique shows that the rows determine the tensor, so the checker need not see that twice.
        evidence["minimal"] = evidence["minimal"] | {"independent": None}
    if solver.real is not None:
        claim["real_width"] = solver.real.width
        evidence["real"] = solver.real.evidence
    independent = None if solver.exact is not None else solver.approximator.independent(len(network.terms))
    if independent is not None:
        claim["tolerance"] = solver.observations.tolerance_in_use
        evidence["independent"] = independent.to_json()
    return certificate("recover", solver.observations.certified(), claim, evidence)
