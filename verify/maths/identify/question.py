"""The question whether one design identifies, with what several routes need to know about it."""

import math
from functools import cached_property

from verify import costs
from verify.errors import InputError, InternalError
from verify.exact.arrays import ExactArray
from verify.maths.identify.algebraic import AlgebraicSearch, System
from verify.maths.identify.collisions import orthogonal_vectors
from verify.maths.identify.numerical import NumericalSearch
from verify.maths.measurement.designs import Design
from verify.maths.measurement.kernels import MeasurementRank, measurement_rank
from verify.maths.tensors.dimensions import sufficient_samples
from verify.maths.tensors.indices import entry_count
from verify.results import Document, Finding, certificate


class Question:
    """Do different tensors of this order, and of at most this rank, have different measurements on the design?

    The searches are kept here, so that a route's next turn goes on where its last one ended. `prime` replaces the
    primes that the routes would choose.
    """

    def __init__(self, design: Design, order: int, rank: int, *, seed: int = 0, prime: int | None = None) -> None:
        self.design = design
        self.dim = design.dim
        self.order = order
        self.rank = rank
        self.seed = seed
        self.prime = prime
        self.entries = entry_count(self.dim, order)
        self._measured: MeasurementRank | None = None

    @property
    def vectors(self) -> ExactArray:
        """The rows' distinct directions, which are all that matters."""
        return self.design.directions[0]

    @property
    def count(self) -> int:
        return len(self.vectors)

    @cached_property
    def rows_span(self) -> bool:
        return len(orthogonal_vectors(self.vectors, 1)) == 0

    @property
    def decided_by_span(self) -> bool:
        """Whether the design identifies exactly when its rows span."""
        return self.order == 1 or (self.rank == 1 and self.order % 2 == 1)

    @property
    def decided_by_splits(self) -> bool:
        """Whether the design identifies exactly when one side spans in every split of its rows."""
        return self.rank == 1 and self.order % 2 == 0

    @property
    def cheapest_order(self) -> int:
        """At rank 1 all even orders ask the same question, and order 2 asks it most cheaply."""
        return 2 if self.decided_by_splits else self.order

    @property
    def enough_rows(self) -> int:
        """This many generic rows identify."""
        return sufficient_samples(self.dim, self.order, self.rank)

    @property
    def equations(self) -> int:
        """An upper bound on the rank of the measurement matrix, which is exact once that has been measured."""
        return self.count if self._measured is None else self._measured.rank

    @property
    def full_rank_work(self) -> float:
        """An elimination on N* columns."""
        return self.entries**3 / 3

    @property
    def measuring_work(self) -> float:
        """With fewer rows than N* the rank cannot be full, and is never measured."""
        return self.full_rank_work if self.design.samples >= self.entries else math.inf

    def measure_rank(self) -> MeasurementRank | None:
        """The rank of the measurement matrix, or None if that is out of reach."""
        affordable = math.isfinite(self.measuring_work) and self.measuring_work <= costs.allowance()
        if self._measured is None and affordable:
            try:
                self._measured = measurement_rank(self.design, self.order)
            except InputError:  # The matrix is too large to hold, which leaves the other routes.
                return None
        return self._measured

    @cached_property
    def search_of_all_levels(self) -> AlgebraicSearch:
        return self._algebraic_search(self.order, None)

    @cached_property
    def search_of_first_level(self) -> AlgebraicSearch:
        return self._algebraic_search(self.cheapest_order, [1])

    @cached_property
    def search_of_catalecticants(self) -> AlgebraicSearch:
        """Below order 4 the only flattening is the first."""
        levels = list(range(2, self.order // 2 + 1)) if self.order >= 4 else [1]
        return self._algebraic_search(self.order, levels)

    def _algebraic_search(self, order: int, levels: list[int] | None) -> AlgebraicSearch:
        return AlgebraicSearch(System(self.vectors, order), 2 * self.rank, levels=levels, prime=self.prime)

    @cached_property
    def numerical_search(self) -> NumericalSearch:
        return NumericalSearch(self.vectors, self.order, self.rank, self.seed)

    def certificate(self, finding: Finding) -> Document:
        if finding.evidence is None:
            raise InternalError("a finding without evidence has no certificate")
        instance = self.design.certified() | {"order": self.order, "rank": self.rank}
        return certificate("identify", instance, {"verdict": finding.verdict}, finding.evidence())
