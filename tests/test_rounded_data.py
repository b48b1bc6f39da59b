"""`recover` on labels that are rounded or noisy."""

import math
import re
from fractions import Fraction

import mpmath
import numpy as np
import oracles
import pytest

import verify
from verify.checker.parameters import DEFECTIVE, parameter_count
from verify.errors import InputError


def recover(rows=None, **options):
    given = {} if rows is None else {"file": rows}
    return verify.run_command("recover", **given, **options)


def gaussian(dim, width, count, seed=0):
    generator = np.random.default_rng(seed)
    return generator.normal(size=(count, dim)), generator.normal(size=width), generator.normal(size=(width, dim))


def outputs(x, weights, vectors, order):
    return (x @ vectors.T) ** order @ weights


def table(dim, order, width, count, seed=0, noise=0.0):
    x, weights, vectors = gaussian(dim, width, count, seed)
    y = outputs(x, weights, vectors, order)
    return np.c_[x, y + noise * np.sqrt(np.mean(y**2)) * np.random.default_rng(seed + 1).normal(size=count)]


def shown(result):
    terms = result.values["approximate_terms"]
    return np.array([float(term["weight"]) for term in terms]), np.array([term["vector"] for term in terms], float)


def assert_proved_within(result, rows, width):
    """In fractions, from the digits that are shown; and by the checker."""
    assert (result.verdict, result.values["rank"], result.values["approximate"]) == ("proved", width, True)
    assert "within" in result.scope
    assert "within" in result.claim("fits").says
    order = result.instance["order"]
    terms = [(Fraction(t["weight"]), list(map(Fraction, t["vector"]))) for t in result.values["approximate_terms"]]
    exact = [[Fraction(str(cell)) for cell in row] for row in rows]
    errors = [sum(a * sum(p * q for p, q in zip(v, x)) ** order for a, v in terms) - y for *x, y in exact]
    assert max(map(abs, errors)) <= Fraction(result.values["tolerance"]) * max(abs(row[-1]) for row in exact)
    assert result.claim("unique").verdict == "undecided"
    assert result.claim("minimal").verdict == ("proved" if width == 1 else "undecided")
    assert verify.check(result.certificate)[0].problems == ()


@pytest.mark.parametrize(
    ("dim", "order", "width", "count"), [(10, 3, 3, 150), (6, 2, 3, 40), (5, 4, 2, 30), (4, 9, 1, 20)]
)
def test_a_gaussian_teacher_in_doubles_fits_and_is_isolated(dim, order, width, count):
    rows = table(dim, order, width, count)
    result = recover(rows, order=order, require="isolated", certificate=True)
    assert_proved_within(result, rows.tolist(), width)
    assert (result.values["tolerance"], verify.exit_code([result])) == ("2.2e-14", 0)
    assert outputs(rows[:, :-1], *shown(result), order) == pytest.approx(rows[:, -1], abs=1e-13 * abs(rows).max())
    as_exact = recover(rows, order=order, tolerance=0)
    assert (as_exact.verdict, as_exact.cause, as_exact.values["rank"]) == ("undecided", "rounding", width)


@pytest.mark.parametrize("written", ["{:.3f}", "{:.5g}", "{:.12e}"])
def test_labels_with_fewer_digits_than_the_rows_get_their_own_last_place(written):
    rows = [[*x, written.format(y)] for *x, y in table(5, 3, 2, 40).tolist()]
    assert_proved_within(recover(rows, order=3, certificate=True), rows, 2)


def test_single_precision_and_thirty_digits():
    single = table(5, 3, 2, 40).astype(np.float32)
    assert_proved_within(recover(single, order=3, certificate=True), single, 2)
    with mpmath.workdps(50):
        x = np.random.default_rng(0).integers(-9, 10, (15, 3)).tolist()
        rows = [[a, b, c, mpmath.nstr((a + mpmath.pi * b - c / mpmath.e) ** 3, 30)] for a, b, c in x]
    result = recover(rows, order=3, certificate=True)
    assert_proved_within(result, rows, 1)
    assert float(result.values["tolerance"]) < 1e-26


