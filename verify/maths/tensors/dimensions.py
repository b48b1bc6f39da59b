"""Sample sizes, and the dimension of the tensors of rank at most r. See proofs/thm_2_1.md."""

import math

from verify.maths.tensors.indices import entry_count

# (d, ℓ, r) at which the dimension is one less than a count of parameters suggests.
EXCEPTIONS = frozenset({(3, 4, 5), (4, 4, 9), (5, 4, 14), (5, 3, 7)})


def rank_dimension(dim: int, order: int, rank: int) -> int:
    """By the theorem of Alexander and Hirschowitz.

    >>> rank_dimension(10, 3, 2), rank_dimension(10, 2, 2), rank_dimension(3, 4, 5)
    (20, 19, 14)
    """
    if order == 2:
        # A rotation of the terms of a sum of squares leaves the matrix as it is.
        terms = min(rank, dim)
        return terms * dim - math.comb(terms, 2)
    expected = min(rank * dim, entry_count(dim, order))
    if (dim, order, rank) in EXCEPTIONS:
        return expected - 1
    return expected


def exact_threshold(dim: int, order: int, rank: int) -> int | None:
    """At order 1 or rank 1: no design with fewer rows identifies, and almost every one with this many does."""
    if order > 1 and rank > 1:
        return None
    # At an odd order the rows must span. At an even one a side must span in every split, and so have d rows.
    return dim if order % 2 == 1 else 2 * dim - 1


def necessary_samples(dim: int, order: int, rank: int) -> int:
    """No design with fewer rows identifies."""
    return exact_threshold(dim, order, rank) or rank_dimension(dim, order, rank)


def sufficient_samples(dim: int, order: int, rank: int) -> int:
    """Almost every design with this many rows identifies."""
    return exact_threshold(dim, order, rank) or rank_dimension(dim, order, 2 * rank)


def paper_samples(dim: int, order: int, rank: int) -> int:
    """The least N that is at least C·r·d for some C > 2ℓ²."""
    return 2 * order**2 * rank * dim + 1
