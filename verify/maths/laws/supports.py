"""The limit of Proposition 4.7's best constant as d grows, as ℓ pencils that do not mention d.

With y_n = x^n − m_n, products y_α on different sets of coordinates are orthogonal, so each size of that set has one
pencil. Further coordinates supply a constant of any degree in which the law has a nonzero moment, at no cost in the
limit, so those terms of lower degree are free. proofs/every_dimension.md has the argument.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, pairwise

from flint import fmpq, fmpq_mat, fmpz_mat

from verify import limits
from verify.clock import checkpoint
from verify.errors import InternalError
from verify.exact.definite import Indefinite, Semidefinite
from verify.exact.pencil import Pencil
from verify.exact.rationals import cleared, primitive
from verify.maths.laws.blocks import floor_of_monomials
from verify.maths.laws.semidefinite import decide_semidefinite
from verify.maths.tensors.indices import Alpha, multinomial


def covariances(moments: Sequence[fmpq]) -> list[list[fmpq]]:
    """Entry (a, b) is E[y_a·y_b], for a and b up to ℓ."""
    span = range(len(moments) // 2 + 1)
    return [[moments[a + b] - moments[a] * moments[b] for b in span] for a in span]


def _compositions(total: int, parts: int) -> Iterator[Alpha]:
    """The ordered lists of positive parts with this sum."""
    for cuts in combinations(range(1, total), parts - 1):
        yield tuple(end - start for start, end in pairwise((0, *cuts, total)))


@dataclass(frozen=True)
class SupportBlock:
    """The combinations of the y_α on one set of coordinates. Those of degree ℓ are `top`, and the others `free`."""

    covariance: list[list[fmpq]]
    free: list[Alpha]
    top: list[Alpha]

    @property
    def rows(self) -> int:
        return len(self.free) + len(self.top)

    def floor(self, norms: Sequence[fmpq]) -> fmpq:
        return floor_of_monomials(self.top, norms)

    def _gram(self, rows: Sequence[Alpha], columns: Sequence[Alpha]) -> fmpq_mat:
        entries = []
        for alpha in rows:
            checkpoint()
            entries += [math.prod(self.covariance[a][b] for a, b in zip(alpha, beta)) for beta in columns]
        return fmpq_mat(len(rows), len(columns), entries)

    @cached_property
    def _independent(self) -> list[Alpha]:
        """Free terms that span them all. Some are left out only for a law with finitely many values."""
        echelon, rank = self._gram(self.free, self.free).rref()
        return [next(alpha for alpha, entry in zip(self.free, row) if entry) for row in echelon.tolist()[:rank]]

    @cached_property
    def _projection(self) -> fmpq_mat:
        """Column j is the combination of free terms that is nearest to the top term j."""
        return self._gram(self._independent, self._independent).solve(self._gram(self._independent, self.top))

    @cached_property
    def pencil(self) -> Pencil:
        """On the top terms, with the best choice of the free ones."""
        gram = self._gram(self.top, self.top)
        if self._independent:
            gram -= self._gram(self.top, self._independent) * self._projection
        size = len(self.top)
        integers, _ = cleared(gram.entries() + [fmpq(1, multinomial(alpha)) for alpha in self.top])
        return Pencil(gram=fmpz_mat(size, size, integers[:-size]), weights=integers[-size:])

    def terms(self, vector: Sequence[int]) -> dict[Alpha, int]:
        """The polynomial that has the quotient of this vector of the pencil."""
        free = (-self._projection * fmpq_mat(len(vector), 1, vector)).entries() if self._independent else []
        coefficients = zip(self._independent + self.top, primitive([*free, *vector]))
        return {alpha: coefficient for alpha, coefficient in coefficients if coefficient}

    def proof(self, constant: fmpq) -> Semidefinite:
        """That G − cW is semidefinite on all the terms, the free ones first. W is zero on those."""
        matrix = self._gram(self.free + self.top, self.free + self.top)
        for row, alpha in enumerate(self.top, len(self.free)):
            matrix[row, row] -= constant / multinomial(alpha)
        found = decide_semidefinite(matrix.numer_denom()[0])
        if isinstance(found, Indefinite):
            raise InternalError("a lower bound on the constant for every d fails with the free terms")
        return found


def support_blocks(moments: Sequence[fmpq], first_odd: int) -> list[SupportBlock]:
    """One for each size from 1 to ℓ. Degree ℓ − k is free if k is even, or at least `first_odd`."""
    order = len(moments) // 2
    what = "the number of rows of a block for a centred skew law"
    limits.require_at_most(math.comb(order, order // 2), limits.BLOCK_ROWS, what, "lower the order")
    covariance = covariances(moments)
    free_degrees = [order - k for k in range(order - 1, 0, -1) if k % 2 == 0 or k >= first_odd]
    blocks = []
    for size in range(1, order + 1):
        free = [alpha for degree in free_degrees for alpha in _compositions(degree, size)]
        blocks.append(SupportBlock(covariance, free, list(_compositions(order, size))))
    return blocks
