"""A design within the tolerance whose measurement matrix has a lower rank. Floats find it, so it proves nothing."""

from dataclasses import dataclass, replace

import numpy as np

from verify.exact.arrays import Positions
from verify.maths.measurement import robust
from verify.maths.measurement.designs import Design
from verify.maths.measurement.nearby import decimals, in_floats, linear_relation
from verify.maths.measurement.rank_drop import Drop, Forms, find_drop
from verify.maths.tensors.indices import entry_count
from verify.numeric import near_rows
from verify.numeric.arrays import FloatArray
from verify.results import Cause, Document, Finding, Verdict

# A wide matrix with more entries than this is first cut down to the rows that seem to be dependent.
_WHOLE_ENTRIES = 200_000
# Where the matrix itself is too ill conditioned to show a drop, forms of these degrees may.
_LOW_DEGREES = (2, 3, 4)
# Where the moves of all steps add up to too much, the search starts again with a reach this many times shorter.
_SHORTER = 8
# A row with less than this share of the largest weight has no part in a relation.
_NEGLIGIBLE_WEIGHT = 1e-3


@dataclass(frozen=True, eq=False)
class LowerRank:
    """The rank on the `moved` rows is at most `rank`. `reason` says why in words, and `relation` in numbers."""

    moved: FloatArray
    rank: int
    reason: str
    relation: Document


def guarded_rank(design: Design, order: int, rank: int, proof: Finding) -> Finding:
    """The proof of the rank as written, with `robust`; or an undecided finding if a lower rank is found nearby."""
    if _is_robust(design, order, rank):
        return replace(proof, values={"rank_within_rounding": rank, "robust": True})
    floats = in_floats(design)
    with np.errstate(all="ignore"):
        lower = lower_rank(floats.rows, floats.numbers, order, rank, floats.reach)
    if lower is None:
        return replace(proof, values={"rank_within_rounding": rank, "robust": False})
    witness = {"moved": floats.move_to(lower.moved), "relation": lower.relation}
    values = {"rank_within_rounding": lower.rank, "robust": False, **witness}
    nearby = f"{floats.describe(lower.moved)}, {lower.reason} and it is at most {lower.rank:,}"
    return Finding(
        Verdict.UNDECIDED,
        f"the rank is {rank:,} as written; but {nearby}",
        witness,
        cause=Cause.ROUNDING,
        values=values | {"nearby_design": floats.shown(lower.moved)},
    )


def _is_robust(design: Design, order: int, rank: int) -> bool:
    """Whether every design within the tolerance is proved to have this rank, which is that of the design itself."""
    columns = entry_count(design.dim, order)
    if rank == columns:
        if design.dim == 2:
            return robust.has_directions(design, columns)
        return robust.has_full_column_rank(design, order)
    if rank < design.samples:
        return False  # some move raises it
    if design.dim == 2:
        return robust.has_directions(design, rank)
    return robust.has_full_row_rank(design, order)


def lower_rank(rows: FloatArray, numbers: Positions, order: int, rank: int, reach: float) -> LowerRank | None:
    """Dependent coordinates, parallel rows, and then any other relation; each step starts where the last one ended.

    `numbers` are the places of the rows in their design, and `rank` is the one to undercut.
    """
    if rank <= 1:
        return None
    found = None
    moved = rows
    basis = None
    if flat := near_rows.flattened(rows, reach):
        moved, basis = flat.moved, flat.basis
        bound = entry_count(len(basis), order)
        if bound < rank:
            normal = _normal_to(basis)
            found = LowerRank(moved, bound, f"they span only {len(basis):,} dimensions", linear_relation(normal))
            rank = bound

    groups = near_rows.parallel_groups(moved, reach - near_rows.largest_move(rows, moved))
    moved, leaders = groups.moved, groups.leaders
    distinct, leader_places = np.unique(leaders, return_inverse=True)
    if len(distinct) < rank:
        rank = len(distinct)
        found = LowerRank(moved, rank, f"they have only {rank:,} directions", parallel_relation(rows, numbers, leaders))

    coordinates = moved[distinct] if basis is None else moved[distinct] @ basis.T
    if coordinates.shape[1] <= 2 or order == 1:
        return found  # the rank is then the least of the counts above
    # This move may undo the earlier ones, so it gets the whole reach, and their sum is tested.
    other = _other_relation(coordinates, numbers[distinct], order, rank, reach)
    if other is None:
        return found
    targets = other.moved if basis is None else other.moved @ basis
    moved = near_rows.made_parallel(rows, targets[leader_places])
    if near_rows.largest_move(rows, moved) > reach:
        # Rows that were only close may have been joined, and a shorter reach leaves them apart.
        shorter = reach / _SHORTER
        closer = lower_rank(rows, numbers, order, rank, shorter) if shorter > near_rows.EPSILON else None
        return closer or found
    relation = other.relation if basis is None or "rows" in other.relation else linear_relation(_normal_to(basis))
    return LowerRank(moved, other.rank, other.reason, relation)


