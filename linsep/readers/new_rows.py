"""Rows to predict, from Python or from a file, read as the training data was.

`rows_to_predict` finds the new columns, matches them with those of the training data by name or by
position, and encodes them in the same way.

In a file, the training data says what a header is, so even one row will do. A line that is wrongly
skipped would shift every later prediction, so a line is a row unless it cannot be one.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from statistics import multimode
from typing import Any

import numpy as np

from linsep.errors import InputError, did_you_mean, quoted
from linsep.model.functions import (
    PLAIN_NUMBERS,
    REST,
    Encoding,
    Function,
    Origin,
    Sample,
    Source,
    Typed,
    default_inputs,
    warnings_in,
)
from linsep.model.numbers import counted, number_text
from linsep.model.rows import is_boolean
from linsep.readers.files import TABLE_KINDS, identified
from linsep.readers.options import ReadOptions, Remarks
from linsep.readers.points import new_points
from linsep.readers.tabular import frames
from linsep.readers.tabular.columns import (
    DIVIDERS,
    DONT_CARE,
    MISSING_NUMBER,
    PLAIN_NUMBER,
    TOTAL,
    Column,
    Places,
    abridged,
    integer_in,
    is_number,
    is_value,
    truth_values,
)
from linsep.readers.tabular.dataset import (
    Features,
    Values,
    level_key,
    missing_rows,
    one_hot,
    refuse_uncomputed,
)
from linsep.readers.tabular.decimals import bare_numbers, over_one_denominator, plain_numbers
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
from linsep.readers.tabular.large import large_layout
from linsep.readers.tabular.layout import (
    Layout,
    header_behind_hash,
    is_divider,
    packs_bits,
    skipped_notes,
    split_bits,
    with_bus_bits,
    without_comments,
)
from linsep.readers.tabular.quantities import DAYS, SECONDS, as_numbers, is_measure
from linsep.readers.tabular.sparse import SparseTable
from linsep.readers.tabular.table import open_table, open_workbook

_NO_CELLS = re.compile(r'(?:""|[\s,;|])*')
_INDEX = re.compile(r"(?i)|unnamed: [0-9]+|index|level_[0-9]")
_NUMBERED = re.compile(r"(?:column_)?([0-9]{1,9})")
_LABEL_NAMES = frozenset({"y", "label", "target", "class"})


@dataclass(frozen=True)
class _Expected:
    """What the columns of new rows must be."""

    function: Function
    encoding: Encoding

    def __post_init__(self) -> None:
        sources = self.encoding.sources
        if sources and sum(source.width for source in sources) != len(self.function.inputs):
            raise InputError("The answer's 'encoding' does not fit its inputs.")

    @property
    def is_from_arrays(self) -> bool:
        own = self.function.origin.encoding
        return own is not None and not own.label_columns and not self.is_from_libsvm

    @property
    def is_from_libsvm(self) -> bool:
        origin = self.function.origin
        unlabelled = origin.encoding is not None and not origin.encoding.label_columns
        return unlabelled and origin.line_word == "line"

    @cached_property
    def has_bits(self) -> bool:
        return is_boolean(self.function) and all(s.kind != "category" for s in self.sources)

    @property
    def has_integers(self) -> bool:
        return not isinstance(self.function, Sample) or set(self.function.scales) == {1}

    def holds_bits(self, position: int) -> bool:
        function = self.function
        return not isinstance(function, Sample) or {-1, 0, 1}.issuperset(function.columns[position])

    @property
    def width(self) -> int:
        return len(self.encoding.sources or self.function.inputs)

    @property
    def table_width(self) -> int:
        labels = len(self.encoding.label_columns) or 1
        return self.width + labels + len(self.encoding.unused_columns)

    @cached_property
    def names(self) -> set[str]:
        return {source.name.casefold() for source in self.sources}

    @cached_property
    def labels(self) -> set[str]:
        given = self.encoding.labels or self.function.origin.classes or (0, 1)
        return {str(form) for y in given for form in (y if isinstance(y, Typed) else [y])}

    @cached_property
    def _words(self) -> set[object]:
        levels = [level for source in self.sources for level in source.levels]
        return {level_key(word, as_typed=False) for word in [*levels, *self.labels]}

    def is_data(self, cell: str) -> bool:
        if cell.casefold() in self.names and not is_number(cell):
            return False
        known = level_key(cell, as_typed=False) in self._words
        return known or is_value(cell) or is_measure(cell)

    @cached_property
    def sources(self) -> Sequence[Source]:
        others = {*self.encoding.label_columns, *self.encoding.unused_columns}
        numbers = [k for k in range(1, self.width + len(others) + 1) if k not in others]
        return self.encoding.sources or list(map(Source, self.function.inputs, numbers))

    def positions(self, count: int, place: str) -> list[int]:
        """Where the sources are among so many columns without names."""
        labels, unused = self.encoding.label_columns, self.encoding.unused_columns
        if count == self.width:
            return list(range(count))
        fitting = {
            tuple(s.number - 1 - sum(k < s.number for k in absent) for s in self.sources)
            for absent in ((), labels, unused)
            if count + len(absent) == self.width + len(labels) + len(unused)
        }
        if len(fitting) == 1 and all(0 <= j < count for found in fitting for j in found):
            return list(fitting.pop())
        wanted = f"{counted(self.width, 'input')}: {abridged([s.name for s in self.sources])}"
        if fitting:
            raise InputError(
                f"{place} has {count} columns, and nothing shows whether the label or an unused "
                f"column is among them. Name them in a header, or give only the {wanted}."
            )
        raise InputError(f"{place} has {counted(count, 'column')}, but there must be {wanted}.")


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
    expected = _Expected(function, replace(encoding or PLAIN_NUMBERS, named=named))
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


def _features_in_python(source: Any, expected: _Expected) -> tuple[Features, Places]:
    if columns := _records(source, expected):
        return _features_of(_matching_columns(columns, expected), expected, ""), columns[0].places
    if expected.width > 1 and _is_one_row(source):
        source = source[None] if isinstance(source, np.ndarray) else [source]
    found = new_points(source)
    if isinstance(found, Features):
        height = source.shape[0] if hasattr(source, "shape") else len(source)
        places = Places("X", range(height), "row")
        if not expected.encoding.sources and len(found.names) == expected.width:
            return found, places
        expected.positions(len(found.names), "X")  # before a wide matrix is taken apart
        pairs = enumerate(zip(found.columns, found.scales, strict=True), 1)
        found = [Column(k, "", (), places).with_stated(_texts(*numbers)) for k, numbers in pairs]
    elif frames.is_frame(source) and not any(column.header for column in found):
        # The numbers that pandas gave are names, if the training frame had such names.
        found = [replace(column, header=str(column.number - 1)) for column in found]
    return _features_of(_matching_columns(found, expected), expected, ""), found[0].places


def _records(source: Any, expected: _Expected) -> list[Column]:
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
    path: str | Path, expected: _Expected, notes: list[str], encoding: str | None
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
    matched = _matching_columns(table.columns, expected)
    notes += filter(None, [_position_note(matched, expected)])
    return _features_of(matched, expected, table.delimiter), matched[0].places


def _text_layout(text: str, source: str, expected: _Expected) -> Layout:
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


def _layout(grid: Grid, text: str, expected: _Expected) -> Layout:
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


def _extent(rows: list[GridRow], width: int, expected: _Expected) -> tuple[int, int]:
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


def _is_name(cell: str, expected: _Expected) -> bool:
    """Whether a cell can name a column: it is no value, no mistyped number and not missing."""
    odd = cell.casefold() in MISSING_NUMBER or re.match(r"(?i)[-+.]?([0-9]\S*|inf|infinity)$", cell)
    return not odd and not expected.is_data(cell)


def _has_names(row: GridRow, expected: _Expected) -> bool:
    has_words = not all(map(is_number, expected.names))
    return has_words and expected.names <= set(map(str.casefold, row.cells))


def _is_all_names(row: GridRow, expected: _Expected) -> bool:
    """Whether a row is a header. A word may be an unseen category, unless a number is due there."""
    cells = [cell for cell in row.cells if cell and cell not in DIVIDERS]
    cells = cells[:-1] if cells[1:] and cells[-1] == "f" else cells  # the output, not false
    is_full = len(cells) >= expected.width or expected.has_bits
    named = is_full and any(source.kind == "number" for source in expected.sources)
    if len(cells) == 1 and any(map(is_number, cells[0].split())):
        return False
    named = named or any(cell.casefold() in expected.names for cell in cells)
    return named and all(_is_name(cell, expected) for cell in cells)


def _is_header(first: GridRow, below: list[GridRow], grid: Grid, expected: _Expected) -> bool:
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
    first: GridRow, below: list[GridRow], grid: Grid, expected: _Expected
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
    grid: Grid, text: str, start: int, body: list[GridRow], expected: _Expected
) -> None:
    """Blank lines are skipped, except where they can only be rows with every cell missing."""
    lines, taken, last = text.split("\n"), {row.line for row in grid.rows}, body[-1].line
    is_narrow = expected.width == len(body[0].cells) == 1
    for k in range(start + 1, (len(lines) if text else last) + 1):
        if k not in taken and _NO_CELLS.fullmatch(line := lines[k - 1] if text else ""):
            inside = (is_narrow or not text) and (start or body[0].line) < k < last
            if inside or line.strip() or (grid.delimiter == "\t" and "\t" in line):
                raise grid.fault(k, "every cell is missing. Fill them in, or delete this row.")


def _columns(
    names: list[str], body: list[GridRow], grid: Grid, expected: _Expected
) -> list[Column]:
    """A row with a cell too few or too many is refused, since its other cells may have moved."""
    width = min(len(row.cells) for row in body)
    filled = max(filled_width(row.cells) for row in body)
    if width < filled:
        usual = max(multimode(min(len(row.cells), filled) for row in body))
        odd = next(row for row in body if min(len(row.cells), filled) != usual)
        raise grid.width_fault(odd.line, len(odd.cells), f"others have {usual}")
    if len(names) == filled - 1 and _counts_rows([row.cells[0] for row in body]):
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


def _sparse_features(table: SparseTable, expected: _Expected) -> Features:
    places = table.label.places
    if expected.encoding.sources:
        raise InputError(f"{places.source} holds only numbers, unlike the training data.")
    positions, first = table.positions, expected.encoding.first_index
    if table.encoding.named:
        other = expected.encoding.named and table.names != expected.function.inputs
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
    return table._replace(names=expected.function.inputs, positions=positions).features()


def _matching_columns(columns: list[Column], expected: _Expected) -> list[Column]:
    """For each column of the training data, the new column that stands for it."""
    return _by_name(columns, expected) or _by_position(columns, expected)


def _position_note(matched: list[Column], expected: _Expected) -> str:
    """Says so if a header's names were passed over, since their order may not be the right one."""
    pairs = list(zip(matched, expected.sources, strict=True))
    if all(not c.header or _NUMBERED.fullmatch(c.header) for c in matched) or all(
        column.name.casefold() == source.name.casefold() for column, source in pairs
    ):
        return ""
    taken = abridged([f"{quoted(column.name)} as {source.name}" for column, source in pairs])
    return f"The training data has no column names, so columns are taken by position: {taken}."


