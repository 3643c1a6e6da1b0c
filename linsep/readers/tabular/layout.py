"""Finding the table in a grid: its titles, its header, its columns and where its outputs start."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from linsep.errors import InputError, quoted
from linsep.limits import MAX_INPUTS
from linsep.model.numbers import counted
from linsep.readers.tabular.cells import DONT_CARE, MISSING, is_number, is_value, truth_values
from linsep.readers.tabular.columns import Column, Places
from linsep.readers.tabular.grid import BUS, Grid, GridRow, check_size, filled_width, usual_width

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
        header = _is_header(body[0], body[1:_SAMPLE], grid)
    names = body.pop(0).cells if header else []
    if not header and titles and (names := _short_header(titles[-1], body, width, grid)):
        notes.pop(start - 1)
    columns = _columns(names, body, max(width, filled_width(names)), grid)
    filled = [column for column in columns if column.header or any(column.cells)]
    gaps = [k for k in range(1, len(filled)) if filled[k].number > filled[k - 1].number + 1]
    before = [part for column in filled[: gaps[0] if gaps else 0] for part in _bits(column)]
    after = [part for column in filled[gaps[0] if gaps else 0 :] for part in _bits(column)]
    numbered = [replace(column, number=k) for k, column in enumerate(before + after, 1)]
    return Layout(numbered, bool(names), len(before) if len(gaps) == 1 else None, notes)


def _first_cell(row: GridRow) -> str:
    return next(filter(None, row.cells))


def _is_comment(row: GridRow, width: int) -> bool:
    return row.cells[0].startswith("#") and filled_width(row.cells) != width


def _extent(rows: list[GridRow], width: int, separator: str) -> tuple[int, int]:
    """Where the table starts, below any titles, and where it ends, above any remarks."""

    def is_prose(k: int) -> bool:
        cells, first = rows[k].cells, _first_cell(rows[k])
        recurs = any(other.cells[0] == first for other in rows[k + 1 : k + _SAMPLE])
        return not recurs and not all(is_value(cell) for cell in cells[:2] if cell)

    start, end = 0, len(rows)
    while start < min(end - 1, _MAX_TITLES) and is_prose(start):
        cells, below = rows[start].cells, rows[start + 1 : start + _SAMPLE]
        filled, lone = filled_width(cells), sum(map(bool, cells)) == 1
        misfit = lone or filled < width or (filled > width and len(cells) > len(below[-1].cells))
        if not misfit and not _is_plain_header(below[0], below[1:], width):
            break
        start += 1
    numeric = all(is_value(_first_cell(row)) for row in rows[start + 1 : start + 3])
    while numeric and end > start + 2 and not any(map(is_value, rows[end - 1].cells[:1])):
        cells = [cell for cell in rows[end - 1].cells if cell]
        if (len(cells) > 1 and (separator != " " or len(cells) == width)) or is_value(cells[0]):
            break
        end -= 1
    return start, end


def _is_plain_header(row: GridRow, below: list[GridRow], width: int) -> bool:
    if filled_width(row.cells) != width or not below:
        return False
    votes = list(_votes(row, below))
    return "data" not in votes and votes.count("name") > 1


def _votes(row: GridRow, below: list[GridRow]) -> Iterator[str]:
    """For each column, whether its first cell looks like a `name`, a `rare` word, or `data`."""
    for j, cell in enumerate(row.cells):
        rest = [other.cells[j] for other in below if j < len(other.cells)]
        rest = [other for other in rest if other.casefold() not in MISSING | DONT_CARE]
        folded = cell.casefold()
        if folded in MISSING | DONT_CARE:
            yield ""
        elif not rest or 2 * sum(map(is_number, rest)) > len(rest):
            # A number with a typo in it must not turn its row into a header.
            yield (
                "data"
                if is_number(cell) or re.match(r"[-+.]?[0-9][0-9.,]*\w?[0-9.]*$", cell)
                else "name"
            )
        elif truth_values(set(rest)):
            yield "name" if not truth_values({cell, *rest}) else "" if len(cell) < 3 else "data"
        elif folded in (seen := {other.casefold() for other in rest}):
            yield "data"
        else:
            yield "rare" if len(seen) < len(rest) else ""


def _is_header(row: GridRow, below: list[GridRow], grid: Grid) -> bool:
    votes = list(_votes(row, below))
    if "data" not in votes:
        return "name" in votes or "rare" in votes
    numbers = [cell for cell, vote in zip(row.cells, votes, strict=True) if vote == "data"]
    if _counts_columns(row, numbers, votes, below):
        return True
    if "name" in votes:
        raise grid.fault(
            row.line,
            f"{quoted(row.cells[votes.index('name')])} looks like a name, but {quoted(numbers[0])} "
            "like data. Mend the cell, or say --header if this line names the columns.",
        )
    return False


def _counts_columns(
    row: GridRow, numbers: list[str], votes: list[str], below: list[GridRow]
) -> bool:
    """Whether this is the header 0, 1, 2, … that pandas gives to unnamed columns."""
    counting = [str(k) for k in range(len(numbers))]
    if numbers not in (counting, [*counting, "0"]) and numbers != [*counting[:-1], "0"]:
        return False
    columns = [{o.cells[j] for o in below if j < len(o.cells)} for j in range(len(row.cells))]
    if not row.cells[0]:  # above an index
        return len(columns[0] - {""}) == len(below) > 1 and len(numbers) > 1
    pairs = list(zip(row.cells, columns, strict=True))
    unlike = any(cell in numbers and all("." in o for o in others) for cell, others in pairs)
    last, labels = pairs[filled_width(row.cells) - 1]
    foreign = last not in labels and len(labels) < len(below)
    if "name" in votes or "rare" in votes:
        return len(numbers) > 1 and numbers == counting and (foreign or unlike)
    return len(numbers) > 2 and (unlike or (foreign and numbers == counting))


def _short_header(title: GridRow, body: list[GridRow], width: int, grid: Grid) -> list[str]:
    """The names in the line above a table that seemed to have none."""
    names = title.cells[: filled_width(title.cells)]
    if len(names) < 2 or abs(len(names) - width) != 1:
        return []
    if len(names) < width <= len(title.cells) and grid.separator != " ":
        return [*names, ""]
    # R and pandas leave the column of row names without a header cell.
    if len(names) < width and len({row.cells[0] for row in body}) == len(body) > 2:
        return ["", *names]
    if grid.separator != " " and not any(" " in name for name in names):
        problem = f"the header has {len(names)} names, but the rows have {width} cells."
        raise grid.fault(title.line, f"{problem} Give each column one name.")
    return []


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
            cells = (cells + [""] * width)[:width]
        rows.append(cells)
    places = Places(grid.source, [row.line for row in body], "line" if grid.separator else "row")
    headers = (names + [""] * width)[:width]
    pairs = zip(headers, zip(*rows, strict=True), strict=True)
    return [Column(k, header, cells, places) for k, (header, cells) in enumerate(pairs, 1)]


def _bits(column: Column) -> list[Column]:
    """A column headed `op[2..0]` as one column for each bit, the high one first."""
    bus = BUS.fullmatch(column.header)
    if not bus or not any(
        re.fullmatch(r"[-01xX?]+|[0-9a-fA-F]+", cell) for cell in column.distinct
    ):
        return [column]
    first, last = int(bus[2]), int(bus[3])
    numbers = range(first, last - 1, -1) if first >= last else range(first, last + 1)
    width = len(numbers)
    check_size(0, min(width, MAX_INPUTS), width * len(column.cells), column.places.source)
    spelled = {}
    for cell in column.distinct:
        if re.fullmatch(f"[-01xX?]{{{width}}}|[-xX?]", cell):
            spelled[cell] = cell * (width // len(cell))
        elif (
            re.fullmatch(f"[0-9a-fA-F]{{{(width + 3) // 4}}}", cell) and not int(cell, 16) >> width
        ):
            spelled[cell] = f"{int(cell, 16):0{width}b}"
    if bad := column.distinct - spelled.keys():
        raise column.fault_at(bad, f"is not a value of {width} bits.")
    parts = zip(numbers, zip(*map(spelled.get, column.cells), strict=True), strict=True)
    return [replace(column, header=f"{bus[1]}[{k}]", cells=cells) for k, cells in parts]
