"""Excel workbooks."""

import re
import zipfile
from io import BytesIO

from python_calamine import CalamineWorkbook, SheetVisibleEnum

from linsep.errors import InputError, did_you_mean, quoted
from linsep.readers.tabular.grid import Grid, GridRow, check_size, within_limits
from linsep.runtime.limits import MAX_FILE_BYTES


def read_workbook(data: bytes, source: str, wanted: str | None) -> Grid:
    try:
        _refuse_huge(data, source)
        book = CalamineWorkbook.from_filelike(BytesIO(data))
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
            raise InputError(f"{source} has several sheets: {names}. Pick one with --sheet.")
        name = next(iter(tables or sheets))
        values = sheets[name].to_python(skip_empty_area=False)
    except (InputError, KeyboardInterrupt):
        raise
    except BaseException as error:  # a panic in the library is not an `Exception`
        raise InputError(f"{source} cannot be read as an xlsx workbook: {error}.") from None
    rows = (GridRow(k, [_text(value) for value in row]) for k, row in enumerate(values, 1))
    notes = (f"The sheet is {quoted(name)}.",) * (len(book.sheet_names) > 1)
    return Grid(within_limits(rows, source), source, "", notes)


def _refuse_huge(data: bytes, source: str) -> None:
    """A small file can unpack to gigabytes, or span a rectangle that the library would fill."""
    with zipfile.ZipFile(BytesIO(data)) as archive:
        if sum(part.file_size for part in archive.infolist()) > MAX_FILE_BYTES:
            raise InputError(f"{source} unpacks to more than {MAX_FILE_BYTES >> 20} MB, the limit.")
        for part in (name for name in archive.namelist() if "sheet" in name.lower()):
            rows, letters = 0, b""
            for cell in re.finditer(
                rb"""\br=["']([A-Z]+)([0-9]+)["'][^>]*[^/>]?>""", archive.read(part)
            ):
                if not cell[0].endswith(b"/>"):
                    rows = max(rows, int(cell[2]))
                    letters = max(letters, cell[1], key=lambda name: (len(name), name))
            columns = sum((letter - 64) * 26**k for k, letter in enumerate(reversed(letters)))
            check_size(rows, columns, rows * columns, source)


def _text(value: object) -> str:
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return str(value).strip()
