"""`identify`: whether a design tells apart all tensors of symmetric rank at most r."""

from dataclasses import dataclass, replace
from typing import Any

from verify.commands.registry import Command
from verify.commands.registry.options import Option, one_of
from verify.commands.registry.requests import DesignOptions
from verify.maths import identify
from verify.maths.identify.route_names import RouteName
from verify.results import Cause, Finding, Result, Verdict, single_claim
from verify.values import Values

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
    return Result(
        id="identify",
        claims=single_claim("identifies", _CLAIM, replace(finding, scope=scope)),
        instance=Values(design.instance | {"order": request.order, "rank": request.rank}),
        values=Values(values | finding.values),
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


COMMAND = Command(
    name="identify",
    summary="Whether a design tells apart all tensors of symmetric rank at most r.",
    request=Request,
    run=run,
    own_options={"route": Option(read_route, "NAME", f"how to decide: {', '.join(RouteName)}")},
    certifies=True,
)
