"""Collisions found in floats: a sum of 2r powers that measures 0 on every row, and 1 on one more vector, the probe."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from verify import costs
from verify.exact.arrays import ExactArray, compact
from verify.maths.fitting.existence import Enclosure, enclose
from verify.maths.fitting.problem import Problem
from verify.maths.fitting.rounding import rational_network
from verify.maths.identify.collisions import from_split
from verify.maths.tensors.dimensions import rank_dimension
from verify.maths.tensors.symmetric import Network
from verify.numeric import search
from verify.numeric.descent import Fit

# The search gives up after this many attempts, whatever its budget.
_MOST_ATTEMPTS = 1500
_FITS_A_PROBE = 4
# Among many solutions a descent slows down at about this error, from where the refinement of an enclosure gets there.
_NEAR_A_FAMILY = 1e-6
# A probe's entries are multiples of a ninth of their column's largest entry.
_PROBE_STEPS = 9


@dataclass(frozen=True)
class EnclosedCollision:
    """Some network in the enclosure is proved to measure 0 on every row, and 1 on the probe."""

    enclosure: Enclosure
    probe: list[int]


# A network is a rational difference, which has yet to be evaluated on the rows.
Proposal = Network | EnclosedCollision


class NumericalSearch:
    """An *attempt* is one descent to a local minimum, or one way of making an exact collision from it."""

    def __init__(self, vectors: ExactArray, order: int, rank: int, seed: int) -> None:
        self._vectors = vectors
        self._count, self._dim = vectors.shape
        self._order = order
        self._rank = rank
        self._width = self._quickest_width()
        self._outcomes = self._attempt_without_end(np.random.default_rng(seed))
        self.attempts = 0

    def _quickest_width(self) -> int:
        """With parameters to spare, solutions come in families. The narrowest such width is the quickest to fit."""
        widest = min(2 * self._rank, self._count + 1)
        for width in range(1, widest):
            if rank_dimension(self._dim, self._order, width) > self._count + self._dim:
                return width
        return widest

    @property
    def _close_enough(self) -> float:
        has_spare_parameters = rank_dimension(self._dim, self._order, self._width) > self._count + self._dim
        return _NEAR_A_FAMILY if has_spare_parameters else search.NEAR_ZERO

    @property
    def jacobian_entries(self) -> int:
        return self._count * self._width * self._dim

    @property
    def attempt_work(self) -> float:
        return costs.ATTEMPT_SETUP_STEPS + costs.ATTEMPT_ENTRY_STEPS * self.jacobian_entries

    @property
    def enclosing_work(self) -> float:
        """With fewer rows than parameters a collision is seldom rational, and its proof is a solve in balls."""
        if self._count >= rank_dimension(self._dim, self._order, 2 * self._rank):
            return 0
        return costs.BALL_SOLVE_STEPS * self._count**3

    def proposals(self, budget: float) -> Iterator[Proposal]:
        """Make as many more attempts as the budget pays for, and give what they propose."""
        paid_for = min(budget / self.attempt_work, _MOST_ATTEMPTS - self.attempts)
        for outcome in islice(self._outcomes, round(paid_for)):
            self.attempts += 1
            if outcome is not None:
                yield outcome

    def _attempt_without_end(self, generator: np.random.Generator) -> Iterator[Proposal | None]:
        labels = [0] * self._count + [1]
        column_sizes = np.abs(self._vectors).max(axis=0).astype(object)
        units = np.maximum(column_sizes // _PROBE_STEPS, 1)
        while True:
            probe = generator.integers(-_PROBE_STEPS, _PROBE_STEPS + 1, self._dim).astype(object) * units
            if not probe.any():
                continue
            problem = Problem(compact(np.vstack([self._vectors, probe])), labels, self._order)
            for fit in islice(search.restarts(problem.data, self._width, generator), _FITS_A_PROBE):
                if fit.error < self._close_enough:
                    yield from self._made_exact(problem, search.narrowed(problem.data, fit), probe)
                yield None

    def _made_exact(self, problem: Problem, fit: Fit, probe: ExactArray) -> Iterator[Proposal | None]:
        if fit.width == 2 and self._order % 2 == 0:
            # Two even powers agree on a row up to the sign of their base, and that sign splits the rows.
            bases = problem.data.x[:-1] @ fit.vectors.T
            yield from_split(self._vectors, np.prod(bases, axis=1) > 0, self._order)
        if self._count + 1 >= rank_dimension(self._dim, self._order, fit.width):
            # The solution is isolated, and so may be rational.
            yield rational_network(problem, fit)
        enclosure = enclose(problem, fit)
        if enclosure is not None:
            yield EnclosedCollision(enclosure, probe.tolist())
