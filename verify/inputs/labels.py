"""What labelled data need beyond a table: the last place of short labels, and a quick way from doubles to integers."""

import math
from collections.abc import Iterable
from decimal import Decimal
from typing import Any

import numpy as np
from flint import fmpq

from verify.exact.arrays import ExactArray, compact
from verify.inputs.numbers import is_float, parse_number
from verify.numeric.arrays import FloatArray


def _is_decimal(cell: Any) -> bool:
    """By how it was written: 2.25 is, and 9/4 is not."""
    if isinstance(cell, str):
        return "/" not in cell
    return is_float(cell) or isinstance(cell, Decimal)


def are_decimals(written: Iterable[Any], labels: list[fmpq]) -> bool:
    """Whether some labels are not integers, and each of those was written as a decimal."""
    not_whole = [cell for cell, label in zip(written, labels) if label.q != 1]
    return bool(not_whole) and all(map(_is_decimal, not_whole))


def cleared_doubles(doubles: FloatArray) -> tuple[ExactArray, list[int]]:
    """What `clear_rows` gives for the shortest decimals of these doubles, without making a fraction of each."""
    powers_of_ten = [10**places for places in range(25)]  # `repr` turns to an exponent before it needs more
    rows = []
    scales = []
    for row in doubles.tolist():
        numerators = []
        denominators = []
        for text in map(repr, row):
            if "e" in text:
                numerator, denominator = parse_number(text).as_integer_ratio()
            else:
                whole, _, decimals = text.partition(".")
                numerator = int(whole + decimals)
                denominator = powers_of_ten[len(decimals)]
            numerators.append(numerator)
            denominators.append(denominator)
        scale = math.lcm(*set(denominators))
        integers = [numerator * (scale // denominator) for numerator, denominator in zip(numerators, denominators)]
        divisor = math.gcd(scale, *integers)
        rows.append(integers if divisor == 1 else [entry // divisor for entry in integers])
        scales.append(scale // divisor)
    return compact(np.array(rows, dtype=object)), scales
