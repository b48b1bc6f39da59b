"""Chebyshev's algorithm in integers, with one bound for all of its rounding that is proved afterwards.

Balls count the error of each a_n and b_n again in every later row, and so lose far more bits than floats do.
Here the rounded a_n and b_n define polynomials q_n exactly, and these are shown to be nearly orthogonal.
proofs/prop_5_1.md has the argument, in the same letters.
"""

from typing import NamedTuple

from flint import arb, ctx, fmpq, fmpz, fmpz_poly

from verify.clock import progress

# Any positive scale is sound. It only has to bring the highest moment near 1.
_SCALE_BITS = 16


class Recurrence(NamedTuple):
    """p_(n+1) = (x − a[n])·p_n − b[n]·p_(n−1), and norms[n] = E[p_n²] > 0, as far as that could be shown."""

    a: list[arb]
    b: list[arb]
    norms: list[arb]


class _Step(NamedTuple):
    """α_n = a/denominator and β_n = b/denominator give q_(n+1), and `pivot` is s_(n+1,n+1)."""

    a: fmpz
    b: fmpz
    denominator: fmpz
    pivot: fmpz


def chebyshev_in_integers(moments: list[arb], bits: int) -> Recurrence:
    """From m_0 = 1, m_1, …, m_2n, in units of 2^−bits. It ends early where the bound gives out."""
    with ctx.workprec(_SCALE_BITS):
        scale = moments[-1].abs_upper().root(len(moments) - 1).mid()
    with ctx.workprec(bits + 32):
        row, error = _in_units(moments, scale, bits)
        return _enclose(_steps(row), error, scale, bits)


def _in_units(moments: list[arb], scale: arb, bits: int) -> tuple[list[fmpz], arb]:
    """The moments of X/scale in whole units, and a bound on the error of each."""
    row = []
    radii = arb(0)
    factor = arb(2) ** bits
    for moment in moments:
        scaled = moment * factor
        mantissa, exponent = scaled.mid().man_exp()
        row.append(mantissa << exponent if exponent >= 0 else mantissa >> -exponent)
        radii += scaled.rad()
        factor /= scale
    return row, radii + 1


def _steps(row: list[fmpz]) -> list[_Step]:
    """Each row keeps the recurrence to within one unit in every entry. It ends at a pivot that is not positive."""
    # The coefficient j of `current` is s_(n,n+j). These polynomials serve as vectors.
    current = fmpz_poly(row)
    pivot = row[0]
    previous_pivot, previous_second, previous_tail = fmpz(0), fmpz(0), fmpz_poly()
    steps: list[_Step] = []
    for length in range(len(row) - 2, 0, -2):
        progress("orthogonal polynomials", 1 - length / len(row))
        second = current[1]
        # Above both pivots, so that the entries k = n − 1 and k = n of the next row are within a unit of 0.
        denominator = fmpz(1) << max(pivot, previous_pivot).bit_length()
        b = pivot * denominator // previous_pivot if steps else fmpz(0)
        a = (second * denominator - b * previous_second) // pivot
        tail = current.right_shift(2)
        current = (tail - (current.right_shift(1) * a + previous_tail * b) // denominator).truncate(length)
        previous_pivot, previous_second, previous_tail = pivot, second, tail
        pivot = current[0]
        if pivot <= 0:
            break
        steps.append(_Step(a, b, denominator, pivot))
    return steps


def _enclose(steps: list[_Step], error: arb, scale: arb, bits: int) -> Recurrence:
    """The recurrence of X itself. `error` bounds that of the first row, in units."""
    found = Recurrence([], [], [arb(1)])
    within_one = arb(0, 1)
    half = arb(fmpq(1, 2))
    square = scale * scale
    factor = previous_pivot = arb(2) ** bits
    size, previous_size = arb(1), arb(0)  # S_n and S_(n−1)
    total = 1 / previous_pivot  # the sum of S_k²/s_(k,k)
    previous_drift = arb(0)
    for n, step in enumerate(steps, 1):
        denominator, pivot = arb(step.denominator), arb(step.pivot)
        alpha, beta = step.a / denominator, step.b / denominator
        size, previous_size = (1 + abs(alpha)) * size + beta * previous_size, size
        total += size * size / pivot
        theta = (error + n) * total
        if not theta < half:
            break
        # How far the second coefficient of p_n can be from that of q_n.
        drift = 2 * theta * (pivot / previous_pivot).sqrt()
        factor /= square
        found.a.append((alpha + (drift + previous_drift) * within_one) * scale)
        found.b.append(found.norms[-1] / found.norms[-2] if n > 1 else arb(1))
        found.norms.append(pivot * (1 + theta * within_one) / factor)
        previous_pivot, previous_drift = pivot, drift
    return found
