"""Kind `every_dimension`: the best c with E⟨T, X^⊗ℓ⟩² ≥ c·‖T‖² in all dimensions lies between two rationals.

proofs/every_dimension.md shows that this c is the least E[F²]/‖top part of F‖² over combinations F of the products
y_α = ∏ (x_i^α_i − m_α_i) with every α_i ≥ 1, where ℓ − |α| is even or at least the first odd n with m_n ≠ 0.

Irrational and rounded moments are compared with rational ones, the *centre*. If their covariances are within the
factors 1 ± κ of each other, the two constants are within (1 ± κ)^ℓ.
"""

from itertools import combinations, pairwise
from math import comb, factorial, prod

from flint import arb, arb_mat, ctx, fmpq, fmpq_mat

from . import laws, limits, moment_box
from .fields import Established, Json, brief, count, integer, listing, rational, record, require
from .laws import Moments
from .second_moment import require_semidefinite

Alpha = tuple[int, ...]
Known = Moments | list[arb]  # the law's own moments


def squared_norms(m: Moments, order: int) -> list[fmpq]:
    """h_0, …, h_ℓ, as the pivots of the Hankel matrix, which must be positive semidefinite."""
    rows = laws.hankel(m, range(order + 1), range(order + 1)).tolist()
    for n, pivot_row in enumerate(rows):
        require(pivot_row[n] > 0 or not any(pivot_row), "no law has these moments")
        for row in rows[n + 1 :]:
            if row[n] != 0:
                row[:] = [entry - row[n] / pivot_row[n] * above for entry, above in zip(row, pivot_row)]
    return [row[n] for n, row in enumerate(rows)]


def dimension_free(norms: list[fmpq]) -> fmpq:
    """B, the least ℓ!·∏ h_p/p! over the partitions of ℓ."""
    least = [fmpq(1)]
    for total in range(1, len(norms)):
        least.append(min(norms[p] / factorial(p) * least[total - p] for p in range(1, total + 1)))
    return factorial(len(norms) - 1) * least[-1]


def require_spread(m: Moments, balls: list[arb], spread: fmpq) -> None:
    """In the centre's orthonormal polynomials, each row of the covariances' difference sums to at most κ < 1."""
    order = len(m) // 2
    norms = squared_norms(m, order)
    require(m[0] == 1 and min(norms) > 0, "the centre is not the moments of a density")
    monic = moment_box.monic_polynomials(m, order + 1)
    span = range(1, order + 1)
    basis = arb_mat([[monic[n, k] / arb(norms[n]).sqrt() for k in span] for n in span])
    difference = [[balls[a + b] - balls[a] * balls[b] - (m[a + b] - m[a] * m[b]) for b in span] for a in span]
    for row in (basis * arb_mat(difference) * basis.transpose()).tolist():
        require(sum(map(abs, row)) <= spread < 1, "the covariances are not shown to be within the spread")


def read_law(law: Json, order: int, tolerance: fmpq | None, centre: Json) -> tuple[Moments, Known, fmpq, str]:
    """The centre, the law's moments, κ, and the law in words."""
    if centre is None:
        require(tolerance is None, "rounded moments need a centre")
        m, described = laws.moments(law, 2 * order)
        return m, m, fmpq(0), described
    listed, spread, bits = record(centre, "moments", "spread", "bits")
    m, spread, bits = listing(listed, rational, 2 * order + 1), rational(spread), count(bits, 2, limits.CENTRE_BITS)
    with ctx.workprec(bits):
        if tolerance is None:
            balls, described = laws.moment_balls(law, 2 * order, bits)
        else:
            written, described = laws.moments(law, 2 * order)
            balls = [arb(1)] + [moment * arb(1, tolerance) for moment in written[1:]]
            described += f", and for {moment_box.in_words(tolerance)}"
        require_spread(m, balls, spread)
    return m, balls, spread, described


def gram(m: Moments, basis: list[Alpha]) -> fmpq_mat:
    """E[y_α·y_β]."""
    return fmpq_mat([[prod(m[a + b] - m[a] * m[b] for a, b in zip(left, right)) for right in basis] for left in basis])


def weight(alpha: Alpha, order: int) -> fmpq:
    """The squared norm of x^α as a tensor. A term of lower degree is free."""
    return fmpq(prod(map(factorial, alpha)), factorial(order)) if sum(alpha) == order else fmpq(0)


