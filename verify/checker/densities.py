"""The moments of a density that is given by a formula. proofs/laws.md has the argument."""

from collections.abc import Callable
from functools import cache, partial, reduce
from itertools import pairwise, zip_longest
from typing import Any, NamedTuple

from flint import acb, arb, ctx, fmpq

from . import formulas, limits, quadrature
from .fields import Json, require
from .formulas import Real, Tree, X, power

NAN = acb(arb.nan(), arb.nan())
SLACK = fmpq(1, 64)
NARROW = fmpq(1, 2**40)


class Near(NamedTuple):
    """The distances t from an end that have their logarithms in `log`; and if `from_zero`, all below those."""

    log: acb
    from_zero: bool = False
    analytic: bool = False

    def power(self, exponent: Real) -> acb:
        raised = (self.log * exponent).exp()
        if exponent == 0 or not self.from_zero:
            return raised
        return acb(raised.real.union(0)) if exponent > 0 else NAN


Side = Callable[[Tree], list[Real] | None]  # a tree as a polynomial in t, if it is one


def moments(density: Json, support: Json, top: int) -> tuple[list[Real], str]:
    require(isinstance(support, str) and support.count(",") == 1, "a support is a string LOW,HIGH")
    tree = formulas.parse(density)
    with ctx.workprec(max(ctx.prec, limits.DECIDING_BITS)):
        low, high = map(formulas.end, support.split(","))
    require(low < high, "the support is empty")
    route = _bounded if arb(low).is_finite() and arb(high).is_finite() else _unbounded
    integrals = route(tree, low, high, top)
    require(not integrals[0] <= 0, "the density has no mass")
    described = f"the law with a density proportional to {density} on ({support})"
    return [integral / integrals[0] for integral in integrals[: top + 1]], described


def _is_constant(tree: Tree) -> bool:
    return isinstance(tree, fmpq) or (tree != X and all(map(_is_constant, tree[1:])))


def _is_whole(tree: Tree) -> bool:
    return isinstance(tree, fmpq) and tree.q == 1


def _at(polynomial: list[Real], point: Any) -> Any:
    return reduce(lambda total, coefficient: total * point + coefficient, reversed(polynomial), 0 * point)


def _centred(polynomial: list[Real], point: acb) -> acb:
    """The same, by Taylor's formula at the ball's centre, where large terms cancel."""
    taylor = [acb(coefficient) for coefficient in polynomial]
    for done in range(len(taylor)):
        for k in range(len(taylor) - 2, done - 1, -1):
            taylor[k] += point.mid() * taylor[k + 1]
    return _at(taylor, point - point.mid())


def _polynomial(x: list[Real], tree: Tree) -> list[Real] | None:
    """The coefficients that the tree has when x is this polynomial."""
    if tree == X or _is_constant(tree):
        return x if tree == X else [formulas.value(tree)]
    name, *operands = tree
    parts: list[Any] = [_polynomial(x, operand) for operand in operands]
    if None in parts:
        return None
    if name in ("Add", "Sub", "USub"):
        return [formulas.ARITHMETIC[name](*entries) for entries in zip_longest(*parts, fillvalue=fmpq(0))]
    if name == "Div" and _is_constant(operands[1]) and abs(parts[1][0]) > 0:
        return [entry / parts[1][0] for entry in parts[0]]
    if name == "Pow" and _is_whole(operands[1]) and 0 <= operands[1] <= limits.FORMULA_DEGREE:
        parts = [parts[0]] * int(operands[1])
    elif name != "Mult":
        return None
    product = [fmpq(1)]
    for part in parts:
        size = len(product) + len(part) - 1
        bits = max(entry.height_bits() if isinstance(entry, fmpq) else 0 for entry in product)
        if size > limits.FORMULA_DEGREE + 1 or bits > limits.MOMENT_BITS // limits.FORMULA_DEGREE:
            return None
        product = [sum(a * part[k - i] for i, a in enumerate(product) if 0 <= k - i < len(part)) for k in range(size)]
    return product


def _split(tree: Tree) -> tuple[Tree, Tree]:
    """(Q, P), where the tree is a positive constant times Q·exp(P)."""
    if _is_constant(tree):
        return fmpq(1) if formulas.value(tree) > 0 else tree, fmpq(0)
    name, *operands = tree
    if name not in ("Mult", "Div"):
        return (fmpq(1), operands[0]) if name == "exp" else (tree, fmpq(0))
    factors, exponents = zip(*map(_split, operands))
    require(factors[1] != 0, "a factor or a divisor is 0")
    return formulas.folded(name, *factors), formulas.folded("Add" if name == "Mult" else "Sub", *exponents)


def _trimmed(tree: Tree) -> list[Real]:
    """The coefficients in x, up to the last that is not 0."""
    c = _polynomial([fmpq(0), fmpq(1)], tree) or []
    require(all(arb(entry).is_finite() for entry in c), "a coefficient is not shown to be a real number")
    size = max((k for k, entry in enumerate(c, 1) if not arb(entry).is_zero()), default=0)
    return c[:size]


