"""Lower bounds on ranks, by minors modulo a prime; and with them, how many rows are independent."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from verify.exact.arrays import ExactArray
from verify.exact.echelon import BLOCK_ROWS, Echelon
from verify.exact.field import Field, Residues, fields
from verify.maths.identify.algebraic import System
from verify.maths.measurement.matrices import MeasurementMatrix
from verify.maths.recover.equations import Equations
from verify.numeric.arrays import FloatArray
from verify.numeric.clear_rank import unit_rows
from verify.numeric.terms import power
from verify.results import Document

# A prime is unlucky about once in two million times, unless the data were made to suit it.
PRIMES = 3
_SPARE_ROWS = 8
_SPARE_PROBES = 20


def independent_rows(
    field: Field, vectors: ExactArray, matrix_of: Callable[[Residues], Residues], width: int, rank: int
) -> list[int] | None:
    """`rank` rows that are independent in a matrix of this `width`, whose rows `matrix_of` makes from the vectors."""
    echelon = Echelon(field, width)
    step = min(rank + _SPARE_ROWS, BLOCK_ROWS)
    for start in range(0, len(vectors), step):
        block = vectors[start : start + step]
        echelon.absorb(matrix_of(field.residues(block)), range(start, start + len(block)))
        if echelon.rank >= rank:
            return sorted(map(int, echelon.sources[:rank]))
    return None


def spanning_rows(system: System, field: Field) -> list[int]:
    """Equations that imply all the others modulo the prime, in a system that has a solution."""
    matrix = MeasurementMatrix(system.vectors, system.order)
    echelon = Echelon(field, system.width)
    for start in range(0, len(system.vectors), BLOCK_ROWS):
        rows = np.arange(start, min(start + BLOCK_ROWS, len(system.vectors)))
        block = matrix.residues(field, rows)
        if system.labels is not None:
            block = np.c_[block, field.residues(system.labels[rows])]
        echelon.absorb(block, rows)
        if echelon.rank == system.width - 1:
            break
    return sorted(map(int, echelon.sources))


@dataclass(frozen=True, eq=False)
class Independent:
    """The matrix ⟨X_i, z_j⟩^ℓ, for these `rows` and `probes` z_j, is invertible modulo `prime`.

    It is the measurement matrix times another, so those rows of the measurement matrix are independent.
    """

    prime: int
    rows: list[int]
    probes: ExactArray

    def to_json(self) -> Document:
        return {"prime": self.prime, "rows": self.rows, "probes": self.probes.tolist()}


def prove_independent(equations: Equations, count: int) -> Independent | None:
    """That the measurement matrix has a rank of at least `count`, and not merely through the rounding of its rows."""
    if count > min(equations.count, equations.entries):
        return None
    generator = np.random.default_rng(count)
    if not _is_clear_of_rounding(equations, count, generator):
        return None
    for field in fields(PRIMES):
        proof = _by_prime(equations, count, field, generator)
        if proof is not None:
            return proof
    return None


def _by_prime(equations: Equations, count: int, field: Field, generator: np.random.Generator) -> Independent | None:
    vectors = equations.observations.vectors
    probes = generator.integers(0, field.prime, (count, vectors.shape[1]))
    columns = field.residues(probes.T)

    def powers(rows: Residues) -> Residues:
        return field.power(field.product(rows, columns), equations.order)

    rows = independent_rows(field, vectors, powers, count, count)
    return None if rows is None else Independent(field.prime, rows, probes)


def _is_clear_of_rounding(equations: Equations, count: int, generator: np.random.Generator) -> bool:
    if not equations.rounding:
        return True
    probes = unit_rows(generator.normal(size=(count + _SPARE_PROBES, equations.dim)))

    def matrix_of(rows: FloatArray) -> FloatArray:
        return unit_rows(power(rows @ probes.T, equations.order))

    return equations.has_clear_rank(matrix_of, count, equations.rounding)