def _features_of(matched: list[Column], expected: _Expected, delimiter: str) -> Features:
    """The matching columns, encoded as those of the training data were."""
    sources, encoding = expected.sources, expected.encoding
    chosen = [_prepared(c, source, encoding) for c, source in zip(matched, sources, strict=True)]
    encoded: list[Sequence[int]] = []
    scales: list[int] = []
    plain = _plain(chosen, encoding, delimiter)
    for typed, column, source in zip(matched, plain, sources, strict=True):
        _refuse_other_unit(typed, column.unit, source.unit)
        if source.kind == "category":
            encoded += one_hot(_levels(column, source), source.width)
            scales += [1] * source.width
        else:
            numerators, scale = _numbers(column, source, expected, len(encoded))
            encoded.append(numerators)
            scales.append(scale)
    return Features(expected.function.inputs, tuple(encoded), tuple(scales))


def _by_name(columns: list[Column], expected: _Expected) -> list[Column]:
    """The inputs by name, or an empty list if the new rows or the training data have no names."""
    place, names = columns[0].places.source, [source.name for source in expected.sources]
    headers, named = [column.header for column in columns], expected.encoding.named
    numbers = {header for header in headers if header.isdigit()}
    numbered = len(numbers) >= len(names) and numbers == set(map(str, range(len(numbers))))
    has_words = expected.names.isdisjoint(headers) and not names[0].isdigit()
    if not any(headers) or (numbered and has_words):
        return []
    exact: dict[str, list[Column]] = {}
    folded: dict[str, list[Column]] = {}
    wanted, given = set(names), set(headers)
    for column in columns:
        if not column.header and (not named or column.name in given):
            continue
        # Training columns that shared a name were told apart by their numbers.
        if column.name not in wanted and (told := f"{column.name} ({column.number})") in wanted:
            exact[told] = [replace(column, header=told)]
        elif column.name in wanted:
            exact.setdefault(column.name, []).append(column)
        else:
            folded.setdefault(column.name.casefold(), []).append(column)
    found = [exact.get(name) or folded.pop(name.casefold(), []) for name in names]
    for name, matches in zip(names, found, strict=True):
        if len(matches) > 1:
            raise InputError(f"{place}: two columns are named {quoted(name)}. Rename one.")
        if not matches and named:
            guess = did_you_mean(name, given - wanted)
            raise InputError(f"{place} has no column named {quoted(name)}.{guess}")
    return [column for (column,) in found] if all(found) else []