def lower_by_blocks(m: Moments, known: Known, order: int, blocks: Json) -> fmpq:
    """A block's rows go by degree, and then as in a dictionary."""
    first_odd, lower, congruences = record(blocks, "first_odd", "lower", "congruences")
    first_odd, lower = count(first_odd, 1, order + 1), rational(lower)
    require(all(known[n] == 0 for n in range(1, first_odd, 2)), "an earlier odd moment is not shown to be zero")
    require(comb(order, order // 2) <= limits.SUPPORT_ROWS, "the blocks are too large to check")
    triangles = listing(congruences, lambda triangle: triangle, order)
    norms = squared_norms(m, order)
    degrees = [degree for degree in range(1, order + 1) if (order - degree) % 2 == 0 or order - degree >= first_odd]
    for size, triangle in enumerate(triangles, 1):
        ends = [(0, *cuts, degree) for degree in degrees for cuts in combinations(range(1, degree), size - 1)]
        basis = [tuple(after - before for before, after in pairwise(cuts)) for cuts in ends]
        if triangle is None:
            # E[F²] is at least the part of the orthogonal products p_α of degree ℓ.
            top = (alpha for alpha in basis if sum(alpha) == order)
            holds = all(prod(norms[n] for n in alpha) >= lower * weight(alpha, order) for alpha in top)
            require(holds, "a block without a congruence has too low a floor")
            continue
        matrix = gram(m, basis)
        for i, alpha in enumerate(basis):
            matrix[i, i] -= lower * weight(alpha, order)
        require_semidefinite(matrix, listing(triangle, lambda row: listing(row, integer)))
    return lower


def upper_by_witness(m: Moments, order: int, first_odd: int, witness: Json) -> fmpq:
    terms = listing(witness, lambda term: record(term, "alpha", "value"))
    basis = [tuple(listing(alpha, lambda exponent: count(exponent, 1, order))) for alpha, _ in terms]
    require(len(set(basis)) == len(basis) <= limits.SUPPORT_ROWS, "the witness repeats a term, or has too many")
    require(len(set(map(len, basis))) == 1, "the terms of the witness are not on one set of coordinates")
    for missing in (order - sum(alpha) for alpha in basis):
        require(missing >= 0 and (missing % 2 == 0 or missing >= first_odd), "a term has a degree that is not free")
    values = [integer(value) for _, value in terms]
    norm = sum(value * value * weight(alpha, order) for alpha, value in zip(basis, values))
    require(norm > 0, "the witness has no term of the full degree")
    x = fmpq_mat([values])
    return (x * gram(m, basis) * x.transpose())[0, 0] / norm


def check(instance: Json, claim: Json, evidence: Json) -> Established:
    instance, tolerance = moment_box.split_tolerance(instance)
    law, order = laws.split_instance(instance, "order")
    order = count(order, 1, limits.SECOND_MOMENT_ORDER)
    named, verdict, lower, upper = record(claim, "constant", "verdict", "sharp_lower", "sharp_upper")
    lower, upper = rational(lower), rational(upper)
    centre, blocks, witness = record(evidence, "centre", "blocks", "witness")
    m, known, spread, described = read_law(law, order, tolerance, centre)
    free = dimension_free(squared_norms(m, order))

    below = free if blocks is None else lower_by_blocks(m, known, order, blocks)
    require(lower <= (1 - spread) ** order * below, "the lower bound is not shown")
    # A ball is unequal to zero only if that is certain.
    first_odd = next((n for n in range(1, order + 1, 2) if known[n] != 0), order + 1)
    if witness is None:
        require(first_odd == 1 or not any(m[1::2]), "B is not shown to be the limit for a centred skew law")
    above = free if witness is None else upper_by_witness(m, order, first_odd, witness)
    require((1 + spread) ** order * above <= upper, "the upper bound is not shown")

    # C^d needs only a semidefinite Hankel matrix, which the centre has, and so the law, as κ < 1.
    holds = verdict == "proved" and (named == "paper" or rational(named) <= lower)
    fails = verdict == "refuted" and named != "paper" and rational(named) > upper
    require(holds or fails, "the verdict does not follow from the bounds")
    sentence = (
        f"For {described} and order {order}, E⟨T, X^⊗ℓ⟩² ≥ c·‖T‖² "
        f"{'holds for every d and every' if holds else 'fails for some d and some'} symmetric tensor T, "
        f"where c is {'C^d, as in the paper' if named == 'paper' else brief(rational(named))}. "
        f"The best constant for every d is between {brief(lower)} and {brief(upper)}."
    )
    return Established(verdict, sentence)
