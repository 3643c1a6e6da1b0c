"""From input columns and label columns to a labelled table of exact numbers.

Rows with gaps are dropped or refused, quantities become numbers, and categories are one-hot
encoded. No class is picked yet.
"""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from typing import NamedTuple

import numpy as np

from linsep.errors import did_you_mean, quoted
from linsep.model.functions import (
    PLAIN_NUMBERS,
    Encoding,
    Origin,
    Packed,
    Sample,
    Source,
    Tolerance,
    natural_key,
)
from linsep.model.numbers import Number, counted, simplest
from linsep.readers.options import Choice, Doubt, Gaps, ReadOptions, Remarks, Setting, distinct
from linsep.readers.radii import Kind, tolerance_of
from linsep.readers.tabular.columns import (
    BOTH_VALUES,
    DASHES,
    DONT_CARE,
    FEW_VALUES,
    LETTER_PAIRS,
    MISSING,
    MISSING_NUMBER,
    NO_MARKS,
    PLAIN_NUMBER,
    UNCOMPUTED,
    WORDS,
    Column,
    abridged,
    check_size,
    find_columns,
    is_number,
    is_truth_column,
    per_column,
    truth_values,
)
from linsep.readers.tabular.decimals import over_one_denominator, plain_numbers, short_columns
from linsep.readers.tabular.quantities import (
    as_numbers,
    holds_dates,
    holds_quantities,
    unread_doubt,
)

_INEXACT = (str, float, np.floating)
_NOT_WHOLE = re.compile(r"[.eE]")


class Values(NamedTuple):
    """Cell k is `codes[k] / scale`, or where there are `words`, `words[codes[k]]`."""

    codes: Sequence[int]
    scale: int = 1
    words: tuple[str, ...] = ()
    truth: bool = False  # the words are those for false and true
    note: str = ""

    def number(self, code: int) -> Number:
        return simplest(Fraction(code, self.scale))


@dataclass(frozen=True)
class Features:
    """The inputs of every row, as a `Sample` holds them."""

    names: tuple[str, ...]
    columns: Sequence[Sequence[int]]
    scales: Sequence[int]
    encoding: Encoding = PLAIN_NUMBERS
    cubes: list[str] | None = None  # in place of columns, where a cell stands for both values
    tolerance: Tolerance | None = None
    default_radii: bool = False

    def with_radii(self, kinds: Sequence[Kind], options: ReadOptions) -> Features:
        """Radii come from the whole table, so that a subset of its rows keeps the same ones."""
        tolerance = tolerance_of(self.columns, self.scales, kinds, options.tolerance)
        return replace(self, tolerance=tolerance, default_radii=options.tolerance is None)

    def sample(self, labels: tuple[int, ...], name: str, origin: Origin) -> Sample:
        origin, scales = replace(origin, default_radii=self.default_radii), tuple(self.scales)
        return Sample(self.names, self.columns, scales, labels, name, origin, self.tolerance)

    def sources(self) -> list[tuple[Source, range]]:
        """Each column of the user's table, with the positions of the inputs that it became."""
        plain = (Source(name, number) for number, name in enumerate(self.names, 1))
        found, start = [], 0
        for source in self.encoding.sources or plain:
            found.append((source, range(start, start + source.width)))
            start += source.width
        return found


@dataclass(frozen=True)
class LabelledTable:
    """Encoded inputs and label columns, with what the reader noticed."""

    features: Features
    labels: Sequence[Column]  # with no gaps
    notes: Sequence[str]
    dont_cares: Sequence[frozenset[str]] = ()  # for each label, the cells that leave a row open
    doubts: Sequence[Doubt] = ()


def read_note(rows: int, names: Sequence[str]) -> str:
    return f"Read {counted(rows, 'row')} and {counted(len(names), 'input')}: {abridged(names)}."


def encoded(inputs: list[Column], labels: list[Column], options: ReadOptions) -> LabelledTable:
    """The dataset of columns whose roles are known, as those of X and y are."""
    return dataset_of(with_stated_types(inputs, options), labels, options, Remarks())


def with_stated_types(columns: list[Column], options: ReadOptions) -> list[Column]:
    kept = set(find_columns(columns, options.keep, "--keep"))
    categories = set(find_columns(columns, options.categorical, "--categorical"))
    return [
        replace(c, as_typed=c.as_typed or c in kept, categorical=c.categorical or c in categories)
        if c in kept or c in categories
        else c
        for c in columns
    ]


