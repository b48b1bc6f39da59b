"""A design is the list of vectors X_i. What it can tell apart depends only on their directions."""

from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np
from flint import fmpq

from verify.exact.arrays import ExactArray, Positions, compact, primitive_rows
from verify.exact.cells import Cells
from verify.exact.rank import Stored, prove_rank
from verify.exact.rationals import rational
from verify.values import Lazy

RANDOM_BOUND = 10


class Directions(NamedTuple):
    vectors: ExactArray  # the distinct nonzero rows up to scale, as primitive integer vectors
    rows: Positions  # the first row of the design that has each


@dataclass(frozen=True, eq=False)
class Design:
    """`numbers` are the rows as they were given; `origin` says where they came from.

    Each entry is uncertain by `tolerance` times the largest entry of its row.
    """

    numbers: Cells
    origin: dict[str, Any]
    tolerance: fmpq = field(default_factory=fmpq)

    @property
    def cells(self) -> ExactArray:
        return self.numbers.exact

    @property
    def samples(self) -> int:
        return len(self.numbers.raw)

    @property
    def dim(self) -> int:
        return self.numbers.raw.shape[1]

    @property
    def instance(self) -> dict[str, Any]:
        return {"dim": self.dim, "samples": self.samples} | self.origin

    def certified(self) -> dict[str, Any]:
        """The rows as a certificate holds them."""
        return {"rows": Lazy(list(self.numbers.texts), np.ndarray.tolist, is_text=True)}

    @cached_property
    def directions(self) -> Directions:
        integers, _ = self.numbers.cleared
        rows = primitive_rows(integers)
        # The bytes of machine integers are the quicker key, but those of Python's integers are only addresses.
        keys = map(tuple, map(np.ndarray.tolist, rows)) if rows.dtype == object else map(np.ndarray.tobytes, rows)
        first_with: dict[object, int] = {}
        for number, (key, nonzero) in enumerate(zip(keys, np.count_nonzero(rows, axis=1))):
            if nonzero:
                first_with.setdefault(key, number)
        numbers = np.array(list(first_with.values()), dtype=np.intp)
        return Directions(rows[numbers], numbers)


def exact_row(row: list[Any]) -> Lazy:
    """As a row of mathematical values, which are written as strings."""
    return Lazy(row, _digits, is_text=True)


@lru_cache(maxsize=1024)  # most entries of a design or a basis are a few small numbers
def _digits(number: Any) -> str:
    return str(rational(number))


def spanning_coordinates(rows: ExactArray) -> list[int]:
    """Coordinates of which all others are linear functions, on these rows."""
    return sorted(prove_rank(Stored(rows)).columns)


def random_design(dim: int, samples: int, seed: int, *, signs: bool = False, bound: int = RANDOM_BOUND) -> Design:
    """Entries uniform on ±1 if `signs`, and else on the integers up to `bound` in size."""
    generator = np.random.default_rng([seed, dim, samples])
    if signs:
        rows = 2 * generator.integers(0, 2, (samples, dim)) - 1
    else:
        rows = generator.integers(-bound, bound + 1, (samples, dim))
    return Design(Cells(rows), {"seed": seed})


def design_of(rows: Any, dim: int) -> Design:
    """From integer rows that this program made."""
    return Design(Cells(compact(np.array(rows, dtype=object).reshape(-1, dim))), {})
