"""The polynomials of a box of moments, to the digits that every list in it shares."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from flint import arb, fmpq

from verify.clock import checkpoint
from verify.exact.balls import lower_end
from verify.exact.digits import as_zero, certain_digits, certain_text, digits_above
from verify.exact.rationals import round_decimal
from verify.maths.laws.boxes import FamilyInBox
from verify.maths.laws.polynomials import recurrence_centre

# A degree is safe when every value up to it has this many certain digits.
LEAST_DIGITS = 3
_RADIUS_DIGITS = 3


class Shown(NamedTuple):
    """A value's text, and how many of its digits are certain; None if it is exact."""

    text: str
    digits: int | None


@dataclass(frozen=True)
class CertainPolynomials:
    """`values` go up to `safe_degree`. `digits` is the fewest that a value up to the family's own degree has."""

    values: dict[str, Any]
    safe_degree: int
    digits: int | None


def certain_polynomials(family: FamilyInBox) -> CertainPolynomials:
    keys = ("orthonormal", "hankel", "norms_squared", "monic", "recurrence_a", "recurrence_b")
    values: dict[str, list[Any]] = {key: [] for key in keys}
    counts = [] if family.reach == family.degree else [0]
    safe_degree = -1
    for n in range(family.reach + 1):
        checkpoint()
        with family.box.precision():
            monic = _coefficients(family, n)
            numbers = _numbers(family, n)
        new_counts = [shown.digits for shown in (*monic, *numbers.values()) if shown.digits is not None]
        counts += new_counts
        if safe_degree == n - 1 and all(count >= LEAST_DIGITS for count in new_counts):
            safe_degree = n
            coefficients = [shown.text for shown in monic]
            values["monic"].append(coefficients)
            values["orthonormal"].append(polynomial_formula(coefficients, numbers["norms_squared"].text))
            for key, shown in numbers.items():
                values[key].append(shown.text)
    return CertainPolynomials(values, safe_degree, min(counts, default=None))


def _numbers(family: FamilyInBox, n: int) -> dict[str, Shown]:
    """D_n, h_n, and the step of the recurrence that gives p_n."""
    numbers = {"hankel": _shown(family.hankel[n]), "norms_squared": _shown(family.norms[n])}
    if n > 0:
        centre = recurrence_centre(family.monic(n - 1), family.monic(n))
        numbers["recurrence_a"] = _shown(centre, beside=_length(family))
        numbers["recurrence_b"] = _shown(family.norms[n - 1] / family.norms[n - 2] if n > 1 else arb(1))
    return numbers


def _length(family: FamilyInBox) -> arb:
    """√m_2, the typical size of x."""
    return arb(family.box.centre[2]).sqrt()


def _coefficients(family: FamilyInBox, n: int) -> list[Shown]:
    monic = family.monic(n)
    shown = []
    for power in range(n):
        # At a typical x, a term of this size would be as large as the larger term next to it.
        beside = monic[power + 1].abs_lower() * _length(family)
        if power > 0:
            beside = beside.max(monic[power - 1].abs_lower() / _length(family))
        shown.append(_shown(monic[power], beside))
    return [*shown, Shown("1", None)]


def _shown(value: arb, beside: arb | None = None) -> Shown:
    """A value that is zero, or nearly, has no digits of its own. They are counted on the size `beside` it."""
    if value.is_exact():
        return Shown(certain_text(value), None)
    if not value.is_finite():
        return Shown("", 0)
    own = certain_digits(value)
    if own.significant < LEAST_DIGITS and beside is not None and beside > 0:
        zero = as_zero(value)
        digits = digits_above(beside, zero.place)
        if digits >= LEAST_DIGITS:
            return Shown(str(zero), digits)
    return Shown(str(own), own.significant)


def polynomial_formula(coefficients: list[str], norm: str) -> str:
    """Such as (x - 5.000e-1)/√8.33e-2."""
    if len(coefficients) == 1:
        return "1"
    terms = []
    for power, text in enumerate(coefficients):
        monomial = "x" if power == 1 else f"x^{power}"
        if power == len(coefficients) - 1:
            terms.append(monomial)
        elif text != "0":
            terms.append(f"{text}·{monomial}" if power else text)
    polynomial = " + ".join(reversed(terms)).replace("+ -", "- ")
    return f"({polynomial})/√{norm}"


def certified_radii(family: FamilyInBox) -> dict[str, Any]:
    """How far h_n and the coefficients of p_n can be from those of the centre, as short rationals."""
    return {
        "norms_radii": [_rounded_up(radius) for radius in family.norm_radii],
        "monic_radii": [[_rounded_up(radius) for radius in row] for row in family.monic_radii],
    }


def _rounded_up(radius: arb) -> fmpq:
    return round_decimal(-lower_end(-radius), _RADIUS_DIGITS, up=True)
