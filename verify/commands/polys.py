"""`polys`: the orthonormal polynomials of a law, from its moments."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from verify import limits
from verify.commands.registry import Command
from verify.commands.registry.requests import LawAndDigits
from verify.maths import laws
from verify.results import Cause, Document, Finding, Result, Verdict, certificate, single_claim
from verify.values import Lazy, Values, scientific

# Past this degree a formula is too long to read; `monic` and `norms_squared` still give P_n = p_n/√h_n.
FORMULA_DEGREE = 20
# Past this degree a certificate holds the recurrence alone: the polynomials are longer by a factor of about the degree.
LISTED_DEGREE = 20
# Past this degree the polynomials are computed only when they are read. Below it, that saves too little.
EAGER_DEGREE = 200
ROUNDED = (
    "The moments are taken as rounded. A value with an exponent is right to within one unit in its last digit, "
    "so 0e-15 is below 1e-15 in size. --tolerance 0 takes every digit of the moments as exact."
)
IRRATIONAL = "A value with an exponent is right to within one unit in its last digit, so 0e-15 is below 1e-15 in size."


@dataclass(frozen=True, kw_only=True)
class Request(LawAndDigits):
    degree: int = 4


@dataclass(frozen=True)
class Answer:
    """`degree`, `claim` and `evidence` are those of a certificate."""

    finding: Finding
    values: Document
    degree: int
    claim: Callable[[], Document]
    evidence: Callable[[], Document] = dict


def run(request: Request) -> Result:
    distribution = request.distribution()
    degree = request.degree
    notes = distribution.notes()
    if distribution.is_irrational:
        answer = _in_balls(distribution, degree)
        notes.append(IRRATIONAL)
    elif in_box := distribution.family_in_box(degree):
        answer = _to_certain_digits(in_box)
        notes.append(ROUNDED)
    else:
        answer = _exactly(distribution, degree)

    def certify() -> Document:
        instance = distribution.certified(2 * answer.degree) | {"degree": answer.degree}
        return certificate("polys", instance, answer.claim(), answer.evidence())

    says = "The polynomials P_n = p_n/√h_n are orthonormal, and h_n = D_n/D_(n−1)."
    return Result(
        id="polys",
        claims=single_claim("orthonormal", says, answer.finding),
        instance=Values(distribution.instance | {"degree": degree}),
        values=Values(answer.values),
        notes=tuple(notes),
        certify=certify,
    )


def _listed(family: laws.OrthogonalFamily) -> Document:
    monic = Lazy(range(len(family.norms)), family.monic)
    return {"hankel": family.hankel, "norms_squared": family.norms, "monic": monic}


def _exactly(distribution: laws.Distribution, degree: int) -> Answer:
    reachable = min(degree, distribution.value_count or degree)
    if reachable > EAGER_DEGREE and (recurrence := laws.exact_recurrence(distribution.moments(2 * reachable))):
        return _by_recurrence(distribution, recurrence)
    family = distribution.family(reachable)
    count = family.value_count
    if count is not None:
        degree = count - 1
        family = family.up_to(degree)
    values = {
        "orthonormal": Lazy(range(min(degree, FORMULA_DEGREE) + 1), family.formula),
        **_listed(family),
        "recurrence_a": Lazy(range(degree), family.recurrence_a),
        "recurrence_b": Lazy(range(degree), family.recurrence_b),
    }
    scope = _exact_scope(distribution, degree)
    if count is not None:
        scope += f"; {laws.few_values(count)}"
        values["highest_degree"] = degree
    claim = _listed(family) if degree <= LISTED_DEGREE else _recurrence_claim(values)
    return Answer(Finding(Verdict.PROVED, scope), values, degree, lambda: claim)


def _by_recurrence(distribution: laws.Distribution, recurrence: laws.ExactRecurrence) -> Answer:
    degree = len(recurrence.centres)
    values = {
        "orthonormal": Lazy(range(min(degree, FORMULA_DEGREE) + 1), recurrence.formula),
        "hankel": Lazy(range(degree + 1), recurrence.hankel),
        "norms_squared": recurrence.norms,
        "monic": Lazy(range(degree + 1), recurrence.monic),
        "recurrence_a": recurrence.centres,
        "recurrence_b": Lazy(range(degree), recurrence.recurrence_b),
    }
    finding = Finding(Verdict.PROVED, _exact_scope(distribution, degree))
    return Answer(finding, values, degree, lambda: _recurrence_claim(values))


def _exact_scope(distribution: laws.Distribution, degree: int) -> str:
    return f"exact values for every degree up to {degree}, at {distribution.law or 'the given moments'}"


def _recurrence_claim(values: Document) -> Document:
    """These determine the rest: b_n = h_n/h_(n−1), and D_n = h_0⋯h_n."""
    return {key: values[key] for key in ("recurrence_a", "norms_squared")}


def _in_balls(distribution: laws.Distribution, degree: int) -> Answer:
    family = distribution.family_in_balls(degree)
    a, b, norms = family.recurrence
    values = {
        "orthonormal": Lazy(range(min(degree, FORMULA_DEGREE) + 1), family.formula),
        "hankel": Lazy(family.hankel, family.text),
        "norms_squared": Lazy(norms, family.text),
        "monic": Lazy(range(degree + 1), family.monic_text),
        "recurrence_a": Lazy(a, family.centre_text),
        "recurrence_b": Lazy(b, family.text),
        "certain_digits": family.digits,
    }
    scope = f"{family.digits} certain digits for every degree up to {degree}, at {distribution.law}"
    return Answer(Finding(Verdict.PROVED, scope), values, degree, family.certified, lambda: {"bits": family.bits})


def _to_certain_digits(family: laws.FamilyInBox) -> Answer:
    certain = laws.certain_polynomials(family)
    tolerance = scientific(family.box.tolerance)
    values: Document = certain.values | {"certain_digits": certain.digits, "tolerance": tolerance}
    values["orthonormal"] = values["orthonormal"][: FORMULA_DEGREE + 1]
    lists = f"every list within a relative {tolerance} of the given moments"
    if certain.safe_degree == family.degree:
        digits = "exact values" if certain.digits is None else f"{certain.digits} or more certain digits"
        finding = Finding(Verdict.PROVED, f"{digits} for every degree up to {family.degree}, at {lists}")
    else:
        values["highest_safe_degree"] = certain.safe_degree
        scope = (
            f"at degree {family.degree}, fewer than {laws.LEAST_DIGITS} digits are certain for {lists}; "
            f"the highest safe degree is {certain.safe_degree}, and the values end there"
        )
        finding = Finding(Verdict.UNDECIDED, scope, cause=Cause.ROUNDING)
    return Answer(finding, values, family.degree, lambda: _listed(family.centre) | laws.certified_radii(family))


COMMAND = Command(
    name="polys",
    summary="Orthonormal polynomials of a law, exactly or to certain digits.",
    request=Request,
    run=run,
    seconds=limits.LONG_SECONDS,
    certifies=True,
)
