"""Whatever a reader is given, it returns a result or raises InputError. Anything else fails these tests."""

import io
import json
import math
from contextlib import suppress
from fractions import Fraction
from functools import cache

import numpy as np
import openpyxl
import pytest
from certified import EXAMPLES
from conftest import ROOT
from flint import arb
from hypothesis import given, settings
from hypothesis import strategies as st
from test_certificates import example

import verify
from verify.audit.cases import read_case
from verify.checker import formulas as checker_formulas
from verify.checker.fields import RejectedError
from verify.commands.registry.options import OPTIONS
from verify.inputs.formulas import parse_formula
from verify.inputs.laws import parse_density, parse_law
from verify.inputs.numbers import parse_number
from verify.inputs.reader import read_table
from verify.inputs.source import Source, TableFormat
from verify.maths.laws.families import FAMILIES
from verify.maths.laws.formulas import FUNCTIONS, is_constant, value


def joined(pieces, most=12):
    return st.lists(st.sampled_from(pieces) | st.text(max_size=1), max_size=most).map("".join)


NUMBER_PIECES = [*"0129+-./eE_ ,", "999999999", "nan", "−", "٣"]
TABLE_PIECES = [
    *NUMBER_PIECES,
    *';\t\n\n\r"#xy',
    ",",
    "\n",
    "1,2\n",
    "a,b\n",
    "id",
    "\ufeff",
    "1.000000000000000000e+400",
]
JSON = st.recursive(
    st.none() | st.booleans() | st.integers(-2, 1000) | st.integers() | st.floats() | joined(NUMBER_PIECES, 3),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["route", "prime", "alpha", "entries"]), inner)
    ),
    max_leaves=6,
)


@st.composite
def damaged(draw, content):
    data = bytearray(content)
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(data)))
        data[start : start + draw(st.sampled_from([0, 1, 5, 10**6]))] = draw(
            st.binary(max_size=3) | joined(TABLE_PIECES, 2).map(lambda text: text.encode(errors="ignore"))
        )
    return bytes(data)


@given(joined(NUMBER_PIECES))
def test_numbers(text):
    with suppress(verify.InputError):
        assert parse_number(text) == math.prod(
            Fraction(part) ** power for part, power in zip(text.replace("−", "-").split("/"), (1, -1))
        )


@given(joined([*FAMILIES, *NUMBER_PIECES, *"()()=", "mean", "sd", "low", "pi", "sqrt(", "inf", "^"]))
def test_laws(text):
    with suppress(verify.InputError):
        assert parse_law(str(parse_law(text))) == parse_law(text)


FORMULAS = st.recursive(
    st.sampled_from(["x", "x", "pi", "e", "0", "1", "2", "0.5", "3", "1e-3"]),
    lambda inner: (
        st.tuples(inner, st.sampled_from([*"+-*/^", "**"]), inner).map("".join)
        | st.tuples(st.sampled_from([*FUNCTIONS, "", "-"]), inner).map(lambda pair: "{}({})".format(*pair))
    ),
    max_leaves=6,
)
FORMULA_PIECES = joined([*NUMBER_PIECES, *FUNCTIONS, *"xx()()*^", "pi", "inf", "**", "__", "if"])


@given(FORMULAS | FORMULA_PIECES)
def test_a_formulas_text_means_the_same_again_and_to_the_checker(text):
    try:
        formula = parse_formula(text)
    except verify.InputError:
        return
    assert parse_formula(str(formula)) == formula
    tree = checker_formulas.parse(str(formula))
    if is_constant(formula):
        assert arb(checker_formulas.value(tree)).overlaps(arb(value(formula)))


@given(FORMULAS | FORMULA_PIECES)
def test_the_checkers_formulas(text):
    with suppress(RejectedError):
        assert arb(checker_formulas.constant(text)).is_finite()


@settings(max_examples=60)
@given(FORMULAS, st.sampled_from(["0,1", "-1,2", "1,pi", "0,inf", None]))
def test_densities(text, support):
    with suppress(verify.InputError):
        density = parse_density(text, support)
        assert parse_density(*density.certified().values()) == density


@cache
def binary_samples():
    array, workbook, book = io.BytesIO(), io.BytesIO(), openpyxl.Workbook()
    np.save(array, np.arange(6.0).reshape(2, 3))
    book.active.append([1, 2.5])
    book.save(workbook)
    return array.getvalue(), workbook.getvalue()


@given(
    joined(TABLE_PIECES, 25).map(lambda text: text.encode(errors="ignore"))
    | st.integers(0, 1).flatmap(lambda kind: damaged(binary_samples()[kind])),
    st.sampled_from([None, True, False]),
    st.booleans(),
    st.sampled_from(["vectors", "labelled vectors", "numbers"]),
)
def test_tables(content, header, transpose, holds):
    with suppress(verify.InputError):
        table = read_table(Source("x", content), TableFormat(header=header, transpose=transpose), holds)
        assert table.cells.shape == (len(table.lines), len(table.columns))
        assert table.cells.size > 0


@given(st.sampled_from(sorted((ROOT / "cases").glob("*.toml"))).flatmap(lambda path: damaged(path.read_bytes())))
def test_case_files(tmp_path, content):
    (tmp_path / "x.toml").write_bytes(content)
    with suppress(verify.InputError):
        assert read_case(tmp_path / "x.toml").expectation.verdict in list(verify.Verdict)


@given(st.sampled_from(sorted(OPTIONS)), JSON)
def test_options_of_any_type(name, value):
    command = {"law": "polys", "moments": "polys", "degree": "polys", "tensor": "prop_4_7", "constant": "prop_4_7"}.get(
        name, "kernel"
    )
    options = {"kernel": {"file": [[1, 2]], "order": 2}, "polys": {"degree": 1}, "prop_4_7": {"constant": 1}}[command]
    if name not in ("timeout", "degree") and value != "-":
        with suppress(verify.InputError):
            assert verify.run_command(command, **options | {name: value}).verdict in ("proved", "refuted")


@given(st.sampled_from(sorted(EXAMPLES)), st.data())
def test_certificates(tmp_path, name, data):
    document = place = json.loads(json.dumps(example(name)))
    key = data.draw(st.sampled_from(["instance", "claim", "evidence"]))
    while place[key] and isinstance(place[key], dict | list) and data.draw(st.integers(0, 4)):
        place = place[key]
        key = data.draw(st.sampled_from(list(place) if isinstance(place, dict) else range(len(place))))
    place[key] = data.draw(JSON)
    text = json.dumps(document).encode()
    (tmp_path / "c.json").write_bytes(data.draw(st.just(text) | damaged(text)))
    with suppress(verify.InputError):
        assert verify.exit_code(verify.check(tmp_path / "c.json")) in (0, 1)


def test_deep_nesting(tmp_path):
    (tmp_path / "c.json").write_text("[" * 100_000)
    (tmp_path / "c.toml").write_text("file = " + "[" * 100_000)
    for read in (verify.check, verify.run):
        with pytest.raises(verify.InputError):
            read(tmp_path)
