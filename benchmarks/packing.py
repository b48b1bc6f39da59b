"""The least packing distance. PARI's qfminim works in floats, on the relaxed problem of all integer x with Σx = 0."""

from collections.abc import Callable

import numpy as np
from flint import fmpz_mat

import verify
from benchmarks.harness import compare, in_pari, in_python
from verify.maths.packing import greedy_code

PARI = """
least(V, l) = {
  my(K = apply(g -> g^l, V * V~), n = #K, G = matrix(n - 1, n - 1, i, j, K[i,j] - K[i,n] - K[n,j] + K[n,n]));
  my(x = qfminim(G, , 1, 2)[3][, 1]); (x~ * G * x) % 1000003 };
"""


def code(count: int, dim: int, threshold: int) -> np.ndarray:
    return greedy_code(dim, threshold, count, seed=count).astype(np.int64)


def ours(count: int, dim: int, threshold: int, order: int, rank: int) -> Callable[[], int]:
    vectors = code(count, dim, threshold)
    return lambda: int(verify.packing(vectors, order=order, rank=rank).exact("min_distance_squared_scaled")) % 1000003


def with_flint(count: int, dim: int, threshold: int, order: int, rank: int) -> Callable[[], int]:
    rows = code(count, dim, threshold).tolist()

    def by_the_same_bound() -> int:
        matrix = fmpz_mat(rows)
        inner = {
            entry
            for i, row in enumerate((matrix * matrix.transpose()).tolist())
            for entry in (min(row[:i] or [0]), max(row[:i] or [0]))
        }
        least, largest = 2 * (dim**order - max(entry**order for entry in inner)), max(map(abs, inner)) ** order
        if any(2 * k * (dim**order - (2 * k - 1) * largest) < least for k in range(2, rank + 1)):
            raise RuntimeError("the bound does not settle this code")
        return int(least % 1000003)

    return by_the_same_bound


def main() -> None:
    job = 2000, 1024, 1023, 101, 50
    peers = {"python-flint": in_python(with_flint, *job)}
    compare("2,000 vectors, d=1024, order 101, r=50", in_python(ours, *job), peers, "30x, under 500 MB")
    for *job, goal in [
        (40, 256, 255, 101, 4, "30x"),
        (60, 16, 15, 2, 5, "about a second; beat PARI"),
        (100, 16, 15, 2, 4, "about a second; beat PARI"),
        (100, 16, 10, 2, 4, "the same, on a harder code"),
    ]:
        count, dim, threshold, order, rank = job
        setup = (
            f"default(realprecision,{38 if order == 2 else 400});\n{PARI}V=Mat(apply(Col,{code(*job[:3]).T.tolist()}));"
        )
        name = f"{count} vectors with inner products up to {threshold}, d={dim}, order {order}, r={rank}"
        compare(name, in_python(ours, *job), {"PARI/GP, qfminim": in_pari(setup, f"least(V,{order})")}, goal)
