"""Choosing which entries of a fit may move, so that its equations become a square system."""

from verify.numeric.arrays import FloatArray
from verify.numeric.descent import Data, Fit, Linearisation
from verify.numeric.pivoting import pivot_order


def free_entries(data: Data, fit: Fit, rows: FloatArray) -> list[int]:
    """One entry for each equation, such that their columns of the Jacobian are far from dependent.

    `rows` are the rows of `data` in the axes in which entries are meant. An entry's number is d·term + coordinate.
    """
    linear = Linearisation(data, fit.vectors, fit.signs)
    slopes = linear.slopes / linear.scales()
    jacobian = (slopes[:, :, None] * rows[:, None, :]).reshape(data.count, -1)
    return sorted(pivot_order(jacobian.T @ jacobian, data.count, largest=True).tolist())
