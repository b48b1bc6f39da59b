"""Recovery from doubles: fresh Gaussian weights, vectors and inputs. verify is told the width only for `NOISY`.

A success is the teacher's tensor to 10⁻⁶, and verify's must be `proved` too. verify is timed for the whole call, which
reads the table and proves its claims. SciPy's least_squares has an analytic Jacobian and well scaled rows, is told
the width and the signs of the weights, and starts again until it succeeds or its time is up.
"""

import secrets
import statistics
import time
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

import verify
from benchmarks.harness import in_python
from benchmarks.recover import MOST_SECONDS, Score, Sizes, scipy_descend
from verify.numeric import search
from verify.numeric.descent import Data, Fit, root_mean_square
from verify.numeric.scaling import whiten
from verify.numeric.terms import random_terms

LARGE = [Sizes(50, 3, 8, 1200), Sizes(50, 4, 8, 1600)]
SCARCE = [Sizes(10, 3, 3, 36), Sizes(20, 3, 5, 120), Sizes(20, 4, 4, 96)]
# More terms than variables, on rows that determine the tensor.
WIDE = [Sizes(5, 4, 10, 300), Sizes(8, 3, 12, 400), Sizes(15, 3, 30, 3000)]
TALL = [Sizes(100, 3, 10, 20_000), Sizes(200, 3, 5, 6000), Sizes(100, 2, 10, 3000), Sizes(5, 4, 3, 500_000)]
TALL_AND_NOISY = [(Sizes(40, 3, 5, 20_000), 0.01), (Sizes(8, 4, 3, 50_000), 0.05)]
NOISY = Sizes(10, 3, 3, 300)
NOISE = 0.1
IN_UNITS = Sizes(12, 3, 4, 3000)
UNEVEN = Sizes(10, 3, 3, 2000)
TENSOR_ERROR = 1e-6
# SciPy starts no descent after this long. On a large problem it is stopped after the second.
PEER_SECONDS = 1.5
LARGE_PEER_SECONDS = 12


class Floats(NamedTuple):
    """The network x ↦ Σ weights[j]·⟨vectors[j], x⟩^order."""

    weights: np.ndarray
    vectors: np.ndarray
    order: int

    def outputs(self, x: np.ndarray) -> np.ndarray:
        return (x @ self.vectors.T) ** self.order @ self.weights

    def inner(self, other: "Floats") -> float:
        """The inner product of the two tensors."""
        return self.weights @ (self.vectors @ other.vectors.T) ** self.order @ other.weights

    def is_tensor_of(self, other: "Floats") -> bool:
        squared_distance = self.inner(self) - 2 * self.inner(other) + other.inner(other)
        return squared_distance <= TENSOR_ERROR**2 * other.inner(other)


class Instance(NamedTuple):
    x: np.ndarray
    y: np.ndarray
    teacher: Floats


def instance(sizes: Sizes, seed: int, noise: float = 0) -> Instance:
    generator = np.random.default_rng(seed)
    x = generator.normal(size=(sizes.samples, sizes.dim))
    vectors = generator.normal(size=(sizes.rank, sizes.dim))
    teacher = Floats(generator.normal(size=sizes.rank), vectors, sizes.order)
    y = teacher.outputs(x)
    return Instance(x, y + noise * root_mean_square(y) * generator.normal(size=len(y)), teacher)


def on_rows(case: Instance, x: np.ndarray) -> Instance:
    return Instance(x, case.teacher.outputs(x), case.teacher)


def in_different_units(case: Instance, generator: np.random.Generator) -> Instance:
    return on_rows(case, case.x * 10.0 ** generator.integers(-4, 5, case.x.shape[1]))


def with_a_common_mean(case: Instance, generator: np.random.Generator) -> Instance:
    return on_rows(case, case.x + 100)


def strongly_correlated(case: Instance, generator: np.random.Generator) -> Instance:
    return on_rows(case, case.x / 1000 + generator.normal(size=(len(case.x), 1)))


def with_four_decimals(case: Instance, generator: np.random.Generator) -> Instance:
    return Instance(case.x.round(4), case.y.round(4), case.teacher)


