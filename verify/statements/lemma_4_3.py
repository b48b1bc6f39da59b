"""Lemma 4.3: a subset needs no more points to cover it than the whole set does at half the radius."""

from __future__ import annotations

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations

from verify import exact
from verify.results import Document, Role
from verify.statements import examples
from verify.statements.declaring.claims import Comparison, Setting, Statement, compare

Point = tuple[int, ...]


@dataclass(frozen=True, kw_only=True)
class Request:
    epsilon: Fraction | None = None
    seed: int = 0


@dataclass
class At(Setting):
    epsilon: Fraction
    seed: int

    @property
    def instance(self) -> Document:
        return {"epsilon": self.epsilon}


def settings(request: Request) -> list[At]:
    if request.epsilon:
        return [At(request.epsilon, request.seed)]
    return [At(Fraction(epsilon), request.seed) for epsilon in (2, 3, 5)]


STATEMENT = paper = Statement(
    id="lemma_4_3",
    title="Lemma 4.3",
    says="Covering numbers are monotone, at the cost of halving ε.",
    latex=r"L\subset K\implies\mathcal{N}(L,d,\epsilon)\le\mathcal{N}(K,d,\epsilon/2)",
    hypotheses=(
        "K is a metric space, and L is a subset of K.",
        "ε > 0, and the points of a net lie in the set that it covers.",
    ),
    computed="The exact covering numbers of every nonempty subset of two sets of 7 points in the plane, at three "
    "values of ε.",
    request=Request,
    settings=settings,
)


def covering_number(points: Sequence[Point], epsilon: Fraction) -> int:
    def close(first: Point, second: Point) -> bool:
        return sum((a - b) ** 2 for a, b in zip(first, second)) <= epsilon**2

    return len(examples.smallest_net(points, close))


@paper.checked(
    "N(L, ε) ≤ N(K, ε/2) for L ⊂ K.",
    "every subset of two seeded sets of 7 points in the plane",
    role=Role.RESULT,
)
def monotone(at: At) -> Iterator[Comparison]:
    generator = random.Random(at.seed)
    for _ in range(2):
        K = generator.sample([(x, y) for x in range(5) for y in range(5)], 7)
        bound = covering_number(K, at.epsilon / 2)
        for size in range(1, len(K) + 1):
            for L in combinations(K, size):
                yield compare(covering_number(L, at.epsilon) <= bound, K=K, L=L)


@paper.derived(
    "Two points within ε/2 of one centre are within ε of each other.",
    "every ε, in symbols",
    only="the sum of the two distances",
)
def triangle_inequality() -> Iterator[Comparison]:
    S = exact.symbolic
    epsilon = S.positive("epsilon")
    first, second, shortcut = S.nonnegative("first second shortcut")
    yield compare(S.at_most((epsilon / 2 - first) + (epsilon / 2 - second) - shortcut, epsilon))


@paper.checked(
    "The halving is needed, since a net's points lie in the set that it covers.",
    "the points −1 and 1 inside −1, 0, 1, at ε = 1",
    takes_instance=False,
    note="The outline in Section 3 speaks of monotonicity without halving ε.",
)
def halving_is_needed() -> Iterator[Comparison]:
    whole = [(-1,), (0,), (1,)]
    ends = [(-1,), (1,)]
    yield compare(covering_number(ends, Fraction(1)) > covering_number(whole, Fraction(1)))
