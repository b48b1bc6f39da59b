"""The moments of exp(P) on an unbounded interval, for a polynomial P."""

from flint import acb, arb, ctx, fmpq

from verify.maths.laws import formulas
from verify.maths.laws.base import Real
from verify.maths.laws.ends import composed, horner
from verify.maths.laws.formulas import Expression

_DOUBLINGS = 2_000
_NARROW = 2**-40


def exponent_of(formula: Expression) -> list[Expression] | None:
    """The coefficients of P, if the formula is a positive constant times exp(P)."""
    exponent = _logarithm(formula)
    return None if exponent is None else formulas.coefficients(exponent)


def _logarithm(formula: Expression) -> Expression | None:
    """Up to a constant."""
    if formulas.is_constant(formula):
        return fmpq(0) if formula > 0 else None
    if formula.operation == "exp":
        return formula.operands[0]
    if formula.operation not in ("*", "/"):
        return None
    logarithms = [_logarithm(operand) for operand in formula.operands]
    return None if None in logarithms else formulas.build("+" if formula.operation == "*" else "-", *logarithms)


def needs_no_integral(degree: int, directions: list[int]) -> bool:
    """These are the exponential and the normal laws."""
    return degree == len(directions)


def integrals(exponent: list[Real], anchor: Real, directions: list[int], top: int) -> list[Real]:
    """∫ x^n·exp(P) for n ≤ top, up to a common factor, from the anchor to infinity in each of the directions.

    By parts, n·I_{n−1} + Σ k·c_k·I_{n+k−1} is the boundary term, so only the first deg P − 1 are integrated.
    """
    degree = len(exponent) - 1
    exponent = [exponent[0] - horner(exponent, anchor), *exponent[1:]]
    if needs_no_integral(degree, directions):
        found = [fmpq(1)] * (degree - 1)
    else:
        seeds = range(min(degree - 1, top + 1))
        found = [sum(_ray(exponent, anchor, direction, n) for direction in directions) for n in seeds]
    slopes = [k * coefficient for k, coefficient in enumerate(exponent)][1:]
    boundary = fmpq(-sum(directions))
    for n in range(top - degree + 2):
        known = sum(slope * integral for slope, integral in zip(slopes, found[n:]))
        earlier = n * found[n - 1] if n else 0
        found.append((boundary - earlier - known) / slopes[-1])
        boundary *= anchor
    return found


def _ray(exponent: list[Real], anchor: Real, direction: int, n: int) -> arb:
    """∫ x^n·exp(P) from the anchor on. Beyond R, the integrand's logarithm falls at least at the rate `fall`."""
    outward = [arb(coefficient) * direction**k for k, coefficient in enumerate(exponent)]
    degree = len(outward) - 1
    reach = (abs(arb(anchor)) + 1).upper()
    for _ in range(_DOUBLINGS):
        lower = sum(k * abs(outward[k]) * reach ** (k - degree) for k in range(1, degree))
        fall = -degree * outward[-1] - lower - n / reach**degree
        tail = reach**n * horner(outward, reach).exp() / fall
        if fall > 0 and tail < arb(2) ** -ctx.prec:
            break
        reach *= 2
    else:
        return arb.nan()

    def integrand(y: acb, _analytic: bool) -> acb:
        # On a wide ball, the terms of P cancel only if it is expanded about the centre.
        wide = y.rad() > _NARROW
        exponent = horner(composed(outward, y.mid()), y - y.mid()) if wide else horner(outward, y)
        return y**n * exponent.exp()

    body = acb.integral(integrand, direction * anchor, reach, abs_tol=0, use_heap=True)
    return direction**n * (body.real + tail.union(arb(0)))
