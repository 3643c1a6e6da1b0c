"""Printing LaTeX that pdflatex builds: an article, or Beamer slides."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from zlib import crc32

from linsep.present.blocks import (
    Block,
    Figure,
    FormulaText,
    Heading,
    Math,
    PageBreak,
    Paragraph,
    Proof,
    Remark,
    TableBlock,
    Text,
    Theorem,
    WriteUp,
    printed_with,
)
from linsep.present.printers.escapes import latex_signs, latex_text, latex_variable
from linsep.present.printers.mathematics import as_latex
from linsep.present.printers.slides import (
    NARROW,
    WIDE,
    Cell,
    Frame,
    Illustration,
    Piece,
    as_it_is,
    frames_of,
)
from linsep.present.printers.text import as_prose, leads_in, pieces, plain

_PACKAGES = r"\usepackage[T1]{fontenc} \usepackage{amsmath,amssymb,amsthm,array,graphicx,tikz}"
_PREAMBLE = r"""\documentclass[11pt,a4paper]{article}
%s
\usepackage{lmodern}
\usepackage[margin=2.2cm]{geometry}
\newtheorem{theorem}{Theorem}
\setlength{\parindent}{0pt}
\setlength{\parskip}{0.6em}
\setlength{\emergencystretch}{3em}
\begin{document}
\section*{\raggedright %s}
"""
# A fragment uses the environments of the document that it lands in, where that has them.
_FALLBACKS = (
    r"\ifcsname theorem\endcsname\else\newtheorem{theorem}{Theorem}\fi"
    "\n"
    r"\ifcsname proof\endcsname\else"
    r"\newenvironment{proof}{\par\noindent\emph{Proof.}}{\hfill$\square$\par}\fi"
)
_NO_WIDER = r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}"
_EQUALS_BETWEEN_FORMULAS = re.compile(r"(?<!\\)\$ = \$")
_LINES_PER_PAGE = 40  # a tabular cannot break over pages, so a longer table is cut
_DISPLAYED = 48  # characters, past which a formula must be able to break
_WRAPPED = r">{\raggedright\arraybackslash}p{0.6\linewidth}"

_BEAMER_PREAMBLE = r"""\documentclass[aspectratio=169]{beamer}
%s
\usepackage{lmodern}
\usefonttheme[onlymath]{serif}
\setbeamertemplate{navigation symbols}{}
\setlength{\emergencystretch}{3em}
\begin{document}
"""
_BODY = 0.82  # the share of a slide's height that is left under its title
_LINE = 0.048  # that of a line of small type
_NO_HIGHER = (
    r"\resizebox*{!}{\ifdim\totalheight>%.2f\textheight %.2f\textheight\else\totalheight\fi}"
)


def as_article(document: WriteUp, figure: tuple[str, str] | None, *, fragment: bool) -> str:
    """`figure` is a TikZ picture and its caption."""
    body = _Article(document, figure).blocks(document.blocks)
    if fragment:
        return f"% Needs: {_PACKAGES}\n{_FALLBACKS}\n\n{body}\n"
    return f"{_PREAMBLE % (_PACKAGES, latex_text(document.title))}\n{body}\n\\end{{document}}\n"


class _Article:
    def __init__(self, document: WriteUp, figure: tuple[str, str] | None) -> None:
        self._figure = figure
        # With the checksum, two write-ups of one title can go into one document.
        checksum = crc32(as_prose(document.blocks).encode()) % 0x10000
        words = re.findall("[a-z0-9]+", document.title.lower())[:5]
        self._stem = "-".join([*words, f"{checksum:04x}"])
        self._labelled: Counter[str] = Counter()

    def blocks(self, blocks: Sequence[Block]) -> str:
        return _paragraphs(self._block(block) for block in blocks)

    def _label(self, kind: str) -> str:
        self._labelled[kind] += 1
        number = f"-{self._labelled[kind]}" if self._labelled[kind] > 1 else ""
        return rf"\label{{{kind}:{self._stem}{number}}}"

    def _block(self, block: Block) -> str:
        match block:
            case Paragraph():
                return _text(block.text) + (r"\nopagebreak" if leads_in(block) else "")
            case TableBlock():
                return "\n\n".join(map(_table, pieces(block, _LINES_PER_PAGE)))
            case Heading():
                return rf"\subsection*{{{latex_text(block.text)}}}"
            case PageBreak():
                return r"\clearpage"
            case Theorem():
                return _environment("theorem", f"{self._label('thm')}\n{self.blocks(block.blocks)}")
            case Proof():
                return _environment("proof", self.blocks(block.blocks))
            case Remark():
                lead = rf"\medskip\noindent\emph{{{latex_text(block.title)}.}}"
                return f"{lead}\n{self.blocks(block.blocks)}"
            case Figure():
                return self._float()

    def _float(self) -> str:
        if not self._figure:
            return ""
        picture, caption = self._figure
        lines = [r"\begin{figure}[htbp]", r"\centering", _shrunk(picture)]
        lines += [rf"\caption{{{latex_text(caption)}}}", self._label("fig"), r"\end{figure}"]
        return "\n".join(lines)


def _paragraphs(printed: Iterable[str]) -> str:
    # A blank line before a displayed formula would leave an empty line on the page.
    return "\n\n".join(filter(None, printed)).replace("\n\n\\[", "\n\\[")


def _environment(name: str, body: str) -> str:
    return f"\\begin{{{name}}}\n{body}\n\\end{{{name}}}"


def _centred(content: str) -> str:
    """Unlike LaTeX's own environment, this lets a lead-in keep it on the same page."""
    return f"\\smallskip{{\\centering\\upshape\n{content}\\par}}\\smallskip"


