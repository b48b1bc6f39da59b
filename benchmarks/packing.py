"""The least packing distance. PARI's qfminim works in floats, on the relaxed problem of all integer x with Σx = 0."""

from collections.abc import Callable

import numpy as np
from flint import fmpz_mat

import verify
from benchmarks.harness import alone, compare, in_pari, in_python, whole_command
from verify.maths.packing import greedy_code

# Answers are compared modulo this, since they have hundreds of digits.
MODULUS = 1_000_003
PARI = """
least(V, l, modulus) = {
  my(K = apply(g -> g^l, V * V~), n = #K, G = matrix(n - 1, n - 1, i, j, K[i,j] - K[i,n] - K[n,j] + K[n,n]));
  my(x = qfminim(G, , 1, 2)[3][, 1]); (x~ * G * x) % modulus };
"""


def code(count: int, dim: int, threshold: int) -> np.ndarray:
    return greedy_code(dim, threshold, count, seed=count).astype(np.int64)


def ours(count: int, dim: int, threshold: int, order: int, rank: int) -> Callable[[], int]:
    vectors = code(count, dim, threshold)
    return lambda: int(verify.packing(vectors, order=order, rank=rank).exact("min_distance_squared_scaled")) % MODULUS


def with_flint(count: int, dim: int, threshold: int, order: int, rank: int) -> Callable[[], int]:
    rows = code(count, dim, threshold).tolist()

    def by_the_same_bound() -> int:
        matrix = fmpz_mat(rows)
        inner = set()
        for i, row in enumerate((matrix * matrix.transpose()).tolist()):
            if i > 0:
                inner |= {min(row[:i]), max(row[:i])}
        least = 2 * (dim**order - max(entry**order for entry in inner))
        largest = max(map(abs, inner)) ** order
        if any(2 * k * (dim**order - (2 * k - 1) * largest) < least for k in range(2, rank + 1)):
            raise RuntimeError("the bound does not settle this code")
        return int(least % MODULUS)

    return by_the_same_bound


def compare_with_pari(count: int, dim: int, threshold: int, order: int, rank: int, goal: str) -> None:
    digits = 38 if order == 2 else 400
    columns = code(count, dim, threshold).T.tolist()
    setup = f"default(realprecision,{digits});\n{PARI}V=Mat(apply(Col,{columns}));"
    peers = {"PARI/GP, qfminim": in_pari(setup, f"least(V,{order},{MODULUS})")}
    name = f"{count} vectors with inner products up to {threshold}, d={dim}, order {order}, r={rank}"
    compare(name, in_python(ours, count, dim, threshold, order, rank), peers, goal)


def compare_with_flint(count: int, dim: int, threshold: int, order: int, rank: int, goal: str) -> None:
    arguments = count, dim, threshold, order, rank
    peers = {"python-flint": in_python(with_flint, *arguments)}
    compare(f"{count:,} vectors, d={dim}, order {order}, r={rank}", in_python(ours, *arguments), peers, goal)


def time_repeated_rows() -> None:
    timing = whole_command("packing", "--dim", 3, "--samples", 1_800_000, "--order", 3, "--rank", 2)
    alone("the command, 1,800,000 vectors, d=3, order 3, r=2 (goal: at once)", timing)


def main() -> None:
    time_repeated_rows()
    compare_with_flint(count=2000, dim=1024, threshold=1023, order=101, rank=50, goal="30x, under 500 MB")
    compare_with_pari(count=40, dim=256, threshold=255, order=101, rank=4, goal="30x")
    compare_with_pari(count=60, dim=16, threshold=15, order=2, rank=5, goal="about a second; beat PARI")
    compare_with_pari(count=100, dim=16, threshold=15, order=2, rank=4, goal="about a second; beat PARI")
    compare_with_pari(count=100, dim=16, threshold=10, order=2, rank=4, goal="the same, on a harder code")
