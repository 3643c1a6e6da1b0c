"""Columns that name or count the rows. As inputs they could fake a separable verdict."""

import re
from collections import Counter
from collections.abc import Sequence

from linsep.errors import InputError
from linsep.readers.options import Setting, offer
from linsep.readers.tabular.cells.dont_cares import is_truth_column
from linsep.readers.tabular.cells.kinds import MISSING, Stated, integer_in, is_number
from linsep.readers.tabular.cells.quantities import holds_dates, holds_quantities
from linsep.readers.tabular.columns import Column
from linsep.readers.tabular.doubts import Doubt, Remarks

_ID_WORDS = frozenset(
    "id ids idx index row rowid rownum rowname rownames no nr num number pattern sample case obs "
    "observation record serial example instance item key line sno srno uid unnamed level".split()
)
_ID_ENDINGS = frozenset({"id", "idx", "index", "no", "nr", "number", "num"})
# Under such a header, integers more often name a thing than measure it.
_THINGS = frozenset(
    "subject subj patient participant respondent person student customer client user member "
    "employee animal specimen account ticket order code sn".split()
)
_MEASURED = re.compile(
    r"(?i)(mass|heat|price|refractive|glyc[a]?emic|uv|quality|atomic)\W*\w+$|^level$"
)
_NEARLY_ALL = 0.9
_FEW_ROWS = 6  # from here on, a run with one gap is a counter that lost a row


def without_ids(inputs: list[Column], has_header: bool, remarks: Remarks) -> list[Column]:
    """The inputs that are left once plain ids are set aside. Less plain ones become doubts."""
    if len(inputs) < 2:
        return inputs
    first = inputs[0]
    if not has_header and first.number == 1 and _is_open(first) and _counts_from_one(first):
        raise InputError(
            f"{first.places.source}: column 1 just counts the rows, and as an input it could make "
            f"the classes separable. Say {offer(('ignore', '1'), ('keep', '1'))}."
        )
    ids = [column for column in inputs if _is_open(column) and is_id(column, has_header)]
    if len(ids) == len(inputs):
        ids.pop()
    remarks.notes.extend(
        f"Set aside {column.title}, which names the rows; --keep {column.reference} uses it."
        for column in ids
    )
    left = [column for column in inputs if column not in ids]
    doubts = [doubt for column in left if (doubt := _doubt(column, left, has_header))]
    remarks.doubts.extend(doubts[: len(left) - 1])  # some input must remain
    return left


def _is_open(column: Column) -> bool:
    """Whether nobody has said what the column is."""
    return not column.as_typed and not column.categorical


def _doubt(column: Column, inputs: Sequence[Column], has_header: bool) -> Doubt | None:
    if not _is_open(column) and not column.levels:
        return None
    if (_holds_names(column, has_header) or _numbers_things(column)) and _mostly_once(column):
        reason = f"most values of {column.title} occur once, as names do"
    elif not column.categorical and _counts_rows(column, inputs):
        reason = f"{column.title} seems to count the rows"
    else:
        return None
    flags = Setting("keep", column.reference), Setting("ignore", column.reference)
    return Doubt(column.places.source, reason, *flags)


def is_id(column: Column, has_header: bool) -> bool:
    """Whether the column names the rows, with a few repeats at most."""
    if not _holds_names(column, has_header):
        return False
    counts = _counts(column)
    repeats = counts.total() - len(counts)
    one_is_few = len(counts) > 2 and is_numeric(column)
    few = repeats <= (1 - _NEARLY_ALL) * counts.total() + 1e-9 or (repeats == 1 and one_is_few)
    # Dates that repeat are measured, while a date for each row is a label on it.
    return len(counts) > 1 and few and not (repeats and holds_dates(column))


def is_numeric(column: Column) -> bool:
    return column.plain_decimals or 2 * sum(map(is_number, column.head)) >= len(column.head)


def _holds_names(column: Column, has_header: bool) -> bool:
    """Whether the cells are of a kind that can be ids: words, or whole numbers headed as such."""
    if is_numeric(column) and not column.categorical:
        named = has_header and _says_id(column.header)
        return named and not is_truth_column(column) and integers_of(column) is not None
    stated = not column.categorical and Stated in map(type, column.head)
    return not (stated or is_truth_column(column) or holds_quantities(column))


def _numbers_things(column: Column) -> bool:
    word = re.sub("[^a-z]", "", column.header.lower())
    return word in _THINGS and integers_of(column) is not None


def _counts(column: Column) -> Counter[str]:
    counts = Counter(column.texts).items()
    return Counter({cell: count for cell, count in counts if cell.casefold() not in MISSING})


def _mostly_once(column: Column) -> bool:
    counts = _counts(column)
    once = list(counts.values()).count(1)
    return len(counts) > 2 and 2 * once >= counts.total() and not holds_dates(column)


def integers_of(column: Column) -> list[int] | None:
    """The cells that are present, if all are integers."""
    if any(integer_in(cell) is None and cell.casefold() not in MISSING for cell in column.head):
        return None
    numbers = [integer_in(cell) for cell in column.texts if cell.casefold() not in MISSING]
    wholes = [number for number in numbers if number is not None]
    return wholes if len(wholes) == len(numbers) else None


def _run(column: Column) -> list[int]:
    """The column's integers, if nearly all differ and they nearly fill their range."""
    head = column.head
    numbers = integers_of(column) if len(set(head)) >= _NEARLY_ALL * len(head) - 1 else None
    if not numbers:
        return []
    count, span = len(set(numbers)), max(numbers) - min(numbers) + 1
    allowed_repeats = 1 if count >= 4 else 0
    distinct = count >= min(_NEARLY_ALL * len(numbers), len(numbers) - allowed_repeats)
    # A few small numbers in any order are more likely measurements.
    in_order = sorted(numbers) in (numbers, numbers[::-1]) or len(numbers) >= 8
    filled = count >= _NEARLY_ALL * span or (count >= _FEW_ROWS and span == count + 1)
    return numbers if distinct and filled and in_order else []


def _counts_from_one(column: Column) -> bool:
    run = _run(column)
    return len(run) > 2 and min(run) in (0, 1) and len(set(run)) == len(run) > max(run) - min(run)


def _counts_rows(column: Column, inputs: Sequence[Column]) -> bool:
    length = len(_run(column))
    if length != 4:
        return length > 4
    # So short a run is chance, unless it stands in front or among truth values.
    return column is inputs[0] or all(c is column or is_truth_column(c) for c in inputs)


def _says_id(header: str) -> bool:
    words = re.findall(r"[a-z]+", re.sub(r"([a-z])([A-Z])", r"\1 \2", header).lower())
    if not words:
        return not re.search(r"\w", header) or header == "№"
    if _MEASURED.search(header):
        return False
    return (
        _ID_WORDS.issuperset(words)
        or "".join(words) in _ID_WORDS
        or words[-1] in _ID_ENDINGS
        or words[0] == "id"
    )
