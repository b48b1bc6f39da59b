"""Expectations of polynomials in independent coordinates, and expansions in the orthogonal polynomials."""

import math
from collections import defaultdict
from collections.abc import Sequence
from itertools import product

from flint import fmpq

from verify.clock import checkpoint
from verify.maths.laws.polynomials import OrthogonalFamily
from verify.maths.tensors.indices import Alpha
from verify.maths.tensors.symmetric import Polynomial


def expect_product(moments: Sequence[fmpq], left: Polynomial, right: Polynomial) -> fmpq:
    """E[left(X)·right(X)] from the definition, one pair of monomials at a time."""
    # Like terms are collected first, as a product of moments costs much more than one of coefficients.
    collected: Polynomial = defaultdict(int)
    for alpha, a in left.items():
        for beta, b in right.items():
            collected[tuple(i + j for i, j in zip(alpha, beta, strict=True))] += a * b
    terms = (coefficient * math.prod(moments[n] for n in powers) for powers, coefficient in collected.items())
    return sum(terms, fmpq(0))


def product_polynomial(family: OrthogonalFamily, alpha: Alpha) -> Polynomial:
    """p_α(x) = ∏ p_{α_j}(x_j), multiplied out."""
    factors = [_nonzero_terms(family.monic(degree)) for degree in alpha]
    polynomial: Polynomial = {}
    for terms in product(*factors):
        exponents = tuple(power for power, _ in terms)
        polynomial[exponents] = math.prod(coefficient for _, coefficient in terms)
    return polynomial


def _nonzero_terms(coefficients: Sequence[fmpq]) -> list[tuple[int, fmpq]]:
    return [(power, coefficient) for power, coefficient in enumerate(coefficients) if coefficient]


def product_norm(family: OrthogonalFamily, alpha: Alpha) -> fmpq:
    """h_α = ∏ h_{α_j}."""
    return math.prod((family.norms[degree] for degree in alpha if degree), start=fmpq(1))


def orthogonal_expansion(family: OrthogonalFamily, polynomial: Polynomial) -> Polynomial:
    """The c_α with polynomial = Σ c_α·p_α. The paper's Θ_α is c_α·√h_α."""
    # x^k = p_k + Σ c·p_n over n < k, applied to one coordinate at a time so that terms cancel early.
    expansion: Polynomial = defaultdict(int, polynomial)
    used_coordinates = {j for alpha in polynomial for j, power in enumerate(alpha) if power}
    for j in used_coordinates:
        checkpoint()
        to_rewrite = [(alpha, coefficient) for alpha, coefficient in expansion.items() if alpha[j] and coefficient]
        for alpha, coefficient in to_rewrite:
            for degree, factor in family.lower_terms[alpha[j]]:
                lowered = (*alpha[:j], degree, *alpha[j + 1 :])
                expansion[lowered] += coefficient * factor
    return {alpha: value for alpha, value in expansion.items() if value}


def second_moment(family: OrthogonalFamily, polynomial: Polynomial) -> fmpq:
    """E[f(X)²], in time linear in the number of terms of f."""
    expansion = orthogonal_expansion(family, polynomial)
    return sum((value * value * product_norm(family, alpha) for alpha, value in expansion.items()), start=fmpq(0))
