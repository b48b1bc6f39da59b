"""Symmetric tensors, held as their nonzero entries T_α, and networks, which are sums of weighted powers."""

import math
import random
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations_with_replacement
from typing import Any, NamedTuple

from flint import fmpq

from verify.clock import checkpoint
from verify.exact.rationals import primitive, rational
from verify.maths.tensors.indices import Alpha, exponent_of, multinomial
from verify.values import scientific

Vector = Sequence[Any]
Polynomial = dict[Alpha, Any]


def dot(left: Vector, right: Vector) -> Any:
    return sum(a * b for a, b in zip(left, right, strict=True))


def monomial(vector: Vector, alpha: Alpha) -> Any:
    return math.prod(entry**power for entry, power in zip(vector, alpha, strict=True) if power)


@dataclass(frozen=True)
class Tensor:
    dim: int
    order: int
    entries: dict[Alpha, Any]

    def __post_init__(self) -> None:
        object.__setattr__(self, "entries", {alpha: value for alpha, value in self.entries.items() if value != 0})

    @classmethod
    def from_polynomial(cls, dim: int, order: int, polynomial: Polynomial) -> "Tensor":
        return cls(dim, order, {alpha: rational(value) / multinomial(alpha) for alpha, value in polynomial.items()})

    def entry(self, index: Iterable[int]) -> Any:
        return self.entries.get(exponent_of(index, self.dim), 0)

    def primitive(self) -> "Tensor":
        """The multiple with coprime integer entries."""
        return Tensor(self.dim, self.order, dict(zip(self.entries, primitive(list(self.entries.values())))))

    def polynomial(self) -> Polynomial:
        """The coefficients of x ↦ ⟨T, x^⊗ℓ⟩."""
        return {alpha: multinomial(alpha) * value for alpha, value in self.entries.items()}

    def measure(self, vector: Vector) -> Any:
        return sum(coefficient * monomial(vector, alpha) for alpha, coefficient in self.polynomial().items())

    def norm_squared(self) -> Any:
        return sum(multinomial(alpha) * value * value for alpha, value in self.entries.items())

    def plus(self, factor: Any, other: "Tensor") -> "Tensor":
        """self + factor·other."""
        keys = self.entries | other.entries
        sums = {alpha: self.entries.get(alpha, 0) + factor * other.entries.get(alpha, 0) for alpha in keys}
        return Tensor(self.dim, self.order, sums)

    def to_json(self) -> dict[str, Any]:
        entries = sorted(self.entries.items(), reverse=True)
        return {"entries": [{"alpha": alpha, "value": fmpq(value)} for alpha, value in entries]}


class Term(NamedTuple):
    weight: Any
    vector: Vector


@dataclass(frozen=True)
class Network:
    """x ↦ Σ weight·⟨vector, x⟩^order."""

    dim: int
    order: int
    terms: tuple[Term, ...]

    def __call__(self, vector: Vector) -> Any:
        return sum(term.weight * dot(term.vector, vector) ** self.order for term in self.terms)

    def tensor(self) -> Tensor:
        entries: dict[tuple[int, ...], Any] = defaultdict(int)
        for weight, vector in self.terms:
            checkpoint()
            support = [i for i, entry in enumerate(vector) if entry]
            for index in combinations_with_replacement(support, self.order):
                entries[index] += weight * math.prod(vector[i] for i in index)
        return Tensor(self.dim, self.order, {exponent_of(index, self.dim): value for index, value in entries.items()})

    def normalised(self) -> "Network":
        """The same function, with one term for each direction and primitive integer vectors."""
        weights: dict[tuple[int, ...], Any] = defaultdict(int)
        for weight, vector in self.terms:
            direction = tuple(primitive(vector))
            leading = next((i for i, entry in enumerate(direction) if entry), None)
            if leading is not None:
                scale = rational(vector[leading]) / direction[leading]
                weights[direction] += weight * scale**self.order
        terms = [Term(weight, direction) for direction, weight in sorted(weights.items(), reverse=True) if weight]
        return Network(self.dim, self.order, tuple(terms))

    def to_json(self) -> list[dict[str, Any]]:
        return [{"weight": fmpq(weight), "vector": [fmpq(x) for x in vector]} for weight, vector in self.terms]

    def to_decimals(self) -> list[dict[str, Any]]:
        """For a network that is only approximate. Its numbers have an exponent, so that none passes for exact."""
        return [
            {"weight": scientific(weight), "vector": list(map(scientific, vector))} for weight, vector in self.terms
        ]


def network(order: int, terms: Iterable[tuple[Any, Vector]]) -> Network:
    listed = tuple(Term(weight, tuple(vector)) for weight, vector in terms)
    return Network(len(listed[0].vector), order, listed)


def random_vector(generator: random.Random, dim: int, bound: int = 5) -> tuple[int, ...]:
    """A nonzero vector with entries in [-bound, bound]."""
    while True:
        vector = tuple(generator.randint(-bound, bound) for _ in range(dim))
        if any(vector):
            return vector


def random_network(generator: random.Random, dim: int, order: int, width: int) -> Network:
    terms = []
    for _ in range(width):
        (weight,) = random_vector(generator, 1)
        terms.append(Term(weight, random_vector(generator, dim)))
    return network(order, terms)
