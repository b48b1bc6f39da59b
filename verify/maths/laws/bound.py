"""The constants c with E⟨T, X^⊗ℓ⟩² ≥ c·‖T‖² for every symmetric tensor T: the paper's, a better one and the best."""

import math
from dataclasses import dataclass
from decimal import MAX_EMAX, MIN_EMIN, Context
from functools import cache, cached_property
from typing import Any

from flint import fmpq

from verify import limits
from verify.errors import InternalError
from verify.exact.definite import Semidefinite
from verify.exact.pencil import LeastEigenvalue, decide_all, least_eigenvalue
from verify.maths.laws.blocks import Block, symmetry_blocks
from verify.maths.laws.distributions import Distribution
from verify.maths.laws.orbits import OrbitTensor
from verify.results import Document, certificate
from verify.values import to_decimal


@dataclass(frozen=True)
class Violation:
    """A tensor with E⟨T, X^⊗ℓ⟩² < c·‖T‖², as a vector of a block and by its entries."""

    index: int
    vector: list[int]
    tensor: OrbitTensor
    second_moment: fmpq
    norm_squared: fmpq


class SecondMomentBound:
    def __init__(self, distribution: Distribution, dim: int, order: int) -> None:
        limits.require_at_most(order, limits.SECOND_MOMENT_ORDER, "the order")
        self.distribution, self.dim, self.order = distribution, dim, order
        self.family = distribution.family(order)
        hankel = self.family.hankel
        self.paper_base = min(hankel) / max(*hankel, 1)
        # C ≤ 1, so where C^d is too long to write out, a lower power is a bound on it that proves as much.
        digits = (self.paper_base.p * self.paper_base.q).bit_length() * 3 // 10 + 1
        self.written_power = dim if self.paper_base == 1 else min(dim, max(limits.CONSTANT_DIGITS // digits, 1))
        self.decide = cache(self._decide)

    @cached_property
    def paper_constant(self) -> fmpq:
        """C^d; or, if that has too many digits, a number that is at least C^d."""
        return self.paper_base**self.written_power

    @cached_property
    def dimension_free_constant(self) -> fmpq:
        """B, the least ℓ!·∏ h_p/p! over the partitions of ℓ."""
        factors = [norm / math.factorial(part) for part, norm in enumerate(self.family.norms)]
        least = [fmpq(1)]
        for total in range(1, self.order + 1):
            least.append(min(factors[part] * least[total - part] for part in range(1, total + 1)))
        return math.factorial(self.order) * least[-1]

    @cached_property
    def blocks(self) -> list[Block]:
        return symmetry_blocks(self.family.moments, self.dim, self.order)

    @cached_property
    def sharp(self) -> LeastEigenvalue:
        return least_eigenvalue([block.pencil for block in self.blocks])

    def violation(self, constant: fmpq) -> Violation | None:
        """A tensor that breaks the bound with this constant, or None if the bound holds for every tensor."""
        found = None if constant <= self.sharp.lower else self.decide(constant)
        return found if isinstance(found, Violation) else None

    def _decide(self, constant: fmpq) -> list[Semidefinite] | Violation:
        found = decide_all([block.pencil for block in self.blocks], constant)
        if isinstance(found, list):
            return found
        violation = self.evaluate(*found)
        if violation.second_moment >= constant * violation.norm_squared:
            raise InternalError("a witness from a symmetry block does not break the bound")
        return violation

    def evaluate(self, index: int, vector: list[int]) -> Violation:
        """Both sides for a vector of a block, from the entries of its tensor."""
        tensor = OrbitTensor.from_block(self.blocks[index], vector, self.order)
        return Violation(index, vector, tensor, tensor.second_moment(self.family), fmpq(tensor.norm_squared()))

    def values(self) -> dict[str, Any]:
        constants = {
            "paper_base": self.paper_base,
            "paper_constant": self.paper_constant
            if self.written_power == self.dim
            else f"({self.paper_base})^{self.dim}",
            "dimension_free_constant": self.dimension_free_constant,
            "sharp_lower": self.sharp.lower,
            "sharp_upper": self.sharp.upper,
        }
        return constants | {
            "sharp_over_paper": _approximate_ratio(self.sharp.lower, self.paper_base, self.dim),
            "sharp_over_dimension_free": _approximate_ratio(self.sharp.lower, self.dimension_free_constant),
        }

    def certificate(self, constant: fmpq | None) -> Document:
        """For the user's constant, or else for the paper's; either way it encloses the sharp constant."""
        sharp, decided = self.sharp, self.paper_constant if constant is None else constant
        lower, proofs, upper, index, vector = sharp.lower, sharp.proofs, sharp.upper, sharp.index, sharp.vector
        if lower < decided <= upper:
            found = self.decide(decided)
            if isinstance(found, Violation):
                upper, index, vector = found.second_moment / found.norm_squared, found.index, found.vector
            else:
                lower, proofs = decided, found
        claim = {
            "constant": "paper" if constant is None else constant,
            "verdict": "proved" if decided <= lower else "refuted",
            "sharp_lower": lower,
            "sharp_upper": upper,
        }
        triangles = [[row[: i + 1] for i, row in enumerate(proof.congruence.tolist())] for proof in proofs]
        evidence = {
            "blocks": [{"shape": block.shape, "congruence": rows} for block, rows in zip(self.blocks, triangles)],
            "witness": {"block": index, "vector": list(map(fmpq, vector))},
        }
        instance = self.distribution.certified(2 * self.order) | {"dim": self.dim, "order": self.order}
        return certificate("second_moment", instance, claim, evidence)


def _approximate_ratio(above: fmpq, below: fmpq, power: int = 1) -> str:
    """above/below^power, for reading only. It can be far outside the range of floats."""
    context = Context(prec=4, Emin=MIN_EMIN, Emax=MAX_EMAX)
    return f"≈ {context.divide(to_decimal(above, 12), to_decimal(below, 12, power)):g}"
