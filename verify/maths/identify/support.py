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
from verify.exact.arrays import Array
from verify.exact.echelon import BLOCK_ROWS, Echelon
from verify.exact.field import Field


def _equations(family: Array, rank: int) -> Iterator[Array]:
    """Blocks of the equations c ∧ ω = 0. `family` is indexed by row, column and t; the unknowns by ω and t."""
    rows, columns, size = family.shape
    plucker = {subset: number for number, subset in enumerate(combinations(range(rows), rank))}
    larger = np.array(list(combinations(range(rows), rank + 1)))
    without = np.array(
        [[plucker[(*subset[:a], *subset[a + 1 :])] for a in range(rank + 1)] for subset in larger.tolist()]
    )
    # Mixing the subsets and the columns keeps dependent equations apart, so that full rank is reached early.
    pairs = np.random.default_rng(0).permutation(len(larger) * columns)
    for start in range(0, len(pairs), BLOCK_ROWS):
        column, subset = np.divmod(pairs[start : start + BLOCK_ROWS], len(larger))
        block = np.zeros((len(subset), len(plucker), size), family.dtype)
        for a in range(rank + 1):
            block[np.arange(len(subset)), without[subset, a]] = (-1) ** a * family[larger[subset, a], column]
        yield block.reshape(len(subset), -1)


def first_solutions(field: Field, family: Array, rank: int) -> Array:
    """W_1, as the k matrices that take a solution to its part with t_i, which is a vector of ω_J."""
    rows, _, size = family.shape
    if rows <= rank:
        raise InternalError(
            "with no more rows than the rank there is no Plücker vector, and the test would pass vacuously"
        )
    unknowns = math.comb(rows, rank) * size
    echelon = Echelon(field, unknowns)
    for block in _equations(family, rank):
        progress("support minors", (echelon.rank / unknowns) ** 2)
        if echelon.rank == unknowns:
            break
        echelon.absorb(block, range(len(block)))
    return np.ascontiguousarray(echelon.kernel().reshape(unknowns // size, size, -1).transpose(1, 0, 2))


def next_solutions(field: Field, parts: Array) -> Array:
    """W_(e+1) from W_e, each given as its k maps A_i into the space before: all y with A_i·y_j = A_j·y_i.

    The y_j are taken in one at a time, and `known[i]` gives y_i in a basis of the solutions so far.
    """
    size, _, current = parts.shape
    known = np.identity(current, field.dtype)[None]
    for j in range(1, size):
        progress("support minors, raising the degree", j / size)
        free = known.shape[2]
        echelon = Echelon(field, current + free)
        step = max(min(BLOCK_ROWS, current + 32) // parts.shape[1], 1)
        for start in range(0, j, step):
            taken = slice(start, min(start + step, j))
            swapped = field.product(parts[j], known[taken].transpose(1, 0, 2).reshape(current, -1))
            swapped = swapped.reshape(len(parts[j]), taken.stop - start, free).transpose(1, 0, 2)
            block = np.concatenate([parts[taken], -swapped], axis=2).reshape(-1, current + free)
            # Once y_j is determined, the other equations nearly always follow; leaving some out only weakens the test.
            if echelon.absorb(block, range(len(block))) == 0 and (echelon.free >= current).all():
                break
        known = _restricted(field, known, echelon)
    return known


def _restricted(field: Field, known: Array, echelon: Echelon) -> Array:
    """The old y_i and the new one, on the kernel's basis. Most of that basis is an identity, which costs nothing."""
    count, current, _ = known.shape
    solved, pivots = echelon.solved(), np.array(echelon.pivots, dtype=int)
    old = pivots >= current
    flat = known.reshape(count * current, known.shape[2])
    kept = np.zeros(((count + 1) * current, len(echelon.free)), field.dtype)
    new_free = int(np.searchsorted(echelon.free, current))
    kept[:-current, new_free:] = flat.take(echelon.free[new_free:] - current, axis=1)
    if old.any():
        kept[:-current] = field.minus_product(kept[:-current], flat.take(pivots[old] - current, axis=1), solved[old])
    kept[count * current + pivots[~old]] = -solved[~old]
    kept[count * current + echelon.free[:new_free], np.arange(new_free)] = 1
    return kept.reshape(count + 1, current, len(echelon.free))
