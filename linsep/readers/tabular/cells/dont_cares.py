"""The marks of a truth table that leave a cell open, as against classes that look like them."""

from collections.abc import Sequence

from linsep.readers.tabular.cells.kinds import (
    BOTH_VALUES,
    DONT_CARE,
    LETTER_PAIRS,
    MISSING_NUMBER,
    canonical,
    truth_values,
)
from linsep.readers.tabular.columns import Column

NO_MARKS = frozenset[str]()
_BIPOLAR = frozenset({"-1", "1", "+1"})
_NO_VALUE = MISSING_NUMBER | DONT_CARE


def is_truth_column(column: Column) -> bool:
    """Whether the column holds only truth values, −1 and 1, gaps and don't-cares."""
    if column.categorical or not column.has_few_values:
        return False
    cells = {cell for cell in column.distinct if cell.casefold() not in _NO_VALUE}
    return truth_values(cells) is not None or _BIPOLAR.issuperset(map(canonical, cells))


def open_marks(
    inputs: Sequence[Column], labels: Sequence[Column], positive: str | None
) -> list[frozenset[str]]:
    """For each column, the cells that mean both values in an input or a don't-care in a label."""
    columns = [*inputs, *labels]
    if all(column.is_array for column in columns) or not all(map(is_truth_column, inputs)):
        return [NO_MARKS] * len(columns)
    cells = {c.casefold() for column in columns if is_truth_column(column) for c in column.distinct}
    if "+" in cells or any(_x_is_a_value(column, cells) for column in inputs):
        return [NO_MARKS] * len(columns)
    chosen = {positive.casefold()} if positive else set()
    return [BOTH_VALUES] * len(inputs) + [
        DONT_CARE - chosen
        if is_truth_column(column) and not _x_is_a_value(column, cells)
        else NO_MARKS
        for column in labels
    ]


def _x_is_a_value(column: Column, table: set[str]) -> bool:
    """As a tick beside dashes, or as the class X beside a class Y where nothing is N."""
    cells = {cell.casefold() for cell in column.distinct}
    if "x" not in cells:
        return False
    lone_letters = {a for pair in LETTER_PAIRS for a in pair if not pair.keys() <= table}
    others = cells - _NO_VALUE
    return others <= lone_letters if others else "-" in cells
