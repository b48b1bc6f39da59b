import re
import zipfile
from decimal import Decimal
from fractions import Fraction

import flint
import numpy as np
import openpyxl
import pandas as pd
import pytest
import sympy

from verify.errors import InputError
from verify.inputs.reader import read_table
from verify.inputs.source import TableFormat, as_source

ROWS = [[1, Fraction(1, 10), -3], [4, 5, Fraction(13, 2)]]
FLOATS = [[1, 0.1, -3], [4, 5, 6.5]]


def read(source, **options):
    return read_table(as_source(source), TableFormat(**options))


def cells(source, **options):
    table = read(source, **options)
    table.refuse_large_floats()
    return table.cells.tolist()


@pytest.fixture
def saved(tmp_path):
    def save(content):
        (tmp_path / "x").write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / "x"

    return save


@pytest.mark.parametrize(
    "text",
    [
        "1,0.1,-3\n4,5,6.5",
        "1\t1/10\t-3\n4\t5\t13/2\n",
        "  1   .1 -3\n  4\t5   65e-1\n\n",
        "\ufeffa,b,c\r\n1,0.1,-3\r\n\r\n4,5,6.5\r\n,,\r\n",
        "a;b;c\r1;0,1;−3\r+4;5;6,5",
        "sep=;\n1;0,1;-3\n4;5;6,5",
        '"1","0,1","-3"\n"4","5","6,5"',
        "1, 0.1, -3,\n4, 5,\t6.5,\n",
        ",0,1,2\n0,1,0.1,-3\n1,4,5,6.5",
        "Unnamed: 0,a,b,c\n7,1,0.1,-3\n3,4,5,6.5",
        '"","V1","V2","V3"\n"1",1,0.1,-3\n"2",4,5,6.5',
        '"V1" "V2" "V3"\n"1" 1 0.1 -3\n"2" 4 5 6.5',
        '"";"V1";"V2";"V3"\n"1";1;0,1;-3\n"2";4;5;6,5',
        "id,a,b,c\n1,1,0.1,-3\n2,4,5,6.5",
        "My design; 2 rows,,\n\nx1,x2,x3\n1,0.1,-3\n4,5,6.5",
        "Design of 2024\n1,0.1,-3\n4,5,6.5",
        "# a b c\n1 0.1 -3\n4 5 6.5",
        ",,,\n,a,b,c\n,1,0.1,-3\n,4,5,6.5",
        "name,a,b,c,remark\nfirst,1,0.1,-3,\nsecond,4,5,6.5,checked",
        ",Unnamed: 0,a,b,c\n0,0,1,0.1,-3\n1,1,4,5,6.5",
        "index,a,b,c\n3,1,0.1,-3\n2,4,5,6.5",
        "```\n1,0.1,-3\n4,5,6.5\n```",
        "i,j,l\n1,0.1,-3\n4,5,6.5",
        "# id\tx 1\tx 2\tx 3\n1\t1\t0.1\t-3\n2\t4\t5\t6.5",
        '# From R\n"V1" "V2" "V3"\n"7" 1 0.1 -3\n"2" 4 5 6.5',
        "h,i,l\n1,0.1,-3\n4,5,6.5",
        "größe,b,c\n1,0.1,-3\n4,5,6.5".encode("cp1252"),
    ],
)
def test_text_as_users_save_it(saved, text):
    assert cells(saved(text)) == ROWS


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("0,1,2\n4,5,6", "--header or --no-header"),
        ("1,2,x\n4,5,6", "row 1, column 3"),
        ("1,2O,3\n4,5,6", "row 1, column 2"),
        ("l,2,3\n4,5,6", "row 1, column 1"),
        ("x,2,3\n4,5,6", "row 1, column 1"),
        ("1 2 3\n4,5,6\n7,8,9", "row 1, column 1"),
        ("NA,NA\n4,5", "row 1, column 1"),
        ("#N/A,1\n4,5", "row 1, column 1"),
        ("1,2,3\n\n4,,6", "row 3, column 2: the cell is empty"),
        ("1,2,3\n4,5", "row 2, column 3: the cell is empty"),
        (",2,3\n4,5,6", "row 1, column 1: the cell is empty"),
        ("a,b\n1,x\n2,3", "row 2, column 2"),
        ("a,b\n1,NA\n2,NA", "row 2, column 2"),
        ("a,b\n1,\n2,", "row 2, column 2: the cell is empty"),
        ("a,b\n1,3 units\n2,7 units", "row 2, column 2"),
        ("a,b\n1,pi\n2,sqrt(2)", "row 2, column 2"),
        ("a,b\n1,sqrt(2)\n2,sqrt(3)", "row 2, column 2"),
        ("sqrt(2),pi\n1,2", "row 1, column 1"),
        ("a,b\n1,EUR 12\n2,EUR 7", "row 2, column 2"),
        ("NO,NO2,CO\n12,40,3\n7,31,5\n9,22,4", "column 1 may be an index or data.*--columns"),
        ("sample_id,a\n7,1\n2,1\n1,5", "--columns"),
        ("a,id\n7,0.5\n2,1", "column 2 may be an index"),
        ("t,a\n1,5\n2,5\n3,7\n4,1", "--columns"),
        ("0,5\n1,5\n2,7\n3,1", "--columns"),
        (",a\n0.5,1\n0.25,1", "--columns"),
        ("0,1,2,0\n4,2,0,512", "--header or --no-header"),
        ("2019,2020\n.5,1.5\n2.5,3.5\n1.0,7.0", "--header or --no-header"),
        ("y,a,b\nm,s,kg\n1,2,3", "--skip"),
        ("# y a\n# b c\n1 2", "--skip"),
        ("Run 1\n1 0.1 -3\n4 5 6.5", "--skip"),
        ("My design\n1 2 3\n2 5 6", "--skip"),
        ('"","X","a"\n"1",7,5\n"2",3,5', "column 2 may be an index"),
        ('"4" 7 8\n"2" 5 4', "row name 4.*--columns"),
        (",a,b\n0,1,0\n1,0,1\nTotal,1,1", "last row may be a Total"),
        ("a,refractive_index\n1,1\n0,3\n1,2", "column 2 may be an index"),
        ("a,b\n1,T\n2,F", "row 2, column 2"),
        ("a,b\n1,phi\n2,tau", "row 2, column 2"),
        ("1,2;\n3,4;", "end in a semicolon"),
        ("x\n0,5\n1,5", "header does not match"),
        ("1,2\n4,nan", "row 2, column 2"),
        ("1,2\n4,1/0", "divides by zero"),
        ("1,2\n4,1 2/3", "row 2, column 2"),
        ("1,2\n4,1e999999999", "too large"),
        ('1,"1,234"\n4,5', "thousands"),
        ("1;1.234\n4;5,5", "thousands"),
        ('1,"2\n4,5', "row"),
        ("1,2\n3,4".encode("utf-16"), "not UTF-8"),
        ("", "no numbers"),
        ("a,b", "no numbers"),
        (b"PK\x03\x04 cut short", "workbook"),
        (b"\x93NUMPY\x01\x00", ".npy"),
    ],
)
def test_what_is_wrong_or_ambiguous_is_named(saved, text, cause):
    with pytest.raises(InputError, match=cause):
        cells(saved(text))


