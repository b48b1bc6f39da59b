"""The least distance between sums of powers over r-subsets of ±1 vectors, as an integer. No tensor is formed.

With K = (⟨v_i, v_j⟩^ℓ) and D = d^ℓ, the number d^ℓ·‖T_S − T_S′‖² is xᵀKx, where x is +1 on S − S′ and −1 on S′ − S.
Those two sets have one size k. proofs/prop_2_4.md justifies each bound used here.
"""

from contextlib import suppress
from itertools import islice

import numpy as np
from flint import fmpz

from verify import limits
from verify.errors import InputError, InternalError, OutOfTimeError
from verify.exact.arrays import ExactArray
from verify.maths.packing.bound import PENALTY, Factor, PowerGram, factorise
from verify.maths.packing.construction import scaled_distance
from verify.maths.packing.pairs import equal_powers, extreme_pairs
from verify.maths.packing.search import Enumeration, Swap
from verify.numeric.cholesky import least_eigenvalue, pruning_order
from verify.results import Document, certificate

# How much of the least eigenvalue goes into the shift. All of it would leave the factor nothing to prune with.
_SHIFT_SHARE = 0.6
# The form is scaled by at most this, at which floats still factor it to within a unit.
_LARGEST_SCALE = 2**40
# The order of the rows is chosen at a shift that is lower by the scale over this, where the form is safely invertible.
_ORDER_MARGIN = 1000


class Packing:
    """After `settle`, the least distance lies between `lower` and `upper`, and `subsets` attain `upper`.

    `unit` is D, which stands for the distance 1, and `most` is the largest k.
    """

    def __init__(self, vectors: ExactArray, order: int, rank: int) -> None:
        count, dim = vectors.shape
        if rank >= count:
            raise InputError(f"the rank must be below the number of rows, {count}, for two different subsets to exist")
        self.vectors = vectors
        self.order = order
        self.rank = rank
        self.unit = dim**order
        self.most = min(rank, count - rank)
        self.factor: Factor | None = None
        self.lower = 0

        if repeated := equal_powers(vectors, order):
            self.max_inner_product = dim
            self.upper = 0
            self._swap = Swap([repeated[0]], [repeated[1]])
            return

        limits.require_at_most(count * count * dim, limits.PACKING_WORK, "rows² × columns")
        lowest, highest = extreme_pairs(vectors)
        self._lowest = lowest
        self.max_inner_product = max(highest.inner, -lowest.inner)
        # At k = 1 the least distance comes from the largest entry of K.
        closest = max(highest, lowest, key=lambda pair: pair.inner**order)
        self.upper = 2 * (self.unit - closest.inner**order)
        self._swap = Swap([closest.rows[0]], [closest.rows[1]])

    @property
    def subsets(self) -> list[list[int]]:
        first, second = self._swap
        swapped = {*first, *second}
        others = (row for row in range(len(self.vectors)) if row not in swapped)
        shared = list(islice(others, self.rank - len(first)))
        return [sorted(first + shared), sorted(second + shared)]

    def settle(self) -> "Packing":
        """Stops at the deadline with what it has."""
        with suppress(OutOfTimeError):
            self._settle()
        first, second = self._swap
        if scaled_distance(self.vectors[first], self.vectors[second], self.order) != self.upper:
            raise InternalError("the two subsets are not at the distance that was found")
        return self

    def _settle(self) -> None:
        if self.most == 1 or self.upper == 0:
            self.lower = self.upper
            return
        largest_entry = self._coherence() ** self.order
        # This bound is concave in k, so the k that it rules out start at 2 and have no gaps.
        bounds = {k: 2 * k * (self.unit - (2 * k - 1) * largest_entry) for k in range(2, self.most + 1)}
        least = next((k for k, bound in bounds.items() if bound < self.upper), None)
        if least is not None and self.upper > 0:
            self.lower = max(min(bounds[least], bounds[self.most]), 0)
            if len(self.vectors) > limits.PACKING_SEARCH_ROWS:
                return
            self._search(least)
        self.lower = self.upper

    def _coherence(self) -> int:
        """The largest |⟨v_i, v_j⟩|, leaving out two opposite rows, whose odd powers cancel and are dealt with here."""
        if self._lowest.inner != -self.vectors.shape[1]:
            return self.max_inner_product
        opposite = self._lowest.rows
        others = np.delete(np.arange(len(self.vectors)), opposite)
        lowest, highest = extreme_pairs(self.vectors[others])
        against_two_others = 2 * (self.unit + lowest.inner**self.order)
        if against_two_others < self.upper:
            self.upper = against_two_others
            self._swap = Swap(list(opposite), others[list(lowest.rows)].tolist())
        with_opposite = self.vectors[others].astype(np.int64) @ self.vectors[opposite[0]]
        return max(highest.inner, -lowest.inner, int(np.abs(with_opposite).max()))

    def _choose_factor(self, gram: PowerGram, least: int) -> tuple[Factor, bool]:
        """A factor to prune with, and whether the form seems singular."""
        count = len(self.vectors)
        # The enumeration's sums of squares must fit int64.
        scale = min(_LARGEST_SCALE, 2**61 // ((PENALTY + 2) * (2 * self.most + 1) ** 2))
        form = gram.scaled(scale)
        rounding_loss = 4 * count * (PENALTY * scale) ** 0.5  # what rounding the factor may take from its shift

        # A least eigenvalue this large leaves nothing to enumerate.
        enough = self.upper * scale // self.unit / (2 * least) + rounding_loss
        factor = factorise(form, scale, enough, np.arange(count))
        if factor is not None:
            return factor, False

        smallest = least_eigenvalue(form)
        shift = _SHIFT_SHARE * max(smallest, 0) - 4 * count  # rounding down can make the form indefinite
        factor = factorise(form, scale, shift, pruning_order(form, shift - scale / _ORDER_MARGIN))
        if factor is None:
            raise InternalError("floats found no factor of a positive definite matrix")
        return factor, smallest < rounding_loss

    def _search(self, least: int) -> None:
        """Enumerate every k from `least` on."""
        gram = PowerGram(self.vectors, self.order)
        self.factor, singular = self._choose_factor(gram, least)
        by_shift_alone = 2 * least * self.factor.shift * self.unit // self.factor.scale
        self.lower = min(max(self.lower, by_shift_alone), self.upper)
        enumeration = Enumeration(gram, self.factor, self.upper)
        try:
            if singular:
                # A singular form prunes late, so small k go first: they are quick, and often give a better bound.
                for k in range(least, self.most + 1):
                    enumeration.run(k, k)
            else:
                enumeration.run(least, self.most)
        finally:
            if enumeration.found is not None:
                self.upper = enumeration.value
                self._swap = enumeration.found

    def certificate(self) -> Document:
        search = None
        if self.factor is not None and self.upper > 0:
            search = {
                "rows": self.factor.rows.tolist(),
                "scale": fmpz(self.factor.scale),
                "penalty": fmpz(PENALTY * self.factor.scale),
                "factor": [list(map(fmpz, row[: i + 1])) for i, row in enumerate(self.factor.lower.tolist())],
            }
        signs = np.where(self.vectors == 1, b"+", b"-").tobytes().decode()
        dim = self.vectors.shape[1]
        rows = [signs[start : start + dim] for start in range(0, len(signs), dim)]
        instance = {"rows": rows, "order": self.order, "rank": self.rank}
        claim = {"min_distance_squared_scaled": fmpz(self.upper), "subsets": self.subsets}
        return certificate("packing", instance, claim, {"search": search})
