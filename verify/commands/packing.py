"""`packing`: the least distance between sums of powers over the r-subsets of a list of ±1 vectors."""

from dataclasses import dataclass

from verify import exact, limits
from verify.commands.registry import Command
from verify.commands.registry.requests import DesignOptions
from verify.maths import packing
from verify.results import Cause, Finding, Result, Verdict, single_claim
from verify.values import Values


@dataclass(frozen=True, kw_only=True)
class Request(DesignOptions):
    order: int
    rank: int


def run(request: Request) -> Result:
    design = request.design(signs=True)
    found = packing.Packing(design.cells.astype("int8"), request.order, request.rank).settle()
    where = f"{request.rank}-subsets of these {design.samples:,} vectors, at d={design.dim} and order {request.order}"
    if found.lower == found.upper:
        finding = Finding(Verdict.PROVED, f"the exact minimum over all pairs of {where}")
        values = {"min_distance_squared_scaled": exact.fmpz(found.upper)}
    else:
        too_many = design.samples > limits.PACKING_SEARCH_ROWS
        reason = "there are too many rows to search, so use fewer or lower --rank" if too_many else "time ran out"
        cause = Cause.OUT_OF_REACH if too_many else Cause.TIMEOUT
        finding = Finding(Verdict.UNDECIDED, f"proved bounds only, for the {where}: {reason}", cause=cause)
        values = {"lower": exact.fmpz(found.lower), "upper": exact.fmpz(found.upper)}
    values |= {"subsets": found.subsets, "max_inner_product": exact.fmpz(found.max_inner_product)}
    if not found.lower < found.unit <= found.upper:
        values["distance_reaches_one"] = found.lower >= found.unit
    return Result(
        id="packing",
        claims=single_claim("minimum", "This is the least d^ℓ·‖T_S − T_S′‖² over subsets S ≠ S′.", finding),
        instance=Values(design.instance | {"order": request.order, "rank": request.rank}),
        values=Values(values | {"scale": exact.fmpz(found.unit)}),
        certify=found.certificate,
    )


COMMAND = Command(
    name="packing",
    summary="Least distance between sums of powers over the r-subsets of ±1 vectors, as an integer.",
    request=Request,
    run=run,
    certifies=True,
)
