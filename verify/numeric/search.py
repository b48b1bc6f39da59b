"""Finding a narrow network that fits, without being told its width.

A ridge on the vectors costs a term of size a about a^(2/ℓ), so it drives unneeded terms to zero. The search keeps
adding spare terms, lets the ridge remove those that it can, and lowers the ridge as the residual falls. Spare terms
open a way out of most local minima. Where equations are too scarce for that, the walks of `sampling` take over.
"""

from collections.abc import Iterator

import numpy as np

from verify.numeric import pruning, sampling
from verify.numeric.arrays import FloatArray
from verify.numeric.descent import DIRECT_UNKNOWNS, TINY, Data, Fit, Linearisation, descend
from verify.numeric.scaling import evened
from verify.numeric.terms import by_size, random_terms, ridge_for, sizes, survivors, with_spares

# A fit this close is a solution of the equations, or else off by a term too small for floats to see.
NEAR_ZERO = 1e-11
# A fit this close may be off by noise, or by small terms that the ridge hid.
CLOSE = 0.03

# An annealing ends at the last ridge, at this error, or after this many levels.
_FIRST_RIDGE = 0.15
_LAST_RIDGE = 2e-3
_ANNEALED_ERROR = 1e-2
_LEVELS = 40
_SPARE_TERMS = 4
_STEPS_WITH_A_RIDGE = 30
# A level needs no more rows than this.
_ROWS_AN_UNKNOWN = 5
# A level that leaves more than this share of the error has stalled, and the ridge is halved.
_STALLED = 0.7
_SMALL_DIM = 12

# With this many equations an unknown, a false minimum stays above the annealed error; with fewer, above the second.
_AMPLE_ROWS = 2
_CONVINCING_ERROR = 1e-4

# A missing term must gain this many times what it would on noise, and all together must leave this share of the error.
_GAIN_OVER_LUCK = 4
_COMPLETED_SHARE = 0.01
_MISSING_TERM_RIDGES = (0.15, 0.075)

_FURTHER_ANNEALINGS = 3
_FURTHER_PATIENCE = 0.03
_WALKS = 4
_SPARE_WALKING_TERMS = 3
_LEAST_WALKING_DIM = 8
# Rows times terms. Up to here the walks cost about as much as a few annealings.
_MOST_WALKING_ENTRIES = 10_000

# Only a fit this close is worth narrowing.
_NARROWING_ERROR = 1e-3
_ROUGH_PATIENCE = 0.05
_PARALLEL_COSINE = 0.99
_DEPENDENT_EIGENVALUE = 1e-4
# A thorough narrowing tries to drop each of this many of the smallest terms.
_THOROUGH_TERMS = 4
_HOPS_A_RESTART = 4

# As shares of the labels' variance. Where luck explains more than the first, the two kinds of labels look alike.
_MOST_LUCK = 0.45
_CLEAR_GAIN = 0.1
_STARTS_ON_TWO_TERMS = 4


