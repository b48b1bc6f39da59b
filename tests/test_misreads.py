"""Inputs on which a guess would flip the verdict: each gives the clean file's result, or asks."""

import io
import subprocess
import sys
from fractions import Fraction
from itertools import product

import mpmath
import numpy as np
import pandas as pd
import pytest
import sympy
from conftest import ROOT

import verify
from verify.errors import InputError
from verify.inputs.designs import read_design, read_observations
from verify.inputs.numbers import exact_number
from verify.inputs.reader import read_table
from verify.inputs.source import Labelled, TableFormat, as_source

CUBE = [[1, *signs] for signs in product((1, -1), repeat=3)]
X = [[4, 2, 0], [-3, -2, -5], [-5, -5, -4], [3, 2, 5], [0, 1, 5], [1, 0, 0], [2, -1, 3]]
Y = [(a + 2 * b + 3 * c) ** 3 for a, b, c in X]
TEACHER = [{"weight": "1", "vector": ["1", "2", "3"]}]


def lines(rows, delimiter=","):
    return "".join(delimiter.join(map(str, row)) + "\n" for row in rows)


def test_a_gas_named_no_is_not_dropped_as_an_index(cli):
    gases, words = "NO,NO2,CO\n12,40,3\n7,31,5\n9,22,4\n", ("identify", "-", "--order", 2, "--rank", 1, "--json")
    cli(*words, stdin=gases).assert_refused("--columns")
    result = cli(*words, "--columns", "NO,NO2,CO", stdin=gases).result
    assert (result["verdict"], result["instance"]["dim"]) == ("refuted", 3)


@pytest.mark.parametrize("style", ["%.18e", "%d"])
@pytest.mark.parametrize(("name", "index"), [("id", range(1, 9)), ("sample_id", [7, 2, 1, 6, 0, 3, 5, 4])])
def test_an_index_is_one_in_any_style_and_order(tmp_path, style, name, index):
    np.savetxt(tmp_path / "x", np.c_[index, CUBE], style, ",", header=f"{name},a,b,c,d")
    result = verify.kernel(tmp_path / "x", order=2)
    assert (result.instance["dim"], result.values["kernel_dimension"]) == (4, 3)


LABEL_FIRST, LABEL_LAST = [[y, *x] for x, y in zip(X, Y)], [[*x, y] for x, y in zip(X, Y)]


@pytest.mark.parametrize(
    "text",
    [
        "# y x1 x2 x3\n# seed=3\n" + lines(LABEL_FIRST, " "),
        "y,0,1,2\n" + lines(LABEL_FIRST),
        "a,b,c,Y,remark\n" + lines([*row, "fine"] for row in LABEL_LAST),
        pd.concat([pd.DataFrame(X), pd.Series(Y)], axis=1).to_csv(),
    ],
)
def test_the_label_is_found(tmp_path, text):
    (tmp_path / "x").write_text(text)
    assert verify.recover(tmp_path / "x", order=3).values["terms"] == TEACHER


@pytest.mark.parametrize(
    ("text", "option", "settled"),
    [
        ("a,b,c,out,class\n" + lines([*row, "low"] for row in LABEL_LAST), "--label", {"label": "out"}),
        ("target,a,b,c\n" + lines(LABEL_FIRST), "--label", {"label": 1}),
        ("x,y,t,f\n" + lines(LABEL_LAST), "--label", {"label": "f"}),
        ("# columns: label x1 x2 x3\n" + lines(LABEL_FIRST), "--label", {"label": 1}),
        ("x,y,z,f\n" + lines(LABEL_LAST), "--label", {"label": "f"}),
        ("# y then the inputs, 3 of them\n" + lines(LABEL_FIRST), "--label", {"label": 1}),
        (lines([*row, ""] for row in LABEL_LAST), "--label", {"label": 4}),
        ("0,1,2,0\n" + lines(LABEL_LAST), "--header", {"header": True}),
    ],
)
def test_the_label_never_moves_silently(tmp_path, text, option, settled):
    (tmp_path / "x").write_text(text)
    with pytest.raises(verify.InputError, match=option.strip("-")):
        verify.recover(tmp_path / "x", order=3)
    assert verify.recover(tmp_path / "x", order=3, **settled).values["terms"] == TEACHER


def test_a_frame_with_text_labels_or_a_list_of_columns_without_one_asks():
    with pytest.raises(verify.InputError, match="labels are in doubt"):
        verify.recover(pd.DataFrame(X, columns=list("abc")).assign(label="low"), order=3)
    with pytest.raises(verify.InputError, match="labels are in doubt"):
        verify.recover(LABEL_LAST, order=3, columns="1..3")
    assert verify.recover(np.array(LABEL_FIRST).T, order=3, label=1, transpose=True).values["terms"] == TEACHER


