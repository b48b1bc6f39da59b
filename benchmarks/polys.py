"""Monic orthogonal polynomials, their norms and the Hankel determinants, from moments. No contender writes digits.

The peers use Chebyshev's algorithm, which takes O(n²) operations. The answer compared is the last norm modulo a prime.

For the half-normal law the job is the recurrence, norms and determinants to 30 digits, moments included. The peers work
in floats at the least precision that gives those digits, which is found for them beforehand, and they certify nothing.
"""

from collections.abc import Callable
from itertools import accumulate, count
from operator import mul
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from flint import ctx, fmpq, fmpq_poly

import verify
from benchmarks.harness import alone, compare, in_pari, in_python, whole_command
from verify import inputs
from verify.exact.significant import rounded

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
DIGITS = 30
PARI_IN_FLOATS = """
halfnormal(n, bits) = {
  localbitprec(bits);
  my(m = vector(2 * n + 1), old = vector(2 * n + 1), a, b = 0, h = vector(n + 1), new);
  m[1] = bitprecision(1., bits); m[2] = sqrt(2 / Pi);
  for(k = 2, 2 * n, m[k + 1] = (k - 1) * m[k - 1]);
  a = m[2]; h[1] = m[1];
  for(k = 1, n,
    new = m[3..#m] - a * m[2..#m - 1] - b * old[3..#m];
    h[k + 1] = new[1]; b = h[k + 1] / h[k];
    if(k < n, a = new[2] / new[1] - m[2] / m[1]);
    old = m; m = new);
  D = h; for(k = 2, n + 1, D[k] *= D[k - 1]);
  round(b * 10^(29 - logint(floor(b), 10))) };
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


def ours_in_balls(degree: int) -> Callable[[], int]:
    """The answer is the digits of h_n/h_(n−1). It is read off the balls, as the peers write no text either."""

    def last_ratio() -> int:
        norms = verify.run_command("polys", law="halfnormal", degree=degree, digits=DIGITS).values.raw["norms_squared"]
        with ctx.workprec(4 * DIGITS + 64):
            return int(rounded(norms.items[-1] / norms.items[-2], DIGITS).units)

    return last_ratio


def with_mpmath(degree: int, bits: int) -> Callable[[], int]:
    import mpmath

    def last_ratio() -> int:
        with mpmath.workprec(bits):
            m = [mpmath.mpf(1), mpmath.sqrt(2 / mpmath.pi)]
            for k in range(2, 2 * degree + 1):
                m.append((k - 1) * m[k - 2])
            old = [0] * len(m)
            a, b, norms = m[1], 0, [m[0]]
            for k in range(1, degree + 1):
                new = [m[j + 2] - a * m[j + 1] - b * old[j + 2] for j in range(len(m) - 2)]
                norms.append(new[0])
                b = norms[k] / norms[k - 1]
                if k < degree:
                    a = new[1] / new[0] - m[1] / m[0]
                old, m = m, new
            list(accumulate(norms, mul))
            return int(mpmath.nint(b * 10 ** (DIGITS - len(str(int(b))))))

    return last_ratio


def least_bits(degree: int) -> int:
    """The least multiple of 16 at which floats give the digits."""
    right = ours_in_balls(degree)()
    return next(bits for bits in count(4 * degree // 16 * 16, 16) if with_mpmath(degree, bits)() == right)


def irrational() -> None:
    bits = least_bits(100)
    peers = {
        f"mpmath, {bits} bits": in_python(with_mpmath, 100, bits),
        f"PARI/GP, {bits} bits": in_pari(PARI_IN_FLOATS, f"halfnormal(100,{bits})"),
    }
    compare(f"polys, halfnormal, degree 100, {DIGITS} digits", in_python(ours_in_balls, 100), peers, "2x each peer")
    compare(f"polys, halfnormal, degree 500, {DIGITS} digits", in_python(ours_in_balls, 500), {}, "within 10 s")


def certified_recurrence() -> None:
    with TemporaryDirectory() as folder:
        path = Path(folder) / "laplace.json"
        timing = whole_command("polys", "--law", "laplace", "--degree", 400, "--certificate", path)
        alone("the command, laplace, degree 400, with a certificate (goal: 5 s)", timing)
        print(f"    {path.stat().st_size / 1e6:.1f} MB; goal: at most 10 MB")
        alone("its check", whole_command("check", path))


def densities() -> None:
    for density, support, degree in (("1/(1+x^2)", "-3,3", 100), ("exp(-x^8+x^3)", "-inf,inf", 150)):
        with TemporaryDirectory() as folder:
            path = Path(folder) / "density.json"
            options = ("--density", density, f"--support={support}", "--degree", degree, "--certificate", path)
            alone(f"the command, {density} on {support}, degree {degree}", whole_command("polys", *options))
            alone("its check (goal: 5x that, or 1 s)", whole_command("check", path))


def main() -> None:
    irrational()
    densities()
    alone("the command prop_5_1, gumbel, degree 50", whole_command("prop_5_1", "--law", "gumbel", "--degree", 50))
    certified_recurrence()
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