def anneal(data: Data, most: int, generator: np.random.Generator) -> Fit:
    """A fit with up to a few more than `most` terms, the largest first."""
    fit = random_terms(data, 0, 1, generator)
    strength = _FIRST_RIDGE
    spares = 2
    for _ in range(_LEVELS):
        before = fit
        room = max(most + _SPARE_TERMS - before.width, 0)
        fit = _one_level(data, before, min(spares, room), strength, generator)
        # While nearly all spare terms survive, the true width is still far off, and more of them are added.
        nearly_all_survived = fit.width - before.width >= spares - 1
        spares = max(_SPARE_TERMS, fit.width // 2 if nearly_all_survived else fit.width // 4)
        if fit.error > _STALLED * before.error:
            strength /= 2
        if fit.error < _ANNEALED_ERROR or strength < _LAST_RIDGE:
            break
    return fit


def _one_level(data: Data, fit: Fit, spares: int, strength: float, generator: np.random.Generator) -> Fit:
    """Add spare terms, descend under a ridge, and drop the terms that died out."""
    wider = with_spares(data, fit, spares, generator)
    ridge = ridge_for(data, fit.error, strength)
    # A small problem is cheap to start again, and a large one repays following each level to its end.
    patience = 0.08 if data.dim <= _SMALL_DIM else 0.01
    sample = data.sample(_ROWS_AN_UNKNOWN * wider.unknowns, generator)
    return survivors(data, descend(sample, wider, ridge=ridge, patience=patience, steps=_STEPS_WITH_A_RIDGE))


def candidates(data: Data, most: int, generator: np.random.Generator) -> Iterator[Fit]:
    """Local minima of the plain residual with at most `most` terms; the likeliest first.

    A convincing one comes as soon as it is found. The others wait until further starts, if any, have found none either.
    """
    annealed = anneal(data, most, generator)
    if annealed.width == 0:
        annealed = random_terms(data, 1, 1, generator)
    if annealed.error < CLOSE and _repays_pruning(data, annealed):
        rough = descend(data, annealed, patience=_ROUGH_PATIENCE, steps=_STEPS_WITH_A_RIDGE)
        annealed = by_size(data, _pruned(data, rough))
        if annealed.error < NEAR_ZERO and annealed.width <= most:
            yield annealed
            return
    doubtful = []
    convinced = False
    for width in _likely_widths(data, annealed, most):
        fit = narrowed(data, descend(data, annealed.first(width)))
        if not convinced:
            fit = _completed(data, fit, most, generator)
        if _is_convincing(data, fit):
            convinced = True
            yield fit
        else:
            doubtful.append(fit)
    if not convinced and _ran_short_of_rows(data, annealed):
        yield from _on_scarce_rows(data, most, generator)
    yield from doubtful


def _is_convincing(data: Data, fit: Fit) -> bool:
    """Closer than a false minimum comes, which is the closer the fewer equations are to spare."""
    has_ample_rows = data.count > _AMPLE_ROWS * fit.unknowns
    return fit.error < (_ANNEALED_ERROR if has_ample_rows else _CONVINCING_ERROR)


def _completed(data: Data, fit: Fit, most: int, generator: np.random.Generator) -> Fit:
    """The fit with the small terms that the ridge hid, if they remove nearly all of its error. Otherwise the fit."""
    if data.ignored is not None:  # already a search in a residual
        return fit
    wider = fit
    while NEAR_ZERO <= wider.error < CLOSE and wider.width < most:
        trial = descend(data, wider.joined(_largest_missing_term(data, wider, generator)), steps=_STEPS_WITH_A_RIDGE)
        # Even on noise, d more unknowns remove about d of the equations to spare from the squared error.
        share_by_luck = data.dim / max(data.count - wider.unknowns, 1)
        if trial.error**2 >= wider.error**2 * max(1 - _GAIN_OVER_LUCK * share_by_luck, 0.25):
            break
        wider = trial
    return narrowed(data, wider) if wider.error < _COMPLETED_SHARE * fit.error else fit


def _largest_missing_term(data: Data, fit: Fit, generator: np.random.Generator) -> Fit:
    """From a short annealing on the magnified residual. It has no term if none survives the ridge."""
    residual = Linearisation(data, fit.vectors, fit.signs).residual
    magnified = Data(data.x, -residual / fit.error, data.order)
    found = random_terms(data, 0, 1, generator)
    for strength in _MISSING_TERM_RIDGES:
        found = _one_level(magnified, found, _SPARE_TERMS, strength, generator)
    largest = found.first(1)
    return Fit(largest.vectors * fit.error ** (1 / data.order), largest.signs)


def _ran_short_of_rows(data: Data, annealed: Fit) -> bool:
    """Whether the annealing used up the equations, on a problem where that hides the solution.

    A matrix, or a tensor in few dimensions or one that the rows determine, is as soon found by annealing again.
    """
    is_hard = data.order > 2 and data.dim >= _LEAST_WALKING_DIM and data.count < data.entries
    return is_hard and data.ignored is None and data.count < _AMPLE_ROWS * annealed.unknowns


def _on_scarce_rows(data: Data, most: int, generator: np.random.Generator) -> Iterator[Fit]:
    """The convincing minima that further starts lead to, with the rows evened."""
    even = evened(data)
    for start in _further_starts(even, most, generator):
        fit = descend(even, start.first(most), patience=_FURTHER_PATIENCE)
        fit = _completed(even, fit, most, generator)
        if _is_convincing(even, fit):
            yield narrowed(data, descend(data, fit))


def _further_starts(data: Data, most: int, generator: np.random.Generator) -> Iterator[Fit]:
    """Annealings, where they are far cheaper than walks; then the ends of walks. Each has its largest term first."""
    if data.dim <= _SMALL_DIM:
        for _ in range(_FURTHER_ANNEALINGS):
            yield anneal(data, most, generator)
    width = most + _SPARE_WALKING_TERMS
    if data.count * width <= _MOST_WALKING_ENTRIES:
        for end in sampling.walk(data, width, _WALKS, generator):
            yield _one_level(data, end, 0, _FIRST_RIDGE, generator)


def _likely_widths(data: Data, fit: Fit, most: int) -> list[int]:
    """The true terms end where the sizes drop most; past the last one comes the residual."""
    falling = np.append(sizes(data, fit), fit.error + TINY)
    drops = (falling[:-1] / falling[1:])[:most]
    widths = [int(last_term) + 1 for last_term in np.argsort(-drops)[:2]]
    if len(drops) not in widths:
        widths.append(len(drops))
    return widths


def narrowed(data: Data, fit: Fit, *, thorough: bool = False) -> Fit:
    """Drop terms for as long as the fit stays as good. Only those that look spare are tried, unless `thorough`."""
    if fit.error < _NARROWING_ERROR and _repays_pruning(data, fit):
        fit = _pruned(data, fit)
    while fit.width > 1 and fit.error < _NARROWING_ERROR:
        fewer = _with_fewer_terms(data, fit, thorough)
        if fewer is None:
            break
        fit = fewer
    return fit


def _repays_pruning(data: Data, fit: Fit) -> bool:
    """Whether the rows pin down the tensor of a close fit, and it would be slow to drop its terms one by one."""
    has_enough_rows = data.count >= min(_AMPLE_ROWS * fit.unknowns, data.entries)
    return has_enough_rows and fit.unknowns > DIRECT_UNKNOWNS and pruning.may_share_work(data, fit)


def _pruned(data: Data, fit: Fit) -> Fit:
    return min(ever_narrower(data, fit), key=lambda narrower: narrower.width, default=fit)


def ever_narrower(data: Data, fit: Fit) -> Iterator[Fit]:
    """Other decompositions of about the same tensor, each with fewer terms than the last and about as good a fit."""
    generator = np.random.default_rng(fit.width)
    while pruning.may_share_work(data, fit):
        for start in pruning.narrower_decompositions(data, fit, generator):
            trial = _completed(data, descend(data, start), fit.width - 1, generator)
            if _is_as_good(trial, fit):
                break
        else:
            return
        fit = trial
        yield fit


def _is_as_good(narrower: Fit, fit: Fit) -> bool:
    return narrower.error <= max(2 * fit.error, NEAR_ZERO)


def _with_fewer_terms(data: Data, fit: Fit, thorough: bool) -> Fit | None:
    ordered = by_size(data, fit)
    if ordered.width < fit.width:  # a matrix has at most d orthogonal terms
        return ordered
    for spare in _spare_terms(data, ordered, thorough):
        kept = np.delete(np.arange(ordered.width), spare)
        if len(kept) == 0:
            continue
        trial = descend(data, ordered.keeping(kept))
        if _is_as_good(trial, fit):
            return trial
    return None


def _spare_terms(data: Data, fit: Fit, thorough: bool) -> Iterator[list[int]]:
    """One or both of two parallel terms; or the smallest, if it is negligible or the vectors are dependent."""
    unit = fit.vectors / (np.linalg.norm(fit.vectors, axis=1, keepdims=True) + TINY)
    gram = unit @ unit.T
    cosines = np.triu(np.abs(gram), 1)
    if cosines.max() > _PARALLEL_COSINE:
        larger, smaller = divmod(int(cosines.argmax()), fit.width)
        yield [smaller]
        yield [larger, smaller]
    if thorough:
        for term in range(fit.width)[::-1][:_THOROUGH_TERMS]:
            yield [term]
        return
    dependent = data.order > 2 and np.linalg.eigvalsh(gram)[0] < _DEPENDENT_EIGENVALUE
    negligible = sizes(data, fit)[-1] < 100 * max(fit.error, NEAR_ZERO)
    if dependent or negligible:
        yield [fit.width - 1]


def looks_random(data: Data, generator: np.random.Generator) -> bool:
    """Whether two terms explain the labels no better than they do with random signs, where they explain little."""

    def explained(labels: FloatArray) -> float:
        relabelled = Data(data.x, labels, data.order)
        starts = (random_terms(data, count=2, size=0.3, generator=generator) for _ in range(_STARTS_ON_TWO_TERMS))
        return 1 - min(descend(relabelled, start, steps=_STEPS_WITH_A_RIDGE).error for start in starts) ** 2

    by_luck = explained(data.y * generator.choice([1, -1], data.count))
    return by_luck < _MOST_LUCK and explained(data.y) < by_luck + _CLEAR_GAIN


def without_smallest(data: Data, fit: Fit) -> Fit:
    return descend(data, by_size(data, fit).first(fit.width - 1))


def hop(data: Data, fit: Fit, generator: np.random.Generator) -> Fit:
    """Another local minimum of the same width: two spare terms join in, and the two smallest terms then leave."""
    wider = fit.joined(random_terms(data, count=2, size=0.2, generator=generator))
    light_ridge = 0.04 * fit.error**2 + 1e-12
    settled = descend(data, wider, ridge=light_ridge, steps=_STEPS_WITH_A_RIDGE)
    return descend(data, by_size(data, settled).first(fit.width))


def restarts(data: Data, width: int, generator: np.random.Generator) -> Iterator[Fit]:
    """Local minima of one width, without end."""
    while True:
        fit = descend(data, random_terms(data, width, 1, generator), patience=1e-3)
        for _ in range(_HOPS_A_RESTART):
            yield fit
            if fit.error < NEAR_ZERO:
                break
            fit = hop(data, fit, generator)
