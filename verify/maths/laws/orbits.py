"""Tensors that are symmetric in their last coordinates, which is how a witness in any dimension stays small."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

from flint import fmpq

from verify import limits
from verify.exact.rationals import primitive
from verify.maths.laws.blocks import Block, Columns, OrbitPairing, distinct_orders, head_terms
from verify.maths.laws.expectation import orthogonal_expansion, pair_expansions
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
        values = {}
        for filling, coefficient in zip(block.fillings, vector, strict=True):
            for head, sign in head_terms(filling) if coefficient else ():
                values[head, filling[-1]] = fmpq(sign * coefficient, _multinomial(head, filling[-1]))
        return cls(order, block.shape[-1][1], dict(zip(values, primitive(list(values.values())))))

    def norm_squared(self) -> int:
        return sum(placements(t, self.places) * _multinomial(h, t) * v * v for (h, t), v in self.values.items())

    def second_moment(self, family: OrthogonalFamily) -> fmpq:
        """E⟨T, X^⊗ℓ⟩² from the entries: the head and the tail are independent."""
        heads: dict[Columns, Polynomial] = defaultdict(dict)
        for (head, tail), value in self.values.items():
            heads[tail][head] = _multinomial(head, tail) * value
        expansions = {tail: orthogonal_expansion(family, polynomial) for tail, polynomial in heads.items()}
        pair = OrbitPairing(family.moments).pair
        return sum(
            pair(left, right, self.places) * pair_expansions(family, expansions[left], expansions[right])
            for left in expansions
            for right in expansions
        )

    def to_json(self) -> dict[str, Any]:
        dim = len(next(iter(self.values))[0]) + self.places
        if sum(placements(tail, self.places) for _, tail in self.values) * (dim + 1) <= limits.WITNESS_NUMBERS:
            entries = {h + rest: v for (h, tail), v in self.values.items() for rest in self._arrangements(tail)}
            return Tensor(dim, self.order, entries).to_json()
        orbits = [
            {"head": head, "tail_partition": [power for (power,) in reversed(tail)], "value": fmpq(value)}
            for (head, tail), value in self.values.items()
        ]
        return {"orbits": orbits}

    def _arrangements(self, tail: Columns) -> Iterator[Alpha]:
        for ordered in distinct_orders(tail):
            for support in combinations(range(self.places if tail else 0), len(tail)):
                alpha = [0] * self.places
                for coordinate, (power,) in zip(support, ordered):
                    alpha[coordinate] = power
                yield tuple(alpha)


def _multinomial(head: Alpha, tail: Columns) -> int:
    return multinomial(head + sum(tail, ()))
