"""The Coq definitions of nets and norms take the same values as the Python code."""

from fractions import Fraction

from formal_examples import pinned

from verify.maths.tensors.symmetric import dot, network
from verify.statements import examples
from verify.statements.lemma_4_3 import covering_number

INPUTS = [(3, 4), (1, 2)]


def square(vector, weight=1):
    return network(2, [(weight, vector)]).tensor()


def fraction(value):
    return Fraction(str(value))


def test_the_covering_number_of_two_ends():
    assert pinned("pin_has_net") == covering_number([(-1,), (1,)], Fraction(1))


def test_the_frobenius_norm():
    assert pinned("pin_frobenius_norm") ** 2 == fraction(square((3, 4)).norm_squared())


def test_the_frobenius_distance():
    gap = examples.finite_model().gap(square((2, 2)), square((1, 1)))
    assert pinned("pin_frobenius_distance") ** 2 == fraction(gap)


def test_the_largest_measurement():
    response = examples.finite_model().least_response([square((1, 1), weight=-1)], INPUTS)
    assert pinned("pin_largest_measurement") == fraction(response)


def test_the_largest_length():
    assert pinned("pin_largest_length") ** 2 == fraction(max(dot(x, x) for x in INPUTS))
