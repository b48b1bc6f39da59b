"""Identities and inequalities in symbols. A test that fails proves nothing, and leaves its claim undecided.

Only SymPy's expression trees are used. Its `Poly` multiplies through FLINT, whose product of polynomials can be wrong.
"""

from typing import Any

import sympy
from sympy import Rational as Rational
from sympy import exp as exp
from sympy import factorial as factorial
from sympy import log as log
from sympy import sqrt as sqrt


def positive(names: str) -> Any:
    return sympy.symbols(names, positive=True)


def nonnegative(names: str) -> Any:
    return sympy.symbols(names, nonnegative=True)


def real(names: str) -> Any:
    return sympy.symbols(names, real=True)


def _over_one_denominator(expression: Any) -> tuple[Any, Any]:
    numerator, denominator = sympy.expand(expression).as_numer_denom()
    return sympy.expand(numerator), denominator


def equal(left: Any, right: Any) -> bool:
    """
    >>> x = positive("x")
    >>> equal(log(2 * x), log(2) + log(x)), equal(x, x + 1)
    (True, False)
    """
    numerator, _ = _over_one_denominator(left - right)
    return numerator == 0


def at_most(left: Any, right: Any) -> bool:
    """Whether right − left expands into nonnegative terms over a positive denominator.

    Write a constraint into the symbols: k ≥ 1 as k = 1 + a with a ≥ 0.
    """
    numerator, denominator = _over_one_denominator(right - left)
    return bool(denominator.is_positive) and all(term.is_nonnegative for term in sympy.Add.make_args(numerator))


def tends_to_zero(expression: Any, variable: Any) -> bool:
    """As the variable tends to infinity."""
    return sympy.limit(expression, variable, sympy.oo) == 0
