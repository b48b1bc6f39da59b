"""Lemma 5.3: a monomial of degree ℓ meets only one of the P_α with |α| = ℓ."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, product

from verify import exact, limits
from verify.maths import laws, tensors
from verify.results import Document, Role
from verify.statements.declaring import wording
from verify.statements.declaring.claims import Comparison, compare
from verify.statements.declaring.laws import LawStatement, TensorLaw, TensorLawOptions, tensor_laws

# Pairs (α, β) are multiplied out in as many coordinates as give at most this many exponents.
MOST_EXPONENTS = 21


@dataclass
class At(TensorLaw):
    def __post_init__(self) -> None:
        limits.require_at_most(self.order, limits.DETERMINANT_DEGREE, "the order")
        numbers = tensors.entry_count(self.dim, self.order) * (self.dim + 1)
        limits.require_at_most(numbers, limits.LISTED_NUMBERS, "the count of numbers in the coefficient table")
        self.require_many_values(self.value_count)

    @cached_property
    def ratios(self) -> list[exact.fmpq]:
        """D_n/D_(n−1), from the determinants."""
        determinants = [laws.hankel_determinant(self.family.moments, n) for n in range(-1, self.order + 1)]
        return [above / below for below, above in pairwise(determinants)]

    @cached_property
    def table(self) -> dict[tuple[tensors.Alpha, tensors.Alpha], exact.fmpq]:
        """E[X^β·p_α(X)] for each (α, β) in a few coordinates, with p_α multiplied out."""
        alphas = tensors.exponents(tensors.largest_dimension(self.dim, self.order, MOST_EXPONENTS), self.order)
        products = {alpha: laws.product_polynomial(self.family, alpha) for alpha in alphas}
        return {(a, b): laws.expect_product(self.family.moments, {b: 1}, products[a]) for a in alphas for b in alphas}

    def values(self) -> Document:
        alphas = tensors.exponents(self.dim, self.order)
        return {"coefficients": [{"alpha": a, "squared": self._squared(a)} for a in alphas]} | self.tolerance

    def _squared(self, alpha: tensors.Alpha) -> exact.fmpq | str:
        if self.in_box is None:
            return laws.product_norm(self.family, alpha)
        return self.in_box.box.text(self.in_box.product_norm(alpha))


STATEMENT = paper = LawStatement(
    id="lemma_5_3",
    title="Lemma 5.3",
    says="Among the P_α with |α| = ℓ, a monomial of degree ℓ is orthogonal to all but its own.",
    latex=r"\mathbb{E}[X_{\mathcal{I}}P_\alpha(X)]=\mathbf{1}\{\beta_{\mathcal{I}}=\alpha\}"
    r"\prod_{j=1}^{d}\sqrt{\frac{D_{\alpha_j}}{D_{\alpha_j-1}}}",
    hypotheses=(
        wording.LOG_CONCAVE,
        wording.INDEPENDENT_ENTRIES,
        "I is a list of ℓ indices, and β_I counts how often each occurs, as in (27).",
        "The entries of α sum to ℓ, and D_(−1) = 1.",
    ),
    computed="For seven laws, each at one size, the expectations E[X^k·P_n] with k ≤ n ≤ ℓ are computed exactly. By "
    "(29) they decide every pair (α, β). The pairs are also multiplied out in a few coordinates.",
    uses=("prop_5_1",),
    request=TensorLawOptions,
    settings=lambda request: [At(*instance) for instance in tensor_laws(request)],
)
MULTIPLIED_OUT = f"all pairs (α, β) in as many coordinates as give at most {MOST_EXPONENTS} exponents, multiplied out"


@paper.proved("E[X^β·P_α] = 1{β = α}·∏ √(D_(α_j)/D_(α_j−1)).", "all pairs (α, β), zeros included", role=Role.RESULT)
def coefficients(at: At) -> Iterator[Comparison]:
    # If β ≠ α then some β_j < α_j, so these factors of (29) decide every pair.
    for n in range(at.order + 1):
        *lower, top = (at.family.projections[k][n] for k in range(n + 1))
        yield compare(not any(lower) and top > 0 and top**2 / at.family.norms[n] == at.ratios[n], n=n)


@paper.checked("The lemma, pair by pair.", MULTIPLIED_OUT)
def every_pair(at: At) -> Iterator[Comparison]:
    for (alpha, beta), value in at.table.items():
        square = math.prod(at.ratios[n] for n in alpha) if alpha == beta else 0
        yield compare(value >= 0 and value**2 / laws.product_norm(at.family, alpha) == square, alpha=alpha, beta=beta)


@paper.checked("The expectation factors over the coordinates.", MULTIPLIED_OUT)
def eq_29(at: At) -> Iterator[Comparison]:
    for (alpha, beta), value in at.table.items():
        factors = [at.family.projections[k][n] for k, n in zip(beta, alpha)]
        yield compare(value == math.prod(factors), alpha=alpha, beta=beta)


@paper.checked(
    "If β ≠ α have the same sum, then β_j < α_j for some j.", "all pairs with d ≤ 3 and ℓ ≤ 4", takes_instance=False
)
def some_exponent_is_lower() -> Iterator[Comparison]:
    for dim, order in product(range(1, 4), range(1, 5)):
        for alpha, beta in product(tensors.exponents(dim, order), repeat=2):
            yield compare(any(b < a for a, b in zip(alpha, beta)) == (alpha != beta), alpha=alpha, beta=beta)
