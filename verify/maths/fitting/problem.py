"""Exact equations Σ s_j·⟨w_j, X_i⟩^ℓ = Y_i/unit, their well scaled copy in floats, and the way back."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from flint import fmpq

from verify.clock import checkpoint
from verify.exact.arrays import Array, exact_product, to_integers
from verify.exact.rationals import rational
from verify.numeric.descent import Data, Fit, Linearisation

_MANTISSA = 60


def _scaled_floats(ratios: Sequence[tuple[int, int]]) -> tuple[Array, int]:
    """Ratios of integers of any size as floats times one power of two, whose exponent comes second."""
    exponent = max((above.bit_length() - below.bit_length() for above, below in ratios if above), default=0)
    up, down = max(-exponent, 0), max(exponent, 0)
    return np.array([(above << up) / (below << down) for above, below in ratios]), exponent


@dataclass(frozen=True, eq=False)
class Precise:
    """Vectors in the exact coordinates, as `numerators`/2^`bits`. `residual`·2^`exponent` is on the floats' scale."""

    numerators: Array
    bits: int
    signs: Array
    residual: Array
    exponent: int


class Problem:
    """`vectors` are nonzero integer rows that span, and `labels` are rationals, not all zero."""

    def __init__(self, vectors: Array, labels: Sequence[Any], order: int) -> None:
        self.vectors, self.labels, self.order = vectors, [rational(label) for label in labels], order
        dim = vectors.shape[1]
        # Rows and columns are scaled by powers of two, which is exact, and only then turned into floats.
        sizes = np.frompyfunc(int.bit_length, 1, 1)(vectors.astype(object)).astype(float)
        nonzero, column_sizes = sizes > 0, np.zeros(dim)
        for _ in range(4 if sizes.max() > 8 else 0):
            row_sizes = (sizes.sum(axis=1) - nonzero @ column_sizes) / nonzero.sum(axis=1)
            column_sizes = (sizes.sum(axis=0) - row_sizes @ nonzero) / nonzero.sum(axis=0)
        self._column_shifts = np.rint(column_sizes - column_sizes.max()).astype(int)
        row_shifts = np.where(nonzero, sizes - self._column_shifts, 0).max(axis=1).astype(int)
        shifts = np.maximum(row_shifts[:, None] + self._column_shifts, 0)
        x = (vectors.astype(object) / (1 << shifts.astype(object))).astype(float)
        self._row_shifts = row_shifts.tolist()
        # Whitening removes a common offset or a correlation, either of which would slow the descent.
        values, axes = np.linalg.eigh(x.T @ (x / np.einsum("ij,ij->i", x, x)[:, None]))
        self._whiten = axes / np.sqrt(np.maximum(values, values[-1] * 1e-15))
        x = x @ self._whiten
        radius = math.exp(sum(math.log((dim + 2 * k) / (1 + 2 * k)) for k in range(order)) / (2 * order))
        lengths = np.linalg.norm(x, axis=1) / radius
        middle = float(np.exp(np.log(lengths).mean()))
        self._whiten /= middle
        self._row_weights = (middle / lengths) ** order
        y, exponent = self._on_float_rows((int(y.p), int(y.q)) for y in self.labels)
        size = math.hypot(*y) / math.sqrt(len(y))
        self.unit = fmpq(*size.as_integer_ratio()) * fmpq(2) ** exponent
        self._targets = [(int(target.p), int(target.q)) for target in (y / self.unit for y in self.labels)]
        self.data = Data(x / lengths[:, None], y / size, order)

    def _on_float_rows(self, ratios: Iterable[tuple[int, int]]) -> tuple[Array, int]:
        floats, exponent = _scaled_floats([(p, q << s * self.order) for (p, q), s in zip(ratios, self._row_shifts)])
        return floats * self._row_weights, exponent

    def unwhitened(self) -> Array:
        """The float rows with the exact coordinates as their axes."""
        return self.data.x @ np.linalg.inv(self._whiten)

    def exact_vectors(self, vectors: Array, exponent: int = 0) -> tuple[Array, int]:
        """Float vectors times 2^exponent, in the exact coordinates, as numerators and the bits of their denominator."""
        turned = vectors @ self._whiten.T
        powers = np.frexp(np.abs(turned).max(axis=1))[1].astype(int)
        mantissas = to_integers(np.ldexp(turned, -powers[:, None]), _MANTISSA)
        shifts = powers[:, None] - _MANTISSA + exponent - self._column_shifts
        bits = max(-int(shifts.min()), 0)
        return mantissas << (shifts + bits).astype(object), bits

    def _evaluate(self, numerators: Array, bits: int, signs: Array) -> Precise:
        checkpoint()
        outputs = exact_product(self.vectors, numerators.T).astype(object) ** self.order @ signs.astype(int).astype(
            object
        )
        shift = bits * self.order
        residual = self._on_float_rows(
            (out * q - (p << shift), q << shift) for out, (p, q) in zip(outputs, self._targets)
        )
        return Precise(numerators, bits, signs, *residual)

    def refinements(self, fit: Fit) -> Iterator[Precise]:
        """Gauss–Newton with exact residuals and one Jacobian in floats: each step gains some dozens of bits.

        Ends when the residual stops falling.
        """
        here = self._evaluate(*self.exact_vectors(fit.vectors), fit.signs)
        linear = Linearisation(self.data, fit.vectors, fit.signs)
        scales, stalled = linear.scales(), 0
        while True:
            yield here
            if not here.residual.any() or stalled == 2:
                return
            # At order 2 the terms can rotate freely, and more damping keeps rounding errors from turning them.
            step = linear.solve(scales, here.residual, 0, 1e-10 if self.order == 2 else 1e-14, 1e-12)
            if not np.isfinite(step).all():
                return
            numerators, bits = self.exact_vectors(step, here.exponent)
            common = max(bits, here.bits)
            moved = (here.numerators << common - here.bits) - (numerators << common - bits)
            there = self._evaluate(moved, common, fit.signs)
            if there.exponent > here.exponent + 8 and there.residual.any():
                return
            here, stalled = there, stalled + 1 if there.exponent > here.exponent - 4 else 0
