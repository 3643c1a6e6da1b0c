"""A table as columns, each of which knows where its cells stand."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from typing import Any

from linsep.errors import InputError, quoted

_PLAIN = re.compile(r"(?:[+-]?(?:[0-9]++\.?+[0-9]*+|\.[0-9]++)\n)*+")


@dataclass(frozen=True)
class Places:
    source: str
    lines: Sequence[int]  # of each row
    line_word: str = "line"

    def at(self, k: int) -> str:
        return f"{self.source}{':' if self.line_word == 'line' else ', row '}{self.lines[k]}"


@dataclass(frozen=True, eq=False)
class Column:
    number: int  # from 1
    header: str
    cells: Any  # a sequence of text, or a NumPy array of numbers
    places: Places
    as_typed: bool = False  # text is not folded to one letter case, and a mix is no typo

    @property
    def name(self) -> str:
        return self.header or f"x{self.number}"

    @property
    def title(self) -> str:
        return f"column {quoted(self.header) if self.header else self.number}"

    @property
    def reference(self) -> str:
        """How an option names this column."""
        plain = self.header.isidentifier() and self.header.isascii()
        return self.header if plain else str(self.number)

    @property
    def is_array(self) -> bool:
        return hasattr(self.cells, "dtype")

    @cached_property
    def distinct(self) -> set[str]:
        return set(self.cells)

    @cached_property
    def lines(self) -> str:
        """The cells as one text, which is far quicker to scan than each on its own."""
        text = "\n".join(self.cells) + "\n"
        if text.count("\n") > len(self.cells):
            return "".join(cell.replace("\n", " ") + "\n" for cell in self.cells)
        return text

    @cached_property
    def plain_decimals(self) -> bool:
        """One pass that spares a large column of ordinary numbers every closer look."""
        return bool(_PLAIN.fullmatch(self.lines))

    def only(self, kept: Sequence[bool], places: Places) -> Column:
        cells = self.cells[list(kept)] if self.is_array else list(compress(self.cells, kept))
        return replace(self, cells=cells, places=places)

    def fault(self, k: int, problem: str) -> InputError:
        return InputError(f"{self.places.at(k)}, {self.title}: {problem}")

    def fault_at(self, bad: set[str], problem: str) -> InputError:
        """An error that names the first cell in `bad`."""
        k = next(k for k, cell in enumerate(self.cells) if cell in bad)
        return self.fault(k, f"{quoted(self.cells[k])} {problem}")
