"""The best constant of Proposition 4.7 that serves every dimension: the infimum over d of the sharp one.

It depends only on the covariances K of X, …, X^ℓ and on the first odd moment that is not zero. It is found for
rational moments, the *centre*. If (1 − κ)·K ≤ K′ ≤ (1 + κ)·K, then that of K′ is within the factors (1 ± κ)^ℓ of it,
which covers irrational and rounded moments (proofs/every_dimension.md).
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from flint import arb, arb_mat, ctx, fmpq

from verify.clock import checkpoint
from verify.errors import InputError, quoted
from verify.exact.balls import lower_end
from verify.exact.rationals import binary_size, round_decimal
from verify.maths.laws.base import BaseLaw
from verify.maths.laws.bound import dimension_free, lower_triangle
from verify.maths.laws.boxes import MomentBox
from verify.maths.laws.distributions import Distribution
from verify.maths.laws.eigenvalues import ROUNDING_DIGITS, SHARP_DIGITS, VectorBelow
from verify.maths.laws.polynomials import family_while_positive
from verify.maths.laws.screening import Screen
from verify.maths.laws.supports import SupportBlock, covariances, support_blocks
from verify.maths.tensors.indices import Alpha
from verify.results import Document, certificate

# For irrational moments, κ has this many more digits than are shown; or a multiple, to decide a given constant.
_SPARE_DIGITS = 6
_NARROWINGS = (1, 4, 16)
# The checker finds κ again in its own balls, so the stated one has room to spare.
_ROOM = fmpq(101, 100)
_SPARE_BITS = 128
_DOUBLINGS = 9


@dataclass(frozen=True)
class Centre:
    """Rational `moments`, whose covariances are within the factors 1 ± `spread` of the law's, by balls of `bits` bits.

    The law's first odd moment that is not zero is no earlier than `earliest_odd`, and no later than `latest_odd`.
    Either is ℓ + 1 if there is none up to ℓ.
    """

    moments: list[fmpq]
    earliest_odd: int
    latest_odd: int
    spread: fmpq
    bits: int = 0

    @property
    def order(self) -> int:
        return len(self.moments) // 2

    @cached_property
    def norms(self) -> list[fmpq]:
        """h_0, …, h_ℓ. Those of a law with finitely many values end in zeros."""
        norms = family_while_positive(self.moments).norms
        return norms + [fmpq(0)] * (self.order + 1 - len(norms))

    def gives_b(self, first_odd: int) -> bool:
        """Whether the infimum is B: the mean is not zero, or the moments are symmetric."""
        return first_odd == 1 or not any(self.moments[1::2])


def _first_odd(moments: Sequence[fmpq | arb], counts: Callable[[fmpq | arb], bool]) -> int:
    order = len(moments) // 2
    return next((n for n in range(1, order + 1, 2) if counts(moments[n])), order + 1)


def _centre(moments: list[fmpq], known: Sequence[fmpq | arb], spread: fmpq, bits: int = 0) -> Centre:
    # A ball is equal to zero, or unequal to it, only if that is certain.
    earliest = _first_odd(known, lambda moment: not moment == 0)  # noqa: SIM201
    latest = _first_odd(known, lambda moment: moment != 0)
    return Centre(moments, earliest, latest, spread, bits)


def _spread(moments: list[fmpq], balls: list[arb]) -> fmpq:
    """At least the norm of K′ − K in the centre's orthonormal polynomials; or 1, if it has none."""
    family = family_while_positive(moments)
    if family.norms[-1] <= 0:
        return fmpq(1)
    span = range(1, len(family.norms))
    rows = []
    for n in span:
        length = arb(family.norms[n]).sqrt()
        rows.append([coefficient / length for coefficient in family.monic(n)[1:]] + [0] * (len(span) - n))
    basis = arb_mat(rows)
    at_centre = covariances(moments)
    difference = arb_mat([[balls[a + b] - balls[a] * balls[b] - at_centre[a][b] for b in span] for a in span])
    errors = basis * difference * basis.transpose()
    return max(-lower_end(-sum(map(abs, row))) for row in errors.tolist())


def _rounded_centre(moments: list[fmpq], tolerance: fmpq) -> Centre:
    """The infimum jumps where an odd moment becomes zero, so the bounds allow for both if its ball holds zero."""
    bits = 2 * _SPARE_BITS - binary_size(tolerance)
    radii = MomentBox.of_rounded(moments, tolerance).radii
    with ctx.workprec(bits):
        balls = [arb(moment, radius) for moment, radius in zip(moments, radii)]
        spread = round_decimal(_spread(moments, balls) * _ROOM, 3, up=True)
    return _centre(moments, balls, spread, bits)


def _coarse(ball: arb, bits: int) -> fmpq:
    if ball.contains(0):
        return fmpq(0)
    with ctx.workprec(bits):
        return lower_end(ball)


