"""Inverse Cholesky factors and eigenvectors of symmetric integer matrices, found in floats and rounded to integers.

They are only proposals. A poor one costs its caller another round, and never the answer.
"""

from collections.abc import Iterator

import numpy as np

from verify.exact.arrays import ObjectArray, to_integers
from verify.numeric.arrays import FloatArray

# The first shift, for each row: just above what Cholesky's factorisation loses to rounding.
# A larger one fails less often, and removes less ill conditioning in a round.
_FIRST_SHIFT = 2.0**-50
# After a failure the shift grows by this factor. A larger one needs fewer tries, and overshoots by more.
_SHIFT_GROWTH = 16
# A factor keeps this many bits, and two for each bit of its size, so that rounding leaves the diagonal dominant.
# More would only lengthen the certificate.
_FACTOR_BITS = 6
# A direction may be only barely negative, so it keeps all that a float holds.
_DIRECTION_BITS = 60
# A Rayleigh quotient errs by the square of its vector's error, so fewer bits do, and keep the exact quotient short.
_EIGENVECTOR_BITS = 48


class Balanced:
    """A symmetric matrix with its rows and columns divided by powers of two, so that its diagonal is near 1.

    It must have no negative principal minor of size 1 or 2. Then all its entries come to lie in [−1, 1].
    """

    def __init__(self, entries: ObjectArray) -> None:
        scales = np.array([2 ** ((entry.bit_length() + 1) // 2) for entry in entries.diagonal()], dtype=object)
        self.floats: FloatArray = (entries / np.outer(scales, scales)).astype(float)
        # Integers in proportion to 1/scales. They take a vector of the balanced matrix to one of the given matrix.
        self.unscale: ObjectArray = scales.max() // scales

    def shifts(self) -> Iterator[float]:
        """Ever larger multiples of the identity to add, until `inverse_factor` succeeds."""
        shift = len(self.floats) * _FIRST_SHIFT
        while True:
            yield shift
            shift *= _SHIFT_GROWTH

    def inverse_factor(self, shift: float) -> ObjectArray | None:
        """A lower triangular R that brings R·A·Rᵀ nearer to a multiple of the identity.

        None if floats do not find the shifted matrix positive definite.
        """
        size = len(self.floats)
        try:
            factor = np.linalg.cholesky(self.floats + shift * np.identity(size))
            inverse = np.tril(np.linalg.inv(factor))
        except np.linalg.LinAlgError:
            return None
        return to_integers(inverse, _FACTOR_BITS + 2 * size.bit_length()) * self.unscale

    def lowest_direction(self) -> list[int]:
        """The vector on which the matrix is most likely to be negative."""
        lowest = np.linalg.eigh(self.floats).eigenvectors[:, 0]
        return (to_integers(lowest, _DIRECTION_BITS) * self.unscale).tolist()


def least_eigenvector(gram: ObjectArray, weights: ObjectArray) -> list[int]:
    """An x that nearly minimises xᵀGx / xᵀWx, for a G that is well conditioned once it is balanced.

    It is found as the eigenvector of the largest eigenvalue of G⁻¹W, since floats get that one accurately.
    """
    balanced = Balanced(gram)
    scaled_weights = weights * np.outer(balanced.unscale, balanced.unscale)
    float_weights = (scaled_weights / scaled_weights.max()).astype(float)
    whiten = np.linalg.inv(np.linalg.cholesky(balanced.floats))
    top = np.linalg.eigh(whiten @ float_weights @ whiten.T).eigenvectors[:, -1]
    return (to_integers(whiten.T @ top, _EIGENVECTOR_BITS) * balanced.unscale).tolist()
