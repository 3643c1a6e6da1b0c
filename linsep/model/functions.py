"""The three kinds of function (table, sample and circuit), and the parts that they are made of."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import pairwise, product
from typing import Any, Literal, NamedTuple, TypeVar, overload

from linsep.kernel.sample import PackedIntegers
from linsep.model import bits
from linsep.model.numbers import Number, counted, simplest

# How the columns of data became inputs and outputs, so that new rows can be read alike.


class Source(NamedTuple):
    """A column that gave one input, or for a category one input for each level."""

    name: str
    number: int  # its place in the table, from 1
    kind: Literal["number", "truth", "category"] = "number"
    levels: tuple[str, ...] = ()
    unit: str = ""  # of a number, such as "kg", "$", "%" or "days since 1970-01-01"
    as_typed: bool = False  # levels that differ in letter case are different

    @property
    def width(self) -> int:
        return len(self.levels) if self.kind == "category" else 1


class Typed(NamedTuple):
    """A label of a file that is a number, but is not written as Python would: +1, 2.50, 10%."""

    value: object
    text: str


@dataclass(frozen=True)
class Encoding:
    # Empty where the inputs are the table's own numbers, in its order, which keeps wide data small.
    sources: tuple[Source, ...] = ()
    label_columns: tuple[int, ...] = ()  # places in the table, from 1
    unused_columns: tuple[int, ...] = ()
    named: bool = False  # the columns had names, by which those of new rows are found
    decimal: Literal["point", "comma"] | None = None
    day_first: bool | None = None
    first_index: int = 1  # the number of a LIBSVM file's first feature
    labels: tuple[object, ...] = ()  # as the user gave them, in the order of the outputs


PLAIN_NUMBERS = Encoding()


# Compact stores for a sample's columns. Each behaves as a sequence of exact integers.


Item = TypeVar("Item")


class _TupleLike(Sequence[Item]):
    """A sequence that works its items out on demand, and equals the tuple of them."""

    __slots__ = ()

    def _item(self, k: int) -> Item:
        raise NotImplementedError

    @overload
    def __getitem__(self, k: int) -> Item: ...
    @overload
    def __getitem__(self, k: slice) -> tuple[Item, ...]: ...
    def __getitem__(self, k: int | slice) -> Item | tuple[Item, ...]:
        if isinstance(k, slice):
            return tuple(map(self._item, range(len(self))[k]))
        return self._item(range(len(self))[k])

    def __eq__(self, other: Any) -> bool:
        if not isinstance(other, tuple | _TupleLike):
            return NotImplemented
        return self is other or (len(self) == len(other) and tuple(self) == tuple(other))

    def __hash__(self) -> int:
        return hash(tuple(self))


class Packed(PackedIntegers, _TupleLike[int]):
    r"""Integers of `width` bytes each, low byte first, in two's complement if they are `signed`.

    >>> Packed(b"\x01\x00\xff\xff", width=2, signed=True) == (1, -1)
    True
    """

    __slots__ = ()

    def __repr__(self) -> str:
        return f"<{len(self):,} packed integers>"


@dataclass(frozen=True, eq=False, repr=False)
class SparseColumns(_TupleLike[Sequence[int]]):
    """Columns that are mostly zero, stored row by row as in SciPy's CSR matrices.

    The entries of row k are those from `starts[k]` up to `starts[k + 1]`. Entry i puts
    `values[i]` in the column `positions[i]`, and positions rise within a row.
    """

    column_count: int
    starts: Sequence[int]
    positions: Sequence[int]
    values: Sequence[int]

    def __len__(self) -> int:
        return self.column_count

    def entries(self, k: int) -> list[tuple[int, int]]:
        """The position and the value of each entry of row k."""
        part = slice(self.starts[k], self.starts[k + 1])
        return list(zip(self.positions[part], self.values[part], strict=True))

    def cell(self, k: int, j: int) -> int:
        end = self.starts[k + 1]
        i = bisect_left(self.positions, j, self.starts[k], end)
        return self.values[i] if i < end and self.positions[i] == j else 0

    @cached_property
    def _by_column(self) -> dict[int, dict[int, int]]:
        columns: dict[int, dict[int, int]] = {}
        positions, values = list(self.positions), list(self.values)
        for k, (start, end) in enumerate(pairwise(self.starts)):
            for i in range(start, end):
                columns.setdefault(positions[i], {})[k] = values[i]
        return columns

    def _item(self, k: int) -> tuple[int, ...]:
        column = [0] * (len(self.starts) - 1)
        for row, value in self._by_column.get(k, {}).items():
            column[row] = value
        return tuple(column)

    def __eq__(self, other: Any) -> bool:
        if not isinstance(other, SparseColumns):
            return super().__eq__(other)
        mine = (self.column_count, self.starts, self.positions, self.values)
        return mine == (other.column_count, other.starts, other.positions, other.values)

    def __hash__(self) -> int:
        return super().__hash__()

    def __repr__(self) -> str:
        return f"<{self.column_count:,} sparse columns with {len(self.values):,} entries>"


# A tuple of columns, each a tuple or `Packed`; or else `SparseColumns`.
Columns = Sequence[Sequence[int]]


# The functions.


Row = tuple[Number, ...]
Value = TypeVar("Value")
LabelledRow = tuple[Row, int]  # a row and its output, 0 or 1

SPELLED_INPUTS = 200  # a row of data with more is shown by its position alone

# A unit is written w·x + b ≥ 0, or w·x ≥ θ.
Notation = Literal["bias", "threshold"]


# What the false class is called, when it is several classes together.
REST = "the rest"


_WARNING = "Warning: "


def caution(message: str) -> str:
    """A note that is also printed as a warning where the output has no place for notes."""
    return _WARNING + message


def warnings_in(notes: Iterable[str]) -> list[str]:
    """The messages of those notes that `caution` made."""
    return [note.removeprefix(_WARNING) for note in notes if note.startswith(_WARNING)]


@dataclass(frozen=True)
class Origin:
    """How a function was written down. It shapes what is printed, never the verdict."""

    formula: str = ""  # fully bracketed, after a line for each definition
    notes: tuple[str, ...] = ()  # sentences that say what was read and what was set aside
    gaps_note: str = ""  # of these, the one that says that the verdict holds whatever fills gaps
    rest_note: str = ""  # of these, the one that names the positive class among more than two
    # The line of each row in its file, by the table's row number or the sample's position.
    lines: Mapping[int, int] | Sequence[int] = ()
    line_word: str = "line"  # "row" in a workbook or an array
    classes: tuple[str, str] | None = None  # what the user calls the outputs 0 and 1
    circuit: Circuit | None = None  # what a table was computed from
    notation: Notation = "bias"
    encoding: Encoding | None = None  # how the columns of data became inputs and outputs
    row_names: Sequence[object] = ()  # a frame's index, by line
    used_inputs_only: bool = False  # one output of a wide file, without the inputs of the others
    default_radii: bool = False  # data for which the user stated no tolerance
    unconfirmed_formula: str = ""  # from a stored answer; not compared with the function


NO_ORIGIN = Origin()


@dataclass(frozen=True, slots=True, repr=False)
class Tolerance:
    """How far the computed values of a sample may be from the numbers that they stand for.

    A stored integer v of column j has the radius min(relative[j]·|v|, caps[j]) / denominator, in
    the units of the stored integers. With no `relative` every value of a column has its cap, zeros
    too. An exact column has the cap 0.
    """

    denominator: int
    caps: tuple[int, ...]
    relative: tuple[int, ...] | None = None

    def with_inputs(self, positions: Sequence[int]) -> Tolerance | None:
        """For these columns only. None if they are all exact."""
        caps = tuple(self.caps[j] for j in positions)
        relative = self.relative and tuple(self.relative[j] for j in positions)
        return Tolerance(self.denominator, caps, relative) if any(caps) else None

    def scaled(self, factors: Sequence[int]) -> Tolerance:
        """For the same columns, once their stored integers are multiplied by these factors."""
        caps = tuple(cap * factor for cap, factor in zip(self.caps, factors, strict=True))
        return Tolerance(self.denominator, caps, self.relative)

    def after(self, count: int) -> Tolerance:
        """For the same columns, with `count` exact columns put before them."""
        zeros = (0,) * count
        return Tolerance(
            self.denominator, zeros + self.caps, self.relative and zeros + self.relative
        )

    def __repr__(self) -> str:
        return f"<Tolerance on {sum(map(bool, self.caps)):,} of {len(self.caps):,} inputs>"


def widened(values: Sequence[Value], positions: Sequence[int], n: int) -> tuple[Value | int, ...]:
    """A row or weights over the inputs at these positions, with 0 for the rest of all `n`."""
    wide: list[Value | int] = [0] * n
    for i, value in zip(positions, values, strict=True):
        wide[i] = value
    return tuple(wide)


@dataclass(frozen=True, slots=True)
class Table:
    """Bit k of `true` or `false` is row k, first input slowest. Other rows are don't-cares."""

    inputs: tuple[str, ...]
    true: int
    false: int
    name: str = field(default="f", compare=False)
    origin: Origin = field(default=NO_ORIGIN, compare=False)

    @property
    def row_count(self) -> int:
        """The number of defined rows."""
        return (self.true | self.false).bit_count()

    @property
    def complete(self) -> bool:
        return self.true | self.false == bits.all_rows(len(self.inputs))

    def rows(self) -> Iterator[LabelledRow]:
        n = len(self.inputs)
        outputs = f"{self.true:0{1 << n}b}"
        if self.complete:
            yield from zip(product((0, 1), repeat=n), map(int, reversed(outputs)), strict=True)
            return
        for index in bits.members(self.true | self.false):
            yield bits.row_at(index, n), int(outputs[~index])

    def depends_on(self, i: int) -> bool:
        """Whether turning input i on changes some row's output, or whether it is defined."""
        n = len(self.inputs)
        on, step = bits.input_mask(n, i), 1 << (n - 1 - i)
        return any((rows & on) >> step != rows & ~on for rows in (self.true, self.false))

    def value(self, x: Row) -> int | None:
        index = bits.index_of(x)
        return 1 if self.true >> index & 1 else 0 if self.false >> index & 1 else None

    def __repr__(self) -> str:
        return f"<Table {self.name!r}: {counted(len(self.inputs), 'input')}>"


