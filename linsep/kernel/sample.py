"""Labelled points, stored by column. Input j of row k is columns[j][k] / scales[j].

Besides what every function offers, rules use `labels` (a byte for each row), `outputs`,
`polynomial_outputs` and `behind`. How the columns are kept is this file's own affair.
"""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from itertools import islice, repeat
from math import prod
from operator import add, mul

from linsep.kernel.errors import Tick, need, need_room, need_steps
from linsep.kernel.schema import INTEGERS, POSITIVE, TEXT, ListOf, Record
from linsep.kernel.values import (
    BITS,
    Json,
    Number,
    Row,
    Unit,
    cleared,
    common_multiple,
    longest,
    whole_unit,
)

SAMPLE = Record(
    {"kind": TEXT, "columns": ListOf(INTEGERS), "scales": ListOf(POSITIVE), "labels": INTEGERS}
)
BLOCK_BITS = 1 << 21  # the scores of one block of rows, which is the work between two ticks

Monomial = Counter[int]  # the power of each input


class Sample:
    def __init__(
        self, columns: Sequence[Sequence[int]], scales: Sequence[int], labels: bytes, tick: Tick
    ) -> None:
        self.n, self.tick = len(columns), tick
        self.columns, self.scales, self.labels = columns, scales, labels

    @cached_property
    def grain(self) -> Number:
        return Fraction(1, common_multiple(self.scales))

    @cached_property
    def repeats(self) -> Counter[tuple[Number, ...]]:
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

    def sample(self) -> "Sample":
        return self

    def outputs(self, unit: Unit, strict: bool) -> bytes:
        """The unit's output on each row."""
        scaled = [Fraction(w, scale) for w, scale in zip(unit[0], self.scales, strict=True)]
        weights, bias = whole_unit((scaled, unit[1]), strict)
        terms = [(weight, Counter([j])) for j, weight in enumerate(weights) if weight]
        return self.signs(terms, bias, longest([*weights, bias]))

    def polynomial_outputs(self, terms: Sequence[tuple[int, Monomial]]) -> bytes:
        """For each row, whether the coefficients times their monomials sum to 0 or more."""
        factors = sum(1 + len(monomial) for _, monomial in terms)
        need_steps(factors * len(self.labels), "the polynomial")
        # Multiplying by input j, or by its scale, adds at most growth[j] binary digits.
        growth = [
            (max(scale, max(map(abs, column), default=0)) - 1).bit_length()
            for column, scale in zip(self.columns, self.scales, strict=True)
        ]
        bits = max(sum(growth[j] * power for j, power in m.items()) for _, m in terms)
        need_room(len(terms), bits)
        scaled = []
        for coefficient, monomial in terms:
            self.tick()
            scale = prod(self.scales[j] ** power for j, power in monomial.items())
            scaled.append(Fraction(coefficient, scale))
        weights = cleared(scaled)
        whole = [(weight, monomial) for weight, (_, monomial) in zip(weights, terms, strict=True)]
        return self.signs(whole, 0, bits + longest(weights))

    def signs(self, terms: Sequence[tuple[int, Monomial]], constant: int, bits: int) -> bytes:
        """For each row, whether a polynomial in the stored integers is 0 or more.

        The longer its numbers are (about `bits`), the fewer rows are taken at a time.
        """
        size = 1 + BLOCK_BITS // (64 + bits)
        found = bytearray()
        for start in range(0, len(self.labels), size):
            self.tick()
            scores = [constant] * min(size, len(self.labels) - start)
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

    def behind(self, hidden: Sequence[bytes], skip: bool) -> "Sample":
        """The rows as an output unit sees them: the hidden outputs, then with `skip` the inputs."""
        columns: list[Sequence[int]] = list(hidden)
        scales = [1] * len(hidden)
        if skip:
            columns += self.columns
            scales += self.scales
        return Sample(columns, scales, self.labels, self.tick)

    def __str__(self) -> str:
        return f"{self.labels.count(1)} true and {self.labels.count(0)} false rows of data"


def read_sample(stored: Json, n: int, tick: Tick) -> Sample:
    columns, scales, labels = stored["columns"], stored["scales"], stored["labels"]
    need(BITS.issuperset(labels), "a label is not 0 or 1")
    need(len(columns) == n, "the data does not have a column for each input")
    need(len(scales) == n, "the data does not have a scale for each input")
    for column in columns:
        need(len(column) == len(labels), "a column does not have a value for each label")
    return Sample(columns, scales, bytes(labels), tick)
