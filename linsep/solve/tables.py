"""The linear program of a truth table, by row generation, and the 2-asummability test.

`TableRows` is the separation oracle. It takes a row's score as the sum of two entries, from tables
of partial sums over each half of the inputs. The 2-asummability test shortens a core: it is a
complete search for two true rows and two false rows with equal sums.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, pairwise
from math import prod

import numpy as np

from linsep.model.answers import Core, Unit
from linsep.model.arrays import Array
from linsep.model.functions import LabelledRow, Table
from linsep.runtime.limits import tick
from linsep.solve.grouping import Grouping
from linsep.solve.row_generation import FixedRows, RowBlock, unit_or_core
from linsep.solve.screens import Ranked

_BATCH = 128  # rows of each class in a round
_BLOCK_BYTES = 1 << 16  # of a larger table that are unpacked at a time, to bound memory
_KEPT_ROWS = 1 << 22  # the numbers of so many rows are kept between rounds
_REMEMBERED_INPUTS = 8  # wider functions seldom share their ranked rows
_MAX_SUMS = 3**12  # twelve separate inputs, or more where some are interchangeable
_BLOCK = 1 << 20  # sums that are held at a time


def set_bits(packed: Array, start: int = 0) -> Array:
    """The set bits of some bytes of a mask, of which the first is byte `start`."""
    used = packed.nonzero()[0]
    bits = np.unpackbits(packed[used], bitorder="little").nonzero()[0]
    numbers: Array = (used[bits >> 3] + start) * 8 + (bits & 7)
    return numbers


def packed_mask(mask: int) -> Array:
    return np.frombuffer(mask.to_bytes(mask.bit_length() // 8 + 1, "little"), dtype=np.uint8)


def bit_rows(numbers: Array, n: int) -> Array:
    return numbers[:, None] >> np.arange(n - 1, -1, -1) & 1


def lowest_places(scores: Array, count: int) -> Array:
    """The places of about `count` lowest scores. Ties are broken alike on every machine."""
    if len(scores) <= count:
        return np.arange(len(scores))
    cut = np.partition(scores, count)[count]
    ties = (scores == cut).nonzero()[0]
    return np.concatenate([(scores < cut).nonzero()[0], ties[:: len(ties) // count + 1]])


def _sums(weights: Sequence[int]) -> Array:
    sums = np.zeros(1, dtype=np.int64 if sum(map(abs, weights)) < 2**61 else object)
    for weight in reversed(weights):
        sums = np.concatenate([sums, sums + weight])
    return sums


class TableRows:
    def __init__(self, true: int, false: int, grouping: Grouping) -> None:
        self._grouping = grouping
        self._packed = packed_mask(false), packed_mask(true)
        self._members = np.zeros((grouping.n, len(grouping.groups)), dtype=np.int64)
        for g, group in enumerate(grouping.groups):
            for i in group:
                self._members[i, g] = 1
        self._flips = sum(1 << (grouping.n - 1 - i) for i in grouping.flipped)
        count = true.bit_count() + false.bit_count()
        self._kept = list(map(set_bits, self._packed)) if count <= _KEPT_ROWS else []
        self._all = self._batch(self._kept) if count <= 6 * _BATCH else None

    def worst(self, weights: Sequence[int], bias: int) -> RowBlock:
        if self._all:
            return self._all
        full, _ = self._grouping.expand(weights)
        split = len(full) // 2
        first, last = _sums(full[: len(full) - split]), _sums(full[len(full) - split :])

        def worst_of(numbers: Array, y: int) -> Array:
            tick()
            scores = first[numbers >> split] + last[numbers & (1 << split) - 1]
            found: Array = numbers[lowest_places(scores if y else -scores, _BATCH)]
            return found

        sides = [[worst_of(block, y) for block in self._blocks(y)] for y in (0, 1)]
        return self._batch(
            [
                side[0] if self._kept else worst_of(np.hstack(side), y)
                for y, side in enumerate(sides)
            ]
        )

    def _blocks(self, y: int) -> Iterator[Array]:
        if self._kept:
            yield self._kept[y]
            return
        for start in range(0, len(self._packed[y]), _BLOCK_BYTES):
            yield set_bits(self._packed[y][start : start + _BLOCK_BYTES], start)

    def _batch(self, sides: Sequence[Array]) -> RowBlock:
        numbers = np.concatenate(sides)
        labels = np.ones(len(numbers), dtype=np.int64)
        labels[: len(sides[0])] = 0
        return RowBlock(
            bit_rows(numbers ^ self._flips, self._grouping.n).dot(self._members), labels
        )


def solve_table(table: Table, ranked: Ranked | None) -> Unit | Core:
    """Least weights, or a short core."""
    n = len(table.inputs)
    if ranked and n <= _REMEMBERED_INPUTS and (unit := _remembered_unit(ranked)):
        return unit
    grouping, rows = ranked.grouping if ranked else Grouping.separate(n), ranked or table
    found = unit_or_core(TableRows(rows.true, rows.false, grouping), grouping)
    return found if isinstance(found, Unit) else shortest_core(table, grouping, found)


def _remembered_unit(ranked: Ranked) -> Unit | None:
    """Functions that differ only in the order and signs of inputs share one solution, if any."""
    grouping = ranked.grouping
    shared = _shared_unit(tuple(map(len, grouping.groups)), tuple(sorted(set(ranked.rows))))
    if shared is None:
        return None
    weights, bias = grouping.expand(shared.weights, shared.bias)
    return Unit(tuple(weights), bias)


@lru_cache(2048)
def _shared_unit(sizes: tuple[int, ...], rows: tuple[LabelledRow, ...]) -> Unit | None:
    """A weight for each group."""
    groups = tuple(tuple(range(*ends)) for ends in pairwise(accumulate(sizes, initial=0)))
    grouping = Grouping(sum(sizes), groups, frozenset(), ranked=True)
    found = unit_or_core(FixedRows.of(rows, len(sizes)), grouping)
    if not isinstance(found, Unit):
        return None
    return Unit(tuple(found.weights[group[0]] for group in groups), found.bias)


def shortest_core(table: Table, grouping: Grouping, core: Core) -> Core:
    """Four rows in place of `core`, where a search that is within reach finds them."""
    if len(core) == 4:
        return core
    if prod(2 * len(group) + 1 for group in grouping.groups) <= _MAX_SUMS:
        return _equal_pairs(table, grouping) or core
    rule = table.origin.circuit
    if rule and rule.inputs == table.inputs:
        from linsep.solve.circuits.formulas import four_rows_of_rule  # bulk work needs no Z3

        return four_rows_of_rule(rule) or core
    return core


def _equal_pairs(table: Table, grouping: Grouping) -> Core | None:
    # Each way to count the groups gets a code in a radix so wide that codes add without carries.
    n = grouping.n
    radices = [2 * len(group) + 1 for group in grouping.groups]
    places = [prod(radices[:g]) for g in range(len(radices))]
    codes = np.zeros(1, dtype=np.int64)
    numbers = codes + sum(1 << (n - 1 - i) for i in grouping.flipped)
    for group, place in zip(grouping.groups, places, strict=True):
        codes = np.add.outer(np.arange(len(group) + 1) * place, codes).ravel()
        steps = np.cumsum([0, *(1 << (n - 1 - i) for i in group)])
        numbers = np.bitwise_xor.outer(steps, numbers).ravel()
    sides = [codes[_contains(mask, numbers, n)] for mask in (table.false, table.true)]
    false_sums, true_sums = (_pair_sums(side, prod(radices)) for side in sides)
    shared = (false_sums & true_sums).nonzero()[0]
    if not len(shared):
        return None
    rows: list[tuple[LabelledRow, int]] = []
    for y, side in enumerate(sides):
        first = int(side[np.isin(shared[0] - side, side)][0])
        for code in (first, int(shared[0]) - first):
            counts = tuple(code // p % radix for p, radix in zip(places, radices, strict=True))
            rows.append(((counts, y), 1))
    return Core(sorted(grouping.real_rows(rows)))


def _contains(mask: int, numbers: Array, n: int) -> Array:
    packed = packed_mask(mask | 1 << (1 << n))
    found: Array = (packed[numbers >> 3] >> (numbers & 7) & 1).astype(bool)
    return found


def _pair_sums(codes: Array, size: int) -> Array:
    reached = np.zeros(size, dtype=bool)
    rows = max(1, _BLOCK // max(1, len(codes)))
    for start in range(0, len(codes), rows):
        tick()
        reached[np.add.outer(codes[start : start + rows], codes[start:])] = True
    return reached