def _irrational_centre(law: BaseLaw, order: int, digits: int) -> Centre:
    spread = fmpq(1, 10**digits)
    bits = 4 * digits + 8 * order
    for _ in range(_DOUBLINGS):
        checkpoint()
        with ctx.workprec(bits + _SPARE_BITS):
            balls = law.ball_moments(2 * order, bits + _SPARE_BITS)
            # The centre is coarser than the balls, so that κ does not depend on how those were found.
            moments = [fmpq(1), *(_coarse(ball, bits) for ball in balls[1:])]
            if 2 * _spread(moments, balls) <= spread:
                return _centre(moments, balls, spread, bits + _SPARE_BITS)
        bits *= 2
    raise InputError(f"too large: the moments of {quoted(law)} need more than {bits // 2:,} bits at this order")


class Limit(NamedTuple):
    """Bounds for the centre. The y_α with the coefficients `terms` attain the upper one; None stands for B."""

    lower: fmpq
    upper: fmpq
    blocks: list[SupportBlock] | None = None
    terms: dict[Alpha, int] | None = None


def _limit(centre: Centre, first_odd: int, digits: int, separated_from: Sequence[fmpq]) -> Limit:
    """The bounds are narrowed until each of these numbers is at most the lower one, or above the upper one."""
    if centre.gives_b(first_odd):
        constant = dimension_free(centre.norms)
        return Limit(constant, constant)
    blocks = support_blocks(centre.moments, first_odd)
    screen = Screen(blocks, centre.norms)
    least = screen.least_eigenvalue(digits, seek_rational=centre.spread == 0)
    for constant in separated_from:
        if not least.lower < constant <= least.upper:
            continue
        found = screen.decide(constant)
        if isinstance(found, VectorBelow):
            quotient = blocks[found.index].pencil.quotient(found.vector)
            least = replace(least, upper=quotient, index=found.index, vector=found.vector)
        else:
            least = replace(least, lower=constant)
    return Limit(least.lower, least.upper, blocks, blocks[least.index].terms(least.vector))


class Infimum:
    """`lower` ≤ the infimum ≤ `upper`. They leave a given `constant` undecided only if the spread forces that."""

    def __init__(self, centre: Centre, constant: fmpq | None, digits: int) -> None:
        self.centre = centre
        self.constant = constant
        least = max(1 - centre.spread, fmpq(0)) ** centre.order
        most = (1 + centre.spread) ** centre.order
        at_centre = [] if constant is None or least == 0 else [constant / least, constant / most]
        self._below = _limit(centre, centre.earliest_odd, digits, at_centre)
        is_known = centre.earliest_odd == centre.latest_odd
        self._above = self._below if is_known else _limit(centre, centre.latest_odd, digits, at_centre)
        self.lower = least * self._below.lower
        self.upper = most * self._above.upper
        if centre.spread:
            self._shorten(digits + ROUNDING_DIGITS)

    def _shorten(self, digits: int) -> None:
        """Round the bounds outwards, but not past the constant."""
        lower = round_decimal(self.lower, digits, up=False)
        upper = round_decimal(self.upper, digits, up=True)
        if self.constant is None or self.leaves_open or not lower < self.constant <= upper:
            self.lower, self.upper = lower, upper

    @property
    def leaves_open(self) -> bool:
        return self.constant is not None and self.lower < self.constant <= self.upper

    @property
    def is_b(self) -> bool:
        """Whether it is B by the theorem. That of a centred skew law may still happen to equal B."""
        return self._above.terms is None

    def certificate(self, distribution: Distribution) -> Document:
        centre = self.centre
        holds = self.constant is None or self.constant <= self.lower
        claim = {
            "constant": "paper" if self.constant is None else self.constant,
            "verdict": "proved" if holds else "refuted",
            "sharp_lower": self.lower,
            "sharp_upper": self.upper,
        }
        evidence: Document = {"centre": None, "blocks": None, "witness": None}
        if centre.spread:
            evidence["centre"] = {"moments": centre.moments, "spread": centre.spread, "bits": centre.bits}
        if self._below.blocks is not None:
            blocks, lower = self._below.blocks, self._below.lower
            # The checker finds the floor of a block that has no congruence.
            needed = Screen(blocks, centre.norms).open_at(lower)
            triangles = {index: lower_triangle(blocks[index].proof(lower)) for index in needed}
            evidence["blocks"] = {
                "first_odd": centre.earliest_odd,
                "lower": lower,
                "congruences": [triangles.get(index) for index in range(len(blocks))],
            }
        if self._above.terms is not None:
            evidence["witness"] = [{"alpha": alpha, "value": fmpq(value)} for alpha, value in self._above.terms.items()]
        instance = distribution.certified(2 * centre.order) | {"order": centre.order}
        return certificate("every_dimension", instance, claim, evidence)


def find_infimum(distribution: Distribution, order: int, constant: fmpq | None = None) -> Infimum:
    if distribution.law is not None and not distribution.law.is_rational:
        digits = distribution.shown_digits
        for multiple in _NARROWINGS:
            centre = _irrational_centre(distribution.law, order, multiple * (digits + _SPARE_DIGITS))
            found = Infimum(centre, constant, digits)
            if not found.leaves_open:
                break
        return found
    moments = distribution.moments(2 * order)
    tolerance = distribution.tolerance(2 * order)
    centre = _rounded_centre(moments, tolerance) if tolerance else _centre(moments, moments, fmpq(0))
    return Infimum(centre, constant, max(distribution.digits or 0, SHARP_DIGITS))
