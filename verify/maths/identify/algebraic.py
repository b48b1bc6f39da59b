"""The algebraic certificate: no tensor that satisfies some linear equations has a flattening of rank at most s.

A flattening splits the ℓ indices into `level` and ℓ − `level`; its rank is at most the symmetric rank. Level 1 is the
first flattening and the others are catalecticants. Each level, projected to each number of rows, is a *plan*. Every
plan says what its next step would cost, and the cheapest goes next.
"""

import heapq
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import combinations_with_replacement

import numpy as np

from verify import clock, limits
from verify.exact.arrays import Array
from verify.exact.echelon import BLOCK_ROWS, Echelon
from verify.exact.field import SINGLE_PRECISION_PRIMES, Field, fields
from verify.maths.identify.support import first_solutions, next_solutions
from verify.maths.measurement.matrices import MeasurementMatrix
from verify.maths.tensors.dimensions import rank_dimension
from verify.maths.tensors.indices import entry_count, exponents, multinomial
from verify.results import Document

# Multiplications and additions a second in double precision, for estimates only.
SPEED = 6e10
# From this many unknowns on, single precision is worth its small prime, unless the samples are barely enough.
_SINGLE_PRECISION_UNKNOWNS, _SPARE_SAMPLES = 1500, 4
_MOST_ROWS = 60


@dataclass(frozen=True, eq=False)
class System:
    """Tensors with ⟨T, X_i^⊗ℓ⟩ = 0 on integer `vectors`; or, with `labels`, pairs (T, λ) with ⟨T, X_i^⊗ℓ⟩ = λ·Y_i."""

    vectors: Array
    order: int
    labels: Array | None = None

    @property
    def dim(self) -> int:
        return self.vectors.shape[1]

    @property
    def width(self) -> int:
        return entry_count(self.dim, self.order) + (self.labels is not None)

    @property
    def seconds(self) -> float:
        rank = min(len(self.vectors), self.width)
        if self.width * max(self.width - rank, rank) > limits.MATRIX_ENTRIES // 2:
            return math.inf
        return 2 * len(self.vectors) * rank * self.width / SPEED + self.width * self.dim * 1e-7

    @property
    def work(self) -> float:
        return self.seconds * SPEED

    def solutions(self, over: Field) -> Array:
        """A basis modulo the prime, one solution a column, without λ."""
        matrix, echelon = MeasurementMatrix(self.vectors, self.order), Echelon(over, self.width)
        counts = over.residues(np.array([multinomial(a) for a in exponents(self.dim, self.order)], dtype=object))
        for start in range(0, len(self.vectors), BLOCK_ROWS):
            rows = np.arange(start, min(start + BLOCK_ROWS, len(self.vectors)))
            block = over.reduce(matrix.residues(over, rows) * counts)
            echelon.absorb(block if self.labels is None else np.c_[block, -over.residues(self.labels[rows])], rows)
        return echelon.kernel()[: len(counts)]


def flattening(dim: int, order: int, level: int) -> Array:
    """For each row and column of the flattening, the position of its entry T_α."""
    position = {index: number for number, index in enumerate(combinations_with_replacement(range(dim), order))}
    rows, columns = (list(combinations_with_replacement(range(dim), degree)) for degree in (level, order - level))
    return np.array([[position[tuple(sorted(row + column))] for column in columns] for row in rows])


@dataclass(order=True)
class Plan:
    """`seconds` estimates the next step, with the one after if that is sure to follow. `outlook` orders the plans."""

    outlook: float
    seconds: float = field(compare=False)
    level: int
    rows: int
    over: Field = field(compare=False)
    degree: int = 0
    projection: Array | None = field(default=None, compare=False)
    parts: Array | None = field(default=None, compare=False)

    def evidence(self) -> Document:
        projection = [] if self.projection is None else self.projection.tolist()
        return {"prime": self.over.prime, "level": self.level, "projection": projection, "degree": self.degree}


