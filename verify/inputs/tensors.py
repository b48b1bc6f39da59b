"""A user's tensor: a table with rows α_1 … α_d, value; or JSON in the form of a witness."""

import json
from typing import Any

from verify.errors import InputError
from verify.exact.rationals import rational
from verify.inputs.numbers import exact_number, parse_number
from verify.inputs.reader import read_table
from verify.inputs.source import Source, TableFormat, decode
from verify.maths.tensors.indices import Alpha
from verify.maths.tensors.symmetric import Tensor

_LAYOUT = "; a tensor is not an array here, but a list of entries, each with its exponents α_1 … α_d and its value"


def read_tensor(source: Source, how: TableFormat) -> Tensor:
    document = source.content
    if source.is_file and (text := decode(source.content)).lstrip().startswith("{"):
        try:
            document = json.loads(text, parse_float=parse_number, parse_int=parse_number, object_pairs_hook=_once_each)
        except (ValueError, RecursionError) as error:
            raise InputError(f"{source.name}: cannot read it as JSON: {error}") from None
    if isinstance(document, dict):
        try:
            rows = [[*map(exact_number, e["alpha"]), exact_number(e["value"])] for e in document["entries"]]
        except (KeyError, TypeError):
            raise InputError(f'{source.name}: expected {{"entries": [{{"alpha": […], "value": …}}, …]}}') from None
    else:
        table = read_table(source, how, "numbers")
        table.refuse_large_floats()
        rows = table.cells.tolist()
    return _from_rows(source.name, rows)


def _once_each(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(dict(pairs)) < len(pairs):
        raise ValueError("an object has one key twice")
    return dict(pairs)


def _from_rows(name: str, rows: list[list[Any]]) -> Tensor:
    if not rows or len(rows[0]) < 2:
        raise InputError(f"{name}: a tensor needs entries, each with its exponents α_1 … α_d and a value")
    entries: dict[Alpha, Any] = {}
    dim, order = len(rows[0]) - 1, sum(rows[0][:-1])
    for number, (*alpha, value) in enumerate(rows, 1):
        if any(not isinstance(power, int) or power < 0 for power in alpha):
            raise InputError(f"{name}: entry {number}: exponents must be whole numbers, at least 0{_LAYOUT}")
        if len(alpha) != dim or sum(alpha) != order or order == 0:
            cause = "every α needs the same length and the same positive sum"
            raise InputError(f"{name}: entry {number}: {cause}{_LAYOUT}")
        if tuple(alpha) in entries:
            raise InputError(f"{name}: entry {number} repeats an earlier α")
        entries[tuple(alpha)] = rational(value)
    return Tensor(dim, order, entries)
