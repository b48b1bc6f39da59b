"""Recovery from fresh random teachers, with integer weights in [−5, 5]. No contender is told the rank.

verify is timed up to the exact network, and for the whole call, which also tries to prove `minimal` and `unique`.
SciPy's least_squares, with an analytic Jacobian, ends with floats. It is timed in verify's own search in place of
verify's descent, and in plain restarts at the ranks 1, 2, …
"""

import math
import secrets
import statistics
import time
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

import verify
from benchmarks.harness import in_python
from verify import inputs
from verify.commands.recover import COMMAND
from verify.maths import recover
from verify.numeric import search
from verify.numeric.descent import Data, Fit, Linearisation, root_mean_square

# (d, order, r)
TEACHERS = [(5, 3, 2), (10, 3, 3), (20, 3, 5), (10, 4, 3), (10, 2, 3)]
# These have more terms than variables, and are run on rows that determine the tensor.
WIDE_TEACHERS = [(4, 3, 5), (3, 5, 6), (3, 5, 7), (5, 3, 7), (4, 4, 8), (3, 4, 5), (4, 4, 9)]
# At these orders floats lose the small terms.
HIGH_TEACHERS = [(2, 30, 12), (2, 100, 50), (3, 20, 40), (6, 6, 45)]
# (d, N, the powers of the first variables)
MONOMIALS = [(14, 900, (2, 1)), (20, 3000, (1, 1, 1)), (30, 400, (1, 1, 1)), (8, 1000, (2, 2, 1))]
PEER_SECONDS = 10
MOST_SECONDS = 600


class Sizes(NamedTuple):
    dim: int
    order: int
    rank: int
    samples: int


def instance(dim: int, order: int, rank: int, samples: int, seed: int, largest: int) -> np.ndarray:
    generator = np.random.default_rng(seed)
    if (dim, order, rank) in HIGH_TEACHERS:
        # A high order needs many directions, and has labels beyond 64 bits.
        x = generator.integers(-50, 51, (samples, dim)).astype(object)
    else:
        x = generator.integers(-10, 11, (samples, dim))
    vectors = generator.integers(-largest, largest + 1, (rank, dim))
    weights = generator.integers(1, largest + 1, rank) * generator.choice([1, -1], rank)
    return np.c_[x, (x @ vectors.T) ** order @ weights]


def whole_call(rows: np.ndarray, order: int, rank: int) -> bool:
    result = verify.recover(rows, order=order)
    return result.verdict == "proved" and result.values["rank"] <= rank


def solver_for(rows: np.ndarray, order: int) -> recover.Solver:
    request = COMMAND.read_request({"file": rows, "order": order})
    return recover.Solver(inputs.read_observations(request.file, request, order), None, 0)


def exact_network(rows: np.ndarray, order: int, rank: int) -> bool:
    solver = solver_for(rows, order)
    solver.solve()
    return solver.exact is not None and len(solver.exact.terms) <= rank


def scipy_descend(data: Data, start: Fit, *, ridge: float = 0, patience: float = 1e-2, steps: int = 100) -> Fit:
    from scipy.optimize import least_squares

    shape = start.vectors.shape
    # A ridge is one more residual for each unknown.
    ridge_rows = start.unknowns if ridge > 0 else 0
    extra = np.sqrt(ridge * data.count) * np.eye(ridge_rows, start.unknowns)

    def residual(w: np.ndarray) -> np.ndarray:
        return np.concatenate([Linearisation(data, w.reshape(shape), start.signs).residual, extra @ w])

    def jacobian(w: np.ndarray) -> np.ndarray:
        return np.vstack([Linearisation(data, w.reshape(shape), start.signs).jacobian(np.ones(shape[0])), extra])

    options: dict[str, Any] = {"method": "lm", "ftol": patience / 10, "xtol": 1e-13, "gtol": 1e-13, "max_nfev": steps}
    found = least_squares(residual, start.vectors.ravel(), jacobian, **options, x_scale=1.0)
    return Fit(found.x.reshape(shape), start.signs, root_mean_square(found.fun[: data.count]))


def scipy_same_search(rows: np.ndarray, order: int, rank: int) -> bool:
    search.descend = scipy_descend  # this process runs nothing else
    solver = solver_for(rows, order)
    stop = time.perf_counter() + PEER_SECONDS
    widest = (len(rows) - 1) // solver.equations.dim
    while time.perf_counter() < stop:
        for fit in search.candidates(solver.equations.problem.data, widest, solver.generator):
            if fit.error < search.NEAR_ZERO and fit.width <= rank:
                return True
    return False


def scipy_restarts(rows: np.ndarray, order: int, rank: int) -> bool:
    generator = np.random.default_rng(0)
    stop = time.perf_counter() + PEER_SECONDS
    lengths = np.linalg.norm(rows[:, :-1], axis=1)
    y = rows[:, -1] / lengths**order
    data = Data(rows[:, :-1] / lengths[:, None], y / root_mean_square(y), order)
    widest = (len(rows) - 1) // data.dim
    while time.perf_counter() < stop:
        for width in range(1, widest + 1):
            start = Fit(generator.normal(size=(width, data.dim)) / 2, generator.choice([1.0, -1.0], width))
            if scipy_descend(data, start, patience=1e-3, steps=200).error < 1e-8:
                if width <= rank:
                    return True
                widest = width - 1
                break
    return False


