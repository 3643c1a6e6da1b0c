"""Finding the table in a grid: its titles, its columns and where its outputs start."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from math import isclose
from typing import NamedTuple

from linsep.errors import InputError, quoted
from linsep.model.numbers import counted
from linsep.readers.options import ReadOptions
from linsep.readers.tabular.cells.kinds import DIVIDERS, PLAIN_NUMBER, TOTAL, is_value
from linsep.readers.tabular.columns import Column, Places
from linsep.readers.tabular.doubts import Doubt
from linsep.readers.tabular.grids.bit_columns import packs_bits, split_bits
from linsep.readers.tabular.grids.comments import (
    comment_note,
    header_behind_hash,
    row_doubts,
    without_comments,
)
from linsep.readers.tabular.grids.grid import Grid, GridRow, filled_width, usual_width
from linsep.readers.tabular.grids.header import (
    is_header,
    is_plain_header,
    short_header,
    with_bus_bits,
)
from linsep.readers.tabular.sizes import MAX_FILLED_CELLS, check_size

_MAX_TITLES = 50


class Layout(NamedTuple):
    """A table's columns, before any has a role."""

    columns: list[Column]
    has_header: bool = True
    first_output: int | None = None  # where the file marks that its outputs start
    notes: Sequence[str] = ()
    doubts: Sequence[Doubt] = ()
    delimiter: str = ","


def find_layout(grid: Grid, options: ReadOptions) -> Layout:
    grid = grid._replace(rows=_with_bus_bits(grid.rows))
    width = usual_width(grid.rows)
    rows, comments = without_comments(grid, width, options.comments)
    if width < 2:
        raise InputError(
            f"{grid.source} holds no table. A table has a column for each input and one for the "
            "output, divided by commas, semicolons, tabs, bars or spaces."
        )
    if not rows:
        raise InputError(f"{grid.source} holds no rows of data: every line starts with #.")
    if options.header is None:
        _refuse_counts(rows, width, grid)
    start, end = _extent(rows, width, grid.delimiter)
    titles, body, header = rows[:start], rows[start:end], options.header
    if header is None:
        uncut = filled_width(body[0].cells) == 1 and _is_data(body[0].cells[0])
        header = not uncut and is_header(body[0], body[1 : _sample_size(width)], grid)
    names = list(body.pop(0).cells) if header else []
    if not header and titles and (names := short_header(titles[-1], body, width, grid)):
        titles.pop()
    if not names and options.header is None:
        names, comments = header_behind_hash(comments, body[0], width, grid)
    word = grid.line_word
    notes = [
        f"{word.title()} {row.line} is not part of the table: "
        f"{quoted(' '.join(filter(None, row.cells)))}."
        for row in [*titles, *rows[end:]]
    ]
    if comments:
        notes.append(comment_note(comments, word))
    columns, first_output = _divided(_columns(names, body, max(width, filled_width(names)), grid))
    if not columns:
        raise InputError(f"{grid.source} holds no rows of data.")
    doubts = row_doubts(comments, body, width, grid) if options.comments is None else []
    return Layout(columns, bool(names), first_output, [*grid.notes, *notes], doubts, grid.delimiter)


