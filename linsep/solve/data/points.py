"""Labelled rows as an exact integer matrix, for the searches that cannot use floating point.

It holds no published method. It is their separation oracle for row generation, which simply scores
every row and returns the worst. Under a tolerance each row is a box, and the oracle returns the
box's worst corner.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import lcm

import numpy as np

from linsep.model.answers import Core, CoreRow, NearCore
from linsep.model.arrays import (
    Array,
    exact_matrix,
    integer_matrix,
    largest,
    packed_columns,
    weighted_sums,
)
from linsep.model.functions import LabelledRow, Row, Sample, Table, Tolerance, default_inputs
from linsep.model.numbers import Number, simplest
from linsep.model.rows import line_at
from linsep.solve.row_generation import RowBlock
from linsep.solve.tables import bit_rows, lowest_places, packed_mask, set_bits

Balance = dict[int, int]  # a core, as the multiplier for the position of each of its rows


class NearBalance(Balance):
    """Multipliers under which the rows balance only within their tolerance."""


def core_type(balance: Balance) -> type[Core]:
    return NearCore if isinstance(balance, NearBalance) else Core


def unscaled(values: Sequence[Number], one: int) -> Row:
    """The row whose values times `one` are these."""
    return tuple(values if one == 1 else (simplest(Fraction(v, one)) for v in values))


@dataclass(frozen=True)
class ExactPoints:
    x: Array  # the values times `one`
    y: Array
    one: int  # their common denominator
    numbers: Array  # each row's position in its sample, or its number in its table
    tolerance: Tolerance | None = None  # in the units of `x`

    @classmethod
    def of(cls, function: Table | Sample) -> ExactPoints:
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
        tolerance = function.tolerance and function.tolerance.scaled(factors)
        return cls(x, np.array(function.labels, dtype=np.int64), one, np.arange(len(x)), tolerance)

    def sample(self) -> Sample:
        """The same rows, with unnamed inputs."""
        n, columns = self.x.shape[1], self.x.T
        stored = (
            map(tuple, columns.tolist()) if columns.dtype == object else packed_columns(columns)
        )
        scales, labels = (self.one,) * n, tuple(self.y.tolist())
        return Sample(default_inputs(n), tuple(stored), scales, labels, tolerance=self.tolerance)

    def __len__(self) -> int:
        return len(self.y)

    def only(self, rows: Array | list[int]) -> ExactPoints:
        return ExactPoints(self.x[rows], self.y[rows], self.one, self.numbers[rows], self.tolerance)

    @cached_property
    def boolean(self) -> bool:
        """Whether every input is 0 or 1 on every row."""
        exact = self.one == 1 and self.tolerance is None
        return exact and bool(((self.x == 0) | (self.x == 1)).all())

    @cached_property
    def _largest(self) -> int:
        return largest(self.x)

    def sums(self, weights: Sequence[int]) -> Array:
        """w·x on every row, times `one`."""
        return weighted_sums(self.x, weights, self._largest)

    @cached_property
    def radii(self) -> Array:
        """How far each entry of `x` may be off, times `fineness`."""
        if self.tolerance is None:
            return np.zeros_like(self.x)
        caps = np.array(self.tolerance.caps, dtype=object)
        if self.tolerance.relative is None:
            return np.broadcast_to(caps, self.x.shape)
        shares = np.array(self.tolerance.relative, dtype=object)
        return np.asarray(np.minimum(np.abs(self.x.astype(object)) * shares, caps))

    @property
    def fineness(self) -> int:
        """The common denominator of the radii."""
        return self.tolerance.denominator if self.tolerance else 1

    def worst_sums(self, weights: Sequence[int]) -> Array:
        """w·x times `one` and `fineness`: the least on a true box, and the most on a false one."""
        if self.tolerance is None:
            return self.sums(weights)
        reach = self.radii.dot(np.abs(np.array(weights, dtype=object)))
        sums = self.sums(weights).astype(object) * self.fineness
        return np.asarray(np.where(self.y == 1, sums - reach, sums + reach))

    def scores(self, weights: Sequence[int], bias: int) -> Array:
        sums, offset = self.sums(weights), bias * self.one
        scores: Array = (sums if abs(offset) < 2**62 else sums.astype(object)) + offset
        return scores

    def worst(self, weights: Sequence[int], bias: int) -> RowBlock:
        rows = self.worst_places(self.sums(weights))
        return RowBlock(self.x[rows], self.y[rows])

    def worst_places(self, sums: Array) -> Array:
        """Some false rows with the highest of these sums, and true rows with the lowest."""
        false, true, count = (self.y == 0).nonzero()[0], self.y.nonzero()[0], self.x.shape[1] + 8
        return np.concatenate(
            [false[lowest_places(-sums[false], count)], true[lowest_places(sums[true], count)]]
        )

    def standardised(self) -> tuple[Array, list[int]]:
        """Floats in 0..1, and the span of each column. An exact shift loses no digits."""
        shifted = self.x - self.x.min(axis=0)
        spans = np.maximum(shifted.max(axis=0), 1)
        return (shifted / spans).astype(float), spans.tolist()

    def row(self, k: int) -> Row:
        return unscaled(self.x[k].tolist(), self.one)

    def position(self, x: Sequence[object], y: int) -> int:
        """The position of a row that `worst` returned."""
        return int(((self.x == exact_matrix(x)).all(axis=1) & (self.y == y)).argmax())

    def core(self, balance: Balance, function: Table | Sample) -> Core:
        return core_type(balance)(
            CoreRow(
                self.row(k), int(self.y[k]), balance[k], line_at(function, int(self.numbers[k]))
            )
            for k in sorted(balance, key=lambda k: self.numbers[k])
        )


class _Corners:
    """The corners of the points' boxes, as rows. A unit that is right on them is so on the boxes.

    They are scaled up by the points' `fineness`, which changes the bias and no direction.
    """

    def __init__(self, points: ExactPoints) -> None:
        self._points = points
        self._places: dict[LabelledRow, int] = {}

    def worst(self, weights: Sequence[int], bias: int) -> RowBlock:
        points = self._points
        rows = points.worst_places(points.worst_sums(weights))
        signs = np.outer(2 * points.y[rows] - 1, [(w > 0) - (w < 0) for w in weights])
        corners = points.x[rows].astype(object) * points.fineness - signs * points.radii[rows]
        block = RowBlock(corners, points.y[rows])
        self._places.update((block.row(i), k) for i, k in enumerate(rows.tolist()))
        return block

    def position(self, x: Row, y: int) -> int:
        """The point of which a row of `worst` is a corner."""
        return self._places[x, y]


def row_source(points: ExactPoints) -> ExactPoints | _Corners:
    return _Corners(points) if points.tolerance else points
