"""The rank of the measurement matrix at order 4. Every time includes building the matrix from the design."""

import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
from flint import fmpz_mat

import verify
from benchmarks.harness import alone, compare, in_pari, in_python, whole_command
from verify import checker
from verify.maths.measurement import exact_monomials

ORDER = 4
PARI = """
monomials(X) = {
  my(index = List()); forvec(i = vector(4, k, [1, #X]), listput(index, i), 1);
  matrix(#X~, #index, r, c, my(i = index[c]); X[r, i[1]] * X[r, i[2]] * X[r, i[3]] * X[r, i[4]]) };
"""


class Job(NamedTuple):
    kind: str
    dim: int
    rows: int
    goal: int  # how many times as fast as python-flint
    basis: bool = False


JOBS = [
    Job("full rank", dim=16, rows=3866, goal=10),
    Job("signs", dim=16, rows=3866, goal=15),
    Job("hyperplane", dim=16, rows=3866, goal=5),
    Job("partly flat", dim=12, rows=1300, goal=2),
    Job("tall", dim=5, rows=100_000, goal=2),
    Job("kernel basis", dim=8, rows=320, goal=2, basis=True),
]
SPECIAL = [
    ("5,000 rows in the plane", 900),
    ("500 rows on a conic", 100),
    ("all rows of 14 bits", 4),
    ("5,000 rows of 5 one-hot groups", 3),
]


def design(kind: str, dim: int, rows: int) -> np.ndarray:
    generator = np.random.default_rng([dim, rows])
    if kind == "signs":
        return 2 * generator.integers(0, 2, (rows, dim)) - 1
    if kind == "17-digit kernel basis":
        return generator.integers(-(10**17), 10**17, (rows, dim))
    vectors = generator.integers(-10, 11, (rows, dim))
    if kind == "hyperplane":
        vectors[:, -1] = vectors[:, :-1] @ generator.integers(-2, 3, dim - 1)
    if kind == "partly flat":
        vectors[: rows // 6, 3:] = 0
    return vectors


def ours(kind: str, dim: int, rows: int, basis: bool = False) -> Callable[[], int]:
    vectors = design(kind, dim, rows)
    return lambda: verify.kernel(vectors, order=ORDER, basis=basis).values["kernel_dimension"]


def with_flint(kind: str, dim: int, rows: int, basis: bool = False) -> Callable[[], int]:
    vectors = design(kind, dim, rows)

    def nullity() -> int:
        matrix = exact_monomials(vectors, ORDER)
        if basis:
            return fmpz_mat(matrix.tolist()).nullspace()[1]
        columns = matrix.shape[1]
        tall = matrix.T if rows < columns else matrix  # flint is much slower on a wide matrix
        return columns - fmpz_mat(tall.tolist()).rank()

    return nullity


def compare_with_peers(job: Job) -> None:
    arguments = job.kind, job.dim, job.rows, job.basis
    columns = design(job.kind, job.dim, job.rows).T.tolist()
    setup = f"{PARI}X=Mat(apply(Col,{columns}));"
    nullity = "#matker(monomials(X))" if job.basis else f"binomial({job.dim + 3},4)-matrank(monomials(X))"
    peers = {"python-flint": in_python(with_flint, *arguments), "PARI/GP": in_pari(setup, nullity)}
    name = f"{job.kind}, d={job.dim}, {job.rows:,} rows"
    compare(name, in_python(ours, *arguments), peers, f"{job.goal}x python-flint")


def time_the_command(name: str, vectors: np.ndarray, number_format: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "x.txt")
        np.savetxt(path, vectors, fmt=number_format)
        alone(f"the command, a file of 100,000 × 5 {name}", whole_command("kernel", path, "--order", ORDER))


def rich_in_lines(order: int) -> Callable[[], int]:
    return lambda: verify.kernel(dim=3, samples=3000, order=order).values["rank"]


def scaled_repeats() -> Callable[[], int]:
    rows = np.tile([[3, -5, -4], [-3, -4, 3], [4, 1, -5]], (80, 1))
    vectors = rows * np.random.default_rng(0).uniform(0.5, 2, (240, 1))
    return lambda: verify.kernel(vectors, order=20).values["rank"]


def time_high_orders() -> None:
    for order in (55, 60):
        alone(f"d=3, 3,000 rows, order {order} (goal: 1 s)", in_python(rich_in_lines, order))
    alone("240 × 3 floats that are scaled repeats of 3 rows, order 20", in_python(scaled_repeats))


def special_design(kind: str) -> np.ndarray:
    generator = np.random.default_rng(0)
    if kind == "5,000 rows in the plane":
        return generator.integers(-40, 41, (5000, 2))
    if kind == "500 rows on a conic":
        return np.vander(np.arange(-250, 250), 3)
    if kind == "all rows of 14 bits":
        return np.arange(2**14)[:, None] >> np.arange(14) & 1
    if kind == "5,000 rows of 5 one-hot groups":
        return np.identity(6, dtype=int)[generator.integers(0, 6, (5000, 5))].reshape(5000, -1)
    return generator.integers(-(10**16), 10**16, (3000, 1000))


def special_rank(kind: str, order: int) -> Callable[[], int]:
    vectors = special_design(kind)
    return lambda: verify.kernel(vectors, order=order).values["rank"]


def special_check(kind: str, order: int) -> Callable[[], str]:
    certificate = verify.kernel(special_design(kind), order=order, certificate=True).certificate
    return lambda: checker.check(certificate).verdict


def time_special_designs() -> None:
    for kind, order in SPECIAL:
        alone(f"{kind}, order {order}", in_python(special_rank, kind, order))
        alone("    rechecking it (goal: 5x the proof, or 1 s)", in_python(special_check, kind, order))
    alone("3,000 × 1,000 integers of 16 digits, order 3", in_python(special_rank, "wide", 3))


def time_long_entries() -> None:
    compare_with_peers(Job("17-digit kernel basis", dim=6, rows=120, goal=4, basis=True))
    alone("17-digit kernel basis, d=8, 320 rows (goal: 2.5 s)", in_python(ours, "17-digit kernel basis", 8, 320, True))


def main() -> None:
    for job in JOBS:
        compare_with_peers(job)
    time_high_orders()
    time_special_designs()
    time_long_entries()
    alone("full rank, d=24, 17,540 rows", in_python(ours, "full rank", 24, 17_540, seconds=600))
    tall = design("tall", 5, 100_000)
    time_the_command("integers", tall, "%d")
    time_the_command("floats", tall / 7, "%.18e")
