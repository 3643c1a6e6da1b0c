"""What a column holds: numbers, truth values or categories, and which of its cells are missing."""

import unicodedata
from collections import Counter
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from linsep.errors import did_you_mean, quoted
from linsep.model.names import natural_key
from linsep.model.numbers import Number, simplest
from linsep.readers.tabular import exact
from linsep.readers.tabular.cells import (
    MISSING,
    MISSING_NUMBER,
    WORDS,
    is_number,
    truth_values,
)
from linsep.readers.tabular.columns import Column


class Values(NamedTuple):
    """Cell k is `codes[k] / scale`, or where there are `words`, `words[codes[k]]`."""

    codes: tuple[int, ...]
    scale: int = 1
    words: tuple[str, ...] = ()
    truth: bool = False  # the words are those for false and true
    note: str = ""

    def number(self, code: int) -> Number:
        return simplest(Fraction(code, self.scale))


def missing_rows(column: Column, dont_care: frozenset[str] = frozenset()) -> list[int]:
    if column.is_array:
        found: list[int] = np.isnan(column.cells).nonzero()[0].tolist()
        return found
    if column.plain_decimals:
        return []
    gaps = MISSING_NUMBER if any(map(is_number, column.distinct)) else MISSING
    missing = {cell for cell in column.distinct if cell.casefold() in gaps - dont_care}
    return [k for k, cell in enumerate(column.cells) if cell in missing] if missing else []


def read_values(column: Column) -> Values:
    if column.is_array:
        return Values(*exact.from_array(column.cells, column))
    if column.plain_decimals:
        return Values(*exact.from_text(column))
    cells = column.distinct
    numbers = set(filter(is_number, cells))
    if numbers == cells:
        return Values(*exact.from_text(column))
    if truth := truth_values(cells):
        spelled = {bit: cell for cell, bit in sorted(truth.items())}
        words = (spelled.get(0, "false"), spelled.get(1, "true"))
        return Values(tuple(map(truth.__getitem__, column.cells)), 1, words, truth=True)
    if not column.as_typed:
        _refuse_typo(column, numbers)
    return _categories(column)


def _refuse_typo(column: Column, numbers: set[str]) -> None:
    """One-hot encoding a column because of a typo would give each value a weight of its own."""
    mend = f"Mend it, or read the column as categories with --keep {column.reference}."
    if numbers:
        raise column.fault_at(
            column.distinct - numbers, f"stands among numbers but is none. {mend}"
        )
    counts = Counter(cell.casefold() for cell in column.cells)
    odd = [word for word in counts if word not in WORDS and word not in ("t", "f")]
    if len(odd) == 1 and len(counts) == 3 and truth_values(counts.keys() - odd):
        near = len(odd[0]) > 1 and did_you_mean(odd[0], WORDS.keys() & counts.keys())
        if near or (counts[odd[0]] == 1 and len(odd[0]) == 1):
            bad = {cell for cell in column.distinct if cell.casefold() == odd[0]}
            raise column.fault_at(bad, f"stands among truth values but is none. {mend}")


def _folded(cell: str) -> str:
    """Case, spacing, a closing full stop and the way that a letter is encoded make no new value."""
    return " ".join(unicodedata.normalize("NFKC", cell).casefold().split()).removesuffix(".")


def _categories(column: Column) -> Values:
    first: dict[str, str] = {}
    same = {
        cell: cell if column.as_typed else first.setdefault(_folded(cell), cell)
        for cell in dict.fromkeys(column.cells)
    }
    words = tuple(sorted(set(same.values()), key=lambda word: (word.casefold(), word)))
    code = {word: k for k, word in enumerate(words)}
    note = ""
    if merged := sorted((cell for cell in same if same[cell] != cell), key=natural_key):
        note = (
            f"In {column.title}, {quoted(merged[0])} and {quoted(same[merged[0]])} count as one "
            f"value; --keep {column.reference} tells them apart."
        )
    return Values(tuple(code[same[cell]] for cell in column.cells), 1, words, note=note)