def dataset_of(
    inputs: list[Column],
    labels: list[Column],
    options: ReadOptions,
    remarks: Remarks,
    delimiter: str = ",",
) -> LabelledTable:
    n = len(inputs)
    marks = _open_marks(inputs, labels, options) or [NO_MARKS] * (n + len(labels))
    columns = complete_rows([*inputs, *labels], marks, options, remarks.notes, len(labels))
    columns[:n] = [as_numbers(column, options.day_first, remarks) for column in columns[:n]]
    columns = plain_numbers(columns, options.decimal, delimiter, remarks)
    inputs, labels = columns[:n], columns[n:]
    remarks.doubts.extend(filter(None, map(unread_doubt, inputs)))
    cubes = _cubes(inputs) if marks[0] else None
    features = cubes or _features(inputs, options, remarks.notes)
    encoding = replace(
        features.encoding,
        named=any(column.header not in ("", f"x{column.number}") for column in inputs),
        decimal=remarks.decimal,
        day_first=remarks.day_first if options.day_first is None else options.day_first,
    )
    notes = [read_note(len(labels[0].cells), [column.name for column in inputs]), *remarks.notes]
    features = replace(features, encoding=encoding)
    return LabelledTable(features, labels, notes, marks[n:], doubts=remarks.doubts)


def refuse_uncomputed(columns: Sequence[Column]) -> None:
    for column in columns:
        if column.stated and not column.plain_decimals and UNCOMPUTED in column.distinct:
            raise column.fault(
                column.first_of({UNCOMPUTED}),
                "this formula has no stored value. Open the workbook in a spreadsheet program and "
                "save it again, or leave the column out.",
                "ignore",
            )


def one_hot(codes: Sequence[int], count: int) -> list[Sequence[int]]:
    array = np.array(codes, dtype=np.int32)
    return [Packed((array == k).tobytes(), 1, signed=False) for k in range(count)]


def _features(inputs: list[Column], options: ReadOptions, notes: list[str]) -> Features:
    names: list[str] = []
    columns: list[Sequence[int]] = []
    scales, sources, kinds = [], [], []
    place, rows = inputs[0].places.source, len(inputs[0].cells)
    numbers = short_columns(inputs)
    for column in inputs:
        values = Values(*numbers[column]) if column in numbers else read_values(column)
        if values.note:
            notes.append(values.note)
        source = Source(column.name, column.number, unit=column.unit)
        if values.words and not values.truth:
            width = len(names) + len(values.words)
            check_size(rows, width, rows * width, f"With {column.title} one-hot encoded, {place}")
            source = source._replace(kind="category", levels=values.words, as_typed=column.as_typed)
            names += [f"{column.name}={word}" for word in values.words]
            columns += one_hot(values.codes, len(values.words))
        else:
            source = source._replace(kind="truth", levels=values.words) if values.truth else source
            names.append(column.name)
            columns.append(values.codes)
        scales += [values.scale] * source.width
        kinds += [kind_of(column)] * source.width
        sources.append(source)
    if categories := [source.name for source in sources if source.kind == "category"]:
        shown = abridged(categories)
        notes.append(f"One-hot encoded {shown}, giving {len(names):,} weights in all.")
        if len(inputs) == 1 and len(names) == rows:
            notes.append("Each row has a weight of its own, so any labels would be separable.")
    order = [source.number for source in sources]
    plain = order == sorted(order) and all(s == Source(s.name, s.number) for s in sources)
    encoding = Encoding(() if plain else tuple(sources))
    features = Features(distinct(names, place), tuple(columns), tuple(scales), encoding)
    return features.with_radii(kinds, options)


def kind_of(column: Column) -> Kind:
    """How the numbers were stored, which decides their default tolerance."""
    if column.categorical or column.unit:
        return Kind.EXACT
    if column.is_array:
        return Kind.of(column.cells.dtype)
    # Fractions and decimal types are exact, and so are integers that are written in full.
    inexact = column.given is None or any(isinstance(v, _INEXACT) for v in column.given)
    return Kind.TEXT if inexact and _NOT_WHOLE.search(column.lines) else Kind.EXACT


@per_column
def read_values(column: Column) -> Values:
    """The values of a column that has no gaps."""
    if column.categorical:
        return _categories(column)
    if column.plain_decimals or all(map(is_number, column.distinct)):
        return Values(*over_one_denominator(column))
    if truth := truth_values(column.distinct):
        spelled = {bit: cell for cell, bit in sorted(truth.items())}
        words = (spelled.get(0, "false"), spelled.get(1, "true"))
        return Values(tuple(map(truth.__getitem__, column.cells)), 1, words, truth=True)
    if not column.as_typed:
        _refuse_typo(column)
    return _categories(column)


