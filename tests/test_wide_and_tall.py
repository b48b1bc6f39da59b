"""`recover` with more terms than variables, and on far more rows than a search needs; and what its scopes claim."""

from fractions import Fraction

import numpy as np
import pytest
from flint import fmpq

import verify
from verify import inputs
from verify.commands.recover import COMMAND
from verify.maths.fitting.problem import quotients
from verify.maths.recover.residuals import Residuals, largest_quotient
from verify.maths.tensors.symmetric import network
from verify.numeric import pruning, search
from verify.numeric.descent import Data, Fit, descend, root_mean_square
from verify.numeric.least_squares import least_squares
from verify.numeric.scaling import whiten


def taught(dim, order, width, count, seed=0, noise=0.0):
    generator = np.random.default_rng(seed)
    x = generator.normal(size=(count, dim))
    vectors = generator.normal(size=(width, dim))
    y = (x @ vectors.T) ** order @ generator.normal(size=width)
    return x, y + noise * root_mean_square(y) * generator.normal(size=count)


def scaled(x, y, order):
    whitening = whiten(x, order)
    labels = y * whitening.row_weights
    return Data(whitening.x, labels / root_mean_square(labels), order)


def counting(monkeypatch, owner, name):
    calls = []
    original = getattr(owner, name)

    def counted(*arguments, **options):
        calls.append(arguments)
        return original(*arguments, **options)

    monkeypatch.setattr(owner, name, counted)
    return calls


@pytest.mark.parametrize(
    ("dim", "order", "width", "count", "seeds"),
    [(5, 3, 6, 100, 8), (3, 5, 6, 100, 8), (5, 4, 10, 300, 8), (8, 3, 12, 400, 4), (15, 3, 30, 1500, 1)],
)
def test_doubles_with_more_terms_than_variables_get_the_teachers_width(dim, order, width, count, seeds):
    for seed in range(seeds):
        result = verify.recover(*taught(dim, order, width, count, seed), order=order)
        assert (result.verdict, result.values["rank"]) == ("proved", width)


def test_single_precision_gets_the_teachers_width_too():
    for seed in range(3):
        x, y = taught(8, 3, 11, 400, seed)
        result = verify.recover(x.astype(np.float32), y.astype(np.float32), order=3)
        assert (result.verdict, result.values["rank"]) == ("proved", 11)


def test_three_terms_that_do_the_work_of_two_are_pruned():
    """(a + b)³ + (a − b)³ = 2a³ + 6ab² = ((a + 2b)³ + (a − 2b)³)/4 + 3a³/2, and no two of the three are parallel."""
    generator = np.random.default_rng(0)
    a, b, *others = generator.normal(size=(8, 6))
    wide = Fit(
        np.array([(a + 2 * b) / 4 ** (1 / 3), (a - 2 * b) / 4 ** (1 / 3), a * 1.5 ** (1 / 3), *others]), np.ones(9)
    )
    x = generator.normal(size=(200, 6))
    y = ((x @ np.array([a + b, a - b, *others]).T) ** 3).sum(axis=1)
    size = root_mean_square(y)
    data = Data(x / size ** (1 / 3), y / size, 3)
    start = descend(data, wide)
    assert start.error < search.NEAR_ZERO
    found = list(search.ever_narrower(data, start))
    assert [(fit.width, fit.error < search.NEAR_ZERO) for fit in found] == [(8, True)]


@pytest.mark.parametrize("width", [3, 50])
def test_the_normal_equations_are_those_of_the_dense_tensor(width):
    generator = np.random.default_rng(0)
    vectors = generator.normal(size=(width, 3))
    signs = generator.choice([1.0, -1.0], width)

    def dense(w):
        return np.einsum("j,ja,jb,jc,jd->abcd", signs, w, w, w, w).ravel()

    steps = np.identity(vectors.size).reshape(-1, width, 3)
    jacobian = np.array([dense(vectors + 1e-20j * step).imag * 1e20 for step in steps])
    normal = pruning.NormalEquations(vectors, signs, 4)
    assert np.allclose(normal.matrix(), jacobian @ jacobian.T)
    right = generator.normal(size=vectors.shape)
    solution = normal.solve(right, 50.0).ravel()
    assert root_mean_square(jacobian @ jacobian.T @ solution + 50 * solution - right.ravel()) < 0.2


