"""A tensor in the fewest variables that it needs, and in the coordinates in which floats find its terms most easily."""

from collections import defaultdict
from functools import cached_property

import numpy as np
from flint import fmpq, fmpq_mat

from verify.exact.arrays import ExactArray, compact, primitive_rows, to_integers
from verify.exact.rank import Stored, leading_columns, prove_rank
from verify.exact.rationals import cleared, rational
from verify.maths.fitting.problem import Problem, scaled_floats
from verify.maths.fitting.rounding import labels_of, with_weights
from verify.maths.recover.real import RealNetwork
from verify.maths.tensors.indices import Alpha
from verify.maths.tensors.polarization import diagonalise, into_powers
from verify.maths.tensors.symmetric import Network, Tensor, Term
from verify.numeric import forms
from verify.numeric.arrays import FloatArray

# The balancing matrix is rounded to this many bits of its least singular value.
_BALANCING_BITS = 8
_ROW_BITS = 7


def mapped(network: Network, matrix: fmpq_mat) -> Network:
    """With v·matrix in place of each vector v."""
    images = fmpq_mat([list(term.vector) for term in network.terms]) * matrix
    terms = tuple(Term(term.weight, image) for term, image in zip(network.terms, images.tolist()))
    return Network(matrix.ncols(), network.order, terms)


def _echelon_rows(rows: ExactArray) -> list[list[fmpq]]:
    """The reduced echelon basis of the span of integer rows, which a few independent ones give."""
    independent = rows[prove_rank(Stored(compact(rows))).rows]
    echelon, _ = fmpq_mat(independent.tolist()).rref()
    return list(echelon.tolist())


def _on_coordinates(network: Network, coordinates: list[int]) -> Network:
    terms = tuple(Term(weight, [vector[k] for k in coordinates]) for weight, vector in network.terms)
    return Network(len(coordinates), network.order, terms).normalised()


def vectors_of(network: Network) -> ExactArray:
    """Of a normalised network."""
    return np.array([[int(entry) for entry in term.vector] for term in network.terms], dtype=object)


def essential_rows(tensor: Tensor) -> list[list[fmpq]]:
    """The reduced echelon basis of the span of the first flattening of a tensor that is not zero."""
    flattening: dict[Alpha, list[int]] = defaultdict(lambda: [0] * tensor.dim)
    for alpha, entry in tensor.primitive().entries.items():
        for k, power in enumerate(alpha):
            if power:
                flattening[(*alpha[:k], power - 1, *alpha[k + 1 :])][k] = int(entry)
    return _echelon_rows(np.array(list(flattening.values()), dtype=object))


def as_powers(tensor: Tensor) -> Network:
    """A tensor that is not zero, with vectors that span no more than it needs."""
    dim = tensor.dim
    if tensor.order == 2:
        squares = diagonalise([[tensor.entry((i, j)) for j in range(dim)] for i in range(dim)], dim)
        if squares is not None:
            return squares
    basis = essential_rows(tensor)
    pivots = leading_columns(basis)
    # In an echelon basis the coordinates of a vector are its entries at the pivots, and so are those of a tensor.
    at_pivots = ((tuple(alpha[k] for k in pivots), entry) for alpha, entry in tensor.entries.items())
    entries = {alpha: entry for alpha, entry in at_pivots if sum(alpha) == tensor.order}
    return mapped(into_powers(Tensor(len(pivots), tensor.order, entries)), fmpq_mat(basis)).normalised()


def _entries(network: Network) -> ExactArray:
    """Of the tensor of a network with integer vectors, in the order of `forms.monomials`, times `cleared`'s factor."""
    weights, _ = cleared([rational(term.weight) for term in network.terms])
    table = vectors_of(network)[:, :, None] ** np.arange(network.order + 1).astype(object)
    powers = table[:, np.arange(network.dim), forms.monomials(network.dim, network.order)].prod(axis=2)
    return np.asarray(np.array([int(weight) for weight in weights], dtype=object) @ powers)


