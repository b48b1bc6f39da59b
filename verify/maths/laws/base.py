"""What a named law and a density have in common."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from functools import cached_property
from typing import Any

from flint import arb, ctx, fmpq

from verify import limits
from verify.errors import InputError, quoted

Moments = list[fmpq]
Real = Any  # an `fmpq`, or an `arb` at the working precision

_GUARD_BITS = 32
# Each try doubles the precision, which makes up for the digits that a recurrence or an integral lost.
_TRIES = 6
# An odd moment up to this one shows that a law is skew.
_SKEW_TOP = 5
_SKEW_BITS = 64


def require_short(top: int, arguments: Iterable[Any]) -> None:
    bits = max((argument.height_bits() for argument in arguments if isinstance(argument, fmpq)), default=0)
    # m_n has about n·bits bits, and a decimal digit holds about 3 of them.
    limits.require_at_most(bits * top * top // 6, limits.POLYNOMIAL_DIGITS, "the digits of the moments")


class BaseLaw(ABC):
    """The law of one coordinate. `str` gives its canonical text. A property that is None is not known."""

    notes: tuple[str, ...] = ()  # what the user must be told about how it was read

    @property
    @abstractmethod
    def is_rational(self) -> bool:
        """Whether `moments` gives every moment exactly."""

    @property
    @abstractmethod
    def is_log_concave(self) -> bool | None: ...

    @property
    def value_count(self) -> int | None:
        """None unless it has finitely many values."""
        return None

    @abstractmethod
    def certified(self) -> dict[str, Any]:
        """Its keys in a certificate's instance."""

    @abstractmethod
    def moments(self, top: int) -> Moments:
        """m_0, …, m_top of a rational law."""

    @abstractmethod
    def _enclosures(self, top: int) -> list[Real]:
        """m_0, …, m_top at the working precision."""

    @property
    @abstractmethod
    def _is_plainly_symmetric(self) -> bool: ...

    def ball_moments(self, top: int, bits: int) -> list[arb]:
        """Finite balls around m_0, …, m_top. It aims at `bits` correct bits in each even moment."""
        for attempt in range(_TRIES):
            with ctx.workprec((bits + _GUARD_BITS) << attempt):
                balls = [arb(moment) for moment in (self.moments if self.is_rational else self._enclosures)(top)]
            balls[0] = arb(1)
            if self._is_plainly_symmetric:
                balls[1::2] = [arb(0)] * len(balls[1::2])
            finite = all(ball.is_finite() for ball in balls)
            if finite and all(ball.rel_accuracy_bits() >= bits for ball in balls[::2]):
                break
        largest = arb(2) ** limits.MOMENT_BITS
        if not all(abs(ball) < largest for ball in balls) or any(ball < 1 / largest for ball in balls[::2]):
            raise InputError(
                f"too large: the moments of {quoted(self)} cannot be enclosed between 2^-{limits.MOMENT_BITS:,} "
                f"and 2^{limits.MOMENT_BITS:,}"
            )
        return balls

    @cached_property
    def _odd_moments(self) -> list[Real]:
        return (self.moments(_SKEW_TOP) if self.is_rational else self.ball_moments(_SKEW_TOP, _SKEW_BITS))[1::2]

    @property
    def is_symmetric(self) -> bool | None:
        """Whether X and −X have the same law."""
        if self._is_plainly_symmetric:
            return True
        return False if any(moment > 0 or moment < 0 for moment in self._odd_moments) else None
