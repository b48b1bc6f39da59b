"""Recovery from fresh random teachers, with integer weights in [−5, 5]. No contender is told the rank.

verify is timed up to the exact network, and for the whole call, which also tries to prove `minimal` and `unique`.
SciPy's least_squares, with an analytic Jacobian, ends with floats. It is timed in verify's own search in place of
verify's descent, and in plain restarts at the ranks 1, 2, …
"""

import secrets
import statistics
import time
from collections.abc import Callable
from typing import Any

import numpy as np

import verify
from benchmarks.harness import in_python
from verify import inputs
from verify.commands.recover import COMMAND
from verify.maths import recover
from verify.numeric import search
from verify.numeric.descent import Data, Fit, Linearisation

SIZES = [(5, 3, 2), (10, 3, 3), (20, 3, 5), (10, 4, 3), (10, 2, 3)]
PEER_SECONDS = 10


def instance(dim: int, order: int, rank: int, samples: int, seed: int) -> np.ndarray:
    generator = np.random.default_rng(seed)
    x, w = generator.integers(-10, 11, (samples, dim)), generator.integers(-5, 6, (rank, dim))
    return np.c_[x, (x @ w.T) ** order @ (generator.integers(1, 6, rank) * generator.choice([1, -1], rank))]


def whole_call(rows: np.ndarray, order: int, rank: int) -> bool:
    result = verify.recover(rows, order=order)
    return result.verdict == "proved" and result.values["rank"] <= rank


def solver_for(rows: np.ndarray, order: int) -> recover.Solver:
    request = COMMAND.read_request({"file": rows, "order": order})
    return recover.Solver(inputs.read_observations(request.file, request, order), None, 0)


def exact_network(rows: np.ndarray, order: int, rank: int) -> bool:
    network = solver_for(rows, order).solve().exact
    return network is not None and len(network.terms) <= rank


def scipy_descend(data: Data, start: Fit, *, ridge: float = 0, patience: float = 1e-2, steps: int = 100) -> Fit:
    from scipy.optimize import least_squares

    shape, penalty = start.vectors.shape, np.sqrt(ridge * len(data.x))
    extra = penalty * np.identity(start.vectors.size)[: start.vectors.size * (ridge > 0)]

    def residual(w: np.ndarray) -> np.ndarray:
        return np.concatenate([Linearisation(data, w.reshape(shape), start.signs).residual, extra @ w])

    def jacobian(w: np.ndarray) -> np.ndarray:
        return np.vstack([Linearisation(data, w.reshape(shape), start.signs).jacobian(np.ones(shape[0])), extra])

    options: dict[str, Any] = {"method": "lm", "ftol": patience / 10, "xtol": 1e-13, "gtol": 1e-13, "max_nfev": steps}
    found = least_squares(residual, start.vectors.ravel(), jacobian, **options, x_scale=1.0)
    return Fit(found.x.reshape(shape), start.signs, float(np.sqrt(np.mean(found.fun[: len(data.x)] ** 2))))


def scipy_same_search(rows: np.ndarray, order: int, rank: int) -> bool:
    search.descend = scipy_descend  # this process runs nothing else
    solver, stop = solver_for(rows, order), time.perf_counter() + PEER_SECONDS
    while time.perf_counter() < stop:
        for fit in search.candidates(
            solver.equations.problem.data, (len(rows) - 1) // solver.equations.dim, solver.generator
        ):
            if fit.error < search.NEAR_ZERO and fit.width <= rank:
                return True
    return False


def scipy_restarts(rows: np.ndarray, order: int, rank: int) -> bool:
    generator, stop = np.random.default_rng(0), time.perf_counter() + PEER_SECONDS
    lengths = np.linalg.norm(rows[:, :-1], axis=1)
    y = rows[:, -1] / lengths**order
    data = Data(rows[:, :-1] / lengths[:, None], y / np.sqrt(np.mean(y**2)), order)
    dim, widest = data.x.shape[1], (len(rows) - 1) // data.x.shape[1]
    while time.perf_counter() < stop:
        for width in range(1, widest + 1):
            start = Fit(generator.normal(size=(width, dim)) / 2, generator.choice([1.0, -1.0], width))
            if scipy_descend(data, start, patience=1e-3, steps=200).error < 1e-8:
                if width <= rank:
                    return True
                widest = width - 1
                break
    return False


def trials(solve: Callable[..., bool], sizes: tuple[int, ...], seeds: range) -> Callable[[], tuple[int, float]]:
    def run() -> tuple[int, float]:
        times, successes = [], 0
        for seed in seeds:
            rows, start = instance(*sizes, seed), time.perf_counter()
            successes += solve(rows, *sizes[1:3])
            times.append(time.perf_counter() - start)
        return successes, statistics.median(times)

    return run


def main() -> None:
    first = secrets.randbelow(10**9)
    print(f"seeds from {first}")
    jobs = [((d, order, r, int(factor * r * d)), 20) for factor in (2, 1.5) for d, order, r in SIZES]
    for sizes, number in [*jobs, ((50, 3, 10, 1500), 3), ((100, 3, 20, 6000), 1)]:
        seeds = range(first, first + number)
        timing = in_python(trials, whole_call, sizes, seeds, seconds=600)
        figures = f"{timing.answer[0]}/{number}, median {timing.answer[1] * 1000:,.1f} ms, {timing.megabytes:.0f} MB"
        print(f"(d, order, r; N) = {sizes}, the whole call: {figures}", flush=True)
        if sizes[3] == 2 * sizes[0] * sizes[2]:
            _, ours = in_python(trials, exact_network, sizes, seeds, seconds=600).answer
            print(f"    up to the exact network: median {ours * 1000:,.1f} ms")
            for name, solve in (("the same search", scipy_same_search), ("plain restarts", scipy_restarts)):
                found, median = in_python(trials, solve, sizes, seeds, seconds=600).answer
                print(f"    SciPy, {name}: {found}/{number}, median {median * 1000:,.1f} ms, {median / ours:.2f}x")
    print("goals: 19/20 in under 0.3 s at 2rd; 17/20 at 1.5rd; (50, 3, 10) in 10 s and 2 GB; 2x the same search")
