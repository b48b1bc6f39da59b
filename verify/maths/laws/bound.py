"""The constants c with E⟨T, X^⊗ℓ⟩² ≥ c·‖T‖² for every symmetric tensor T: the paper's, a better one and the best."""

import math
from dataclasses import dataclass, replace
from decimal import MAX_EMAX, MIN_EMIN, Context
from functools import cache, cached_property
from typing import Any

from flint import fmpq, fmpz

from verify import limits
from verify.errors import InternalError
from verify.exact.definite import Semidefinite
from verify.maths.laws.blocks import Block, OrbitPairing, symmetry_blocks
from verify.maths.laws.distributions import Distribution
from verify.maths.laws.eigenvalues import SHARP_DIGITS, LeastEigenvalue, VectorBelow
from verify.maths.laws.orbits import OrbitTensor
from verify.maths.laws.polynomials import OrthogonalFamily
from verify.maths.laws.screening import Proofs, Screen
from verify.results import Document, certificate
from verify.values import to_decimal

# A ratio is shown to a few digits. Its two sides get more, so that their rounding does not show.
_RATIO_DIGITS = 4
_WORKING_DIGITS = 12


@dataclass(frozen=True)
class Violation:
    """A tensor with E⟨T, X^⊗ℓ⟩² < c·‖T‖², as a vector of a block and by its entries."""

    index: int
    vector: list[int]
    tensor: OrbitTensor
    second_moment: fmpq
    norm_squared: fmpq


class Table:
    """What the dimensions of a table share: the sums over d places are made from those over d − 1."""

    def __init__(self) -> None:
        self.pairing = cache(OrbitPairing)


class SecondMomentBound:
    """The bound for one law, dimension d and order ℓ. `paper_base` is the paper's C.

    The best constant is enclosed to `digits` digits. For a law with irrational moments, `family` is that of the
    centre of a box around them, and only `BoundInBox` speaks of the law itself.
    """

    def __init__(
        self,
        distribution: Distribution,
        family: OrthogonalFamily,
        dim: int,
        digits: int = SHARP_DIGITS,
        table: Table | None = None,
    ) -> None:
        self._table = table
        self.digits = digits
        self.distribution = distribution
        self.family = family
        self.dim = dim
        self.order = len(family.norms) - 1
        hankel = self.family.hankel
        self.paper_base = min(hankel) / max(*hankel, 1)
        self.written_power = _writable_power(self.paper_base, dim)
        self.decide = cache(self._decide)

    @cached_property
    def paper_constant(self) -> fmpq:
        """C^d; or, if that has too many digits, a number that is at least C^d."""
        return self.paper_base**self.written_power

    @cached_property
    def dimension_free_constant(self) -> fmpq:
        return dimension_free(self.family.norms)

    @cached_property
    def blocks(self) -> list[Block]:
        moments = self.family.moments
        pairing = None if self._table is None else self._table.pairing(tuple(moments))
        return symmetry_blocks(moments, self.dim, self.order, pairing)

    @cached_property
    def _screen(self) -> Screen:
        return Screen(self.blocks, self.family.norms, floors_first=self._table is not None)

    @cached_property
    def sharp(self) -> LeastEigenvalue:
        return self._screen.least_eigenvalue(self.digits, seek_rational=not self.distribution.is_irrational)

    def violation(self, constant: fmpq) -> Violation | None:
        """A tensor that breaks the bound with this constant, or None if the bound holds for every tensor."""
        if constant <= self.sharp.lower:
            return None
        found = self.decide(constant)
        return found if isinstance(found, Violation) else None

    def _decide(self, constant: fmpq) -> Proofs | Violation:
        found = self._screen.decide(constant)
        if not isinstance(found, VectorBelow):
            return found
        violation = self.evaluate(found.index, found.vector)
        if violation.second_moment >= constant * violation.norm_squared:
            raise InternalError("a witness from a symmetry block does not break the bound")
        return violation

    def evaluate(self, index: int, vector: list[int]) -> Violation:
        """Both sides for a vector of a block, from the entries of its tensor."""
        block = self.blocks[index]
        tensor = OrbitTensor.from_block(block, vector, self.order)
        second_moment = tensor.second_moment(self.family, block.pairing)
        return Violation(index, vector, tensor, second_moment, fmpq(tensor.norm_squared()))

    def values(self) -> dict[str, Any]:
        is_written_out = self.written_power == self.dim
        values = {
            "paper_base": self.paper_base,
            "paper_constant": self.paper_constant if is_written_out else f"({self.paper_base})^{self.dim}",
            "dimension_free_constant": self.dimension_free_constant,
            "sharp_lower": self.sharp.lower,
            "sharp_upper": self.sharp.upper,
            "sharp_over_paper": _approximate_ratio(self.sharp.lower, self.paper_base, power=self.dim),
            "sharp_over_dimension_free": _approximate_ratio(self.sharp.lower, self.dimension_free_constant),
        }
        if self.sharp.upper == 0:
            values["sharp_witness"] = self.evaluate(self.sharp.index, self.sharp.vector).tensor.to_json()
        return values

    def sides(self, second_moment: fmpq, norm: fmpq, constant: fmpq | None) -> dict[str, Any]:
        """Both sides of the bound for one tensor, with the user's constant or else the paper's."""
        bound = (self.paper_constant if constant is None else constant) * norm
        meets = second_moment >= bound
        return {"second_moment": second_moment, "norm_squared": norm, "bound": bound, "tensor_meets_bound": meets}

    def certificate(self, constant: fmpq | None) -> Document:
        """For the user's constant, or else for the paper's; either way it encloses the sharp constant."""
        decided = self.paper_constant if constant is None else constant
        sharp = self._enclosure_that_decides(decided)
        instance = self.distribution.certified(2 * self.order) | {"dim": self.dim, "order": self.order}
        claim = {
            "constant": "paper" if constant is None else constant,
            "verdict": "proved" if decided <= sharp.lower else "refuted",
            "sharp_lower": sharp.lower,
            "sharp_upper": sharp.upper,
        }
        proofs = self._screen.proofs_with_witness(sharp)
        evidence = {
            "blocks": [_block_evidence(block, proofs.get(index)) for index, block in enumerate(self.blocks)],
            "witness": {"block": sharp.index, "vector": list(map(fmpq, sharp.vector))},
        }
        return certificate("second_moment", instance, claim, evidence)

    def _enclosure_that_decides(self, constant: fmpq) -> LeastEigenvalue:
        """Bounds on the sharp constant, narrowed if need be so that constant ≤ lower or upper < constant."""
        sharp = self.sharp
        if constant <= sharp.lower or sharp.upper < constant:
            return sharp
        found = self.decide(constant)
        if not isinstance(found, Violation):
            return replace(sharp, lower=constant, proofs=found)
        quotient = found.second_moment / found.norm_squared
        return replace(sharp, upper=quotient, index=found.index, vector=found.vector)