def test_an_exact_fit_comes_first_and_fractions_have_no_tolerance():
    x = np.random.default_rng(0).integers(-9, 10, (30, 3)).tolist()
    halves = [[a, b, c, (10**6 * (a + 2 * b - c) ** 3 + (a - c) ** 3) / 2] for a, b, c in x]
    for options in ({}, {"tolerance": "0.01"}):
        values = recover(halves, order=3, **options).values
        assert (values["rank"], values["approximate"]) == (2, False)
    thousandths = [[a, b, c, round(1000 * math.pi * (a + 2 * b - c) ** 3)] for a, b, c in x]
    assert recover([[*row, f"{y}/1000"] for *row, y in thousandths], order=3).verdict == "undecided"
    assert recover([[*row, y / 1000] for *row, y in thousandths], order=3).verdict == "proved"


def test_long_decimals_that_are_exact_get_an_exact_fit():
    x = [[Fraction(repr(cell)) for cell in row] for row in gaussian(3, 1, 20)[0].tolist()]
    labels = [(1009 * a - 7919 * b + 104729 * c) ** 3 - 10**12 * (a + c) ** 3 for a, b, c in x]
    rows = [[*map(float, row), f"{label * 10**70}e-70"] for row, label in zip(x, labels)]
    assert recover(rows, order=3).values["terms"][0] == {"weight": "1", "vector": ["1009", "-7919", "104729"]}
    unused_column = [
        [a, b, cell, (a + 2 * b) ** 3 + b**3] for (a, b), cell in zip(np.ndindex(5, 4), np.array(x, float)[:, 0])
    ]
    assert recover(unused_column, order=3).values["approximate"] is False


def test_a_tolerance_that_the_teacher_meets_and_least_squares_misses():
    x, weights, vectors = gaussian(5, 2, 80)
    y = outputs(x, weights, vectors, 3)
    rows = np.c_[x, y + 0.99e-4 * abs(y).max() * np.random.default_rng(1).choice([-1, 1], len(y))]
    plain = recover(rows, order=3, width=2)
    assert float(plain.values["largest_residual"]) > 1.2e-4 * abs(y).max()
    assert_proved_within(recover(rows, order=3, tolerance="1e-4", certificate=True), rows.tolist(), 2)
    assert recover(rows, order=3, width=2, tolerance="5e-5").verdict == "undecided"


def test_random_labels_and_too_few_rows_have_their_causes():
    random = recover(np.random.default_rng(0).normal(size=(60, 5)), order=3)
    assert (random.verdict, random.cause, "--tolerance" in random.scope) == ("undecided", "no_fit", False)
    for count in (7, 10):
        few = recover(table(5, 3, 2, count), order=3)
        assert (few.verdict, few.cause) == ("undecided", "too_few_rows")


@pytest.mark.parametrize("seed", range(4))
def test_random_labels_of_one_decimal_are_not_fitted_by_luck(seed):
    generator = np.random.default_rng(seed)
    rows = np.c_[generator.integers(-9, 10, (9, 4)), generator.normal(size=9).round(1)]
    assert recover(rows, order=3, rank=2).verdict == "undecided"


@pytest.mark.parametrize("scaled", [False, True])
def test_repeated_rows_are_not_independent_even_when_rounding_parts_them(scaled):
    x, weights, vectors = gaussian(4, 1, 4)
    factors = np.random.default_rng(1).normal(size=(40, 1)) if scaled else 1
    x = np.tile(x, (10, 1)) * factors
    result = recover(np.c_[x, outputs(x, weights, vectors, 3)], order=3)
    assert (result.verdict, result.cause) == ("undecided", "too_few_rows")


