"""The options of a request that gives numbers about a law, which may be irrational."""

from __future__ import annotations

from dataclasses import dataclass, replace

from verify.commands.registry.options import OPTIONS
from verify.commands.registry.requests import LawOptions
from verify.maths import laws

DIGITS_OPTION = {"digits": OPTIONS["digits"]}


@dataclass(frozen=True, kw_only=True)
class LawAndDigits(LawOptions):
    digits: int | None = None

    def distribution(self) -> laws.Distribution:
        return replace(super().distribution(), digits=self.digits)
