"""`samples`: how many samples recovery needs, by four measures, and how many of random integers."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from verify import limits
from verify.commands.registry import Command
from verify.commands.registry.options import Option, positive
from verify.errors import InputError
from verify.maths import identify, tensors
from verify.results import Cause, Claim, Document, Extent, Finding, Result, Role, Verdict
from verify.values import Values, fraction_text, scientific

DEFAULT_RISK = Fraction(1, 10**9)

CITED_THEOREM = Finding(
    Verdict.ASSUMED,
    "not computed: J. Alexander and A. Hirschowitz, Polynomial interpolation in several variables, "
    "J. Algebraic Geom. 4 (1995), 201–222",
).as_claim(
    "alexander_hirschowitz",
    "From order 3 on, the symmetric tensors of rank at most r have dimension min(rd, N*), with four known exceptions.",
    Role.STEP,
    Extent.CONDITIONAL,
)
_COUNTS = (
    "No design with fewer than `necessary` rows identifies, and `sufficient` rows from a density do, with "
    "probability one. `unstructured` is N*, the number of entries of a symmetric tensor."
)
_INTEGERS = "A design of independent uniform integers identifies, but for a chance of at most the risk."


@dataclass(frozen=True, kw_only=True)
class Request:
    dim: int
    order: int
    rank: int
    bound: int | None = None
    risk: Fraction = DEFAULT_RISK
    samples: int | None = None

    def __post_init__(self) -> None:
        if self.bound is None and (self.samples is not None or self.risk != DEFAULT_RISK):
            raise InputError("--samples and --risk are about random integers in [−B, B]; give --bound too")


def read_risk(value: Any) -> Fraction:
    if (risk := positive(value)) >= 1:
        raise InputError("must be below 1")
    return risk


def run(request: Request) -> Result:
    dim, order, rank = request.dim, request.order, request.rank
    unstructured = tensors.entry_count(dim, order)
    limits.require_short_entry_count(unstructured)
    instance: Document = {"dim": dim, "order": order, "rank": rank}
    values: Document = {
        "necessary": tensors.necessary_samples(dim, order, rank),
        "sufficient": tensors.sufficient_samples(dim, order, rank),
        "paper": tensors.paper_samples(dim, order, rank),
        "unstructured": unstructured,
    }
    claims = _counts(dim, order, rank)
    notes = [
        "That `sufficient` samples suffice for every law with a density is this project's own result, "
        "not peer reviewed; `paper` is Theorem 2.1's bound."
    ]
    if request.bound is not None:
        finding = _integer_designs(request, request.bound)
        claims.append(finding.as_claim("integer_designs", _INTEGERS))
        values |= finding.values
        instance |= {"bound": request.bound, "risk": request.risk}
        notes.append("So is the bound for integers. It speaks of how a design is drawn, and proves no given one.")
    if request.samples is not None:
        instance["samples"] = request.samples
    return Result(
        id="samples",
        claims=tuple(claims),
        rests_on=tuple(claim.id for claim in claims if claim.verdict is Verdict.ASSUMED),
        instance=Values(instance),
        values=values,
        notes=tuple(notes),
    )


def _counts(dim: int, order: int, rank: int) -> list[Claim]:
    where = f"at d={dim}, order {order}, r={rank}"
    if tensors.exact_threshold(dim, order, rank) is not None:
        return [Finding(Verdict.PROVED, f"the exact threshold {where}").as_claim("counts", _COUNTS)]
    if order == 2:
        # The dimension of the symmetric matrices of a given rank is linear algebra.
        return [Finding(Verdict.PROVED, f"exact values {where}").as_claim("counts", _COUNTS)]
    scope = f"exact values {where}, given the theorem of Alexander and Hirschowitz"
    return [Finding(Verdict.PROVED, scope, extent=Extent.CONDITIONAL).as_claim("counts", _COUNTS), CITED_THEOREM]


def _integer_designs(request: Request, bound: int) -> Finding:
    failure = identify.FailureBound.for_integers(request.dim, request.order, request.rank, bound)
    enough = failure.least_samples(request.risk)
    values: Document = {"sufficient_integer": enough}
    if request.samples is not None:
        values["failure_at_most"] = failure.rounded_up(request.samples) or "1"
    if enough is None:
        reason = (
            f"the bound gives no N, since the entries have {failure.values:,} values and it needs more than the "
            f"order, {request.order}; it gives one from --bound {(request.order + 1) // 2} on"
        )
        return Finding(Verdict.UNDECIDED, reason, cause=Cause.OUT_OF_REACH, values=values)
    scope = (
        f"N ≥ {enough:,} rows of uniform integers in [−{bound:,}, {bound:,}] identify, but for a chance of at most "
        f"{_risk_text(request.risk)}, at d={request.dim}, order {request.order}, r={request.rank}"
    )
    return Finding(Verdict.PROVED, scope, values=values)


def _risk_text(risk: Fraction) -> str:
    """As a decimal only if that is exact, since one that is rounded down would claim too much."""
    decimal = scientific(risk)
    return decimal if Fraction(decimal) == risk else fraction_text(risk)


COMMAND = Command(
    name="samples",
    summary="How many samples are necessary, and how many suffice, to identify tensors of rank at most r.",
    request=Request,
    run=run,
    own_options={"risk": Option(read_risk, "R", "the chance of failure to allow a design of random integers")},
    seconds=None,
)
