"""Designs, primes and monomials, as several kinds of certificate need them."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import combinations_with_replacement
from math import comb, gcd, lcm
from operator import mul

from flint import fmpq, fmpz

from . import limits, tables
from .fields import Json, count, listing, rational, require

Row = list[fmpq]  # of rationals
Vector = Sequence[int]  # a row with its denominators cleared
Index = tuple[int, ...]  # i_1 ≤ … ≤ i_ℓ

INDEX_COST = 10  # a coordinate of an index counts as this many entries of a matrix


def read_shape(table: Json) -> tuple[int, int]:
    """The number of rows and their length. Every entry must be a rational, but short ones are not converted."""
    lengths = listing(table, lambda row: len(row if tables.as_short_text(row) else listing(row, rational)))
    require(len(lengths) > 0 and lengths[0] > 0, "the design is empty")
    require(len(set(lengths)) == 1, "the rows differ in length")
    return len(lengths), lengths[0]


def read_directions(table: Json, most: int | None = None) -> list[Vector]:
    """The first `most` directions, or all, of a table whose shape has been read."""
    return directions((tables.read_cleared_row(row)[0] for row in table), most)


def read_order(value: Json) -> int:
    return count(value, 1, limits.ORDER)


def read_prime(value: Json) -> int:
    require(bool(fmpz(count(value, 2, limits.PRIME)).is_prime()), f"the modulus {value} is not prime")
    return value


def positions(value: Json, size: int) -> list[int]:
    listed = listing(value, lambda position: count(position, 0, size - 1))
    require(len(set(listed)) == len(listed), "a position is listed twice")
    return listed


def cleared(row: Row) -> tuple[Vector, int]:
    """The row times the least integer that makes it integral, and that integer."""
    scale = lcm(*(int(entry.q) for entry in row))
    return [int(entry * scale) for entry in row], scale


def directions(rows: Iterable[Row] | Iterable[Vector], most: int | None = None) -> list[Vector]:
    """The distinct nonzero rows up to scale, in order, as coprime integers whose first nonzero one is positive."""
    found: dict[Vector, None] = {}
    for row in rows:
        integers = cleared(list(row))[0] if fmpq in map(type, row) else row
        if any(integers):
            leading = next(entry for entry in integers if entry)
            divisor = gcd(*integers) if leading > 0 else -gcd(*integers)
            found[tuple(integers if divisor == 1 else [entry // divisor for entry in integers])] = None
        if len(found) == most:
            break
    return list(found)


def require_small(rows: int, columns: int) -> None:
    require(max(rows, 1) * columns <= limits.MATRIX_ENTRIES, "the matrix is too large to check")


def indices(dim: int, order: int) -> list[Index]:
    """The rising indices i_1 ≤ … ≤ i_ℓ, which name the monomials and the entries of a symmetric tensor."""
    require_small(INDEX_COST * order, comb(dim + order - 1, order))
    return list(combinations_with_replacement(range(dim), order))


def monomials(vector: Vector, order: int) -> list[int]:
    """The products x_(i_1)⋯x_(i_ℓ), in the order of `indices`."""
    from_each = [[1] for _ in vector]  # from_each[j]: the monomials of the degree so far in x_j, x_(j+1), …
    for _ in range(order):
        later: list[int] = []
        for j in reversed(range(len(vector))):
            from_each[j] = [vector[j] * product for product in from_each[j]] + later
            later = from_each[j]
    return from_each[0] if vector else []


def monomial_values(vectors: list[Vector], indices: list[Index], prime: int | None = None) -> Iterator[int]:
    """The first monomial on every vector, then the second, and so on; with a prime, only up to its multiples."""

    @cache
    def powers(coordinate: int, exponent: int) -> list[int]:
        return [pow(vector[coordinate], exponent, prime) for vector in vectors]

    for index in indices:
        first, *others = (powers(j, exponent) for j, exponent in Counter(index).items())
        products: Iterable[int] = first
        for factors in others:
            products = map(mul, products, factors)
        yield from products