def _normal_to(basis: FloatArray) -> FloatArray:
    """What the orthonormal rows leave of the axis that is farthest from their span."""
    axis = (basis**2).sum(axis=0).argmin()
    normal = -basis[:, axis] @ basis
    normal[axis] += 1
    return np.asarray(normal)


def parallel_relation(rows: FloatArray, numbers: Positions, leaders: Positions) -> Document:
    """The two rows that moved farthest to become parallel, counted from 1."""
    moves = np.abs(near_rows.made_parallel(rows, rows[leaders]) - rows).max(axis=1)
    follower = int(np.where(leaders == np.arange(len(rows)), -1, moves).argmax())
    return {"parallel_rows": sorted(int(numbers[row]) + 1 for row in (leaders[follower], follower))}


def _other_relation(rows: FloatArray, numbers: Positions, order: int, rank: int, reach: float) -> LowerRank | None:
    forms = Forms(rows, order)
    if forms.is_clearly_full(reach):
        return None
    is_wide = len(rows) < forms.columns and len(rows) * forms.columns > _WHOLE_ENTRIES
    if is_wide and (found := _among_some_rows(forms, numbers, rank, reach)):
        return found
    if drop := find_drop(forms, reach, rank):
        return LowerRank(drop.moved, drop.rank, "their powers are dependent", _power_relation(drop, numbers, order))
    for degree in _LOW_DEGREES:
        if degree >= order:
            break
        # The multiples of one form of this degree vanish wherever it does.
        bound = forms.columns - entry_count(forms.dim, order - degree)
        low = Forms(rows, degree)
        if bound < rank and (drop := find_drop(low, reach, low.columns)):
            reason = f"a form of degree {degree} vanishes on them all"
            return LowerRank(drop.moved, bound, reason, _power_relation(drop, numbers, degree))
    return None


def _among_some_rows(forms: Forms, numbers: Positions, rank: int, reach: float) -> LowerRank | None:
    """The rows that the near kernel of the Gram matrix involves may span few dimensions, and are then quick to test."""
    count = len(forms.rows)
    units = forms.units(forms.rows)
    values, vectors = np.linalg.eigh(forms.gram(units, units))
    is_small = values <= forms.sensitivity(reach) ** 2 + count * forms.order * near_rows.EPSILON
    weights = np.linalg.norm(vectors[:, is_small], axis=1)
    some = np.flatnonzero(weights > _NEGLIGIBLE_WEIGHT * weights.max())
    others = count - len(some)
    if others in (0, count):
        return None
    found = lower_rank(forms.rows[some], numbers[some], forms.order, rank - others, reach)
    if found is None:
        return None
    moved = forms.rows.copy()
    moved[some] = found.moved
    relation = {"rows": (numbers[some] + 1).tolist()} | found.relation
    return LowerRank(moved, found.rank + others, f"the powers of {len(some):,} of them are dependent", relation)


def _power_relation(drop: Drop, numbers: Positions, order: int) -> Document:
    """Σ weight·(row/its largest entry)^⊗order = 0, over these rows, counted from 1."""
    weights = drop.weights / np.abs(drop.weights).max()
    used = np.flatnonzero(np.abs(weights) > 1e3 * near_rows.EPSILON)
    return {"order": order, "rows": (numbers[used] + 1).tolist(), "weights": decimals(weights[used])}
