"""A column of numbers as integers over one denominator, with no rounding."""

import re
from collections.abc import Sequence
from math import gcd, lcm

import numpy as np

from linsep.errors import InputError
from linsep.model.numbers import parse_number
from linsep.model.packing import Array
from linsep.readers.arrays.matrices import dense_columns
from linsep.readers.tabular.columns import Column
from linsep.runtime.limits import MAX_DIGITS

# A decimal of so many characters is the shortest one that rounds to its float.
FAITHFUL_LENGTH = 15
_SHORT = re.compile(rf"(?:[-+.0-9]{{1,{FAITHFUL_LENGTH}}}+\n)*+")
_MODEST = re.compile(r"(?:[-+.0-9]{1,200}+(?:[eE][+-]?[0-9]{1,2})?+\n)*+")


def exact_numbers(column: Column) -> tuple[Sequence[int], int]:
    """The numerators and their least common denominator."""
    if column.is_array and (infinite := np.isinf(column.cells)).any():
        raise column.fault(int(infinite.argmax()), "an infinite value cannot be weighed.")
    if column.is_array and column.cells.itemsize <= 8:
        return _from_array(column.cells)
    if not len(column.cells):
        return (), 1
    if column.plain_decimals and _SHORT.fullmatch(column.lines):
        return _from_array(np.fromstring(column.lines, sep="\n"))
    if column.plain_decimals and _MODEST.fullmatch(column.lines):
        return _long_decimals(column)
    return _fractions(column)


def _from_array(values: Array) -> tuple[Sequence[int], int]:
    (numerators,), (scale,) = dense_columns(values[:, None])
    return numerators, scale


def _long_decimals(column: Column) -> tuple[Sequence[int], int]:
    digits, places = [], []
    for cell in column.lines.lower().split():
        mantissa, _, exponent = cell.partition("e")
        whole, _, fraction = mantissa.partition(".")
        digits.append(int(whole + fraction))
        places.append(len(fraction) - int(exponent) if exponent else len(fraction))
    most = max(0, *places)
    factors = {count: 10 ** (most - count) for count in set(places)}
    numerators = [value * factors[count] for value, count in zip(digits, places, strict=True)]
    common = gcd(10**most, *numerators)
    if common > 1:
        numerators = [value // common for value in numerators]
    return tuple(numerators), 10**most // common


def _fractions(column: Column) -> tuple[Sequence[int], int]:
    ratios = []
    for k, cell in enumerate(column.texts):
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
