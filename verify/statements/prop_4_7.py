"""Proposition 4.7: a measurement's second moment is at least a constant times the tensor's squared norm.

The bound is proved for every tensor at once (proofs/prop_4_7.md). The displays (22)-(35) of the paper's proof are
evaluated literally, on seeded tensors in a few coordinates. The paper's Θ_α is `theta[α]`/√h_α.
"""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

from verify import exact, inputs, limits
from verify.errors import InputError
from verify.inputs.source import Source
from verify.maths import laws, tensors
from verify.results import Cause, Document, Finding, Role, Verdict
from verify.statements import examples
from verify.statements.declaring import dimension_table, wording
from verify.statements.declaring.claims import Comparison, compare
from verify.statements.declaring.dimensions import EVERY, OWN_OPTIONS, Dimensions, EveryDimension
from verify.statements.declaring.laws import (
    DEFAULT_SIZE,
    LawAndShape,
    LawStatement,
    TensorLaw,
    TensorLawOptions,
    tensor_laws,
)

EVERY_LIST = "every list within the tolerance"


@dataclass(frozen=True, kw_only=True)
class Request(TensorLawOptions):
    dim: Dimensions | None = None  # type: ignore[assignment]
    constant: Fraction | None = None
    tensor: Source | None = None
    seed: int = 0


@dataclass
class At(TensorLaw):
    constant: exact.fmpq | None
    tensor: tensors.Tensor | None
    seed: int
    table: laws.Table | None = None

    def __post_init__(self) -> None:
        limits.require_at_most(self.order, limits.SECOND_MOMENT_ORDER, "the order")
        # `bound` is for rational moments: the given ones, or the centre of the box that `boxed` speaks of.
        self.boxed: laws.BoundInBox | None
        if self.in_box is not None and self.distribution.is_irrational:
            self.boxed = laws.BoundInBox.of_law(self.distribution, self.in_box, self.dim, self.constant, self.table)
            self.bound = self.boxed.centre
            self.covered = "the law's own moments"
        else:
            digits = max(self.distribution.digits or 0, laws.SHARP_DIGITS)
            self.bound = laws.SecondMomentBound(self.distribution, self.family, self.dim, digits, self.table)
            self.boxed = None if self.in_box is None else laws.BoundInBox(self.bound, self.in_box)
            self.covered = EVERY_LIST
        writes_constant = self.tensor is not None and self.constant is None and self.boxed is None
        if writes_constant and self.bound.written_power < self.dim:
            raise InputError("too large: C^d has too many digits to show for a tensor; give a --constant")

    @property
    def instance(self) -> Document:
        if self.constant is None:
            return super().instance
        return super().instance | {"constant": self.constant}

    @cached_property
    def samples(self) -> list[examples.WorkedExample]:
        generator = random.Random(self.seed)
        dim = examples.dense.dense_dimension(min(self.dim, 3), self.order)
        networks = [tensors.random_network(generator, dim, self.order, width) for width in (1, 3)]
        return [
            examples.WorkedExample(self.family, network, tensors.random_vector(generator, dim)) for network in networks
        ]

    def holds_with(self, constant: exact.fmpq) -> Finding:
        found = self.bound.violation(constant)
        if found is None:
            return Finding(Verdict.PROVED, "every symmetric tensor")
        sides = {"second_moment": found.second_moment, "norm_squared": found.norm_squared}
        return Finding(Verdict.REFUTED, "false for the witness tensor", found.tensor.to_json() | sides)

    def holds_with_own(self, constant: exact.fmpq) -> Finding:
        """For C^d or B, of which each list of moments has its own. `constant` is that of the list as written."""
        found = self.holds_with(constant)
        if constant == 0 and self.value_count is not None and found.verdict is Verdict.PROVED:
            scope = f"every symmetric tensor, but only because this constant is 0: D_{self.value_count} = 0"
            return replace(found, scope=scope)
        if self.boxed is None:
            return found
        if found.verdict is not Verdict.PROVED:
            return Finding(Verdict.UNDECIDED, "not shown for the list as written", cause=Cause.OUT_OF_REACH)
        # Every list has positive Hankel determinants, and these two constants need no more (proofs/prop_4_7.md).
        own = "" if self.distribution.is_irrational else " with its own constant"
        return Finding(Verdict.PROVED, f"every symmetric tensor, and {self.covered}{own}")

    def holds_with_papers(self) -> Finding:
        found = self.holds_with_own(self.bound.paper_constant)
        if found.verdict is Verdict.REFUTED and self.bound.written_power < self.dim:
            scope = "C^d has too many digits to compare with the best constant"
            return Finding(Verdict.UNDECIDED, scope, cause=Cause.OUT_OF_REACH)
        return found

    def holds_with_given(self, constant: exact.fmpq) -> Finding:
        if self.boxed is None:
            return self.holds_with(constant)
        if constant <= self.boxed.lower:
            return Finding(Verdict.PROVED, f"every symmetric tensor, and {self.covered}")
        found = self.boxed.violation(constant)
        if found is None and self.distribution.is_irrational:
            scope = f"the given constant agrees with the best one to {self.bound.digits} digits, and may equal it"
            return Finding(Verdict.UNDECIDED, scope, cause=Cause.OUT_OF_REACH)
        if found is None:
            scope = "the given constant lies between the bounds on the best one that the tolerance allows"
            return Finding(Verdict.UNDECIDED, scope, cause=Cause.ROUNDING)
        most = self.boxed.second_moment_at_most(found.second_moment)
        sides = {"second_moment_at_most": most, "norm_squared": found.norm_squared}
        return Finding(
            Verdict.REFUTED, f"false for the witness tensor and {self.covered}", found.tensor.to_json() | sides
        )

    def values(self) -> Document:
        values = (self.boxed or self.bound).values() | self.tolerance
        if self.tensor is None:
            return values
        left = laws.second_moment(self.bound.family, self.tensor.polynomial())
        norm = exact.fmpq(self.tensor.norm_squared())
        return values | (self.boxed or self.bound).sides(left, norm, self.constant)

    def notes(self) -> list[str]:
        if self.value_count is None:
            return super().notes()
        void = (
            "So the paper's C is 0 here, and its bound says nothing. The steps of the proof that use those P_n are "
            "left out. The best constant does not need them."
        )
        return [*super().notes(), void]

    def certificate(self) -> Document:
        return (self.boxed or self.bound).certificate(self.constant)


