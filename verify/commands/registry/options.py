"""What each option means and how it is read, whether it comes from the command line, a case file or Python."""

import math
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal

from verify import limits
from verify.errors import InputError, OverwriteError, quoted
from verify.inputs.numbers import exact_number
from verify.inputs.scipy_laws import law_text
from verify.inputs.source import as_source


@dataclass(frozen=True)
class Option:
    """`read` turns what was given into the request's value, or raises `InputError`.

    `placeholder` is None for a switch, and FILE for a path, which a case file gives relative to itself.
    An option that needs no flag is `positional`: "?" for one word, and "*" for many.
    """

    read: Callable[[Any], Any]
    placeholder: str | None
    help: str
    positional: Literal["?", "*"] | None = None


def whole_number(least: int, most: int) -> Callable[[Any], int]:
    def read(value: Any) -> int:
        number = exact_number(value)
        if number.denominator != 1:
            raise InputError(f"must be a whole number, not {quoted(value)}")
        if number < least:
            raise InputError(f"must be at least {least}")
        limits.require_at_most(int(number), most, "the value")
        return int(number)

    return read


def whole_numbers(read_one: Callable[[Any], int], most: int) -> Callable[[Any], list[int]]:
    """
    >>> whole_numbers(whole_number(1, 99), most=9)("2,10..30:10")
    [2, 10, 20, 30]
    """

    def read(value: Any) -> list[int]:
        if isinstance(value, str):
            value = value.split(",")
        numbers: list[int] = []
        for part in value if isinstance(value, Iterable) else [value]:
            if isinstance(part, str) and (match := re.fullmatch(r"\s*(\d+)(?:\.\.|-|:)(\d+)(?::(\d+))?\s*", part)):
                first, last, step = map(read_one, match.groups("1"))
                if first > last:
                    raise InputError(f"the range {quoted(part)} is empty")
                limits.require_at_most((last - first) // step + 1, most, "the length of the list")
                numbers += range(first, last + 1, step)
            else:
                numbers.append(read_one(part))
            if len(numbers) > most:
                raise InputError(f"too large: the list has more than {most:,} entries")
        if not numbers:
            raise InputError("the list is empty")
        return sorted(set(numbers))

    return read


def rational(value: Any) -> Fraction:
    return Fraction(exact_number(value))


def positive(value: Any) -> Fraction:
    if (number := rational(value)) <= 0:
        raise InputError("must be positive")
    return number


def tolerance(value: Any) -> Fraction:
    if not 0 <= (number := rational(value)) < 1:
        raise InputError("must be at least 0 and below 1")
    return number


def seconds(value: Any) -> float:
    return float(min(positive(value), Fraction(10**6)))


def switch(value: Any) -> bool:
    if not isinstance(value, bool):
        raise InputError("must be true or false")
    return value


def text(value: Any) -> str:
    if not isinstance(value, str):
        raise InputError(f"must be text, not {quoted(value)}")
    return value


def interval(value: Any) -> str:
    """As text. Python and case files may also give a pair."""
    if isinstance(value, str):
        return value
    if not isinstance(value, list | tuple) or len(value) != 2:
        raise InputError(f"must be text such as '0,1', or a pair, not {quoted(value)}")
    as_written = [isinstance(end, str) or (isinstance(end, float) and math.isinf(end)) for end in value]
    return ",".join(str(end if written else exact_number(end)) for end, written in zip(value, as_written))


def one_of(*choices: str) -> Callable[[Any], str]:
    def read(value: Any) -> str:
        if not isinstance(value, str) or value not in choices:
            raise InputError(f"must be one of {', '.join(choices)}, not {quoted(value)}")
        return value

    return read


def column(value: Any) -> str:
    return value.strip() if isinstance(value, str) else str(whole_number(0, limits.TABLE_CELLS)(value))


def column_list(value: Any) -> tuple[str, ...]:
    entries = value.split(",") if isinstance(value, str) else value if isinstance(value, Iterable) else [value]
    return tuple(map(column, entries))


OPTIONS = {
    "file": Option(
        as_source, "FILE", "a table with one vector a row (CSV, TSV, text, .npy, .xlsx; - is standard input)", "?"
    ),
    "header": Option(switch, None, "whether the first row holds column names, where the file leaves that open"),
    "skip": Option(whole_number(0, limits.TABLE_CELLS), "N", "pass over the first N lines of the file"),
    "columns": Option(column_list, "LIST", "the columns to read, by name or by position from 1: a,b,c or 2..5 or 2.."),
    "label": Option(
        column, "COLUMN", "the column of the labels, by name or by position (default: y, or else the last)"
    ),
    "transpose": Option(switch, None, "the table has one vector a column"),
    "decimal": Option(one_of("point", "comma"), "MARK", "the decimal mark of a text file: point or comma"),
    "sheet": Option(column, "NAME", "the sheet of a workbook, by name or by number from 1"),
    "floats": Option(
        one_of("decimal", "binary"), "HOW", "decimal (the default) reads the float 0.1 as 1/10, binary as its bits"
    ),
    "tolerance": Option(
        tolerance,
        "T",
        "the relative uncertainty of the numbers; 0 takes every digit as exact (default: from their last place)",
    ),
    "noise": Option(positive, "S", "add Gaussian noise to random data, of S times the labels' root mean square"),
    "width": Option(whole_number(1, 10**6), "R", "fit exactly this many terms"),
    "law": Option(law_text, "LAW", "the law of one coordinate, such as normal, 'uniform(0,1)' or 'gamma(2,1/3)'"),
    "density": Option(text, "FORMULA", "a density in x, up to a factor, in place of --law, such as 'exp(-x^4)'"),
    "support": Option(interval, "LOW,HIGH", "the interval on which the density lives (default: -inf,inf)"),
    "moments": Option(as_source, "FILE", "the moments m_0, m_1, … in place of --law"),
    "digits": Option(
        whole_number(1, limits.CERTAIN_DIGITS), "N", "the certain digits of a value that is not rational (default: 15)"
    ),
    "dim": Option(whole_number(1, limits.DIMENSION), "D", "the dimension d"),
    "order": Option(whole_number(1, limits.ORDER), "L", "the order ℓ of the tensors"),
    "degree": Option(whole_number(0, limits.POLYNOMIAL_DEGREE), "N", "the highest degree"),
    "samples": Option(whole_number(1, 10**18), "N", "the number of samples N"),
    "rank": Option(whole_number(1, 10**100), "R", "the symmetric rank r"),
    "epsilon": Option(positive, "E", "ε: the radius in Lemma 4.3; the largest cosine, at most 1, in Lemma 6.1"),
    "bound": Option(whole_number(1, 10**100), "B", "the inputs are integers in [−B, B]"),
    "route": Option(text, "NAME", "how to decide"),
    "require": Option(
        one_of("fits", "minimal", "unique", "isolated"),
        "CLAIM",
        "the claim to prove, which the verdict follows: fits, minimal, unique or isolated",
    ),
    "trials": Option(whole_number(1, limits.SWEEP_TRIALS), "N", "how many random instances at each size"),
    "basis": Option(switch, None, "also give a basis of the kernel, as tensors"),
    "risk": Option(positive, "R", "M in Theorem 2.3; the chance of an error in Theorem 2.5 (δ) and in samples"),
    "constant": Option(rational, "C", "decide the bound with this constant in place of the paper's"),
    "tensor": Option(as_source, "FILE", "show both sides for this tensor (rows α_1 … α_d, value; or a JSON witness)"),
    "seed": Option(whole_number(0, 2**63), "N", "the seed of every random choice"),
    "timeout": Option(seconds, "SECONDS", "answer undecided after this long"),
    "jobs": Option(whole_number(1, 256), "N", "how many worker processes to use (default: one a core)"),
    "as_printed": Option(switch, None, "judge each claim as the paper prints it, without its correction"),
    "formal": Option(switch, None, "also recheck the proofs for all sizes, with Coq"),
}


TABLE_FORMATS = {"csv": ".csv", "latex": ".tex"}
# Options that say where output goes, and that a case file therefore lacks.
OUTPUTS = {
    "json": Option(switch, None, "write one JSON document to standard output"),
    "verbose": Option(switch, None, "show every step of the proof"),
    "junit": Option(str, "FILE", "also write the results as JUnit XML"),
    "certificate": Option(str, "FILE", "also make a certificate, for `check`, and write it to this file"),
    "out": Option(str, "FILE", "the file to write"),
    "format": Option(one_of("mermaid", "dot"), "NAME", "mermaid (the default) or dot"),
    "plot": Option(str, "FILE", "draw the result, as .png, .svg or .pdf"),
    "scheduler": Option(str, "ADDRESS", "run the trials on this Dask cluster, not on the local cores"),
}


def flag(name: str) -> str:
    """An option as messages name it. The Python API turns that into its keyword."""
    if name in ("file", "statement", "kind"):
        return name.upper()
    return "--" + name.replace("_", "-")


def read_option(name: str, value: Any, option: Option | None = None) -> Any:
    if value is None:
        return None
    try:
        return (option or OPTIONS[name]).read(value)
    except OverwriteError:
        raise
    except InputError as error:
        raise InputError(str(error) if name == "file" else f"{flag(name)}: {error}") from None
