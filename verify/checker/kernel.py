"""Kind `kernel`: the rank of a design's measurement matrix, from below and from above.

Scaling a row, dropping a zero or repeated one, and dropping a coordinate that is a linear function of the others all
keep the rank; so does passing to the Gram matrix (proofs/thm_2_3.md). Then a minor that is nonzero modulo a prime
bounds the rank from below, and relations that express all other rows or columns bound it from above. So do hyperplanes
that hold many of the vectors, and forms of a low degree that vanish on all of them.
"""

from collections import Counter
from math import comb
from operator import mul

from flint import fmpz, fmpz_mat, nmod_mat

from . import designs, limits
from .designs import Index, Vector
from .fields import Established, Json, count, integer, listing, record, require, require_equal

Line = Vector  # a row or a column of the matrix
Exponents = tuple[int, ...]


def exact_rank(rows: list[Vector]) -> int:
    matrix = fmpz_mat([list(row) for row in rows])
    return (matrix if matrix.nrows() >= matrix.ncols() else matrix.transpose()).rank()


def require_buildable(vectors: list[Vector], width: int, order: int) -> None:
    """For a matrix of exact integers."""
    designs.require_small(len(vectors), width)
    bits = max((abs(entry).bit_length() for vector in vectors for entry in vector), default=0)
    require(len(vectors) * width * order * bits <= limits.MATRIX_BITS, "the matrix is too large to check")


def read_term(term: Json, rank: int) -> tuple[int, fmpz]:
    position, numerator = listing(term, lambda part: part, 2)
    return count(position, 0, rank - 1), integer(numerator)


def require_relations(lines: list[Line], spanning: list[int], denominator: Json, numerators: Json) -> None:
    """Each line outside `spanning`, times the denominator, is the given combination of those inside."""
    others = sorted(set(range(len(lines))) - set(spanning))
    combinations = listing(numerators, lambda terms: listing(terms, lambda t: read_term(t, len(spanning))), len(others))
    require(integer(denominator) != 0, "the relations' denominator is zero")
    occurring = {position for terms in combinations for position, _ in terms}
    used = {position: column for column, position in enumerate(occurring)}
    coefficients = fmpz_mat(len(others), len(used))
    for i, terms in enumerate(combinations):
        for position, numerator in terms:
            coefficients[i, used[position]] += numerator

    def matrix(numbers: list[int]) -> fmpz_mat:
        return fmpz_mat(len(numbers), len(lines[0]), [entry for number in numbers for entry in lines[number]])

    combined = coefficients * matrix([spanning[position] for position in used])
    require(combined == matrix(others) * integer(denominator), "a relation does not hold")


def bound_by_hyperplanes(vectors: list[Vector], dim: int, order: int, hyperplanes: Json) -> int:
    """The product of k nonzero linear forms, times a form that vanishes on the other vectors, is in the kernel."""
    normals = listing(hyperplanes, lambda normal: listing(normal, integer, dim))
    degree = order - count(len(normals), 1, order)
    require(all(any(normal) for normal in normals), "a hyperplane's normal is zero")
    others = sum(all(sum(map(mul, normal, vector)) != 0 for normal in normals) for vector in vectors)
    return comb(dim + order - 1, order) - comb(dim + degree - 1, degree) + others


def read_form(form: Json, dim: int, order: int) -> dict[Exponents, fmpz]:
    terms = listing(form, lambda term: listing(term, lambda part: part, 2))
    read = {tuple(listing(alpha, lambda n: count(n, 0, order), dim)): integer(value) for alpha, value in terms}
    require(len(read) == len(terms) and all(read.values()), "a form has a repeated or a zero term")
    require(len(set(map(sum, read))) == 1, "a form is not of one degree")
    count(sum(min(read)), 1, order)
    return read


def require_vanishing(vectors: list[Vector], forms: list[dict[Exponents, fmpz]]) -> None:
    used = sorted({alpha for form in forms for alpha in form})
    require_buildable(vectors, len(used) + len(forms), max(map(sum, used), default=0))
    indices = [tuple(j for j, exponent in enumerate(alpha) for _ in range(exponent)) for alpha in used]
    values = fmpz_mat(len(used), len(vectors), list(designs.monomial_values(vectors, indices)))
    designs.require_small(len(forms), len(used))
    coefficients = fmpz_mat(len(forms), len(used), [form.get(alpha, 0) for form in forms for alpha in used])
    require(coefficients * values == fmpz_mat(len(forms), len(vectors)), "a form does not vanish on every vector")


def bound_by_forms(vectors: list[Vector], dim: int, order: int, forms: Json) -> int:
    """Multiples of forms that vanish are in the kernel, and are independent when their last monomials differ.

    So the rank is at most the number of standard monomials, which the last monomial of no form divides.
    """
    forms = listing(forms, lambda form: read_form(form, dim, order))
    require_vanishing(vectors, forms)
    last = set(map(min, forms))
    standard = {(0,) * dim}
    for _ in range(order):
        designs.require_small(len(standard) * dim, dim)
        # A monomial is standard if it is no last one, and is standard after dividing by any one of its variables.
        multiples = Counter((*alpha[:j], alpha[j] + 1, *alpha[j + 1 :]) for alpha in standard for j in range(dim))
        standard = {alpha for alpha, divisors in multiples.items() if divisors == dim - alpha.count(0)} - last
        require(len(standard) <= len(vectors), "the forms allow a larger rank")
    return len(standard)


