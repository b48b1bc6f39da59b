"""Moments that are known only to lie in a box, and what holds for every list in it.

The centre is a rational list, which is decided exactly. In the basis of its polynomials p_n, the Hankel matrix of any
other list is diag(h_n) + E with E small, and only bounds on E are computed in balls. So nothing is lost to the
condition of the Hankel matrix twice. proofs/prop_5_1.md and proofs/prop_4_7.md have the arguments.
"""

import math
from collections.abc import Iterable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from flint import arb, arb_mat, ctx, fmpq

from verify.clock import checkpoint
from verify.errors import InputError
from verify.exact.balls import lower_end
from verify.exact.rationals import binary_size
from verify.exact.significant import text_to
from verify.maths.laws.families import Moments
from verify.maths.laws.polynomials import NOT_POSITIVE, OrthogonalFamily, family_while_positive

_SPARE_BITS = 128
# The radii are widened by this factor, so that the checker's own rounding cannot overturn a bound.
_MARGIN = fmpq(1025, 1024)


@dataclass(frozen=True)
class MomentBox:
    """Every list with |m_k − centre[k]| ≤ radii[k]. m_0 is exactly 1, and `tolerance` is the relative width.

    A box around the moments of a law has the `digits` that it was made for. A box of rounded moments has none.
    """

    centre: Moments
    radii: Moments
    tolerance: fmpq
    digits: int | None = None

    @property
    def is_rounded(self) -> bool:
        return self.digits is None

    def text(self, value: arb) -> str:
        return text_to(value, self.digits)

    @classmethod
    def of_rounded(cls, centre: Moments, tolerance: fmpq) -> "MomentBox":
        """Each radius is relative to its moment, except for odd moments that are only what cancellation left."""
        radii = [fmpq(0)] + [tolerance * abs(moment) for moment in centre[1:]]
        # An odd moment is a sum of terms of both signs, whose sizes add up to at most √(m_(k−1)·m_(k+1)).
        odd = range(1, len(centre) - 1, 2)
        noise = {k: tolerance * lower_end(arb(abs(centre[k - 1] * centre[k + 1])).sqrt()) for k in odd}
        negligible = [k for k in odd if abs(centre[k]) <= noise[k]]
        # Zeros alone are taken to be meant. Beside a residue such as 1e-17, they are zeros by chance.
        if any(centre[k] for k in negligible):
            for k in negligible:
                radii[k] = noise[k]
        return cls(centre, radii, tolerance)

    def precision(self) -> AbstractContextManager[Any]:
        """In this block, balls are far narrower than the box."""
        block: AbstractContextManager[Any] = ctx.workprec(_SPARE_BITS - binary_size(self.tolerance))
        return block


class Stretch(NamedTuple):
    """least·E[f²] ≤ E′[f²] ≤ most·E[f²], with E for the centre and E′ for any list in the box."""

    least: arb
    most: arb


