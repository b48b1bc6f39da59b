"""Kind `second_moment`: the best c with E⟨T, X^⊗ℓ⟩² ≥ c·‖T‖² for all symmetric T lies between two rationals.

proofs/prop_4_7.md shows that this c is the least eigenvalue of the pencils (G, W) built here, one for each Young
diagram with d cells. A *column* is a rising tuple of exponents. A *filling* is a sorted list of columns; columns of
one cell with exponent 0 are left out.

A block has a congruence that shows G − cW to be semidefinite, or only its number of rows if c is at most its floor.

With a tolerance, the pencils give bounds for the moments as written, and the claim's are for every list within it.
A law with irrational moments has a `box` that holds them, whose centre takes the place of the moments as written.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import islice
from math import factorial, perm, prod
from typing import NamedTuple

from flint import ctx, fmpq, fmpq_mat, fmpz, fmpz_mat

from . import laws, limits, moment_box
from .fields import Established, Json, RejectedError, brief, count, integer, listing, rational, record, require
from .laws import Moments

Column = tuple[int, ...]
Columns = tuple[Column, ...]
Filling = tuple[Columns, ...]  # split by height, in the order of its shape
Shape = tuple[tuple[int, int], ...]  # (height, number of columns), from the tallest down to height 1
Triangle = list[list[fmpz]]  # the rows of a lower triangular matrix, up to the diagonal

BLANK = (0,)


class Block(NamedTuple):
    shape: Shape
    rows: int
    congruence: Triangle | None


class Bounds(NamedTuple):
    lower: fmpq
    upper: fmpq


class Pencil(NamedTuple):
    gram: fmpq_mat  # G, the form E⟨T, X^⊗ℓ⟩²
    weights: fmpq_mat  # W, the form ‖T‖²


def columns_after(start: Column, height: int, degree: int, last: Column) -> Iterator[Column]:
    """The columns that extend `start` to at most this height, by exponents of at most this sum; all from `last` on."""
    if height == 0:
        return
    lowest = start[-1] + 1 if start else 0
    for exponent in range(lowest, degree + 1):
        column = (*start, exponent)
        if column >= last[: len(column)]:
            yield column
            yield from columns_after(column, height - 1, degree - exponent, last)


def fillings(cells: int, degree: int, last: Column = BLANK) -> Iterator[Columns]:
    """Each sorted list of columns, from `last` on, that has this degree and fits into this many cells."""
    if degree == 0:
        yield ()
        return
    for column in columns_after((), cells, degree, last):
        can_be_completed = sum(column) == degree or len(column) < cells
        if column != BLANK and column >= last and can_be_completed:
            for rest in fillings(cells - len(column), degree - sum(column), column):
                yield (column, *rest)


def blocks(dim: int, order: int, rows: int) -> dict[Shape, list[Filling]]:
    """The fillings of each shape, split by height and sorted. There must be `rows` of them in all."""
    require(rows > order // 2 or dim == 1, "the blocks do not have a row for each filling")
    require(rows <= limits.FILLINGS, "the blocks have too many rows")
    listed = list(islice(fillings(dim, order), rows + 1))
    require(len(listed) == rows, "the blocks do not have a row for each filling")
    by_shape = defaultdict(list)
    for filling in listed:
        tall = sorted(Counter(len(column) for column in filling if len(column) > 1).items(), reverse=True)
        single_cells = dim - sum(height * number for height, number in tall)
        shape = (*tall, (1, single_cells))
        by_shape[shape].append(tuple(tuple(c for c in filling if len(c) == height) for height, _ in shape))
    return {shape: sorted(basis) for shape, basis in by_shape.items()}


def orders(columns: Columns, places: int) -> int:
    """The number of ways to put the columns into this many places, with blanks in the rest."""
    return perm(places, len(columns)) // prod(map(factorial, Counter(columns).values()))


class Pencils:
    """The pencils of one law and order, which share their minors of the Hankel matrix."""

    def __init__(self, m: Moments, order: int) -> None:
        self.order = order
        self.minor = cache(lambda left, right: laws.hankel(m, left, right).det())
        self.matchings = cache(self._matchings)

    def _matchings(self, left: Columns, right: Columns, places: int) -> fmpq:
        """With `left` in a fixed order, the sum over the orders of `right` of the product of the minors."""
        if not left:
            return orders(right, places) * prod((self.minor(BLANK, column) for column in right), start=fmpq(1))
        total = fmpq(0)
        for column in set(right):
            at = right.index(column)
            total += self.minor(left[0], column) * self.matchings(left[1:], right[:at] + right[at + 1 :], places - 1)
        if len(right) < places:
            total += self.minor(left[0], BLANK) * self.matchings(left[1:], right, places - 1)
        return total

    def build(self, shape: Shape, basis: list[Filling]) -> Pencil:
        places = [number for _, number in shape]
        gram = fmpq_mat(len(basis), len(basis))
        weights = fmpq_mat(len(basis), len(basis))
        for i, left in enumerate(basis):
            orbit = prod(map(orders, left, places))
            factorials = prod(factorial(exponent) for columns in left for column in columns for exponent in column)
            weights[i, i] = fmpq(orbit * factorials, factorial(self.order))
            for j, right in enumerate(basis):
                gram[i, j] = orbit * prod(map(self.matchings, left, right, places))
        return Pencil(gram, weights)


def require_semidefinite(matrix: fmpq_mat, triangle: Triangle) -> None:
    """R·A·Rᵀ is diagonally dominant for an invertible R, so A is positive semidefinite."""
    size = matrix.nrows()
    require(len(triangle) == size, "a congruence does not have the size of its block")
    require(all(len(row) == i + 1 and row[i] != 0 for i, row in enumerate(triangle)), "a congruence is singular")
    congruence = fmpz_mat([row + [0] * (size - len(row)) for row in triangle])
    numerators, _ = matrix.numer_denom()
    reduced = congruence * numerators * congruence.transpose()
    for i, row in enumerate(reduced.tolist()):
        require(2 * row[i] >= sum(map(abs, row)), f"row {i} of a reduced block is not diagonally dominant")


def floor(basis: list[Filling], determinants: list[fmpq]) -> fmpq:
    """The least N_α·h_α over the monomials of a block, below which it has no eigenvalue."""
    # A law with k values has D_n = 0 and h_n = 0 from n = k on.
    norms = [above / below if below > 0 else fmpq(0) for above, below in zip(determinants, [fmpq(1), *determinants])]
    factors = [norm / factorial(n) for n, norm in enumerate(norms)]
    least = min(prod(factors[n] for columns in filling for column in columns for n in column) for filling in basis)
    return factorial(len(norms) - 1) * least


def hankel_determinants(m: Moments, order: int) -> list[fmpq]:
    determinants = [laws.hankel(m, range(n + 1), range(n + 1)).det() for n in range(order + 1)]
    # If D_k is the first that is not positive, the law has k values, and m_0, …, m_(2k−1) fix all its moments.
    k = next((n for n, determinant in enumerate(determinants) if determinant <= 0), None)
    require(k is None or laws.hankel(m, range(k + 1), range(len(m) - k)).rank() == k, "no law has these moments")
    return determinants


def paper_constant(determinants: list[fmpq], dim: int) -> fmpq:
    """C^d; or a lower power, if that is too long. As C ≤ 1, it is then larger, and can only prove the bound."""
    base = min(determinants) / max(*determinants, 1)
    return base ** min(dim, limits.CONSTANT_BITS // base.height_bits())


def read_shape(shape: Json) -> Shape:
    pairs = listing(shape, lambda pair: listing(pair, lambda number: count(number, 0, limits.DIMENSION), 2))
    return tuple((height, number) for height, number in pairs)


def read_block(block: Json) -> Block:
    if isinstance(block, dict) and "rows" in block:
        shape, rows = record(block, "shape", "rows")
        return Block(read_shape(shape), count(rows, 1, limits.BLOCK_ROWS), None)
    shape, triangle = record(block, "shape", "congruence")
    congruence = listing(triangle, lambda row: listing(row, integer))
    return Block(read_shape(shape), len(congruence), congruence)


def require_attained(pencils: list[Pencil | None], witness: Json, upper: fmpq) -> None:
    index, vector = record(witness, "block", "vector")
    pencil = pencils[count(index, 0, len(pencils) - 1)]
    if pencil is None:
        raise RejectedError("the block of the witness has no congruence")
    x = fmpq_mat([listing(vector, integer, pencil.gram.nrows())])
    moment = (x * pencil.gram * x.transpose())[0, 0]
    norm = (x * pencil.weights * x.transpose())[0, 0]
    require(norm > 0 and moment <= upper * norm, "the witness does not attain the upper bound")


def require_bounds_in_box(m: Moments, radii: Moments, bits: int, dim: int, written: Bounds, claimed: Bounds) -> None:
    monic = moment_box.monic_polynomials(m, len(m) // 2 + 1)
    with ctx.workprec(bits):
        box = moment_box.enclose(m, monic, radii)
        least, most = moment_box.stretch(box, dim)
        below = claimed.lower <= least * written.lower or claimed.lower <= moment_box.least_dimension_free(box)
        require(below, "the lower bound is not shown for every list within the tolerance")
        require(
            most * written.upper <= claimed.upper, "the upper bound is not shown for every list within the tolerance"
        )


def check(instance: Json, claim: Json, evidence: Json) -> Established:
    instance, tolerance = moment_box.split_tolerance(instance)
    law, dim, order = laws.split_instance(instance, "dim", "order")
    dim = count(dim, 1, limits.DIMENSION)
    order = count(order, 1, limits.SECOND_MOMENT_ORDER)
    named, verdict, lower, upper = record(claim, "constant", "verdict", "sharp_lower", "sharp_upper")
    lower, upper = rational(lower), rational(upper)
    radii = None
    if tolerance is not None:
        listed, witness, as_written = record(evidence, "blocks", "witness", "as_written")
        m, described = laws.moments(law, 2 * order)
        radii, bits = moment_box.relative_radii(m, tolerance), moment_box.bits(tolerance)
        described += f", and for {moment_box.in_words(tolerance)}"
    elif isinstance(evidence, dict) and "box" in evidence:
        listed, witness, as_written, box = record(evidence, "blocks", "witness", "as_written", "box")
        m, radii, bits, described = moment_box.around_law(law, box, 2 * order)
    else:
        listed, witness = record(evidence, "blocks", "witness")
        m, described = laws.moments(law, 2 * order)
    written = Bounds(lower, upper)
    if radii is not None:
        written = Bounds(*map(rational, record(as_written, "sharp_lower", "sharp_upper")))
    given = listing(listed, read_block)

    bases = blocks(dim, order, sum(block.rows for block in given))
    require(sorted(block.shape for block in given) == sorted(bases), "the blocks are not one for each shape")
    determinants = hankel_determinants(m, order)
    builder = Pencils(m, order)
    pencils: list[Pencil | None] = []
    for block in given:
        basis = bases[block.shape]
        require(block.rows == len(basis), "the evidence for a block does not have the size of its block")
        if block.congruence is None:
            require(written.lower <= floor(basis, determinants), "the lower bound is above the floor of a block")
            pencils.append(None)
        else:
            pencil = builder.build(block.shape, basis)
            require_semidefinite(pencil.gram - pencil.weights * written.lower, block.congruence)
            pencils.append(pencil)
    require_attained(pencils, witness, written.upper)
    if radii is not None:
        require(min(determinants) > 0, "no density has the moments at the centre of the box")
        require_bounds_in_box(m, radii, bits, dim, written, Bounds(lower, upper))

    constant = paper_constant(determinants, dim) if named == "paper" else rational(named)
    # Any other list has its own C, for which the bound follows from its positive Hankel determinants.
    holds = verdict == "proved" and constant <= (written.lower if named == "paper" else lower)
    fails = verdict == "refuted" and named != "paper" and constant > upper
    require(holds or fails, "the verdict does not follow from the bounds")
    sentence = (
        f"For {described}, d={dim} and order {order}, E⟨T, X^⊗ℓ⟩² ≥ c·‖T‖² "
        f"{'holds for every' if holds else 'fails for some'} symmetric tensor T, "
        f"where c is {'C^d, as in the paper' if named == 'paper' else brief(constant)}. "
        f"The best constant is between {brief(lower)} and {brief(upper)}."
    )
    return Established(verdict, sentence)
