"""Timing in process, each contender in a process of its own, with a check that all give the same answer."""

import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from typing import Any, NamedTuple

from verify.runtime.workers import Call, run_calls

patience = 30.0


class Timing(NamedTuple):
    """`answer` is None for a contender that was stopped, and `seconds` is then a lower bound."""

    seconds: float
    answer: Any
    megabytes: float = 0


def peak_megabytes() -> float:
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def _best_time(task: tuple[Callable[..., Callable[[], Any]], tuple[Any, ...]]) -> Timing:
    prepare, arguments = task
    job, times = prepare(*arguments), []
    while not times or (len(times) < 7 and sum(times) < 3):
        start = time.perf_counter()
        answer = job()
        times.append(time.perf_counter() - start)
    return Timing(min(times), answer, peak_megabytes())


def in_python(prepare: Callable[..., Callable[[], Any]], *arguments: Any, seconds: float | None = None) -> Timing:
    """The best of up to seven runs of the job that `prepare(*arguments)` returns; preparing is not timed."""
    seconds = seconds or patience
    ((_, outcome),) = run_calls([Call(_best_time, (prepare, arguments), seconds + 3)], 1)
    if outcome.status not in ("done", "late"):
        raise RuntimeError(f"{prepare.__name__}: {outcome.value}")
    return outcome.value or Timing(seconds, None)


def external(command: list[str], script: str = "") -> Timing | None:
    """A program whose last line is its own milliseconds and its answer. None if it is not installed."""
    if shutil.which(command[0]) is None:
        return None
    try:
        done = subprocess.run(command, input=script, capture_output=True, text=True, timeout=patience + 3, check=True)
    except subprocess.TimeoutExpired:
        return Timing(patience, None)
    milliseconds, answer = done.stdout.strip().splitlines()[-1].split(maxsplit=1)
    return Timing(float(milliseconds) / 1000, answer)


def in_pari(setup: str, job: str) -> Timing | None:
    """GP's clock counts whole milliseconds, so a quick job is repeated for a second."""
    loop = f"t0=getwalltime();runs=0;until(getwalltime()-t0>1000,answer={job};runs++);"
    report = 'printf("%.4f %s\\n",(getwalltime()-t0)/runs,answer)'
    return external(["gp", "-q", "-f", "-s", "2G"], f"{setup}\n{loop}{report}\n")


def whole_command(*words: Any) -> Timing:
    """The best of three runs from start to exit, and the peak memory of the largest process."""
    script = (
        "import resource, subprocess, sys, time; start = time.perf_counter();"
        "code = subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL).returncode;"
        "print(time.perf_counter() - start, code, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    command = [sys.executable, "-c", script, sys.executable, "-m", "verify", *map(str, words)]
    runs: list[Timing] = []
    while not runs or (len(runs) < 3 and runs[0].seconds < 5):
        seconds, code, peak = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
        runs.append(Timing(float(seconds), f"exit {code}", int(peak) / (2**20 if sys.platform == "darwin" else 2**10)))
    return min(runs)


def duration(timing: Timing) -> str:
    text = f"{timing.seconds:.3g} s" if timing.seconds >= 1 else f"{timing.seconds * 1000:.3g} ms"
    return text if timing.answer is not None else f"over {text}"


def alone(job: str, ours: Timing) -> None:
    print(f"{job}: {duration(ours)}, {ours.megabytes:.0f} MB ({ours.answer})", flush=True)


def compare(job: str, ours: Timing, peers: dict[str, Timing | None], goal: str) -> None:
    alone(job, ours)
    for name, timing in sorted(peers.items(), key=lambda peer: peer[1].seconds if peer[1] else float("inf")):
        if timing is None:
            print(f"    {name}: not installed")
            continue
        if timing.answer is not None and str(timing.answer) != str(ours.answer):
            raise RuntimeError(f"{name} answers {timing.answer}, and verify {ours.answer}")
        ratio = f"{'over ' * (timing.answer is None)}{timing.seconds / ours.seconds:,.1f}x"
        print(f"    {name}: {duration(timing)}, {ratio}")
    print(f"    goal: {goal}", flush=True)
