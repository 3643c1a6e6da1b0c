"""The tests for unateness and 2-monotonicity, by bit operations on a whole table.

A threshold function is 2-monotonic: turning one input on, or putting one input in the place of
another, moves its output in one direction only. A move that raises the output in one row and lowers
it in another gives four rows with equal sums. If no move does, the function is unate, its Chow
parameters rank its inputs, and most rows follow from a row nearer to the threshold.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from operator import mul
from typing import NamedTuple, cast

from linsep.model import bits
from linsep.model.answers import Core, CoreRow, Unit
from linsep.model.functions import LabelledRow, Table
from linsep.runtime.limits import tick
from linsep.solve.grouping import Grouping

_BLOCK_INPUTS = 17  # a block of rows, and all that is computed from it, fits the processor's cache
_FEW_GROUPS = 3  # with more, weights by rank seldom separate


@dataclass
class Ranked:
    """Weights that fall with the ranking and are right on these rows are right on all rows."""

    grouping: Grouping
    true: int
    false: int

    @property
    def row_count(self) -> int:
        return self.true.bit_count() + self.false.bit_count()

    @cached_property
    def rows(self) -> list[LabelledRow]:
        """Each row as its count in each group."""
        first, flips, groups = 1 << self.grouping.n >> 1, 0, []
        for i in self.grouping.flipped:
            flips |= first >> i
        for group in self.grouping.groups:
            mask = 0
            for i in group:
                mask |= first >> i
            groups.append(mask)
        return [
            (tuple([((k ^ flips) & group).bit_count() for group in groups]), y)
            for y, side in enumerate((self.false, self.true))
            for k in bits.members(side)
        ]

    def unit_by_rank(self) -> Unit | None:
        """The weights 3, 2 and 1, or the last of them, if they separate.

        Then they are the least, since a group outweighs the next by 1 or more in any separator.
        """
        weights = range(len(self.grouping.groups), 0, -1)
        if len(weights) > _FEW_GROUPS:
            return None
        sums: tuple[list[int], list[int]] = [], []
        for counts, y in self.rows:
            sums[y].append(sum(map(mul, weights, counts)))
        if not all(sums) or max(sums[0]) >= min(sums[1]):
            return None
        full, bias = self.grouping.expand(weights, -min(sums[1]))
        return Unit(tuple(full), bias)


class _Move(NamedTuple):
    """A change of one or two inputs, as it acts on a table that is cut into blocks."""

    step: int  # what it adds to the number of a row
    blocks: list[tuple[int, int]]  # each block that it starts from, and the one that it leads to
    rows: int  # where in a block it starts
    shift: int  # how far it goes within a block


@lru_cache(512)
def _move(n: int, *before: tuple[int, int]) -> _Move:
    """The move that negates these inputs, each given with the value that it has before."""
    inner = min(n, _BLOCK_INPUTS)
    rows, step, shift, toggled, start = bits.all_rows(inner), 0, 0, 0, 0
    for i, value in before:
        place = 1 << (n - 1 - i)
        change = -place if value else place
        step += change
        if i >= n - inner:
            on = bits.input_mask(inner, i - (n - inner))
            rows &= on if value else ~on
            shift += change
        else:
            toggled |= place >> inner
            if value:
                start |= place >> inner
    blocks = [(b, b ^ toggled) for b in range(1 << (n - inner)) if b & toggled == start]
    return _Move(step, blocks, rows, shift)


def _shifted(rows: int, shift: int) -> int:
    if shift == 0:  # Python would copy the set
        return rows
    return rows << shift if shift > 0 else rows >> -shift


class _Blocks:
    """A table's true rows and false rows, and those known to follow from others, block by block."""

    def __init__(self, table: Table) -> None:
        self.n = len(table.inputs)
        self.inner = min(self.n, _BLOCK_INPUTS)
        self.true = bits.split(table.true, self.n, self.inner)
        self.false = bits.split(table.false, self.n, self.inner)
        self.implied = [0] * len(self.true)
        self.dropped: tuple[list[_Move], list[_Move]] = [], []  # for false rows, and for true

    def effect(self, move: _Move) -> int | Core:
        """On how many rows the move raises the output, or minus on how many it lowers it."""
        tick()
        true, false = self.true, self.false
        step, blocks, rows, shift = move
        count, raised, lowered = 0, None, None
        for start, end in blocks:
            if false[start] and (raises := _shifted(true[end], -shift) & false[start] & rows):
                count += raises.bit_count()
                raised = raised or (start, raises)
            if true[start] and (lowers := _shifted(false[end], -shift) & true[start] & rows):
                count -= lowers.bit_count()
                lowered = lowered or (start, lowers)
            if raised and lowered:
                return _crossing(self._first(*raised), self._first(*lowered), step, self.n)
        return count

    def _first(self, block: int, rows: int) -> int:
        return (block << self.inner) + bits.lowest(rows)

    def imply(self, move: _Move) -> Core | None:
        """Note the rows that follow from others, for a move that raises no less than it lowers.

        If it never lowers the output, a true row implies the row after the move, and a false row
        the row before. If it does lower somewhere, it also raises somewhere, which is a core.
        """
        tick()
        _, blocks, rows, shift = move
        for start, end in blocks:
            true_before = self.true[start] & rows
            false_after = _shifted(self.false[end], -shift) & rows
            if true_before & false_after:
                return cast(Core, self.effect(move))
            self.implied[end] |= _shifted(true_before, shift)
            self.implied[start] |= false_after
        return None

    def keeps(self, move: _Move) -> bool:
        """Whether the move changes no output of a complete table."""
        tick()
        _, blocks, rows, shift = move
        true = self.true
        return not any((_shifted(true[end], -shift) ^ true[start]) & rows for start, end in blocks)

    def drop(self, move: _Move, y: int) -> None:
        """The move changes no output, so the rows with output y that it starts from say nothing."""
        self.dropped[y].append(move)

    def left(self, y: int) -> int:
        implied = self.implied.copy()
        for move in self.dropped[y]:
            for start, _ in move.blocks:
                implied[start] |= move.rows
        pairs = zip(self.true if y else self.false, implied, strict=True)
        return bits.joined([rows ^ rows & gone for rows, gone in pairs], self.inner)


