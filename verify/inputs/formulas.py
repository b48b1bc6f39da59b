"""Reading a formula, by recursive descent. No text is ever run.

sum     = product {("+" | "-") product}
product = signed {("*" | "/") signed}
signed  = ("+" | "-") signed | atom [("^" | "**") signed]
atom    = number | "x" | "pi" | "e" | function "(" sum ")" | "(" sum ")"
"""

import re
from typing import NoReturn

from flint import arb, ctx, fmpq

from verify import limits
from verify.errors import InputError, quoted
from verify.exact.rationals import rational
from verify.inputs.numbers import is_number, parse_number
from verify.maths.laws import formulas
from verify.maths.laws.formulas import Expression, Formula

_TOKEN = re.compile(r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[+-]?[0-9]+)?|[a-z_]\w*|\*\*|\S")
_SPELLINGS = {"**": "^", "\N{MINUS SIGN}": "-", "π": "pi", "ln": "log"}
_NAMES = {"x": formulas.X, "pi": formulas.PI, "e": Formula("exp", (fmpq(1),))}


def parse_formula(text: str) -> Expression:
    """
    >>> print(parse_formula("EXP(-x**2 / 0.5)"))
    exp(-x^2/(1/2))
    """
    return _Parser(text, "a formula in x").whole()


def parse_constant(text: str, *, infinite: bool = False) -> Expression:
    """A real number. If `infinite`, it may be inf or -inf.

    >>> print(parse_constant("-sqrt(9/4)"), parse_constant("pi / 2"))
    -3/2 pi/2
    """
    if is_number(text) or not text.strip():
        return rational(parse_number(text))
    if infinite and (match := re.fullmatch(r"([-+−]?)\s*(?:inf|infinity|∞)", text.strip().lower())):
        return formulas.INFINITY if match[1] in ("", "+") else formulas.MINUS_INFINITY
    parser = _Parser(text, "an integer, a fraction, a decimal or an expression such as sqrt(3)")
    constant = parser.whole()
    if not formulas.is_constant(constant):
        parser.refuse("only a density may depend on x")
    return constant


def without_cancelling(formula: Expression) -> Expression:
    """The formula with each polynomial sum multiplied out in which irrational terms cancel.

    The checker holds such terms as balls, and would not see that a coefficient is exactly zero.

    >>> print(without_cancelling(parse_formula("sqrt(x + pi - pi) * (x - pi)")))
    sqrt(1*x^1)*(x-pi)
    """
    if not isinstance(formula, Formula):
        return formula
    operands = tuple(map(without_cancelling, formula.operands))
    if operands != formula.operands:
        return without_cancelling(parse_formula(str(Formula(formula.operation, operands))))
    if formula.operation not in ("+", "-") or not any(map(formulas.is_constant, formulas.parts(formula))):
        return formula
    expanded = formulas.coefficients(formula)
    unsigned = formulas.coefficients(_unsigned(formula))
    if expanded is None or unsigned is None or _powers(expanded) == _powers(unsigned):
        return formula
    terms = [f"({expanded[power]})*x^{power}" for power in _powers(expanded)]
    return parse_formula("+".join(terms) or "0")


def _powers(coefficients: list[Expression]) -> list[int]:
    return [power for power, coefficient in enumerate(coefficients) if coefficient != 0]


def _unsigned(formula: Expression) -> Expression:
    """A polynomial with the same terms, of which none cancel."""
    if formulas.is_constant(formula) and not (isinstance(formula, Formula) and formula.operation in ("+", "-")):
        return fmpq(0 if formula == 0 else 1)
    if formula.operation == "^":
        return Formula("^", (_unsigned(formula.operands[0]), formula.operands[1]))
    operands = tuple(map(_unsigned, formula.operands))
    if formula.operation == "neg":
        return operands[0]
    return Formula("+" if formula.operation == "-" else formula.operation, operands)


