"""A formula beside an end of its interval, as t^α·g(t) at the distance t from that end. proofs/laws.md has the rules.

Taking out the power leaves a g that balls can bound, and whose sign they can tell, right up to t = 0.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple

from flint import acb, arb, ctx, fmpq

from verify.exact.balls import lower_end
from verify.maths.laws import formulas, quadrature
from verify.maths.laws.base import Real
from verify.maths.laws.formulas import Expression, Formula, is_integer

# The power of t that is given up to absorb a logarithm, or to make an exponent rational.
_SLACK = fmpq(1, 64)
_NOT_FINITE = acb(arb.nan(), arb.nan())


class Distances(NamedTuple):
    """The t whose logarithms are in the ball `log`. If `from_zero`, all smaller t > 0 too.

    If `analytic`, a function that is not holomorphic on them must give a ball that is not finite.
    """

    log: acb
    from_zero: bool = False
    analytic: bool = False

    def power(self, exponent: Real) -> acb:
        if exponent == 0:
            return acb(1)
        power = (self.log * exponent).exp()
        if not self.from_zero:
            return power
        return acb(power.real.union(arb(0))) if exponent > 0 else _NOT_FINITE

    def damped_log(self) -> acb:
        """t^η·log t, whose size is at most (1 + t^(2η))/η."""
        if self.from_zero:
            return arb(0, 1) * (1 + self.power(2 * _SLACK)) / _SLACK
        return self.power(_SLACK) * self.log


class Factored(NamedTuple):
    exponent: fmpq
    rest: Callable[[Distances], acb]

    def whole(self, t: Distances) -> acb:
        return t.power(self.exponent) * self.rest(t)


def horner(coefficients: list[Real], point: Any) -> Any:
    total = 0 * point
    for coefficient in reversed(coefficients):
        total = total * point + coefficient
    return total


def composed(coefficients: list[Real], origin: Any, direction: int = 1) -> list[Any]:
    """The coefficients of P(origin + direction·t)."""
    shifted: list[Any] = []
    for coefficient in reversed(coefficients):
        raised = [coefficient, *(direction * entry for entry in shifted)]
        shifted = [origin * entry + higher for entry, higher in zip([*shifted, 0], raised)]
    return shifted


@dataclass
class Side:
    """The points end + direction·t with 0 < t ≤ width. Its balls have the precision at which it was made."""

    end: Real
    direction: int
    width: arb

    def __post_init__(self) -> None:
        self.factored = cache(self._factored)

    def _factored(self, formula: Expression) -> Factored:
        if formulas.is_constant(formula):
            constant = acb(formulas.value(formula))
            return Factored(fmpq(0), lambda _: constant)
        if formula.operation in ("x", "+", "-") and (expanded := formulas.coefficients(formula)) is not None:
            return self._polynomial([formulas.value(coefficient) for coefficient in expanded])
        if formula.operation == "^" and not formulas.is_constant(formula.operands[1]):
            base, exponent = formula.operands
            return self.factored(Formula("exp", (Formula("*", (exponent, Formula("log", (base,)))),)))
        first = self.factored(formula.operands[0])
        if formula.operation == "^":
            return _power(first, formula.operands[1])
        if len(formula.operands) == 1:
            return _function(formula.operation, first)
        return _arithmetic(formula.operation, first, self.factored(formula.operands[1]))

    def _polynomial(self, coefficients: list[Real]) -> Factored:
        shifted = composed(coefficients, self.end, self.direction)
        zeros = next((power for power, entry in enumerate(shifted) if not arb(entry).is_zero()), 0)
        rest = [acb(entry) for entry in shifted[zeros:]]
        return Factored(fmpq(zeros), lambda t: horner(rest, t.power(1)))

    def integrals(self, formula: Expression, top: int) -> list[arb]:
        """∫ x^n·formula for n ≤ top. In s = log(width/t) the integrand is holomorphic, and decays like t^(α+1)."""
        exponent, rest = self.factored(formula)
        if exponent <= -1:
            return [arb.nan()] * (top + 1)
        log_width = acb(self.width.log())
        last = int((ctx.prec / min(exponent + 1, fmpq(1))).ceil())

        def point_and_weight(s: acb, analytic: bool) -> tuple[acb, acb]:
            t = Distances(log_width - s, analytic=analytic)
            return self.end + self.direction * t.power(1), t.power(exponent + 1) * rest(t)

        body = quadrature.power_integrals(point_and_weight, arb(0), arb(last), top)
        sliver = Distances(log_width - last, from_zero=True)
        sliver_mass = rest(sliver) * (sliver.log * (exponent + 1)).exp() / (exponent + 1)
        sliver_points = self.end + self.direction * sliver.power(1)
        slivers = quadrature.power_sums([quadrature.Node(sliver_points.real, sliver_mass.real)], top)
        return [inner + outer for inner, outer in zip(body, slivers)]


def _arithmetic(operation: str, first: Factored, second: Factored) -> Factored:
    if operation == "*":
        return Factored(first.exponent + second.exponent, lambda t: first.rest(t) * second.rest(t))
    if operation == "/":
        return Factored(first.exponent - second.exponent, lambda t: first.rest(t) / second.rest(t))
    least = min(first.exponent, second.exponent)
    left, right = (Factored(term.exponent - least, term.rest) for term in (first, second))
    sign = 1 if operation == "+" else -1
    return Factored(least, lambda t: left.whole(t) + sign * right.whole(t))


def _applied(
    function: Callable[[acb, Distances], acb], inside: Callable[[Distances], acb]
) -> Callable[[Distances], acb]:
    """A bounded function must not hide a pole of what is inside it."""

    def apply(t: Distances) -> acb:
        argument = inside(t)
        return function(argument, t) if argument.is_finite() else _NOT_FINITE

    return apply


def _power(base: Factored, exponent: Expression) -> Factored:
    if is_integer(exponent):
        return Factored(base.exponent * exponent, _applied(lambda g, _: g ** int(exponent), base.rest))
    power = formulas.value(exponent)
    exact = fmpq(0) if base.exponent == 0 else base.exponent * power
    kept = exact if isinstance(exact, fmpq) else ((lower_end(exact) / _SLACK).floor() - 1) * _SLACK

    def raised(g: acb, t: Distances) -> acb:
        if g.contains(0) and power > 0 and not t.analytic:
            return acb(arb(0).union(g.abs_upper() ** power)) * t.power(exact - kept)
        return g.pow(acb(power), analytic=t.analytic) * t.power(exact - kept)

    return Factored(kept, _applied(raised, base.rest))


def _function(name: str, inside: Factored) -> Factored:
    exponent, rest = inside
    if name == "sqrt":
        return _power(inside, fmpq(1, 2))
    if name == "neg":
        return Factored(exponent, lambda t: -rest(t))
    if name == "abs":
        return Factored(exponent, _applied(lambda g, t: g.real_abs(analytic=t.analytic), rest))
    if name == "log":
        log = _applied(lambda g, t: g.log(analytic=t.analytic), rest)
        if exponent == 0:
            return Factored(exponent, log)
        return Factored(-_SLACK, lambda t: exponent * t.damped_log() + t.power(_SLACK) * log(t))
    if name == "sin" and exponent > 0:
        return Factored(exponent, _applied(lambda g, t: g * (g * t.power(exponent)).sinc(), rest))
    plain = _applied(lambda u, _: getattr(u, name)(), inside.whole)
    if name == "exp" and exponent < 0:
        return Factored(fmpq(0), lambda t: acb(arb(0).union(1)) if t.from_zero and rest(t).real < 0 else plain(t))
    return Factored(fmpq(0), plain)


def sides(low: Expression, high: Expression) -> list[Side]:
    """The halves of a bounded interval. It is first cut at 0, where abs(x) and its powers are not smooth."""
    cuts = [formulas.value(cut) for cut in ([low, fmpq(0), high] if low < 0 < high else [low, high])]
    halves = []
    for left, right in pairwise(cuts):
        width = arb(right - left) / 2
        halves += [Side(left, 1, width), Side(right, -1, width)]
    return halves