def _by_position(columns: list[Column], expected: _Expected) -> list[Column]:
    has_header = any(column.header for column in columns)
    as_trained = 1 in expected.encoding.unused_columns and len(columns) == expected.table_width
    if len(columns) > expected.width and columns[0].header.casefold() == "id" and not as_trained:
        columns = columns[1:]
    while has_header and not as_trained and columns[1:] and _INDEX.fullmatch(columns[0].header):
        columns = columns[1:]
    # pandas and Polars keep a column's number when the column moves.
    numbers = {c: int(found[1]) for c in columns if (found := _NUMBERED.fullmatch(c.header))}
    if len(set(numbers.values())) == len(numbers):
        ordered = iter(sorted(numbers, key=numbers.__getitem__))
        columns = [next(ordered) if column in numbers else column for column in columns]
    return _checked_positions(columns, expected)


def _checked_positions(columns: list[Column], expected: _Expected) -> list[Column]:
    """The inputs by position. A spare column is skipped only if it can be the label."""
    place = columns[0].places.source
    inputs = [columns[j] for j in expected.positions(len(columns), place)]
    labels, unused = expected.encoding.label_columns, expected.encoding.unused_columns
    if len(labels) != 1 or len(columns) - expected.width not in (1, 1 + len(unused)):
        return inputs
    if len(columns) < expected.table_width and len(unused) == 1:
        return inputs  # it stands where an unused column does
    absent = sum(k < labels[0] for k in unused) if len(columns) < expected.table_width else 0
    label, first = columns[labels[0] - 1 - absent], columns[0]
    mend = f"Give only the {counted(expected.width, 'input')}, or name them in a header: "
    mend += f"{abridged([source.name for source in expected.sources])}."
    if label.header.casefold() in _LABEL_NAMES:
        return inputs
    if odd := {cell for cell in label.distinct if not _may_be_label(cell, label, expected)}:
        raise label.fault_at(odd, f"stands where the label would, but is none. {mend}")
    moved = [column for column in inputs if column.header.casefold() in _LABEL_NAMES]
    # Two rows of bits start with 0 and 1 as often as not.
    if not first.header and first is inputs[0] and len(first.cells) > 1 + expected.has_bits:
        moved += [first] if _counts_rows(first.head, spaced=True) else []
    if moved:
        raise moved[0].fault(0, f"this column may be an index or the label. {mend}")
    return inputs


