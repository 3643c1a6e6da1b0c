"""Large regular files, whose numbers NumPy parses without a Python string for each cell.

The first lines are read as any table is. If all others have their shape, the columns of short
numbers become arrays and the rest stay text. Any other file goes to the general reader.
"""

import io
import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from linsep.model.arrays import Array
from linsep.readers.options import ReadOptions, reused
from linsep.readers.tabular.columns import TOTAL, Column, Places, check_size, find_columns
from linsep.readers.tabular.decimals import DECIMAL_POINT, FAITHFUL_LENGTH
from linsep.readers.tabular.grid import cut_into_cells
from linsep.readers.tabular.layout import Layout, find_layout

_HEAD_LINES = 100  # read by the general reader, to find the layout
_LEAST_CHARACTERS = 30_000  # a smaller file is not worth reading its first lines twice
_CHUNK_CHARACTERS = 1 << 20  # bounds the memory of the work arrays
_RESPELLED = re.compile(r"(?m)^\+|^0[0-9]|\.[0-9]*0$|[eE]")
_VANISHING = re.compile(rb"-(?<=[eE]-)[0-9]{3}")  # a float would round such a number to zero


class _Irregular(Exception):
    """The file needs the general reader."""


def large_layout(text: str, source: str, options: ReadOptions) -> Layout | None:
    head = re.match(rf"(?:.*+\n){{{_HEAD_LINES}}}", text)
    if not head or len(text) < _LEAST_CHARACTERS:
        return None
    try:
        key = ("head", head[0], source, options.for_layout)
        layout = reused(key, lambda: find_layout(cut_into_cells(head[0], source), options))
        return _whole(layout, head[0].split("\n"), text, options)
    except (_Irregular, ValueError):
        # The first lines alone may mislead, so the general reader reports any error, NumPy's too.
        return None


def _whole(layout: Layout, head: list[str], text: str, options: ReadOptions) -> Layout:
    columns, delimiter = layout.columns, layout.delimiter
    first = columns[0].places.lines[0]
    start, end = sum(len(line) + 1 for line in head[: first - 1]), len(text)
    while text[end - 1] == "\n":
        end -= 1
    height = text.count("\n", start, end) + 1
    opening = map(int, re.findall(r"(?<![.\w])[0-9]{1,9}(?![.\w])", head[0])[:4])
    regular = (
        delimiter != "|"
        and not layout.doubts
        and layout.first_output is None
        and columns[0].places.lines == list(range(first, _HEAD_LINES + 1))
        # A first line may count the rows of the file, or seem to count those of its head.
        and {height - 1, _HEAD_LINES - 1, _HEAD_LINES - 2}.isdisjoint(opening)
        and text.find("#", start) < 0
    )
    if not regular:
        raise _Irregular
    check_size(height, len(columns), height * len(columns), columns[0].places.source)
    as_text = find_columns(columns, [*options.keep, *options.categorical], "")
    # Labels are printed as they were typed, which an array would forget.
    labels = find_columns(columns, options.label, "") or [columns[0], columns[-1]]
    as_text += [c for c in labels if c.has_few_values and _RESPELLED.search(c.lines)]
    numeric = [j for j, c in enumerate(columns) if c.plain_decimals and c not in as_text]
    # Unless the first numbers show a decimal point, a full stop may stand between thousands.
    points = delimiter == "," or any(DECIMAL_POINT.search(columns[j].lines) for j in numeric)
    if options.decimal == "comma" or (not points and text.find(".", start) >= 0):
        numeric = []
    places = Places(columns[0].places.source, range(first, first + height))
    # The head's columns are memoised for each set of options, so they stand for those in the key.
    key = ("columns", text, tuple(columns), tuple(numeric))
    found = reused(key, lambda: _columns(layout, text, start, end, numeric, places))
    return layout._replace(columns=found)


