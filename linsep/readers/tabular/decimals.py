"""Columns of numbers, read with no rounding.

`plain_numbers` rewrites decimal commas, digit groups, money and per cent as plain decimals.
`over_one_denominator` then gives integers over a common denominator.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import zip_longest
from math import gcd, lcm
from typing import Literal

import numpy as np

from linsep.errors import Ambiguous, quoted
from linsep.model.arrays import Array, packed, packed_products
from linsep.model.numbers import NotANumber, parse_number
from linsep.readers.floats import dense_columns
from linsep.readers.options import Doubt, Remarks, Setting
from linsep.readers.tabular.columns import MONEY, PLAIN_NUMBER, Column, is_number
from linsep.runtime.limits import MAX_DIGITS

_Mark = Literal["point", "comma"]
_Readings = dict[str, dict[str, str | None]]  # for each cell, its plain number under each mark

_UNUSUAL = re.compile(rf"[,'’%−(＋－．０-９]|{MONEY}|[0-9][^\S\n][0-9]|\.[0-9]{{3}}\.")
_AS_ASCII = str.maketrans("−－＋．０１２３４５６７８９", "--+.0123456789")
_MONEY = re.compile(rf"\s?{MONEY}\s?")
# A full stop that cannot be one between thousands.
DECIMAL_POINT = re.compile(r"\.(?![0-9]{3}(?![0-9eE]))|\.(?<![0-9]\.)|\.(?<=[0-9]{4}\.)|\b0\.")
_GROUPED = r"[1-9][0-9]{{0,2}}(?:[{}'’\s][0-9]{{3}})+"
_FORMS = {
    mark: re.compile(
        rf"([+-]?(?:{_GROUPED.format(other)}|[0-9]*))(?:[{sign}]([0-9]*))?([eE][+-]?[0-9]{{1,9}})?\s?(%?)"
    )
    for mark, sign, other in (("point", ".", ","), ("comma", ",", "."))
}
# A decimal of so many characters is the shortest one that rounds to its float.
FAITHFUL_LENGTH = 15
_SHORT_HEIGHT = 2_000  # rows up to which a call for each column costs more than its cells
_SHORT = re.compile(rf"(?:[-+.0-9]{{1,{FAITHFUL_LENGTH}}}+\n)*+")
_E_AS_BREAK = bytes.maketrans(b"e", b"\n")
# Cells within these are surely within `MAX_DIGITS`. Others are checked one by one.
_LONGEST_PART, _LARGEST_EXPONENT = 200, 99


def plain_numbers(
    columns: Sequence[Column], given: _Mark | None, delimiter: str, remarks: Remarks
) -> list[Column]:
    """One decimal mark holds for the whole file. Where the cells leave it open, that is a doubt."""
    written = [c for c in columns if not c.is_array and not c.categorical]
    if not given and not _may_need_rewriting(written, delimiter):
        return list(columns)
    # Most columns of a large file need no look at each cell.
    shown = {column: found for column in written if (found := _shown_mark(column))}
    marks = {mark for mark, _ in shown.values()}
    given = given or (marks.pop() if len(marks) == 1 else None)
    rewritten = {column: plain for column, (mark, plain) in shown.items() if mark == given}
    written = [column for column in written if column not in rewritten]
    readings = {
        cell: {mark: _plain(cell, mark) for mark in _FORMS}
        for cell in {cell for column in written for cell in column.written}
        if is_number(cell) and not (cell.isdigit() and cell.isascii())
    }
    mark = given or _decimal_mark(written, readings, delimiter, remarks)
    remarks.decimal = mark if readings else given
    rewritten |= {column: _rewritten(column, readings, mark) for column in written}
    return [rewritten.get(column, column) for column in columns]


def _plain(cell: str, mark: str) -> str | None:
    """The cell as a plain number, if it can be read with this decimal mark."""
    text = _MONEY.sub("", cell.translate(_AS_ASCII))
    if text[:1] + text[-1:] == "()":
        text = f"-{text[1:-1]}"
    match = _FORMS[mark].fullmatch(text)
    if not match:
        return None
    whole, part, power, percent = match.groups("")
    plain = re.sub("[^-0-9]", "", whole) + (part and f".{part}") + power
    if not PLAIN_NUMBER.fullmatch(plain):
        return None
    sign, digits, exponent = Decimal(plain).as_tuple()
    return str(Decimal((sign, digits, int(exponent) - 2))) if percent else plain


def _shown_mark(column: Column) -> tuple[_Mark, Column] | None:
    """The mark of plain numbers, if one of them cannot be thousands, and the column with points."""
    commas = "," in column.lines
    if any(column.stated) or (commas and "." in column.lines):
        return None
    plain = _retyped(column, column.lines.replace(",", ".").split("\n")[:-1]) if commas else column
    if not plain.plain_decimals or not DECIMAL_POINT.search(plain.lines):
        return None
    return "comma" if commas else "point", plain


def _retyped(column: Column, cells: list[str]) -> Column:
    """The column with other cells. It keeps the old ones, to print a label as it was typed."""
    if column.given is not None:
        return replace(column, cells=cells)
    return replace(column, cells=cells, given=column.cells, from_text=True)


def _may_need_rewriting(columns: Sequence[Column], delimiter: str) -> bool:
    if any(_UNUSUAL.search(column.lines) for column in columns if not column.plain_decimals):
        return True
    # 1.200 may be twelve hundred, unless commas divide the cells or another number shows a point.
    numeric = [column.lines for column in columns if column.plain_decimals]
    dotted = delimiter != "," and any("." in lines for lines in numeric)
    return dotted and not any(map(DECIMAL_POINT.search, numeric))


def _rewritten(column: Column, readings: _Readings, mark: _Mark) -> Column:
    numbers = [cell for cell in column.distinct if cell in readings]
    if bad := {c for c in numbers if not readings[c][mark] and any(readings[c].values())}:
        raise column.fault_at(bad, f"does not use the decimal {mark} of the other numbers.")
    signs = {sign.strip() for cell in numbers for sign in _MONEY.findall(cell)}
    if len(signs) > 1:
        raise column.fault(0, "the amounts are in different currencies. Convert them to one.")
    plain = {cell: readings[cell][mark] or cell for cell in numbers}
    pairs = zip_longest(column.cells, column.stated)
    cells = [cell if stated else plain.get(cell, cell) for cell, stated in pairs]
    shares = any("%" in cell for cell in numbers) and not bare_numbers(column.distinct)
    unit = column.unit or "".join(signs) or ("%" if shares else "")
    return replace(_retyped(column, cells), unit=unit)


def bare_numbers(cells: set[str]) -> set[str]:
    """The cells that are not percentages, apart from zero, which needs no % sign."""
    return {cell for cell in cells if "%" not in cell and re.search("[1-9]", cell)}


def _decimal_mark(
    columns: Sequence[Column], readings: _Readings, delimiter: str, remarks: Remarks
) -> _Mark:
    """The mark under which more cells can be read. In a tie, the delimiter may tell."""
    point, comma = (sum(bool(r[mark]) for r in readings.values()) for mark in ("point", "comma"))
    if point != comma:
        return "point" if point > comma else "comma"
    doubtful = {c for c, r in readings.items() if all(r.values()) and r["point"] != r["comma"]}
    with_comma = {cell for cell in doubtful if "," in cell}
    if not doubtful or (delimiter == "," and not with_comma):
        return "point"
    column = next(column for column in columns if column.distinct & (with_comma or doubtful))
    # Programs write semicolons where the comma is the decimal mark. Other delimiters give no hint.
    if with_comma and delimiter != ";":
        fault = column.fault_at(with_comma, "could hold a decimal comma or thousands.")
        raise Ambiguous(str(fault), [{"decimal": "point"}, {"decimal": "comma"}])
    taken: _Mark = "comma" if with_comma else "point"
    other: _Mark = "point" if with_comma else "comma"
    k = column.first_of(with_comma or doubtful)
    reason = f"{quoted(column.cells[k])} may hold a decimal {taken} or thousands"
    flags = Setting("decimal", taken), Setting("decimal", other)
    remarks.doubts.append(Doubt(column.places.at(k), reason, *flags))
    return taken


def over_one_denominator(column: Column) -> tuple[Sequence[int], int]:
    """The numerators and their least common denominator."""
    if not len(column.cells):
        return (), 1
    if column.is_array and column.cells.dtype.kind in "biu":
        return packed(column.cells), 1
    if (values := _as_array(column)) is not None:
        (numerators,), (scale,) = dense_columns(values[:, None])
        return numerators, scale
    return (column.plain_decimals and _long_decimals(column.lines)) or _fractions(column)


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


def _long_decimals(lines: str) -> tuple[Sequence[int], int] | None:
    """Each cell is its digits times a power of ten, which its point and its exponent give.

    None if a cell is very long, or has a large exponent.
    """
    data = lines.encode().lower()
    codes = np.frombuffer(data, np.uint8)
    # A part is a mantissa or an exponent.
    ends = np.flatnonzero((codes == ord("\n")) | (codes == ord("e")))
    starts = np.append(0, ends[:-1] + 1)
    if (ends - starts).max() > _LONGEST_PART:
        return None
    signs = np.where(codes[starts] == ord("-"), -1, 1)
    parts = _naturals(data.translate(_E_AS_BREAK, b"+-."))
    places = np.zeros(len(ends), np.int64)
    points = np.flatnonzero(codes == ord("."))
    pointed = np.searchsorted(ends, points)
    places[pointed] = ends[pointed] - points - 1
    exponents = np.flatnonzero(codes[ends] == ord("e")) + 1
    if parts[exponents].max(initial=0) > _LARGEST_EXPONENT:
        return None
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
    naturals = np.fromstring(lines, np.uint64, sep="\n")
    if naturals.max() < 2**64 - 1:  # which is what a larger number becomes
        return naturals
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
            limit = f"{2 * MAX_DIGITS:,} digits, the limit"
            raise column.fault(0, f"the fractions' common denominator passes {limit}.")
    factors = {denominator: scale // denominator for denominator in denominators}
    return tuple([top * factors[bottom] for top, bottom in ratios]), scale
