"""Deciding one constant of Proposition 4.7. The peers get the dense matrix G − cW ready made; verify builds its own."""

from collections.abc import Callable
from math import factorial, prod

from flint import fmpz_mat

import verify
from benchmarks.harness import alone, compare, in_pari, in_python, whole_command
from verify.maths import tensors

DIM, ORDER, CONSTANT = 8, 4, 24


def dense_matrix() -> list[list[int]]:
    """For the exponential law, whose moments are n!."""
    counts = {alpha: tensors.multinomial(alpha) for alpha in tensors.exponents(DIM, ORDER)}
    rows = []
    for i, (alpha, count) in enumerate(counts.items()):
        row = [count * other * prod(factorial(a + b) for a, b in zip(alpha, beta)) for beta, other in counts.items()]
        row[i] -= CONSTANT * count
        rows.append(row)
    return rows


def ours() -> Callable[[], int]:
    """The whole API call, which also finds the sharp constant."""
    return lambda: int(verify.prop_4_7(law="exponential", dim=DIM, order=ORDER, constant=CONSTANT).verdict == "proved")


def alternates(coefficients: list[int]) -> int:
    """A symmetric matrix is semidefinite when its characteristic polynomial, from the top, alternates in sign."""
    return int(all((-1) ** k * coefficient >= 0 for k, coefficient in enumerate(coefficients)))


def flint_charpoly() -> Callable[[], int]:
    matrix = fmpz_mat(dense_matrix())
    return lambda: alternates(matrix.charpoly().coeffs()[::-1])


def flint_elimination() -> Callable[[], int]:
    """The leading minors of the block on the pivot columns, by fraction-free elimination."""
    rows = dense_matrix()

    def decide() -> int:
        echelon, _, rank = fmpz_mat(rows).rref()
        pivots = [next(j for j, entry in enumerate(row) if entry) for row in echelon.tolist()[:rank]]
        permutation, _, _, upper = fmpz_mat([[rows[i][j] for j in pivots] for i in pivots]).fflu()
        return int(permutation.is_one() and all(upper[i, i] > 0 for i in range(rank)))

    return decide


def with_sympy() -> Callable[[], int]:
    from sympy import ZZ
    from sympy.polys.matrices import DomainMatrix

    matrix = DomainMatrix.from_list(dense_matrix(), ZZ)
    return lambda: alternates(matrix.charpoly())


def with_law(law: str) -> Callable[[], str]:
    return lambda: str(verify.prop_4_7(law=law, dim=1000, order=6).verdict)


def irrational() -> None:
    rational = in_python(with_law, "exponential")
    alone("prop_4_7, exponential, d=1000, order 6", rational)
    for law in ("halfnormal", "weibull(2)", "gumbel"):
        timing = in_python(with_law, law)
        alone(f"prop_4_7, {law}, d=1000, order 6", timing)
        print(f"    {timing.seconds / rational.seconds:.1f}x the time of the rational law; goal: at most 3x")
    timing = whole_command("prop_4_7", "--law", "halfnormal", "--dim", 30, "--order", 6, "--digits", 1000)
    alone("the command, halfnormal, d=30, order 6, 1,000 digits", timing)


def high_orders() -> None:
    for law, order, seconds in (
        ("exponential", 12, 5),
        ("uniform(0,1)", 12, 8),
        ("exponential", 14, 60),
        ("uniform(0,1)", 14, 60),
    ):
        timing = whole_command("prop_4_7", "--law", law, "--dim", 1000, "--order", order)
        alone(f"the command, {law}, d=1000, order {order} (goal: {seconds} s)", timing)


def main() -> None:
    irrational()
    high_orders()
    peers = {
        "python-flint, charpoly": in_python(flint_charpoly),
        "python-flint, fflu": in_python(flint_elimination),
        "PARI/GP, qfsign": in_pari(f"A=Mat(apply(Col,{dense_matrix()}));", "qfsign(A)[2]==0"),
        "SymPy, charpoly": in_python(with_sympy),
    }
    compare(f"deciding c={CONSTANT}, exponential, d={DIM}, order {ORDER}", in_python(ours), peers, "300x the best peer")
    for dim, order in ((10, 4), (1000, 4), (1000, 6), (100_000, 6), (1000, 10)):
        timing = whole_command("prop_4_7", "--law", "exponential", "--dim", dim, "--order", order)
        alone(f"the command, exponential, d={dim}, order {order}", timing)
