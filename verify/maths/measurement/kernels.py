"""The rank and kernel of a design's measurement matrix. proofs/thm_2_3.md says why each reduction keeps the rank."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from flint import fmpz

from verify import limits
from verify.exact.arrays import ExactArray, holding, largest_entry, primitive_rows
from verify.exact.primes import primes_below
from verify.exact.rank import Rank, integer_kernel, kernel_vectors, prove_rank
from verify.maths.measurement import lines, vanishing
from verify.maths.measurement.designs import Design, spanning_coordinates
from verify.maths.measurement.matrices import GramMatrix, MeasurementMatrix, exact_monomials
from verify.maths.tensors.indices import entry_count, exponents, multinomial
from verify.maths.tensors.symmetric import Tensor
from verify.results import Document, certificate

# With this many times more columns than rows, the Gram matrix is the cheaper one.
_WIDE = 4
# A design with this many times more rows than columns is first tried on its first rows alone.
_TALL = 4
# It is tried on twice as many rows as columns, and this many more.
_SPARE_ROWS = 32
# Below this order, solving for relations costs less than looking for lines.
_LINES_ORDER = 8
# A prime near this seldom confuses two of a thousand slopes, and its residues are still quick to multiply.
_PLANE_PRIMES = 2**30


class UpperBounds:
    """Bounds on a rank that need no relations. Each is sought when it is first read, which a full rank never needs."""

    def __init__(self, vectors: ExactArray, order: int) -> None:
        self.vectors = vectors
        self.order = order

    @cached_property
    def by_forms(self) -> vanishing.Bound | None:
        return vanishing.bound_by_forms(self.vectors, self.order)

    @cached_property
    def by_lines(self) -> lines.Bound | None:
        if self.vectors.shape[1] != lines.DIM or self.order < _LINES_ORDER:
            return None
        return lines.bound_by_lines(self.vectors, self.order)

    def least(self) -> int:
        bounds = (self.by_forms, self.by_lines)
        return min((bound.rank for bound in bounds if bound is not None), default=len(self.vectors))

    def evidence(self, proof: Rank) -> Document | None:
        """Lines where the proof needed them. Forms wherever they do, since they are cheaper to check than relations."""
        if proof.relations is None and self.by_lines is not None and self.by_lines.rank == proof.value:
            return {"hyperplanes": [list(map(fmpz, normal)) for normal in self.by_lines.normals]}
        if self.by_forms is not None and self.by_forms.rank == proof.value:
            forms = self.by_forms.forms
            return {"forms": [[[list(alpha), fmpz(value)] for alpha, value in form.items()] for form in forms]}
        return None


@dataclass(frozen=True, eq=False)
class MeasurementRank:
    """`proof` is about `matrix`, built on the design's directions restricted to `coordinates`.

    If it has no relations and the rank is not full, it reaches one of the `bounds`.
    """

    design: Design
    order: int
    coordinates: list[int]
    matrix: MeasurementMatrix | GramMatrix
    proof: Rank
    bounds: UpperBounds | None = None

    @property
    def rank(self) -> int:
        return self.proof.value

    @property
    def columns(self) -> int:
        return entry_count(self.design.dim, self.order)

    def basis(self) -> ExactArray:
        """Primitive rows of tensor entries T_α. 𝓜 acts on N_α·T_α, so its kernel vectors are divided by N_α."""
        vectors = kernel_vectors(self.proof, self.columns)
        if len(vectors) == 0:
            return vectors
        counts = [multinomial(alpha) for alpha in exponents(self.design.dim, self.order)]
        multiple = math.lcm(*counts)
        factors = holding(np.array([multiple // count for count in counts], dtype=object), multiple)
        return primitive_rows(np.multiply(holding(vectors, largest_entry(vectors) * multiple), factors))

    def _certified_relations(self) -> Document | None:
        is_full = self.rank == min(self.matrix.shape)
        if self.bounds is not None and not is_full and (evidence := self.bounds.evidence(self.proof)):
            return evidence
        relations = self.proof.relations
        if relations is None:
            return None
        numerators = [
            [[int(position), fmpz(int(relation[position]))] for position in np.flatnonzero(relation)]
            for relation in relations.numerators.T
        ]
        return {
            "among": "rows" if relations.of_rows else "columns",
            "denominator": fmpz(relations.denominator),
            "numerators": numerators,
        }

    def certificate(self) -> Document:
        proof = self.proof
        evidence = {
            "coordinates": self.coordinates,
            "matrix": "gram" if isinstance(self.matrix, GramMatrix) else "monomials",
            "minor": {"prime": proof.prime, "rows": proof.rows, "columns": proof.columns},
            "relations": self._certified_relations(),
        }
        claim = {"rank": self.rank, "kernel_dimension": self.columns - self.rank}
        return certificate("kernel", self.design.certified() | {"order": self.order}, claim, evidence)


def _require_buildable(rows: int, columns: int) -> None:
    what = "the number of entries that elimination holds, min(rows, columns) × columns,"
    limits.require_at_most(min(rows, columns) * columns, limits.MATRIX_ENTRIES, what)


def _require_listable(numbers: int) -> None:
    advice = "ask for the rank without the basis"
    limits.require_at_most(numbers, limits.LISTED_NUMBERS, "the count of numbers in the basis", advice)


def measurement_rank(design: Design, order: int, *, need_basis: bool = False) -> MeasurementRank:
    columns = entry_count(design.dim, order)
    limits.require_short_entry_count(columns)
    if design.samples > _TALL * columns + 2 * _SPARE_ROWS:
        # The directions of the first rows are the first directions, so a proof for them is one for the design.
        first_rows = Design(design.numbers.first(2 * columns + _SPARE_ROWS), {})
        head = measurement_rank(first_rows, order)
        if head.rank == columns:
            return MeasurementRank(design, order, list(range(design.dim)), head.matrix, head.proof)
    if need_basis:
        return _rank_with_basis(design, order)
    return _rank_alone(design, order)


def _rank_with_basis(design: Design, order: int) -> MeasurementRank:
    """A basis of the kernel needs 𝓜 itself, on every coordinate."""
    columns = entry_count(design.dim, order)
    # The basis has at least N* − N rows of N* numbers, and the exponents that name its columns have d·N* numbers.
    _require_listable(max(columns - design.samples, design.dim) * columns)
    matrix = MeasurementMatrix(design.directions.vectors, order)
    _require_buildable(*matrix.shape)
    proof = prove_rank(matrix, need_kernel=True)
    _require_listable((columns - proof.value) * columns)
    return MeasurementRank(design, order, list(range(design.dim)), matrix, proof)


def _rank_alone(design: Design, order: int) -> MeasurementRank:
    """The rank may come from a smaller matrix: one on fewer coordinates, or the Gram matrix."""
    vectors = design.directions.vectors
    coordinates = list(range(design.dim))
    if design.dim < len(vectors):
        _require_buildable(len(vectors), design.dim)
        coordinates = spanning_coordinates(vectors)
        vectors = vectors[:, coordinates]
    if len(coordinates) == 2:
        proof = _rank_in_the_plane(vectors, order)
        return MeasurementRank(design, order, coordinates, MeasurementMatrix(vectors, order), proof)
    is_wide = entry_count(len(coordinates), order) > _WIDE * len(vectors)
    matrix = GramMatrix(vectors, order) if is_wide else MeasurementMatrix(vectors, order)
    _require_buildable(*matrix.shape)
    bounds = UpperBounds(vectors, order)
    return MeasurementRank(design, order, coordinates, matrix, prove_rank(matrix, ceiling=bounds.least), bounds)


def _rank_in_the_plane(vectors: ExactArray, order: int) -> Rank:
    """The rank is full: on the first rows and columns, the minor is Vandermonde's in the slopes y/x.

    A row with x = 0 is zero except in the last column, so that column joins the minor with it.
    """
    rows = vectors[: order + 1].tolist()
    sloped = [(x, y) for x, y in rows if x != 0]
    columns = list(range(len(sloped)))
    if len(sloped) < len(rows):
        columns.append(order)

    def keeps_slopes_apart(prime: int) -> bool:
        if any((x or y) % prime == 0 for x, y in rows):
            return False
        return len({y * pow(x, -1, prime) % prime for x, y in sloped}) == len(sloped)

    prime = next(filter(keeps_slopes_apart, primes_below(_PLANE_PRIMES)))
    return Rank(prime, list(range(len(rows))), columns, relations=None)


def kernel_tensor(design: Design, order: int) -> Tensor:
    """One nonzero tensor that measures zero on a design with N < N* rows: any N + 1 columns are dependent."""
    vectors = design.directions.vectors
    columns = exact_monomials(vectors, order)[:, : len(vectors) + 1]
    coefficients = integer_kernel(columns)[0].tolist()
    polynomial = dict(zip(exponents(design.dim, order), coefficients))
    return Tensor.from_polynomial(design.dim, order, polynomial).primitive()
