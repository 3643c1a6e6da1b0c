"""Finding the table in a grid: its titles, its columns and where its outputs start."""

import re
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import NamedTuple

from linsep.errors import InputError, quoted
from linsep.model.numbers import counted
from linsep.readers.tabular.bit_columns import as_bits, packs_bits
from linsep.readers.tabular.cells import ARROWS, is_value
from linsep.readers.tabular.columns import Column, Places
from linsep.readers.tabular.grid import Grid, GridRow, check_size, filled_width, usual_width
from linsep.readers.tabular.header import is_header, is_plain_header, short_header

_SAMPLE = 500
_MAX_TITLES = 50


class Layout(NamedTuple):
    columns: list[Column]
    has_header: bool
    first_output: int | None  # where the file marks that its outputs start
    notes: list[str]


def find_layout(grid: Grid, header: bool | None) -> Layout:
    width = usual_width(grid.rows)
    if width < 2:
        raise InputError(
            f"{grid.source} holds no table. A table has a column for each input and one for the "
            "output, divided by commas, semicolons, tabs, bars or spaces."
        )
    rows = [row for row in grid.rows if not _is_comment(row, width)]
    start, end = _extent(rows, width, grid.separator)
    titles, body = rows[:start], rows[start:end]
    notes = [
        f"{'Line' if grid.separator else 'Row'} {row.line} is not part of the table: "
        f"{quoted(' '.join(filter(None, row.cells)))}."
        for row in [*titles, *rows[end:]]
    ]
    if not body:
        raise InputError(f"{grid.source} holds no rows of data.")
    if header is None:
        uncut = filled_width(body[0].cells) == 1 and _is_data(body[0].cells[0])
        header = not uncut and is_header(body[0], body[1:_SAMPLE], grid)
    names = list(body.pop(0).cells) if header else []
    if not header and titles and (names := short_header(titles[-1], body, width, grid)):
        notes.pop(start - 1)
    columns = _columns(names, body, max(width, filled_width(names)), grid)
    filled = [column for column in columns if not _is_divider(column)]
    split = partial(as_bits, packed=packs_bits(filled))
    gaps = [k for k in range(1, len(filled)) if filled[k].number > filled[k - 1].number + 1]
    before = [part for column in filled[: gaps[0] if gaps else 0] for part in split(column)]
    after = [part for column in filled[gaps[0] if gaps else 0 :] for part in split(column)]
    numbered = [replace(column, number=k) for k, column in enumerate(before + after, 1)]
    return Layout(numbered, bool(names), len(before) if len(gaps) == 1 else None, notes)


def _is_divider(column: Column) -> bool:
    if column.cells[0] in ARROWS:
        return len(column.distinct) == 1
    return not column.header and not any(column.cells)


def _first_cell(row: GridRow) -> str:
    return next(filter(None, row.cells))


def _is_comment(row: GridRow, width: int) -> bool:
    return row.cells[0].startswith("#") and filled_width(row.cells) != width


def _is_data(cell: str) -> bool:
    """A value, or a row of them that was typed with other separators. Neither is a remark."""
    pieces = re.findall(r"[^\s,;|:=>→]+", cell)
    return is_value(cell) or (bool(pieces) and all(map(is_value, pieces)))


def _extent(rows: list[GridRow], width: int, separator: str) -> tuple[int, int]:
    """Where the table starts, below any titles, and where it ends, above any remarks."""

    def is_prose(k: int) -> bool:
        cells, first = rows[k].cells, _first_cell(rows[k])
        recurs = any(other.cells[0] == first for other in rows[k + 1 : k + _SAMPLE])
        return not recurs and not all(_is_data(cell) for cell in cells[:2] if cell)

    start, end = 0, len(rows)
    while start < min(end - 1, _MAX_TITLES) and is_prose(start):
        cells, below = rows[start].cells, rows[start + 1 : start + _SAMPLE]
        filled, lone = filled_width(cells), sum(map(bool, cells)) == 1
        misfit = lone or filled < width or (filled > width and len(cells) > len(below[-1].cells))
        if not misfit and not is_plain_header(below[0], below[1:], width):
            break
        start += 1
    numeric = all(is_value(_first_cell(row)) for row in rows[start + 1 : start + 3])
    while numeric and end > start + 2 and not _is_data(rows[end - 1].cells[0]):
        cells = [cell for cell in rows[end - 1].cells if cell]
        if (len(cells) > 1 and (separator != " " or len(cells) == width)) or _is_data(cells[0]):
            break
        end -= 1
    return start, end


def _columns(names: list[str], body: list[GridRow], width: int, grid: Grid) -> list[Column]:
    if not body:
        raise InputError(f"{grid.source} has a header but no rows.")
    check_size(len(body), width, len(body) * width, grid.source)
    rows = []
    for line, cells in body:
        if len(cells) != width:
            found = filled_width(cells)
            # In aligned text nothing shows which cell is the missing one.
            if found > width or grid.separator == " ":
                problem = (
                    f"this row has {counted(found, 'cell')}, but the table has {width} columns."
                )
                raise grid.fault(line, f"{problem} Is a cell or a separator missing or extra?")
            cells = [*cells, *[""] * width][:width]
        rows.append(cells)
    places = Places(grid.source, [row.line for row in body], "line" if grid.separator else "row")
    headers = (names + [""] * width)[:width]
    flat = tuple(chain.from_iterable(rows))
    return [Column(k + 1, header, flat[k::width], places) for k, header in enumerate(headers)]
