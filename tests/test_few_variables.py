"""`recover` finds a form in few variables that is given in many. test_minimal.py derives the monomials' ranks."""

import numpy as np
import pytest
from test_least_network import outputs, recovered

import verify
from verify.maths.recover import annealing


def rows_of(form, variables, dim, count, largest=0):
    """The form's variables are the first coordinates, or combinations with coefficients up to `largest`."""
    generator = np.random.default_rng(dim)
    x = generator.integers(-9, 10, (count, dim)).astype(object)
    z = x @ generator.integers(-largest, largest + 1, (dim, variables)) if largest else x[:, :variables]
    return np.c_[x, form(*z.T)].tolist()


def assert_rational(result, rows, order, rank):
    assert len(result.values["terms"]) == result.values["rank"] == rank
    assert outputs(result.values["terms"], rows[:30], order) == [row[-1] for row in rows[:30]]


@pytest.mark.parametrize(
    ("form", "variables", "dim", "order", "count", "largest", "rank"),
    [
        (lambda x, y: x * x * y, 2, 14, 3, 600, 0, 3),
        (lambda x, y, z, w: x * y * z * w, 4, 10, 4, 750, 3, 8),
    ],
)
def test_rows_that_determine_a_large_tensor_prove_it_minimal(form, variables, dim, order, count, largest, rank):
    rows = rows_of(form, variables, dim, count, largest)
    result = recovered(rows, order)
    assert_rational(result, rows, order, rank)
    assert result.claim("minimal").verdict == "proved"


@pytest.mark.parametrize(
    ("form", "variables", "dim", "order", "largest", "rank"),
    [
        (lambda x, y, z: x * y * z, 3, 30, 3, 0, 4),
        (lambda x, y: x * x * y, 2, 30, 3, 1000, 3),
        # Floats only creep towards these two, with two terms.
        (lambda x, y: x**3 * y, 2, 20, 4, 3, 4),
        (lambda x, y: x**4 * y, 2, 15, 5, 100, 5),
    ],
)
def test_on_fewer_rows_than_entries_the_fit_is_proved_and_no_more(form, variables, dim, order, largest, rank):
    rows = rows_of(form, variables, dim, 400, largest)
    result = recovered(rows, order)
    assert_rational(result, rows, order, rank)
    assert result.claim("minimal").verdict == "undecided"


@pytest.mark.parametrize("count", [150, 600])
def test_real_terms_in_few_variables(count):
    """(a + √2·b)³ + (a − √2·b)³."""
    rows = rows_of(lambda a, b: 2 * a**3 + 12 * a * b * b, 2, 14, count, 3)
    values = recovered(rows, 3).values
    assert (values["rank"], values["approximate"]) == (2, True)
    labels = [row[-1] for row in rows[:20]]
    assert list(map(float, outputs(values["enclosure"]["centre"], rows[:20], 3))) == pytest.approx(labels)


@pytest.mark.parametrize("count", [150, 600])
def test_one_label_that_is_off_by_one_is_not_proved(count):
    rows = rows_of(lambda x, y: 10**14 * x * x * y, 2, 14, count)
    rows[-1][-1] += 1
    assert verify.recover(rows, order=3).verdict == "undecided"


def test_the_linear_solve_needs_no_close_fit(monkeypatch):
    monkeypatch.setattr(annealing, "_one_round", lambda *_, **__: iter(()))
    rows = rows_of(lambda x, y, z: x * y * z, 3, 14, 600, 3)
    assert_rational(verify.recover(rows, order=3), rows, 3, 4)


def test_a_sparse_polynomial_in_all_its_variables_gets_its_monomials_terms(monkeypatch):
    monkeypatch.setattr(annealing, "_one_round", lambda *_, **__: iter(()))
    rows = rows_of(lambda *x: sum(x[k] * x[k + 1] * x[k + 2] for k in range(0, 15, 3)), 15, 15, 700)
    assert_rational(verify.recover(rows, order=3), rows, 3, 20)


@pytest.mark.parametrize("largest", [0, 3])
def test_a_sparse_polynomial_gets_the_terms_of_each_monomial(largest):
    rows = rows_of(lambda *x: x[0] * x[1] * x[2] + x[3] ** 2 * x[4] + x[5] * x[6] * x[7], 8, 20, 900, largest)
    assert_rational(verify.recover(rows, order=3), rows, 3, 4 + 3 + 4)


def test_long_rows_on_a_conic_do_not_hide_a_short_teacher():
    t = np.arange(-6000, 5999)
    x = np.vstack([np.c_[t**0, t, t**2], [1, 2, 7]]).astype(object)
    values = recovered(np.c_[x, (x @ [1, 2, 3]) ** 3 + (x @ [2, -1, 1]) ** 3].tolist(), 3).values
    assert sorted(term["vector"] for term in values["terms"]) == [["1", "2", "3"], ["2", "-1", "1"]]
