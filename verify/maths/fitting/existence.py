"""Proving that an exact, perhaps irrational, solution lies near a fit: the interval Newton test, in ball arithmetic.

Free as many coordinates as there are equations, and let each range over a ball of radius ρ. If J(box)⁻¹·F(centre) lies
inside that radius, then x ↦ centre − J̄(x)⁻¹·F(centre) maps the box into itself, where J̄(x) is the mean Jacobian between
the centre and x. By Brouwer's theorem it has a fixed point, and F is zero there.
"""

from dataclasses import dataclass

from flint import arb, arb_mat, ctx, fmpq

from verify.clock import checkpoint
from verify.maths.fitting.problem import Problem
from verify.maths.tensors.symmetric import Network, Term
from verify.numeric.descent import Fit, Linearisation
from verify.numeric.pivoting import pivot_order
from verify.results import Document

# The centre is refined to this many bits, and the radius is about two thirds of them.
_BITS = 150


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
    count, dim = problem.vectors.shape
    if count > fit.vectors.size:
        return None
    precise = next((p for p in problem.refinements(fit) if p.exponent < -_BITS or not p.residual.any()), None)
    if precise is None:
        return None
    rows = [[fmpq(entry, 1 << precise.bits) for entry in row] for row in precise.numerators.tolist()]
    centre = Network(dim, problem.order, tuple(Term(int(s) * problem.unit, row) for s, row in zip(fit.signs, rows)))
    linear = Linearisation(problem.data, fit.vectors, fit.signs)
    jacobian = ((linear.slopes / linear.scales())[:, :, None] * problem.unwhitened()[:, None, :]).reshape(count, -1)
    free = sorted(pivot_order(jacobian.T @ jacobian, count, largest=True).tolist())
    largest = max(abs(entry) for entry in precise.numerators.ravel().tolist())
    enclosure = Enclosure(centre, free, fmpq(2) ** (largest.bit_length() - precise.bits - 2 * _BITS // 3))
    checkpoint()
    return enclosure if _contains_solution(problem, enclosure) else None


def _contains_solution(problem: Problem, enclosure: Enclosure) -> bool:
    centre, order, rows = enclosure.centre, problem.order, problem.vectors.tolist()
    with ctx.workprec(2 * _BITS):
        x, box = arb_mat(rows), arb_mat([list(term.vector) for term in centre.terms])
        weights, at_centre = [arb(term.weight) for term in centre.terms], (x * box.transpose()).tolist()
        values = [[sum(w * z**order for w, z in zip(weights, row)) - y] for row, y in zip(at_centre, problem.labels)]
        places = [divmod(entry, centre.dim) for entry in enclosure.free]
        for place in places:
            box[place] += arb(0, arb(enclosure.radius))
        slopes = [
            [order * w * z ** (order - 1) for w, z in zip(weights, row)] for row in (x * box.transpose()).tolist()
        ]
        jacobian = arb_mat([[slope[j] * row[k] for j, k in places] for slope, row in zip(slopes, rows)])
        # A singular matrix gives NaN, which is below nothing.
        step = jacobian.solve(arb_mat(values), nonstop=True, algorithm="precond")
        return all(abs(entry) < arb(enclosure.radius) for entry in step.entries())
