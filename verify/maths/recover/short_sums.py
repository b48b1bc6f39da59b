"""A short sum of rational powers by linear algebra alone, so that no order is too high for it.

The rows of a catalecticant of rank r span the powers of the r vectors, and multiplying by a variable acts on that
span with the vectors' entries as eigenvalues. This is done modulo a prime, and only proposes the directions.
"""

import random
from collections.abc import Iterator

import numpy as np
from flint import fmpz_mat, nmod_mat

from verify.clock import checkpoint
from verify.exact.arrays import ExactArray, as_flint, as_objects, primitive_rows
from verify.maths.fitting.rounding import with_weights
from verify.maths.recover.equations import Equations
from verify.maths.tensors.indices import multinomial
from verify.maths.tensors.symmetric import Network
from verify.numeric.forms import monomials, products

_MOST_ENTRIES = 2_000
# A direction is read from its residues if its entries have up to about 61·(d − 1)/d bits.
_PRIME = 2**61 - 1
_SPARE_ROWS = 10
_FURTHER_DEGREES = 3
_MOST_COLUMNS = 1_000


def by_catalecticant(equations: Equations) -> Network | None:
    """A network that meets every equation, if the rows determine a tensor whose catalecticant shows its terms."""
    if equations.order <= 2 or not any(equations.labels) or equations.entries > min(equations.count, _MOST_ENTRIES):
        return None
    entries = _tensor(equations)
    if entries is None:
        return None
    for degree, span in _spans(entries, equations.dim, equations.order):
        points = _points(span, equations.dim, degree)
        if points is not None:
            directions = primitive_rows(np.array(list(map(_shortest_lift, points)), dtype=object))
            return with_weights(directions, equations.vectors, equations.labels, equations.order)
    return None


def _modular(matrix: ExactArray) -> nmod_mat:
    checkpoint()
    return nmod_mat(as_flint(matrix), _PRIME)


def _kernel(matrix: ExactArray) -> ExactArray:
    """A basis, as rows."""
    basis, nullity = _modular(matrix).nullspace()
    columns = [[int(basis[i, j]) for i in range(basis.nrows())] for j in range(nullity)]
    return np.array(columns, dtype=object).reshape(nullity, basis.nrows())


def _tensor(equations: Equations) -> ExactArray | None:
    """Its entries up to a factor, in the order of `monomials`, if the rows leave just one."""
    alphas = monomials(equations.dim, equations.order)
    # Rows from all over the table are seldom dependent where the whole is not.
    chosen = random.Random(0).sample(range(equations.count), equations.count)
    for count in sorted({min(len(alphas) + _SPARE_ROWS, len(chosen)), min(2 * len(alphas), len(chosen))}):
        kernel = _kernel(np.array([_equation(equations, row, alphas) for row in chosen[:count]]))
        if len(kernel) <= 1:
            break
    if len(kernel) != 1 or kernel[0, -1] == 0:
        return None
    inverses = [pow(multinomial(alpha), -1, _PRIME) for alpha in map(tuple, alphas.tolist())]
    return np.asarray(kernel[0, :-1] * np.array(inverses, dtype=object) % _PRIME)


def _equation(equations: Equations, row: int, alphas: ExactArray) -> ExactArray:
    """The monomials of a row and then its label, both times the label's denominator."""
    checkpoint()
    label = equations.labels[row]
    values = np.full(len(alphas), int(label.q) % _PRIME, dtype=object)
    for entry, exponents in zip(equations.vectors[row].tolist(), alphas.T):
        powers = np.array([pow(entry, k, _PRIME) for k in range(equations.order + 1)], dtype=object)
        values *= powers[exponents]
    return np.append(values % _PRIME, int(label.p) % _PRIME).astype(np.int64)


def _spans(entries: ExactArray, dim: int, order: int) -> Iterator[tuple[int, ExactArray]]:
    """Degrees, each with rows that may be a basis of the span of the vectors' monomials of that degree."""
    degree = (order + 1) // 2
    forms = _kernel(entries[products(dim, order - degree, degree)])
    span = _kernel(forms)
    rank = len(span)
    yield degree, span
    # The forms vanish at the vectors, and so do their multiples.
    for lower in range(degree, degree + _FURTHER_DEGREES):
        columns = len(monomials(dim, lower + 1))
        if len(forms) == 0 or columns > _MOST_COLUMNS:
            return
        multiples = np.zeros((dim, len(forms), columns), dtype=object)
        for k, places in enumerate(products(dim, 1, lower)):
            multiples[k][:, places] = forms
        span = _kernel(multiples.reshape(-1, columns))
        if len(span) == rank:
            yield lower + 1, span
        forms = _kernel(span)


def _points(span: ExactArray, dim: int, degree: int) -> list[list[int]] | None:
    """The shift by the variable k is P·diag(entry k of each point)·Q, for one P and Q."""
    rank = len(span)
    generator = random.Random(0)
    shifts = [span[:, places] for places in products(dim, 1, degree - 1)]
    if not 0 < rank <= shifts[0].shape[1]:
        return None
    squaring = _modular(np.array([generator.choices(range(2**31), k=rank) for _ in range(shifts[0].shape[1])]))
    squares = [_modular(shift) * squaring for shift in shifts]
    zero = nmod_mat(rank, rank, _PRIME)
    divisor, mixture = (sum((square * generator.randrange(_PRIME) for square in squares), zero) for _ in range(2))
    if divisor.rank() < rank:
        return None
    quotient = mixture * divisor.inv()
    eigenvalues = [root for root, _ in quotient.charpoly().roots()]
    if len(eigenvalues) < rank:
        return None
    # A left eigenvector picks the monomials of one point from the span.
    first_columns = _modular(np.array([as_objects(square)[:, 0] for square in squares]))
    identity = _modular(np.identity(rank, dtype=int))
    points = []
    for eigenvalue in eigenvalues:
        checkpoint()
        eigenvectors, _ = (quotient - identity * eigenvalue).transpose().nullspace()
        point = as_objects(first_columns * eigenvectors)[:, 0].tolist()
        if not any(point):
            return None
        points.append(point)
    return points


def _shortest_lift(point: list[int]) -> list[int]:
    """A short integer vector that is parallel to the point modulo the prime."""
    pivot = next(k for k, entry in enumerate(point) if entry)
    inverse = pow(point[pivot], -1, _PRIME)
    lattice = [[_PRIME * (j == k) for j in range(len(point))] for k in range(len(point))]
    lattice[pivot] = [entry * inverse % _PRIME for entry in point]
    return list(map(int, fmpz_mat(lattice).lll().tolist()[0]))
