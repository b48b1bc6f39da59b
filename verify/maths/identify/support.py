"""Support minors: showing that no nonzero matrix of a linear family C(t) has rank at most s, modulo a prime.

Such a matrix has its columns in some s-space, whose Plücker vector ω ≠ 0 satisfies c ∧ ω = 0 for each column c. That is
linear in the products t_i·ω_J. Its solutions form a space W_1, and a true solution (t, ω) also gives one in each W_e,
the solutions in the products of e of the t_i with one ω_J. So W_e = 0 for any e is a proof.

W_(e+1) is found from W_e, and never from all monomials: it is the tuples (y_1, …, y_k) in W_e, standing for t_i times a
solution, for which t_i·t_j = t_j·t_i. The W_e stay small where the number of monomials explodes. `raising` finds them.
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
    # The unknowns that stay free are the last ones, and `raising` is quickest when they belong to the first t_i.
    return np.ascontiguousarray(echelon.kernel().reshape(size, plucker_coordinates, -1)[::-1])


def _equations(family: Residues, rank: int) -> Iterator[Residues]:
    """Blocks of the equations c ∧ ω = 0, in unknowns that are indexed by t, from the last to the first, and ω.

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
        block = np.zeros((count, size, math.comb(rows, rank)), family.dtype)
        for a in range(rank + 1):
            block[np.arange(count), ::-1, without[row_set, a]] = (-1) ** a * family[row_sets[row_set, a], column]
        yield block.reshape(count, -1)


def _plucker_numbers(row_sets: Positions, rows: int, rank: int) -> Positions:
    """For each set I and each place a in it, the number of the Plücker coordinate of I without I_a."""
    number_of = {subset: number for number, subset in enumerate(combinations(range(rows), rank))}
    numbers = []
    for row_set in map(tuple, row_sets.tolist()):
        numbers.append([number_of[row_set[:a] + row_set[a + 1 :]] for a in range(rank + 1)])
    return np.array(numbers)