def _in_floats(network: Network) -> forms.Form:
    entries = scaled_floats([(entry, 1) for entry in _entries(network).tolist()])
    return forms.Form(network.dim, network.order, entries.floats)


class Essential:
    """The tensor of a network, which is not zero, as `network` in the coordinates of the rows of `basis`.

    Those span its first flattening, and so the vectors of its shortest decompositions.
    """

    def __init__(self, network: Network, generator: np.random.Generator) -> None:
        self.order = network.order
        self._generator = generator
        # The tensor is listed only on the span of its vectors, since it may be far too large in all the variables.
        span = _echelon_rows(vectors_of(network))
        on_span = _on_coordinates(network, leading_columns(span))
        rows = _echelon_rows(_entries(on_span)[forms.products(on_span.dim, network.order - 1, 1)])
        self.dim = len(rows)
        self.basis = fmpq_mat(rows) * fmpq_mat(span)
        self.network = _on_coordinates(on_span, leading_columns(rows))
        # Forms of degree ℓ that agree at every α with |α| = ℓ are equal.
        self.lattice = forms.monomials(self.dim, self.order)

    @cached_property
    def entries(self) -> list[fmpq]:
        """In the order of `forms.monomials`."""
        _, denominator = cleared([rational(term.weight) for term in self.network.terms])
        return [fmpq(entry, denominator) for entry in _entries(self.network).tolist()]

    @cached_property
    def on_lattice(self) -> Problem:
        return Problem(self.lattice, labels_of(self.network, self.lattice), self.order)

    def along(self, directions: list[list[int]]) -> Network | None:
        """The tensor as a sum of powers of these vectors, if it is one."""
        rows = primitive_rows(np.array(directions, dtype=object))
        return with_weights(rows, self.lattice, self.on_lattice.labels, self.order)

    def in_all_variables(self, real: RealNetwork) -> RealNetwork:
        """Its evidence stays in the coordinates of the basis."""
        stretch = max(sum(map(abs, column)) for column in self.basis.transpose().tolist())
        return RealNetwork(mapped(real.centre, self.basis), real.radius * stretch, real.evidence)

    @cached_property
    def balancing(self) -> fmpq_mat:
        """A vector v of `network` is v·balancing in the balanced coordinates."""
        matrix = forms.balancing(_in_floats(self.network), self._generator)
        least = np.linalg.svd(matrix, compute_uv=False)[-1]
        rounded = fmpq_mat(to_integers(matrix / least, _BALANCING_BITS).tolist())
        return rounded if rounded.det() else fmpq_mat(np.identity(self.dim, dtype=int).tolist())

    @cached_property
    def unbalancing(self) -> fmpq_mat:
        return self.balancing.inv()

    def unbalanced(self, vectors: forms.Numbers) -> forms.Numbers:
        """Balanced vectors in the coordinates of `network`, up to a factor."""
        return np.asarray(vectors @ _floats_of(self.unbalancing))

    def balanced(self, vectors: ExactArray) -> FloatArray:
        return np.asarray(vectors.astype(float) @ _floats_of(self.balancing))

    @cached_property
    def _balanced_network(self) -> Network:
        return mapped(self.network, self.balancing).normalised()

    @cached_property
    def form(self) -> forms.Form:
        """In the balanced coordinates."""
        return _in_floats(self._balanced_network)

    @cached_property
    def balanced_problem(self) -> Problem:
        """On random rows, which favour no direction as the lattice does."""
        rows = compact(to_integers(self._generator.normal(size=(2 * len(self.lattice), self.dim)), _ROW_BITS))
        rows = rows[rows.any(axis=1)]
        return Problem(rows, labels_of(self._balanced_network, rows), self.order)


def _floats_of(matrix: fmpq_mat) -> FloatArray:
    """Up to a factor."""
    entries = scaled_floats([(int(entry.p), int(entry.q)) for entry in matrix.entries()])
    return entries.floats.reshape(matrix.nrows(), matrix.ncols())
