"""Proving by bisection that a formula is a density on a bounded interval: real, nonnegative and integrable."""

from collections import deque

from flint import acb, ctx, fmpq

from verify.errors import InputError, quoted
from verify.maths.laws import ends, formulas
from verify.maths.laws.ends import Distances, Side
from verify.maths.laws.formulas import Expression, Formula, is_integer

_BITS = 512
_CELLS = 4_000
# Distances from an end, as shares of the side.
_NARROWEST = fmpq(1, 2**128)
_NEAREST = fmpq(1, 2**50_000)
_AT_THE_END = fmpq(1, 2**12)


def as_density(formula: Expression, low: Expression, high: Expression) -> Expression:
    """The formula, with abs(…) around each part whose sign is proved everywhere but at an end. Or else a refusal."""
    with ctx.workprec(_BITS):
        sides = ends.sides(low, high)
        checked = _nonnegative(_real(formula, sides), sides)
        for side in sides:
            _require_integrable(checked, side)
    return checked


def _real(formula: Expression, sides: list[Side]) -> Expression:
    if formulas.is_constant(formula) or formula == formulas.X:
        return formula
    operands = [_real(operand, sides) for operand in formula.operands]
    if formula.operation in ("sqrt", "log") or (formula.operation == "^" and not is_integer(operands[1])):
        operands[0] = _nonnegative(operands[0], sides)
    return Formula(formula.operation, tuple(operands))


def _nonnegative(formula: Expression, sides: list[Side]) -> Expression:
    open_cells = [(side, _open_cells(formula, side)) for side in sides]
    for side, cells in open_cells:
        for near, far in cells:
            if not side.factored(formula).rest(_cell(side, near, far)).is_finite():
                raise InputError(
                    f"{quoted(formula)} cannot be bounded near {_place(side, near)}, so it may not be integrable"
                )
        if cells and (farthest := max(far for _, far in cells)) > _AT_THE_END:
            raise InputError(
                f"{quoted(formula)} cannot be proved nonnegative near {_place(side, farthest)}; "
                "if it is, put abs(…) around it"
            )
    return Formula("abs", (formula,)) if any(cells for _, cells in open_cells) else formula


def _cell(side: Side, near: fmpq, far: fmpq) -> Distances:
    log = (side.width * far).log()
    return Distances(acb(log), from_zero=True) if near == 0 else Distances(acb(log.union((side.width * near).log())))


def _place(side: Side, share: fmpq) -> str:
    return f"x = {(side.end + side.direction * side.width * share).mid().str(6, radius=False)}"


def _open_cells(formula: Expression, side: Side) -> list[tuple[fmpq, fmpq]]:
    """Where bisection does not show that it is bounded, after its power of t, and nonnegative."""
    rest = side.factored(formula).rest
    if rest(_cell(side, fmpq(0), _NEAREST)).real < 0:
        raise InputError(f"{quoted(formula)} is negative beside {_place(side, fmpq(0))}, so the formula is no density")
    cells = deque([(fmpq(0), fmpq(1))])
    for _ in range(_CELLS):
        if not cells or cells[0][1] - cells[0][0] < _NARROWEST:
            break
        near, far = cells.popleft()
        cell = _cell(side, near, far)
        if rest(cell).is_finite() and _has_no_minus(formula, side, cell):
            continue
        middle = (near + far) / 2
        if rest(_cell(side, middle, middle)).real < 0:
            raise InputError(f"{quoted(formula)} is negative at {_place(side, middle)}, so the formula is no density")
        cells += [(near, middle), (middle, far)]
    return list(cells)


def _has_no_minus(formula: Expression, side: Side, cell: Distances) -> bool:
    """For a formula that is known to be real."""
    if isinstance(formula, Formula):
        operation, operands = formula.operation, formula.operands
        if operation in ("abs", "exp", "sqrt") or _is_raised_wave(formula):
            return True
        if operation == "^":
            odd = is_integer(operands[1]) and operands[1].p % 2 == 1
            return not odd or _has_no_minus(operands[0], side, cell)
        if operation in ("+", "*", "/") and all(_has_no_minus(operand, side, cell) for operand in operands):
            return True
    return side.factored(formula).rest(cell).real >= 0


def _is_raised_wave(formula: Formula) -> bool:
    """c ± cos(…) or c ± sin(…) with a rational c ≥ 1. Where it touches 0, no ball shows its sign."""
    if formula.operation not in ("+", "-"):
        return False
    level, wave = formula.operands
    if formula.operation == "+" and isinstance(wave, fmpq):
        level, wave = wave, level
    is_wave = isinstance(wave, Formula) and wave.operation in ("cos", "sin")
    return is_wave and isinstance(level, fmpq) and level >= 1


def _require_integrable(formula: Expression, side: Side) -> None:
    exponent, rest = side.factored(formula)
    if exponent > -1:
        return
    diverges = rest(_cell(side, fmpq(0), _NEAREST)).real > 0
    verdict = "is not integrable" if diverges else "cannot be proved integrable"
    raise InputError(f"{quoted(formula)} {verdict} at {_place(side, fmpq(0))}")
