"""The rank and kernel of a design's measurement matrix. proofs/thm_2_3.md says why each reduction keeps the rank."""

import math
from dataclasses import dataclass

import numpy as np
from flint import fmpz

from verify import limits
from verify.exact.arrays import Array, holding, largest_entry, primitive_rows
from verify.exact.rank import Rank, integer_kernel, kernel_vectors, prove_rank
from verify.maths.measurement.designs import Design, spanning_coordinates
from verify.maths.measurement.matrices import GramMatrix, MeasurementMatrix, exact_monomials
from verify.maths.tensors.indices import entry_count, exponents, multinomial
from verify.maths.tensors.symmetric import Tensor
from verify.results import Document, certificate

# With this many times more columns than rows, the Gram matrix is the cheaper one.
_WIDE = 4
# A design with this many times more rows than columns is first tried on its first rows alone.
_TALL = 4


@dataclass(frozen=True, eq=False)
class MeasurementRank:
    """`proof` is about `matrix`, built on the design's directions restricted to `coordinates`."""

    design: Design
    order: int
    coordinates: list[int]
    matrix: MeasurementMatrix | GramMatrix
    proof: Rank

    @property
    def rank(self) -> int:
        return self.proof.value

    @property
    def columns(self) -> int:
        return entry_count(self.design.dim, self.order)

    def basis(self) -> Array:
        """Primitive rows of tensor entries T_α. 𝓜 acts on N_α·T_α, so its kernel vectors are divided by N_α."""
        vectors = kernel_vectors(self.proof, self.columns)
        if len(vectors) == 0:
            return vectors
        counts = [multinomial(alpha) for alpha in exponents(self.design.dim, self.order)]
        multiple = math.lcm(*counts)
        factors = holding(np.array([multiple // count for count in counts], dtype=object), multiple)
        return primitive_rows(holding(vectors, largest_entry(vectors) * multiple) * factors)

    def certificate(self) -> Document:
        proof, relations = self.proof, None
        if (found := proof.relations) is not None:
            relations = {
                "among": "rows" if found.of_rows else "columns",
                "denominator": fmpz(found.denominator),
                "numerators": [[[int(i), fmpz(int(c[i]))] for i in np.flatnonzero(c)] for c in found.numerators.T],
            }
        evidence = {
            "coordinates": self.coordinates,
            "matrix": "gram" if isinstance(self.matrix, GramMatrix) else "monomials",
            "minor": {"prime": proof.prime, "rows": proof.rows, "columns": proof.columns},
            "relations": relations,
        }
        claim = {"rank": self.rank, "kernel_dimension": self.columns - self.rank}
        return certificate("kernel", self.design.certified() | {"order": self.order}, claim, evidence)


def _require_buildable(rows: int, columns: int) -> None:
    what = "the number of entries that elimination holds, min(rows, columns) × columns,"
    limits.require_at_most(min(rows, columns) * columns, limits.MATRIX_ENTRIES, what)


def _require_listable(numbers: int) -> None:
    limits.require_at_most(numbers, limits.LISTED_NUMBERS, "the count of numbers in the basis", "leave out --basis")


def measurement_rank(design: Design, order: int, *, need_basis: bool = False) -> MeasurementRank:
    columns, coordinates = entry_count(design.dim, order), list(range(design.dim))
    limits.require_short_entry_count(columns)
    if design.samples > _TALL * columns + 64:
        # The directions of the first rows are the first directions, so a proof for them is one for the design.
        head = measurement_rank(Design(design.numbers.first(2 * columns + 32), {}), order)
        if head.rank == columns:
            return MeasurementRank(design, order, coordinates, head.matrix, head.proof)
    _require_listable(max(columns - design.samples, design.dim) * columns * need_basis)
    vectors = design.directions[0]
    if not need_basis and design.dim < len(vectors):
        _require_buildable(len(vectors), design.dim)
        coordinates = spanning_coordinates(vectors)
        vectors = vectors[:, coordinates]
    matrix: MeasurementMatrix | GramMatrix = MeasurementMatrix(vectors, order)
    if not need_basis and matrix.shape[1] > _WIDE * len(vectors):
        matrix = GramMatrix(vectors, order)
    _require_buildable(*matrix.shape)
    proof = prove_rank(matrix, need_kernel=need_basis)
    _require_listable((columns - proof.value) * columns * need_basis)
    return MeasurementRank(design, order, coordinates, matrix, proof)


def kernel_tensor(design: Design, order: int) -> Tensor:
    """One nonzero tensor that measures zero on a design with N < N* rows: any N + 1 columns are dependent."""
    vectors = design.directions[0]
    columns = exact_monomials(vectors, order)[:, : len(vectors) + 1]
    coefficients = zip(exponents(design.dim, order), integer_kernel(columns)[0].tolist())
    return Tensor.from_polynomial(design.dim, order, dict(coefficients)).primitive()
