"""Rows to predict, from Python or from a file, read as the rows of the function were.

In a file, the training data says what a header is, so even one row will do. A line that is taken
wrongly would shift every later label, so a line is a row unless it cannot be one.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import multimode
from typing import Any

import numpy as np

from linsep.errors import InputError, quoted
from linsep.model.encoding import PLAIN_NUMBERS
from linsep.model.functions import Function, Origin, Sample, default_inputs, warnings_in
from linsep.model.numbers import counted, number_text
from linsep.readers.files import TABLE_KINDS, identified
from linsep.readers.new_rows.matching import (
    Expected,
    counts_rows,
    features_of,
    matching_columns,
    position_note,
)
from linsep.readers.options import ReadOptions
from linsep.readers.points import new_points
from linsep.readers.tabular import frames
from linsep.readers.tabular.columns import (
    DIVIDERS,
    MISSING_NUMBER,
    TOTAL,
    Column,
    Places,
    abridged,
    is_number,
    is_value,
)
from linsep.readers.tabular.dataset import Features, Values
from linsep.readers.tabular.frames import stated_column
from linsep.readers.tabular.grid import (
    COMMENT,
    SAMPLE,
    Grid,
    GridRow,
    cut_into_cells,
    filled_width,
    usual_width,
)
from linsep.readers.tabular.header import (
    header_behind_hash,
    skipped_notes,
    with_bus_bits,
    without_comments,
)
from linsep.readers.tabular.large import large_layout
from linsep.readers.tabular.layout import Layout, is_divider, packs_bits, split_bits
from linsep.readers.tabular.sparse import SparseTable
from linsep.readers.tabular.table import open_table, open_workbook

_NO_CELLS = re.compile(r'(?:""|[\s,;|])*')


def rows_to_predict(function: Function, source: Any, text_encoding: str | None = None) -> Sample:
    """New rows over the function's inputs, from an array, a list, a frame or a file.

    Its labels are all 0, and mean nothing.

    >>> import linsep
    >>> (function,) = linsep.read([["red", 1], ["blue", 2]], ["a", "b"])
    >>> rows_to_predict(function, [["Blue", 7]]).row(0)
    (1, 0, 7)
    """
    encoding = function.origin.encoding
    named = encoding.named if encoding else function.inputs != default_inputs(len(function.inputs))
    expected = Expected(function, replace(encoding or PLAIN_NUMBERS, named=named))
    notes: list[str] = []
    if isinstance(source, str) or hasattr(source, "__fspath__"):
        path = source if isinstance(source, str) else Path(source)
        features, places = _features_in_file(path, expected, notes, text_encoding)
    else:
        features, places = _features_in_python(source, expected)
    origin = Origin(
        notes=tuple(notes),
        lines=places.lines,
        line_word=places.line_word,
        row_names=places.row_names,
    )
    labels = (0,) * len(places.lines)
    sample = Sample(function.inputs, features.columns, tuple(features.scales), labels, "f", origin)
    # X may hold only 0 and 1 by chance, and is data all the same.
    if not isinstance(function, Sample) and (encoding is None or encoding.label_columns):
        _refuse_other_than_bits(sample, places)
    return sample


def given_labels(function: Function) -> tuple[object, object]:
    """What the user calls the outputs 0 and 1. Several classes together are "the rest".

    >>> import linsep
    >>> given_labels(*linsep.read([[0.5], [1.5]], ["yes", "no"]))
    ('no', 'yes')
    """
    origin = function.origin
    labels = origin.encoding.labels if origin.encoding else ()
    false, true = labels if len(labels) == 2 else origin.classes or (0, 1)
    return false, true


def _features_in_python(source: Any, expected: Expected) -> tuple[Features, Places]:
    if columns := _records(source, expected):
        return features_of(matching_columns(columns, expected), expected, ""), columns[0].places
    if expected.width > 1 and _is_one_row(source):
        source = source[None] if isinstance(source, np.ndarray) else [source]
    found = new_points(source)
    if isinstance(found, Features):
        places = Places("X", range(_height(source)), "row")
        if expected.is_plain and len(found.names) == expected.width:
            return found, places
        expected.positions(len(found.names), "X")  # before a wide matrix is taken apart
        pairs = enumerate(zip(found.columns, found.scales, strict=True), 1)
        found = [Column(k, "", (), places).with_stated(_texts(*numbers)) for k, numbers in pairs]
    elif frames.is_frame(source) and not any(column.header for column in found):
        # The numbers that pandas gave are names, if the training frame had such names.
        found = [replace(column, header=str(column.number - 1)) for column in found]
    return features_of(matching_columns(found, expected), expected, ""), found[0].places


def _records(source: Any, expected: Expected) -> list[Column]:
    """The columns of rows that name their own cells, such as `frame.iloc[0]` or dictionaries."""
    is_many = isinstance(source, list | tuple) and not hasattr(source, "_asdict")
    rows = source if is_many else [source]
    if not rows or not (first := _record(rows[0])):
        return []
    if not isinstance(rows[0], Mapping) and not expected.names <= set(map(str.casefold, first)):
        return []
    records, places = list(map(_record, rows)), Places("X", range(len(rows)), "row")
    return [
        stated_column(k, name, [record.get(name) for record in records], places)
        for k, name in enumerate(first, 1)
        if name.casefold() in expected.names or k == 1
    ]


def _record(row: Any) -> dict[str, Any]:
    row = row._asdict() if hasattr(row, "_asdict") else row
    is_named = hasattr(row, "items") and getattr(row, "ndim", 1) == 1
    return {str(name): value for name, value in row.items()} if is_named else {}


def _is_one_row(source: Any) -> bool:
    if isinstance(source, list | tuple):
        return bool(source) and not isinstance(source[0], list | tuple) and np.ndim(source[0]) == 0
    return isinstance(source, np.ndarray) and source.ndim == 1


def _height(source: Any) -> int:
    return int(source.shape[0]) if hasattr(source, "shape") else len(source)


def _texts(cells: Sequence[int], scale: int) -> list[str]:
    values = Values(cells, scale)
    texts = {code: number_text(values.number(code)) for code in set(cells)}
    return [texts[code] for code in cells]


def _refuse_other_than_bits(sample: Sample, places: Places) -> None:
    for name, cells, scale in zip(sample.inputs, sample.columns, sample.scales, strict=True):
        if not {0, scale}.issuperset(cells):
            k = next(k for k, cell in enumerate(cells) if cell not in (0, scale))
            raise InputError(
                f"{places.at(k)}: the input {name!r} is {_texts([cells[k]], scale)[0]}, but those "
                "of a Boolean function are 0 or 1."
            )


def _features_in_file(
    path: str | Path, expected: Expected, notes: list[str], encoding: str | None
) -> tuple[Features, Places]:
    kind, content, source, cautions = identified(path, encoding)
    if kind not in TABLE_KINDS and kind != "line":
        raise InputError(f"{source} is no table. Give the rows to predict as CSV, for example.")
    table: Layout | SparseTable
    if kind in ("arff", "libsvm", "parquet"):
        labels = expected.encoding.label_columns if kind == "arff" else ()
        table = open_table(kind, content, source, ReadOptions(label=tuple(map(str, labels))))
    elif isinstance(content, bytes):
        table = _layout(open_workbook(content, source, None), "", expected)
    else:
        table = _text_layout(content, source, expected)
    notes += [*table.notes, *warnings_in(cautions)]
    if isinstance(table, SparseTable):
        return _sparse_features(table, expected), table.label.places
    if not expected.encoding.label_columns:
        # A file may end in the labels, which X did not hold.
        ending = replace(expected.encoding, label_columns=(expected.width + 1,))
        expected = replace(expected, encoding=ending)
    matched = matching_columns(table.columns, expected)
    notes += filter(None, [position_note(matched, expected)])
    return features_of(matched, expected, table.delimiter), matched[0].places


def _text_layout(text: str, source: str, expected: Expected) -> Layout:
    head = "\n".join(text.split("\n", 100)[:100])
    filled = [line.strip() for line in head.split("\n") if line.strip() and not COMMENT.match(line)]
    # A date, a unit or a decimal comma may look like two cells.
    marks = " " if expected.encoding.decimal == "comma" else " ,"
    if expected.width == 1 and all(
        expected.is_data(line) and not (is_value(line) and set(marks) & set(line))
        for line in filled[1:] or filled
    ):
        lines = enumerate(map(str.strip, text.split("\n")), 1)
        rows = [GridRow(k, [re.sub(r'^"([^"]*)"$', r"\1", line)]) for k, line in lines if line]
        return _layout(Grid(rows, source, " "), text, expected)
    has_codes = any(is_number(level) for s in expected.sources if s.as_typed for level in s.levels)
    if not has_codes and (large := large_layout(text, source, ReadOptions())):
        start = _layout(cut_into_cells(head, source), head, expected)
        ours, theirs = ([(c.header, c.places.lines[0]) for c in t.columns] for t in (start, large))
        if ours == theirs:
            return large._replace(notes=start.notes)
    return _layout(cut_into_cells(text, source), text, expected)


def _layout(grid: Grid, text: str, expected: Expected) -> Layout:
    width = usual_width(grid.rows)
    rows, comments = without_comments(grid, width, None)
    if not rows:
        raise InputError(f"{grid.source} holds no rows.")
    start, end = _extent(rows, width, expected)
    first, *below = body = rows[start:end]
    names: list[str] = []
    if _is_header(first, below[:SAMPLE], grid, expected):
        if not below:
            raise InputError(f"{grid.source} has a header but no rows.")
        names, body = list(with_bus_bits(first, below[0]).cells), below
    else:
        names, comments = header_behind_hash(comments, first, width, grid)
    _refuse_empty_rows(grid, text, first.line if names or start else 0, body, expected)
    notes = skipped_notes([*rows[:start], *rows[end:]], comments, grid)
    columns = _columns(names, body, grid, expected)
    return Layout(columns, bool(names), notes=notes, delimiter=grid.delimiter)


def _extent(rows: list[GridRow], width: int, expected: Expected) -> tuple[int, int]:
    """Where the table starts and ends, between its titles and its closing remarks."""

    def is_remark(row: GridRow) -> bool:
        words = " ".join(row.cells)
        unseen = expected.sources[0].kind == "category" and " " not in words
        fits = len(row.cells) in (width, expected.width)
        return not fits and not unseen and _is_name(row.cells[0], expected)

    start, end = 0, len(rows)
    for k, row in enumerate(rows[:SAMPLE]):
        # Where the training data had no names, any will do.
        any_names = not expected.encoding.named and sum(map(bool, row.cells)) >= max(2, width)
        if _has_names(row, expected) or (any_names and _is_all_names(row, expected)):
            start = k
            break
        values = sum(map(expected.is_data, row.cells))
        if (values and any_names) or 2 * values > max(width, len(row.cells) - 1):
            break
    while start < end - 1 and is_remark(rows[start]) and not _has_names(rows[start], expected):
        start += 1
    while start < end - 1 and is_remark(rows[end - 1]):
        end -= 1
    last = next(filter(None, rows[end - 1].cells), "")
    is_total = end > start + 2 and width > 1 and TOTAL.fullmatch(last) and _is_name(last, expected)
    return start, end - bool(is_total)


def _is_name(cell: str, expected: Expected) -> bool:
    """A mistyped number is none, and nor is a missing cell."""
    odd = cell.casefold() in MISSING_NUMBER or re.match(r"(?i)[-+.]?([0-9]\S*|inf|infinity)$", cell)
    return not odd and not expected.is_data(cell)


def _has_names(row: GridRow, expected: Expected) -> bool:
    has_words = not all(map(is_number, expected.names))
    return has_words and expected.names <= set(map(str.casefold, row.cells))


def _is_all_names(row: GridRow, expected: Expected) -> bool:
    """Only a word above a number is sure to be a name, and no unseen category."""
    cells = [cell for cell in row.cells if cell and cell not in DIVIDERS]
    cells = cells[:-1] if cells[1:] and cells[-1] == "f" else cells  # the output, not false
    is_full = len(cells) >= expected.width or expected.has_bits
    named = is_full and any(source.kind == "number" for source in expected.sources)
    if len(cells) == 1 and any(map(is_number, cells[0].split())):
        return False
    named = named or any(cell.casefold() in expected.names for cell in cells)
    return named and all(_is_name(cell, expected) for cell in cells)


def _is_header(first: GridRow, below: list[GridRow], grid: Grid, expected: Expected) -> bool:
    if _has_names(first, expected) or _is_all_names(first, expected):
        return True
    others = [c for c in first.cells if c and c not in DIVIDERS and not _is_name(c, expected)]
    if expected.names <= set(others):
        numbered = True
    else:  # as pandas numbers them, perhaps with a label that is numbered apart
        counts = (others, others[:-1]) if others[-1:] == ["0"] else (others,)
        numbered = any(
            len(count) >= expected.width and set(count) == set(map(str, range(len(count))))
            for count in counts
        )
    return numbered and bool(below) and _numbers_are_names(first, below, grid, expected)


def _numbers_are_names(
    first: GridRow, below: list[GridRow], grid: Grid, expected: Expected
) -> bool:
    """Whether a first line such as `0,1` is a header. It is refused if it may as well be a row."""
    numbers = {j: cell for j, cell in enumerate(first.cells) if is_number(cell)}
    columns = [[row.cells[j] for row in below if j < len(row.cells)] for j in numbers]
    unlike = [not any(cell.lstrip("-").isdigit() for cell in column) for column in columns]
    has_index = not first.cells[0] and all(row.cells[0] for row in below)
    own = expected.names <= set(numbers.values()) and not {"0", "1"} >= expected.names
    if has_index or own or (len(numbers) > 1 and sum(unlike) > (len(numbers) == 2)):
        return True
    if expected.has_bits:
        in_order = list(numbers.values())[: expected.width] == ["0", "1"][: expected.width]
        recurs = any(row.cells == first.cells for row in below)
        if "2" in first.cells:
            return True
        may_be = in_order or expected.names == {"0", "1"}
        if not (may_be and (recurs or expected.is_from_arrays)):
            return False
    elif expected.width == 1 and not any(unlike) and not expected.has_integers:
        return False  # pandas would have written these with a point
    names = abridged([source.name for source in expected.sources])
    raise grid.fault(
        first.line,
        "this line may number the columns, as pandas does, or be a row. Write a header with the "
        f"names {names}: above this line if it is a row, and otherwise in its place.",
    )


def _refuse_empty_rows(
    grid: Grid, text: str, start: int, body: list[GridRow], expected: Expected
) -> None:
    """A blank line is no row, unless that is how the file would write a missing cell."""
    lines, taken, last = text.split("\n"), {row.line for row in grid.rows}, body[-1].line
    is_narrow = expected.width == len(body[0].cells) == 1
    for k in range(start + 1, (len(lines) if text else last) + 1):
        if k not in taken and _NO_CELLS.fullmatch(line := lines[k - 1] if text else ""):
            inside = (is_narrow or not text) and (start or body[0].line) < k < last
            if inside or line.strip() or (grid.delimiter == "\t" and "\t" in line):
                raise grid.fault(k, "every cell is missing. Fill them in, or delete this row.")


def _columns(names: list[str], body: list[GridRow], grid: Grid, expected: Expected) -> list[Column]:
    """A row with a cell too few or too many is refused, since its other cells may have moved."""
    width = min(len(row.cells) for row in body)
    filled = max(filled_width(row.cells) for row in body)
    if width < filled:
        usual = max(multimode(min(len(row.cells), filled) for row in body))
        odd = next(row for row in body if min(len(row.cells), filled) != usual)
        raise grid.width_fault(odd.line, len(odd.cells), f"others have {usual}")
    if len(names) == filled - 1 and counts_rows([row.cells[0] for row in body]):
        names = ["", *names]  # as R and pandas print them
    if names and (len(names) < filled or filled_width(names) > width != expected.width):
        problem = f"the header has {counted(len(names), 'name')}, but this row has {width} cells."
        raise grid.fault(body[0].line, f"{problem} Give each column one name.")
    columns = grid.columns(names, body, width)
    # An empty column may be a missing input. It only divides others where there are too many.
    spare = width if grid.delimiter == "|" else width - expected.table_width
    for column in columns[::-1]:
        if is_divider(column) and (spare > 0 or column.cells[0]):
            columns.remove(column)
            spare -= 1
    packed = expected.has_bits and (len(columns) < expected.width or packs_bits(columns))
    bits = [bit for column in columns for bit in split_bits(column, packed=packed)]
    if not bits:
        raise InputError(f"{grid.source} holds no rows.")
    return [replace(column, number=k) for k, column in enumerate(bits, 1)]


def _sparse_features(table: SparseTable, expected: Expected) -> Features:
    places = table.label.places
    if not expected.is_plain:
        raise InputError(f"{places.source} holds only numbers, unlike the training data.")
    positions, first = table.positions, expected.encoding.first_index
    if table.encoding.named:
        other = expected.encoding.named and table.names != expected.inputs
        if other or len(table.names) != expected.width:
            raise InputError(f"{places.source} does not have the attributes of the training data.")
    elif expected.is_from_libsvm:
        positions = positions + table.encoding.first_index - first
    elif table.encoding.first_index and len(table.names) < expected.width:
        raise InputError(
            f"{places.source} does not show whether its indices count from 0 or from 1. Add 0:0 "
            f"to the start of a row if from 0, or {expected.width}:0 to its end if from 1."
        )
    if (outside := (positions < 0) | (positions >= expected.width)).any():
        k = int(outside.argmax())
        name = quoted(table.names[table.positions[k]])
        raise InputError(f"{places.at(table.rows[k])}: the training data has no input {name}.")
    return table._replace(names=expected.inputs, positions=positions).features()
