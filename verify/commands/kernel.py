"""`kernel`: the exact rank and kernel of a design's measurement matrix."""

from dataclasses import dataclass, replace
from typing import Any

from verify import limits
from verify.commands.registry import Command
from verify.commands.registry.requests import RANDOM_DESIGN, DesignOptions
from verify.maths import measurement, tensors
from verify.results import Finding, Result, Verdict, single_claim
from verify.values import Lazy, Values


@dataclass(frozen=True, kw_only=True)
class Request(DesignOptions):
    order: int
    basis: bool = False


def run(request: Request) -> Result:
    design = request.design()
    found = measurement.measurement_rank(design, request.order, need_basis=request.basis)
    values: dict[str, Any] = {
        "columns": found.columns,
        "rank": found.rank,
        "kernel_dimension": found.columns - found.rank,
    }
    if request.basis:
        values["exponents"] = tensors.exponents(design.dim, request.order)
        values["basis"] = Lazy(list(found.basis()), lambda row: measurement.exact_row(row.tolist()))
    scope = f"the exact rank for these {design.samples:,} vectors, at d={design.dim} and order {request.order}"
    finding = Finding(Verdict.PROVED, scope)
    if design.tolerance:
        finding = measurement.guarded_rank(design, request.order, found.rank, finding)
        values |= {"tolerance": design.tolerance} | finding.values
    if finding.verdict is Verdict.UNDECIDED:
        finding = replace(finding, scope=f"{finding.scope}; --tolerance 0 takes every digit as exact")
    return Result(
        id="kernel",
        claims=single_claim("rank", "The measurement matrix has this rank over the rationals.", finding),
        instance=Values(design.instance | {"order": request.order}),
        values=Values(values),
        certify=found.certificate,
    )


COMMAND = Command(
    name="kernel",
    summary="Exact rank and kernel dimension of a design's measurement matrix.",
    request=Request,
    run=run,
    own_options=RANDOM_DESIGN,
    seconds=limits.LONG_SECONDS,
    certifies=True,
)
