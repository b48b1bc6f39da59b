"""The pencil G − cW of a positive definite G and a positive diagonal W: what integers can tell of its eigenvalues."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from flint import fmpq, fmpz, fmpz_mat, fmpz_mod_ctx, fmpz_mod_mat, nmod_mat

from verify.exact.arrays import as_flint, as_objects
from verify.exact.definite import quadratic_form
from verify.exact.primes import WORD_PRIME, primes_below
from verify.exact.rationals import common_denominator

# A root modulo p falls into an interval by accident with the chance width/p, and each accident costs one exact test.
# Arithmetic in one word is much faster, so it is used until that chance reaches 2^−8.
_WORD_SPARE_BITS = 8
# Past one word, a few more bits cost next to nothing.
_LONG_SPARE_BITS = 16


@dataclass(frozen=True)
class Pencil:
    """G is `gram`, and `weights` is the diagonal of W."""

    gram: fmpz_mat
    weights: list[fmpz]

    @cached_property
    def weight_matrix(self) -> fmpz_mat:
        matrix = fmpz_mat(len(self.weights), len(self.weights))
        for index, weight in enumerate(self.weights):
            matrix[index, index] = weight
        return matrix

    def at(self, constant: fmpq) -> fmpz_mat:
        """A positive multiple of G − constant·W, which is semidefinite when no eigenvalue is below `constant`."""
        return self.gram * constant.denominator - self.weight_matrix * constant.numerator

    def weights_in(self, basis: fmpz_mat) -> fmpz_mat:
        """R·W·Rᵀ for R = `basis`."""
        return as_flint(as_objects(basis) * np.array(list(map(int, self.weights)), dtype=object)) * basis.transpose()

    def quotient(self, vector: Sequence[int]) -> fmpq:
        """The Rayleigh quotient, which is at least the least eigenvalue."""
        norm = sum(weight * entry * entry for weight, entry in zip(self.weights, vector))
        return quadratic_form(self.gram, vector) / fmpq(norm)

    def rational_candidates(self, lower: fmpq, upper: fmpq) -> list[fmpq]:
        """A short list that holds every rational eigenvalue in [lower, upper].

        With D·W⁻¹G an integer matrix, such an eigenvalue is k/D for an integer root k of its characteristic
        polynomial. Modulo a prime above the width of the interval, k is determined by its residue.
        """
        rows = [[fmpq(entry, weight) for entry in row] for row, weight in zip(self.gram.tolist(), self.weights)]
        scale = common_denominator(entry for row in rows for entry in row)
        first = (lower * scale).ceil()
        last = (upper * scale).floor()
        # Testing one or two integers costs less than a characteristic polynomial.
        if last - first < 2:
            return [fmpq(k, scale) for k in range(first, last + 1)]
        integers = fmpz_mat([[(entry * scale).numerator for entry in row] for row in rows])
        return [fmpq(k, scale) for k in _possible_integer_eigenvalues(integers, first, last)]


@dataclass(frozen=True)
class Rebased:
    """A pencil in another basis: `gram` is R·G·Rᵀ and `weights` is R·W·Rᵀ, for a triangular R = `basis`."""

    basis: fmpz_mat
    gram: fmpz_mat
    weights: fmpz_mat

    def at(self, constant: fmpq) -> fmpz_mat:
        """R·A·Rᵀ, where A is what `Pencil.at` gives."""
        return self.gram * constant.denominator - self.weights * constant.numerator


def _possible_integer_eigenvalues(matrix: fmpz_mat, first: fmpz, last: fmpz) -> list[fmpz]:
    """The integers from `first` to `last` that are eigenvalues modulo a prime above their distance."""
    width = int(last - first)
    if width < WORD_PRIME >> _WORD_SPARE_BITS:
        prime = WORD_PRIME
        reduced = nmod_mat(matrix, prime)
    else:
        prime = next(primes_below(width << _LONG_SPARE_BITS))
        reduced = fmpz_mod_mat(matrix, fmpz_mod_ctx(prime))
    lifted = [first + (int(root) - first) % prime for root, _ in reduced.charpoly().roots()]
    return [k for k in lifted if k <= last]