def _unbounded(tree: Tree, low: Real, high: Real, top: int) -> list[Real]:
    factor, exponent = _split(tree)
    q = _trimmed(factor)
    rays = [sign for sign, end in ((-1, low), (1, high)) if not arb(end).is_finite()]
    start = fmpq(0) if len(rays) == 2 else low if rays == [1] else high
    require(bool(q) and abs(q[-1]) > 0, "the density is not shown to be a polynomial times an exponential")
    # Cauchy's bound: from here on Q has no root, and so keeps its sign.
    reach = fmpq(arb(sum(map(abs, q)) / abs(q[-1]) + abs(start) + 1).upper().ceil().unique_fmpz())
    _require_density_between(factor, -reach if -1 in rays else low, reach if 1 in rays else high)
    plain = _of_exponential(_trimmed(exponent), start, rays, top + len(q) - 1)
    return [sum(a * plain[k] for k, a in enumerate(q, n)) for n in range(top + 1)]


def _of_exponential(c: list[Real], start: Real, rays: list[int], top: int) -> list[Real]:
    """∫ x^n·exp(P) up to a common factor, from the coefficients of P."""
    degree = len(c) - 1
    require(degree > 0 and all(c[degree] * sign**degree < 0 for sign in rays), "the density is not shown to fall")
    c = [-_at([0, *c[1:]], start), *c[1:]]

    def ray(sign: int) -> list[arb]:
        def integrand(y: acb, _analytic: bool) -> tuple[acb, acb]:
            x = sign * y
            return x, (_centred(c, x) if x.rad() > NARROW else _at(c, x)).exp()

        last = degree - 2
        reach = (abs(arb(start)) + 1).upper()
        while True:
            # Beyond `reach` the logarithm of each integrand falls at least at this rate.
            fall = degree * abs(c[-1]) - (last + _at([k * abs(c[k]) for k in range(degree)], reach)) / reach**degree
            tail = _at(c, sign * reach).exp() / fall
            if fall > 0 and reach**last * tail < arb(2) ** -ctx.prec:
                break
            reach *= 2
            require(reach < arb(2) ** limits.DECIDING_BITS, "the tail is too long")
        bodies = quadrature.integrals(integrand, arb(sign * start), reach, last, ctx.prec)
        return [body + arb(0, (reach**n * tail).upper()) for n, body in enumerate(bodies)]

    # A normal law's mass cancels, and the first integrals give the others by parts.
    found = [fmpq(1)] * (degree - 1) if degree == len(rays) else [*map(sum, zip(*map(ray, rays)))]
    for n in range(top + 1):
        known = sum(k * c[k] * found[n + k - 1] for k in range(1, degree)) + (n and n * found[n - 1])
        found.append((-sum(rays) * power(start, n) - known) / (degree * c[-1]))
    return found


def _factored(side: Side, tree: Tree, t: Near) -> tuple[fmpq, acb]:
    """α and a ball around g, where the tree is t^α·g. α does not depend on t."""
    if (isinstance(tree, fmpq) or tree[0] in ("x", "Add", "Sub") or _is_constant(tree)) and (polynomial := side(tree)):
        zeros = next((k for k, entry in enumerate(polynomial) if not arb(entry).is_zero()), 0)
        return fmpq(zeros), _at(polynomial[zeros:], t.power(1))
    name, *operands = ("Pow", tree[1], fmpq(1, 2)) if tree[0] == "sqrt" else tree
    if name == "Pow" and not _is_constant(operands[1]):
        return _factored(side, ("exp", ("Mult", operands[1], ("log", operands[0]))), t)
    parts = [_factored(side, operand, t) for operand in operands]
    (a, g), (b, h) = parts[0], parts[-1]
    if name in ("Mult", "Div"):
        exponent, rest = (a + b, g * h) if name == "Mult" else (a - b, g / h)
    elif name in formulas.ARITHMETIC:
        exponent = min(a, b)
        rest = formulas.ARITHMETIC[name](*(t.power(own - exponent) * ball for own, ball in parts))
    elif name == "Pow":
        exponent, rest = _power(a, g, formulas.value(operands[1]), t)
    else:
        exponent, rest = _function(name, a, g, t)
    return exponent, rest if g.is_finite() and h.is_finite() else NAN


def _power(a: fmpq, g: acb, p: Real, t: Near) -> tuple[fmpq, acb]:
    require(abs(p) < 2**64, "an exponent is too large, or not real")
    if _is_whole(p):
        return a * p, g ** int(p)
    exact = a * p if a else a
    kept = exact if isinstance(exact, fmpq) else ((exact / SLACK).lower().floor().unique_fmpz() - 1) * SLACK
    at_zero = g.contains(0) and p > 0 and not t.analytic
    raised = acb((g.abs_upper() ** p).union(0)) if at_zero else g.pow(acb(p), analytic=t.analytic)
    return kept, raised * t.power(exact - kept)