def with_proportional_noise(case: Instance, generator: np.random.Generator) -> Instance:
    return Instance(case.x, case.y * generator.normal(1, 0.01, len(case.y)), case.teacher)


def recovered(case: Instance, **options: int) -> tuple[str, Floats]:
    order = case.teacher.order
    result = verify.run_command("recover", file=np.c_[case.x, case.y], order=order, **options)
    terms = result.values.get("terms") or result.values.get("approximate_terms", [])
    weights = np.array([float(term["weight"]) for term in terms])
    vectors = np.array([[float(entry) for entry in term["vector"]] for term in terms])
    return result.verdict, Floats(weights, vectors.reshape(len(terms), case.x.shape[1]), order)


def whole_call(case: Instance) -> bool:
    verdict, network = recovered(case)
    return verdict == "proved" and network.is_tensor_of(case.teacher)


def narrowest_call(case: Instance) -> bool:
    verdict, network = recovered(case)
    return verdict == "proved" and len(network.weights) <= len(case.teacher.weights)


def finds_the_width(case: Instance) -> bool:
    _, network = recovered(case)
    return len(network.weights) == len(case.teacher.weights)


class Scaled:
    """The rows and labels as both searches see them."""

    def __init__(self, case: Instance) -> None:
        self.teacher = case.teacher
        self.whitening = whiten(case.x, case.teacher.order)
        y = case.y * self.whitening.row_weights
        self.unit = root_mean_square(y)
        self.data = Data(self.whitening.x, y / self.unit, case.teacher.order)

    def is_teacher(self, fit: Fit) -> bool:
        network = Floats(fit.signs * self.unit, fit.vectors @ self.whitening.transform.T, self.data.order)
        return network.is_tensor_of(self.teacher)


def search_alone(case: Instance) -> bool:
    scaled = Scaled(case)
    generator = np.random.default_rng(0)
    widest = (scaled.data.count - 1) // scaled.data.dim
    stop = time.perf_counter() + PEER_SECONDS
    while time.perf_counter() < stop:
        if any(map(scaled.is_teacher, search.candidates(scaled.data, widest, generator))):
            return True
    return False


def scipy_restarts(case: Instance, seconds: float = PEER_SECONDS) -> bool:
    scaled = Scaled(case)
    generator = np.random.default_rng(0)
    signs = np.sign(case.teacher.weights)
    stop = time.perf_counter() + seconds
    while time.perf_counter() < stop:
        vectors = random_terms(scaled.data, len(signs), 1 / len(signs), generator).vectors
        if scaled.is_teacher(scipy_descend(scaled.data, Fit(vectors, signs))):
            return True
    return False


def patient_scipy_restarts(case: Instance) -> bool:
    return scipy_restarts(case, LARGE_PEER_SECONDS)


def trials(solve: Callable[[Instance], bool], sizes: Sizes, seeds: range, noise: float = 0) -> Callable[[], Score]:
    def run() -> Score:
        times = []
        successes = 0
        for seed in seeds:
            case = instance(sizes, seed, noise)
            start = time.perf_counter()
            if solve(case):
                successes += 1
            times.append(time.perf_counter() - start)
        return Score(successes, statistics.median(times))

    return run


def time_width(sizes: Sizes, seeds: range, noise: float = 0) -> None:
    solve = finds_the_width if noise else narrowest_call
    score = in_python(trials, solve, sizes, seeds, noise, seconds=MOST_SECONDS).answer
    print(f"(d, order, r; N) = {tuple(sizes)}, {noise:.0%} noise, r terms: {score.described(len(seeds))}", flush=True)


def time_changed(
    change: Callable[[Instance, np.random.Generator], Instance],
    solve: Callable[[Instance], bool],
    sizes: Sizes,
    seeds: range,
) -> None:
    score = in_python(changed_trials, change, solve, sizes, seeds, seconds=MOST_SECONDS).answer
    kind = change.__name__.replace("_", " ")
    print(f"(d, order, r; N) = {tuple(sizes)}, {kind}, r terms: {score.described(len(seeds))}", flush=True)