def _counts_rows(cells: Sequence[str], *, spaced: bool = False) -> bool:
    """Whether the cells number the rows from 0 or 1. `spaced` allows gaps, as in a test split."""
    numbers = {int(cell) for cell in cells if re.fullmatch("[0-9]{1,9}", cell)}
    if len(numbers) < len(cells):
        return False
    counts = max(numbers) == len(cells) - (0 in numbers)
    return counts or (spaced and len(cells) >= 10)


def _may_be_label(cell: str, column: Column, expected: _Expected) -> bool:
    labels = expected.labels
    if cell.casefold() in MISSING_NUMBER | DONT_CARE or (column.header and not is_number(cell)):
        return True
    if REST in labels:
        numeric = any(map(is_number, labels))
        return integer_in(cell) is not None if numeric else not is_number(cell)
    known = level_key(cell, as_typed=False) in {level_key(y, as_typed=False) for y in labels}
    return known or bool(truth_values({cell, *labels}))


def _prepared(column: Column, source: Source, encoding: Encoding) -> Column:
    """The column with the kind and the unit of its source. It may have no gaps."""
    refuse_uncomputed([column])
    category = source.kind == "category"
    column = replace(column, categorical=category, levels=source.levels, as_typed=source.as_typed)
    if gaps := missing_rows(column):
        raise column.fault(gaps[0], "the cell is missing, and a prediction needs every input.")
    remarks = Remarks()
    numbers = as_numbers(column, encoding.day_first, remarks, source.unit)
    for doubt in remarks.doubts:
        raise InputError(f"{doubt.place}: {doubt.reason}. Write it like 2024-12-31.")
    return numbers


