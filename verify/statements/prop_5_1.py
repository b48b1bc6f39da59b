"""Proposition 5.1: the orthonormal polynomials of a law, as determinants of its moments.

A radical is compared by its sign and its square. proofs/prop_5_1.md has the argument.
"""

from __future__ import annotations

import random
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import product

from verify import exact, inputs, limits
from verify.commands.registry.requests import LawAndDigits
from verify.maths import laws, tensors
from verify.results import Document, Role, Severity
from verify.statements.declaring import wording
from verify.statements.declaring.claims import Comparison, compare
from verify.statements.declaring.errata import Counterexample
from verify.statements.declaring.laws import DEFAULT_LAWS, LawSetting, LawStatement

DEFAULT_DEGREE = 6


@dataclass(frozen=True, kw_only=True)
class Request(LawAndDigits):
    degree: int | None = None
    seed: int = 0


@dataclass
class At(LawSetting):
    degree: int
    seed: int

    def __post_init__(self) -> None:
        limits.require_at_most(self.degree, limits.DETERMINANT_DEGREE, "the degree", "polys goes much further")
        if self.value_count is not None:
            self.degree = self.last_degree()
            self.family = self.family.up_to(self.degree)
        self.moments = self.family.moments
        self.degrees = range(self.degree + 1)

    @property
    def top_degree(self) -> int:
        return self.degree

    @property
    def instance(self) -> Document:
        return self.distribution.instance | {"degree": self.degree}

    @cached_property
    def D(self) -> dict[int, exact.fmpq]:
        return {n: laws.hankel_determinant(self.moments, n) for n in range(-1, self.degree + 1)}

    @cached_property
    def D_of_x(self) -> list[list[exact.fmpq]]:
        return [laws.determinant_polynomial(self.moments, n) for n in self.degrees]

    @cached_property
    def against_powers(self) -> list[list[exact.fmpq]]:
        """E[X^k·D_n(X)], by n and then by k ≤ n."""
        return [[tensors.dot(self.D_of_x[n], self.moments[k : k + n + 1]) for k in range(n + 1)] for n in self.degrees]

    def values(self) -> Document:
        if self.in_box is None:
            return {"hankel": self.family.hankel, "norms_squared": self.family.norms}
        hankel = list(map(self.in_box.box.text, self.in_box.hankel))
        return {"hankel": hankel, "norms_squared": list(map(self.in_box.box.text, self.in_box.norms))} | self.tolerance


def settings(request: Request) -> list[At]:
    given = request.has_law or request.degree is not None
    distributions = [request.distribution()] if given else [inputs.read_law(law) for law in DEFAULT_LAWS]
    degree = DEFAULT_DEGREE if request.degree is None else request.degree
    return [At(law, degree, request.seed) for law in distributions]


STATEMENT = paper = LawStatement(
    id="prop_5_1",
    title="Proposition 5.1",
    says="Determinants of the moments give the orthonormal polynomials of a law.",
    latex=r"P_n(x)=\frac{D_n(x)}{\sqrt{D_nD_{n-1}}},\qquad \mathbb{E}[X^kP_n(X)]=\mathbf{1}\{k=n\}"
    r"\sqrt{\frac{D_n}{D_{n-1}}}\quad(k\le n)",
    hypotheses=(
        wording.LOG_CONCAVE,
        "m_i = E[X^i] are its moments, and D_n is the determinant of the m_(i+j) with 0 ≤ i, j ≤ n.",
        "In part (c), the d entries of X are independent draws from that law.",
    ),
    computed="For seven laws and every degree up to 6, the determinants are evaluated exactly. They are compared with "
    "the orthogonal polynomials from a second route, and every inner product is computed from the moments.",
    request=Request,
    settings=settings,
)
UP_TO_DEGREE = "every degree up to the stated one"

paper.assumed("finite_moments", "Every log-concave law has finite moments.", "the paper cites [BC15]")


