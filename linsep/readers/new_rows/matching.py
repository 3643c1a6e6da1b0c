"""The columns of new rows, matched with those of the training data and encoded as they were."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

from linsep.errors import InputError, did_you_mean, quoted
from linsep.model.encoding import Encoding, Source, Typed
from linsep.model.functions import REST, Function, Sample
from linsep.model.numbers import counted
from linsep.model.rows import is_boolean
from linsep.readers.options import Remarks
from linsep.readers.tabular.columns import (
    DONT_CARE,
    MISSING_NUMBER,
    PLAIN_NUMBER,
    Column,
    abridged,
    integer_in,
    is_number,
    is_value,
    truth_values,
)
from linsep.readers.tabular.dataset import (
    Features,
    level_key,
    missing_rows,
    one_hot,
    refuse_uncomputed,
)
from linsep.readers.tabular.decimals import bare_numbers, over_one_denominator, plain_numbers
from linsep.readers.tabular.quantities import (
    DAYS,
    SECONDS,
    as_numbers,
    is_measure,
)

_INDEX = re.compile(r"(?i)|unnamed: [0-9]+|index|level_[0-9]")
_NUMBERED = re.compile(r"(?:column_)?([0-9]{1,9})")
_LABEL_NAMES = frozenset({"y", "label", "target", "class"})


@dataclass(frozen=True)
class Expected:
    """What the columns of new rows must be."""

    function: Function
    encoding: Encoding

    def __post_init__(self) -> None:
        sources = self.encoding.sources
        if sources and sum(source.width for source in sources) != len(self.inputs):
            raise InputError("The answer's 'encoding' does not fit its inputs.")

    @property
    def inputs(self) -> tuple[str, ...]:
        return self.function.inputs

    @property
    def is_from_arrays(self) -> bool:
        own = self.function.origin.encoding
        return own is not None and not own.label_columns and not self.is_from_libsvm

    @property
    def is_from_libsvm(self) -> bool:
        origin = self.function.origin
        unlabelled = origin.encoding is not None and not origin.encoding.label_columns
        return unlabelled and origin.line_word == "line"

    @cached_property
    def has_bits(self) -> bool:
        return is_boolean(self.function) and all(s.kind != "category" for s in self.sources)

    @property
    def has_integers(self) -> bool:
        return not isinstance(self.function, Sample) or set(self.function.scales) == {1}

    def holds_bits(self, position: int) -> bool:
        function = self.function
        return not isinstance(function, Sample) or {-1, 0, 1}.issuperset(function.columns[position])

    @property
    def is_plain(self) -> bool:
        return not self.encoding.sources

    @property
    def width(self) -> int:
        return len(self.encoding.sources or self.inputs)

    @property
    def table_width(self) -> int:
        return (
            self.width + (len(self.encoding.label_columns) or 1) + len(self.encoding.unused_columns)
        )

    @cached_property
    def names(self) -> set[str]:
        return {source.name.casefold() for source in self.sources}

    @cached_property
    def labels(self) -> set[str]:
        given = self.encoding.labels or self.function.origin.classes or (0, 1)
        return {str(form) for y in given for form in (y if isinstance(y, Typed) else [y])}

    @cached_property
    def _words(self) -> set[object]:
        levels = [level for source in self.sources for level in source.levels]
        return {level_key(word, as_typed=False) for word in [*levels, *self.labels]}

    def is_data(self, cell: str) -> bool:
        if cell.casefold() in self.names and not is_number(cell):
            return False
        known = level_key(cell, as_typed=False) in self._words
        return known or is_value(cell) or is_measure(cell)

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


def matching_columns(columns: list[Column], expected: Expected) -> list[Column]:
    """For each column of the training data, the new column that stands for it."""
    return _by_name(columns, expected) or _by_position(columns, expected)


def position_note(matched: list[Column], expected: Expected) -> str:
    """Says so if a header's names were passed over, since their order may not be the right one."""
    pairs = list(zip(matched, expected.sources, strict=True))
    if all(not c.header or _NUMBERED.fullmatch(c.header) for c in matched) or all(
        column.name.casefold() == source.name.casefold() for column, source in pairs
    ):
        return ""
    taken = abridged([f"{quoted(column.name)} as {source.name}" for column, source in pairs])
    return f"The training data has no column names, so columns are taken by position: {taken}."


