"""Formulas in x and real constants, as trees. Whatever is plainly rational is an `fmpq`, and no `Formula`."""

import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

from flint import arb, ctx, fmpq

from verify import limits
from verify.errors import InputError, quoted

Expression = Any  # an `fmpq` or a `Formula`

FUNCTIONS = ("abs", "cos", "exp", "log", "sin", "sqrt")
_ARITHMETIC: dict[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "neg": operator.neg,
    "abs": abs,
}
_SUM, _PRODUCT, _SIGN, _POWER, _ATOM = range(5)
_BINDING = {"+": _SUM, "-": _SUM, "*": _PRODUCT, "/": _PRODUCT, "neg": _SIGN, "^": _POWER}
DECIDING_BITS = (128, 1024, 8192)


class UndecidedError(InputError):
    """Balls did not tell two constants apart. They may be equal."""


@dataclass(frozen=True)
class Formula:
    """`==` compares trees. For constants, `<` and the like compare values, and may raise `UndecidedError`."""

    operation: str
    operands: tuple[Expression, ...] = ()

    def __str__(self) -> str:
        if not self.operands:
            return self.operation
        if self.operation in FUNCTIONS:
            return f"{self.operation}({self.operands[0]})"
        if self.operation == "neg":
            return "-" + _bracketed(self.operands[0], _POWER)
        left, right = self.operands
        if self.operation == "^":
            return f"{_bracketed(left, _ATOM)}^{_bracketed(right, _ATOM)}"
        binding = _BINDING[self.operation]
        return _bracketed(left, binding) + self.operation + _bracketed(right, binding + 1)

    def __float__(self) -> float:
        with ctx.workprec(DECIDING_BITS[-1]):
            return float(value(self))

    def __lt__(self, other: Expression) -> bool:
        return compare(self, other) < 0

    def __le__(self, other: Expression) -> bool:
        return compare(self, other) <= 0

    def __gt__(self, other: Expression) -> bool:
        return compare(self, other) > 0

    def __ge__(self, other: Expression) -> bool:
        return compare(self, other) >= 0


X = Formula("x")
PI = Formula("pi")
INFINITY = Formula("inf")
MINUS_INFINITY = Formula("neg", (INFINITY,))


def _bracketed(part: Expression, least: int) -> str:
    if isinstance(part, Formula):
        binding = _BINDING.get(part.operation, _ATOM)
    elif part.q != 1:
        binding = _PRODUCT
    else:
        binding = _SIGN if part < 0 else _ATOM
    return str(part) if binding >= least else f"({part})"


def is_integer(part: Expression) -> bool:
    return isinstance(part, fmpq) and part.q == 1


def is_infinite(part: Expression) -> bool:
    return part in (INFINITY, MINUS_INFINITY)


def parts(whole: Expression) -> Iterator[Formula]:
    if isinstance(whole, Formula):
        yield whole
        for operand in whole.operands:
            yield from parts(operand)


def depth(whole: Expression) -> int:
    return 1 + max(map(depth, whole.operands), default=0) if isinstance(whole, Formula) else 0


def is_constant(whole: Expression) -> bool:
    return X not in parts(whole)


def rational_root(square: fmpq) -> fmpq | None:
    root = fmpq(abs(square.p).isqrt(), square.q.isqrt())
    return root if root * root == square else None


def build(operation: str, *operands: Expression) -> Expression:
    """The operation's result as a rational, if arithmetic gives one, or else as a formula."""
    if all(isinstance(operand, fmpq) for operand in operands):
        if operation in _ARITHMETIC:
            return _ARITHMETIC[operation](*operands)
        if operation == "^" and is_integer(operands[1]):
            return operands[0] ** int(operands[1])
        if operation == "sqrt" and (root := rational_root(operands[0])) is not None:
            return root
    return Formula(operation, operands)


def value(constant: Expression, x: Any = None) -> Any:
    """A rational as it is, and any other constant as a ball at the working precision. Given x, any formula."""
    if not isinstance(constant, Formula):
        return constant
    if constant == X:
        return x
    if not constant.operands:
        return {"pi": arb.pi, "inf": arb.pos_inf}[constant.operation]()
    operands = [arb(value(operand, x)) for operand in constant.operands]
    # Arb gives the zeroth power and the sine of what is not a number a value.
    if any(operand.is_nan() for operand in operands):
        return arb.nan()
    if constant.operation == "^":
        return operands[0] ** operands[1]
    if constant.operation in _ARITHMETIC:
        return _ARITHMETIC[constant.operation](*operands)
    return getattr(operands[0], constant.operation)()


def _terms(constant: Expression) -> dict[str, fmpq]:
    """The constant as a rational combination of named numbers. The empty name stands for 1."""
    if not isinstance(constant, Formula):
        return {"": fmpq(constant)} if constant else {}
    operation = constant.operation
    inner = [_terms(operand) for operand in constant.operands]
    if operation == "neg":
        return {name: -weight for name, weight in inner[0].items()}
    if operation in ("+", "-"):
        left, right = inner
        combined = {name: _ARITHMETIC[operation](left.get(name, 0), right.get(name, 0)) for name in left | right}
        return {name: weight for name, weight in combined.items() if weight}
    if operation in ("*", "/") and len(inner[1]) == 1:
        [(other, factor)] = inner[1].items()
        return {
            _joined(name, operation, other): _ARITHMETIC[operation](weight, factor) for name, weight in inner[0].items()
        }
    return {str(constant): fmpq(1)}


