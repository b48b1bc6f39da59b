"""Plain least squares of a given width: every row counts alike, which is right for noise of one size in all labels."""

from collections.abc import Iterator

import numpy as np

from verify.numeric import search
from verify.numeric.arrays import FloatArray
from verify.numeric.descent import Data, Fit, descend, root_mean_square
from verify.numeric.scaling import whiten_columns

_STARTS = 8
_HOPS_A_START = 2
_FINAL_PATIENCE = 1e-9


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
    best = descend(data, _best_minimum(data, width, generator), patience=_FINAL_PATIENCE)
    best = best.keeping(np.argsort(-np.linalg.norm(best.vectors, axis=1)))
    return Fit(best.vectors @ transform.T * label_size ** (1 / order), best.signs, best.error)


def _best_minimum(data: Data, width: int, generator: np.random.Generator) -> Fit:
    minima = []
    for fit in _minima(data, width, generator):
        minima.append(fit)
        if fit.error < search.NEAR_ZERO:
            break
    return min(minima, key=lambda fit: fit.error)


def _minima(data: Data, width: int, generator: np.random.Generator) -> Iterator[Fit]:
    for _ in range(_STARTS):
        fit = _of_width(data, search.anneal(data, width, generator), width, generator)
        yield fit
        for _ in range(_HOPS_A_START):
            fit = _of_width(data, search.hop(data, fit, generator), width, generator)
            yield fit


def _of_width(data: Data, fit: Fit, width: int, generator: np.random.Generator) -> Fit:
    kept = fit.first(width)
    missing = search.random_terms(data, width - kept.width, fit.error / 10, generator)
    return descend(data, kept.joined(missing), patience=1e-4)
