"""A law given by a formula for its density, up to a factor."""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from operator import mul
from typing import Any

from flint import arb, ctx, fmpq

from verify import limits
from verify.errors import InputError, InternalError, quoted
from verify.maths.laws import ends, formulas, signs, tails
from verify.maths.laws.base import BaseLaw, Moments, Real, require_short
from verify.maths.laws.formulas import Expression, UndecidedError, is_infinite, value

_SAMPLES = 61
_SAMPLE_BITS = 256


@dataclass(frozen=True)
class Density(BaseLaw):
    """Make one by `checked`. `notes` says where that had to put abs(…)."""

    formula: Expression
    low: Expression
    high: Expression
    notes: tuple[str, ...] = field(default=(), compare=False)

    @classmethod
    def checked(cls, formula: Expression, low: Expression, high: Expression) -> "Density":
        if not low < high:
            raise InputError(f"the support needs low < high, and it is {quoted(f'{low},{high}')}")
        if is_infinite(low) or is_infinite(high):
            density = cls(formula, low, high)
            density._require_unbounded_density()
            return density
        proved = signs.as_density(formula, low, high)
        note = f"A sign in {formula} could not be proved at an end of the support, so the density is taken as {proved}."
        density = cls(proved, low, high, () if proved == formula else (note,))
        limits.require_at_most(len(str(proved)), limits.FORMULA_LENGTH, "the length of a formula")
        limits.require_at_most(formulas.depth(proved), limits.FORMULA_DEPTH, "the depth of a formula")
        if not any(height > 0 for height in density._heights):
            raise InputError(f"{quoted(formula)} is not positive at any of {_SAMPLES} points, so it may have no mass")
        return density

    def _require_unbounded_density(self) -> None:
        if self._exponent is None or self._polynomial is None:
            raise InputError(
                "on an unbounded support a density must be a polynomial times the exponential of a polynomial, each of "
                f"degree at most {limits.FORMULA_DEGREE}, and {quoted(self.formula)} is not; give a bounded support"
            )
        degree = len(self._exponent) - 1
        for direction in self._directions:
            if degree < 1 or formulas.compare(self._exponent[-1], 0) * direction**degree >= 0:
                toward = "inf" if direction > 0 else "-inf"
                raise InputError(f"{quoted(self.formula)} is not integrable: it does not fall as x goes to {toward}")
        if not tails.is_nonnegative(self._split.factor, self.low, self.high):
            raise InputError(
                f"{quoted(self.formula)} is not proved to be a density on {quoted(f'{self.low},{self.high}')}: its "
                "polynomial factor must be nonnegative and not 0; write a repeated root as a power, such as (x-1)^2"
            )

    def __str__(self) -> str:
        return f"density({self.formula},{self.low},{self.high})"

    def certified(self) -> dict[str, Any]:
        return {"density": str(self.formula), "support": f"{self.low},{self.high}"}

    @property
    def _directions(self) -> list[int]:
        """Those in which the support is unbounded."""
        return [direction for direction, end in ((-1, self.low), (1, self.high)) if is_infinite(end)]

    @property
    def _finite_ends(self) -> list[Expression]:
        return [end for end in (self.low, self.high) if not is_infinite(end)]

    @property
    def _anchor(self) -> Expression:
        return next(iter(self._finite_ends), fmpq(0))

    @cached_property
    def _split(self) -> tails.Split:
        """On a bounded support, nothing is taken out of the formula."""
        return tails.split(self.formula) if self._directions else tails.Split(self.formula, fmpq(0))

    @cached_property
    def _polynomial(self) -> Any:
        """The coefficients of the factor, if it has any."""
        return formulas.coefficients(self._split.factor)

    @cached_property
    def _exponent(self) -> Any:
        """The same for the exponent."""
        return formulas.coefficients(self._split.exponent)

    @cached_property
    def is_rational(self) -> bool:
        if self._polynomial is None:
            return False
        if self._directions and not tails.needs_no_integral(len(self._exponent) - 1, self._directions):
            return False
        return all(isinstance(number, fmpq) for number in (*self._finite_ends, *self._polynomial, *self._exponent[1:]))

    @cached_property
    def _is_plainly_symmetric(self) -> bool:
        is_even = formulas.parity(self._split.factor) == 1 and all(c == 0 for c in self._exponent[1::2])
        return is_even and formulas.cancel(self.low, self.high)

    def moments(self, top: int) -> Moments:
        if not self.is_rational:
            raise InternalError(f"exact moments were asked of {self}, which has them only in balls")
        return self._enclosures(top)

    def _enclosures(self, top: int) -> list[Real]:
        require_short(top, [self.low, self.high, *(self._polynomial or []), *self._exponent])
        integrals = self._integrals(top)
        return [integral / integrals[0] for integral in integrals]

    def _integrals(self, top: int) -> list[Real]:
        if self._polynomial is None:
            # `ball_moments` puts zeros for the odd moments of a symmetric law, so half of its support is enough.
            sides = ends.sides(fmpq(0) if self._is_plainly_symmetric else self.low, self.high)
            return [sum(parts) for parts in zip(*(side.integrals(self.formula, top) for side in sides))]
        weights = [value(coefficient) for coefficient in self._polynomial]
        plain = self._without_factor(top + len(weights) - 1)
        return [sum(weight * power for weight, power in zip(weights, plain[n:])) for n in range(top + 1)]

    def _without_factor(self, top: int) -> list[Real]:
        if self._directions:
            exponent = [fmpq(0), *map(value, self._exponent[1:])]
            return tails.integrals(exponent, value(self._anchor), self._directions, top)
        # By products, since Arb's power of a ball is not finite if its midpoint is 0.
        lows, highs = (accumulate([value(end)] * (top + 1), mul) for end in (self.low, self.high))
        return [(high - low) / n for n, (low, high) in enumerate(zip(lows, highs), 1)]

    @cached_property
    def _heights(self) -> list[arb]:
        """The formula at equal steps inside the support, or inside a bounded part of it."""
        with ctx.workprec(_SAMPLE_BITS):
            low = value(self._anchor) - 4 if is_infinite(self.low) else value(self.low)
            high = value(self._anchor) + 4 if is_infinite(self.high) else value(self.high)
            points = [low + (high - low) * fmpq(k, _SAMPLES + 1) for k in range(1, _SAMPLES + 1)]
            return [arb(value(self.formula, point)) for point in points]

    @cached_property
    def is_log_concave(self) -> bool | None:
        heights = self._heights
        with ctx.workprec(_SAMPLE_BITS):
            if any(middle * middle < left * right for left, middle, right in zip(heights, heights[1:], heights[2:])):
                return False
            try:
                return self._is_plainly_log_concave(self.formula) or None
            except UndecidedError:
                return None

    def _is_plainly_log_concave(self, formula: Expression) -> bool:
        """Products and positive powers of exp(concave) and of concave polynomials that are nonnegative at both ends."""
        if formulas.is_constant(formula):
            return formula > 0
        operation, operands = formula.operation, formula.operands
        if operation == "exp":
            return _is_plainly_concave(formulas.coefficients(operands[0]))
        if operation == "*":
            return all(map(self._is_plainly_log_concave, operands))
        if operation in ("/", "^"):
            return formulas.is_constant(operands[1]) and operands[1] > 0 and self._is_plainly_log_concave(operands[0])
        if operation == "sqrt":
            return self._is_plainly_log_concave(operands[0])
        expanded = formulas.coefficients(formula)
        if expanded is None or not _is_plainly_concave(expanded):
            return False
        if any(len(expanded) != 2 or formulas.compare(expanded[1], 0) != sign for sign in self._directions):
            return False
        return all(ends.horner([*map(value, expanded)], value(end)) >= 0 for end in self._finite_ends)


def _is_plainly_concave(coefficients: list[Expression] | None) -> bool:
    return (
        coefficients is not None and all(c == 0 for c in coefficients[3::2]) and all(c <= 0 for c in coefficients[2::2])
    )
