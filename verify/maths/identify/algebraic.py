"""The algebraic certificate: no tensor that satisfies some linear equations has a flattening of rank at most s.

A flattening splits the ℓ indices into `level` and ℓ − `level`; its rank is at most the symmetric rank. Level 1 is the
first flattening and the others are catalecticants. Each level, projected to each number of rows, is a *plan*. Every
plan says what its next step would cost, and the cheapest goes next. `support` and `raising` take the steps.
"""

import heapq
import math
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations_with_replacement

import numpy as np

from verify import costs, limits
from verify.exact.arrays import ExactArray, Positions
from verify.exact.echelon import BLOCK_ROWS, Echelon
from verify.exact.field import SINGLE_PRECISION_PRIMES, Field, Residues, fields
from verify.maths.identify.estimates import Family, raising_work
from verify.maths.identify.raising import next_solutions
from verify.maths.identify.support import first_solutions
from verify.maths.measurement.matrices import MeasurementMatrix
from verify.maths.tensors.dimensions import rank_dimension
from verify.maths.tensors.indices import entry_count, exponents, multinomial
from verify.results import Document

# Single precision is worth its small prime from this many unknowns on, given this many samples to spare, and at
# orders that are well below the prime.
_SINGLE_PRECISION_UNKNOWNS = 1500
_SINGLE_PRECISION_SPARE_SAMPLES = 4
_SINGLE_PRECISION_ORDERS = 100
# A projection has at most this many more rows than the rank.
_MOST_EXTRA_ROWS = 60
# A projection's entries are below this, which keeps the certificate short.
_PROJECTION_BOUND = 1000
# Projecting lets more tensors through, and they last for several degrees. Its steps count this many times over.
_PROJECTION_HANDICAP = 8


@dataclass(frozen=True, eq=False)
class System:
    """Tensors with ⟨T, X_i^⊗ℓ⟩ = 0 on integer `vectors`; or, with `labels`, pairs (T, λ) with ⟨T, X_i^⊗ℓ⟩ = λ·Y_i."""

    vectors: ExactArray
    order: int
    labels: ExactArray | None = None

    @property
    def dim(self) -> int:
        return self.vectors.shape[1]

    @property
    def width(self) -> int:
        """The number of unknowns."""
        entries = entry_count(self.dim, self.order)
        return entries if self.labels is None else entries + 1

    @property
    def work(self) -> float:
        """An estimate for `solutions`; infinite if memory would not do."""
        return self.work_with(len(self.vectors))

    def work_with(self, count: int) -> float:
        """The same, if there were this many rows."""
        rank = min(count, self.width)
        if self.width * max(self.width - rank, rank) > limits.MATRIX_ENTRIES // 2:
            return math.inf
        return 2 * count * rank * self.width + self.width * self.dim * costs.EXPONENT_STEPS

    @property
    def seconds(self) -> float:
        return self.work / costs.STEPS_A_SECOND

    def solutions(self, over: Field) -> Residues:
        """A basis modulo the prime, one solution a column, without λ."""
        matrix = MeasurementMatrix(self.vectors, self.order)
        multinomials = [multinomial(alpha) for alpha in exponents(self.dim, self.order)]
        weights = over.residues(np.array(multinomials, dtype=object))
        echelon = Echelon(over, self.width)
        for start in range(0, len(self.vectors), BLOCK_ROWS):
            rows = np.arange(start, min(start + BLOCK_ROWS, len(self.vectors)))
            block = over.reduce(matrix.residues(over, rows) * weights)
            if self.labels is not None:
                block = np.c_[block, -over.residues(self.labels[rows])]
            echelon.absorb(block, rows)
        return echelon.kernel()[: len(weights)]


def flattening(dim: int, order: int, level: int) -> Positions:
    """For each row and column of the flattening, the position of its entry T_α."""
    position = {index: number for number, index in enumerate(_multisets(dim, order))}
    rows = _multisets(dim, level)
    columns = _multisets(dim, order - level)
    return np.array([[position[tuple(sorted(row + column))] for column in columns] for row in rows])


def _multisets(dim: int, size: int) -> list[tuple[int, ...]]:
    return list(combinations_with_replacement(range(dim), size))


@dataclass(order=True)
class Plan:
    """`work` estimates the next step, with the one after if that is sure to follow. `outlook` orders the plans.

    After e steps `degree` is e, and `parts` holds W_e in the form that `support` gives it.
    """

    outlook: float
    work: float = field(compare=False)
    level: int
    rows: int
    over: Field = field(compare=False)
    degree: int = 0
    unchanged_steps: int = field(default=0, compare=False)
    projection: ExactArray | None = field(default=None, compare=False)
    parts: Residues | None = field(default=None, compare=False)

    def evidence(self) -> Document:
        projection = [] if self.projection is None else self.projection.tolist()
        return {"prime": self.over.prime, "level": self.level, "projection": projection, "degree": self.degree}


