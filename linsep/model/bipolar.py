"""Boolean functions whose inputs and outputs are −1 and 1.

Such a function is a sample. The map s = 2x − 1 is affine, so it keeps the verdict: a certificate
for the function on 0s and 1s carries over.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from linsep.errors import InputError
from linsep.model.answers import Core, Unit
from linsep.model.bits import index_of
from linsep.model.circuits import tabulated
from linsep.model.functions import PLAIN_NUMBERS, Circuit, Function, Row, Sample, SparseColumns
from linsep.model.numbers import Number
from linsep.model.rows import are_bits, as_sample, is_boolean

_MAX_ROWS = 1 << 18  # a sample lists every row, where a table takes a bit for each


def as_bipolar(function: Function) -> Sample:
    """The function with −1 for 0, in its inputs and its output."""
    function = tabulated(function)
    if isinstance(function, Circuit) or function.row_count > _MAX_ROWS:
        raise InputError(
            f"A bipolar function is listed row by row, and {function.name} has more than "
            f"{_MAX_ROWS:,} rows, the limit. The verdict is the same on 0s and 1s."
        )
    sample = as_sample(function)
    if not is_bipolar(sample):
        if not is_boolean(sample):
            raise InputError(
                f"Only a Boolean function can be made bipolar, and {function.name} has inputs "
                "other than 0 and 1. For targets of -1 and 1, label its rows so."
            )
        columns = tuple(tuple(2 * bit - 1 for bit in column) for column in sample.columns)
        sample = replace(sample, columns=columns)
    encoding = replace(sample.origin.encoding or PLAIN_NUMBERS, labels=(-1, 1))
    return replace(sample, origin=replace(sample.origin, classes=("-1", "1"), encoding=encoding))


def refuse_bits_for_signs(function: Function, rows: Sample) -> None:
    """Refuse new rows of 0s and 1s for a function on −1 and 1: it would misread each 0."""
    if not (has_signed_units(function) and is_boolean(rows)):
        return
    if any(0 in column for column in rows.columns):
        raise InputError(
            "The inputs of this function are -1 and 1, but the new rows hold 0 and 1. "
            "Write -1 for each 0."
        )


def _are_signs(lines: Iterable[Iterable[Number]]) -> bool:
    """Whether these rows, or columns, hold only −1 and 1."""
    return all(map({-1, 1}.issuperset, lines))


def are_two_valued(rows: Sequence[Row]) -> bool:
    return are_bits(rows) or _are_signs(rows)


def is_two_valued(function: Function) -> bool:
    """Whether its rows are corners of a cube, of 0 and 1 or of −1 and 1."""
    return is_boolean(function) or is_bipolar(function)


def is_bipolar(function: Function) -> bool:
    """Whether every input is −1 or 1 on every row, and some is −1."""
    if not isinstance(function, Sample) or isinstance(function.columns, SparseColumns):
        return False
    if set(function.scales) != {1} or not _are_signs(function.columns):
        return False
    return any(-1 in column for column in function.columns)


def has_signed_outputs(function: Function) -> bool:
    """Whether the user calls the outputs −1 and 1, however spelled."""
    classes = function.origin.classes
    if classes is None:
        return False
    try:
        return [float(word.replace("−", "-")) for word in classes] == [-1, 1]
    except ValueError:
        return False


def has_signed_units(function: Function) -> bool:
    """Whether inputs and outputs alike are −1 and 1, as those of a hidden unit then are too."""
    return has_signed_outputs(function) and is_bipolar(function)


def as_bits(sample: Sample) -> Sample:
    """A bipolar sample with 0 for −1 in its inputs."""
    columns = tuple(tuple((sign + 1) // 2 for sign in column) for column in sample.columns)
    return replace(sample, columns=columns)


def corner_number(x: Row) -> int:
    """The number of a row in its truth table, whether false is written 0 or −1."""
    return index_of(int(value > 0) for value in x)


def bipolar_unit(unit: Unit) -> Unit:
    """The unit on −1 and 1 that does what this `ge` unit does on 0 and 1.

    Its score is twice the old one plus 1. That is never zero, so it suits both conventions.

    >>> bipolar_unit(Unit((1, 1), -2))
    Unit(weights=(1, 1), bias=-1)
    """
    return Unit(unit.weights, sum(unit.weights) + 2 * unit.bias + 1)


def bipolar_core(core: Core) -> Core:
    return Core(row._replace(x=tuple(2 * bit - 1 for bit in row.x)) for row in core)
