"""Empty cells of a cross-table, which are the usual cause of separation."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import chain, combinations, islice
from math import prod
from typing import NamedTuple

import numpy as np

from linsep.kernel.regression import Regression
from linsep.model.arrays import Array, unpacked
from linsep.model.functions import Sample
from linsep.model.numbers import simplest
from linsep.present.blocks import TableBlock
from linsep.present.wording import listed, rounded
from linsep.questions.separation.certificate import Factor, RegressionModel

_MOST_FACTORS = 3  # in one cell. A longer condition explains nothing
_EFFORT = 30_000_000  # rows times the tables that are tried, which takes under a second
_MOST_TABLES = 2_000  # each has a fixed cost too, however few the rows
_FIRST_ROWS = 30  # they rule out most columns of measurements
_SHOWN_CELLS, _SHOWN_OUTCOMES = 24, 10  # lines and columns of a table that fits on a page


class CrossTableCell(NamedTuple):
    """The rows with one level of each of some factors, and the outcomes that they account for."""

    factors: tuple[Factor, ...]
    levels: tuple[int, ...]
    size: int
    outcomes: tuple[int, ...]

    @property
    def condition(self) -> str:
        pairs = zip(self.factors, self.levels, strict=True)
        return listed([equals(factor.name, factor.levels[level]) for factor, level in pairs])


class CountColumn(NamedTuple):
    """A column of a cross-table. Row k adds `amounts[k] / scale` to it."""

    title: str
    amounts: Array
    scale: int = 1


def equals(name: str, value: str) -> str:
    return f"{name} ≈ {value[1:]}" if value.startswith("≈") else f"{name} = {value}"


def factors_of(sample: Sample, model: RegressionModel, data: Regression) -> list[Factor]:
    """The categories, and the other inputs that have two values."""
    factors, encoding = list(model.factors), sample.origin.encoding
    place = {name: j for j, name in enumerate(sample.inputs)}
    words: dict[str, Sequence[str]] = {}
    for source in encoding.sources if encoding else ():
        names = [f"{source.name}={level}" for level in source.levels]
        if source.kind == "category" and place.keys() >= set(names):
            codes = np.zeros(data.height, int)
            for level, name in enumerate(names):
                codes[list(data.input_scores({place.pop(name): 1}))] = level
            factors.append(Factor(source.name, source.levels, codes.tolist()))
        elif len(source.levels) == 2:
            words[source.name] = source.levels
    first = dict.fromkeys(range(min(_FIRST_ROWS, data.height)))
    for name, j in place.items():
        if (model.factors and "[" in name) or len({v for _, v in data.cells(j, first)}) > 2:
            continue
        cells = data.input_scores({j: 1})
        values = sorted({*cells.values(), *([0] if len(cells) < data.observed else [])})
        if len(values) == 2:
            numbers = [rounded(simplest(Fraction(v, sample.scales[j]))) for v in values]
            high = [int(cells.get(k, 0) == values[1]) for k in range(data.height)]
            if numbers[0] != numbers[1]:
                factors.append(Factor(name, tuple(words.get(name, numbers)), high))
    return factors


class CrossTables:
    def __init__(self, factors: Sequence[Factor], present: Array) -> None:
        self.present = present
        # A stored factor is not checked, so one that does not fit the data is passed over.
        pairs = [(factor, unpacked(factor.values)) for factor in factors]
        self.codes = {
            factor.name: codes
            for factor, codes in pairs
            if len(codes) == len(present) and 0 <= codes.min() <= codes.max() < len(factor.levels)
        }
        self.factors = [factor for factor in factors if factor.name in self.codes]

    def _tables(self) -> Iterator[tuple[Factor, ...]]:
        sizes = range(1, _MOST_FACTORS + 1)
        tables = chain.from_iterable(combinations(self.factors, size) for size in sizes)
        for table in islice(tables, min(_MOST_TABLES, _EFFORT // len(self.present))):
            if prod(_shape(table)) <= 4 * len(self.present) + 1000:
                yield table

    def _cells(self, table: Sequence[Factor]) -> Array:
        return np.ravel_multi_index([self.codes[factor.name] for factor in table], _shape(table))

    def covering(
        self, wanted: Mapping[int, Sequence[int]], harmless: Sequence[int] = ()
    ) -> tuple[list[CrossTableCell], int]:
        """Cells that lie within the rows `wanted` for an outcome; and how many of those they hold.

        Cells of fewer factors come first, and then larger ones. They may hold `harmless` rows too.
        """
        left = {outcome: np.array(rows, int) for outcome, rows in wanted.items() if len(rows)}
        allowed = {o: np.append(rows, np.array(harmless, int)) for o, rows in left.items()}
        found: list[CrossTableCell] = []
        for table in self._tables():
            if not left:
                break
            cells = self._cells(table)
            sizes = np.bincount(cells[self.present], minlength=prod(_shape(table)))
            outcomes: dict[int, list[int]] = {}
            for outcome, rows in list(left.items()):
                full = np.bincount(cells[allowed[outcome]], minlength=len(sizes)) == sizes
                held = full[cells[rows]]
                for cell in np.unique(cells[rows[held]]).tolist():
                    outcomes.setdefault(cell, []).append(outcome)
                left[outcome] = rows[~held]
                if held.all():
                    del left[outcome]
            for cell, its in sorted(outcomes.items()):
                levels = tuple(map(int, np.unravel_index(cell, _shape(table))))
                found.append(CrossTableCell(table, levels, int(sizes[cell]), tuple(sorted(its))))
        found.sort(key=lambda cell: (len(cell.factors), -cell.size))
        return found, sum(map(len, wanted.values())) - sum(map(len, left.values()))

    def table(
        self, causes: Sequence[CrossTableCell], tallies: Sequence[CountColumn]
    ) -> list[TableBlock]:
        """That of the first cause's factors, or of more if that shows later causes as well."""
        if not causes or len(tallies) > _SHOWN_OUTCOMES:
            return []
        table = causes[0].factors
        for cause in causes:
            if {f.name for f in table} < {f.name for f in cause.factors}:
                table = cause.factors
        cells = self._cells(table)
        shown = np.unique(cells[self.present]).tolist()
        if len(shown) > _SHOWN_CELLS:
            levels = [cause.levels for cause in causes if cause.factors is table]
            shown = [np.ravel_multi_index(level, _shape(table)) for level in levels[:_SHOWN_CELLS]]
        lines = []
        for cell in shown:
            rows = self.present & (cells == cell)
            pairs = zip(table, np.unravel_index(cell, _shape(table)), strict=True)
            totals = [Fraction(sum(t.amounts[rows].tolist()), t.scale) for t in tallies]
            counts = [rounded(simplest(total)) for total in totals]
            lines.append([*(factor.levels[level] for factor, level in pairs), *counts])
        header = [*(factor.name for factor in table), *(tally.title for tally in tallies)]
        return [TableBlock(f"{'l' * len(table)}|{'r' * len(tallies)}", lines, header)]


def _shape(table: Sequence[Factor]) -> list[int]:
    return [len(factor.levels) for factor in table]
