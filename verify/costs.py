"""What the costly steps cost, for choosing between routes without reading a clock.

Work is counted in *steps*: one step is a multiplication and an addition inside a large matrix product. Each constant
comes from the line of `python -m benchmarks costs` that it names. They steer choices, and no proof rests on them.
"""

from verify import clock

# "matrix product": two cores of an AMD EPYC do this many steps a second.
STEPS_A_SECOND = 6e10

# "exponent": listing a tensor's entries, for each entry and each of its d exponents.
EXPONENT_STEPS = 2.3e3
# "pivot": the calls to numpy for one pivot of an elimination modulo a prime, apart from the matrix products.
PIVOT_STEPS = 5.3e5

# "splits, setup": a search over the splits of a very small design.
SPLITS_SETUP_STEPS = 2.7e7
# "splits, branch": one branch of that search, for each row that the branch still holds.
SPLITS_BRANCH_STEPS = 1.3e3

# "solve in balls": solving n linear equations in ball arithmetic, divided by n³.
BALL_SOLVE_STEPS = 1.8e3

# "attempt, setup": one attempt at a collision in floats, on a very small design.
ATTEMPT_SETUP_STEPS = 9e7
# "attempt, entry": what each entry of the Jacobian, rows × unknowns, adds to an attempt.
ATTEMPT_ENTRY_STEPS = 2.4e4


def allowance() -> float:
    """The work that the time limit would pay for on that machine. A route that needs more is not begun."""
    return clock.allowed_seconds() * STEPS_A_SECOND