def screen(table: Table) -> Core | Ranked | None:
    """Four rows that contradict, or else the ranking. None when don't-cares leave no ranking."""
    n = len(table.inputs)
    # Most tables fail on their first input, whose two halves can be compared without any cutting.
    half = 1 << n >> 1
    raises, lowers = table.true >> half & table.false, table.false >> half & table.true
    if raises and lowers:
        return _crossing(bits.lowest(raises), bits.lowest(lowers), half, n)
    blocks, complete = _Blocks(table), table.complete
    chow: list[int] = []
    repeats = set()  # inputs that are interchangeable with the one before
    for i in range(n):
        # A run of like inputs mostly goes on, and testing that is quicker than counting.
        in_run = complete and i > 1 and chow[-1] == chow[-2]
        if in_run and blocks.keeps(_move(n, (i - 1, 0), (i, 1))):
            repeats.add(i)
            chow.append(chow[-1])
            continue
        effect = blocks.effect(_move(n, (i, 0)))
        if isinstance(effect, Core):
            return effect
        chow.append(effect)
    return _rank(blocks, chow, repeats) if complete else None


def crossing_rows(false_row: int, true_row: int, step: int) -> tuple[tuple[int, int, int], ...]:
    """The same step turns one row from false to true, and another from true to false.

    Returns the number, the output and the multiplier of each of the four rows.
    """
    rows = [(false_row, 0, 1), (false_row + step, 1, 1), (true_row, 1, 1), (true_row + step, 0, 1)]
    return tuple(sorted(rows))


def numbered_core(rows: Iterable[tuple[int, int, int]], n: int) -> Core:
    return Core([CoreRow(bits.row_at(k, n), y, multiplier) for k, y, multiplier in rows])


@lru_cache(4096)  # small functions share few such cores
def _crossing(false_row: int, true_row: int, step: int, n: int) -> Core:
    return numbered_core(crossing_rows(false_row, true_row, step), n)


def _rank(blocks: _Blocks, chow: list[int], repeats: set[int]) -> Core | Ranked:
    """Compare each input with the next weaker one, and the weakest with no input at all."""
    n = blocks.n
    strength = list(map(abs, chow))
    order = sorted([i for i in range(n) if chow[i]], key=strength.__getitem__, reverse=True)
    flipped = frozenset([i for i in order if chow[i] < 0])
    groups: list[list[int]] = []
    weaker = None
    for i in reversed(order):
        off = (i, int(chow[i] < 0))
        move = _move(n, off) if weaker is None else _move(n, off, (weaker, int(chow[weaker] > 0)))
        if weaker == i + 1 and weaker in repeats:
            blocks.drop(move, 0)
            blocks.drop(_move(n, (i, 1 - off[1]), (i + 1, off[1])), 1)
        elif core := blocks.imply(move):
            return core
        if weaker is not None and strength[i] == strength[weaker]:
            groups[-1].append(i)
        else:
            groups.append([i])
        weaker = i
    for unused in [i for i in range(n) if not chow[i]]:
        for y in (0, 1):
            blocks.drop(_move(n, (unused, 1)), y)
    ranked = tuple([tuple(group[::-1]) for group in reversed(groups)])
    grouping = Grouping(n, ranked, flipped, ranked=True)
    return Ranked(grouping, blocks.left(1), blocks.left(0))
