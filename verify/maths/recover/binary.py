"""Sums of powers for a binary form, from its apolar ideal.

With entries m_0 … m_ℓ, the form is a sum of powers of the (1, θ) over the distinct roots θ of Σ g_k·t^k if and only
if Σ g_k·m_(k+j) = 0 for every j. At degree r that leaves 2r − ℓ − 1 roots to be chosen at will.
"""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from flint import fmpq, fmpq_mat, fmpq_poly

from verify.clock import checkpoint
from verify.maths.recover.essential import Essential
from verify.maths.recover.real import RealNetwork, on_roots
from verify.maths.tensors.symmetric import Network
from verify.numeric.arrays import FloatArray

_STEPS_A_RESTART = 8
# A chosen root is a fraction whose two parts are at most this large.
_ROOT_HEIGHT = 64


@dataclass(frozen=True)
class Sylvester:
    """No sum of real powers has fewer terms than `least`. `found` has just so many."""

    least: int
    found: Network | RealNetwork | None = None


def _sheared(entries: list[fmpq], shear: int) -> list[fmpq]:
    """The entries with (x − shear·y, y) in place of each vector (x, y)."""
    sheared = []
    while entries:
        sheared.append(entries[-1])
        entries = [entry - shear * following for entry, following in pairwise(entries)]
    return sheared[::-1]


def by_sylvester(tensor: Essential) -> Sylvester:
    """The apolar form of least degree r gives the terms if its roots are real and distinct.

    If they are not, it takes at least ℓ + 2 − r terms.
    """
    order = tensor.order
    entries = tensor.entries
    half = order // 2
    rank = fmpq_mat([entries[row : row + half + 1] for row in range(order - half + 1)]).rank()
    if 2 * rank == order + 2:
        return Sylvester(rank)
    # The form has at most r roots, so one of these shears leaves none of them at infinity.
    for shear in range(rank + 1):
        entries = _sheared(tensor.entries, shear)
        apolar = _apolar(entries[: 2 * rank], [], rank)
        if apolar is not None:
            break
    if apolar is None or len(_real_roots(apolar)) < rank:
        return Sylvester(order + 2 - rank)
    roots = [root for root, _ in apolar.roots()]
    if len(roots) == rank:
        return Sylvester(rank, tensor.along([[int(root.q + shear * root.p), int(root.p)] for root in roots]))
    return Sylvester(rank, on_roots(tensor.on_lattice, apolar, entries, shear))


def _real_roots(polynomial: fmpq_poly) -> list[float]:
    """The distinct ones."""
    return [float(root.real) for root, _ in polynomial.numer().complex_roots() if root.imag.is_zero()]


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
    entries = tensor.entries
    for start in range(-(order // 2), 2 * order):
        apolar = _apolar(entries, [fmpq(start + step) for step in range(order - 1)], order)
        roots = [] if apolar is None else apolar.roots()
        if len(roots) == order:
            return tensor.along([[int(root.q), int(root.p)] for root, _ in roots])
    return None


def on_real_roots(
    tensor: Essential, widths: range, restarts: int, generator: np.random.Generator
) -> RealNetwork | None:
    """The widths fall, since an apolar form with only real roots is rarer at each lower degree."""
    entries = tensor.entries
    narrowest = None
    angles = generator.uniform(0, math.pi, tensor.order)
    for width in widths:
        apolar = _real_rooted(entries, width, angles, restarts, generator)
        if apolar is None:
            break
        narrowest = apolar
        angles = np.arctan(_real_roots(apolar))
    return None if narrowest is None else on_roots(tensor.on_lattice, narrowest, entries, 0)


def _real_rooted(
    entries: list[fmpq], width: int, angles: FloatArray, restarts: int, generator: np.random.Generator
) -> fmpq_poly | None:
    """Move one chosen root at a time, and keep the move unless it leaves fewer real roots."""
    free = 2 * width - len(entries)
    if free < 1:
        return None
    most_real = 0
    for _ in range(restarts * _STEPS_A_RESTART):
        moved = generator.permutation(angles)[:free]
        moved[0] = generator.uniform(0, math.pi)
        apolar = _apolar(entries, list(map(_slope, moved)), width)
        if apolar is None:
            continue
        real = _real_roots(apolar)
        if len(real) == width:
            return apolar
        if len(real) >= max(most_real, free):
            most_real = len(real)
            angles = np.arctan(real)
    return None


def _slope(angle: float) -> fmpq:
    return fmpq(round(_ROOT_HEIGHT * math.sin(angle)), round(_ROOT_HEIGHT * math.cos(angle)) or 1)