def _refuse_other_unit(typed: Column, unit: str, wanted: str) -> None:
    """A bare number is taken to be in the unit, unless that is a date or a percentage."""
    if wanted == "%":
        bare = bare_numbers(typed.distinct)
        # A frame or a workbook holds 15% as 0.15.
        stated = bare if typed.is_array else bare - typed.written
        if bare := bare - {cell for cell in stated if is_number(cell) and abs(Fraction(cell)) <= 1}:
            raise typed.fault_at(bare, "is no percentage like '15%', as in the training data.")
    if unit != wanted and (unit or wanted in (DAYS, SECONDS)):
        what = f"in {wanted}" if wanted else "a plain number"
        what = "a date" if wanted in (DAYS, SECONDS) else what
        odd = {cell for cell in typed.distinct if not PLAIN_NUMBER.fullmatch(cell)}
        raise typed.fault_at(odd or typed.distinct, f"is not {what}, as in the training data.")


def _plain(columns: list[Column], encoding: Encoding, delimiter: str) -> list[Column]:
    """Where the new cells leave the decimal mark open, it is that of the training data."""
    remarks = Remarks()
    try:
        plain = plain_numbers(columns, None, delimiter, remarks)
        if not remarks.doubts:
            return plain
    except InputError:
        pass
    if remarks.doubts and remarks.decimal == "comma" and not encoding.decimal:
        place, reason, *_ = remarks.doubts[0]
        raise InputError(f"{place}: {reason}. Write it like 1.2 or 1200.")
    return plain_numbers(columns, encoding.decimal or "point", delimiter, remarks)


def _levels(column: Column, source: Source) -> list[int]:
    known = {level_key(level, as_typed=source.as_typed): k for k, level in enumerate(source.levels)}
    codes = {cell: known.get(level_key(cell, as_typed=source.as_typed)) for cell in column.distinct}
    if all(str(integer_in(level)) == level for level in source.levels):
        # pandas writes such levels as 1.0, or as True.
        for cell in [cell for cell, code in codes.items() if code is None]:
            plain = {"True": "1", "False": "0"}.get(cell, cell.removesuffix(".0"))
            codes[cell] = known.get(level_key(plain, as_typed=source.as_typed))
    if unseen := {cell for cell, code in codes.items() if code is None}:
        levels = abridged([quoted(level) for level in source.levels])
        raise column.fault_at(
            unseen, f"is not a category of the training data, which has {levels}."
        )
    return [codes[cell] or 0 for cell in column.texts]


def _numbers(
    column: Column, source: Source, expected: _Expected, position: int
) -> tuple[Sequence[int], int]:
    if source.kind == "number" and (column.plain_decimals or all(map(is_number, column.distinct))):
        return over_one_denominator(column)
    bits = {level: bit for bit, level in enumerate(source.levels)}
    if source.kind == "truth" or expected.holds_bits(position):
        for cell in column.distinct - bits.keys():
            bits |= truth_values({cell}) or {}
    if bad := column.distinct - bits.keys():
        if source.kind == "number":
            raise column.fault_at({c for c in column.distinct if not is_number(c)}, "is no number.")
        raise column.fault_at(bad, "is not a truth value, as in the training data.")
    return tuple([bits[cell] for cell in column.texts]), 1
