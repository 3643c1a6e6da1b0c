# Generated from linsep/kernel/ by tools/build_checker.py. Edit those files, not this one.
"""The independent checker. Copy this file anywhere and run: python checker.py answer.json

It uses the standard library alone, in exact arithmetic, and trusts nothing in an answer but the
stored function. What it does not understand it refuses. The exit status is 0 if every answer is
accepted, 1 if one is rejected, 2 if a file cannot be read, and 3 if one is too large to check.
"""

import json
import re
import reprlib
import struct
import sys
from base64 import b64decode
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import (
    Callable,
    Collection,
    Generator,
    Hashable,
    Iterable,
    Iterator,
    Mapping,
    Sequence,
)
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property, lru_cache, partial
from io import TextIOWrapper
from itertools import (
    accumulate,
    chain,
    combinations,
    combinations_with_replacement,
    compress,
    dropwhile,
    filterfalse,
    groupby,
    islice,
    pairwise,
    product,
    repeat,
    starmap,
)
from math import comb, gcd, inf, isfinite, lcm, log10, prod
from operator import add, eq, ge, gt, le, lt, mul, ne, not_, sub
from struct import Struct
from typing import Any, Literal, NamedTuple, TypeVar

# ---- values.py -----------------------------------------------------------------------------------
# Exact numbers, the limits on their size, and the two ways in which a check fails.
#
# A number is stored as a JSON integer, or as text such as "-1/3", "0.1" or "2e-9".
#
# Exact arithmetic lets a few bytes stand for a great deal of work. So wherever the numbers built
# can
# outgrow the answer itself, their size is worked out first, and every long loop calls `tick`.

MAX_DIGITS = 200_000  # of one number
MAX_BITS = 1 << 32  # of the numbers in one list: about half a gigabyte
MAX_STEPS = 200_000_000  # multiplications, for a network or a polynomial

Tick = Callable[[], None]  # called during long work, so that a caller can stop it by raising


class CertificateError(ValueError):
    """The answer does not prove what it says."""

    place: tuple[str | int, ...] = ()  # the keys and positions that lead to the fault

    def __str__(self) -> str:
        if not self.place:
            return super().__str__()
        # A key may be a name from the answer, which must not start a line of its own.
        steps = [str(step) if str(step).isprintable() else repr(step) for step in self.place]
        return f"in {'.'.join(steps)}, {super().__str__()}"


class TooLarge(CertificateError):
    """The checker cannot finish, so the answer is neither accepted nor shown to be wrong."""


def no_limit() -> None:
    """The tick of a caller who will wait."""


def need(condition: object, fault: str) -> None:
    if not condition:
        raise CertificateError(fault)


def need_room(count: int, bits: int) -> None:
    """Refuse to work with `count` numbers of `bits` binary digits, if that is too much."""
    if 3 * bits > 10 * MAX_DIGITS or count * bits > MAX_BITS:  # a digit is under 10/3 bits
        raise TooLarge("its numbers grow too long")


def need_steps(steps: int, what: str) -> None:
    if steps > MAX_STEPS:
        raise TooLarge(f"{what} would take over {MAX_STEPS:,} multiplications")


Number = int | Fraction
Row = Sequence[Number]
Unit = tuple[Row, Number]  # weights and bias
Json = dict[str, Any]

BITS = frozenset([0, 1])
ONLY_INT = frozenset([int])  # as a type, so that true and false are not numbers
NUMBER_TEXT = re.compile(
    r"(?P<sign>-?)(?P<whole>[0-9]+)"
    r"(/(?P<denominator>[1-9][0-9]*)|(\.(?P<decimals>[0-9]+))?([eE](?P<exponent>[-+]?[0-9]{1,3}))?)"
)
PRODUCTS_PER_TICK = 256  # so that short products do not pay for a tick each


class Brief(reprlib.Repr):
    """Claims quote numbers, so a long one is given roughly, and its digits are never cut off."""

    def repr_int(self, x: int, level: int) -> str:
        if x.bit_length() > 190:
            kind = "negative number" if x < 0 else "number"
            return f"a {kind} of about {round(x.bit_length() * log10(2)):,} digits"
        return str(x)

    def repr_Fraction(self, x: Fraction, level: int) -> str:
        if x.numerator.bit_length() + x.denominator.bit_length() <= 180:
            return str(x)
        power = round(log10(abs(x.numerator)) - log10(x.denominator))
        if abs(power) < 300:
            return f"about {float(x):.12g}"
        return f"about {'-' if x < 0 else ''}10^{power}"


BRIEF = Brief()


def shown(value: Any) -> str:
    """A value in a few characters, however long or deep it is."""
    return BRIEF.repr(value)[:60]


def roughly(share: Number) -> str:
    """To three digits, unless it is beyond the range of a float."""
    bits = share.numerator.bit_length() - share.denominator.bit_length()
    return f"{float(share):.3g}" if abs(bits) < 1000 else shown(share)


def digits_value(digits: str) -> int:
    """By halves, since `int` refuses long text, and is slow on it."""
    if len(digits) <= 600:
        return int(digits)
    half = len(digits) // 2
    shift: int = 10**half
    return digits_value(digits[:-half]) * shift + digits_value(digits[-half:])


def number(value: Any) -> Number:
    """The exact value, as an `int` where it is whole."""
    if type(value) is int:
        return value
    exact = value if type(value) is Fraction else written_number(value)
    return exact.numerator if exact.denominator == 1 else exact


def written_number(text: Any) -> Fraction:
    parts = NUMBER_TEXT.fullmatch(text) if type(text) is str else None
    if parts is None:
        raise CertificateError(f"{shown(text)} is not a number")
    if len(text) > MAX_DIGITS:
        raise TooLarge(f"a number has over {MAX_DIGITS:,} digits")
    decimals = parts["decimals"] or ""
    numerator = digits_value(parts["whole"] + decimals)
    denominator = digits_value(parts["denominator"] or "1")
    exponent = int(parts["exponent"] or "0") - len(decimals)
    if exponent > 0:
        numerator *= 10**exponent
    else:
        denominator *= 10**-exponent
    return Fraction(-numerator if parts["sign"] else numerator, denominator)


def integer(value: Any) -> int:
    exact = number(value)
    if not isinstance(exact, int):
        raise CertificateError("a fraction stands where an integer is needed")
    return exact


def natural(value: Any) -> int:
    whole = value if type(value) is int else integer(value)
    if whole < 0:
        raise CertificateError("a number is negative")
    return whole


def longest(values: Iterable[int]) -> int:
    """The most binary digits that any of the integers has."""
    return max(map(int.bit_length, values), default=0)


def dot(left: Sequence[Any], right: Iterable[Any], tick: Tick) -> Any:
    """The sum of the products. One long number may recur in them all, so the caller can stop it."""
    products, total = map(mul, left, right), 0
    if len(left) <= PRODUCTS_PER_TICK:
        tick()
        return sum(products)
    for _ in range(0, len(left), PRODUCTS_PER_TICK):
        tick()
        total += sum(islice(products, PRODUCTS_PER_TICK))
    return total


def common_multiple(denominators: Sequence[int]) -> int:
    """Their least common multiple, provided that there is room for a copy beside each of them."""
    multiple = 1
    for denominator in set(denominators):
        multiple = lcm(multiple, denominator)
        need_room(len(denominators), multiple.bit_length())
    return multiple


