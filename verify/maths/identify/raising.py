"""Raising the degree: W_(e+1) from W_e, in the notation of `support`.

W_e is given as its k maps A_i into the space before, and W_(e+1) is all tuples (y_1, …, y_k) with A_i·y_j = A_j·y_i.
Each coordinate b of W_e is a row r of some A_i, and the least such i is its *class*. For j past the class, the equation
of that row reads y_j[b] = A_j[r]·y_i, which gives y_j[b] without any elimination. So the unknowns are only the y_j[b]
with j up to the class of b, and elimination sees only equations that a random solution violates.
Leaving out an equation only weakens the test, so no proof rests on the random choices.
"""

import math
from dataclasses import dataclass

import numpy as np

from verify.clock import progress
from verify.errors import InternalError
from verify.exact.arrays import Positions
from verify.exact.echelon import BLOCK_ROWS, Echelon
from verify.exact.field import Field, Residues

# The y_j are taken in together while they have about this many entries in all.
_ENTRIES_AT_ONCE = 2**22
# An equation that does not follow from the others escapes the random solutions with a chance of about 2^−20.
_CONFIDENCE_BITS = 20
# A block has a third as many equations as there are unknowns, and at least this many.
_LEAST_BLOCK = 48


@dataclass
class _Tuples:
    """The y_j so far: `known[j]` gives y_j in terms of the unknowns.

    Until an equation is imposed, the coordinates of y_j from `own[j][0]` on are the unknowns from `own[j][1]` on.
    """

    field: Field
    known: Residues
    own: list[tuple[int, int]]

    def times(self, rows: Residues, j: int) -> Residues:
        """The rows times y_j. Coordinates that are unknowns themselves cost no product."""
        if j >= len(self.own):
            return self.field.product(rows, self.known[j])
        derived, first_unknown = self.own[j]
        result = self.field.product(rows[:, :derived], self.known[j, :derived])
        # The derived coordinates of y_j depend only on the unknowns of earlier y_i, so these columns are still zero.
        result[:, first_unknown : first_unknown + rows.shape[1] - derived] = rows[:, derived:]
        return result


