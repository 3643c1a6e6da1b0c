"""Excel workbooks, read by python-calamine. Their XML is searched for what it does not report."""

import re
import zipfile
from collections.abc import Iterator
from datetime import timedelta
from io import BytesIO
from typing import Any
from xml.etree import ElementTree

from python_calamine import CalamineWorkbook, SheetVisibleEnum

from linsep.errors import Ambiguous, InputError, did_you_mean, quoted
from linsep.readers.tabular.columns import MAX_FILLED_CELLS, UNCOMPUTED, check_size
from linsep.readers.tabular.frames import cell_text
from linsep.readers.tabular.grid import Grid, GridRow, within_limits
from linsep.runtime.limits import MAX_FILE_BYTES

_FORMULA_CELL = re.compile(
    rb"""<c\b(?=[^>]*\br=["']([A-Z]+)([0-9]+))([^>]*)>\s*<f\b[^>]*?(?:/>|>[^<]*</f>)"""
    rb"\s*(?:<v\b[^>/]*>([^<]*))?"
)
_CELL = re.compile(rb"""\br=["']([A-Z]+)([0-9]+)["'][^>]*[^/>]?>""")
_STYLES = "xl/styles.xml"
# The built-in formats that show only a time of day, and any other that has no day and no year.
_CLOCK_ID = re.compile(rb"""(<(?:\w+:)?xf\b[^>]*\bnumFmtId=["'])(?:1[89]|2[01]|4[57])(?=["'])""")
_CLOCK_CODE = re.compile(
    rb'''formatCode="(?:\[[$][^]"]*])?(?:[hms:.0 ;@\\]|am/pm)*[hs](?:[hms:.0 ;@\\]|am/pm)*"''', re.I
)


def read_workbook(data: bytes, source: str, wanted: str | None) -> Grid:
    try:
        archive = zipfile.ZipFile(BytesIO(data))
        _refuse_huge(archive, source)
        book = CalamineWorkbook.from_filelike(_with_elapsed_times(archive) or BytesIO(data))
        shown = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        if wanted is not None and wanted not in book.sheet_names:
            guess = did_you_mean(wanted, book.sheet_names)
            raise InputError(f"{source} has no sheet named {quoted(wanted)}.{guess}")
        sheets = {
            name: book.get_sheet_by_name(name, load_merged_cells=False)
            for name in ([wanted] if wanted else shown)
        }
        tables = [name for name, sheet in sheets.items() if sheet.width > 1 and sheet.height > 1]
        if len(tables) > 1:
            names = ", ".join(map(quoted, tables[:8]))
            choices = [{"sheet": name} for name in tables]
            raise Ambiguous(f"{source} has several sheets: {names}.", choices)
        name = next(iter(tables or sheets))
        values = sheets[name].to_python(skip_empty_area=False)
        for row, column in _uncomputed(archive, name):
            values += [[] for _ in range(row - len(values))]
            values[row - 1] += [""] * (column - len(values[row - 1]))
            values[row - 1][column - 1] = UNCOMPUTED
        width = max(map(len, values), default=0)
        values = [row + [""] * (width - len(row)) for row in values]
        rows = [GridRow(k, list(map(_text, row))) for k, row in enumerate(values, 1)]
    except (InputError, KeyboardInterrupt):
        raise
    except BaseException as error:  # a panic in the library is not an `Exception`
        raise InputError(f"{source} cannot be read as an xlsx workbook: {error}.") from None
    stated = [[type(value) not in (str, bool) for value in row] for row in values]
    notes = (f"The sheet is {quoted(name)}.",) if len(book.sheet_names) > 1 else ()
    return Grid(within_limits(rows, source), source, "", notes, stated)


def _refuse_huge(archive: zipfile.ZipFile, source: str) -> None:
    """A small file can unpack to gigabytes, or span a rectangle that the library would fill."""
    if sum(part.file_size for part in archive.infolist()) > MAX_FILE_BYTES:
        raise InputError(f"{source} unpacks to more than {MAX_FILE_BYTES >> 20} MB, the limit.")
    for part in (name for name in archive.namelist() if "sheet" in name.lower()):
        rows, letters = 0, b""
        for cell in _CELL.finditer(archive.read(part)):
            if not cell[0].endswith(b"/>"):
                rows = max(rows, int(cell[2]))
                letters = max(letters, cell[1], key=lambda name: (len(name), name))
        columns = _column_number(letters)
        check_size(rows, columns, rows * columns, source, MAX_FILLED_CELLS)


def _with_elapsed_times(archive: zipfile.ZipFile) -> BytesIO | None:
    """Each time of day restyled as `[h]:mm`. The library would read 25 hours as a day in 1900."""
    styles = archive.read(_STYLES) if _STYLES in archive.namelist() else b""
    elapsed = _CLOCK_CODE.sub(b'formatCode="[h]:mm"', _CLOCK_ID.sub(rb"\g<1>46", styles))
    if elapsed == styles:
        return None
    with zipfile.ZipFile(copy := BytesIO(), "w") as restyled:
        for name in dict.fromkeys(archive.namelist()):
            restyled.writestr(name, elapsed if name == _STYLES else archive.read(name))
    return BytesIO(copy.getvalue())


def _column_number(letters: bytes) -> int:
    return int(sum((letter - 64) * 26**k for k, letter in enumerate(reversed(letters))))


def _uncomputed(archive: zipfile.ZipFile, sheet: str) -> Iterator[tuple[int, int]]:
    """The row and column of each formula that no spreadsheet program has worked out."""
    book = archive.read("xl/workbook.xml")
    entry = next(e for e in _elements(book, "sheet") if e["name"] == sheet)
    link = next(value for key, value in entry.items() if key.endswith("}id"))
    links = _elements(archive.read("xl/_rels/workbook.xml.rels"), "Relationship")
    target = next(e["Target"] for e in links if e["Id"] == link)
    part = archive.read(target[1:] if target.startswith("/") else f"xl/{target}")
    formulas = _FORMULA_CELL.findall(part) if b"<f" in part else []
    # XlsxWriter stores 0 for each formula, and asks the program that opens it to compute them.
    zeroed = b'fullCalcOnLoad="1"' in book and all(value == b"0" for *_, value in formulas)
    for letters, row, attributes, value in formulas:
        if zeroed or not (value or b'"str"' in attributes):
            yield int(row), _column_number(letters)


def _elements(xml: bytes, tag: str) -> list[dict[str, str]]:
    return [element.attrib for element in ElementTree.fromstring(xml).iterfind(f".//{{*}}{tag}")]


def _text(value: Any) -> str:
    if isinstance(value, timedelta):
        hours, rest = divmod(abs(value), timedelta(hours=1))
        return f"{'-' if value.days < 0 else ''}{hours:02}{str(rest)[1:]}"
    return str(value) if isinstance(value, bool) else cell_text(value)
