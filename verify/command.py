"""A command is described once: a frozen request, and one function from the request to a `Result`."""

import difflib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import MISSING, dataclass, field, fields
from typing import TYPE_CHECKING, Any

from verify import inputs, limits, measurement, moments
from verify.errors import InputError, quoted
from verify.inputs.laws import Law
from verify.inputs.source import Source, TableFormat
from verify.options import flag, read_option
from verify.results import Result

if TYPE_CHECKING:
    from verify.inputs.tables import Holds
    from verify.moments import Distribution


def suggestion(word: str, known: Iterable[str]) -> str:
    matches = difflib.get_close_matches(word.lower(), list(known), n=2, cutoff=0.6)
    return f"; did you mean {' or '.join(matches)}?" if matches else ""


@dataclass(frozen=True, kw_only=True)
class Command:
    """`request` is a dataclass whose fields are named after options. `seconds` is the default time limit."""

    name: str
    summary: str
    request: type[Any]
    run: Callable[[Any], Result]
    seconds: float | None = limits.DEFAULT_SECONDS
    certifies: bool = False

    @property
    def options(self) -> dict[str, Any]:
        """Each option with its default, which is `MISSING` for a required one."""
        return {option.name: option.default for option in fields(self.request) if option.init}

    def read_request(self, given: Mapping[str, Any]) -> Any:
        given = {name: value for name, value in given.items() if value is not None}
        options = self.options
        for name in given:
            if name not in options:
                raise InputError(f"{self.name} has no option {quoted(name)}{suggestion(name, options)}")
        request = {name: read_option(name, value) for name, value in given.items()}
        if missing := [flag(name) for name, default in options.items() if default is MISSING and name not in given]:
            raise InputError(f"{self.name} needs {' and '.join(missing)}")
        return self.request(**request)


@dataclass(frozen=True, kw_only=True)
class TableOptions(TableFormat):
    """How to read the request's table. Only a request that reads labels declares `label` again, as an option."""

    label: str | None = field(default=None, init=False)

    def read(self, source: Source, holds: "Holds" = "numbers") -> "inputs.Table":
        return inputs.read_table(source, self, holds)

    def refuse_table_options(self) -> None:
        for option in fields(TableFormat):
            if getattr(self, option.name) is not None:
                raise InputError(f"{flag(option.name)} says how to read a file, and no file was given")


@dataclass(frozen=True, kw_only=True)
class LawOptions(TableOptions):
    """A law, by name or by its moments."""

    law: Law | None = None
    moments: Source | None = None

    def __post_init__(self) -> None:
        if self.law is not None and self.moments is not None:
            raise InputError("give --law or --moments, not both")
        if self.moments is None and getattr(self, "tensor", None) is None:
            self.refuse_table_options()

    @property
    def has_law(self) -> bool:
        return self.law is not None or self.moments is not None

    def distribution(self) -> "Distribution":
        """The law that was given, or else the standard normal one."""
        if self.moments is not None:
            return moments.listed(self.read(self.moments))
        return moments.named(self.law or "normal")


@dataclass(frozen=True, kw_only=True)
class DesignOptions(TableOptions):
    """A design: the rows of a file, or `samples` seeded random vectors of length `dim`."""

    file: Source | None = None
    dim: int | None = None
    samples: int | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        if self.file is not None and (self.dim or self.samples):
            raise InputError("give a FILE, or --dim and --samples for a random instance, but not both")
        if self.file is None:
            if not (self.dim and self.samples):
                raise InputError("give a FILE, or --dim and --samples for a random instance")
            self.refuse_table_options()
            limits.require_at_most(self.dim, limits.RANDOM_DIMENSION, "the dimension of a random design")
            limits.require_at_most(self.dim * self.samples, limits.TABLE_CELLS, "the number of cells")

    def design(self, *, signs: bool = False) -> "measurement.Design":
        if self.file is not None:
            return measurement.design_from(self.read(self.file, "vectors"))
        return measurement.random_design(self.dim or 0, self.samples or 0, self.seed, signs=signs)
