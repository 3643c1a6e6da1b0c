"""The structure of a write-up. Every `str` in it is plain text, which each printer escapes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

WRAPPED_WIDTH = 56  # characters


@dataclass(frozen=True)
class Math:
    expression: Any  # from SymPy


@dataclass(frozen=True)
class Strong:
    text: str


Inline = str | Math | Strong
Text = Inline | Sequence[Inline]


def joined(
    text: Text,
    *,
    math: Callable[[Any], str],
    strong: Callable[[str], str],
    plain: Callable[[str], str],
) -> str:
    """The text as one format prints each kind of part."""

    def printed(part: Inline) -> str:
        if isinstance(part, Math):
            return math(part.expression)
        return strong(part.text) if isinstance(part, Strong) else plain(part)

    return "".join(map(printed, [text] if isinstance(text, Inline) else text))


@dataclass(frozen=True)
class Paragraph:
    text: Text


@dataclass(frozen=True)
class Grid:
    """`align` has l, c or r for each column, or p for text that wraps; and | where a rule goes."""

    align: str
    rows: Sequence[Sequence[Text]]
    header: Sequence[Text] = ()

    @property
    def columns(self) -> list[tuple[str, bool]]:
        """The alignment of each column, and whether a rule stands before it."""
        pairs = zip(self.align, f" {self.align}", strict=False)
        return [(letter, before == "|") for letter, before in pairs if letter != "|"]

    @property
    def page_columns(self) -> list[tuple[str, bool]]:
        """On paper a column that wraps has a fixed width, which short texts do not need."""
        return [
            ("l" if letter == "p" and self._is_narrow(k) else letter, ruled)
            for k, (letter, ruled) in enumerate(self.columns)
        ]

    def _is_narrow(self, column: int) -> bool:
        return all(len(str(row[column])) <= WRAPPED_WIDTH for row in self.rows)


@dataclass(frozen=True)
class Figure:
    """Where the picture goes, in formats that have one."""


Block = Paragraph | Grid | Figure


@dataclass(frozen=True)
class WriteUp:
    title: str
    blocks: Sequence[Block]


def say(*text: Inline) -> Paragraph:
    return Paragraph(text)


def display(expression: Any) -> Grid:
    """A formula on a line of its own."""
    return Grid("c", [[Math(expression)]])
