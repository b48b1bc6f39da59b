"""The least distance between sums of powers over r-subsets of ±1 vectors, as an integer. No tensor is formed.

With K = (⟨v_i, v_j⟩^ℓ) and D = d^ℓ, the number d^ℓ·‖T_S − T_S′‖² is xᵀKx, where x is +1 on S − S′ and −1 on S′ − S.
Those two sets have one size k. proofs/prop_2_4.md justifies each bound used here.
"""

from contextlib import suppress

import numpy as np
from flint import fmpz

from verify import limits
from verify.errors import InputError, InternalError, OutOfTimeError
from verify.exact.arrays import Array
from verify.maths.packing.construction import scaled_distance
from verify.maths.packing.pairs import extreme_pairs
from verify.maths.packing.search import PENALTY, Enumeration, Factor, PowerGram, factorise, pruning_order
from verify.results import Document, certificate

# How much of the least eigenvalue goes into the shift. All of it would leave the factor nothing to prune with.
_SHIFT_SHARE = 0.6


class Packing:
    """After `settle`, the least distance lies between `lower` and `upper`, and `subsets` attain `upper`."""

    def __init__(self, vectors: Array, order: int, rank: int) -> None:
        count, dim = vectors.shape
        if rank >= count:
            raise InputError(f"--rank must be below the number of rows, {count}, for two different subsets to exist")
        limits.require_at_most(count * count * dim, limits.PACKING_WORK, "rows² × columns")
        self.vectors, self.order, self.rank = vectors, order, rank
        self.unit, self.most = dim**order, min(rank, count - rank)
        self.factor: Factor | None = None
        lowest, highest = self._extremes = extreme_pairs(vectors)
        self.max_inner_product = max(highest.inner, -lowest.inner)
        closest = max(highest, lowest, key=lambda pair: pair.inner**order)
        self.lower, self.upper = 0, 2 * (self.unit - closest.inner**order)
        self._swapped = [closest.rows[0]], [closest.rows[1]]

    @property
    def subsets(self) -> list[list[int]]:
        first, second = self._swapped
        shared = sorted(set(range(len(self.vectors))) - {*first, *second})[: self.rank - len(first)]
        return [sorted(first + shared), sorted(second + shared)]

    def settle(self) -> "Packing":
        """Stops at the deadline with what it has."""
        with suppress(OutOfTimeError):
            self._settle()
        first, second = self._swapped
        if scaled_distance(self.vectors[first], self.vectors[second], self.order) != self.upper:
            raise InternalError("the two subsets are not at the distance that was found")
        return self

    def _settle(self) -> None:
        coherence = self._coherence() ** self.order if self.most > 1 and self.upper > 0 else 0
        # This bound is concave in k, so the k that it rules out start at 2 and have no gaps.
        bounds = {k: 2 * k * (self.unit - (2 * k - 1) * coherence) for k in range(2, self.most + 1)}
        least = next((k for k, bound in bounds.items() if bound < self.upper), None)
        if least is not None and self.upper > 0:
            self.lower = max(min(bounds[least], bounds[self.most]), 0)
            if len(self.vectors) > limits.PACKING_SEARCH_ROWS:
                return
            self._search(least)
        self.lower = self.upper

    def _coherence(self) -> int:
        """The largest |⟨v_i, v_j⟩|, leaving out two opposite rows, whose odd powers cancel and are dealt with here."""
        opposite = self._extremes[0]
        if opposite.inner != -self.vectors.shape[1]:
            return self.max_inner_product
        others = np.delete(np.arange(len(self.vectors)), opposite.rows)
        lowest, highest = extreme_pairs(self.vectors[others])
        if (value := 2 * (self.unit + lowest.inner**self.order)) < self.upper:
            self.upper, self._swapped = value, (list(opposite.rows), others[list(lowest.rows)].tolist())
        against_pair = self.vectors[others].astype(np.int64) @ self.vectors[opposite.rows[0]]
        return max(highest.inner, -lowest.inner, int(np.abs(against_pair).max()))

    def _search(self, least: int) -> None:
        gram, count = PowerGram(self.vectors, self.order), len(self.vectors)
        scale = min(2**40, 2**61 // ((PENALTY + 2) * (2 * self.most + 1) ** 2))
        form, rounding = gram.scaled(scale), 4 * count * (PENALTY * scale) ** 0.5
        # A least eigenvalue this large leaves nothing to enumerate.
        enough = self.upper * scale // self.unit / (2 * least) + rounding
        self.factor, singular = factorise(form, scale, enough, np.arange(count)), False
        if self.factor is None:
            smallest = float(np.linalg.eigvalsh(form)[0])
            shift, singular = _SHIFT_SHARE * max(smallest, 0) - 4 * count, smallest < rounding
            self.factor = factorise(form, scale, shift, pruning_order(form, shift - scale / 1000))
        if self.factor is None:
            raise InternalError("floats found no factor of a positive definite matrix")
        self.lower = min(max(self.lower, 2 * least * self.factor.shift * self.unit // scale), self.upper)
        enumeration = Enumeration(gram, self.factor, self.upper)
        try:
            # A singular form prunes late, so small k go first: they are quick, and often give a better bound.
            for sizes in [(k, k) for k in range(least, self.most + 1)] if singular else [(least, self.most)]:
                enumeration.run(*sizes)
        finally:
            self.upper, self._swapped = enumeration.value, enumeration.found or self._swapped

    def certificate(self) -> Document:
        search = None
        if (factor := self.factor) is not None and self.upper > 0:
            search = {
                "rows": factor.rows.tolist(),
                "scale": fmpz(factor.scale),
                "penalty": fmpz(PENALTY * factor.scale),
                "factor": [list(map(fmpz, row[: i + 1])) for i, row in enumerate(factor.lower.tolist())],
            }
        rows = [row.tobytes().decode() for row in np.where(self.vectors > 0, b"+", b"-")]
        instance = {"rows": rows, "order": self.order, "rank": self.rank}
        claim = {"min_distance_squared_scaled": fmpz(self.upper), "subsets": self.subsets}
        return certificate("packing", instance, claim, {"search": search})
