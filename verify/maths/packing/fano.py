"""Fano's bound for Theorem 2.5: exactly on a tiny family of tensors, and in balls at the paper's scale."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import combinations, product
from typing import Any

from flint import arb, fmpq

from verify.exact import balls
from verify.exact.balls import LogSum
from verify.maths.packing.construction import independent_prefix, packing_cosine
from verify.maths.tensors.symmetric import network


def log_packing_size(dim: int, order: int, rank: int) -> arb:
    """A lower bound on log|Ψ| for Proposition 2.4: C(n, r) ≥ (n/r)^r, and greedy choice gives n ≥ ½·exp(dε²/2)."""
    return rank * (dim * packing_cosine(order, rank) ** 2 / 2 - balls.log(2 * rank))


def log_split_size(dim: int, order: int, rank: int) -> arb:
    """log|Ψ| when the first m coordinates of the r vectors are fixed and all other signs are free."""
    prefix = independent_prefix(order, rank, dim)
    return rank * (dim - (prefix or dim)) * balls.log(2)


def label_capacity(dim: int, order: int, rank: int, bound: int) -> arb:
    """log(3r·(Bd)^ℓ), which is more than the entropy of one label."""
    return balls.log(3 * rank) + order * balls.log(bound * dim)


def too_few_samples(log_size: Callable[[], arb], capacity: Callable[[], arb], risk: fmpq) -> int:
    """The largest N with 1 − (N·capacity + log 2)/log|Ψ| ≥ risk; or 0 if there is none."""
    return max(balls.floor_of(lambda: ((1 - risk) * log_size() - balls.log(2)) / capacity()), 0)


def entropy(outcomes: Iterable[Any]) -> LogSum:
    """Of the value of a uniformly chosen item, in nats."""
    counts = Counter(outcomes).values()
    total = sum(counts)
    shares = {count: fmpq(-count * times, total) for count, times in Counter(counts).items()}
    return LogSum.of({total: 1}) + LogSum.of(shares)


class TinyModel:
    """Theorem 2.5's experiment, enumerated: Ψ is all r-subsets of `code`, and X is uniform on the integers in [−B, B].

    An outcome is (T, X, Y), with Y multiplied by d^(ℓ/2) to make it an integer. All outcomes are equally likely.
    """

    def __init__(self, code: Sequence[Sequence[int]], order: int, rank: int, bound: int, samples: int) -> None:
        self.dim, self.order, self.rank, self.bound, self.samples = len(code[0]), order, rank, bound, samples
        self.teachers = [network(order, [(1, vector) for vector in subset]) for subset in combinations(code, rank)]
        self.inputs = list(product(range(-bound, bound + 1), repeat=self.dim))
        self.labels = [[teacher(x) for x in self.inputs] for teacher in self.teachers]
        self.outcomes = [
            (teacher, drawn, tuple(labels[x] for x in drawn))
            for teacher, labels in enumerate(self.labels)
            for drawn in product(range(len(self.inputs)), repeat=samples)
        ]
        self._entropies: dict[str, LogSum] = {}

    @property
    def instance(self) -> dict[str, int]:
        sizes = {"dim": self.dim, "order": self.order, "rank": self.rank, "bound": self.bound, "samples": self.samples}
        return sizes | {"tensors": len(self.teachers)}

    def H(self, variables: str, given: str = "") -> LogSum:
        """The entropy of some of T, X and Y given others. A conditional one is the mean over the condition's values."""
        key = f"{variables}|{given}"
        if key not in self._entropies:
            groups: dict[Any, list[Any]] = {}
            for outcome in self.outcomes:
                condition, value = (tuple(outcome["TXY".index(name)] for name in names) for names in (given, variables))
                groups.setdefault(condition, []).append(value)
            profiles = Counter(tuple(sorted(Counter(group).values())) for group in groups.values())
            total = LogSum({})
            for counts, times in profiles.items():
                within = entropy(value for value, count in enumerate(counts) for _ in range(count))
                total += LogSum.of({p: c * times * sum(counts) / len(self.outcomes) for p, c in within.terms.items()})
            self._entropies[key] = total
        return self._entropies[key]

    @cached_property
    def best_error(self) -> fmpq:
        """Given the data, the tensors that fit are equally likely, so any guess among them is best."""
        return 1 - fmpq(len({outcome[1:] for outcome in self.outcomes}), len(self.outcomes))

    def fano_bound(self) -> arb:
        """(43), whose 1 is one bit."""
        return (self.H("T", "XY").ball() - balls.log(2)) / balls.log(len(self.teachers))

    def summary(self) -> dict[str, Any]:
        entropies = {"H(Y)": self.H("Y"), "H(Y|X)": self.H("Y", "X"), "H(T|X,Y)": self.H("T", "XY")}
        errors = {"best_error": self.best_error, "fano_bound": balls.decimal_below(self.fano_bound(), 6)}
        return self.instance | errors | {name: str(value) for name, value in entropies.items()}
