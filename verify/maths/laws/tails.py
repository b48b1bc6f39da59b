"""The moments of Q·exp(P) on an unbounded interval, for polynomials P and Q."""

from typing import NamedTuple

from flint import acb, arb, ctx, fmpq

from verify.errors import InputError
from verify.exact.balls import lower_end
from verify.maths.laws import formulas, quadrature, signs
from verify.maths.laws.base import Real
from verify.maths.laws.ends import composed, horner
from verify.maths.laws.formulas import Expression, is_infinite

_DOUBLINGS = 2_000
_NARROW = 2**-40


class Split(NamedTuple):
    """A formula is a positive constant times factor·exp(exponent)."""

    factor: Expression
    exponent: Expression


def split(formula: Expression) -> Split:
    if formulas.is_constant(formula):
        return Split(fmpq(1) if formula > 0 else formula, fmpq(0))
    if formula.operation == "exp":
        return Split(fmpq(1), formula.operands[0])
    if formula.operation not in ("*", "/"):
        return Split(formula, fmpq(0))
    left, right = map(split, formula.operands)
    exponent = formulas.build("+" if formula.operation == "*" else "-", left.exponent, right.exponent)
    if right.factor == 1:
        return Split(left.factor, exponent)
    return Split(formulas.build(formula.operation, left.factor, right.factor), exponent)


def is_nonnegative(factor: Expression, low: Expression, high: Expression) -> bool:
    """Whether that is proved of a polynomial, and that it is not 0. Past its roots it has the sign of its top term."""
    coefficients = formulas.coefficients(factor)
    if not coefficients:
        return False
    degree = len(coefficients) - 1
    leading_sign = formulas.compare(coefficients[-1], 0)
    if (is_infinite(high) and leading_sign < 0) or (is_infinite(low) and leading_sign * (-1) ** degree < 0):
        return False
    if degree == 0:
        return True
    with ctx.workprec(formulas.DECIDING_BITS[-1]):
        sizes = [abs(arb(formulas.value(coefficient))) for coefficient in coefficients]
        # Every root is below this in size, by Cauchy's bound, and so is a finite end.
        bound = sum(sizes) / sizes[-1] + sum(abs(formulas.value(end)) for end in (low, high) if not is_infinite(end))
        reach = fmpq(lower_end(bound.upper()).ceil() + 1)
    bounded = (-reach if is_infinite(low) else low, reach if is_infinite(high) else high)
    try:
        return bool(signs.as_density(factor, *bounded) == factor)
    except InputError:
        return False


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
        last_seed = min(degree - 2, top)
        rays = [_ray(exponent, anchor, direction, last_seed) for direction in directions]
        found = [sum(parts) for parts in zip(*rays)]
    slopes = [k * coefficient for k, coefficient in enumerate(exponent)][1:]
    boundary = fmpq(-sum(directions))
    for n in range(top - degree + 2):
        known = sum(slope * integral for slope, integral in zip(slopes, found[n:]))
        earlier = n * found[n - 1] if n else 0
        found.append((boundary - earlier - known) / slopes[-1])
        boundary *= anchor
    return found


def _ray(exponent: list[Real], anchor: Real, direction: int, top: int) -> list[arb]:
    """∫ x^n·exp(P) from the anchor on, for n ≤ top. Beyond R, each logarithm falls at least at the rate `fall`."""
    outward = [arb(coefficient) * direction**k for k, coefficient in enumerate(exponent)]
    degree = len(outward) - 1
    reach = (abs(arb(anchor)) + 1).upper()
    for _ in range(_DOUBLINGS):
        lower = sum(k * abs(outward[k]) * reach ** (k - degree) for k in range(1, degree))
        fall = -degree * outward[-1] - lower - top / reach**degree
        tail = horner(outward, reach).exp() / fall
        if fall > 0 and reach**top * tail < arb(2) ** -ctx.prec:
            break
        reach *= 2
    else:
        return [arb.nan()] * (top + 1)

    def point_and_weight(y: acb, _analytic: bool) -> tuple[acb, acb]:
        # On a wide ball, the terms of P cancel only if it is expanded about the centre.
        wide = y.rad() > _NARROW
        exponent = horner(composed(outward, y.mid()), y - y.mid()) if wide else horner(outward, y)
        return y, exponent.exp()

    bodies = quadrature.power_integrals(point_and_weight, arb(direction * anchor), reach, top)
    return [direction**n * (body + reach**n * tail.union(arb(0))) for n, body in enumerate(bodies)]
