"""Proposition 2.4 and Section 6: many tensors of rank r that are far apart. See proofs/prop_2_4.md.

The paper's unit vectors are ±1 vectors over √d. Here they stay integers, and squared norms are divided by d^ℓ.
"""

from __future__ import annotations

import math
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, permutations

from verify import exact, limits
from verify.errors import InputError
from verify.maths import packing, tensors
from verify.results import Document, Role, Severity
from verify.statements import examples
from verify.statements.declaring import wording
from verify.statements.declaring.claims import Comparison, Setting, Statement, compare
from verify.statements.declaring.errata import Counterexample
from verify.values import to_decimal

Vectors = Sequence[Sequence[int]]

DEFAULT_SIZES = ((24, 101, 3), (256, 101, 50), (48, 3, 2), (64, 2, 2), (40, 4, 3))  # (d, ℓ, r)
SAMPLED_MEMBERS = 3


@dataclass(frozen=True, kw_only=True)
class Request:
    dim: int | None = None
    order: int | None = None
    rank: int | None = None
    seed: int = 0


@dataclass
class At(Setting):
    """Ψ on a code of the lemma's size; or on part of one, if that is too large to build."""

    dim: int
    order: int
    rank: int
    seed: int

    def __post_init__(self) -> None:
        limits.require_at_most(self.dim, limits.CODE_LENGTH // 10, "the dimension")
        limits.require_at_most(self.rank, limits.CODE_VECTORS - 1, "the rank")
        self.lemma_size = packing.lemma_size(self.dim, lambda: packing.packing_cosine(self.order, self.rank))
        self.wanted = max(min(self.lemma_size, limits.CODE_VECTORS), self.rank + 1)
        self.threshold = packing.packing_threshold(self.dim, self.order, self.rank)
        self.code = packing.greedy_code(self.dim, self.threshold, self.wanted, self.seed)
        if len(self.code) <= self.rank:
            raise InputError(
                f"d={self.dim} is too small for r={self.rank}: no r + 1 nearly orthogonal vectors were found"
            )

    @property
    def instance(self) -> Document:
        return {"dim": self.dim, "order": self.order, "rank": self.rank}

    @cached_property
    def distances(self) -> packing.Packing:
        return packing.Packing(self.code, self.order, self.rank).settle()

    def members(self) -> list[Vectors]:
        """A few tensors of Ψ, each as its r vectors."""
        generator = random.Random(self.seed)
        subsets = [generator.sample(range(len(self.code)), self.rank) for _ in range(SAMPLED_MEMBERS)]
        return [self.code[subset].tolist() for subset in subsets]

    @property
    def distance_is_exact(self) -> bool:
        return self.distances.lower == self.distances.upper

    def values(self) -> Document:
        distance = "least_distance_squared" if self.distance_is_exact else "distance_squared_at_least"
        return {
            "vectors": len(self.code),
            "size": exact.fmpz(math.comb(len(self.code), self.rank)),
            "max_inner_product": exact.fmpz(self.distances.max_inner_product),
            distance: exact.fmpq(self.distances.lower, self.distances.unit),
        }

    def certificate(self) -> Document | None:
        return self.distances.certificate() if self.distance_is_exact else None


def settings(request: Request) -> list[At]:
    if request.dim or request.order or request.rank:
        return [At(request.dim or 128, request.order or 101, request.rank or 3, request.seed)]
    return [At(*sizes, request.seed) for sizes in DEFAULT_SIZES]


STATEMENT = paper = Statement(
    id="prop_2_4",
    title="Proposition 2.4",
    says="For ℓ ≥ 101, r = o(d^50/(log d)^50) and large d and r, there are exp(Ω(d·r^0.98)) tensors of rank at most "
    "r, at least 1 apart.",
    latex=r"|\Psi|\ge e^{\Omega(dr^{0.98})},\quad\|T-T'\|_F\ge1,\quad\|T\|_F\le r,"
    r"\quad d^{\ell/2}T\in\mathbb{Z}^{d\times\cdots\times d}",
    hypotheses=wording.PACKING_SIZES,
    computed="At five sizes, two of them of order 101, a code of sign vectors is built. The size of Ψ, its least "
    "distance and its norms are computed or bounded exactly. The asymptotic steps are checked in symbols, and (37) to "
    "(40) entry by entry on small vectors.",
    uses=("lemma_6_1",),
    request=Request,
    settings=settings,
    certifies=True,
)
BUILT = f"Ψ on a built code (the lemma's size, kept between r + 1 and {limits.CODE_VECTORS:,})"
SQUARED_DISTANCE = r"\|T_S-T_{S'}\|_F^2"
EXPANDED = "seeded vectors with d ≤ 3, ℓ ≤ 3 and k ≤ 3, entry by entry"


@paper.checked(
    "|Ψ| = C(N, r) ≥ exp(r·d·ε²/4 − r·log 2r), which is exp(d·r^0.98/4 − r·log 2r) at the paper's ε.",
    f"Ψ on a code of the lemma's size, or of r + 1 if that is more, counted beyond {limits.CODE_VECTORS:,} vectors",
    role=Role.RESULT,
    can_refute=False,
)
def size(at: At) -> Iterator[Comparison]:
    r = at.rank
    log = exact.balls.log
    # Different subsets give different tensors.
    yield compare(len(at.code) == at.wanted and at.distances.lower > 0)
    N = max(len(at.code), at.lemma_size)
    if len(at.code) < N:
        # Greedy choice goes on to N vectors as in Lemma 6.1, and 2r·ε^ℓ ≤ 1 keeps their tensors apart.
        yield compare((N - 1) * packing.tail(at.dim, at.threshold) < 1)
        yield compare(2 * r * at.threshold**at.order <= at.dim**at.order)
    log_size = sum(log(N - j) - log(r - j) for j in range(r))
    epsilon = packing.packing_cosine(at.order, r)
    yield compare(exact.balls.at_most(r * at.dim * epsilon**2 / 4 - r * log(2 * r), log_size))


@paper.checked(
    "Distinct tensors of Ψ are at least 1 apart.", f"all pairs in {BUILT}", role=Role.RESULT, can_refute=False
)
def distance(at: At) -> Iterator[Comparison]:
    yield compare(at.distances.lower >= at.dim**at.order)


@paper.checked(
    "‖T‖ ≤ r on Ψ; its vectors are so nearly orthogonal that even ‖T‖² ≤ (3r − 1)/2.",
    "a bound for all of Ψ, and three members exactly",
    role=Role.RESULT,
    can_refute=False,
)
def norm(at: At) -> Iterator[Comparison]:
    r = at.rank
    unit = at.dim**at.order
    # d^ℓ·‖T‖² is r·d^ℓ, plus the ℓ-th powers of r(r − 1) inner products.
    cross_terms = r * (r - 1) * at.distances.max_inner_product**at.order
    yield compare(2 * (r * unit + cross_terms) <= (3 * r - 1) * unit)
    for vectors in at.members():
        scaled_norm = packing.scaled_distance(vectors, [], at.order)
        yield compare(abs(scaled_norm - r * unit) <= cross_terms)


@paper.checked(
    "d^(ℓ/2)·T has integer entries, because each unit vector of T is a vector of signs over √d.",
    "that every vector of the code is d signs, which is all that this needs",
    role=Role.RESULT,
    can_refute=False,
)
def integrality(at: At) -> Iterator[Comparison]:
    yield compare(at.code.shape[1] == at.dim and set(abs(at.code).ravel().tolist()) == {1})


@paper.derived("r^(1/50)·log r = o(d), so r·log r = o(d·r^0.98).", "every r = (t·d/log d)^50 with t ≤ 1, in symbols")
def rank_is_small_enough() -> Iterator[Comparison]:
    S = exact.symbolic
    # With d ≥ e, log r = 50·(log d − loss), where loss = log log d − log t ≥ 0.
    t, d, log_d, r = S.positive("t d log_d r")
    loss = S.nonnegative("loss")
    yield compare(S.at_most(t * d / log_d * 50 * (log_d - loss), 50 * t * d))
    yield compare(S.equal(r * S.log(r) / (d * r ** S.Rational(49, 50)), r ** S.Rational(1, 50) * S.log(r) / d))


@paper.derived(
    "C(N, r) ≥ (N/r)^r = exp(c·d·r^0.98 − r·log r).",
    "every N ≥ r, in symbols",
    only="one factor of C(N, r), and the exponent",
)
def cardinality() -> Iterator[Comparison]:
    S = exact.symbolic
    c, d, r, rest = S.positive("c d r rest")
    j, more = S.nonnegative("j more")
    # C(N, r) is the product of (N − j)/(r − j) over j < r. Here r = j + rest and N = r + more.
    yield compare(S.at_most((j + rest + more) / (j + rest), (rest + more) / rest))
    N = S.exp(c * d * r ** S.Rational(-1, 50))
    yield compare(S.equal(r * S.log(N / r), c * d * r ** S.Rational(49, 50) - r * S.log(r)))


@paper.checked("The shared vectors cancel in T_S − T_S′.", EXPANDED, takes_instance=False)
def shared_vectors_cancel() -> Iterator[Comparison]:
    for e in examples.expansions():
        shared = [e.q[0][::-1]]
        with_shared = packing.scaled_distance([*e.q, *shared], [*e.r, *shared], e.order)
        yield compare(with_shared == e.distance * e.unit, **e.witness)


@paper.derived("The squared distance splits into three sums.", "every entry, in symbols")
def eq_36() -> Iterator[Comparison]:
    Q, R = exact.symbolic.real("Q R")
    yield compare(exact.symbolic.equal((Q - R) ** 2, Q**2 - 2 * Q * R + R**2))


def square_expanded(e: examples.Expansion, factor: int) -> exact.fmpq:
    """The middle line of (37), with `factor` before its sum over i ≠ i′."""
    powers = [examples.dense.power(v, e.order) for v in e.q]
    return sum(e.entrywise(p, p) for p in powers) + factor * sum(e.entrywise(*pair) for pair in permutations(powers, 2))


@paper.checked("The first sum is Σ ‖q_i‖^(2ℓ) + Σ ⟨q_i, q_i′⟩^ℓ, over i ≠ i′.", EXPANDED, takes_instance=False)
def eq_37() -> Iterator[Comparison]:
    for e in examples.expansions():
        yield compare(e.entrywise(e.Q, e.Q) == square_expanded(e, 1) == len(e.q) + e.within(e.q), **e.witness)


@eq_37.misprinted(
    "(37), middle line",
    position=(37, 0),
    severity=Severity.TYPO,
    printed="a factor 2 stands before the sum over i ≠ i′",
    corrected="no factor, as in the next line; or 2 before a sum over i < i′",
    effect="None: the last line of (37) is right when i ≠ i′ ranges over ordered pairs.",
    latex=(r"2\sum_{i_1,\dots,i_\ell\in[d]}\sum_{i\ne i'}", r"\sum_{i_1,\dots,i_\ell\in[d]}\sum_{i\ne i'}"),
)
def pairs_are_counted_twice() -> Counterexample:
    e = examples.Expansion(packing.signs("+++ ++-"), packing.signs("+-+ +--"), 2)
    left = e.entrywise(e.Q, e.Q)
    printed = square_expanded(e, 2)
    return Counterexample(
        "Take d = 3 and k = ℓ = 2, with q_1 = (1, 1, 1)/√3 and q_2 = (1, 1, −1)/√3. The two sides are the first and "
        "the middle line of (37).",
        (r"\|q_1^{\otimes2}+q_2^{\otimes2}\|_F^2", left),
        "=",
        (r"2+2\sum_{i\ne i'}\langle q_i,q_{i'}\rangle^2", printed),
        {"q": e.q, "order": 2, "left": left, "printed": printed},
        text="‖q_1^⊗2 + q_2^⊗2‖² = 2 + 2·Σ ⟨q_i, q_i′⟩²",
    )


@paper.checked(
    "The last sum likewise.", EXPANDED, takes_instance=False, note="The product in (38) ends at r_i(i_k), for r_i(i_ℓ)."
)
def eq_38() -> Iterator[Comparison]:
    for e in examples.expansions():
        yield compare(e.entrywise(e.R, e.R) == len(e.r) + e.within(e.r), **e.witness)


@paper.checked(
    "The mixed sum is Σ ⟨q_i, r_j⟩^ℓ.",
    EXPANDED,
    takes_instance=False,
    note="The middle line of (39) has q_i(i_i), for q_i(i_1).",
)
def eq_39() -> Iterator[Comparison]:
    for e in examples.expansions():
        yield compare(e.entrywise(e.Q, e.R) == e.across(), **e.witness)


@paper.checked("The squared distance is 2k + Σ⟨q,q′⟩^ℓ + Σ⟨r,r′⟩^ℓ − 2·Σ⟨q,r⟩^ℓ.", EXPANDED, takes_instance=False)
def eq_40() -> Iterator[Comparison]:
    for e in examples.expansions():
        yield compare(e.distance == 2 * len(e.q) + e.within(e.q) + e.within(e.r) - 2 * e.across(), **e.witness)


@eq_40.misprinted(
    "(40)",
    position=(40, 0),
    severity=Severity.ERROR,
    printed="the sum of the ⟨q_i, r_j⟩^ℓ is added once, and the line above has ⟨r_i, r_i′⟩^(2ℓ)",
    corrected="that sum has the factor −2, as in (36), and the exponent is ℓ",
    effect="The mixed sum counts twice in (41), which changes its constant.",
    latex=(
        r"+\sum_{1\le i,j\le k}\langle q_i,r_j\rangle^\ell",
        r"-2\sum_{1\le i,j\le k}\langle q_i,r_j\rangle^\ell",
    ),
)
def the_mixed_sum_has_the_wrong_factor() -> Counterexample:
    e = examples.Expansion(packing.signs("+++"), packing.signs("++-"), 2)
    two = examples.Expansion(packing.signs("+-+ +--"), packing.signs("+++ ++-"), 2)
    printed = 2 + e.across()
    exponents = {"r": two.r, "with_ℓ": two.within(two.r), "with_2ℓ": two.within(two.r, 2)}
    return Counterexample(
        "Take d = 3, ℓ = 2 and k = 1, with q_1 = (1, 1, 1)/√3 and r_1 = (1, 1, −1)/√3, whose inner product is 1/3.",
        (SQUARED_DISTANCE, e.distance),
        "=",
        (r"2+\langle q_1,r_1\rangle^\ell", printed),
        e.witness | {"distance_squared": e.distance, "printed": printed, "exponent": exponents},
        premise=exponents["with_ℓ"] != exponents["with_2ℓ"],
        text="‖T_S − T_S′‖² = 2 + ⟨q_1, r_1⟩^ℓ",
    )


@paper.derived(
    "With cosines at most ε, it is at least 2k − (4k² − 2k)·ε^ℓ.",
    "every k, ℓ and ε, in symbols",
    only="the adding up of the bounds on the three sums",
)
def eq_41() -> Iterator[Comparison]:
    S = exact.symbolic
    # Each sum of (40) is within its number of terms times ε^ℓ; `a`, `b` and `c` are what it falls short of that by.
    k, power = S.positive("k power")
    a, b, c = S.nonnegative("a b c")
    within_q = a - k * (k - 1) * power
    within_r = b - k * (k - 1) * power
    across = k**2 * power - c
    yield compare(S.at_most(2 * k - (4 * k**2 - 2 * k) * power, 2 * k + within_q + within_r - 2 * across))


@eq_41.misprinted(
    "(41)",
    position=(41, 0),
    severity=Severity.ERROR,
    printed="‖T_S − T_S′‖² ≥ 2k − 3k²·r^(−0.01ℓ)",
    corrected="‖T_S − T_S′‖² ≥ 2k − (4k² − 2k)·r^(−0.01ℓ)",
    effect="Only the constant changes, and the distance is still at least 1 for large r. "
    "Repeating the witness's coordinates makes d as large as the hypotheses need.",
    latex=(r"\|T_S-T_{S'}\|_F^2\ge2k-3k^2r^{-0.01\ell}", r"\|T_S-T_{S'}\|_F^2\ge2k-(4k^2-2k)r^{-0.01\ell}"),
)
def every_cosine_can_have_the_worst_sign() -> Counterexample:
    q_words = "++++++++++ ++++------ +---+++---"
    r_words = "+-++-++--+ ++-++-+-+- +++-++-+--"
    q, r = packing.signs(q_words), packing.signs(r_words)
    k = len(q)
    dim = len(q[0])
    epsilon = exact.fmpq(1, 5)
    within = {tensors.dot(v, w) for vectors in (q, r) for v, w in combinations(vectors, 2)}
    across = {tensors.dot(v, w) for v in q for w in r}

    def printed(order: int) -> exact.fmpq:
        return 2 * k - 3 * k**2 * epsilon**order

    at_order_3 = examples.Expansion(q, r, 3).distance
    excess_at_101 = exact.fmpq(packing.scaled_distance(q, r, 101), dim**101) - printed(101)
    return Counterexample(
        "Take k = 3 and r^(−0.01) = 1/5. In d = 10 there are six vectors of signs over √10 whose inner products are "
        "−1/5 among the q_i, −1/5 among the r_j, and 1/5 between each q_i and r_j. At every odd ℓ, 101 included, the "
        "left side is 6 − 30/5^ℓ and the right side 6 − 27/5^ℓ. The values are for ℓ = 3.",
        (SQUARED_DISTANCE, at_order_3),
        r"\ge",
        (r"2k-3k^2r^{-0.01\ell}", printed(3)),
        {
            "q": q_words.split(),
            "r": r_words.split(),
            "epsilon": epsilon,
            "order": 3,
            "distance_squared": at_order_3,
            "printed": printed(3),
            "at_order_101": {"rank": "5^100", "distance_squared_minus_printed": excess_at_101},
        },
        premise=within == {-2} and across == {2} and excess_at_101 == -3 * epsilon**101,
        text="‖T_S − T_S′‖² ≥ 2k − 3k²·r^(−0.01ℓ)",
    )


@paper.derived(
    "So the distance is at least 1 for large r.",
    "every k ≤ r, ℓ ≥ 101 and r ≥ 4^100, in symbols",
    only="the algebra, given (41)",
)
def distance_is_at_least_one() -> Iterator[Comparison]:
    S = exact.symbolic
    a, b, c, more = S.nonnegative("a b c more")
    # ε = r^−0.01 ≤ 1/4, and ε^ℓ ≤ ε^101 = ε/r.
    k = 1 + a
    epsilon = 1 / (4 + more)
    power = epsilon / (k + b) / (1 + c)
    yield compare(S.at_most(2 * (1 - 2 * epsilon), 2 * k * (1 - (2 * k - 1) * power)))
    yield compare(S.at_most(1, 2 * (1 - 2 * epsilon)))


@distance_is_at_least_one.misprinted(
    "The display after (41)",
    position=(41, 1),
    severity=Severity.TYPO,
    printed="‖T_S − T_S′‖² = 2k·(1 − (3/2)·k·r^(−0.01ℓ))",
    corrected="‖T_S − T_S′‖² ≥ 2k·(1 − (2k − 1)·r^(−0.01ℓ)) ≥ 2·(1 − 2r^(−0.01))",
    effect="Only an inequality is needed, with the constant of the corrected (41).",
    latex=(
        r"\|T_S-T_{S'}\|_F^2=2k\left(1-\frac{3}{2}kr^{-0.01\ell}\right)",
        r"\|T_S-T_{S'}\|_F^2\ge2k\left(1-(2k-1)r^{-0.01\ell}\right)",
    ),
)
def a_bound_is_printed_as_an_equality() -> Counterexample:
    q, r = packing.signs("++"), packing.signs("+-")
    left = exact.fmpq(packing.scaled_distance(q, r, 101), 2**101)
    printed = 2 - 3 / exact.balls.ball(1000).root(100) ** 101
    return Counterexample(
        "Take k = 1, with q_1 and r_1 orthogonal. The left side is then 2, and the right side is less at every r. "
        "The values are for ℓ = 101 and r = 1000.",
        (SQUARED_DISTANCE, left),
        "=",
        (r"2k\left(1-\frac{3}{2}kr^{-0.01\ell}\right)", printed),
        {
            "q": q,
            "r": r,
            "order": 101,
            "rank": "1000",
            "distance_squared": left,
            "printed_minus_that": f"≈ {to_decimal(exact.balls.decimal_below(printed - left, 12), 6)}",
        },
        text="‖T_S − T_S′‖² = 2k·(1 − (3/2)·k·r^(−0.01ℓ))",
    )


@paper.checked("‖v^⊗ℓ‖ = ‖v‖^ℓ = 1, so ‖T_S‖ ≤ |S|.", EXPANDED, takes_instance=False)
def triangle_inequality() -> Iterator[Comparison]:
    for e in examples.expansions():
        power = examples.dense.power(e.q[0], e.order)
        yield compare(e.entrywise(power, power) == 1 and e.entrywise(e.Q, e.Q) <= len(e.q) ** 2, **e.witness)


@paper.derived(
    "At any order, a code of ½·exp(dε²/2) vectors with ε = (2r)^(−1/ℓ) gives distances ≥ 1 and "
    "log|Ψ| ≥ 2^(−1−2/ℓ)·d·r^(1−2/ℓ) − r·log 2r.",
    "every d, r and ℓ at which that bound is not negative, in symbols",
    only="the algebra, given (41) and such a code",
    note="For ℓ ≥ 3 that is Ω(d·r^(1−2/ℓ)) if r^(2/ℓ)·log r = o(d). The instances below order 101 have this ε.",
    role=Role.EXTRA,
)
def every_order() -> Iterator[Comparison]:
    S = exact.symbolic
    a, b, c = S.nonnegative("a b c")
    d, r, order = S.positive("d r order")
    # Here r = k + b, and `power`, the ℓ-th power of a cosine, is at most ε^ℓ = 1/(2r).
    k = 1 + a
    power = 1 / (2 * (k + b) * (1 + c))
    yield compare(S.at_most(1, 2 * k * (1 - (2 * k - 1) * power)))
    epsilon = (2 * r) ** (-1 / order)
    vectors = S.exp(d * epsilon**2 / 2) / 2
    log_size = r * S.log(vectors / r)
    yield compare(S.equal(log_size, 2 ** (-1 - 2 / order) * d * r ** (1 - 2 / order) - r * S.log(2 * r)))


@paper.checked(
    "Vectors (u_j, w_j) with fixed u_j give exp(rd/16) tensors with ‖T − T′‖² ≥ ℓ·r/2^(ℓ+1).",
    "whole families at (d, ℓ, r) = (16, 2, 3), (8, 3, 4) and (8, 101, 4), pair by pair",
    role=Role.EXTRA,
    takes_instance=False,
)
def split_packing() -> Iterator[Comparison]:
    for dim, order, rank in ((16, 2, 3), (8, 3, 4), (8, 101, 4)):
        family = packing.split_family(dim // 2, rank, seed=0)
        yield compare(exact.balls.at_most(exact.balls.exp(exact.fmpq(rank * dim, 16)), len(family)), dim=dim)
        least = min(packing.scaled_distance(first, second, order) for first, second in combinations(family, 2))
        yield compare(exact.fmpq(least, dim**order) >= exact.fmpq(order * rank, 2 ** (order + 1)), dim=dim, order=order)
