"""Break what a claim uses, one thing at a time, to find out whether the claim can fail at all.

A break changes one *name* wherever the statements read it: a function of `maths/` or `examples/`, a helper beside
the claim, or a method or attribute of an object. It changes every use alike, so a value that is compared with itself
stays equal to itself. The insides of `maths/` go on seeing the right values. Truth values and findings are never
changed, since to break a comparing function would make any claim fail.
"""

import copy
import dataclasses
import functools
import inspect
import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from fractions import Fraction
from types import ModuleType
from typing import NamedTuple
from unittest import mock

import numpy as np
import sympy
from flint import arb, fmpq, fmpz

from verify.clock import time_limit
from verify.exact import symbolic
from verify.exact.balls import LogSum
from verify.results import Cause, Verdict
from verify.statements.declaring.claims import Comparison

BREAKABLE_MODULES = ("verify.maths", "verify.statements.examples", "verify.exact.balls")
BREAKABLE_CLASSES = ("verify.maths", "verify.statements")
CLAIM_RUNNER = "verify.statements.declaring.claims"
SYMBOL_MAKERS = ("positive", "nonnegative", "real")
NUMBERS = (int, Fraction, fmpz, fmpq, arb, np.integer, np.ndarray, sympy.Expr)
# Only a guard against a break that sets off a long search. Running out of time does not count as failing.
SECONDS_FOR_A_BREAK = 30


def one_more(number):
    return number + 1


def negated(number):
    return -number


def one(number):
    return 0 * number + 1


def far_larger(number):
    """An `int` may be a size, which must stay small enough to build."""
    return number if isinstance(number, int) else 100 * number


def in_every_number(change, value):
    if isinstance(value, NUMBERS) and not isinstance(value, bool):
        return change(value)
    if isinstance(value, LogSum):
        return LogSum.of({prime: change(multiple) for prime, multiple in value.terms.items()})
    if isinstance(value, dict):
        return {key: in_every_number(change, entry) for key, entry in value.items()}
    if isinstance(value, list | tuple | set):
        entries = [in_every_number(change, entry) for entry in value]
        return value._make(entries) if hasattr(value, "_make") else type(value)(entries)
    # Any other object is broken through its attributes, each in its own turn.
    return value


def first_entry_off(value):
    if isinstance(value, list) and value:
        return [in_every_number(one_more, value[0]), *value[1:]]
    return value


def cut_short(value):
    return value[:1] if isinstance(value, list) else value


MISTAKES = {
    "one more": functools.partial(in_every_number, one_more),
    "negated": functools.partial(in_every_number, negated),
    "always 1": functools.partial(in_every_number, one),
    "far larger": functools.partial(in_every_number, far_larger),
    "its first entry is off": first_entry_off,
    "cut short": cut_short,
}


class Break(NamedTuple):
    description: str
    applied: Callable[[], AbstractContextManager]


def wrong(value, mistake):
    """The value with the mistake made in it; for a function, one that makes the mistake in its results."""
    if inspect.isroutine(value) or isinstance(value, functools.partial):
        return lambda *arguments, **keywords: wrong(value(*arguments, **keywords), mistake)
    if isinstance(value, Comparison):
        return value
    return mistake(value)


def is_read_by(claim, frame):
    module = frame.f_globals.get("__name__", "")
    if module == CLAIM_RUNNER:
        return False
    return module.startswith("verify.statements") or frame.f_globals is claim.evaluate.__globals__


@contextmanager
def intercepted(owner, claim, intercept):
    """Pass what the statements read from a module, or from objects of a class, through `intercept(name, value)`."""
    is_module = isinstance(owner, ModuleType)
    read = ModuleType.__getattribute__ if is_module else object.__getattribute__

    def read_attribute(self, name):
        value = read(self, name)
        if (is_module or type(self) is owner) and is_read_by(claim, sys._getframe(1)):
            return intercept(name, value)
        return value

    if not is_module:
        with mock.patch.object(owner, "__getattribute__", read_attribute), calls_intercepted(owner, claim, intercept):
            yield
        return
    owner.__class__ = type("InterceptedModule", (ModuleType,), {"__getattribute__": read_attribute})
    try:
        yield
    finally:
        owner.__class__ = ModuleType


def calls_intercepted(owner, claim, intercept):
    """Calling an object, such as a network, reads no attribute of it."""
    call = vars(owner).get("__call__")
    if call is None:
        return nullcontext()

    def intercepted_call(*arguments, **keywords):
        method = intercept("__call__", call) if is_read_by(claim, sys._getframe(1)) else call
        return method(*arguments, **keywords)

    return mock.patch.object(owner, "__call__", intercepted_call)


