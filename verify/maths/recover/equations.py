"""The equations that a search works on: one row for each direction, in coordinates in which the rows span."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from verify.exact.arrays import Positions
from verify.exact.echelon import BLOCK_ROWS, Echelon
from verify.exact.field import fields
from verify.maths.fitting.problem import Problem
from verify.maths.fitting.rounding import approximate_network
from verify.maths.measurement.designs import spanning_coordinates
from verify.maths.measurement.matrices import MeasurementMatrix
from verify.maths.recover.data import Observations
from verify.maths.recover.residuals import Residuals
from verify.maths.tensors.dimensions import rank_dimension
from verify.maths.tensors.indices import entry_count
from verify.maths.tensors.symmetric import Network, Term
from verify.numeric.arrays import FloatArray
from verify.numeric.clear_rank import has_clear_rank, unit_rows
from verify.numeric.descent import LEAST_SAMPLE, Data, Fit

# Of a very tall table the search uses only as many rows as any width in reach could need. An answer must fit them all.
_ROWS_A_COORDINATE = 200
# A design's tolerance allows for long sums. Rounding alone leaves singular values below this share of it.
_ROUNDING_SHARE = 0.1
_ROWS_A_RANK = 2
# For a tensor of up to this many entries, a sample gains the rows that are independent of it.
_COMPLETED_ENTRIES = 500


class Equations:
    """`count` equations in `dim` of the coordinates. They stand for all the rows' `directions`, or for a sample.

    With `short`, which is for labels that some tensor fits exactly, the sample is of the rows with the least entries.
    """

    def __init__(self, observations: Observations, generator: np.random.Generator, *, short: bool = False) -> None:
        self.observations = observations
        self.order = observations.order
        _, distinct_rows = observations.directions
        self.directions = len(distinct_rows)
        self.coordinates = self._spanning_coordinates(distinct_rows)
        self.dim = len(self.coordinates)
        rows = self._shortest_of(distinct_rows) if short else self._enough_of(distinct_rows, generator)
        self.count = len(rows)
        self.vectors = observations.vectors[rows][:, self.coordinates]
        self.labels = [observations.labels[row] for row in rows]

    def _spanning_coordinates(self, rows: Positions) -> list[int]:
        vectors = self.observations.vectors
        dim = vectors.shape[1]
        if len(rows) > LEAST_SAMPLE and len(spanning_coordinates(vectors[rows[: 2 * dim]])) == dim:
            return list(range(dim))
        return spanning_coordinates(vectors[rows])

    def _enough_of(self, rows: Positions, generator: np.random.Generator) -> Positions:
        enough = max(_ROWS_A_COORDINATE * self.dim, LEAST_SAMPLE)
        if len(rows) <= enough:
            return rows
        sample = generator.choice(rows, enough, replace=False)
        spans = len(self._spanning_coordinates(sample)) == self.dim
        has_a_label = any(self.observations.labels[row] for row in sample)
        return self._completed(sample, rows) if spans and has_a_label else rows

    def _shortest_of(self, rows: Positions) -> Positions:
        """The long integer points of a curve crowd around a few directions, where floats cannot tell terms apart."""
        if not self._can_complete:
            return rows
        sizes = np.abs(self.observations.vectors[rows]).max(axis=1)
        rows = rows[np.argsort(sizes, kind="stable")]
        return self._completed(rows[: self.entries], rows)

    @property
    def _can_complete(self) -> bool:
        return self.entries <= _COMPLETED_ENTRIES and not self.observations.has_long_decimals

    def _completed(self, sample: Positions, rows: Positions) -> Positions:
        """Where nearly all rows lie on a curve or a surface, the few others decide the tensor."""
        if not self._can_complete:
            return sample
        echelon = Echelon(next(fields(1)), self.entries)
        for part in (sample, rows):
            for start in range(0, len(part), BLOCK_ROWS):
                if echelon.rank == self.entries:
                    break
                block = part[start : start + BLOCK_ROWS]
                matrix = MeasurementMatrix(self.observations.vectors[block][:, self.coordinates], self.order)
                echelon.absorb(matrix.residues(echelon.field, np.arange(len(block))), block)
        return np.concatenate([sample, np.setdiff1d(echelon.sources, sample)])

    @cached_property
    def problem(self) -> Problem:
        return Problem(self.vectors, self.labels, self.order)

    @cached_property
    def plain(self) -> Data:
        """Every row, with the weight that the user gave it. A fit to `problem.data` is a fit to this too."""
        observations = self.observations
        vectors = observations.vectors[:, self.coordinates]
        return self.problem.unweighted(vectors, observations.scales, self.residuals.labels)

    @cached_property
    def residuals(self) -> Residuals:
        return Residuals(self.observations)

    def has_clear_rank(self, matrix_of: Callable[[FloatArray], FloatArray], rank: int, rounding: float) -> bool:
        """Of a matrix with a row for each equation, made from its unit vector. What some rows show holds for all."""
        rows = unit_rows(self.problem.balanced)
        step = len(rows) // (_ROWS_A_RANK * rank)
        if step > 1 and has_clear_rank(matrix_of(rows[::step]), rank, rounding):
            return True
        return has_clear_rank(matrix_of(rows), rank, rounding)

    @property
    def entries(self) -> int:
        """Of a tensor in these coordinates. No more rows than this are independent."""
        return entry_count(self.dim, self.order)

    @property
    def rounding(self) -> float:
        """The share of a matrix's largest singular value that the rounding of the rows could give to a zero one."""
        return _ROUNDING_SHARE * float(self.observations.design.tolerance)

    def parameters(self, width: int) -> int:
        """The dimension of the set of tensors of this rank."""
        return rank_dimension(self.dim, self.order, width)

    def spare(self, width: int) -> int:
        """Equations less parameters. Unless this is positive, nearly any labels can be fitted at this width."""
        return self.count - self.parameters(width)

    def in_all_coordinates(self, network: Network) -> Network:
        """With zeros in the coordinates that were left out."""
        dim = self.observations.design.dim
        terms = []
        for term in network.terms:
            vector = np.zeros(dim, dtype=object)
            vector[self.coordinates] = term.vector
            terms.append(Term(term.weight, vector.tolist()))
        return Network(dim, self.order, tuple(terms))

    def network_of(self, fit: Fit) -> Network:
        """The fit as it stands, without rounding it to short numbers."""
        vectors = self.problem.exact_vectors(fit.vectors)
        return self.in_all_coordinates(approximate_network(self.problem, vectors, fit.signs))
