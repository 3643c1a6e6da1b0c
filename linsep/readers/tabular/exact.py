"""Columns of numbers as integers over one denominator, with no rounding."""

import re
from dataclasses import replace
from decimal import Decimal
from math import gcd, lcm
from typing import Any

import numpy as np

from linsep.errors import InputError
from linsep.model.numbers import parse_number
from linsep.readers.tabular.columns import Column
from linsep.runtime.limits import MAX_DIGITS

Scaled = tuple[tuple[int, ...], int]  # the numerators and their denominator

# Decimals of up to so many digits survive a round trip through a float of this many bytes.
_FAITHFUL_DIGITS = {2: 3, 4: 6, 8: 15}
_SHORT_LINES = re.compile(rf"(?:.{{1,{_FAITHFUL_DIGITS[8]}}}+\n)*+")
_MODEST = re.compile(r"(?:[+-]?[0-9]{1,99}+\.?+[0-9]{0,99}+(?:[eE][+-]?[0-9]{1,2})?+\n)*+")


def from_array(values: Any, column: Column) -> Scaled:
    """Each float stands for the shortest decimal that gives it back in its own type."""
    if values.dtype.kind != "f":
        return tuple((values.astype(np.int64) if values.dtype == bool else values).tolist()), 1
    if (infinite := np.isinf(values)).any():
        raise column.fault(int(infinite.argmax()), "an infinite value cannot be weighed.")
    return _short_decimals(values) or _ratios(replace(column, cells=list(map(str, values))))


def _short_decimals(values: Any) -> Scaled | None:
    digits = _FAITHFUL_DIGITS.get(values.dtype.itemsize, 0)
    wide = values.astype(np.float64)
    top = float(np.abs(wide).max(initial=0))
    for places in range(digits + 1):
        scale = 10**places
        if not digits or top * scale >= 10**digits:
            break
        # The first rows turn most counts of places down at little cost.
        for end in (64, len(values)):
            numerators = np.rint(wide[:end] * scale)
            if not ((numerators / scale).astype(values.dtype) == values[:end]).all():
                break
        else:
            whole = numerators.astype(np.int64)
            common = gcd(int(np.gcd.reduce(whole[:64])), scale)
            common = common if common == 1 else gcd(int(np.gcd.reduce(whole)), scale)
            return tuple((whole // common).tolist()), scale // common
    return None


def from_text(column: Column) -> Scaled:
    short = column.plain_decimals and _SHORT_LINES.fullmatch(column.lines)
    found = _short_decimals(np.fromstring(column.lines, sep="\n")) if short else None
    return found or _ratios(column)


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
