"""Kind `polys`: the listed monic polynomials are orthogonal, with the listed norms and Hankel determinants.

If p_n is monic and orthogonal to every lower power, then E[p_n²] = E[X^n·p_n]. The matrix of the p_n is unit
triangular and takes the Hankel matrix to diag(h_n), so D_n = h_0⋯h_n.

With a tolerance, the claim also says how far the h_n and p_n of any list within it can be from the listed ones.

A claim may instead list only the a_n and h_n of the recurrence, which are then computed again exactly.

With `bits` as evidence, the claim is the recurrence in decimals, and it is computed again in balls.
"""

import re
from itertools import accumulate
from operator import mul

from flint import arb, ctx, fmpq, fmpq_mat, fmpq_poly, fmpz, fmpz_poly

from . import laws, limits, moment_box
from .fields import Established, Json, RejectedError, count, listing, rational, record, require, require_equal


def require_radii(m: laws.Moments, monic: fmpq_mat, tolerance: fmpq, norms_radii: Json, monic_radii: Json) -> None:
    size = monic.nrows()
    norms_radii = listing(norms_radii, rational, size)
    monic_radii = listing(monic_radii, lambda radii: listing(radii, rational), size)
    with ctx.workprec(moment_box.bits(tolerance)):
        box = moment_box.enclose(m, monic, moment_box.relative_radii(m, tolerance))
        for n, radii in enumerate(monic_radii):
            require(box.norm_radii[n] <= norms_radii[n], f"h_{n} is not shown to stay within its radius")
            require(len(radii) == n + 1, f"p_{n} does not have a radius for each coefficient")
            stays = all(box.monic_radii[n, k] <= radius for k, radius in enumerate(radii))
            require(stays, f"p_{n} is not shown to stay within its radii")


def decimal(value: Json) -> tuple[fmpz, int]:
    """(u, e) for the number u·10^e, whose last digit has the place e."""
    match = re.fullmatch(r"(-?[0-9])(?:\.([0-9]+))?e([-+][0-9]{1,12})", value) if isinstance(value, str) else None
    if match is None:
        raise RejectedError("expected a decimal with an exponent in a string")
    first, rest, exponent = match.groups("")
    return fmpz(first + rest), int(exponent) - len(rest)


