"""Polynomials as lists of rationals, the constant term first. FLINT's product of polynomials can be wrong, so nothing
here uses it: they are evaluated, interpolated and shifted."""

from collections.abc import Sequence

from flint import fmpq, fmpq_mat

Coefficients = list[fmpq]


def evaluate(polynomial: Sequence[fmpq], point: int | fmpq) -> fmpq:
    value = fmpq(0)
    for coefficient in reversed(polynomial):
        value = value * point + coefficient
    return value


def interpolate(values: Sequence[fmpq], first: int = 0) -> Coefficients:
    """The polynomial of least degree with these values at first, first + 1, …. The zero polynomial is empty.

    >>> interpolate([fmpq(5), fmpq(10), fmpq(17), fmpq(26)], first=2)
    [1, 0, 1]
    """
    newton = list(values)
    for level in range(1, len(newton)):
        for i in reversed(range(level, len(newton))):
            newton[i] = (newton[i] - newton[i - 1]) / level
    while newton and newton[-1] == 0:
        newton.pop()
    # Horner's rule on Newton's form, in place.
    for level in reversed(range(len(newton) - 1)):
        for i in range(level, len(newton) - 1):
            newton[i] -= (first + level) * newton[i + 1]
    return newton


def shifted(polynomial: Sequence[fmpq], by: int | fmpq) -> Coefficients:
    """p(x + by)."""
    coefficients = list(polynomial)
    for done in range(len(coefficients) - 1):
        for i in reversed(range(done, len(coefficients) - 1)):
            coefficients[i] += by * coefficients[i + 1]
    return coefficients


def _has_one_sign(coefficients: Sequence[fmpq]) -> bool:
    """Then there is no root at 0 or above. If all roots are real, the converse holds too."""
    return coefficients[0] != 0 and len({coefficient > 0 for coefficient in coefficients if coefficient}) == 1


def no_root_from(polynomial: Sequence[fmpq], start: int) -> bool:
    """True only if there is no root at `start` or above."""
    return _has_one_sign(shifted(polynomial, start))


def no_root_up_to(polynomial: Sequence[fmpq], end: fmpq) -> bool:
    """Whether a polynomial whose roots are all real has none at `end` or below."""
    return _has_one_sign([(-1) ** power * entry for power, entry in enumerate(shifted(polynomial, end))])


def no_root_between(polynomial: Sequence[fmpq], start: int, end: int) -> bool:
    """True only if there is no root in the closed interval, onto which x ↦ start + width/(1 + x) maps [0, ∞]."""
    on_unit_interval = [entry * (end - start) ** power for power, entry in enumerate(shifted(polynomial, start))]
    return on_unit_interval[0] != 0 and no_root_from(on_unit_interval[::-1], 1)


def resultant(left: Coefficients, right: Coefficients) -> fmpq:
    """Sylvester's determinant, which is zero exactly when the two have a common root."""
    rows = []
    for polynomial, copies in ((left, len(right) - 1), (right, len(left) - 1)):
        rows += [[0] * shift + polynomial + [0] * (copies - 1 - shift) for shift in range(copies)]
    return fmpq_mat(rows).det()
