"""Whole-table bit operations that find four contradicting rows, or the few rows that matter."""

from functools import lru_cache
from typing import NamedTuple

from linsep.model.answers import Core, CoreRow
from linsep.model.bits import input_mask, lowest, row_at
from linsep.model.functions import Table
from linsep.runtime.limits import tick
from linsep.solve.grouping import Grouping

_INSTANT_INPUTS = 8


class Ranked(NamedTuple):
    """Weights that fall with the ranking and are right on these rows are right on all rows."""

    grouping: Grouping
    true: int
    false: int


def screen(table: Table) -> Core | Ranked | None:
    """None when don't-cares leave the inputs without a ranking."""
    n, true, false = len(table.inputs), table.true, table.false
    strengths: dict[int, int] = {}  # on how many rows an input decides; negative if it lowers
    for i in range(n):
        if n > _INSTANT_INPUTS:
            tick()
        step, on = 1 << (n - 1 - i), input_mask(n, i)
        raises, lowers = (true & on) >> step & false, (false & on) >> step & true
        if raises and lowers:
            return _crossing(lowest(raises), lowest(lowers), step, n)
        if raises or lowers:
            strengths[i] = raises.bit_count() - lowers.bit_count()
    return _rank(table, strengths) if table.complete else None


@lru_cache(4096)  # small functions share few such cores
def _crossing(false_row: int, true_row: int, step: int, n: int) -> Core:
    """The same step turns one row from false to true, and another from true to false."""
    rows = sorted([(false_row, 0), (false_row + step, 1), (true_row, 1), (true_row + step, 0)])
    return Core([CoreRow(row_at(index, n), y, 1) for index, y in rows])


def _moved(rows: int, step: int) -> int:
    return rows << step if step > 0 else rows >> -step


def _rank(table: Table, strengths: dict[int, int]) -> Core | Ranked:
    n = len(table.inputs)
    true, false = table.true, table.false
    for unused in set(range(n)).difference(strengths):
        on = input_mask(n, unused)
        true, false = true ^ true & on, false ^ false & on
    everywhere = true | false
    groups: list[list[int]] = []
    implied = 0  # rows whose output follows from that of a row nearer to the threshold

    # Each input is compared with the next weaker one, and the last with no input at all.
    order = sorted(strengths, key=lambda i: -abs(strengths[i]))
    weaker_on, weaker_step = 0, 0
    for i in reversed(order):
        tick()
        on, step = input_mask(n, i) & everywhere, 1 << (n - 1 - i)
        if strengths[i] < 0:
            on, step = on ^ everywhere, -step
        both, shift = on & weaker_on, step - weaker_step
        only_stronger = on ^ both
        true_before = _moved(true & only_stronger, -shift)  # rows that are true after the shift
        only_weaker = weaker_on ^ both if weaker_step else everywhere ^ on
        true_now = true & only_weaker
        still_true = true_now & true_before
        if still_true != true_now:
            gains, losses = true_before ^ still_true, true_now ^ still_true
            return _crossing(lowest(gains), lowest(losses), shift, n)
        implied |= _moved(true_now, shift) | only_weaker ^ true_before
        if groups and true_now == true_before:
            groups[-1].append(i)
        else:
            groups.append([i])
        weaker_on, weaker_step = on, step
    flipped = frozenset(i for i in order if strengths[i] < 0)
    ranked = tuple(tuple(reversed(group)) for group in reversed(groups))
    grouping = Grouping(n, ranked, flipped, ranked=True)
    return Ranked(grouping, true ^ true & implied, false ^ false & implied)