def cleared(values: Sequence[Number]) -> list[int]:
    """The values times their common denominator, which changes no sign."""
    scale = common_multiple([value.denominator for value in values])
    return [value.numerator * (scale // value.denominator) for value in values]


def whole_unit(unit: Unit, strict: bool) -> tuple[Sequence[int], int]:
    """Integer weights and a bias that score 0 or more on just the integer rows where `unit` fires.

    A unit fires at a score of 0 or more; a `strict` one fires above 0 only.
    """
    values: list[Any] = [*unit[0], unit[1]]
    if not ONLY_INT.issuperset(map(type, values)):
        values = cleared(values)
    bias = values.pop()
    return values, bias - 1 if strict else bias


# ---- diagram.py ----------------------------------------------------------------------------------
# Ordered binary decision diagrams (Bryant, 1986), which hold all the rows of a circuit at once.

MAX_NODES = 2_000_000  # of a decision diagram, with its cache: about half a gigabyte
NODE_BITS = 1024  # numbers of this length, kept beside a node, count as one node more

Task = Generator[Any, Any, Any]


def run_task(task: Task) -> Any:
    """Recursion of any depth: a task yields the calls it makes, and is sent their results."""
    stack, result = [task], None
    while stack:
        try:
            stack.append(stack[-1].send(result))
            result = None
        except StopIteration as done:
            stack.pop()
            result = done.value
    return result


class DecisionDiagram:
    """Edge 0 is false and 1 is true. Edge 2k leads to node k, and 2k + 1 is its negation.

    A node is its level and the edges for the input of that level being 0 and 1.
    """

    def __init__(self, levels: int, tick: Tick) -> None:
        self.nodes, self.tick = [(levels, 0, 0)], tick
        self.edges: dict[tuple[int, int, int], int] = {}
        self.cache: dict[tuple[int, int, int], int] = {}
        self.held = 0  # results kept while one gate is built

    def hold(self, results: int) -> None:
        self.tick()
        self.held += results
        if len(self.nodes) + self.held > MAX_NODES:
            raise TooLarge(f"the checker's decision diagram passed {MAX_NODES:,} nodes")

    def level(self, edge: int) -> int:
        return self.nodes[edge >> 1][0]

    def node(self, level: int, low: int, high: int) -> int:
        if low == high:
            return low
        negated = low & 1  # a stored low edge is never negated, so each function has one edge
        key = (level, low ^ negated, high ^ negated)
        if key not in self.edges:
            self.edges[key] = 2 * len(self.nodes)
            self.nodes.append(key)
        return self.edges[key] ^ negated

    def branches(self, edge: int, level: int) -> tuple[int, int]:
        top, low, high = self.nodes[edge >> 1]
        if top != level:
            return edge, edge
        negated = edge & 1
        return low ^ negated, high ^ negated

    def ite(self, f: int, g: int, h: int) -> Task:
        """If f then g else h."""
        if f == 1 or g == h:
            return g
        if f == 0:
            return h
        if g < 2 and h < 2:
            return f ^ h  # f itself, or its negation
        if (f, g, h) not in self.cache:
            level = min(self.level(f), self.level(g), self.level(h))
            (f0, f1), (g0, g1), (h0, h1) = (self.branches(edge, level) for edge in (f, g, h))
            low = yield self.ite(f0, g0, h0)
            high = yield self.ite(f1, g1, h1)
            self.hold(1)
            self.cache[f, g, h] = self.node(level, low, high)
        return self.cache[f, g, h]

    def gate(self, kind: str, terms: list[tuple[int, int]], quota: int) -> int:
        """The edge of a gate, from the edge and weight of each operand."""
        self.tick()
        self.cache, self.held = {}, 0
        if kind == "atleast":
            return self.votes(terms)(quota)[2]
        terms = sorted(terms, key=lambda term: self.level(term[0]))
        edge = 1 if kind == "and" else 0
        for operand, weight in reversed(terms):
            if kind == "and":
                edge = run_task(self.ite(operand, edge, 0))
            elif weight % 2:
                edge = run_task(self.ite(operand, edge ^ 1, edge))
        return edge

    def votes(self, terms: Sequence[tuple[int, int]]) -> Callable[[int], tuple[int, int, int]]:
        """For a quota: an interval of quotas with one answer, and where the true operands reach it.

        known[i] holds (a, b, edge), in order: terms i onwards reach each quota in a..b on `edge`.
        """
        terms = sorted(terms, key=lambda term: self.level(term[0]))
        far = sum(weight for _, weight in terms) + 1  # no row reaches this
        size = 1 + far.bit_length() // NODE_BITS
        need_room(2 * len(terms), far.bit_length())
        known, rest = [[(-far, 0, 1), (1, far, 0)]], 0
        for _, weight in reversed(terms):
            rest += weight
            known.append([(-far, 0, 1), (rest + 1, far, 0)])
        known.reverse()

        def reach(i: int, wanted: int) -> Task:
            place = bisect_right(known[i], (wanted, inf))
            if wanted <= known[i][place - 1][1]:
                return known[i][place - 1]
            operand, weight = terms[i]
            a0, b0, low = yield reach(i + 1, wanted)
            a1, b1, high = yield reach(i + 1, wanted - weight)
            edge = yield self.ite(operand, high, low)
            known[i].insert(place, (max(a0, a1 + weight), min(b0, b1 + weight), edge))
            self.hold(size)
            return known[i][place]

        return lambda quota: run_task(reach(0, max(0, min(quota, far))))

    def least(self, edge: int, weights: Sequence[int]) -> int | None:
        """The least weighted sum of a row where `edge` is true, if any: a shortest path.

        Each input starts at its cheaper value, so a path that skips it pays nothing.
        """
        nodes = self.nodes[1 : (edge >> 1) + 1]
        need_room(2 * len(nodes), sum(map(abs, weights)).bit_length())
        cost: list[int | None] = [None, 0]  # of each edge; a node comes after its branches
        for level, low, high in nodes:
            self.tick()
            steps = ((low, max(-weights[level], 0)), (high, max(weights[level], 0)))
            for negated in (0, 1):
                ways = []
                for branch, extra in steps:
                    onward = cost[branch ^ negated]
                    if onward is not None:
                        ways.append(onward + extra)
                cost.append(min(ways))
        found = cost[edge]
        if found is None:
            return None
        return found + sum(weight for weight in weights if weight < 0)


# ---- schema.py -----------------------------------------------------------------------------------
# The shapes of stored values. A schema is closed: a key that it does not name is refused.
#
# Reading a value through its shape confirms its type at every depth, and turns text that stands for
# a
# number into that number. So a rule sees exact values alone. What was read is never changed in
# place.
# No shape contains itself, so deep nesting cannot overflow the stack.


class Shape:
    ready: frozenset[type] = frozenset()  # a value of one of these types needs no reading

    def read(self, value: Any, tick: Tick) -> Any:
        raise NotImplementedError


class Value(Shape):
    """Whatever `convert` accepts."""

    def __init__(self, convert: Callable[[Any], Any], *ready: type) -> None:
        self.convert, self.ready = convert, frozenset(ready)

    def read(self, value: Any, tick: Tick) -> Any:
        return self.convert(value)


class OfType(Shape):
    def __init__(self, kind: type, name: str) -> None:
        self.kind, self.name, self.ready = kind, name, frozenset([kind])

    def read(self, value: Any, tick: Tick) -> Any:
        if not isinstance(value, self.kind):
            raise CertificateError(f"{shown(value)} is not {self.name}")
        return value


class OneOf(Shape):
    """One of a few words."""

    def __init__(self, *words: str) -> None:
        self.words = words

    def read(self, value: Any, tick: Tick) -> Any:
        if value not in self.words:
            raise CertificateError(f"{shown(value)} is not one of {', '.join(self.words)}")
        return value


class OrNull(Shape):
    def __init__(self, shape: Shape) -> None:
        self.shape = shape

    def read(self, value: Any, tick: Tick) -> Any:
        return None if value is None else self.shape.read(value, tick)


class ListOf(Shape):
    def __init__(self, item: Shape) -> None:
        self.item = item

    def read(self, value: Any, tick: Tick) -> Any:
        if not isinstance(value, (list, tuple)):
            raise CertificateError(f"{shown(value)} is not a list")
        if self.item.ready.issuperset(map(type, value)):
            return value
        items = []
        for position, item in enumerate(value):
            tick()
            try:
                items.append(self.item.read(item, tick))
            except CertificateError as error:
                error.place = (position, *error.place)
                raise
        return items


class Record(Shape):
    """An object with all the `required` keys, any of the `optional` ones, and no other."""

    def __init__(
        self, required: Mapping[str, Shape], optional: Mapping[str, Shape] | None = None
    ) -> None:
        self.required = frozenset(required)
        self.shapes = {**(optional or {}), **required}

    def read(self, value: Any, tick: Tick) -> Any:
        if not isinstance(value, dict):
            raise CertificateError(f"{shown(value)} is not an object")
        record = value.copy()
        for key, item in value.items():
            shape = self.shapes.get(key)
            if shape is None:
                raise CertificateError(f"the key {shown(key)} is unknown")
            if type(item) not in shape.ready:
                try:
                    record[key] = shape.read(item, tick)
                except CertificateError as error:
                    error.place = (key, *error.place)
                    raise
        if not record.keys() >= self.required:
            raise CertificateError(f"the key {min(self.required - record.keys())!r} is missing")
        return record


class ByKind(Shape):
    """An object whose `kind` says which record it is."""

    def __init__(self, records: Mapping[str, Record]) -> None:
        self.records = records

    def read(self, value: Any, tick: Tick) -> Any:
        if not isinstance(value, dict):
            raise CertificateError(f"{shown(value)} is not an object")
        kind = value.get("kind")
        if not isinstance(kind, str) or kind not in self.records:
            raise CertificateError(f"the kind {shown(kind)} is unknown")
        return self.records[kind].read(value, tick)


def positive(value: Any) -> int:
    whole = integer(value)
    need(whole > 0, "a number is not positive")
    return whole


def small_count(value: Any) -> int:
    """A number that only describes, such as a line of a file. No check would limit its length."""
    whole = natural(value)
    need(whole < 2**63, "a count is too large to be real")
    return whole


def zero_or_one(value: Any) -> int:
    if type(value) is not int or value not in (0, 1):
        raise CertificateError(f"{shown(value)} is not 0 or 1")
    return value


TEXT = OfType(str, "text")
FLAG = OfType(bool, "true or false")
SUBTREE = OfType(dict, "an object")  # the rule that walks a tree reads each node as it gets there
NUMBER = Value(number, int)
INTEGER = Value(integer, int)
NATURAL = Value(natural)
COUNT = Value(small_count)
POSITIVE = Value(positive)
BIT = Value(zero_or_one)
TEXTS = ListOf(TEXT)
NUMBERS = ListOf(NUMBER)
INTEGERS = ListOf(INTEGER)


# The keys of any answer that only describe. Their types are checked, and they prove nothing.


class TypedLabel(Shape):
    def read(self, value: Any, tick: Tick) -> Any:
        need(len(TEXTS.read(value, tick)) in (2, 3), "a label is not the name of a type and a text")
        return value


ENCODED_COLUMN = Record(
    {"name": TEXT, "number": COUNT},
    {"kind": OneOf("truth", "category"), "levels": TEXTS, "unit": TEXT, "as_typed": FLAG},
)
ENCODING = Record(
    {},
    {
        "sources": ListOf(ENCODED_COLUMN),
        "label_columns": ListOf(COUNT),
        "unused_columns": ListOf(COUNT),
        "named": FLAG,
        "decimal": OneOf("point", "comma"),
        "day_first": FLAG,
        "first_index": COUNT,
        "labels": ListOf(TypedLabel()),
    },
)

DESCRIPTIONS: dict[str, Shape] = {
    "name": TEXT,
    "decided_by": TEXT,
    "formula": TEXT,
    "notes": TEXTS,
    "classes": TEXTS,
    "line_word": TEXT,
    "notation": OneOf("bias", "threshold"),
    "encoding": ENCODING,
}


# ---- sample.py -----------------------------------------------------------------------------------
# Labelled points, stored by column. Input j of row k is columns[j][k] / scales[j].
#
# Besides what every function offers, rules use `labels` (a byte for each row), `outputs`,
# `scores`, `polynomial_outputs`, `sums`, `row` and `totals`. How the columns are kept, densely or
# sparsely, is this file's own affair.
#
# Where values are known only within a tolerance, `radii` says how far each may be off. `outputs`
# then
# holds for each row's whole box, and `balances` uses the radii if the answer says that it needs
# them.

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


# ---- circuit.py ----------------------------------------------------------------------------------
# A circuit. Node 0 is false, then come the inputs and the gates.
#
# Literal 2k is node k, and 2k + 1 its negation. Where `care` is false the row is a don't-care.

PLAIN_GATE = Record({"kind": TEXT, "of": INTEGERS})
VOTING_GATE = Record({"kind": TEXT, "of": INTEGERS, "weights": INTEGERS, "quota": NATURAL})
GATES = ListOf(ByKind({"and": PLAIN_GATE, "xor": PLAIN_GATE, "atleast": VOTING_GATE}))


class StoredGate(NamedTuple):
    """An `xor` is true on an odd total of its true terms, and any other at `quota` or more."""

    kind: str
    terms: list[tuple[int, int]]  # a literal and its weight
    quota: int


def read_gate(stored: Json, node: int) -> StoredGate:
    literals = stored["of"]
    need(min(literals, default=0) >= 0, "a literal is negative")
    need(max(literals, default=0) < 2 * node, "a gate uses itself or a later gate")
    if stored["kind"] != "atleast":
        return StoredGate(stored["kind"], [(literal, 1) for literal in literals], len(literals))
    weights = stored["weights"]
    need(len(weights) == len(literals), "a gate does not have a weight for each operand")
    need(min(weights, default=1) > 0, "a gate's weight is not positive")
    need_room(len(weights), longest(weights))
    return StoredGate("atleast", list(zip(literals, weights, strict=True)), stored["quota"])


def literal_edge(edges: dict[int, int], literal: int) -> int:
    """`edges` holds the edge of each node."""
    return edges[literal >> 1] ^ (literal & 1)


def gate_edge(diagram: DecisionDiagram, edges: dict[int, int], gate: StoredGate) -> int:
    operands: Counter[int] = Counter()
    for literal, weight in gate.terms:
        operands[literal_edge(edges, literal)] += weight
    return diagram.gate(gate.kind, list(operands.items()), gate.quota)


# A proof that a circuit is a unit, for circuits that add their inputs up.
#
# An adder of literals a, b, c has a + b + c = sum + 2·carry. So adding any multiple of
# sum + 2·carry − a − b − c to the unit's score changes it on no row. After all the adders, the
# score is written in a few late nodes, and the output must be true just where it is 0 or more.
#
# Each fact is confirmed in a window: some nodes, the leaves, are taken for free inputs. What holds
# for all values of the leaves holds for those that they take in the circuit.


NODES = ListOf(NATURAL)
ADDER = Record({"of": NODES, "sum": NATURAL, "carry": NATURAL, "leaves": NODES})
TWIN = Record({"node": NATURAL, "equals": NATURAL, "leaves": NODES})
# `gates` follow the circuit's own. They supply sums and carries that the circuit never computes.
ADDERS = Record({"gates": GATES, "twins": ListOf(TWIN), "steps": ListOf(ADDER), "leaves": NODES})


class Adders:
    def __init__(self, stored: Json, n: int, gates: Sequence[StoredGate], tick: Tick) -> None:
        self.twins, self.steps = stored["twins"], stored["steps"]
        self.last_leaves = stored["leaves"]
        self.gates = dict(enumerate(gates, n + 1))
        for node, gate in enumerate(stored["gates"], n + 1 + len(gates)):
            self.gates[node] = read_gate(gate, node)
        self.nodes = n + 1 + len(self.gates)
        self.diagram, self.visited = DecisionDiagram(self.nodes, tick), 0

    def window(self, leaves: Sequence[int], literals: Sequence[int]) -> dict[int, int]:
        """The edges of these literals' nodes, as functions of the leaves."""
        need(all(0 < leaf < self.nodes for leaf in leaves), "a leaf is no input and no gate")
        edges = {0: 0}
        for level, leaf in enumerate(dict.fromkeys(leaves)):
            edges[leaf] = self.diagram.node(level, 0, 1)
        inside, pending = set(), [literal >> 1 for literal in literals]
        while pending:
            node = pending.pop()
            if node not in edges and node not in inside:
                need(node in self.gates, "a window is not closed by its leaves")
                inside.add(node)
                pending += [literal >> 1 for literal, _ in self.gates[node].terms]
                self.visited += 1 + len(self.gates[node].terms)
        self.diagram.hold(self.visited)  # so that windows cannot walk the same gates for ever
        for node in sorted(inside):
            edges[node] = gate_edge(self.diagram, edges, self.gates[node])
        return edges

    def merge(self, twin: Json) -> None:
        """A gate that equals an earlier literal becomes a copy of it, which changes no value."""
        node, earlier = twin["node"], twin["equals"]
        need(earlier < 2 * node, "a twin does not follow what it equals")
        edges = self.window(twin["leaves"], [2 * node, earlier])
        need(edges[node] == literal_edge(edges, earlier), "two twins differ")
        self.gates[node] = StoredGate("and", [(earlier, 1)], 1)

    def confirm(self, step: Json) -> None:
        addends, total, carry = step["of"], step["sum"], step["carry"]
        need(len(addends) in (2, 3), "an adder does not add two or three literals")
        edges = self.window(step["leaves"], [*addends, total, carry])
        terms = [(literal, 1) for literal in addends]
        odd = gate_edge(self.diagram, edges, StoredGate("xor", terms, 0))
        need(literal_edge(edges, total) == odd, "an adder's sum is wrong")
        two = gate_edge(self.diagram, edges, StoredGate("atleast", terms, 2))
        need(literal_edge(edges, carry) == two, "an adder's carry is wrong")

    def prove(self, weights: Sequence[int], bias: int, output: int) -> bool:
        """Whether the adders show that `output` is true just where w·x + b ≥ 0."""
        lowest = bias + sum(weight for weight in weights if weight < 0)
        highest = bias + sum(weight for weight in weights if weight > 0)
        for twin in self.twins:
            self.merge(twin)
        # The score is the bias plus the weights of the true literals.
        score = Counter({2 * node: weight for node, weight in enumerate(weights, 1)})
        for step in self.steps:
            self.confirm(step)
            times = score[step["of"][0]]
            for literal in step["of"]:
                score[literal] -= times
            score[step["sum"]] += times
            score[step["carry"]] += 2 * times
            need_room(len(score), score[step["carry"]].bit_length())
        terms = []
        for literal, weight in score.items():
            if weight > 0:
                terms.append((literal, weight))
            elif weight < 0:  # w·x = w + |w|·(1 − x)
                terms.append((literal ^ 1, -weight))
                bias += weight
        edges = self.window(self.last_leaves, [output, *(literal for literal, _ in terms)])

        def reaches(value: int) -> int:
            return gate_edge(
                self.diagram, edges, StoredGate("atleast", terms, max(value - bias, 0))
            )

        # Leaves that give a score which no row has do not count: a counter may overflow there.
        possible = run_task(self.diagram.ite(reaches(highest + 1), 0, reaches(lowest)))
        fires = reaches(0)
        wrong = run_task(self.diagram.ite(literal_edge(edges, output), fires ^ 1, fires))
        return bool(run_task(self.diagram.ite(possible, wrong, 0)) == 0)


# The circuit itself.


CIRCUIT = Record({"kind": TEXT, "gates": GATES, "output": NATURAL, "care": NATURAL})


class StoredCircuit:
    grain = 1
    radii: None = None
    core_radii: None = None

    def __init__(
        self, stored: Json, n: int, order: Sequence[int], tick: Tick, adders: Json | None = None
    ) -> None:
        self.n, self.tick, self.adders = n, tick, adders
        need(all(0 <= j < n for j in order), "the order names an input that does not exist")
        self.order = list(dict.fromkeys([*order, *range(n)]))
        self.gates: list[StoredGate] = []
        for node, gate in enumerate(stored["gates"], n + 1):
            tick()
            self.gates.append(read_gate(gate, node))
        self.output: int = stored["output"]
        self.care: int = stored["care"]
        need(self.output >> 1 <= n + len(self.gates), "the output is no node")
        need(self.care >> 1 <= n + len(self.gates), "the care is no node")

    def count(self, x: Row, y: int) -> int:
        if not BITS.issuperset(x):
            return 0
        true = [False, True]  # of each literal
        for value in x:
            true += [value == 1, value == 0]
        for kind, terms, quota in self.gates:
            total = sum(weight for literal, weight in terms if true[literal])
            on = total % 2 == 1 if kind == "xor" else total >= quota
            true += [on, not on]
        return int(true[self.care] and true[self.output] == y)

    def own_unit(self, output: int) -> tuple[list[int], int] | None:
        """The weights and bias of a literal that is an input, or one vote over the inputs."""
        node = output >> 1
        gate = (
            self.gates[node - self.n - 1]
            if node > self.n
            else StoredGate("and", [(2 * node, 1)], 1)
        )
        if gate.kind == "xor" or any(literal >> 1 > self.n for literal, _ in gate.terms):
            return None
        by_node, bias = [0] * (self.n + 1), -gate.quota
        for literal, weight in gate.terms:
            if literal & 1:  # w·(1 − x) = w − w·x
                by_node[literal >> 1] -= weight
                bias += weight
            else:
                by_node[literal >> 1] += weight
        weights = by_node[1:]
        if output & 1:  # an integer s is below 0 just when −s − 1 ≥ 0
            return [-weight for weight in weights], -bias - 1
        return weights, bias

    def joins(self, units: Sequence[Unit], negated: int, strict: bool) -> bool:
        """Whether it is written as the AND of these very units; or if `negated`, as their OR."""
        node = self.output >> 1
        if node <= self.n or self.output & 1 != negated:
            return False
        kind, terms, _ = self.gates[node - self.n - 1]
        if kind != "and" or len(terms) != len(units):
            return False
        pairs = zip(terms, units, strict=True)
        return all(self.own_unit(k ^ negated) == whole_unit(u, strict) for (k, _), u in pairs)

    def shared_levels(self, weights: Sequence[Hashable]) -> list[int]:
        """A level for each input, such that the diagram still has every output with every score.

        Of inputs with the same weights and the same wiring, only the count that is on matters.
        Blocks of 1, 2, 4, … of them and the rest make up every count, so a block shares a level.
        """
        wiring: defaultdict[int, list[tuple[int, int, int]]] = defaultdict(list)
        uses = [[(self.output, 1)], [(self.care, 1)], *(gate.terms for gate in self.gates)]
        for place, terms in enumerate(uses):
            for literal, weight in terms:
                if literal >> 1 <= self.n:
                    wiring[literal >> 1].append((place, literal & 1, weight))
        counts: Counter[object] = Counter()
        first_level: dict[object, int] = {}  # of each block
        levels = [0] * self.n
        for level, j in enumerate(self.order):
            kind = weights[j], *wiring[j + 1]
            counts[kind] += 1
            levels[j] = first_level.setdefault((kind, counts[kind].bit_length()), level)
        return levels

    def rows(self, diagram: DecisionDiagram, levels: Sequence[int]) -> tuple[int, int]:
        """The edges of the true rows and of the false rows."""
        edges = {0: 0}
        for node, level in enumerate(levels, 1):
            edges[node] = diagram.node(level, 0, 1)
        for node, gate in enumerate(self.gates, self.n + 1):
            edges[node] = gate_edge(diagram, edges, gate)
        output, care = literal_edge(edges, self.output), literal_edge(edges, self.care)
        return run_task(diagram.ite(care, output, 0)), run_task(diagram.ite(care, output ^ 1, 0))

    def separated(self, unit: Unit, strict: bool) -> bool:
        """The lowest true row must score 0 or more, and the highest false row less."""
        weights, bias = whole_unit(unit, strict)
        if self.own_unit(self.output) == (weights, bias):
            return True
        if self.adders is not None:
            adders = Adders(self.adders, self.n, self.gates, self.tick)
            if adders.prove(weights, bias, self.output):
                return True
        diagram = DecisionDiagram(self.n, self.tick)
        levels, ordered = self.shared_levels(weights), [0] * self.n
        true, false = self.rows(diagram, levels)
        for level, weight in zip(levels, weights, strict=True):
            ordered[level] += weight
        lowest = diagram.least(true, ordered)
        if lowest is not None and lowest + bias < 0:
            return False
        minus_highest = diagram.least(false, [-weight for weight in ordered])
        return minus_highest is None or bias - minus_highest < 0

    def sample(self) -> StoredSample:
        raise TooLarge("a circuit has too many rows to list")

    def __str__(self) -> str:
        return f"a circuit of {len(self.gates)} gates"


# ---- functions.py --------------------------------------------------------------------------------
# The stored function, which is all that the checker takes on trust. Each kind offers:
#
# n                         the number of inputs
# count(x, y)               how often the row x, of n numbers, occurs with the output y
# separated(unit, strict)   whether the unit, of n weights, agrees with every defined row
# sample()                  the defined rows as a StoredSample, unless they are too many
# grain                     integer weights and bias give scores that are multiples of this
# radii                     how far the values may be off, or None where they are exact
# core_radii                the same if the answer says `within_tolerance`, and otherwise None
# tick                      the caller's tick

# A truth table. Bit k of each number is row k, and the first input is the highest bit of k.


MAX_TABLE_INPUTS = 26  # a set of rows then takes 8 MB
MAX_LISTED_ROWS = 1 << 20  # listed, a row takes a number for each input, not one bit
HEXADECIMAL = re.compile("[0-9a-f]+")


def row_set(value: Any) -> int:
    """Hexadecimal text in a file. Within one process the number itself saves converting twice."""
    if type(value) is int and value >= 0:
        return value
    if type(value) is not str or not HEXADECIMAL.fullmatch(value):
        raise CertificateError(f"{shown(value)} is not a set of rows in hexadecimal")
    return int(value, 16)


TABLE = Record({"kind": TEXT, "true": Value(row_set), "dont_care": Value(row_set)})


class StoredTable:
    grain = 1
    radii: None = None
    core_radii: None = None

    def __init__(self, stored: Json, n: int, tick: Tick) -> None:
        true, free = stored["true"], stored["dont_care"]
        if n > MAX_TABLE_INPUTS:
            raise TooLarge(f"the table has over {MAX_TABLE_INPUTS} inputs")
        need(max(true.bit_length(), free.bit_length()) <= 1 << n, "the table has too many rows")
        need(not true & free, "a row is both true and a don't-care")
        self.n, self.tick = n, tick
        self.true: int = true
        self.free: int = free

    def count(self, x: Row, y: int) -> int:
        k = 0
        for value in x:
            if value == 1:
                k = 2 * k + 1
            elif value == 0:
                k = 2 * k
            else:
                return 0
        row = 1 << k
        output = 1 if self.true & row else 0
        return int(output == y and not self.free & row)

    def separated(self, unit: Unit, strict: bool) -> bool:
        weights, bias = whole_unit(unit, strict)
        return (firing_rows(weights, bias) | self.free) == (self.true | self.free)

    def bits(self, rows: int) -> str:
        """A set of rows as a 0 or 1 for each row, in order."""
        return f"{rows:0{1 << self.n}b}"[::-1]

    def sample(self) -> StoredSample:
        if (1 << self.n) - self.free.bit_count() > MAX_LISTED_ROWS:
            raise TooLarge("the table has too many rows to list")
        defined = [found.start() for found in re.finditer("0", self.bits(self.free))]
        columns = []
        for shift in reversed(range(self.n)):
            self.tick()
            columns.append(bytes(k >> shift & 1 for k in defined))
        true = self.bits(self.true)
        return StoredSample(columns, [1] * self.n, bytes(int(true[k]) for k in defined), self.tick)

    def __str__(self) -> str:
        if self.n <= 6:
            rows = zip(self.bits(self.true), self.bits(self.free), strict=True)
            return "the column " + "".join("-" if free == "1" else y for y, free in rows)
        true, free = self.true.bit_count(), self.free.bit_count()
        false = (1 << self.n) - true - free
        return f"a table of {true} true, {false} false and {free} don't-care rows"


def firing_rows(weights: Sequence[int], bias: int) -> int:
    """The set of rows that score 0 or more, by meeting in the middle.

    The sums of the last inputs are sorted once. For each setting of the first inputs, the rows that
    fire are then those from some place in that order onwards.
    """
    n = len(weights)
    split = max(0, min(n // 2, n - 3))  # three inputs or more are left, to fill whole bytes
    need_room(2 << (n - split), sum(map(abs, weights)).bit_length())
    needed = subset_sums([-weight for weight in weights[:split]], -bias)
    last = subset_sums(weights[split:])
    size = max(1, len(last) // 8)
    highest = [bytes(size)]  # highest[i] is the set of the i settings with the highest sums
    settings = 0
    for k in sorted(range(len(last)), key=last.__getitem__, reverse=True):
        settings |= 1 << k
        highest.append(settings.to_bytes(size, "little"))
    last.sort()
    highest.reverse()
    blocks = [highest[bisect_left(last, least)] for least in needed]
    return int.from_bytes(b"".join(blocks), "little")


def subset_sums(weights: Sequence[int], start: int = 0) -> list[int]:
    """`start` plus the weighted sum of each row, in order."""
    sums = [start]
    for weight in reversed(weights):
        sums += [total + weight for total in sums]
    return sums


# Any of the three kinds.


Function = StoredTable | StoredSample | StoredCircuit

FUNCTION = ByKind({"table": TABLE, "sample": SAMPLE, "circuit": CIRCUIT})
HINTS = {"order": INTEGERS, "adders": ADDERS}  # how to check a circuit; none is taken on trust


def read_function(answer: Json, tick: Tick) -> Function:
    """The function of an answer that has been read through its schema."""
    stored, n = answer["function"], len(answer["inputs"])
    need(len(set(answer["inputs"])) == n, "two inputs have the same name")
    if stored["kind"] == "table":
        return StoredTable(stored, n, tick)
    if stored["kind"] == "sample":
        return read_sample(stored, n, tick, answer.get("within_tolerance", False))
    return StoredCircuit(stored, n, answer.get("order", ()), tick, answer.get("adders"))


# Rows that an answer moves within their tolerance, under its key `moved`.
#
# Whatever is right for all values within the tolerance is right on such a row. So a proof that
# nothing of some kind is right may use these rows beside the stored ones, and needs no radii then.


MOVED = ListOf(Record({"row": NATURAL, "x": NUMBERS}))


def with_moved_rows(function: Function, answer: Json) -> Function:
    """The rows that the answer's proofs may use. Each moved row has the label of its own."""
    if "moved" not in answer:
        return function
    if function.core_radii is None:
        raise CertificateError("it moves rows, but does not say that it needs the tolerance")
    radii, places = function.core_radii, [row["row"] for row in answer["moved"]]
    need(all(k < len(function.labels) for k in places), "a moved row is past the end of the data")
    need(all(len(row["x"]) == function.n for row in answer["moved"]), "a moved row lacks an input")
    columns, scales, words = [], [], 0
    for j, (column, scale) in enumerate(zip(function.columns, function.scales, strict=True)):
        values = [row["x"][j] for row in answer["moved"]]
        for k, value in zip(places, values, strict=True):
            function.tick()
            within = abs(value * scale - column[k]) * radii.denominator <= radii.of(j, column[k])
            need(within, "a row is moved further than its tolerance")
        finer = common_multiple([scale, *(value.denominator for value in values)])
        words += (len(column) + len(values)) * (1 + finer.bit_length() // 64)
        need_room(words, 64)
        factor = finer // scale
        columns.append([*(v * factor for v in column), *(int(v * finer) for v in values)])
        scales.append(finer)
    labels = function.labels + bytes(function.labels[k] for k in places)
    return StoredSample(columns, scales, labels, function.tick)


# ---- answers.py ----------------------------------------------------------------------------------
# Checking one answer: its schema, then its function, then the rule of its question.
#
# Each question registers its rule here, with `rule`. A rule raises `CertificateError` at the first
# fault, and otherwise gives the claims that the answer makes, each with what it rests on.

# An answer may state more than it proves. Such a claim is "solver" if a solver vouched for it, and
# otherwise "unproved". "not checked" is for how the answer came about, on which no conclusion
# rests.
Assurance = Literal["checked", "solver", "unproved", "not checked"]

GE = "convention ge: a unit fires at a score of 0 or more"
GT = "convention gt: a unit fires at a score above 0"
STRICT = "convention strict: true rows score above 0, and false rows below"
FIRING = {"ge": GE, "gt": GT, "strict": STRICT}
NO_BIAS = "no bias: the bias of every unit is 0"


@dataclass(frozen=True, slots=True)
class Claim:
    assurance: Assurance
    text: str  # it names the keys of the answer that it speaks of

    @property
    def checked(self) -> bool:
        return self.assurance == "checked"

    def assuming(self, *assumptions: str) -> "Claim":
        """The claim with the settings that it depends on, so that it is true when quoted alone."""
        listed = "; ".join(assumptions)
        return Claim(self.assurance, f"{self.text} ({listed})") if listed else self

    def __str__(self) -> str:
        if self.assurance == "solver":
            return f"NOT checked: {self.text}, on the solver's word"
        return f"{'checked' if self.checked else 'NOT checked'}: {self.text}"


class Units(NamedTuple):
    """The units that an answer speaks of: whose rows may score 0, and whether the bias is free."""

    convention: str
    bias: bool = True

    def least(self, y: int) -> int:
        """1 if a row with this output must keep off the boundary, and else 0."""
        return int(self.convention != ("ge" if y else "gt"))

    @property
    def readings(self) -> tuple[bool, ...]:
        """A separator is right whether it fires above 0 (True) or from 0 on (False), as listed."""
        return (False, True) if self.convention == "strict" else (self.convention == "gt",)

    @property
    def assumptions(self) -> tuple[str, ...]:
        firing = FIRING[self.convention]
        return (firing,) if self.bias else (firing, NO_BIAS)


def all_proved(claims: Iterable[Claim]) -> bool:
    """Whether an answer with these claims may be called accepted."""
    return all(claim.assurance in ("checked", "not checked") for claim in claims)


def claims_report(subject: str, claims: list[Claim]) -> str:
    word = "accepted" if all_proved(claims) else "proved only in part"
    return "\n  ".join([f"{word}: {subject}", *map(str, claims)])


def bound_claims(what: str, found: int, stated: int, proved: int, *assumptions: str) -> list[Claim]:
    """The claim that `what`, of which the answer has `found`, cannot go below `stated`."""
    need(stated <= found, "the lower bound is above the answer")
    if stated == 0:
        return []
    assurance: Assurance = "checked" if stated <= proved else "solver"
    return [Claim(assurance, f"{what}: no fewer than {shown(stated)}").assuming(*assumptions)]


FORMAT = 1  # it stays, since new keys are optional

# A unit fires at a score of 0 or more ("ge"), or strictly above 0 ("gt").
ALWAYS: dict[str, Shape] = {
    "format": INTEGER,
    "question": TEXT,
    "inputs": TEXTS,
    "convention": OneOf("ge", "gt"),
    "function": FUNCTION,
}
SOMETIMES: dict[str, Shape] = {"assurance": TEXT, "within_tolerance": FLAG, **HINTS, **DESCRIPTIONS}
# The further keys of a question that is also about `strict` units, or about units with no bias.
ANY_CONVENTION: dict[str, Shape] = {"convention": OneOf("ge", "gt", "strict")}
BIAS_OPTION: dict[str, Shape] = {"no_bias": FLAG}

# From the function, the answer as its schema read it, and the units that it means, to the claims.
RuleCheck = TypeVar("RuleCheck", bound=Callable[[Any, Json, Units], list[Claim]])


class Rule(NamedTuple):
    schema: Record
    subject: Callable[[Json, Tick], Any]
    check: Callable[[Any, Json, Units], list[Claim]]


RULES: dict[str, Rule] = {}


def rule(
    question: str,
    required: Mapping[str, Shape],
    optional: Mapping[str, Shape],
    subject: Callable[[Json, Tick], Any] = read_function,
) -> Callable[[RuleCheck], RuleCheck]:
    """Register the rule of a question, with the keys that its answers add to the common ones.

    A question about something other than a two-class function gives its own shape for `function`,
    and a `subject` that builds it. `str` of the subject describes it.
    """

    def register(check: RuleCheck) -> RuleCheck:
        if question in RULES:
            raise RuntimeError(f"{question} has two rules")
        schema = Record({**ALWAYS, **required}, {**SOMETIMES, **optional})
        RULES[question] = Rule(schema, subject, check)
        return check

    return register


def rule_for(answer: Any) -> Rule:
    if not isinstance(answer, dict):
        raise CertificateError(f"{shown(answer)} is not an answer")
    stated, question = answer.get("format"), answer.get("question")
    if type(stated) is not int or stated != FORMAT:
        raise CertificateError(f"the format {shown(stated)} is unknown")
    if not isinstance(question, str) or question not in RULES:
        raise CertificateError(f"the question {shown(question)} is unknown")
    return RULES[question]


def check(answer: Any, tick: Tick = no_limit) -> list[Claim]:
    """The claims that an answer makes. Raises CertificateError unless its proofs hold.

    >>> function = {"kind": "table", "true": "8", "dont_care": "0"}
    >>> answer = {"format": 1, "question": "check", "inputs": ["a", "b"], "convention": "ge"}
    >>> answer |= {"function": function, "verdict": "separable", "weights": [1, 1], "bias": -2}
    >>> (claim,) = check(answer)
    >>> claim.assurance, claim.text.partition(" (")[0]
    ('checked', 'separable: the weights and bias agree with every defined row')
    """
    schema, subject, check_claims = rule_for(answer)
    need(answer.get("verdict") != "unknown", "the verdict is unknown, which proves nothing")
    try:
        answer = schema.read(answer, tick)
        if answer.get("within_tolerance"):
            need("tolerance" in answer["function"], "it needs a tolerance that the function lacks")
        units = Units(answer["convention"], not answer.get("no_bias"))
        claims = check_claims(subject(answer, tick), answer, units)
    except MemoryError:
        raise TooLarge("the memory ran out") from None
    # An answer may promise less than it proves, and never more.
    stated = answer.get("assurance", "solver")
    if stated != "solver":
        need(stated == "checked", "the assurance is neither checked nor solver")
        for claim in claims:
            need(claim.assurance != "solver", "it says checked, but its bound is not proved")
    return claims


def describe(answer: Json) -> str:
    """The stored function in words. Its name is left out, as nothing vouches for that."""
    schema, subject, _ = rule_for(answer)
    answer = schema.read(answer, no_limit)
    names = [ascii(name) for name in answer["inputs"]]
    if len(names) > 12:
        names = [*names[:3], f"... {len(names)} in all"]
    return f"{subject(answer, no_limit)}, over the inputs ({', '.join(names)})"


# ---- verdicts.py ---------------------------------------------------------------------------------
# The two certificates of a verdict: a separator, and a core.
#
# Farkas' lemma. A core is a set of rows with positive multipliers whose true side and false side
# balance, in count and in every input. Any unit gives the two sides the same total score, yet a
# separator would put one above the other. So a function with a core has no separator.
#
# Motzkin's transposition theorem. With no bias the count does not matter, so the sides need balance
# only in every input. One of the rows must then be barred from the boundary, or all could lie on
# it.

VERDICT = OneOf("separable", "not-separable")
# A row is named by its inputs `x`, or by its position `row` in the stored data, or by both.
ROW_NAMES: dict[str, Shape] = {"x": NUMBERS, "row": NATURAL, "line": COUNT}
CORE = ListOf(Record({"y": INTEGER, "multiplier": INTEGER}, ROW_NAMES))
WHOLE_UNIT: dict[str, Shape] = {"weights": INTEGERS, "bias": INTEGER}
ANY_UNIT: dict[str, Shape] = {"weights": NUMBERS, "bias": NUMBER}
EVIDENCE: dict[str, Shape] = {**WHOLE_UNIT, "core": CORE}

WITH_BIAS = Units("ge")  # a core that balances in count serves every convention
WHOLE_BOXES = "where a row is right only if it is right for all such values"
SEPARABLE = Claim("checked", "separable: the weights and bias agree with every defined row")
SEPARABLE_BY = {
    units: SEPARABLE.assuming(*units.assumptions)
    for units in (Units(name, bias) for name in FIRING for bias in (True, False))
}
NOT_SEPARABLE = Claim(
    "checked", "not separable: the rows of the core belong to the function and balance"
)


def read_unit(holder: Json, n: int) -> Unit:
    need("weights" in holder and "bias" in holder, "the weights or the bias are missing")
    if len(holder["weights"]) != n:
        raise CertificateError(f"a unit has {len(holder['weights'])} weights, where {n} are needed")
    return holder["weights"], holder["bias"]


def occurrences(function: Function, x: Row, y: int) -> int:
    """How often the function has the row x with the output y, which must be once or more."""
    function.tick()
    count = function.count(x, y) if len(x) == function.n else 0
    if count == 0:
        raise CertificateError(f"the function has no row {shown(x)} with output {shown(y)}")
    return count


def data_with_rows(function: Function, rows: Sequence[Json]) -> StoredSample:
    """The data, once it is seen to have each of these rows at the position that the row gives."""
    if not isinstance(function, StoredSample):
        raise CertificateError("only a row of data has a position")
    for row in rows:
        function.tick()
        k = row["row"]
        need(k < len(function.labels), "a row's position is past the end of the data")
        need(function.labels[k] == row["y"], "the row at that position has the other output")
        if "x" in row:
            need(tuple(row["x"]) == function.row(k), "x is not the row at that position")
    return function


def named_point(function: Function, row: Json) -> Row:
    """The inputs of a row, once the function is seen to have it with the output `y`."""
    if "row" in row:
        return data_with_rows(function, [row]).row(row["row"])
    need("x" in row, "a row has neither inputs nor a position")
    occurrences(function, row["x"], row["y"])
    x: Row = row["x"]
    return x


def named_points(function: Function, rows: Sequence[Json]) -> list[Row]:
    """The inputs of each row. A position is a few bytes, yet may stand for many long numbers."""
    need_room(len(rows) * function.n, 64)
    points, words = [], 0
    for row in rows:
        point = named_point(function, row)
        points.append(point)
        if "x" not in row:
            words += sum(v.numerator.bit_length() + v.denominator.bit_length() for v in point) // 64
            need_room(words, 64)
    return points


def signed_multipliers(rows: Sequence[Json]) -> list[int]:
    """The rows' multipliers, with a minus sign on the false rows."""
    signed = []
    for row in rows:
        multiplier = row["multiplier"]
        if multiplier <= 0:
            raise CertificateError("a multiplier is not positive")
        signed.append(multiplier if row["y"] == 1 else -multiplier)
    return signed


def signed_totals(points: Sequence[Row], signed: Sequence[int], tick: Tick) -> Iterator[Any]:
    """For each input, the points' values times their signed multipliers, added up."""
    return (dot(signed, column, tick) for column in zip(*points, strict=True))


def separates(function: Function, unit: Unit, units: Units) -> bool:
    need(units.bias or unit[1] == 0, "a unit has a bias, but the answer says no bias")
    return all(function.separated(unit, strict) for strict in units.readings)


def need_contradiction(signed: Sequence[int], units: Units, what: str) -> None:
    """Rows with these signed multipliers rule out every unit, if they balance in the inputs."""
    if units.bias:
        need(sum(signed) == 0, f"{what} does not balance in count")
    else:
        need(any(units.least(m > 0) for m in signed), f"all rows of {what} may lie on the boundary")


def check_core(function: Function, core: Sequence[Json], units: Units = WITH_BIAS) -> None:
    need(core, "the core is empty")
    signed = signed_multipliers(core)
    if all("row" in row for row in core):
        balanced = data_with_rows(function, core).balances([row["row"] for row in core], signed)
    else:
        balanced = points_balance(function, named_points(function, core), signed)
    need_contradiction(signed, units, "the core")
    need(balanced, "the core does not balance in an input")


def points_balance(function: Function, points: Sequence[Row], signed: Sequence[int]) -> bool:
    """Whether rows of the function times their signed multipliers add up to 0 in every input."""
    totals = signed_totals(points, signed, function.tick)
    if function.core_radii is None:
        return not any(totals)
    for j, (total, scale) in enumerate(zip(totals, function.scales, strict=True)):
        terms = ((m, point[j] * scale) for m, point in zip(signed, points, strict=True))
        if total and not function.core_radii.cover(j, total * scale, terms):
            return False
    return True


def for_all_values(claim: Claim, function: Function) -> Claim:
    """A claim that something is right on every row, which holds on their boxes too."""
    if function.radii is None:
        return claim
    return Claim(claim.assurance, f"{claim.text}, for all values within {function.tolerance}")


def assuming_tolerance(claim: Claim, function: Function) -> Claim:
    """A claim that rests on cores, which may need the radii to balance.

    A proof may move one row in several ways, so it speaks of whole boxes, not of one nearby table.
    """
    if function.core_radii is None:
        return claim
    return Claim(claim.assurance, f"{claim.text}, within {function.tolerance}, {WHOLE_BOXES}")


def check_verdict(function: Function, evidence: Json, units: Units) -> Claim:
    """Check the separator or the core that the verdict calls for."""
    if evidence["verdict"] == "separable":
        unit = read_unit(evidence, function.n)
        need(separates(function, unit, units), "the weights get a row wrong")
        return for_all_values(SEPARABLE_BY[units], function)
    need("core" in evidence, "the core is missing")
    check_core(function, evidence["core"], units)
    claim = assuming_tolerance(NOT_SEPARABLE, function)
    return claim if units.bias else claim.assuming(*units.assumptions)


def refuse_stray_unit(evidence: Json) -> None:
    """Weights that no check looks at must not pass for checked ones."""
    if evidence.get("verdict") != "separable" and ("weights" in evidence or "bias" in evidence):
        raise CertificateError("it has weights or a bias, but the verdict is not separable")


def refuse_stray_core(evidence: Json) -> None:
    if evidence.get("verdict") != "not-separable" and "core" in evidence:
        raise CertificateError("it has a core, but the verdict calls for none")


# Rows that a long proof lists once, and then names by their positions in that list.
#
# A core over listed rows is a set of them with signed multipliers under which they sum to zero, in
# count and in every input. By Farkas' lemma no unit fires on all its rows of one sign and on none
# of the other, whatever their labels are. If the sums are zero only within the rows' radii, that
# holds of units that keep their output over each row's box.


Point = tuple[int, ...]

LABELLED_ROWS = ListOf(Record({"x": NUMBERS, "y": BIT}, {"line": COUNT}))
LISTED_CORE: dict[str, Shape] = {"rows": INTEGERS, "multipliers": INTEGERS}


class ListedRows:
    """Different rows of a function, with their labels and how often each occurs.

    In `points` each input is scaled to integers, and one that never varies is left out. Units can
    make up for both, so they cut the points in just the ways in which they cut the rows. `radii`
    has the same scales, and is empty unless the answer needs the tolerance. With no `bias`, every
    input stays.
    """

    def __init__(self, function: Function, rows: Sequence[Json], bias: bool = True) -> None:
        self.counts = [occurrences(function, row["x"], row["y"]) for row in rows]
        self.labels: list[int] = [row["y"] for row in rows]
        columns, reaches = [], []
        for j, column in enumerate(zip(*(row["x"] for row in rows), strict=True)):
            function.tick()
            if bias and len(set(column)) == 1:
                continue
            *whole, factor = cleared([*column, 1])
            columns.append(whole)
            if function.core_radii is not None:
                radii, scale = function.core_radii, function.scales[j]
                step = Fraction(factor, scale * radii.denominator)
                reaches.append([radii.of(j, value * scale) * step for value in column])
        self.radii: list[Row] = list(zip(*reaches, strict=True))
        self.points: list[Point] = [tuple(c[k] for c in columns) for k in range(len(rows))]
        different = set(zip(self.points, self.labels, strict=True))
        need(len(different) == len(rows), "a proof lists a row twice")

    def check_core(self, core: Json, tick: Tick, units: Units = WITH_BIAS) -> None:
        """No unit is right on all the rows of a core whose sides are their labels."""
        rows, multipliers = core["rows"], core["multipliers"]
        need_positions(rows, len(self.points), "row")
        radii = [self.radii[row] for row in rows] if self.radii else []
        check_balance([self.points[row] for row in rows], multipliers, tick, radii, units)
        for row, multiplier in zip(rows, multipliers, strict=True):
            need((multiplier > 0) == self.labels[row], "a core has a row on the wrong side")


def need_positions(positions: Sequence[int], count: int, what: str) -> None:
    if positions and not 0 <= min(positions) <= max(positions) < count:
        raise CertificateError(f"a proof names a {what} that it does not have")


def check_balance(
    points: Sequence[Point],
    multipliers: Sequence[int],
    tick: Tick,
    radii: Sequence[Row] = (),
    units: Units = WITH_BIAS,
) -> bool:
    """Whether it balances exactly. Otherwise it must within the `radii`, a row for each point."""
    need(len(multipliers) == len(points), "a core does not have a multiplier for each row")
    need(points and all(multipliers), "a core is empty, or has a multiplier of zero")
    need_room(len(multipliers), longest(multipliers))
    need_contradiction(multipliers, units, "a core of the proof")
    exact = True
    for j, total in enumerate(signed_totals(points, multipliers, tick)):
        if total:
            exact = False
            reach = sum(abs(m) * r[j] for m, r in zip(multipliers, radii, strict=False))
            need(abs(total) <= reach, "a core of the proof does not balance")
    return exact


# ---- branch_and_bound.py -------------------------------------------------------------------------
# Proofs that a region holds no integer solution of some inequalities, by branch and bound.
#
# A region is a box, with a least and a greatest value for each unknown, and perhaps a budget for
# the
# sum of absolute values. An integer is at most k or at least k + 1, so a split cuts the box in two
# and loses no integer point. In each box that is left, a sum of the inequalities with non-negative
# multipliers reads c·v ≥ t, while c·v stays below t all over the region. So no solution is there.
#
# There are two stored forms. `check --minimal` and `closest` store a tree, in which the splits
# above
# a leaf are inequalities that its sum may use. `design` stores a list of steps, in which the splits
# narrow the box: each is followed by the proof for its lower part, and then by that for its upper.

# Proofs as trees.

SPLIT = Record({"variable": NATURAL, "at": INTEGER, "below": SUBTREE, "above": SUBTREE})


class BranchCondition(NamedTuple):
    """sign·variable ≥ least."""

    variable: int
    sign: int
    least: int


class InequalitySum:
    """The inequality coefficients·unknowns ≥ least. It starts as 0 ≥ 0."""

    def __init__(self, unknowns: int) -> None:
        self.coefficients: list[Number] = [0] * unknowns
        self.least: Number = 0

    def add_rows(self, function: Function, rows: Sequence[Json], units: Units) -> None:
        """Add what rows ask of integer weights (unknowns 0 to n − 1) and bias (unknown n).

        A row that must keep off the boundary clears 0 by a grain at least.
        """
        signed, points = signed_multipliers(rows), named_points(function, rows)
        need_room(function.n, longest(signed))
        for j, total in enumerate(signed_totals(points, signed, function.tick)):
            self.coefficients[j] += total
        self.coefficients[function.n] += sum(signed)
        self.least += function.grain * sum(abs(m) for m in signed if units.least(m > 0))

    def add_cases(self, cases: Sequence[BranchCondition], multipliers: Sequence[int]) -> None:
        need(len(multipliers) == len(cases), "a leaf does not have a multiplier for each split")
        for case, multiplier in zip(cases, multipliers, strict=True):
            need(multiplier >= 0, "a split's multiplier is negative")
            self.coefficients[case.variable] += case.sign * multiplier
            self.least += case.least * multiplier


def leaves(
    proof: Json, unknowns: int, leaf: Record, tick: Tick
) -> Iterator[tuple[Json, list[BranchCondition]]]:
    """Each leaf of a proof, read through the shape `leaf`, with the cases that lead to it."""
    pending: list[tuple[Json, list[BranchCondition]]] = [(proof, [])]
    while pending:
        tick()
        node, cases = pending.pop()
        if "variable" not in node:
            yield leaf.read(node, tick), cases
            continue
        split = SPLIT.read(node, tick)
        variable, at = split["variable"], split["at"]
        need(variable < unknowns, "a split names no unknown")
        pending.append((split["below"], [*cases, BranchCondition(variable, -1, -at)]))
        pending.append((split["above"], [*cases, BranchCondition(variable, 1, at + 1)]))


# Proofs as lists of steps, over boxes.


Limit = Any  # an integer, or −inf or inf where there is none
Box = tuple[tuple[Limit, Limit], ...]
Premise = Sequence[int]  # (c₁, …, cₙ, t), which says c·v ≥ t

BOX_SPLIT = Record({"variable": NATURAL, "at": INTEGER})
BOX_LEAF = Record({"premises": INTEGERS, "multipliers": INTEGERS})


class ProofStep(Shape):
    def read(self, value: Any, tick: Tick) -> Any:
        is_split = isinstance(value, dict) and "variable" in value
        return (BOX_SPLIT if is_split else BOX_LEAF).read(value, tick)


BOX_PROOF = ListOf(ProofStep())


class Budget(NamedTuple):
    """The absolute values of the first `unknowns` add up to `total` at most."""

    unknowns: int
    total: int


NO_BUDGET = Budget(0, 0)


def narrowed(box: Box, variable: int, low: Limit, high: Limit) -> Box:
    """The part of the box where the variable lies from `low` to `high`."""
    own_low, own_high = box[variable]
    return (*box[:variable], (max(low, own_low), min(high, own_high)), *box[variable + 1 :])


def highest(coefficients: Sequence[int], box: Box, budget: Budget, tick: Tick = no_limit) -> Limit:
    """The greatest c·v in the region: −inf if that is empty, and inf if there is no greatest.

    Every unknown starts as near to 0 as the box allows, which spends the least of the budget. The
    rest goes to the largest coefficients first, since each step costs the same.
    """
    if any(starmap(gt, box)):
        return -inf
    if budget == NO_BUDGET and longest(coefficients) < 64:  # so that no product takes long
        ends = [limits[c > 0] if c else 0 for c, limits in zip(coefficients, box, strict=True)]
        return inf if float in map(type, ends) else dot(ends, coefficients, tick)
    starts = [min(max(0, low), high) for low, high in box]
    left = budget.total - sum(map(abs, starts[: budget.unknowns]))
    if left < 0:
        return -inf
    total: Limit = 0
    for j in sorted(range(len(box)), key=lambda j: abs(coefficients[j]), reverse=True):
        if coefficients[j] == 0:
            break
        tick()
        end = box[j][1] if coefficients[j] > 0 else box[j][0]
        steps: Limit = inf if abs(end) == inf else abs(end - starts[j])
        if j < budget.unknowns:
            steps = min(steps, left)
            left -= steps
        if steps == inf:
            return inf
        total += coefficients[j] * starts[j] + abs(coefficients[j]) * steps
    return total


def added_up(
    premises: Sequence[Premise], multipliers: Sequence[int], unknowns: int, tick: Tick = no_limit
) -> list[int]:
    """Their sum, which is a premise again."""
    if not premises:
        return [0] * (unknowns + 1)
    return list(signed_totals(premises, multipliers, tick))


class PremiseSums:
    """`added_up` for many leaves. Where the numbers are short, it adds all columns at once.

    A premise (p₀, p₁, …) is packed as the one integer Σ pⱼ·2⁶⁴ʲ, so a sum of packed premises is
    their sum, packed. If each entry of that is below 2⁶³ in size, adding 2⁶³ to each makes them
    the digits in base 2⁶⁴. Flipping each digit's top bit then gives the entry in two's complement.
    """

    def __init__(self, premises: Sequence[Premise], unknowns: int, tick: Tick) -> None:
        self.premises, self.unknowns, self.tick = premises, unknowns, tick
        self.digits = Struct(f"<{unknowns + 1}q")
        self.top_bits = int.from_bytes(b"\0\0\0\0\0\0\0\x80" * (unknowns + 1), "little")
        self.packed: dict[int, int] = {}
        self.longest = 0  # binary digits of an entry, in the premises met so far

    def of(self, chosen: Sequence[int], multipliers: Sequence[int]) -> Sequence[int]:
        """The multipliers must not be negative."""
        for k in set(chosen).difference(self.packed):
            self.tick()
            self.longest = max(self.longest, longest(self.premises[k]))
            self.packed[k] = self.pack(self.premises[k]) if self.longest < 64 else 0
        if self.longest + sum(multipliers).bit_length() >= 64:
            used = [self.premises[k] for k in chosen]
            return added_up(used, multipliers, self.unknowns, self.tick)
        total = sum(map(mul, multipliers, map(self.packed.__getitem__, chosen)))
        digits = (total + self.top_bits) ^ self.top_bits
        return self.digits.unpack(digits.to_bytes(self.digits.size, "little"))

    def pack(self, premise: Premise) -> int:
        digits = int.from_bytes(self.digits.pack(*premise), "little")
        return (digits ^ self.top_bits) - self.top_bits


def boxes_left(proof: Sequence[Json], box: Box, tick: Tick) -> Iterator[tuple[Json, Box]]:
    """Each leaf of a proof with its box. Together they hold every integer point of `box`."""
    pending = [box]
    for step in proof:
        tick()
        need(pending, "a proof goes on after its last case")
        box = pending.pop()
        if "variable" not in step:
            yield step, box
            continue
        variable, at = step["variable"], step["at"]
        need(variable < len(box), "a split names no unknown")
        need_room(len(pending) * len(box), 64)
        pending.append(narrowed(box, variable, at + 1, inf))
        pending.append(narrowed(box, variable, -inf, at))
    need(not pending, "a proof leaves a case open")


def lies_in_a_gap(box: Box, values: Sequence[int]) -> bool:
    """Whether the range of some weight holds none of these sorted values."""
    return any(bisect_left(values, low) >= bisect_right(values, high) for low, high in box[:-1])


def check_no_solution(
    proof: Sequence[Json],
    premises: Sequence[Premise],
    box: Box,
    budget: Budget,
    tick: Tick,
    apart_from: Collection[tuple[int, ...]] = (),
    values: Sequence[int] = (),
) -> None:
    """No integer point of the region meets all the premises, apart from the points listed.

    With `values`, which are sorted, every unknown but the last must be one of them.
    """
    sums = PremiseSums(premises, len(box), tick)
    for leaf, part in boxes_left(proof, box, tick):
        chosen, multipliers = leaf["premises"], leaf["multipliers"]
        need(len(multipliers) == len(chosen), "a leaf does not have a multiplier for each premise")
        need(len(set(chosen)) == len(chosen), "a leaf names a premise twice")
        named = not chosen or (min(chosen) >= 0 and max(chosen) < len(premises))
        need(named, "a leaf names no premise")
        need(min(multipliers, default=0) >= 0, "a premise's multiplier is negative")
        need_room(len(box), longest(multipliers))
        if apart_from:
            lows, highs = zip(*part, strict=True)
            if lows == highs and lows in apart_from:
                continue
        if values and lies_in_a_gap(part, values):
            continue
        *coefficients, least = sums.of(chosen, multipliers)
        need(highest(coefficients, part, budget, tick) < least, "a case is not ruled out")


# ---- hidden_units.py -----------------------------------------------------------------------------
# Proofs that a function needs more hidden units: by clauses, or for an AND or OR by colouring.
#
# The clauses must be satisfiable if a network with so many hidden units gets some rows right.
#
# Suppose that such a network exists; one with fewer units can be padded with idle ones. Negating a
# hidden unit negates its vote, the weight that the output gives it, so there is one with no
# negative
# vote. Write each hidden unit's values as a binary number, in which the last row is the highest
# digit. Of all those networks choose one whose first number is greatest, then its second, and so
# on.
#
# Each variable is a statement about the chosen network, and each method below says why its clauses
# are true of it. So if the clauses contradict each other, there is no such network.
#
# With `radii`, the networks in question are those whose units keep their outputs over each row's
# box.

# Proofs that clauses cannot all hold, by reverse unit propagation with hints, as in LRAT.
#
# A literal is a variable's number, or minus that number for its negation. A clause says that one of
# its literals is true. To derive a new clause, the lemma, suppose that all its literals are false.
# A known clause with one literal left then makes that literal true, and a known clause with none
# left is a contradiction. The lemma names the clauses to use, in order, so checking it needs no
# search.


Clause = Sequence[int]

LITERALS_PER_TICK = 100_000  # a shorter lemma is checked without a tick at each hint
LEMMAS = ListOf(Record({"clause": INTEGERS, "from": INTEGERS}))


def check_refutation(premises: Sequence[Clause], lemmas: Sequence[Json], tick: Tick) -> None:
    """The lemmas must end in the empty clause. Clauses are numbered from 0, premises first."""
    need(lemmas and not lemmas[-1]["clause"], "the lemmas do not end in a contradiction")
    known = list(premises)
    for lemma in lemmas:
        check_lemma(known, lemma["clause"], lemma["from"], tick)
        known.append(lemma["clause"])


def check_lemma(known: Sequence[Clause], lemma: Clause, hints: Sequence[int], tick: Tick) -> None:
    false = set(lemma)
    need(0 not in false, "a lemma has the literal 0")
    for hint in hints:
        if not 0 <= hint < len(known):
            raise CertificateError("a lemma cites a clause that does not come before it")
        if len(hints) * len(known[hint]) > LITERALS_PER_TICK:
            tick()
        left = [literal for literal in known[hint] if literal not in false]
        if not left:
            tick()
            return
        if len(left) > 1:
            raise CertificateError("a lemma cites a clause that forces nothing")
        false.add(-left[0])
    raise CertificateError("a lemma's clauses reach no contradiction")


# The clauses of a network.


# The checker builds the clauses itself, so a short proof could otherwise fill the memory.
MAX_REFUTED_UNITS = 12
MAX_CLAUSE_LITERALS = 10_000_000  # of all clauses together

STEP_ALONG = Record({"from": INTEGER, "to": INTEGER})  # from one row to another
NO_NETWORK = Record(
    {
        "units": POSITIVE,
        "rows": LABELLED_ROWS,
        "directions": ListOf(STEP_ALONG),
        "mirrors": ListOf(STEP_ALONG),
        "cores": ListOf(Record(LISTED_CORE, {"patterns": INTEGERS})),
        "lemmas": LEMMAS,
    },
    {"decided_by": OneOf("z3", "cadical")},
)


class NetworkClauses:
    """A pattern is a value for each hidden unit: bit j of the number is that of unit j."""

    def __init__(
        self,
        points: Sequence[Point],
        labels: Sequence[int],
        units: int,
        skip: bool,
        tick: Tick,
        radii: Sequence[Row] = (),
    ) -> None:
        if units > MAX_REFUTED_UNITS:
            raise TooLarge(f"a proof about over {MAX_REFUTED_UNITS} units has too many clauses")
        need(all(a < b for a, b in pairwise(points)), "the rows of a proof are not in rising order")
        self.points, self.labels, self.skip, self.tick = points, labels, skip, tick
        self.radii = radii
        self.position: dict[tuple[Number, ...], int] = {
            point: row for row, point in enumerate(points)
        }
        self.units, self.rows, self.patterns = range(units), range(len(points)), range(1 << units)
        self.output_rows = self.rows if skip else range(1)  # without skips, one stands for all
        self.variables = units * len(points) + len(self.patterns) * len(self.output_rows)
        self.clauses: list[Clause] = []
        self.literals = 0
        self.add_labels()
        self.add_votes()
        self.add_order()

    def fires(self, unit: int, row: int) -> int:
        """The variable "this hidden unit fires on this row"."""
        return 1 + unit * len(self.rows) + row

    def says(self, pattern: int, row: int) -> int:
        """The variable "the output would fire on this row if it saw this pattern"."""
        place = pattern * len(self.rows) + row if self.skip else pattern
        return 1 + len(self.units) * len(self.rows) + place

    def new_variable(self) -> int:
        self.variables += 1
        return self.variables

    def add_clause(self, *literals: int) -> None:
        self.tick()
        self.literals += len(literals)
        if self.literals > MAX_CLAUSE_LITERALS:
            raise TooLarge(f"a proof has clauses of over {MAX_CLAUSE_LITERALS:,} literals")
        self.clauses.append(tuple(dict.fromkeys(literals)))

    def add_labels(self) -> None:
        """The output is right on every row, and no vote is negative.

        So it fires on a pattern that has all the units of a true row, and not on a pattern that
        has only units of a false row.
        """
        for pattern in self.patterns:
            on = [unit for unit in self.units if pattern >> unit & 1]
            off = [unit for unit in self.units if not pattern >> unit & 1]
            for row in self.rows:
                if self.labels[row] == 1:
                    self.add_clause(self.says(pattern, row), *(self.fires(j, row) for j in off))
                else:
                    self.add_clause(-self.says(pattern, row), *(-self.fires(j, row) for j in on))

    def add_votes(self) -> None:
        """One more unit never turns the output off. Trading one for another is a fixed step."""
        for unit in self.units:
            for pattern in self.patterns_without(1 << unit):
                for row in self.output_rows:
                    self.add_clause(-self.says(pattern, row), self.says(pattern | 1 << unit, row))
        for i, j in combinations(self.units, 2):
            self.add_slope(
                (self.says(pattern | 1 << i, row), self.says(pattern | 1 << j, row))
                for pattern in self.patterns_without(1 << i | 1 << j)
                for row in self.output_rows
            )

    def patterns_without(self, units: int) -> list[int]:
        return [pattern for pattern in self.patterns if not pattern & units]

    def add_slope(self, steps: Iterable[tuple[int, int]]) -> None:
        """One unit's values before and after steps that all change its score by the same amount.

        The new variable says that this amount is not negative. Then no step turns the unit off,
        and otherwise none turns it on.
        """
        rising = self.new_variable()
        for before, after in steps:
            self.add_clause(-rising, -before, after)
            self.add_clause(rising, before, -after)

    def add_order(self) -> None:
        """No unit's number is below that of the next, or swapping them would give a better choice.

        Each new variable says that the two units agree on this row and on all later ones.
        """
        for unit, following in pairwise(self.units):
            unless_tied: list[int] = []
            for row in reversed(self.rows):
                high, low = self.fires(unit, row), self.fires(following, row)
                tied = self.new_variable()
                self.add_clause(*unless_tied, high, -low)
                self.add_clause(*unless_tied, high, tied)
                self.add_clause(*unless_tied, -low, tied)
                unless_tied = [-tied]

    def step_between(self, start: int, end: int) -> Point:
        need_positions([start, end], len(self.rows), "row")
        need(start < end, "a step does not lead to a later row")
        return tuple(map(sub, self.points[end], self.points[start]))

    def add_direction(self, start: int, end: int) -> None:
        """The step from one row to another changes a unit's score alike wherever it is taken."""
        step, pairs = self.step_between(start, end), []
        for row, point in enumerate(self.points):
            self.tick()
            if (after := self.position.get(tuple(map(add, point, step)))) is not None:
                pairs.append((row, after))
        for unit in self.units:
            self.add_slope((self.fires(unit, a), self.fires(unit, b)) for a, b in pairs)
        if self.skip:
            self.add_slope(
                (self.says(p, a), self.says(p, b)) for p in self.patterns for a, b in pairs
            )

    def reflected(self, start: int, end: int) -> list[int] | None:
        """Each row's image in the mirror that swaps these two; None if that is no symmetry."""
        normal = self.step_between(start, end)
        heights = [dot(normal, point, self.tick) for point in self.points]
        images = []
        for point, label, height in zip(self.points, self.labels, heights, strict=True):
            self.tick()
            way = Fraction(
                heights[start] + heights[end] - 2 * height, heights[end] - heights[start]
            )
            moved = tuple(x + way * d for x, d in zip(point, normal, strict=True))
            image = self.position.get(moved)
            if image is None or self.labels[image] != label:
                return None
            images.append(image)
        return images

    def add_mirror(self, start: int, end: int) -> None:
        """A reflection that keeps the rows and their labels turns networks into networks.

        The rows are in dictionary order, so each step from a row to its later image points the
        same way. If the first unit turned off along one, it would turn on along none, and its
        mirror image would have a greater number. That would be a better choice.
        """
        need(not self.radii, "a mirror need not keep the rows' tolerance")
        images = self.reflected(start, end)
        if images is None:
            raise CertificateError("a mirror is no symmetry of the rows")
        for row, image in enumerate(images):
            if row < image:
                self.add_clause(-self.fires(0, row), self.fires(0, image))

    def add_core(self, core: Json) -> None:
        """No unit tells the two sides of a core apart. With `patterns` it is about the output."""
        rows, multipliers = core["rows"], core["multipliers"]
        need_positions(rows, len(self.rows), "row")
        radii = [self.radii[row] for row in rows] if self.radii else []
        if "patterns" in core:
            radii = [(0,) * len(self.units) + tuple(radius) for radius in radii if self.skip]
            need(len(core["patterns"]) == len(rows), "a core does not have a pattern for each row")
            need_positions(core["patterns"], len(self.patterns), "pattern")
            need_room(sum(len(self.points[row]) for row in rows), 64)
            cases = list(zip(core["patterns"], rows, strict=True))
            points = [self.seen_by_output(pattern, row) for pattern, row in cases]
            values = [[self.says(pattern, row) for pattern, row in cases]]
        else:
            points = [self.points[row] for row in rows]
            values = [[self.fires(unit, row) for row in rows] for unit in self.units]
        if not check_balance(points, multipliers, self.tick, radii) and "patterns" in core:
            self.add_near_output_core(cases, multipliers)
            return
        for variables in values:
            sides = [v if m > 0 else -v for v, m in zip(variables, multipliers, strict=True)]
            self.add_clause(*sides)
            self.add_clause(*(-literal for literal in sides))

    def add_near_output_core(self, cases: list[tuple[int, int]], multipliers: list[int]) -> None:
        """Some row has another pattern. Only on a row's own must the output keep its value."""
        for (_, row), multiplier in zip(cases, multipliers, strict=True):
            need((multiplier > 0) == self.labels[row], "a core has a row on the wrong side")
        self.add_clause(
            *(
                -self.fires(unit, row) if pattern >> unit & 1 else self.fires(unit, row)
                for pattern, row in cases
                for unit in self.units
            )
        )

    def seen_by_output(self, pattern: int, row: int) -> Point:
        hidden = tuple(pattern >> unit & 1 for unit in self.units)
        return hidden + self.points[row] if self.skip else hidden


def check_no_network(function: Function, proof: Json, skip: bool) -> None:
    """No network with `units` hidden units, or with fewer, is right on the rows of the proof."""
    listed = ListedRows(function, proof["rows"])
    units, tick = proof["units"], function.tick
    built = NetworkClauses(listed.points, listed.labels, units, skip, tick, listed.radii)
    for step in proof["directions"]:
        built.add_direction(step["from"], step["to"])
    for step in proof["mirrors"]:
        built.add_mirror(step["from"], step["to"])
    for core in proof["cores"]:
        built.add_core(core)
    check_refutation(built.clauses, proof["lemmas"], function.tick)


# Proofs that so many units joined by AND, or by OR, cannot compute a function.
#
# Under AND every unit fires on every true row, and each false row is excluded by a unit that does
# not fire on it. Under OR the two classes swap. Colour each excluded row with a unit that excludes
# it. No unit is right on all the rows of a core, so a core's excluded rows, a conflict, never have
# one colour. A proof goes through the colourings by cases, and ends each case in a conflict.
#
# With a tolerance, the networks in question are those in which one unit excludes a row's whole box.


# The label of the rows on which a single unit settles the output.
EXCLUDED_LABEL = {"and": 0, "or": 1}

# A case is the position of the core that ends it, or null if it goes on in a later branch.
COLOUR_BRANCH = Record({"row": NATURAL, "cases": ListOf(OrNull(NATURAL))})
NO_COLOURING = Record(
    {
        "units": POSITIVE,
        "rows": LABELLED_ROWS,
        "cores": ListOf(Record(LISTED_CORE)),
        "branches": ListOf(COLOUR_BRANCH),
    }
)


def check_no_colouring(function: Function, proof: Json, excluded: int) -> None:
    """No `units` units, or fewer, exclude the rows of the proof. The branches come depth first.

    A branch has a case for each colour in use. While a colour is unused it has one case more, which
    stands for all the unused ones, since nothing tells those apart.
    """
    listed = ListedRows(function, proof["rows"])
    conflicts = []
    for core in proof["cores"]:
        listed.check_core(core, function.tick)
        conflicts.append({row for row in core["rows"] if listed.labels[row] == excluded})
    pending: list[tuple[frozenset[int], ...]] = [()]  # open cases, as the rows of each colour
    for branch in proof["branches"]:
        need(pending, "a branch belongs to no case")
        row, cases, colours = branch["row"], branch["cases"], pending.pop()
        need_positions([row], len(listed.points), "row")
        need(listed.labels[row] == excluded, "a branch is on a row that no unit has to exclude")
        choices = colours if len(colours) == proof["units"] else (*colours, frozenset())
        need(len(cases) == len(choices), "a branch does not have a case for each unit")
        need_room((len(pending) + cases.count(None)) * sum(map(len, colours)), 512)
        for colour in reversed(range(len(choices))):
            function.tick()
            members, core = choices[colour] | {row}, cases[colour]
            if core is None:
                pending.append((*colours[:colour], members, *colours[colour + 1 :]))
            else:
                need_positions([core], len(conflicts), "core")
                need(conflicts[core] <= members, "a case ends in a core that it does not have")
    need(not pending, "a case is left open")


# ---- networks.py ---------------------------------------------------------------------------------
# Whether a network of any depth computes a function, and with what margin.
#
# The network is scaled to integers. Then either its rows are visited, or each unit becomes
# a binary decision diagram. A ReLU is there a sum of step units, one for each value that it takes.

# Visiting the rows, a block at a time, in fixed-point arithmetic with a bounded error.
#
# A unit's values on a block are the digits, or lanes, of one long integer, so one multiplication
# serves all its rows. Exact values grow longer with each layer. So they are first cut short, with a
# bound on what that loses, and only the rows that come within the bound are worked out exactly.


BLOCK_INPUTS = 12  # the lanes of 2^12 rows fit the processor's cache
BLOCK_CELLS = 1 << 22  # a block has fewer rows where the first layer is very wide
SHORT_WEIGHT = 29  # bits; Python multiplies fastest by a number below 2^30
SHORT_VALUE = 31  # bits; with such weights, a sum then fits a lane of 8 bytes
ROWS_ONE_BY_ONE = 32  # past so many close rows, exact lanes for the whole block are quicker
THRESHOLDS = ("step", "sign")


class Neuron(NamedTuple):
    """A unit in integers. Its score is `scale` times that of the unit that was given."""

    weights: Sequence[int]
    bias: int
    activation: str
    scale: int


WholeLayers = Sequence[Sequence[Neuron]]


def activated(activation: str, score: int, least: int) -> int:
    """A step or sign unit fires at a score of `least` or more. No activation ever falls."""
    if activation in THRESHOLDS:
        return 1 if score >= least else 0 if activation == "step" else -1
    return max(score, 0) if activation == "relu" else score


def score_range(
    layers: WholeLayers, first: Sequence[tuple[int, int]], least: int, tick: Tick
) -> tuple[int, int] | None:
    """Interval arithmetic, from the ranges of the first layer's scores to that of the output's.

    None if a hidden step or sign unit has both outputs.
    """
    ranges = first
    for before, layer in pairwise(layers):
        middles, widths = [], []
        for neuron, ends in zip(before, ranges, strict=True):
            low, high = (activated(neuron.activation, end, least) for end in ends)
            if low != high and neuron.activation in THRESHOLDS:
                return None
            middles.append(high + low)
            widths.append(high - low)
        ranges = []
        for weights, bias, _, _ in layer:
            middle = dot(weights, middles, tick)
            width = dot(widths, map(abs, weights), tick) if any(widths) else 0
            ranges.append(((middle - width) // 2 + bias, (middle + width) // 2 + bias))
    return ranges[0]


class ScoredBlock(NamedTuple):
    """On row `start + i`, unit u of the first layer scores sums[u][i] + offsets[u]."""

    start: int
    sums: Sequence[Sequence[int]]
    offsets: Sequence[int]
    places: Sequence[int]  # each i whose row is defined
    signs: Sequence[int]  # for each of those, 1 if it is true and −1 if false


def table_blocks(table: StoredTable, first: Sequence[Neuron]) -> Iterator[ScoredBlock]:
    """The last inputs vary within a block, so all blocks share their sums."""
    inner = min(table.n, BLOCK_INPUTS, (BLOCK_CELLS // len(first)).bit_length())
    outer, size = table.n - inner, 1 << inner
    sums = [subset_sums(neuron.weights[outer:]) for neuron in first]
    true, free = table.bits(table.true), table.bits(table.free)
    for start in range(0, 1 << table.n, size):
        places = [i for i, mark in enumerate(free[start : start + size]) if mark == "0"]
        if places:
            x = [start >> shift & 1 for shift in reversed(range(inner, table.n))]
            offsets = [sum(compress(neuron.weights, x), neuron.bias) for neuron in first]
            signs = [1 if true[start + i] == "1" else -1 for i in places]
            yield ScoredBlock(start, sums, offsets, places, signs)


def data_blocks(data: StoredSample, first: Sequence[Neuron]) -> Iterator[ScoredBlock]:
    size = min(1 << BLOCK_INPUTS, 1 + BLOCK_CELLS // len(first))
    need_room(len(first) * min(len(data.labels), 1 << 15), 128)  # each stream holds its own block
    weights = [tuple(neuron.weights) for neuron in first]  # parallel units share their sums
    streams = {each: chain.from_iterable(data.sums(each)) for each in dict.fromkeys(weights)}
    offsets = [neuron.bias for neuron in first]
    for start in range(0, len(data.labels), size):
        signs = [2 * y - 1 for y in data.labels[start : start + size]]
        sums = {each: list(islice(stream, size)) for each, stream in streams.items()}
        yield ScoredBlock(
            start, [sums[each] for each in weights], offsets, range(len(signs)), signs
        )


class Estimate(NamedTuple):
    """A number of at most `size`. Times 2^shift, it is within `error` of the true one."""

    size: int
    shift: int
    error: int

    def shortened(self, bits: int) -> "Estimate":
        """After its last bits are dropped, from one number or from both terms of a sum."""
        cut = self.size.bit_length() - bits
        if cut <= 0:
            return self
        shift = self.shift + cut
        return Estimate((self.size >> cut) + 2, shift, self.error + (2 << shift))

    @property
    def slack(self) -> int:
        """Beyond this, the number has the sign of the true one, which is not 0."""
        return (self.error >> self.shift) + 1 if self.error or self.shift else 0


class LaneUnit(NamedTuple):
    weights: Sequence[int]
    bias: int
    activation: str
    score: Estimate
    value: Estimate  # its output


class FixedPoint:
    """The network in lanes: exactly, or with `short` weights and values."""

    def __init__(
        self, layers: WholeLayers, first: Sequence[Estimate], least: int, short: bool, tick: Tick
    ) -> None:
        self.least, self.short, self.tick = least, short, tick
        if short:
            first = [score.shortened(SHORT_VALUE - 1) for score in first]
        pairs = zip(layers[0], first, strict=True)
        self.layers = [[self.unit((), 0, neuron.activation, score) for neuron, score in pairs]]
        for layer in layers[1:]:
            seen = [unit.value for unit in self.layers[-1]]
            self.layers.append([self.rounded(neuron, seen) for neuron in layer])
        scores = [unit.score for layer in self.layers for unit in layer]
        self.output = scores[-1]
        # In bytes. A score, less any threshold that it is compared with, fills under half a lane.
        self.width = max(score.size + score.slack + 2 for score in scores).bit_length() // 8 + 1
        self.sums: Sequence[Sequence[int]] = ()
        self.packed_sums: list[int] = []

    def unit(self, weights: Sequence[int], bias: int, activation: str, score: Estimate) -> LaneUnit:
        value = score.shortened(SHORT_VALUE) if self.short else score
        if activation in THRESHOLDS:
            value = Estimate(1, 0, 0)
        return LaneUnit(weights, bias, activation, score, value)

    def rounded(self, neuron: Neuron, seen: Sequence[Estimate]) -> LaneUnit:
        """The bias is one more weight, on a value of 1."""
        seen, given = [*seen, Estimate(1, 0, 0)], [*neuron.weights, neuron.bias]
        sizes, shift = [value.size for value in seen], 0
        exact = [weight << value.shift for weight, value in zip(given, seen, strict=True)]
        if self.short:
            reach = dot(sizes, map(abs, exact), self.tick)
            shift = max(0, reach.bit_length() - SHORT_WEIGHT - max(sizes).bit_length())
        weights = [(weight + (1 << shift >> 1)) >> shift for weight in exact]
        lost = (abs(whole - (part << shift)) for whole, part in zip(exact, weights, strict=True))
        error = dot(sizes, lost, self.tick)
        error += dot([value.error for value in seen], map(abs, given), self.tick)
        score = Estimate(dot(sizes, map(abs, weights), self.tick), shift, error)
        need_room(len(given), (score.size + error).bit_length() + shift)
        return self.unit(weights[:-1], weights[-1], neuron.activation, score)

    def margins(self, block: ScoredBlock) -> tuple[list[int], bytes]:
        """Each defined row's score times its sign; or 0 if a hidden unit's output is in doubt.

        With them comes a byte for each row of the block, which is 1 for such a doubt.
        """
        count, width, top = len(block.sums[0]), self.width, 8 * self.width - 1
        need_room(count * max(map(len, self.layers)), 8 * width)
        ones = int.from_bytes((1).to_bytes(width, "little") * count, "little")
        half, halves = 1 << top, ones << top  # with a half added, no lane borrows from the next

        known: dict[tuple[int, int], int] = {}  # parallel units have the very same list of sums

        def packed(sums: Sequence[int], shift: int) -> int:
            self.tick()
            if (id(sums), shift) not in known:
                lanes = [((total >> shift) + half).to_bytes(width, "little") for total in sums]
                known[id(sums), shift] = int.from_bytes(b"".join(lanes), "little") - halves
            return known[id(sums), shift]

        def reaching(score: int, threshold: int) -> int:
            return (score + (half - threshold) * ones) >> top & ones

        shifts = [unit.score.shift for unit in self.layers[0]]
        if block.sums is not self.sums:
            self.sums, self.packed_sums = block.sums, list(map(packed, block.sums, shifts))
        terms = zip(self.packed_sums, block.offsets, shifts, strict=True)
        scores, doubts = [total + (offset >> shift) * ones for total, offset, shift in terms], 0
        for before, layer in pairwise(self.layers):
            values = []
            for unit, score in zip(before, scores, strict=True):
                self.tick()
                if unit.activation in THRESHOLDS:
                    slack = unit.score.slack
                    fires = reaching(score, slack + 1 if slack else self.least)
                    if slack:
                        doubts |= fires ^ reaching(score, -slack)
                    values.append(fires if unit.activation == "step" else 2 * fires - ones)
                    continue
                if cut := unit.value.shift - unit.score.shift:
                    kept = ones * ((2 * half >> cut) - 1)
                    score = ((score + halves) >> cut & kept) - (halves >> cut)
                if unit.activation == "relu":
                    score += halves
                    positive = score & halves
                    score &= positive - (positive >> top)
                values.append(score)
            scores = []
            for unit in layer:
                self.tick()
                products = map(mul, filter(None, unit.weights), compress(values, unit.weights))
                scores.append(sum(products, unit.bias * ones))
        sure = (ones ^ doubts) * (2 * half - 1)
        twos_complement = ((scores[0] + halves) ^ halves) & sure
        lanes = PackedIntegers(twos_complement.to_bytes(width * count, "little"), width, True)
        margins = list(map(mul, map(tuple(lanes).__getitem__, block.places), block.signs))
        return margins, doubts.to_bytes(width * count, "little")[::width]


class RowScan:
    """Visits every defined row. `margin` is the least so far, while no row has been wrong."""

    def __init__(self, rows: StoredTable | StoredSample, layers: WholeLayers, least: int) -> None:
        self.rows, self.layers, self.least = rows, layers, least
        self.margin: int | None = None
        self.tied = False  # whether many rows of the last block had it, as those of the next may
        self.radii = rows.radii
        largest = rows.largest_values() if isinstance(rows, StoredSample) else [1] * rows.n
        self.sizes = [list(map(abs, neuron.weights)) for neuron in layers[0]]
        self.first = []
        for neuron, sizes in zip(layers[0], self.sizes, strict=True):
            size = dot(sizes, largest, rows.tick) + abs(neuron.bias)
            need_room(2 * len(self.sizes) << BLOCK_INPUTS // 2, size.bit_length())
            reach = 0
            if self.radii:
                reach = dot(sizes, self.radii.caps, rows.tick) // self.radii.denominator
            self.first.append(Estimate(size, 0, reach))

    @cached_property
    def exact(self) -> FixedPoint:
        return FixedPoint(self.layers, self.first, self.least, False, self.rows.tick)

    def wrong_rows(self) -> Iterator[int]:
        """By their numbers in a table, or their positions in data."""
        rows, first, quick = self.rows, self.layers[0], self.exact
        if quick.width > 8:
            quick = FixedPoint(self.layers, self.first, self.least, True, rows.tick)
        blocks = (
            table_blocks(rows, first) if isinstance(rows, StoredTable) else data_blocks(rows, first)
        )
        for block in blocks:
            is_exact = (quick is self.exact or self.tied) and not self.radii
            wrong = self.exactly(block) if is_exact else self.roughly(block, quick)
            yield from (block.start + block.places[i] for i in wrong)

    def is_wrong(self, margin: int, sign: int) -> bool:
        return margin < (self.least if sign > 0 else 1 - self.least)

    def keep(self, margin: int) -> None:
        self.margin = margin if self.margin is None else min(self.margin, margin)

    def exactly(self, block: ScoredBlock) -> list[int]:
        margins, _ = self.exact.margins(block)
        self.keep(lowest := min(margins))
        self.tied = margins.count(self.margin or 0) > ROWS_ONE_BY_ONE
        if lowest > 0:
            return []
        return list(compress(range(len(margins)), map(self.is_wrong, margins, block.signs)))

    def roughly(self, block: ScoredBlock, quick: FixedPoint) -> list[int]:
        """From the lowest estimate up, until no row can be wrong or have the least margin."""
        margins, doubts = quick.margins(block)
        slack, wrong, tried = quick.output.slack, [], 0

        def is_clear(margin: int) -> bool:
            least = self.margin
            return least is not None and margin > (max(least, 0) >> quick.output.shift) + slack

        if is_clear(min(margins)):
            return []
        for i in sorted(range(len(margins)), key=margins.__getitem__):
            if is_clear(margins[i]):
                break
            # Rounding and radii all show as slack or as a doubt. With neither, it is exact.
            if not (slack or doubts[block.places[i]]):
                margin = margins[i]
            elif margins[i] >= -slack:
                tried += 1
                if tried > ROWS_ONE_BY_ONE and not self.radii:
                    return self.exactly(block)
                margin = self.row_margin(block, i)
            else:
                margin = -1
            self.keep(margin)
            if self.is_wrong(margin, block.signs[i]):
                wrong.append(i)
        return sorted(wrong)

    def row_margin(self, block: ScoredBlock, i: int) -> int:
        """A lower bound over the row's box. Without a tolerance it is the margin itself."""
        rows, place, ranges = self.rows, block.places[i], []
        for u, (sums, offset) in enumerate(zip(block.sums, block.offsets, strict=True)):
            score, reach = sums[place] + offset, self.first[u].error
            # The widest box settles most step units, and spares them the row's own radii.
            is_step = len(self.layers) > 1 and self.layers[0][u].activation in THRESHOLDS
            is_open = not is_step or abs(score) <= reach
            if is_open and rows.radii and rows.radii.relative:
                reach = rows.reach(block.start + place, self.sizes[u]) // rows.radii.denominator
            ranges.append((score - reach, score + reach))
        ends = score_range(self.layers, ranges, self.least, self.rows.tick)
        return -1 if ends is None else min(block.signs[i] * end for end in ends)


# Scaling a network to integers, and choosing between the two methods.


ACTIVATIONS = ("step", "sign", "relu", "identity")

# Work is counted in products within a lane.
ACTIVATION_WORK = 8
LANES_PER_STEP = 256  # so many count as one multiplication against the checker's limit
# A diagram's step takes as long as 1,000 products. One that fails wastes a twentieth of the time.
WORK_PER_DIAGRAM_STEP = 20_000
SPARSE_TABLE = 32  # a table with under one row in so many defined is quicker as a list


class WrongRow(CertificateError):
    """`position` is the row's place in data, or else its number in the truth table."""

    position: int


def whole_layers(
    function: Function, layers: Sequence[Sequence[Unit]], activation: str, skip: bool
) -> WholeLayers:
    """The network on the stored integers. With `skip`, one more hidden unit carries the inputs."""
    kinds = [[activation] * len(layer) for layer in layers]
    kinds[-1] = ["identity"]
    if (skip and len(layers) == 2) or not layers[0]:
        hidden, ((weights, bias),) = layers
        direct = weights[len(hidden) :] or [0] * function.n
        layers = [[*hidden, (direct, 0)], [([*weights[: len(hidden)], 1], bias)]]
        kinds[0].append("identity")
    scales: Sequence[int] = [1] * function.n
    finer = 1  # so that the reach of a tolerance is whole too
    if isinstance(function, StoredSample):
        scales, finer = function.scales, function.radii.denominator if function.radii else 1
    found = []
    for layer, activations in zip(layers, kinds, strict=True):
        neurons = []
        for (weights, bias), kind in zip(layer, activations, strict=True):
            function.tick()
            seen = [w if s == 1 else Fraction(w, s) for w, s in zip(weights, scales, strict=True)]
            *whole, whole_bias, scale = (finer * value for value in cleared([*seen, bias, 1]))
            neurons.append(Neuron(whole, whole_bias, kind, scale))
        found.append(neurons)
        scales, finer = [1 if n.activation in THRESHOLDS else n.scale for n in neurons], 1
    return found


def least_margin(function: Function, layers: WholeLayers, strict: bool) -> Number | None:
    """The least distance of the output's score from 0, if there is a row. Raises `WrongRow`."""
    wrong, margin = first_wrong_row(function, layers, int(strict))
    if wrong is not None:
        either = ", or a hidden unit has both outputs within its tolerance"
        error = WrongRow(f"the network gets a row wrong{either if function.radii else ''}")
        error.position = wrong
        raise error
    return None if margin is None else number(Fraction(margin, layers[-1][0].scale))


def first_wrong_row(
    function: Function, layers: WholeLayers, least: int
) -> tuple[int | None, int | None]:
    """A wrong row, or else the margin. A unit fires at a score of `least` or more."""
    if isinstance(function, StoredCircuit):
        diagram = DecisionDiagram(function.n, function.tick)
        by_input = list(zip(*(neuron.weights for neuron in layers[0]), strict=True))
        levels = function.shared_levels(by_input)
        return by_diagram(diagram, levels, function.rows(diagram, levels), layers, least)
    work = sum(ACTIVATION_WORK + sum(map(bool, n.weights)) for layer in layers[1:] for n in layer)
    work += ACTIVATION_WORK * len(layers[0])
    if isinstance(function, StoredSample):
        work += sum(sum(map(bool, neuron.weights)) for neuron in layers[0])
        need_steps(work * len(function.labels) // LANES_PER_STEP, "the network")
        scan = RowScan(function, layers, least)
        return next(scan.wrong_rows(), None), scan.margin
    if len(layers) == 1 and not function.free:
        weights, bias, _, _ = layers[0][0]
        if function.separated((weights, bias), bool(least)):
            return None, nearest_to_zero(weights, bias)
    weighted = {j for neuron in layers[0] for j, weight in enumerate(neuron.weights) if weight}
    defined = (1 << function.n) - function.free.bit_count()
    with suppress(TooLarge):
        steps = work * min(defined, 1 << len(weighted)) // WORK_PER_DIAGRAM_STEP
        return table_by_diagram(function, layers, least, steps)
    table, kept = function, list(range(function.n))
    if len(weighted) < function.n:
        table, kept = without_idle_inputs(function, weighted)
        first = [n._replace(weights=[n.weights[j] for j in kept]) for n in layers[0]]
        layers = [first, *layers[1:]]
    x: Sequence[Number]
    size = 1 << table.n
    if size - table.free.bit_count() <= min(MAX_LISTED_ROWS, size // SPARSE_TABLE):
        listed = table.sample()
        wrong, margin = first_wrong_row(listed, layers, least)
        x = () if wrong is None else listed.row(wrong)
    else:
        need_steps(work * size // LANES_PER_STEP, "the network")
        scan = RowScan(table, layers, least)
        wrong, margin = next(scan.wrong_rows(), None), scan.margin
        x = [(wrong or 0) >> shift & 1 for shift in reversed(range(table.n))]
    if wrong is None:
        return None, margin
    return sum(1 << (function.n - 1 - j) for j, on in zip(kept, x, strict=True) if on), None


def nearest_to_zero(weights: Sequence[int], bias: int) -> int:
    """The least size of one unit's score on all rows, by meeting in the middle."""
    half = len(weights) // 2
    last, sizes = sorted(subset_sums(weights[half:])), []
    for total in subset_sums(weights[:half]):
        k = bisect_left(last, -bias - total)
        sizes += [abs(bias + total + rest) for rest in last[max(k - 1, 0) : k + 1]]
    return min(sizes)


def without_idle_inputs(table: StoredTable, weighted: set[int]) -> tuple[StoredTable, list[int]]:
    """The table over the inputs that have a weight or that it depends on, and those inputs."""
    true, free = table.bits(table.true), table.bits(table.free)
    kept: list[int] = []
    for j in reversed(range(table.n)):
        # Input j is now the last, so it is 0 on the even rows. If it stays, it moves to the front.
        table.tick()
        if j not in weighted and true[0::2] == true[1::2] and free[0::2] == free[1::2]:
            true, free = true[0::2], free[0::2]
        else:
            true, free = true[0::2] + true[1::2], free[0::2] + free[1::2]
            kept.insert(0, j)
    stored = {"true": int(true[::-1], 2), "dont_care": int(free[::-1], 2)}
    return StoredTable(stored, len(kept), table.tick), kept


# All rows at once. A value is a sum of edges with weights; edge 1 is true, and holds its constant.


EdgeSum = dict[int, int]
# For a threshold: the interval of thresholds that the same rows reach, and the edge of those rows.
Reach = Callable[[int], tuple[int, int, int]]


def table_by_diagram(
    table: StoredTable, layers: WholeLayers, least: int, steps: int
) -> tuple[int | None, int | None]:
    """Raises `TooLarge` after so many steps."""
    allowed = iter(range(steps))

    def tick() -> None:
        table.tick()
        if next(allowed, None) is None:
            raise TooLarge("a diagram saves no work")

    diagram = DecisionDiagram(table.n, tick)

    @cache
    def edge(level: int, rows: int) -> int:
        if level == table.n or not rows:
            return rows
        diagram.hold(1)
        half = 1 << (table.n - level - 1)
        low, high = rows & ((1 << half) - 1), rows >> half
        return diagram.node(level, edge(level + 1, low), edge(level + 1, high))

    true = edge(0, table.true)
    false = diagram.gate("and", [(true ^ 1, 1), (edge(0, table.free) ^ 1, 1)], 2)
    edge.cache_clear()
    return by_diagram(diagram, range(table.n), (true, false), layers, least)


def by_diagram(
    diagram: DecisionDiagram,
    levels: Sequence[int],
    rows: tuple[int, int],
    layers: WholeLayers,
    least: int,
) -> tuple[int | None, int | None]:
    """Each input has one of the `levels`. `rows` are the edges of the true and the false rows."""
    values: list[EdgeSum] = [{diagram.node(level, 0, 1): 1} for level in levels]
    votes = SharedVotes(diagram)
    for layer in layers:
        values = [votes.output(neuron, values, least) for neuron in layer]
    (score,), (true, false) = values, rows
    reach = votes.reach(score)
    if wrong := run_task(diagram.ite(reach(least)[2], false, true)):
        on = set(levels_on(diagram, wrong))
        return sum(1 << place for place, level in enumerate(reversed(levels)) if level in on), None
    opposite = votes.reach({edge: -weight for edge, weight in score.items()})
    sides = [(true, reach), (false, opposite)]
    return None, min((lowest_on(diagram, *side) for side in sides if side[0]), default=None)


class SharedVotes:
    """Units that differ only in their bias, as those that count do, share their work."""

    def __init__(self, diagram: DecisionDiagram) -> None:
        self.diagram = diagram
        self.known: dict[tuple[tuple[int, int], ...], Reach] = {}

    def output(self, neuron: Neuron, seen: Sequence[EdgeSum], least: int) -> EdgeSum:
        self.diagram.tick()
        score = Counter({1: neuron.bias})
        for weight, value in zip(neuron.weights, seen, strict=True):
            for edge, part in value.items() if weight else ():
                if edge & 1:  # w·(1 − e) = w − w·e
                    score[1] += weight * part
                if edge > 1:
                    score[edge & ~1] += -weight * part if edge & 1 else weight * part
        if neuron.activation == "identity":
            return score
        reach = self.reach(score)
        if neuron.activation in THRESHOLDS:
            fires = reach(least)[2]
            return {fires: 1} if neuron.activation == "step" else {fires: 1, fires ^ 1: -1}
        stairs: Counter[int] = Counter()
        below = 0
        while (stair := reach(below + 1))[2]:
            self.diagram.hold(1)
            stairs[stair[2]] += stair[1] - below
            below = stair[1]
        return stairs

    def reach(self, score: EdgeSum) -> Reach:
        """A negative weight w on an edge is w, plus −w on its negation."""
        diagram = self.diagram
        weighted = [(edge, weight) for edge, weight in score.items() if edge > 1 and weight]
        lowest = score[1] + sum(weight for _, weight in weighted if weight < 0)
        terms = tuple((edge ^ (weight < 0), abs(weight)) for edge, weight in weighted)
        if terms not in self.known:
            if diagram.held > MAX_NODES // 8:  # so that kept work leaves room for the next unit
                self.known, diagram.cache, diagram.held = {}, {}, 0
            diagram.hold(len(terms))
            self.known[terms] = diagram.votes(terms)
        votes = self.known[terms]

        def reach(threshold: int) -> tuple[int, int, int]:
            low, high, edge = votes(threshold - lowest)
            return low + lowest, high + lowest, edge

        return reach


def levels_on(diagram: DecisionDiagram, edge: int) -> Iterator[int]:
    """The levels that are 1 in the first row where `edge` is true."""
    while edge != 1:
        level = diagram.level(edge)
        low, high = diagram.branches(edge, level)
        if not low:
            yield level
        edge = low or high


def lowest_on(diagram: DecisionDiagram, rows: int, reach: Reach) -> int:
    """The least score of these rows, none of which is below 0. It doubles, and then bisects."""
    reached, missed = 0, None
    while missed is None or missed > reached + 1:
        low, high, edge = reach(2 * reached + 1 if missed is None else (reached + missed) // 2)
        if run_task(diagram.ite(edge, 0, rows)):
            missed = low
        else:
            reached = high
    return reached


# ---- regression.py -------------------------------------------------------------------------------
# A regression, as inequalities on the directions that never lower its likelihood.
#
# The likelihood of a row rises with its score if it has only successes (side 1), and falls if it
# has
# only failures or is a Poisson count of zero (side −1). A row with both, or a positive Poisson
# count,
# is likeliest at a finite score (side 0). A row with no trials or the frequency 0 is not
# `observed`.
# In the other families, each row of the inequalities compares two scores (`ComparedScores`).
#
# Vectors here weigh the stored integers. A column's scale is positive, so it changes no sign.
# A sum is *clear* if it is not zero for any values within the tolerance.

Entries = dict[int, int]  # a vector, by the positions where it is not zero

COUNTS = Record({"name": TEXT, "values": COLUMN, "scale": POSITIVE})
MODEL: dict[str, Shape] = {
    "family": OneOf("binomial", "poisson", "multinomial", "ordinal", "cox"),
    "counts": ListOf(COUNTS),
    "intercept": OrNull(TEXT),  # the name of an added column of ones
    "reference_levels": TEXTS,  # inputs that get no coefficient
}
MODEL_OPTIONS: dict[str, Shape] = {
    "constant": TEXT,  # an input that serves as the intercept
    "frequency": COUNTS,  # a row of frequency 0 is absent
    "outcome": Record({"names": TEXTS, "values": COLUMN}, {"reference": INTEGER}),
    "time": COUNTS,
    "strata": Record({"name": TEXT, "values": COLUMN}),
    # The categories behind a formula's columns. They word the report, and no claim rests on them.
    "factors": ListOf(Record({"name": TEXT, "levels": TEXTS, "values": COLUMN})),
}
NAMED_LEVELS = 12  # in a claim, which should stay short enough to read
NONZERO_BYTE = bytes(map(bool, range(256)))


class Inequalities:
    """The rows whose scores a direction must keep on their sides. Each family builds its own."""

    tick: Tick
    data: "Regression"
    height: int
    sides: list[int]
    unobserved: set[int]
    observed: int
    names: list[str]  # of the columns
    places: dict[str, int]
    inputs: list[int | None]  # for each column; None for an intercept or a cut point
    scales: list[int]
    radii: Radii
    computed: dict[int, int]  # the columns that are known only within the tolerance: their inputs

    def observed_rows(self) -> list[int]:
        return list(filterfalse(self.unobserved.__contains__, range(self.height)))

    def rows(self, positions: Sequence[int], columns: Iterable[int]) -> list[Entries]:
        """These observed rows, within these columns."""
        raise NotImplementedError

    def parts(self, column: int, rows: dict[int, Any]) -> list[Entries]:
        """Stored integers of the data, each with its own radius, that add up to this column."""
        raise NotImplementedError

    def scores(self, vector: Entries) -> Entries:
        """The score of each observed row on which it is not zero."""
        raise NotImplementedError

    def clear_scores(self, vector: Entries) -> Entries:
        """The scores that are clear. The other rows tie for some values within their radii."""
        raise NotImplementedError

    def ties_hold(self, vector: Entries, clear: Entries) -> bool:
        """Whether the rows whose scores are not `clear` can tie together."""
        return True

    def clear_part(self, total: Entries, terms: Sequence[tuple[int, int]]) -> Entries:
        """The columns in which `total`, the sum of multipliers times rows, is clear."""
        multipliers: Entries = defaultdict(int)
        for multiplier, k in terms:
            multipliers[k] += multiplier
        clear = {}
        for column, value in total.items():
            self.tick()
            j = self.computed.get(column)
            if j is None or not self.radii.cover(j, value, self.summands(column, multipliers)):
                clear[column] = value
        return clear

    def summands(self, column: int, multipliers: Entries) -> Iterable[tuple[int, int]]:
        """The stored integers in that sum, each once, with their multipliers."""
        raise NotImplementedError

    def listed(self, scored: Sequence[int]) -> list[int]:
        """The rows of the data that are separated, if just these rows have a score."""
        return list(scored)

    def by_column(self, stated: Json) -> Json:
        """The answer's `coefficients` or `direction`, by the names of the columns."""
        need(not any(isinstance(v, dict) for v in stated.values()), "this family has no classes")
        return stated

    def vectors(self, listed: Sequence[dict[str, int]]) -> list[Entries]:
        """Clearing one long scale lengthens the other weights, so the room they take is counted."""
        vectors, words = [], 0
        for weights in listed:
            self.tick()
            vectors.append(self.vector(weights))
            words += sum(map(int.bit_length, vectors[-1].values())) // 64
            need_room(words, 64)
        return vectors

    def vector(self, weights: dict[str, int]) -> Entries:
        """A positive multiple of these weights on the named columns."""
        if unknown := [name for name in weights if name not in self.places]:
            raise CertificateError(f"{shown(unknown[0])} is not a coefficient")
        used = {self.places[name]: weight for name, weight in weights.items() if weight}
        whole = cleared([Fraction(weight, self.scales[j]) for j, weight in used.items()])
        return dict(zip(used, whole, strict=True))


class Regression(Inequalities):
    """The data and its columns. For labels and counts, its rows are the inequalities too."""

    def __init__(self, answer: Json, tick: Tick) -> None:
        need(answer["function"]["kind"] == "sample", "a regression needs rows of data")
        self.sample: StoredSample = read_function(answer, tick).sample()
        self.tick, self.family, self.height = tick, answer["family"], len(self.sample.labels)
        self.sides, self.unobserved = row_sides(self.family, answer["counts"], self.sample.labels)
        self.data, self.answer = self, answer
        self.frequency = answer.get("frequency")
        if self.frequency is not None:
            frequencies = list(self.frequency["values"])
            need(len(frequencies) == self.height, "there is not a frequency for each row")
            need(min(frequencies, default=0) >= 0, "a frequency is negative")
            self.unobserved |= {k for k, times in enumerate(frequencies) if not times}
            self.sides = [
                s if times else 0 for s, times in zip(self.sides, frequencies, strict=True)
            ]
        self.observed = self.height - len(self.unobserved)
        self.left_out = set(answer["reference_levels"])
        need(self.left_out.issubset(answer["inputs"]), "a reference level is not an input")
        # For each column of the model, its input; or None for the intercept, which comes first.
        self.inputs: list[int | None] = [
            j for j, name in enumerate(answer["inputs"]) if name not in self.left_out
        ]
        self.names: list[str] = [name for name in answer["inputs"] if name not in self.left_out]
        self.intercept, self.constant = answer["intercept"], answer.get("constant")
        if self.constant is not None:
            need(self.constant in self.names, "the constant is not a coefficient")
            place = self.names.index(self.constant)
            self.inputs.insert(0, self.inputs.pop(place))
            self.names.insert(0, self.names.pop(place))
        if self.intercept is not None:
            need(answer["intercept"] not in answer["inputs"], "an input has the intercept's name")
            self.inputs.insert(0, None)
            self.names.insert(0, answer["intercept"])
        self.scales = [1 if j is None else self.sample.scales[j] for j in self.inputs]
        self.places = {name: column for column, name in enumerate(self.names)}
        self.thin = thin_columns(self.sample)
        if self.constant is not None:
            values = self.scores({self.places[self.constant]: 1})
            same = len(values) == self.observed and len(set(values.values())) == 1
            need(same, "the constant is zero or varies")
        self.radii = self.sample.radii or Radii(1, [0] * self.sample.n, None)
        self.computed = {
            c: j for c, j in enumerate(self.inputs) if j is not None and self.radii.caps[j]
        }

    def rows(self, positions: Sequence[int], columns: Iterable[int]) -> list[Entries]:
        rows: dict[int, Entries] = {k: {} for k in positions}
        for k in rows:
            need(0 <= k < self.height and k not in self.unobserved, "it names no observed row")
        for column in columns:
            self.tick()
            for k, value in self.cells(self.inputs[column], rows):
                if value:
                    rows[k][column] = value
        return [rows[k] for k in positions]

    def cells(self, j: int | None, rows: dict[int, Any]) -> Iterable[tuple[int, int]]:
        if j is None:
            return ((k, 1) for k in rows)
        if j in self.thin:
            return ((k, self.thin[j][k]) for k in self.thin[j].keys() & rows.keys())
        column = self.sample.columns[j]
        if isinstance(column, PackedIntegers):
            return zip(rows, column.at(list(rows)), strict=True)
        return ((k, column[k]) for k in rows)

    def scores(self, vector: Entries) -> Entries:
        weights = {self.inputs[column]: weight for column, weight in vector.items()}
        constant = weights.get(None, 0)
        return self.input_scores({j: w for j, w in weights.items() if j is not None}, constant)

    def input_scores(self, weights: Entries, constant: int = 0) -> Entries:
        full = {j: weight for j, weight in weights.items() if j not in self.thin}
        thin = self.thin.keys() & weights.keys()
        reached = self.height if full or constant else sum(len(self.thin[j]) for j in thin)
        need_room(min(reached, self.height), longest([constant, *weights.values()]))
        self.tick()
        totals: Any = defaultdict(int)
        if full:
            blocks = self.sample.sums([full.get(j, 0) for j in range(self.sample.n)])
            totals = [total + constant for block in blocks for total in block]
        elif constant:
            totals = [constant] * self.height
        for j in thin:
            self.tick()
            for k, value in self.thin[j].items():
                totals[k] += weights[j] * value
        if isinstance(totals, list):
            scores = dict(compress(enumerate(totals), totals))
        else:
            scores = {k: total for k, total in totals.items() if total}
        for k in self.unobserved & scores.keys():
            del scores[k]
        return scores

    def clear_scores(self, vector: Entries) -> Entries:
        scores, radii = self.scores(vector), self.radii
        sizes = {self.computed[c]: abs(w) for c, w in vector.items() if c in self.computed}
        need_room(len(scores), longest([*vector.values(), *radii.caps, radii.denominator]))
        reaches = {j: size * radii.caps[j] for j, size in sizes.items()}
        furthest = sum(reaches.values()) // radii.denominator
        # How far each score that the caps could bring to zero has still to move.
        left = {k: abs(s) * radii.denominator for k, s in scores.items() if abs(s) <= furthest}
        if radii.relative is None:
            return {k: score for k, score in scores.items() if k not in left}
        for j in sorted(reaches, key=reaches.__getitem__, reverse=True):
            self.tick()
            for k, value in list(self.cells(j, left)) if left else ():
                left[k] -= sizes[j] * int(radii.of(j, value))
                if left[k] <= 0:
                    del left[k], scores[k]
        return scores

    def parts(self, column: int, rows: dict[int, Any]) -> list[Entries]:
        return [dict(self.cells(self.inputs[column], rows))]

    def summands(self, column: int, multipliers: Entries) -> Iterable[tuple[int, int]]:
        (cells,) = self.parts(column, multipliers)
        return ((multiplier, cells.get(k, 0)) for k, multiplier in multipliers.items())

    def reaches(self, vector: Entries, rows: Collection[int]) -> Entries:
        """How far the radii can move the scores of these rows, times the radii's denominator."""
        reaches = dict.fromkeys(rows, 0)
        need_room(len(rows), longest([*vector.values(), *self.radii.caps]))
        for column in vector.keys() & self.computed.keys():
            self.tick()
            j, size = self.computed[column], abs(vector[column])
            (cells,) = self.parts(column, reaches)
            for k in reaches:
                reaches[k] += size * int(self.radii.of(j, cells.get(k, 0)))
        return reaches

    @cached_property
    def tolerance(self) -> str:
        """The widest radius in words. A centred column's is not in proportion to each value."""
        shares = []
        for j, size in enumerate(self.sample.largest_values()):
            if radius := self.radii.of(j, size):
                need(size, "a column of zeros has a tolerance")
                shares.append(Fraction(radius, size * self.radii.denominator))
        amount = roughly(max(shares, default=0))
        return f"a tolerance of up to about {amount} of each column's largest magnitude"

    def __str__(self) -> str:
        """Every assumption of the model."""
        parts = [outcome_text(self.answer)]
        if formula := self.answer.get("formula"):  # only `verify --against` evaluates it
            text = formula if len(formula) <= 300 else f"{formula[:300]}..."
            parts.append(f"columns said to come from the formula {text!r}")
        if self.frequency is not None:
            parts.append(f"the frequencies {shown(self.frequency['name'])}")
        if self.intercept is not None:
            parts.append("an added intercept")
        elif self.constant is not None:
            parts.append(f"the constant {shown(self.constant)} as its intercept")
        else:
            parts.append("no added intercept")
        levels = some_names(sorted(self.left_out))
        last = f"the reference levels ({levels})" if levels else "no reference levels"
        article = "an" if self.family == "ordinal" else "a"
        model = f"{article} {self.family} regression on {self.height} rows of data"
        return f"{model} with {', '.join(parts)} and {last}"


def row_sides(family: str, counts: Sequence[Json], labels: bytes) -> tuple[list[int], set[int]]:
    """The side of each row, and the rows with no trials."""
    if family != "poisson" and not counts:
        return [2 * label - 1 for label in labels], set()
    wanted = {"poisson": 1, "binomial": 2}.get(family, 0)
    need(len(counts) == wanted, f"a {family} regression has another number of count columns")
    columns = [list(column["values"]) for column in counts]
    for column in columns:
        need(len(column) == len(labels), "a column of counts does not have a value for each row")
        need(min(column, default=0) >= 0, "a count is negative")
    need(bytes(map(bool, columns[0])) == labels, "the labels do not mark the positive counts")
    if family == "poisson":
        return [label - 1 for label in labels], set()
    pairs = list(zip(labels, map(bool, columns[1]), strict=True))
    sides = [succeeds - fails for succeeds, fails in pairs]
    return sides, {k for k, pair in enumerate(pairs) if not any(pair)}


def thin_columns(sample: StoredSample) -> dict[int, Entries]:
    """The inputs that are mostly zero, as the levels of a category are, with their other cells."""
    thin: dict[int, Entries] = {}
    if isinstance(sample, StoredSparseSample):
        thin = {j: {} for j in range(sample.n)}
        for k in range(len(sample.labels)):
            for j, value in zip(*sample.entries(k), strict=True):
                thin[j][k] = value
        return thin
    for j, column in enumerate(sample.columns):
        sample.tick()
        if not (isinstance(column, PackedIntegers) and column.width == 1):
            continue
        most = (len(column) - 1) // 32
        if (rows := few_ones(column.data, most)) is not None:  # a level needs no translating
            thin[j] = dict.fromkeys(rows, 1)
        elif (rows := few_ones(column.data.translate(NONZERO_BYTE), most)) is not None:
            thin[j] = dict(zip(rows, column.at(rows), strict=True))
    return thin


def few_ones(data: bytes, most: int) -> list[int] | None:
    """The places of the bytes that are 1, if there are at most so many and all others are 0."""
    places: list[int] = []
    found, place = bytearray(len(data)), -1
    while len(places) < most and (place := data.find(1, place + 1)) >= 0:
        places.append(place)
        found[place] = 1
    return places if found == data else None


def outcome_text(answer: Json) -> str:
    if "outcome" in answer:
        names = answer["outcome"]["names"]
        classes = some_names(names)
        if answer["family"] == "ordinal":
            return f"the rising levels ({classes}), a cumulative link"
        reference = names[answer["outcome"].get("reference", 0)]
        return f"the classes ({classes}) against the reference {shown(reference)}"
    if "time" in answer:
        strata = (
            f"the strata {shown(answer['strata']['name'])}" if "strata" in answer else "no strata"
        )
        times = f"the times {shown(answer['time']['name'])}, {strata}"
        return f"its labels as the events, {times}, Breslow's or Efron's handling of ties"
    counts = " against ".join(shown(column["name"]) for column in answer["counts"])
    return f"the counts {counts}" if counts else "its labels as the outcome"


def some_names(names: Sequence[str]) -> str:
    more = [f"... {len(names)} in all"] if len(names) > NAMED_LEVELS else []
    return ", ".join([*map(shown, names[:NAMED_LEVELS]), *more])


# Multinomial, ordinal and Cox regressions, whose inequalities each compare two scores.


class ComparedScores(Inequalities):
    """Row i is the score of the node `upper[i]`, less that of the node `lower[i]`.

    Each block of columns scores the data once: with n rows of data, node b·n + k is row k under
    block b. The nodes after those are the cut points, whose columns come before all others.
    """

    def __init__(
        self, data: Regression, cuts: Sequence[str] = (), prefixes: Sequence[str | None] = ("",)
    ) -> None:
        """Each block's names have a prefix. The block of None has no columns, and scores 0."""
        self.data, self.tick, self.radii, self.cuts = data, data.tick, data.radii, len(cuts)
        need_room(len(prefixes) * (data.height + len(data.names)), 64)
        self.names, self.inputs, self.scales = list(cuts), [None] * len(cuts), [1] * len(cuts)
        self.starts: list[int | None] = []  # the first column of each block
        self.owners: dict[int, tuple[int, int]] = {}  # a column's block, and its place in that
        for block, prefix in enumerate(prefixes):
            self.tick()
            self.starts.append(None if prefix is None else len(self.names))
            if prefix is not None:
                self.owners |= {len(self.names) + c: (block, c) for c in range(len(data.names))}
                self.names += [prefix + name for name in data.names]
                self.inputs += data.inputs
                self.scales += data.scales
        self.places = {name: column for column, name in enumerate(self.names)}
        self.computed = {
            column: data.computed[c] for column, (_, c) in self.owners.items() if c in data.computed
        }
        self.first_cut = len(prefixes) * data.height
        self.present = data.observed_rows()

    def compare(self, upper: list[int], lower: list[int], sides: list[int] | None = None) -> None:
        self.upper, self.lower, self.sides = upper, lower, sides or [1] * len(upper)
        self.height = self.observed = len(upper)
        self.unobserved = set()

    def rows(self, positions: Sequence[int], columns: Iterable[int]) -> list[Entries]:
        need(all(0 <= i < self.height for i in positions), "it names no comparison")
        wanted, n = set(columns), self.data.height
        nodes = {ends[i] for ends in (self.upper, self.lower) for i in positions}
        used = list({node % n for node in nodes if node < self.first_cut})
        own = sorted({self.owners[column][1] for column in wanted & self.owners.keys()})
        need_room(2 * len(positions) * len(own), 64)
        data = dict(zip(used, self.data.rows(used, own), strict=True))

        def entries(node: int) -> Entries:
            if node >= self.first_cut:
                return {node - self.first_cut: 1}
            start = self.starts[node // n]
            return {} if start is None else {start + c: v for c, v in data[node % n].items()}

        rows = []
        for i in positions:
            self.tick()
            row = entries(self.upper[i])
            for column, value in entries(self.lower[i]).items():
                row[column] = row.get(column, 0) - value
            rows.append({c: value for c, value in row.items() if value and c in wanted})
        return rows

    def parts(self, column: int, rows: dict[int, Any]) -> list[Entries]:
        values = self.node_values(
            column, {ends[i] for ends in (self.upper, self.lower) for i in rows}
        )
        return [
            {i: sign * values[ends[i]] for i in rows if ends[i] in values}
            for sign, ends in ((1, self.upper), (-1, self.lower))
        ]

    def node_values(self, column: int, nodes: Iterable[int]) -> Entries:
        """The column's stored integers, at least at those of the nodes that have it."""
        if column < self.cuts:
            return {self.first_cut + column: 1}
        (block, c), n = self.owners[column], self.data.height
        rows = dict.fromkeys(node % n for node in nodes if node // n == block)
        (cells,) = self.data.parts(c, rows)
        return {block * n + k: cells.get(k, 0) for k in rows}

    def summands(self, column: int, multipliers: Entries) -> Iterable[tuple[int, int]]:
        net: Entries = defaultdict(int)
        for i, multiplier in multipliers.items():
            net[self.upper[i]] += multiplier
            net[self.lower[i]] -= multiplier
        return ((net[node], value) for node, value in self.node_values(column, net).items())

    def blocks(self, vector: Entries) -> list[Entries]:
        """Each block's weights, on the columns of the data."""
        blocks: list[Entries] = [{} for _ in self.starts]
        for column in vector.keys() & self.owners.keys():
            block, c = self.owners[column]
            blocks[block][c] = vector[column]
        return blocks

    def node_scores(self, vector: Entries) -> list[int]:
        need_room(self.first_cut + self.height, longest(list(vector.values())))
        n, scores = self.data.height, list[int]()
        known = {frozenset[tuple[int, int]](): [0] * n}  # classes often share their weights
        for weights in self.blocks(vector):
            key = frozenset(weights.items())
            if key not in known:
                known[key] = list(map(self.data.scores(weights).get, range(n), repeat(0)))
            scores += known[key]
        return scores + [vector.get(cut, 0) for cut in range(self.cuts)]

    def scores(self, vector: Entries) -> Entries:
        score = self.node_scores(vector).__getitem__
        gaps = list(map(sub, map(score, self.upper), map(score, self.lower)))
        return dict(compress(enumerate(gaps), gaps))

    def clear_scores(self, vector: Entries) -> Entries:
        scores, radii, n = self.scores(vector), self.radii, self.data.height
        caps = (
            abs(w) * radii.caps[self.computed[c]] for c, w in vector.items() if c in self.computed
        )
        furthest = 2 * sum(caps) // radii.denominator
        near = [i for i, score in scores.items() if abs(score) <= furthest]
        blocks = self.blocks(vector)
        # For the blocks that score each row of the data in a comparison, those comparisons' rows.
        groups: dict[tuple[int, ...], list[tuple[int, int]]] = defaultdict(list)
        for i in near:
            ends = [divmod(e, n) for e in (self.upper[i], self.lower[i]) if e < self.first_cut]
            for k in {k for _, k in ends}:
                groups[tuple(block for block, row in ends if row == k)].append((i, k))
        left = {i: abs(scores[i]) * radii.denominator for i in near}
        for (first, *others), members in groups.items():
            weights = Counter(blocks[first])
            for block in others:
                weights.subtract(blocks[block])
            reaches = self.data.reaches(weights, [k for _, k in members])
            for i, k in members:
                left[i] -= reaches[k]
        return {i: score for i, score in scores.items() if left.get(i, 1) > 0}

    def classes(self, answer: Json) -> list[int]:
        """The class of each row of the data."""
        count, classes = len(answer["outcome"]["names"]), list(answer["outcome"]["values"])
        need(
            len(set(answer["outcome"]["names"])) == count > 1, "the classes are too few, or repeat"
        )
        need(len(classes) == self.data.height, "there is not a class for each row")
        seen = {classes[k] for k in self.present}
        need(seen == set(range(count)), "the classes are not those that the rows have")
        return classes

    def __str__(self) -> str:
        return str(self.data)


def class_prefix(name: str) -> str:
    """What stands before the names of a class's coefficients. No two of those come out alike."""
    return (json.dumps(name) if ":" in name or '"' in name else name) + ": "


def without_classes(stated: Json) -> Json:
    return {class_prefix(c) + name: value for c in stated for name, value in stated[c].items()}


class Multinomial(ComparedScores):
    """Each row in turn scores its own class at least as high as each other class in turn."""

    def __init__(self, data: Regression, answer: Json) -> None:
        names, reference = answer["outcome"]["names"], answer["outcome"].get("reference", 0)
        need(0 <= reference < len(names), "the reference is not a class")
        prefixes = [None if c == reference else class_prefix(n) for c, n in enumerate(names)]
        super().__init__(data, prefixes=prefixes)
        classes, n, count = self.classes(answer), data.height, len(names)
        self.compare(
            [classes[k] * n + k for k in self.present for _ in range(count - 1)],
            [c * n + k for k in self.present for c in range(count) if c != classes[k]],
        )

    def listed(self, scored: Sequence[int]) -> list[int]:
        return sorted({self.upper[i] % self.data.height for i in scored})

    def by_column(self, stated: Json) -> Json:
        need(all(isinstance(v, dict) for v in stated.values()), "a coefficient has no class")
        return without_classes(stated)


class Ordinal(ComparedScores):
    """Each row in turn scores at least the cut point below its level, and at most the one above."""

    def __init__(self, data: Regression, answer: Json) -> None:
        need(not answer["outcome"].get("reference"), "an ordinal regression has no reference class")
        cuts: list[str] = []
        taken = set(data.names)
        for below, above in pairwise(answer["outcome"]["names"]):
            name = f"{below}/{above}"
            while name in taken:
                data.tick()
                name = f"({name})"
            taken.add(name)
            cuts.append(name)
        super().__init__(data, cuts)
        self.levels, upper, lower = self.classes(answer), [], []
        for k in self.present:
            if self.levels[k] > 0:
                upper.append(k)
                lower.append(self.first_cut + self.levels[k] - 1)
            if self.levels[k] < self.cuts:
                upper.append(self.first_cut + self.levels[k])
                lower.append(k)
        self.compare(upper, lower)

    def listed(self, scored: Sequence[int]) -> list[int]:
        """A middle level's row parts two cut points, and then every row is far from one of them."""
        rows = sorted({min(self.upper[i], self.lower[i]) for i in scored})
        return self.present if any(0 < self.levels[k] < self.cuts for k in rows) else rows


class Cox(ComparedScores):
    """Each event scores at least as high as all in its stratum whose time is the same or later.

    A tree of comparisons implies all those. Rows are taken by stratum, then time, then events
    first, then position. The first event of each time is a *leader*, and each row is compared with
    the last leader before it in its stratum: as equal if it is an event of that time.
    If that gives no tie, the first event of a frequency above 1 is compared with itself, last.
    """

    def __init__(self, data: Regression, answer: Json) -> None:
        super().__init__(data)
        times, self.events = list(answer["time"]["values"]), data.sample.labels
        strata = list(answer["strata"]["values"]) if "strata" in answer else [0] * data.height
        need(len(times) == len(strata) == data.height, "a row lacks its time or its stratum")
        order = sorted(self.present, key=self.events.__getitem__, reverse=True)
        for key in (times, strata) if any(strata) else (times,):
            self.tick()
            order.sort(key=key.__getitem__)
        upper, lower, sides = [], [], []
        events = self.events
        for _, members in groupby(order, strata.__getitem__):
            rows = list(dropwhile(lambda k: not events[k], members))
            if not rows:
                continue
            leader = rows.pop(0)
            time = times[leader]
            lower += rows
            for k in rows:
                upper.append(leader)
                if not events[k]:
                    sides.append(1)
                elif times[k] == time:
                    sides.append(0)
                else:
                    sides.append(1)
                    leader, time = k, times[k]
        if data.frequency is not None and all(sides):
            # A repeated event ties with itself. One such tie rules out complete separation.
            often, once = list(data.frequency["values"]), data.frequency["scale"]
            repeated = [k for k in self.present if events[k] and often[k] > once][:1]
            upper, lower, sides = upper + repeated, lower + repeated, sides + [0] * len(repeated)
        self.compare(upper, lower, sides)

    def listed(self, scored: Sequence[int]) -> list[int]:
        """The events from which the tree leads to a comparison that has a score."""
        ahead = {self.upper[i] for i in scored}
        for i in reversed(range(max(scored, default=0))):
            if self.lower[i] in ahead:
                ahead.add(self.upper[i])
        ties = compress(range(self.height), map(not_, self.sides))
        return sorted(ahead | {self.lower[i] for i in ties if self.upper[i] in ahead})

    def ties_hold(self, vector: Entries, clear: Entries) -> bool:
        """Near ties could add up along the tree, so the rows that they join must share a score."""
        scores, reaches = self.node_scores(vector), self.data.reaches(vector, self.present)
        roots: Entries = {}
        for i, (leader, k) in enumerate(zip(self.upper, self.lower, strict=True)):
            if i not in clear:
                roots[k] = roots.setdefault(leader, leader)
        lows, highs = defaultdict(list), defaultdict(list)
        for k, root in roots.items():
            lows[root].append(scores[k] * self.radii.denominator - reaches[k])
            highs[root].append(scores[k] * self.radii.denominator + reaches[k])
        return all(max(lows[root]) <= min(highs[root]) for root in lows)


COMPARING: dict[str, Callable[[Regression, Json], ComparedScores]] = {
    "multinomial": Multinomial,
    "ordinal": Ordinal,
    "cox": Cox,
}


def inequalities(answer: Json, tick: Tick) -> Inequalities:
    family = answer["family"]
    wanted = {"time"} if family == "cox" else {"outcome"} if family in COMPARING else set()
    given = answer.keys() & {"outcome", "time", "strata"}
    fits = given - {"strata"} == wanted and (family == "cox" or "strata" not in given)
    need(fits, f"the outcome is not that of a {family} regression")
    data = Regression(answer, tick)
    return COMPARING[family](data, answer) if family in COMPARING else data


# ---- rules/check.py ------------------------------------------------------------------------------
# `check`: a separator or a core, and for `--minimal` a bound on the sum of the weights.
#
# `check_verdict` checks the separator or the core, for every question. This rule adds the bound.
#
# If a sum of the rows' inequalities and of splits cancels the bias and reads c·w ≥ t, then
# max|c| · Σ|w| ≥ t (Hölder's inequality). So where t > (k − 1) · max|c|, every separator with
# integer weights and bias has Σ|w| ≥ k. With c = 0 and t > 0 there is none, and the bound holds
# too.
# A bias of 0 needs no cancelling.

MINIMAL = {"weight_sum": NATURAL, "lower_bound": NATURAL, "proof": SUBTREE}
MINIMAL_LEAF = Record({"rows": CORE, "splits": INTEGERS})


@rule(
    "check",
    {"verdict": VERDICT, **ANY_CONVENTION},
    {**BIAS_OPTION, **EVIDENCE, **MINIMAL, "moved": MOVED},
)
def check_check(function: Function, answer: Json, units: Units) -> list[Claim]:
    refuse_stray_unit(answer)
    refuse_stray_core(answer)
    claims = [check_verdict(function, answer, units)]
    if not answer.keys().isdisjoint([*MINIMAL, "moved"]):
        claims.append(check_least_weights(function, answer, units))
    return claims


def check_least_weights(function: Function, answer: Json, units: Units) -> Claim:
    need(answer.keys() >= MINIMAL.keys(), "weight_sum, lower_bound and proof must come together")
    need(answer["verdict"] == "separable", "it bounds the weights, but has none")
    total, bound = answer["weight_sum"], answer["lower_bound"]
    need(total == sum(map(abs, answer["weights"])), "weight_sum is not the sum of the weights")
    rows = with_moved_rows(function, answer)
    for leaf, cases in leaves(answer["proof"], function.n + 1, MINIMAL_LEAF, function.tick):
        added = InequalitySum(function.n + 1)
        added.add_rows(rows, leaf["rows"], units)
        added.add_cases(cases, leaf["splits"])
        *on_weights, on_bias = added.coefficients
        need(on_bias == 0 or not units.bias, "the bias does not cancel in a bound")
        if bound > 0:
            largest = max([0, *on_weights, *(-c for c in on_weights)])
            need(added.least > (bound - 1) * largest, "a bound falls short")
    # On data, a bias that is a fraction might allow smaller weights.
    text = f"the absolute weights sum to {shown(total)}; no integer weights and bias go below"
    claim = assuming_tolerance(Claim("checked", f"{text} {shown(bound)}"), function)
    return claim.assuming(*units.assumptions)


# ---- rules/closest.py ----------------------------------------------------------------------------
# `closest`: a unit with the rows that it gets wrong, and a bound on the errors of any unit.
#
# No unit is right on all the rows of a core. So cores that share no row cost one error each, where
# a
# row that occurs k times may serve k cores. A higher bound needs a `proof`, in which cores share
# rows
# and cases are split. An answer stored without one may still state a higher bound, which is then on
# the solver's word.
#
# For any unit let e(r) be 1 if it gets row r wrong, and else 0. It makes Σ count(r)·e(r) errors or
# more, and Σ e(r) ≥ 1 over each core. Give each core a weight, and call the total weight of the
# cores
# through a row its load. Then
#
#     errors ≥ Σ weights + Σ (count(r) − load(r))·e(r).
#
# The proof is a tree that splits on e(r). Each leaf has its own weights, and the right side must
# reach the bound even when every e(r) that the splits leave open takes its worse value.
#
# Where cores need the tolerance, a unit is wrong on a row if it is so anywhere in the row's box.

FEWEST_ERRORS = Record(
    {"rows": LABELLED_ROWS, "cores": ListOf(Record(LISTED_CORE)), "tree": SUBTREE}
)
WEIGHTED_CORES = Record({"cores": INTEGERS, "weights": INTEGERS, "denominator": POSITIVE})


@rule(
    "closest",
    {
        "verdict": VERDICT,
        **ANY_CONVENTION,
        **WHOLE_UNIT,
        "errors": NATURAL,
        "wrong": ListOf(Record({"y": BIT}, ROW_NAMES)),
        "cores": ListOf(CORE),
    },
    {**BIAS_OPTION, "core": CORE, "lower_bound": NATURAL, "proof": FEWEST_ERRORS},
)
def check_closest(function: Function, answer: Json, units: Units) -> list[Claim]:
    refuse_stray_core(answer)
    verdict = check_verdict(function, answer, units)
    unit, errors = read_unit(answer, function.n), answer["errors"]
    need(len(answer["wrong"]) == errors, "the list of wrong rows is not as long as claimed")
    need_distinct(function, [[row] for row in answer["wrong"]], "a wrong row is listed too often")
    if answer["verdict"] == "separable":
        need(errors == 0, "a separator is listed as wrong on a row")
    else:
        check_wrong_rows(function, unit, answer["wrong"], units)
    for core in answer["cores"]:
        check_core(function, core, units)
    need_distinct(function, answer["cores"], "two cores share a row")
    text = f"the weights and bias are wrong on the listed rows alone; errors: {errors}"
    stated, proved = answer.get("lower_bound", 0), len(answer["cores"])
    if "proof" in answer:
        check_fewest_errors(function, answer["proof"], stated, units)
        proved = stated
    bound = bound_claims(
        "errors of any unit", errors, stated, proved, *(() if units.bias else units.assumptions)
    )
    counted = for_all_values(Claim("checked", text), function).assuming(*units.assumptions)
    return [verdict, counted, *(assuming_tolerance(claim, function) for claim in bound)]


def need_distinct(function: Function, groups: Sequence[Sequence[Json]], fault: str) -> None:
    """No row serves two groups: a position serves one, and a content as many as it has copies."""
    rows = [row for group in groups for row in group]
    positions: Counter[int] = Counter()
    if placed := [row for row in rows if "row" in row]:
        data_with_rows(function, placed)
    for group in groups:
        positions.update({row["row"] for row in group if "row" in row})
    need(all(count == 1 for count in positions.values()), fault)
    if len(placed) == len(rows):
        return
    points = iter(named_points(function, rows))
    used: Counter[tuple[Row, int]] = Counter()
    for group in groups:
        used.update({(tuple(next(points)), row["y"]) for row in group})
    for (x, y), count in used.items():
        need(count <= occurrences(function, x, y), fault)


def outputs_under(rows: StoredSample, unit: Unit, units: Units) -> bytes:
    """Under `strict` a row on the boundary is wrong: `ge` judges the false rows, `gt` the true."""
    first, *second = (rows.outputs(unit, strict) for strict in units.readings)
    if not second:
        return first
    return bytes(gt if y else ge for y, ge, gt in zip(rows.labels, first, second[0], strict=True))


def check_wrong_rows(function: Function, unit: Unit, wrong: Sequence[Json], units: Units) -> None:
    need(units.bias or unit[1] == 0, "a unit has a bias, but the answer says no bias")
    rows = function.sample()
    outputs = outputs_under(rows, unit, units)
    need(EITHER not in outputs, "the unit has both outputs within a row's tolerance")
    for row in wrong:
        function.tick()
        if "row" in row:
            output = outputs[row["row"]]
        else:
            score = sum(map(mul, unit[0], row["x"]), unit[1])
            output = score > 0 if score else row["y"] ^ units.least(row["y"])
        need(output != row["y"], "a listed row is not wrong")
    counted = sum(map(ne, outputs, rows.labels))
    need(counted == len(wrong), "the unit gets a row wrong that is not listed")


def check_fewest_errors(function: Function, proof: Json, bound: int, units: Units) -> None:
    listed = ListedRows(function, proof["rows"], units.bias)
    for core in proof["cores"]:
        listed.check_core(core, function.tick, units)
    cores = [core["rows"] for core in proof["cores"]]
    for leaf, cases in leaves(proof["tree"], len(listed.points), WEIGHTED_CORES, function.tick):
        least = least_errors(listed.counts, cores, leaf, cases, function.tick)
        need(least >= bound, "the weighted cores of a case fall short of the bound")


def least_errors(
    counts: Sequence[int],
    cores: Sequence[Sequence[int]],
    leaf: Json,
    cases: Sequence[BranchCondition],
    tick: Tick,
) -> int:
    """The errors of any unit that meets the cases, by the inequality above, rounded up."""
    chosen, weights = leaf["cores"], leaf["weights"]
    denominator: int = leaf["denominator"]
    need(len(chosen) == len(weights), "a case does not have a weight for each of its cores")
    need(min(weights, default=0) >= 0, "a core's weight is negative")
    need_positions(chosen, len(cores), "core")
    need_room(len(counts), longest([*weights, denominator]))
    load: Counter[int] = Counter()
    for core, weight in zip(chosen, weights, strict=True):
        tick()
        for row in cores[core]:
            load[row] += weight
    # A split at 0 gives the cases −e(r) ≥ 0 and e(r) ≥ 1.
    need(all(case.least == max(case.sign, 0) for case in cases), "a split on a row is not at 0")
    wrong = {case.variable for case in cases if case.sign > 0}
    right = {case.variable for case in cases if case.sign < 0}
    total: int = sum(weights)
    for row in (wrong | load.keys()) - right:
        spare = counts[row] * denominator - load[row]
        total += spare if row in wrong else min(spare, 0)
    return (total + denominator - 1) // denominator


# ---- rules/degree.py -----------------------------------------------------------------------------
# `degree`: a polynomial that is 0 or more on just the true rows, and a bound on its degree.
#
# A polynomial of degree below d is a unit over the monomials of degree below d. So by Farkas'
# lemma,
# a core that balances on each of those monomials shows that degree d is needed.
#
# On data with a tolerance the polynomial must keep its sign over each row's box. Write it in terms
# of
# the steps away from the row, each as a share of its radius. It then moves by no more than the sum
# of
# the absolute coefficients, the constant apart (Taylor's formula).

TERMS = ListOf(Record({"inputs": TEXTS, "coefficient": INTEGER}))
FINE = 1 << 30  # how finely a bound on a value's movement is rounded


@rule(
    "degree",
    {"verdict": VERDICT, "lower_bound": NATURAL},
    {"degree": NATURAL, "terms": TERMS, "moved": MOVED, **EVIDENCE},
)
def check_degree(function: Function, answer: Json, units: Units) -> list[Claim]:
    refuse_stray_unit(answer)
    bound: int = answer["lower_bound"]
    need(("terms" in answer) == ("degree" in answer), "the terms and their degree go together")
    claims = check_terms(function, answer) if "terms" in answer else []
    highest: int = answer.get("degree", bound)
    bounded = bound_claims("degree", highest, bound, proved=bound)
    claims += (assuming_tolerance(claim, function) for claim in bounded)
    rows = with_moved_rows(function, answer)
    if bound == 2 and answer.get("within_tolerance"):
        check_core(rows, answer.get("core", []))
    elif bound > 0 or "core" in answer:
        check_balance_below(rows, answer.get("core", []), bound)
    if rows is function:
        return [*claims, check_verdict(function, answer, units)]
    need(answer["verdict"] == "not-separable", "it moves rows, but is separable")
    return [*claims, assuming_tolerance(check_verdict(rows, answer, units), function)]


def check_terms(function: Function, answer: Json) -> list[Claim]:
    terms, stated = read_terms(answer), answer["degree"]
    degree = max((monomial.total() for _, monomial in terms), default=0)
    written = max((len(term["inputs"]) for term in answer["terms"]), default=0)
    need(stated in (degree, written), "the terms are not of that degree")
    if degree <= 1:
        right = is_sign_of_linear(function, terms)  # which a circuit can answer too
    else:
        rows = function.sample()
        if rows.radii:
            right = next(unsure_rows(rows, terms), None) is None
        else:
            right = rows.polynomial_outputs(terms) == rows.labels
    need(right, "the polynomial gets a row wrong")
    claim = Claim("checked", f"the function is the sign of the terms, of degree {degree}")
    claims = [for_all_values(claim, function).assuming("true at a sum of 0 or more")]
    if stated != degree:
        claims.append(Claim("unproved", "the stated degree, whose terms add up to 0"))
    return claims


def read_terms(answer: Json) -> list[tuple[int, Monomial]]:
    """Like terms are added up, and those that come to 0 are left out."""
    position = {name: j for j, name in enumerate(answer["inputs"])}
    totals: Counter[tuple[int, ...]] = Counter()
    for term in answer["terms"]:
        need(all(name in position for name in term["inputs"]), "a term names no input")
        totals[tuple(sorted(position[name] for name in term["inputs"]))] += term["coefficient"]
    return [(total, Counter(inputs)) for inputs, total in totals.items() if total]


def is_sign_of_linear(function: Function, terms: Sequence[tuple[int, Monomial]]) -> bool:
    weights, bias = [0] * function.n, 0
    for coefficient, monomial in terms:
        if monomial:
            (j,) = monomial
            weights[j] += coefficient
        else:
            bias += coefficient
    return function.separated((weights, bias), strict=False)


def unsure_rows(
    rows: StoredSample, terms: Sequence[tuple[int, Monomial]]
) -> Iterator[tuple[int, list[int]]]:
    """Each row on whose box the polynomial may be wrong, with the slopes that it has there."""
    radii, degree = rows.radii, max(monomial.total() for _, monomial in terms)
    if radii is None:
        raise CertificateError("the data has no tolerance")
    one = common_multiple(rows.scales) * radii.denominator
    factors = [one // (scale * radii.denominator) for scale in rows.scales]

    def box(values: Sequence[int]) -> list[tuple[int, int]]:
        """Each value and its radius, times `one`."""
        pairs = enumerate(zip(values, factors, strict=True))
        return [(v * f * radii.denominator, int(radii.of(j, v)) * f) for j, (v, f) in pairs]

    # No row's value moves further than it could at the largest values, which settles most rows.
    largest, furthest = box(rows.largest_values()), 0
    bits = degree * longest([one, *map(sum, largest)]) + longest([c for c, _ in terms])
    steps = sum(prod(power + 1 for power in monomial.values()) for _, monomial in terms)
    need_room(len(terms), bits)
    whole = [(c * one ** (degree - monomial.total()), monomial) for c, monomial in terms]
    for c, monomial in whole:
        rows.tick()
        moved = prod(sum(largest[j]) ** power for j, power in monomial.items())
        furthest += abs(c) * (moved - prod(largest[j][0] ** p for j, p in monomial.items()))
    shift = -(-furthest * FINE // one**degree)  # rounded up
    lowered, raised = (
        rows.polynomial_outputs([*((c * FINE, m) for c, m in terms), (side * shift, Counter())])
        for side in (-1, 1)
    )
    close = [k for k, y in enumerate(rows.labels) if not lowered[k] == raised[k] == y]
    if close:
        need_steps(len(close) * steps, "the polynomial")
        need_room(steps, bits)
    for k in close:
        around = expanded(whole, box([column[k] for column in rows.columns]), rows.tick)
        value = around.pop((), 0)
        spread = sum(map(abs, around.values()))
        if not (value >= spread if rows.labels[k] else value < -spread):
            yield k, [around[((j, 1),)] for j in range(rows.n)]


def expanded(
    terms: Sequence[tuple[int, Monomial]], box: Sequence[tuple[int, int]], tick: Tick
) -> Counter[tuple[tuple[int, int], ...]]:
    """The polynomial at value + t·radius in each input, by the inputs and powers of the t's."""
    around: Counter[tuple[tuple[int, int], ...]] = Counter()
    for coefficient, monomial in terms:
        binomials = [
            [((j, e), comb(p, e) * box[j][0] ** (p - e) * box[j][1] ** e) for e in range(p + 1)]
            for j, p in sorted(monomial.items())
        ]
        for parts in product(*binomials):
            tick()
            powers = tuple(power for power, _ in parts if power[1])
            around[powers] += coefficient * prod(factor for _, factor in parts)
    return around


def check_balance_below(function: Function, core: Sequence[Json], bound: int) -> None:
    signed, points = signed_multipliers(core), named_points(function, core)
    need(points, "the bound on the degree has no core")
    need(sum(signed) == 0, "the core does not balance on the constant")
    # Scaling an input scales both sides of every balance alike.
    columns = []
    for column in zip(*points, strict=True):
        function.tick()
        columns.append(cleared(column))
    boolean = all(BITS.issuperset(column) for column in columns)
    growth = max(map(longest, columns), default=0)
    # On m different points, each polynomial agrees with one of degree below m (by interpolation).
    different = len(set(map(tuple, points)))
    for size in range(1, min(bound, different)):
        monomials: Iterator[tuple[list[int], ...]]
        if boolean:  # x·x = x, so a monomial with a repeat is one of lower degree
            count, monomials = comb(function.n, size), combinations(columns, size)
        else:
            count = comb(function.n + size - 1, size)
            monomials = combinations_with_replacement(columns, size)
        if count == 0:
            break
        need_steps(count * size * len(points), "the monomials")
        need_room(size * len(points), size * growth)
        for factors in monomials:
            function.tick()
            if sum(map(prod, zip(*factors, signed, strict=True))) != 0:
                raise CertificateError(f"the core does not balance on a monomial of degree {size}")


# ---- rules/design.py -----------------------------------------------------------------------------
# `design`: a unit with integer weights and bias under conditions, or a proof that there is none.
#
# Each row and each linear condition is an inequality over the weights and the bias, and the other
# conditions are a box. Every negative claim says that some region holds no integer solution:
#
# - no such unit: the box of the conditions that clash;
# - Σ|w| or max|w| is at least k: the region where it is k − 1 at most;
# - the list of best units is complete: the region where it is k at most, apart from those units;
# - every unit uses an input of the set S (a cover): the box in which the weights of S are 0.
#
# Where the weights come from a list, a box is also ruled out if some weight's range misses the
# list.
#
# A unit's inputs meet every cover. So k inputs are needed if no k − 1 inputs do, which is a region
# again: an unknown of 0 or 1 for each input, a premise for each cover, and a budget of k − 1.

# Conditions on a unit with integer weights and an integer bias.
#
# The unknowns are the n weights and then the bias. `lowest` and `highest` limit every weight,
# `values` lists what a weight may be, `no-bias` makes the bias 0, and `linear` compares a sum of
# unknowns with a constant.


COMPARISONS = {">=": ge, ">": gt, "<=": le, "<": lt, "=": eq}
WEIGHT_LIMIT = Record({"kind": TEXT, "weight": INTEGER})
LINEAR_CONDITION = Record(
    {"kind": TEXT, "coefficients": INTEGERS, "relation": OneOf(*COMPARISONS), "constant": INTEGER}
)
CONDITION = ByKind(
    {
        "lowest": WEIGHT_LIMIT,
        "highest": WEIGHT_LIMIT,
        "values": Record({"kind": TEXT, "values": INTEGERS}),
        "no-bias": Record({"kind": TEXT}),
        "linear": LINEAR_CONDITION,
    }
)


def meets(condition: Json, weights: Sequence[int], bias: int) -> bool:
    if condition["kind"] == "lowest":
        return all(weight >= condition["weight"] for weight in weights)
    if condition["kind"] == "highest":
        return all(weight <= condition["weight"] for weight in weights)
    if condition["kind"] == "values":
        return set(weights).issubset(condition["values"])
    if condition["kind"] == "no-bias":
        return bias == 0
    total = sum(map(mul, condition["coefficients"], [*weights, bias]))
    return bool(COMPARISONS[condition["relation"]](total, condition["constant"]))


def allowed_values(conditions: Sequence[Json]) -> Sequence[int]:
    """What a weight may be, in order; or nothing, if no condition lists that."""
    return next((sorted(c["values"]) for c in conditions if c["kind"] == "values"), ())


def allowed_box(conditions: Sequence[Json], n: int) -> Box:
    """What the conditions that are not `linear` leave of each unknown."""
    low = max([-inf, *[c["weight"] for c in conditions if c["kind"] == "lowest"]])
    high = min([inf, *[c["weight"] for c in conditions if c["kind"] == "highest"]])
    if values := allowed_values(conditions):
        low, high = max(low, values[0]), min(high, values[-1])
    no_bias = any(c["kind"] == "no-bias" for c in conditions)
    return (*[(low, high)] * n, (0, 0) if no_bias else (-inf, inf))


def linear_premises(conditions: Sequence[Json]) -> list[Premise]:
    """Each `linear` condition as c·v ≥ t. An equation gives two: its ≥ and then its ≤."""
    premises = []
    for condition in conditions:
        if condition["kind"] != "linear":
            continue
        coefficients, constant = condition["coefficients"], condition["constant"]
        relation = condition["relation"]
        gap = 1 if relation in (">", "<") else 0  # between integers
        if relation in (">=", ">", "="):
            premises.append(lowest_terms(coefficients, constant + gap))
        if relation in ("<=", "<", "="):
            premises.append(lowest_terms([-c for c in coefficients], -constant + gap))
    return premises


def lowest_terms(coefficients: Sequence[int], least: int) -> Premise:
    """Divided by the common factor. The left side is still an integer, so the right rounds up."""
    factor = gcd(*coefficients) or 1
    return [*(c // factor for c in coefficients), (least + factor - 1) // factor]


def condition_text(condition: Json, inputs: Sequence[str]) -> str:
    if condition["kind"] == "lowest":
        return f"every weight >= {shown(condition['weight'])}"
    if condition["kind"] == "highest":
        return f"every weight <= {shown(condition['weight'])}"
    if condition["kind"] == "values":
        return f"every weight one of {', '.join(map(shown, condition['values']))}"
    if condition["kind"] == "no-bias":
        return "bias = 0"
    terms = []
    for j, coefficient in enumerate(condition["coefficients"]):
        if coefficient != 0:
            unknown = ascii(inputs[j]) if j < len(inputs) else "bias"
            terms.append(unknown if coefficient == 1 else f"{shown(coefficient)}*{unknown}")
    return f"{' + '.join(terms) or 0} {condition['relation']} {shown(condition['constant'])}"


# The rule.


MEASURES = {
    "sum": "the sum of absolute weights",
    "max": "the largest absolute weight",
    "inputs": "the number of inputs used",
}
DESIGN_KEYS = {
    **WHOLE_UNIT,
    "core": CORE,
    "separator": Record(WHOLE_UNIT),
    "rows": ListOf(Record({"x": NUMBERS, "y": BIT})),
    "clash": ListOf(NATURAL),
    "value": NATURAL,
    "lower_bound": NATURAL,
    "proof": BOX_PROOF,
    "covers": ListOf(Record({"inputs": ListOf(NATURAL), "proof": BOX_PROOF})),
    "solutions": ListOf(Record(WHOLE_UNIT)),
    "completeness": BOX_PROOF,
}
NO_UNIT = Claim("checked", "no unit meets the conditions, since none computes the function")
SEPARATOR_APART = Claim(
    "checked", "separable: the weights and bias under `separator` agree with every defined row"
)


@rule(
    "design",
    {
        "verdict": VERDICT,
        **ANY_CONVENTION,
        "conditions": ListOf(CONDITION),
        "feasible": OrNull(FLAG),
    },
    {**DESIGN_KEYS, "least": OneOf(*MEASURES), "every": FLAG, "moved": MOVED},
)
def check_design(function: Function, answer: Json, units: Units) -> list[Claim]:
    for condition in answer["conditions"]:
        if condition["kind"] == "linear":
            fits = len(condition["coefficients"]) == function.n + 1
            need(fits, "a condition does not have a coefficient for each weight and the bias")
    need("rows" in answer or "moved" not in answer, "it moves rows that no proof uses")
    if answer["verdict"] == "not-separable":
        need(answer["feasible"] is False, "a function with a core cannot have such a unit")
        need_just(answer, "core")
        return [check_verdict(function, answer, units), assuming_tolerance(NO_UNIT, function)]
    if answer["feasible"]:
        return check_feasible(function, answer, units)
    if answer["feasible"] is None:  # the search stopped, and the verdict is all that is known
        need_just(answer, "separator")
    else:
        need_just(answer, "separator", "clash", "rows", "proof")
    separator = read_unit(answer["separator"], function.n)
    need(separates(function, separator, units), "the separator gets a row wrong")
    claims = [for_all_values(SEPARATOR_APART, function)]
    if answer["feasible"] is False:
        claims.append(assuming_tolerance(check_clash(function, answer, units), function))
    return [claim.assuming(*units.assumptions) for claim in claims]


def need_just(answer: Json, *keys: str) -> None:
    """The answer has these of the keys that hold evidence, and none that would go unchecked."""
    for key in DESIGN_KEYS:
        need(key in answer or key not in keys, f"{key} is missing")
        need(key in keys or key not in answer, f"{key} has no place in this answer")


def all_premises(
    function: Function, conditions: Sequence[Json], rows: Sequence[Json], units: Units
) -> list[Premise]:
    """The premises of a proof whose rows must be the function's."""
    one = function.grain.denominator
    need_room(len(rows) * (function.n + 1), one.bit_length())
    for row in rows:
        occurrences(function, row["x"], row["y"])
    return numbered_premises(conditions, [(row["x"], row["y"]) for row in rows], one, units)


def numbered_premises(
    conditions: Sequence[Json], rows: Sequence[tuple[Sequence[Number], int]], one: int, units: Units
) -> list[Premise]:
    """The linear conditions, and then the rows, with scores counted in grains of 1 / `one`.

    A row that must keep off the boundary clears 0 by a grain at least.
    """
    premises = linear_premises(conditions)
    for x, y in rows:
        sign = 1 if y == 1 else -1
        premises.append([*[sign * int(value * one) for value in x], sign * one, units.least(y)])
    return premises


def in_words(conditions: Sequence[Json], answer: Json) -> str:
    return "; ".join(condition_text(c, answer["inputs"]) for c in conditions) or "no conditions"


def check_clash(function: Function, answer: Json, units: Units) -> Claim:
    positions = answer["clash"]
    need(all(k < len(answer["conditions"]) for k in positions), "the clash names no condition")
    need(len(set(positions)) == len(positions), "the clash names a condition twice")
    clash = [answer["conditions"][k] for k in positions]
    premises = all_premises(with_moved_rows(function, answer), clash, answer["rows"], units)
    box = allowed_box(clash, function.n)
    values = allowed_values(clash)
    check_no_solution(answer["proof"], premises, box, NO_BUDGET, function.tick, (), values)
    text = f"no integer weights and bias compute the function with {in_words(clash, answer)}"
    return Claim("checked", text)


def check_feasible(function: Function, answer: Json, units: Units) -> list[Claim]:
    keys = ["weights", "bias"]
    if "least" in answer:
        keys += ["value", "lower_bound", "rows", "proof"]
    if answer.get("least") == "inputs" and "covers" in answer:
        keys += ["covers"]
    if answer.get("least") in ("sum", "max"):
        keys += [key for key in ("solutions", "completeness") if key in answer]
    need_just(answer, *keys)
    conditions = answer["conditions"]
    claims = [check_verdict(function, answer, units)]
    for condition in conditions:
        function.tick()
        need(meets(condition, answer["weights"], answer["bias"]), "the unit breaks a condition")
    text = f"the weights and bias are integers, with {in_words(conditions, answer)}"
    claims.append(Claim("checked", text))
    if "least" not in answer:
        return claims
    premises = all_premises(with_moved_rows(function, answer), conditions, answer["rows"], units)
    optimal = [check_least(function, answer, premises)]
    if "solutions" in answer or "completeness" in answer:
        optimal += check_solutions(function, answer, premises, units)
    assumed = "integer weights and bias", in_words(conditions, answer), *units.assumptions
    return claims + [assuming_tolerance(claim, function).assuming(*assumed) for claim in optimal]


def measure(least: str, weights: Sequence[int]) -> int:
    if least == "sum":
        return sum(map(abs, weights))
    if least == "max":
        return max(map(abs, weights), default=0)
    return sum(weight != 0 for weight in weights)


def region_up_to(least: str, most: int, box: Box) -> tuple[Box, Budget]:
    """Where the sum, or the largest, of the absolute weights is `most` or less."""
    *weights, bias = box
    if least == "max":
        lowest = -most  # one copy for all the weights, as it may be long
        return (*((max(low, lowest), min(high, most)) for low, high in weights), bias), NO_BUDGET
    return box, Budget(len(weights), most)


def check_least(function: Function, answer: Json, premises: Sequence[Premise]) -> Claim:
    least, value, bound = answer["least"], answer["value"], answer["lower_bound"]
    need(value == measure(least, answer["weights"]), "value is not that of the weights")
    box = allowed_box(answer["conditions"], function.n)
    if bound == 0:
        need(not answer["proof"] and not answer.get("covers"), "a bound of 0 has no proof")
    elif "covers" in answer:
        check_covers(function, answer, premises, box)
    else:
        if least == "inputs":  # then each input used adds 1 to the sum
            small = all(low >= -1 and high <= 1 for low, high in box[:-1])
            need(small, "without covers, a bound on the inputs needs weights from -1 to 1")
        region = region_up_to(least, bound - 1, box)
        values = allowed_values(answer["conditions"])
        check_no_solution(answer["proof"], premises, *region, function.tick, (), values)
    text = f"{MEASURES[least]} is {shown(value)}; no such unit goes below {shown(bound)}"
    return Claim("checked", text)


def check_covers(function: Function, answer: Json, premises: Sequence[Premise], box: Box) -> None:
    n = function.n
    need_room(len(answer["covers"]) * n, 64)
    covering, values = [], allowed_values(answer["conditions"])
    for cover in answer["covers"]:
        inputs, without = set(cover["inputs"]), box
        need(all(j < n for j in inputs), "a cover names no input")
        for j in inputs:
            function.tick()
            without = narrowed(without, j, 0, 0)
        check_no_solution(cover["proof"], premises, without, NO_BUDGET, function.tick, (), values)
        covering.append([*(int(j in inputs) for j in range(n)), 1])
    budget = Budget(n, answer["lower_bound"] - 1)
    check_no_solution(answer["proof"], covering, ((0, 1),) * n, budget, function.tick)


def check_solutions(
    function: Function, answer: Json, premises: Sequence[Premise], units: Units
) -> list[Claim]:
    least, value, listed = answer["least"], answer["value"], set()
    for solution in answer.get("solutions", ()):
        function.tick()
        unit = read_unit(solution, function.n)
        weights, bias = solution["weights"], solution["bias"]
        need(measure(least, weights) == value, "a solution has another value")
        for condition in answer["conditions"]:
            function.tick()
            need(meets(condition, weights, bias), "a solution breaks a condition")
        need(separates(function, unit, units), "a solution gets a row wrong")
        need((*weights, bias) not in listed, "a solution is listed twice")
        listed.add((*weights, bias))
    claims = [Claim("checked", f"each of the solutions does as well; solutions: {len(listed)}")]
    if "completeness" in answer:
        region = region_up_to(least, value, allowed_box(answer["conditions"], function.n))
        values = allowed_values(answer["conditions"])
        check_no_solution(answer["completeness"], premises, *region, function.tick, listed, values)
        claims.append(Claim("checked", "no other such unit does as well"))
    return claims


# ---- rules/margin.py -----------------------------------------------------------------------------
# `margin`: how far a boundary can keep from every row, bounded from both sides.
#
# A separator (w, b) keeps the distance |w·x + b| / |w| from the row x, so its nearest row bounds
# the
# widest margin from below. The `support` is rows with multipliers, which give a weighted average p
# of true rows and one q of false rows. A boundary that keeps m from every row keeps m from p and
# from q, on opposite sides. So no margin is above |p − q| / 2. Both bounds have rational squares.
#
# With no bias, negate the false rows. The boundary keeps m from any weighted average of the rows
# then, and passes through the origin. So no margin is above the length of that average.
#
# Distances are to the stored values. Where those have a tolerance, the unit must also clear it.


def printed_float(value: Any) -> Number:
    return number(repr(value) if type(value) is float and isfinite(value) else value)


MARGIN_BOUNDS: dict[str, Shape] = {
    "squared_lower_bound": NUMBER,
    "squared_upper_bound": NUMBER,
    "support": CORE,
}
MARGIN_KEYS: dict[str, Shape] = {**MARGIN_BOUNDS, "margin": Value(printed_float)}
FLOAT_ERROR = Fraction(1, 10**12)  # the share by which the square of `margin` may be off


@rule("margin", {"verdict": VERDICT, **ANY_CONVENTION}, {**BIAS_OPTION, **EVIDENCE, **MARGIN_KEYS})
def check_margin(function: Function, answer: Json, units: Units) -> list[Claim]:
    refuse_stray_unit(answer)
    refuse_stray_core(answer)
    if answer["verdict"] != "separable":
        need(answer.keys().isdisjoint(MARGIN_KEYS), "it has a margin, but is not separable")
        return [check_verdict(function, answer, units)]
    need(answer.keys() >= MARGIN_BOUNDS.keys(), "a bound on the margin or the support is missing")
    lower, upper = answer["squared_lower_bound"], answer["squared_upper_bound"]
    gap = squared_half_gap(function, answer["support"], units)
    need(gap <= upper, "the upper bound is too low")
    need(units.bias or answer.get("bias") == 0, "a unit has a bias, but the answer says no bias")
    kept = squared_clearance(function, answer)
    need(lower <= kept, "the unit does not keep the lower bound")
    if "margin" in answer:
        near = abs(answer["margin"] ** 2 - kept) <= kept * FLOAT_ERROR
        need(near and answer["margin"] > 0, "margin is not the distance to the nearest row")
    if not clears_radii(function, kept):
        right = separates(function, read_unit(answer, function.n), units)
        need(right, "the unit is wrong within a row's tolerance")
    claims = [
        for_all_values(SEPARABLE, function),
        Claim("checked", "the square of the unit's margin is at least squared_lower_bound"),
        Claim("checked", "by the support, no margin has a square above squared_upper_bound"),
    ]
    return claims if units.bias else [claim.assuming(NO_BIAS) for claim in claims]


def clears_radii(rows: Function, squared_margin: Number) -> bool:
    """Whether every box lies within this distance of its row, so that none can be cut."""
    if rows.radii is None:
        return True
    scale = common_multiple(rows.scales)
    caps = [cap * (scale // own) for cap, own in zip(rows.radii.caps, rows.scales, strict=True)]
    square: int = dot(caps, caps, rows.tick)
    return square < squared_margin * (scale * rows.radii.denominator) ** 2


def squared_clearance(function: Function, answer: Json) -> Fraction:
    """The squared distance from the unit's boundary to the nearest row.

    Every row must be strictly on its side. So some weight is not 0, as the support has both
    classes or the bias is 0.
    """
    rows, unit = function.sample(), read_unit(answer, function.n)
    scores, denominator = rows.scores(unit)
    least = min(score if y else -score for score, y in zip(scores, rows.labels, strict=True))
    need(least > 0, "a row is on the boundary or on its wrong side")
    return Fraction(least**2, denominator**2 * sum(weight**2 for weight in unit[0]))


def squared_half_gap(function: Function, support: Sequence[Json], units: Units) -> Fraction:
    """(|p − q| / 2)², for the weighted averages p and q of the support's two classes."""
    need(support, "the support is empty")
    signed = signed_multipliers(support)
    need(sum(signed) == 0 or not units.bias, "the two classes of the support do not weigh the same")
    totals: Iterable[Number]
    if all("row" in row for row in support):
        data = data_with_rows(function, support)
        scale = common_multiple(data.scales)
        need_room(function.n, longest(signed) + scale.bit_length())
        stored = data.totals([row["row"] for row in support], signed)
        totals = (total * (scale // own) for total, own in zip(stored, data.scales, strict=True))
    else:
        scale = 1
        need_room(function.n, longest(signed))
        totals = signed_totals(named_points(function, support), signed, function.tick)
    squares: Number = 0
    for total in totals:
        function.tick()
        squares += total**2
    # The multipliers of both classes together are twice those of one.
    return Fraction(squares, (scale * sum(map(abs, signed))) ** 2)


# ---- rules/multiclass.py -------------------------------------------------------------------------
# `multiclass`: a linear machine, or comparisons that no machine can all get right.
#
# A machine has a unit for each class, and is right on a row if the row's own class scores strictly
# highest. Each entry of a core names a row and a `rival`, and so demands own score − rival's > 0.
# The core balances if, for each class, the rows that it must win add up, in count and in every
# input,
# to those that it must lose. The demands then add up to 0 > 0 (Gordan's theorem).
#
# On data with a tolerance a machine must be right on each row's box. A core may then balance once
# its
# rows are moved, where moving a row adds to its own class's total what it takes from its rival's.

COMPARISON = Record(
    {"row": NATURAL, "y": NATURAL, "rival": NATURAL, "multiplier": POSITIVE}, {"line": COUNT}
)


class StoredClasses:
    """Data whose labels are positions in the answer's `classes`."""

    def __init__(self, answer: Json, tick: Tick) -> None:
        stored, inputs = answer["function"], answer["inputs"]
        self.labels: Sequence[int] = stored["labels"]
        self.class_count = len(answer["classes"])
        need(len(set(inputs)) == len(inputs), "two inputs have the same name")
        need(len(set(answer["classes"])) == self.class_count, "two classes have the same name")
        need(self.class_count >= 2, "there are fewer than two classes")
        need(set(self.labels) == set(range(self.class_count)), "the labels are not the classes")
        unlabelled = stored | {"labels": bytes(len(self.labels))}
        near = answer.get("within_tolerance", False)
        self.points: StoredSample = read_sample(unlabelled, len(inputs), tick, near)

    def __str__(self) -> str:
        return f"{len(self.labels)} rows of data in {self.class_count} classes"


@rule(
    "multiclass",
    {"verdict": VERDICT, "classes": TEXTS, "function": ByKind({"sample": SAMPLE})},
    {"units": ListOf(Record(WHOLE_UNIT)), "core": ListOf(COMPARISON)},
    subject=StoredClasses,
)
def check_multiclass(data: StoredClasses, answer: Json, units: Units) -> list[Claim]:
    separable = answer["verdict"] == "separable"
    need(("units" in answer) == separable, "units go with the verdict separable, and with no other")
    need(("core" in answer) != separable, "a core goes with not-separable, and with no other")
    if separable:
        need(len(answer["units"]) == data.class_count, "there is not one unit for each class")
        machine = [read_unit(unit, data.points.n) for unit in answer["units"]]
        fits = machine_fits(data.points, data.labels, machine)
        need(fits, "on a row another class scores as high")
        claim = Claim("checked", "separable: on every row its own class's unit scores highest")
        return [for_all_values(claim, data.points)]
    check_comparisons(data, answer["core"])
    claim = Claim("checked", "not separable: the comparisons of the core balance for every class")
    return [assuming_tolerance(claim, data.points)]


def machine_fits(points: StoredSample, labels: Sequence[int], units: Sequence[Unit]) -> bool:
    """The units must be whole."""
    common = common_multiple(points.scales)
    own: dict[int, int] = {}
    best_rival: dict[int, int] = {}
    for c, unit in enumerate(units):
        scores, denominator = points.scores(unit)
        factor = common // denominator  # whole, since the weights are
        need_room(len(scores), longest(scores) + factor.bit_length())
        for k, score in enumerate(scores):
            score *= factor
            if labels[k] == c:
                own[k] = score
            elif k not in best_rival or score > best_rival[k]:
                best_rival[k] = score
    if not all(own[k] > best_rival[k] for k in own):
        return False
    if (radii := points.radii) is None:
        return True
    need_room(len(units) * points.n, common.bit_length())
    steps = [common // scale for scale in points.scales]
    lines = [[*map(int, map(mul, weights, steps))] for weights, _ in units]
    furthest = max(dot([*map(abs, line)], radii.caps, points.tick) for line in lines)
    for k, y in enumerate(labels):
        if (own[k] - best_rival[k]) * radii.denominator > 2 * furthest:
            continue
        entries = list(zip(*points.entries(k), strict=True))
        for rival in set(range(len(units))) - {y}:
            gaps = list(map(sub, lines[y], lines[rival]))
            lead = sum(gaps[j] * v for j, v in entries) + (units[y][1] - units[rival][1]) * common
            sizes = list(map(abs, gaps))
            reach = (
                points.reach(k, sizes) if radii.relative else dot(sizes, radii.caps, points.tick)
            )
            if lead * radii.denominator <= reach:
                return False
    return True


def check_comparisons(data: StoredClasses, core: Sequence[Json]) -> None:
    need(core, "the core is empty")
    for entry in core:
        k, y, rival = entry["row"], entry["y"], entry["rival"]
        need(k < len(data.labels), "a row's position is past the end of the data")
        need(data.labels[k] == y, "the row at that position is of another class")
        need(rival < data.class_count and rival != y, "a rival is not one of the other classes")
    need(comparisons_balance(data.points, core), "a class does not balance in an input")


def comparisons_balance(points: StoredSample, core: Sequence[Json]) -> bool:
    terms: dict[int, list[tuple[int, int]]] = defaultdict(list)  # of each class
    between: dict[frozenset[int], list[tuple[int, int]]] = defaultdict(list)
    for entry in core:
        k, y, rival, multiplier = entry["row"], entry["y"], entry["rival"], entry["multiplier"]
        terms[y].append((k, multiplier))
        terms[rival].append((k, -multiplier))
        between[frozenset((y, rival))].append((k, multiplier))
    radii, totals = points.core_radii, {}
    for c, listed in terms.items():
        rows, signed = zip(*listed, strict=True)
        need(sum(signed) == 0, "a class does not balance in count")
        if radii:
            need_room(len(terms) * points.n, longest(signed))
            totals[c] = list(points.totals(rows, signed))
        elif any(points.totals(rows, signed)):
            return False
    if radii is None:
        return True
    # From the leaves of a tree inwards, each class passes its excess on by moving the rows that
    # it shares with the next. All totals add up to 0, so nothing is left at the root.
    weights = {pair: sum(m for _, m in listed) for pair, listed in between.items()}
    for c, parent in reversed(heaviest_tree(weights, points.tick)):
        pair = frozenset((c, parent))
        rows, multipliers = zip(*between[pair], strict=True)
        values = points.values_at(rows)
        for j, total in enumerate(totals[c]):
            points.tick()
            shared = ((multipliers[i], value) for i, value in values(j))
            if not radii.cover(j, total, shared if radii.relative else [(weights[pair], 0)]):
                return False
        totals[parent] = list(map(add, totals[parent], totals[c]))
    return True


def heaviest_tree(weights: dict[frozenset[int], int], tick: Tick) -> list[tuple[int, int]]:
    """Each class but the roots with its parent, which comes before it (Prim's method)."""
    left, tree = {c for pair in weights for c in pair}, []
    while left:
        tick()
        if crossing := [pair for pair in weights if len(pair & left) == 1]:
            pair = max(crossing, key=weights.__getitem__)
            tree.append((min(pair & left), min(pair - left)))
        left.remove(tree[-1][0] if crossing else min(left))
    return tree


# ---- rules/network.py ----------------------------------------------------------------------------
# `network`: hidden units and an output unit that compute the function, and a bound on how few.
#
# A function with a core needs a hidden unit. Unless the output also sees the inputs (`skip`), it
# needs two: an output that sees one hidden unit passes it on, negates it or ignores it, and each of
# those is a single unit again. A higher bound needs a `proof`: the clauses that any smaller network
# would satisfy, and lemmas that refute them (hidden_units.py). An answer stored without one
# may still state a higher bound, which is then on the solver's word.
#
# With `combine` the output is the AND or the OR of the hidden units, of which there is at least
# one.
# A core then shows that two are needed, and a higher bound needs a `colouring` (also there). The
# layers may be empty, which leaves the bound alone. A core with just one row that a unit would have
# to exclude, `enclosed`, shows that there is no such network.

WITH_SKIP = "skip: the output sees the inputs too"
WITHOUT_SKIP = "the output sees only the hidden units"
BIPOLAR_UNITS = "bipolar: a hidden unit that does not fire gives -1"


@rule(
    "network",
    {"layers": ListOf(ListOf(Record(ANY_UNIT)))},
    {
        "hidden": NATURAL,
        "lower_bound": NATURAL,
        "skip": FLAG,
        "bipolar": FLAG,
        "proof": NO_NETWORK,
        "combine": OneOf(*EXCLUDED_LABEL),
        "colouring": NO_COLOURING,
        "enclosed": CORE,
        "verdict": VERDICT,
        **EVIDENCE,
    },
)
def check_network(function: Function, answer: Json, units: Units) -> list[Claim]:
    refuse_stray_unit(answer)
    refuse_stray_core(answer)
    if "combine" in answer:
        return check_combination(function, answer, units)
    need(answer.keys().isdisjoint(["colouring", "enclosed"]), "its proof needs combine")
    layers, skip = answer["layers"], answer.get("skip", False)
    need(len(layers) in (1, 2), "a network has one layer or two")
    need(len(layers[-1]) == 1, "the last layer is not a single unit")
    count = len(layers[0]) if len(layers) == 2 else 0
    need(answer.get("hidden", count) == count, "hidden is not the number of hidden units")
    wiring, assumed = WITH_SKIP if skip else WITHOUT_SKIP, [*units.assumptions]
    (strict,) = units.readings
    if len(layers) == 1:
        right = function.separated(read_unit(layers[0][0], function.n), strict)
        need(right, "the network gets a row wrong")
    else:
        hidden = [read_unit(unit, function.n) for unit in layers[0]]
        output = read_unit(layers[1][0], count + function.n if skip else count)
        activation = "sign" if answer.get("bipolar", False) else "step"
        assumed += [wiring, BIPOLAR_UNITS] if activation == "sign" else [wiring]
        least_margin(function, whole_layers(function, [hidden, [output]], activation, skip), strict)
    text = f"the layers compute the function; hidden units: {count}"
    claims = [for_all_values(Claim("checked", text), function).assuming(*assumed)]
    if "verdict" in answer:
        claims.append(check_verdict(function, answer, units))
    proved = 0
    if answer.get("verdict") == "not-separable":
        proved = 1 if skip else 2
    if "proof" in answer:
        check_no_network(function, answer["proof"], skip)
        proved = answer["proof"]["units"] + 1
    # The bound holds for either convention, bipolar or not: other biases and votes make up for it.
    stated = answer.get("lower_bound", 0)
    assumed = ["one hidden layer", wiring]
    if answer.get("within_tolerance") and "proof" in answer:
        assumed.append("each unit keeps its output while a row's values move")
    bound = bound_claims("hidden units", count, stated, proved)
    return claims + [assuming_tolerance(claim, function).assuming(*assumed) for claim in bound]


def check_combination(function: Function, answer: Json, units: Units) -> list[Claim]:
    gate, excluded = answer["combine"].upper(), EXCLUDED_LABEL[answer["combine"]]
    need(not answer.get("skip") and "proof" not in answer, "combine goes with no skip and no proof")
    layers, claims, (strict,) = answer["layers"], [], units.readings
    count = len(layers[0]) if layers else 0
    need(answer.get("hidden", count) == count, "hidden is not the number of hidden units")
    if layers:
        need(len(layers) == 2 and count and len(layers[1]) == 1, "it is not units and one output")
        hidden = [read_unit(unit, function.n) for unit in layers[0]]
        bipolar = answer.get("bipolar", False)
        output = whole_unit(read_unit(layers[1][0], count), strict)
        need(is_gate(output, excluded, -1 if bipolar else 0), f"the output is not an {gate}")
        check_joined(function, hidden, excluded, strict)
        text = f"the layers compute the function; hidden units joined by {gate}: {count}"
        claim = for_all_values(Claim("checked", text), function)
        claims.append(claim.assuming(*units.assumptions, *[BIPOLAR_UNITS] * bipolar))
    if "verdict" in answer:
        claims.append(check_verdict(function, answer, units))
    proved, bounds = 2 if answer.get("verdict") == "not-separable" else 1, []
    if "colouring" in answer:
        check_no_colouring(function, answer["colouring"], excluded)
        proved = answer["colouring"]["units"] + 1
    if "enclosed" in answer:
        check_core(function, answer["enclosed"])
        alone = sum(row["y"] == excluded for row in answer["enclosed"]) == 1
        need(alone, "the enclosing core does not have just one row to exclude")
        bounds.append(Claim("checked", f"enclosed: no {gate} of units computes the function"))
    if stated := answer.get("lower_bound", 0):
        need(stated <= proved, "the lower bound is above what is proved")
        bound = Claim("checked", f"hidden units joined by {gate}: no fewer than {shown(stated)}")
        # Nothing proves a bound of 1, and a gate of no units would compute a constant.
        bounds.append(bound.assuming("a gate joins at least one unit") if stated == 1 else bound)
    near = answer.get("within_tolerance") and "colouring" in answer
    assumed = ["one unit settles all the values that a row may have"] if near else []
    claims += [assuming_tolerance(claim, function).assuming(*assumed) for claim in bounds]
    need(claims, "it has no layers and no bound")
    return claims


def is_gate(output: tuple[Sequence[int], int], excluded: int, off: int) -> bool:
    """An AND fires just when all its inputs are 1, and an OR unless all are `off`."""
    votes, bias = output
    step = min(votes) * (1 - off)
    score = bias + off * sum(votes) if excluded else bias + sum(votes) - step
    return score < 0 <= score + step


def check_joined(function: Function, hidden: list[Unit], excluded: int, strict: bool) -> None:
    """Where one unit settles a row's box, the boundaries of the others may cut through it."""
    if len(hidden) == 1:
        need(function.separated(hidden[0], strict), "the network gets a row wrong")
    elif isinstance(function, StoredSample):
        need_steps(len(hidden) * function.n * len(function.labels), "the network")
        outputs = [function.outputs(unit, strict) for unit in hidden]
        for y, values in zip(function.labels, zip(*outputs, strict=True), strict=True):
            function.tick()
            right = y in values if y == excluded else set(values) == {y}
            need(right, "the network gets a row wrong")
    elif not (isinstance(function, StoredCircuit) and function.joins(hidden, excluded, strict)):
        quota = 1 if excluded else len(hidden)
        gate = [2] * len(hidden), 1 - 2 * quota  # its score is odd, so it suits either convention
        least_margin(function, whole_layers(function, [hidden, [gate]], "step", False), strict)


# ---- rules/separation.py -------------------------------------------------------------------------
# `separation`: which rows a regression predicts perfectly, and which coefficients are infinite.
#
# Call weights a *direction* if each row's score is zero or has the sign of the row's side. Along a
# direction the likelihood never falls, and estimates are finite just when zero is the only one. A
# row
# is *separated* if some direction scores it. Aliased columns are dropped first.
#
# The rows here are the family's inequalities, which regression.py builds. Only the key
# `rows` always counts rows of the data: those that the separated inequalities speak of.
#
# - `direction` scores the listed `rows` and no others, so those are separated.
# - The rows of `balance`, each times a multiplier of its side's sign, add up to zero. A direction
#   makes no term of that sum negative, so it scores them all zero. Their rank leaves room only for
#   the span of `free`, and each vector in `free` scores only listed rows. So no other is separated.
# - A coefficient is `finite` if it is zero throughout `free`, and so in every direction.
# - It is `+inf` if it is positive in `direction` and never negative: throughout `free` it is a
#   positive multiple of the score of its combination in `signs`. `-inf` is the mirror image.
# - It is `either` if it has both signs among `direction` and `other_directions`.
# - A column is `aliased` if it is the last in one of the `aliases`, which score no row, or if the
#   columns before it already fit any scores. The rest are independent on `balance` and `spanning`.
#
# With `within_tolerance`, an alias need only score no row clearly. If the answer has `finite` as
# well, ties are ties within the tolerance. Each equation then holds for some values within it,
# which
# need not be the same for all; and what must not be zero is clear. Ranks say nothing of nearby
# tables, so there is no `free`:
#
# - Each direction but zero scores some listed row clearly, and no other row.
# - The `balance` has every row that is not listed, but for those that must score zero anyway.
# - Each combination in `finite` and `signs` leaves its own column alone, so in any direction its
#   score is a multiple of that coefficient. Rows that are not listed score zero, and may have
# either
#   sign in it. A finite coefficient's has no other rows.

# Linear independence, by Gaussian elimination modulo a prime.
#
# A determinant that is not zero modulo the prime is not zero. So vectors that are independent here
# are independent. The converse fails only if the prime divides a determinant, and is never relied
# on.


RANK_PRIME = 828_122_566_398_759_713  # so large that it seldom divides a determinant
RANK_LANE = 2 * RANK_PRIME.bit_length() + 30  # room for a billion products of two residues


def independent_vectors(vectors: Sequence[Entries], enough: int, tick: Tick) -> list[int]:
    """The places of the vectors that are no combination of earlier ones, up to `enough` of them.

    A vector's residues are the digits of one long integer, so that one multiplication scales them
    all. The rarest positions are the highest and are cleared first, which keeps sparse rows sparse.

    >>> independent_vectors([{0: 1, 1: 2}, {0: -2, 1: -4}, {1: 5}], 3, lambda: None)
    [0, 2]
    """
    uses = Counter(position for vector in vectors for position in vector)
    shifts = {position: k * RANK_LANE for k, (position, _) in enumerate(uses.most_common())}
    enough = min(enough, len(shifts))
    need_room(enough, len(shifts) * RANK_LANE // 2)
    pivots: dict[int, int] = {}  # for the shift of a leading 1, the digits below it
    found: list[int] = []
    for place, vector in enumerate(vectors):
        if len(found) >= enough:
            break
        tick()
        # The highest digit stays apart. If it is a category's level, the others are then short.
        cells = sorted([(shifts[j], value % RANK_PRIME) for j, value in vector.items()])
        shift, lead = cells.pop() if cells else (0, 0)
        digits = sum([value << s for s, value in cells])
        while True:
            if shift in pivots:
                digits += (-lead % RANK_PRIME) * pivots[shift]
            elif lead % RANK_PRIME:
                inverse = pow(lead, -1, RANK_PRIME)
                lower = all_digits(digits)
                pivots[shift] = sum((d * inverse % RANK_PRIME) << s for s, d in lower)
                found.append(place)
                break
            if not digits:
                break
            shift, lead, digits = highest_digit(digits)
    return found


def highest_digit(digits: int) -> tuple[int, int, int]:
    """Its shift, its value, and the digits below it."""
    shift = (digits.bit_length() - 1) // RANK_LANE * RANK_LANE
    lead = digits >> shift
    return shift, lead, digits ^ (lead << shift)


def all_digits(digits: int) -> Iterator[tuple[int, int]]:
    while digits:
        shift, lead, digits = highest_digit(digits)
        yield shift, lead


# The rule.


class ByName(Shape):
    """An object with a value for each of some coefficients."""

    def __init__(self, item: Shape) -> None:
        self.item = item

    def read(self, value: Any, tick: Tick) -> Any:
        return Record(dict.fromkeys(SUBTREE.read(value, tick), self.item)).read(value, tick)


class ByClass(Shape):
    """One coefficient's value, or in a multinomial regression those of a class."""

    def __init__(self, item: Shape) -> None:
        self.item = item

    def read(self, value: Any, tick: Tick) -> Any:
        return (ByName(self.item) if isinstance(value, dict) else self.item).read(value, tick)


NAMED_WEIGHTS = ByName(INTEGER)
ROW_COMBINATION = Record({"rows": INTEGERS, "multipliers": NUMBERS})
SIGNS = {"+inf": 1, "-inf": -1}
ROWS_MEANING = {
    "multinomial": "have a class whose fitted probability runs to 0",
    "ordinal": "have a level whose fitted probability runs to 0",
    "cox": "are events that come to outrank someone at risk",
}
SEPARATION = {
    "kind": OneOf("complete", "quasi-complete", "overlap"),
    "rows": INTEGERS,
    "coefficients": ByName(ByClass(OneOf("finite", "+inf", "-inf", "either", "aliased"))),
    "direction": ByName(ByClass(INTEGER)),
    "balance": ROW_COMBINATION,
    "free": ListOf(NAMED_WEIGHTS),
    "spanning": INTEGERS,
    "signs": ByName(ROW_COMBINATION),
    "other_directions": ListOf(NAMED_WEIGHTS),
    "aliases": ListOf(NAMED_WEIGHTS),
}


Scoring = Callable[[Entries], Entries]
Terms = list[tuple[int, Entries]]  # multipliers and their rows


@rule(
    "separation",
    {**MODEL, **SEPARATION},
    {**MODEL_OPTIONS, "finite": ByName(ROW_COMBINATION)},
    inequalities,
)
def check_separation(model: Inequalities, answer: Json, units: Units) -> list[Claim]:
    flat = {key: model.by_column(answer[key]) for key in ("coefficients", "direction")}
    return check_cone(model, answer | flat)


def check_cone(model: Inequalities, answer: Json) -> list[Claim]:
    stated = answer["coefficients"]
    need(stated.keys() == set(model.names), "the coefficients are not those of the model")
    tolerant, near_ties = answer.get("within_tolerance", False), "finite" in answer
    need(tolerant or not near_ties, "it ties rows within the tolerance, and does not say so")
    kept = [j for j, name in enumerate(model.names) if stated[name] != "aliased"]
    within = partial(tolerant_scores, model)
    check_aliases(model, answer["aliases"], kept, within if tolerant else model.scores)
    directions = model.vectors([answer["direction"], *answer["other_directions"]])
    free = model.vectors(answer["free"])
    need(set().union(*directions, *free).issubset(kept), "weights use an aliased column")

    scores = within if near_ties else model.scores
    separated = scored_rows(model, scores(directions[0]))
    listed = model.listed(separated)
    need(list(answer["rows"]) == listed, "the rows are not those that the direction scores")
    kind = separation_kind(len(separated), model.observed)
    need(answer["kind"] == kind, f"the rows make the kind {kind}")
    reached = [separated, *(scored_rows(model, scores(other)) for other in directions[1:])]
    check_signs_reached(model, answer, directions, kept)
    if near_ties:
        # On exact values the ranks and the balance imply these two.
        for direction, scored in zip(directions, reached, strict=True):
            need(scored or not direction, "a direction scores no row")
            need(set(scored).issubset(separated), "a direction scores an unlisted row")
        check_near_ties(model, answer, set(separated), kept)
    else:
        check_span(model, answer, directions[0], set(separated), free, kept)
        check_signs_kept(model, answer, transposed(free), kept)

    meaning = ROWS_MEANING.get(model.data.family, "are predicted perfectly")
    rows = f"rows: these {len(listed)} {meaning}, and no others"
    coefficients = f"coefficients: each of the {len(kept)} estimated"
    coefficients += f" and {len(model.names) - len(kept)} aliased"
    if near_ties:
        values = f"within {model.data.tolerance}: each equation holds for some such values"
    elif tolerant:
        values = "the stored values, less the columns that are aliased within "
        values += model.data.tolerance
    else:
        values = "the stored values exactly"
    texts = f"kind: {kind}", rows, coefficients
    return [Claim("checked", text).assuming(str(model), values) for text in texts]


def tolerant_scores(model: Inequalities, vector: Entries) -> Entries:
    clear = model.clear_scores(vector)
    need(model.ties_hold(vector, clear), "near ties add up to more than the tolerance")
    return clear


def separation_kind(separated: int, observed: int) -> str:
    if separated == 0:
        return "overlap"
    return "complete" if separated == observed else "quasi-complete"


def check_aliases(
    model: Inequalities, aliases: Sequence[Json], kept: Sequence[int], scores: Scoring
) -> None:
    unshown = set(range(len(model.names))).difference(kept)
    for vector in map(model.vector, aliases):
        need(not scores(vector), "an alias scores a row")
        need(max(vector, default=None) in unshown, "an alias does not end at a new aliased column")
        unshown.remove(max(vector))
    if unshown:
        # As many independent columns as there are different rows give those rows any scores.
        rows = model.rows(model.observed_rows(), range(len(model.names)))
        different = len({frozenset(row.items()) for row in rows})
        first = min(unshown)
        before = sum(j < first for j in kept)
        need(before == different, "a column is not shown to be aliased")


def scored_rows(model: Inequalities, scores: Entries) -> list[int]:
    margins = map(mul, map(model.sides.__getitem__, scores), scores.values())
    need(min(margins, default=1) > 0, "a direction scores a row against its outcome")
    return sorted(scores)


def sided_terms(
    model: Inequalities,
    combination: Json,
    rows: dict[int, Entries],
    is_tied: Callable[[int], bool] = lambda k: False,
) -> Terms:
    """A positive multiple of the combination, whose sum no direction scores below zero."""
    positions, multipliers = combination["rows"], cleared(combination["multipliers"])
    need(len(positions) == len(multipliers), "rows and multipliers differ in number")
    terms = list(zip(multipliers, positions, strict=True))
    for multiplier, k in terms:
        right = model.sides[k] == 0 or model.sides[k] * multiplier > 0 or is_tied(k)
        need(right, "a multiplier does not have its row's sign")
    return [(multiplier, rows[k]) for multiplier, k in terms]


def rows_in(
    model: Inequalities, combinations: Iterable[Json], kept: Sequence[int]
) -> dict[int, Entries]:
    positions = [k for combination in combinations for k in combination["rows"]]
    return dict(zip(positions, model.rows(positions, kept), strict=True))


def check_span(
    model: Inequalities,
    answer: Json,
    direction: Entries,
    listed: set[int],  # the rows that the direction scores
    free: list[Entries],
    kept: Sequence[int],
) -> None:
    balanced = rows_in(model, [answer["balance"]], kept)
    total = weighted_sum(sided_terms(model, answer["balance"], balanced), model.tick)
    rows = list(balanced.values())
    need(not total, "the balance does not add up to zero")
    independent = independent_vectors(free, len(free), model.tick)
    need(len(independent) == len(free), "the free vectors are not independent")
    rank = len(kept) - len(free)
    basis = [rows[k] for k in independent_vectors(rows, rank, model.tick)]
    need(len(basis) == rank, "the balance leaves more room than the free vectors fill")
    if free:
        check_independent(model, answer, basis, kept)
    if answer["kind"] != "complete":
        # Often the one free vector is the direction or its opposite, which need no second scoring.
        opposite = {j: -weight for j, weight in direction.items()}
        for vector in free:
            if vector not in (direction, opposite):
                scored = model.scores(vector)
                need(listed.issuperset(scored), "a free vector scores an unlisted row")


def check_independent(
    model: Inequalities, answer: Json, basis: list[Entries], kept: Sequence[int]
) -> None:
    rows = basis + model.rows(list(dict.fromkeys(answer["spanning"])), kept)
    full = len(independent_vectors(rows, len(kept), model.tick)) == len(kept)
    need(full, "the columns that are not aliased are not shown to be independent")


def having(answer: Json, statuses: Collection[str]) -> set[str]:
    return {name for name, status in answer["coefficients"].items() if status in statuses}


def check_signs_reached(
    model: Inequalities, answer: Json, directions: Sequence[Entries], kept: Sequence[int]
) -> None:
    """The directions give each coefficient the signs that it is said to run to."""
    signed, weights = having(answer, SIGNS), transposed(directions)
    need(answer["signs"].keys() == signed, "the signs are not those of the infinite coefficients")
    for j in kept:
        status = answer["coefficients"][model.names[j]]
        fault = f"{shown(model.names[j])} is not shown to run"
        if status == "either":
            both = {weight > 0 for weight in weights.get(j, {}).values()}
            need(len(both) == 2, f"{fault} either way")
        elif status in SIGNS:
            reached = SIGNS[status] * directions[0].get(j, 0) > 0
            need(reached, f"{fault} to {status} in the direction")


def check_signs_kept(
    model: Inequalities,
    answer: Json,
    free: dict[int, Entries],  # for each column, its weights in the free vectors
    kept: Sequence[int],
) -> None:
    """No direction gives a coefficient any other sign."""
    rows = rows_in(model, answer["signs"].values(), kept)
    for j in kept:
        name = model.names[j]
        status, fault = answer["coefficients"][name], f"{shown(name)} is not shown to"
        if status == "finite":
            need(j not in free, f"{fault} be finite")
        elif status in SIGNS:
            total = weighted_sum(sided_terms(model, answer["signs"][name], rows), model.tick)
            terms = ((SIGNS[status] * value, free.get(i, {})) for i, value in total.items())
            scores = weighted_sum(terms, model.tick)
            kept_sign = is_positive_multiple(scores, free.get(j, {}), model.tick)
            need(kept_sign, f"{fault} keep its sign")


def check_near_ties(
    model: Inequalities, answer: Json, listed: set[int], kept: Sequence[int]
) -> None:
    """What `check_span` and `check_signs_kept` show, where rows tie within the tolerance."""
    balance, finite = answer["balance"], answer["finite"]
    need(not answer["free"], "free vectors prove nothing within the tolerance")
    need(finite.keys() == having(answer, ["finite"]), "a finite coefficient lacks its combination")
    check_independent(model, answer, [], kept)
    combinations = finite | answer["signs"]
    rows = rows_in(model, [balance, *combinations.values()], kept)

    def clear_sum(combination: Json, tied: Collection[int] = ()) -> Entries:
        terms = sided_terms(model, combination, rows, tied.__contains__)
        placed = [(m, k) for (m, _), k in zip(terms, combination["rows"], strict=True)]
        return model.clear_part(weighted_sum(terms, model.tick), placed)

    unlisted = {k for k, side in enumerate(model.sides) if side} - listed
    need(unlisted.issubset(balance["rows"]), "the balance lacks a row that is not listed")
    need(not clear_sum(balance), "the balance is clear of zero")
    for name, combination in combinations.items():
        if name in finite:
            need(listed.isdisjoint(combination["rows"]), f"{shown(name)} rests on a listed row")
        total = clear_sum(combination, unlisted)
        j, sign = model.places[name], SIGNS.get(answer["coefficients"][name], 1)
        need(total.keys() == {j}, f"the combination for {shown(name)} does not leave it alone")
        need(sign * total[j] > 0, f"the combination for {shown(name)} has the wrong sign")


def weighted_sum(terms: Iterable[tuple[int, Entries]], tick: Tick) -> Entries:
    total: Entries = defaultdict(int)
    for factor, vector in terms:
        tick()
        need_room(len(total) + len(vector), factor.bit_length())
        for j, value in vector.items():
            total[j] += factor * value
    return {j: value for j, value in total.items() if value}


def transposed(vectors: Sequence[Entries]) -> dict[int, Entries]:
    columns: dict[int, Entries] = {}
    for k, vector in enumerate(vectors):
        for j, value in vector.items():
            columns.setdefault(j, {})[k] = value
    return columns


def is_positive_multiple(one: Entries, other: Entries, tick: Tick) -> bool:
    if not one or one.keys() != other.keys():
        return False
    k = min(one)
    for j in one:
        tick()
        if one[j] * other[k] != other[j] * one[k]:
            return False
    return one[k] * other[k] > 0


# ---- rules/train.py ------------------------------------------------------------------------------
# `train`: the verdict that a run of the perceptron rule comes with. The run is not replayed.
#
# A run that converged ends at a separator. The corrections of a cycle add up to zero, so they are a
# core. A run that was stopped proves nothing, and its verdict has a certificate apart, under
# `check`.
# So has a run that converged on the stored values, but ended within the tolerance of a row.

TRAINING_STEP = Record(
    {"epoch": COUNT, "x": NUMBERS, "y": BIT, "score": NUMBER, "output": BIT, **ANY_UNIT}
)
TRAINING_RUN = Record(
    {
        "rule": OneOf("online", "batch", "sign"),
        "rate": NUMBER,
        "start": NUMBERS,
        "threshold": OrNull(NUMBER),
        "errors": ListOf(COUNT),
        "period": COUNT,
        "novikoff": OrNull(NATURAL),
        "trace": ListOf(TRAINING_STEP),
    },
    {"signed": FLAG, "seed": NATURAL},
)
COURSE = Claim("not checked", "the course of the run, its count of updates and their bound")
LAST_WEIGHTS = Claim("not checked", "the weights and bias at which the run ended")
SEPARABLE_APART = Claim(
    "checked", "separable: the other weights and bias, under `check`, agree with every defined row"
)


@rule(
    "train",
    {
        "verdict": VERDICT,
        **ANY_CONVENTION,
        "outcome": OneOf("converged", "cycle", "stopped"),
        "updates": COUNT,
        **ANY_UNIT,
        "run": TRAINING_RUN,
    },
    {
        **BIAS_OPTION,
        "core": CORE,
        "check": Record({"verdict": VERDICT}, {**ANY_UNIT, "core": CORE}),
    },
)
def check_train(function: Function, answer: Json, units: Units) -> list[Claim]:
    need_whole_run(answer, function.n)
    need(units.bias or answer["bias"] == 0, "the run ends with a bias, but says no bias")
    too_near = answer["outcome"] == "converged" and "tolerance" in answer["function"]
    if answer["outcome"] == "stopped" or (too_near and "check" in answer):
        return [check_verdict_apart(function, answer, units), LAST_WEIGHTS, COURSE]
    need("check" not in answer, "only a run that was stopped has a check")
    refuse_stray_core(answer)
    if answer["outcome"] == "converged":
        need(answer["verdict"] == "separable", "a run converges only on a separable function")
        return [check_verdict(function, answer, units), COURSE]
    need(answer["verdict"] == "not-separable", "a run cannot cycle on a separable function")
    return [check_verdict(function, answer, units), LAST_WEIGHTS, COURSE]


def need_whole_run(answer: Json, n: int) -> None:
    """Its rows and units prove nothing, but they are shown, so they must fit the inputs."""
    read_unit(answer, n)
    need(len(answer["run"]["start"]) == n + 1, "the start is not the weights and a bias")
    for step in answer["run"]["trace"]:
        read_unit(step, n)
        need(len(step["x"]) == n, "a row of the trace does not have a value for each input")


def check_verdict_apart(function: Function, answer: Json, units: Units) -> Claim:
    need("check" in answer, "a run that was stopped needs a check")
    need("core" not in answer, "a run that was stopped has no core of its own")
    evidence = answer["check"]
    need(evidence["verdict"] == answer["verdict"], "the two verdicts differ")
    refuse_stray_unit(evidence)
    refuse_stray_core(evidence)
    claim = check_verdict(function, evidence, units)
    if evidence["verdict"] != "separable":
        return claim
    return for_all_values(SEPARABLE_APART, function).assuming(*units.assumptions)


# ---- rules/verify.py -----------------------------------------------------------------------------
# `verify`: someone's own network computes the function, and its output has a least `margin`.
#
# There is no proof to store. The checker evaluates the network on every row (networks.py).


@dataclass(frozen=True, slots=True)
class MarginClaim(Claim):
    """It carries the margin, so that a caller need not evaluate the network a second time."""

    margin: Number


@rule(
    "verify",
    {"layers": ListOf(ListOf(Record(ANY_UNIT))), "activation": OneOf(*ACTIVATIONS)},
    {
        "skip": FLAG,
        "margin": NUMBER,
        "accepted": FLAG,
        "errors": COUNT,
        "wrong": ListOf(SUBTREE),
        "answer": COUNT,
        "may_differ_in": OneOf("float32", "float64"),
    },
)
def check_given_network(function: Function, answer: Json, units: Units) -> list[Claim]:
    stored, activation, skip = answer["layers"], answer["activation"], answer.get("skip", False)
    faultless = (
        answer.get("accepted", True) and not answer.get("errors") and not answer.get("wrong")
    )
    need(faultless, "it says itself that the network is wrong")
    need(stored and all(stored), "the network or one of its layers is empty")
    need(len(stored[-1]) == 1, "the last layer is not a single unit")
    need(not skip or len(stored) == 2, "skip needs exactly one hidden layer")
    seen = [function.n, *map(len, stored[:-1])]
    seen[-1] += function.n if skip else 0
    layers = [[read_unit(unit, n) for unit in layer] for layer, n in zip(stored, seen, strict=True)]
    (strict,) = units.readings
    margin = least_margin(function, whole_layers(function, layers, activation, skip), strict)
    need(answer.get("margin", margin) == margin, "margin is not the least margin of the output")
    assumed = [*units.assumptions]
    if len(layers) > 1:
        assumed.append(f"activation of the hidden units: {activation}")
    if skip:
        assumed.append("skip: the output sees the inputs too")
    computes = for_all_values(Claim("checked", "the layers compute the function"), function)
    claims = [computes.assuming(*assumed)]
    if margin is not None:
        bound = "at least " if function.radii else ""
        text = f"margin: the least distance of the output's score from 0 is {bound}{shown(margin)}"
        nearest = Claim("checked", f"{text}, over the defined rows").assuming(*assumed)
        claims.append(MarginClaim("checked", nearest.text, margin))
    if "may_differ_in" in answer:
        claims.append(
            Claim("not checked", f"that {answer['may_differ_in']} may give other outputs")
        )
    return claims


# ---- program.py ----------------------------------------------------------------------------------
# Reading files of answers, and the checker as a program of its own.

ACCEPTED, REJECTED, MISUSED, UNDECIDED = 0, 1, 2, 3
NOT_BLANK = re.compile(r"\S")


def json_object(pairs: list[tuple[str, Any]]) -> Json:
    """Of a key that occurs twice, one value would go unchecked."""
    found = dict(pairs)
    if len(found) < len(pairs):
        key, _ = Counter(key for key, _ in pairs).most_common()[0]
        raise CertificateError(f"the key {shown(key)} occurs twice")
    return found


# A decimal is left as text, so that it keeps its exact value.
DECODER = json.JSONDecoder(parse_float=str, object_pairs_hook=json_object)


def json_values(lines: TextIOWrapper) -> Iterator[Any]:
    """A line at a time while each holds a whole value, and from then on all the rest at once."""
    for line in lines:
        if line.isspace():
            continue
        try:
            value = DECODER.decode(line)
        except json.JSONDecodeError:
            text, position = line + lines.read(), 0
            while start := NOT_BLANK.search(text, position):
                value, position = DECODER.raw_decode(text, start.start())
                yield value
        else:
            yield value


def read_answers(stream: Any) -> Iterator[Any]:
    """The answers in a binary stream: one on each line, laid out over several, or in a list."""
    lines = TextIOWrapper(stream, json.detect_encoding(stream.peek(4)), "replace")
    empty = True
    try:
        for value in json_values(lines):
            for answer in value if isinstance(value, list) else [value]:
                empty = False
                yield answer
    except CertificateError:
        raise
    except (ValueError, RecursionError) as error:
        raise CertificateError(f"this is not JSON ({error})") from None
    need(not empty, "the file holds no answer")


def print_plainly(text: str) -> None:
    """In ASCII, which every terminal can show."""
    print(text.encode("ascii", "backslashreplace").decode())


def check_file(path: str) -> int:
    status = ACCEPTED
    with open(path, "rb") as stream:
        for answer in read_answers(stream):
            try:
                claims = check(answer)
            except TooLarge as error:
                print_plainly(f"undecided: too large to check: {error}")
                status = UNDECIDED
                continue
            print_plainly(claims_report(describe(answer), claims))
            if not all_proved(claims):
                status = UNDECIDED
    return status


def main(paths: Sequence[str]) -> int:
    if not paths:
        print("usage: python checker.py ANSWER.json ...", file=sys.stderr)
        return MISUSED
    try:
        return max(check_file(path) for path in paths)
    except CertificateError as error:
        print_plainly(f"rejected: {error}")
        return REJECTED
    except OSError as error:
        print(error, file=sys.stderr)
        return MISUSED


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
