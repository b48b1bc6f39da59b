"""Where the rows determine a small tensor to the last digits of floats, it is solved for and then decomposed.

Near the rank of a general tensor, a real descent on the rows crawls. Linear algebra and complex descents do not.
"""

from collections.abc import Iterator

import numpy as np

from verify import costs
from verify.numeric import apolarity, waring
from verify.numeric.descent import Data, Fit, root_mean_square
from verify.numeric.forms import Form, Numbers, norms, powers
from verify.numeric.search import NEAR_ZERO
from verify.numeric.terms import along

_MOST_ENTRIES = 250
# The widths from the flattenings' bound upwards, and at each the starts or what this work pays for.
_WIDTHS = 3
_STARTS = 30
_WORK_A_WIDTH = 0.3 * costs.STEPS_A_SECOND


def decompositions(data: Data, most: int, generator: np.random.Generator) -> Iterator[Fit]:
    """Fits with at most `most` terms and fewer unknowns than the tensor has entries, the narrowest first."""
    form = _solved_for(data)
    if form is None:
        return
    flattenings = apolarity.flattenings(form)
    least = max(flattening.width for flattening in flattenings)
    widest = min(most, (data.entries - 1) // data.dim, least + _WIDTHS - 1)
    for width in range(least, widest + 1):
        tight = [flattening for flattening in flattenings if flattening.width == width]
        for solution in _complex_solutions(form, width, tight, generator):
            directions = waring.real_directions(solution)
            if len(directions) == width:
                yield along(data, directions)
                break


def _solved_for(data: Data) -> Form | None:
    if data.order <= 2 or data.entries > min(data.count, _MOST_ENTRIES):
        return None
    weights = norms(data.dim, data.order)
    monomials = powers(data.x, data.order).real * weights
    solution, _, rank, _ = np.linalg.lstsq(monomials, data.y)
    is_determined = rank == data.entries and root_mean_square(monomials @ solution - data.y) < NEAR_ZERO
    return Form(data.dim, data.order, solution / weights) if is_determined else None


def _complex_solutions(
    form: Form, width: int, tight: list[apolarity.Flattening], generator: np.random.Generator
) -> Iterator[Numbers]:
    for flattening in tight:
        zeros = apolarity.common_zeros(flattening, form.dim, generator)
        if zeros is not None:
            yield zeros
    for _ in range(min(_STARTS, int(_WORK_A_WIDTH / waring.descent_work(form, width)))):
        solution = waring.complex_solution(form, width, generator, patient=False)
        if solution is not None:
            yield solution
