"""The least eigenvalue of several pencils G − cW, proved from both sides.

Floats propose an eigenvector, whose exact Rayleigh quotient is an upper bound. A number just below it is a lower
bound once every pencil is proved semidefinite there.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from flint import arb_mat, ctx, fmpq

from verify.clock import checkpoint
from verify.errors import InternalError
from verify.exact.arrays import as_objects
from verify.exact.balls import lower_end
from verify.exact.definite import Indefinite, Semidefinite, combine_rows, shorten
from verify.exact.pencil import Pencil, Rebased
from verify.exact.rationals import round_decimal
from verify.exact.significant import bits_for
from verify.maths.laws.semidefinite import decide_semidefinite
from verify.numeric.conditioning import least_eigenvector

# Bounds on an irrational eigenvalue agree to this many digits, unless more are asked for.
# A narrower gap leaves G − cW nearer to singular, which takes more rounds and a longer certificate.
SHARP_DIGITS = 12
# The bounds are rounded outwards to this many more: enough to widen the gap very little, and few enough to read.
ROUNDING_DIGITS = 2
# The quotient of an eigenvector that is right in floats has twice their digits, less what its conditioning takes.
_FLOAT_DIGITS = 20
# From this size on, G − cW is decided in the basis that was found for G. That spares rounds, for longer evidence.
_REBASED_ROWS = 50


@dataclass(frozen=True)
class Guess:
    """An approximate least eigenvector. A large pencil also keeps the basis in which G is well conditioned."""

    vector: list[int]
    rebased: Rebased | None = None


@dataclass(frozen=True)
class NoneBelow:
    """No pencil has an eigenvalue below the constant. There is one proof for each pencil."""

    proofs: list[Semidefinite]


@dataclass(frozen=True)
class VectorBelow:
    """`vector`, of pencil `index`, has a quotient below the constant."""

    index: int
    vector: list[int]


@dataclass(frozen=True, kw_only=True)
class LeastEigenvalue:
    """`proofs`, by index, show that no pencil has an eigenvalue below `lower`; `vector`, of pencil `index`, has a
    quotient of at most `upper`. The bounds are equal when the eigenvalue is rational."""

    lower: fmpq
    upper: fmpq
    proofs: dict[int, Semidefinite]
    index: int
    vector: list[int]


def decide_pencil(pencil: Pencil, constant: fmpq, guess: Guess | None = None) -> Semidefinite | Indefinite:
    """Whether xᵀGx ≥ constant·xᵀWx for every x."""
    if guess is None or guess.rebased is None:
        return decide_semidefinite(pencil.at(constant))
    return decide_semidefinite(pencil.at(constant), (guess.rebased.basis, guess.rebased.at(constant)))


def decide_lower_bound(
    pencils: Sequence[Pencil], constant: fmpq, guesses: Sequence[Guess] = ()
) -> NoneBelow | VectorBelow:
    """The same for every pencil."""
    proofs = []
    for index, pencil in enumerate(pencils):
        found = decide_pencil(pencil, constant, guesses[index] if guesses else None)
        if isinstance(found, Indefinite):
            return VectorBelow(index, found.vector)
        proofs.append(found)
    return NoneBelow(proofs)


def least_eigenvalue(
    pencils: Sequence[Pencil],
    digits: int = SHARP_DIGITS,
    *,
    seek_rational: bool = True,
    guesses: Sequence[Guess] = (),
) -> LeastEigenvalue:
    """Each G is positive semidefinite. Without `seek_rational`, a rational eigenvalue is enclosed like any other.

    `guesses` are the approximate eigenvectors, if the caller has them already.
    """
    gap = fmpq(1, 4 * 10**digits)
    guesses = guesses or [approximate_eigenvector(pencil) for pencil in pencils]
    vectors = [guess.vector for guess in guesses]
    quotients = [pencil.quotient(vector) for pencil, vector in zip(pencils, vectors)]
    while True:
        best = quotients.index(min(quotients))
        if digits > _FLOAT_DIGITS and quotients[best] > 0:
            vectors[best] = _refined(pencils[best], vectors[best], digits)
            quotients[best] = pencils[best].quotient(vectors[best])
        upper = round_decimal(quotients[best], digits + ROUNDING_DIGITS, up=True)
        lower = round_decimal(upper * (1 - gap), digits + ROUNDING_DIGITS, up=False)

        if seek_rational and upper > 0:
            near = [pencil for pencil, quotient in zip(pencils, quotients) if quotient <= upper * (1 + gap)]
            candidates = {value for pencil in near for value in pencil.rational_candidates(lower, upper)}
            rational = _least_among(pencils, candidates)
            if rational is not None:
                return rational

        found = decide_lower_bound(pencils, lower, guesses)
        if isinstance(found, NoneBelow):
            vector = _shortened(pencils[best], vectors[best], upper)
            proofs = dict(enumerate(found.proofs))
            return LeastEigenvalue(lower=lower, upper=upper, proofs=proofs, index=best, vector=vector)
        # The floats were off by more than the gap, and the vector that shows it is a better one.
        vectors[found.index] = found.vector
        quotients[found.index] = pencils[found.index].quotient(found.vector)


def approximate_eigenvector(pencil: Pencil) -> Guess:
    """Floats work in the basis that proves G definite, because G is well conditioned there."""
    if len(pencil.weights) == 1:
        return Guess([1])
    proof = decide_semidefinite(pencil.gram)
    if isinstance(proof, Indefinite):
        raise InternalError("a Gram matrix is not positive semidefinite")
    if proof.null_vector is not None:
        return Guess(proof.null_vector)
    rebased = Rebased(proof.congruence, proof.reduced, pencil.weights_in(proof.congruence))
    coefficients = least_eigenvector(as_objects(rebased.gram), as_objects(rebased.weights))
    vector = combine_rows(coefficients, rebased.basis)
    return Guess(vector, rebased if len(vector) >= _REBASED_ROWS else None)


def _refined(pencil: Pencil, vector: list[int], digits: int) -> list[int]:
    """Rayleigh quotient iteration, which triples the digits at each step. It only proposes, and never does worse."""
    bits = 2 * bits_for(digits) + max(entry.bit_length() for entry in pencil.gram.entries())
    quotient = pencil.quotient(vector)
    while True:
        checkpoint()
        # Just below the quotient, so that the matrix is not singular when the vector is exact.
        shift = round_decimal(quotient * (1 - fmpq(1, 10**digits)), digits + ROUNDING_DIGITS, up=False)
        with ctx.workprec(bits):
            weighted = arb_mat([[weight * entry] for weight, entry in zip(pencil.weights, vector)])
            solved = arb_mat(pencil.at(shift)).solve(weighted, nonstop=True, algorithm="approx").entries()
            if not all(entry.is_finite() for entry in solved):
                return vector
            scale = 2**bits / max(abs(entry.mid()) for entry in solved)
            better = [int(lower_end((entry * scale).mid()).floor()) for entry in solved]
        lowered = pencil.quotient(better)
        if lowered >= quotient * (1 - fmpq(1, 10 ** (digits + ROUNDING_DIGITS))):
            return better if lowered < quotient else vector
        vector = better
        quotient = lowered


def _least_among(pencils: Sequence[Pencil], candidates: set[fmpq]) -> LeastEigenvalue | None:
    """The least eigenvalue, if it is a candidate: there every pencil is semidefinite, and one is singular."""
    for candidate in sorted(candidates):
        found = decide_lower_bound(pencils, candidate)
        if isinstance(found, VectorBelow):
            return None  # the larger candidates are too large as well
        proofs = dict(enumerate(found.proofs))
        for index, proof in proofs.items():
            if proof.null_vector is not None:
                return LeastEigenvalue(
                    lower=candidate, upper=candidate, proofs=proofs, index=index, vector=proof.null_vector
                )
    return None


def _shortened(pencil: Pencil, vector: list[int], upper: fmpq) -> list[int]:
    return shorten(vector, lambda shorter: pencil.quotient(shorter) <= upper)
