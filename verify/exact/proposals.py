"""Proposing the relations of a matrix from its echelon form modulo a prime.

An unlucky prime gives wrong relations, which may hold on the minor alone: `relations_hold` decides.
"""

from dataclasses import dataclass

import numpy as np

from verify.exact.arrays import ExactArray, Positions, as_flint, as_objects, compact, largest_entry
from verify.exact.echelon import Echelon
from verify.exact.lifting import Lifting, Square
from verify.exact.matrices import Matrix
from verify.exact.reconstruction import Solution, small_solution
from verify.exact.relations import Relations

# Longer entries mean more primes, and each costs an inverse: FLINT wins on long entries and few rows.
_LIFTING_BITS_PER_ROW = 8
# Relations among rows may be far shorter, but all the dependent rows must be built exactly to find out.
# That is worth it for up to this many rows a column.
_DEPENDENT_ROWS_PER_COLUMN = 4
# The overhead of a step of lifting, counted in relations. The larger it is, the more evenly two systems take turns.
_STEP_OVERHEAD = 16


@dataclass(frozen=True, kw_only=True)
class _System:
    """square·X = right, whose solution gives the `dependent` columns (or rows) in terms of those of the minor."""

    of_rows: bool
    dependent: Positions
    square: ExactArray
    right: ExactArray

    def relations(self, solution: Solution) -> Relations:
        return Relations(
            of_rows=self.of_rows,
            dependent=self.dependent,
            numerators=solution.numerators,
            denominator=solution.denominator,
            hold_on_minor=solution.is_proved,
        )


def read_off_relations(echelon: Echelon) -> Relations | None:
    """Relations among the columns, if their coefficients are short enough to show in one residue. This is cheap."""
    solution = small_solution(echelon.field, echelon.solved())
    if solution is None:
        return None
    return Relations(
        of_rows=False, dependent=echelon.free, numerators=solution.numerators, denominator=solution.denominator
    )


def solve_for_relations(matrix: Matrix, echelon: Echelon, *, columns_only: bool) -> Relations | None:
    """Relations with coefficients of any length, among the columns or the rows, whichever costs less."""
    if echelon.rank == 0:
        return None
    minor_rows = matrix.entries(np.array(echelon.sources))
    minor = minor_rows[:, echelon.pivots]
    systems = [_System(of_rows=False, dependent=echelon.free, square=minor, right=minor_rows[:, echelon.free])]

    length, width = matrix.shape
    other_rows = np.delete(np.arange(length), echelon.sources)
    if not columns_only and len(other_rows) <= _DEPENDENT_ROWS_PER_COLUMN * width:
        right = matrix.entries(other_rows)[:, echelon.pivots].T
        systems.append(_System(of_rows=True, dependent=other_rows, square=minor.T, right=right))

    largest_right = max(largest_entry(system.right) for system in systems)
    if max(largest_entry(minor), largest_right).bit_length() > _LIFTING_BITS_PER_ROW * echelon.rank:
        return _solve_by_flint(systems)
    right_columns = max(len(system.dependent) for system in systems)
    return _solve_by_lifting(Square(minor, largest_right=largest_right, right_columns=right_columns), systems)


def _solve_by_flint(systems: list[_System]) -> Relations:
    """Solve the system that has the fewest relations."""
    system = min(systems, key=lambda system: len(system.dependent))
    numerators, denominator = as_flint(system.square).solve(as_flint(system.right)).numer_denom()
    return system.relations(Solution(compact(as_objects(numerators)), int(denominator)))


def _solve_by_lifting(minor: Square, systems: list[_System]) -> Relations | None:
    """One system may have short relations and the other long ones, so the one that looks cheaper so far goes on."""
    liftings = [Lifting(minor, system.right, transposed=system.of_rows) for system in systems]
    cheapest = min(liftings, key=_least_cost)
    while cheapest.probe_value is None:
        cheapest.probe_further()
        cheapest = min(liftings, key=_least_cost)

    solution = cheapest.solution(cheapest.probe_value)
    if solution is None:
        return None
    return systems[liftings.index(cheapest)].relations(solution)


def _least_cost(lifting: Lifting) -> int:
    """What the whole solution costs at least, given how long the probe has grown."""
    relation_count = lifting.right.shape[1]
    return (lifting.length + 1) * (relation_count + _STEP_OVERHEAD)
