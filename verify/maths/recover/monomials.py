"""Short sums of powers for a product of powers of independent rational linear forms."""

from itertools import count, product

from flint import fmpq, fmpq_mat, fmpq_poly

from verify.exact.rationals import primitive
from verify.maths.recover.essential import Essential, mapped
from verify.maths.recover.form_bounds import Form, linear_factors
from verify.maths.tensors.polarization import into_powers
from verify.maths.tensors.symmetric import Network, Tensor


def as_monomial(tensor: Essential) -> Network | None:
    """None unless the tensor is a monomial in some rational coordinates."""
    factors = sorted(linear_factors(Form.of(tensor.network)), key=lambda factor: factor[1])
    powers = [power for _, power in factors]
    # The form needs all its variables, so as many factors as variables are independent.
    if len(factors) != tensor.dim or sum(powers) != tensor.order:
        return None
    axes = fmpq_mat([vector for vector, _ in factors])
    least, *others = powers
    grid = [[fmpq(1), *point] for point in product(*(_nodes(power, least) for power in others))]
    polarized = into_powers(Tensor.from_polynomial(tensor.dim, tensor.order, {tuple(powers): 1}))
    if len(polarized.terms) < len(grid):
        directions = [term.vector for term in mapped(polarized, axes).terms]
    else:
        directions = (fmpq_mat(grid) * axes).tolist()
    return tensor.along([list(map(int, primitive(direction))) for direction in directions])


def _nodes(power: int, least: int) -> list[fmpq]:
    """Distinct t_j such that Π (∂_y − t_j·∂_x) kills x^least·y^power: it has no term in ∂_x^least·∂_y^power."""
    size = power + least
    if least % 2 == 1:
        return [fmpq(size - 1 - 2 * step) for step in range(size)]
    starts = count(-(size // 2))
    while True:
        start = next(starts)
        nodes = [fmpq(start + step) for step in range(size - 1)]
        vanishing = fmpq_poly([1])
        for node in nodes:
            vanishing *= fmpq_poly([-node, 1])
        # On positive nodes the last one is negative, so this ends.
        if vanishing[power] != 0 and (last := vanishing[power - 1] / vanishing[power]) not in nodes:
            return [*nodes, last]
