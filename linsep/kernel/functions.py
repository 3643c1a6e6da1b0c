"""The stored function, which is all that the checker takes on trust. Each kind offers:

n                         the number of inputs
count(x, y)               how often the row x, of n numbers, occurs with the output y
separated(unit, strict)   whether the unit, of n weights, agrees with every defined row
sample()                  the defined rows as a StoredSample, unless they are too many
grain                     integer weights and bias give scores that are multiples of this
radii                     how far the values may be off, or None where they are exact
core_radii                the same if the answer says `within_tolerance`, and otherwise None
tick                      the caller's tick
"""

import re
from bisect import bisect_left
from collections.abc import Sequence
from typing import Any

from linsep.kernel.circuit import ADDERS, CIRCUIT, StoredCircuit
from linsep.kernel.sample import SAMPLE, StoredSample, read_sample
from linsep.kernel.schema import (
    INTEGERS,
    NATURAL,
    NUMBERS,
    TEXT,
    ByKind,
    ListOf,
    Record,
    Value,
)
from linsep.kernel.values import (
    CertificateError,
    Json,
    Row,
    Tick,
    TooLarge,
    Unit,
    common_multiple,
    need,
    need_room,
    shown,
    whole_unit,
)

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