def recurrence(m: list[arb]) -> dict[str, list[arb]]:
    """Multiplying p_(n+1) = (x − a_n)·p_n − b_n·p_(n−1) by X^k gives the next row of the numbers E[X^k·p_n]."""
    a, b, norms = [], [], [m[0]]
    previous = [arb(0)] * len(m)
    current = m
    for n in range(len(m) // 2):
        # These two make p_(n+1) orthogonal to X^(n−1) and to X^n.
        b.append(norms[n] / norms[n - 1] if n > 0 else arb(1))
        a.append((current[n + 1] - b[n] * previous[n]) / norms[n])
        row = [current[k + 1] - a[n] * current[k] - b[n] * previous[k] for k in range(n + 1, len(current) - 1)]
        previous, current = current, [arb(0)] * (n + 1) + row
        norms.append(row[0])
        require(row[0] > 0, f"h_{n + 1} is not shown to be positive")
    return {"recurrence_a": a, "recurrence_b": b, "norms_squared": norms, "hankel": list(accumulate(norms, mul))}


def check_in_balls(instance: Json, claim: Json, evidence: Json) -> Established:
    law, degree = laws.split_instance(instance, "degree")
    degree = count(degree, 0, limits.POLYNOMIAL_DEGREE)
    (bits,) = record(evidence, "bits")
    # These balls are not the prover's, and may grow a little faster.
    bits = count(bits, 1, limits.BALL_BITS) + moment_box.SPARE_BITS + 2 * degree
    m, described = laws.moment_balls(law, 2 * degree, bits)
    with ctx.workprec(bits):
        computed = recurrence(m)
        for (key, balls), listed in zip(computed.items(), record(claim, *computed)):
            for n, (units, place) in enumerate(listing(listed, decimal, len(balls))):
                is_right = abs(balls[n] / arb(10) ** place - units) < 1
                require(is_right, f"entry {n} of {key} is not shown to be right to its last digit")
    sentence = (
        f"For {described}, the listed recurrence of p_0, …, p_{degree}, squared norms and Hankel determinants "
        "are right to within one unit in the last digit."
    )
    return Established("proved", sentence)


def without_common_factor(row: fmpz_poly) -> tuple[fmpz_poly, fmpz]:
    """(r, g) with row = g·r and g > 0, for a row that is not zero. Any such g is right; a large one keeps r short."""
    entries = row.coeffs()
    factor = sum(entries[1:], fmpz(0)).gcd(entries[0]).gcd(entries[-1])
    pairs = [divmod(entry, factor) for entry in entries]
    # What the remainders lack of the factor is put back.
    remainders = fmpq_poly(fmpz_poly([remainder for _, remainder in pairs]), factor)
    excess = remainders.denom()
    return fmpz_poly([quotient for quotient, _ in pairs]) * excess + remainders.numer(), factor // excess


def require_recurrence(m: laws.Moments, centres: list[fmpq], norms: list[fmpq]) -> None:
    """Row n is E[X^k·p_n] for k = n, n + 1, …, held as `unit` times the coefficients of an integer polynomial.

    If the odd moments are 0, then so are every a_n and every other entry of a row, which is left out.
    """
    symmetric = not any(m[1::2])
    shift = 1 if symmetric else 2
    first = fmpq_poly(m[::2] if symmetric else m)
    current, unit = first.numer(), fmpq(1, first.denom())
    previous = fmpz_poly([1])  # p_(−1) = 0, and only the first entry is divided by
    require_equal("h_0", norms[0], m[0])
    for n, a in enumerate(centres):
        # This multiple of the previous row makes p_(n+1) orthogonal to X^(n−1), and a_n must make it so to X^n.
        b = fmpq(current[0], previous[0])
        require_equal(f"a_{n}", a, fmpq(0) if symmetric else (current[1] - b * previous[1]) / current[0])
        below = a.q.lcm(b.q)
        row = current.right_shift(shift) * below - current.right_shift(1) * (a.p * (below // a.q))
        row -= previous.right_shift(shift) * (b.p * (below // b.q))
        require(row[0] > 0, f"h_{n + 1} is not positive")
        previous = current
        current, factor = without_common_factor(row.truncate(shift * (len(centres) - n - 1) + 1))
        unit *= fmpq(factor, below)
        require_equal(f"h_{n + 1}", norms[n + 1], unit * current[0])


def check_recurrence(instance: Json, claim: Json, evidence: Json) -> Established:
    law, degree = laws.split_instance(instance, "degree")
    degree = count(degree, 0, limits.POLYNOMIAL_DEGREE)
    centres, norms = record(claim, "recurrence_a", "norms_squared")
    record(evidence)
    centres = listing(centres, rational, degree)
    norms = listing(norms, rational, degree + 1)
    m, described = laws.moments(law, 2 * degree)
    require_recurrence(m, centres, norms)
    sentence = (
        f"For {described}, the monic orthogonal polynomials p_0, …, p_{degree} have the listed squared norms h_n, "
        "and p_(n+1) = (x − a_n)·p_n − (h_n/h_(n−1))·p_(n−1) with the listed a_n."
    )
    return Established("proved", sentence)


def check(instance: Json, claim: Json, evidence: Json) -> Established:
    if isinstance(evidence, dict) and "bits" in evidence:
        return check_in_balls(instance, claim, evidence)
    if isinstance(claim, dict) and "recurrence_a" in claim:
        return check_recurrence(instance, claim, evidence)
    instance, tolerance = moment_box.split_tolerance(instance)
    law, degree = laws.split_instance(instance, "degree")
    size = count(degree, 0, limits.POLYNOMIAL_DEGREE) + 1
    radii_keys = () if tolerance is None else ("norms_radii", "monic_radii")
    hankel, norms, monic, *radii = record(claim, "hankel", "norms_squared", "monic", *radii_keys)
    record(evidence)
    hankel = listing(hankel, rational, size)
    norms = listing(norms, rational, size)
    monic = listing(monic, lambda coefficients: listing(coefficients, rational), size)
    for n, polynomial in enumerate(monic):
        require(len(polynomial) == n + 1 and polynomial[n] == 1, f"p_{n} is not monic of degree {n}")
    m, described = laws.moments(law, 2 * degree)

    padded = fmpq_mat([polynomial + [0] * (size - len(polynomial)) for polynomial in monic])
    against_powers = padded * laws.hankel(m, range(size), range(size))  # entry (n, k) is E[p_n·X^k]
    determinant = fmpq(1)
    for n in range(size):
        require(all(against_powers[n, k] == 0 for k in range(n)), f"p_{n} is not orthogonal to every lower power")
        require_equal(f"h_{n}", norms[n], against_powers[n, n])
        require(norms[n] > 0, f"h_{n} is not positive")
        determinant *= norms[n]
        require_equal(f"D_{n}", hankel[n], determinant)
    sentence = (
        f"For {described}, the listed p_0, …, p_{degree} are the monic orthogonal polynomials, "
        "with the listed squared norms and Hankel determinants."
    )
    if tolerance is not None:
        require_radii(m, padded, tolerance, *radii)
        sentence += f" For {moment_box.in_words(tolerance)}, the norms and coefficients are within the listed radii."
    return Established("proved", sentence)
