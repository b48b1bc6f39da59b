"""What holds for every list with m_0 = 1 whose other moments are within given radii of the listed ones.

The radii come from a relative tolerance, or they are shown to hold the moments of a law.

In the basis of the listed moments' own monic polynomials p_n, the Hankel matrix of such a list is diag(h_n) + E.
proofs/prop_5_1.md and proofs/prop_4_7.md derive the bounds below from those on E. A comparison of balls holds only
if it is certain.
"""

from math import factorial
from typing import NamedTuple

from flint import arb, arb_mat, ctx, fmpq, fmpq_mat

from . import laws, limits
from .fields import Json, brief, listing, rational, record, require
from .laws import Moments

SPARE_BITS = 192


class Box(NamedTuple):
    norms: list[arb]  # h_n
    errors: arb_mat  # at least |E|
    norm_radii: list[arb]  # how far h_n can move
    monic_radii: arb_mat  # how far the coefficients of p_n can move


def split_tolerance(instance: Json) -> tuple[Json, fmpq | None]:
    """The instance without its tolerance, and that if it has one."""
    if not (isinstance(instance, dict) and "tolerance" in instance):
        return instance, None
    others = dict(instance)
    tolerance = rational(others.pop("tolerance"))
    require("moments" in others and 0 < tolerance < 1, "a tolerance is for listed moments, and between 0 and 1")
    return others, tolerance


def bits(tolerance: fmpq) -> int:
    """The precision to work at."""
    return SPARE_BITS + int((1 / tolerance).floor().bit_length())


def relative_radii(m: Moments, tolerance: fmpq) -> Moments:
    return [fmpq(0)] + [tolerance * abs(moment) for moment in m[1:]]


def around_law(law: Json, box: Json, top: int) -> tuple[Moments, Moments, int, str]:
    """The centre and radii of a box that holds the law's moments, the precision to work at, and the law in words."""
    centre, radii = (listing(part, rational, top + 1) for part in record(box, "centre", "radii"))
    require(centre[0] == 1 and radii[0] == 0 and min(radii[1:]) > 0, "only m_0 = 1 may be exact, and it must be")
    precision = max(bits(radius / (abs(middle) + radius)) for middle, radius in zip(centre[1:], radii[1:]))
    require(precision <= limits.BALL_BITS, "the box is too narrow to check")

    balls, described = laws.moment_balls(law, top, precision)
    with ctx.workprec(precision):
        is_inside = all(abs(ball - middle) <= radius for ball, middle, radius in zip(balls, centre, radii))
    require(is_inside, "the box is not shown to hold the law's moments")
    return centre, radii, precision, described


def in_words(tolerance: fmpq) -> str:
    return f"every list with m_0 = 1 whose other moments are within a relative {brief(tolerance)} of these"


def monic_polynomials(m: Moments, size: int) -> fmpq_mat:
    """Row n is p_n: the last row of the inverse of the Hankel matrix up to n, scaled to end in 1."""
    monic = fmpq_mat(size, size)
    for n in range(size):
        inverse = laws.hankel(m, range(n + 1), range(n + 1)).inv()
        for k in range(n + 1):
            monic[n, k] = inverse[n, k] / inverse[n, n]
    return monic


def enclose(m: Moments, monic: fmpq_mat, radii: Moments) -> Box:
    """Requires that every list has positive Hankel determinants."""
    size = monic.nrows()
    span = range(size)
    norms = [arb(sum(monic[n, k] * m[n + k] for k in span)) for n in span]
    sizes = arb_mat([[abs(entry) for entry in row] for row in monic.tolist()])
    errors = sizes * arb_mat(laws.hankel(radii, span, span)) * sizes.transpose()

    worst = errors.tolist()
    mixing = arb_mat(size, size)  # entry (n, k) bounds the multiple of p_k by which p_n moves
    for n in span:
        pivot = norms[n] - worst[n][n]
        require(pivot > 0, f"D_{n} is not shown to be positive for every list within the tolerance")
        for i in range(n + 1, size):
            factor = worst[i][n] / pivot
            mixing[i, n] += factor
            for k in range(n):
                mixing[i, k] += factor * mixing[n, k]
            for k in range(n + 1, size):
                worst[i][k] += factor * worst[n][k]
    return Box(norms, errors, [worst[n][n] for n in span], mixing * sizes)


def stretch(box: Box, dim: int) -> tuple[arb, arb]:
    """The least and the largest factor by which E[f²] can change, for f of at most the box's degree."""
    rest = range(1, len(box.norms))
    factors = min(dim, len(rest))
    means = sum((box.errors[0, j] ** 2 / box.norms[j] for j in rest), arb(0)).abs_upper()
    rows = [sum(box.errors[i, j] / (box.norms[i] * box.norms[j]).sqrt() for j in rest) for i in rest]
    covariance = max(arb(row).abs_upper() for row in rows) + means
    centring = sum((means * factors * dim).sqrt() ** j / factorial(j) for j in range(factors + 1)) ** 2
    kept = max((1 - covariance).lower(), arb(0))
    return kept**factors / centring, (1 + covariance) ** factors * centring


def least_dimension_free(box: Box) -> arb:
    """At most the B of every list: the least ℓ!·∏ h_p/p! over the partitions of ℓ."""
    order = len(box.norms) - 1
    parts = [(norm - radius) / factorial(p) for p, (norm, radius) in enumerate(zip(box.norms, box.norm_radii))]
    least = [arb(1)]
    for total in range(1, order + 1):
        least.append(min((parts[p] * least[total - p]).lower() for p in range(1, total + 1)))
    return factorial(order) * least[order]
