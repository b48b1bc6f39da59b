"""A frozen `scipy.stats` law as the text of a named law. Neither scipy nor flint is imported."""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import Any, NamedTuple

from verify.errors import InputError, quoted
from verify.inputs.numbers import exact_number


class Translation(NamedTuple):
    """`text` takes scipy's shapes, then loc and scale. `fixed` names those of the two that have no place here."""

    text: Callable[..., str]
    fixed: tuple[str, ...] = ()


_DEFAULTS = {"loc": 0, "scale": 1}
_LOC = ("loc",)
_BOTH = ("loc", "scale")


def _moved(end: Any, loc: Fraction, scale: Fraction) -> Any:
    return end if end in (math.inf, -math.inf) else loc + scale * end


TRANSLATIONS = {
    "norm": Translation(lambda loc, scale: f"normal({loc},{scale})"),
    "uniform": Translation(lambda loc, scale: f"uniform({loc},{loc + scale})"),
    "expon": Translation(lambda _, scale: f"exponential({1 / scale})", _LOC),
    "laplace": Translation(lambda loc, scale: f"laplace({loc},{scale})"),
    "logistic": Translation(lambda loc, scale: f"logistic({loc},{scale**2 / 3}*pi^2)"),
    "gamma": Translation(lambda a, _, scale: f"gamma({a},{scale})", _LOC),
    "erlang": Translation(lambda a, _, scale: f"gamma({a},{scale})", _LOC),
    "chi2": Translation(lambda df, _, scale: f"gamma({df / 2},{2 * scale})", _LOC),
    "beta": Translation(lambda a, b, *_: f"beta({a},{b})", _BOTH),
    "triang": Translation(lambda c, loc, scale: f"triangular({loc},{loc + c * scale},{loc + scale})"),
    "halfnorm": Translation(lambda _, scale: f"halfnormal({scale})", _LOC),
    "truncnorm": Translation(
        lambda a, b, loc, scale: f"truncnormal({loc},{scale},{_moved(a, loc, scale)},{_moved(b, loc, scale)})"
    ),
    "weibull_min": Translation(lambda c, _, scale: f"weibull({c},{scale})", _LOC),
    "rayleigh": Translation(lambda _, scale: f"rayleigh({scale})", _LOC),
    "chi": Translation(lambda df, *_: f"chi({df})", _BOTH),
    "gumbel_r": Translation(lambda loc, scale: f"gumbel({loc},{scale})"),
    "gennorm": Translation(lambda beta, _, scale: f"gennormal({beta},{scale})", _LOC),
    "lognorm": Translation(lambda s, _, scale: f"lognormal({0 if scale == 1 else f'log({scale})'},{s})", _LOC),
    "randint": Translation(lambda low, high, loc, _: f"integers({low + loc},{high - 1 + loc})"),
}


def law_text(law: Any) -> str:
    """Text as it is, or the text of a frozen law."""
    if isinstance(law, str):
        return law
    family = getattr(law, "dist", None)
    # A user's own subclass may carry any name, so the class is what counts.
    if not type(family).__module__.startswith("scipy.stats."):
        raise InputError(f"must be text, or a frozen law of scipy.stats such as norm(0, 2), not {quoted(law)}")
    name = type(family).__name__.removesuffix("_gen")
    if name not in TRANSLATIONS:
        raise InputError(f"scipy's {name} has no name here; give it by --density or --moments")
    shapes = (getattr(family, "shapes", None) or "").replace(",", " ").split()
    keys = [*shapes, *_DEFAULTS]
    given = _DEFAULTS | dict(zip(keys, law.args)) | law.kwds
    numbers = {key: _number(given[key], infinite=name == "truncnorm" and key in shapes) for key in keys}
    if numbers["scale"] <= 0:
        raise InputError(f"scipy's {name} needs scale > 0")
    if name == "randint" and any(numbers[key] != int(numbers[key]) for key in shapes):
        raise InputError("scipy's randint needs whole numbers for low and high")
    for key in TRANSLATIONS[name].fixed:
        if numbers[key] != _DEFAULTS[key]:
            raise InputError(
                f"scipy's {name} has a name here only with {key}={_DEFAULTS[key]}; give it by --density or --moments"
            )
    return TRANSLATIONS[name].text(*numbers.values())


def _number(given: Any, *, infinite: bool) -> Any:
    if getattr(given, "ndim", 0) or isinstance(given, list | tuple):
        raise InputError("a frozen law must have single numbers as its arguments, not arrays")
    if infinite and given in (math.inf, -math.inf):
        return float(given)
    return Fraction(exact_number(given))