def every_dimension(
    distribution: laws.Distribution, order: int, constant: exact.fmpq | None, seed: int
) -> EveryDimension:
    return EveryDimension(distribution, order, constant, lambda dim: At(distribution, dim, order, constant, None, seed))


def settings(request: Request) -> Sequence[At | EveryDimension]:
    tensor = None if request.tensor is None else inputs.read_tensor(request.tensor, request)
    if tensor is not None:
        if request.dim not in (None, tensor.dim) or request.order not in (None, tensor.order):
            raise InputError(f"the tensor has d={tensor.dim} and order {tensor.order}, unlike --dim and --order")
        request = replace(request, dim=tensor.dim, order=tensor.order)
    constant = None if request.constant is None else exact.rational(request.constant)
    instances = tensor_laws(request, given=constant is not None)
    distribution, _, order = instances[0]
    if request.dim == EVERY:
        return [every_dimension(distribution, order, constant, request.seed)]
    if isinstance(request.dim, tuple):
        table = laws.Table()
        return [At(distribution, dim, order, constant, tensor, request.seed, table) for dim in request.dim]
    if len(instances) > 1:
        # Among the default instances, one is in a high dimension.
        instances.append(LawAndShape(inputs.read_law("exponential"), dim=100, order=4))
    return [At(*instance, constant, tensor, request.seed) for instance in instances]