@dataclass(frozen=True, slots=True)
class Sample:
    """Labelled points. Input j of row k is `columns[j][k] / scales[j]`, within any tolerance."""

    inputs: tuple[str, ...]
    columns: Columns
    scales: tuple[int, ...]
    labels: tuple[int, ...]  # 0 or 1, as `int`
    name: str = field(default="f", compare=False)
    origin: Origin = field(default=NO_ORIGIN, compare=False)
    tolerance: Tolerance | None = None  # None where every value is exact

    @property
    def row_count(self) -> int:
        return len(self.labels)

    def entries(self, k: int) -> list[tuple[int, Number]]:
        """The position and the value of each input that is not zero in row k."""
        if isinstance(self.columns, SparseColumns):
            numerators = self.columns.entries(k)
        else:
            numerators = [(j, column[k]) for j, column in enumerate(self.columns)]
        return [(j, _ratio(top, self.scales[j])) for j, top in numerators if top]

    def row(self, k: int) -> Row:
        values: list[Number] = [0] * len(self.inputs)
        for j, value in self.entries(k):
            values[j] = value
        return tuple(values)

    def rows(self) -> Iterator[LabelledRow]:
        return ((self.row(k), label) for k, label in enumerate(self.labels))

    def with_inputs(self, positions: Sequence[int]) -> Sample:
        """With these inputs only, in this order, as dense columns."""
        return replace(
            self,
            inputs=tuple(self.inputs[j] for j in positions),
            columns=tuple(self.columns[j] for j in positions),
            scales=tuple(self.scales[j] for j in positions),
            tolerance=self.tolerance and self.tolerance.with_inputs(positions),
        )

    def __repr__(self) -> str:
        size = f"{counted(self.row_count, 'row')}, {counted(len(self.inputs), 'input')}"
        return f"<Sample {self.name!r}: {size}>"


