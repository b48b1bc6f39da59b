"""The constants of Proposition 4.7 for every list in a box of moments, from those of its centre."""

from functools import cached_property
from itertools import accumulate
from operator import mul
from typing import Any

from flint import arb, fmpq

from verify.exact.balls import lower_end
from verify.exact.digits import certain_digits
from verify.exact.rationals import round_decimal
from verify.maths.laws.bound import SecondMomentBound, Table, Violation, dimension_free
from verify.maths.laws.boxes import FamilyInBox
from verify.maths.laws.distributions import Distribution
from verify.maths.laws.eigenvalues import ROUNDING_DIGITS, SHARP_DIGITS
from verify.results import Document
from verify.values import plain

# The best constant of a law gets this many digits more than are shown, so that its ratios have them all.
_RATIO_DIGITS = 1
# No precision separates a constant from a best one that equals it, so the digits are doubled only this often.
_NARROWINGS = 3


class BoundInBox:
    """`lower` ≤ the best constant ≤ `upper`, for every list. Each of them has positive Hankel determinants."""

    def __init__(self, centre: SecondMomentBound, family: FamilyInBox) -> None:
        self.centre = centre
        self.family = family
        self._digits = centre.digits + ROUNDING_DIGITS
        self._text = family.box.text
        with family.box.precision():
            least, most = family.stretch(centre.dim)
            self._least = lower_end(least)
            self._most = -lower_end(-most)
            lows, highs = family.norm_ends()
            # B rises with each h_n.
            self._free_low = dimension_free([lower_end(low) for low in lows])
            self._free_high = dimension_free([-lower_end(-high) for high in highs])

    @classmethod
    def of_law(
        cls,
        distribution: Distribution,
        family: FamilyInBox,
        dim: int,
        constant: fmpq | None,
        table: Table | None = None,
    ) -> "BoundInBox":
        """From a box around irrational moments, which is narrowed while the constant lies between the bounds."""
        digits = max(distribution.shown_digits + _RATIO_DIGITS, SHARP_DIGITS)
        bound = cls(SecondMomentBound(distribution, family.centre, dim, digits, table), family)
        for _ in range(_NARROWINGS):
            if constant is None or not bound.lower < constant <= bound.upper:
                break
            digits *= 2
            narrower = distribution.family_around(family.degree, digits, dim)
            bound = cls(SecondMomentBound(distribution, narrower.centre, dim, digits, table), narrower)
        return bound

    @cached_property
    def lower(self) -> fmpq:
        """Each list's own B is a lower bound too, and often the better one."""
        return round_decimal(max(self._least * self.centre.sharp.lower, self._free_low), self._digits, up=False)

    @cached_property
    def upper(self) -> fmpq:
        return round_decimal(self._most * self.centre.sharp.upper, self._digits, up=True)

    def violation(self, constant: fmpq) -> Violation | None:
        """A tensor that breaks the bound for every list, if the constant is above `upper`."""
        return self.centre.violation(constant / self._most) if constant > self.upper else None

    def second_moment_at_most(self, at_centre: fmpq) -> fmpq:
        return self._most * at_centre

    def paper_constant(self, power: int) -> arb:
        """C^power."""
        with self.family.box.precision():
            lows, highs = (list(accumulate(ends, mul)) for ends in self.family.norm_ends())
            least = min(low.lower() for low in lows) / max(high.upper() for high in highs)
            most = min(high.upper() for high in highs) / max(low.lower() for low in lows)
            return (least**power).union(most**power)

    def values(self) -> dict[str, Any]:
        with self.family.box.precision():
            free = arb(self._free_low).union(arb(self._free_high))
        return {
            "paper_base": self._text(self.paper_constant(1)),
            "paper_constant": self._text(self.paper_constant(self.centre.dim)),
            "dimension_free_constant": self._text(free),
            "sharp_lower": self.lower,
            "sharp_upper": self.upper,
            "sharp_over_paper": self._sharp_over(self.paper_constant(self.centre.dim)),
            "sharp_over_dimension_free": self._sharp_over(free),
        }

    def _sharp_over(self, constant: arb) -> str | None:
        """None if the box is too wide to give a digit of the ratio."""
        with self.family.box.precision():
            ratio = arb(self.lower).union(arb(self.upper)) / constant
        if not ratio.is_finite() or certain_digits(ratio).significant == 0:
            return None
        return self._text(ratio)

    def sides(self, at_centre: fmpq, norm: fmpq, constant: fmpq | None) -> dict[str, Any]:
        """Both sides of the bound for one tensor. Whether it meets the bound is None if the box leaves that open."""
        meets = None
        if constant is None or max(self._least * at_centre, self.lower * norm) >= constant * norm:
            meets = True
        elif self._most * at_centre < constant * norm:
            meets = False
        with self.family.box.precision():
            bound = self._text(self.paper_constant(self.centre.dim) * norm) if constant is None else constant * norm
        second_moment = self._text(self.family.second_moment(at_centre, self.centre.dim))
        return {"second_moment": second_moment, "norm_squared": norm, "bound": bound, "tensor_meets_bound": meets}

    def certificate(self, constant: fmpq | None) -> Document:
        """That of the centre, with the bounds for the box in its claim and its own bounds as evidence."""
        # A given constant is decided by the bounds for the box, so the centre is asked about one that always holds.
        document = self.centre.certificate(None if constant is None else fmpq(0))
        claim = document["claim"]
        document["evidence"]["as_written"] = {key: claim[key] for key in ("sharp_lower", "sharp_upper")}
        if not self.family.box.is_rounded:
            document["evidence"]["box"] = plain({"centre": self.family.box.centre, "radii": self.family.box.radii})
        claim |= plain({"sharp_lower": self.lower, "sharp_upper": self.upper})
        if constant is not None:
            claim |= plain({"constant": constant, "verdict": "proved" if constant <= self.lower else "refuted"})
        return document
