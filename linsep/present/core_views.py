"""Ways to look at a core: by the columns worth showing, or as two equal blends."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import count
from string import ascii_uppercase
from typing import NamedTuple

from linsep.model.answers import Core
from linsep.model.functions import Row
from linsep.model.numbers import Number

_ALWAYS_SHOWN = 4
_SHOWN_SINGLY = 8


class Column(NamedTuple):
    positions: tuple[int, ...]  # of the inputs that have these values
    values: Row  # one for each row
    letter: str = ""  # what a group of inputs is called


class Columns(NamedTuple):
    shown: list[Column]
    fixed: list[Column]  # inputs with one value in all the rows, by that value


def are_bits(rows: Sequence[Row]) -> bool:
    return all(map({0, 1}.issuperset, rows))


def columns_of(rows: Sequence[Row], names: Sequence[str]) -> Columns:
    """With many inputs, the fixed ones are set apart, and those that move together are merged."""
    singly = [Column((i,), values) for i, values in enumerate(zip(*rows, strict=True))]
    if len(singly) <= _ALWAYS_SHOWN or not are_bits(rows):
        return Columns(singly, [])
    varying = [column for column in singly if len(set(column.values)) > 1]
    fixed = _merged([column for column in singly if len(set(column.values)) == 1])
    groups = _merged(varying)
    if len(varying) > _SHOWN_SINGLY and len(groups) < len(varying):
        letters = _letters(set(names))
        varying = [group._replace(letter=next(letters)) for group in groups]
    return Columns(varying, sorted(fixed, key=lambda column: -column.values[0]))


def _merged(columns: list[Column]) -> list[Column]:
    alike: dict[Row, list[int]] = defaultdict(list)
    for column in columns:
        alike[column.values] += column.positions
    return [Column(tuple(positions), values) for values, positions in alike.items()]


def _letters(taken: set[str]) -> Iterator[str]:
    candidates = (letter * length for length in count(1) for letter in ascii_uppercase)
    return (letter for letter in candidates if letter not in taken)


def sides(core: Core) -> tuple[list[int], list[int]]:
    """The positions of the false rows and of the true rows."""
    false, true = ([k for k, row in enumerate(core) if row.y == y] for y in (0, 1))
    return false, true


def shares(core: Core) -> list[Fraction]:
    """Each row's part in the blend of its class."""
    whole = sum(row.multiplier for row in core if row.y)
    return [Fraction(row.multiplier, whole) for row in core]


def blend(core: Core, y: int) -> list[Number]:
    """The average of one side's rows, each counted as often as its multiplier says."""
    side = [(row.x, share) for row, share in zip(core, shares(core), strict=True) if row.y == y]
    return [sum(share * x[i] for x, share in side if x[i]) for i in range(len(core[0].x))]