def _function(name: str, a: fmpq, g: acb, t: Near) -> tuple[fmpq, acb]:
    if name == "abs":
        return a, g.real_abs(analytic=t.analytic)
    if name == "log":
        damped = arb(0, 1) * (1 + t.power(2 * SLACK)) / SLACK if t.from_zero else t.power(SLACK) * t.log
        log = g.log(analytic=t.analytic)
        return (-SLACK, a * damped + t.power(SLACK) * log) if a else (a, log)
    whole = g * t.power(a)
    if name == "sin" and a > 0:
        return a, g * whole.sinc()
    if name == "exp" and a < 0 and t.from_zero and g.real < 0:
        return fmpq(0), acb(arb(0).union(1))
    return fmpq(0), getattr(whole, name)() if whole.is_finite() else NAN


def _is_real(side: Side, tree: Tree, t: Near) -> bool:
    if _is_constant(tree):
        return arb(formulas.value(tree)).is_finite()
    name, *operands = tree
    rooted = name in ("sqrt", "log") or (name == "Pow" and not _is_whole(operands[1]))
    return all(_is_real(side, operand, t) for operand in operands) and (not rooted or _no_minus(side, operands[0], t))


def _no_minus(side: Side, tree: Tree, t: Near) -> bool:
    """For a tree that is real."""
    match tree:
        case ("abs" | "exp" | "sqrt", _):
            return True
        case ("Add" | "Sub", fmpq() as c, ("cos" | "sin", _)) | ("Add", ("cos" | "sin", _), fmpq() as c) if c >= 1:
            return True
        case ("Pow", base, p):
            return not (_is_whole(p) and p.p % 2) or _no_minus(side, base, t)
        case ("Add" | "Mult" | "Div", left, right) if _no_minus(side, left, t) and _no_minus(side, right, t):
            return True
    return _factored(side, tree, t)[1].real >= 0


def _require_density(side: Side, tree: Tree, width: arb) -> None:
    cells = [(fmpq(0), fmpq(1))]
    for near, far in cells:
        log = (width * far).log()
        t = Near(acb(log.union((width * near).log()))) if near else Near(acb(log), from_zero=True)
        exponent, rest = _factored(side, tree, t)
        require(exponent > -1, "the density is not shown to be integrable")
        if not (rest.is_finite() and _is_real(side, tree, t) and _no_minus(side, tree, t)):
            require(len(cells) < limits.DENSITY_CELLS, "the density is not shown to be nonnegative and integrable")
            cells += [(near, (near + far) / 2), ((near + far) / 2, far)]


def _side_integrals(x: list[Real], tree: Tree, width: arb, top: int) -> list[arb]:
    """Over 0 < t ≤ width, in s = log(width/t). What lies beyond the last s is bounded by t^α alone."""
    side = cache(partial(_polynomial, x))
    log = acb(width.log())
    decay = _factored(side, tree, Near(log))[0] + 1
    last = (ctx.prec / min(decay, fmpq(1))).ceil()

    def integrand(s: acb, analytic: bool) -> tuple[acb, acb]:
        t = Near(log - s, analytic=analytic)
        return x[0] + x[1] * t.power(1), t.power(decay) * _factored(side, tree, t)[1]

    sliver = Near(log - last, from_zero=True)
    mass = _factored(side, tree, sliver)[1] * (sliver.log * decay).exp() / decay
    slivers = quadrature.sums([(_at(x, sliver.power(1)).real, mass.real)], top)
    return [*map(sum, zip(quadrature.integrals(integrand, arb(0), arb(last), top, ctx.prec), slivers))]


def _halves(low: Real, high: Real) -> list[tuple[list[Real], Real]]:
    """Each has x as a polynomial in t, and the length of its piece."""
    pieces = pairwise([low, fmpq(0), high] if low < 0 < high else [low, high])
    return [(x, right - left) for left, right in pieces for x in ([left, fmpq(1)], [right, fmpq(-1)])]


def _require_density_between(tree: Tree, low: Real, high: Real) -> None:
    halves = _halves(low, high)
    with ctx.workprec(limits.SIGN_BITS):
        for x, length in halves:
            _require_density(cache(partial(_polynomial, x)), tree, arb(length) / 2)


def _bounded(tree: Tree, low: Real, high: Real, top: int) -> list[Real]:
    _require_density_between(tree, low, high)
    if c := _polynomial([fmpq(0), fmpq(1)], tree):
        return [sum(a * (power(high, k) - power(low, k)) / k for k, a in enumerate(c, n + 1)) for n in range(top + 1)]
    sides = [_side_integrals(x, tree, arb(length) / 2, top) for x, length in _halves(low, high)]
    return [*map(sum, zip(*sides))]
