"""What the steps of the algebraic certificate would cost, and how many solutions they would leave on a generic design.

The notation is that of `support`: a family of matrices in k coordinates t, a rank s, and the spaces W_e of solutions.
"""

import math
from dataclasses import dataclass

from verify import costs, limits
from verify.maths.tensors.dimensions import rank_dimension
from verify.maths.tensors.indices import entry_count

# Where W_1 is zero, elimination reaches full rank and stops after about this many equations for each unknown.
_EQUATIONS_AN_UNKNOWN = 1.2


@dataclass(frozen=True, kw_only=True)
class Family:
    """The sizes of the flattenings at one `level`, projected to `rows` rows, of the solutions of a linear system.

    The system has `equations` independent equations, and a space of solutions of dimension `size`.
    """

    dim: int
    order: int
    level: int
    rows: int
    rank: int
    size: int
    equations: int
    labelled: bool

    @property
    def columns(self) -> int:
        return entry_count(self.dim, self.order - self.level)

    @property
    def plucker_coordinates(self) -> int:
        return math.comb(self.rows, self.rank)

    @property
    def unknowns(self) -> int:
        """The products t_i·ω_J."""
        return self.size * self.plucker_coordinates

    @property
    def minor_equations(self) -> int:
        """The entries of c ∧ ω, for all columns c."""
        return self.columns * math.comb(self.rows, self.rank + 1)

    @property
    def _slack(self) -> int:
        """With labels the fit itself may remain, and the unknown λ takes one equation."""
        return 1 if self.labelled else 0

    def can_succeed(self) -> bool:
        """False where counting dimensions shows that some unwanted tensor has a projection of rank at most s."""
        codimension = (self.rows - self.rank) * (self.columns - self.rank)
        if self.size > codimension + self._slack:
            return False
        if self.level == 1:
            # The tensors that pass are those in d − rows + s suitable variables.
            choices_of_variables = self.rank * (self.rows - self.rank)
            entries = entry_count(self.dim - self.rows + self.rank, self.order)
            return choices_of_variables + entries <= self.equations
        # Tensors of a higher rank pass when the projection happens to lower it.
        rows_lost = entry_count(self.dim, self.level) - self.rows
        for excess in range(1, rows_lost + 1):
            parameters = rank_dimension(self.dim, self.order, self.rank + excess)
            if parameters - excess * (self.rows - self.rank) > self.equations:
                return False
        return True

    def expected_solutions(self) -> int:
        """The dimension of W_1."""
        if self.level > 1:
            return max(self.unknowns - self.minor_equations, 0)
        # W_1 is the closed differential s-forms that vanish on the design.
        closed_forms = sum(
            entry_count(self.dim - self.rows, self.order - j)
            * math.comb(self.rows + j, self.rank + j)
            * entry_count(self.rank, j)
            for j in range(self.order + 1)
        )
        return max(closed_forms - (self.equations - self._slack) * self.plucker_coordinates, 0)

    def opening_work(self, expected: int, speedup: int) -> float:
        """Finding W_1 of dimension `expected`, and then W_2 unless W_1 is zero. Infinite if memory would not do."""
        unknowns = self.unknowns
        largest_array = max(unknowns**2, self.rows * self.columns * self.size)
        if largest_array > limits.MATRIX_ENTRIES or expected > unknowns:
            return math.inf
        equations: float = self.minor_equations
        if expected == 0:
            equations = min(equations, unknowns * _EQUATIONS_AN_UNKNOWN)
        elimination = unknowns**2 * max(equations - unknowns / 3, unknowns / 2)
        first_step = elimination / speedup + unknowns * costs.PIVOT_STEPS
        return first_step + raising_work(self.size, self.plucker_coordinates, expected) / speedup


def raising_work(size: int, before: int, current: int) -> float:
    """Finding W_(e+1), where W_e has dimension `current` and the space before it has dimension `before`.

    It is infinite if memory would not do for this step, or for a next one that is sure to be needed.
    """
    # There are k unknown vectors of W_e, and for each two of them an equation in the space before.
    least_next = max(size * current - math.comb(size, 2) * before, 0)
    if math.isinf(_one_raising(size, current, least_next)):
        return math.inf
    return _one_raising(size, before, current)


def _one_raising(size: int, before: int, current: int) -> float:
    """The solutions on the way grow to about current²/(2·before), and are multiplied by k² matrices."""
    if current == 0:
        return 0
    growing_stages = min(size, current // before + 1)
    widest = max(growing_stages * current - math.comb(growing_stages, 2) * before, current)
    if growing_stages * current * widest > limits.MATRIX_ENTRIES // 2:
        return math.inf
    products = size * (growing_stages + 2) * before * widest * (current + widest / 2) / 2
    return products + size * current * costs.PIVOT_STEPS
