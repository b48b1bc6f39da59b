"""The form xᵀKx of a packing, with K = (⟨v_i, v_j⟩^ℓ) and D = d^ℓ, and an exact bound on it from below.

Floats propose a triangular factor L. Gershgorin's theorem on the exact remainder then gives, whenever Σx = 0,

    scale·xᵀKx/D ≥ ‖Lx‖² + shift·‖x‖².
"""

from dataclasses import dataclass

import numpy as np

from verify.exact.arrays import ExactArray, Positions, exact_product
from verify.numeric.cholesky import rounded_factor

# (Σx)² is zero, so any multiple of it may be added to the form; this multiple of D makes the bound use that.
PENALTY = 4


class PowerGram:
    """K, held as a table `powers` of the values that occur, and for each entry its place in that table."""

    def __init__(self, vectors: ExactArray, order: int) -> None:
        dim = vectors.shape[1]
        self.diagonal = dim**order
        raised = exact_product(vectors, vectors.T) + dim  # from 0 to 2d, so that it can be an index
        occurring = np.flatnonzero(np.bincount(raised.ravel()))
        self.powers = np.array([(value - dim) ** order for value in occurring.tolist()], dtype=object)
        place_of = np.zeros(2 * dim + 1, dtype=np.int32)
        place_of[occurring] = np.arange(len(occurring))
        self.places = place_of[raised]
        # With Σx = 0 the form is −Σ (D − K_ij)·x_i·x_j, so its values are multiples of this.
        self.step = int(np.gcd.reduce(2 * (self.diagonal - self.powers)))

    def scaled(self, scale: int) -> ExactArray:
        """scale·(K/D + PENALTY), rounded down."""
        table = self.powers * scale // self.diagonal + PENALTY * scale
        return table.astype(np.int64)[self.places]

    def values(self, rows: Positions, signs: ExactArray) -> ExactArray:
        """xᵀKx for each x, given by the rows and the signs of its nonzero entries."""
        entries = self.powers[self.places[rows[:, :, None], rows[:, None, :]]]
        terms = entries * np.multiply(signs[:, :, None], signs[:, None, :])
        return terms.sum(axis=(1, 2))


@dataclass(frozen=True)
class Factor:
    """The inequality above, with L as `lower`, and the coordinates of x in the order `rows`."""

    rows: Positions
    lower: ExactArray
    scale: int
    shift: int


def factorise(form: ExactArray, scale: int, shift: float, rows: Positions) -> Factor | None:
    """A factor of `form` less `shift` on its diagonal, if floats find one. Its exact shift is a little lower."""
    form = form[np.ix_(rows, rows)]
    lower = rounded_factor(form, shift)
    if lower is None:
        return None
    return Factor(rows, lower, scale, _exact_shift(form, lower))


def _exact_shift(form: ExactArray, lower: ExactArray) -> int:
    """Gershgorin's bound on the least eigenvalue of the unrounded form less LᵀL."""
    remainder = np.subtract(form, exact_product(lower.T, lower))
    diagonal = remainder.diagonal()
    off_diagonal = np.abs(remainder).sum(axis=1) - np.abs(diagonal)
    rounding = len(form)  # each entry of a row is below the true one by less than 1
    return int((diagonal - off_diagonal).min()) - rounding
