"""Wolfe's method for the nearest points of two convex hulls, in exact arithmetic.

It keeps a few affinely independent rows, with the nearest points of the two affine hulls.
While those points lie outside the hulls, it moves towards them until a row's share is 0, and drops
that row. Then it takes in the row that lies furthest inside the margin. The distance falls every
time, so it ends, and then no row is inside the margin.

The shares are held as integers, with the same sum in both classes.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache
from math import gcd, lcm
from typing import NamedTuple

from linsep.kernel.sample import StoredSample as KernelSample
from linsep.model.numbers import whole_numbers
from linsep.runtime.limits import tick
from linsep.runtime.progress import report
from linsep.solve.backends.flint import independent_columns, solve
from linsep.solve.data.points import Balance

MOST_ROWS = 250  # past these, one step takes many seconds


class NearestPoints(NamedTuple):
    balance: Balance
    direction: list[int]  # from the false rows' average to the true rows'


class Hulls:
    def __init__(self, sample: KernelSample) -> None:
        self._sample, self._scale = sample, lcm(*set(sample.scales))
        self._signed, self._product = cache(self._signed_row), cache(self._inner_product)

    def steps(self, start: Sequence[int]) -> Iterator[NearestPoints]:
        """Ever nearer points, from rows of which the first two are one of each class."""
        rows = self._independent(start)
        labels = self._sample.labels
        counts = [sum(labels[k] == label for k in rows) for label in (0, 1)]
        balance = {k: counts[1 - labels[k]] for k in rows}
        while len(balance) <= MOST_ROWS:
            report(f"solving exactly, on {len(balance):,} support rows")
            balance = self._minor_cycles(balance)
            direction = self._direction(balance)
            yield NearestPoints(balance, direction)
            if (row := self._most_violated(balance, direction)) is None:
                return
            balance = balance | {row: 0}

    def _signed_row(self, k: int) -> dict[int, int]:
        factor = self._scale if self._sample.labels[k] else -self._scale
        scales, entries = self._sample.scales, zip(*self._sample.entries(k), strict=True)
        return {j: value * (factor // scales[j]) for j, value in entries if value}

    def _inner_product(self, first: int, second: int) -> int:
        tick()
        one, other = self._signed(first), self._signed(second)
        return sum(value * other[j] for j, value in one.items() if j in other)

    def _system(self, rows: Sequence[int]) -> tuple[list[list[int]], list[list[int]]]:
        """The rows' Gram matrix, and for each class which rows are of it."""
        product = self._product
        gram = [[product(i, k) if i < k else product(k, i) for k in rows] for i in rows]
        return gram, [[int(self._sample.labels[k] == label) for k in rows] for label in (0, 1)]

    def _independent(self, rows: Sequence[int]) -> list[int]:
        gram, members = self._system(rows)
        return [rows[i] for i in independent_columns(gram + members)]

    def _affine_minimiser(self, rows: Sequence[int]) -> list[int]:
        """The shares of the nearest points, which may be negative, by Lagrange's multipliers."""
        gram, members = self._system(rows)
        matrix = [[*line, *member] for line, *member in zip(gram, *members, strict=True)]
        matrix += [[*member, 0, 0] for member in members]
        solved = solve(matrix, [[int(i >= len(rows))] for i in range(len(matrix))])
        if solved is None:
            raise RuntimeError("The support rows are not affinely independent.")
        return [top for (top,) in solved[0][:-2]]

    def _minor_cycles(self, shares: Balance) -> Balance:
        while True:
            aim = dict(zip(shares, self._affine_minimiser(list(shares)), strict=True))
            if min(aim.values()) >= 0:
                return _reduced(aim)
            # Of the points between the shares and the aim, the last with no negative share.
            ratio = min(Fraction(shares[k], -aim[k]) for k in aim if aim[k] < 0)
            towards, back = ratio.as_integer_ratio()
            shares = _reduced({k: back * share + towards * aim[k] for k, share in shares.items()})

    def _direction(self, balance: Balance) -> list[int]:
        direction = [0] * self._sample.n
        for k, multiplier in balance.items():
            tick()
            for j, value in self._signed(k).items():
                direction[j] += multiplier * value
        return whole_numbers(direction)

    def _most_violated(self, balance: Balance, direction: list[int]) -> int | None:
        """The row that lies furthest past the support rows of its class, which all score alike."""
        labels = self._sample.labels
        sums = self._sample.scores((direction, 0))[0]
        level = {labels[k]: sums[k] for k in balance}
        depths = [level[1] - s if y else s - level[0] for s, y in zip(sums, labels, strict=True)]
        deepest = max(depths)
        return depths.index(deepest) if deepest > 0 else None


def _reduced(shares: Balance) -> Balance:
    """In lowest terms, and without the rows whose share is 0."""
    common = gcd(*shares.values())
    return {k: share // common for k, share in shares.items() if share}
