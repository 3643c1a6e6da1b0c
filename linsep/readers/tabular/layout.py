"""Finding the table in a grid: its titles, its columns and where its outputs start.

A column whose cells hold several bits, as in `01 1` or under `op[2..0]`, becomes one for each.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from math import isclose
from typing import NamedTuple

from linsep.errors import InputError, spelled
from linsep.readers.options import Doubt, ReadOptions
from linsep.readers.tabular.columns import (
    DIVIDERS,
    MAX_FILLED_CELLS,
    PLAIN_NUMBER,
    TOTAL,
    Column,
    check_size,
    find_columns,
    is_number,
    is_truth_column,
    is_value,
)
from linsep.readers.tabular.grid import BUS, Grid, GridRow, filled_width, usual_width
from linsep.readers.tabular.header import (
    LABEL_NAMES,
    describes_columns,
    flagged,
    header_behind_hash,
    is_header,
    is_plain_header,
    row_doubts,
    second_header,
    short_header,
    skipped_notes,
    stated_categories,
    with_bus_bits,
    without_comments,
    without_counts,
)

_MAX_TITLES = 50  # lines above the table
_BITS = re.compile(r"[-01xX?]+|[TF]+")


class Layout(NamedTuple):
    """A table's columns, before any has a role."""

    columns: list[Column]
    has_header: bool = True
    first_output: int | None = None  # where the file marks that its outputs start
    notes: Sequence[str] = ()
    doubts: Sequence[Doubt] = ()
    delimiter: str = ","
    # The numbers of the columns that the file itself gives a role.
    label: tuple[str, ...] = ()
    unused: tuple[str, ...] = ()

    def with_stated_roles(self, options: ReadOptions) -> ReadOptions:
        """The file's word holds for each column that the user does not name."""
        if not (self.label or self.unused):
            return options
        named = [*options.label, *options.keep, *options.ignore, *(options.inputs or ())]
        given = {str(column.number) for column in find_columns(self.columns, named, "the option")}
        label, unused = (tuple(k for k in ks if k not in given) for ks in (self.label, self.unused))
        return replace(options, label=options.label or label, ignore=options.ignore + unused)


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
    rows, counts = without_counts(rows, width, options.header, grid)
    width = usual_width(rows) if counts else width
    start, end = _extent(rows, width, grid.delimiter)
    titles, body, header = rows[:start], rows[start:end], options.header
    if header is None or counts:
        uncut = filled_width(body[0].cells) == 1 and _is_data(body[0].cells[0])
        header = not uncut and is_header(body[0], body[1 : _sample_size(width)], grid)
    names = list(body.pop(0).cells) if header else []
    if not header and titles and (names := short_header(titles[-1], body, width, grid)):
        titles.pop()
    if not names and options.header is None:
        names, comments = header_behind_hash(comments, body[0], width, grid)
    second = second_header(body[: _sample_size(width)], width) if names else []
    body = body[len(second) :]
    notes = skipped_notes([*counts, *titles, *second, *rows[end:]], comments, grid)
    columns = _columns(names, body, max(width, filled_width(names)), grid)
    for k in set(stated_categories(second)).intersection(range(width)):
        columns[k] = replace(columns[k], categorical=len(columns[k].distinct) > 2)
    columns, first_output = _divided(columns)
    if not columns:
        raise InputError(f"{grid.source} holds no rows of data.")
    doubts = row_doubts(comments, body, width, grid) if options.comments is None else []
    label, unused = flagged(second, "class c"), flagged(second, "meta m ignore i weight w")
    return Layout(columns, bool(names), first_output, notes, doubts, grid.delimiter, label, unused)


