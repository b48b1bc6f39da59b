"""The same tensor with fewer terms: rational ones where they are found, and else real ones in an enclosure.

Widths are tried upwards from the bound that the flattenings give, so a tensor that meets the bound costs no search.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count, cycle

import numpy as np

from verify import costs
from verify.errors import OutOfTimeError
from verify.exact.arrays import ExactArray, compact, inner_powers, to_integers
from verify.exact.rank import Stored, prove_rank
from verify.maths.fitting.rounding import rational_network, short_direction
from verify.maths.recover import binary
from verify.maths.recover.essential import Essential, mapped, vectors_of
from verify.maths.recover.form_bounds import Form, best_bound
from verify.maths.recover.monomials import as_monomial
from verify.maths.recover.real import RealNetwork, by_conjugates, by_enclosure
from verify.maths.recover.summands import summands
from verify.maths.tensors.dimensions import EXCEPTIONS, rank_dimension
from verify.maths.tensors.indices import entry_count
from verify.maths.tensors.symmetric import Network
from verify.numeric import apolarity, forms, waring
from verify.numeric.arrays import FloatArray
from verify.numeric.forms import Numbers
from verify.numeric.search import NEAR_ZERO

# Of a tensor in the variables that its vectors span.
MOST_ENTRIES = 500
_MOST_ENCLOSED_ENTRIES = 130
# Each kind of descent gets this many starts at a width, or what this work pays for. A longer time limit buys more.
_RESTARTS = 40
_LIKELY_EFFORT = 5
_WORK_A_WIDTH = 0.5 * costs.STEPS_A_SECOND
_USUAL_ALLOWANCE = 60 * costs.STEPS_A_SECOND
# Only special tensors need this many more terms than a general one.
_EXTRA_WIDTHS = 3
# After this many complex solutions that prove nothing, more are unlikely to be new.
_SOLUTIONS = 20
_FINGERPRINT_DIGITS = 6
_PINNED_ENTRY = 2
# A direction is read to this many bits, of the mantissa's, without being refined.
_READ_BITS = 26
_MANTISSA = 52
# Seven cubes in five variables, as (d, ℓ, r). Their curve holds this many independent cubes.
_ON_A_CURVE = (5, 3, 7)
_CUBES_ON_THE_CURVE = 13
_CURVES = 2
_QUADRIC_POINTS = 25
# Above this order, descents double the time for a general binary form, and do as often worse as better.
_BINARY_FLOAT_ORDER = 12


@dataclass(frozen=True)
class Narrowest:
    """`real` is there only if it has fewer terms than `rational`."""

    rational: Network
    real: RealNetwork | None = None

    @property
    def width(self) -> int:
        return len(self.rational.terms) if self.real is None else self.real.width


def narrowest(network: Network, most: int, generator: np.random.Generator, *, only_isolated: bool) -> Narrowest:
    """The narrowest found for this network's tensor. Widths above `most` are not searched.

    `only_isolated` leaves out what every tensor has: irrational terms that fill the space, and a free vector.
    """
    if not may_have_fewer_terms(network):
        return Narrowest(network)
    tensor = Essential(network, generator)
    rational = tensor.network
    real = None
    try:
        monomial = as_monomial(tensor)
        by_parts, are_parts_rational = _by_parts(tensor, generator) if not only_isolated else (None, False)
        for built in (*_without_search(tensor), monomial, by_parts):
            if built is not None and len(built.terms) < len(rational.terms):
                rational = built
        width = len(rational.terms)
        # The flattenings of a monomial are far below its rank, which a count of derivatives often reaches.
        is_least = monomial is not None and best_bound(Form.of(rational), enough=width).rank >= width
        # Forms in separate variables seldom share terms, so each was searched alone.
        is_done = is_least or are_parts_rational
        found = None if is_done else _Search(tensor, generator, only_isolated).up_to(min(most, width - 1))
    except OutOfTimeError:
        found = None
    if isinstance(found, Network):
        rational = found
    elif found is not None:
        real = tensor.in_all_variables(found)
    return Narrowest(mapped(rational, tensor.basis).normalised(), real)


def _by_parts(tensor: Essential, generator: np.random.Generator) -> tuple[Network | None, bool]:
    """The narrowest rational networks of its summands together, and whether none of them has a narrower real one."""
    parts = summands(tensor.network) if tensor.dim > 2 else []
    if len(parts) <= 1:
        return None, False
    found = [narrowest(part, len(part.terms), generator, only_isolated=False) for part in parts]
    together = tensor.along([list(term.vector) for part in found for term in part.rational.terms])
    return together, together is not None and all(part.real is None for part in found)


def _without_search(tensor: Essential) -> Iterator[Network | None]:
    yield tensor.along(tensor.lattice.tolist())
    if tensor.dim == 2:
        yield binary.with_order_many_terms(tensor)


def is_small(dim: int, order: int) -> bool:
    """Whether a tensor in so many variables is searched for fewer terms."""
    return entry_count(dim, order) <= MOST_ENTRIES


def span_of(network: Network) -> int:
    """The dimension of the span of a normalised network's vectors."""
    return prove_rank(Stored(compact(vectors_of(network)))).value


