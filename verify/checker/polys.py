"""Kind `polys`: the listed monic polynomials are orthogonal, with the listed norms and Hankel determinants.

If p_n is monic and orthogonal to every lower power, then E[p_n²] = E[X^n·p_n]. The matrix of the p_n is unit
triangular and takes the Hankel matrix to diag(h_n), so D_n = h_0⋯h_n.

With a tolerance, the claim also says how far the h_n and p_n of any list within it can be from the listed ones.
"""

from flint import ctx, fmpq, fmpq_mat

from . import laws, limits, moment_box
from .fields import Established, Json, count, listing, rational, record, require, require_equal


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


def check(instance: Json, claim: Json, evidence: Json) -> Established:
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
