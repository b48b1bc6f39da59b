"""Exact equations Σ s_j·⟨w_j, X_i⟩^ℓ = Y_i/unit, their well scaled copy in floats, and the way back."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from flint import fmpq
from numpy.typing import NDArray

from verify.clock import checkpoint
from verify.exact.arrays import ExactArray, exact_product, to_integers
from verify.exact.rationals import rational
from verify.numeric.arrays import FloatArray
from verify.numeric.descent import Data, Fit, root_mean_square
from verify.numeric.scaling import balancing_shifts, whiten
from verify.numeric.terms import along

# A float vector is read to this many bits of its largest entry.
_MANTISSA = 60

# A numerator and a denominator. They are not reduced, since that would cost more than all that is done with them.
Ratio = tuple[int, int]


@dataclass(frozen=True, eq=False)
class Dyadic:
    """The vectors `numerators`/2^`bits`, one a row."""

    numerators: ExactArray
    bits: int

    def minus(self, other: "Dyadic") -> "Dyadic":
        bits = max(self.bits, other.bits)
        left = self.numerators.astype(object) << (bits - self.bits)
        right = other.numerators.astype(object) << (bits - other.bits)
        return Dyadic(left - right, bits)


@dataclass(frozen=True, eq=False)
class Scaled:
    """The numbers `floats`·2^`exponent`, which may lie far outside the range of floats."""

    floats: FloatArray
    exponent: int

    @property
    def is_zero(self) -> bool:
        return not self.floats.any()

    def over(self, divisor: fmpq) -> "Scaled":
        scaled = scaled_floats([_ratio(divisor)])
        return Scaled(self.floats / scaled.floats, self.exponent - scaled.exponent)


class Problem:
    """`vectors` are nonzero integer rows that span, and `labels` are rationals, not all zero.

    `data` is the copy in floats. A term of a fit to it has the weight ±`unit` in the exact equations.
    """

    def __init__(self, vectors: ExactArray, labels: Sequence[Any], order: int) -> None:
        self.vectors = vectors
        self.labels = [rational(label) for label in labels]
        self.order = order

        # Rows and columns are scaled by powers of two, which is exact, and only then turned into floats.
        mantissas, bits = _split(vectors)
        self._shifts = balancing_shifts(bits.astype(float))
        self.balanced = np.ldexp(mantissas, bits - self._shifts.rows[:, None] - self._shifts.columns)
        self.whitening = whiten(self.balanced, order)

        y = self._on_float_rows(map(_ratio, self.labels))
        size = math.hypot(*y.floats) / math.sqrt(len(y.floats))
        self.unit = fmpq(*size.as_integer_ratio()) * fmpq(2) ** y.exponent
        self._targets = [_ratio(label / self.unit) for label in self.labels]
        self.data = Data(self.whitening.x, y.floats / size, order)

    def _on_float_rows(self, values: Iterable[Ratio]) -> Scaled:
        """Values of a form of degree ℓ on the exact rows, as its values on the rows of `data`."""
        shifted = [
            (numerator, denominator << (shift * self.order))
            for (numerator, denominator), shift in zip(values, self._shifts.rows.tolist())
        ]
        scaled = scaled_floats(shifted)
        return Scaled(scaled.floats * self.whitening.row_weights, scaled.exponent)

    def unweighted(self, vectors: ExactArray, scales: Sequence[int], labels: Scaled) -> Data:
        """The rows vectors[i]/scales[i] and their labels in the coordinates of `data`, all scaled by one factor."""
        rows = quotients(vectors, np.array(scales, dtype=object)[:, None], -self._shifts.columns)
        y = labels.over(self.unit)
        size = root_mean_square(y.floats)
        # To divide the labels by their size is to divide the rows by its ℓ-th root.
        whole, part = divmod(y.exponent - rows.exponent * self.order, self.order)
        root = 2 ** (part / self.order) * size ** (1 / self.order)
        return Data(np.ldexp(rows.floats @ self.whitening.transform / root, -whole), y.floats / size, self.order)

    def balanced_direction(self, vector: Sequence[Any]) -> FloatArray:
        """A vector for the exact rows as one for the rows `balanced`, up to a factor."""
        shifts = self._shifts.columns.tolist()
        return scaled_floats(
            [_ratio(rational(entry) * fmpq(2) ** shift) for entry, shift in zip(vector, shifts)]
        ).floats

    def fit_along(self, directions: FloatArray) -> Fit:
        """The local minimum nearest to terms in these directions, which are for the exact rows."""
        vectors = np.linalg.solve(self.whitening.transform, np.ldexp(directions, self._shifts.columns).T).T
        return along(self.data, vectors)

    @property
    def to_given_units(self) -> FloatArray:
        """A vector for `data` times this is parallel to the same vector for the exact rows."""
        columns = self._shifts.columns
        return np.ldexp(self.whitening.transform.T, columns.min() - columns)

    def exact_vectors(self, vectors: FloatArray, exponent: int = 0) -> Dyadic:
        """Vectors for `data`, times 2^exponent, as vectors for the exact rows."""
        turned = vectors @ self.whitening.transform.T
        _, powers = np.frexp(np.abs(turned).max(axis=1))
        powers = powers.astype(int)[:, None]
        mantissas = to_integers(np.ldexp(turned, -powers), _MANTISSA)
        shifts = powers - _MANTISSA + exponent - self._shifts.columns
        bits = max(-int(shifts.min()), 0)
        return Dyadic(mantissas << (shifts + bits).astype(object), bits)

    def residual(self, vectors: Dyadic, signs: FloatArray) -> Scaled:
        """Outputs less labels, on the scale of `data`. Only the difference is rounded, so it may be of any size."""
        checkpoint()
        inner = exact_product(self.vectors, vectors.numerators.T).astype(object)
        outputs = inner**self.order @ signs.astype(int).astype(object)
        shift = vectors.bits * self.order
        # output/2^shift − p/q
        differences = ((output * q - (p << shift), q << shift) for output, (p, q) in zip(outputs, self._targets))
        return self._on_float_rows(differences)


def _ratio(value: fmpq) -> Ratio:
    return int(value.p), int(value.q)


def _split(integers: ExactArray) -> tuple[FloatArray, NDArray[np.int64]]:
    """As `np.frexp`, for integers of any length."""
    try:
        mantissas, bits = np.frexp(integers.astype(float))
    except OverflowError:
        lengths = np.asarray(np.frompyfunc(int.bit_length, 1, 1)(integers), dtype=np.int64)
        dropped = np.maximum(lengths - _MANTISSA, 0)
        mantissas, bits = np.frexp(np.asarray(integers >> dropped.astype(object), dtype=float))
        return mantissas, bits + dropped
    return mantissas, bits.astype(np.int64)


def quotients(numerators: ExactArray, denominators: ExactArray, shifts: NDArray[np.int_] | int = 0) -> Scaled:
    """numerators/denominators·2^shifts in bulk, to a few units of the last place. The largest is brought near 1."""
    above, above_bits = _split(numerators)
    below, below_bits = _split(denominators)
    bits = above_bits - below_bits + shifts
    exponent = int(bits[above != 0].max()) if above.any() else 0
    return Scaled(np.ldexp(above / below, bits - exponent), exponent)


def scaled_floats(ratios: Sequence[Ratio]) -> Scaled:
    """With the exponent that brings the largest near 1."""
    exponent = max((p.bit_length() - q.bit_length() for p, q in ratios if p), default=0)
    up = max(-exponent, 0)
    down = max(exponent, 0)
    return Scaled(np.array([(p << up) / (q << down) for p, q in ratios]), exponent)
