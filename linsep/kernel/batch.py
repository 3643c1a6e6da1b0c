"""Many labellings of one set of points, where one certificate may serve several of them.

A labelling is a set of rows: bit k is the label of row k. A unit proves one labelling separable,
the one that it computes. By Farkas' lemma a core refutes every labelling that agrees with it on its
own rows. So each certificate is checked once, and each labelling is then compared with one of them.

These certificates are never stored, so checker.py leaves this file out. It is trusted all the same.
"""

from collections.abc import Sequence
from functools import lru_cache
from operator import mul
from typing import NamedTuple

from linsep.kernel.sample import Radii
from linsep.kernel.values import ONLY_INT, CertificateError, Tick, need

WholeUnit = tuple[Sequence[int], int]  # weights and bias
NumberedCore = tuple[tuple[int, int, int], ...]  # for each row: its number, label and multiplier

TOP_BIT_AS_DIGIT = b"0" * 128 + b"1" * 128
REMEMBERED_CORES = 1 << 14  # the same cores recur from batch to batch; this bounds the cache
EVERY_ROW = -1  # all its bits are set


class SettledLabellings(NamedTuple):
    """The verdict on every labelling that has, among `rows`, just the true rows `true`."""

    rows: int
    true: int
    separable: bool


def cube_columns(n: int) -> list[list[int]]:
    """The inputs of a truth table. The first is the highest bit of the row's number."""
    return [[k >> shift & 1 for k in range(1 << n)] for shift in reversed(range(n))]