STATEMENT = paper = LawStatement(
    id="prop_4_7",
    title="Proposition 4.7",
    says="The second moment of a measurement is at least C^d times the tensor's squared norm.",
    latex=r"\mathbb{E}\left[\langle T,X^{\otimes\ell}\rangle^2\right]\ge C(\mathcal{D},\ell)^d\,\|T\|_F^2",
    hypotheses=(
        wording.LOG_CONCAVE,
        wording.INDEPENDENT_ENTRIES,
        "T has order ℓ and finite symmetric rank; that is, it is symmetric.",
        "C is the constant of (35), which depends only on ℓ and the law's moments.",
    ),
    computed="For eight choices of a law, d and ℓ, the second moment is written as a quadratic form in T, with "
    "rational coefficients. The form less C^d·‖T‖² is shown exactly to be positive semidefinite, which covers every "
    "symmetric tensor. Displays (22) to (34) are evaluated on sample tensors.",
    uses=("prop_5_1", "prop_5_2", "lemma_5_3"),
    request=Request,
    settings=settings,
    certifies=True,
    own_options=OWN_OPTIONS,
    export=dimension_table.EXPORT,
    exact_only=("sharp", "sharp_formula"),
    rational_only=("sharp_formula",),
    density_only=("eq_23", "eq_24", "eq_31_33", "eq_34", "eq_35", "sharp_formula"),
)
SAMPLES = "seeded tensors in at most 3 coordinates, entry by entry"


def papers_constant(request: Request) -> bool:
    return request.constant is None


def shows_steps(request: Request) -> bool:
    return papers_constant(request) and isinstance(request.dim, int | None)


def in_listed_dimensions(request: Request) -> bool:
    return papers_constant(request) and request.dim != EVERY


def speaks_of_every_dimension(request: Request) -> bool:
    """So does the audit, on the laws of its default instances."""
    names_an_instance = request.has_law or request.dim or request.order or request.tensor is not None
    return request.dim == EVERY or (papers_constant(request) and not names_an_instance)


def may_have_formula(request: Request) -> bool:
    return request.dim == EVERY and (request.order or DEFAULT_SIZE) <= limits.FORMULA_ORDER


def given_constant(request: Request) -> bool:
    return request.constant is not None


@paper.decided("E⟨T, X^⊗ℓ⟩² ≥ C^d·‖T‖².", role=Role.RESULT, when=papers_constant)
def bound(at: At | EveryDimension) -> Finding:
    return at.holds_with_papers()


@paper.decided("E⟨T, X^⊗ℓ⟩² ≥ c·‖T‖² for the given c.", users_own=True, role=Role.RESULT, when=given_constant)
def constant(at: At | EveryDimension) -> Finding:
    return at.holds_with_given(at.constant)


@paper.checked(
    "A sum of powers has the entries Σ λ_i·v_i(i_1)⋯v_i(i_ℓ).", SAMPLES, equations=(22, 25), when=shows_steps
)
def eq_22(at: At) -> Iterator[Comparison]:
    for s in at.samples:
        yield compare(s.dense == examples.dense.expand(s.tensor), **s.witness)


@paper.checked("A measurement is Σ Θ_α·P_α(X).", SAMPLES, when=shows_steps)
def eq_23(at: At) -> Iterator[Comparison]:
    for s in at.samples:
        terms = (s.theta[a] / s.h[a] * c * tensors.monomial(s.x, b) for a in s.p for b, c in s.p[a].items())
        yield compare(sum(terms) == s.network(s.x), x=s.x, **s.witness)


@paper.checked("The second moment is Σ Θ_α², at least the part with |α| = ℓ.", SAMPLES, when=shows_steps)
def eq_24(at: At) -> Iterator[Comparison]:
    for s in at.samples:
        squares = {alpha: theta**2 / s.h[alpha] for alpha, theta in s.theta.items()}
        yield compare(s.second_moment == sum(squares.values()) >= sum(squares[alpha] for alpha in s.top), **s.witness)


@paper.checked("A measurement is Σ T_I·X_I.", SAMPLES, when=shows_steps)
def eq_26(at: At) -> Iterator[Comparison]:
    for s in at.samples:
        yield compare(s.network(s.x) == examples.dense.inner(s.dense, examples.dense.power(s.x, at.order)), **s.witness)


@paper.checked(
    "T_I depends only on the counts β_I, which sum to ℓ.",
    SAMPLES,
    when=shows_steps,
    note="(27) lacks the braces of the set whose size it takes.",
)
def eq_27_28(at: At) -> Iterator[Comparison]:
    for s in at.samples:
        for index, entry in s.dense.items():
            beta = tuple(sum(i == j for i in index) for j in range(s.dim))
            yield compare(sum(beta) == at.order and entry == s.T(beta), index=index, **s.witness)


