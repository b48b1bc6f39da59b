"""Theorem 2.3 and Section 8: without the rank constraint, recovery takes N* samples. See proofs/thm_2_3.md."""

from __future__ import annotations

import math
import random
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from verify import exact, limits
from verify.maths import laws, measurement, tensors
from verify.results import Document, Role, Severity
from verify.statements import examples
from verify.statements.declaring import wording
from verify.statements.declaring.claims import Comparison, compare
from verify.statements.declaring.errata import Counterexample
from verify.statements.declaring.laws import LawStatement, TensorLaw, TensorLawOptions, tensor_laws

# By default part (b) is built on N* − 1 rows, but on no more than this many: the tensor's digits grow with N².
DEFAULT_SAMPLES = 100
DEFAULT_RISK = 10**6


@dataclass(frozen=True, kw_only=True)
class Request(TensorLawOptions):
    samples: int | None = None
    risk: Fraction | None = None
    seed: int = 0


@dataclass
class At(TensorLaw):
    request: Request

    def __post_init__(self) -> None:
        self.entries = tensors.entry_count(self.dim, self.order)
        limits.require_at_most(self.entries**2, limits.MATRIX_ENTRIES, "the number of entries of the N*×N* minor")
        limits.require_at_most(self.entries * self.dim, limits.LISTED_NUMBERS, "the size of the design, N*·d,")
        limits.require_at_most(self.order, limits.SECOND_MOMENT_ORDER, "the order")
        self.risk = exact.rational(self.request.risk or DEFAULT_RISK)
        # With finitely many values, rows repeat with a positive chance, however low the order is.
        self.require_many_values(self.distribution.value_count or self.value_count)
        self.samples = min(self.request.samples or DEFAULT_SAMPLES, self.entries - 1)
        self.design = measurement.random_design(self.dim, self.samples, self.request.seed)
        self.rows = self.design.cells.tolist()
        self.teacher = tensors.random_network(random.Random(self.request.seed), self.dim, self.order, 1)

    @property
    def instance(self) -> Document:
        return super().instance | {"risk": self.risk}

    @cached_property
    def minor(self) -> measurement.MeasurementRank:
        """On the N* vectors X = α, which is one choice of the variables of the determinant."""
        points = measurement.design_of(tensors.exponents(self.dim, self.order), self.dim)
        return measurement.measurement_rank(points, self.order)

    @cached_property
    def invisible(self) -> tensors.Tensor:
        return measurement.kernel_tensor(self.design, self.order)

    @cached_property
    def unit_risk(self) -> exact.fmpq:
        return laws.second_moment(self.family, self.invisible.polynomial())

    @cached_property
    def scale(self) -> exact.fmpz:
        """An integer λ with λ²·unit_risk > M."""
        least = self.unit_risk
        if self.in_box is not None and self.distribution.is_irrational:
            least = exact.balls.lower_end(self.in_box.second_moment(least, self.dim))
        return (self.risk / least).floor().isqrt() + 1

    @cached_property
    def student(self) -> tensors.Tensor:
        return self.teacher.tensor().plus(self.scale, self.invisible)

    @cached_property
    def powers(self) -> tensors.Network:
        scaled = [(self.scale * weight, vector) for weight, vector in tensors.into_powers(self.invisible).terms]
        return tensors.network(self.order, [*self.teacher.terms, *scaled]).normalised()

    def values(self) -> Document:
        risk = self.scale**2 * self.unit_risk
        if self.in_box is not None:
            risk = self.in_box.box.text(self.in_box.second_moment(risk, self.dim))
        return {
            "unstructured": self.entries,
            "samples": self.samples,
            "lambda": self.scale,
            "population_risk": risk,
            "design": [measurement.exact_row(row) for row in self.rows],
            "teacher": self.teacher.to_json(),
            "kernel_tensor": self.invisible.to_json()["entries"],
            "terms": self.powers.to_json(),
            **self.tolerance,
        }

    def notes(self) -> list[str]:
        notes = super().notes()
        if self.request.samples is not None and self.request.samples >= self.entries:
            notes = [*notes, f"N ≥ N* = {self.entries}, so (a) applies; (b) is built on N* − 1 rows."]
        return notes

    def certificate(self) -> Document:
        return self.minor.certificate()


def settings(request: Request) -> list[At]:
    given = request.samples is not None or request.risk is not None
    return [At(*instance, request) for instance in tensor_laws(request, given=given)]


STATEMENT = paper = LawStatement(
    id="thm_2_3",
    title="Theorem 2.3",
    says="Least squares over all symmetric tensors recovers from N* samples, and fails badly with fewer.",
    latex=r"N\ge N^*\Rightarrow\{T:\mathcal{L}_S(T)=0\}=\{T^*\}\text{ a.s.};\qquad "
    r"N<N^*\Rightarrow Z_M(T^*)\ne\varnothing\text{ for all }M",
    hypotheses=(
        wording.LOG_CONCAVE,
        wording.INDEPENDENT_INPUTS,
        "T* is a symmetric tensor of order ℓ, and the labels Y_i = ⟨T*, X_i^⊗ℓ⟩ have no noise.",
        "The empirical risk is minimised over all symmetric tensors, whose dimension is N* = C(d+ℓ−1, ℓ).",
        "Part (a) has N ≥ N*. Part (b) has N < N*, and any M > 0.",
    ),
    computed="For seven laws, each at one size: for (a), the exact rank of the matrix of monomials at N* integer "
    "points, which shows that its determinant is a nonzero polynomial; for (b), the law's orthogonal polynomials, "
    "which give every nonzero tensor a positive risk, and one tensor that fits the data and has a risk above 10^6.",
    uses=("prop_8_1",),
    request=Request,
    settings=settings,
    certifies=True,
)
BUILT = "the tensor built on a seeded design"


