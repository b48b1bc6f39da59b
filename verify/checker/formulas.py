"""Formulas in x. Python's parser gives the tree, which is only read and never run."""

import ast
import operator
import re
from collections.abc import Callable
from math import prod
from typing import Any

from flint import arb, fmpq

from . import limits
from .fields import Json, RejectedError, rational, require

Tree = Any  # a rational, or a tuple of an operation's name and its operands
Real = Any  # a rational, or a ball

X = ("x",)
ARITHMETIC: dict[str, Callable[..., Real]] = {
    "Add": operator.add,
    "Sub": operator.sub,
    "Mult": operator.mul,
    "Div": operator.truediv,
    "USub": operator.neg,
}
ON_BALLS: dict[str, Callable[..., Real]] = ARITHMETIC | {"Pow": operator.pow, "abs": abs, "pi": arb.pi, "x": arb.nan}
FUNCTIONS = ("abs", "cos", "exp", "log", "sin", "sqrt")


def parse(text: Json) -> Tree:
    require(isinstance(text, str), "a formula is a string")
    if re.fullmatch("-?[0-9]+(/[0-9]+)?", text):
        return rational(text)
    require(len(text) <= limits.FORMULA_LENGTH, "a formula is too long")
    require(
        bool(re.fullmatch(r"[-+*/^()a-z0-9]+", text)) and not re.search("[0-9][a-z]", text), "a formula is malformed"
    )
    try:
        return _tree(ast.parse(text.replace("^", "**"), mode="eval").body, limits.FORMULA_DEPTH)
    except (SyntaxError, RecursionError, MemoryError, ZeroDivisionError):
        raise RejectedError("a formula is malformed") from None


def _tree(node: ast.expr, depth: int) -> Tree:
    require(depth >= 0, "a formula is too deep")
    match node:
        case ast.Constant(int(number)):
            return fmpq(number)
        case ast.Name("x" | "pi" as name):
            return (name,)
        case ast.Call(ast.Name(name), [inside], []) if name in FUNCTIONS:
            return (name, _tree(inside, depth - 1))
        case ast.UnaryOp(ast.USub(), inside):
            name, operands = "USub", [_tree(inside, depth - 1)]
        case ast.BinOp(left, sign, right) if type(sign).__name__ in ON_BALLS:
            name, operands = type(sign).__name__, [_tree(left, depth - 1), _tree(right, depth - 1)]
        case _:
            raise SyntaxError
    return folded(name, *operands)


def folded(name: str, *operands: Tree) -> Tree:
    if name in ARITHMETIC and all(isinstance(operand, fmpq) for operand in operands):
        return ARITHMETIC[name](*operands)
    return (name, *operands)


def value(tree: Tree) -> Real:
    """A constant at the working precision. What depends on x, or is not real, gives a ball that is not finite."""
    if isinstance(tree, fmpq):
        return tree
    name, *operands = tree
    balls = [arb(value(operand)) for operand in operands]
    if not all(ball.is_finite() for ball in balls):
        return arb.nan()
    return (ON_BALLS.get(name) or getattr(arb, name))(*balls)


def power(base: Real, n: int) -> Real:
    """Arb's own power of a real ball is not finite if its midpoint is 0."""
    return prod([base] * n) if isinstance(base, arb) and base.contains(0) else base**n


def end(text: Json) -> Real:
    """An end of an interval, which may be infinite."""
    return arb(text) if text in ("inf", "-inf") else constant(text)


def constant(text: Json) -> Real:
    found = value(parse(text))
    require(arb(found).is_finite(), "a constant is not shown to be a real number")
    return found


def signed_square(tree: Tree) -> fmpq | None:
    """c·|c|, if c is a product or quotient of rationals and their square roots."""
    match tree:
        case fmpq():
            return tree * abs(tree)
        case ("sqrt", fmpq() as square):
            return square
        case ("USub" | "Mult" | "Div" as name, *operands):
            squares = [signed_square(operand) for operand in operands]
            return None if None in squares else ARITHMETIC[name](*squares)
    return None