def test_the_header_options_settle_a_first_row(saved):
    assert cells(saved("0,1,2\n4,5,6"), header=True) == [[4, 5, 6]]
    assert cells(saved("0,1,2\n4,5,6"), header=False) == [[0, 1, 2], [4, 5, 6]]


def test_what_numpy_and_pandas_write(tmp_path):
    np.savetxt(tmp_path / "a.txt", FLOATS)
    np.savetxt(tmp_path / "b.csv", FLOATS, delimiter=",", header="a,b,c")
    np.save(tmp_path / "c.npy", FLOATS)
    np.save(tmp_path / "d.npy", np.asfortranarray(FLOATS, dtype=np.float32))
    pd.DataFrame(FLOATS).to_csv(tmp_path / "e.csv")
    pd.DataFrame(FLOATS).to_csv(tmp_path / "f.tsv", sep="\t")
    pd.DataFrame(FLOATS).to_excel(tmp_path / "g.xlsx")
    pd.DataFrame(FLOATS, columns=list("abc")).to_excel(tmp_path / "h.xlsx", index=False, startrow=2, startcol=1)
    assert [cells(path) for path in tmp_path.iterdir()] == [ROWS] * 8


def test_a_workbook_with_several_sheets(tmp_path):
    book = openpyxl.Workbook()
    book.active.append([1, 2])
    second = book.create_sheet("second")
    second["C3"], second["D3"], second["C4"], second["D4"] = 3, 4, 5, True
    book.save(tmp_path / "x.xlsx")
    assert cells(tmp_path / "x.xlsx", sheet="1") == [[1, 2]]
    for sheet, cause in ((None, "--sheet"), ("third", "no sheet 'third'"), ("second", "row 4, column 4")):
        with pytest.raises(InputError, match=cause):
            cells(tmp_path / "x.xlsx", sheet=sheet)


