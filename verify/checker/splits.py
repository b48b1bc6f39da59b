"""The complement property, modulo a prime: in every split of the rows, one side spans.

One side of a split has d of the first 2d − 1 rows, and spans unless these d are dependent. So the search for a bad
split need only start from each dependent set of d among those rows, and a generic design has none.
"""

from collections.abc import Iterator
from itertools import combinations, islice
from math import comb

from flint import nmod_mat, nmod_poly

from . import limits
from .designs import Vector
from .fields import require
from .flattenings import Rows, as_rows, from_rows, kernel

Forms = list[list[int]]  # linear forms, each as its values on the rows that are still to be placed
Subset = tuple[int, ...]

START_COST = 16  # a search from one dependent set costs about as much as this many steps of the whole search


def zero_minors(matrix: Rows, prime: int) -> Iterator[tuple[Subset, Subset]]:
    """The rows and the columns of each square minor that is zero.

    The minors on one set of columns are the coefficients of a polynomial, which serves only as a vector. Their sets of
    rows are sorted by the last row, so the smaller minors above a row come first; each is expanded along its last row.
    """
    smaller: dict[Subset, nmod_poly] = {(): nmod_poly([1], prime)}
    for size in range(1, len(matrix[0]) + 1):
        row_sets = sorted(combinations(range(len(matrix)), size), key=lambda rows: rows[::-1])
        minors = {columns: nmod_poly([], prime) for columns in combinations(range(len(matrix[0])), size)}
        for columns in minors:
            cofactors = [smaller[columns[:a] + columns[a + 1 :]] for a in range(size)]
            for last in range(size - 1, len(matrix)):
                above = comb(last, size - 1)
                expansion = nmod_poly([], prime)
                for column, cofactor in zip(columns, cofactors):
                    expansion = cofactor.truncate(above) * matrix[last][column] - expansion  # the signs alternate
                minors[columns] += expansion.left_shift(comb(last, size))
            values = minors[columns].coeffs()  # without the zeros at the end
            if len(values) < len(row_sets) or not all(values):
                yield from ((rows, columns) for n, rows in enumerate(row_sets) if not minors[columns][n])
        smaller = minors


def starting_sides(vectors: list[Vector], dim: int, prime: int) -> list[Subset]:
    """Sets of rows, of which one lies within a side of any bad split. The empty set always does."""
    leading = 2 * dim - 1
    reduced, rank = nmod_mat([list(vector) for vector in vectors[:leading]], prime).transpose().rref()
    if rank < dim or dim > limits.SPLIT_MINORS_DIMENSION:
        return [()]
    # In the basis of the pivots, a zero minor says that its vectors and the pivots outside its rows are dependent.
    coordinates = as_rows(reduced)
    pivots = [row.index(1) for row in coordinates]
    others = [j for j in range(leading) if j not in pivots]
    most = comb(leading, dim) // START_COST
    zeros = list(islice(zero_minors([[row[j] for j in others] for row in coordinates], prime), most + 1))
    if len(zeros) > most:
        return [()]
    return [
        (*(pivot for i, pivot in enumerate(pivots) if i not in rows), *(others[j] for j in columns))
        for rows, columns in zeros
    ]


def vanishing_on(forms: Forms, column: int, prime: int) -> Forms:
    """A basis of those combinations of the forms that are zero on this row."""
    pivot = next(form for form in forms if form[column])
    return [
        [(a * pivot[column] - b * form[column]) % prime for a, b in zip(form[column + 1 :], pivot[column + 1 :])]
        for form in forms
        if form is not pivot
    ]


def require_no_bad_split(start: Forms, whole: Forms, prime: int) -> None:
    """No split of the rows leaves a nonzero form of `start` that vanishes on one side, and any form on the other."""
    stack = [(start, whole)]
    while stack:
        first, second = stack.pop()
        # A row on which all forms of one side vanish can join that side at no cost.
        contested = (j for j in range(len(first[0])) if any(f[j] for f in first) and any(f[j] for f in second))
        column = next(contested, -1)
        require(column >= 0, "in some split of the rows neither side spans")
        choices = [(first, second)]
        if first != second:  # two sides that are alike need only one try
            choices.append((second, first))
        for taker, other in choices:
            if len(taker) > 1:
                stack.append((vanishing_on(taker, column, prime), [form[column + 1 :] for form in other]))


def require_complement_property(vectors: list[Vector], dim: int, prime: int) -> None:
    """No split of the rows leaves a nonzero form that vanishes on each side, even modulo the prime."""
    require(dim <= limits.SPLIT_DIMENSION, "the search is too long to replay")
    require(len(vectors) >= 2 * dim - 1, "in some split of the rows neither side spans")
    rows = [[entry % prime for entry in vector] for vector in vectors]
    design = from_rows(rows, dim, prime)
    whole = as_rows(design.transpose())
    for side in starting_sides(vectors, dim, prime):
        forms, number = kernel(from_rows([rows[j] for j in side], dim, prime))
        require_no_bad_split(as_rows((design * from_rows(forms, number, prime)).transpose()), whole, prime)
