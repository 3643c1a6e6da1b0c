"""Choosing a printer."""

import warnings
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from linsep.errors import InputError, did_you_mean, missing_package, quoted
from linsep.present.blocks import Figure, WriteUp
from linsep.present.plots.canvas import Picture, as_svg

SUFFIXES = {".txt": "text", ".md": "markdown", ".tex": "latex", ".html": "html", ".pdf": "pdf"}
SUFFIXES |= {".lean": "lean", ".v": "coq", ".smt2": "smt2", ".htm": "html", ".markdown": "markdown"}
FORMATS = list(dict.fromkeys(SUFFIXES.values()))


class ProofText(str):
    """Text that a notebook displays as the proof."""

    page: Callable[[], str | None] | None = None
    is_markdown = False

    def _repr_html_(self) -> str | None:
        return self.page() if self.page else None

    def _repr_markdown_(self) -> str | None:
        return str(self) if self.is_markdown else None

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))


def format_of(path: str | Path) -> str:
    suffix = Path(path).suffix.lower()
    if suffix not in SUFFIXES:
        raise InputError(
            f"Cannot tell the format of {path} from its suffix. Use one of "
            f"{', '.join(SUFFIXES)}, or give --format."
        )
    return SUFFIXES[suffix]


def printed(
    write_up: Callable[[], WriteUp],
    picture: Callable[[], Picture],
    format: str,
    *,
    fragment: bool,
    figure: str | None,
) -> str | bytes:
    """`figure` is the address that Markdown links to. Other formats hold the picture itself."""
    if format not in FORMATS:
        guess = did_you_mean(str(format), FORMATS)
        raise InputError(f"{quoted(str(format))} is not a format.{guess} Use {', '.join(FORMATS)}.")
    document = write_up()

    def embedded(convert: Callable[[Picture], str]) -> tuple[str, str] | None:
        if Figure() not in document.blocks:
            return None
        if not find_spec("matplotlib"):
            error = missing_package("matplotlib", "The figure")
            if format == "pdf":
                raise error
            warnings.warn(f"The write-up has no figure. {error}", stacklevel=1)
            return None
        shown = picture()
        return convert(shown), shown.caption

    if format == "text":
        from linsep.present.printers.text import as_prose

        return as_prose(document.blocks)
    if format == "markdown":
        from linsep.present.printers.markdown import as_markdown

        link = embedded(lambda _: figure) if figure else None
        return as_markdown(document, link, fragment=fragment)
    if format == "latex":
        from linsep.present.printers.latex import as_latex_source

        return as_latex_source(document, embedded(_as_tikz), fragment=fragment)
    if format == "html":
        from linsep.present.printers.html import as_html

        return as_html(document, embedded(lambda p: as_svg(p, inline=True)), fragment=fragment)
    from linsep.present.printers.pdf import as_pdf

    return as_pdf(document, embedded(lambda p: as_svg(p, inline=False)))


def _as_tikz(picture: Picture) -> str:
    from linsep.present.printers.tikz import as_tikz

    return as_tikz(picture)