def _sample_size(width: int) -> int:
    """How many rows are looked at to tell a title or a header from data."""
    return max(20, min(500, 20_000 // width))


def _with_bus_bits(rows: list[GridRow]) -> list[GridRow]:
    top = list(map(with_bus_bits, rows[:_MAX_TITLES], rows[1 : _MAX_TITLES + 1]))
    return top + rows[len(top) :]


def _refuse_counts(rows: list[GridRow], width: int, grid: Grid) -> None:
    """Some programs open a file with its numbers of rows and columns, which could pass as a row."""
    first, *rest = rows
    cells = first.cells[: filled_width(first.cells)]
    sizes = [int(cell) for cell in cells[:2] if re.fullmatch("[0-9]{1,9}", cell)]
    if len(rest) < 2 or len(sizes) != len(cells[:2]):
        return
    counts = sizes[0] == len(rest) and all(size in (width - 1, width) for size in sizes[1:])
    # In a column of other whole numbers, the count of rows may stand by chance.
    unlike = len(cells) != width or not any(
        row.cells[0].isdigit() and row.cells[0] not in ("0", "1") for row in rest
    )
    if (counts and unlike) or _pairs_follow(cells, rest):
        raise grid.fault(
            first.line,
            "this line seems to count the rows and columns. Delete it, and give each row one line "
            "with its label last; or say --no-header (header=False) if it is a row.",
        )


def _pairs_follow(cells: Sequence[str], rest: list[GridRow]) -> bool:
    """FANN counts rows, inputs and outputs, and gives each row two lines."""
    shape = [len(rest) / 2, len(rest[0].cells), len(rest[1].cells)]
    return list(cells) == [f"{size:g}" for size in shape] and shape[1:] != [3, 3]


def _divided(columns: list[Column]) -> tuple[list[Column], int | None]:
    """The columns without dividers and with one for each bit, and where the outputs start."""
    filled = [column for column in columns if not _is_divider(column)]
    split = partial(split_bits, packed=packs_bits(filled))
    gaps = [k for k in range(1, len(filled)) if filled[k].number > filled[k - 1].number + 1]
    before = [part for column in filled[: gaps[0] if gaps else 0] for part in split(column)]
    after = [part for column in filled[gaps[0] if gaps else 0 :] for part in split(column)]
    numbered = [replace(column, number=k) for k, column in enumerate(before + after, 1)]
    return numbered, len(before) if len(gaps) == 1 else None


def _is_divider(column: Column) -> bool:
    if column.cells[0] in DIVIDERS:
        return len(column.distinct) == 1
    return not column.header and not any(column.cells)


def _first_cell(row: GridRow) -> str:
    return next(filter(None, row.cells))


def _is_data(cell: str) -> bool:
    """A value, or a row of them that was typed with other delimiters. Neither is a remark."""
    pieces = re.findall(r"[^\s,;|:=>→]+", cell)
    return is_value(cell) or (bool(pieces) and all(map(is_value, pieces)))


def _extent(rows: list[GridRow], width: int, delimiter: str) -> tuple[int, int]:
    """Where the table starts, below any titles, and where it ends, above any remarks."""
    sample = _sample_size(width)

    def is_prose(k: int) -> bool:
        cells, first = rows[k].cells, _first_cell(rows[k])
        recurs = any(other.cells[0] == first for other in rows[k + 1 : k + sample])
        return not recurs and not all(_is_data(cell) for cell in cells[:2] if cell)

    start, end = 0, len(rows)
    while start < min(end - 1, _MAX_TITLES) and is_prose(start):
        cells, below = rows[start].cells, rows[start + 1 : start + sample]
        filled, lone = filled_width(cells), sum(map(bool, cells)) == 1
        misfit = lone or filled < width or (filled > width and len(cells) > len(below[-1].cells))
        if not misfit and not is_plain_header(below[0], below[1:], width):
            break
        start += 1
    numeric = all(is_value(_first_cell(row)) for row in rows[start + 1 : start + 3])
    while numeric and end > start + 2 and not _is_data(rows[end - 1].cells[0]):
        cells = [cell for cell in rows[end - 1].cells if cell]
        if (len(cells) > 1 and (delimiter != " " or len(cells) == width)) or _is_data(cells[0]):
            break
        end -= 1
    if end > start + 2 and _holds_totals(rows[end - 1], rows[start : end - 1]):
        end -= 1
    return start, end


def _holds_totals(last: GridRow, above: list[GridRow]) -> bool:
    """Whether the row says that it is a total, and most of its numbers are."""
    if not TOTAL.fullmatch(_first_cell(last)):
        return False

    def number(cells: Sequence[str], j: int) -> float:
        return float(cells[j]) if j < len(cells) and PLAIN_NUMBER.fullmatch(cells[j]) else 0

    totals = {j: total for j in range(len(last.cells)) if (total := number(last.cells, j))}
    sums = {j: sum(number(row.cells, j) for row in above) for j in totals}
    return 2 * sum(isclose(sums[j], totals[j], rel_tol=1e-4) for j in totals) > len(totals)


def _most_cells(body: list[GridRow]) -> int:
    """Short rows are filled out, which must not make a vast table of a small file."""
    return sum(len(row.cells) for row in body) + MAX_FILLED_CELLS


def _columns(names: list[str], body: list[GridRow], width: int, grid: Grid) -> list[Column]:
    if not body:
        raise InputError(f"{grid.source} has a header but no rows.")
    check_size(len(body), width, len(body) * width, grid.source, _most_cells(body))
    rows = []
    for line, cells in body:
        if len(cells) != width:
            found = filled_width(cells)
            # In aligned text nothing shows which cell is the missing one.
            if found > width or grid.delimiter == " ":
                problem = (
                    f"this row has {counted(found, 'cell')}, but the table has {width} columns."
                )
                raise grid.fault(line, f"{problem} Is a cell or a separator missing or extra?")
            cells = [*cells, *[""] * width][:width]
        rows.append(cells)
    places = Places(grid.source, [row.line for row in body], grid.line_word)
    headers = (names + [""] * width)[:width]
    flat = tuple(chain.from_iterable(rows))
    return [Column(k + 1, header, flat[k::width], places) for k, header in enumerate(headers)]
