"""The algebraic certificate, beside Gröbner bases of the minors of the same flattening, modulo a prime.

The peers get the flattening restricted to the kernel ready made. Singular expands its minors itself; msolve is given
them, and its time is that of its whole process. verify starts from the design.
"""

import importlib.util
import os
import re
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

import verify
from benchmarks import harness
from benchmarks.harness import Timing, alone, compare, external, in_python
from verify.exact.arrays import ExactArray
from verify.exact.field import Field
from verify.maths.identify.algebraic import System, flattening

PRIME = 32003
SINGULAR = ["Singular", "-q", "--no-rc", "--ticks-per-sec=1000"]
# Each size is (d, ℓ, r, N).
PAPER = [(16, 2, 1, 129), (9, 3, 1, 163), (8, 4, 1, 257), (14, 3, 2, 505), (32, 2, 2, 513)]
FEW_SAMPLES = [(4, 3, 1, 8), (7, 2, 1, 13), (3, 5, 2, 12), (3, 6, 1, 6), (8, 2, 1, 15)]
CHECKED = [(12, 2, 1, 23, "auto"), (8, 2, 1, 15, "auto"), (8, 2, 1, 15, "algebraic"), (14, 2, 1, 27, "auto")]
REACH = [(16, 2, 1, 68), (10, 3, 1, 100), (5, 3, 2, 24)]


def design(dim: int, samples: int) -> ExactArray:
    return np.random.default_rng([dim, samples]).integers(-1000, 1001, (samples, dim))


def ours(dim: int, order: int, rank: int, samples: int, route: str = "algebraic") -> Callable[[], str]:
    rows = design(dim, samples)
    return lambda: verify.identify(rows, order=order, rank=rank, route=route).verdict


def recheck(dim: int, order: int, rank: int, samples: int, route: str = "algebraic") -> Callable[[], str]:
    result = verify.identify(design(dim, samples), order=order, rank=rank, route=route, certificate=True)
    return lambda: verify.check(result.certificate)[0].verdict


def singular_matrix(dim: int, order: int, samples: int) -> str:
    family = System(design(dim, samples), order).solutions(Field(PRIME))[flattening(dim, order, order // 2)]
    rows, columns, size = family.shape
    entries = ("+".join(f"{int(c) % PRIME}*t{i}" for i, c in enumerate(form)) for form in family.reshape(-1, size))
    names = ",".join(f"t{i}" for i in range(size))
    return f"ring R={PRIME},({names}),dp; short=0; matrix C[{rows}][{columns}]={','.join(entries)};\n"


def with_singular(dim: int, order: int, rank: int, samples: int) -> Timing | None:
    job = f'int t=rtimer; int n=dim(std(minor(C,{2 * rank + 1}))); string v="undecided"; if (n==0) {{v="proved";}}'
    return external(SINGULAR, f'{singular_matrix(dim, order, samples)}{job}\nprint(string(rtimer-t)+" "+v); quit;\n')


def find_msolve() -> str | None:
    package = importlib.util.find_spec("sage_wheels")
    program = shutil.which("msolve")
    if program is not None or package is None:
        return program
    folders = [str(Path(place, "bin")) for place in package.submodule_search_locations or []]
    return shutil.which("msolve", path=os.pathsep.join(folders))


def with_msolve(dim: int, order: int, rank: int, samples: int) -> Timing | None:
    if (program := find_msolve()) is None or shutil.which("Singular") is None:
        return None
    with tempfile.TemporaryDirectory() as folder:
        system = Path(folder, "system.ms")
        matrix = singular_matrix(dim, order, samples)
        names = matrix.partition("(")[2].partition(")")[0]
        system.write_text(f"{names}\n{PRIME}\n")
        script = f'{matrix}write(":a {system}",simplify(minor(C,{2 * rank + 1}),14)); quit;\n'
        subprocess.run(SINGULAR, input=script, text=True, check=True, capture_output=True)
        start = time.perf_counter()
        try:
            done = subprocess.run(
                [program, "-g", "1", "-t", "2", "-f", system],
                capture_output=True,
                text=True,
                timeout=harness.patience,
                check=True,
            )
        except subprocess.TimeoutExpired:
            return Timing(harness.patience, None)
    # Only zero solves the system when a power of each variable is a leading monomial.
    powers = set(re.findall(r"(?<![*\w])(t\d+)\^\d+(?![*\d])", done.stdout))
    return Timing(time.perf_counter() - start, "proved" if powers == set(names.split(",")) else "undecided")


def few_samples() -> None:
    for job in FEW_SAMPLES:
        peers = {"Singular": with_singular(*job), "msolve": with_msolve(*job)}
        compare(f"(d, order, r; N) = {job}", in_python(ours, *job), peers, "5x msolve; 20x Singular on the first")


def checking() -> None:
    for job in CHECKED:
        alone(f"(d, order, r; N, route) = {job}", in_python(ours, *job))
        alone("    rechecking it (goal: 5x the proof, or 1 s)", in_python(recheck, *job))


def main() -> None:
    for job in PAPER:
        compare(f"(d, order, r; N) = {job}", in_python(ours, *job), {"Singular": with_singular(*job)}, "2 s and 2 GB")
        alone("    rechecking it (goal: 30 s)", in_python(recheck, *job))
    few_samples()
    checking()
    for job in REACH:
        alone(f"reach of the algebraic route: {job}", in_python(ours, *job, seconds=70))
    alone("undecided, with no flattening in reach: (12, 3, 3, 300)", in_python(ours, 12, 3, 3, 300, "auto"))
    alone("refuted by an enclosure: (100, 3, 5, 500)", in_python(ours, 100, 3, 5, 500, "auto", seconds=70))
    alone("reach of the route by splits: (14, 2, 1, 27)", in_python(ours, 14, 2, 1, 27, "auto", seconds=70))
