"""Weka's ARFF files, dense or sparse. The types that they declare are believed."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import date, datetime, timedelta
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from linsep.errors import Ambiguous, InputError, quoted
from linsep.model.functions import Encoding
from linsep.model.numbers import counted
from linsep.readers.options import ReadOptions, distinct
from linsep.readers.tabular.columns import (
    MAX_FILLED_CELLS,
    PLAIN_NUMBER,
    Column,
    Places,
    check_size,
    find_columns,
)
from linsep.readers.tabular.frames import category_column
from linsep.readers.tabular.layout import Layout
from linsep.readers.tabular.quantities import MONTHS
from linsep.readers.tabular.sparse import SparseTable

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(\S.*)", re.IGNORECASE)
_BEFORE_COMMENT = re.compile(rf"(?:{_QUOTED}|[^%])*+")
_VALUE = rf"""{_QUOTED}|[^\s,'"{{}}][^,{{}}]*+"""
_VALUES = re.compile(rf"\s*+(?:{_VALUE})\s*+(?:,\s*+(?:{_VALUE})\s*+)*+")
_WORD = re.compile(rf"{_QUOTED}|[^\s,]+")
_ENTRY = re.compile(rf"\s*+([0-9]{{1,18}})\s++({_VALUE})\s*+(?:,|$)")
_WEIGHT = re.compile(r",\s*\{\s*[0-9.eE+-]+\s*\}$")
# Java's escapes are also Python's. Any other character after a backslash stands for itself.
_ESCAPE = re.compile(r"\\(?:u[0-9a-fA-F]{4}|[0-3][0-7]{2}|[0-7]{1,2}|[abfnrtv]|(.))")
_ZONE = r"z|utc|gmt|(?:gmt)?[+-][0-9]{1,2}(?::?[0-9]{2})?"
_DATE_WORDS = {"E": "[a-z]+", "a": "[ap]m", "z": _ZONE, "Z": _ZONE, "X": _ZONE}
_DATE_NUMBERS = "yMLdDuHkKhmsS"
_KINDS = ("numeric", "real", "integer", "string", "date")
_MISSING = "\0"  # since a value in quotes may be empty, or a question mark
_DENSE_CELLS = 100_000  # a sparse file up to this size is read as any table is


class _Attribute(NamedTuple):
    name: str
    kind: str  # numeric, nominal, string or date
    levels: tuple[str, ...] = ()
    pattern: str = ""  # of a date

    @property
    def left_out(self) -> str:
        """What a sparse row means by not naming the attribute."""
        return self.levels[0] if self.levels else "0" if self.kind == "numeric" else _MISSING


def read_arff(text: str, source: str, options: ReadOptions) -> Layout | SparseTable:
    lines = _lines(text)
    attributes = _attributes(lines, source)
    numbers, rows, notes = [], [], []
    for line, written in lines:
        bare = _WEIGHT.sub("", written) if written.endswith("}") else written
        if bare != written:
            notes = ["The weights of the rows are not used."]
        numbers.append(line)
        rows.append(_row(bare, len(attributes), f"{source}:{line}"))
    if not rows:
        raise InputError(f"{source} has no rows below @data.")
    places = Places(source, numbers, gap_text="?")
    check_size(len(rows), len(attributes), sum(map(len, rows)), source)
    entries = [row for row in rows if isinstance(row, dict)]
    cells = len(rows) * len(attributes)
    large = len(entries) == len(rows) and cells > _DENSE_CELLS
    if large and (table := _sparse(attributes, entries, places, options)):
        return table._replace(notes=notes)
    check_size(len(rows), len(attributes), cells, source, MAX_FILLED_CELLS)
    dense = [
        [row.get(j, a.left_out) for j, a in enumerate(attributes)] if isinstance(row, dict) else row
        for row in rows
    ]
    pairs = enumerate(zip(attributes, zip(*dense, strict=True), strict=True), 1)
    return Layout([_column(k, a, list(values), places) for k, (a, values) in pairs], notes=notes)


def _lines(text: str) -> Iterator[tuple[int, str]]:
    for line, written in enumerate(text.split("\n"), 1):
        if "%" in written and (before := _BEFORE_COMMENT.match(written)):
            written = before[0]
        if bare := written.strip():
            yield line, bare


def _attributes(lines: Iterator[tuple[int, str]], source: str) -> list[_Attribute]:
    """Reads up to @data."""
    attributes = []
    for line, text in lines:
        if match := _ATTRIBUTE.fullmatch(text):
            # A list of values may run over several lines.
            declared = match[2]
            while declared.startswith("{") and "}" not in declared and (more := next(lines, None)):
                declared += more[1]
            attributes.append(_attribute(_unquoted(match[1]).strip(), declared, f"{source}:{line}"))
        elif text.lower() == "@data":
            if not attributes:
                raise InputError(f"{source}:{line}: each column needs an @attribute line above.")
            return attributes
        elif not text.lower().startswith("@relation"):
            raise InputError(
                f"{source}:{line}: {quoted(text)} is not an ARFF declaration. Write "
                "@attribute NAME TYPE for each column, and then @data."
            )
    raise InputError(f"{source} has no @data line, which ARFF puts before its rows.")


def _attribute(name: str, declared: str, place: str) -> _Attribute:
    if declared.startswith("{") and declared.endswith("}"):
        levels = dict.fromkeys(_values(declared[1:-1], place))
        return _Attribute(name, "nominal", tuple(v for v in levels if v != _MISSING))
    kind, *rest = declared.split(maxsplit=1)
    if (kind := kind.lower()) not in _KINDS:
        raise InputError(
            f"{place}: {quoted(declared)} is not an ARFF type that can be read. Use numeric, "
            "string, date or a list like {a,b}."
        )
    kind = kind if kind in ("string", "date") else "numeric"
    return _Attribute(name, kind, pattern=_unquoted(rest[0]) if rest else "")


def _unquoted(value: str) -> str:
    if len(value) > 1 and value[0] == value[-1] and value[0] in "'\"":
        return _ESCAPE.sub(lambda m: m[1] or m[0].encode().decode("unicode_escape"), value[1:-1])
    return _MISSING if value == "?" else value


def _values(text: str, place: str) -> list[str]:
    if "," not in text or (text[:1] in "'\"" and "," not in re.sub(_QUOTED, "", text)):
        return list(map(_unquoted, _WORD.findall(text)))
    if not _VALUES.fullmatch(text := text.removesuffix(",")):
        raise InputError(f"{place}: a value is empty, or a quotation mark or brace is unmatched.")
    return [_unquoted(value.strip()) for value in re.findall(_VALUE, text)]


def _row(text: str, width: int, place: str) -> list[str] | dict[int, str]:
    if not text.startswith("{"):
        values = _values(text, place)
        if len(values) != width:
            found = counted(len(values), "value")
            raise InputError(f"{place}: this row has {found}, but there are {width} attributes.")
        return values
    inner = text[1:].removesuffix("}").strip()
    if not text.endswith("}") or _ENTRY.sub("", inner):
        raise InputError(f"{place}: a sparse ARFF row is written like {{0 1.5, 3 yes}}.")
    entries = _ENTRY.findall(inner)
    row = {int(index): _unquoted(value.strip()) for index, value in entries}
    if len(row) < len(entries) or max(row, default=0) >= width:
        raise InputError(f"{place}: each index must be from 0 to {width - 1}, and be given once.")
    return row


def _column(number: int, attribute: _Attribute, cells: list[str], places: Places) -> Column:
    column = Column(number, attribute.name, cells, places)
    # Text that recurs is a category, even of digits. Other text is likelier to name the rows.
    if attribute.kind == "string" and 2 * len(column.distinct) <= len(cells):
        levels = sorted(column.distinct - {_MISSING}, key=lambda cell: (cell.casefold(), cell))
        attribute = attribute._replace(kind="nominal", levels=tuple(levels))
    if attribute.kind == "nominal":
        codes = {level: k for k, level in enumerate(attribute.levels)} | {_MISSING: -1}
        # Where it is unambiguous, a value may be padded otherwise than it was declared.
        padded = {level.strip(): k for level, k in codes.items()}
        if len(padded) == len(codes):
            codes = {c: padded[c.strip()] for c in column.distinct if c.strip() in padded}
        if bad := column.distinct - codes.keys():
            raise column.fault_at(bad, "is not among the values that its @attribute declares.")
        positions = map(codes.__getitem__, cells)
        category = category_column(number, attribute.name, attribute.levels, positions, places)
        return replace(category, given=None)
    if column.plain_decimals and attribute.kind != "date":
        return column
    column = replace(column, cells=["" if cell == _MISSING else cell.strip() for cell in cells])
    if attribute.kind == "date":
        dates = {cell: _date(cell, attribute.pattern) for cell in column.distinct if cell}
        if bad := {cell for cell, moment in dates.items() if not moment}:
            form = quoted(attribute.pattern or "yyyy-MM-dd'T'HH:mm:ss")
            raise column.fault_at(bad, f"is not a date that can be read in the form {form}.")
        return column.with_stated([dates.get(cell, "") for cell in column.cells])
    bad = {cell for cell in column.distinct if cell and not PLAIN_NUMBER.fullmatch(cell)}
    if bad and attribute.kind == "numeric":
        raise column.fault_at(bad, "is not a number, as its @attribute declares.")
    return column


@lru_cache(64)
def _date_form(pattern: str) -> re.Pattern[str]:
    """A pattern of Java's SimpleDateFormat, with a group for each letter."""

    def part(match: re.Match[str]) -> str:
        if not (letter := match[2]):
            text = match[0] if match[1] is None else match[1].replace("''", "'") or "'"
            return re.escape(text)
        count, following = len(match[0]), pattern[match.end() : match.end() + 1]
        if letter in "ML" and count > 2:
            return "(?P<month>[a-z]{3})[a-z]*"
        if letter not in _DATE_NUMBERS:
            return f"(?P<{letter}>{_DATE_WORDS.get(letter, '(?!)')})"
        # The count of letters is the count of digits only where another number follows at once.
        joined = following and following in _DATE_NUMBERS
        name = "yy" if match[0] in ("y", "yy") else letter
        return f"(?P<{name}>[0-9]{{{count if joined else '1,9'}}})"

    form = re.sub(r"'((?:[^']|'')*)'|([A-Za-z])\2*|.", part, pattern)
    return re.compile(form, re.IGNORECASE)


def _date(cell: str, pattern: str) -> str:
    """The date in ISO form, or nothing."""
    try:
        if not pattern:
            return datetime.fromisoformat(cell).isoformat()
        match = _date_form(pattern).fullmatch(cell)
        return _moment(match.groupdict()) if match else ""
    except (KeyError, ValueError, OverflowError, re.error):
        return ""


def _moment(parts: dict[str, str]) -> str:
    def number(*letters: str, default: int = 0) -> int:
        return next((int(parts[letter]) for letter in letters if letter in parts), default)

    if parts.keys() & {"E", "u"} and not parts.keys() & {"d", "D"}:
        return ""  # a day of the week alone names no day
    month = number("M", "L", default=1)
    if "month" in parts:
        month = MONTHS[parts["month"].lower()]
    year, day = number("y", "yy", default=1970), number("d", default=1)
    if len(parts.get("yy", "")) == 2:  # from 80 years ago to 20 years ahead
        today = date.today()
        year += (today.year + 20 - year) // 100 * 100
        year -= 100 * ((year - 20, month, day) > (today.year, today.month, today.day))
    hour = number("H", "K", "h", "k")
    if ("h" in parts and hour == 12) or ("k" in parts and hour == 24):
        hour = 0
    if ("h" in parts or "K" in parts) and parts.get("a", "").lower() == "pm":
        hour += 12
    moment = datetime(year, month, day, hour, number("m"), number("s"), 1000 * number("S"))
    moment += timedelta(number("D", default=1) - 1)
    zone = parts.get("z") or parts.get("Z") or parts.get("X") or ""
    if offset := re.search(r"([+-])([0-9]{1,2}?):?([0-9]{2})?$", zone):
        minutes = 60 * int(offset[2]) + int(offset[3] or 0)
        moment -= timedelta(minutes=minutes if offset[1] == "+" else -minutes)
    return moment.isoformat()


def _sparse(
    attributes: list[_Attribute], rows: list[dict[int, str]], places: Places, options: ReadOptions
) -> SparseTable | None:
    """The table kept sparse, if it is only numbers or bits and a label."""
    if options.inputs or replace(options, label=(), positive=None).first_table_option:
        return None
    others = [j for j, a in enumerate(attributes) if a.kind != "numeric" and a.levels != ("0", "1")]
    last = len(attributes) - 1
    if options.label:
        headers = [Column(k, a.name, (), places) for k, a in enumerate(attributes, 1)]
        chosen = [column.number - 1 for column in find_columns(headers, options.label, "--label")]
    elif len(others) == 1 and others != [last]:
        raise Ambiguous(
            f"{places.source}: {quoted(attributes[others[0]].name)} may be the label, but is not "
            "the last attribute. Which is the label?",
            [{"label": str(j + 1)} for j in (others[0], last)],
        )
    else:
        chosen = [last]
    if len(chosen) > 1 or not set(others) <= set(chosen):
        return None
    (j,) = chosen
    labels = [row.pop(j, attributes[j].left_out) for row in rows]
    positions = np.array([index for row in rows for index in row], dtype=np.int64)
    return SparseTable(
        distinct([a.name for k, a in enumerate(attributes) if k != j], places.source),
        np.repeat(np.arange(len(rows)), list(map(len, rows))),
        positions - (positions > j),
        ["?" if value == _MISSING else value for row in rows for value in row.values()],
        _column(j + 1, attributes[j], labels, places),
        Encoding(label_columns=(j + 1,), named=True),
    )
