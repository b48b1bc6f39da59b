"""Groups of options that several requests share: how to read a table, a law, and a design."""

from __future__ import annotations

from dataclasses import dataclass, field, fields, replace

from verify import exact, inputs, limits
from verify.commands.registry.options import OPTIONS, flag
from verify.errors import InputError
from verify.inputs.source import Source, TableFormat
from verify.maths import laws, measurement


@dataclass(frozen=True, kw_only=True)
class TableOptions(TableFormat):
    """How to read the request's table. Only a request that reads labels declares `label` again, as an option."""

    label: str | None = field(default=None, init=False)

    def refuse_table_options(self, allowed: tuple[str, ...] = ()) -> None:
        for option in fields(TableFormat):
            if option.name not in allowed and getattr(self, option.name) != option.default:
                raise InputError(f"{flag(option.name)} says how to read a file, and no file was given")


@dataclass(frozen=True, kw_only=True)
class LawOptions(TableOptions):
    """A law, by name, by its density or by its moments."""

    law: str | None = None
    density: str | None = None
    support: str | None = None
    moments: Source | None = None

    def __post_init__(self) -> None:
        given = [flag(name) for name in ("law", "density", "moments") if getattr(self, name) is not None]
        if len(given) > 1:
            raise InputError(f"give {given[0]} or {given[1]}, not both")
        if self.support is not None and self.density is None:
            raise InputError("--support goes with --density")
        if self.moments is None and getattr(self, "tensor", None) is None:
            self.refuse_table_options()

    @property
    def has_law(self) -> bool:
        return self.law is not None or self.density is not None or self.moments is not None

    def distribution(self) -> laws.Distribution:
        """The law that was given, or else the standard normal one."""
        if self.moments is not None:
            return inputs.read_moments(self.moments, self)
        if self.density is not None:
            return inputs.read_density(self.density, self.support)
        return inputs.read_law(self.law or "normal")


@dataclass(frozen=True, kw_only=True)
class LawAndDigits(LawOptions):
    """For a request that gives numbers about its law, which may be irrational."""

    digits: int | None = None

    def distribution(self) -> laws.Distribution:
        return replace(super().distribution(), digits=self.digits)


# What these options mean to a command that takes a design.
RANDOM_DESIGN = {
    "dim": replace(OPTIONS["dim"], help="in place of FILE: the dimension d of random vectors"),
    "samples": replace(OPTIONS["samples"], help="in place of FILE: the number N of random vectors"),
    "law": replace(OPTIONS["law"], help="draw the random vectors from this law, such as normal or 'uniform(0,1)'"),
}


@dataclass(frozen=True, kw_only=True)
class DesignOptions(TableOptions):
    """A design: the rows of a file, or `samples` seeded random vectors of length `dim`, from `law` if given."""

    file: Source | None = None
    dim: int | None = None
    samples: int | None = None
    seed: int = 0
    law: str | None = None

    def __post_init__(self) -> None:
        if self.file is not None and self.law is not None:
            raise InputError("--law is for a random instance, and a file was given")
        if self.file is not None and (self.dim or self.samples):
            raise InputError("give a FILE, or --dim and --samples for a random instance, but not both")
        if self.file is None:
            if not (self.dim and self.samples):
                raise InputError("give a FILE, or --dim and --samples for a random instance")
            self.refuse_table_options(allowed=("tolerance",))
            limits.require_at_most(self.dim, limits.RANDOM_DIMENSION, "the dimension of a random design")
            limits.require_at_most(self.dim * self.samples, limits.TABLE_CELLS, "the number of cells")

    def design(self, *, signs: bool = False) -> measurement.Design:
        if self.file is not None:
            return inputs.read_code(self.file, self) if signs else inputs.read_design(self.file, self)
        dim, samples = self.dim or 0, self.samples or 0
        if self.law is not None:
            return inputs.draw_design(self.law, dim, samples, self.seed, self)
        design = measurement.random_design(dim, samples, self.seed, signs=signs)
        return replace(design, tolerance=exact.rational(self.tolerance or 0))
