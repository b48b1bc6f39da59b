"""The quantities of the proof of Proposition 4.7, from their definitions. The paper's Θ_α is `theta[α]`/√h_α."""

from collections import Counter

from verify.maths.laws.expectation import expect_product, product_norm, product_polynomial
from verify.maths.laws.polynomials import OrthogonalFamily
from verify.maths.tensors.indices import Alpha, exponent_of, exponents
from verify.maths.tensors.symmetric import Network, Polynomial
from verify.statements.examples import dense


class WorkedExample:
    """One tensor, and a point `x` at which to evaluate it.

    `f` is the polynomial ⟨T, X^⊗ℓ⟩, and `top` lists the α with |α| = ℓ. For each α with |α| ≤ ℓ, `p` holds the product
    p_α of monic orthogonal polynomials, `h` holds E[p_α²], and `theta` holds E[f·p_α].
    """

    def __init__(self, family: OrthogonalFamily, network: Network, x: tuple[int, ...]) -> None:
        self.network = network
        self.x = x
        self.dim = network.dim
        self.dense = dense.sum_of_powers(network)
        self.tensor = network.tensor()
        self.f: Polynomial = Counter()
        for index, entry in self.dense.items():
            self.f[exponent_of(index, self.dim)] += entry
        self.second_moment = expect_product(family.moments, self.f, self.f)
        self.top = exponents(self.dim, network.order)
        lower = [alpha for degree in range(network.order) for alpha in exponents(self.dim, degree)]
        self.p = {alpha: product_polynomial(family, alpha) for alpha in lower + self.top}
        self.h = {alpha: product_norm(family, alpha) for alpha in self.p}
        self.theta = {alpha: expect_product(family.moments, self.f, p) for alpha, p in self.p.items()}
        self.witness = {"network": network.to_json()}

    def T(self, alpha: Alpha) -> int:
        return self.tensor.entries.get(alpha, 0)
