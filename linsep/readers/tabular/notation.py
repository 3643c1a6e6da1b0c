"""Spreadsheets' numbers rewritten plainly: decimal commas, grouping, money, per cent."""

import re
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from linsep.readers.tabular.cells import PLAIN_NUMBER, is_number
from linsep.readers.tabular.columns import Column

_UNUSUAL = re.compile(r"[,'’%$€£¥−(]|[0-9][^\S\n][0-9]|\.[0-9]{3}\.")
_MONEY = re.compile(r"\s?[$€£¥]\s?")
_GROUPED = r"[1-9][0-9]{{0,2}}(?:[{}'’\s][0-9]{{3}})+"
_FORMS = {
    mark: re.compile(
        rf"([+-]?(?:{_GROUPED.format(other)}|[0-9]*))(?:[{sign}]([0-9]*))?([eE][+-]?[0-9]{{1,9}})?\s?(%?)"
    )
    for mark, sign, other in (("point", ".", ","), ("comma", ",", "."))
}


def _plain(cell: str, mark: str) -> str | None:
    text = _MONEY.sub("", cell.replace("−", "-"))
    if text[:1] + text[-1:] == "()":
        text = f"-{text[1:-1]}"
    match = _FORMS[mark].fullmatch(text)
    if not match:
        return None
    plain = (
        re.sub("[^-0-9]", "", match[1]) + (f".{match[2]}" if match[2] else "") + (match[3] or "")
    )
    if not PLAIN_NUMBER.fullmatch(plain):
        return None
    sign, digits, exponent = Decimal(plain).as_tuple()
    return str(Decimal((sign, digits, int(exponent) - 2))) if match[4] else plain


def plain_numbers(columns: Sequence[Column], given: str | None, separator: str) -> list[Column]:
    """One decimal mark holds for the whole file. Where the cells leave it open, it is asked for."""
    texts = (column.lines for column in columns if not column.plain_decimals)
    if not given and not any(map(_UNUSUAL.search, texts)):
        return list(columns)
    readings = {
        cell: {mark: _plain(cell, mark) for mark in _FORMS}
        for cell in set().union(*(column.distinct for column in columns))
        if is_number(cell) and not cell.isdigit()
    }
    mark = given or _decimal_mark(columns, readings, separator)
    rewritten = []
    for column in columns:
        numbers = [cell for cell in column.distinct if cell in readings]
        if bad := {
            cell for cell in numbers if not readings[cell][mark] and any(readings[cell].values())
        }:
            raise column.fault_at(bad, f"does not use the decimal {mark} of the other numbers.")
        if len({sign.strip() for cell in numbers for sign in _MONEY.findall(cell)}) > 1:
            raise column.fault(0, "the amounts are in different currencies. Convert them to one.")
        plain = {cell: readings[cell][mark] or cell for cell in numbers}
        rewritten.append(replace(column, cells=[plain.get(cell, cell) for cell in column.cells]))
    return rewritten


def _decimal_mark(
    columns: Sequence[Column], readings: dict[str, dict[str, str | None]], separator: str
) -> str:
    point, comma = (sum(bool(r[mark]) for r in readings.values()) for mark in ("point", "comma"))
    if point != comma:
        return "point" if point > comma else "comma"
    doubtful = {c for c, r in readings.items() if "," in c and all(r.values())}
    if not doubtful:
        return "point"
    if separator == ";":  # programs turn to semicolons because the comma is the decimal mark
        return "comma"
    column = next(column for column in columns if column.distinct & doubtful)
    raise column.fault_at(
        doubtful, "could hold a decimal comma or thousands. Say --decimal comma or --decimal point."
    )
