"""Finding where a row stands in the user's file."""

from collections.abc import Iterator, Mapping

from linsep.model import bits
from linsep.model.answers import Core, LocatedRow
from linsep.model.functions import Function, Row, Sample, Table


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