def test_packing_reads_bits():
    bits = list(product((0, 1), repeat=4))[:7]
    as_signs = [[2 * bit - 1 for bit in row] for row in bits]
    assert dict(verify.packing(bits, order=3, rank=2).values) == dict(verify.packing(as_signs, order=3, rank=2).values)
    with pytest.raises(verify.InputError, match="row 2, column 1"):
        verify.packing([[1, -1], [0, 1], [1, 1]], order=3, rank=1)


@pytest.mark.parametrize("kind", [float, np.float64, sympy.Float, mpmath.mpf])
def test_a_float_keeps_every_digit(kind):
    with np.printoptions(legacy="1.13"):
        result = verify.prop_4_7(law="exponential", dim=8, order=4, constant=kind(24.000000000000004))
        assert (result.verdict, exact_number(kind(0.1))) == ("refuted", Fraction(1, 10))
        assert exact_number(kind(0.1), binary=True) == Fraction(0.1)


@pytest.mark.parametrize("timeout", [None, 30])
def test_a_worker_knows_the_precision_of_mpmath(timeout):
    with mpmath.workdps(50):
        rows = [[mpmath.mpf("0.1"), mpmath.mpf("0.3")], [1, 3]]
        assert verify.identify(rows, order=1, rank=1, timeout=timeout).verdict == "refuted"


def test_a_long_float_keeps_every_digit():
    digits = "1." + "0" * 28 + "1"
    with mpmath.workdps(40):
        long = mpmath.mpf(digits)
        assert exact_number(long) == exact_number(sympy.Float(digits, 40)) == Fraction(digits)
    assert abs(exact_number(long) - Fraction(digits)) < Fraction(1, 10**40)
    with np.printoptions(legacy="1.13"):
        assert exact_number(np.float32(1.0000001)) == Fraction("1.0000001")


@pytest.mark.parametrize("value", [sympy.oo, sympy.nan, mpmath.inf, mpmath.nan, mpmath.mpf("1e-99999")])
def test_a_float_that_is_no_number_or_is_out_of_range(value):
    with pytest.raises(verify.InputError):
        exact_number(value)


@pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell")
@pytest.mark.parametrize(
    "command",
    [
        "{} kernel /dev/stdin --order 2 < cases/data/cube.csv",
        "cat cases/data/cube.csv | {} kernel /dev/stdin --order 2",
        "{} kernel <(cat cases/data/cube.csv) --order 2",
        "{} check <(cat proofs/certificates/polys_laplace_12.json)",
        "{} check /dev/stdin < proofs/certificates/polys_laplace_12.json",
        "{} run <(cat cases/hermite.toml)",
    ],
)
def test_standard_input_and_pipes_are_files(command):
    script = command.format(f"{sys.executable} -m verify")
    assert (
        "proved" in subprocess.run(["bash", "-c", script], cwd=ROOT, capture_output=True, text=True, timeout=60).stdout
    )


def test_a_second_key_cannot_hide_behind_the_first(cli, tmp_path):
    verify.identify([[1, 0], [0, 1], [1, 1]], order=2, rank=1, certificate=tmp_path / "c.json")
    decoy = '"instance": {"rows":[["1","0"],["0","1"],["2","0"]],"order":2,"rank":1},\n"instance"'
    (tmp_path / "c.json").write_text((tmp_path / "c.json").read_text().replace('"instance"', decoy))
    finished = cli("check", "c.json")
    assert (finished.code, "duplicate key" in finished.out) == (1, True)
    (tmp_path / "t.json").write_text('{"entries": [{"alpha": [1, 1], "value": 1, "value": 2}]}')
    cli("prop_4_7", "--tensor", "t.json").assert_refused("one key twice")


@pytest.mark.parametrize(
    ("constant", "shown"),
    [("1e-40", "c is 1e-40."), (Fraction(1, 3 * 10**50), "3.3333333333333333333…e-51"), ("-2.5e60", "c is -2.5e+60.")],
)
def test_the_checker_gives_a_long_number_with_its_exponent(constant, shown):
    proof = verify.prop_4_7(dim=2, order=2, constant=constant, certificate=True).certificate
    assert shown in verify.check(proof)[0].scope


def labelled(vectors, labels, **options):
    read = read_observations(as_source(Labelled(vectors, labels)), TableFormat(**options), 1)
    return read.design.cells.tolist(), list(map(str, read.given_labels))


def cells_of(table, **options):
    return read_table(as_source(table), TableFormat(**options)).cells.tolist()


