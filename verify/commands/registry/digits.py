"""The options of a request that gives numbers about a law, which may be irrational."""

from __future__ import annotations

from dataclasses import dataclass, replace

from verify import limits
from verify.commands.registry.options import Option, whole_number
from verify.commands.registry.requests import LawOptions
from verify.maths import laws

DIGITS_OPTION = {
    "digits": Option(
        whole_number(1, limits.CERTAIN_DIGITS), "N", "the certain digits of a value that is not rational (default: 15)"
    )
}


@dataclass(frozen=True, kw_only=True)
class LawAndDigits(LawOptions):
    digits: int | None = None

    def distribution(self) -> laws.Distribution:
        return replace(super().distribution(), digits=self.digits)
