"""Samples of 0s and 1s as tables, and tables as samples."""

from collections.abc import Iterable
from dataclasses import replace
from operator import add

from linsep.model import bits
from linsep.model.columns import SparseColumns
from linsep.model.functions import Function, Sample, Table
from linsep.model.lines import line_at
from linsep.model.numbers import Number
from linsep.runtime.limits import MAX_TABLE_INPUTS

# Past this many inputs a table is worth its 2^n bits only when it is well filled.
_SPARSE_INPUTS = 16
_LEAST_FILL = 64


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
