"""Slow second routes, straight from the definitions. They share no algorithm with the package."""

import math
from fractions import Fraction
from functools import cache
from itertools import combinations, combinations_with_replacement

import numpy as np
from flint import fmpq, fmpq_mat

from verify import inputs


@cache
def alphas(dim, order):
    return [tuple(index.count(j) for j in range(dim)) for index in combinations_with_replacement(range(dim), order)]


def multinomial(alpha):
    return math.factorial(sum(alpha)) // math.prod(map(math.factorial, alpha))


def law_moments(instance, top):
    """The package's moment formulas are themselves tested against quadrature."""
    listed = instance["moments"] if "moments" in instance else inputs.read_law(instance["law"]).moments(top)
    return [Fraction(str(moment)) for moment in listed]


def gram_entry(m, alpha, beta):
    return multinomial(alpha) * multinomial(beta) * math.prod(m[a + b] for a, b in zip(alpha, beta))


def is_semidefinite(rows):
    rows = [list(map(Fraction, row)) for row in rows]
    for k, pivot_row in enumerate(rows):
        if pivot_row[k] < 0 or (pivot_row[k] == 0 and any(pivot_row)):
            return False
        for row in rows[k + 1 :] if pivot_row[k] else ():
            factor = row[k] / pivot_row[k]
            row[:] = [a - factor * b for a, b in zip(row, pivot_row)]
    return True


@cache
def bound_holds(m, dim, order, constant):
    """Whether G − cW is positive semidefinite, on the whole pencil."""
    basis = alphas(dim, order)
    return is_semidefinite([[gram_entry(m, a, b) - (a == b) * constant * multinomial(a) for b in basis] for a in basis])


def both_sides(m, witness):
    entries = {tuple(entry["alpha"]): Fraction(entry["value"]) for entry in witness["entries"]}
    moment = sum(gram_entry(m, a, b) * x * y for a, x in entries.items() for b, y in entries.items())
    return moment, sum(multinomial(a) * x * x for a, x in entries.items())


def gram_schmidt(m, degree):
    """The monic orthogonal polynomials and their squared norms."""

    def pair(p, q):
        return sum(a * b * m[i + j] for i, a in enumerate(p) for j, b in enumerate(q))

    family = []
    for n in range(degree + 1):
        p = [Fraction(0)] * n + [Fraction(1)]
        for q in family:
            factor = pair(p, q) / pair(q, q)
            p = [a - factor * b for a, b in zip(p, q + [0] * n)]
        family.append(p)
    return family, [pair(p, p) for p in family]


def monomial(vector, alpha):
    return math.prod(entry**power for entry, power in zip(vector, alpha))


def measurement_rank(rows, order):
    rows = [[fmpq(entry.numerator, entry.denominator) for entry in row] for row in rows]
    return fmpq_mat([[monomial(row, alpha) for alpha in alphas(len(row), order)] for row in rows]).rank()


def subset_distance(rows, order, first, second):
    """‖Σ v^⊗ℓ − Σ w^⊗ℓ‖², from the entries of the two tensors."""
    basis = alphas(len(rows[0]), order)
    entries = (sum(monomial(rows[i], a) for i in first) - sum(monomial(rows[i], a) for i in second) for a in basis)
    return sum(multinomial(a) * entry**2 for a, entry in zip(basis, entries))


def least_distance(rows, order, rank):
    basis = alphas(len(rows[0]), order)
    powers = np.array([[monomial(row, a) for a in basis] for row in rows], dtype=np.int64)
    tensors = np.array([powers[list(subset)].sum(axis=0) for subset in combinations(range(len(rows)), rank)])
    inner = tensors * np.array([multinomial(a) for a in basis]) @ tensors.T
    distances = inner.diagonal()[:, None] + inner.diagonal() - 2 * inner
    return int(distances[np.triu_indices(len(tensors), 1)].min())


def complement_property(rows):
    def spans(side):
        return bool(side) and measurement_rank(side, 1) == len(rows[0])

    splits = ([bool(mask >> i & 1) for i in range(len(rows))] for mask in range(2 ** (len(rows) - 1)))
    return all(
        any(spans([row for row, s in zip(rows, split) if s == side]) for side in (True, False)) for split in splits
    )


def identifies(rows, order, rank):
    """For the cases that have a criterion; None for the others."""
    dim = len(rows[0])
    if order == 1 or (rank == 1 and order % 2):
        return measurement_rank(rows, 1) == dim
    if rank == 1:
        return complement_property(rows)
    if dim == 2:
        directions = {Fraction(a) / b if b else None for a, b in rows if a or b}
        return len(directions) >= min(order + 1, 2 * rank + (order % 2 == 0))
    return True if measurement_rank(rows, order) == len(alphas(dim, order)) else None