def test_distinct_rows_on_a_cone_are_not_independent():
    x = np.array([[m * m - 1, 2 * m, m * m + 1] for m in range(-6, 7)])
    _, weights, vectors = gaussian(3, 2, 1)
    result = recover(np.c_[x, outputs(x, weights, vectors, 2)], order=2)
    assert (result.verdict, result.cause) == ("undecided", "too_few_rows")


def test_rows_in_a_hyperplane_but_for_rounding_fit_and_are_not_isolated():
    x, weights, vectors = gaussian(5, 2, 60)
    x -= x.mean(axis=1, keepdims=True)
    rows = np.c_[x, outputs(x, weights, vectors, 3)]
    result = recover(rows, order=3, certificate=True)
    assert_proved_within(result, rows.tolist(), 2)
    assert (result.claim("isolated").verdict, result.claim("isolated").cause) == ("undecided", "rounding")


def test_a_jacobian_that_is_regular_only_through_the_rounding_of_the_network_proves_nothing():
    # On signs, x1² − x2² is zero. It is a direction in which x1·x2 can move at rank 2.
    x = np.random.default_rng(0).choice([-1, 1], (60, 5))
    result = recover(np.c_[x, math.pi * x[:, 0] * x[:, 1] + math.e], order=2, width=2)
    assert (result.verdict, result.claim("isolated").cause) == ("proved", "rounding")


def gauss_newton(rows, weights, vectors, order):
    """‖e‖/‖y‖ of plain least squares from the teacher."""
    x, y = rows[:, :-1], rows[:, -1]
    for _ in range(30):
        slopes = order * weights * (x @ vectors.T) ** (order - 1)
        jacobian = (slopes[:, :, None] * x[:, None, :]).reshape(len(x), -1)
        step = np.linalg.lstsq(jacobian, y - outputs(x, weights, vectors, order))[0]
        vectors = vectors + step.reshape(vectors.shape) / 2
    return np.linalg.norm(y - outputs(x, weights, vectors, order)) / np.linalg.norm(y)


@pytest.mark.parametrize("options", [{"width": 3}, {"rank": 3}, {}], ids=str)
def test_noisy_labels_get_plain_least_squares_and_a_tolerance_that_accepts_it(options):
    rows = table(6, 3, 3, 150, seed=1, noise=0.1)
    result = recover(rows, order=3, **options)
    assert (result.verdict, result.cause, result.values["rank"]) == ("undecided", "no_fit", 3)
    assert "--order" not in result.scope
    errors = outputs(rows[:, :-1], *shown(result), 3) - rows[:, -1]
    residual = float(result.values["relative_residual"])
    assert residual == pytest.approx(np.linalg.norm(errors) / np.linalg.norm(rows[:, -1]), rel=1e-5)
    assert residual <= 1.001 * gauss_newton(rows, *gaussian(6, 3, 150, seed=1)[1:], 3)
    (tolerance,) = re.findall(r"--tolerance (\S+)", result.scope)
    accepted = recover(rows, order=3, tolerance=tolerance, certificate=True, **options)
    assert_proved_within(accepted, rows.tolist(), 3)


def test_least_squares_counts_every_repeat_of_a_row():
    x = np.array([[1, 0], [1, 0], [1, 0], [2, 0], [0, 1], [1, 1], [1, -1], [0, 0]])
    rows = np.c_[x, (x @ [1.0, 2.0]) ** 3 + np.random.default_rng(0).normal(size=len(x))]
    residual = float(recover(rows, order=3, width=1).values["relative_residual"])
    assert residual == pytest.approx(gauss_newton(rows, np.ones(1), np.array([[1.0, 2.0]]), 3), rel=1e-4)


