"""Printing Beamer frames. Heights are reckoned for Beamer's default, the smallest usual slide."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from linsep.present.blocks import (
    Block,
    Figure,
    Grid,
    Heading,
    PageBreak,
    Paragraph,
    Proof,
    Theorem,
    WriteUp,
    flattened,
)
from linsep.present.printers import latex
from linsep.present.printers.escapes import latex_text
from linsep.present.printers.pages import leads_in, pieces, row_lines, text_lines

_PREAMBLE = r"""\documentclass{beamer}
%s
\usepackage{lmodern}
\usefonttheme[onlymath]{serif}
\setbeamertemplate{navigation symbols}{}
\setlength{\emergencystretch}{3em}
\begin{document}
"""
_LINES = 17.5  # of small type, under the frame's title
_WIDTH = 64  # characters on a line
_TITLE_WIDTH = 44
_TABLE_LINES = 10
_AROUND_A_TABLE = 1.0
_AROUND_A_FORMULA = 1.8
_AROUND_AN_ENVIRONMENT = 1.6
_NO_HIGHER = r"\resizebox{!}{\ifdim\totalheight>%s\textheight %s\textheight\else\height\fi}"


class _Piece(NamedTuple):
    """What is never cut between frames."""

    source: str
    lines: float
    leads_in: bool = False


def as_slides(document: WriteUp, figure: tuple[str, str] | None, *, fragment: bool) -> str:
    """`figure` is a TikZ picture and its caption."""
    deck = _Deck(document.title)
    for block in document.blocks:
        deck.add(block, figure)
    deck.close_frame()
    body = "\n\n".join(deck.frames)
    if fragment:
        return f"% Needs: \\documentclass{{beamer}} {latex.PACKAGES}\n{body}\n"
    return f"{_PREAMBLE % latex.PACKAGES}\n{body}\n\\end{{document}}\n"


class _Deck:
    def __init__(self, title: str) -> None:
        self.frames: list[str] = []
        self._title = title
        self._open: list[_Piece] = []

    @property
    def _room(self) -> float:
        """The lines of a whole frame."""
        return _LINES - 1.5 * (text_lines(self._title, _TITLE_WIDTH) - 1)

    def add(self, block: Block, figure: tuple[str, str] | None) -> None:
        if isinstance(block, Heading | PageBreak):
            self.close_frame()
            if isinstance(block, Heading):
                self._title = block.text
        elif isinstance(block, Theorem | Proof):
            self._place(self._environment(block, list(_pieces(block.blocks, figure))))
        else:
            self._place(list(_pieces([block], figure)))

    def _environment(self, block: Theorem | Proof, body: list[_Piece]) -> list[_Piece]:
        """An environment cannot span frames, so a long one is set without it."""
        name = "theorem" if isinstance(block, Theorem) else "proof"

        def boxed(inside: list[_Piece]) -> _Piece:
            source = latex.environment(name, latex.paragraphs(piece.source for piece in inside))
            return _Piece(source, _height(inside) + _AROUND_AN_ENVIRONMENT)

        if not body or boxed(body).lines <= self._room:
            return [boxed(body)]
        if isinstance(block, Theorem):
            return [boxed(body[:1]), *body[1:]] if boxed(body[:1]).lines <= self._room else body
        body[0] = body[0]._replace(source=f"\\structure{{Proof.}} {body[0].source}")
        body[-1] = body[-1]._replace(source=f"{body[-1].source}\\hspace*{{\\fill}}\\qedsymbol")
        return body

    def _place(self, body: list[_Piece]) -> None:
        for piece in body:
            if _height([*self._open, piece]) > self._room:
                # A lead-in moves on with what it leads into, if the two fit a frame.
                last = self._open[-1:]
                if last and last[0].leads_in and _height([*last, piece]) <= self._room:
                    self._open.pop()
                    self.close_frame()
                    self._open = last
                else:
                    self.close_frame()
            self._open.append(piece)

    def close_frame(self) -> None:
        if not self._open:
            return
        # Only a single long paragraph can be too high, and Beamer can break that.
        options = "[allowframebreaks]" if _height(self._open) > self._room else ""
        body = latex.paragraphs(piece.source for piece in self._open)
        self.frames.append(
            f"\\begin{{frame}}{options}{{{latex_text(self._title)}}}\n"
            f"\\small\\setlength{{\\parskip}}{{0.4em}}\n{body}\n\\end{{frame}}"
        )
        self._open = []


def _height(body: Sequence[_Piece]) -> float:
    return sum(piece.lines for piece in body)


def _pieces(blocks: Sequence[Block], figure: tuple[str, str] | None) -> Iterator[_Piece]:
    for block in flattened(blocks):
        if isinstance(block, Paragraph):
            lines = text_lines(block.text, _WIDTH) + 0.35
            yield _Piece(latex.text(block.text), lines, leads_in(block))
        elif isinstance(block, Grid):
            yield from map(_table, pieces(block, _TABLE_LINES))
        elif isinstance(block, Figure) and figure:
            picture = _no_higher(latex.shrunk(figure[0]), 0.6)
            source = f"{picture}\n\n{{\\footnotesize {latex_text(figure[1])}\\par}}"
            yield _Piece(latex.centred(source), _LINES - 1.5)


def _table(grid: Grid) -> _Piece:
    if grid.is_display:
        return _Piece(
            latex.table(grid), text_lines(grid.rows[0][0], _WIDTH * 2 // 3) + _AROUND_A_FORMULA
        )
    lines = sum(row_lines(grid)) + (1 if grid.header else 0)
    if lines <= _TABLE_LINES + 1:
        return _Piece(latex.table(grid), lines + _AROUND_A_TABLE)
    # One row of wrapped text is higher than a frame.
    fitted = _no_higher(latex.shrunk(rf"\raisebox{{\depth}}{{{latex.tabular(grid)}}}"), 0.65)
    return _Piece(latex.centred(fitted), _LINES - 1.5)


def _no_higher(content: str, share: float) -> str:
    return f"{_NO_HIGHER % (share, share)}{{%\n{content}}}"
