"""Ways to look at a core: by the columns worth showing, or as two equal weighted averages."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import count
from math import lcm
from string import ascii_uppercase
from typing import NamedTuple

from linsep.model.answers import Core
from linsep.model.bipolar import are_two_valued
from linsep.model.functions import Row
from linsep.model.numbers import Number, simplest

_ALWAYS_SHOWN = 4
_SHOWN_SINGLY = 8
_NAMES_IN_A_HEADER = 40  # characters in all


class CoreColumn(NamedTuple):
    positions: tuple[int, ...]  # of the inputs that have these values
    values: Row  # one for each row
    letter: str = ""  # what a group of inputs is called


class CoreColumns(NamedTuple):
    shown: list[CoreColumn]
    fixed: list[CoreColumn]  # inputs with one value in all the rows, by that value


def columns_of(rows: Sequence[Row], names: Sequence[str]) -> CoreColumns:
    """With many inputs, the fixed ones are set apart, and those that move together are merged."""
    singly = [CoreColumn((i,), values) for i, values in enumerate(zip(*rows, strict=True))]
    if len(singly) <= _ALWAYS_SHOWN or not are_two_valued(rows):
        return CoreColumns(singly, [])
    varying = [column for column in singly if len(set(column.values)) > 1]
    fixed = _merged([column for column in singly if len(set(column.values)) == 1])
    groups = _merged(varying)
    many = len(varying) > _SHOWN_SINGLY and len(groups) < len(varying)
    if many or sum(len(names[column.positions[0]]) for column in varying) > _NAMES_IN_A_HEADER:
        letters = _letters(set(names))
        varying = [group._replace(letter=next(letters)) for group in groups]
    return CoreColumns(varying, sorted(fixed, key=lambda column: -column.values[0]))


def _merged(columns: list[CoreColumn]) -> list[CoreColumn]:
    alike: dict[Row, list[int]] = defaultdict(list)
    for column in columns:
        alike[column.values] += column.positions
    return [CoreColumn(tuple(positions), values) for values, positions in alike.items()]


def _letters(taken: set[str]) -> Iterator[str]:
    candidates = (letter * length for length in count(1) for letter in ascii_uppercase)
    return (letter for letter in candidates if letter not in taken)


def sides(core: Core) -> tuple[list[int], list[int]]:
    """The positions of the false rows and of the true rows."""
    false, true = ([k for k, row in enumerate(core) if row.y == y] for y in (0, 1))
    return false, true


def shares(core: Core, first: int | None = None) -> list[Fraction]:
    """Each row's part in the average of its class; or that of the first few."""
    whole = sum(row.multiplier for row in core if row.y)
    return [Fraction(row.multiplier, whole) for row in core[:first]]


def blend(core: Core, y: int, inputs: Iterable[int] | None = None) -> list[Number]:
    """The average of one side's rows, each counted as often as its multiplier says."""
    side = [row for row in core if row.y == y]
    whole = sum(row.multiplier for row in side)
    average = []
    for i in range(len(core[0].x)) if inputs is None else inputs:
        # In integers, since each sum of two long fractions would cost a greatest common divisor.
        values = [row.x[i] for row in side]
        scale = lcm(*(value.denominator for value in values))
        total = sum(row.multiplier * int(v * scale) for row, v in zip(side, values, strict=True))
        average.append(simplest(Fraction(total, whole * scale)))
    return average
