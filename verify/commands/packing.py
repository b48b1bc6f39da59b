"""`packing`: the least distance between sums of powers over the r-subsets of a list of ±1 vectors."""

from __future__ import annotations

from dataclasses import dataclass, field

from verify import exact, limits
from verify.commands.registry import Command
from verify.commands.registry.requests import DesignOptions
from verify.maths import packing
from verify.results import OUT_OF_TIME, Cause, Document, Finding, Result, Verdict, single_claim
from verify.values import Values


@dataclass(frozen=True, kw_only=True)
class Request(DesignOptions):
    # Signs are neither drawn from a law nor rounded, so these are no options here.
    law: None = field(default=None, init=False)
    tolerance: None = field(default=None, init=False)
    order: int
    rank: int


def _finding(found: packing.Packing) -> Finding:
    count, dim = found.vectors.shape
    subsets = f"{found.rank}-subsets of these {count:,} vectors, at d={dim} and order {found.order}"
    if found.lower == found.upper:
        minimum = {"min_distance_squared_scaled": exact.fmpz(found.upper)}
        return Finding(Verdict.PROVED, f"the exact minimum over all pairs of {subsets}", values=minimum)
    if count > limits.PACKING_SEARCH_ROWS:
        cause = Cause.OUT_OF_REACH
        reason = f"the search takes at most {limits.PACKING_SEARCH_ROWS:,} rows, so use fewer or lower --rank"
    else:
        cause = Cause.TIMEOUT
        reason = OUT_OF_TIME.scope
    bounds = {"lower": exact.fmpz(found.lower), "upper": exact.fmpz(found.upper)}
    return Finding(Verdict.UNDECIDED, f"proved bounds only, for the {subsets}: {reason}", cause=cause, values=bounds)


def _other_values(found: packing.Packing) -> Document:
    values = {"subsets": found.subsets, "max_inner_product": exact.fmpz(found.max_inner_product)}
    # Bounds on both sides of the distance 1 leave this open.
    if found.lower >= found.unit:
        values["distance_reaches_one"] = True
    elif found.upper < found.unit:
        values["distance_reaches_one"] = False
    values["scale"] = exact.fmpz(found.unit)
    return values


def run(request: Request) -> Result:
    design = request.design(signs=True)
    found = packing.Packing(design.cells.astype("int8"), request.order, request.rank).settle()
    finding = _finding(found)
    return Result(
        id="packing",
        claims=single_claim("minimum", "This is the least d^ℓ·‖T_S − T_S′‖² over subsets S ≠ S′.", finding),
        instance=Values(design.instance | {"order": request.order, "rank": request.rank}),
        values=Values(finding.values | _other_values(found)),
        certify=found.certificate,
    )


COMMAND = Command(
    name="packing",
    summary="Least distance between sums of powers over the r-subsets of ±1 vectors, as an integer.",
    request=Request,
    run=run,
    certifies=True,
)
