"""A sheet of an .xlsx workbook. calamine reads an error, or a formula with no value, as empty; those are found here."""

import io
import re
import zipfile
from xml.etree import ElementTree

from python_calamine import CalamineWorkbook

from verify import limits
from verify.errors import InputError, quoted
from verify.inputs.grid import is_value

Rows = list[list[object]]


def read_sheet(content: bytes, sheet: str | None) -> tuple[Rows, str]:
    """The rows and the name of the chosen sheet, or of the only one with numbers. A bad cell holds an `InputError`."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(content))
        limits.require_at_most(sum(part.file_size for part in archive.filelist), limits.FILE_BYTES, "its full size")
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        names = workbook.sheet_names
        by_number = {str(number): name for number, name in enumerate(names, 1)}
        if sheet is not None and sheet not in names and sheet not in by_number:
            raise InputError(f"it has no sheet {quoted(sheet)}, only {', '.join(map(quoted, names))}")
        wanted = names if sheet is None else [sheet if sheet in names else by_number[sheet]]
        sheets = {name: _rows(workbook, archive, name) for name in wanted}
    except InputError:
        raise
    except Exception as error:  # the readers of zip, XML and workbooks raise many kinds
        raise InputError(f"cannot read it as an .xlsx workbook ({error}); save it as .xlsx, CSV or .npy") from None
    tables = [name for name, rows in sheets.items() if any(any(map(is_value, row)) for row in rows)] or wanted[:1]
    if len(tables) != 1:
        raise InputError(f"it has the sheets {', '.join(map(quoted, tables))}; choose one with --sheet")
    return sheets[tables[0]], tables[0]


def _rows(workbook: CalamineWorkbook, archive: zipfile.ZipFile, name: str) -> Rows:
    sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
    rows: Rows = [list(row) for row in sheet.to_python(skip_empty_area=False)]
    book = archive.read("xl/workbook.xml")
    (entry,) = (e for e in ElementTree.fromstring(book).iterfind(".//{*}sheet") if e.get("name") == name)
    (link,) = (value for key, value in entry.items() if key.endswith("}id"))
    (part,) = (e for e in ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels")) if e.get("Id") == link)
    xml = archive.read("xl/" + part.attrib["Target"].removeprefix("/xl/"))
    # A writer that cannot calculate stores 0 for each formula, and asks the spreadsheet to calculate on opening.
    unknown = ("", "0") if re.search(b'fullCalcOnLoad="(1|true)"', book) else ("",)
    cells = ElementTree.fromstring(xml).iterfind(".//{*}c") if re.search(rb"""t=["']e["']|[<:]f[ >/]""", xml) else ()
    for cell in cells:
        value, kind = cell.findtext("{*}v", ""), cell.get("t")
        if kind == "e" or (kind != "str" and value in unknown and cell.find("{*}f") is not None):
            letters, line = re.split(r"(?=[0-9])", cell.attrib["r"], maxsplit=1)
            column = sum((ord(letter) - ord("@")) * 26**place for place, letter in enumerate(reversed(letters)))
            rows += [[] for _ in range(int(line) - len(rows))]
            row = rows[int(line) - 1]
            row += [""] * (column - len(row))
            cause = f"the error {quoted(value)}" if kind == "e" else "a formula with no stored value; open and save it"
            row[column - 1] = InputError(f"the cell {letters}{line} holds {cause}")
    return rows
