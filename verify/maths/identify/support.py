"""Support minors: showing that no nonzero matrix of a linear family C(t) has rank at most s, modulo a prime.

Such a matrix has its columns in some s-space, whose Plücker vector ω ≠ 0 satisfies c ∧ ω = 0 for each column c. That is
linear in the products t_i·ω_J. Its solutions form a space W_1, and a true solution (t, ω) also gives one in each W_e,
the solutions in the products of e of the t_i with one ω_J. So W_e = 0 for any e is a proof.

W_(e+1) is found from W_e, and never from all monomials: it is the tuples (y_1, …, y_k) in W_e, standing for t_i times a
solution, for which t_i·t_j = t_j·t_i. The W_e stay small where the number of monomials explodes.
"""

import math
from collections.abc import Iterator
from itertools import combinations

import numpy as np

from verify.clock import progress
from verify.errors import InternalError
from verify.exact.arrays import Positions
from verify.exact.echelon import BLOCK_ROWS, Echelon
from verify.exact.field import Field, Residues

# A block has about this many more equations than a new y_j has coordinates, so that one block tends to determine it.
_SPARE_EQUATIONS = 32


def first_solutions(field: Field, family: Residues, rank: int) -> Residues:
    """W_1, as the k matrices that take a solution to its part with t_i, which is a vector of ω_J.

    `family` is indexed by row, column and t.
    """
    rows, _, size = family.shape
    if rows <= rank:
        raise InternalError(
            "with no more rows than the rank there is no Plücker vector, and the test would pass vacuously"
        )
    plucker_coordinates = math.comb(rows, rank)
    unknowns = plucker_coordinates * size
    echelon = Echelon(field, unknowns)
    for block in _equations(family, rank):
        progress("support minors", (echelon.rank / unknowns) ** 2)
        if echelon.rank == unknowns:
            break
        echelon.absorb(block, range(len(block)))
    solutions = echelon.kernel().reshape(plucker_coordinates, size, -1)
    return np.ascontiguousarray(solutions.transpose(1, 0, 2))


def _equations(family: Residues, rank: int) -> Iterator[Residues]:
    """Blocks of the equations c ∧ ω = 0, in unknowns that are indexed by ω and t.

    For each column c and each set I of s + 1 rows, Σ_a (−1)^a · c[I_a] · ω[I without I_a] = 0.
    """
    rows, columns, size = family.shape
    row_sets = np.array(list(combinations(range(rows), rank + 1)))
    without = _plucker_numbers(row_sets, rows, rank)
    # Mixing the sets and the columns keeps dependent equations apart, so that full rank is reached early.
    shuffled = np.random.default_rng(0).permutation(len(row_sets) * columns)
    for start in range(0, len(shuffled), BLOCK_ROWS):
        column, row_set = np.divmod(shuffled[start : start + BLOCK_ROWS], len(row_sets))
        count = len(row_set)
        block = np.zeros((count, math.comb(rows, rank), size), family.dtype)
        for a in range(rank + 1):
            block[np.arange(count), without[row_set, a]] = (-1) ** a * family[row_sets[row_set, a], column]
        yield block.reshape(count, -1)


def _plucker_numbers(row_sets: Positions, rows: int, rank: int) -> Positions:
    """For each set I and each place a in it, the number of the Plücker coordinate of I without I_a."""
    number_of = {subset: number for number, subset in enumerate(combinations(range(rows), rank))}
    numbers = []
    for row_set in map(tuple, row_sets.tolist()):
        numbers.append([number_of[row_set[:a] + row_set[a + 1 :]] for a in range(rank + 1)])
    return np.array(numbers)


def next_solutions(field: Field, parts: Residues) -> Residues:
    """W_(e+1) from W_e, each given as its k maps A_i into the space before: all y with A_i·y_j = A_j·y_i.

    The y_j are taken in one at a time, and `known[i]` gives y_i in a basis of the solutions so far.
    """
    size, _, current = parts.shape
    known = np.identity(current, field.dtype)[None]
    for j in range(1, size):
        progress("support minors, raising the degree", j / size)
        known = _restricted(field, known, _commuting_with(field, parts, known, j))
    return known


def _commuting_with(field: Field, parts: Residues, known: Residues, j: int) -> Echelon:
    """The equations A_i·y_j = A_j·y_i for i < j. The unknowns are y_j, and then the solutions so far."""
    _, before, current = parts.shape
    so_far = known.shape[2]
    echelon = Echelon(field, current + so_far)
    maps_a_block = max(min(BLOCK_ROWS, current + _SPARE_EQUATIONS) // before, 1)
    for start in range(0, j, maps_a_block):
        stop = min(start + maps_a_block, j)
        side_by_side = known[start:stop].transpose(1, 0, 2).reshape(current, -1)
        swapped = field.product(parts[j], side_by_side).reshape(before, stop - start, so_far).transpose(1, 0, 2)
        block = np.concatenate([parts[start:stop], -swapped], axis=2).reshape(-1, current + so_far)
        new_pivots = echelon.absorb(block, range(len(block)))
        # Once y_j is determined, the other equations nearly always follow; leaving some out only weakens the test.
        if new_pivots == 0 and (echelon.free >= current).all():
            break
    return echelon


def _restricted(field: Field, known: Residues, echelon: Echelon) -> Residues:
    """The old y_i and the new y_j, on the kernel's basis. Most of that basis is an identity, which costs nothing."""
    count, current, so_far = known.shape
    solved = echelon.solved()
    pivots = np.array(echelon.pivots, dtype=int)
    # The first `current` unknowns are the new y_j, and the others are the old solutions.
    is_old_pivot = pivots >= current
    free_in_new = int(np.searchsorted(echelon.free, current))

    stacked = np.zeros(((count + 1) * current, len(echelon.free)), field.dtype)
    old_rows = stacked[:-current]
    new_rows = stacked[-current:]

    flat = known.reshape(count * current, so_far)
    old_rows[:, free_in_new:] = flat.take(echelon.free[free_in_new:] - current, axis=1)
    if is_old_pivot.any():
        eliminated = flat.take(pivots[is_old_pivot] - current, axis=1)
        old_rows[:] = field.minus_product(old_rows, eliminated, solved[is_old_pivot])

    new_rows[pivots[~is_old_pivot]] = -solved[~is_old_pivot]
    new_rows[echelon.free[:free_in_new], np.arange(free_in_new)] = 1
    return stacked.reshape(count + 1, current, len(echelon.free))
