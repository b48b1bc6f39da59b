"""Noise whose size varies by row. On it, plain least squares gains from spare terms that fit the worst rows."""

import numpy as np

from verify.numeric.arrays import FloatArray
from verify.numeric.descent import TINY, Data, Fit, Linearisation, root_mean_square

_ROUNDS = 60
# Twice the gain in log-likelihood over one variance for all rows. Even noise gives this with a chance below 10⁻³.
_CLEAR_GAIN = 16
# As a share of the median variance. No row gets so much weight that it rules a descent.
_FLOOR = 0.1


def with_even_noise(data: Data, fit: Fit, to_given_units: FloatArray) -> Data:
    """The equations, each over the size of its noise as the fit's residual shows it; or `data`, if that seems even.

    A vector for `data` times `to_given_units` is one for the columns as they were given, up to a common factor.
    """
    linear = Linearisation(data, fit.vectors, fit.signs)
    squares = (linear.residual / (root_mean_square(linear.residual) + TINY)) ** 2
    if not squares.any():
        return data
    variances = _likeliest_mix(_sources(linear, fit, to_given_units), squares)
    gain = data.count - np.sum(np.log(variances) + squares / variances)
    if not gain > _CLEAR_GAIN:
        return data
    weights = (variances + _FLOOR * np.median(variances)) ** -0.5
    weights /= root_mean_square(weights * data.y)
    return Data(data.x * weights[:, None] ** (1 / data.order), data.y * weights, data.order)


def _sources(linear: Linearisation, fit: Fit, to_given_units: FloatArray) -> FloatArray:
    """A column for each source of noise, with the variance that it gives each row. Each has the mean 1."""
    outputs = linear.residual + linear.data.y
    gradients = linear.slopes @ fit.vectors
    of_one_size = np.ones_like(outputs)
    in_proportion = outputs**2
    # An error δ in a row moves its output by ⟨gradient, δ⟩.
    from_rounded_rows = np.sum((gradients @ to_given_units) ** 2, axis=1)
    from_errors_like_the_rows = np.sum(gradients**2, axis=1)
    sources = np.column_stack([of_one_size, in_proportion, from_rounded_rows, from_errors_like_the_rows]) + TINY
    return sources / sources.mean(axis=0)


def _likeliest_mix(sources: FloatArray, squares: FloatArray) -> FloatArray:
    """The variances of the likeliest positive mix, for Gaussian noise. Each round raises the likelihood."""
    shares = np.full(sources.shape[1], 1 / sources.shape[1])
    for _ in range(_ROUNDS):
        variances = sources @ shares
        shares *= np.sqrt(((squares / variances / variances) @ sources) / ((1 / variances) @ sources))
    return sources @ shares