class FamilyInBox:
    """Balls that hold the h_n and p_n of every list in the box, for each degree up to `reach`.

    Up to there, every list has positive Hankel determinants. `centre` is the exact family of the box's centre.
    """

    def __init__(self, box: MomentBox) -> None:
        self.box = box
        self.degree = len(box.centre) // 2
        self.centre: OrthogonalFamily = family_while_positive(box.centre)
        self.norm_radii: list[arb] = []
        self.monic_radii: list[list[arb]] = []
        size = len(self.centre.norms)
        with box.precision():
            self._norms = [arb(norm) for norm in self.centre.norms]
            self._sizes = [[arb(abs(coefficient)) for coefficient in self.centre.monic(n)] for n in range(size)]
            self._errors = self._error_bounds()
            # E′[p_n²] ≤ h_n + |E_nn| for every list.
            if box.is_rounded and self._norms[-1] + self._errors[-1][-1] <= 0:
                raise InputError(NOT_POSITIVE.format(size - 1))
            self._eliminate()
        self.reach = len(self.norm_radii) - 1

    def _error_bounds(self) -> list[list[arb]]:
        """Bounds on the entries E_ij = E′[p_i·p_j] − E[p_i·p_j]."""
        size = len(self._sizes)
        sizes = arb_mat([row + [0] * (size - len(row)) for row in self._sizes])
        radii = [arb(radius * _MARGIN) for radius in self.box.radii]
        hankel = arb_mat([radii[i : i + size] for i in range(size)])
        bounds: list[list[arb]] = (sizes * hankel * sizes.transpose()).tolist()
        return bounds

    def _eliminate(self) -> None:
        """Gaussian elimination on diag(h_n) + E, with every term at its largest and of the worst sign."""
        errors = [row[: i + 1] for i, row in enumerate(self._errors)]
        drifts = [[arb(0)] * len(row) for row in self._sizes]
        for n, norm in enumerate(self._norms):
            checkpoint()
            pivot = norm - errors[n][n]
            if not pivot > 0:
                return
            self.norm_radii.append(errors[n][n].abs_upper())
            self.monic_radii.append([drift.abs_upper() for drift in drifts[n]])
            largest = [size + drift for size, drift in zip(self._sizes[n], drifts[n])]
            for i in range(n + 1, len(errors)):
                factor = errors[i][n] / pivot
                for j in range(n + 1, i + 1):
                    errors[i][j] += factor * errors[j][n]
                for power, size in enumerate(largest):
                    drifts[i][power] += factor * size

    @cached_property
    def norms(self) -> list[arb]:
        with self.box.precision():
            return [arb(norm, radius) for norm, radius in zip(self._norms, self.norm_radii)]

    def norm_ends(self) -> tuple[list[arb], list[arb]]:
        """The least and the largest that each h_n can be. A product of wide balls would lose their signs."""
        with self.box.precision():
            pairs = list(zip(self._norms, self.norm_radii))
            return [norm - radius for norm, radius in pairs], [norm + radius for norm, radius in pairs]

    def product_norm(self, degrees: Iterable[int]) -> arb:
        """∏ h_n over these degrees."""
        with self.box.precision():
            return math.prod((self.norms[n] for n in degrees if n), start=arb(1))

    @cached_property
    def hankel(self) -> list[arb]:
        return [self.product_norm(range(n + 1)) for n in range(self.reach + 1)]

    def monic(self, n: int) -> list[arb]:
        with self.box.precision():
            return [arb(arb(exact), radius) for exact, radius in zip(self.centre.monic(n), self.monic_radii[n])]

    def stretch(self, dim: int) -> Stretch:
        """For every polynomial f of at most the family's degree in `dim` independent coordinates."""
        rest = range(1, self.degree + 1)
        # A term of f has at most this many factors that are not constant.
        factors = min(dim, self.degree)
        with self.box.precision():
            roots = [norm.sqrt() for norm in self._norms]
            # Within the box, the orthonormal P_1, P_2, … have small means, and nearly the identity as covariance.
            means_squared = sum(((self._errors[0][j] / roots[j]) ** 2 for j in rest), arb(0)).abs_upper()
            row_sums = [sum(self._errors[i][j] / (roots[i] * roots[j]) for j in rest) for i in rest]
            covariance = max(arb(total).abs_upper() for total in row_sums) + means_squared
            # Centring the P_j is the exponential of a nilpotent map of at most this norm.
            lowering = (means_squared * factors * dim).sqrt()
            centring = sum(lowering**j / math.factorial(j) for j in range(factors + 1)) ** 2
            least = (1 - covariance) ** factors / centring if covariance < 1 else arb(0)
            return Stretch(least, (1 + covariance) ** factors * centring)

    def second_moment(self, at_centre: fmpq, dim: int) -> arb:
        """E′[f²] for every list, from its value at the centre."""
        least, most = self.stretch(dim)
        with self.box.precision():
            return (least * at_centre).union(most * at_centre)
