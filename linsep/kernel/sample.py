"""Labelled points, stored by column. Input j of row k is columns[j][k] / scales[j].

Besides what every function offers, rules use `labels` (a byte for each row), `outputs`,
`scores`, `polynomial_outputs`, `sums`, `row` and `totals`. How the columns are kept, densely or
sparsely, is this file's own affair.

Where values are known only within a tolerance, `radii` says how far each may be off. `outputs` then
holds for each row's whole box, and `balances` uses the radii if the answer says that it needs them.
"""

import struct
import sys
from base64 import b64decode
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import accumulate, compress, islice, repeat
from math import prod
from operator import add, mul, sub
from typing import Any

from linsep.kernel.schema import FLAG, INTEGERS, POSITIVE, TEXT, ListOf, Record, Shape, Value
from linsep.kernel.values import (
    BITS,
    ONLY_INT,
    CertificateError,
    Json,
    Number,
    Row,
    Tick,
    Unit,
    cleared,
    common_multiple,
    dot,
    longest,
    need,
    need_room,
    need_steps,
    number,
    roughly,
)

# A column of integers is stored as a list, or packed: so many bytes each, in base 64.


STRUCT_CODES = {1: "b", 2: "h", 4: "i", 8: "q"}
SIGN_BYTE = bytes(255 if byte & 128 else 0 for byte in range(256))
TOP_BIT_FLIPPED = bytes(byte ^ 128 for byte in range(256))
JOINED_VALUES = 2048  # short columns are put into lanes together, which saves calls


class PackedIntegers(Sequence[int]):
    """Each has `width` bytes, the lowest first, in two's complement if they are `signed`."""

    __slots__ = ("data", "signed", "width")

    def __init__(self, data: bytes, width: int, signed: bool) -> None:
        self.data, self.width, self.signed = data, width, signed

    def __len__(self) -> int:
        return len(self.data) // self.width

    def __getitem__(self, k: Any) -> Any:
        width = self.width
        if not isinstance(k, slice):
            start = range(0, len(self.data), width)[k]  # which counts from the end as a list does
            return int.from_bytes(self.data[start : start + width], "little", signed=self.signed)
        start, stop, step = k.indices(len(self))
        return tuple(self.viewed(start, stop)) if step == 1 else self.unpacked()[k]

    def at(self, places: Sequence[int]) -> list[int]:
        """The integers at these places, all of which must exist."""
        if self.width <= 8 and 4 * len(places) > len(self):  # unpacking them all is quicker
            return list(map(self.unpacked().__getitem__, places))
        data, width, signed, read = self.data, self.width, self.signed, int.from_bytes
        return [read(data[k * width : (k + 1) * width], "little", signed=signed) for k in places]

    def within(self, cells: Iterable[slice]) -> list[int]:
        """The same by the bytes that each takes, which columns of one width can share."""
        data, signed, read = self.data, self.signed, int.from_bytes
        return [read(data[cell], "little", signed=signed) for cell in cells]

    def __iter__(self) -> Iterator[int]:
        return iter(self.viewed(0, len(self)))

    def unpacked(self) -> tuple[int, ...]:
        return tuple(self.viewed(0, len(self)))

    def viewed(self, start: int, stop: int) -> Sequence[int]:
        """Those from `start` up to `stop`. Where it can be, each is made only as it is read."""
        width, signed = self.width, self.signed
        data = bytes(self.data[start * width : stop * width])
        if width > 8:
            read, cells = int.from_bytes, struct.iter_unpack(f"{width}s", data)
            return [read(cell, "little", signed=signed) for (cell,) in cells]
        if width not in STRUCT_CODES:  # so each is widened to 8 bytes
            fill = data[width - 1 :: width].translate(SIGN_BYTE if signed else bytes(256))
            wide = bytearray(8 * len(fill))
            for place in range(8):
                wide[place::8] = data[place::width] if place < width else fill
            width, data = 8, bytes(wide)
        code: Any = STRUCT_CODES[width] if signed else STRUCT_CODES[width].upper()
        if sys.byteorder == "big":
            return struct.unpack(f"<{len(data) // width}{code}", data)
        return data if code == "B" else memoryview(data).cast(code)

    def cells(self, start: int, stop: int) -> tuple[bytes, ...]:
        """The bytes of each."""
        layout = struct.Struct(f"{self.width}s" * (stop - start))
        return layout.unpack_from(self.data, start * self.width)

    def in_lanes(self, start: int, stop: int, lane: int) -> bytearray:
        """Those from `start` up to `stop`, each filled out with zeros to `lane` bytes.

        Signed integers are raised by 2^(8·width − 1), so that none is negative.
        """
        width, lanes = self.width, bytearray(lane * (stop - start))
        for place in range(width):
            digits = self.data[start * width + place : stop * width : width]
            is_sign = self.signed and place == width - 1
            lanes[place::lane] = digits.translate(TOP_BIT_FLIPPED) if is_sign else digits
        return lanes


