"""The Coq definitions of tensors and networks take the same values as the Python code."""

from fractions import Fraction

import pytest
from formal_examples import pinned

from verify.maths.tensors.indices import entry_count
from verify.maths.tensors.symmetric import dot, network
from verify.statements.examples import dense

NETWORK = network(2, [(1, (1, 2)), (2, (2, 3))])


def square(vector):
    return network(2, [(1, vector)]).tensor()


def symmetrised_sum():
    rising = [(0, 0), (0, 1), (1, 1)]
    return dense.combination((3 + index[0], dense.symmetrised(index, 2)) for index in rising)


VALUES = {
    "pin_dot": lambda: dot((1, 2), (2, 3)),
    "pin_power": lambda: dense.power((2, 3), 3)[0, 1, 1],
    "pin_power_sum": lambda: NETWORK.tensor().entry((0, 1)),
    "pin_inner": lambda: dense.inner(dense.power((1, 2), 2), dense.power((2, 3), 2)),
    "pin_norm_squared": lambda: square((1, 2)).norm_squared(),
    "pin_network": lambda: NETWORK((0, 1)),
    "pin_measurement": lambda: NETWORK.tensor().measure((0, 1)),
    "pin_entry_count": lambda: entry_count(4, 3),
    "pin_outer": lambda: dense.outer([(1, 2), (2, 3)])[1, 0],
    "pin_unit_vector": lambda: dot((0, 1), (2, 3)),
    "pin_symmetrised": lambda: dense.symmetrised((0, 1), 2)[1, 0],
    "pin_symmetrised_sum": lambda: symmetrised_sum()[1, 0],
}


@pytest.mark.parametrize("name", VALUES)
def test_python_computes_the_pinned_value(name):
    assert Fraction(str(VALUES[name]())) == pinned(name)


def matrix_rank(tensor):
    return dense.span_dimension({(j,): tensor[i, j] for j in range(2)} for i in range(2))


def test_the_tensors_of_pin_symmetric_tensor():
    assert dense.is_symmetric(dense.symmetrised((0, 1), 2))
    assert not dense.is_symmetric(dense.outer([(1, 2), (2, 3)]))


def test_the_tensors_of_pin_rank_at_most_and_pin_cp_rank_at_most():
    # At order 2, the CP rank is the matrix's rank, and so is the symmetric rank of a symmetric matrix.
    assert matrix_rank(dense.power((1, 2), 2)) == 1
    assert matrix_rank(dense.outer([(1, 2), (2, 3)])) == 1
    assert matrix_rank(dense.symmetrised((0, 1), 2)) == 2


def test_the_tensors_of_pin_unit_of_rank_and_pin_unit_of_cp_rank():
    assert square((1, 0)).norm_squared() == 1
    assert square((1, 2)).norm_squared() != 1
