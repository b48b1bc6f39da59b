"""Tensors that are symmetric in their last coordinates, which is how a witness in any dimension stays small."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

from flint import fmpq

from verify import limits
from verify.clock import checkpoint
from verify.exact.rationals import primitive
from verify.maths.laws.blocks import Block, OrbitPairing
from verify.maths.laws.diagrams import Columns, distinct_orders, head_terms
from verify.maths.laws.expectation import orthogonal_expansion, product_norm
from verify.maths.laws.polynomials import OrthogonalFamily
from verify.maths.tensors.indices import Alpha, multinomial, placements
from verify.maths.tensors.symmetric import Polynomial, Tensor


@dataclass(frozen=True)
class OrbitTensor:
    """T_α = values[head, tail] when α is `head` followed by any arrangement of `tail` in `places` coordinates."""

    order: int
    places: int
    values: dict[tuple[Alpha, Columns], int]

    @classmethod
    def from_block(cls, block: Block, vector: Sequence[int], order: int) -> "OrbitTensor":
        """The tensor of a combination of the block's fillings, scaled to coprime integer entries."""
        entries = {}
        for filling, coefficient in zip(block.fillings, vector, strict=True):
            if coefficient == 0:
                continue
            tail = filling[-1]
            for head, sign in head_terms(filling):
                entries[head, tail] = fmpq(sign * coefficient, _multinomial(head, tail))
        integers = primitive(list(entries.values()))
        _, single_cells = block.shape[-1]
        return cls(order, places=single_cells, values=dict(zip(entries, integers)))

    def norm_squared(self) -> int:
        return sum(
            placements(tail, self.places) * _multinomial(head, tail) * value * value
            for (head, tail), value in self.values.items()
        )

    def second_moment(self, family: OrthogonalFamily, pairing: OrbitPairing) -> fmpq:
        """E⟨T, X^⊗ℓ⟩² from the entries: the head and the tail are independent."""
        heads: dict[Columns, Polynomial] = defaultdict(dict)
        for (head, tail), value in self.values.items():
            heads[tail][head] = _multinomial(head, tail) * value
        expansions = {tail: orthogonal_expansion(family, polynomial) for tail, polynomial in heads.items()}
        tails = sorted(expansions)
        total = fmpq(0)
        for i, left in enumerate(tails):
            checkpoint()
            weighted = {alpha: value * product_norm(family, alpha) for alpha, value in expansions[left].items()}
            for right in tails[: i + 1]:
                of_heads = sum(weighted.get(alpha, 0) * value for alpha, value in expansions[right].items())
                # The pair in the other order gives the same term.
                total += (1 if right == left else 2) * pairing.pair(left, right, self.places) * of_heads
        return total

    def to_json(self) -> dict[str, Any]:
        """Every entry, if they are few enough to list, and else one entry for each orbit."""
        some_head, _ = next(iter(self.values))
        dim = len(some_head) + self.places
        entry_count = sum(placements(tail, self.places) for _, tail in self.values)
        # An entry is written as its d exponents and its value.
        if entry_count * (dim + 1) <= limits.WITNESS_NUMBERS:
            entries = {}
            for (head, tail), value in self.values.items():
                for arrangement in self._arrangements(tail):
                    entries[head + arrangement] = value
            return Tensor(dim, self.order, entries).to_json()
        orbits = [
            {"head": head, "tail_partition": [power for (power,) in reversed(tail)], "value": fmpq(value)}
            for (head, tail), value in self.values.items()
        ]
        return {"orbits": orbits}

    def _arrangements(self, tail: Columns) -> Iterator[Alpha]:
        """The ways to put the exponents of the tail into the last coordinates."""
        for ordered in distinct_orders(tail):
            for support in combinations(range(self.places), len(tail)):
                alpha = [0] * self.places
                for coordinate, (power,) in zip(support, ordered):
                    alpha[coordinate] = power
                yield tuple(alpha)


def _multinomial(head: Alpha, tail: Columns) -> int:
    tail_exponents = tuple(power for (power,) in tail)
    return multinomial(head + tail_exponents)
