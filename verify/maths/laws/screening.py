"""Deciding blocks without building the large ones that cannot matter.

No eigenvalue of a block is below its `floor`, which takes no matrix to find. proofs/prop_4_7.md has the argument.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Protocol

from flint import fmpq

from verify.errors import InternalError
from verify.exact.definite import Indefinite, Semidefinite
from verify.exact.pencil import Pencil
from verify.maths.laws.eigenvalues import (
    SHARP_DIGITS,
    Guess,
    LeastEigenvalue,
    VectorBelow,
    approximate_eigenvector,
    decide_pencil,
    least_eigenvalue,
)

# Blocks up to this size cost little and are decided on their matrices. That is every block up to order 6, so
# there the audit does not lean on the floor, whose argument is a step of the paper's own proof.
SMALL_ROWS = 32

# By the index of the block. A block that is left out has a floor of at least the constant.
Proofs = dict[int, Semidefinite]


class Block(Protocol):
    @property
    def rows(self) -> int: ...

    @property
    def pencil(self) -> Pencil: ...

    def floor(self, norms: Sequence[fmpq]) -> fmpq: ...


class Screen:
    """The blocks of one law and order, in one dimension or in the limit. `norms` are h_0, …, h_ℓ.

    With `floors_first`, a small block too is built only if its floor is too low.
    """

    def __init__(self, blocks: Sequence[Block], norms: Sequence[fmpq], *, floors_first: bool = False) -> None:
        self._blocks = blocks
        self._guesses: dict[int, Guess] = {}
        self._small = [index for index, block in enumerate(blocks) if block.rows <= SMALL_ROWS and not floors_first]
        large = [index for index in range(len(blocks)) if index not in self._small]
        self._floors = {index: blocks[index].floor(norms) for index in large}
        # The lowest floors are the likeliest to hold the least eigenvalue, and among them the cheapest come first.
        self._large = sorted(large, key=lambda index: (self._floors[index], blocks[index].rows))

    def open_at(self, constant: fmpq) -> list[int]:
        """The blocks that need their matrix to decide this constant."""
        return self._small + [index for index in self._large if self._floors[index] < constant]

    def decide(self, constant: fmpq) -> Proofs | VectorBelow:
        """Whether no block has an eigenvalue below the constant."""
        proofs = {}
        for index in self.open_at(constant):
            found = decide_pencil(self._blocks[index].pencil, constant, self._guesses.get(index))
            if isinstance(found, Indefinite):
                return VectorBelow(index, found.vector)
            proofs[index] = found
        return proofs

    def proofs_with_witness(self, least: LeastEigenvalue) -> Proofs:
        """The block of the witness gets a proof even if its floor would do: a checker builds no matrix without one."""
        if least.index in least.proofs:
            return least.proofs
        found = decide_pencil(self._blocks[least.index].pencil, least.lower)
        if isinstance(found, Indefinite):
            raise InternalError("a symmetry block has an eigenvalue below its floor")
        return least.proofs | {least.index: found}

    def least_eigenvalue(self, digits: int, *, seek_rational: bool) -> LeastEigenvalue:
        chosen = sorted(self._likely_blocks())
        while True:
            pencils = [self._blocks[index].pencil for index in chosen]
            guesses = [self._guess(index) for index in chosen]
            least = least_eigenvalue(pencils, digits, seek_rational=seek_rational, guesses=guesses)
            # Floors from `lower` on prove the bound. One below `upper` may still hide a rational least eigenvalue.
            needed = self.open_at(least.upper if seek_rational else least.lower)
            missed = [index for index in needed if index not in chosen]
            if not missed:
                proofs = {chosen[place]: proof for place, proof in least.proofs.items()}
                return replace(least, proofs=proofs, index=chosen[least.index])
            chosen = sorted(chosen + missed)

    def _guess(self, index: int) -> Guess:
        if index not in self._guesses:
            self._guesses[index] = approximate_eigenvector(self._blocks[index].pencil)
        return self._guesses[index]

    def _likely_blocks(self) -> list[int]:
        """Those that may hold the least eigenvalue. This only proposes."""
        likely = []
        quotients: list[fmpq] = []
        # A floor is often attained, and a quotient from floats is then just above it.
        margin = 1 - fmpq(1, 10**SHARP_DIGITS)
        for index in self._small + self._large:
            if quotients and index in self._floors and self._floors[index] >= min(quotients) * margin:
                break
            likely.append(index)
            quotients.append(self._blocks[index].pencil.quotient(self._guess(index).vector))
        return likely