def test_a_series_of_singles_means_its_own_shortest_decimals():
    series = pd.Series([0.1, 0.7], dtype=np.float32)
    assert labelled([[1], [2]], series)[1] == ["1/10", "7/10"]
    assert cells_of([series]) == [[Fraction(1, 10), Fraction(7, 10)]]


def test_a_frame_that_iterates_by_columns_is_not_transposed():
    class LikePolars:
        columns = ("a", "b")

        def iter_columns(self):
            return iter([pd.Series([5, 2, 7]), pd.Series([4, 1, 3])])

        __iter__ = iter_columns

    assert cells_of(LikePolars()) == [[5, 4], [2, 1], [7, 3]]


@pytest.mark.parametrize("table", [bytearray(b"1,2\n"), [frozenset([3, 1])], np.array([[1, 2]], dtype="m8[ns]")])
def test_bytes_sets_and_durations_are_not_numbers(table):
    with pytest.raises(InputError):
        cells_of(table)


def test_a_second_array_in_a_file_is_not_dropped(tmp_path):
    with (tmp_path / "x.npy").open("wb") as file:
        np.save(file, np.eye(2))
        np.save(file, np.ones((2, 2)))
    with pytest.raises(InputError, match="more follows its first array"):
        cells_of(tmp_path / "x.npy")


@pytest.mark.parametrize("shown", ["####", "#¡VALOR!", "#ЗНАЧ!", "#¿NOMBRE?"])
def test_a_row_that_starts_with_an_error_value_is_no_comment(shown):
    with pytest.raises(InputError, match="row 2, column 1"):
        cells_of(io.StringIO(f"5,2\n{shown},4\n3,1\n"))
    assert cells_of(io.StringIO("####\n#####,\n# NB!\n5,2\n")) == [[5, 2]]


def test_a_number_below_the_doubles_is_not_zero():
    assert cells_of(io.StringIO("1.000000000000000000e-400\n")) == [[Fraction(1, 10**400)]]


def test_a_typeset_minus_in_an_exponent_does_not_hide_rounding():
    typeset, typed = (io.StringIO(f"1.234567890123e{minus}05,1\n") for minus in "\N{MINUS SIGN}-")
    tolerances = [read_design(as_source(text), TableFormat()).tolerance for text in (typeset, typed)]
    assert tolerances[0] == tolerances[1] > 0


def test_files_of_vectors_and_labels_are_read_as_each_would_be_alone(tmp_path):
    np.savetxt(tmp_path / "x", [[0.1, 3]])
    np.savetxt(tmp_path / "y", [0.7])
    expected = ([[Fraction(1, 10), 3]], ["7/10"])
    assert labelled(tmp_path / "x", tmp_path / "y") == expected
    assert labelled(io.StringIO("0,1;3\n"), [0.7]) == expected
    assert labelled(io.StringIO("0,1;3\n"), io.StringIO("0,7\n"), decimal="comma") == expected
    with pytest.raises(InputError, match="thousands"):
        labelled(io.StringIO("1.234;3\n"), [1])


def test_decimal_commas_hold_for_text_in_a_workbook(tmp_path):
    pd.DataFrame({"a": ["1,5"], "b": ["1.234"], "c": [0.25]}).to_excel(tmp_path / "x.xlsx", index=False)
    assert cells_of(tmp_path / "x.xlsx", decimal="comma", columns=("a", "c")) == [[Fraction(3, 2), Fraction(1, 4)]]
    with pytest.raises(InputError, match="row 2, column 2"):
        cells_of(tmp_path / "x.xlsx", decimal="comma")


@pytest.mark.parametrize("rows", [3, 20_000])
@pytest.mark.parametrize("cell", ["1e", "1.5e-"])
def test_a_number_that_is_cut_off_in_its_exponent_is_refused(tmp_path, rows, cell):
    path = tmp_path / "x.csv"
    path.write_text("0.5,1.25\n" * rows + f"0.5,{cell}\n0.25,1.5\n")
    with pytest.raises(InputError, match=cell):
        verify.kernel(path, order=2)


@pytest.mark.parametrize("names", ["a,b,c,y", "x1,x2,x3,Y", "target,x,y,z"])
def test_labels_do_not_pass_for_a_coordinate_of_a_design(tmp_path, names):
    path = tmp_path / "data.csv"
    path.write_text("\n".join([names, *(",".join(map(str, [*x, y])) for x, y in zip(X, Y))]))
    with pytest.raises(InputError, match="may hold labels"):
        verify.identify(path, order=3, rank=1)
    assert verify.kernel(path, order=1, columns="1..3").values["rank"] == 3


def test_y_beside_x_is_a_coordinate():
    assert verify.kernel(pd.DataFrame(X, columns=["x", "y", "z"]), order=1).values["rank"] == 3