def part_of(column: Sequence[int], start: int, stop: int) -> Sequence[int]:
    return column.viewed(start, stop) if isinstance(column, PackedIntegers) else column[start:stop]


def packed_sums(
    terms: Sequence[tuple[int, PackedIntegers]], start: int, stop: int, tick: Tick
) -> list[int]:
    """For the rows from `start` up to `stop`, the sum of each weight times its column's value.

    The values of a column are laid side by side as the digits of one long integer, in lanes so
    wide that no sum can reach into the next. One multiplication then serves all the rows.
    """
    alike: defaultdict[tuple[int, bool], list[tuple[int, bytes]]] = defaultdict(list)
    reach = 0
    for weight, column in terms:
        alike[column.width, column.signed].append((weight, column.data))
        reach += abs(weight) << (8 * column.width)
    lane = reach.bit_length() // 8 + 1  # in bytes; each sum is less than half of what it holds
    half, count = 1 << (8 * lane - 1), stop - start
    size, step = lane * count, 1 + JOINED_VALUES // count  # a column's bytes; columns at a time
    total = excess = 0  # the excess is what `in_lanes` adds to each sum
    for (width, signed), members in alike.items():
        for first in range(0, len(members), step):
            tick()
            some = members[first : first + step]
            joined = b"".join([data[start * width : stop * width] for _, data in some])
            lanes = PackedIntegers(joined, width, signed).in_lanes(0, count * len(some), lane)
            for k, (weight, _) in enumerate(some):
                total += weight * int.from_bytes(lanes[k * size : (k + 1) * size], "little")
        if signed:
            excess += sum(weight for weight, _ in members) << (8 * width - 1)
    # Adding a half makes every lane positive, so that none borrows from its neighbour. Flipping
    # that bit again leaves each sum in two's complement.
    ones = int.from_bytes((1).to_bytes(lane, "little") * count, "little")
    total = (total + (half - excess) * ones) ^ half * ones
    return list(PackedIntegers(total.to_bytes(lane * count, "little"), lane, signed=True))


def rise_below(limit: int, positions: PackedIntegers, starts: Sequence[int]) -> bool:
    """Whether unsigned positions rise from each of `starts` up to the next, and are below `limit`.

    Each is taken, with 1 more, from the next in its row, or else from the limit. In lanes with a
    byte to spare one subtraction does that for all, and the first lane below 0 fills that byte.
    """
    width, first, count = positions.width, starts[0], starts[-1] - starts[0]
    lane = width + 1
    own = positions.in_lanes(first, starts[-1], lane)
    following, end = own[lane:], min(limit, 256**width).to_bytes(lane, "little")
    for stop in starts:  # the last of these adds the lane that `following` lacks
        if stop > first:
            following[(stop - first - 1) * lane : (stop - first) * lane] = end
    ones = int.from_bytes((1).to_bytes(lane, "little") * count, "little")
    gaps = int.from_bytes(following, "little") - int.from_bytes(own, "little") - ones
    return not gaps & (ones << 8 * width)


def base64_bytes(text: Any) -> bytes:
    need(type(text) is str, "packed data is not text")
    try:
        return b64decode(text, validate=True)
    except ValueError:
        raise CertificateError("packed data is not in base 64") from None


# Within one process the bytes themselves, or the whole column, save converting twice.
PACKED = Record({"width": POSITIVE, "signed": FLAG, "data": Value(base64_bytes, bytes)})


class IntegerColumn(Shape):
    def read(self, value: Any, tick: Tick) -> Any:
        if isinstance(value, dict):
            stored = PACKED.read(value, tick)
            value = PackedIntegers(stored["data"], stored["width"], stored["signed"])
        elif not isinstance(value, PackedIntegers):
            return INTEGERS.read(value, tick)
        need_room(1, 8 * value.width)
        need(len(value.data) % value.width == 0, "packed data ends within a number")
        return value


