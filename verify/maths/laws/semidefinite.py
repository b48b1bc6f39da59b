"""Deciding whether a symmetric integer matrix A is positive semidefinite: floats propose, and integers decide.

A round multiplies A on both sides by a rounded inverse Cholesky factor, which removes about 45 bits of ill
conditioning. Rounds repeat on the exact product until an exact test settles it, so no matrix is too ill conditioned.
"""

import numpy as np
from flint import fmpz_mat

from verify.clock import checkpoint
from verify.exact import definite
from verify.exact.arrays import ObjectArray, as_flint, as_objects
from verify.exact.definite import Indefinite, Semidefinite
from verify.numeric.conditioning import Balanced


def decide_semidefinite(matrix: fmpz_mat, start: tuple[fmpz_mat, fmpz_mat] | None = None) -> Semidefinite | Indefinite:
    """`start` is an invertible lower triangular R with its R·A·Rᵀ, from which the rounds go on."""
    # Rounding never hits a null vector, so the null space is split off exactly.
    singular = definite.split_singular(matrix)
    if singular is not None:
        return singular.extend(decide_semidefinite(singular.pivot_block()))

    congruence, reduced = start or (as_flint(np.identity(matrix.nrows(), dtype=np.int64)), matrix)
    while True:
        checkpoint()
        entries = as_objects(reduced)
        if definite.is_diagonally_dominant(entries):
            return Semidefinite(congruence, reduced)
        step = _next_factor(reduced, entries)
        if isinstance(step, Indefinite):
            return _short_witness(matrix, definite.combine_rows(step.vector, congruence))
        congruence = step if congruence.is_one() else step * congruence
        reduced = step * reduced * step.transpose()


def _next_factor(matrix: fmpz_mat, entries: ObjectArray) -> fmpz_mat | Indefinite:
    """A triangular factor that brings the matrix nearer to the identity, unless it proves to be indefinite."""
    vector = definite.negative_minor_vector(entries)
    if vector is not None:
        return Indefinite(vector)

    balanced = Balanced(entries)
    shifts = balanced.shifts()
    while True:
        factor = balanced.inverse_factor(next(shifts))
        if factor is not None:
            return as_flint(factor)
        vector = balanced.lowest_direction()
        if definite.quadratic_form(matrix, vector) < 0:
            return Indefinite(vector)


def _short_witness(matrix: fmpz_mat, vector: list[int]) -> Indefinite:
    return Indefinite(definite.shorten(vector, lambda shorter: definite.quadratic_form(matrix, shorter) < 0))
