"""The searches in floats, on Gaussian teachers. Each answer is compared with the teacher, on rows that it never saw."""

from typing import NamedTuple

import numpy as np
import pytest

from verify.numeric import sampling, search
from verify.numeric.descent import Data, Fit, descend
from verify.numeric.least_squares import least_squares
from verify.numeric.scaling import evened, whiten


def outputs(fit: Fit, x: np.ndarray, order: int) -> np.ndarray:
    return (x @ fit.vectors.T) ** order @ fit.signs


class Case(NamedTuple):
    data: Data
    teacher: Fit
    generator: np.random.Generator

    def is_solved_by(self, fit: Fit) -> bool:
        unseen = np.random.default_rng(0).normal(size=(50, self.data.dim))
        expected = outputs(self.teacher, unseen, self.data.order)
        error = np.linalg.norm(outputs(fit, unseen, self.data.order) - expected)
        return fit.width == self.teacher.width and bool(error < 1e-9 * np.linalg.norm(expected))

    def is_solved(self, rounds: int) -> bool:
        most = (self.data.count - 1) // self.data.dim
        fits = (fit for _ in range(rounds) for fit in search.candidates(self.data, most, self.generator))
        return any(map(self.is_solved_by, fits))


def gaussian_case(dim: int, order: int, width: int, count: int, seed: int, weights: list[float] | None = None) -> Case:
    generator = np.random.default_rng(seed)
    x = whiten(generator.normal(size=(count, dim)), order).x
    sizes = generator.normal(size=width) if weights is None else np.array(weights)
    teacher = Fit(generator.normal(size=(width, dim)) * np.abs(sizes[:, None]) ** (1 / order), np.sign(sizes))
    y = outputs(teacher, x, order)
    unit = np.sqrt(np.mean(y**2))
    return Case(Data(x, y / unit, order), Fit(teacher.vectors / unit ** (1 / order), teacher.signs), generator)


@pytest.mark.parametrize(("order", "count"), [(3, 1200), (4, 1600)])
def test_one_annealing_finds_a_large_teacher(order, count):
    assert all(gaussian_case(50, order, 8, count, seed).is_solved(rounds=1) for seed in range(4))


def test_terms_that_the_ridge_hides_are_in_the_first_candidate():
    case = gaussian_case(20, 4, 4, 400, seed=0, weights=[1, -1, 1e-3, -1e-6])
    assert case.is_solved_by(next(search.candidates(case.data, 19, case.generator)))


def test_noise_is_not_taken_for_hidden_terms():
    case = gaussian_case(20, 3, 2, 400, seed=0, weights=[1, -1])
    noisy = Data(case.data.x, case.data.y + 1e-3 * case.generator.normal(size=400), 3)
    assert next(search.candidates(noisy, 19, case.generator)).width == 2


@pytest.mark.parametrize(("dim", "order", "width"), [(10, 3, 3), (20, 3, 5), (20, 4, 4)])
def test_a_fifth_more_rows_than_unknowns_are_enough(dim, order, width):
    cases = [gaussian_case(dim, order, width, 6 * width * dim // 5, seed) for seed in range(20)]
    assert sum(case.is_solved(rounds=10) for case in cases) >= 18


def test_scarce_rows_with_weights_of_one_sign_at_an_even_order():
    cases = [gaussian_case(20, 4, 4, 96, seed, weights=[-1, -0.8, -0.6, -0.4]) for seed in range(6)]
    assert sum(case.is_solved(rounds=5) for case in cases) >= 5


@pytest.mark.parametrize("order", [3, 4, 12])
def test_walks_stay_finite_when_one_label_rules(order):
    case = gaussian_case(8, order, 2, 30, seed=0)
    y = np.zeros(30)
    y[0] = np.sqrt(30)
    assert len(sampling.walk(evened(Data(case.data.x, y, order)), 5, 3, case.generator)) == 3


def test_evening_keeps_the_solution_and_tames_the_largest_label():
    case = gaussian_case(10, 4, 3, 200, seed=0)
    even = evened(case.data)
    assert outputs(case.teacher, even.x, 4) == pytest.approx(even.y)
    assert np.mean(even.y**2) == pytest.approx(1)
    assert np.abs(even.y).max() < np.abs(case.data.y).max() / 2


def noisy_table(order: int, seed: int) -> tuple[np.ndarray, np.ndarray, Fit]:
    generator = np.random.default_rng(seed)
    x = generator.normal(size=(300, 10))
    teacher = gaussian_case(10, order, 3, 300, seed + 1000).teacher
    y = outputs(teacher, x, order)
    return x, y + 0.1 * y.std() * generator.normal(size=300), teacher


@pytest.mark.parametrize("order", [2, 3, 4])
def test_least_squares_is_as_good_as_a_start_at_the_teacher(order):
    as_good = 0
    for seed in range(20):
        x, y, teacher = noisy_table(order, seed)
        fit = least_squares(x, y, order, 3, np.random.default_rng(seed))
        from_teacher = descend(Data(x, y, order), teacher, patience=1e-9)
        residual, least = (np.linalg.norm(outputs(each, x, order) - y) for each in (fit, from_teacher))
        assert fit.error == pytest.approx(residual / np.linalg.norm(y))
        as_good += residual <= 1.01 * least
    assert as_good >= 19


def test_least_squares_weighs_every_row_alike():
    x, y, _ = noisy_table(3, seed=0)
    fit = least_squares(x, y, 3, 3, np.random.default_rng(0))
    residual = outputs(fit, x, 3) - y
    derivatives = ((x @ fit.vectors.T)[:, :, None] ** 2 * x[:, None, :]).reshape(300, -1)
    cosines = residual @ derivatives / np.linalg.norm(derivatives, axis=0) / np.linalg.norm(residual)
    assert np.abs(cosines).max() < 1e-4


@pytest.mark.parametrize("label_unit", [1e-200, 1e200])
def test_least_squares_does_not_depend_on_units_or_on_idle_columns(label_unit):
    x, y, _ = noisy_table(3, seed=1)
    plain = least_squares(x, y, 3, 3, np.random.default_rng(0))
    wide = np.c_[x * np.logspace(-150, 150, 10), np.zeros(300), x[:, 0] + x[:, 1]]
    fit = least_squares(wide, y * label_unit, 3, 3, np.random.default_rng(0))
    assert outputs(fit, wide, 3) / label_unit == pytest.approx(outputs(plain, x, 3), abs=1e-3 * y.std())


@pytest.mark.parametrize(("count", "dim", "order"), [(40, 3, 2), (40, 3, 3), (40, 1, 4), (2, 5, 3)])
def test_least_squares_gives_the_width_even_if_one_term_would_do(count, dim, order):
    generator = np.random.default_rng(0)
    x = generator.normal(size=(count, dim))
    y = -(x.sum(axis=1) ** order)
    fit = least_squares(x, y, order, 5, generator)
    assert fit.vectors.shape == (5, dim)
    assert set(fit.signs) <= {1, -1}
    assert outputs(fit, x, order) == pytest.approx(y, abs=1e-6)


def test_least_squares_on_zeros():
    generator = np.random.default_rng(0)
    assert least_squares(np.ones((4, 2)), np.zeros(4), 3, 2, generator).error == 0
    assert least_squares(np.zeros((4, 2)), np.ones(4), 3, 2, generator).error == 1
    assert least_squares(np.array([[0.0], [1.0]]), np.array([1.0, 0.0]), 3, 1, generator).error == pytest.approx(1)