COLUMN = IntegerColumn()


# Computed numbers are known only within a radius, so each row of such data is a box.
#
# Exactly one of two things holds (Farkas' lemma, in the interval form of Oettli and Prager):
#
# - some unit is right on every point of every box;
# - some multipliers balance the rows in count, and in each input to within the same multiples of
#   the radii. Then the convex hulls of the two classes meet once values move within their boxes.
#
# Radii of 0 give the exact rules.


TOLERANCE = Record(
    {"denominator": POSITIVE, "caps": COLUMN}, {"relative": COLUMN, "positions": COLUMN}
)


class Radii:
    """A stored integer v of column j may be off by min(relative[j]·|v|, caps[j]) / denominator.

    With no `relative` every value of the column has the cap, zeros too.
    """

    def __init__(self, denominator: int, caps: Sequence[int], relative: Sequence[int] | None):
        self.denominator, self.caps, self.relative = denominator, caps, relative

    def of(self, j: int, value: Number) -> Number:
        """The radius, times the denominator."""
        if self.relative is None:
            return self.caps[j]
        return min(self.relative[j] * max(value, -value), self.caps[j])

    def cover(self, j: int, excess: Number, terms: Iterable[tuple[int, Number]]) -> bool:
        """Whether values of column j, times their multipliers, can move their sum by `excess`."""
        needed = max(excess, -excess) * self.denominator
        reaches = accumulate((abs(m) * self.of(j, value) for m, value in terms), initial=0)
        return any(reach >= needed for reach in reaches)


def read_radii(stored: Json, n: int) -> Radii:
    """With `positions`, the values are for those inputs only, and the others are exact."""
    positions = stored.get("positions", range(n))
    need(all(0 <= j < n for j in stored.get("positions", ())), "a tolerance is for no input")

    def for_each_input(part: Sequence[int]) -> Sequence[int]:
        need(len(part) == len(positions), "the tolerance does not have a value for each input")
        need(min(part, default=0) >= 0, "a tolerance is negative")
        need_room(n, longest([max(part, default=0), stored["denominator"]]))
        if "positions" not in stored:
            return tuple(part)
        given = dict(zip(positions, part, strict=True))
        return tuple(given.get(j, 0) for j in range(n))

    relative = for_each_input(stored["relative"]) if "relative" in stored else None
    return Radii(stored["denominator"], for_each_input(stored["caps"]), relative)


# The sample itself, with dense or sparse columns.


SPARSE = Record({"starts": COLUMN, "positions": COLUMN, "values": COLUMN})
SAMPLE = Record(
    {"kind": TEXT, "scales": INTEGERS, "labels": INTEGERS},
    {"columns": ListOf(COLUMN), "sparse": SPARSE, "tolerance": TOLERANCE},
)
LANE_BITS = 512  # longer weights are quicker row by row
BLOCK_BITS = 1 << 21  # the scores of one block of rows, which is the work between two ticks
ENTRY_BITS = 256  # what an entry of sparse data counts for, so that a block stays in the cache
EITHER = 2  # the output on a box that the boundary runs through

Monomial = Counter[int]  # the power of each input


