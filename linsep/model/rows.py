"""The rows of a function: their lines in the user's file, and changes of form.

A table becomes a sample and back, and a function on 0 and 1 becomes one on −1 and 1.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from operator import add

from linsep.errors import InputError
from linsep.model import bits
from linsep.model.answers import Core, LocatedRow, Unit
from linsep.model.circuits import tabulated
from linsep.model.functions import (
    PLAIN_NUMBERS,
    Circuit,
    Function,
    Row,
    Sample,
    SparseColumns,
    Table,
)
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


# Boolean functions whose inputs and outputs are −1 and 1.
#
# Such a function is a sample. The map s = 2x − 1 is affine, so it keeps the verdict: a certificate
# for the function on 0s and 1s carries over.


_MAX_BIPOLAR_ROWS = 1 << 18  # a sample lists every row, where a table takes a bit for each


def as_bipolar(function: Function) -> Sample:
    """The function with −1 for 0, in its inputs and its output."""
    function = tabulated(function)
    if isinstance(function, Circuit) or function.row_count > _MAX_BIPOLAR_ROWS:
        raise InputError(
            f"A bipolar function is listed row by row, and {function.name} has more than "
            f"{_MAX_BIPOLAR_ROWS:,} rows, the limit. The verdict is the same on 0s and 1s."
        )
    sample = as_sample(function)
    if not is_bipolar(sample):
        if not is_boolean(sample):
            raise InputError(
                f"Only a Boolean function can be made bipolar, and {function.name} has inputs "
                "other than 0 and 1. For targets of -1 and 1, label its rows so."
            )
        columns = tuple(tuple(2 * bit - 1 for bit in column) for column in sample.columns)
        sample = replace(sample, columns=columns)
    encoding = replace(sample.origin.encoding or PLAIN_NUMBERS, labels=(-1, 1))
    return replace(sample, origin=replace(sample.origin, classes=("-1", "1"), encoding=encoding))


def refuse_bits_for_signs(function: Function, rows: Sample) -> None:
    """Refuse new rows of 0s and 1s for a function on −1 and 1: it would misread each 0."""
    if not (has_signed_units(function) and is_boolean(rows)):
        return
    if any(0 in column for column in rows.columns):
        raise InputError(
            "The inputs of this function are -1 and 1, but the new rows hold 0 and 1. "
            "Write -1 for each 0."
        )


def _are_signs(lines: Iterable[Iterable[Number]]) -> bool:
    """Whether these rows, or columns, hold only −1 and 1."""
    return all(map({-1, 1}.issuperset, lines))


def are_two_valued(rows: Sequence[Row]) -> bool:
    return are_bits(rows) or _are_signs(rows)


def is_two_valued(function: Function) -> bool:
    """Whether its rows are corners of a cube, of 0 and 1 or of −1 and 1."""
    return is_boolean(function) or is_bipolar(function)


def is_bipolar(function: Function) -> bool:
    """Whether every input is −1 or 1 on every row, and some is −1."""
    if not isinstance(function, Sample) or isinstance(function.columns, SparseColumns):
        return False
    if set(function.scales) != {1} or not _are_signs(function.columns):
        return False
    return any(-1 in column for column in function.columns)


def has_signed_outputs(function: Function) -> bool:
    """Whether the user calls the outputs −1 and 1, however spelled."""
    classes = function.origin.classes
    if classes is None:
        return False
    try:
        return [float(word.replace("−", "-")) for word in classes] == [-1, 1]
    except ValueError:
        return False


def has_signed_units(function: Function) -> bool:
    """Whether inputs and outputs alike are −1 and 1, as those of a hidden unit then are too."""
    return has_signed_outputs(function) and is_bipolar(function)


def as_bits(sample: Sample) -> Sample:
    """A bipolar sample with 0 for −1 in its inputs."""
    columns = tuple(tuple((sign + 1) // 2 for sign in column) for column in sample.columns)
    return replace(sample, columns=columns)


def corner_number(x: Row) -> int:
    """The number of a row in its truth table, whether false is written 0 or −1."""
    return bits.index_of(int(value > 0) for value in x)


def bipolar_unit(unit: Unit) -> Unit:
    """The unit on −1 and 1 that does what this `ge` unit does on 0 and 1.

    Its score is twice the old one plus 1. That is never zero, so it suits both conventions.

    >>> bipolar_unit(Unit((1, 1), -2))
    Unit(weights=(1, 1), bias=-1)
    """
    return Unit(unit.weights, sum(unit.weights) + 2 * unit.bias + 1)


def bipolar_core(core: Core) -> Core:
    return Core(row._replace(x=tuple(2 * bit - 1 for bit in row.x)) for row in core)
