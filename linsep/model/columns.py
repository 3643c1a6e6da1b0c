"""Compact stores for a sample's columns. Each behaves as a sequence of exact integers."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, TypeVar, overload

from linsep.kernel.sample import PackedIntegers

Item = TypeVar("Item")


class TupleLike(Sequence[Item]):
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
        if not isinstance(other, tuple | TupleLike):
            return NotImplemented
        return self is other or (len(self) == len(other) and tuple(self) == tuple(other))

    def __hash__(self) -> int:
        return hash(tuple(self))


class Packed(PackedIntegers, TupleLike[int]):
    r"""Integers of `width` bytes each, low byte first, in two's complement if they are `signed`.

    >>> Packed(b"\x01\x00\xff\xff", width=2, signed=True) == (1, -1)
    True
    """

    __slots__ = ()

    def __repr__(self) -> str:
        return f"<{len(self):,} packed integers>"


@dataclass(frozen=True, eq=False, repr=False)
class SparseColumns(TupleLike[Sequence[int]]):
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
