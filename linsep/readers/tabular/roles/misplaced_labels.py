"""Signs that the labels are not where they were assumed to be.

Other labels pose another question, so no verdict can settle these, and each is refused.
"""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from linsep.errors import InputError
from linsep.model.arrays import Array
from linsep.readers.options import offer
from linsep.readers.tabular.cells.dont_cares import is_truth_column
from linsep.readers.tabular.cells.kinds import (
    MISSING_NUMBER,
    SIGNS,
    canonical,
    is_number,
    truth_values,
)
from linsep.readers.tabular.cells.quantities import holds_dates, holds_quantities
from linsep.readers.tabular.columns import Column, references
from linsep.readers.tabular.grids.header import LABEL_WORDS
from linsep.readers.tabular.roles.ids import integers_of, is_id, is_numeric

_FEW_ROWS = 3  # so few may well have a class each
_MANY_CLASSES = 20


def refuse_sideways(columns: Sequence[Column], has_header: bool) -> None:
    """A line for each input and a last one for the labels, perhaps with its name in front."""
    first = columns[0]
    named = not is_numeric(first) and len(first.distinct) == len(first.cells)
    points = columns[1:] if named and not is_truth_column(first) else columns
    lines = len(first.cells)
    if has_header or not 2 <= lines < len(points) or len(points) < 4 or first.is_array:
        return
    *inputs, labels = zip(*(column.texts for column in points), strict=True)
    if all(map(is_truth_column, points)):
        complete = len(points) == len(set(zip(*inputs, strict=True))) == 1 << min(lines - 1, 20)
        sideways = complete and len(points) < len(columns)
    else:
        classes = Counter(labels)
        measured = (len(set(line)) > 3 and all(map(is_number, line)) for line in inputs)
        few = 2 <= len(classes) <= 3 and min(classes.values()) > 1
        sideways = few and all(measured) and not is_truth_column(points[-1])
    if sideways:
        raise InputError(
            f"{first.places.source}: this looks like a table on its side, with the labels in its "
            f"last line. Transpose it; or if each line is a row, say "
            f"{offer(('label', columns[-1].reference))}."
        )


def _sounds_like_label(column: Column) -> bool:
    return column.header.casefold().lstrip("#") in LABEL_WORDS


def refuse_label_elsewhere(used: Sequence[Column], has_header: bool) -> None:
    """With `label,x1,x2`, the last column would pose another question than the one meant."""
    last = used[-1]
    if _sounds_like_label(last):
        return
    for column in filter(_sounds_like_label, used[:-1]):
        # A passenger's class is an input where the last column says who survived.
        feature = column.header.casefold() == "class" and len(last.distinct) == 2
        if not (feature or column.is_kept or is_id(column, has_header)):
            raise InputError(
                f"{last.places.source}: {column.title} sounds like the label, but is not the last. "
                f"Say which is: {offer(('label', column.reference), ('label', last.reference))}."
            )


def refuse_remark_as_label(last: Column, has_header: bool) -> None:
    """Any unit would "separate" an id, or the same remark on every row."""
    if is_truth_column(last):
        return
    constant = len(last.distinct) == 1 < len(last.cells)
    if constant or (len(last.cells) > _FEW_ROWS and is_id(last, has_header)):
        raise InputError(
            f"{last.places.source}: the last column, {last.title}, has "
            f"{'the same' if constant else 'another'} value on every row, so it may not be the "
            f"label. Leave it out with {offer(('ignore', last.reference))}, or name the "
            "label with --label (label=)."
        )


def refuse_dummy_as_label(used: Sequence[Column]) -> None:
    """`get_dummies` puts `port_Q, port_S` last, and may drop the level that completes the group."""
    before, last = used[-2:]
    stem = before.header.rpartition("_")[0]
    if not stem or not last.header.startswith(f"{stem}_") or len(last.cells) <= _FEW_ROWS:
        return
    if all(map(is_truth_column, used)) or not all(map(is_truth_column, (before, last))):
        return
    pairs = set(zip(_bits(before).tolist(), _bits(last).tolist(), strict=True))
    if pairs == {(0, 0), (0, 1), (1, 0)} and not _one_hot_inputs(list(used[:-1]), [last]):
        raise InputError(
            f"{last.places.source}: the last column, {last.title}, looks like a level of a one-hot "
            f"category, with {before.title}, so it may not be the label. Name the label, such as "
            f"{offer(('label', used[0].reference), ('label', last.reference))}."
        )


