"""Theorem 2.5's experiment on tiny families of tensors, with its whole joint law listed and its entropies exact."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from functools import cache, cached_property
from itertools import combinations, product
from typing import Any, NamedTuple

from flint import arb, fmpq

from verify.exact import balls
from verify.exact.balls import LogSum
from verify.maths import packing, tensors


def entropy(counts: Sequence[int]) -> LogSum:
    """In nats, of a variable whose values have probabilities in proportion to these counts."""
    total = sum(counts)
    # −Σ (n/total)·log(n/total) = log total − Σ (n/total)·log n.
    shares = {count: fmpq(count * times, total) for count, times in Counter(counts).items()}
    return LogSum.of({total: 1}) - LogSum.of(shares)


class Outcome(NamedTuple):
    """The tensor and the inputs by their positions, and the labels times d^(ℓ/2), which makes them integers."""

    T: int
    X: tuple[int, ...]
    Y: tuple[int, ...]

    def values_of(self, variables: Iterable[str]) -> Hashable:
        return tuple(getattr(self, name) for name in variables)


class TinyModel:
    """Ψ is all r-subsets of `code`, and X is uniform on the integers in [−B, B]. All outcomes are equally likely."""

    def __init__(self, code: Sequence[Sequence[int]], order: int, rank: int, bound: int, samples: int) -> None:
        self.dim = len(code[0])
        self.order = order
        self.rank = rank
        self.bound = bound
        self.samples = samples
        self.teachers = [tensors.network(order, [(1, v) for v in subset]) for subset in combinations(code, rank)]
        self.inputs = list(product(range(-bound, bound + 1), repeat=self.dim))
        self.labels = [[teacher(x) for x in self.inputs] for teacher in self.teachers]
        self.outcomes = [
            Outcome(T=teacher, X=drawn, Y=tuple(labels[x] for x in drawn))
            for teacher, labels in enumerate(self.labels)
            for drawn in product(range(len(self.inputs)), repeat=samples)
        ]
        self._entropies: dict[tuple[str, str], LogSum] = {}

    @property
    def instance(self) -> dict[str, int]:
        sizes = {"dim": self.dim, "order": self.order, "rank": self.rank, "bound": self.bound, "samples": self.samples}
        return sizes | {"tensors": len(self.teachers)}

    def H(self, variables: str, given: str = "") -> LogSum:
        """The entropy of some of T, X and Y given others: `H("T", "XY")` is H(T|X,Y)."""
        if (variables, given) not in self._entropies:
            self._entropies[variables, given] = self._conditional_entropy(variables, given)
        return self._entropies[variables, given]

    def _conditional_entropy(self, variables: str, given: str) -> LogSum:
        """The mean, over the values of the condition, of the entropy that is left."""
        groups: dict[Hashable, Counter[Hashable]] = defaultdict(Counter)
        for outcome in self.outcomes:
            groups[outcome.values_of(given)][outcome.values_of(variables)] += 1
        # Groups with the same counts have the same entropy, which is computed once.
        profiles = Counter(tuple(sorted(group.values())) for group in groups.values())
        total = LogSum({})
        for counts, times in profiles.items():
            probability = fmpq(times * sum(counts), len(self.outcomes))
            total += LogSum.of({prime: probability * multiple for prime, multiple in entropy(counts).terms.items()})
        return total

    @cached_property
    def best_error(self) -> fmpq:
        """Given the data, the tensors that fit are equally likely, so any guess among them is best."""
        data_sets = {(outcome.X, outcome.Y) for outcome in self.outcomes}
        return 1 - fmpq(len(data_sets), len(self.outcomes))

    def fano_bound(self) -> arb:
        """(43), whose 1 is one bit."""
        return (self.H("T", "XY").ball() - balls.log(2)) / balls.log(len(self.teachers))

    def summary(self) -> dict[str, Any]:
        entropies = {"H(Y)": self.H("Y"), "H(Y|X)": self.H("Y", "X"), "H(T|X,Y)": self.H("T", "XY")}
        errors = {"best_error": self.best_error, "fano_bound": balls.decimal_below(self.fano_bound(), 6)}
        return self.instance | errors | {name: str(value) for name, value in entropies.items()}


@cache
def tiny_models() -> list[TinyModel]:
    code = packing.signs("+++ ++- +-+ +--")
    longer_code = packing.signs("++++ +++- ++-+ +-++ ++-- +-+- +--+")
    return [
        TinyModel(code, order=3, rank=2, bound=1, samples=1),
        TinyModel(code, order=2, rank=1, bound=1, samples=2),
        TinyModel(longer_code, order=2, rank=3, bound=1, samples=1),
        TinyModel(code, order=101, rank=2, bound=2, samples=1),
    ]
