"""Theorem 2.5 and Section 7: with too few samples every estimator errs, by Fano's inequality. See proofs/thm_2_5.md."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import combinations, product
from typing import Any

from verify import exact
from verify.errors import InputError
from verify.maths import identify, packing, tensors
from verify.results import Cause, Document, Finding, Role, Severity, Verdict
from verify.statements import examples
from verify.statements.declaring import wording
from verify.statements.declaring.claims import Comparison, Setting, Statement, compare
from verify.statements.declaring.errata import Counterexample


@dataclass(frozen=True, kw_only=True)
class Request:
    dim: int = 1_000_000
    order: int = 101
    rank: int = 1_000
    bound: int = 10
    risk: Fraction = Fraction(1, 2)
    samples: int | None = None


class At(Setting):
    def __init__(self, request: Request) -> None:
        if request.risk >= 1:
            raise InputError("--risk must be below 1: from there on the theorem is false as printed (see errata)")
        self.request = request
        self.risk = exact.rational(request.risk)
        sizes = (request.dim, request.order, request.rank)
        self.log_size = partial(packing.fano.log_packing_size, *sizes)
        log_split_size = partial(packing.fano.log_split_size, *sizes)
        capacity = partial(packing.fano.label_capacity, *sizes, request.bound)
        # These two only propose an N. `every_estimator_errs` decides, from sizes that it is given afresh.
        self.too_few = packing.fano.too_few_samples(self.log_size, capacity, self.risk)
        self.too_few_split = packing.fano.too_few_samples(log_split_size, capacity, self.risk)
        # The upper bound needs more values than ℓ. Where B gives too few, it is stated at B = ℓ.
        self.wide_bound = request.bound if 2 * request.bound + 1 > request.order else request.order
        self.failure = identify.FailureBound.for_integers(*sizes, self.wide_bound)
        self.enough = self.failure.least_samples(request.risk)

    @property
    def instance(self) -> Document:
        return {key: value for key, value in vars(self.request).items() if value is not None}

    @property
    def label(self) -> str:
        at = self.request
        return f"d={at.dim}, order {at.order}, r={at.rank}, B={at.bound}, δ={at.risk}"

    def every_estimator_errs(self, too_few: int, log_size: Callable[[], Any]) -> Finding:
        """Fano's inequality at the N that was asked for, or else at `too_few`. `log_size` gives log|Ψ| as a ball."""
        if too_few == 0:
            return _out_of_reach("Fano's bound does not reach even one sample; it needs a larger d or a smaller δ")
        samples = self.request.samples or too_few
        if samples > too_few:
            return _out_of_reach(f"Fano's bound reaches N = {too_few:,}, and not N = {samples:,}")
        label_values = 3 * self.request.rank * (self.request.bound * self.request.dim) ** self.request.order

        def margin() -> Any:
            """Nonnegative exactly when 1 − (N·log(label_values) + log 2)/log|Ψ| ≥ δ and log|Ψ| > 0."""
            return (1 - self.risk) * log_size() - samples * exact.balls.log(label_values) - exact.balls.log(2)

        if exact.balls.floor_of(margin) < 0:
            return _out_of_reach(f"Fano's inequality could not be confirmed at N = {samples:,}")
        return Finding(Verdict.PROVED, f"any estimator, integer inputs, N ≤ {samples:,}")

    def values(self) -> Document:
        return {
            "too_few_samples": self.too_few,
            "too_few_samples_sharper": self.too_few_split,
            "sufficient_integer": self.enough,
            "sufficient_integer_bound": self.wide_bound,
            "log_size_lower": max(exact.balls.decimal_below(self.log_size(), 3), exact.fmpq(0)),
            "enumerated": [model.summary() for model in examples.tiny_models()],
        }

    def notes(self) -> list[str]:
        return [
            "This theorem is about integer inputs and Theorem 2.1 about densities: neither is the other's converse."
        ]


def _out_of_reach(reason: str) -> Finding:
    return Finding(Verdict.UNDECIDED, reason, cause=Cause.OUT_OF_REACH)


STATEMENT = paper = Statement(
    id="thm_2_5",
    title="Theorem 2.5",
    says="With fewer than about d·r^0.98 integer samples, up to logarithms, every estimator errs.",
    latex=r"\inf_{\hat T}\mathbb{P}[\hat T\ne T^*]\ge\delta\quad\text{if}\quad "
    r"N=O\left(\frac{dr^{0.98}}{\log r+\ell\log(Bd)}\right)",
    hypotheses=(
        *wording.PACKING_SIZES,
        "T* is uniform on the set Ψ of Proposition 2.4, and independent of the inputs.",
        "The N inputs are independent. Their entries are independent draws from any one law on the integers in [−B, "
        "B], where B > 0 is a large constant that may depend on d and r.",
        "The labels Y_i = ⟨T*, X_i^⊗ℓ⟩ have no noise, and the estimator, which may be randomised, sees only the "
        "inputs and the labels.",
        "0 < δ < 1, and N = O(d·r^0.98/(log r + ℓ·log(Bd))), with a constant that depends on δ. The paper allows any "
        "δ > 0.",
    ),
    computed="At d = 10^6, ℓ = 101, r = 1000, B = 10 and δ = 1/2, Fano's inequality is evaluated with rigorous error "
    "bounds at the largest N that it allows. Displays (42) to (46) are evaluated on four tiny experiments whose whole "
    "joint law is listed.",
    uses=("prop_2_4",),
    needs_its_uses=True,
    request=Request,
    settings=lambda request: [At(request)],
)
TINY = "the whole joint law of four tiny experiments, with exact entropies"


