"""Linear relations among the columns or the rows of a matrix, and the exact product that confirms them."""

from dataclasses import dataclass

import numpy as np

from verify.exact.arrays import PIECE, ExactArray, Positions, exact_product, holding, largest_entry
from verify.exact.echelon import Echelon
from verify.exact.field import Field
from verify.exact.matrices import Matrix, row_pieces

# A piece with this many entries stays in the processor's cache. Smaller pieces would only mean more calls.
_CACHED_PIECE = PIECE // 16
# Below every prime that lifting uses.
_SECOND_PRIME = 1_000_003


@dataclass(frozen=True, kw_only=True)
class Relations:
    """denominator·(the `dependent` columns) = (the minor's columns)·numerators; or the same of rows, if `of_rows`.

    With `hold_on_minor`, this is already proved on the rows of the minor; or on its columns, if `of_rows`.
    """

    of_rows: bool
    dependent: Positions
    numerators: ExactArray
    denominator: int
    hold_on_minor: bool = False


def relations_hold(matrix: Matrix, echelon: Echelon, relations: Relations) -> bool:
    """Whether the relations are true over the integers, for the minor that `echelon` found."""
    if relations.denominator == 0:
        return False
    # A row or column of the minor that enters no relation can be left out of the product.
    used = np.flatnonzero((relations.numerators != 0).any(axis=1))
    numerators = relations.numerators[used]
    if relations.of_rows:
        spanning_rows = np.array(echelon.sources)[used]
        product = exact_product(numerators.T, matrix.entries(spanning_rows))
        return _is_multiple(product, matrix.entries(relations.dependent), relations.denominator)

    spanning_columns = np.array(echelon.pivots, dtype=int)[used]
    open_rows = np.arange(matrix.shape[0])
    if relations.hold_on_minor:
        open_rows = np.delete(open_rows, echelon.sources)
        if not _hold_modulo_a_prime(matrix, echelon, relations):
            return False
    # Each product converts the numerators anew, so a piece must be large enough to repay that.
    numerator_bits = numerators.size * largest_entry(numerators).bit_length()
    for rows in row_pieces(matrix, open_rows, entries=max(_CACHED_PIECE, numerator_bits)):
        entries = matrix.entries(rows)
        product = exact_product(entries.take(spanning_columns, axis=1), numerators)
        if not _is_multiple(product, entries.take(relations.dependent, axis=1), relations.denominator):
            return False
    return True


def _hold_modulo_a_prime(matrix: Matrix, echelon: Echelon, relations: Relations) -> bool:
    """A cheap second look at what lifting has proved, modulo a prime that it did not use."""
    field = Field(_SECOND_PRIME)
    rows = matrix.residues(field, np.array(echelon.sources))
    product = field.product(rows[:, echelon.pivots], field.residues(relations.numerators))
    expected = rows[:, relations.dependent] * (relations.denominator % field.prime)
    return not field.reduce(product - expected).any()


def _is_multiple(product: ExactArray, dependent: ExactArray, factor: int) -> bool:
    """Whether product = factor·dependent."""
    bound = max(largest_entry(dependent), 1) * factor
    return bool((product == holding(dependent, bound) * factor).all())