def _ratio(numerator: int, scale: int) -> Number:
    return numerator if scale == 1 else simplest(Fraction(numerator, scale))


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class SampleRow(_TupleLike[Number]):
    """A view of one row of a sample, so that a large core does not copy the data."""

    sample: Sample
    position: int

    def __len__(self) -> int:
        return len(self.sample.inputs)

    def _item(self, j: int) -> Number:
        columns = self.sample.columns
        if isinstance(columns, SparseColumns):
            return _ratio(columns.cell(self.position, j), self.sample.scales[j])
        return _ratio(columns[j][self.position], self.sample.scales[j])

    def __iter__(self) -> Iterator[Number]:
        return iter(self.sample.row(self.position))

    def __lt__(self, other: Sequence[Number]) -> bool:
        return tuple(self) < tuple(other)

    def __gt__(self, other: Sequence[Number]) -> bool:
        return tuple(self) > tuple(other)

    def __repr__(self) -> str:
        if len(self) <= SPELLED_INPUTS:
            return repr(tuple(self))
        return f"<row {self.position} of {self.sample!r}>"


# A literal is 2·node, or 2·node + 1 for its negation. Node 0 is the constant false,
# nodes 1 to n are the inputs, and the gates follow in order.
FALSE, TRUE = 0, 1