def _joined(name: str, operation: str, other: str) -> str:
    if not other:
        return name
    if not name and operation == "*":
        return other
    return f"({name or 1}){operation}({other})"


def signed_square(constant: Expression) -> fmpq | None:
    """c·|c|, if c is a product or quotient of rationals and their square roots."""
    if not isinstance(constant, Formula):
        return constant * abs(constant)
    if constant.operation == "sqrt" and isinstance(constant.operands[0], fmpq):
        return constant.operands[0]
    if constant.operation not in ("neg", "*", "/"):
        return None
    squares = [signed_square(operand) for operand in constant.operands]
    return None if None in squares else _ARITHMETIC[constant.operation](*squares)


def plainly_equal(left: Expression, right: Expression) -> bool:
    """Whether two constants are known to be equal. False decides nothing."""
    square = signed_square(left)
    return _terms(left) == _terms(right) or (square is not None and square == signed_square(right))


def compare(left: Expression, right: Expression) -> int:
    """The sign of left − right."""
    left, right = (fmpq(side) if isinstance(side, int) else side for side in (left, right))
    if plainly_equal(left, right):
        return 0
    for bits in DECIDING_BITS:
        with ctx.workprec(bits):
            first, second = value(left), value(right)
            if first < second:
                return -1
            if first > second:
                return 1
    raise UndecidedError(
        f"cannot decide whether {quoted(left)} is below, at or above {quoted(right)}; "
        "if they are equal, write them alike"
    )


def cancel(left: Expression, right: Expression) -> bool:
    """Whether left + right = 0 is known. False decides nothing."""
    return plainly_equal(left, build("neg", right))


def is_zero(constant: Expression) -> bool:
    """Whether that is known. False decides nothing."""
    return plainly_equal(constant, fmpq(0))


def coefficients(whole: Expression) -> list[Expression] | None:
    """Those of a polynomial in x, from the constant one up to the last that is not plainly 0. Or else None."""
    found = _expanded(whole)
    if found is None or len(found) > limits.FORMULA_DEGREE + 1:
        return None
    sizes = (len(str(coefficient)) for coefficient in found)
    if max(sizes, default=0) > limits.FORMULA_LENGTH:
        return None
    found = [coefficient if _terms(coefficient) else fmpq(0) for coefficient in found]
    while found and found[-1] == 0:
        found.pop()
    return found


def _expanded(whole: Expression) -> list[Expression] | None:
    if is_constant(whole):
        return [whole]
    if whole == X:
        return [fmpq(0), fmpq(1)]
    operation = whole.operation
    first = coefficients(whole.operands[0])
    last = whole.operands[-1]
    if first is None or operation in FUNCTIONS:
        return None
    if operation == "neg":
        return [build("neg", coefficient) for coefficient in first]
    if operation == "/":
        return [build("/", coefficient, last) for coefficient in first] if is_constant(last) else None
    if operation == "^":
        if not is_integer(last) or not 0 <= last * max(len(first) - 1, 1) <= limits.FORMULA_DEGREE:
            return None
        power: list[Expression] | None = [fmpq(1)]
        for _ in range(int(last)):
            power = power and _product(power, first)
        return power
    second = coefficients(last)
    if second is None:
        return None
    if operation == "*":
        return _product(first, second)
    return [build(operation, *pair) for pair in zip_longest(first, second, fillvalue=fmpq(0))]


def _product(first: list[Expression], second: list[Expression]) -> list[Expression] | None:
    """None if a coefficient grows too long."""
    product = [fmpq(0)] * (len(first) + len(second) - 1)
    for i, left in enumerate(first):
        for j, right in enumerate(second):
            if left != 0 and right != 0:
                term = build("*", left, right)
                product[i + j] = term if product[i + j] == 0 else build("+", product[i + j], term)
    if any(len(str(coefficient)) > limits.FORMULA_LENGTH for coefficient in product):
        return None
    return product


def parity(whole: Expression) -> int:
    """1 if the formula is known to be even in x, −1 if odd, and otherwise 0."""
    if is_constant(whole):
        return 1
    if (expanded := coefficients(whole)) is not None:
        signs = {(-1) ** power for power, coefficient in enumerate(expanded) if coefficient != 0}
        return signs.pop() if len(signs) == 1 else 0
    if whole.operation == "^" and is_integer(whole.operands[1]):
        return parity(whole.operands[0]) ** (2 - int(whole.operands[1]) % 2)
    inner = [parity(operand) for operand in whole.operands]
    if whole.operation in ("*", "/"):
        return inner[0] * inner[1]
    if whole.operation in ("+", "-", "neg", "sin"):
        return inner[0] if inner[0] == inner[-1] else 0
    if whole.operation in ("abs", "cos"):
        return abs(inner[0])
    return int(set(inner) == {1})
