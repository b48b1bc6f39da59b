"""`polys`: the orthonormal polynomials of a law, from its moments."""

from dataclasses import dataclass

from verify.commands.registry import Command
from verify.commands.registry.requests import LawOptions
from verify.results import Document, Finding, Result, Verdict, certificate, single_claim
from verify.values import Lazy, Values

# Past this degree a formula is too long to read; `monic` and `norms_squared` still give P_n = p_n/√h_n.
FORMULA_DEGREE = 20


@dataclass(frozen=True, kw_only=True)
class Request(LawOptions):
    degree: int = 4


def run(request: Request) -> Result:
    distribution = request.distribution()
    degree = request.degree
    family = distribution.family(degree)
    values = {"hankel": family.hankel, "norms_squared": family.norms, "monic": Lazy(range(degree + 1), family.monic)}

    def certify() -> Document:
        return certificate("polys", distribution.certified(2 * degree) | {"degree": degree}, values, {})

    law = distribution.law or "the given moments"
    finding = Finding(Verdict.PROVED, f"exact values for every degree up to {degree}, at {law}")
    says = "The polynomials P_n = p_n/√h_n are orthonormal, and h_n = D_n/D_(n−1)."
    formulas = Lazy(range(min(degree, FORMULA_DEGREE) + 1), family.formula)
    return Result(
        id="polys",
        claims=single_claim("orthonormal", says, finding),
        instance=Values(distribution.instance | {"degree": degree}),
        values=Values({"orthonormal": formulas} | values),
        notes=tuple(distribution.notes()),
        certify=certify,
    )


COMMAND = Command(
    name="polys",
    summary="Orthonormal polynomials of a law, exactly, from its moments.",
    request=Request,
    run=run,
    seconds=None,
    certifies=True,
)
