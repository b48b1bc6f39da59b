"""An upper bound on the rank of a design in three dimensions, from lines that hold many of its directions.

Take k linear forms, and the m rows on which none of them vanishes. Their product, times any form of degree ℓ − k that
vanishes on those m rows, is in the kernel. So the rank is at most N*(ℓ) − N*(ℓ − k) + m (proofs/thm_2_3.md).
Residues propose the lines, and exact products count the rows on them.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from verify.clock import checkpoint
from verify.exact.arrays import ExactArray, exact_product, primitive_rows
from verify.exact.field import Field
from verify.maths.tensors.indices import entry_count

DIM = 3
# Small enough for a table of inverses, and large enough that few slopes agree by chance.
_PRIME = 65_521
# Each search looks at the lines through this many points. The last lines are found among few points, so with certainty.
_CENTRES = 64
# A search compares at most about this many pairs of points.
_PAIRS = 250_000


class Bound(NamedTuple):
    rank: int
    normals: list[list[int]]


def bound_by_lines(vectors: ExactArray, order: int) -> Bound:
    """The best bound that comes of taking out the richest line, again and again."""
    generator = np.random.default_rng(0)
    left = vectors
    candidates = np.zeros((0, DIM), dtype=left.dtype)
    taken: list[list[int]] = []
    best = Bound(len(left), [])
    while len(taken) < order and len(left) > 1:
        checkpoint()
        candidates = np.concatenate([candidates, _proposed_normals(left, generator)])
        is_on = exact_product(candidates, left.T) == 0
        counts = is_on.sum(axis=1)
        richest = int(counts.argmax())
        # A line lowers the bound if it has more than degree + 1 points. A poorer one may make way for such lines.
        degree = order - len(taken)
        if 2 * counts[richest] <= degree:
            break
        taken.append(candidates[richest].tolist())
        left = left[~is_on[richest]]
        candidates = candidates[np.argsort(-counts)[1:_CENTRES]]
        rank = entry_count(DIM, order) - entry_count(DIM, degree - 1) + len(left)
        if rank < best.rank:
            best = Bound(rank, taken.copy())
    return best


def _proposed_normals(vectors: ExactArray, generator: np.random.Generator) -> ExactArray:
    """Through each of a few points, the line that seems to hold most of the others. No two rows may be parallel."""
    count = len(vectors)
    centres = generator.permutation(count)[: min(_CENTRES, _PAIRS // count + 1)]
    # In a random chart, hardly any point is at infinity and hardly any line is vertical.
    chart = generator.integers(0, _PRIME, (DIM, DIM))
    x, y, z = ((vectors % _PRIME).astype(np.int64) @ chart % _PRIME).T
    inverses = _inverses()
    x = x * inverses[z] % _PRIME
    y = y * inverses[z] % _PRIME
    slopes = (y - y[centres, None]) * inverses[x - x[centres, None]] % _PRIME

    partners = []
    for centre, row in zip(centres, slopes):
        row[centre] = _PRIME
        commonest = np.bincount(row)[:_PRIME].argmax()
        partners.append((row == commonest).argmax())
    normals = np.cross(vectors[centres].astype(object), vectors[partners].astype(object))
    return primitive_rows(normals)


@cache
def _inverses() -> NDArray[np.int64]:
    """Of each residue, by Fermat's theorem; 0 for 0."""
    field = Field(_PRIME)
    return field.power(field.residues(np.arange(_PRIME)), _PRIME - 2).astype(np.int64)
