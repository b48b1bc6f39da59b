"""Sums of powers for a binary form, from its apolar ideal.

With entries m_0 … m_ℓ, the form is a sum of powers of the (1, θ) over the distinct roots θ of Σ g_k·t^k if and only
if Σ g_k·m_(k+j) = 0 for every j. At degree r that leaves 2r − ℓ − 1 roots to be chosen at will.
"""

import math
from itertools import pairwise

import numpy as np
from flint import fmpq, fmpq_mat, fmpq_poly

from verify.clock import checkpoint
from verify.maths.recover.essential import Essential
from verify.maths.recover.real import RealNetwork, on_roots
from verify.maths.tensors.symmetric import Network

_STEPS_A_RESTART = 8
# A chosen root is a fraction whose two parts are at most this large.
_ROOT_HEIGHT = 64


def _entries(tensor: Essential) -> list[fmpq]:
    order = tensor.order
    terms = tensor.network.terms
    return [sum((a * x ** (order - k) * y**k for a, (x, y) in terms), fmpq(0)) for k in range(order + 1)]


def _apolar(entries: list[fmpq], chosen: list[fmpq], degree: int) -> fmpq_poly | None:
    """The monic apolar polynomial of this degree with the chosen roots, if there is just one."""
    checkpoint()
    known = fmpq_poly([1])
    for root in chosen:
        known *= fmpq_poly([-root, 1])
        entries = [following - root * entry for entry, following in pairwise(entries)]
    size = degree - len(chosen)
    hankel = fmpq_mat([entries[row : row + size] for row in range(size)])
    try:
        lower = hankel.solve(fmpq_mat(size, 1, [-entry for entry in entries[size:]]))
    except ZeroDivisionError:
        return None
    return known * fmpq_poly([*lower.entries(), 1])


def with_order_many_terms(tensor: Essential) -> Network | None:
    """Once ℓ − 1 rational roots are chosen, the last is rational too. Few choices make it one of the others."""
    order = tensor.order
    entries = _entries(tensor)
    for start in range(-(order // 2), 2 * order):
        apolar = _apolar(entries, [fmpq(start + step) for step in range(order - 1)], order)
        roots = [] if apolar is None else apolar.roots()
        if len(roots) == order:
            return tensor.along([[int(root.q), int(root.p)] for root, _ in roots])
    return None


def on_real_roots(tensor: Essential, most: int, restarts: int, generator: np.random.Generator) -> RealNetwork | None:
    """Widths go downwards, since an apolar form with only real roots is rarer at each lower degree."""
    entries = _entries(tensor)
    narrowest = None
    for width in range(most, 0, -1):
        apolar = _real_rooted(entries, width, restarts, generator)
        if apolar is None:
            break
        narrowest = apolar
    return None if narrowest is None else on_roots(tensor.on_lattice, narrowest, entries)


def _real_rooted(entries: list[fmpq], width: int, restarts: int, generator: np.random.Generator) -> fmpq_poly | None:
    """Move one chosen root at a time, and keep the move unless it leaves fewer real roots."""
    free = 2 * width - len(entries)
    if free < 1:
        return None
    angles = generator.uniform(0, math.pi, free)
    most_real = 0
    for _ in range(restarts * _STEPS_A_RESTART):
        moved = generator.permutation(angles)[:free]
        moved[0] = generator.uniform(0, math.pi)
        apolar = _apolar(entries, list(map(_slope, moved)), width)
        if apolar is None:
            continue
        real = [float(root.real) for root, _ in apolar.numer().complex_roots() if root.imag.is_zero()]
        if len(real) == width:
            return apolar
        if len(real) >= max(most_real, free):
            most_real = len(real)
            angles = np.arctan(real)
    return None


def _slope(angle: float) -> fmpq:
    return fmpq(round(_ROOT_HEIGHT * math.sin(angle)), round(_ROOT_HEIGHT * math.cos(angle)) or 1)
