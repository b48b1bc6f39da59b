"""A bound on the chance that a design with independent entries does not identify. See proofs/integer_designs.md."""

import math
from dataclasses import dataclass
from fractions import Fraction

from flint import arb, ctx, fmpq, fmpz

from verify.clock import checkpoint
from verify.exact import balls
from verify.exact.digits import Digits
from verify.exact.rationals import rational

# The relative accuracy of a ball, and the most terms that it adds one by one. What is left is always bounded.
_ACCURATE_BITS = 192
_MOST_TERMS = 1_000
# Where a ball overlaps the risk, the sum is taken exactly if its terms have at most this many bits in all.
_EXACT_BITS = 10**8


@dataclass(frozen=True)
class FailureBound:
    """Σ_{j<n} C(N, j)·ℓ^j·q^(N−j), with n = 2rd and q = ℓ/M. No entry has a value likelier than 1/M, for M `values`."""

    dim: int
    order: int
    rank: int
    values: int

    @classmethod
    def for_integers(cls, dim: int, order: int, rank: int, bound: int) -> "FailureBound":
        """For entries that are uniform on the integers in [−B, B]."""
        return cls(dim, order, rank, 2 * bound + 1)

    @property
    def parameters(self) -> int:
        return 2 * self.rank * self.dim

    @property
    def tends_to_zero(self) -> bool:
        """Whether q < 1. If not, the sum is at least 1 at every N."""
        return self.order < self.values

    def exactly(self, samples: int) -> fmpq:
        """The sum itself, which may exceed 1. It equals q^N·Σ C(N, j)·M^j."""
        total = fmpz(0)
        term = fmpz(1)
        for j in range(min(self.parameters, samples + 1)):
            total += term
            term = term * (samples - j) * self.values // (j + 1)
        return total * fmpq(self.order, self.values) ** samples

    def is_at_most(self, samples: int, risk: Fraction) -> bool:
        """Whether the bound is certainly at most a risk below 1."""
        with ctx.workprec(self._bits(samples)):
            holds = balls.at_most(self._ball(samples), risk)
        if holds is None and self.parameters * samples * self.values.bit_length() <= _EXACT_BITS:
            return bool(self.exactly(samples) <= rational(risk))
        return holds is True

    def least_samples(self, risk: Fraction) -> int | None:
        """The least N at which the bound is at most a risk below 1, or None if there is no such N."""
        if not self.tends_to_zero:
            return None
        too_few = self.parameters - 1
        enough = self.parameters
        while not self.is_at_most(enough, risk):
            too_few = enough
            enough *= 2
        # The sum is log-concave in N and starts at 1, so once it is below 1 it only falls.
        while enough - too_few > 1:
            checkpoint()
            middle = (too_few + enough) // 2
            if self.is_at_most(middle, risk):
                enough = middle
            else:
                too_few = middle
        return enough

    def rounded_up(self, samples: int, digits: int = 15) -> str | None:
        """As a decimal with an exponent, which may be too long for any fraction; or None unless it is below 1.

        >>> FailureBound(1, 1, 1, 3).rounded_up(5, digits=3)  # 16/243
        '6.59e-2'
        """
        with ctx.workprec(self._bits(samples)):
            upper = self._ball(samples).upper()
            if not upper < 1:
                return None
            place = int(balls.lower_end(upper.log() / balls.log(10)).floor()) - digits + 1
            units = -balls.lower_end(-upper / arb(10) ** place).floor()
        return str(Digits(units, place))

    def _bits(self, samples: int) -> int:
        """A term is the exponential of a sum of size N·log(N·M), whose whole part takes up bits."""
        logarithm = samples * (samples * self.values).bit_length()
        return _ACCURATE_BITS + logarithm.bit_length()

    def _ball(self, samples: int) -> arb:
        """Encloses the sum, or is 1 where the sum is at least that. It adds the terms from the last one back."""
        last = self.parameters - 1
        if not self.tends_to_zero or samples <= last:
            return arb(1)
        term = self._term(samples, last)
        if self._ratio(samples, last) >= 1 or term >= 1:
            return arb(1)
        negligible = term * math.ldexp(1, -_ACCURATE_BITS)
        total = term
        j = last
        while j > max(last - _MOST_TERMS, 0) and not term < negligible:
            term *= self._ratio(samples, j)
            total += term
            j -= 1
        # The ratios fall with j, so a geometric series bounds the terms that are left.
        ratio = self._ratio(samples, j)
        return total.union(total + term * (ratio / (1 - ratio)))

    def _term(self, samples: int, j: int) -> arb:
        """C(N, j)·ℓ^N/M^(N−j)."""
        log_binomial = arb(samples + 1).lgamma() - arb(j + 1).lgamma() - arb(samples - j + 1).lgamma()
        return balls.exp(log_binomial + samples * balls.log(self.order) - (samples - j) * balls.log(self.values))

    def _ratio(self, samples: int, j: int) -> fmpq:
        """Term j − 1 over term j."""
        return fmpq(j, (samples - j + 1) * self.values)
