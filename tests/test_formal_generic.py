"""The Coq definition of the empirical risk agrees with the Python code's measurements."""

from fractions import Fraction

from formal_examples import pinned

from verify.maths.tensors.symmetric import network


def test_empirical_risk_is_the_mean_squared_residual():
    teacher, student = (network(2, [(weight, (1, 0))]).tensor() for weight in (3, 1))
    rows = [(1, 1), (2, 2)]
    squares = sum((teacher.measure(row) - student.measure(row)) ** 2 for row in rows)
    assert Fraction(str(squares)) / len(rows) == pinned("pin_empirical_risk")
