"""A form in a few rational combinations of the variables. Its terms need not be rational, and the rows may be few.

A close fit shows the subspace. That is rounded to a rational one, in which the linear equations are few.
"""

import numpy as np
from flint import fmpq_mat, fmpz_mat

from verify.clock import checkpoint
from verify.exact.arrays import ExactArray, as_objects, compact, exact_product, to_integers
from verify.maths.fitting.problem import Dyadic
from verify.maths.recover import least
from verify.maths.recover.direct import solve_for_tensor
from verify.maths.recover.equations import Equations
from verify.maths.recover.essential import as_powers, mapped
from verify.maths.tensors.symmetric import Network
from verify.numeric.descent import Fit
from verify.numeric.subspace import essential_basis

# The subspace is trusted to this many bits.
_TRUSTED_BITS = 42


def in_few_variables(equations: Equations, fit: Fit, generator: np.random.Generator) -> Network | None:
    """A network that meets every equation, if just one tensor in a rational subspace near the fit's does."""
    problem = equations.problem
    near = essential_basis(problem.data, fit, min(least.MOST_ENTRIES, equations.count - 1), generator)
    if near is None:
        return None
    basis = _short_basis(problem.exact_vectors(near))
    solved = solve_for_tensor(exact_product(equations.vectors, basis.T), equations.labels, equations.order)
    if solved is None or not solved.is_determined:
        return None
    return mapped(as_powers(solved.tensor), fmpq_mat(basis.tolist()))


def _short_basis(near: Dyadic) -> ExactArray:
    """As many short integer vectors, nearly orthogonal to the normals of these.

    They have far fewer digits than the subspace's echelon form, whose entries are quotients of their minors.
    """
    count, dim = near.numerators.shape
    rows = near.numerators.astype(object)
    _, _, axes = np.linalg.svd((rows / np.abs(rows).max(axis=1, keepdims=True)).astype(float))
    lattice = np.c_[np.identity(dim, dtype=int), to_integers(axes[count:].T, _TRUSTED_BITS)]
    checkpoint()
    basis = as_objects(fmpz_mat(lattice.tolist()).lll())[:count, :dim]
    # That mixes the vectors to cancel the floats' errors. Reduced alone, they keep a sparse polynomial sparse.
    return compact(as_objects(fmpz_mat(basis.tolist()).lll()))