@paper.checked("N_α = ℓ!/∏ α_j! indices have β_I = α.", "every α in at most 3 coordinates", when=shows_steps)
def eq_30(at: At) -> Iterator[Comparison]:
    s = at.samples[0]
    for alpha, count in Counter(tensors.exponent_of(index, s.dim) for index in s.dense).items():
        yield compare(count == tensors.multinomial(alpha), alpha=alpha)


@paper.checked("Θ_α = N_α·T_α·∏ √(D_(α_j)/D_(α_j−1)) when |α| = ℓ.", SAMPLES, when=shows_steps)
def eq_31_33(at: At) -> Iterator[Comparison]:
    for s in at.samples:
        for alpha in s.top:
            total = sum(entry for index, entry in s.dense.items() if tensors.exponent_of(index, s.dim) == alpha)
            yield compare(s.theta[alpha] / s.h[alpha] == total == tensors.multinomial(alpha) * s.T(alpha), **s.witness)


@paper.checked(
    "The second moment is at least Σ N_α²·h_α·T_α², and that at least Ξ·Σ N_α²·T_α².", SAMPLES, when=shows_steps
)
def eq_34(at: At) -> Iterator[Comparison]:
    for s in at.samples:
        squares = {alpha: (tensors.multinomial(alpha) * s.T(alpha)) ** 2 for alpha in s.top}
        middle = sum(s.h[alpha] * square for alpha, square in squares.items())
        yield compare(s.second_moment >= middle >= at.bound.paper_base**s.dim * sum(squares.values()), **s.witness)


@paper.proved("C = min D_i/max(max D_i, 1) is positive, and at most each D_i/D_(i−1).", "every i ≤ ℓ", when=shows_steps)
def eq_35(at: At) -> Iterator[Comparison]:
    D = [laws.hankel_determinant(at.family.moments, i) for i in range(at.order + 1)]
    yield compare(0 < min(D) / max(max(D), 1) == at.bound.paper_base <= min(at.family.norms), hankel=D)


@paper.checked("‖T‖² = Σ N_α·T_α².", SAMPLES, when=shows_steps)
def frobenius_norm(at: At) -> Iterator[Comparison]:
    for s in at.samples:
        yield compare(examples.dense.inner(s.dense, s.dense) == s.tensor.norm_squared(), **s.witness)


@paper.decided(
    "E⟨T, X^⊗ℓ⟩² ≥ B·‖T‖² with B = min ℓ!·∏ h_p/p! over partitions of ℓ, which does not depend on d.",
    role=Role.EXTRA,
    when=in_listed_dimensions,
)
def dimension_free(at: At) -> Finding:
    return at.holds_with_own(at.bound.dimension_free_constant)


@paper.proved(
    "The best second-moment constant is found to 12 digits, or exactly.",
    "every symmetric tensor, and one that attains the upper end",
    role=Role.EXTRA,
    when=in_listed_dimensions,
)
def sharp(at: At) -> Iterator[Comparison]:
    least = at.bound.sharp
    attained = at.bound.evaluate(least.index, least.vector)
    yield compare(least.lower <= attained.second_moment / attained.norm_squared <= least.upper, vector=least.vector)
    enclosure = at.boxed or least
    yield compare((enclosure.upper - enclosure.lower) * 10**12 <= enclosure.upper)


@paper.decided(
    "The best constant for every d at once is B, unless the law is centred and skew; then ℓ blocks give it.",
    role=Role.EXTRA,
    when=speaks_of_every_dimension,
)
def infimum(at: At | EveryDimension) -> Finding:
    every = at if isinstance(at, EveryDimension) else every_dimension(at.distribution, at.order, None, at.seed)
    return every.infimum_is_found()


@paper.decided(
    "From some d on, the best constant is the least positive root of one polynomial in x and d.",
    role=Role.EXTRA,
    when=may_have_formula,
)
def sharp_formula(at: EveryDimension) -> Finding:
    return at.formula_is_found()
