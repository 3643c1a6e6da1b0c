"""Choosing a printer or a prover.

Every command loads this module, so each printer and prover is imported only when it is chosen.
"""

from __future__ import annotations

import warnings
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from linsep.errors import InputError, did_you_mean, missing_package, quoted
from linsep.present.blocks import Figure, WriteUp, flattened
from linsep.present.plots.canvas import Picture, as_svg, tikz_of
from linsep.present.printers.text import as_prose
from linsep.runtime.progress import Stage

if TYPE_CHECKING:
    from linsep.model.answers import Convention, Core, Unit
    from linsep.model.functions import Function
    from linsep.present.provers.statement import Statement


SUFFIXES = {".txt": "text", ".md": "markdown", ".tex": "latex", ".html": "html", ".pdf": "pdf"}
SUFFIXES |= {".lean": "lean", ".v": "coq", ".smt2": "smt2", ".htm": "html", ".markdown": "markdown"}
FORMATS = list(dict.fromkeys(SUFFIXES.values()))
SLIDE_FORMATS = ("latex", "pdf")

PROOF_ASSISTANTS = ("lean", "coq")
PROVERS = (*PROOF_ASSISTANTS, "smt2")


class ProofText(str):
    """What `.proof()` returns, which a notebook displays as the proof.

    It must be a real `str`, since users write it to files and join it to their own text.
    """

    __slots__ = ()

    def __reduce__(self) -> tuple[type[str], tuple[str]]:
        """A copy or a pickle is the plain text."""
        return str, (str(self),)

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))


class _MarkdownText(ProofText):
    __slots__ = ()

    def _repr_markdown_(self) -> str:
        return str(self)


def proof_text(text: str, format: str, page: Callable[[], str]) -> ProofText:
    """For LaTeX and HTML a notebook shows the `page`, which is printed only if it asks."""

    class Typeset(ProofText):
        __slots__ = ()

        def _repr_html_(self) -> str:
            return page()

    if format in ("latex", "html"):
        return Typeset(text)
    return _MarkdownText(text) if format == "markdown" else ProofText(text)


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
    picture: Callable[[], Picture | None],
    format: str,
    *,
    fragment: bool,
    figure: str | bool | None,
    slides: bool,
) -> str | bytes:
    """`figure` False leaves the picture out. Markdown has one only where that is an address."""
    if format not in FORMATS:
        guess = did_you_mean(str(format), FORMATS)
        raise InputError(f"{quoted(str(format))} is not a format.{guess} Use {', '.join(FORMATS)}.")

    def embedded(convert: Callable[[Picture], str]) -> tuple[str, str] | None:
        if figure is False or Figure() not in flattened(document.blocks):
            return None
        if not find_spec("matplotlib"):
            error = missing_package("matplotlib", "The figure")
            if format == "pdf":
                raise error
            warnings.warn(f"The write-up has no figure. {error}", stacklevel=1)
            return None
        shown = picture()
        return None if shown is None else (convert(shown), shown.caption)

    with Stage("write-up", format):
        document = write_up()
        if format == "text":
            return as_prose(document.blocks)
        if format == "markdown":
            from linsep.present.printers.markdown import as_markdown

            link = embedded(lambda _: figure) if isinstance(figure, str) else None
            return as_markdown(document, link, fragment=fragment)
        if format == "latex":
            from linsep.present.printers.latex import as_article, as_slides

            as_latex = as_slides if slides else as_article
            return as_latex(document, embedded(tikz_of), fragment=fragment)
        if format == "html":
            from linsep.present.printers.html import as_html

            return as_html(document, embedded(partial(as_svg, inline=True)), fragment=fragment)
        from linsep.present.printers.pdf import as_pdf

        return as_pdf(document, embedded(partial(as_svg, inline=False)), slides=slides)


def export(
    prover: str, function: Function, convention: Convention, certificate: Unit | Core
) -> str:
    """The verdict as a theorem about the function.

    >>> import linsep
    >>> result = linsep.check("a and (b or not c)")
    >>> "a && (b || !c)" in export("lean", result.function, result._convention, result.certificate)
    True
    """
    from linsep.present.provers.statement import verdict_statement

    statement = verdict_statement(function, convention, certificate)
    if prover in PROOF_ASSISTANTS:
        return for_assistant(prover, statement)
    from linsep.present.provers.smtlib import as_smtlib

    return as_smtlib(statement, certificate)


def refuse_solvers(prover: str, question: str) -> None:
    if prover not in PROOF_ASSISTANTS:
        raise InputError(f"The answer of {question} has no {prover} form. Use lean or coq.")


def lean_only(prover: str, question: str) -> None:
    if prover != "lean":
        raise InputError(f"The answer of {question} has no {prover} form. Use lean.")


def with_omission(prover: str, text: str, unproved: str) -> str:
    """The file, opening with what it does not prove."""
    from linsep.present.provers.statement import wrapped
    from linsep.present.provers.syntax import DIALECTS

    lines = wrapped(omission(unproved))
    if prover in DIALECTS:
        return DIALECTS[prover].comment(lines) + text
    return "".join(f"; {line}\n" for line in lines) + text


def omission(unproved: str) -> str:
    return f"This file does not prove {unproved}."


def for_assistant(prover: str, statement: Statement) -> str:
    from linsep.present.provers.coq import as_coq
    from linsep.present.provers.lean import as_lean

    with Stage("theorem", prover):
        return {"lean": as_lean, "coq": as_coq}[prover](statement)