def _refuse_typo(column: Column) -> None:
    """One-hot encoding a column because of a typo would give each value a weight of its own."""
    counts, ways = Counter(map(str.casefold, column.cells)), ("categorical", "ignore")
    if numbers := set(filter(is_number, column.distinct)):
        # A typo is rare, while a level such as 4more recurs among a few whole numbers.
        few = len(counts) <= min(len(column.cells) / 2, FEW_VALUES) or max(map(len, numbers)) == 1
        graded = few and all(map(str.isdecimal, numbers))
        if bad := {c for c in column.distinct - numbers if not graded or counts[c.casefold()] < 2}:
            problem = "stands among numbers but is none. Mend it if it is a typo."
            raise column.fault_at(bad, problem, *(ways if few else reversed(ways)))
        return
    odd = [word for word in counts if word not in WORDS and word not in ("t", "f")]
    if len(odd) == 1 and len(counts) == 3 and truth_values(counts.keys() - odd):
        near = len(odd[0]) > 1 and did_you_mean(odd[0], WORDS.keys() & counts.keys())
        if near or (counts[odd[0]] == 1 and len(odd[0]) == 1):
            bad = {cell for cell in column.distinct if cell.casefold() == odd[0]}
            raise column.fault_at(bad, "stands among truth values but is none.", *ways)


def level_key(cell: str, *, as_typed: bool) -> object:
    """What two cells share if they are one category.

    Case, spacing, a closing full stop and the way that a letter is encoded make no new value.
    """
    if as_typed:
        return cell
    if len(cell) < 100 and PLAIN_NUMBER.fullmatch(cell) and "e" not in cell.lower():
        return Fraction(cell)
    return " ".join(unicodedata.normalize("NFKC", cell).casefold().split()).removesuffix(".")


def _categories(column: Column) -> Values:
    first: dict[object, str] = {}
    key = partial(level_key, as_typed=column.as_typed)
    same = {cell: first.setdefault(key(cell), cell) for cell in dict.fromkeys(column.texts)}
    words = _in_order(set(same.values()), column.levels)
    note = ""
    if merged := sorted((cell for cell in same if same[cell] != cell), key=natural_key):
        keep = Setting("keep", column.reference).flag
        note = (
            f"In {column.title}, {quoted(merged[0])} and {quoted(same[merged[0]])} count as one "
            f"value; {keep} tells them apart."
        )
    code = {word: k for k, word in enumerate(words)}
    codes = {cell: code[word] for cell, word in same.items()}
    return Values(tuple(map(codes.__getitem__, column.texts)), 1, words, note=note)


def _in_order(words: set[str], stated: Sequence[str]) -> tuple[str, ...]:
    if words.issubset(stated):
        return tuple(word for word in dict.fromkeys(stated) if word in words)
    if all(map(PLAIN_NUMBER.fullmatch, words)):
        return tuple(sorted(words, key=lambda word: (float(word), word)))
    return tuple(sorted(words, key=lambda word: (word.casefold(), word)))


def missing_rows(column: Column, dont_care: frozenset[str] = NO_MARKS) -> list[int]:
    if column.is_array:
        found: list[int] = np.isnan(column.cells).nonzero()[0].tolist()
        return found
    if column.plain_decimals:
        return []
    missing = {cell for cell in _gap_cells(column) if cell.casefold() not in dont_care}
    return [k for k, cell in enumerate(column.cells) if cell in missing] if missing else []


@per_column
def _gap_cells(column: Column) -> set[str]:
    """The cells that mark a gap, which depends on what the others hold."""
    if any(map(is_number, column.distinct)) or holds_dates(column) or holds_quantities(column):
        gaps = MISSING_NUMBER
    elif column.as_typed:  # in a column that is kept, NA may be North America, and Na sodium
        gaps = MISSING - {".", "..", "na" if column.is_kept and column.number else "."}
    else:
        gaps = MISSING | DASHES
        truth = truth_values({cell for cell in column.distinct if cell.casefold() not in gaps})
        gaps = gaps if truth and len(set(truth.values())) == 2 else MISSING
    return {cell for cell in column.distinct if cell.casefold() in gaps} - {*column.levels}


def complete_rows(
    columns: list[Column],
    marks: list[frozenset[str]],
    options: ReadOptions,
    notes: list[str],
    label_count: int,
) -> list[Column]:
    """The columns, of which the last are labels, without the rows that have gaps."""
    found = zip(columns, map(missing_rows, columns, marks), strict=True)
    gaps = {column: rows for column, rows in found if rows}
    dropped = set().union(*gaps.values())
    if not dropped:
        return columns
    kept = [k not in dropped for k in range(len(columns[0].cells))]
    if not options.drop_incomplete or not any(kept):
        raise _refusal(gaps, columns, label_count, kept)
    notes.append(f"Dropped {counted(len(dropped), 'incomplete row')}.")
    places = columns[0].places.only(kept)
    return [column.only(kept, places) for column in columns]


