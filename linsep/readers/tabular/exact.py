"""Columns of numbers as integers over one denominator, with no rounding."""

import re
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from math import lcm
from typing import Any

import numpy as np

from linsep.errors import InputError
from linsep.model.numbers import parse_number
from linsep.readers.arrays.floats import FAITHFUL_DIGITS
from linsep.readers.arrays.matrices import dense_columns
from linsep.readers.tabular.columns import Column
from linsep.runtime.limits import MAX_DIGITS

Scaled = tuple[Sequence[int], int]  # the numerators and their denominator

_SHORT_LINES = re.compile(rf"(?:.{{1,{FAITHFUL_DIGITS[8]}}}+\n)*+")
_MODEST = re.compile(r"(?:[+-]?[0-9]{1,99}+\.?+[0-9]{0,99}+(?:[eE][+-]?[0-9]{1,2})?+\n)*+")


def from_array(values: Any, column: Column) -> Scaled:
    """The numbers of a NumPy array. `arrays.floats` says what a float stands for."""
    if (infinite := np.isinf(values)).any():
        raise column.fault(int(infinite.argmax()), "an infinite value cannot be weighed.")
    if values.itemsize > 8:
        return _ratios(replace(column, cells=list(map(str, values))))
    (numerators,), (scale,) = dense_columns(values[:, None])
    return numerators, scale


def from_text(column: Column) -> Scaled:
    if column.plain_decimals and _SHORT_LINES.fullmatch(column.lines):
        # Each is a short decimal, so its float stands for it exactly.
        return from_array(np.fromstring(column.lines, sep="\n"), column)
    return _ratios(column)


def _ratios(column: Column) -> Scaled:
    if _MODEST.fullmatch(column.lines):
        ratios = [Decimal(cell).as_integer_ratio() for cell in column.cells]
    else:
        ratios = []
        for k, cell in enumerate(column.cells):
            try:
                ratios.append(parse_number(cell, "").as_integer_ratio())
            except InputError as error:
                raise column.fault(k, str(error).removeprefix(": ")) from None
    scale, denominators = 1, {denominator for _, denominator in ratios}
    for denominator in denominators:
        scale = lcm(scale, denominator)
        if scale.bit_length() > 7 * MAX_DIGITS:
            problem = (
                f"the fractions' common denominator passes {2 * MAX_DIGITS:,} digits, the limit."
            )
            raise column.fault(0, problem)
    factors = {denominator: scale // denominator for denominator in denominators}
    return tuple([top * factors[bottom] for top, bottom in ratios]), scale