def features_of(matched: list[Column], expected: Expected, delimiter: str) -> Features:
    """The matching columns, encoded as those of the training data were."""
    sources, encoding = expected.sources, expected.encoding
    chosen = [_prepared(c, source, encoding) for c, source in zip(matched, sources, strict=True)]
    encoded: list[Sequence[int]] = []
    scales: list[int] = []
    plain = _plain(chosen, encoding, delimiter)
    for typed, column, source in zip(matched, plain, sources, strict=True):
        _refuse_other_unit(typed, column.unit, source.unit)
        if source.kind == "category":
            encoded += one_hot(_levels(column, source), source.width)
            scales += [1] * source.width
        else:
            numerators, scale = _numbers(column, source, expected, len(encoded))
            encoded.append(numerators)
            scales.append(scale)
    return Features(expected.inputs, tuple(encoded), tuple(scales))


def _by_name(columns: list[Column], expected: Expected) -> list[Column]:
    """Nothing, if either side lacks names."""
    place, names = columns[0].places.source, [source.name for source in expected.sources]
    headers, named = [column.header for column in columns], expected.encoding.named
    numbers = {header for header in headers if header.isdigit()}
    numbered = len(numbers) >= len(names) and numbers == set(map(str, range(len(numbers))))
    has_words = expected.names.isdisjoint(headers) and not names[0].isdigit()
    if not any(headers) or (numbered and has_words):
        return []
    exact: dict[str, list[Column]] = {}
    folded: dict[str, list[Column]] = {}
    wanted, given = set(names), set(headers)
    for column in columns:
        if not column.header and (not named or column.name in given):
            continue
        # Training columns that shared a name were told apart by their numbers.
        if column.name not in wanted and (told := f"{column.name} ({column.number})") in wanted:
            exact[told] = [replace(column, header=told)]
        elif column.name in wanted:
            exact.setdefault(column.name, []).append(column)
        else:
            folded.setdefault(column.name.casefold(), []).append(column)
    found = [exact.get(name) or folded.pop(name.casefold(), []) for name in names]
    for name, matches in zip(names, found, strict=True):
        if len(matches) > 1:
            raise InputError(f"{place}: two columns are named {quoted(name)}. Rename one.")
        if not matches and named:
            guess = did_you_mean(name, given - wanted)
            raise InputError(f"{place} has no column named {quoted(name)}.{guess}")
    return [column for (column,) in found] if all(found) else []


def _by_position(columns: list[Column], expected: Expected) -> list[Column]:
    has_header = any(column.header for column in columns)
    as_trained = 1 in expected.encoding.unused_columns and len(columns) == expected.table_width
    if len(columns) > expected.width and columns[0].header.casefold() == "id" and not as_trained:
        columns = columns[1:]
    while has_header and not as_trained and columns[1:] and _INDEX.fullmatch(columns[0].header):
        columns = columns[1:]
    # pandas and Polars keep a column's number when the column moves.
    numbers = {c: int(found[1]) for c in columns if (found := _NUMBERED.fullmatch(c.header))}
    if len(set(numbers.values())) == len(numbers):
        ordered = iter(sorted(numbers, key=numbers.__getitem__))
        columns = [next(ordered) if column in numbers else column for column in columns]
    return _checked_positions(columns, expected)


def _checked_positions(columns: list[Column], expected: Expected) -> list[Column]:
    """Where a column is left over as the label, it must not be an input that has moved."""
    place = columns[0].places.source
    inputs = [columns[j] for j in expected.positions(len(columns), place)]
    labels, unused = expected.encoding.label_columns, expected.encoding.unused_columns
    if len(labels) != 1 or len(columns) - expected.width not in (1, 1 + len(unused)):
        return inputs
    if len(columns) < expected.table_width and len(unused) == 1:
        return inputs  # it stands where an unused column does
    absent = sum(k < labels[0] for k in unused) if len(columns) < expected.table_width else 0
    label, first = columns[labels[0] - 1 - absent], columns[0]
    mend = f"Give only the {counted(expected.width, 'input')}, or name them in a header: "
    mend += f"{abridged([source.name for source in expected.sources])}."
    if label.header.casefold() in _LABEL_NAMES:
        return inputs
    if odd := {cell for cell in label.distinct if not _may_be_label(cell, label, expected)}:
        raise label.fault_at(odd, f"stands where the label would, but is none. {mend}")
    moved = [column for column in inputs if column.header.casefold() in _LABEL_NAMES]
    # Two rows of bits start with 0 and 1 as often as not.
    if not first.header and first is inputs[0] and len(first.cells) > 1 + expected.has_bits:
        moved += [first] if counts_rows(first.head, spaced=True) else []
    if moved:
        raise moved[0].fault(0, f"this column may be an index or the label. {mend}")
    return inputs


