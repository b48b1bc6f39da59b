"""∫ x(s)^n·w(s) ds for every n up to a bound, by Gauss's rule. proofs/laws.md has the bound on its error."""

from collections import deque
from collections.abc import Callable
from functools import lru_cache
from itertools import accumulate
from math import isqrt
from operator import mul

from flint import acb, arb, arb_mat, ctx, fmpq

# (x, w), which are real on the path. If its second argument is true, they are finite only where they are holomorphic.
Integrand = Callable[[acb, bool], tuple[acb, acb]]
Nodes = list[tuple[arb, arb]]  # Σ x^n·w holds an integral

# It holds the ellipse with the foci ±1 whose half axes add up to 4.
BOX = acb(arb(0, fmpq(17, 8)), arb(0, fmpq(15, 8)))


@lru_cache(maxsize=32)
def _rule(count: int, bits: int) -> Nodes:
    """Gauss's rule on [−1, 1] with 2·count points."""
    with ctx.workprec(bits):
        positive = [arb.legendre_p_root(2 * count, k, weight=True) for k in range(count)]
        return [(sign * root, weight) for root, weight in positive for sign in (1, -1)]


def sums(nodes: Nodes, top: int) -> list[arb]:
    """Entry (i, j) of the product is the sum for n = i·k + j."""
    k = isqrt(top) + 1
    small = [list(accumulate([x] * k, mul, initial=arb(1))) for x, _ in nodes]
    large = [list(accumulate([row[k]] * (k - 1), mul, initial=w)) for row, (_, w) in zip(small, nodes)]
    entries: list[arb] = (arb_mat(large).transpose() * arb_mat([row[:k] for row in small])).entries()
    return entries[: top + 1]


def integrals(integrand: Integrand, start: arb, stop: arb, top: int, bits: int) -> list[arb]:
    """Whichever nodes a piece takes, they hold its integral. `bits` and the sizes only choose among them."""
    sizes = dict.fromkeys([*range(0, top, top // 16 + 1), top], arb(0))  # estimates of ∫ |x^n·w|
    counts = [bits * share // 48 + 1 for share in (1, 2, 4, 7)]

    def node(s: arb, factor: arb) -> tuple[arb, arb]:
        x, w = integrand(acb(s), False)
        return x.real, w.real * factor

    def is_small(x: arb, error: arb) -> bool:
        scaled = error * arb(2) ** bits
        return all(scaled * x.abs_upper() ** n <= size for n, size in sizes.items())

    def by_gauss(middle: arb, half: arb) -> Nodes | None:
        x, w = integrand(middle + half * BOX, True)
        for count in counts if x.is_finite() and w.is_finite() else []:
            error = 16 * half * w.abs_upper() / arb(256) ** count
            if is_small(x.abs_upper(), error):
                nodes = [node(middle + half * root, half * weight) for root, weight in _rule(count, ctx.prec)]
                return [*nodes, (x.abs_upper(), error * arb(0, 1))]
        return None

    found = [arb(0)] * (top + 1)
    evaluations = 2 * (bits + 256) ** 2
    pieces = deque([((start + stop) / 2, (stop - start) / 2)])
    while pieces:
        middle, half = pieces.popleft()
        x, w = node(middle, half)
        if x.is_finite() and w.is_finite():
            sizes = {n: max(size, (w.abs_upper() * x.abs_upper() ** n).mid()) for n, size in sizes.items()}
        x, w = node(middle + half * arb(0, 1), 2 * half)
        is_narrow = is_small(x, w.rad() + abs(w) * top * x.rad() / x.abs_upper())
        nodes = [(x, w)] if is_narrow else by_gauss(middle, half)
        evaluations -= 16 + len(nodes or ())
        if nodes is None and evaluations > 0 and half > 4 * middle.rad():
            pieces += [(middle - half / 2, half / 2), (middle + half / 2, half / 2)]
        else:
            found = [total + part for total, part in zip(found, sums(nodes or [(x, w)], top))]
    return found
