"""Columns whose cells hold several bits each."""

import re
from dataclasses import replace

from linsep.readers.tabular.columns import Column
from linsep.readers.tabular.grids.grid import BUS
from linsep.readers.tabular.sizes import MAX_FILLED_CELLS, check_size

_BITS = re.compile(r"[-01xX?]+|[TF]+")


def packs_bits(columns: list[Column]) -> bool:
    """Whether this is a truth table typed like `01 1` or `FT T`. No number has a leading zero."""
    inputs = columns[:-1]
    if not all(map(_holds_bits, inputs)):
        return False
    return any(cell[0] in "0F" and cell[1:] for column in inputs for cell in column.distinct)


def _holds_bits(column: Column) -> bool:
    first = column.cells[0]
    return bool(_BITS.fullmatch(first)) and all(
        len(cell) == len(first) and _BITS.fullmatch(cell) for cell in column.distinct
    )


def split_bits(column: Column, *, packed: bool) -> list[Column]:
    """One column for each bit, where the header or the whole table says that cells hold several."""
    several = packed and _holds_bits(column) and (width := len(column.cells[0])) > 1
    if BUS.fullmatch(column.header) or not several:
        return _bus(column)
    check_size(0, width, width * len(column.cells), column.places.source)
    names = list(column.header)
    if not len(set(names)) == len(names) == width or not column.header.isalpha():
        names = [column.header and f"{column.header}[{k}]" for k in reversed(range(width))]
    parts = zip(names, zip(*column.cells, strict=True), strict=True)
    return [replace(column, header=name, cells=cells) for name, cells in parts]


def _bus(column: Column) -> list[Column]:
    """A column headed `op[2..0]` as one column for each bit, the high one first."""
    bus = BUS.fullmatch(column.header)
    if not bus or not any(re.fullmatch(r"[-xX?0-9a-fA-F]+", cell) for cell in column.distinct):
        return [column]
    first, last = int(bus[2]), int(bus[3])
    numbers = range(first, last - 1, -1) if first >= last else range(first, last + 1)
    width = len(numbers)
    check_size(0, width, width * len(column.cells), column.places.source, MAX_FILLED_CELLS)
    spelled = {cell: bits for cell in column.distinct if (bits := _bus_value(cell, width))}
    if bad := column.distinct - spelled.keys():
        raise column.fault_at(bad, f"is not a value of {width} bits.")
    parts = zip(numbers, zip(*map(spelled.get, column.cells), strict=True), strict=True)
    return [replace(column, header=f"{bus[1]}[{k}]", cells=cells) for k, cells in parts]


def _bus_value(cell: str, width: int) -> str | None:
    """The bits of a cell in binary or hexadecimal. An open digit leaves all its bits open."""
    if re.fullmatch("[-xX?]", cell):
        return cell * width
    if re.fullmatch(f"[-01xX?]{{{width}}}", cell):
        return cell
    if not re.fullmatch(f"[-xX0-9a-fA-F]{{{(width + 3) // 4}}}", cell):
        return None
    bits = "".join("----" if digit in "-xX" else f"{int(digit, 16):04b}" for digit in cell)
    return None if "1" in bits[:-width] else bits[-width:]
