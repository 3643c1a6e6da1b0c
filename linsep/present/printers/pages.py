"""How much room blocks take, for formats with pages."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import ceil

from linsep.present.blocks import Grid, Paragraph, Text
from linsep.present.printers.text import plain

_WRAPPED_ON_A_PAGE = 36  # characters on a line of a column that wraps; fewest on a slide


def text_lines(text: Text, width: int) -> int:
    return max(1, ceil(len(plain(text)) / width))


def row_lines(grid: Grid) -> list[int]:
    """The height of each row."""
    wrapped = [k for k, (align, _) in enumerate(grid.page_columns) if align == "p"]
    return [
        max((text_lines(row[k], _WRAPPED_ON_A_PAGE) for k in wrapped), default=1)
        for row in grid.rows
    ]


def pieces(grid: Grid, most_lines: int) -> Iterator[Grid]:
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
