"""The definitions for the moments have the same values in Coq and in Python, for the exponential law."""

from fractions import Fraction
from itertools import product

import pytest
from formal_examples import pinned

from verify import inputs
from verify.maths import laws, tensors

LAW = inputs.read_law("exponential")
MOMENTS = LAW.moments(4)
FAMILY = LAW.family(2)
BOUND = laws.SecondMomentBound(LAW, FAMILY, 2)
SQUARE = tensors.network(2, [(1, (1, 2))]).tensor()
MIXED = (1, 1)

VALUES = {
    "exponent": tensors.exponent_of((0, 1, 0), 2)[0],
    "orbit_size": tensors.multinomial(tensors.exponent_of((0, 1, 0), 2)),
    "indices_with": sum(tensors.exponent_of(index, 2) == MIXED for index in product(range(2), repeat=2)),
    "entry_at": SQUARE.entries[MIXED],
    "hankel": laws.hankel_determinant(MOMENTS, 2),
    "hankel_ratio": FAMILY.norms[2],
    "second_moment": laws.second_moment(FAMILY, SQUARE.polynomial()),
    "expectation": laws.expect_product(MOMENTS, {(3,): 1, (2,): 1}, {(0,): 1}),
    "joint_expectation": laws.expect_product(MOMENTS, {(2, 0): 1}, {(0, 3): 1}),
    "hankel_polynomial": laws.determinant_polynomial(MOMENTS, 2)[1],
    "moment_constant": BOUND.paper_base,
    "dimension_free_constant": BOUND.dimension_free_constant,
}

# The Python code takes no square roots, so these are a factor and the number under the root.
WITH_ROOTS = {
    "orthonormal_polynomial": (FAMILY.monic(2)[1], 1 / FAMILY.norms[2]),
    "orthonormal_coefficient": (
        laws.orthogonal_expansion(FAMILY, SQUARE.polynomial())[MIXED],
        laws.product_norm(FAMILY, MIXED),
    ),
}


@pytest.mark.parametrize("name", VALUES)
def test_a_definition_has_the_pinned_value(name):
    assert pinned(f"pin_{name}") == Fraction(str(VALUES[name]))


@pytest.mark.parametrize("name", WITH_ROOTS)
def test_a_definition_with_a_square_root_has_the_pinned_value(name):
    factor, radicand = (Fraction(str(number)) for number in WITH_ROOTS[name])
    root = pinned(f"pin_{name}") / factor
    assert root > 0
    assert root**2 == radicand


def test_the_exponential_law_is_nondegenerate_and_a_point_mass_is_not():
    assert all(laws.hankel_determinant(MOMENTS, n) > 0 for n in range(3))
    assert laws.hankel_determinant([1, 1, 1], 1) == 0
