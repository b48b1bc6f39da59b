"""The Coq definitions of fitting and of the empirical risk agree with the Python code's measurements."""

from fractions import Fraction

from formal_examples import pinned

from verify.maths.tensors.symmetric import network


def test_empirical_risk_is_the_mean_squared_residual():
    teacher, student = (network(2, [(weight, (1, 0))]).tensor() for weight in (3, 1))
    rows = [(1, 1), (2, 2)]
    squares = sum((teacher.measure(row) - student.measure(row)) ** 2 for row in rows)
    assert Fraction(str(squares)) / len(rows) == pinned("pin_empirical_risk")


def fits(teacher, student, rows):
    first, second = (network(2, neurons).tensor() for neurons in (teacher, student))
    return all(first.measure(row) == second.measure(row) for row in rows)


def test_the_fits_of_pin_fits_labels_and_pin_minimises_rank():
    blind = [(0, i) for i in range(4)]
    zero, corner, other_corner = (0, (1, 0)), (1, (1, 0)), (1, (0, 1))
    assert fits([zero], [corner], blind)
    assert not fits([zero], [corner], [(1, 1)])
    assert fits([corner, other_corner], [other_corner], blind)
