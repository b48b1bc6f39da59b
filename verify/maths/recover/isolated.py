"""The claim `isolated`: any network of this width near this one, with the same outputs on the rows, is the same tensor.

It holds where the Jacobian of the outputs has the greatest rank that the map from networks to tensors has anywhere.
"""

import numpy as np
from flint import fmpq

from verify import costs
from verify.exact.field import Field, Residues, fields
from verify.exact.rationals import primitive
from verify.maths.identify.collisions import orthogonal_vectors
from verify.maths.recover.equations import Equations
from verify.maths.recover.independence import PRIMES, independent_rows
from verify.maths.recover.question import proved
from verify.maths.tensors.dimensions import rank_dimension
from verify.maths.tensors.symmetric import Network
from verify.numeric.arrays import FloatArray
from verify.numeric.clear_rank import unit_rows
from verify.results import Cause, Finding, Verdict

# The work that the claim gets when it is not required.
_QUICK_WORK = 2 * costs.STEPS_A_SECOND
# An approximate network is uncertain by about its tolerance. Within these bounds, a singular value below that is too.
_LEAST_UNCERTAINTY = 1e-14
_MOST_UNCERTAINTY = 1e-6


def decide_isolated(equations: Equations, network: Network, tolerance: fmpq, *, required: bool) -> Finding:
    """`tolerance` is 0 for an exact network. No term may have a zero weight or a zero vector."""
    width = len(network.terms)
    if width == 0:
        return proved("There is only one network with no terms.", {"route": "trivial"})
    if equations.dim < network.dim:
        return _unseen_direction(equations)
    rank = rank_dimension(network.dim, network.order, width)
    if equations.directions < rank:
        scope = (
            f"The rows give {equations.directions:,} equations, and a tensor of rank {width} has {rank:,} parameters."
        )
        return Finding(Verdict.UNDECIDED, scope, cause=Cause.TOO_FEW_ROWS)

    work = rank**2 * width * network.dim
    if work > (costs.allowance() if required else _QUICK_WORK):
        limit = "the time limit" if required else "a quick search"
        scope = f"A minor of size {rank:,} needs more work than {limit} allows."
        return Finding(Verdict.UNDECIDED, scope, cause=Cause.TIMEOUT if required else Cause.OUT_OF_REACH)
    for field in fields(PRIMES):
        rows = _rows_of_a_minor(equations, network, field, rank)
        if rows is None:
            continue
        if not _is_clear_of_rounding(equations, network, rank, tolerance):
            scope = f"The Jacobian has the rank {rank:,} as written, but a lower one within the rounding."
            return Finding(Verdict.UNDECIDED, scope, cause=Cause.ROUNDING)
        return proved(
            _scope(width, rank, is_exact=not tolerance), {"route": "jacobian", "prime": field.prime, "rows": rows}
        )
    scope = f"The Jacobian was not found to have the rank {rank:,}, so the rows or the terms are special."
    return Finding(Verdict.UNDECIDED, scope, cause=Cause.OUT_OF_REACH, route="jacobian")


def _scope(width: int, rank: int, *, is_exact: bool) -> str:
    scope = f"At width {width} the Jacobian has the full rank {rank:,}. This says nothing of wider or distant networks"
    return f"{scope}." if is_exact else f"{scope}, or of those that only come within the tolerance."


def _unseen_direction(equations: Equations) -> Finding:
    directions, _ = equations.observations.directions
    (normal,) = orthogonal_vectors(directions, 1).tolist()
    witness = {"normal": [fmpq(entry) for entry in normal]}
    scope = "Every row is orthogonal to the witness, so a vector can move along it unseen."
    return Finding(Verdict.REFUTED, scope, witness, evidence=lambda: {"route": "normal"} | witness)


def _rows_of_a_minor(equations: Equations, network: Network, field: Field, rank: int) -> list[int] | None:
    """Up to a factor for each column, the Jacobian has the entry ⟨v_j, X_i⟩^(ℓ−1)·X_ik in the column (j, k)."""
    directions = field.residues(np.array([primitive(term.vector) for term in network.terms], dtype=object))

    def jacobian(rows: Residues) -> Residues:
        inner = field.product(rows, directions.T)
        slopes = field.power(inner, network.order - 1) if network.order > 1 else np.ones_like(inner)
        return field.reduce((slopes[:, :, None] * rows[:, None, :]).reshape(len(rows), -1))

    return independent_rows(field, equations.observations.vectors, jacobian, directions.size, rank)


def _is_clear_of_rounding(equations: Equations, network: Network, rank: int, tolerance: fmpq) -> bool:
    rounding = equations.rounding
    if tolerance:
        rounding = max(rounding, min(float(tolerance), _MOST_UNCERTAINTY), _LEAST_UNCERTAINTY)
    if not rounding:
        return True
    directions = np.array([equations.problem.balanced_direction(term.vector) for term in network.terms])

    def jacobian(rows: FloatArray) -> FloatArray:
        slopes = unit_rows((directions @ rows.T) ** (network.order - 1)).T
        return (slopes[:, :, None] * rows[:, None, :]).reshape(len(rows), -1)

    return equations.has_clear_rank(jacobian, rank, rounding)