def _raising_seconds(size: int, before: int, current: int) -> float:
    """The solutions on the way grow to about current²/(2·before), and are multiplied by k² matrices."""
    if current == 0:
        return 0
    stages = min(size, current // before + 1)
    widest = max(stages * current - math.comb(stages, 2) * before, current)
    if stages * current * widest > limits.MATRIX_ENTRIES // 2:
        return math.inf
    return size * (stages + 2) * before * widest * (current + widest / 2) / SPEED / 2 + size * current * 1e-5


def _expected_solutions(system: System, rank: int, level: int, rows: int, size: int) -> int | None:
    """dim W_1 for a generic design; None where counting dimensions shows that the plan cannot succeed."""
    dim, order, equations = system.dim, system.order, system.width - size
    columns = entry_count(dim, order - level)
    slack = system.labels is not None  # the fit itself may remain, and the unknown λ takes one equation
    if size > (rows - rank) * (columns - rank) + slack:
        return None
    if level > 1:
        # Tensors of a higher rank ρ, which have ρ·d parameters, pass when the projection happens to lower it.
        for higher in range(rank + 1, rank + 1 + entry_count(dim, level) - rows):
            if rank_dimension(dim, order, higher) - (higher - rank) * (rows - rank) > equations:
                return None
        return max(size * math.comb(rows, rank) - columns * math.comb(rows, rank + 1), 0)
    # The tensors that pass are those in d − rows + s suitable variables.
    # W_1 is the closed differential s-forms that vanish on the design.
    if rank * (rows - rank) + entry_count(dim - rows + rank, order) > equations:
        return None
    closed = sum(
        entry_count(dim - rows, order - j) * math.comb(rows + j, rank + j) * entry_count(rank, j)
        for j in range(order + 1)
    )
    return max(closed - (equations - slack) * math.comb(rows, rank), 0)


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
        self.system, self.rank, self.allowed, self._prime = system, rank, allowed, prime
        self._levels = range(1, max(system.order // 2, 1) + 1) if levels is None else levels
        self._solutions = cache(lambda prime: system.solutions(Field(prime)))
        self.steps = 0
        self._size: int | None = None
        self._plans = sorted(self._feasible(max(system.width - len(system.vectors), 1)))

    @property
    def next_seconds(self) -> float:
        """An estimate for the next step; infinite if there is none."""
        return self._plans[0].seconds + self.system.seconds * (self._size is None) if self._plans else math.inf

    @property
    def next_work(self) -> float:
        return self.next_seconds * SPEED

    @property
    def has_plan(self) -> bool:
        return bool(self._plans)

    def _feasible(self, size: int) -> Iterator[Plan]:
        system, rank = self.system, self.rank
        spare = system.width - size - rank_dimension(system.dim, system.order, rank)
        for level in self._levels if spare >= 0 else ():
            columns = entry_count(system.dim, system.order - level)
            for rows in range(rank + 1, min(entry_count(system.dim, level), rank + _MOST_ROWS) + 1):
                if (expected := _expected_solutions(system, rank, level, rows, size)) is None:
                    continue
                unknowns, equations = size * math.comb(rows, rank), columns * math.comb(rows, rank + 1)
                single = unknowns >= _SINGLE_PRECISION_UNKNOWNS and spare >= _SPARE_SAMPLES and system.order < 100
                over = Field(self._prime) if self._prime else next(fields(1, single=single))
                if max(unknowns**2, rows * columns * size) > limits.MATRIX_ENTRIES or expected > unknowns:
                    yield Plan(math.inf, math.inf, level, rows, over)
                    continue
                used = equations if expected else min(equations, unknowns * 1.2)
                seconds = unknowns**2 * max(used - unknowns / 3, unknowns / 2) / SPEED / (1 + single) + unknowns * 1e-5
                seconds += _raising_seconds(size, math.comb(rows, rank), expected) / (1 + single)
                yield Plan(seconds * self._handicap(level, rows) ** (expected > 0), seconds, level, rows, over)

    def _handicap(self, level: int, rows: int) -> float:
        """Projecting lets more tensors through, and they last for several degrees."""
        return 1 if rows == entry_count(self.system.dim, level) else 8

    def run(self, work: float) -> Plan | None:
        """Take steps for as long as their estimates add up to at most `seconds`, and end before the deadline."""
        seconds = work / SPEED
        while self.next_seconds <= min(seconds, clock.allowed_seconds(), 1e9):
            if self._size is None:
                # The true number of solutions replaces the generic one.
                self._size = self._solutions(self._plans[0].over.prime).shape[1]
                self._plans = sorted(self._feasible(max(self._size, 1)))
                continue
            plan = heapq.heappop(self._plans)
            seconds -= plan.seconds / (1 + (plan.degree == 0))  # a first estimate includes the second step
            before = math.inf if plan.parts is None else plan.parts.shape[2]
            parts = self._step(plan)
            size, previous, current = parts.shape
            if current <= self.allowed:
                return plan
            # Solutions that have stopped changing, or that outlast the number of variables, are true ones.
            if plan.degree <= size + self.rank + 2 and not (current == before and plan.degree > 2):
                plan.seconds = _raising_seconds(size, previous, current) / (
                    1 + (plan.over.prime < SINGLE_PRECISION_PRIMES)
                )
                plan.outlook = plan.seconds * self._handicap(plan.level, plan.rows)
                heapq.heappush(self._plans, plan)
        return None

    def _step(self, plan: Plan) -> Array:
        over, system = plan.over, self.system
        if plan.parts is not None:
            plan.parts = next_solutions(over, plan.parts)
        else:
            solutions, positions = self._solutions(over.prime), flattening(system.dim, system.order, plan.level)
            generator = np.random.default_rng(plan.rows)
            plan.projection = generator.integers(0, min(over.prime, 1000), (plan.rows, len(positions)))
            if plan.rows == len(positions):
                plan.projection = np.identity(plan.rows, dtype=np.int64)
            # Generic coordinates t keep the solutions small while the degree is raised.
            size = solutions.shape[1]
            mixing = np.triu(generator.integers(1, over.prime, (size, size)), 1) + np.identity(size, dtype=np.int64)
            mixed = over.product(solutions, over.residues(mixing.T))
            family = over.product(over.residues(plan.projection), mixed[positions].reshape(len(positions), -1))
            family = family.reshape(plan.rows, positions.shape[1], size)
            plan.parts = first_solutions(over, family, self.rank) if size else family[:0, :0]
        plan.degree += 1
        self.steps += 1
        return plan.parts
