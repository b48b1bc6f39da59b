"""A lower bound on the rank of every real tensor that fits, where the rows determine the tensor on their span."""

from flint import fmpz_mat

from verify import costs
from verify.exact.rationals import primitive
from verify.maths.recover.equations import Equations
from verify.maths.recover.form_bounds import Bound, Form, best_bound, pivots
from verify.maths.recover.independence import prove_independent
from verify.maths.tensors.symmetric import Network, Term, dot

Basis = list[list[int]]

# The checker takes on no form with more entries.
_MOST_ENTRIES = 5_000


def bound_work(equations: Equations) -> float:
    """An estimate for `lower_bound`; infinite if the rows are too few, or the tensor is too large."""
    entries = equations.entries
    # Long decimals with no row to spare determine a tensor, but its rank is that of their rounding.
    rows_needed = entries + 1 if equations.observations.has_long_decimals else entries
    if equations.count < rows_needed or entries > _MOST_ENTRIES:
        return float("inf")
    return 2 * entries**3 + entries * costs.PIVOT_STEPS


def lower_bound(equations: Equations, network: Network, enough: int | None = None) -> Bound | None:
    """The best bound in reach, or the first to reach `enough`. None unless the rows determine a nonzero tensor.

    `network` is any rational network, however wide, that fits every row exactly. It is in all the coordinates.
    """
    if bound_work(equations) == float("inf") or not any(equations.labels):
        return None
    independent = prove_independent(equations, equations.entries)
    if independent is None:
        return None
    basis = _essential(network, _basis_of(equations.observations.vectors[independent.rows].tolist()))
    enough = len(network.terms) if enough is None else enough
    best = best_bound(Form.of(_restricted(network, basis)), enough)
    evidence = {
        "route": "lower_bound",
        "independent": independent.to_json(),
        "basis": [list(map(str, vector)) for vector in basis],
        "bound": best.evidence,
    }
    return Bound(best.rank, best.reason, evidence)


def _basis_of(rows: Basis) -> Basis:
    """Of their span, and as near to the axes as can be."""
    matrix = fmpz_mat(rows)
    reduced, _, rank = (matrix.transpose() * matrix if len(rows) > matrix.ncols() else matrix).rref()
    return [list(map(int, primitive(row))) for row in reduced.tolist()[:rank]]


def _restricted(network: Network, basis: Basis) -> Network:
    """The form z ↦ f(Σ z_i·basis_i)."""
    terms = tuple(Term(weight, [dot(vector, axis) for axis in basis]) for weight, vector in network.terms)
    return Network(len(basis), network.order, terms).normalised()


def _essential(network: Network, basis: Basis) -> Basis:
    """As many of the basis vectors as the form needs variables. On their span it has the same rank."""
    vectors = [list(vector) for _, vector in _restricted(network, basis).terms]
    basis = [basis[i] for i in pivots(fmpz_mat(vectors))]
    # The terms of a wide network may span more than its tensor does.
    flattening = Form.of(_restricted(network, basis)).catalecticant(network.order - 1)
    return [basis[i] for i in pivots(flattening)]
