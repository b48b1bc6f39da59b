"""A network's parameters, and two ranks that are compared with their number. A rank modulo a prime is a lower bound."""

from math import comb

from flint import fmpz_mat

from . import designs, limits
from .designs import Vector
from .fields import Json, count, listing, record, require
from .flattenings import Rows, as_rows, from_rows
from .networks import Network

# (d, ℓ, r) at which every sum of r powers lies on a hypersurface, though rd ≥ N*. proofs/recover.md names them.
DEFECTIVE = {(3, 4, 5), (4, 4, 9), (5, 4, 14), (5, 3, 7)}


def parameter_count(dim: int, order: int, width: int) -> int:
    """At no network of this width does the map from networks to tensors have a derivative of a higher rank."""
    if order == 2:
        rank = min(width, dim)
        return rank * dim - comb(rank, 2)
    entries = comb(dim + order - 1, order)
    return entries - 1 if (dim, order, width) in DEFECTIVE else min(width * dim, entries)


def powers(left: list[Vector], right: list[Vector], dim: int, exponent: int, prime: int) -> Rows:
    """⟨u, v⟩^exponent, with a row for each u of `left` and a column for each v of `right`."""
    designs.require_small(len(left), len(right))
    first, second = (from_rows([list(vector) for vector in side], dim, prime) for side in (left, right))
    return [[pow(inner, exponent, prime) for inner in row] for row in as_rows(first * second.transpose())]


def span(vectors: list[Vector]) -> int:
    """The dimension of their span. The Gram matrix of the columns has the same rank, and is small if they are many."""
    matrix = fmpz_mat([list(vector) for vector in vectors])
    return (matrix.transpose() * matrix if matrix.nrows() > matrix.ncols() else matrix).rank()


def independent_rows(evidence: Json, vectors: list[Vector], order: int) -> tuple[list[Vector], int]:
    """The rows that the evidence lists, and a lower bound on the rank of their measurement matrix.

    The matrix ⟨X_i, z_j⟩^ℓ is the measurement matrix times another, so its rank is no higher.
    """
    prime, rows, probes = record(evidence, "prime", "rows", "probes")
    prime = designs.read_prime(prime)
    dim = len(vectors[0])
    chosen = [vectors[row] for row in designs.positions(rows, len(vectors))]
    probes = listing(probes, lambda probe: listing(probe, lambda entry: count(entry, 0, limits.PRIME), dim))
    return chosen, from_rows(powers(chosen, probes, dim, order, prime), len(probes), prime).rank()


def require_more_rows(evidence: Json, vectors: list[Vector], width: int, order: int) -> int:
    """The measurement matrix has a rank above the number of parameters that the rows can see, which is returned."""
    chosen, rank = independent_rows(evidence, vectors, order)
    dim = len(vectors[0])
    parameters = parameter_count(dim if span(chosen) == dim else span(vectors), order, width)
    require(rank > parameters, f"only {rank} rows are shown to be independent, for {parameters} parameters")
    return parameters


def require_full_jacobian(evidence: Json, vectors: list[Vector], network: Network, order: int) -> None:
    """No weight may be zero. Then up to factors the Jacobian has ⟨v_j, X_i⟩^(ℓ−1)·X_ik in the column (j, k)."""
    prime, rows = record(evidence, "prime", "rows")
    prime = designs.read_prime(prime)
    dim = len(vectors[0])
    chosen = [vectors[row] for row in designs.positions(rows, len(vectors))]
    designs.require_small(len(chosen), len(network) * dim)
    directions = [designs.directions([term.vector])[0] for term in network]
    slopes = powers(chosen, directions, dim, order - 1, prime)
    jacobian = [[slope * entry % prime for slope in row for entry in x] for row, x in zip(slopes, chosen)]
    rank = from_rows(jacobian, len(network) * dim, prime).rank()
    parameters = parameter_count(dim, order, len(network))
    require(rank >= parameters, f"the Jacobian is shown to have the rank {rank}, and needs {parameters}")
