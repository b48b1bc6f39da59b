"""The two sides of Proposition 4.7 as a few small pencils whose size does not depend on d.

Both E⟨T, X^⊗ℓ⟩² and ‖T‖² are unchanged by permuting coordinates, so each eigenvalue shows on the polynomials
⟨T, x^⊗ℓ⟩ that have the symmetry of some Young diagram with d cells: alternating in each column, and unchanged by
swapping columns of one height. proofs/prop_4_7.md has the argument.

A column with the exponents a_1 < … < a_k stands for the determinant of (x_i^a_j). A *filling* gives each column of the
diagram its exponents, and stands for the sum of the products over all distinct orders of the columns of each height.
"""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice, product

from flint import fmpq, fmpz_mat

from verify import limits
from verify.clock import progress
from verify.exact.pencil import Pencil
from verify.exact.rationals import cleared
from verify.maths.laws.determinants import hankel_minor
from verify.maths.tensors.indices import partitions, placements

Column = tuple[int, ...]
Columns = tuple[Column, ...]  # of one height, sorted; single cells with exponent 0 are left out
Filling = tuple[Columns, ...]  # one entry a height
Shape = tuple[tuple[int, int], ...]  # (height, how many columns have it), ending with height 1

EMPTY_CELL = (0,)


@dataclass(frozen=True)
class Block:
    shape: Shape
    fillings: list[Filling]
    pencil: Pencil


def _least_degree(height: int) -> int:
    return height * (height - 1) // 2


def shapes(dim: int, order: int, height: int | None = None) -> Iterator[Shape]:
    """The diagrams with `dim` cells that have a filling of degree at most `order`."""
    if height is None:
        height = max(k for k in range(1, order + 2) if _least_degree(k) <= order)
    if height == 1:
        yield ((1, dim),)
        return
    for count in range(min(dim // height, order // _least_degree(height)) + 1):
        for rest in shapes(dim - count * height, order - count * _least_degree(height), height - 1):
            yield ((height, count), *rest) if count else rest


def _columns(height: int, degree: int) -> Iterator[Column]:
    for parts in partitions(degree - _least_degree(height), height):
        yield tuple(part + row for row, part in enumerate((0,) * (height - len(parts)) + parts[::-1]))


def _column_sets(height: int, count: int, degree: int, least: Column = ()) -> Iterator[Columns]:
    if height == 1:
        yield from (tuple((part,) for part in reversed(parts)) for parts in partitions(degree, count))
    elif count == 0:
        yield from [()] * (degree == 0)
    else:
        spare = degree - (count - 1) * _least_degree(height)
        for used in range(_least_degree(height) if count > 1 else max(degree, _least_degree(height)), spare + 1):
            for column in _columns(height, used):
                if column >= least:
                    yield from ((column, *rest) for rest in _column_sets(height, count - 1, degree - used, column))


def fillings(shape: Shape, degree: int) -> Iterator[Filling]:
    if len(shape) == 1:
        yield from ((columns,) for columns in _column_sets(*shape[0], degree))
        return
    for used in range(degree + 1):
        for columns in _column_sets(*shape[0], used):
            yield from ((columns, *rest) for rest in fillings(shape[1:], degree - used))


def diagrams(dim: int, order: int) -> list[tuple[Shape, list[Filling]]]:
    """Each shape with its fillings in sorted order. Refuses an instance with too large a block."""
    limits.require_at_most(order, limits.SECOND_MOMENT_ORDER, "the order")
    found = []
    for shape in shapes(dim, order):
        listed = sorted(islice(fillings(shape, order), limits.BLOCK_ROWS + 1))
        what = "a lower bound on the rows of a symmetry block"
        limits.require_at_most(len(listed), limits.BLOCK_ROWS, what, "lower the order")
        found += [(shape, listed)] * bool(listed)
    return found


class OrbitPairing:
    """Expectations of products of sums over orbits, found by counting and not by listing the orbits."""

    def __init__(self, moments: Sequence[fmpq]) -> None:
        # E of a product of two determinants is k! times a minor of the Hankel matrix (Andréief's identity).
        self._minor = cache(lambda left, right: hankel_minor(moments, left, right))
        self._against_all_orders = cache(self._against_all_orders_uncached)
        self.pair = cache(self._pair_uncached)

    def _pair_uncached(self, left: Columns, right: Columns, places: int) -> fmpq:
        """The sum, over the orders of `left` and of `right` in `places` columns, of the products of minors."""
        return placements(left, places) * self._against_all_orders(left, right, places)

    def _against_all_orders_uncached(self, left: Columns, right: Columns, places: int) -> fmpq:
        if not left:
            return placements(right, places) * math.prod((self._minor(EMPTY_CELL, c) for c in right), start=fmpq(1))
        choices = [(column, right[:i] + right[i + 1 :]) for i, column in enumerate(right) if right.index(column) == i]
        if places > len(right):
            choices.append((EMPTY_CELL, right))
        total = fmpq(0)
        for column, rest in choices:
            if minor := self._minor(left[-1], column):
                total += minor * self._against_all_orders(left[:-1], rest, places - 1)
        return total


def _weight(shape: Shape, filling: Filling, order: int) -> fmpq:
    """‖T‖² for the polynomial of a filling: each of its monomials x^α adds 1/N_α."""
    orders = math.prod(placements(columns, count) for columns, (_, count) in zip(filling, shape))
    factorials = math.prod(math.factorial(a) for columns in filling for column in columns for a in column)
    return fmpq(orders * factorials, math.factorial(order))


def symmetry_blocks(moments: Sequence[fmpq], dim: int, order: int) -> list[Block]:
    """Both sides of a block leave out the same factor, the product of k! over its columns."""
    pair, listed = OrbitPairing(moments).pair, diagrams(dim, order)
    blocks: list[Block] = []
    for shape, basis in listed:
        size, counts = len(basis), [count for _, count in shape]
        entries = [fmpq(0)] * (size * size) + [_weight(shape, filling, order) for filling in basis]
        for i, left in enumerate(basis):
            progress("symmetry blocks", (len(blocks) + i / size) / len(listed))
            for j in range(i + 1):
                entries[i * size + j] = entries[j * size + i] = math.prod(map(pair, left, basis[j], counts))
        integers, _ = cleared(entries)
        blocks.append(Block(shape, basis, Pencil(fmpz_mat(size, size, integers[:-size]), integers[-size:])))
    return blocks


def distinct_orders(items: Sequence[Column]) -> Iterator[Columns]:
    if not items:
        yield ()
    for first in Counter(items):
        rest = list(items)
        rest.remove(first)
        yield from ((first, *others) for others in distinct_orders(rest))


def head_terms(filling: Filling) -> Iterator[tuple[tuple[int, ...], int]]:
    """The monomials of a filling's columns of height 2 or more, each with its sign."""
    for orders in product(*map(distinct_orders, filling[:-1])):
        columns = [column for ordered in orders for column in ordered]
        for terms in product(*map(_determinant_terms, columns)):
            yield sum((exponents for exponents, _ in terms), ()), math.prod(sign for _, sign in terms)


def _determinant_terms(column: Column) -> list[tuple[tuple[int, ...], int]]:
    if not column:
        return [((), 1)]
    return [
        ((first, *rest), (-1) ** i * sign)
        for i, first in enumerate(column)
        for rest, sign in _determinant_terms(column[:i] + column[i + 1 :])
    ]
