"""Integers held as their residues modulo several primes at once, in floats as in `field.py`."""

import math
from collections.abc import Sequence

import numpy as np

from verify.errors import InternalError
from verify.exact.arrays import LIMB_BITS, ExactArray, limbs
from verify.exact.field import Field, Residues, reduce_modulo


class Moduli:
    """Distinct primes above 2^17. The first axis of an array of residues is the prime, and two more axes follow.

    With M their `product`, an integer is ≡ Σ c_i·M/p_i modulo M. Call the c_i its *coefficients*: they are its
    residues times `cofactor_inverses`.
    """

    def __init__(self, primes: Sequence[int]) -> None:
        self.primes = list(primes)
        self.product = math.prod(primes)
        self.cofactors = [self.product // prime for prime in primes]
        self.cofactor_inverses = [pow(cofactor, -1, prime) for cofactor, prime in zip(self.cofactors, primes)]
        self._stacked = np.array(primes, dtype=float)[:, None, None]
        self._capacity = Field(max(primes)).capacity

    def __len__(self) -> int:
        return len(self.primes)

    def require_exact_sums(self, terms: int) -> None:
        if terms > self._capacity:
            raise InternalError(f"a sum of {terms} products modulo {max(self.primes)} would not be exact in floats")

    def reduce(self, array: Residues) -> Residues:
        """In place."""
        return reduce_modulo(array, self._stacked)

    def table(self, numbers: Sequence[int], scales: Sequence[int]) -> Residues:
        """numbers[j]·scales[i] modulo prime i, in row i and column j."""
        rows = [[number % prime * scale % prime for number in numbers] for prime, scale in zip(self.primes, scales)]
        return self.reduce(np.array(rows, dtype=float)[:, None, :])[:, 0, :]

    def combine(self, table: Residues, matrices: Residues) -> Residues:
        """For each prime i, Σ table[i, j]·matrices[j], not yet reduced."""
        return (table @ matrices.reshape(len(matrices), -1)).reshape(len(self), *matrices.shape[1:])

    def residues(self, matrix: ExactArray) -> Residues:
        if matrix.dtype != object:
            return np.stack([Field(prime).residues(matrix) for prime in self.primes])
        digits = limbs(matrix)
        # The primes are large, so a limb is no larger than a residue may be.
        self.require_exact_sums(len(digits))
        places = self.table([1 << (LIMB_BITS * place) for place in range(len(digits))], [1] * len(self))
        return self.reduce(self.combine(places, digits))
