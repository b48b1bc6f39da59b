"""Fano's bound for Theorem 2.5, in balls: the sizes of two packings, and how many samples are too few for one."""

from collections.abc import Callable

from flint import arb, fmpq

from verify.exact import balls
from verify.maths.packing.construction import independent_prefix, packing_cosine


def log_packing_size(dim: int, order: int, rank: int) -> arb:
    """A lower bound on log|Ψ| for Proposition 2.4: C(n, r) ≥ (n/r)^r, and greedy choice gives n ≥ ½·exp(dε²/2)."""
    cosine = packing_cosine(order, rank)
    return rank * (dim * cosine**2 / 2 - balls.log(2 * rank))


def log_split_size(dim: int, order: int, rank: int) -> arb:
    """log|Ψ| when the first m coordinates of the r vectors are fixed and all other signs are free."""
    prefix = independent_prefix(order, rank, dim)
    free_coordinates = 0 if prefix is None else dim - prefix
    return rank * free_coordinates * balls.log(2)


def label_capacity(dim: int, order: int, rank: int, bound: int) -> arb:
    """log(3r·(Bd)^ℓ), which is more than the entropy of one label."""
    return balls.log(3 * rank) + order * balls.log(bound * dim)


def too_few_samples(log_size: Callable[[], arb], capacity: Callable[[], arb], risk: fmpq) -> int:
    """The largest N with 1 − (N·capacity + log 2)/log|Ψ| ≥ risk; or 0 if there is none."""

    def largest() -> arb:
        return ((1 - risk) * log_size() - balls.log(2)) / capacity()

    return max(balls.floor_of(largest), 0)