@paper.decided(
    "With T* uniform on the Ψ of a code of ½·exp(dε²/2) vectors, and any law on the integers in [−B, B], every "
    "estimator errs with probability at least δ, for every N up to the stated one.",
    role=Role.RESULT,
)
def lower_bound(at: At) -> Finding:
    dim, order, rank = at.request.dim, at.request.order, at.request.rank

    def log_size() -> Any:
        papers_cosine = 1 / exact.balls.ball(rank).root(100)
        separating_cosine = 1 / exact.balls.ball(2 * rank).root(order)
        cosine = papers_cosine.min(separating_cosine)
        vectors = exact.balls.exp(dim * cosine**2 / 2) / 2
        # C(n, r) ≥ (n/r)^r.
        return rank * exact.balls.log(vectors / rank)

    return at.every_estimator_errs(at.too_few, log_size)


@lower_bound.misprinted(
    "Theorem 2.5",
    position=(7, 3),
    severity=Severity.EDGE_CASE,
    printed="“for any δ > 0”, every estimator errs with probability at least δ",
    corrected="for any δ with 0 < δ < 1",
    effect="None for δ < 1, the only case of interest. The constant in O(·) depends on δ.",
    latex=(r"\delta>0", r"0<\delta<1"),
)
def a_constant_guess_is_sometimes_right() -> Counterexample:
    model = examples.TinyModel(packing.signs("++ +-"), order=101, rank=1, bound=1, samples=0)
    return Counterexample(
        "Take δ = 1. At every size, a constant guess is right with probability 1/|Ψ| > 0. Here Ψ has two tensors, "
        "and there are no samples.",
        (r"\inf_{\hat T}\mathbb{P}[\hat T\ne T^*]", model.best_error),
        r"\ge",
        (r"\delta", 1),
        {"delta": 1, "tensors": len(model.teachers), "error": model.best_error},
        text="inf P[T̂ ≠ T*] ≥ δ",
    )


@paper.checked(
    "‖X^⊗ℓ‖ = ‖X‖^ℓ ≤ (B√d)^ℓ.", "every input with d = 2, B = 2 and ℓ ≤ 3, entry by entry", takes_instance=False
)
def norm_of_an_input() -> Iterator[Comparison]:
    for x, order in product(product(range(-2, 3), repeat=2), (1, 2, 3)):
        power = examples.dense.power(x, order)
        yield compare(examples.dense.inner(power, power) == tensors.dot(x, x) ** order <= (2**2 * 2) ** order, x=x)


@paper.checked("|Y| ≤ r·(B√d)^ℓ, so d^(ℓ/2)·Y is an integer of size at most r·(Bd)^ℓ.", TINY, takes_instance=False)
def range_of_a_label() -> Iterator[Comparison]:
    for m in examples.tiny_models():
        largest = max(abs(label) for labels in m.labels for label in labels)
        yield compare(largest <= m.rank * (m.bound * m.dim) ** m.order, **m.instance)


@paper.checked("H(Y) ≤ N·log(2r·(Bd)^ℓ + 1) ≤ N·log(3r·(Bd)^ℓ).", TINY, takes_instance=False)
def eq_42() -> Iterator[Comparison]:
    for m in examples.tiny_models():
        largest = m.rank * (m.bound * m.dim) ** m.order
        yield compare(exact.balls.at_most(m.H("Y"), m.samples * exact.balls.log(2 * largest + 1)), **m.instance)
        yield compare(2 * largest + 1 <= 3 * largest, **m.instance)


@paper.checked("Fano: the best estimator's error is at least (H(T|X,Y) − 1)/log|Ψ|.", TINY, takes_instance=False)
def eq_43() -> Iterator[Comparison]:
    for m in examples.tiny_models():
        yield compare(exact.balls.at_most(m.fano_bound(), m.best_error), **m.instance)


@paper.checked("H(T,Y|X) = H(T|X,Y) + H(Y|X), and H(Y|X) ≤ H(Y).", TINY, takes_instance=False)
def eq_44() -> Iterator[Comparison]:
    for m in examples.tiny_models():
        yield compare(m.H("TY", "X") == m.H("T", "XY") + m.H("Y", "X"), **m.instance)
        yield compare(exact.balls.at_most(m.H("Y", "X"), m.H("Y")), **m.instance)