def test_errors_in_bulk_are_those_of_fractions():
    rows = [["1/3", "2.5", "7/9"], ["-4", "1e-3", "-11.25"], ["0", "0", "1/7"], [10**200, 1, 10**599]]
    request = COMMAND.read_request({"file": rows, "order": 3})
    terms = [(fmpq(2, 7), [fmpq(1), fmpq(-3, 5)]), (fmpq(-1, 9), [fmpq(1, 2), fmpq(4)])]
    errors = Residuals(inputs.read_observations(request.file, request, 3)).of(network(3, terms))
    expected = [
        (Fraction(2, 7) * (a - b * 3 / 5) ** 3 - (a / 2 + 4 * b) ** 3 / 9 - label) / 10**599
        for a, b, label in (map(Fraction, row) for row in rows)
    ]
    assert Fraction(str(errors.largest)) == max(map(abs, expected))
    assert np.ldexp(errors.each.floats, errors.each.exponent) == pytest.approx([float(error) for error in expected])


def test_the_largest_quotient_does_not_rest_on_the_guess():
    above = np.array([10**40, 3 * 10**40 + 1, 2 * 10**40, 5], dtype=object)
    below = np.array([1, 3, 2, 1], dtype=object)
    assert {largest_quotient(above, below, guess) for guess in range(4)} == {fmpq(3 * 10**40 + 1, 3)}


def test_quotients_beyond_the_range_of_floats():
    found = quotients(np.array([-3 << 5000, 0, 1 << 4999], dtype=object), np.array([7, 5, 1], dtype=object))
    assert np.ldexp(found.floats, found.exponent - 5000) == pytest.approx([-3 / 7, 0, 1 / 2], rel=1e-15)


def test_one_wrong_label_among_many_rows_is_not_missed():
    x, y = taught(3, 3, 2, 9000)
    assert verify.recover(x, y, order=3).verdict == "proved"
    y[-1] += 1e-9 * np.abs(y).max()
    assert verify.recover(x, y, order=3, width=2).verdict == "undecided"


def test_least_squares_from_a_sample_ends_at_the_minimum_of_all_rows():
    x, y = taught(4, 3, 2, 20_000, noise=0.2)
    fit = least_squares(x, y, 3, 2, np.random.default_rng(0))
    inner = x @ fit.vectors.T
    residual = inner**3 @ fit.signs - y
    gradient = (inner**2 * residual[:, None]).T @ x
    assert np.abs(gradient).max() < 1e-5 * np.linalg.norm(residual) * np.linalg.norm(inner**2)
    assert fit.error == pytest.approx(0.2, rel=0.05)


def test_noise_on_many_rows_ends_the_annealing_early(monkeypatch):
    rounds = counting(monkeypatch, search, "candidates")
    result = verify.recover(*taught(6, 3, 2, 3000, noise=0.1), order=3)
    assert (result.verdict, result.values["rank"]) == ("undecided", 2)
    assert len(rounds) < 10


def test_random_labels_are_told_from_those_of_many_terms():
    for seed in range(4):
        x, y = taught(20, 3, 12, 300, seed)
        generator = np.random.default_rng(seed + 10)
        assert not search.looks_random(scaled(x, y, 3), generator)
        assert search.looks_random(scaled(x, generator.uniform(-1, 1, 300), 3), generator)


def test_the_scope_never_rounds_the_tolerance_down():
    result = verify.recover(*taught(4, 3, 1, 60, noise=1e-3), order=3, tolerance="1/30")
    assert "within 1/30 of" in result.claim("fits").scope


def test_parameters_are_said_to_be_counted_in_the_span_of_the_rows():
    x, y = taught(4, 3, 2, 60)
    assert verify.recover(x, y, order=3).claim("fits").scope.endswith(" 8 parameters.")
    padded = verify.recover(np.c_[x, np.zeros(60)], y, order=3)
    assert "8 parameters in the 4 dimensions that the rows span" in padded.claim("fits").scope


def test_isolated_names_the_width_and_outputs_that_it_is_about():
    x = np.random.default_rng(0).integers(-9, 10, (40, 4))
    y = ((x @ np.array([[1, 2, 0, -1], [3, 0, 1, 1]]).T) ** 3).sum(axis=1)
    exact = verify.recover(x, y, order=3, width=3).claim("isolated")
    assert (exact.verdict, "At width 2" in exact.scope, "tolerance" in exact.scope) == ("proved", True, False)
    near = verify.recover(*taught(4, 3, 2, 60), order=3).claim("isolated")
    assert (near.verdict, "only come within the tolerance" in near.scope) == ("proved", True)