def counts_rows(cells: Sequence[str], *, spaced: bool = False) -> bool:
    """Whether the cells count from 0 or 1; or with `spaced`, may be what a split left of that."""
    numbers = {int(cell) for cell in cells if re.fullmatch("[0-9]{1,9}", cell)}
    if len(numbers) < len(cells):
        return False
    counts = max(numbers) == len(cells) - (0 in numbers)
    return counts or (spaced and len(cells) >= 10)


def _may_be_label(cell: str, column: Column, expected: Expected) -> bool:
    labels = expected.labels
    if cell.casefold() in MISSING_NUMBER | DONT_CARE or (column.header and not is_number(cell)):
        return True
    if REST in labels:
        numeric = any(map(is_number, labels))
        return integer_in(cell) is not None if numeric else not is_number(cell)
    known = level_key(cell, as_typed=False) in {level_key(y, as_typed=False) for y in labels}
    return known or bool(truth_values({cell, *labels}))


def _prepared(column: Column, source: Source, encoding: Encoding) -> Column:
    """The column with the kind and the unit of its source. It may have no gaps."""
    refuse_uncomputed([column])
    category = source.kind == "category"
    column = replace(column, categorical=category, levels=source.levels, as_typed=source.as_typed)
    if gaps := missing_rows(column):
        raise column.fault(gaps[0], "the cell is missing, and a prediction needs every input.")
    remarks = Remarks()
    numbers = as_numbers(column, encoding.day_first, remarks, source.unit)
    for doubt in remarks.doubts:
        raise InputError(f"{doubt.place}: {doubt.reason}. Write it like 2024-12-31.")
    return numbers


def _refuse_other_unit(typed: Column, unit: str, wanted: str) -> None:
    """A bare number is taken to be in the unit, unless that is a date or a percentage."""
    if wanted == "%":
        bare = bare_numbers(typed.distinct)
        # A frame or a workbook holds 15% as 0.15.
        stated = bare if typed.is_array else bare - typed.written
        if bare := bare - {cell for cell in stated if is_number(cell) and abs(Fraction(cell)) <= 1}:
            raise typed.fault_at(bare, "is no percentage like '15%', as in the training data.")
    if unit != wanted and (unit or wanted in (DAYS, SECONDS)):
        what = f"in {wanted}" if wanted else "a plain number"
        what = "a date" if wanted in (DAYS, SECONDS) else what
        odd = {cell for cell in typed.distinct if not PLAIN_NUMBER.fullmatch(cell)}
        raise typed.fault_at(odd or typed.distinct, f"is not {what}, as in the training data.")


def _plain(columns: list[Column], encoding: Encoding, delimiter: str) -> list[Column]:
    """Where the new cells leave the decimal mark open, it is that of the training data."""
    remarks = Remarks()
    try:
        plain = plain_numbers(columns, None, delimiter, remarks)
        if not remarks.doubts:
            return plain
    except InputError:
        pass
    if remarks.doubts and remarks.decimal == "comma" and not encoding.decimal:
        place, reason, *_ = remarks.doubts[0]
        raise InputError(f"{place}: {reason}. Write it like 1.2 or 1200.")
    return plain_numbers(columns, encoding.decimal or "point", delimiter, remarks)


def _levels(column: Column, source: Source) -> list[int]:
    known = {level_key(level, as_typed=source.as_typed): k for k, level in enumerate(source.levels)}
    codes = {cell: known.get(level_key(cell, as_typed=source.as_typed)) for cell in column.distinct}
    if all(str(integer_in(level)) == level for level in source.levels):
        # pandas writes such levels as 1.0, or as True.
        for cell in [cell for cell, code in codes.items() if code is None]:
            plain = {"True": "1", "False": "0"}.get(cell, cell.removesuffix(".0"))
            codes[cell] = known.get(level_key(plain, as_typed=source.as_typed))
    if unseen := {cell for cell, code in codes.items() if code is None}:
        levels = abridged([quoted(level) for level in source.levels])
        raise column.fault_at(
            unseen, f"is not a category of the training data, which has {levels}."
        )
    return [codes[cell] or 0 for cell in column.texts]


def _numbers(
    column: Column, source: Source, expected: Expected, position: int
) -> tuple[Sequence[int], int]:
    if source.kind == "number" and (column.plain_decimals or all(map(is_number, column.distinct))):
        return over_one_denominator(column)
    bits = {level: bit for bit, level in enumerate(source.levels)}
    if source.kind == "truth" or expected.holds_bits(position):
        for cell in column.distinct - bits.keys():
            bits |= truth_values({cell}) or {}
    if bad := column.distinct - bits.keys():
        if source.kind == "number":
            raise column.fault_at({c for c in column.distinct if not is_number(c)}, "is no number.")
        raise column.fault_at(bad, "is not a truth value, as in the training data.")
    return tuple([bits[cell] for cell in column.texts]), 1
