"""Cells and columns: what a cell can be (a number, a truth value, a don't-care or a gap), and a
column of them, which knows where each stands in its source.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable, Sequence, Set
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cached_property, wraps
from itertools import compress
from typing import Any, TypeVar, cast

import numpy as np

from linsep.errors import Ambiguous, InputError, did_you_mean, quoted
from linsep.runtime.limits import MAX_CELLS, MAX_COLUMNS, MAX_ROWS

MISSING = frozenset({"", "?", ".", "..", "na", "n/a", "n.a.", "nan", "null", "\\n", "<na>", "nat"})
MISSING |= {"#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"}
DASHES = frozenset({"-", "--", "–", "—"})
# Among numbers these mean a gap too; among words they may be a category.
MISSING_NUMBER = MISSING | DASHES | {"none"}
BOTH_VALUES = frozenset({"-", "x"})
DONT_CARE = BOTH_VALUES | {"?"}
NO_MARKS = frozenset[str]()  # of a column in which no cell is a don't-care
UNCOMPUTED = "=…"  # stands for a workbook's formula that has no stored value
ARROWS = frozenset({"->", "=>", "→", "=", ":"})  # typed between the inputs and the output
DIVIDERS = ARROWS | {"|"}

WORDS = {"true": 1, "false": 0, "yes": 1, "no": 0, "on": 1, "off": 0, "⊤": 1, "⊥": 0}
WORDS |= {"wahr": 1, "falsch": 0, "vrai": 1, "faux": 0, "verdadero": 1, "falso": 0}
_BITS = {"1": 1, "0": 0}
# Letters count only in their own pair: a column of f and n holds two categories.
LETTER_PAIRS = ({"t": 1, "f": 0}, {"y": 1, "n": 0})
_SPELLINGS = [WORDS | _BITS | letters for letters in LETTER_PAIRS]
SIGNS = {"+": 1, "-": 0, "−": 0}

PLAIN_NUMBER = re.compile(r"[+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?")
MONEY = "[$€£¥₹₩₽₺]"
# Any way to write a number: grouped or full-width digits, a decimal comma, a fraction, money or %.
_NUMBER_LIKE = re.compile(
    rf"\(?[+\-−＋－]?{MONEY}?\s?[+\-−]?[.,]?[0-9０-９][0-9０-９.,．'’\s]*"
    rf"(?:[eE][+-]?[0-9]+|/[0-9]+)?\s?(?:%|{MONEY})?\)?"
)
_MODEST = re.compile(r"[+-]?[0-9０-９]{1,40}(\.[0-9]{0,40})?([eE][+-]?[0-9]{1,2})?")
TOTAL = re.compile(r"(grand )?(totals?|sum|summe):?", re.IGNORECASE)
_DATE = re.compile(r"[0-9]{1,4}\.[0-9]{1,2}\.[0-9]{2,4}")

_PLAIN_LINES = re.compile(r"(?:[+-]?(?:[0-9]++\.?+[0-9]*+|\.[0-9]++)(?:[eE][+-]?[0-9]++)?+\n)*+")
_RANGE = re.compile(r"([0-9]{1,9})(?:-|\.\.)([0-9]{1,9})")
_BIPOLAR = frozenset({"-1", "1", "+1"})
_HEAD = 64  # cells that show what a column holds
FEW_VALUES = 20  # a column with more different values is unlikely to hold classes
# A small workbook or sparse file can stand for a vast table, whose cells become Python objects.
MAX_FILLED_CELLS = 20_000_000

_Found = TypeVar("_Found")


def is_number(cell: str) -> bool:
    return bool(_NUMBER_LIKE.fullmatch(cell)) and not _DATE.fullmatch(cell)


def is_value(cell: str) -> bool:
    """Whether the cell is data on its face, and so no name or title."""
    folded = cell.casefold()
    return is_number(cell) or folded in WORDS or folded in SIGNS or folded in ("t", "f", "?")


def without_gaps(cells: Iterable[str]) -> list[str]:
    return [cell for cell in cells if cell.casefold() not in MISSING_NUMBER]


def integer_in(cell: str) -> int | None:
    """The integer that a cell holds, also if it is written like 7.0 or 7.00e+00."""
    if not _MODEST.fullmatch(cell):
        return None
    if cell.isdecimal():
        return int(cell)
    top, bottom = Decimal(cell).as_integer_ratio()
    return top if bottom == 1 else None


def canonical(cell: str) -> str:
    """The cell in lower case, with 1 for 1.0 and the like."""
    number = integer_in(cell) if "." in cell else None
    return cell.casefold() if number is None else str(number)


def truth_values(cells: Set[str]) -> dict[str, int] | None:
    """Each cell as 0 or 1, if all of them are. A dash is false only beside a plus."""
    for spelling in [SIGNS] if "+" in cells else _SPELLINGS:
        if all(canonical(cell) in spelling for cell in cells):
            return {cell: spelling[canonical(cell)] for cell in cells}
    return None


def check_size(
    rows: int, columns: int, cells: int, source: str, most_cells: int = MAX_CELLS
) -> None:
    for count, limit, what in (
        (rows, MAX_ROWS, "rows"),
        (columns, MAX_COLUMNS, "columns"),
        (cells, most_cells, "cells"),
    ):
        if count > limit:
            raise InputError(f"{source} has more than {limit:,} {what}, the limit.")


@dataclass(frozen=True)
class Places:
    source: str
    lines: Sequence[int]  # of each row
    line_word: str = "line"
    row_names: Sequence[object] = ()  # a frame's index, by line
    gap_text: str = ""  # how the source writes a missing cell, which a column holds as empty
    headers: Collection[str] = ()  # of all the columns

    def at(self, k: int) -> str:
        line = self.lines[k]
        place = f"{self.source}{':' if self.line_word == 'line' else ', row '}{line}"
        return f"{place} ({quoted(str(self.row_names[line]))})" if len(self.row_names) else place

    def only(self, kept: Sequence[bool]) -> Places:
        return replace(self, lines=list(compress(self.lines, kept)))


@dataclass(frozen=True, eq=False)
class Column:
    number: int  # from 1
    header: str
    cells: Any  # a sequence of text, or a NumPy array of numbers
    places: Places
    as_typed: bool = False  # text is not folded to one letter case, and a mix is no typo
    categorical: bool = False
    levels: tuple[str, ...] = ()  # of a category, where the source states them
    ordered: bool = False  # the source says that the levels rise
    unit: str = ""
    given: Any = None  # the Python objects that the cells were made from
    from_text: bool = False  # the array was parsed from a file, so its type is not the user's
    # For each cell, whether its source gave it a type other than text. Empty where none has one.
    stated: Sequence[bool] = ()
    memo: dict[object, object] = field(default_factory=dict, init=False)  # see `per_column`

    @property
    def name(self) -> str:
        return self.header or f"x{self.number}"

    @property
    def title(self) -> str:
        return f"column {quoted(self.header) if self.header else self.number}"

    @property
    def reference(self) -> str:
        """How an option names this column."""
        plain = re.fullmatch(r"[A-Za-z_][\w./-]*|[0-9]+", self.header, re.ASCII)
        # An option takes a number for a header first, if any column has that one.
        return self.name if plain or str(self.number) in self.places.headers else str(self.number)

    @property
    def is_kept(self) -> bool:
        """Whether the user asked for it as it stands, which a source's stated levels do not."""
        return self.as_typed and not self.levels

    @property
    def is_array(self) -> bool:
        return hasattr(self.cells, "dtype")

    @cached_property
    def texts(self) -> Sequence[str]:
        return _array_texts(self.cells) if self.is_array else self.cells

    @cached_property
    def head(self) -> Sequence[str]:
        """The first cells, which settle most questions about a large column."""
        return _array_texts(self.cells[:_HEAD]) if self.is_array else self.cells[:_HEAD]

    @cached_property
    def distinct(self) -> set[str]:
        return set(_array_texts(np.unique(self.cells)) if self.is_array else self.cells)

    @cached_property
    def present(self) -> set[str]:
        """The distinct cells that are not missing."""
        return set(without_gaps(self.distinct))

    @cached_property
    def written(self) -> set[str]:
        """The distinct cells that were text in the source, and so may be in any notation."""
        if not self.stated:
            return self.distinct
        return {cell for cell, stated in zip(self.cells, self.stated, strict=True) if not stated}

    @cached_property
    def has_few_values(self) -> bool:
        firsts = np.unique(self.cells[: _HEAD**2]) if self.is_array else set(self.head)
        return len(firsts) <= FEW_VALUES and len(self.distinct) <= FEW_VALUES

    @cached_property
    def lines(self) -> str:
        """The cells as one text, which is far quicker to scan than each on its own."""
        text = "\n".join(self.texts) + "\n"
        if text.count("\n") > len(self.cells):
            return "".join(cell.replace("\n", " ") + "\n" for cell in self.cells)
        return text

    @cached_property
    def plain_decimals(self) -> bool:
        """One pass that spares a large column of ordinary numbers every closer look."""
        return self.is_array or bool(_PLAIN_LINES.fullmatch(self.lines))

    def only(self, kept: Sequence[bool], places: Places) -> Column:
        cells, given, stated = (_only(part, kept) for part in (self.cells, self.given, self.stated))
        return replace(self, cells=cells, given=given, stated=stated, places=places)

    def with_stated(self, cells: Sequence[str]) -> Column:
        """With cells that a program wrote, to which no guess about notation applies."""
        return replace(self, cells=cells, stated=[True] * len(cells))

    def first_of(self, cells: Set[str]) -> int:
        return next(k for k, cell in enumerate(self.texts) if cell in cells)

    def fault(self, k: int, problem: str, *options: str) -> InputError:
        """An error that names cell k, and any options that would settle it for this column."""
        message = f"{self.places.at(k)}, {self.title}: {problem}"
        choices = [{option: self.reference} for option in options]
        return Ambiguous(message, choices) if options else InputError(message)

    def fault_at(self, bad: Set[str], problem: str, *options: str) -> InputError:
        """The same for the first cell in `bad`, which it quotes."""
        k = self.first_of(bad)
        return self.fault(k, f"{quoted(self.texts[k])} {problem}", *options)


