"""A column of numbers as integers over one denominator, with no rounding."""

import re
from collections.abc import Sequence
from math import gcd, lcm

import numpy as np

from linsep.model.arrays import Array
from linsep.model.numbers import NotANumber, parse_number
from linsep.model.packing import packed_products
from linsep.readers.arrays.matrices import dense_columns
from linsep.readers.tabular.columns import Column
from linsep.runtime.limits import MAX_DIGITS

# A decimal of so many characters is the shortest one that rounds to its float.
FAITHFUL_LENGTH = 15
_SHORT_HEIGHT = 2_000
_SHORT = re.compile(rf"(?:[-+.0-9]{{1,{FAITHFUL_LENGTH}}}+\n)*+")
_E_AS_BREAK = bytes.maketrans(b"e", b"\n")
_MODEST = re.compile(r"(?:[-+.0-9]{1,200}+(?:[eE][+-]?[0-9]{1,2})?+\n)*+")


def over_one_denominator(column: Column) -> tuple[Sequence[int], int]:
    """The numerators and their least common denominator."""
    if not len(column.cells):
        return (), 1
    if (values := _as_array(column)) is not None:
        (numerators,), (scale,) = dense_columns(values[:, None])
        return numerators, scale
    if column.plain_decimals and _MODEST.fullmatch(column.lines):
        return _long_decimals(column.lines)
    return _fractions(column)


def short_columns(columns: Sequence[Column]) -> dict[Column, tuple[Sequence[int], int]]:
    """`over_one_denominator` of the columns that can go together, which is quicker when wide."""
    alike: dict[object, dict[Column, Array]] = {}
    for column in columns:
        short = len(column.cells) <= _SHORT_HEIGHT and not column.categorical
        if short and (values := _as_array(column)) is not None:
            alike.setdefault(values.dtype, {})[column] = values
    found: dict[Column, tuple[Sequence[int], int]] = {}
    for arrays in alike.values():
        numbers = zip(*dense_columns(np.array(list(arrays.values())).T), strict=True)
        found.update(zip(arrays, numbers, strict=True))
    return found


def _as_array(column: Column) -> Array | None:
    """The column as machine numbers, where those stand for it exactly."""
    if column.is_array:
        if (infinite := np.isinf(column.cells)).any():
            raise column.fault(int(infinite.argmax()), "an infinite value cannot be weighed.")
        return column.cells if column.cells.itemsize <= 8 else None
    if column.plain_decimals and _SHORT.fullmatch(column.lines):
        return np.fromstring(column.lines, sep="\n")
    return None


def _long_decimals(lines: str) -> tuple[Sequence[int], int]:
    """Each cell is its digits times a power of ten, which its point and its exponent give."""
    data = lines.encode().lower()
    codes = np.frombuffer(data, np.uint8)
    # A part is a mantissa or an exponent.
    ends = np.flatnonzero((codes == ord("\n")) | (codes == ord("e")))
    starts = np.append(0, ends[:-1] + 1)
    signs = np.where(codes[starts] == ord("-"), -1, 1)
    parts = _naturals(data.translate(_E_AS_BREAK, b"+-."))
    places = np.zeros(len(ends), np.int64)
    points = np.flatnonzero(codes == ord("."))
    pointed = np.searchsorted(ends, points)
    places[pointed] = ends[pointed] - points - 1
    exponents = np.flatnonzero(codes[ends] == ord("e")) + 1
    places[exponents - 1] -= parts[exponents].astype(np.int64) * signs[exponents]
    parts, signs, places = (np.delete(array, exponents) for array in (parts, signs, places))

    most = max(0, int(places.max()))
    # Cells with as many places share a factor, so few long integers are needed.
    counts, groups = np.unique(places, return_inverse=True)
    divisors = np.zeros(len(counts), parts.dtype)
    np.gcd.at(divisors, groups, parts)
    pairs = zip(divisors.tolist(), counts.tolist(), strict=True)
    factors = [divisor * 10 ** (most - count) for divisor, count in pairs]
    common = gcd(10**most, *factors)
    parts //= np.maximum(divisors, 1)[groups]
    factors = [factor // common for factor in factors]
    return packed_products(signs, parts, factors, groups), 10**most // common


def _naturals(lines: bytes) -> Array:
    try:
        return np.loadtxt([lines.rstrip().replace(b"\n", b" ")], np.uint64, ndmin=1)
    except ValueError:  # some pass 64 bits
        return np.array(list(map(int, lines.split())), dtype=object)


def _fractions(column: Column) -> tuple[Sequence[int], int]:
    ratios = []
    for k, cell in enumerate(column.texts):
        try:
            ratios.append(parse_number(cell, "").as_integer_ratio())
        except NotANumber as error:
            raise column.fault(k, error.problem) from None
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