def may_have_fewer_terms(network: Network) -> bool:
    """Of a normalised network. If its powers of half the order are independent, a catalecticant has their rank."""
    width = len(network.terms)
    if network.order <= 2 or width <= 2:
        return False
    dim = span_of(network)
    if dim == width or not is_small(dim, network.order):
        return False
    half = network.order // 2
    if width > entry_count(dim, half):
        return True
    vectors = compact(vectors_of(network))
    return prove_rank(Stored(inner_powers(vectors, vectors, half))).value < width


def expected_width(network: Network, least_rank: int) -> int:
    """The generic rank; but the lower bound itself if it is below that of a general tensor, as this one is special."""
    dim = Form.of(network).catalecticant(1).rank()
    entries = entry_count(dim, network.order)
    general = forms.Form(dim, network.order, np.random.default_rng(0).normal(size=entries))
    if least_rank < max(flattening.width for flattening in apolarity.flattenings(general)):
        return least_rank
    return next(width for width in count(1) if rank_dimension(dim, network.order, width) == entries)


def search_work(widths: int) -> float:
    """About the most that one search over so many widths costs: it makes two kinds of descent at each."""
    return 2 * widths * _WORK_A_WIDTH * _effort()


def _effort() -> float:
    allowance = costs.allowance()
    return max(allowance / _USUAL_ALLOWANCE, 1) if math.isfinite(allowance) else 1


def _short_directions(directions: FloatArray) -> list[list[int]]:
    """The short integer vectors that some of these are parallel to."""
    read = [short_direction(row, _READ_BITS) for row in to_integers(directions, _MANTISSA).tolist()]
    return [direction for direction in read if direction is not None]


