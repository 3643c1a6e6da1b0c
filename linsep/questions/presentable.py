"""The ways out that every result shares: a write-up, a picture, a notebook display."""

from __future__ import annotations

from abc import ABC, abstractmethod
from pathlib import Path
from typing import TYPE_CHECKING

from linsep.errors import InputError
from linsep.runtime.files import write_file

if TYPE_CHECKING:
    from linsep.present.blocks import WriteUp
    from linsep.present.plots.canvas import Picture


class Presentable(ABC):
    @property
    def reason(self) -> str | None:
        """Why there is no answer, as a clause; None when there is one."""
        return None

    @abstractmethod
    def __str__(self) -> str:
        """What the command prints."""

    @abstractmethod
    def _write_up(self) -> WriteUp:
        """Raises `Undecided` when there is no answer. So does `_picture`."""

    @abstractmethod
    def _picture(self) -> Picture: ...

    def _theorem(self, prover: str) -> str:
        raise InputError(
            f"This answer has no {prover} form. `linsep prove` gives one for a verdict."
        )

    def _content(self, format: str, fragment: bool, figure: str | None) -> str | bytes:
        from linsep.present.printers.formats import printed
        from linsep.present.provers.formats import PROVERS

        if format in PROVERS:
            return self._theorem(format)
        return printed(self._write_up, self._picture, format, fragment=fragment, figure=figure)

    def proof(
        self, format: str = "text", *, fragment: bool = False, figure: str | None = None
    ) -> str:
        """The write-up as text, markdown, latex or html; or a theorem as lean, coq or smt2.

        `fragment` gives the body alone. `figure` is the picture's address, for Markdown to link to.
        """
        from linsep.present.printers.formats import ProofText

        if format == "pdf":
            raise InputError("A PDF is not text. Write it with .save('proof.pdf').")
        text = ProofText(self._content(format, fragment, figure))
        text.page = self._repr_html_ if format in ("latex", "html") else None
        text.is_markdown = format == "markdown"
        return text

    def save(
        self,
        path: str | Path,
        format: str | None = None,
        *,
        fragment: bool = False,
        figure: str | None = None,
    ) -> None:
        """Write the proof to a file, in any format of `proof` or as a PDF."""
        from linsep.present.printers.formats import format_of

        write_file(path, self._content(format or format_of(path), fragment, figure))

    def plot(self, path: str | Path) -> None:
        """Write the picture as SVG, PNG or PDF, by the file's suffix."""
        from linsep.present.plots.canvas import save_picture

        save_picture(self._picture, path)

    def _repr_html_(self) -> str | None:
        return None if self.reason else str(self._content("html", True, None))
