"""Plain least squares of a given width: every row counts alike, which is right for noise of one size in all labels."""

import numpy as np

from verify.numeric import search
from verify.numeric.arrays import FloatArray
from verify.numeric.descent import Data, Fit, descend, root_mean_square
from verify.numeric.scaling import whiten_columns
from verify.numeric.terms import random_terms

# The starts end once several have reached the least error, to within this factor.
_MOST_STARTS = 12
_AGREEING_STARTS = 4
_SAME_ERROR = 1.001
_HOPS_A_START = 2
_PATIENCE = 1e-4
_FINAL_PATIENCE = 1e-9
_ROWS_AN_UNKNOWN = 20
_MOSTLY_NOISE = 0.8


def least_squares(x: FloatArray, y: FloatArray, order: int, width: int, generator: np.random.Generator) -> Fit:
    """The best of several local minima of ‖e‖ with exactly `width` terms, the largest first.

    The vectors are in the coordinates of `x`, and the error is ‖e‖/‖y‖.
    """
    x = np.asarray(x, dtype=float)
    y = np.asarray(y, dtype=float)
    if not (x.any() and y.any()):
        return Fit(np.zeros((width, x.shape[1])), np.ones(width), float(y.any()))
    rows, transform = whiten_columns(x, order)
    largest_label = np.abs(y).max()
    label_size = largest_label * root_mean_square(y / largest_label)
    data = Data(rows, y / label_size, order)
    best = descend(data, _best_start(data, width, generator), patience=_FINAL_PATIENCE)
    best = best.keeping(np.argsort(-np.linalg.norm(best.vectors, axis=1)))
    return Fit(best.vectors @ transform.T * label_size ** (1 / order), best.signs, best.error)


def _best_start(data: Data, width: int, generator: np.random.Generator) -> Fit:
    """A sample of tall data has about the same minima, unless the labels are mostly noise."""
    sample = data.sample(_ROWS_AN_UNKNOWN * width * data.dim, generator)
    best = _best_minimum(sample, width, generator)
    is_mostly_noise = best.error > _MOSTLY_NOISE * root_mean_square(sample.y)
    return _best_minimum(data, width, generator) if is_mostly_noise and sample is not data else best


def _best_minimum(data: Data, width: int, generator: np.random.Generator) -> Fit:
    minima = []
    for _ in range(_MOST_STARTS):
        minima.append(_from_one_start(data, width, generator))
        least_error = min(fit.error for fit in minima)
        agreeing = sum(fit.error <= least_error * _SAME_ERROR for fit in minima)
        if least_error < search.NEAR_ZERO or agreeing >= _AGREEING_STARTS:
            break
    return min(minima, key=lambda fit: fit.error)


def _from_one_start(data: Data, width: int, generator: np.random.Generator) -> Fit:
    best = _of_width(data, search.anneal(data, width, generator), width, generator)
    for _ in range(_HOPS_A_START):
        if best.error < search.NEAR_ZERO:
            break
        other = _of_width(data, search.hop(data, best, generator), width, generator)
        best = min(best, other, key=lambda fit: fit.error)
    return best


def _of_width(data: Data, fit: Fit, width: int, generator: np.random.Generator) -> Fit:
    """The minimum near the largest terms of the fit, with small random ones added if it has too few."""
    kept = fit.first(width)
    missing = random_terms(data, width - kept.width, fit.error / 10, generator)
    return descend(data, kept.joined(missing), patience=_PATIENCE)