def refuse_measured_label(last: Column) -> None:
    """A measurement would become a class for each of its values."""
    if last.categorical or last.as_typed or not is_measured(last):
        return
    raise InputError(
        f"{last.places.source}: the last column, {last.title}, has {len(last.distinct):,} "
        "different values that look like measurements and not like classes. Name the label, such "
        f"as {offer(('label', '1'), ('label', last.reference))}."
    )


def is_measured(column: Column) -> bool:
    cells = [cell for cell in column.distinct if cell.casefold() not in MISSING_NUMBER]
    count, rows = len(cells), len(column.cells)
    if count <= 2 or (count <= 5 and rows >= 5 * count) or is_truth_column(column):
        return False
    scattered = count > _MANY_CLASSES or (count > _FEW_ROWS and 2 * count > rows)
    if not column.plain_decimals and not all(map(is_number, cells)):
        return scattered and (holds_dates(column) or holds_quantities(column))
    numbers = integers_of(column)
    if numbers is None:
        return scattered or not _sounds_like_label(column)
    # Classes are numbered from 0 or 1, with few numbers left out.
    numbered = -1 <= min(numbers) <= 1 and max(numbers) <= 1.1 * count + 1
    return scattered and not numbered and not (_sounds_like_label(column) and 2 * count <= rows)


def refuse_hidden_outputs(inputs: list[Column], labels: list[Column]) -> None:
    """Reading an output as an input would make XOR separable, as with `a, b, carry, sum`."""
    complete = _complete_inputs(inputs, labels)
    if complete:
        first, reason = complete, f"the first {complete} of its columns already hold every row once"
    else:
        first = len(inputs) - _one_hot_inputs(inputs, labels)
        reason = "each row has a single 1 in the last columns, as one-hot labels do"
    if all(column.is_kept for column in inputs[first:]):
        return
    raise InputError(
        f"{inputs[0].places.source}: {reason}, so {inputs[first].title} may be an output. Say "
        f"--inputs {references(inputs[:first])} if the other columns are outputs, or "
        f"--inputs {references(inputs)} if these are all inputs (inputs= in Python)."
    )


def _bits(column: Column) -> Array:
    """The cells of a truth column: 1 for true, 0 for false, and 2 where it is open."""
    if column.is_array:
        return np.where(np.isnan(column.cells), 2, column.cells == 1)
    known = {"-1": 0, "+1": 1, **(SIGNS if "+" in column.distinct else {})}
    bits = {cell: known.get(canonical(cell), 2) for cell in column.distinct}
    for cell in column.distinct:
        bits |= truth_values({cell}) or {}
    return np.array([bits[cell] for cell in column.cells])


def _complete_inputs(inputs: list[Column], labels: list[Column]) -> int:
    """How many leading columns hold each row of a truth table once, or else 0.

    Each of those doubles the number of different rows, and no later column adds to it.
    """
    if not all(map(is_truth_column, [*labels, *inputs])):
        return 0
    groups, count, leading = np.zeros(len(inputs[0].cells), np.int64), 1, 0
    for position, column in enumerate(inputs):
        bits = _bits(column)
        different, groups = np.unique(3 * groups + bits, return_inverse=True)
        if position == leading and len(different) == 2 * count and len(np.unique(bits)) == 2:
            count, leading = 2 * count, leading + 1
        elif len(different) != count:
            return 0
    return leading


def _one_hot_inputs(inputs: list[Column], labels: list[Column]) -> int:
    """How many of the last inputs form a one-hot group with the labels, or else 0."""
    if len(labels[0].cells) <= _FEW_ROWS or not all(map(is_truth_column, [*labels, inputs[-1]])):
        return 0
    if min(label.number for label in labels) < inputs[0].number:
        return 0
    ones = sum(_bits(label) for label in labels)
    if np.all(ones == 1):
        return 0
    for count, column in enumerate(reversed(inputs[1:]), 1):
        if not is_truth_column(column) or np.any(ones > 1):
            break
        ones = ones + _bits(column)
        if np.all(ones == 1):
            return count
    return 0