@paper.proved("(a) D_n > 0, and D_n(x)/√(D_n·D_(n−1)) is the orthonormal P_n.", UP_TO_DEGREE, role=Role.RESULT)
def part_a(at: At) -> Iterator[Comparison]:
    for n in at.degrees:
        yield compare(at.D[n] > 0 and at.D[n] == at.D[n - 1] * at.family.norms[n], n=n)
        yield compare(at.D_of_x[n] == [at.D[n - 1] * coefficient for coefficient in at.family.monic(n)], n=n)


@part_a.misprinted(
    "Proposition 5.1",
    position=(21, 2),
    severity=Severity.TYPO,
    printed="with m_i = E[X_i], 0 < D_n for all n",
    corrected="m_i = E[X^i]",
    effect="None: the proof uses the powers X^i.",
    latex=(r"m_i:=\mathbb{E}[X_i]", r"m_i:=\mathbb{E}[X^i]"),
)
def all_moments_equal_the_mean() -> Counterexample:
    mean = inputs.read_law("exponential").moments(1)[1]
    determinant = laws.hankel_determinant([mean] * 3, 1)
    return Counterexample(
        "Read X_i as in part (c), where each X_i is a draw from the law. Then every m_i is the mean, which is 1 for "
        "the standard exponential law. Take n = 1.",
        ("D_1", determinant),
        ">",
        ("0", 0),
        {"law": "exponential(1)", "n": 1, "D_n": determinant},
        text="D_1 > 0",
    )


@paper.proved("(b) E[X^n·P_n] = √(D_n/D_(n−1)), and E[X^k·P_n] = 0 for k < n.", UP_TO_DEGREE, role=Role.RESULT)
def part_b(at: At) -> Iterator[Comparison]:
    for n in at.degrees:
        *lower, top = (at.family.projections[k][n] for k in range(n + 1))
        yield compare(not any(lower) and top > 0 and top**2 / at.family.norms[n] == at.D[n] / at.D[n - 1], n=n)


@paper.proved(
    "(c) The products P_α are orthonormal for the product law.",
    "every dimension, and all α whose entries are at most the stated degree",
    role=Role.RESULT,
)
def part_c(at: At) -> Iterator[Comparison]:
    for n in at.degrees:
        for k in range(n + 1):
            inner_product = tensors.dot(at.D_of_x[k], at.against_powers[n][: k + 1])
            expected = at.D[n] * at.D[n - 1] if k == n else 0
            yield compare(inner_product == expected, n=n, k=k)


@paper.checked("vᵀE[ΥΥᵀ]v = E⟨Υ, v⟩², which is positive unless v = 0.", "seeded integer vectors v")
def hankel_form(at: At) -> Iterator[Comparison]:
    generator = random.Random(at.seed)
    for n in at.degrees:
        v = tensors.random_vector(generator, n + 1)
        square = laws.second_moment(at.family, {(power,): entry for power, entry in enumerate(v)})
        form = sum(v[i] * at.moments[i + j] * v[j] for i, j in product(range(n + 1), repeat=2))
        yield compare(form == square > 0, v=v)


@paper.proved("E[X^k·D_n(X)] = 1{k = n}·D_n for k ≤ n.", UP_TO_DEGREE)
def determinant_pairing(at: At) -> Iterator[Comparison]:
    for n in at.degrees:
        for k in range(n + 1):
            expected = at.D[n] if k == n else 0
            yield compare(at.against_powers[n][k] == expected, n=n, k=k)


@paper.checked("E[P_α·P_α′] factors over the coordinates into 1{α = α′}.", "d=2 and entries up to 2, multiplied out")
def product_expectation(at: At) -> Iterator[Comparison]:
    products = {a: laws.product_polynomial(at.family, a) for a in product(at.degrees[:3], repeat=2)}
    for alpha, other in product(products, repeat=2):
        joint = laws.expect_product(at.moments, products[alpha], products[other])
        yield compare(joint / laws.product_norm(at.family, alpha) == int(alpha == other), alpha=alpha, other=other)
