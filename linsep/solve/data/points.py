"""Labelled points as an exact matrix: the form in which data is searched."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import lcm

import numpy as np

from linsep.model.answers import Core, CoreRow
from linsep.model.arrays import Array, exact_matrix, largest, weighted_sums
from linsep.model.functions import Row, Sample, Table, default_inputs
from linsep.model.lines import line_at
from linsep.model.numbers import Number, simplest
from linsep.model.packing import integer_matrix, packed_columns
from linsep.solve.loop import RowBlock
from linsep.solve.tables.worst_rows import bit_rows, lowest_places, packed_mask, set_bits

Balance = dict[int, int]  # multipliers by the position of their rows


def unscaled(values: Sequence[Number], one: int) -> Row:
    """The row whose values times `one` are these."""
    return tuple(values if one == 1 else (simplest(Fraction(v, one)) for v in values))


@dataclass(frozen=True)
class Points:
    x: Array  # the values times `one`
    y: Array
    one: int
    numbers: Array  # each row's position in its sample, or its number in its table

    @classmethod
    def of(cls, function: Table | Sample) -> Points:
        n = len(function.inputs)
        if isinstance(function, Table):
            numbers = set_bits(packed_mask(function.true | function.false))
            y = np.isin(numbers, set_bits(packed_mask(function.true))).astype(np.int64)
            return cls(bit_rows(numbers, n), y, 1, numbers)
        one = lcm(*function.scales)
        x = integer_matrix(function.columns, function.row_count).T
        factors = [one // scale for scale in function.scales]
        if (largest(x) + 1) * max(factors, default=1) >= 2**61:
            x = x.astype(object)
        x = x * np.array(factors, dtype=x.dtype)
        return cls(x, np.array(function.labels, dtype=np.int64), one, np.arange(len(x)))

    def sample(self) -> Sample:
        """The same rows, with unnamed inputs."""
        n, columns = self.x.shape[1], self.x.T
        stored = (
            map(tuple, columns.tolist()) if columns.dtype == object else packed_columns(columns)
        )
        return Sample(default_inputs(n), tuple(stored), (self.one,) * n, tuple(self.y.tolist()))

    def __len__(self) -> int:
        return len(self.y)

    def only(self, rows: Array | list[int]) -> Points:
        return Points(self.x[rows], self.y[rows], self.one, self.numbers[rows])

    @cached_property
    def boolean(self) -> bool:
        """Whether every input is 0 or 1 on every row."""
        return self.one == 1 and bool(((self.x == 0) | (self.x == 1)).all())

    @cached_property
    def _largest(self) -> int:
        return largest(self.x)

    def sums(self, weights: Sequence[int]) -> Array:
        """w·x on every row, times `one`."""
        return weighted_sums(self.x, weights, self._largest)

    def scores(self, weights: Sequence[int], bias: int) -> Array:
        sums, offset = self.sums(weights), bias * self.one
        scores: Array = (sums if abs(offset) < 2**62 else sums.astype(object)) + offset
        return scores

    def worst(self, weights: Sequence[int], bias: int) -> RowBlock:
        sums, count = self.sums(weights), len(weights) + 8
        false, true = (self.y == 0).nonzero()[0], self.y.nonzero()[0]
        rows = np.concatenate(
            [false[lowest_places(-sums[false], count)], true[lowest_places(sums[true], count)]]
        )
        return RowBlock(self.x[rows], self.y[rows])

    def standardised(self) -> tuple[Array, list[int]]:
        """Floats in 0..1, and the span of each column. An exact shift loses no digits."""
        shifted = self.x - self.x.min(axis=0)
        spans = np.maximum(shifted.max(axis=0), 1)
        return (shifted / spans).astype(float), spans.tolist()

    def row(self, k: int) -> Row:
        return unscaled(self.x[k].tolist(), self.one)

    def position(self, x: Sequence[object], y: int) -> int:
        """Where a row of `worst` stands."""
        return int(((self.x == exact_matrix(x)).all(axis=1) & (self.y == y)).argmax())

    def core(self, balance: Balance, function: Table | Sample) -> Core:
        return Core(
            CoreRow(
                self.row(k), int(self.y[k]), balance[k], line_at(function, int(self.numbers[k]))
            )
            for k in sorted(balance, key=lambda k: self.numbers[k])
        )
