"""The rows of a function: their lines in the user's file, and tables as samples and back."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from operator import add

from linsep.model import bits
from linsep.model.answers import Core, LocatedRow
from linsep.model.functions import Function, Row, Sample, SparseColumns, Table
from linsep.model.numbers import Number
from linsep.runtime.limits import MAX_TABLE_INPUTS

# Past 16 inputs, a table is worth its 2^n bits only if at least one row in 64 is defined.
_SPARSE_INPUTS = 16
_LEAST_FILL = 64


def line_at(function: Table | Sample, index: int) -> int | None:
    """The line of a table's row number, or of a sample's position."""
    lines = function.origin.lines
    if isinstance(lines, Mapping):
        return lines.get(index)
    return lines[index] if lines else None


def line_of(table: Table, x: Row) -> int | None:
    return line_at(table, bits.index_of(x))


def located_row(function: Table | Sample, index: int) -> LocatedRow:
    """A defined row, by a table's row number or a sample's position."""
    line = line_at(function, index)
    if isinstance(function, Sample):
        return LocatedRow(function.row(index), function.labels[index], line)
    return LocatedRow(bits.row_at(index, len(function.inputs)), function.true >> index & 1, line)


def located_rows(function: Table | Sample) -> Iterator[LocatedRow]:
    if isinstance(function, Table):
        return (LocatedRow(x, y, line_of(function, x)) for x, y in function.rows())
    return (LocatedRow(x, y, line_at(function, k)) for k, (x, y) in enumerate(function.rows()))


def with_lines(function: Function, core: Core) -> Core:
    """A table's core with the line of each row. A sample's rows get theirs as they are chosen."""
    if not (isinstance(function, Table) and function.origin.lines):
        return core
    return Core(row._replace(line=line_of(function, row.x)) for row in core)


def are_bits(lines: Iterable[Iterable[Number]]) -> bool:
    """Whether these rows, or columns, hold only 0 and 1."""
    return all(map({0, 1}.issuperset, lines))


def is_boolean(function: Function) -> bool:
    """Whether every input is 0 or 1 on every row."""
    if not isinstance(function, Sample):
        return True
    columns = function.columns
    stored = [columns.values] if isinstance(columns, SparseColumns) else columns
    return set(function.scales) <= {1} and are_bits(stored)


def as_table(sample: Sample, *, however_sparse: bool = False) -> Table | None:
    """None unless the rows are 0s and 1s, and none of them has both labels."""
    n = len(sample.inputs)
    worthwhile = n <= _SPARSE_INPUTS or however_sparse or sample.row_count * _LEAST_FILL >> n
    if n > MAX_TABLE_INPUTS or not worthwhile or not is_boolean(sample):
        return None
    numbers = [0] * sample.row_count
    for column in sample.columns:
        numbers = list(map(add, map(add, numbers, numbers), column))
    false, true = (
        bits.mask_of((k for k, label in zip(numbers, sample.labels, strict=True) if label == y), n)
        for y in (0, 1)
    )
    if true & false:
        return None
    lines = dict(zip(numbers[::-1], list(sample.origin.lines)[::-1], strict=False))
    return Table(sample.inputs, true, false, sample.name, replace(sample.origin, lines=lines))


def as_sample(function: Table | Sample) -> Sample:
    """The rows in the order of the user's file, or else in the table's."""
    if isinstance(function, Sample):
        return function
    n, numbers = len(function.inputs), list(bits.members(function.true | function.false))
    lines: list[int] = []
    if function.origin.lines:
        numbers.sort(key=lambda k: line_at(function, k) or 0)
        lines = [line_at(function, k) or 0 for k in numbers]
    true = set(bits.members(function.true))
    columns = tuple(tuple(k >> shift & 1 for k in numbers) for shift in reversed(range(n)))
    labels = tuple(int(k in true) for k in numbers)
    origin = replace(function.origin, lines=lines)
    return Sample(function.inputs, columns, (1,) * n, labels, function.name, origin)
