"""`identify`: whether a design tells apart all tensors of symmetric rank at most r."""

from dataclasses import dataclass

from verify.commands.registry import Command
from verify.commands.registry.requests import DesignOptions
from verify.maths import identify
from verify.results import Finding, Result, Verdict, single_claim
from verify.values import Values


@dataclass(frozen=True, kw_only=True)
class Request(DesignOptions):
    order: int
    rank: int
    route: str = "auto"


def run(request: Request) -> Result:
    design = request.design()
    question = identify.Identification(design, request.order, request.rank, seed=request.seed)
    decision = question.decide(request.route)
    where = f"on these {design.samples:,} vectors, at d={design.dim} and order {request.order}"
    scope = f"all real tensors of rank at most {request.rank}, {where}: " * (decision.verdict is Verdict.PROVED)
    return Result(
        id="identify",
        claims=single_claim(
            "identifies",
            "Different tensors of symmetric rank at most r have different measurements.",
            Finding(
                decision.verdict,
                scope + decision.reason,
                decision.values if decision.verdict is Verdict.REFUTED else None,
            ),
        ),
        instance=Values(design.instance | {"order": request.order, "rank": request.rank}),
        values=Values({"route": decision.route} | decision.values),
        certify=lambda: question.certificate(decision),
    )


COMMAND = Command(
    name="identify",
    summary="Whether a design tells apart all tensors of symmetric rank at most r.",
    request=Request,
    run=run,
    certifies=True,
)
