"""What the costly steps cost, for choosing between routes without reading a clock.

Work is counted in *steps*: one step is a multiplication and an addition inside a large matrix product. Each constant
comes from the line of `python -m benchmarks costs` that it names. They steer choices, and no verdict rests on them.
"""

from verify import clock

# "matrix product": two cores of an AMD EPYC do this many steps a second.
STEPS_A_SECOND = 6e10


def allowance() -> float:
    """The work that the time limit would pay for on that machine. A route that needs more is not begun."""
    return clock.allowed_seconds() * STEPS_A_SECOND