def test_a_pickle_is_never_loaded(tmp_path):
    np.save(tmp_path / "x.npy", np.array(ROWS, dtype=object))
    with pytest.raises(InputError, match="pickled"):
        cells(tmp_path / "x.npy")


@pytest.mark.parametrize(
    "data",
    [
        ROWS,
        FLOATS,
        np.array(FLOATS),
        pd.DataFrame(FLOATS),
        pd.DataFrame(FLOATS).reset_index(),
        iter(ROWS),
        sympy.Matrix(ROWS),
        [["1", Decimal("0.1"), np.int8(-3)], (sympy.Integer(4), flint.fmpz(5), flint.fmpq(13, 2))],
        flint.fmpq_mat([[1, flint.fmpq(1, 10), -3], [4, 5, flint.fmpq(13, 2)]]),
    ],
)
def test_data_in_memory(data):
    assert cells(data) == ROWS


def test_a_data_frame_keeps_its_large_integers():
    assert cells(pd.DataFrame({"a": [2**60 + 1], "b": [0.5]})) == [[2**60 + 1, Fraction(1, 2)]]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ([[1, 2.0**53]], "lost its last digits"),
        (np.array([[1, 2**24]], dtype=np.float32), "lost its last digits"),
        (np.array([[1, np.nan]]), "row 1, column 2"),
        ([[1, sympy.sqrt(2)]], "row 1, column 2"),
        ([[1, 1j]], "row 1, column 2"),
        ([[1, None]], "row 1, column 2"),
        ([[1, 2], [3]], "row 2"),
        (np.zeros((2, 2, 2)), "shape"),
        ([], "no numbers"),
        (7, "neither"),
    ],
)
def test_bad_data_in_memory(data, cause):
    with pytest.raises(InputError, match=cause):
        cells(data)


@pytest.mark.parametrize("delimiter", [",", " "])
def test_the_header_that_numpy_writes_names_the_columns(tmp_path, delimiter):
    np.savetxt(tmp_path / "x", FLOATS, header="made today\ny,a,b", delimiter=delimiter)
    table = read(tmp_path / "x", columns=["1.."])
    assert (table.names, table.cells.tolist()) == (["y", "a", "b"], ROWS)


def workbook(tmp_path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(tmp_path / "x.xlsx")
    return tmp_path / "x.xlsx"


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([[1, 2], ["#N/A", "#DIV/0!"], [5, 7]], "row 2, column 1: the cell A2 holds the error '#N/A'"),
        ([[1, 0], [0, 1], ["=A1+A2", "=B1+B2"]], "row 3, column 1: the cell A3 holds a formula with no stored value"),
        ([["a", "b", "c"], [1, 2, "#N/A"], [3, 5, "#N/A"]], "the cell C2"),
        ([[1, "2.537"], [3, 5]], "thousands"),
        ([[1, 2, "#N/A"], [3, 5, "#N/A"]], "the cell C1"),
    ],
)
def test_a_cell_without_a_sure_value_is_an_error_on_the_chosen_sheet_only(tmp_path, rows, cause):
    path = workbook(tmp_path, bad=rows, good=[[1, 2], [], [3, 4]])
    with pytest.raises(InputError, match=cause):
        cells(path, sheet="bad")
    assert cells(path, sheet="good") == [[1, 2], [3, 4]]


@pytest.mark.parametrize(("stored", "is_read"), [("7", True), ("0", False)])
def test_a_formula_counts_by_its_stored_value_unless_that_is_a_placeholder(tmp_path, stored, is_read):
    with zipfile.ZipFile(workbook(tmp_path, only=[[1, "=A1+6"]])) as old, zipfile.ZipFile(tmp_path / "y", "w") as new:
        for name in old.namelist():
            new.writestr(name, re.sub(r"</f><v ?(/>|></v>)", f"</f><v>{stored}</v>", old.read(name).decode()))
    if is_read:
        assert cells(tmp_path / "y") == [[1, 7]]
    else:
        with pytest.raises(InputError, match="no stored value"):
            cells(tmp_path / "y")


