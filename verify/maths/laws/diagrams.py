"""Young diagrams and their fillings, which name the polynomials of a symmetry block.

A column with the exponents a_1 < … < a_k stands for the determinant of (x_i^a_j). A *filling* gives each column of the
diagram its exponents, and stands for the sum of the products over all distinct orders of the columns of each height.
The columns of height 2 or more are its *head*, and the single cells its *tail*.
"""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice, product
from typing import NamedTuple

from verify import limits
from verify.maths.tensors.indices import partitions

Column = tuple[int, ...]
Columns = tuple[Column, ...]  # of one height, sorted; single cells with exponent 0 are left out
Filling = tuple[Columns, ...]  # one entry a height
Shape = tuple[tuple[int, int], ...]  # (height, how many columns have it), ending with height 1

EMPTY_CELL = (0,)


class Diagram(NamedTuple):
    shape: Shape
    fillings: list[Filling]


class SignedMonomial(NamedTuple):
    exponents: tuple[int, ...]
    sign: int


def diagrams(dim: int, order: int) -> list[Diagram]:
    """Each shape that has fillings, with them in sorted order. Refuses an instance with too large a block."""
    limits.require_at_most(order, limits.SECOND_MOMENT_ORDER, "the order")
    tallest = max(height for height in range(1, order + 2) if _least_degree(height) <= order)
    found = []
    for shape in _shapes(dim, order, tallest):
        # At most ℓ single cells have an exponent, so high dimensions share their fillings.
        *head, (_, single_cells) = shape
        listed = _sorted_fillings((*head, (1, min(single_cells, order))), order, limits.BLOCK_ROWS + 1)
        what = "a lower bound on the rows of a symmetry block"
        limits.require_at_most(len(listed), limits.BLOCK_ROWS, what, "lower the order")
        if listed:
            found.append(Diagram(shape, listed))
    return found


@lru_cache(maxsize=1024)
def _sorted_fillings(shape: Shape, order: int, most: int) -> list[Filling]:
    return sorted(islice(_fillings(shape, order), most))


def _least_degree(height: int) -> int:
    """The exponents of a column differ, so they add up to at least 0 + 1 + … + (height − 1)."""
    return height * (height - 1) // 2


def _shapes(cells: int, degree: int, height: int) -> Iterator[Shape]:
    """The diagrams of `cells` cells, with no column above `height`, that have a filling of at most this degree."""
    if height == 1:
        yield ((1, cells),)
        return
    most_columns = min(cells // height, degree // _least_degree(height))
    for count in range(most_columns + 1):
        for rest in _shapes(cells - count * height, degree - count * _least_degree(height), height - 1):
            if count == 0:
                yield rest
            else:
                yield ((height, count), *rest)


def _fillings(shape: Shape, degree: int) -> Iterator[Filling]:
    """The fillings whose exponents add up to `degree`."""
    height, count = shape[0]
    if height == 1:
        for parts in partitions(degree, count):
            tail = tuple((part,) for part in reversed(parts))
            yield (tail,)
        return
    for used in range(degree + 1):
        for columns in _column_sets(height, count, used):
            for rest in _fillings(shape[1:], degree - used):
                yield (columns, *rest)


def _column_sets(height: int, count: int, degree: int, least: Column = ()) -> Iterator[Columns]:
    """The sorted lists of `count` columns, none before `least`, whose exponents add up to `degree`."""
    if count == 0:
        if degree == 0:
            yield ()
        return
    lowest = _least_degree(height)
    highest = degree - (count - 1) * lowest
    if count == 1:
        lowest = max(lowest, degree)  # the last column takes all that is left
    for used in range(lowest, highest + 1):
        for column in _columns(height, used):
            if column >= least:
                for rest in _column_sets(height, count - 1, degree - used, least=column):
                    yield (column, *rest)


def _columns(height: int, degree: int) -> Iterator[Column]:
    """Strictly rising exponents are 0, 1, 2, … plus the rising parts of a partition."""
    for parts in partitions(degree - _least_degree(height), height):
        rising = (0,) * (height - len(parts)) + parts[::-1]
        yield tuple(row + part for row, part in enumerate(rising))


def distinct_orders(columns: Sequence[Column]) -> Iterator[Columns]:
    """The permutations of the columns, each once even if some columns are equal."""
    if not columns:
        yield ()
    for first in Counter(columns):
        rest = list(columns)
        rest.remove(first)
        for others in distinct_orders(rest):
            yield (first, *others)


def head_terms(filling: Filling) -> Iterator[SignedMonomial]:
    """The monomials of a filling's head."""
    for orders in product(*map(distinct_orders, filling[:-1])):
        columns = [column for ordered in orders for column in ordered]
        for factors in product(*map(_determinant_terms, columns)):
            # Each column has variables of its own, so a product joins the lists of exponents.
            exponents = tuple(exponent for factor in factors for exponent in factor.exponents)
            yield SignedMonomial(exponents, math.prod(factor.sign for factor in factors))


def _determinant_terms(column: Column) -> list[SignedMonomial]:
    """By expansion along the row of the first variable."""
    if not column:
        return [SignedMonomial((), 1)]
    terms = []
    for i, first in enumerate(column):
        for rest in _determinant_terms(column[:i] + column[i + 1 :]):
            terms.append(SignedMonomial((first, *rest.exponents), (-1) ** i * rest.sign))
    return terms
