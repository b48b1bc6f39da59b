"""A step towards the least *largest* residual, by Lawson's iteration on the linearised equations."""

import numpy as np

from verify.clock import checkpoint
from verify.numeric.arrays import FloatArray
from verify.numeric.descent import Data, Fit, Linearisation

_REWEIGHTINGS = 150
_STEP_TOLERANCE = 1e-8
# At order 2 the terms can rotate freely, and the damping keeps rounding errors from turning them.
_DAMPING = 1e-11
# No row is forgotten altogether, since it may come to have the largest residual.
_LEAST_WEIGHT = 1e-6


@np.errstate(all="ignore")
def levelling_step(data: Data, fit: Fit, residual: FloatArray, goal: float) -> FloatArray:
    """What to take from the vectors so that, to first order, no entry of `residual` exceeds `goal`; or the best try.

    Each round is weighted least squares, and then multiplies each row's weight by its residual.
    """
    slopes = Linearisation(data, fit.vectors, fit.signs).slopes
    weights = np.ones(data.count)
    step = np.zeros_like(fit.vectors)
    best_step = step
    least_largest = np.abs(residual).max()
    for _ in range(_REWEIGHTINGS):
        checkpoint()
        roots = np.sqrt(weights)
        # The equations are homogeneous, so to weight one is to scale its row.
        weighted = Data(data.x * roots[:, None] ** (1 / data.order), data.y, data.order)
        linear = Linearisation(weighted, fit.vectors, fit.signs)
        change = linear.solve(linear.scales(), roots * residual, pull=0, damping=_DAMPING, tolerance=_STEP_TOLERANCE)
        if not np.isfinite(change).all():
            break
        step = step + change
        residual = residual - np.einsum("ij,ij->i", slopes, data.x @ change.T)
        sizes = np.abs(residual)
        if sizes.max() < least_largest:
            best_step = step
            least_largest = sizes.max()
        # No step has a largest residual below a weighted least-squares residual.
        is_hopeless = np.average(sizes**2, weights=weights) > goal**2
        if least_largest <= goal or is_hopeless:
            break
        weights = weights * sizes
        weights = np.maximum(weights / weights.mean(), _LEAST_WEIGHT)
    return best_step
