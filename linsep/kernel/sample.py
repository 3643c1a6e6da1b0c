"""Labelled points, stored by column. Input j of row k is columns[j][k] / scales[j].

Besides what every function offers, rules use `labels` (a byte for each row), `outputs`,
`scores`, `polynomial_outputs`, `behind`, `row` and `totals`. How the columns are kept, densely or
sparsely, is this file's own affair.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import islice, pairwise, repeat
from math import prod
from operator import add, lt, mul
from typing import Any

from linsep.kernel.columns import COLUMN, PackedIntegers, packed_sums
from linsep.kernel.errors import Tick, need, need_room, need_steps
from linsep.kernel.schema import INTEGERS, TEXT, ListOf, Record
from linsep.kernel.values import (
    BITS,
    Json,
    Number,
    Row,
    Unit,
    cleared,
    common_multiple,
    dot,
    longest,
    number,
)

SPARSE = Record({"starts": COLUMN, "positions": COLUMN, "values": COLUMN})
SAMPLE = Record(
    {"kind": TEXT, "scales": INTEGERS, "labels": INTEGERS},
    {"columns": ListOf(COLUMN), "sparse": SPARSE},
)
LANE_BITS = 512  # longer weights are quicker row by row
BLOCK_BITS = 1 << 21  # the scores of one block of rows, which is the work between two ticks

Monomial = Counter[int]  # the power of each input


class Sample:
    def __init__(
        self, columns: Sequence[Sequence[int]], scales: Sequence[int], labels: bytes, tick: Tick
    ) -> None:
        self.n, self.tick = len(columns), tick
        self.columns, self.scales, self.labels = columns, scales, labels

    @cached_property
    def grain(self) -> Number:
        return Fraction(1, common_multiple(self.scales))

    @cached_property
    def repeats(self) -> Counter[Any]:
        rows = zip(*self.columns, self.labels, strict=True)
        counted: Counter[tuple[Number, ...]] = Counter()
        while block := list(islice(rows, 256)):
            self.tick()
            counted.update(block)
        return counted

    def count(self, x: Row, y: int) -> int:
        return self.repeats[*map(mul, x, self.scales), y]

    def separated(self, unit: Unit, strict: bool) -> bool:
        return self.outputs(unit, strict) == self.labels

    def sample(self) -> "Sample":
        return self

    def row(self, k: int) -> Row:
        pairs = zip(self.columns, self.scales, strict=True)
        return tuple(number(Fraction(column[k], scale)) for column, scale in pairs)

    def totals(self, rows: Sequence[int], multipliers: Sequence[int]) -> Iterator[int]:
        """For each input, its stored integers in these rows times their multipliers, added up."""
        for column in self.columns:
            if isinstance(column, PackedIntegers):
                need_room(len(rows), 8 * column.width)
                yield dot(multipliers, column.at(rows), self.tick)
            else:
                yield dot(multipliers, map(column.__getitem__, rows), self.tick)

    def outputs(self, unit: Unit, strict: bool) -> bytes:
        """The unit's output on each row."""
        weights, bias, _ = self.on_integers(unit)
        least = 1 - bias if strict else -bias
        return bytes(total >= least for block in self.sums(weights) for total in block)

    def scores(self, unit: Unit) -> tuple[list[int], int]:
        """The unit's score on each row, as numerators and their positive denominator."""
        weights, bias, denominator = self.on_integers(unit)
        need_room(len(self.labels), longest([*weights, bias]))
        return [total + bias for block in self.sums(weights) for total in block], denominator

    def on_integers(self, unit: Unit) -> tuple[list[int], int, int]:
        """Whole weights on the stored integers and a bias, and by what factor they score higher."""
        *whole, bias, factor = cleared([*unit[0], unit[1], 1])
        scale = common_multiple([s for w, s in zip(whole, self.scales, strict=True) if w])
        weights = [w * (scale // s) if w else 0 for w, s in zip(whole, self.scales, strict=True)]
        return weights, bias * scale, factor * scale

    def sums(self, weights: Sequence[int]) -> Iterator[list[int]]:
        """The weighted sum of each row's stored integers, a block of rows at a time."""
        bits = longest(weights)
        packed, listed = [], []
        for weight, column in zip(weights, self.columns, strict=True):
            if weight and bits <= LANE_BITS and isinstance(column, PackedIntegers):
                packed.append((weight, column))
            elif weight:
                listed.append((weight, column))
        widest = max((column.width for _, column in packed), default=8)
        size = 1 + BLOCK_BITS // (8 * widest + bits)
        for start in range(0, len(self.labels), size):
            self.tick()
            stop = min(start + size, len(self.labels))
            block = packed_sums(packed, start, stop, self.tick) if packed else [0] * (stop - start)
            for weight, column in listed:
                self.tick()
                block = list(map(add, block, map(mul, repeat(weight), column[start:stop])))
            yield block

    def polynomial_outputs(self, terms: Sequence[tuple[int, Monomial]]) -> bytes:
        """For each row, whether the coefficients times their monomials sum to 0 or more."""
        factors = sum(1 + len(monomial) for _, monomial in terms)
        need_steps(factors * len(self.labels), "the polynomial")
        # Multiplying by input j, or by its scale, adds at most growth[j] binary digits.
        growth = []
        for column, scale in zip(self.columns, self.scales, strict=True):
            self.tick()
            largest = max(scale, max(map(abs, column), default=0))
            growth.append((largest - 1).bit_length())
        bits = max(sum(growth[j] * power for j, power in m.items()) for _, m in terms)
        need_room(len(terms), bits)
        scaled = []
        for coefficient, monomial in terms:
            self.tick()
            scale = prod(self.scales[j] ** power for j, power in monomial.items())
            scaled.append(Fraction(coefficient, scale))
        weights = cleared(scaled)
        whole = [(weight, monomial) for weight, (_, monomial) in zip(weights, terms, strict=True)]
        return self.signs(whole, bits + longest(weights))

    def signs(self, terms: Sequence[tuple[int, Monomial]], bits: int) -> bytes:
        """For each row, whether a polynomial in the stored integers is 0 or more.

        The longer its numbers are (about `bits`), the fewer rows are taken at a time.
        """
        size = 1 + BLOCK_BITS // (64 + bits)
        found = bytearray()
        for start in range(0, len(self.labels), size):
            self.tick()
            scores = [0] * min(size, len(self.labels) - start)
            for weight, monomial in terms:
                values = [weight] * len(scores)
                for j, power in monomial.items():
                    self.tick()
                    factors = self.columns[j][start : start + size]
                    if power > 1:
                        factors = list(map(pow, factors, repeat(power)))
                    values = list(map(mul, values, factors))
                scores = list(map(add, scores, values))
            found.extend(score >= 0 for score in scores)
        return bytes(found)

    def behind(self, hidden: Sequence[bytes], skip: bool) -> "Sample":
        """The rows as an output unit sees them: the hidden outputs, then with `skip` the inputs."""
        columns: list[Sequence[int]] = list(hidden)
        scales = [1] * len(hidden)
        if skip:
            columns += self.columns
            scales += self.scales
        return Sample(columns, scales, self.labels, self.tick)

    def __str__(self) -> str:
        return f"{self.labels.count(1)} true and {self.labels.count(0)} false rows of data"


class SparseSample(Sample):
    """Row k has the entries from starts[k] up to starts[k + 1], and is 0 elsewhere.

    Entry i is the integer values[i], in the column positions[i]. Positions rise within a row.
    """

    def __init__(self, stored: Json, scales: Sequence[int], labels: bytes, tick: Tick) -> None:
        self.n, self.scales, self.labels, self.tick = len(scales), scales, labels, tick
        self.positions, self.values = stored["positions"], stored["values"]
        self.starts = list(stored["starts"])
        need(len(self.starts) == len(labels) + 1, "the data does not have a start for each label")
        need(len(self.positions) == len(self.values), "an entry lacks a position or a value")
        need(self.starts == sorted(self.starts), "a row starts before the one above it")
        need(self.starts[0] == 0, "the first row does not start at the first entry")
        need(self.starts[-1] == len(self.values), "the last row does not end at the last entry")
        for start, stop in pairwise(self.starts):
            tick()
            fenced = [-1, *self.positions[start:stop], self.n]
            need(
                all(map(lt, fenced, fenced[1:])), "a row's positions do not rise within the inputs"
            )

    def entries(self, k: int) -> tuple[Sequence[int], Sequence[int]]:
        """The positions and the values of row k."""
        self.tick()
        part = slice(self.starts[k], self.starts[k + 1])
        return self.positions[part], self.values[part]

    @cached_property
    def columns(self) -> Sequence[Sequence[int]]:  # type: ignore[override]
        need_room(self.n * len(self.labels), 64)
        columns = [[0] * len(self.labels) for _ in range(self.n)]
        for k in range(len(self.labels)):
            for j, value in zip(*self.entries(k), strict=True):
                columns[j][k] = value
        return columns

    @cached_property
    def repeats(self) -> Counter[Any]:
        return Counter(
            (tuple((j, value) for j, value in zip(*self.entries(k), strict=True) if value), y)
            for k, y in enumerate(self.labels)
        )

    def count(self, x: Row, y: int) -> int:
        entries = tuple((j, value * self.scales[j]) for j, value in enumerate(x) if value)
        return self.repeats[entries, y]

    def row(self, k: int) -> Row:
        x: list[Number] = [0] * self.n
        for j, value in zip(*self.entries(k), strict=True):
            x[j] = number(Fraction(value, self.scales[j]))
        return tuple(x)

    def totals(self, rows: Sequence[int], multipliers: Sequence[int]) -> Iterator[int]:
        totals = [0] * self.n
        entries = sum(self.starts[k + 1] - self.starts[k] for k in rows)
        need_room(min(self.n, entries), longest(multipliers))
        for k, multiplier in zip(rows, multipliers, strict=True):
            for j, value in zip(*self.entries(k), strict=True):
                totals[j] += multiplier * value
        return iter(totals)

    def sums(self, weights: Sequence[int]) -> Iterator[list[int]]:
        for k in range(len(self.labels)):
            positions, values = self.entries(k)
            yield [sum(map(mul, map(weights.__getitem__, positions), values))]


def read_sample(stored: Json, n: int, tick: Tick) -> Sample:
    scales, labels = stored["scales"], stored["labels"]
    need(BITS.issuperset(labels), "a label is not 0 or 1")
    need(len(scales) == n, "the data does not have a scale for each input")
    need(min(scales, default=1) > 0, "a scale is not positive")
    need(("columns" in stored) != ("sparse" in stored), "the data must be columns or else sparse")
    if "sparse" in stored:
        return SparseSample(stored["sparse"], scales, bytes(labels), tick)
    columns = stored["columns"]
    need(len(columns) == n, "the data does not have a column for each input")
    for column in columns:
        need(len(column) == len(labels), "a column does not have a value for each label")
    return Sample(columns, scales, bytes(labels), tick)
