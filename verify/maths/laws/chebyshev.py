"""The recurrence of a law with rational moments, by Chebyshev's algorithm, without the polynomials.

Row n holds the numbers E[X^k·p_n] from k = n on. The rows get shorter as their entries get longer, whereas the
polynomials grow in both ways. proofs/prop_5_1.md has the argument.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

from flint import fmpq, fmpq_poly, fmpz, fmpz_poly

from verify.clock import checkpoint, progress
from verify.exact.rationals import cleared
from verify.maths.laws.polynomials import OrthogonalFamily, orthogonal_family, require_short_coefficients

# FLINT divides each entry twice, to find the content and to remove it. From this length on, a loop is quicker.
_LONG_DIVISOR_BITS = 4_000
# The polynomials up to this degree cost next to nothing, and are all that a result shows in text.
_FIRST_DEGREES = 32


@dataclass(frozen=True)
class ExactRecurrence:
    """`centres` are the a_n and `norms` the h_n. The determinants and polynomials are computed when they are read."""

    moments: list[fmpq]
    centres: list[fmpq]
    norms: list[fmpq]
    _determinants: list[fmpq] = field(default_factory=lambda: [fmpq(1)])
    _families: dict[int, OrthogonalFamily] = field(default_factory=dict)

    def recurrence_b(self, n: int) -> fmpq:
        return self.norms[n] / self.norms[n - 1] if n > 0 else fmpq(1)

    def hankel(self, n: int) -> fmpq:
        for norm in self.norms[len(self._determinants) : n + 1]:
            checkpoint()
            self._determinants.append(self._determinants[-1] * norm)
        return self._determinants[n]

    def monic(self, n: int) -> list[fmpq]:
        return self._family_with(n).monic(n)

    def formula(self, n: int) -> str:
        return self._family_with(n).formula(n)

    def _family_with(self, n: int) -> OrthogonalFamily:
        degree = _FIRST_DEGREES if n <= _FIRST_DEGREES else len(self.centres)
        if degree not in self._families:
            self._families[degree] = orthogonal_family(self.moments[: 2 * degree + 1])
        return self._families[degree]


def exact_recurrence(moments: Sequence[fmpq]) -> ExactRecurrence | None:
    """From m_0 = 1, …, m_2n. None if some h_k is not positive."""
    degree = len(moments) // 2
    # For a symmetric law every other entry of a row is 0, and is left out.
    symmetric = not any(moments[1::2])
    stride = 1 if symmetric else 2
    integers, denominator = cleared(moments[::2] if symmetric else moments)
    # `current` is `scale` times row n. Polynomials serve as vectors. Row −1 is a stand-in that adds nothing.
    current = fmpz_poly(integers)
    previous = fmpz_poly([1])
    scale = fmpq(denominator)
    previous_mean = fmpq(0)
    centres = []
    norms = [fmpq(1)]
    for n in range(degree):
        progress("orthogonal polynomials", (n / degree) ** 3)
        # E[X^(n+1)·p_n]/h_n is the sum of a_0, …, a_n.
        mean = fmpq(0) if symmetric else fmpq(current[1], current[0])
        centres.append(mean - previous_mean)
        (centre, ratio), multiplier = cleared([centres[n], fmpq(current[0], previous[0])])
        length = stride * (degree - n - 1) + 1
        following = current.right_shift(stride) * multiplier - previous.right_shift(stride).truncate(length) * ratio
        if centre:
            following -= current.right_shift(1).truncate(length) * centre
        if following[0] <= 0:
            return None
        shortened, content = _split_content(following)
        previous, current, previous_mean = current, shortened, mean
        scale *= fmpq(multiplier, content)
        norm = current[0] / scale
        norms.append(norm)
        # The shorter half of h_n is about as long as the denominator of p_n.
        require_short_coefficients(min(norm.numerator, norm.denominator), degree)
    return ExactRecurrence(list(moments), centres, norms)


def _split_content(row: fmpz_poly) -> tuple[fmpz_poly, fmpz]:
    """The row with coprime entries, and the positive number that it was divided by."""
    content = row[0].gcd(row[row.degree()])
    if content.bit_length() < _LONG_DIVISOR_BITS:
        divided = fmpq_poly(row, content)
        return divided.numer(), content // divided.denom()
    quotients: list[fmpz] = []
    for entry in row.coeffs():
        quotient, remainder = divmod(entry, content)
        if remainder:
            excess = content // content.gcd(remainder)
            quotients = [earlier * excess for earlier in quotients]
            content //= excess
            quotient = entry // content
        quotients.append(quotient)
    return fmpz_poly(quotients), content