def changed_trials(
    change: Callable[[Instance, np.random.Generator], Instance],
    solve: Callable[[Instance], bool],
    sizes: Sizes,
    seeds: range,
) -> Callable[[], Score]:
    generator = np.random.default_rng([seeds.start, 1])
    return trials(lambda case: solve(change(case, generator)), sizes, seeds)


def time_verify(sizes: Sizes, seeds: range) -> tuple[Score, Score]:
    whole = in_python(trials, whole_call, sizes, seeds, seconds=MOST_SECONDS).answer
    alone = in_python(trials, search_alone, sizes, seeds, seconds=MOST_SECONDS).answer
    print(f"(d, order, r; N) = {tuple(sizes)}, the whole call: {whole.described(len(seeds))}")
    print(f"    the search alone: {alone.described(len(seeds))}", flush=True)
    return whole, alone


def compare_on_large(sizes: Sizes, seeds: range) -> None:
    time_verify(sizes, seeds)
    theirs = in_python(trials, patient_scipy_restarts, sizes, seeds[:1], seconds=LARGE_PEER_SECONDS).answer
    figures = f"over {LARGE_PEER_SECONDS} s" if theirs is None else theirs.described(1)
    print(f"    SciPy's restarts, on the first teacher: {figures}", flush=True)


def compare_on_scarce(sizes: Sizes, seeds: range) -> None:
    whole, alone = time_verify(sizes, seeds)
    theirs = in_python(trials, scipy_restarts, sizes, seeds, seconds=MOST_SECONDS).answer
    # Unless most trials succeeded, the median is a time limit.
    bound = "" if 2 * theirs.successes > len(seeds) else "over "
    to_whole = f"{bound}{theirs.median_seconds / whole.median_seconds:.2f}x the whole call"
    to_alone = f"{bound}{theirs.median_seconds / alone.median_seconds:.2f}x the search"
    print(f"    SciPy's restarts: {theirs.described(len(seeds))}, {to_whole}, {to_alone}", flush=True)


def scipy_residual(case: Instance, start: Floats) -> float:
    vectors = start.vectors * np.abs(start.weights[:, None]) ** (1 / start.order)
    data = Data(case.x, case.y, start.order)
    return scipy_descend(data, Fit(vectors, np.sign(start.weights)), patience=1e-9, steps=1000).error


def compare_on_noisy(sizes: Sizes, seeds: range) -> None:
    ratios = []
    for seed in seeds:
        case = instance(sizes, seed, NOISE)
        _, network = recovered(case, width=sizes.rank)
        ratios.append(root_mean_square(network.outputs(case.x) - case.y) / scipy_residual(case, case.teacher))
    within = sum(ratio <= 1.01 for ratio in ratios)
    print(f"(d, order, r; N) = {tuple(sizes)}, {NOISE:.0%} noise, the width given:")
    print(f"    at most 1% above SciPy started at the teacher: {within}/{len(seeds)}, at worst {max(ratios):.4f}x")


def main() -> None:
    first = secrets.randbelow(10**9)
    print(f"seeds from {first}")
    seeds = range(first, first + 20)
    for sizes in LARGE:
        compare_on_large(sizes, seeds[:5])
    for sizes in SCARCE:
        compare_on_scarce(sizes, seeds)
    compare_on_noisy(NOISY, seeds)
    for sizes in WIDE:
        time_width(sizes, seeds[:5])
    for sizes in TALL:
        time_width(sizes, seeds[:1])
    for sizes, noise in TALL_AND_NOISY:
        time_width(sizes, seeds[:1], noise)
    for change in (in_different_units, with_a_common_mean, strongly_correlated):
        time_changed(change, narrowest_call, IN_UNITS, seeds)
    for change in (with_four_decimals, with_proportional_noise):
        time_changed(change, finds_the_width, UNEVEN, seeds[:5])
    print("goals: d = 50 in under 1 s; 18/20 at 1.2rd, and 2x SciPy's restarts; 19/20 with noise")
