"""A form as a sum of forms in separate variables, in whatever rational coordinates show it. This only proposes.

If f(x) = f(P·x) + f(Q·x) for complementary projections, then H·P is symmetric for every Hessian H of f. Conversely,
the generalised eigenspaces of a matrix with that property separate the variables.
"""

import random

import numpy as np
from flint import fmpq_mat, fmpz_mat, fmpz_poly

from verify.exact.arrays import ExactArray, as_objects, compact
from verify.exact.rank import integer_kernel
from verify.maths.recover.essential import mapped
from verify.maths.recover.form_bounds import Form
from verify.maths.tensors.symmetric import Network

# The Hessians at a few random points stand for them all.
_POINTS = 4
_LARGEST = 50


def summands(network: Network) -> list[Network]:
    """Of a normalised network of order at least 3 that needs all its variables. Just itself, if none separate."""
    generator = random.Random(0)
    dim = network.dim
    form = Form.of(network)
    kernel = integer_kernel(compact(np.vstack([_symmetry_equations(form, generator) for _ in range(_POINTS)])))
    if len(kernel) == 1:
        return [network]
    mixture = np.array([generator.randint(-(_LARGEST**2), _LARGEST**2) for _ in kernel], dtype=object)
    matrix = fmpz_mat(dim, dim, (mixture @ kernel.astype(object)).tolist())
    _, factors = matrix.charpoly().factor()
    spaces = [_eigenspace(matrix, factor, power) for factor, power in factors]
    axes = fmpq_mat(np.hstack(spaces).tolist())
    if len(spaces) == 1 or axes.ncols() != dim or axes.det() == 0:
        return [network]
    duals = iter(axes.inv().tolist())
    projections = [fmpq_mat(space.tolist()) * fmpq_mat([next(duals) for _ in space.T]) for space in spaces]
    return [mapped(network, projection).normalised() for projection in projections]


def _symmetry_equations(form: Form, generator: random.Random) -> ExactArray:
    """In the entries of X, that H·X is symmetric for the Hessian H at a random point."""
    dim = form.dim
    point = [generator.randint(-_LARGEST, _LARGEST) for _ in range(dim)]
    while form.order > 2:
        form = form.derivative(point)
    # The entry (i, j) of H·X has the coefficient H_ik at X_kj.
    product = np.kron(as_objects(form.catalecticant(1)), np.identity(dim, dtype=int)).reshape(dim, dim, -1)
    rows, columns = np.triu_indices(dim, 1)
    return np.asarray(product[rows, columns] - product[columns, rows])


def _eigenspace(matrix: fmpz_mat, factor: fmpz_poly, power: int) -> ExactArray:
    """The kernel of factor(matrix)^power, as columns."""
    identity = matrix**0
    value = identity * 0
    for coefficient in reversed(factor.coeffs()):
        value = value * matrix + identity * coefficient
    basis, nullity = (value**power).nullspace()
    return as_objects(basis)[:, :nullity]