class AlgebraicSearch:
    """Looks for a plan whose W_e has dimension at most `allowed`."""

    def __init__(
        self,
        system: System,
        rank: int,
        *,
        allowed: int = 0,
        levels: Sequence[int] | None = None,
        prime: int | None = None,
    ) -> None:
        self.system = system
        self.rank = rank
        self.allowed = allowed
        self.steps = 0
        self.spent = 0.0
        self._prime = prime
        # Levels past the middle are the transposes of those before it.
        self._levels = range(1, max(system.order // 2, 1) + 1) if levels is None else levels
        self._solutions_by_prime: dict[int, Residues] = {}
        # Until the system is solved, the plans assume as many solutions as a generic one has.
        self._plans = self._plans_for(system.width - len(system.vectors))

    @property
    def next_work(self) -> float:
        """An estimate for the next step; infinite if there is none."""
        if not self._plans:
            return math.inf
        if not self._solutions_by_prime:
            return self.system.work + self._plans[0].work
        return self._plans[0].work

    def run(self, work: float) -> Plan | None:
        """Take steps while their estimates add up to at most `work`, and each is within the time limit's allowance."""
        while math.isfinite(self.next_work) and self.next_work <= min(work, costs.allowance()):
            if not self._solutions_by_prime:
                true_size = self._solutions(self._plans[0].over).shape[1]
                self._plans = self._plans_for(true_size)
                continue
            plan = heapq.heappop(self._plans)
            # A first estimate includes the second step.
            step_work = plan.work / 2 if plan.degree == 0 else plan.work
            work -= step_work
            self.spent += step_work
            size, before, current = self._step(plan).shape
            if current <= self.allowed:
                return plan
            # Solutions that have stopped changing, or that outlast the number of variables, are true ones.
            # One step without change is not enough, as dimensions that rise and fall can have two equal peaks.
            plan.unchanged_steps = plan.unchanged_steps + 1 if current == before else 0
            has_settled = plan.degree > 2 and plan.unchanged_steps >= 2
            has_outlasted = plan.degree > size + self.rank + 2
            if not (has_settled or has_outlasted):
                plan.work = raising_work(size, before, current) / _speedup(plan.over)
                plan.outlook = plan.work * self._handicap(plan.level, plan.rows)
                heapq.heappush(self._plans, plan)
        return None

    def rows_for_a_proof(self, work: float) -> int | None:
        """About the fewest generic rows on which a first step leaves no solution within this much work, if any do."""
        width = self.system.width
        if self.system.work_with(width // 2) == math.inf:
            return None

        def first_step_work(count: int) -> float:
            families = (family for family in self._families(width - count) if family.can_succeed())
            works = (family.opening_work(0, 1) for family in families if family.expected_solutions() == 0)
            return min(works, default=math.inf)

        # Half of the work is left for solving the system.
        count = bisect_left(range(width), True, key=lambda count: first_step_work(count) <= work / 2)
        return count if count < width and self.system.work_with(count) <= work / 2 else None

    def _solutions(self, over: Field) -> Residues:
        if over.prime not in self._solutions_by_prime:
            self._solutions_by_prime[over.prime] = self.system.solutions(over)
        return self._solutions_by_prime[over.prime]

    def _plans_for(self, size: int) -> list[Plan]:
        """The plans that can succeed if the system has `size` independent solutions, the most promising first."""
        system = self.system
        size = max(size, 1)
        spare_samples = system.width - size - rank_dimension(system.dim, system.order, self.rank)
        if spare_samples < 0:
            return []
        return sorted(self._plan(family, spare_samples) for family in self._families(size) if family.can_succeed())

    def _families(self, size: int) -> Iterator[Family]:
        system = self.system
        for level in self._levels:
            most_rows = min(entry_count(system.dim, level), self.rank + _MOST_EXTRA_ROWS)
            for rows in range(self.rank + 1, most_rows + 1):
                yield Family(
                    dim=system.dim,
                    order=system.order,
                    level=level,
                    rows=rows,
                    rank=self.rank,
                    size=size,
                    equations=system.width - size,
                    labelled=system.labels is not None,
                )

    def _plan(self, family: Family, spare_samples: int) -> Plan:
        single = (
            family.unknowns >= _SINGLE_PRECISION_UNKNOWNS
            and spare_samples >= _SINGLE_PRECISION_SPARE_SAMPLES
            and family.order < _SINGLE_PRECISION_ORDERS
        )
        over = Field(self._prime) if self._prime else next(fields(1, single=single))
        expected = family.expected_solutions()
        work = family.opening_work(expected, _speedup(over))
        outlook = work if expected == 0 else work * self._handicap(family.level, family.rows)
        return Plan(outlook, work, family.level, family.rows, over)

    def _handicap(self, level: int, rows: int) -> float:
        return 1 if rows == entry_count(self.system.dim, level) else _PROJECTION_HANDICAP

    def _step(self, plan: Plan) -> Residues:
        if plan.parts is None:
            plan.parts = self._first_step(plan)
        else:
            plan.parts = next_solutions(plan.over, plan.parts)
        plan.degree += 1
        self.steps += 1
        return plan.parts

    def _first_step(self, plan: Plan) -> Residues:
        """Choose the plan's projection, and find W_1 for the projected flattenings of the system's solutions."""
        over = plan.over
        solutions = self._solutions(over)
        size = solutions.shape[1]
        positions = flattening(self.system.dim, self.system.order, plan.level)
        all_rows, columns = positions.shape

        generator = np.random.default_rng(plan.rows)
        plan.projection = generator.integers(0, min(over.prime, _PROJECTION_BOUND), (plan.rows, all_rows))
        if plan.rows == all_rows:
            plan.projection = np.identity(plan.rows, dtype=np.int64)
        # Generic coordinates t keep the solutions small while the degree is raised.
        mixing = np.triu(generator.integers(1, over.prime, (size, size)), 1) + np.identity(size, dtype=np.int64)
        mixed = over.product(solutions, over.residues(mixing.T))

        family = over.product(over.residues(plan.projection), mixed[positions].reshape(all_rows, -1))
        family = family.reshape(plan.rows, columns, size)
        if size == 0:
            return np.zeros((0, 0, 0), family.dtype)
        return first_solutions(over, family, self.rank)


def _speedup(over: Field) -> int:
    """Products modulo a small prime run in single precision, which is twice as fast."""
    return 2 if over.prime < SINGLE_PRECISION_PRIMES else 1