def next_solutions(field: Field, parts: Residues) -> Residues:
    """W_(e+1) from W_e. Both are in a basis whose coordinates are among the rows of their maps."""
    size, _, current = parts.shape
    if current == 0:
        return np.zeros((size, 0, 0), field.dtype)
    parts, classes = _by_class(parts)
    generator = np.random.default_rng(0)
    tuples = _unknowns(field, classes)
    done = 0
    while done < size and tuples.known.shape[2] > 0:
        progress("support minors, raising the degree", done / size)
        at_once = max(_ENTRIES_AT_ONCE // tuples.known[0].size, 1)
        stop = min(len(tuples.known) + at_once, size)
        _derive(tuples, parts, classes, done, stop)
        echelon = _commuting(tuples, parts[:stop], done, generator)
        tuples = _Tuples(field, _restricted(tuples.known, echelon), own=[])
        done = stop
    return tuples.known.reshape(size, current, tuples.known.shape[2])


def _by_class(parts: Residues) -> tuple[Residues, list[Positions]]:
    """The maps with the coordinates sorted by class, and for each class i the rows of A_i that are its coordinates."""
    current = parts.shape[2]
    order: Positions = np.arange(0)
    classes = []
    for part in parts:
        unit_rows = np.flatnonzero((np.count_nonzero(part, axis=1) == 1) & (part.sum(axis=1) == 1))
        coordinates, first = np.unique(part[unit_rows].argmax(axis=1), return_index=True)
        is_new = ~np.isin(coordinates, order)
        classes.append(unit_rows[first[is_new]])
        order = np.concatenate([order, coordinates[is_new]])
        if len(order) == current:
            return parts.take(order, axis=2), classes
    raise InternalError("a coordinate of the solutions is no row of their maps")


def _unknowns(field: Field, classes: list[Positions]) -> _Tuples:
    """The y_j that have unknowns. Those of y_1 come last, so that they stay free and the next classes are low."""
    current = sum(map(len, classes))
    starts = np.cumsum([0, *map(len, classes[:-1])]).tolist()
    end = sum(current - start for start in starts)
    known = np.zeros((len(classes), current, end), field.dtype)
    own = []
    for j, start in enumerate(starts):
        end -= current - start
        np.fill_diagonal(known[j, start:, end:], 1)
        own.append((start, end))
    return _Tuples(field, known, own)


def _derive(tuples: _Tuples, parts: Residues, classes: list[Positions], done: int, stop: int) -> None:
    """Fill in y_j for `done` ≤ j < `stop`, one class after another: y_i is whole once the classes before i are."""
    count, current, width = tuples.known.shape
    known = np.zeros((stop, current, width), parts.dtype)
    known[:count] = tuples.known
    tuples.known = known
    start = 0
    for i, rows in enumerate(classes):
        later = slice(max(done, i + 1), stop)
        factors = parts[later].take(rows, axis=1)
        derived = tuples.times(factors.reshape(-1, current), i)
        known[later, start : start + len(rows)] = derived.reshape(len(factors), len(rows), width)
        start += len(rows)


def _commuting(tuples: _Tuples, parts: Residues, done: int, generator: np.random.Generator) -> Echelon:
    """The equations A_i·y_j = A_j·y_i for i < j and j ≥ `done`, taken in until random solutions violate none."""
    field = tuples.field
    width = tuples.known.shape[2]
    echelon = Echelon(field, width)
    block_rows = min(max(width // 3, _LEAST_BLOCK), BLOCK_ROWS)
    trials_left = math.ceil(_CONFIDENCE_BITS / math.log2(field.prime))
    while trials_left > 0 and echelon.rank < width:
        violated = _violated(tuples, parts, done, _random_solution(echelon, generator))
        if len(violated) == 0:
            trials_left -= 1
        shuffled = generator.permutation(len(violated))
        for start in range(0, len(violated), block_rows):
            block = _equations(tuples, parts, violated[shuffled[start : start + block_rows]])
            # Once equations begin to follow from the others, a new solution tells which of them still matter.
            if echelon.absorb(block, range(len(block))) < len(block) or echelon.rank == width:
                break
    return echelon


def _random_solution(echelon: Echelon, generator: np.random.Generator) -> Residues:
    field = echelon.field
    return echelon.kernel_vector(field.residues(generator.integers(0, field.prime, len(echelon.free))))


def _violated(tuples: _Tuples, parts: Residues, done: int, solution: Residues) -> Positions:
    """The triples (i, r, j) with i < j and j ≥ `done` for which A_i[r]·y_j ≠ A_j[r]·y_i at these unknowns."""
    field = tuples.field
    count, before, current = parts.shape
    y = field.product(tuples.known.reshape(count * current, -1), solution).reshape(count, current).T
    left = field.product(parts.reshape(-1, current), y[:, done:]).reshape(count, before, -1)
    right = field.product(parts[done:].reshape(-1, current), y).reshape(-1, before, count)
    is_earlier = np.arange(count)[:, None, None] < np.arange(done, count)
    triples = np.argwhere((field.reduce(left - right.T) != 0) & is_earlier)
    triples[:, 2] += done
    return triples


def _equations(tuples: _Tuples, parts: Residues, triples: Positions) -> Residues:
    """A_i[r]·y_j − A_j[r]·y_i for each triple (i, r, j), in terms of the unknowns."""
    i, r, j = triples.T
    factors = np.concatenate([parts[i, r], -parts[j, r]])
    multiplied = np.concatenate([j, i])
    terms = np.empty((len(factors), tuples.known.shape[2]), parts.dtype)
    for number in np.unique(multiplied).tolist():
        chosen = multiplied == number
        terms[chosen] = tuples.times(factors[chosen], number)
    return tuples.field.reduce(terms[: len(triples)] + terms[len(triples) :])


def _restricted(known: Residues, echelon: Echelon) -> Residues:
    """The y_j on the kernel's basis, which is the identity on the free unknowns."""
    if echelon.rank == 0:
        return known
    solved = echelon.solved()
    pivots = np.array(echelon.pivots)
    restricted = known.take(echelon.free, axis=2)
    for y, on_free in zip(known, restricted):
        on_free[:] = echelon.field.minus_product(on_free, y.take(pivots, axis=1), solved)
    return restricted
