"""The dimension of the set of symmetric tensors of rank at most r, by the theorem of Alexander and Hirschowitz."""

import math

from verify.maths.tensors.indices import entry_count

# (d, ℓ, r) at which the dimension is one less than a count of parameters suggests.
EXCEPTIONS = frozenset({(3, 4, 5), (4, 4, 9), (5, 4, 14), (5, 3, 7)})


def rank_dimension(dim: int, order: int, rank: int) -> int:
    """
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


def paper_samples(dim: int, order: int, rank: int) -> int:
    """The least N that is at least C·r·d for some C > 2ℓ²."""
    return 2 * order**2 * rank * dim + 1
