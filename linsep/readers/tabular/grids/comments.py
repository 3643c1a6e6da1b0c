"""Lines that start with #. Each may be a comment, a header or a row, which shows once it is cut."""

import re
from collections.abc import Sequence

from linsep.model.numbers import counted
from linsep.readers.options import Setting
from linsep.readers.tabular.cells.kinds import DONT_CARE, MISSING, is_value, mostly_values
from linsep.readers.tabular.columns import abridged
from linsep.readers.tabular.doubts import Doubt
from linsep.readers.tabular.grids.delimiter import COMMENT, SAMPLE
from linsep.readers.tabular.grids.grid import Grid, GridRow, filled_width, is_behind_hash
from linsep.readers.tabular.grids.header import are_names

_REMARK = re.compile(r"\s+#.*")
_OPEN = MISSING | DONT_CARE


def without_comments(
    grid: Grid, width: int, skip: bool | None
) -> tuple[list[GridRow], list[GridRow]]:
    """The rows, and the comments. Unless `skip`, a comment in the shape of a row may be one."""
    rows = _without_remarks(grid.rows, width)
    hashed = list(filter(is_behind_hash, rows))
    if not hashed:
        return rows, []
    plain = [row for row in rows if not is_behind_hash(row)]
    body = [row for row in plain[-SAMPLE:] if filled_width(row.cells) == width]
    valued = _valued(body, width)
    if skip is None and len(body) < 2 < len(hashed) and not mostly_values(_firsts(body)):
        # Nearly every row starts with #, which is then part of its first cell.
        full = [row for row in hashed if filled_width(row.cells) == width]
        valued = _valued(full, width)
        kept = [row for row in full if _fits(row.cells, [False, *valued[1:]])]
    else:
        kept = [] if skip else [row for row in hashed if _is_row(row, rows, valued, grid)]
    by_line = {row.line: row for row in kept}
    if skip is False:
        for row in hashed:
            cells = _uncommented(row, grid)
            if row.line not in by_line and _resembles(cells, body, valued):
                first = cells[0] if valued[0] or cells[0] in _firsts(body) else f"# {cells[0]}"
                by_line[row.line] = GridRow(row.line, [first, *cells[1:]])
    comments = [row for row in hashed if row.line not in by_line]
    return sorted([*plain, *by_line.values()], key=lambda row: row.line), comments


def _firsts(rows: Sequence[GridRow]) -> list[str]:
    return [row.cells[0] for row in rows]


def _is_row(row: GridRow, rows: list[GridRow], valued: list[bool], grid: Grid) -> bool:
    """As in `#ff0000,3,yes`, `#N/A,3,yes`, or the header `#,a,b`."""
    first = row.cells[0]
    if filled_width(row.cells) != len(valued):
        return False
    if first == "#":
        return grid.delimiter != " "
    if COMMENT.match(first):
        return False
    if is_value(first[1:]):
        return not valued[0]
    above = all(is_behind_hash(other) for other in rows[:SAMPLE] if other.line < row.line)
    return first.casefold() in MISSING or (above and grid.delimiter != " ") or not valued[0]


def _valued(body: Sequence[GridRow], width: int) -> list[bool]:
    """For each column, whether it holds numbers or truth values."""
    sample = [row.cells for row in body[-20:] if len(row.cells) >= width]
    return [mostly_values(cells[j] for cells in sample) for j in range(width)]


def _fits(cells: Sequence[str], valued: list[bool]) -> bool:
    return filled_width(cells) == len(valued) and all(
        is_value(cell) or cell.casefold() in _OPEN or not needed
        for cell, needed in zip(cells, valued, strict=False)
    )


def _resembles(cells: Sequence[str], body: list[GridRow], valued: list[bool]) -> bool:
    """Among columns of words a sentence can fit too, but it shares no cell with the rows."""
    if not _fits(cells, valued):
        return False
    return any(valued) or any(any(map(str.__eq__, cells, row.cells)) for row in body)


def _uncommented(row: GridRow, grid: Grid) -> list[str]:
    first, *rest = row.cells
    first = first.lstrip("# ")
    if first.startswith("|") or (not first and grid.delimiter in (" ", "|")):
        return rest
    return [first, *rest]


def _without_remarks(rows: list[GridRow], width: int) -> list[GridRow]:
    """Cuts a remark from the end of a row, as in `0,1,1  # the second case`."""
    ends = [row.cells[width - 1 :] for row in rows]
    if "#" not in "".join(map("".join, ends)):
        return rows
    lasts = {cells[0] for cells in ends if cells}

    def cut(row: GridRow) -> GridRow:
        if len(row.cells) < width or is_behind_hash(row):
            return row
        last, *beyond = row.cells[width - 1 :]
        bare = _REMARK.sub("", last)
        if bare != last and (is_value(bare) or bare in lasts):
            return GridRow(row.line, [*row.cells[: width - 1], bare])
        return GridRow(row.line, row.cells[:width]) if beyond and beyond[0][:1] == "#" else row

    return list(map(cut, rows))


def header_behind_hash(
    comments: list[GridRow], first: GridRow, width: int, grid: Grid
) -> tuple[list[str], list[GridRow]]:
    """The names in a comment above the rows, as NumPy writes them, and the other comments."""
    above = [row for row in comments if row.line < first.line]
    if not above:
        return [], comments
    cells = _uncommented(above[-1], grid)
    # The names need not have the delimiter of the rows.
    words = re.findall(r"[^\s,;]+", " ".join(cells))
    delimited = grid.delimiter not in (" ", "|") and filled_width(cells) == width
    names = cells if delimited or "" in cells[1:-1] else words
    if grid.delimiter == " " and len(names) == width - 1 and first.cells[0] in ("0", "1"):
        numbered = [row.cells[0] for row in grid.rows[-3:]]
        names = ["#", *names] if len(set(numbered)) == 3 else names
    named = all(map(are_names, zip(names))) if delimited else are_names(names)
    seen = any(name and name == cell for name, cell in zip(names, first.cells, strict=False))
    if filled_width(names) != width or not named or seen or _fits(names, [True] * width):
        return [], comments
    return names, [row for row in comments if row is not above[-1]]


def comment_note(comments: list[GridRow], word: str) -> str:
    lines = abridged([str(row.line) for row in comments])
    return f"Skipped {counted(len(comments), f'comment {word}')}: {lines}."


def row_doubts(comments: list[GridRow], body: list[GridRow], width: int, grid: Grid) -> list[Doubt]:
    """A comment in the shape of a row may be one, and leaving a row out can fake a separator."""
    valued = _valued(body, width) if comments else []
    for row in comments:
        if _resembles(_uncommented(row, grid), body[-SAMPLE:], valued):
            reason = f"{grid.line_word} {row.line} starts with # but fits the table"
            return [Doubt(grid.source, reason, Setting("comments"), Setting("comments", False))]
    return []