def test_the_width_is_kept_even_where_fewer_terms_would_do():
    rows = table(5, 3, 1, 50)
    assert_proved_within(recover(rows, order=3, width=2, certificate=True), rows.tolist(), 2)
    assert recover(table(5, 3, 3, 50), order=3, width=2).values["rank"] == 2
    exact = recover(dim=4, samples=30, order=3, rank=1, width=2)
    assert (exact.values["rank"], exact.values["approximate"], len(exact.notes)) == (1, False, 1)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"file": [[1, 2, 3]], "noise": "0.1"}, "is for a random instance"),
        ({"file": [[1, 2, 3]] * 5, "width": 3, "rank": 2}, "the most terms to try"),
        ({"file": [[1, 2, 3]], "width": 2}, "no fit needs a width above 1"),
        ({"dim": 3, "samples": 9, "rank": 1, "noise": "1e400"}, "floats"),
    ],
)
def test_bad_requests(options, message):
    with pytest.raises(InputError, match=message):
        recover(order=3, **options)


def dense(weights, vectors):
    return np.einsum("j,ja,jb,jc->abc", weights, vectors, vectors, vectors)


@pytest.mark.parametrize(
    ("options", "verdict", "recovered"),
    [
        ({"law": "normal", "samples": 40}, "proved", True),
        ({"law": "uniform(-1,1)", "samples": 8}, "undecided", False),
        ({"law": "normal", "samples": 100, "noise": "0.05"}, "undecided", True),
        ({"samples": 100, "noise": "0.05", "width": 2}, "undecided", True),
        ({"law": "normal", "samples": 11, "noise": "5"}, "undecided", False),
    ],
)
def test_random_instances_say_how_far_the_teacher_is(options, verdict, recovered):
    result = recover(dim=5, order=3, rank=2, **options)
    assert (result.verdict, result.values["teacher_recovered"]) == (verdict, recovered)
    terms = result.values["teacher"]
    teacher = dense(np.array([t["weight"] for t in terms], float), np.array([t["vector"] for t in terms], float))
    distance = np.linalg.norm(dense(*shown(result)) - teacher) / np.linalg.norm(teacher)
    assert float(result.values["teacher_error"]) == pytest.approx(distance, rel=0.01, abs=1e-13)
    if recovered and "noise" in options:
        assert float(result.values["relative_residual"]) == pytest.approx(0.05, rel=0.25)


@pytest.mark.parametrize(
    ("dim", "order", "width"), [*sorted(DEFECTIVE), (3, 4, 6), (3, 3, 3), (4, 2, 3), (3, 2, 4), (3, 1, 2)]
)
def test_the_count_of_parameters_is_the_rank_of_the_derivative_at_a_random_network(dim, order, width):
    generator = np.random.default_rng(0)
    x = generator.normal(size=(2 * len(oracles.alphas(dim, order)), dim))
    slopes = (x @ generator.normal(size=(dim, width))) ** (order - 1)
    jacobian = (slopes[:, :, None] * x[:, None, :]).reshape(len(x), -1)
    assert parameter_count(dim, order, width) == np.linalg.matrix_rank(jacobian)


@pytest.mark.parametrize(("row_scale", "label_scale"), [(1e-110, 1), (1e-200, 1e200)])
def test_a_network_predicts_though_its_weights_are_beyond_doubles(row_scale, label_scale):
    generator = np.random.default_rng(0)
    rows = generator.normal(size=(40, 4))
    labels = ((rows @ generator.normal(size=(4, 2))) ** 3).sum(axis=1)
    network = verify.recover(rows * row_scale, labels * label_scale, order=3).network
    assert network.predict(rows * row_scale) / label_scale == pytest.approx(labels)


def test_a_wrong_order_is_not_met_with_a_tolerance_that_anything_fits():
    generator = np.random.default_rng(0)
    vectors, teacher = generator.normal(size=(60, 4)), generator.normal(size=(2, 4))
    result = verify.recover(vectors, ((vectors @ teacher.T) ** 3).sum(axis=1), order=2)
    assert result.cause == "no_fit"
    assert "tolerance" not in result.scope
    assert "order" in result.scope
