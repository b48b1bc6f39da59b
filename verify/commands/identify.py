"""`identify`: whether a design tells apart all tensors of symmetric rank at most r."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

from verify.commands.registry import Command
from verify.commands.registry.options import Option, one_of
from verify.commands.registry.requests import RANDOM_DESIGN, DesignOptions
from verify.commands.samples import DEFAULT_RISK
from verify.maths import identify
from verify.maths.identify.route_names import RouteName
from verify.results import Cause, Finding, Result, Verdict, single_claim
from verify.values import Values, fraction_text, scientific

_CLAIM = "Different tensors of symmetric rank at most r have different measurements."


@dataclass(frozen=True, kw_only=True)
class Request(DesignOptions):
    order: int
    rank: int
    route: RouteName = RouteName.AUTO


def read_route(value: Any) -> RouteName:
    """A hyphen may stand for an underscore, as in full-rank."""
    if isinstance(value, str) and value.replace("-", "_") in list(RouteName):
        value = value.replace("-", "_")
    return RouteName(one_of(*RouteName)(value))


def run(request: Request) -> Result:
    design = request.design()
    question = identify.Question(design, request.order, request.rank, seed=request.seed)
    finding = identify.decide(question, request.route)
    values: dict[str, Any] = {"route": str(finding.route)}
    if design.tolerance:
        values["tolerance"] = design.tolerance
        finding = identify.guarded(question, finding)
    if finding.verdict is Verdict.PROVED:
        where = f"on these {design.samples:,} vectors, at d={design.dim} and order {request.order}"
        scope = f"all real tensors of rank at most {request.rank}, {where}: {finding.scope}"
    elif finding.verdict is Verdict.REFUTED and design.tolerance:
        scope = f"for the numbers as written, {finding.scope}"
    else:
        scope = finding.scope + _advice(request, finding)
    theory = _if_drawn_at_random(question, finding)
    return Result(
        id="identify",
        claims=single_claim("identifies", _CLAIM, replace(finding, scope=scope)),
        instance=Values(design.instance | {"order": request.order, "rank": request.rank}),
        values=Values(values | finding.values),
        notes=tuple(theory),
        certify=lambda: question.certificate(finding),
    )


def _advice(request: Request, finding: Finding) -> str:
    """The option that might help, as the end of the finding's sentence."""
    if finding.verdict is not Verdict.UNDECIDED or finding.cause is Cause.TIMEOUT:
        return ""
    if finding.cause is Cause.ROUNDING:
        return "; --tolerance 0 takes every digit as exact"
    if request.route is not RouteName.AUTO:
        return "; leave out --route"
    if finding.cause is Cause.TOO_FEW_ROWS:
        return ", or try another --seed"
    return ""


def _if_drawn_at_random(question: identify.Question, finding: Finding) -> list[str]:
    """What theory says of designs of this size. Rows that repeat, or that are nearly degenerate, are not typical."""
    if finding.verdict is not Verdict.UNDECIDED or finding.cause is Cause.ROUNDING:
        return []
    if question.equations < question.enough_rows:
        return []
    notes = [
        f"If the rows were drawn independently from a density, they identify with probability one, since "
        f"{question.enough_rows:,} suffice and there are {question.design.samples:,}."
    ]
    cells = question.design.cells
    if cells.dtype != object or all(cell.denominator == 1 for cell in cells.ravel().tolist()):
        notes.append(_if_uniform_integers(question, int(cells.min()), int(cells.max())))
    notes.append("That is this project's own theory, not peer reviewed. It proves nothing about these rows.")
    return notes


def _if_uniform_integers(question: identify.Question, low: int, high: int) -> str:
    failure = identify.FailureBound(question.dim, question.order, question.rank, values=high - low + 1)
    interval = f"[{fraction_text(low)}, {fraction_text(high)}]"
    drawn = f"If the entries were drawn independently and uniformly from the integers in {interval}"
    chance = failure.rounded_up(question.design.samples, digits=3)
    if chance is not None:
        return f"{drawn}, such a design fails with probability at most {chance}."
    enough = failure.least_samples(DEFAULT_RISK)
    if enough is None:
        return f"{drawn}, the bound on failure says nothing: it needs more values than the order, {question.order}."
    return f"{drawn}, the bound on failure says nothing yet: it reaches {scientific(DEFAULT_RISK)} at {enough:,} rows."


COMMAND = Command(
    name="identify",
    summary="Whether a design tells apart all tensors of symmetric rank at most r.",
    request=Request,
    run=run,
    own_options=RANDOM_DESIGN | {"route": Option(read_route, "NAME", f"how to decide: {', '.join(RouteName)}")},
    certifies=True,
)