def renumbered(literal: int, nodes: Mapping[int, int]) -> int:
    """The literal under new numbers for some nodes."""
    return 2 * nodes.get(literal >> 1, literal >> 1) + (literal & 1)


class Gate(NamedTuple):
    kind: Literal["and", "xor", "atleast"]
    operands: tuple[int, ...]  # literals of earlier nodes
    weights: tuple[int, ...] = ()  # positive; `atleast` is true when they add up to `quota`
    quota: int = 0

    def renumbered(self, nodes: Mapping[int, int]) -> Gate:
        return self._replace(operands=tuple([renumbered(k, nodes) for k in self.operands]))


@dataclass(frozen=True, slots=True)
class Circuit:
    """Gates over the inputs. Where the literal `care` is false the row is a don't-care."""

    inputs: tuple[str, ...]
    gates: tuple[Gate, ...]
    output: int
    care: int = TRUE
    name: str = field(default="f", compare=False)
    origin: Origin = field(default=NO_ORIGIN, compare=False)

    def support(self) -> list[int]:
        """The inputs that are wired to something, by position."""
        literals = {self.output, self.care}.union(*(gate.operands for gate in self.gates))
        nodes = {literal >> 1 for literal in literals}
        return sorted(node - 1 for node in nodes if 1 <= node <= len(self.inputs))

    def __repr__(self) -> str:
        size = f"{counted(len(self.inputs), 'input')}, {counted(len(self.gates), 'gate')}"
        return f"<Circuit {self.name!r}: {size}>"


Function = Table | Sample | Circuit


# Names of inputs.

_NUMBERED = re.compile(r"(.*?)(0|[1-9][0-9]{0,8})(\D*)", re.DOTALL)


@lru_cache(maxsize=32)
def default_inputs(n: int) -> tuple[str, ...]:
    return tuple(f"x{i}" for i in range(1, n + 1))


def runs(names: Iterable[str]) -> list[list[str]]:
    """The names in order, with neighbours that count up by one (h1, h2, h3) kept together."""
    found: list[list[str]] = []
    expected = None
    for name in names:
        if name == expected:
            found[-1].append(name)
        else:
            found.append([name])
        match = _NUMBERED.fullmatch(name) if len(name) < 200 else None
        expected = f"{match[1]}{int(match[2]) + 1}{match[3]}" if match else None
    return found


def ranges(names: Iterable[str]) -> list[str]:
    """The names with each run of four or more written as a range, such as h1–h218."""
    return [
        text for run in runs(names) for text in ([f"{run[0]}–{run[-1]}"] if len(run) > 3 else run)
    ]


def natural_key(name: str) -> list[tuple[int, str]]:
    """A sort key that puts x2 before x10."""
    parts = re.split(r"([0-9]+)", name)
    return [(len(p.lstrip("0")), p.lstrip("0")) if k % 2 else (0, p) for k, p in enumerate(parts)]
