"""The moments m_n = E[X^n] of a law, as exact rationals, or as the centre of a box if they were rounded."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from flint import fmpq

from verify import limits
from verify.errors import InputError
from verify.maths.laws.boxes import FamilyInBox, MomentBox
from verify.maths.laws.families import Law, Moments
from verify.maths.laws.polynomials import OrthogonalFamily, orthogonal_family


def _exact(_top: int) -> fmpq:
    return fmpq(0)


@dataclass(frozen=True)
class Distribution:
    """A named law, or any law with the `listed` moments. `read` says how that list was read.

    `tolerance(top)` is the relative uncertainty of m_0, …, m_top. Later moments have no part in it.
    """

    law: Law | None = None
    listed: Moments = field(default_factory=list)
    read: dict[str, Any] = field(default_factory=dict)
    tolerance: Callable[[int], fmpq] = _exact

    @property
    def instance(self) -> dict[str, Any]:
        """The law as a result shows it."""
        if self.law is not None:
            return {"law": str(self.law)}
        return {"moments": self.listed, "input": self.read}

    def certified(self, top: int) -> dict[str, Any]:
        """The law as a certificate that uses m_0, …, m_top holds it."""
        if self.law is not None:
            return {"law": str(self.law)}
        if tolerance := self.tolerance(top):
            return {"moments": self.moments(top), "tolerance": tolerance}
        return {"moments": self.moments(top)}

    def moments(self, top: int) -> Moments:
        """m_0, …, m_top."""
        if self.law is not None:
            arguments = self.law.arguments
            bits = max((argument.height_bits() for argument in arguments), default=0)
            # m_n has about n·bits bits, and a decimal digit holds about 3 of them.
            digits = bits * top * top // 6
            limits.require_at_most(digits, limits.POLYNOMIAL_DIGITS, "the digits of the moments")
            return self.law.family.moments(top, *arguments)
        if len(self.listed) <= top:
            raise InputError(
                f"too few moments: m_0 to m_{top} are needed, and the list ends at m_{len(self.listed) - 1}"
            )
        if abs(self.listed[0] - 1) > self.tolerance(top) * abs(self.listed[0]):
            raise InputError("no density has these moments: the list starts at m_0, which must be 1")
        return [fmpq(1), *self.listed[1 : top + 1]]

    def family_in_box(self, degree: int) -> FamilyInBox | None:
        """None if the moments that this degree needs are exact."""
        tolerance = self.tolerance(2 * degree)
        if tolerance == 0:
            return None
        return FamilyInBox(MomentBox.of_rounded(self.moments(2 * degree), tolerance))

    def family(self, degree: int) -> OrthogonalFamily:
        return orthogonal_family(self.moments(2 * degree))

    def notes(self) -> list[str]:
        if self.law is None:
            return ["Moments alone do not tell whether a law is log-concave. What is computed here does not need it."]
        if not self.law.family.is_log_concave(*self.law.arguments):
            return [f"{self.law} is not log-concave, as the paper assumes. What is computed here does not need it."]
        return []
