"""Cutting the text of a table into rows of cells."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from linsep.errors import InputError
from linsep.readers.tabular.cells import ARROWS, WORDS
from linsep.runtime.limits import MAX_CELLS, MAX_COLUMNS, MAX_ROWS

_SAMPLE = 200  # lines that decide how the file is cut
_RULE = re.compile(r"(?=[-~=─━┼╋┌┐└┘├┤┬┴+:|\s]++\Z).*(~~~|===|───|[-:]-[-:]).*")
_COMMENT = re.compile(r"\s*#(#|\s|$)")
_HASH_HEADER = re.compile(r"\s*#\s*[,;|\t]")
BUS = re.compile(r"(.+)\[([0-9]{1,4})(?:\.\.|:)([0-9]{1,4})\]")
_BITS = r"[-01xtf?]+"
_TRUTH = f"({'|'.join(WORDS)})"
_BIT_ROW = re.compile(
    rf"\s*{_BITS}([\s,]+{_BITS})*\s*\|([\s,|\-01xtf?]+|\s*{_TRUTH}\s*)", re.IGNORECASE
)
_WORD = re.compile(r"[^\s,|]+")
_NUMBER_WITH_COMMA = re.compile(r"[+-]?[0-9]+(,[0-9]+)?|[^,]+")


class GridRow(NamedTuple):
    line: int
    cells: Sequence[str]


class Grid(NamedTuple):
    rows: list[GridRow]
    source: str
    separator: str  # a space for aligned text, nothing for a workbook
    notes: tuple[str, ...] = ()

    def fault(self, line: int, message: str) -> InputError:
        return InputError(f"{self.source}{':' if self.separator else ', row '}{line}: {message}")


def within_limits(rows: Iterable[GridRow], source: str) -> list[GridRow]:
    """The rows that hold something."""
    kept, cells = [], 0
    for row in rows:
        if any(row.cells):
            kept.append(row)
            cells += len(row.cells)
            if cells > MAX_CELLS or len(kept) > MAX_ROWS or len(row.cells) > MAX_COLUMNS:
                check_size(len(kept) - 1, len(row.cells), cells, source)
    return kept


def check_size(rows: int, columns: int, cells: int, source: str) -> None:
    for count, limit, what in (
        (rows, MAX_ROWS, "rows"),
        (columns, MAX_COLUMNS, "columns"),
        (cells, MAX_CELLS, "cells"),
    ):
        if count > limit:
            raise InputError(f"{source} has more than {limit:,} {what}, the limit.")


def cut(text: str, source: str) -> Grid:
    check_size(text.count("\n") // 2, 0, 0, source)
    lines = text.replace("│", "|").split("\n")
    first = next((k for k, line in enumerate(lines) if _HASH_HEADER.match(line)), None)
    # A header may call its first column #.
    lines = ["" if k != first and _is_ornament(line) else line for k, line in enumerate(lines)]
    lines = _arrows_as_bars(lines)
    sample = _sample(lines)
    separator = _separator(sample)
    if separator == "|":
        rows = _barred(lines, sample)
    elif separator == " ":
        rows = _aligned(lines, source)
    else:
        rows = _delimited(lines, separator, source)
    return Grid(within_limits(rows, source), source, separator)


def _sample(lines: list[str]) -> list[str]:
    return [line for line in lines[: 10 * _SAMPLE] if line.strip()][:_SAMPLE]


def _arrows_as_bars(lines: list[str]) -> list[str]:
    """For `01: 1` or `0,1->1`. Left on a cell, the mark would turn its bits into a category."""
    sample = _sample(lines)
    lower = sample[len(sample) // 2 :]
    for arrow in ARROWS:
        barred = [line.replace(arrow, "|", 1) for line in lower if arrow in line]
        rows = list(filter(_BIT_ROW.fullmatch, barred))
        if 2 * len(rows) > len(lower):
            width = len(_WORD.findall(rows[0]))
            # A title may hold the mark too.
            pairs = ((line, line.replace(arrow, "|", 1)) for line in lines)
            return [new if len(_WORD.findall(new)) == width else old for old, new in pairs]
    return lines


def _is_ornament(line: str) -> bool:
    if _COMMENT.match(line) or line.startswith("```"):
        return True
    # A row of don't-cares, such as `--- | -`, says nothing either.
    return bool(_RULE.fullmatch(line))


def _separator(sample: list[str]) -> str:
    unquoted = [re.sub(r'"[^"]*"', "q", line).strip(" ") for line in sample]
    # Titles stand at the top, so the lower half shows the table.
    lower = unquoted[len(unquoted) // 2 :]
    if any(line.startswith("|") for line in unquoted[1:]):
        return "|"
    for mark in "|\t;,":
        holding = [line for line in lower if mark in line]
        if 2 * len(holding) < len(lower) or not holding:
            continue
        if mark == "\t" and _tabs_only_align(lower):
            continue
        if mark == "," and all(map(_has_decimal_commas, holding)):
            continue
        return mark
    return " "


def _tabs_only_align(lines: list[str]) -> bool:
    if all(re.search(r"[,;]\t", line) for line in lines):
        return True
    by_tab = Counter(len(line.split("\t")) for line in lines)
    by_space = Counter(len(line.split()) for line in lines)
    doubled = all("\t\t" in line.strip() for line in lines)
    regular = doubled and all(len(set(re.findall("\t+", line.strip()))) == 1 for line in lines)
    spaced = all(re.search(r"(^|\t)[-0-9.]+ +[-0-9.]+", line) for line in lines)
    return len(by_space) == 1 and (len(by_tab) > 1 or regular or spaced)


def _has_decimal_commas(line: str) -> bool:
    """As in `1,5  2,25  yes`, where spaces divide the cells."""
    words = line.split()
    numbers = sum(word[-1].isdigit() for word in words)
    return numbers > 1 and all(map(_NUMBER_WITH_COMMA.fullmatch, words))


def _delimited(lines: list[str], separator: str, source: str) -> Iterator[GridRow]:
    # A line break inside quotes becomes a space, so that what it divides does not run together.
    spaced = lines if separator == " " else (f"{text} " for text in lines)
    reader = csv.reader(spaced, delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            if reader.line_num > line + 20 or (reader.line_num == len(lines) > line):
                raise csv.Error("a quotation mark is never closed")
            # The garbage collector soon skips a tuple of text, but would rescan each list.
            yield GridRow(line, tuple(map(str.strip, cells)))
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{source}:{line}: this line cannot be cut into cells: {error}.") from None


def _aligned(lines: list[str], source: str) -> Iterator[GridRow]:
    rows = list(_delimited([" ".join(line.split()) for line in lines], " ", source))
    width = usual_width(rows)
    for line, cells in rows:
        # Where cells hold single spaces, wider gaps divide them.
        wide = re.split(r"\s{2,}|\t", lines[line - 1].strip()) if len(cells) > width else cells
        yield GridRow(line, wide if len(wide) in (width, width - 1) else cells)


def _barred(lines: list[str], sample: list[str]) -> Iterator[GridRow]:
    """Markdown, or aligned text with a bar before its outputs, which becomes an empty column."""
    framed = any(line.lstrip().startswith("|") for line in sample[1:])
    body = [line for line in sample if "|" in line]
    before, bars = body[-1].partition("|")[0], body[-1].count("|")
    bits = _BIT_ROW.fullmatch(body[-1]) and (
        bars == 1 or len(re.split(r"[\s,]+", before.strip())) > 1
    )
    marks_outputs = not framed and (bits or any(map(BUS.fullmatch, body[0].split())))
    for line, text in enumerate(lines, 1):
        if marks_outputs and "|" in text:
            inputs, _, outputs = text.partition("|")
            cells = [*re.findall(r"[^\s,]+", inputs), "", *_WORD.findall(outputs)]
        else:
            inner = text.strip().removeprefix("|") if framed else text
            cells = [_without_markup(cell.strip()) for cell in re.split(r"(?<!\\)\|", inner)]
        yield GridRow(line, cells)


def _without_markup(cell: str) -> str:
    match = re.fullmatch(r'(\*\*|__|[*`$"])(.+)\1', cell)
    return (match[2] if match else cell).replace("\\|", "|")


def filled_width(cells: Sequence[str]) -> int:
    width = len(cells)
    while width and not cells[width - 1]:
        width -= 1
    return width


def usual_width(rows: list[GridRow]) -> int:
    """The commonest width above one. In a tie the lower rows count, as titles stand on top."""
    widths = Counter(filled_width(row.cells) for row in reversed(rows[: 10 * _SAMPLE]))
    return next((width for width, _ in widths.most_common() if width > 1), 1)