def _refusal(
    gaps: dict[Column, list[int]], columns: list[Column], label_count: int, kept: list[bool]
) -> Gaps:
    """Names the first gap, and the options that get round the gaps, the likeliest first."""
    labels = columns[len(columns) - label_count :]
    first = min(gaps, key=lambda column: gaps[column][0])
    cell = str(first.cells[gaps[first][0]]) or first.places.gap_text
    shown = "NaN" if first.is_array else quoted(cell)
    cause = f"the cell is {f'missing ({shown})' if cell else 'empty'}."
    if not any(kept):
        cause += " Every row has a gap."
    elif kept.count(False) > 1:
        cause += f" There are gaps in {kept.count(False):,} of {len(kept):,} rows"
        cause += f", in {abridged([c.name for c in gaps])}." if len(gaps) > 1 else "."
    # Arrays have no option that leaves a column out.
    inputs = [c for c in gaps if c not in labels and c.places.source not in ("X", "y")]
    # Among words, NA may be North America, and Na sodium.
    texts = [c for c in inputs if not (c.is_array or c.is_kept or any(map(is_number, c.distinct)))]
    words = [c for c in texts if all(c.cells[k].casefold() == "na" for k in gaps[c])]
    sparse = [c for c in inputs if 2 * len(gaps[c]) > len(kept)]
    left = {label: label.only(kept, label.places).distinct for label in labels}
    keeps_classes = any(kept) and all(
        left[label] | {label.texts[k] for k in gaps.get(label, ())} == label.distinct
        for label in labels
    )
    rows: Choice = {"drop_incomplete": True} if any(kept) else {}
    ignore_sparse, ignore_all = _naming("ignore", sparse), _naming("ignore", inputs)
    choices = [ignore_sparse, rows, ignore_all]
    if inputs and any(kept) and not keeps_classes:  # without a class, it is another question
        cause += " The complete rows lack a class."
        several = all(len(classes) > 1 for classes in left.values())
        only_way = not sparse and len(inputs) == len(columns) - len(labels)
        choices = [ignore_sparse, ignore_all, rows if several or only_way else {}]
    # What marks a gap among numbers most likely does so among words too.
    marks = {c.texts[k] for c in gaps if words and any(map(is_number, c.distinct)) for k in gaps[c]}
    likely = any(c.texts[k] not in marks for c in words for k in gaps[c])
    choices.insert(0 if likely else 2, _naming("keep", words))
    refusal = Gaps(str(first.fault(gaps[first][0], cause)), filter(None, choices))
    refusal.labels = tuple(label.number for label in labels)
    refusal.columns = tuple(c.reference for c in inputs if len(inputs) == len(gaps))
    refusal.keeps_classes = keeps_classes
    return refusal


def _naming(option: str, columns: list[Column]) -> Choice:
    return {option: [column.reference for column in columns]} if columns else {}


def _open_marks(
    inputs: list[Column], labels: list[Column], options: ReadOptions
) -> list[frozenset[str]] | None:
    """For each column of a truth table, the cells that mean both values or a don't-care."""
    columns = [*inputs, *labels]
    arrays = all(column.is_array for column in columns)
    if options.observations or arrays or not all(map(is_truth_column, inputs)):
        return None
    cells = {c.casefold() for column in columns if is_truth_column(column) for c in column.distinct}
    if "+" in cells or any(_x_is_a_value(column, cells) for column in inputs):
        return None
    dont_care = DONT_CARE - {(options.positive or "").casefold()}
    return [BOTH_VALUES] * len(inputs) + [
        dont_care if is_truth_column(column) and not _x_is_a_value(column, cells) else NO_MARKS
        for column in labels
    ]


def _x_is_a_value(column: Column, table: set[str]) -> bool:
    """Whether x is a tick beside dashes, or the class X beside a class Y where nothing is N."""
    cells = {cell.casefold() for cell in column.distinct}
    if "x" not in cells:
        return False
    lone_letters = {a for pair in LETTER_PAIRS for a in pair if not pair.keys() <= table}
    others = cells - MISSING_NUMBER - DONT_CARE
    return others <= lone_letters if others else "-" in cells


def _cubes(inputs: list[Column]) -> Features | None:
    """The rows of a truth table as cubes, if some input cell stands for both values."""
    both = [{c for c in column.distinct if c.casefold() in BOTH_VALUES} for column in inputs]
    if not any(both):
        return None
    spelled = []
    for column, cells in zip(inputs, both, strict=True):
        truth = truth_values(column.distinct - cells)
        if truth is None:
            raise column.fault(0, "a table with - or x for both values needs inputs of 0 and 1.")
        spelled.append([str(truth.get(cell, "-")) for cell in column.texts])
    names = distinct([column.name for column in inputs], inputs[0].places.source)
    encoding = Encoding(tuple(Source(column.name, column.number, "truth") for column in inputs))
    return Features(names, (), (), encoding, ["".join(row) for row in zip(*spelled, strict=True)])
