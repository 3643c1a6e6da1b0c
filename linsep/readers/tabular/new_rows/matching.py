"""The columns of new rows, matched with those of the training data and encoded as they were."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from linsep.errors import InputError, did_you_mean, quoted
from linsep.model.encoding import Encoding, Source
from linsep.model.numbers import counted
from linsep.readers.tabular.cells.decimal_marks import plain_numbers
from linsep.readers.tabular.cells.decimals import over_one_denominator
from linsep.readers.tabular.cells.kinds import is_number, truth_values
from linsep.readers.tabular.cells.quantities import DAYS, SECONDS, as_numbers
from linsep.readers.tabular.cells.values import level_key, missing_rows
from linsep.readers.tabular.columns import Column, abridged
from linsep.readers.tabular.dataset import Features, one_hot, refuse_uncomputed
from linsep.readers.tabular.doubts import Remarks


@dataclass(frozen=True)
class Expected:
    """What the columns of new rows must be."""

    inputs: tuple[str, ...]
    encoding: Encoding

    def __post_init__(self) -> None:
        sources = self.encoding.sources
        if sources and sum(source.width for source in sources) != len(self.inputs):
            raise InputError("The answer's 'encoding' does not fit its inputs.")

    @property
    def is_plain(self) -> bool:
        return not self.encoding.sources

    @property
    def width(self) -> int:
        return len(self.encoding.sources or self.inputs)

    @cached_property
    def sources(self) -> Sequence[Source]:
        others = {*self.encoding.label_columns, *self.encoding.unused_columns}
        numbers = [k for k in range(1, self.width + len(others) + 1) if k not in others]
        return self.encoding.sources or list(map(Source, self.inputs, numbers))

    def positions(self, count: int, place: str) -> list[int]:
        """Where the sources are among so many columns without names."""
        labels, unused = self.encoding.label_columns, self.encoding.unused_columns
        if count == self.width:
            return list(range(count))
        fitting = {
            tuple(s.number - 1 - sum(k < s.number for k in absent) for s in self.sources)
            for absent in ((), labels, unused)
            if count + len(absent) == self.width + len(labels) + len(unused)
        }
        if len(fitting) == 1 and all(0 <= j < count for found in fitting for j in found):
            return list(fitting.pop())
        wanted = f"{counted(self.width, 'input')}: {abridged([s.name for s in self.sources])}"
        if fitting:
            raise InputError(
                f"{place} has {count} columns, and nothing shows whether the label or an unused "
                f"column is among them. Name them in a header, or give only the {wanted}."
            )
        raise InputError(f"{place} has {counted(count, 'column')}, but there must be {wanted}.")


def features_of(columns: list[Column], expected: Expected, delimiter: str = ",") -> Features:
    sources, encoding = expected.sources, expected.encoding
    chosen = [
        _prepared(column, source, encoding)
        for column, source in zip(_matched(columns, expected), sources, strict=True)
    ]
    encoded: list[Sequence[int]] = []
    scales: list[int] = []
    for column, source in zip(_plain(chosen, encoding, delimiter), sources, strict=True):
        if source.kind == "category":
            encoded += one_hot(_levels(column, source), source.width)
            scales += [1] * source.width
        else:
            numerators, scale = _numbers(column, source)
            encoded.append(numerators)
            scales.append(scale)
    return Features(expected.inputs, tuple(encoded), tuple(scales))


def _matched(columns: list[Column], expected: Expected) -> list[Column]:
    """By name where both sides have names, and otherwise by position."""
    place, names = columns[0].places.source, [source.name for source in expected.sources]
    if any(column.header for column in columns):
        exact: dict[str, list[Column]] = {}
        folded: dict[str, list[Column]] = {}
        for column in columns:
            exact.setdefault(column.name, []).append(column)
            folded.setdefault(column.name.casefold(), []).append(column)
        found = [exact.get(name) or folded.get(name.casefold(), []) for name in names]
        if all(len(matches) == 1 for matches in found):
            return [column for (column,) in found]
        if expected.encoding.named:
            name, matches = next((n, m) for n, m in zip(names, found, strict=True) if len(m) != 1)
            if matches:
                raise InputError(f"{place}: two columns are named {quoted(name)}. Rename one.")
            guess = did_you_mean(name, exact.keys() - names)
            raise InputError(f"{place} has no column named {quoted(name)}.{guess}")
    return [columns[j] for j in expected.positions(len(columns), place)]


def _prepared(column: Column, source: Source, encoding: Encoding) -> Column:
    refuse_uncomputed([column])
    category = source.kind == "category"
    column = replace(column, categorical=category, levels=source.levels, as_typed=source.as_typed)
    if gaps := missing_rows(column):
        raise column.fault(gaps[0], "the cell is missing, and a prediction needs every input.")
    remarks = Remarks()
    numbers = as_numbers(column, encoding.day_first, remarks, source.unit)
    for doubt in remarks.doubts:
        raise InputError(f"{doubt.place}: {doubt.reason}. Write it like 2024-12-31.")
    if numbers.unit != source.unit and (numbers.unit or source.unit in (DAYS, SECONDS)):
        wanted = f"in {source.unit}" if source.unit else "a plain number"
        wanted = "a date" if source.unit in (DAYS, SECONDS) else wanted
        raise column.fault(0, f"{quoted(column.head[0])} is not {wanted}, as in the training data.")
    return numbers


def _plain(columns: list[Column], encoding: Encoding, delimiter: str) -> list[Column]:
    """Where the new cells leave the decimal mark open, it is that of the training data."""
    remarks = Remarks()
    try:
        plain = plain_numbers(columns, None, delimiter, remarks)
        if not remarks.doubts:
            return plain
    except InputError:
        pass
    return plain_numbers(columns, encoding.decimal or "point", delimiter, remarks)


def _levels(column: Column, source: Source) -> list[int]:
    known = {level_key(level, as_typed=source.as_typed): k for k, level in enumerate(source.levels)}
    codes = {cell: known.get(level_key(cell, as_typed=source.as_typed)) for cell in column.distinct}
    if unseen := {cell for cell, code in codes.items() if code is None}:
        levels = abridged([quoted(level) for level in source.levels])
        raise column.fault_at(
            unseen, f"is not a category of the training data, which has {levels}."
        )
    return [codes[cell] or 0 for cell in column.texts]


def _numbers(column: Column, source: Source) -> tuple[Sequence[int], int]:
    if source.kind == "number" and (column.plain_decimals or all(map(is_number, column.distinct))):
        return over_one_denominator(column)
    bits = {level: bit for bit, level in enumerate(source.levels)}
    for cell in column.distinct - bits.keys():
        bits |= truth_values({cell}) or {}
    if bad := column.distinct - bits.keys():
        if source.kind == "number":
            raise column.fault_at({c for c in column.distinct if not is_number(c)}, "is no number.")
        raise column.fault_at(bad, "is not a truth value, as in the training data.")
    return tuple([bits[cell] for cell in column.texts]), 1
