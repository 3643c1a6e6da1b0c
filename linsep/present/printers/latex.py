"""Printing LaTeX that pdflatex builds."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from zlib import crc32

from linsep.present.blocks import (
    Block,
    Figure,
    Formula,
    Grid,
    Heading,
    Math,
    PageBreak,
    Paragraph,
    Proof,
    Remark,
    Text,
    Theorem,
    WriteUp,
    printed_with,
)
from linsep.present.printers.escapes import latex_signs, latex_text, latex_variable
from linsep.present.printers.mathematics import as_latex
from linsep.present.printers.pages import leads_in, pieces
from linsep.present.printers.text import as_prose, plain

PACKAGES = r"\usepackage[T1]{fontenc} \usepackage{amsmath,amssymb,amsthm,array,graphicx,tikz}"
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
_LINES_PER_PAGE = 40
_DISPLAYED = 48  # characters, past which a formula must be able to break
_WRAPPED = r">{\raggedright\arraybackslash}p{0.6\linewidth}"


def as_article(document: WriteUp, figure: tuple[str, str] | None, *, fragment: bool) -> str:
    """`figure` is a TikZ picture and its caption."""
    body = _Article(document, figure).blocks(document.blocks)
    if fragment:
        return f"% Needs: {PACKAGES}\n{_FALLBACKS}\n\n{body}\n"
    return f"{_PREAMBLE % (PACKAGES, latex_text(document.title))}\n{body}\n\\end{{document}}\n"


class _Article:
    def __init__(self, document: WriteUp, figure: tuple[str, str] | None) -> None:
        self._figure = figure
        # With the checksum, two write-ups of one title can go into one document.
        checksum = crc32(as_prose(document.blocks).encode()) % 0x10000
        words = re.findall("[a-z0-9]+", document.title.lower())[:5]
        self._stem = "-".join([*words, f"{checksum:04x}"])
        self._labelled: Counter[str] = Counter()

    def blocks(self, blocks: Sequence[Block]) -> str:
        return paragraphs(self._block(block) for block in blocks)

    def _label(self, kind: str) -> str:
        self._labelled[kind] += 1
        number = f"-{self._labelled[kind]}" if self._labelled[kind] > 1 else ""
        return rf"\label{{{kind}:{self._stem}{number}}}"

    def _block(self, block: Block) -> str:
        match block:
            case Paragraph():
                return text(block.text) + (r"\nopagebreak" if leads_in(block) else "")
            case Grid():
                return "\n\n".join(map(table, pieces(block, _LINES_PER_PAGE)))
            case Heading():
                return rf"\subsection*{{{latex_text(block.text)}}}"
            case PageBreak():
                return r"\clearpage"
            case Theorem():
                return environment("theorem", f"{self._label('thm')}\n{self.blocks(block.blocks)}")
            case Proof():
                return environment("proof", self.blocks(block.blocks))
            case Remark():
                lead = rf"\medskip\noindent\emph{{{latex_text(block.title)}.}}"
                return f"{lead}\n{self.blocks(block.blocks)}"
            case Figure():
                return self._float()

    def _float(self) -> str:
        if not self._figure:
            return ""
        picture, caption = self._figure
        lines = [r"\begin{figure}[htbp]", r"\centering", shrunk(picture)]
        lines += [rf"\caption{{{latex_text(caption)}}}", self._label("fig"), r"\end{figure}"]
        return "\n".join(lines)


def paragraphs(printed: Iterable[str]) -> str:
    # A blank line before a displayed formula would leave an empty line on the page.
    return "\n\n".join(filter(None, printed)).replace("\n\n\\[", "\n\\[")


def environment(name: str, body: str) -> str:
    return f"\\begin{{{name}}}\n{body}\n\\end{{{name}}}"


def centred(content: str) -> str:
    """Unlike LaTeX's own environment, this lets a lead-in keep it on the same page."""
    return f"\\smallskip{{\\centering\\upshape\n{content}\\par}}\\smallskip"


def shrunk(content: str) -> str:
    """No wider than the line."""
    return f"{_NO_WIDER}{{%\n{content}}}"


def table(grid: Grid) -> str:
    if grid.is_display:
        return _display(grid.rows[0][0])
    return centred(shrunk(tabular(grid)))


def _display(content: Text) -> str:
    if isinstance(content, Math) and len(plain(content)) <= _DISPLAYED:
        return rf"\[ {as_latex(content.expression)} \]"
    return centred(text(content))


def tabular(grid: Grid) -> str:
    def line(cells: Sequence[Text]) -> str:
        return " & ".join(map(text, cells)) + r" \\"

    header = [line(grid.header) + r" \hline"] if grid.header else []
    columns = "".join(
        ("|" if ruled else "") + align.replace("p", _WRAPPED) for align, ruled in grid.page_columns
    )
    opening = f"\\begin{{tabular}}{{{columns}}}"
    return "\n".join([opening, *header, *map(line, grid.rows), r"\end{tabular}"])


def text(content: Text) -> str:
    printed = printed_with(
        content,
        math=lambda expression: f"${as_latex(expression)}$",
        formula=_formula,
        strong=lambda words: f"\\textbf{{{latex_text(words)}}}",
        plain=latex_text,
    )
    return _EQUALS_BETWEEN_FORMULAS.sub(" = ", printed)


def _formula(formula: Formula) -> str:
    return f"${formula.printed(latex_signs, latex_variable) or '{}'}$"