@paper.checked("H(T,Y|X) ≤ H(T|X,Y) + N·log(3r·(Bd)^ℓ).", TINY, takes_instance=False)
def eq_45() -> Iterator[Comparison]:
    for m in examples.tiny_models():
        capacity = packing.fano.label_capacity(m.dim, m.order, m.rank, m.bound)
        yield compare(exact.balls.at_most(m.H("TY", "X"), m.H("T", "XY").ball() + m.samples * capacity), **m.instance)


@paper.checked("H(T,Y|X) = H(Y|T,X) + H(T|X) = H(T) = log|Ψ|.", TINY, takes_instance=False)
def eq_46() -> Iterator[Comparison]:
    for m in examples.tiny_models():
        log_size = exact.balls.LogSum.of({len(m.teachers): 1})
        yield compare(m.H("TY", "X") == m.H("Y", "TX") + m.H("T", "X") == m.H("T") == log_size, **m.instance)


@paper.derived(
    "So the error is at least 1 − (N·(log 3r + ℓ·log(Bd)) + 1)/log|Ψ|.",
    "every N, r, ℓ, B and d, in symbols",
    only="the algebra, given Fano's inequality, (45) and (46)",
    note="The proof ends at δ − o(1), and the theorem states δ; a smaller constant in O(·) closes the gap.",
)
def combined() -> Iterator[Comparison]:
    S = exact.symbolic
    N, r, order, B, d, log_size = S.positive("N r order B d log_size")
    slack = S.nonnegative("slack")
    remaining_entropy = log_size - N * S.log(3 * r * (B * d) ** order) + slack  # by (45) and (46)
    printed = 1 - N * (S.log(3 * r) + order * S.log(B * d)) / log_size - 1 / log_size
    yield compare(S.at_most(printed, (remaining_entropy - 1) / log_size))


@paper.decided(
    "On a packing of 2^(r·(d−m)) tensors, every estimator errs with probability at least δ, for every N up to the "
    "stated one.",
    note="That is of order rd, up to logarithms, when m ≤ d/2. Here m is the least length at which r vectors of signs "
    "can have independent powers of order ℓ − 1.",
    role=Role.EXTRA,
)
def no_loss_in_the_exponent(at: At) -> Finding:
    dim, order, rank = at.request.dim, at.request.order, at.request.rank
    prefix = packing.independent_prefix(order, rank, dim)
    # On {±1}^m the monomials of degree ℓ − 1 are the products of ℓ − 1, ℓ − 3, … distinct coordinates.
    if prefix is None or sum(math.comb(prefix, degree) for degree in range(order - 1, -1, -2)) < rank:
        return _out_of_reach(f"no {rank:,} vectors of signs with independent powers were found in {dim:,} coordinates")
    free_signs = rank * (dim - prefix)
    return at.every_estimator_errs(at.too_few_split, lambda: free_signs * exact.balls.log(2))


@paper.decided(
    "With entries uniform on the integers in [−B, B], program (7) recovers every tensor of rank at most r but for a "
    "chance of at most δ, for every N from the stated one on.",
    note="That is of order rd at a fixed ℓ < 2B + 1. The written argument gives the bound at all sizes.",
    role=Role.EXTRA,
)
def upper_bound(at: At) -> Finding:
    if at.enough is None or not at.failure.is_at_most(at.enough, at.request.risk):
        return _out_of_reach("the bound on the chance of failure could not be confirmed")
    scope = f"uniform integer inputs with B = {at.wide_bound:,}, N ≥ {at.enough:,}"
    if at.wide_bound != at.request.bound:
        scope += f" (it gives no N for B = {at.request.bound:,}, as 2B + 1 ≤ ℓ)"
    return Finding(Verdict.PROVED, scope)


@paper.checked(
    "A design of uniform integers fails with probability at most Σ_{j<2rd} C(N, j)·ℓ^j·(ℓ/(2B + 1))^(N−j).",
    "exact failure rates at d = 2, rank 1, ℓ ≤ 3 and B ≤ 4, with up to 60 rows",
    role=Role.EXTRA,
    takes_instance=False,
)
def chance_of_failure() -> Iterator[Comparison]:
    for order, bound, samples in product((1, 2, 3), (2, 3, 4), (10, 20, 60)):
        failure = identify.FailureBound.for_integers(2, order, 1, bound)
        rate = failure_rate_in_the_plane(order, bound, samples)
        yield compare(rate <= failure.exactly(samples), order=order, bound=bound, samples=samples, rate=rate)


def failure_rate_in_the_plane(order: int, bound: int, samples: int) -> Any:
    """At rank 1 a design fails when its rows lie on one line through 0, or at an even order on two."""
    points = [point for point in product(range(-bound, bound + 1), repeat=2) if any(point)]
    lines = Counter(tuple(exact.primitive(point)) for point in points).values()
    # A line's size leaves out the zero row. There is one design that has no other.
    failing = 1 + sum((1 + size) ** samples - 1 for size in lines)
    if order % 2 == 0:
        for a, b in combinations(lines, 2):
            failing += (1 + a + b) ** samples - (1 + a) ** samples - (1 + b) ** samples + 1
    return exact.fmpq(failing, (len(points) + 1) ** samples)
