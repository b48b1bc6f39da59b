"""Proving that an exact, perhaps irrational, solution lies near a fit: the interval Newton test, in ball arithmetic.

Free as many coordinates as there are equations, and let each range over a ball of radius ρ. If J(box)⁻¹·F(centre) lies
inside that radius, then x ↦ centre − J̄(x)⁻¹·F(centre) maps the box into itself, where J̄(x) is the mean Jacobian between
the centre and x. By Brouwer's theorem it has a fixed point, and F is zero there.
"""

from dataclasses import dataclass

from flint import arb, arb_mat, ctx, fmpq

from verify.clock import checkpoint
from verify.exact.arrays import largest_entry
from verify.maths.fitting.problem import Problem
from verify.maths.fitting.refinement import Precise, refinements
from verify.maths.tensors.symmetric import Network, Term
from verify.numeric.descent import Fit
from verify.numeric.free_entries import free_entries
from verify.results import Document

# The centre is refined to this many bits. The radius is far above its error, and far below its largest entry.
_CENTRE_BITS = 150
_RADIUS_BITS = 100
_BALL_BITS = 2 * _CENTRE_BITS


@dataclass(frozen=True)
class Enclosure:
    """A network that meets the equations exactly differs from `centre` by at most `radius`, in the `free` entries only.

    An entry's number is d·(its term) + its coordinate.
    """

    centre: Network
    free: list[int]
    radius: fmpq

    def to_json(self) -> Document:
        return {"centre": self.centre.to_json(), "free": self.free, "radius": self.radius}


def enclose(problem: Problem, fit: Fit) -> Enclosure | None:
    """A box around the fit that is proved to hold a solution. It needs at least as many unknowns as equations."""
    if problem.data.count > fit.unknowns:
        return None
    precise = _refined_enough(problem, fit)
    if precise is None:
        return None
    size_bits = largest_entry(precise.vectors.numerators).bit_length() - precise.vectors.bits
    enclosure = Enclosure(
        centre=_as_network(problem, precise),
        free=free_entries(problem.data, fit, problem.whitening.unwhitened()),
        radius=fmpq(2) ** (size_bits - _RADIUS_BITS),
    )
    checkpoint()
    return enclosure if _contains_solution(problem, enclosure) else None


def _refined_enough(problem: Problem, fit: Fit) -> Precise | None:
    for precise in refinements(problem, fit):
        if precise.residual.is_zero or precise.correct_bits > _CENTRE_BITS:
            return precise
    return None


def _as_network(problem: Problem, precise: Precise) -> Network:
    denominator = 1 << precise.vectors.bits
    terms = tuple(
        Term(int(sign) * problem.unit, [fmpq(entry, denominator) for entry in row])
        for sign, row in zip(precise.signs, precise.vectors.numerators.tolist())
    )
    return Network(problem.data.dim, problem.order, terms)


def _contains_solution(problem: Problem, enclosure: Enclosure) -> bool:
    with ctx.workprec(_BALL_BITS):
        residual = _residual_at(problem, enclosure.centre)
        jacobian = _jacobian_over(problem, enclosure)
        # A singular matrix gives NaN, which is below nothing.
        step = jacobian.solve(residual, nonstop=True, algorithm="precond")
        return all(abs(entry) < arb(enclosure.radius) for entry in step.entries())


def _vectors_as_balls(network: Network) -> arb_mat:
    return arb_mat([list(term.vector) for term in network.terms])


def _residual_at(problem: Problem, centre: Network) -> arb_mat:
    """F(centre), as a column."""
    weights = [arb(term.weight) for term in centre.terms]
    inner = arb_mat(problem.vectors.tolist()) * _vectors_as_balls(centre).transpose()
    outputs = [sum(weight * z**problem.order for weight, z in zip(weights, row)) for row in inner.tolist()]
    return arb_mat([[output - label] for output, label in zip(outputs, problem.labels)])


def _jacobian_over(problem: Problem, enclosure: Enclosure) -> arb_mat:
    """J(box): balls that hold the derivatives by the free entries, at every point of the box."""
    centre = enclosure.centre
    order = problem.order
    places = [divmod(entry, centre.dim) for entry in enclosure.free]
    box = _vectors_as_balls(centre)
    for term, coordinate in places:
        box[term, coordinate] += arb(0, arb(enclosure.radius))

    rows = problem.vectors.tolist()
    weights = [arb(term.weight) for term in centre.terms]
    inner = arb_mat(rows) * box.transpose()
    jacobian = []
    for row, products in zip(rows, inner.tolist()):
        slopes = [order * weight * z ** (order - 1) for weight, z in zip(weights, products)]
        jacobian.append([slopes[term] * row[coordinate] for term, coordinate in places])
    return arb_mat(jacobian)
