"""Codes of ±1 vectors with small inner products: how large they can be, and building them."""

import math
from bisect import bisect_left
from itertools import product
from typing import Any

import numpy as np
from flint import arb, fmpq, fmpz

from verify.clock import checkpoint
from verify.exact import balls
from verify.exact.arrays import ExactArray, exact_product

# The greedy search draws this many vectors at a time, and gives up after so many batches in a row that add none.
_BATCH = 128
_FRUITLESS_BATCHES = 50
# The paper's ε is r^(−1/100).
_PAPER_ROOT = 100


def signs(text: str) -> list[tuple[int, ...]]:
    """
    >>> signs("++ +-")
    [(1, 1), (1, -1)]
    """
    return [tuple(1 if sign == "+" else -1 for sign in word) for word in text.split()]


def tail(dim: int, threshold: int) -> fmpq:
    """P[|⟨v, w⟩| > threshold] for independent uniform ±1 vectors, by counting."""
    total = fmpz(0)
    ways = fmpz(1)  # C(d, differing)
    for differing in range(dim + 1):
        if dim - 2 * differing <= threshold:
            break
        total += ways
        ways = ways * (dim - differing) // (differing + 1)
    return fmpq(2 * total, fmpz(2) ** dim)


def lemma_size(dim: int, epsilon: Any) -> int:
    """N = ⌊exp(d·ε²/4)⌋, for a rational ε or a function that gives its ball."""

    def size() -> arb:
        value = epsilon() if callable(epsilon) else epsilon
        return balls.exp(dim * balls.ball(value) ** 2 / 4)

    # The exponential of a nonzero algebraic number is irrational.
    return balls.floor_of(size, irrational=epsilon != 0)


def packing_cosine(order: int, rank: int) -> arb:
    """The paper's ε = r^−0.01, lowered where need be to 2r·ε^ℓ = 1, from which on distances are at least 1."""
    by_paper = balls.log(rank) / _PAPER_ROOT  # both are −log ε
    by_distance = balls.log(2 * rank) / order
    return (-by_paper.max(by_distance)).exp()


def packing_threshold(dim: int, order: int, rank: int) -> int:
    """The largest integer t ≤ d·`packing_cosine`."""
    by_paper = (fmpz(dim) ** _PAPER_ROOT // rank).root(_PAPER_ROOT)
    by_distance = (fmpz(dim) ** order // (2 * rank)).root(order)
    return int(min(by_paper, by_distance))


def greedy_code(dim: int, threshold: int, size: int, seed: int) -> ExactArray:
    """Up to `size` seeded vectors whose inner products are at most `threshold` < d in size; fewer if it gets stuck."""
    generator = np.random.default_rng(seed)
    code = np.zeros((0, dim), dtype=np.int8)
    fruitless = 0
    while len(code) < size and fruitless < _FRUITLESS_BATCHES:
        checkpoint()
        drawn = 2 * generator.integers(0, 2, (_BATCH, dim), dtype=np.int8) - 1
        fits_code = (np.abs(exact_product(drawn, code.T)) <= threshold).all(axis=1)
        drawn = drawn[fits_code]
        clashes = np.abs(exact_product(drawn, drawn.T)) > threshold
        kept: list[int] = []
        for candidate in range(len(drawn)):
            if not clashes[candidate, kept].any():
                kept.append(candidate)
        code = np.vstack([code, drawn[kept]])
        fruitless = 0 if kept else fruitless + 1
    return code[:size]


def optimal_size(dim: int, threshold: int) -> int:
    """The size of the largest code, by clique search, for a tiny d and `threshold` < d."""
    import networkx as nx

    # By symmetry the code holds (1, …, 1), and a vector can stand for its negative too.
    lines = np.array([(1, *rest) for rest in product((1, -1), repeat=dim - 1)])
    lines = lines[np.abs(lines.sum(axis=1)) <= threshold]
    compatible = nx.from_numpy_array(np.abs(lines @ lines.T) <= threshold)
    _, clique_size = nx.max_weight_clique(compatible, weight=None)
    return 1 + clique_size


def hadamard_rows(length: int, count: int) -> ExactArray:
    """The first rows of Sylvester's matrix, which are orthogonal when `length` is a power of two."""
    return np.array([[(-1) ** (i & j).bit_count() for j in range(length)] for i in range(count)])


def split_family(half: int, rank: int, seed: int) -> list[list[list[int]]]:
    """The r vectors (u_j, w_j) of each tensor of the sharper packing, in dimension 2·`half`."""
    length = half * rank
    size = balls.floor_of(lambda: balls.exp(fmpq(length, 8))) + 1
    words = greedy_code(length, length // 2, size, seed)
    return [np.hstack([hadamard_rows(half, rank), word.reshape(rank, half)]).tolist() for word in words]


def scaled_distance(first: Any, second: Any, order: int) -> int:
    """‖Σ v^⊗ℓ − Σ w^⊗ℓ‖² for lists of integer vectors, from their inner products."""
    rows = np.array([*first, *second], dtype=np.int64)
    weights = np.array([1] * len(first) + [-1] * len(second))
    inner = exact_product(rows, rows.T)
    sign = np.outer(weights, weights)
    return sum(int(sign[inner == value].sum()) * value**order for value in np.unique(inner).tolist())


def independent_prefix(order: int, rank: int, most: int) -> int | None:
    """The least m ≤ `most` for which r vectors in {±1}^m have independent powers of order ℓ − 1."""

    def cube_rank(length: int) -> int:
        """On the cube x_i² = 1, which leaves the products of distinct coordinates, of the degree's parity."""
        degree = order - 1
        return sum(math.comb(length, j) for j in range(degree % 2, min(degree, length) + 1, 2))

    length = 1 + bisect_left(range(1, most + 1), rank, key=cube_rank)
    return length if length <= most else None