class _Search:
    def __init__(self, tensor: Essential, generator: np.random.Generator, only_isolated: bool) -> None:
        self._tensor = tensor
        self._generator = generator
        self._only_isolated = only_isolated
        self._entries = len(tensor.lattice)

    def up_to(self, most: int) -> Network | RealNetwork | None:
        tensor = self._tensor
        if most < tensor.dim:
            return None
        if tensor.dim == 2:
            return self._binary(most)
        # At a high order floats miss small singular values, so the exact rank may be the higher.
        return self._in_floats(Form.of(tensor.network).catalecticant(tensor.order // 2).rank(), most)

    def _binary(self, most: int) -> Network | RealNetwork | None:
        tensor = self._tensor
        sylvester = binary.by_sylvester(tensor)
        if sylvester.least > most:
            return None
        is_general = self._only_isolated and self._fills_the_space(sylvester.least)
        if isinstance(sylvester.found, Network) or (sylvester.found is not None and not is_general):
            return sylvester.found
        if self._only_isolated:
            return None
        found = self._in_floats(sylvester.least, most) if tensor.order <= _BINARY_FLOAT_ORDER else None
        widths = range(most, sylvester.least - 1, -1)
        return found or binary.on_real_roots(tensor, widths, len(self._restarts(most)), self._generator)

    def _in_floats(self, least: int, most: int) -> Network | RealNetwork | None:
        tensor = self._tensor
        if least > most:
            return None
        flattenings = apolarity.flattenings(tensor.form)
        least = max(least, tensor.dim, *(flattening.width for flattening in flattenings))
        for width in range(least, most + 1):
            has_free_vector = self._free_vectors(width) > 0
            if (has_free_vector and self._only_isolated) or self._fills_the_space(width - _EXTRA_WIDTHS - 1):
                break
            tight = [flattening for flattening in flattenings if flattening.width == width]
            found = self._in_a_family(width) if has_free_vector else self._among_few(width, tight)
            if found is not None:
                return found
        return None

    def _fills_the_space(self, width: int) -> bool:
        return width > 0 and rank_dimension(self._tensor.dim, self._tensor.order, width) == self._entries

    def _free_vectors(self, width: int) -> int:
        """How many directions can be chosen at will in a decomposition of this width."""
        if not self._fills_the_space(width):
            return 0
        dim = self._tensor.dim
        return min((width * dim - self._entries) // (dim - 1), width - 1)

    def _restarts(self, width: int) -> range:
        affordable = _WORK_A_WIDTH / waring.descent_work(self._tensor.form, width)
        return range(math.ceil(_effort() * min(_RESTARTS, affordable)))

    def _complex_solutions(self, width: int, tight: list[apolarity.Flattening]) -> Iterator[Numbers]:
        for flattening in tight:
            zeros = apolarity.common_zeros(flattening, self._tensor.dim, self._generator)
            if zeros is not None:
                yield zeros
        is_likely = any(apolarity.has_zeros_to_spare(flattening, self._tensor.dim) for flattening in tight)
        for _ in range(len(self._restarts(width)) * (_LIKELY_EFFORT if is_likely else 1)):
            solution = waring.complex_solution(self._tensor.form, width, self._generator, patient=is_likely)
            if solution is not None:
                yield solution

    def _among_few(self, width: int, tight: list[apolarity.Flattening]) -> Network | RealNetwork | None:
        """Where a tensor has few decompositions of this width, one over the complex numbers may well be real."""
        tensor = self._tensor
        if tensor.order == 4 and (tensor.dim, 4, width) in EXCEPTIONS and (sliding := self._on_the_quadric(width)):
            return sliding
        real = None
        seen = set()
        is_on_a_curve = (tensor.dim, tensor.order, width) == _ON_A_CURVE
        for number, solution in enumerate(self._complex_solutions(width, tight), 1):
            found = self._on_the_curve(solution) if is_on_a_curve and number <= _CURVES else None
            directions = waring.real_directions(solution)
            fingerprint = round(float(np.abs(directions).sum()), _FINGERPRINT_DIGITS)
            if found is None and len(directions) == width and fingerprint not in seen:
                seen.add(fingerprint)
                found = self._rational(directions)
                if found is None and real is None:
                    real = self._proved_real(directions, may_be_conjugate=True)
            if found is not None:
                return found
            if number == _SOLUTIONS:
                return real or self._real(width)
        return real

    def _in_a_family(self, width: int) -> Network | RealNetwork | None:
        """Fix the free vectors at small integers, in the hope that the others are then rational."""
        tensor = self._tensor
        free = self._free_vectors(width)
        for attempt in self._restarts(width):
            largest = 1 + attempt % _PINNED_ENTRY
            pinned = self._generator.integers(-largest, largest + 1, (free, tensor.dim))
            pinned[~pinned.any(axis=1)] = 1
            found = self._with_pinned(pinned, width)
            if found is not None:
                return found
        return self._real(width)

    def _with_pinned(self, pinned: ExactArray, width: int) -> Network | None:
        tensor = self._tensor
        solution = waring.real_solution(tensor.form, width - len(pinned), tensor.balanced(pinned), self._generator)
        if solution is None:
            return None
        others = _short_directions(waring.real_directions(tensor.unbalanced(solution)))
        return tensor.along([*pinned.tolist(), *others]) if len(others) == len(solution) else None

    def _on_the_quadric(self, width: int) -> Network | None:
        """The vectors of a quartic's decompositions can slide on one quadric, and short ones on it are rare."""
        kernel, nullity = Form.of(self._tensor.network).catalecticant(2).nullspace()
        if nullity != 1:
            return None
        zeros = apolarity.short_zeros([int(row[0]) for row in kernel.tolist()], self._tensor.dim)[:_QUADRIC_POINTS]
        found = self._tensor.along(zeros.tolist()) if len(zeros) else None
        if found is not None and len(found.terms) <= width:
            return found
        for _, zero in zip(self._restarts(width), cycle(zeros)):
            found = self._with_pinned(zero[None], width)
            if found is not None:
                return found
        return None

    def _real(self, width: int) -> Network | RealNetwork | None:
        tensor = self._tensor
        if not self._can_enclose(width):
            return None
        for _ in self._restarts(width):
            solution = waring.real_solution(tensor.form, width, np.zeros((0, tensor.dim)), self._generator)
            real = None if solution is None else self._proved_real(solution.real, may_be_conjugate=False)
            if real is not None:
                return real
        return None

    def _on_the_curve(self, solution: Numbers) -> Network | None:
        points = np.vstack(list(apolarity.on_normal_curve(self._tensor.unbalanced(solution))))
        directions = {tuple(direction) for direction in _short_directions(waring.real_directions(points))}
        shortest = sorted(directions, key=lambda direction: (max(map(abs, direction)), direction))
        found = self._tensor.along(list(map(list, shortest[:_CUBES_ON_THE_CURVE]))) if shortest else None
        return found if found is not None and len(found.terms) <= len(solution) else None

    def _rational(self, directions: FloatArray) -> Network | None:
        """From balanced directions."""
        tensor = self._tensor
        fit = tensor.balanced_problem.fit_along(directions)
        found = rational_network(tensor.balanced_problem, fit) if fit.error < NEAR_ZERO else None
        if found is None:
            return None
        return tensor.along([list(term.vector) for term in mapped(found, tensor.unbalancing).normalised().terms])

    def _can_enclose(self, width: int) -> bool:
        return self._fills_the_space(width) and self._entries <= _MOST_ENCLOSED_ENTRIES and not self._only_isolated

    def _proved_real(self, directions: FloatArray, *, may_be_conjugate: bool) -> RealNetwork | None:
        """From balanced directions."""
        tensor = self._tensor
        width = len(directions)
        fit = tensor.on_lattice.fit_along(tensor.unbalanced(directions).real)
        if not fit.error < NEAR_ZERO:
            return None
        if self._can_enclose(width):
            return by_enclosure(tensor.on_lattice, fit)
        is_special = not (self._only_isolated and self._fills_the_space(width))
        return by_conjugates(tensor.on_lattice, fit) if may_be_conjugate and is_special else None
