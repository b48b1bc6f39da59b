"""Expectations of polynomials in independent coordinates, and expansions in the orthogonal polynomials."""

import math
from collections import defaultdict
from collections.abc import Sequence
from itertools import product
from typing import Any

from flint import fmpq

from verify.clock import checkpoint
from verify.maths.laws.polynomials import OrthogonalFamily
from verify.maths.tensors.indices import Alpha
from verify.maths.tensors.symmetric import Polynomial


def expect_product(moments: Sequence[fmpq], left: Polynomial, right: Polynomial) -> fmpq:
    """E[left(X)·right(X)] from the definition, one pair of monomials at a time."""
    return sum(
        (
            a * b * math.prod(moments[i + j] for i, j in zip(alpha, beta, strict=True))
            for alpha, a in left.items()
            for beta, b in right.items()
        ),
        fmpq(0),
    )


def product_polynomial(family: OrthogonalFamily, alpha: Alpha) -> Polynomial:
    """p_α(x) = ∏ p_{α_j}(x_j), multiplied out."""
    factors = [[(power, c) for power, c in enumerate(family.monic(degree)) if c] for degree in alpha]
    return {tuple(power for power, _ in terms): math.prod(c for _, c in terms) for terms in product(*factors)}


def product_norm(family: OrthogonalFamily, alpha: Alpha) -> fmpq:
    """h_α = ∏ h_{α_j}."""
    return math.prod((family.norms[degree] for degree in alpha if degree), start=fmpq(1))


def orthogonal_expansion(family: OrthogonalFamily, polynomial: Polynomial) -> Polynomial:
    """The c_α with polynomial = Σ c_α·p_α. The paper's Θ_α is c_α·√h_α."""
    # x^k = p_k + Σ c·p_n over n < k, applied to one coordinate at a time so that terms cancel early.
    lower = [[(n, row[n] / family.norms[n]) for n in range(k) if row[n]] for k, row in enumerate(family.projections)]
    expansion: Polynomial = defaultdict(int, polynomial)
    for j in {j for alpha in polynomial for j, power in enumerate(alpha) if power}:
        checkpoint()
        for alpha, coefficient in [(alpha, value) for alpha, value in expansion.items() if alpha[j] and value]:
            for degree, factor in lower[alpha[j]]:
                expansion[(*alpha[:j], degree, *alpha[j + 1 :])] += coefficient * factor
    return {alpha: value for alpha, value in expansion.items() if value}


def pair_expansions(family: OrthogonalFamily, left: Polynomial, right: Polynomial) -> Any:
    """E[f·g] from the expansions of f and g."""
    return sum((c * right[alpha] * product_norm(family, alpha) for alpha, c in left.items() if alpha in right), fmpq(0))


def second_moment(family: OrthogonalFamily, polynomial: Polynomial) -> fmpq:
    """E[f(X)²], in time linear in the number of terms of f."""
    expansion = orthogonal_expansion(family, polynomial)
    return pair_expansions(family, expansion, expansion)
