"""Goldfarb and Idnani's dual active-set method in long fixed-point numbers.

It is for margins too thin for floating point, and seeks the shortest weights that score every
signed row 1 or more. The rows, or under a tolerance the corners of their boxes, come by row
generation.

The exact simplex method has numbers as long as a determinant, thousands of digits on 30 columns.
These keep one length. They are rounded, so what they give is confirmed exactly.
"""

from collections import Counter
from itertools import compress

import numpy as np

from linsep.inequalities import signed_rows
from linsep.model.arrays import Array
from linsep.model.functions import LabelledRow
from linsep.runtime.limits import tick
from linsep.solve.data.points import Balance, ExactPoints, row_source
from linsep.solve.row_generation import RowBlock

_PRECISIONS = 384, 768, 1536  # bits after the point. A margin may need a quarter of them
_SCORE_BITS = 24  # of the weights, which are enough to tell a score of 1 from one of a half
_STEPS = 100  # for each column. Under ten are usual, so more mean that rounding has led astray


def weights_or_balance(points: ExactPoints) -> list[int] | Balance | None:
    """Weights that separate the points, or rows that balance within their radii. Both are exact."""
    for bits in _PRECISIONS:
        if (found := _search(points, bits)) is not None:
            return found
    return None


def _search(points: ExactPoints, bits: int) -> list[int] | Balance | None:
    source, true, radii = row_source(points), points.y == 1, points.radii.max(axis=0)
    lows = points.x.min(axis=0).astype(object) * points.fineness - radii
    highs = points.x.max(axis=0).astype(object) * points.fineness + radii
    centres, spans = (lows + highs) // 2, np.maximum(highs - lows, 1)
    factors = (1 << max(spans).bit_length() + bits) // spans
    active, weights = _ActiveSet(len(spans) + 1, bits), [0] * len(spans)
    while True:
        block = source.worst(weights, 0)
        scaled = (block.x.astype(object) - centres << bits) // spans
        before = active.steps_left
        if core := active.satisfy(signed_rows(scaled, block.y, 1 << bits), block):
            break
        weights = list(active.weights[:-1] * factors)
        sums = points.worst_sums(weights)
        if sums[~true].max() < sums[true].min():
            return weights
        if active.steps_left in (0, before - 1):  # it gave up, or found nothing to add
            return None
    if (multipliers := _exact_multipliers(core)) is None:
        return None
    balance: Counter[int] = Counter()
    for row, multiplier in zip(core, multipliers, strict=True):
        balance[source.position(*row)] += multiplier
    return dict(+balance)


def _exact_multipliers(rows: list[LabelledRow]) -> list[int] | None:
    from linsep.solve.backends.flint import null_vector

    x, y = zip(*rows, strict=True)
    equations = signed_rows(np.array(x, dtype=object), np.array(y)).T
    # All columns share one denominator, which makes most of them needlessly long.
    equations //= np.maximum(np.gcd.reduce(equations, axis=1), 1)[:, None]
    vector = null_vector(equations.tolist())
    return vector if vector and min(vector) >= 0 else None


class _ActiveSet:
    """Independent rows that score exactly 1, with their multipliers and their pseudo-inverse."""

    def __init__(self, width: int, bits: int) -> None:
        self.weights, self.steps_left = np.zeros(width, dtype=object), _STEPS * width
        self._bits, self._zero = bits, 1 << 3 * bits // 4
        self._members: list[LabelledRow] = []
        self._rows = self._inverse = np.zeros((0, width), dtype=object)
        self._multipliers = np.zeros(0, dtype=object)

    def satisfy(self, rows: Array, block: RowBlock) -> list[LabelledRow] | None:
        """Move until the block's signed rows score over a half; or return some that balance."""
        while self.steps_left:
            self.steps_left -= 1
            scores = rows.dot(self.weights >> self._bits - _SCORE_BITS)
            if 2 * scores[k := int(scores.argmin())] > 1 << self._bits + _SCORE_BITS:
                break
            if core := self._add(rows[k], block.row(k)):
                return core
            if self._has_drifted():
                self._renew()
                if self._has_drifted():
                    self.steps_left = 0
        return None

    def _has_drifted(self) -> bool:
        """Dropping one of two nearly dependent rows cancels many digits of the pseudo-inverse."""
        total = self._rows.sum(axis=0).dot(self.weights) >> self._bits
        return bool(abs(total - (len(self._rows) << self._bits)) > self._zero)

    def _renew(self) -> None:
        rows, self._rows, self._inverse = self._rows, self._rows[:0], self._inverse[:0]
        for row in rows:
            self._append(row, *self._split(row))
        self.weights = self._inverse.sum(axis=0)
        self._multipliers = np.maximum(self._inverse.dot(self.weights) >> self._bits, 0)

    def _split(self, row: Array) -> tuple[Array, Array]:
        """The row as shares of the active rows, and a rest at right angles to them."""
        tick()
        shares = self._inverse.dot(row) >> self._bits
        return shares, row - (shares.dot(self._rows) >> self._bits)

    def _append(self, row: Array, shares: Array, rest: Array) -> None:
        """Greville's update."""
        line = (rest << 2 * self._bits) // max(rest.dot(rest), 1)
        self._inverse = np.vstack([self._inverse - (np.outer(shares, line) >> self._bits), line])
        self._rows = np.vstack([self._rows, row])

    def _add(self, row: Array, member: LabelledRow) -> list[LabelledRow] | None:
        bits, multiplier = self._bits, 0
        while True:
            shares, rest = self._split(row)
            square, falling = rest.dot(rest), (shares > self._zero).nonzero()[0]
            steps = ((self._multipliers[falling] << bits) // shares[falling]).tolist()
            if square > self._zero**2:
                steps.append(((1 << 2 * bits) - row.dot(self.weights) << bits) // square)
            elif steps:
                rest[:] = 0
            else:
                return [*compress(self._members, shares < -self._zero), member]
            step = min(steps)
            self.weights += step * rest >> bits
            self._multipliers -= step * shares >> bits
            multiplier += step
            if (first := steps.index(step)) == len(falling):
                break
            self._drop(falling[first])
        self._append(row, shares, rest)
        self._multipliers = np.append(self._multipliers, np.array([multiplier], dtype=object))
        self._members.append(member)
        return None

    def _drop(self, i: int) -> None:
        line, others = self._inverse[i], np.delete(self._inverse, i, axis=0)
        shares = (others.dot(line) << self._bits) // line.dot(line)
        self._inverse = others - (np.outer(shares, line) >> self._bits)
        self._rows = np.delete(self._rows, i, axis=0)
        self._multipliers = np.delete(self._multipliers, i)
        del self._members[i]
