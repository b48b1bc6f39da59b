"""The integrals of x^n·w for many n at once, by Gauss's rule with a proved error. proofs/laws.md has the bound.

Every piece of the path gives *nodes*: pairs of balls (x, w) for which Σ x^n·w holds its integral, whatever n is.
The sizes and the tolerance only steer how narrow those balls are.
"""

import math
from collections import deque
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import accumulate
from operator import mul
from typing import NamedTuple

from flint import acb, arb, arb_mat, ctx

from verify.clock import checkpoint

# x(s) and w(s). If its second argument is true, they are finite only where they are holomorphic.
Integrand = Callable[[acb, bool], tuple[acb, acb]]

# The tolerance is tested on about this many powers. The logarithm of ∫ |x^n·w| is convex, and smooth between them.
_PROBES = 16


class Node(NamedTuple):
    point: arb
    weight: arb


def power_sums(nodes: Sequence[Node], top: int) -> list[arb]:
    """Σ x^n·w for n ≤ top. With n = i·k + j, they are the entries of one matrix product."""
    k = math.isqrt(top) + 1
    # By products, since Arb's power of a ball is not finite if its midpoint is 0.
    low = [list(accumulate([point] * k, mul, initial=arb(1))) for point, _ in nodes]
    high = [list(accumulate([row.pop()] * (k - 1), mul, initial=node.weight)) for row, node in zip(low, nodes)]
    sums: list[arb] = (arb_mat(high).transpose() * arb_mat(low)).entries()
    return sums[: top + 1]


@lru_cache(maxsize=32)
def _gauss_rule(count: int, bits: int) -> list[tuple[arb, arb]]:
    """The roots and weights on [−1, 1], for an even count."""
    with ctx.workprec(bits):
        positive = [arb.legendre_p_root(count, k, weight=True) for k in range(count // 2)]
        return positive + [(-root, weight) for root, weight in positive]


class _Integration:
    def __init__(self, integrand: Integrand, top: int) -> None:
        self._integrand = integrand
        self._top = top
        self._tolerance = arb(2) ** -ctx.prec
        # Estimates of ∫ |x^n·w|, from the samples so far.
        self._sizes = dict.fromkeys([*range(0, top, top // _PROBES + 1), top], arb(0))
        # Few different rules are used, as finding one costs more than applying it.
        self._counts = [2 * (ctx.prec * share // 48 + 1) for share in (1, 2, 4, 7)]

    def _node(self, s: arb, factor: arb) -> Node:
        point, weight = self._integrand(acb(s), False)
        return Node(point.real, weight.real * factor)

    def _excess(self, largest: arb, error: arb) -> arb:
        """How many times the tolerance error·largest^n is, at the worst n."""
        excess = arb(0)
        for n, size in self._sizes.items():
            excess = excess.max(error * largest**n / size)
        return excess / self._tolerance

    def sample(self, middle: arb, half: arb) -> None:
        point, weight = self._node(middle, half)
        if point.is_finite() and weight.is_finite():
            for n, size in self._sizes.items():
                self._sizes[n] = max(size, (weight.abs_upper() * point.abs_upper() ** n).mid())

    def whole(self, middle: arb, half: arb) -> Node:
        """An integral is the length times a mean of the values."""
        return self._node(middle + half * arb(0, 1), 2 * half)

    def nodes(self, middle: arb, half: arb) -> list[Node] | None:
        """For middle ± half, or None if that must be divided to meet the tolerance."""
        whole = self.whole(middle, half)
        largest = whole.point.abs_upper()
        spread = whole.weight.rad() + abs(whole.weight) * self._top * whole.point.rad() / largest
        if whole.weight.is_zero() or self._excess(largest, spread) <= 1:
            return [whole]
        # This box holds the ellipse with foci ±1 whose half axes add up to 4.
        point, weight = self._integrand(middle + half * acb(arb(0, 17 / 8), arb(0, 15 / 8)), True)
        largest = point.abs_upper()
        error = 16 * half * weight.abs_upper()
        if not (point.is_finite() and weight.is_finite()):
            return None
        excess = self._excess(largest, error)
        for count in self._counts:
            gain = arb(16) ** count
            if excess <= gain:
                rule = _gauss_rule(count, ctx.prec)
                nodes = [self._node(middle + half * root, half * share) for root, share in rule]
                return [*nodes, Node(largest, arb(0, 1) * error / gain)]
        return None


def power_integrals(integrand: Integrand, start: arb, stop: arb, top: int) -> list[arb]:
    """∫ x^n·w ds from start to stop, for n ≤ top. x and w are real on the path."""
    integration = _Integration(integrand, top)
    totals = [arb(0)] * (top + 1)
    # In evaluations. A kink inside the path takes about a quarter of this.
    most_work = (ctx.prec + 256) ** 2
    work = 0
    # The long pieces come first, so that the sizes are known before the short ones are judged.
    pieces = deque([((start + stop) / 2, (stop - start) / 2)])
    while pieces:
        checkpoint()
        middle, half = pieces.popleft()
        integration.sample(middle, half)
        nodes = integration.nodes(middle, half)
        work += _PROBES + len(nodes or ())
        if nodes is None and work < most_work and half > 4 * middle.rad():
            pieces += [(middle - half / 2, half / 2), (middle + half / 2, half / 2)]
            continue
        sums = power_sums(nodes or [integration.whole(middle, half)], top)
        totals = [total + part for total, part in zip(totals, sums)]
    return totals
