"""The moments m_n = E[X^n] of a law, as exact rationals, or in a box if they are irrational or were rounded."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from flint import fmpq

from verify.errors import InputError, InternalError
from verify.maths.laws.base import BaseLaw
from verify.maths.laws.boxes import FamilyInBox, MomentBox
from verify.maths.laws.families import Moments
from verify.maths.laws.irrational import DEFAULT_DIGITS, family_around
from verify.maths.laws.polynomials import OrthogonalFamily, orthogonal_family
from verify.maths.laws.recurrence import FamilyInBalls

_NOT_NEEDED = "What is computed here does not need it."


def few_values(count: int) -> str:
    values = "1 value" if count == 1 else f"{count:,} values"
    return f"this law has only {values}, so D_n = 0 and there is no P_n from n = {count} on"


def _exact(_top: int) -> fmpq:
    return fmpq(0)


@dataclass(frozen=True)
class Distribution:
    """A named law or a density, or any law with the `listed` moments. `read` says how that list was read.

    `tolerance(top)` is the relative uncertainty of m_0, …, m_top. Later moments have no part in it. `digits` is how
    many certain digits the user asked of values that are not rational.
    """

    law: BaseLaw | None = None
    listed: Moments = field(default_factory=list)
    read: dict[str, Any] = field(default_factory=dict)
    tolerance: Callable[[int], fmpq] = _exact
    digits: int | None = None

    @property
    def is_irrational(self) -> bool:
        """Whether the moments are known only in balls, however narrow."""
        return self.law is not None and not self.law.is_rational

    @property
    def shown_digits(self) -> int:
        return self.digits or DEFAULT_DIGITS

    @property
    def _known_law(self) -> BaseLaw:
        if self.law is None:
            raise InternalError("a list of moments cannot be narrowed")
        return self.law

    @property
    def value_count(self) -> int | None:
        """Of a named law with finitely many values."""
        return None if self.law is None else self.law.value_count

    @property
    def instance(self) -> dict[str, Any]:
        """The law as a result shows it."""
        if self.law is not None:
            return self.law.certified()
        return {"moments": self.listed, "input": self.read}

    def certified(self, top: int) -> dict[str, Any]:
        """The law as a certificate that uses m_0, …, m_top holds it."""
        if self.law is not None:
            return self.law.certified()
        if tolerance := self.tolerance(top):
            return {"moments": self.moments(top), "tolerance": tolerance}
        return {"moments": self.moments(top)}

    def moments(self, top: int) -> Moments:
        """m_0, …, m_top."""
        if self.law is not None:
            return self.law.moments(top)
        if len(self.listed) <= top:
            raise InputError(
                f"too few moments: m_0 to m_{top} are needed, and the list ends at m_{len(self.listed) - 1}"
            )
        if abs(self.listed[0] - 1) > self.tolerance(top) * abs(self.listed[0]):
            raise InputError("no density has these moments: the list starts at m_0, which must be 1")
        return [fmpq(1), *self.listed[1 : top + 1]]

    def family_in_box(self, degree: int, dim: int = 1) -> FamilyInBox | None:
        """None if the moments that this degree needs are exact. Irrational ones are narrowed to suit `dim`."""
        if self.is_irrational:
            return self.family_around(degree, self.shown_digits, dim)
        tolerance = self.tolerance(2 * degree)
        if tolerance == 0:
            return None
        return FamilyInBox(MomentBox.of_rounded(self.moments(2 * degree), tolerance))

    def family_around(self, degree: int, digits: int, dim: int) -> FamilyInBox:
        """A box around the law's moments that is narrow enough for this many digits."""
        return family_around(self._known_law, degree, dim, digits=digits, shown=self.shown_digits)

    def family_in_balls(self, degree: int) -> FamilyInBalls:
        """For irrational moments at a high degree, where the exact centre of a box would cost too much."""
        return FamilyInBalls(self._known_law, degree, self.shown_digits)

    def family(self, degree: int) -> OrthogonalFamily:
        return orthogonal_family(self.moments(2 * degree))

    def notes(self) -> list[str]:
        if self.law is None:
            return [f"Moments alone do not tell whether a law is log-concave. {_NOT_NEEDED}"]
        notes = list(self.law.notes)
        if self.law.is_log_concave is None:
            notes.append(f"It was not determined whether {self.law} is log-concave. {_NOT_NEEDED}")
        elif not self.law.is_log_concave:
            notes.append(f"{self.law} is not log-concave, as the paper assumes. {_NOT_NEEDED}")
        return notes
