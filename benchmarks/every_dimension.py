"""Proposition 4.7 for every dimension at once. No peer answers this question."""

from collections.abc import Callable

import verify
from benchmarks.harness import alone, in_python, whole_command

# Symmetric, not centred, centred and skew, and irrational.
LAWS = ("uniform", "exponential", "triangular(-2,1,1)", "weibull(2)", "triangular(-2*sqrt(2),sqrt(2),sqrt(2))")


def proof(law: str, order: int) -> Callable[[], str]:
    return lambda: str(verify.prop_4_7(law=law, dim="all", order=order, certificate=True).verdict)


def refutation(law: str, order: int) -> Callable[[], str]:
    """A constant just above the infimum fails only in a high dimension."""
    constant = verify.prop_4_7(law=law, dim="all", order=order).exact("sharp_upper") * (10**9 + 1) / 10**9
    return lambda: str(verify.prop_4_7(law=law, dim="all", order=order, constant=constant).verdict)


def main() -> None:
    for law in LAWS:
        for order in (4, 6):
            alone(f"every d, {law}, order {order}, with a certificate", in_python(proof, law, order))
        alone(f"refuting 1.000000001 times the infimum, {law}, order 6", in_python(refutation, law, 6))
    print("    goal: under 5 s each", flush=True)
    table = whole_command("prop_4_7", "--law", "exponential", "--dim", "1..20", "--order", 4)
    alone("the command, a table of d=1..20, exponential, order 4", table)
    table = whole_command("prop_4_7", "--law", "uniform(0,1)", "--dim", "1..1000", "--order", 6)
    alone("the command, a table of d=1..1000, uniform(0,1), order 6", table)
    alone("every d, triangular(-3,1,2), order 12, with a certificate", in_python(proof, "triangular(-3,1,2)", 12))