class BatchChecker:
    """Input j of row k is the integer columns[j][k]. A `strict` unit fires above 0 only.

    With `radii`, a unit must keep its outputs while each column is off by its cap.
    """

    def __init__(
        self,
        columns: Sequence[Sequence[int]],
        height: int,
        strict: bool,
        tick: Tick,
        radii: Radii | None = None,
    ) -> None:
        need(height > 0, "there are no rows")
        for column in columns:
            need(len(column) == height, "a column does not have a value for each row")
            need(ONLY_INT.issuperset(map(type, column)), "a column has a value that is no integer")
        self.columns, self.height, self.strict, self.tick = columns, height, strict, tick
        self.radii = radii
        self.sizes = [max(map(abs, column)) for column in columns]
        self.largest = max(self.sizes, default=0)
        self.lanes: dict[int, tuple[list[int], int]] = {}
        self.remembered_core = lru_cache(REMEMBERED_CORES)(self.by_core)

    def verdicts(
        self,
        labellings: Sequence[int],
        units: Sequence[WholeUnit],
        cores: Sequence[NumberedCore],
        cited: Sequence[int],
    ) -> list[bool]:
        """Whether each labelling is separable. It cites a unit, or a core counted on from them.

        >>> checker = BatchChecker(cube_columns(2), 4, strict=False, tick=lambda: None)
        >>> xor = ((0, 0, 1), (1, 1, 1), (2, 1, 1), (3, 0, 1))
        >>> checker.verdicts([0b0110, 0b1000], [([1, 1], -2)], [xor], [1, 0])
        [False, True]
        """
        need(len(cited) == len(labellings), "a labelling cites no certificate")
        proved = [self.by_unit(weights, bias) for weights, bias in units]
        proved += map(self.remembered_core, cores)
        for k in set(cited):
            need(0 <= k < len(proved), "a labelling cites a certificate that is not there")
        found = []
        for labelling, k in zip(labellings, cited, strict=True):
            rows, true, separable = proved[k]
            if (labelling & rows) != true:
                raise CertificateError("a labelling disagrees with the certificate that it cites")
            found.append(separable)
        return found

    def by_core(self, core: NumberedCore) -> SettledLabellings:
        self.tick()
        need(core, "the core is empty")
        rows, true, positions, signed = 0, 0, [], []
        for k, y, multiplier in core:
            need(type(k) is int and 0 <= k < self.height, "the core has a row that is not there")
            need(not rows >> k & 1, "the core has a row twice")
            need(type(multiplier) is int and multiplier > 0, "a multiplier is not positive")
            rows |= 1 << k
            if y:
                true |= 1 << k
            positions.append(k)
            signed.append(multiplier if y else -multiplier)
        self.check_count(signed)
        for column in self.columns:
            if sum(map(mul, signed, map(column.__getitem__, positions))) != 0:
                raise CertificateError("the core does not balance in an input")
        return SettledLabellings(rows, true, separable=False)

    def check_count(self, signed: Sequence[int]) -> None:
        """The bias must cancel too. `signed` has the multipliers, negated on the false rows."""
        need(sum(signed) == 0, "the core does not balance in count")

    def by_unit(self, weights: Sequence[int], bias: int) -> SettledLabellings:
        true = self.fired(weights, bias, self.strict)
        return SettledLabellings(EVERY_ROW, true, separable=True)

    def fired(self, weights: Sequence[int], bias: int, strict: bool) -> int:
        """All rows are scored at once, each in its own lane of one long integer.

        A lane is wide enough that no score reaches half its range. With that half added, lanes
        neither carry nor borrow, and the top bit of each says whether its score is 0 or more.
        """
        self.tick()
        need(len(weights) == len(self.columns), "a unit does not have a weight for each input")
        if strict:
            bias -= 1
        sway = 0
        if self.radii:
            sway = -(-sum(map(mul, map(abs, weights), self.radii.caps)) // self.radii.denominator)
        reach = sum(map(mul, map(abs, weights), self.sizes), abs(bias) + sway)
        need(type(reach) is int, "a unit has a number that is not an integer")
        width = max(reach, self.largest).bit_length() // 8 + 1  # in bytes
        if width not in self.lanes:
            spread = [in_lanes(column, width) for column in self.columns]
            self.lanes[width] = spread, in_lanes([1] * self.height, width)
        spread, ones = self.lanes[width]
        half = 1 << (8 * width - 1)
        scores = sum(map(mul, weights, spread), (bias + half) * ones)
        if sway:
            changed = (scores - sway * ones) ^ (scores + sway * ones)
            need(not changed & half * ones, "a unit may have both outputs within a row's tolerance")
        top_bytes = scores.to_bytes(width * self.height, "big")[::width]
        return int(top_bytes.translate(TOP_BIT_AS_DIGIT), 2)


class UnbiasedBatchChecker(BatchChecker):
    """For units with no bias, which must be right for each value of `strict` in `readings`.

    A core need not balance in count. But its scores add up to 0, so by Motzkin's theorem it must
    have a row that may not score 0.
    """

    def __init__(
        self,
        columns: Sequence[Sequence[int]],
        height: int,
        readings: Sequence[bool],
        tick: Tick,
        radii: Radii | None = None,
    ) -> None:
        super().__init__(columns, height, readings[0], tick, radii)
        self.readings = readings

    def check_count(self, signed: Sequence[int]) -> None:
        strict_row = any((multiplier > 0) in self.readings for multiplier in signed)
        need(strict_row, "every row of the core may score 0")

    def by_unit(self, weights: Sequence[int], bias: int) -> SettledLabellings:
        need(bias == 0, "a unit has a bias")
        true, *others = {self.fired(weights, 0, strict) for strict in self.readings}
        need(not others, "a unit has a row on its boundary")
        return SettledLabellings(EVERY_ROW, true, separable=True)


def in_lanes(values: Sequence[int], width: int) -> int:
    """The sum of values[k]·256^(width·k), for values that are less than 256^width in size."""
    above = b"".join(max(value, 0).to_bytes(width, "little") for value in values)
    below = b"".join(max(-value, 0).to_bytes(width, "little") for value in values)
    return int.from_bytes(above, "little") - int.from_bytes(below, "little")
