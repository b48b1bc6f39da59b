"""Lemma 6.1: there are exponentially many nearly orthogonal ±1 vectors. Here c = 1/4, C = 1/2 and d_0 = 1."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, product

from verify import exact, limits
from verify.errors import InputError
from verify.maths import packing, tensors
from verify.results import Document, Role, Severity
from verify.statements.declaring.claims import Comparison, Setting, Statement, compare
from verify.statements.declaring.errata import Counterexample


@dataclass(frozen=True, kw_only=True)
class Request:
    dim: int | None = None
    epsilon: Fraction | None = None
    seed: int = 0


@dataclass
class At(Setting):
    dim: int
    epsilon: exact.fmpq
    seed: int

    def __post_init__(self) -> None:
        if self.epsilon > 1:
            raise InputError(
                "--epsilon must be at most 1: no cosine is larger, and a large ε makes the lemma false (see errata)"
            )
        limits.require_at_most(self.dim, limits.CODE_LENGTH, "the dimension")
        self.size = packing.lemma_size(self.dim, self.epsilon)
        # At ε = 1 the vectors must still differ, so an inner product of d is never allowed.
        self.threshold = min(int((self.epsilon * self.dim).floor()), self.dim - 1)
        self.clash = packing.tail(self.dim, self.threshold)
        self.wanted = min(self.size, limits.CODE_VECTORS, limits.LISTED_NUMBERS // self.dim)
        self.code = packing.greedy_code(self.dim, self.threshold, self.wanted, self.seed)

    @property
    def instance(self) -> Document:
        return {"dim": self.dim, "epsilon": self.epsilon}

    def values(self) -> Document:
        sizes = {"size": exact.fmpz(self.size), "greedy_size": (1 / self.clash).ceil(), "constructed": len(self.code)}
        shown = ["".join("+" if sign > 0 else "-" for sign in row) for row in self.code.tolist()]
        return {"c": exact.fmpq(1, 4), "tail": self.clash} | sizes | {"code": shown}


def settings(request: Request) -> list[At]:
    if request.dim or request.epsilon:
        return [At(request.dim or 64, exact.rational(request.epsilon or Fraction(1, 2)), request.seed)]
    epsilons = {8: exact.fmpq(1), 45: exact.fmpq(1, 2), 200: exact.fmpq(1, 4)}
    return [At(dim, epsilon, request.seed) for dim, epsilon in epsilons.items()]


STATEMENT = paper = Statement(
    id="lemma_6_1",
    title="Lemma 6.1",
    says="There are exponentially many ±1 vectors with cosines at most ε.",
    latex=r"\exists\,v_1,\dots,v_N\in\{\pm1\}^d:\quad N=\lfloor e^{cd\epsilon^2}\rfloor,"
    r"\qquad|\langle v_i,v_j\rangle|\le\epsilon d\quad(i\ne j)",
    hypotheses=(
        "d ≥ d_0, and c > 0 is a universal constant. Here d_0 = 1 and c = 1/4.",
        "0 < ε ≤ 1. The paper allows any ε > 0.",
    ),
    computed="At (d, ε) = (8, 1), (45, 1/2) and (200, 1/4), the exact binomial tail shows that greedy choice reaches "
    "N vectors. Such a code is also built, and its inner products are measured.",
    request=Request,
    settings=settings,
)


@paper.proved(
    "There are N = ⌊exp(dε²/4)⌋ distinct ±1 vectors with cosines at most ε in size.",
    "the full size N, by the exact binomial tail",
    role=Role.RESULT,
    can_refute=False,
)
def code_exists(at: At) -> Iterator[Comparison]:
    # Each chosen vector rules out this share of the cube, so greedy choice goes on while the shares sum to below 1.
    yield compare((at.size - 1) * at.clash < 1)


@code_exists.misprinted(
    "Lemma 6.1",
    position=(35, 1),
    severity=Severity.EDGE_CASE,
    printed="for any ε > 0 there is a set of N = exp(c·d·ε²) such vectors",
    corrected="0 < ε ≤ 1, and N = ⌊exp(c·d·ε²)⌋",
    effect="None: the paper uses only ε ≤ 1.",
    latex=(r"\epsilon>0,\quad N=e^{cd\epsilon^2}", r"0<\epsilon\le1,\quad N=\lfloor e^{cd\epsilon^2}\rfloor"),
)
def more_vectors_than_there_are() -> Counterexample:
    base = exact.balls.floor_of(lambda: exact.balls.exp(2))
    return Counterexample(
        "Whatever c is, take ε with c·ε² = 2. There are only 2^d vectors of signs, so in every dimension N^(1/d) "
        "would have to be at most 2.",
        (r"e^{c\epsilon^2}", exact.balls.exp(2)),
        r"\le",
        ("2", 2),
        {"dim": "any", "c_times_epsilon_squared": 2, "size_at_least": f"{base}^d", "all_vectors": "2^d"},
        text="exp(c·ε²) ≤ 2",
    )


@paper.checked(
    "Such a code is built, and its inner products are measured.",
    f"the whole code, or its first {limits.CODE_VECTORS:,} vectors (fewer in a large dimension)",
    can_refute=False,
)
def constructed(at: At) -> Iterator[Comparison]:
    largest = max(abs(pair.inner) for pair in packing.extreme_pairs(at.code)) if len(at.code) > 1 else 0
    yield compare(len(at.code) == at.wanted and largest <= at.threshold)


@paper.proved(
    "The tail is counted rightly: it is that of uniform signs.", "every threshold for d ≤ 8", takes_instance=False
)
def uniform_signs() -> Iterator[Comparison]:
    for dim in range(1, 9):
        sums = [abs(sum(signs)) for signs in product((1, -1), repeat=dim)]
        for threshold in range(dim):
            yield compare(packing.tail(dim, threshold) * 2**dim == sum(total > threshold for total in sums), dim=dim)


@paper.derived("P[|⟨v, w⟩| > εd] ≤ 2·exp(−dε²/2).", "every d and ε, in symbols", only="the algebra of Chernoff's bound")
def tail_bound() -> Iterator[Comparison]:
    S = exact.symbolic
    n = S.nonnegative("n")
    d, epsilon = S.positive("d epsilon")
    # cosh t ≤ exp(t²/2), since (2n)! grows from n to n + 1 by at least the factor by which 2^n·n! grows.
    yield compare(S.at_most(2 * (n + 1), (2 * n + 1) * (2 * n + 2)))
    # Markov's inequality for exp(t·⟨v, w⟩), at t = ε.
    yield compare(S.equal(S.exp(d * epsilon**2 / 2) / S.exp(epsilon * epsilon * d), S.exp(-d * epsilon**2 / 2)))


@tail_bound.misprinted(
    "Lemma 6.1, the tail bound",
    position=(35, 2),
    severity=Severity.EDGE_CASE,
    printed="the probability is at most exp(−C·d·ε²), “for some universal constant C > 0”",
    corrected="it is at most 2·exp(−d·ε²/2)",
    effect="None. The bound is needed only if N ≥ 2, and the printed one then holds with C = 1/4.",
    latex=(
        r"\mathbb{P}\left[\frac1d|\langle v_i',v_j'\rangle|>\epsilon\right]\le\exp(-Cd\epsilon^2)",
        r"\mathbb{P}\left[\frac1d|\langle v_i',v_j'\rangle|>\epsilon\right]\le2\exp(-d\epsilon^2/2)",
    ),
)
def the_probability_can_be_one() -> Counterexample:
    dims = [1, 3, 1001]
    probability = min(packing.tail(dim, 0) for dim in dims)
    return Counterexample(
        "For an odd d the inner product is odd, so at ε = 1/(2d) the event is certain, while the bound is below 1 for "
        "every C > 0. Take d = 3, ε = 1/6 and C = 1/4.",
        (r"\mathbb{P}\left[\frac1d|\langle v_i',v_j'\rangle|>\epsilon\right]", packing.tail(3, 0)),
        r"\le",
        (r"\exp(-Cd\epsilon^2)", exact.balls.exp(-exact.fmpq(1, 4) * 3 * exact.fmpq(1, 6) ** 2)),
        {"dims": dims, "epsilon": "1/(2d)", "probability": probability},
        premise=probability == 1,
        text="P[|⟨v, w⟩| > εd] ≤ exp(−C·d·ε²)",
    )


@paper.checked("The exact tail obeys that bound.", "the binomial tail, in balls")
def exact_tail(at: At) -> Iterator[Comparison]:
    yield compare(exact.balls.at_most(at.clash, 2 * exact.balls.exp(-at.dim * at.epsilon**2 / 2)))


@paper.derived(
    "Some pair is too close with probability below exp((2c − C)·dε²) ≤ 1.",
    "every d, ε and c ≤ C/2, with C = 1/2, in symbols",
    only="the algebra of the union bound",
)
def union_bound() -> Iterator[Comparison]:
    S = exact.symbolic
    c, d, epsilon = S.positive("c d epsilon")
    spare, more = S.nonnegative("spare more")
    C = 2 * c + spare
    N = 1 + more
    yield compare(S.at_most(2 * N * (N - 1) / 2, N**2 - 1))
    size = S.exp(c * d * epsilon**2)
    tail = S.exp(-C * d * epsilon**2)
    yield compare(S.equal(size**2 * tail, S.exp((2 * c - C) * d * epsilon**2)))
    yield compare(S.at_most((2 * c - C) * d * epsilon**2, 0))


@paper.checked(
    "The union bound over the pairs holds.",
    "all triples of vectors at (d, εd) = (2, 0), (3, 1) and (4, 2)",
    takes_instance=False,
)
def union_bound_by_counting() -> Iterator[Comparison]:
    for dim, threshold in ((2, 0), (3, 1), (4, 2)):
        triples = list(product(product((1, -1), repeat=dim), repeat=3))
        bad = 0
        for triple in triples:
            if any(abs(tensors.dot(v, w)) > threshold for v, w in combinations(triple, 2)):
                bad += 1
        yield compare(exact.fmpq(bad, len(triples)) <= math.comb(3, 2) * packing.tail(dim, threshold), dim=dim)


@paper.checked(
    "The true optimum is at least what greedy choice promises.", "d ≤ 6, by clique search", takes_instance=False
)
def optimum() -> Iterator[Comparison]:
    for dim in range(1, 7):
        for threshold in range(dim):
            promised = 1 / packing.tail(dim, threshold)
            lemma = packing.lemma_size(dim, exact.fmpq(threshold, dim))
            yield compare(packing.optimal_size(dim, threshold) >= promised >= lemma, dim=dim, threshold=threshold)
