"""Tensors as the paper defines them: arrays with an entry for each index in [d]^ℓ.

Slow and literal on purpose. Claims compare these definitions with the compact forms that the algorithms use.
"""

import math
from collections.abc import Iterable, Sequence
from itertools import combinations_with_replacement, permutations, product
from typing import Any

from flint import fmpq, fmpq_mat

from verify.maths.tensors.indices import exponent_of, multinomial
from verify.maths.tensors.symmetric import Network, Tensor, Vector

Index = tuple[int, ...]
Dense = dict[Index, Any]


def all_indices(dim: int, order: int) -> list[Index]:
    return list(product(range(dim), repeat=order))


def dense_dimension(dim: int, order: int, entries: int = 300) -> int:
    """The largest d′ ≤ dim for which [d′]^ℓ has at most `entries` indices."""
    return max(d for d in range(1, min(dim, entries) + 1) if d**order <= entries)


def outer(vectors: Sequence[Vector]) -> Dense:
    indices = all_indices(len(vectors[0]), len(vectors))
    return {index: math.prod(vector[i] for vector, i in zip(vectors, index)) for index in indices}


def power(vector: Vector, order: int) -> Dense:
    return outer([vector] * order)


def combination(terms: Iterable[tuple[Any, Dense]]) -> Dense:
    total: Dense = {}
    for weight, tensor in terms:
        for index, entry in tensor.items():
            total[index] = total.get(index, 0) + weight * entry
    return total


def inner(left: Dense, right: Dense) -> Any:
    return sum(entry * right[index] for index, entry in left.items())


def sum_of_powers(network: Network) -> Dense:
    return combination((weight, power(vector, network.order)) for weight, vector in network.terms)


def expand(tensor: Tensor) -> Dense:
    indices = all_indices(tensor.dim, tensor.order)
    return {index: tensor.entries.get(exponent_of(index, tensor.dim), 0) for index in indices}


def symmetrised(index: Index, dim: int) -> Dense:
    """e_(i_1) ⊙ … ⊙ e_(i_ℓ), the mean over all permutations in (48)."""
    tensor: Dense = dict.fromkeys(all_indices(dim, len(index)), 0)
    for permuted in permutations(index):
        tensor[permuted] += fmpq(1, math.factorial(len(index)))
    return tensor


def rising_indices(dim: int, order: int) -> list[Index]:
    return list(combinations_with_replacement(range(dim), order))


def recombined(array: Dense, dim: int, order: int, *, weighted: bool) -> Dense:
    """Σ T_(i_1…i_ℓ)·e_(i_1) ⊙ … ⊙ e_(i_ℓ) over rising indices, with the factors N_α if `weighted`."""
    terms = []
    for index in rising_indices(dim, order):
        factor = multinomial(exponent_of(index, dim)) if weighted else 1
        terms.append((factor * array[index], symmetrised(index, dim)))
    return combination(terms)


def is_symmetric(tensor: Dense) -> bool:
    return all(entry == tensor[tuple(sorted(index))] for index, entry in tensor.items())


def span_dimension(tensors: Iterable[Dense]) -> int:
    return fmpq_mat([[tensor[index] for index in sorted(tensor)] for tensor in tensors]).rank()
