"""A finite stand-in for the covering argument of Section 4.3, on which each of its events can be listed."""

from functools import cache
from itertools import product
from typing import Any

from flint import fmpq

from verify.exact import balls
from verify.maths.tensors.symmetric import Tensor, dot, network
from verify.statements.examples.nets import smallest_net


class FiniteModel:
    """Stands for ζ_S(2r), its net ζ′ and the law of the inputs. With ℓ = 2, ‖X‖^ℓ is rational."""

    def __init__(self) -> None:
        self.epsilon = fmpq(1, 3)
        half = fmpq(1, 2)
        # Rational points of the unit circle give tensors of rank 1 and 2 whose norm is exactly 1.
        circle = [(fmpq(n * n - 9, n * n + 9), fmpq(6 * n, n * n + 9)) for n in range(4, 10)]
        self.networks = [network(2, [(1, u)]) for u in circle]
        self.networks += [network(2, [(a, (1, 0)), (-b, (0, 1))]) for a, b in circle]
        self.units = [member.tensor() for member in self.networks]
        self.net = smallest_net(self.units, lambda s, t: self.gap(s, t) <= self.epsilon**2)
        self.inputs = list(product((0, half, 1), (-1, -half, half, 1)))
        self.designs = list(product(self.inputs, repeat=2))
        self.log_inverse_epsilon = -balls.log(self.epsilon)

    def gap(self, first: Tensor, second: Tensor) -> fmpq:
        """The squared distance."""
        return first.plus(-1, second).norm_squared()

    def nearest(self, tensor: Tensor) -> Tensor:
        return min(self.net, key=lambda centre: self.gap(tensor, centre))

    def least_response(self, among: list[Tensor], design: Any) -> fmpq:
        """The least, over these tensors, of the largest measurement on the design."""
        return min(max(abs(tensor.measure(x)) for x in design) for tensor in among)

    def small(self, among: list[Tensor], factor: int) -> set[Any]:
        """The designs on which one of these tensors stays below factor·ε·log(1/ε)."""
        level = factor * self.epsilon * self.log_inverse_epsilon
        return {design for design in self.designs if balls.less(self.least_response(among, design), level)}

    def long(self) -> set[Any]:
        """The designs that have an input with ‖X‖^ℓ > log(1/ε)."""
        long_inputs = {x for x in self.inputs if balls.less(self.log_inverse_epsilon, dot(x, x))}
        return {design for design in self.designs if not long_inputs.isdisjoint(design)}


finite_model = cache(FiniteModel)
