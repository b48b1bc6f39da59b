"""A recovered network in floats, for use in a program."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from verify.errors import InputError
from verify.values import as_fractions

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray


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
        weights = np.array([float(term["weight"]) for term in numbers])
        vectors = np.array([list(map(float, term["vector"])) for term in numbers])
        return cls(weights, vectors.reshape(len(numbers), dim), order)

    def predict(self, inputs: "ArrayLike") -> "NDArray[np.float64]":
        """The label of each row."""
        import numpy as np

        rows = np.asarray(inputs, dtype=float)
        dim = self.vectors.shape[1]
        if rows.shape[-1:] != (dim,):
            raise InputError(f"the network takes rows of {dim} numbers, not an array of shape {rows.shape}")
        return (rows @ self.vectors.T) ** self.order @ self.weights