class StoredSample:
    radii: Radii | None = None
    core_radii: Radii | None = None  # the same, if the answer's cores may use them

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

    def sample(self) -> "StoredSample":
        return self

    def row(self, k: int) -> Row:
        pairs = zip(self.columns, self.scales, strict=True)
        return tuple(number(Fraction(column[k], scale)) for column, scale in pairs)

    def entries(self, k: int) -> tuple[Sequence[int], Sequence[int]]:
        """The positions and the stored integers of row k. Zeros may be left out."""
        self.tick()
        return range(self.n), [column[k] for column in self.columns]

    def values_at(self, rows: Sequence[int]) -> Callable[[int], Iterable[tuple[int, int]]]:
        """For an input: places in `rows`, with its stored integers there. Zeros may be left out."""
        return lambda j: enumerate(map(self.columns[j].__getitem__, rows))

    def balances(self, rows: Sequence[int], signed: Sequence[int]) -> bool:
        """Whether these rows times their signed multipliers add up to 0 in every input.

        An input's scale is common to all rows, so the stored integers balance if it does.
        """
        totals, radii = self.totals(rows, signed), self.core_radii
        if radii is None:
            return not any(totals)
        if radii.relative is None:
            weight = sum(map(abs, signed))
            return all(radii.cover(j, total, [(weight, 0)]) for j, total in enumerate(totals))
        values = self.values_at(rows)
        return all(
            radii.cover(j, total, ((signed[i], value) for i, value in values(j)))
            for j, total in enumerate(totals)
        )

    def totals(self, rows: Sequence[int], multipliers: Sequence[int]) -> Iterator[int]:
        """For each input, its stored integers in these rows times their multipliers, added up."""
        # Long columns of one width have these rows in the same bytes.
        cells = lru_cache(4)(lambda width: [slice(k * width, (k + 1) * width) for k in rows])
        for column in self.columns:
            if isinstance(column, PackedIntegers):
                need_room(len(rows), 8 * column.width)
                values = column.within(cells(column.width)) if column.width > 8 else column.at(rows)
                yield dot(multipliers, values, self.tick)
            else:
                yield dot(multipliers, map(column.__getitem__, rows), self.tick)

    def outputs(self, unit: Unit, strict: bool) -> bytes:
        """The unit's output on each row, or `EITHER` if it has both within the row's radii."""
        weights, bias, _ = self.on_integers(unit)
        if self.radii is None:
            least = 1 - bias if strict else -bias
            return b"".join(bytes([t >= least for t in block]) for block in self.sums(weights))
        # No score can move further than the caps allow, which settles most rows at once.
        radii, sizes = self.radii, list(map(abs, weights))
        furthest = dot(list(filter(None, sizes)), compress(radii.caps, sizes), self.tick)
        above, below = furthest // radii.denominator - bias, -furthest // radii.denominator - bias
        least, found = int(strict), bytearray()
        for block in self.sums(weights):
            outputs = bytearray([1 if t > above else 0 if t < below else EITHER for t in block])
            i = -1
            while (i := outputs.find(EITHER, i + 1)) >= 0:
                score = (block[i] + bias) * radii.denominator
                reach = self.reach(len(found) + i, sizes) if radii.relative else furthest
                outputs[i] = 1 if score - reach >= least else 0 if score + reach < least else EITHER
            found += outputs
        return bytes(found)

    def reach(self, k: int, sizes: Sequence[int]) -> Number:
        """How far relative radii move row k's sum under weights of these sizes, as `Radii.of`."""
        radii, entries = self.radii, zip(*self.entries(k), strict=True)
        return sum(sizes[j] * radii.of(j, value) for j, value in entries) if radii else 0

    @cached_property
    def tolerance(self) -> str:
        """The widest radius in words, so that a claim cannot hide behind a wide one.

        It is only a ceiling. Other radii may be far smaller, and the caps may make them all 0.
        """
        if self.radii is None:
            return ""
        caps, relative, denominator = self.radii.caps, self.radii.relative, self.radii.denominator
        if relative is None:
            sizes = self.largest_values()
            need(all(compress(sizes, caps)), "a column of zeros has a tolerance")
            shares = [Fraction(cap, size) for cap, size in zip(caps, sizes, strict=True) if cap]
            widest, base = max(shares, default=Fraction(0)), "its column's largest magnitude"
        else:
            widest, base = Fraction(max(relative, default=0)), "its size"
        ceiling = f"at most about {roughly(widest / denominator)} of {base}"
        return f"the tolerance, by which a value may be off by its stored radius, {ceiling}"

    def largest_values(self) -> list[int]:
        sizes = []
        for column in self.columns:
            self.tick()
            sizes.append(max(map(abs, column), default=0))
        return sizes

    def scores(self, unit: Unit) -> tuple[list[int], int]:
        """The unit's score on each row, as numerators and their positive denominator."""
        weights, bias, denominator = self.on_integers(unit)
        need_room(len(self.labels), longest([*weights, bias]))
        return [total + bias for block in self.sums(weights) for total in block], denominator

    def on_integers(self, unit: Unit) -> tuple[list[int], int, int]:
        """Whole weights on the stored integers and a bias, and by what factor they score higher."""
        whole: list[Any] = [*unit[0], unit[1], 1]
        *weights, bias, factor = whole if ONLY_INT.issuperset(map(type, whole)) else cleared(whole)
        used = list(compress(self.scales, weights))
        scale = common_multiple(used)
        if scale > 1:
            factors = {own: scale // own for own in set(used)}
            weights = list(map(mul, weights, map(factors.get, self.scales, repeat(0))))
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
        largest = map(max, self.scales, self.largest_values())
        growth = [(size - 1).bit_length() for size in largest]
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

    def __str__(self) -> str:
        return f"{self.labels.count(1)} true and {self.labels.count(0)} false rows of data"


class StoredSparseSample(StoredSample):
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
        positions, n = self.positions, self.n
        if not isinstance(positions, PackedIntegers) or positions.signed:
            inside = [j if 0 <= j < n else n for j in positions]  # n is refused in their place
            positions = PackedIntegers(struct.pack(f"<{len(inside)}Q", *inside), 8, signed=False)
        for starts in self.blocks(8 * positions.width):
            rising = rise_below(n, positions, starts)
            need(rising, "a row's positions do not rise within the inputs")

    def blocks(self, bits: int) -> Iterator[list[int]]:
        """The starts of some rows at a time, and the end of the last. Long numbers mean fewer."""
        size, starts, first = 1 + BLOCK_BITS // (ENTRY_BITS + bits), self.starts, 0
        while first < len(self.labels):
            self.tick()
            furthest = min(first + size, len(self.labels))  # for rows with no entries
            last = bisect_left(starts, starts[first] + size, first, furthest)
            yield starts[first : last + 1]
            first = last

    def entries(self, k: int) -> tuple[Sequence[int], Sequence[int]]:
        self.tick()
        part = slice(self.starts[k], self.starts[k + 1])
        return self.positions[part], self.values[part]

    def values_at(self, rows: Sequence[int]) -> Callable[[int], Iterable[tuple[int, int]]]:
        found: defaultdict[int, list[tuple[int, int]]] = defaultdict(list)
        need_room(sum(self.starts[k + 1] - self.starts[k] for k in rows), 64)
        for i, k in enumerate(rows):
            for j, value in zip(*self.entries(k), strict=True):
                found[j].append((i, value))
        return found.__getitem__

    def largest_values(self) -> list[int]:
        sizes = [0] * self.n
        for k in range(len(self.labels)):
            for j, value in zip(*self.entries(k), strict=True):
                sizes[j] = max(sizes[j], abs(value))
        return sizes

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
        # Most weights on wide data are 0. So a long value stays as bytes until a weight needs it.
        stored, read = self.values, int.from_bytes
        is_long = isinstance(stored, PackedIntegers) and stored.width > 8
        for starts in self.blocks(longest(filter(None, weights))):
            first, last = starts[0], starts[-1]
            values: Any = stored.cells(first, last) if is_long else part_of(stored, first, last)
            entries, block = zip(part_of(self.positions, first, last), values, strict=True), []
            for count in map(sub, starts[1:], starts):
                total = 0
                for j, value in islice(entries, count):
                    if weight := weights[j]:
                        if is_long:
                            value = read(value, "little", signed=stored.signed)
                        total += weight * value
                block.append(total)
            yield block


def read_sample(stored: Json, n: int, tick: Tick, within_tolerance: bool = False) -> StoredSample:
    """`within_tolerance` is the answer's key of that name."""
    sample = read_values(stored, n, tick)
    if "tolerance" in stored:
        sample.radii = read_radii(stored["tolerance"], n)
        sample.core_radii = sample.radii if within_tolerance else None
    return sample


def read_values(stored: Json, n: int, tick: Tick) -> StoredSample:
    scales, labels = stored["scales"], stored["labels"]
    need(BITS.issuperset(labels), "a label is not 0 or 1")
    need(len(scales) == n, "the data does not have a scale for each input")
    need(min(scales, default=1) > 0, "a scale is not positive")
    need(("columns" in stored) != ("sparse" in stored), "the data must be columns or else sparse")
    if "sparse" in stored:
        return StoredSparseSample(stored["sparse"], scales, bytes(labels), tick)
    columns = stored["columns"]
    need(len(columns) == n, "the data does not have a column for each input")
    for column in columns:
        need(len(column) == len(labels), "a column does not have a value for each label")
    return StoredSample(columns, scales, bytes(labels), tick)