def _columns(
    layout: Layout, text: str, start: int, end: int, numeric: list[int], places: Places
) -> list[Column]:
    """The head's columns, with the cells of all the lines from `start` to `end`."""
    columns = layout.columns

    def chunks() -> Iterator[_Chunk]:
        at = start
        while at < end:
            stop = text.find("\n", at + _CHUNK_CHARACTERS, end)
            stop = end if stop < 0 else stop
            yield _Chunk(f"{text[at:stop]}\n".encode(), layout.delimiter, len(columns))
            at = stop + 1

    cells: dict[int, object] = dict(_arrays(chunks(), numeric))
    texts: dict[int, list[str]] = {j: [] for j in range(len(columns)) if j not in cells}
    for chunk in chunks() if texts else ():
        for found, more in zip(texts.values(), chunk.texts(list(texts)), strict=True):
            found += more
    # The last line may be a remark or a total.
    if any(not found[-1] or TOTAL.fullmatch(found[-1]) for found in texts.values()):
        raise _Irregular
    cells |= texts
    return [
        replace(column, cells=cells[j], places=places, from_text=True)
        for j, column in enumerate(columns)
    ]


class _Chunk:
    """Whole lines, with the length of each cell."""

    def __init__(self, data: bytes, delimiter: str, width: int) -> None:
        self.data, self.delimiter = data, delimiter
        codes = np.frombuffer(data, np.uint8)
        breaks = codes == ord("\n")
        ends = np.flatnonzero(breaks | (codes == ord(delimiter)))
        height = np.count_nonzero(breaks)
        if len(ends) != height * width or not breaks[ends[width - 1 :: width]].all():
            raise _Irregular
        self.lengths = np.diff(ends, prepend=-1).reshape(height, width) - 1
        empty_rows = not self.lengths.any(axis=1).all()
        if empty_rows or (delimiter == " " and not self.lengths.all()):
            raise _Irregular

    def texts(self, wanted: list[int]) -> list[list[str]]:
        """The cells of each wanted column, which are cut out before any becomes a string."""
        is_wanted = np.zeros(self.lengths.shape, dtype=bool)
        is_wanted[:, wanted] = True
        kept = np.repeat(is_wanted.ravel(), self.lengths.ravel() + 1)
        text = np.frombuffer(self.data, np.uint8)[kept].tobytes().decode()
        cells = list(map(str.strip, text.replace(self.delimiter, "\n").split("\n")[:-1]))
        if '"' in text:
            cells = list(map(_unquoted, cells))
        return [cells[k :: len(wanted)] for k in range(len(wanted))]

    def numbers(self, wanted: list[int]) -> Array:
        """A line for each wanted column. Raises `ValueError` at a cell that is no number."""
        exponents = b"e" in self.data or b"E" in self.data
        whole = not exponents and b"." not in self.data
        values = np.loadtxt(
            io.BytesIO(self.data),
            dtype=np.int64 if whole else np.float64,
            delimiter=self.delimiter,
            usecols=wanted,
            comments=None,
            quotechar='"',
            ndmin=2,
        )
        if len(values) != len(self.lengths) or (exponents and _VANISHING.search(self.data)):
            raise _Irregular
        # Pixels and other small counts take an eighth of the room.
        small = values.min() >= 0 and values.max() < 256 and (values == np.rint(values)).all()
        return np.ascontiguousarray(values.T, np.uint8 if small else None)


def _unquoted(cell: str) -> str:
    if not cell.startswith('"'):
        return cell
    if cell.count('"') != 2 or not cell.endswith('"'):
        raise _Irregular
    return cell[1:-1].strip()


def _arrays(chunks: Iterator[_Chunk], numeric: list[int]) -> Iterator[tuple[int, Array]]:
    """Those of the columns in which every cell is a number that its float stands for exactly."""
    blocks: list[tuple[list[int], Array]] = []
    for chunk in chunks:
        longest = chunk.lengths.max(axis=0).tolist()
        numeric = [j for j in numeric if longest[j] <= FAITHFUL_LENGTH]
        try:
            values = chunk.numbers(numeric) if numeric else None
        except ValueError:
            columns = [Column(0, "", cells, Places("", ())) for cells in chunk.texts(numeric)]
            numeric = [j for j, c in zip(numeric, columns, strict=True) if c.plain_decimals]
            values = chunk.numbers(numeric) if numeric else None
        if values is None:
            return
        blocks.append((numeric, values))
    whole = np.concatenate([values[np.isin(found, numeric)] for found, values in blocks], axis=1)
    for j, line in zip(numeric, whole, strict=True):
        # This also leaves NaN and infinity as text, so that a message shows them as written.
        if np.abs(line).max() < 10**FAITHFUL_LENGTH:
            yield j, line