def _sample_size(width: int) -> int:
    """How many rows are looked at to tell a title or a header from data."""
    return max(20, min(500, 20_000 // width))


def _with_bus_bits(rows: list[GridRow]) -> list[GridRow]:
    top = list(map(with_bus_bits, rows[:_MAX_TITLES], rows[1 : _MAX_TITLES + 1]))
    return top + rows[len(top) :]


def _divided(columns: list[Column]) -> tuple[list[Column], int | None]:
    """The columns without dividers and with one for each bit, and where the outputs start."""
    filled = [column for column in columns if not is_divider(column)]
    split = partial(split_bits, packed=packs_bits(filled))
    gaps = [k for k in range(1, len(filled)) if filled[k].number > filled[k - 1].number + 1]
    before = [part for column in filled[: gaps[0] if gaps else 0] for part in split(column)]
    after = [part for column in filled[gaps[0] if gaps else 0 :] for part in split(column)]
    numbered = [replace(column, number=k) for k, column in enumerate(before + after, 1)]
    return numbered, len(before) if len(gaps) == 1 else None


def is_divider(column: Column) -> bool:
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
        names_below = is_plain_header(below[0], below[1:], width)
        if not misfit and (not names_below or describes_columns(*below[:2])):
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


def _columns(names: list[str], body: list[GridRow], width: int, grid: Grid) -> list[Column]:
    if not body:
        raise InputError(f"{grid.source} has a header but no rows.")
    # Short rows are filled out, which must not make a vast table of a small file.
    most_cells = sum(len(row.cells) for row in body) + MAX_FILLED_CELLS
    check_size(len(body), width, len(body) * width, grid.source, most_cells)
    for line, cells, _ in body:
        # In aligned text nothing shows which cell is the missing one.
        if len(cells) != width and (filled_width(cells) > width or grid.delimiter == " "):
            raise grid.width_fault(line, filled_width(cells), f"the table has {width} columns")
    uses = Counter(names)  # columns that share a name are told apart by their numbers
    names = [
        f"{name} ({k})" if name and uses[name] > 1 else name for k, name in enumerate(names, 1)
    ]
    return grid.columns(names, body, width)


def packs_bits(columns: list[Column]) -> bool:
    """Whether this is a truth table typed like `01 1` or `FT T`. No number has a leading zero."""
    inputs = columns[:-1]
    if not all(map(_holds_bits, inputs)):
        return False
    return any(cell[0] in "0F" and cell[1:] for column in inputs for cell in column.distinct)


def _holds_bits(column: Column) -> bool:
    first = column.cells[0]
    return bool(_BITS.fullmatch(first)) and all(
        len(cell) == len(first) and _BITS.fullmatch(cell) for cell in column.distinct
    )


def split_bits(column: Column, *, packed: bool) -> list[Column]:
    """One column for each bit, where the header or the whole table says that cells hold several."""
    several = packed and _holds_bits(column) and (width := len(column.cells[0])) > 1
    if BUS.fullmatch(column.header) or not several:
        return _bus(column)
    check_size(0, width, width * len(column.cells), column.places.source)
    names = list(column.header)
    if not len(set(names)) == len(names) == width or not column.header.isalpha():
        names = [column.header and f"{column.header}[{k}]" for k in reversed(range(width))]
    parts = zip(names, zip(*column.cells, strict=True), strict=True)
    return [replace(column, header=name, cells=cells) for name, cells in parts]


def _bus(column: Column) -> list[Column]:
    """A column headed `op[2..0]` as one column for each bit, the high one first."""
    bus = BUS.fullmatch(column.header)
    if not bus or not any(re.fullmatch(r"[-xX?0-9a-fA-F]+", cell) for cell in column.distinct):
        return [column]
    first, last = int(bus[2]), int(bus[3])
    numbers = range(first, last - 1, -1) if first >= last else range(first, last + 1)
    width = len(numbers)
    check_size(0, width, width * len(column.cells), column.places.source, MAX_FILLED_CELLS)
    spelled = {cell: bits for cell in column.distinct if (bits := _bus_value(cell, width))}
    if bad := column.distinct - spelled.keys():
        raise column.fault_at(bad, f"is not a value of {width} bits.")
    parts = zip(numbers, zip(*map(spelled.get, column.cells), strict=True), strict=True)
    return [replace(column, header=f"{bus[1]}[{k}]", cells=cells) for k, cells in parts]


def _bus_value(cell: str, width: int) -> str | None:
    """The bits of a cell in binary or hexadecimal. An open digit leaves all its bits open."""
    if re.fullmatch("[-xX?]", cell):
        return cell * width
    if re.fullmatch(f"[-01xX?]{{{width}}}", cell):
        return cell
    if not re.fullmatch(f"[-xX0-9a-fA-F]{{{(width + 3) // 4}}}", cell):
        return None
    bits = "".join("----" if digit in "-xX" else f"{int(digit, 16):04b}" for digit in cell)
    return None if "1" in bits[:-width] else bits[-width:]


def refuse_sideways(layout: Layout) -> None:
    """A line for each input and a last one for the labels, perhaps with its name in front."""
    first, last = layout.columns[0], layout.columns[-1]
    if len(first.cells) < 2 or len(layout.columns) < 4:
        return
    lines, name = len(first.cells), str(first.cells[-1]).casefold()
    named = not all(map(is_value, first.head)) and len(first.distinct) == lines
    points = layout.columns[named:]
    # A header names the points if it only numbers them, the last one too.
    stems = {re.sub("[0-9]+", "", column.header) for column in points}
    wide = len(points) > lines
    if len(points) < 4 or not (wide or named):
        return
    labels = Counter(str(column.cells[-1]) for column in points)
    label_name = name in LABEL_NAMES or (name == "y" and first.head[0][:1] in "xX")
    sideways = False
    if named and label_name and last.header.casefold() not in LABEL_NAMES:
        sideways = 2 * len(labels) <= len(points) and (wide or len(stems) == 1)
    elif wide and len(stems) == 1 and 2 <= len(labels) <= 3:
        *inputs, _ = zip(*(column.texts for column in points), strict=True)
        if all(map(is_truth_column, points)):
            complete = len(points) == len(set(zip(*inputs, strict=True))) == 1 << len(inputs)
            sideways = named and (complete or layout.has_header)
        elif min(labels.values()) > 1 and not is_truth_column(last):
            varied = [line for line in inputs if len(set(line)) > 1]  # not the bias's line of ones
            sideways = bool(varied) and all(
                len(set(line)) > 3 and all(map(is_number, line)) for line in varied
            )
    if sideways:  # no command is offered, since none would read such a table rightly
        raise InputError(
            f"{first.places.source}: this looks like a table on its side, with the labels in its "
            "last line. Transpose it; or if each line is a row, say "
            f"{spelled({'label': last.reference})}."
        )
