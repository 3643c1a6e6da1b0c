"""Finding the table in a grid: its titles, header, comments and columns.

Each column votes on whether its first cell is a name or data. A line that starts with # may be a
comment, a header or a row, which shows only once it is cut into cells. A column whose cells hold
several bits, as in `01 1` or under `op[2..0]`, becomes one column for each.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, pairwise
from math import isclose
from typing import NamedTuple

from linsep.errors import InputError, quoted
from linsep.model.numbers import counted
from linsep.readers.options import Doubt, ReadOptions, Setting
from linsep.readers.tabular.columns import (
    DIVIDERS,
    DONT_CARE,
    MAX_FILLED_CELLS,
    MISSING,
    PLAIN_NUMBER,
    TOTAL,
    Column,
    abridged,
    check_size,
    find_columns,
    is_number,
    is_value,
    truth_values,
)
from linsep.readers.tabular.grid import (
    BUS,
    COMMENT,
    SAMPLE,
    Grid,
    GridRow,
    filled_width,
    is_behind_hash,
    usual_width,
)
from linsep.readers.tabular.quantities import is_measure, is_quantity

# Neither a number with a typo in it nor bits such as `0-` may turn their row into a header.
_NEARLY_A_NUMBER = re.compile(r"[-+.]?[0-9][0-9.,]*\w?[0-9.]*|[-01?][-01xX?]*")
LABEL_NAMES = frozenset(
    "label labels target output outcome class category type group species diagnosis".split()
)
_PROSE = re.compile(
    r"\b(of|the|for|with|from|by|table|data|dataset|truth|gate|function|example)\b"
    r"|^[A-Z][a-z]+ [a-z]{2}|[.:!?=]$|: |\b(Table|Data|Gate|Function)\b"
)
_CATEGORY = re.compile(r"(?i)<?(d|discrete|nominal|categor(y|ical)|factor|fct|enum)>?")
_TYPE = re.compile(
    rf"{_CATEGORY.pattern}|<?(c|s|t|continuous|numeric|number|real|double|dbl|(float|u?int)[0-9]*"
    r"|integer|str(ing)?|text|object|cha?r(acter)?|bool(ean)?|binary|logical|lgl|date|time)>?"
)
_UNIT = re.compile(r"^[(\[]|[%°/²³$€]|^-$|(inche|pound|gram|meter|metre|degree|second|year)s$")
_ORANGE_FLAGS = re.compile(r"((class|meta|ignore|weight|[cmiw]|\S+=\S*)( |$))*")
_REMARK = re.compile(r"\s+#.*")
_OPEN = MISSING | DONT_CARE
_MAX_TITLES = 50  # lines above the table; each costs a vote of all the columns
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
        """The options, with the file's own roles for the columns that the user does not name."""
        if not (self.label or self.unused):
            return options
        named = [*options.label, *options.keep, *options.ignore, *(options.inputs or ())]
        given = {str(column.number) for column in find_columns(self.columns, named, "the option")}
        label, unused = (tuple(k for k in ks if k not in given) for ks in (self.label, self.unused))
        return replace(options, label=options.label or label, ignore=options.ignore + unused)


def find_layout(grid: Grid, options: ReadOptions) -> Layout:
    top = list(map(with_bus_bits, grid.rows[:_MAX_TITLES], grid.rows[1 : _MAX_TITLES + 1]))
    grid = grid._replace(rows=top + grid.rows[len(top) :])
    width = usual_width(grid.rows)
    rows, comments = without_comments(grid, width, options.comments)
    if width < 2:
        raise InputError(
            f"{grid.source} holds no table. A table has a column for each input and one for the "
            "output, divided by commas, semicolons, tabs, bars or spaces."
        )
    if not rows:
        raise InputError(f"{grid.source} holds no rows of data: every line starts with #.")
    rows, counts = _without_counts(rows, width, options.header, grid)
    width = usual_width(rows) if counts else width
    start, end = _extent(rows, width, grid.delimiter)
    titles, body, header = rows[:start], rows[start:end], options.header
    if header is None or counts:
        uncut = filled_width(body[0].cells) == 1 and _is_data(body[0].cells[0])
        header = not uncut and _is_header(body[0], body[1 : _sample_size(width)], grid)
    names = list(body.pop(0).cells) if header else []
    if not header and titles and (names := _short_header(titles[-1], body, width, grid)):
        titles.pop()
    if not names and options.header is None:
        names, comments = header_behind_hash(comments, body[0], width, grid)
    second = _second_header(body[: _sample_size(width)], width) if names else []
    body = body[len(second) :]
    notes = skipped_notes([*counts, *titles, *second, *rows[end:]], comments, grid)
    columns = _columns(names, body, max(width, filled_width(names)), grid)
    categories, label, unused = _declared(second)
    for k in categories.intersection(range(width)):
        columns[k] = replace(columns[k], categorical=len(columns[k].distinct) > 2)
    columns, first_output = _divided(columns)
    if not columns:
        raise InputError(f"{grid.source} holds no rows of data.")
    doubts = _doubts(comments, body, width, grid) if options.comments is None else []
    return Layout(columns, bool(names), first_output, notes, doubts, grid.delimiter, label, unused)


