"""Finding a narrow network that fits, without being told its width.

A ridge on the vectors costs a term of size a about a^(2/ℓ), so it drives unneeded terms to zero. The search keeps
adding spare terms, lets the ridge remove those that it can, and lowers the ridge as the residual falls. Spare terms
open a way out of most local minima.
"""

from collections.abc import Iterator

import numpy as np

from verify.exact.arrays import Array
from verify.numeric.descent import Data, Fit, descend

# A fit this close is a solution of the equations, or else off by a term too small for floats to see.
NEAR_ZERO = 1e-11
# A fit this close may be off by noise, or by small terms that the ridge hid.
CLOSE = 0.03
_FIRST_RIDGE, _LAST_RIDGE, _SPARE_TERMS = 0.15, 2e-3, 4


def random_terms(data: Data, count: int, size: float, generator: np.random.Generator) -> Fit:
    """Terms whose outputs are about `size`, with alternating signs."""
    vectors = generator.normal(size=(count, data.x.shape[1]))
    vectors *= size ** (1 / data.order) / np.linalg.norm(vectors, axis=1, keepdims=True)
    return Fit(vectors, np.resize([1.0, -1.0], count) * generator.choice([1, -1]))


def _sizes(data: Data, fit: Fit) -> Array:
    return np.linalg.norm(fit.vectors, axis=1) ** data.order


def by_size(data: Data, fit: Fit) -> Fit:
    """The largest term first. At order 2 the terms are first made orthogonal, which shows the matrix's rank."""
    if data.order == 2 and fit.width:
        basis, triangle = np.linalg.qr(fit.vectors.T)
        values, rotation = np.linalg.eigh(triangle * fit.signs @ triangle.T)
        fit = Fit((basis @ rotation * np.sqrt(np.abs(values))).T, np.where(values < 0, -1.0, 1.0), fit.error)
    return fit.keeping(np.argsort(-_sizes(data, fit)))


def anneal(data: Data, most: int, generator: np.random.Generator) -> Fit:
    """A fit with up to a few more than `most` terms, the largest first."""
    fit, strength, spares = random_terms(data, 0, 1, generator), _FIRST_RIDGE, 2
    # A small problem is cheap to start again, and a large one repays following each level to its end.
    patience = 0.08 if data.x.shape[1] <= 12 else 0.01
    for _ in range(40):
        before = fit
        added = random_terms(data, max(min(spares, most + _SPARE_TERMS - fit.width), 0), 0.3 * fit.error, generator)
        fit = by_size(
            data,
            descend(
                data, fit.joined(added), ridge=strength * fit.error ** (2 - 2 / data.order), patience=patience, steps=30
            ),
        )
        fit = fit.keeping(_sizes(data, fit) > 0.01 * fit.error)
        spares = max(_SPARE_TERMS, fit.width // (2 if fit.width - before.width >= spares - 1 else 4))
        strength /= 2 if fit.error > 0.7 * before.error else 1
        if fit.error < 1e-2 or strength < _LAST_RIDGE:
            break
    return fit


def candidates(data: Data, most: int, generator: np.random.Generator) -> Iterator[Fit]:
    """Local minima of the plain residual with at most `most` terms, from one annealing; the likeliest first."""
    fit = anneal(data, most, generator)
    if fit.width == 0:
        fit = random_terms(data, 1, 1, generator)
    # The true terms end where the sizes drop most; past the last one comes the residual.
    sizes = np.append(_sizes(data, fit), fit.error + 1e-300)
    drops = (sizes[:-1] / sizes[1:])[:most]
    for width in dict.fromkeys([*(np.argsort(-drops)[:2] + 1).tolist(), len(drops)]):
        yield narrowed(data, descend(data, fit.keeping(np.arange(width))))


def narrowed(data: Data, fit: Fit, *, thorough: bool = False) -> Fit:
    """Drop terms for as long as the fit stays as good. Only those that look spare are tried, unless `thorough`."""
    while fit.width > 1 and fit.error < 1e-3:
        ordered = by_size(data, fit)
        kept = (np.delete(np.arange(ordered.width), spare) for spare in _spare_terms(data, ordered, thorough))
        trials = (descend(data, ordered.keeping(terms)) for terms in kept if len(terms))
        if ordered.width < fit.width:
            fit = ordered
        elif fewer := next((trial for trial in trials if trial.error <= max(2 * fit.error, NEAR_ZERO)), None):
            fit = fewer
        else:
            break
    return fit


def _spare_terms(data: Data, fit: Fit, thorough: bool) -> Iterator[list[int]]:
    """One or both of two parallel terms; or the smallest, if it is negligible or the vectors are dependent."""
    unit = fit.vectors / (np.linalg.norm(fit.vectors, axis=1, keepdims=True) + 1e-300)
    cosines = np.triu(np.abs(unit @ unit.T), 1)
    if cosines.max() > 0.99:
        first, second = divmod(int(cosines.argmax()), fit.width)
        yield from ([second], [first, second])
    dependent = data.order > 2 and np.linalg.eigvalsh(unit @ unit.T)[0] < 1e-4
    if thorough or dependent or _sizes(data, fit)[-1] < 100 * max(fit.error, NEAR_ZERO):
        yield from ([fit.width - 1 - back] for back in range(min(fit.width, 4) if thorough else 1))


def without_smallest(data: Data, fit: Fit) -> Fit:
    ordered = by_size(data, fit)
    return descend(data, ordered.keeping(np.arange(min(ordered.width, fit.width - 1))))


def hop(data: Data, fit: Fit, generator: np.random.Generator) -> Fit:
    """Another local minimum of the same width: two spare terms join in, and the two smallest terms then leave."""
    wider = fit.joined(random_terms(data, 2, 0.2, generator))
    wider = by_size(data, descend(data, wider, ridge=0.04 * fit.error**2 + 1e-12, steps=30))
    return descend(data, wider.keeping(np.arange(min(fit.width, wider.width))))


def restarts(data: Data, width: int, generator: np.random.Generator) -> Iterator[Fit]:
    """Local minima of one width, without end."""
    while True:
        fit = descend(data, random_terms(data, width, 1, generator), patience=1e-3)
        for _ in range(4):
            yield fit
            if fit.error < NEAR_ZERO:
                break
            fit = hop(data, fit, generator)
