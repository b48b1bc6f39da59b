"""The equations that a search works on: one row for each direction, in coordinates in which the rows span."""

from functools import cached_property

import numpy as np

from verify.maths.fitting.problem import Problem
from verify.maths.fitting.rounding import approximate_network
from verify.maths.measurement.designs import spanning_coordinates
from verify.maths.recover.data import Observations
from verify.maths.tensors.dimensions import rank_dimension
from verify.maths.tensors.symmetric import Network, Term
from verify.numeric.descent import Fit


class Equations:
    def __init__(self, observations: Observations, generator: np.random.Generator) -> None:
        self.observations, self.order = observations, observations.order
        rows = observations.design.directions[1]
        self.coordinates = spanning_coordinates(observations.vectors[rows])
        # Of a very tall table, only as many rows as any width in reach could need. The answer is checked on all.
        if len(rows) > (enough := max(200 * len(self.coordinates), 2000)):
            sample = generator.choice(rows, enough, replace=False)
            spans = len(spanning_coordinates(observations.vectors[sample])) == len(self.coordinates)
            rows = sample if spans and any(observations.labels[row] for row in sample) else rows
        self.vectors = observations.vectors[rows][:, self.coordinates]
        self.labels = [observations.labels[row] for row in rows]
        self.count, self.dim = len(rows), len(self.coordinates)

    @cached_property
    def problem(self) -> Problem:
        return Problem(self.vectors, self.labels, self.order)

    def spare(self, width: int) -> int:
        """Equations less parameters. Unless this is positive, nearly any labels can be fitted at this width."""
        return self.count - rank_dimension(self.dim, self.order, width)

    def in_all_coordinates(self, network: Network) -> Network:
        vectors = np.zeros((len(network.terms), self.observations.design.dim), dtype=object)
        for vector, term in zip(vectors, network.terms):
            vector[self.coordinates] = term.vector
        terms = tuple(Term(term.weight, vector) for term, vector in zip(network.terms, vectors.tolist()))
        return Network(vectors.shape[1], self.order, terms)

    def network_of(self, fit: Fit) -> Network:
        return self.in_all_coordinates(approximate_network(self.problem, fit))
