"""A recovered network in floats, for use in a program."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from verify.errors import InputError
from verify.values import as_fractions

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

# A weight beyond 2 to this power, or its inverse, is too near the end of the range of doubles.
_WIDEST_EXPONENT = 900


def _in_floats(weight: Fraction, vector: list[Fraction], order: int) -> tuple[float, list[float]]:
    """The same term. The size of an extreme weight goes into the vector, where only its root is needed."""
    exponent = weight.numerator.bit_length() - weight.denominator.bit_length()
    scale = Fraction(2) ** (exponent // order if abs(exponent) > _WIDEST_EXPONENT else 0)
    return _nearest(weight / scale**order), [_nearest(entry * scale) for entry in vector]


def _nearest(number: Fraction) -> float:
    try:
        return float(number)
    except OverflowError:
        return math.inf if number > 0 else -math.inf


@dataclass(frozen=True, eq=False)
class FittedNetwork:
    """x ↦ Σ weights[j]·⟨vectors[j], x⟩^order. The exact numbers, where there are any, are `result.exact("terms")`."""

    weights: "NDArray[np.float64]"
    vectors: "NDArray[np.float64]"
    order: int

    @classmethod
    def from_terms(cls, terms: Sequence[Mapping[str, Any]], dim: int, order: int) -> "FittedNetwork":
        import numpy as np  # slow to import, and the command line never needs it here

        numbers = as_fractions(list(terms))
        scaled = [_in_floats(Fraction(term["weight"]), list(map(Fraction, term["vector"])), order) for term in numbers]
        weights = np.array([weight for weight, _ in scaled])
        vectors = np.array([vector for _, vector in scaled])
        return cls(weights, vectors.reshape(len(numbers), dim), order)

    def predict(self, inputs: "ArrayLike") -> "NDArray[np.float64]":
        """The label of each row."""
        import numpy as np

        rows = np.asarray(inputs, dtype=float)
        dim = self.vectors.shape[1]
        if rows.shape[-1:] != (dim,):
            raise InputError(f"the network takes rows of {dim} numbers, not an array of shape {rows.shape}")
        return (rows @ self.vectors.T) ** self.order @ self.weights