class Score(NamedTuple):
    successes: int
    median_seconds: float

    def described(self, number: int) -> str:
        return f"{self.successes}/{number}, median {self.median_seconds * 1000:,.1f} ms"


def trials(solve: Callable[..., bool], sizes: Sizes, seeds: range, largest: int = 5) -> Callable[[], Score]:
    def run() -> Score:
        times = []
        successes = 0
        for seed in seeds:
            rows = instance(*sizes, seed, largest)
            start = time.perf_counter()
            if solve(rows, sizes.order, sizes.rank):
                successes += 1
            times.append(time.perf_counter() - start)
        return Score(successes, statistics.median(times))

    return run


def time_whole_call(sizes: Sizes, seeds: range, largest: int = 5) -> None:
    timing = in_python(trials, whole_call, sizes, seeds, largest, seconds=MOST_SECONDS)
    figures = f"{timing.answer.described(len(seeds))}, {timing.megabytes:.0f} MB"
    print(f"(d, order, r; N) = {tuple(sizes)}, the whole call: {figures}", flush=True)


def compare_with_scipy(sizes: Sizes, seeds: range) -> None:
    ours = in_python(trials, exact_network, sizes, seeds, seconds=MOST_SECONDS).answer
    print(f"    up to the exact network: median {ours.median_seconds * 1000:,.1f} ms")
    for name, solve in (("the same search", scipy_same_search), ("plain restarts", scipy_restarts)):
        theirs = in_python(trials, solve, sizes, seeds, seconds=MOST_SECONDS).answer
        print(f"    SciPy, {name}: {theirs.described(len(seeds))}, {theirs.median_seconds / ours.median_seconds:.2f}x")


def on_random_labels(dim: int, samples: int, seed: int) -> Callable[[], str]:
    generator = np.random.default_rng(seed)
    rows = np.c_[generator.integers(-9, 10, (samples, dim)), generator.integers(-1000, 1001, samples)]
    return lambda: str(verify.recover(rows, order=3).verdict)


def on_a_monomial(dim: int, samples: int, powers: tuple[int, ...], seed: int) -> Callable[[], str]:
    x = np.random.default_rng(seed).integers(-9, 10, (samples, dim))
    rows = np.c_[x, (x[:, : len(powers)] ** powers).prod(axis=1)]
    return lambda: _rank_found(rows, sum(powers))


def nearly_on_a_conic(samples: int) -> Callable[[], str]:
    t = np.arange(samples - 1) - samples // 2
    x = np.vstack([np.c_[t**0, t, t**2], [1, 2, 7]]).astype(object)
    rows = np.c_[x, (x @ [1, 2, 3]) ** 3 + (x @ [2, -1, 1]) ** 3]
    return lambda: _rank_found(rows, 3)


def _rank_found(rows: np.ndarray, order: int) -> str:
    result = verify.recover(rows, order=order)
    return f"{result.verdict}, rank {result.values.get('rank')}"


def few_variables(seed: int) -> None:
    for dim, samples, powers in MONOMIALS:
        timing = in_python(on_a_monomial, dim, samples, powers, seed, seconds=MOST_SECONDS)
        print(f"the monomial {powers} at (d; N) = ({dim}, {samples}): {timing.answer} in {timing.seconds:.1f} s")
    timing = in_python(nearly_on_a_conic, 12_000, seconds=MOST_SECONDS)
    print(f"2 cubes on 12,000 rows, all but one on a conic: {timing.answer} in {timing.seconds:.1f} s")


def least_networks(seeds: range) -> None:
    for dim, order, rank in WIDE_TEACHERS:
        entries = math.comb(dim + order - 1, order)
        time_whole_call(Sizes(dim, order, rank, samples=entries + 5), seeds, largest=6)
    for dim, order, rank in HIGH_TEACHERS:
        entries = math.comb(dim + order - 1, order)
        time_whole_call(Sizes(dim, order, rank, samples=entries + 30), seeds, largest=9)
    print("goal: 19/20 in a median under 1 s")


def main() -> None:
    first = secrets.randbelow(10**9)
    print(f"seeds from {first}")
    seeds = range(first, first + 20)
    least_networks(seeds)
    few_variables(first)
    for dim, order, rank in TEACHERS:
        sizes = Sizes(dim, order, rank, samples=2 * rank * dim)
        time_whole_call(sizes, seeds)
        compare_with_scipy(sizes, seeds)
    for dim, order, rank in TEACHERS:
        time_whole_call(Sizes(dim, order, rank, samples=int(1.5 * rank * dim)), seeds)
    time_whole_call(Sizes(dim=50, order=3, rank=10, samples=1500), seeds[:3])
    time_whole_call(Sizes(dim=100, order=3, rank=20, samples=6000), seeds[:1])
    time_whole_call(Sizes(dim=10, order=4, rank=25, samples=1200), seeds[:3])
    timing = in_python(on_random_labels, 20, 300, first, seconds=MOST_SECONDS)
    print(f"random labels at (d, order; N) = (20, 3, 300): {timing.answer} in {timing.seconds:.1f} s")
    print("goals: 19/20 in under 0.3 s at 2rd; 17/20 at 1.5rd; (50, 3, 10) in 10 s and 2 GB; 2x the same search")