def restricted(vectors: list[Vector], coordinates: list[int], dim: int) -> list[Vector]:
    """The vectors on these coordinates, of which the others must be linear functions."""
    if coordinates == list(range(dim)):
        return vectors
    kept: list[Vector] = [[vector[j] for j in coordinates] for vector in vectors]
    require(exact_rank(kept) == exact_rank(vectors), "the kept coordinates do not determine the others")
    return kept


def gram_minor(left: list[Vector], right: list[Vector], dim: int, order: int, prime: int) -> nmod_mat:
    first, second = (nmod_mat(len(side), dim, [entry for x in side for entry in x], prime) for side in (left, right))
    inner = first * second.transpose()
    return nmod_mat(len(left), len(right), [entry**order for entry in inner.entries()], prime)


def monomial_minor(vectors: list[Vector], indices: list[Index], prime: int) -> nmod_mat:
    """Transposed."""
    values = [value % prime for value in designs.monomial_values(vectors, indices, prime)]
    return nmod_mat(len(indices), len(vectors), values, prime)


def exact_matrix(vectors: list[Vector], order: int, form: str) -> list[Line]:
    if form == "gram":
        return [[sum(map(mul, x, y)) ** order for y in vectors] for x in vectors]
    return [designs.monomials(x, order) for x in vectors]


def shown_rank(vectors: list[Vector], dim: int, order: int, form: Json, minor: Json, relations: Json) -> int:
    """The size of the minor, which must be nonzero and as large as any that is."""
    require(form in ("monomials", "gram"), "the matrix is neither monomials nor gram")
    width = len(vectors) if form == "gram" else comb(dim + order - 1, order)

    prime, rows, columns = record(minor, "prime", "rows", "columns")
    prime = designs.read_prime(prime)
    rows = designs.positions(rows, len(vectors))
    columns = designs.positions(columns, width)
    rank = len(rows)
    designs.require_small(rank, width)
    require(len(columns) == rank, "the minor is not square")
    chosen = [vectors[i] for i in rows]
    if form == "gram":
        square = gram_minor(chosen, [vectors[j] for j in columns], dim, order, prime)
    else:
        indices = designs.indices(dim, order)
        square = monomial_minor(chosen, [indices[j] for j in columns], prime)
    require(square.rank() == rank, "the minor is zero modulo the prime")

    if relations is None:
        require(rank in (len(vectors), width), "a rank that is not full needs relations")
        return rank
    for name, bound in (("hyperplanes", bound_by_hyperplanes), ("forms", bound_by_forms)):
        if isinstance(relations, dict) and name in relations:
            require(bound(vectors, dim, order, *record(relations, name)) == rank, f"the {name} allow a larger rank")
            return rank
    among, denominator, numerators = record(relations, "among", "denominator", "numerators")
    require(among in ("rows", "columns"), "relations are among rows or among columns")
    require_buildable(vectors, width, order)
    matrix = exact_matrix(vectors, order, form)
    if not matrix:
        return 0
    if among == "rows":
        require_relations(matrix, rows, denominator, numerators)
    else:
        require_relations(list(zip(*matrix)), columns, denominator, numerators)
    return rank


def rank_of(table: Json, dim: int, order: int, evidence: Json, *, is_full: bool) -> int:
    """If the rank is claimed to be N*, only that of the rows up to the minor's last: more rows cannot lower it."""
    coordinates, form, minor, relations = record(evidence, "coordinates", "matrix", "minor", "relations")
    coordinates = designs.positions(coordinates, dim)
    most = None
    if is_full and form == "monomials" and relations is None:
        _, rows, _ = record(minor, "prime", "rows", "columns")
        most = max(designs.positions(rows, len(table)), default=0) + 1
    vectors = restricted(designs.read_directions(table, most), coordinates, dim)
    return shown_rank(vectors, len(coordinates), order, form, minor, relations)


def check(instance: Json, claim: Json, evidence: Json) -> Established:
    table, order = record(instance, "rows", "order")
    samples, dim = designs.read_shape(table)
    order = designs.read_order(order)
    claimed_rank, claimed_nullity = record(claim, "rank", "kernel_dimension")
    rank = rank_of(table, dim, order, evidence, is_full=claimed_nullity == 0)
    nullity = comb(dim + order - 1, order) - rank

    require_equal("the rank", count(claimed_rank, 0, 10**limits.COLUMN_DIGITS), rank)
    require_equal("the kernel dimension", count(claimed_nullity, 0, 10**limits.COLUMN_DIGITS), nullity)
    sentence = (
        f"At order {order}, the measurement matrix of these {samples} vectors in dimension {dim} "
        f"has rank {rank} and kernel dimension {nullity}."
    )
    if nullity == 0:
        sentence += " So Theorem 2.3(a) holds at this d and order, for every law with a density."
    return Established("proved", sentence)
