"""`recover` on columns of unlike scales, and under noise whose size varies by row, shows the teacher's width."""

import numpy as np
import pytest

import verify
from verify.numeric import parallel
from verify.numeric.descent import Data, Fit
from verify.numeric.variances import with_even_noise


def in_different_units(x, generator):
    return x * 10.0 ** generator.integers(-4, 5, x.shape[1])


def with_a_common_mean(x, generator):
    return x + 100


def strongly_correlated(x, generator):
    return x / 1000 + generator.normal(size=(len(x), 1))


def gaussian(dim, width, count, seed):
    generator = np.random.default_rng(seed)
    return generator.normal(size=(count, dim)), generator.normal(size=(width, dim)), generator


def shown_vectors(result):
    return np.array([term["vector"] for term in result.values["approximate_terms"]], float)


def assert_has_directions(result, vectors, within):
    shown = shown_vectors(result)
    assert len(shown) == len(vectors)
    cosines = (vectors @ shown.T) / np.outer(np.linalg.norm(vectors, axis=1), np.linalg.norm(shown, axis=1))
    assert np.abs(cosines).max(axis=1).min() > 1 - within


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("order", [3, 4])
@pytest.mark.parametrize("change", [in_different_units, with_a_common_mean, strongly_correlated])
def test_nearly_parallel_terms_are_told_apart(change, order, seed):
    x, vectors, generator = gaussian(12, 4, 600, seed)
    x = change(x, generator)
    result = verify.recover(x, ((x @ vectors.T) ** order).sum(axis=1), order=order, certificate=True)
    assert result.verdict == "proved"
    assert_has_directions(result, vectors, within=1e-3)
    assert verify.check(result.certificate)[0].problems == ()


@pytest.mark.parametrize("seed", range(2))
def test_more_nearly_parallel_terms_than_variables(seed):
    x, vectors, _ = gaussian(6, 8, 400, seed)
    result = verify.recover(x + 100, (((x + 100) @ vectors.T) ** 3).sum(axis=1), order=3)
    assert (result.verdict, result.values["rank"]) == ("proved", 8)


def test_cores_are_only_for_close_fits_with_nearly_dependent_vectors():
    data = Data(np.identity(3), np.ones(3), 3)
    apart = np.array([[1.0, 0, 0], [1, 1, 0]])
    together = np.array([[1.0, 0, 0], [-2, 0.01, 0]])
    assert parallel.may_hide_terms(data, Fit(together, np.ones(2), 1e-5))
    assert not parallel.may_hide_terms(data, Fit(together, np.ones(2), 0.5))
    assert not parallel.may_hide_terms(data, Fit(apart, np.ones(2), 1e-5))


def saved_with_four_decimals(x, y, generator):
    return x.round(4), y.round(4)


def with_proportional_noise(x, y, generator):
    return x, y * generator.normal(1, 0.01, len(y))


@pytest.mark.parametrize(
    ("change", "last_weight"),
    [
        (saved_with_four_decimals, 1),
        (saved_with_four_decimals, 2e-4),
        (with_proportional_noise, 1),
        (with_proportional_noise, 0.01),
    ],
)
def test_uneven_noise_adds_no_term_and_hides_no_small_one(change, last_weight):
    x, vectors, generator = gaussian(8, 3, 1500, seed=1)
    x, y = change(x, (x @ vectors.T) ** 3 @ [1, 1, last_weight], generator)
    result = verify.recover(x, y, order=3)
    assert result.verdict == "undecided"
    assert_has_directions(result, vectors, within=0.1)


def test_rows_are_weighted_only_where_the_noise_is_uneven():
    x, vectors, generator = gaussian(5, 2, 2000, seed=0)
    teacher = Fit(vectors, np.ones(2))
    y = ((x @ vectors.T) ** 3).sum(axis=1)
    noise = generator.normal(size=len(y))
    even = Data(x, y + noise, 3)
    assert with_even_noise(even, teacher, np.identity(5)) is even

    uneven = Data(x, y * (1 + noise / 100), 3)
    weighted = with_even_noise(uneven, teacher, np.identity(5))
    residual = ((weighted.x @ vectors.T) ** 3).sum(axis=1) - weighted.y
    _, _, middle, largest = np.split(np.argsort(np.abs(y)), 4)
    assert (uneven.y - y)[largest].std() > 5 * (uneven.y - y)[middle].std()
    assert residual[largest].std() == pytest.approx(residual[middle].std(), rel=0.2)


def test_the_term_that_best_fits_the_noise_is_not_kept():
    x, vectors, _ = gaussian(10, 3, 2000, seed=77)
    result = verify.recover(x.round(4), ((x @ vectors.T) ** 3).sum(axis=1).round(4), order=3)
    assert_has_directions(result, vectors, within=1e-6)
