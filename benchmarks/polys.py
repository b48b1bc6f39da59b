"""Monic orthogonal polynomials, their norms and the Hankel determinants, from moments. No contender writes digits.

The peers use Chebyshev's algorithm, which takes O(n²) operations. The answer compared is the last norm modulo a prime.
"""

from collections.abc import Callable
from itertools import accumulate
from operator import mul
from typing import Any

from flint import fmpq, fmpq_poly

import verify
from benchmarks.harness import alone, compare, in_pari, in_python, whole_command
from verify import inputs

PRIME = 1_000_003
PARI = """
chebyshev(m, n) = {
  my(old = vector(#m), cur = m, a = m[2] / m[1], b = 0, p = vector(n + 1), h = vector(n + 1), new);
  p[1] = 1; h[1] = m[1];
  for(k = 1, n,
    p[k + 1] = if(a, (x - a) * p[k], x * p[k]) - if(k > 1, b * p[k - 1]);
    new = vector(#m);
    for(l = k + 1, #m - k, new[l] = cur[l + 1] - a * cur[l] - b * old[l]);
    h[k + 1] = new[k + 1]; b = h[k + 1] / h[k];
    if(k < n, a = new[k + 2] / new[k + 1] - cur[k + 1] / cur[k]);
    old = cur; cur = new);
  D = h; for(k = 2, n + 1, D[k] *= D[k - 1]);
  numerator(h[n + 1]) % 1000003 };
"""


def ours(law: str, degree: int) -> Callable[[], int]:
    def last_norm() -> int:
        norms = verify.polys(law=law, degree=degree).values.raw["norms_squared"]
        return int(norms[-1].numerator % PRIME)

    return last_norm


def chebyshev(moments: list[Any], one: Any, times_x: Callable[[Any], Any]) -> int:
    """p_k = (x − a)·p_{k−1} − b·p_{k−2}, with a and b from the mixed moments E[X^j·p_k]."""
    degree = len(moments) // 2
    zero = moments[0] * 0
    old = [zero] * len(moments)
    current = moments
    a = moments[1] / moments[0]
    b = zero
    polynomials = [one * 0, one]
    norms = [moments[0]]
    for k in range(1, degree + 1):
        polynomials.append(times_x(polynomials[-1]) - polynomials[-1] * a - polynomials[-2] * b)
        new = [zero] * k + [current[j + 1] - a * current[j] - b * old[j] for j in range(k, len(moments) - k)]
        norms.append(new[k])
        b = norms[k] / norms[k - 1]
        if k < degree:
            a = new[k + 1] / new[k] - current[k] / current[k - 1]
        old, current = current, new
    list(accumulate(norms, mul))  # the Hankel determinants, which are part of the job
    return int(norms[-1].numerator % PRIME)


def with_flint(law: str, degree: int) -> Callable[[], int]:
    moments = inputs.read_law(law).moments(2 * degree)
    return lambda: chebyshev(moments, fmpq_poly([fmpq(1)]), lambda p: p.left_shift(1))


def with_sympy(law: str, degree: int) -> Callable[[], int]:
    from sympy import QQ, ring

    polynomials, _ = ring("x", QQ)
    moments = [QQ(int(moment.p), int(moment.q)) for moment in inputs.read_law(law).moments(2 * degree)]
    return lambda: chebyshev(moments, polynomials.one, lambda p: p.mul_monom((1,)))


def main() -> None:
    for law, goal in (("laplace", 3), ("normal", 2), ("uniform", 2), ("gamma(7/3,2)", 2), ("triangular(0,1,3)", 2)):
        degree = 60 if law.startswith("triangular") else 150
        peers = {
            "python-flint": in_python(with_flint, law, degree),
            "PARI/GP": in_pari(f"{PARI}m={inputs.read_law(law).moments(2 * degree)};", f"chebyshev(m,{degree})"),
            "SymPy": in_python(with_sympy, law, degree),
        }
        compare(f"polys, {law}, degree {degree}", in_python(ours, law, degree), peers, f"{goal}x the best peer")
    alone("the command, laplace, degree 150", whole_command("polys", "--law", "laplace", "--degree", 150))
    alone("the same with --json", whole_command("polys", "--law", "laplace", "--degree", 150, "--json"))
