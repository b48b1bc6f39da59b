"""Random instances whose labels are doubles. They are read as a user's array would be, rounding and all."""

from dataclasses import replace
from fractions import Fraction

import numpy as np

from verify.errors import InputError
from verify.exact.rationals import rational
from verify.inputs.designs import read_observations
from verify.inputs.source import Source, TableFormat
from verify.maths import recover
from verify.maths.measurement.designs import Design
from verify.maths.tensors.symmetric import Network
from verify.numeric.descent import root_mean_square

_NOISE_STREAM = 2


def labelled_in_doubles(
    design: Design, teacher: Network, noise: Fraction, seed: int, how: TableFormat
) -> "recover.Observations":
    """The teacher's labels, plus Gaussian noise of `noise` times their root mean square."""
    x = design.numbers.raw.astype(float)
    labels = np.zeros(len(x))
    try:
        with np.errstate(over="raise", invalid="raise"):
            for weight, vector in teacher.terms:
                labels += float(weight) * (x @ np.array(list(map(float, vector)))) ** teacher.order
            if noise:
                errors = np.random.default_rng([seed, _NOISE_STREAM]).normal(size=len(x))
                labels += float(noise) * root_mean_square(labels) * errors
    except (FloatingPointError, OverflowError):
        raise InputError("the teacher's labels are out of the range of floats; lower --order or --noise") from None
    read = read_observations(Source("the teacher's labels", np.c_[x, labels]), how, teacher.order)
    return replace(read, design=replace(read.design, origin=design.origin), teacher=teacher, noise=rational(noise))