def breakable_owners(settings):
    """The loaded modules and classes whose names may be broken."""
    owners = [type(setting) for setting in settings]
    for name, module in list(sys.modules.items()):
        if name.startswith(BREAKABLE_MODULES):
            owners.append(module)
        if name.startswith(BREAKABLE_CLASSES) and name != CLAIM_RUNNER:
            for value in vars(module).values():
                is_own_class = type(value) is type and value.__module__ == name
                if is_own_class and value.__getattribute__ is object.__getattribute__:
                    owners.append(value)
    return list(dict.fromkeys(owners))


def evaluate(claim, settings):
    """On copies, so that nothing which a setting caches outlasts a break."""
    return claim.finding([copy.copy(setting) for setting in settings])


@dataclasses.dataclass
class Reach:
    """What one evaluation of a claim used, each in the order of first use."""

    attributes: dict = dataclasses.field(default_factory=dict)
    helpers: dict = dataclasses.field(default_factory=dict)
    symbols: dict = dataclasses.field(default_factory=dict)


@contextmanager
def symbols_replaced(replace):
    """Hand out `replace(symbol)` for each symbol that is made."""

    def make_with(make, names):
        made = make(names)
        return tuple(map(replace, made)) if isinstance(made, tuple) else replace(made)

    with ExitStack() as stack:
        for name in SYMBOL_MAKERS:
            stack.enter_context(
                mock.patch.object(symbolic, name, functools.partial(make_with, getattr(symbolic, name)))
            )
        yield


def reach_of(claim, settings):
    reach = Reach()
    namespace = claim.evaluate.__globals__

    def note_attribute(owner, name, value):
        reach.attributes[owner, name] = None
        return value

    def note_helper(name, helper, *arguments, **keywords):
        reach.helpers[name] = helper
        return helper(*arguments, **keywords)

    def note_symbol(symbol):
        reach.symbols[symbol] = None
        return symbol

    helpers = {
        name: functools.partial(note_helper, name, value)
        for name, value in namespace.items()
        if inspect.isfunction(value) and value.__globals__ is namespace
    }
    with ExitStack() as stack:
        for owner in breakable_owners(settings):
            stack.enter_context(intercepted(owner, claim, functools.partial(note_attribute, owner)))
        stack.enter_context(names_replaced(namespace, helpers))
        stack.enter_context(symbols_replaced(note_symbol))
        evaluate(claim, settings)
    return reach


@contextmanager
def names_replaced(namespace, replacements):
    originals = {name: namespace[name] for name in replacements}
    namespace.update(replacements)
    try:
        yield
    finally:
        namespace.update(originals)


def attribute_broken(claim, owner, broken_name, mistake):
    return intercepted(owner, claim, lambda name, value: wrong(value, mistake) if name == broken_name else value)


def symbol_replaced(symbol, replacement):
    return symbols_replaced(lambda made: replacement if made == symbol else made)


def symbol_differs_between_sides(symbol):
    """An identity gets another value of the symbol on its left. One expression on both sides stays as it is."""
    equal = symbolic.equal

    def equal_with_another_left(left, right):
        if left != right:
            left = sympy.sympify(left).subs(symbol, symbol + 1)
        return equal(left, right)

    return mock.patch.object(symbolic, "equal", equal_with_another_left)


def breaks_of(claim, settings):
    reach = reach_of(claim, settings)
    for symbol in reach.symbols:
        unsigned = sympy.Symbol(symbol.name, real=True)
        yield Break(f"{symbol} has no sign", functools.partial(symbol_replaced, symbol, unsigned))
        yield Break(f"{symbol} is negated", functools.partial(symbol_replaced, symbol, -symbol))
        yield Break(f"{symbol} differs between the sides", functools.partial(symbol_differs_between_sides, symbol))
    for name, helper in reach.helpers.items():
        for label, mistake in MISTAKES.items():
            applied = functools.partial(names_replaced, claim.evaluate.__globals__, {name: wrong(helper, mistake)})
            yield Break(f"{name}: {label}", applied)
    # What is read last is nearest to a comparison, and so the likeliest to make it fail.
    for owner, name in reversed(reach.attributes):
        for label, mistake in MISTAKES.items():
            applied = functools.partial(attribute_broken, claim, owner, name, mistake)
            yield Break(f"{owner.__name__}.{name}: {label}", applied)


def has_failed(finding):
    return finding.verdict in (Verdict.REFUTED, Verdict.UNDECIDED) and finding.cause is not Cause.TIMEOUT


def fails_under(candidate, claim, settings):
    with candidate.applied(), time_limit(SECONDS_FOR_A_BREAK):
        try:
            return has_failed(evaluate(claim, settings))
        except Exception:
            # A crash shows that the value is used, and not that it is compared.
            return False


def failing_break(claim, settings):
    """The description of a break under which the claim fails, or None if it holds under all of them."""
    # This also loads the modules that the claim uses, and fills the examples' caches with right values.
    assert not has_failed(evaluate(claim, settings)), "the claim fails with nothing broken"
    for candidate in breaks_of(claim, settings):
        if fails_under(candidate, claim, settings):
            return candidate.description
    return None
