"""Proposition 5.2: the products P_α are a basis of L². Only its polynomial part is a finite computation."""

from __future__ import annotations

import random
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

from verify import limits
from verify.maths import laws, tensors
from verify.results import Document, Role
from verify.statements.declaring import wording
from verify.statements.declaring.claims import Comparison, compare
from verify.statements.declaring.laws import LawStatement, TensorLaw, TensorLawOptions, tensor_laws


@dataclass(frozen=True, kw_only=True)
class Request(TensorLawOptions):
    seed: int = 0


@dataclass
class At(TensorLaw):
    seed: int

    def __post_init__(self) -> None:
        limits.require_at_most(self.order, limits.DETERMINANT_DEGREE, "the order")
        if self.value_count is not None:
            self.order = self.last_degree()
            self.family = self.family.up_to(self.order)

    def values(self) -> Document:
        return self.tolerance


STATEMENT = paper = LawStatement(
    id="prop_5_2",
    title="Proposition 5.2",
    says="The products P_α are an orthonormal basis of the square-integrable functions.",
    latex=r"f=\sum_{\alpha}\Theta_\alpha P_\alpha,\qquad \mathbb{E}[f(X)^2]=\sum_{\alpha}\Theta_\alpha^2"
    r"\quad\text{for all } f\in L^2(\mathcal{D}^{\otimes d})",
    hypotheses=(
        wording.LOG_CONCAVE,
        "The P_α are the products of Proposition 5.1, and the measure is the product of d copies of the law.",
    ),
    computed="Completeness is cited, and is not proved here. For seven laws, the expansion and Parseval's identity "
    "are computed exactly for polynomials, which is all that Proposition 4.7 uses.",
    uses=("prop_5_1",),
    request=Request,
    settings=lambda request: [At(*instance, request.seed) for instance in tensor_laws(request)],
)
POLYNOMIALS = "every polynomial whose degree in each coordinate is at most the order"

paper.assumed(
    "completeness",
    "For a log-concave law, the P_α span a dense subspace of L².",
    "folklore, for which the paper cites [Arg12]",
    note="The proof of Proposition 4.7 uses only the polynomial part.",
    role=Role.RESULT,
)


@paper.proved("A polynomial is the sum of its terms Θ_α·P_α.", POLYNOMIALS)
def polynomial_basis(at: At) -> Iterator[Comparison]:
    monic = [at.family.monic(n) for n in range(at.order + 1)]
    for k, power in product(range(at.order + 1), repeat=2):
        terms = (at.family.projections[k][n] / at.family.norms[n] * monic[n][power] for n in range(power, at.order + 1))
        yield compare(sum(terms) == int(power == k), k=k, power=power)


@paper.proved("E[f²] = Σ Θ_α² for a polynomial f.", POLYNOMIALS)
def parseval(at: At) -> Iterator[Comparison]:
    for (i, left), (j, right) in product(enumerate(at.family.projections), repeat=2):
        from_coefficients = sum(a * b / h for a, b, h in zip(left, right, at.family.norms))
        yield compare(from_coefficients == at.family.moments[i + j], i=i, j=j)


@paper.checked("E[f²] = Σ Θ_α² in several coordinates.", "seeded polynomials in at most 3 coordinates, multiplied out")
def parseval_multiplied_out(at: At) -> Iterator[Comparison]:
    generator = random.Random(at.seed)
    dim = min(at.dim, 3)
    degree = min(at.order, 4)
    terms = 6
    for _ in range(3):
        alphas = [tuple(generator.randint(0, degree) for _ in range(dim)) for _ in range(terms)]
        f = dict(zip(alphas, tensors.random_vector(generator, terms)))
        yield compare(laws.expect_product(at.family.moments, f, f) == laws.second_moment(at.family, f), f=[*f.items()])