def per_column(function: Callable[[Column], _Found]) -> Callable[[Column], _Found]:
    """Memoises a pass over a column's cells, which each reading of its table would repeat."""

    @wraps(function)
    def memoised(column: Column) -> _Found:
        if function not in column.memo:
            column.memo[function] = function(column)
        return cast(_Found, column.memo[function])

    return memoised


def _only(cells: Any, kept: Sequence[bool]) -> Any:
    if cells is None:
        return None
    return cells[np.asarray(kept)] if hasattr(cells, "dtype") else list(compress(cells, kept))


def _array_texts(values: Any) -> list[str]:
    if values.dtype.kind != "f":
        return [str(int(value)) for value in values.tolist()]
    # Adding zero turns -0.0 into 0.0.
    return ["" if text == "nan" else text.removesuffix(".0") for text in map(str, values + 0)]


def is_truth_column(column: Column) -> bool:
    """Whether the column holds only truth values, −1 and 1, gaps and don't-cares."""
    if column.categorical or not column.has_few_values:
        return False
    cells = {cell for cell in column.present if cell.casefold() not in DONT_CARE}
    return truth_values(cells) is not None or _BIPOLAR.issuperset(map(canonical, cells))


def find_columns(columns: Sequence[Column], wanted: Iterable[str], flag: str) -> list[Column]:
    """The columns that an option names: each by its name, its number, or a range such as 2-9."""
    return list(dict.fromkeys(column for text in wanted for column in _find(columns, text, flag)))


def _find(columns: Sequence[Column], wanted: str, flag: str) -> list[Column]:
    for matches in (
        [column for column in columns if column.header == wanted],
        [column for column in columns if str(column.number) == wanted],
        [column for column in columns if column.name.casefold() == wanted.casefold()],
    ):
        if len(matches) == 1:
            return matches
    if (ends := _RANGE.fullmatch(wanted)) and 1 <= int(ends[1]) <= int(ends[2]) <= len(columns):
        return list(columns[int(ends[1]) - 1 : int(ends[2])])
    guess = did_you_mean(wanted, (column.header for column in columns))
    raise InputError(
        f"{columns[0].places.source}: {flag} {quoted(wanted)} names no single column.{guess} "
        f"Give a name from the header, or a number from 1 to {len(columns)}."
    )


def abridged(names: Sequence[str]) -> str:
    return ", ".join(names if len(names) <= 8 else [*names[:3], "…", names[-1]])