def _shrunk(content: str) -> str:
    """No wider than the line."""
    return f"{_NO_WIDER}{{%\n{content}}}"


def _table(grid: TableBlock) -> str:
    if grid.is_display:
        return _display(grid.rows[0][0])
    return _centred(_shrunk(_tabular(grid)))


def _display(content: Text) -> str:
    if isinstance(content, Math) and len(plain(content)) <= _DISPLAYED:
        return rf"\[ {as_latex(content.expression)} \]"
    return _centred(_text(content))


def _tabular(grid: TableBlock, cell: Cell = as_it_is) -> str:
    def line(cells: Iterable[str]) -> str:
        return " & ".join(cells) + r" \\"

    header = [line(map(_text, grid.header)) + r" \hline"] if grid.header else []
    rows = (
        line(cell(k, j, _text(text)) for j, text in enumerate(row))
        for k, row in enumerate(grid.rows)
    )
    columns = "".join(
        ("|" if ruled else "") + align.replace("p", _WRAPPED) for align, ruled in grid.page_columns
    )
    opening = f"\\begin{{tabular}}{{{columns}}}"
    return "\n".join([opening, *header, *rows, r"\end{tabular}"])


def _text(content: Text) -> str:
    printed = printed_with(
        content,
        math=lambda expression: f"${as_latex(expression)}$",
        formula=_formula,
        strong=lambda words: f"\\textbf{{{latex_text(words)}}}",
        plain=latex_text,
    )
    return _EQUALS_BETWEEN_FORMULAS.sub(" = ", printed)


def _formula(formula: FormulaText) -> str:
    return f"${formula.printed(latex_signs, latex_variable) or '{}'}$"


def as_slides(document: WriteUp, figure: tuple[str, str] | None, *, fragment: bool) -> str:
    """`figure` is a TikZ picture and its caption. A fragment must also fit a deck in 4:3."""
    frames = frames_of(document, pictured=bool(figure), width=NARROW if fragment else WIDE)
    body = "\n\n".join(_frame(frame, figure or ("", "")) for frame in frames)
    if fragment:
        return f"% Needs: \\documentclass{{beamer}} {_PACKAGES}\n{body}\n"
    return f"{_BEAMER_PREAMBLE % _PACKAGES}\n{body}\n\\end{{document}}\n"


def _frame(frame: Frame, figure: tuple[str, str]) -> str:
    parts = []
    for role, run in frame.by_role():
        body = _paragraphs(_piece(piece, run[0].step, figure) for piece in run)
        if role == "claim" and run[0].opens:
            body = _environment("theorem", f"\\upshape {body}")
        elif role == "note":
            body = f"{{\\scriptsize\\color{{gray}}{body}\\par}}"
        parts.append(_from_step(run[0].step, 1, f"{body}\n"))
    # The layout only estimates heights, and a theme may leave less room.
    page = _minipage("", f"\\small\\setlength{{\\parskip}}{{0.4em}}\n{_paragraphs(parts)}")
    title = latex_text(frame.title)
    return f"\\begin{{frame}}{{{title}}}\n\\centering{_no_higher(page, _BODY)}\n\\end{{frame}}"


def _from_step(step: int, shown: int, content: str) -> str:
    """`shown` is the step from which its surroundings show."""
    return f"\\uncover<{step}->{{{content}}}" if step > shown else content


def _piece(piece: Piece, shown: int, figure: tuple[str, str]) -> str:
    content = piece.content
    if isinstance(content, Paragraph):
        source = _text(content.text)
    elif isinstance(content, Illustration):
        source = _illustration(content, *figure)
    elif piece.cell_steps:

        def cell(row: int, column: int, text: str) -> str:
            return _from_step(piece.cell_steps[row][column], piece.step, text)

        source = _centred(_shrunk(_tabular(content, cell)))
    else:
        source = _table(content)
    return _from_step(piece.step, shown, source)


def _illustration(shown: Illustration, picture: str, caption: str) -> str:
    height = _LINE * shown.lines
    source = _no_higher(_shrunk(picture), height - _LINE * 2 * shown.captioned)
    if shown.table:
        table = _no_higher(_shrunk(_tabular(shown.table)), height - _LINE * 2)
        halves = ((shown.share, table), (0.98 - shown.share, source))
        source = "".join(_minipage(f"{share:.2f}", f"\\centering{part}") for share, part in halves)
    if shown.captioned:
        source += f"\n\n{{\\scriptsize {latex_text(caption)}\\par}}"
    return _centred(source)


def _minipage(share: str, content: str) -> str:
    return f"\\begin{{minipage}}{{{share}\\linewidth}}\\raggedright\n{content}\n\\end{{minipage}}"


def _no_higher(content: str, share: float) -> str:
    """Than this share of the slide."""
    return f"{_NO_HIGHER % (share, share)}{{%\n{content}}}"