def test_a_sheet_of_notes_is_no_rival(tmp_path):
    assert cells(workbook(tmp_path, notes=[["Measured in May"]], data=FLOATS)) == ROWS


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("c,junk,a,b\n-3,sqrt(2),1,0.1\n6.5,,4,5", {"columns": ("a", "b", "c")}),
        ("p7,1,0.1,-3\np9,4,5,6.5", {"columns": ("2..",)}),
        ("p7,1,0.1,-3,8\np9,4,5,6.5,9", {"columns": ("2-3", "4")}),
        ("1,4\n0.1,5\n-3,6.5", {"transpose": True}),
        (",0,1\na,1,4\nb,0.1,5\nc,-3,6.5", {"transpose": True}),
        ("Run 1 of 2024\nrows: 2\n1 0.1 -3\n4 5 6.5", {"skip": 2}),
        ("1;0.100;-3.000\n4;5.000;6.500", {"decimal": "point"}),
        ('1,"0,1","-3,000"\n4,5,"6,500"', {"decimal": "comma"}),
    ],
)
def test_any_table_can_be_read_as_it_stands(saved, text, options):
    assert cells(saved(text), **options) == ROWS


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("a,b\n1,2", {"columns": ("c",)}, "'c' is none of the columns 1 to 2"),
        ("a,b\n1,2", {"columns": ("2..3",)}, "none of the columns"),
        ("a,a\n1,2", {"columns": ("a",)}, "2 columns are named"),
        ("a,b\n1,2", {"columns": ("a", "1")}, "twice"),
        ("0,1,2\n5,6,7", {"columns": ("1",), "header": True}, "a name and a position"),
        ("5,2,3\n4,5,?", {"transpose": True}, "row 2, column 3"),
        ("1;2.5\n4;5,5", {"decimal": "comma"}, "row 1, column 2"),
    ],
)
def test_an_option_that_does_not_fit_the_table(saved, text, options, cause):
    with pytest.raises(InputError, match=cause):
        cells(saved(text), **options)


def test_one_column_with_decimal_commas(saved):
    assert cells(saved("x\n1,5\n2,5"), decimal="comma") == cells(saved('"";"x"\n"1";1,5\n"2";2,5')) == [[1.5], [2.5]]


def test_a_transposed_table_keeps_its_header(saved):
    with pytest.raises(InputError, match="--columns"):
        cells(saved("0,1,2\n5,6,7\n9,9,8"), transpose=True)
    assert read(pd.DataFrame([[3, 24], [1, 0]], index=["b", "a"]), transpose=True).names == ["b", "a"]


def test_an_array_has_no_index_and_a_frame_follows_the_rules_of_a_file():
    counted = [[n, n * n] for n in range(5)]
    assert cells(counted) == cells(np.array(counted).T, transpose=True) == counted
    assert cells(pd.DataFrame({"id": [2.0, 1.0], "a": [3, 4], "remark": ["fine", None]})) == [[3], [4]]
    for columns in ({"NO": [12, 7], "CO": [3, 5]}, {"a": [1, 2], "b": ["sqrt(2)", "sqrt(3)"]}):
        with pytest.raises(InputError, match="column"):
            cells(pd.DataFrame(columns))


LONG = np.random.default_rng(0).normal(size=(300, 3))
LONG_TEXTS = {
    "integers": "a,b,c\r\n" + "".join(",".join(map(str, row)) + "\r\n" for row in (LONG * 1e15).astype(int).tolist()),
    "pandas": "Title\n" + pd.DataFrame(LONG * [1, 1e-9, 1e30]).to_csv(),
    "savetxt": "# y a b\n" + "".join(" ".join(f"{x:.18e}" for x in row) + "\n" for row in LONG),
}
ENDINGS = [
    "",
    "\n\n",
    "1,2,3",
    "1 2 3",
    "7,1,2,3",
    "1,2,x",
    "1,2",
    "\n1,2,3",
    "1,2,1/3",
    "1,2," + "9" * 19,
    " ".join([f"{1e30:.18e}"] * 3),
]


@pytest.mark.parametrize("kind", LONG_TEXTS)
@pytest.mark.parametrize("ending", ENDINGS)
def test_the_quick_way_through_a_long_file_reads_what_the_general_one_does(saved, monkeypatch, kind, ending):
    def outcome(long_text):
        monkeypatch.setattr("verify.inputs.text._LONG_TEXT", long_text)
        try:
            table = read(saved(LONG_TEXTS[kind] + ending))
        except InputError as error:
            return str(error)
        assert ending or isinstance(table.lines, range) == (long_text == 1)
        return table.cells.tolist(), table.summary(), list(table.lines), list(table.columns), list(table.too_large)

    assert outcome(1) == outcome(10**9)
