"""A network's exact errors on every row, in bulk: as arrays of integers, with no fraction reduced but the largest."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from flint import fmpq

from verify.clock import checkpoint
from verify.exact.arrays import ObjectArray
from verify.maths.fitting.problem import Scaled, quotients
from verify.maths.fitting.rounding import cleared_outputs
from verify.maths.recover.data import Observations
from verify.maths.tensors.symmetric import Network


@dataclass(frozen=True, eq=False)
class Errors:
    """Outputs less labels on the rows as they were given, as shares of the largest label. `largest` is exact."""

    largest: fmpq
    each: Scaled


class Residuals:
    def __init__(self, observations: Observations) -> None:
        self._observations = observations
        self._numerators = np.array([int(label.p) for label in observations.given_labels], dtype=object)
        self._denominators = np.array([int(label.q) for label in observations.given_labels], dtype=object)

    @cached_property
    def labels(self) -> Scaled:
        return quotients(self._numerators, self._denominators)

    @cached_property
    def _row_factors(self) -> ObjectArray:
        """The c_i^ℓ, by which an output on the integer row exceeds that on the given one."""
        return np.array(self._observations.scales, dtype=object) ** self._observations.order

    def of(self, network: Network) -> Errors:
        checkpoint()
        totals, denominator = cleared_outputs(network.normalised(), self._observations.vectors)
        # total/(denominator·c^ℓ) − p/q = (above/below)/denominator
        above = totals * self._denominators - self._numerators * self._row_factors * denominator
        below = self._denominators * self._row_factors
        unit = denominator * self._observations.largest_label
        each = quotients(above, below)
        largest = largest_quotient(np.abs(above), below, guess=int(np.abs(each.floats).argmax()))
        return Errors(largest / unit, each.over(unit))


def largest_quotient(above: ObjectArray, below: ObjectArray, guess: int) -> fmpq:
    """Exactly, whatever the guess. A good one leaves few fractions to compare. All of `below` must be positive."""
    larger = np.flatnonzero(above * below[guess] > below * above[guess])
    return max(fmpq(above[row], below[row]) for row in [guess, *larger])