class _Parser:
    def __init__(self, text: str, expected: str) -> None:
        limits.require_at_most(len(text), limits.FORMULA_LENGTH, "the length of a formula")
        self.text = text
        self.expected = expected
        # The next token is the last, and the empty one marks the end.
        self.tokens = ["", *(_SPELLINGS.get(token, token) for token in reversed(_TOKEN.findall(text.lower())))]
        self.nesting = 0

    def refuse(self, cause: str) -> NoReturn:
        raise InputError(f"{quoted(self.text.strip())} is not {self.expected}: {cause}")

    def whole(self) -> Expression:
        whole = self._sum()
        self._expect("")
        limits.require_at_most(
            len(str(whole)), limits.FORMULA_LENGTH, "the length of a formula with its numbers in full"
        )
        return whole

    def _expect(self, wanted: str) -> None:
        found = self.tokens.pop()
        if found == wanted:
            return
        if not found:
            self.refuse(f"{wanted!r} is missing at the end")
        if wanted == "(":
            self.refuse("a function's argument goes in brackets")
        hint = "; a product needs *" if found == "(" or found[0].isalnum() else ""
        self.refuse(f"{quoted(found)} is out of place{hint}")

    def _sum(self) -> Expression:
        total = self._product()
        while self.tokens[-1] in ("+", "-"):
            total = self._build(self.tokens.pop(), total, self._product())
        return total

    def _product(self) -> Expression:
        product = self._signed()
        while self.tokens[-1] in ("*", "/"):
            product = self._build(self.tokens.pop(), product, self._signed())
        return product

    def _signed(self) -> Expression:
        # One level of a tree is written with at most a sign or a power, and a bracket.
        self.nesting += 1
        limits.require_at_most(self.nesting // 2 - 1, limits.FORMULA_DEPTH, "the depth of a formula")
        if self.tokens[-1] in ("+", "-"):
            sign = self.tokens.pop()
            found = self._signed()
            if sign == "-":
                found = self._build("neg", found)
        else:
            found = self._atom()
            if self.tokens[-1] == "^":
                found = self._build(self.tokens.pop(), found, self._signed())
        self.nesting -= 1
        return found

    def _atom(self) -> Expression:
        token = self.tokens.pop()
        if token in _NAMES:
            return _NAMES[token]
        if is_number(token):
            return rational(parse_number(token))
        if token in formulas.FUNCTIONS:
            self._expect("(")
            return self._build(token, self._bracket())
        if token.isidentifier():
            self.refuse(f"{quoted(token)} is unknown; the names are {', '.join([*_NAMES, *formulas.FUNCTIONS])}")
        if token != "(":
            self.refuse(f"{quoted(token)} is out of place" if token else "it ends too early")
        return self._bracket()

    def _bracket(self) -> Expression:
        inside = self._sum()
        self._expect(")")
        return inside

    def _build(self, operation: str, *operands: Expression) -> Expression:
        first, last = operands[0], operands[-1]
        if operation == "^" and first == _NAMES["e"]:
            return self._build("exp", last)
        if operation == "^" and isinstance(last, fmpq):
            limits.require_at_most(int(abs(last).ceil()), limits.FORMULA_EXPONENT, "an exponent")
            if isinstance(first, fmpq):
                limits.require_at_most(
                    first.height_bits() * int(abs(last)) // 3, limits.NUMBER_DIGITS, "a power's length"
                )
                if first == 0 and last < 0:
                    self.refuse("it divides by zero")
        if operation == "/" and last == 0:
            self.refuse("it divides by zero")
        built = formulas.build(operation, *operands)
        limits.require_at_most(formulas.depth(built), limits.FORMULA_DEPTH, "the depth of a formula")
        if isinstance(built, fmpq):
            limits.require_at_most(built.height_bits() // 3, limits.NUMBER_DIGITS, "the length of a number")
        elif formulas.is_constant(built):
            self._require_real(built)
        return built

    def _require_real(self, constant: Formula) -> None:
        for bits in formulas.DECIDING_BITS:
            with ctx.workprec(bits):
                if abs(formulas.value(constant)) < arb(10) ** limits.DECIMAL_EXPONENT:
                    return
        self.refuse(f"{quoted(constant)} cannot be shown to be a real number below 10^{limits.DECIMAL_EXPONENT}")