@paper.proved(
    "(a) With N ≥ N* samples, T* alone has zero empirical risk.",
    "with probability one, for every law with a density",
    role=Role.RESULT,
    can_refute=False,
)
def part_a(at: At) -> Iterator[Comparison]:
    yield compare(at.minor.rank == at.entries)


@paper.proved(
    "(b) With N < N* samples, a sum of powers fits the data and has population risk at least M.",
    "every design with N < N*, every T* and every M",
    role=Role.RESULT,
    can_refute=False,
    note="Z_M is printed with the loss 𝓛, which is defined only as 𝓛_S.",
)
def part_b(at: At) -> Iterator[Comparison]:
    # 𝓜 has N* columns, so with fewer rows some T̄ ≠ 0 measures zero.
    yield compare(len(tensors.exponents(at.dim, at.order)) == at.entries)
    # E[X^k·p_n] = 1{k = n}·h_n with h_n > 0 gives every T̄ a risk of at least Σ N_α²·h_α·T̄_α², which is positive.
    moments = at.family.moments
    norms = []
    for n in range(at.order + 1):
        monic = at.family.monic(n)
        *lower, top = (tensors.dot(monic, moments[k : k + n + 1]) for k in range(n + 1))
        yield compare(not any(lower) and top > 0 and monic[n] == 1, n=n)
        norms.append(top)
    # The argument, carried out on the seeded design.
    least_risk = sum(
        coefficient**2 * math.prod(norms[n] for n in alpha if n > 0)
        for alpha, coefficient in at.invisible.polynomial().items()
    )
    yield compare(0 < least_risk <= at.unit_risk)
    yield compare(at.scale**2 * at.unit_risk >= at.risk)


@paper.checked("Row i of 𝓜 lists the monomials X_i^α.", "seeded vectors")
def matrix_rows(at: At) -> Iterator[Comparison]:
    vectors = measurement.random_design(at.dim, 3, at.request.seed).cells
    for x, row in zip(vectors.tolist(), measurement.exact_monomials(vectors, at.order).tolist()):
        yield compare(row == [tensors.monomial(x, alpha) for alpha in tensors.exponents(at.dim, at.order)], x=x)


@paper.checked("A tensor measures zero on every row exactly when 𝓜 sends (N_α·T_α) to zero.", BUILT)
def kernel_measures_zero(at: At) -> Iterator[Comparison]:
    yield compare(at.invisible.norm_squared() > 0)
    for x in at.rows:
        yield compare(at.invisible.measure(x) == 0, x=x)


@paper.checked("T(λ) = T* + λ·T̄ has zero empirical risk.", BUILT)
def eq_47(at: At) -> Iterator[Comparison]:
    yield compare(sum((at.teacher(x) - at.student.measure(x)) ** 2 for x in at.rows) == 0)


@paper.checked("Its population risk is λ²·E⟨T̄, X^⊗ℓ⟩², and exceeds M.", BUILT)
def population_risk(at: At) -> Iterator[Comparison]:
    error = at.student.plus(-1, at.teacher.tensor()).polynomial()
    yield compare(laws.expect_product(at.family.moments, error, error) == at.scale**2 * at.unit_risk > at.risk)


@paper.checked("T(λ) is a sum of at most (2d)^ℓ powers.", BUILT)
def finite_rank(at: At) -> Iterator[Comparison]:
    yield compare(at.powers.tensor() == at.student and len(at.powers.terms) <= (2 * at.dim) ** at.order)


@finite_rank.misprinted(
    "Section 8.2, the expansions of T(λ)",
    position=(48, 2),
    severity=Severity.ERROR,
    printed="T(λ) is the sum of T(λ)_(i_1…i_ℓ)·e_(i_1) ⊙ … ⊙ e_(i_ℓ) over i_1 ≤ … ≤ i_ℓ",
    corrected="each term has the factor N_α of (30), where α counts how often each index occurs",
    effect="The last display of the section needs the same factor, and 𝓜T = 0 is right when T stands for the "
    "vector of the N_α·T_α. No rank and no count of terms changes, so the theorem stands.",
    latex=(
        r"T(\lambda)=\sum(T(\lambda))_{i_1,\dots,i_\ell}\,e_{i_1}\odot\cdots\odot e_{i_\ell}",
        r"T(\lambda)=\sum N_\alpha(T(\lambda))_{i_1,\dots,i_\ell}\,e_{i_1}\odot\cdots\odot e_{i_\ell}",
    ),
)
def mixed_entries_come_out_too_small() -> Counterexample:
    array = examples.dense.power((1, 1), 2)
    printed = examples.dense.recombined(array, 2, 2, weighted=False)
    return Counterexample(
        "Take d = ℓ = 2 and the tensor T whose four entries are 1. Compare the entry (1, 2) of the two sides.",
        ("T_{1,2}", array[0, 1]),
        "=",
        (r"T_{1,2}\,(e_1\odot e_2)_{1,2}", printed[0, 1]),
        {"tensor": "(1,1)^⊗2", "T_12": array[0, 1], "printed_T_12": printed[0, 1]},
        text="T_(1,2) = T_(1,2)·(e_1 ⊙ e_2)_(1,2)",
    )
