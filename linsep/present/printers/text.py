"""Printing for a terminal, and measuring blocks as text for the formats that have pages."""

import textwrap
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest
from math import ceil
from typing import Any

from linsep.present.blocks import (
    WRAPPED_WIDTH,
    Block,
    FormulaText,
    Heading,
    Paragraph,
    TableBlock,
    Text,
    flattened,
    printed_with,
)
from linsep.present.wording import visible

_WIDTH = 80  # the usual terminal
_KEPT_TOGETHER = 40  # a formula up to this long is not broken over lines
_GLUE = "\0"  # no visible text holds it

_WRAPPED_ON_A_PAGE = 36  # characters on a line of a column that wraps; fewest on a slide


def plain(text: Text, space: str = " ") -> str:
    def math(expression: Any) -> str:
        from linsep.present.printers.mathematics import as_text

        return kept_together(as_text(expression))

    def formula(written: FormulaText) -> str:
        return kept_together(written.printed(visible, visible))

    def kept_together(words: str) -> str:
        return words.replace(" ", space) if len(words) <= _KEPT_TOGETHER else words

    def prose(words: str) -> str:
        return visible(words).replace("\N{NO-BREAK SPACE}", space)

    # Long tables hold little else than bare text.
    if isinstance(text, str):
        return visible(text)
    return printed_with(text, math=math, formula=formula, strong=visible, plain=prose)


def _wrapped(text: Text, width: int) -> list[str]:
    lines = textwrap.wrap(plain(text, _GLUE), width, break_long_words=False, break_on_hyphens=False)
    return [line.replace(_GLUE, " ") for line in lines]


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    spacing = (c for c in text if not unicodedata.combining(c))
    return sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in spacing)


def _padded(text: str, width: int, align: str) -> str:
    room = width - _width(text)
    before = {"r": room, "c": (room + 1) // 2}.get(align, 0)
    return " " * before + text + " " * (room - before)


def grid_lines(grid: TableBlock) -> list[str]:
    columns = grid.columns
    lines: list[Sequence[str]] = []
    for row in filter(None, [grid.header, *grid.rows]):
        cells = (
            _wrapped(cell, WRAPPED_WIDTH) if align == "p" else [plain(cell)]
            for cell, (align, _) in zip(row, columns, strict=True)
        )
        lines += zip_longest(*cells, fillvalue="")
    widths = [max(map(_width, column)) for column in zip(*lines, strict=True)]
    return [
        "".join(
            (" │ " if ruled else "  ") + _padded(cell, width, align)
            for cell, width, (align, ruled) in zip(line, widths, columns, strict=True)
        ).rstrip()
        for line in lines
    ]


def as_prose(blocks: Iterable[Block]) -> str:
    """Wrapped paragraphs with a blank line between them."""
    printed = []
    for block in flattened(blocks):
        if isinstance(block, Paragraph):
            printed.append(_wrapped(block.text, _WIDTH))
        elif isinstance(block, TableBlock):
            printed.append(grid_lines(block))
        elif isinstance(block, Heading):
            printed.append([visible(block.text), "-" * _width(visible(block.text))])
    return "\n\n".join(map("\n".join, printed)) + "\n"


def as_report(headline: str, blocks: Iterable[Block]) -> str:
    """One line for each paragraph, indented under the headline."""
    lines = [visible(headline)]
    for block in flattened(blocks):
        if isinstance(block, Paragraph):
            lines.append(f"  {plain(block.text)}")
        elif isinstance(block, TableBlock):
            lines += (f"  {line}" for line in grid_lines(block))
    return "\n".join(lines)


def text_lines(text: Text, width: int) -> int:
    return max(1, ceil(len(plain(text)) / width))


def row_lines(grid: TableBlock) -> list[int]:
    """The height of each row."""
    wrapped = [k for k, (align, _) in enumerate(grid.page_columns) if align == "p"]
    return [
        max((text_lines(row[k], _WRAPPED_ON_A_PAGE) for k in wrapped), default=1)
        for row in grid.rows
    ]


def pieces(grid: TableBlock, most_lines: int) -> Iterator[TableBlock]:
    """The table cut into pieces of about equal height that fit, each under the header."""
    heights = row_lines(grid)
    count = max(1, ceil(sum(heights) / most_lines))
    room = ceil(sum(heights) / count)
    rows: list[Sequence[Text]] = []
    used = 0
    for row, height in zip(grid.rows, heights, strict=True):
        if rows and (used >= room or used + height > most_lines):
            yield replace(grid, rows=rows)
            rows, used = [], 0
        rows.append(row)
        used += height
    yield replace(grid, rows=rows)


def leads_in(paragraph: Paragraph) -> bool:
    """Whether its sentence runs on into the next block."""
    return not plain(paragraph.text).rstrip().endswith((".", "∎", "?"))
