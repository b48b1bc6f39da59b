"""The rank of the measurement matrix at order 4. Every time includes building the matrix from the design."""

import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
from flint import fmpz_mat

import verify
from benchmarks.harness import alone, compare, in_pari, in_python, whole_command
from verify.maths.measurement import exact_monomials

ORDER = 4
PARI = """
monomials(X) = {
  my(index = List()); forvec(i = vector(4, k, [1, #X]), listput(index, i), 1);
  matrix(#X~, #index, r, c, my(i = index[c]); X[r, i[1]] * X[r, i[2]] * X[r, i[3]] * X[r, i[4]]) };
"""


def design(kind: str, dim: int, rows: int) -> np.ndarray:
    generator = np.random.default_rng([dim, rows])
    if kind == "signs":
        return 2 * generator.integers(0, 2, (rows, dim)) - 1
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
        return matrix.shape[1] - fmpz_mat((matrix.T if rows < matrix.shape[1] else matrix).tolist()).rank()

    return nullity


def main() -> None:
    jobs = [
        ("full rank", 16, 3866, False, 10),
        ("signs", 16, 3866, False, 15),
        ("hyperplane", 16, 3866, False, 5),
        ("partly flat", 12, 1300, False, 2),
        ("tall", 5, 100_000, False, 2),
        ("kernel basis", 8, 320, True, 2),
    ]
    for *job, goal in jobs:
        kind, dim, rows, basis = job
        setup = f"{PARI}X=Mat(apply(Col,{design(kind, dim, rows).T.tolist()}));"
        pari = "#matker(monomials(X))" if basis else f"binomial({dim + 3},4)-matrank(monomials(X))"
        peers = {"python-flint": in_python(with_flint, *job), "PARI/GP": in_pari(setup, pari)}
        compare(f"{kind}, d={dim}, {rows:,} rows", in_python(ours, *job), peers, f"{goal}x python-flint")
    alone("full rank, d=24, 17,540 rows", in_python(ours, "full rank", 24, 17_540, seconds=600))
    with tempfile.TemporaryDirectory() as folder:
        for name, vectors in (("integers", design("tall", 5, 100_000)), ("floats", design("tall", 5, 100_000) / 7)):
            np.savetxt(Path(folder, "x.txt"), vectors, fmt="%d" if name == "integers" else "%.18e")
            alone(
                f"the command, a file of 100,000 × 5 {name}",
                whole_command("kernel", Path(folder, "x.txt"), "--order", 4),
            )