def _sample_size(width: int) -> int:
    """How many rows are looked at to tell a title or a header from data."""
    return max(20, min(500, 20_000 // width))


def _first_cell(row: GridRow) -> str:
    return next(filter(None, row.cells))


def _is_data(cell: str) -> bool:
    """Whether the cell is a value, or a row of values that was typed with other delimiters."""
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
        names_below = _is_plain_header(below[0], below[1:], width)
        if not misfit and (not names_below or _describes_columns(*below[:2])):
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


def _is_plain_header(row: GridRow, below: list[GridRow], width: int) -> bool:
    votes = list(_column_votes(row, below)) if below and filled_width(row.cells) == width else []
    return "data" not in votes and votes.count("name") > 1


def _column_votes(row: GridRow, below: list[GridRow]) -> Iterator[str]:
    """For each column, whether its first cell looks like a `name`, a `rare` word, or `data`."""
    for j, cell in enumerate(row.cells):
        rest = [other.cells[j] for other in below if j < len(other.cells)]
        rest = [other for other in rest if other.casefold() not in _OPEN]
        folded = cell.casefold()
        if folded in _OPEN or folded in DIVIDERS:
            yield ""
        elif not rest or 2 * sum(map(is_number, rest)) > len(rest):
            yield "data" if is_number(cell) or _NEARLY_A_NUMBER.fullmatch(cell) else "name"
        elif all(map(is_measure, rest[-10:])):
            yield "data" if is_measure(cell) else "name"
        elif truth_values(set(rest)):
            yield "name" if not truth_values({cell, *rest}) else "" if len(cell) < 3 else "data"
        elif folded in (seen := {other.casefold() for other in rest}):
            yield "data"
        else:
            yield "rare" if len(seen) < len(rest) else ""


def _is_header(row: GridRow, below: list[GridRow], grid: Grid) -> bool:
    """Whether the first line names the columns. Where the votes conflict, it is an error."""
    votes = list(_column_votes(row, below))
    if "data" not in votes:
        # Above a number, x could stand for both values, but not in a row that has no other value.
        cells = [cell.casefold() for cell in row.cells]
        pairs = zip(cells, below[0].cells if below else (), strict=False)
        named_x = any(cell == "x" and is_number(value) for cell, value in pairs)
        return "name" in votes or "rare" in votes or (named_x and not DONT_CARE.issuperset(cells))
    numbers = [cell for cell, vote in zip(row.cells, votes, strict=True) if vote == "data"]
    # Columns may be named by numbers, such as wavelengths, but no class is called "class".
    rare = {cell.casefold() for cell, vote in zip(row.cells, votes, strict=True) if vote == "rare"}
    if rare & LABEL_NAMES or _counts_columns(row, numbers, votes, below):
        return True
    if votes.count("name") > 4 * len(numbers):  # such as 3G, among many plain names
        return True
    # Two names above numbers outweigh a word that recurs in its column.
    if votes.count("name") > 1 and not any(is_value(cell) or is_measure(cell) for cell in numbers):
        return True
    if "name" in votes:
        raise grid.fault(
            row.line,
            f"{quoted(row.cells[votes.index('name')])} looks like a name, but {quoted(numbers[0])} "
            "like data. Mend the cell, unless this line names the columns.",
            {"header": True},
        )
    if _may_name_by_numbers(row, below):
        raise grid.fault(
            row.line,
            f"no other row has the class {quoted(row.cells[-1])}, and this one's numbers rise as "
            "names of columns do.",
            {"header": True},
            {"header": False},
        )
    return False


def _may_name_by_numbers(row: GridRow, below: list[GridRow]) -> bool:
    """Whether this may be a header like `2019,2020,2021` or `400,410,cultivar`."""
    *firsts, last = row.cells
    rows = [other.cells for other in below if len(other.cells) == len(row.cells)]
    classes = Counter(cells[-1] for cells in rows)
    # Only the first rows are seen here, and a sorted file has one class in them.
    several = len(classes) > 1 or len(rows) > 20
    if len(firsts) < 2 or not several or last in classes or min(classes.values()) < 2:
        return False
    if not all(cell.isdecimal() and len(cell) < 10 for cell in firsts):
        return False
    steps = {int(after) - int(before) for before, after in pairwise(firsts)}
    measured = all("." in cells[0] for cells in rows)
    return len(steps) == 1 and min(steps) > 0 and (measured or len(firsts) > 3)


def _counts_columns(
    row: GridRow, numbers: list[str], votes: list[str], below: list[GridRow]
) -> bool:
    """Whether this is the header 0, 1, 2, … that pandas gives to unnamed columns, or 1, 2, …"""
    # A small table that was typed may well start with the row 1, 2, 3.
    first = int(numbers[0] == "1" and len(numbers) > 5 and len(below) > 20)
    counting = [str(first + k) for k in range(len(numbers))]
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
    if len(numbers) == 2:  # 0,1 is also a likely row, unless no other has a whole number
        return all("." in other for others in columns for other in others) and len(below) > 1
    return len(numbers) > 2 and (unlike or (foreign and numbers == counting))


def _short_header(title: GridRow, body: list[GridRow], width: int, grid: Grid) -> list[str]:
    """The names in the line above a table that seemed to have none."""
    names = list(title.cells[: filled_width(title.cells)])
    divider = next((j for j, cell in enumerate(body[0].cells) if cell in DIVIDERS | {""}), None)
    if 1 < len(names) == divider and grid.delimiter in (" ", "|") and _are_names(names):
        return names  # of the inputs alone, as PyEDA prints them
    is_title = grid.delimiter == " " and _PROSE.search(" ".join(names))
    if len(names) < 2 or abs(len(names) - width) != 1 or is_title:
        return []
    if len(names) < width <= len(title.cells) and grid.delimiter != " ":
        return [*names, ""]
    # R and pandas leave the column of row names without a header cell.
    if len(names) < width and len({row.cells[0] for row in body}) == len(body) > 2:
        return ["", *names]
    if grid.delimiter != " " and not any(" " in name for name in names):
        problem = f"the header has {len(names)} names, but the rows have {width} cells."
        raise grid.fault(title.line, f"{problem} Give each column one name.")
    return []


def _are_names(words: Sequence[str]) -> bool:
    """Whether words that only spaces divide name the columns, and are no sentence or title."""
    return not any(map(is_number, words)) and not _PROSE.search(" ".join(words))


def _without_counts(
    rows: list[GridRow], width: int, header: bool | None, grid: Grid
) -> tuple[list[GridRow], list[GridRow]]:
    """The rows, and the lines above them that count them, such as `150 4` or `150,4,a,b,c`."""
    # FANN counts the rows, inputs and outputs, and gives each row two lines.
    shape = [f"{(len(rows) - 1) / 2:g}", *(str(len(row.cells)) for row in rows[1:3])]
    if list(rows[0].cells) == shape and shape[1:] != ["3", "3"] and header is not False:
        pairs = zip(rows[1::2], rows[2::2], strict=False)
        return [GridRow(x.line, [*x.cells, "", *y.cells]) for x, y in pairs], rows[:1]
    heads = (k for k, row in enumerate(rows[:4]) if filled_width(row.cells) == width)
    end = next(heads, 0) or 1  # they stand among the titles, or in the first line
    top = [row for row in rows[:end] if row.cells[0][:1].isdigit()]
    titles, rest = [row for row in rows[:end] if row not in top], rows[end:]
    words = " ".join(cell for row in top for cell in row.cells).replace(",", " ").split()
    sizes = [int(word) for word in words if re.fullmatch("[0-9]{1,9}", word)]
    if header is False or len(rest) < 2 or not 0 < len(sizes) == sum(map(is_number, words)) <= 4:
        return rows, []
    named = not any(map(is_number, rest[0].cells)) and any(map(is_number, rest[1].cells))
    count = len(rest) - named
    others = {*sizes} - {count} if sizes.count(count) == 1 else {*sizes}
    counts_columns = not others.isdisjoint({width - 1, width})
    cells = top[0].cells[: filled_width(top[0].cells)]
    if count not in sizes or not (counts_columns or len(words) <= min(2, width - 1)):
        return rows, []
    if len(cells) != width or named or "name" in _column_votes(top[0], rest[:100]):
        return titles + rest, top
    # A line as wide as the table may be a row, in which the counts stand by chance.
    j = sizes.index(count)
    beside = {cell for row in rest for cell in row.cells[j : j + 1]} - {"0", "1"}
    if 0 in sizes or len(sizes) < width or any(map(str.isdigit, beside)):
        return rows, []
    if header or (len(rest) > 4 and cells[-1] not in {row.cells[-1] for row in rest}):
        return rest, top
    problem = "this line may count the rows and columns, or be a row."
    raise grid.fault(top[0].line, problem, {"header": True}, {"header": False})


def _second_header(below: list[GridRow], width: int) -> list[GridRow]:
    """Of the lines below the names, those of units or types, and Orange's line of flags."""
    if len(below) > 2 and _is_orange(*below[:2]):
        return below[:2]
    count = 0
    while count < min(2, len(below) - 2):
        # A unit such as 1/2 or 0/1 is no number.
        cells = ["" if "/" in c and is_number(c) else c for c in below[count].cells]
        votes = list(_column_votes(GridRow(0, cells), below[count + 1 :]))
        valued = any(truth_values({c}) for c, v in zip(cells, votes, strict=True) if v != "name")
        no_units = {*cells} <= {"", "-"} and filled_width(cells) < width
        if "data" in votes or valued or not ("name" in votes or no_units or _are_types(cells)):
            break
        count += 1
    return below[:count]


def _are_types(cells: Sequence[str]) -> bool:
    """Whether all cells name types. Single letters alone do not count: they may be categories."""
    return all(map(_TYPE.fullmatch, cells[: filled_width(cells)])) and max(map(len, cells)) > 1


def _is_orange(types: GridRow, flags: GridRow) -> bool:
    """Orange's second line gives each column's type or values, and its third the roles."""
    typed = all(_TYPE.fullmatch(cell) or " " in cell for cell in types.cells if cell)
    plain = "" in flags.cells or "class" in flags.cells
    return typed and plain and all(map(_ORANGE_FLAGS.fullmatch, flags.cells))


def _declared(lines: list[GridRow]) -> tuple[set[int], tuple[str, ...], tuple[str, ...]]:
    """From a second header: the categories' positions, and Orange's label and unused columns."""
    orange = len(lines) == 2 and _is_orange(*lines)
    types = next((row.cells for row in lines if orange or _are_types(row.cells)), ())
    flags = {str(k): {*cell.split()} for k, cell in enumerate(lines[1].cells if orange else (), 1)}
    label = tuple(k for k in flags if flags[k] & {"class", "c"})
    unused = tuple(k for k in flags if flags[k] & {"meta", "m", "ignore", "i", "weight", "w"})
    return {k for k, cell in enumerate(types) if _CATEGORY.fullmatch(cell)}, label, unused


def _describes_columns(row: GridRow, below: GridRow) -> bool:
    """Whether a line of words gives the units or types of the names above it, and no names."""

    def is_unit(cell: str) -> bool:
        known = is_quantity(f"1 {cell.lower()}") and not re.fullmatch("[A-Zdhy]", cell)
        return known or bool(_UNIT.search(cell))

    cells = [cell for cell in row.cells if cell]
    repeats = len(set(cells)) < len(cells) and not any(map(is_value, cells))
    units = 2 * sum(map(is_unit, cells)) >= len(cells)
    return repeats or units or _are_types(cells) or _is_orange(row, below)


def without_comments(
    grid: Grid, width: int, skip: bool | None
) -> tuple[list[GridRow], list[GridRow]]:
    """The rows, and the comments. `skip` is the option for lines behind # that could be rows."""
    rows = _without_remarks(grid.rows, width)
    hashed = list(filter(is_behind_hash, rows))
    if not hashed:
        return rows, []
    plain = [row for row in rows if not is_behind_hash(row)]
    body = [row for row in plain[-SAMPLE:] if filled_width(row.cells) == width]
    valued, firsts = _valued(body, width), [row.cells[0] for row in body]
    if skip is None and len(body) < 2 < len(hashed) and not _mostly_values(firsts):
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
                first = cells[0] if valued[0] or cells[0] in firsts else f"# {cells[0]}"
                by_line[row.line] = row._replace(cells=[first, *cells[1:]])
    comments = [row for row in hashed if row.line not in by_line]
    return sorted([*plain, *by_line.values()], key=lambda row: row.line), comments


def _is_row(row: GridRow, rows: list[GridRow], valued: list[bool], grid: Grid) -> bool:
    """Whether the # is part of a cell, as in `#ff0000,3,yes`, `#N/A,3,yes` or `#,a,b`."""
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
    return [_mostly_values(cells[j] for cells in sample) for j in range(width)]


def _mostly_values(cells: Iterable[str]) -> bool:
    found = [is_value(cell) for cell in cells if cell.casefold() not in MISSING]
    return 2 * sum(found) > len(found)


def _fits(cells: Sequence[str], valued: list[bool]) -> bool:
    return filled_width(cells) == len(valued) and all(
        is_value(cell) or cell.casefold() in _OPEN or not needed
        for cell, needed in zip(cells, valued, strict=False)
    )


def _resembles(cells: Sequence[str], body: list[GridRow], valued: list[bool]) -> bool:
    """Whether the cells could be a row. If all columns are words, one cell must also recur."""
    recurs = (any(map(str.__eq__, cells, row.cells)) for row in body)
    return _fits(cells, valued) and (any(valued) or any(recurs))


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
            return row._replace(cells=[*row.cells[: width - 1], bare])
        return row._replace(cells=row.cells[:width]) if beyond and beyond[0][:1] == "#" else row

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
    named = all(map(_are_names, zip(names))) if delimited else _are_names(names)
    seen = any(name and name == cell for name, cell in zip(names, first.cells, strict=False))
    if filled_width(names) != width or not named or seen or _fits(names, [True] * width):
        return [], comments
    return names, [row for row in comments if row is not above[-1]]


def skipped_notes(skipped: list[GridRow], comments: list[GridRow], grid: Grid) -> list[str]:
    """The grid's notes, and those that account for each line that is not a row."""
    notes, word = list(grid.notes), grid.line_word
    for row in skipped:
        shown = quoted(" ".join(filter(None, row.cells)))
        notes.append(f"{word.title()} {row.line} is not part of the table: {shown}.")
    if comments:
        lines = abridged([str(row.line) for row in comments])
        notes.append(f"Skipped {counted(len(comments), f'comment {word}')}: {lines}.")
    return notes


def _doubts(comments: list[GridRow], body: list[GridRow], width: int, grid: Grid) -> list[Doubt]:
    """A doubt if a comment could be a row, since leaving a row out can make data separable."""
    valued = _valued(body, width) if comments else []
    for row in comments:
        if _resembles(_uncommented(row, grid), body[-SAMPLE:], valued):
            reason = f"{grid.line_word} {row.line} starts with # but fits the table"
            return [Doubt(grid.source, reason, Setting("comments"), Setting("comments", False))]
    return []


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
    told = [f"{name} ({k})" if name and uses[name] > 1 else name for k, name in enumerate(names, 1)]
    return grid.columns(told, body, width)


def _divided(columns: list[Column]) -> tuple[list[Column], int | None]:
    """The columns without dividers and with one for each bit, and where the outputs start."""
    filled = [column for column in columns if not is_divider(column)]
    parts = list(map(partial(split_bits, packed=packs_bits(filled)), filled))
    gaps = [k for k in range(1, len(filled)) if filled[k].number > filled[k - 1].number + 1]
    numbered = [replace(column, number=k) for k, column in enumerate(chain(*parts), 1)]
    return numbered, sum(map(len, parts[: gaps[0]])) if len(gaps) == 1 else None


def is_divider(column: Column) -> bool:
    if column.cells[0] in DIVIDERS:
        return len(column.distinct) == 1
    return not column.header and not any(column.cells)


def with_bus_bits(row: GridRow, below: GridRow) -> GridRow:
    """Logisim's CSV gives each bit of `D[1..0]` a column, and heads only the first."""
    cells = list(row.cells)
    for j, cell in enumerate(row.cells):
        if bus := BUS.fullmatch(cell):
            high, low = int(bus[2]), int(bus[3])
            others = slice(j + 1, j + 1 + high - low)
            filled = sum(map(bool, below.cells[others]))
            if high - low == filled > 0 and not any(cells[others]):
                cells[j : others.stop] = [f"{bus[1]}[{k}]" for k in range(high, low - 1, -1)]
    return row._replace(cells=cells)


def packs_bits(columns: list[Column]) -> bool:
    """Whether this is a truth table typed like `01 1` or `FT T`. No number has a leading zero."""
    inputs = columns[:-1]
    cells = (cell for column in inputs for cell in column.distinct)
    return all(map(_holds_bits, inputs)) and any(cell[0] in "0F" and cell[1:] for cell in cells)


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