def dimension_free(norms: list[fmpq]) -> fmpq:
    """B, the least ℓ!·∏ h_p/p! over the partitions of ℓ, from h_0, …, h_ℓ."""
    order = len(norms) - 1
    factors = [norm / math.factorial(part) for part, norm in enumerate(norms)]
    # least[n] is the least product over the partitions of n.
    least = [fmpq(1)]
    for total in range(1, order + 1):
        least.append(min(factors[part] * least[total - part] for part in range(1, total + 1)))
    return math.factorial(order) * least[-1]


def _writable_power(base: fmpq, dim: int) -> int:
    """d, unless C^d is too long to write out. As C ≤ 1, a lower power is a bound on it that proves as much."""
    if base in (0, 1):
        return dim
    # A bit is about 3/10 of a decimal digit.
    base_digits = (base.numerator * base.denominator).bit_length() * 3 // 10 + 1
    most = max(limits.CONSTANT_DIGITS // base_digits, 1)
    return min(dim, most)


def _block_evidence(block: Block, proof: Semidefinite | None) -> Document:
    """Without a congruence, the checker finds the floor of the block."""
    if proof is None:
        return {"shape": block.shape, "rows": len(block.fillings)}
    return {"shape": block.shape, "congruence": lower_triangle(proof)}


def lower_triangle(proof: Semidefinite) -> list[list[fmpz]]:
    return [row[: i + 1] for i, row in enumerate(proof.congruence.tolist())]


def _approximate_ratio(above: fmpq, below: fmpq, *, power: int = 1) -> str | None:
    """above/below^power, for reading only. It can be far outside the range of floats, and is None if below is 0."""
    if below == 0:
        return None
    context = Context(prec=_RATIO_DIGITS, Emin=MIN_EMIN, Emax=MAX_EMAX)
    ratio = context.divide(to_decimal(above, _WORKING_DIGITS), to_decimal(below, _WORKING_DIGITS, power))
    return f"≈ {ratio:g}"
