"""Measures each constant of verify/costs.py, and prints it beside the value in use. Run it on a quiet machine.

Seconds become steps at the speed of the matrix product that is measured first.
"""

import time
from collections.abc import Callable
from functools import partial

import numpy as np
from flint import arb_mat, ctx

from verify import costs
from verify.exact.arrays import ExactArray
from verify.exact.echelon import echelon_of
from verify.exact.field import fields
from verify.maths.identify import splits
from verify.maths.identify.numerical import NumericalSearch
from verify.maths.measurement.matrices import MeasurementMatrix
from verify.maths.tensors.indices import entry_count, exponents, multinomial

# The precision at which an enclosure is proved.
BALL_BITS = 300


def best_seconds(job: Callable[[], object], runs: int = 3) -> float:
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return min(times)


def integers(rows: int, columns: int) -> ExactArray:
    return np.random.default_rng([rows, columns]).integers(-1000, 1001, (rows, columns))


def steps_a_second() -> float:
    size = 2000
    matrix = integers(size, size).astype(float)
    other = matrix.copy()
    return size**3 / best_seconds(lambda: matrix @ other)


def exponent_seconds() -> float:
    """Each dimension is listed once only, so that no cache helps."""
    order = 3
    field = next(fields(1))

    def list_entries(dim: int) -> None:
        multinomials = [multinomial(alpha) for alpha in exponents(dim, order)]
        field.residues(np.array(multinomials, dtype=object))
        MeasurementMatrix(integers(1, dim), order).residues(field, np.arange(1))

    times = []
    for dim in (28, 29, 30):
        times.append(best_seconds(partial(list_entries, dim), runs=1) / (entry_count(dim, order) * dim))
    return min(times)


def pivot_seconds() -> float:
    """The matrix is so small that its products cost next to nothing."""
    size = 100
    field = next(fields(1))
    rows = field.residues(integers(size, size))
    return best_seconds(lambda: echelon_of(field, rows.copy()), runs=20) / size


def splits_seconds(dim: int) -> float:
    """On 2d − 1 generic rows there is no bad split, and so every branch is visited."""
    vectors = integers(2 * dim - 1, dim)
    prime = next(splits.split_primes())
    return best_seconds(lambda: splits.bad_split(vectors, prime))


def branch_seconds() -> float:
    dim = 12
    return splits_seconds(dim) / (splits.branch_count(dim) * splits.rows_held(2 * dim - 1, dim))


def ball_solve_seconds() -> float:
    size = 300
    with ctx.workprec(BALL_BITS):
        # Dividing by 3 fills the mantissas, as a Jacobian's are.
        matrix = arb_mat(integers(size, size).tolist()) / 3
        right = arb_mat(integers(size, 1).tolist())
        return best_seconds(lambda: matrix.solve(right, algorithm="precond"), runs=1) / size**3


def search_without_collision(dim: int, rank: int) -> NumericalSearch:
    """At order 3, with half as many rows again as it takes to identify."""
    return NumericalSearch(integers(3 * rank * dim, dim), 3, rank, seed=0)


def attempt_seconds(search: NumericalSearch, attempts: int) -> float:
    return best_seconds(lambda: list(search.proposals(attempts * search.attempt_work)), runs=2) / attempts


def report(line: str, constant: str, measured: float) -> None:
    used = getattr(costs, constant)
    print(f"{line}: measured {measured:.2g}, in use {used:.2g} ({constant}), ratio {measured / used:.2f}", flush=True)


def main() -> None:
    speed = steps_a_second()
    report("matrix product", "STEPS_A_SECOND", speed)
    report("exponent", "EXPONENT_STEPS", exponent_seconds() * speed)
    report("pivot", "PIVOT_STEPS", pivot_seconds() * speed)
    report("splits, setup", "SPLITS_SETUP_STEPS", splits_seconds(4) * speed)
    report("splits, branch", "SPLITS_BRANCH_STEPS", branch_seconds() * speed)
    report("solve in balls", "BALL_SOLVE_STEPS", ball_solve_seconds() * speed)

    setup = attempt_seconds(search_without_collision(dim=6, rank=2), attempts=60)
    report("attempt, setup", "ATTEMPT_SETUP_STEPS", setup * speed)
    large = search_without_collision(dim=40, rank=3)
    entry = (attempt_seconds(large, attempts=12) - setup) / large.jacobian_entries
    report("attempt, entry", "ATTEMPT_ENTRY_STEPS", entry * speed)
