"""Printing LaTeX that pdflatex builds."""

from collections.abc import Sequence

from linsep.present.blocks import Block, Grid, Paragraph, Text, WriteUp, joined
from linsep.present.printers.escapes import latex_text
from linsep.present.printers.mathematics import as_latex

_PACKAGES = r"\usepackage[T1]{fontenc} \usepackage{amsmath,amssymb,array,graphicx,tikz}"
_PREAMBLE = r"""\documentclass[11pt,a4paper]{article}
%s
\usepackage{lmodern}
\usepackage[margin=2.2cm]{geometry}
\setlength{\parindent}{0pt}
\setlength{\parskip}{0.6em}
\setlength{\emergencystretch}{3em}
\begin{document}
\section*{%s}
"""
_ROWS_PER_PAGE = 40
_WRAPPED = r">{\raggedright\arraybackslash}p{0.6\linewidth}"


def as_latex_source(document: WriteUp, figure: tuple[str, str] | None, *, fragment: bool) -> str:
    """`figure` is a TikZ picture and its caption."""
    body = "\n\n".join(filter(None, (_block(block, figure) for block in document.blocks)))
    if fragment:
        return f"% Needs: {_PACKAGES}\n{body}\n"
    return f"{_PREAMBLE % (_PACKAGES, latex_text(document.title))}\n{body}\n\\end{{document}}\n"


def _block(block: Block, figure: tuple[str, str] | None) -> str:
    if isinstance(block, Paragraph):
        return _text(block.text)
    if isinstance(block, Grid):
        starts = range(0, len(block.rows), _ROWS_PER_PAGE)
        return "\n".join(_centred(_tabular(block, start)) for start in starts)
    if not figure:
        return ""
    return _centred(figure[0], f"\\\\*\n{{\\small {latex_text(figure[1])}}}")


def _centred(content: str, below: str = "") -> str:
    shrunk = r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}"
    return f"\\begin{{center}}\n{shrunk}{{%\n{content}}}{below}\n\\end{{center}}"


def _tabular(grid: Grid, start: int) -> str:
    def line(cells: Sequence[Text]) -> str:
        return " & ".join(map(_text, cells)) + r" \\"

    header = [line(grid.header) + r" \hline"] if grid.header else []
    rows = map(line, grid.rows[start : start + _ROWS_PER_PAGE])
    columns = ("|" * ruled + align.replace("p", _WRAPPED) for align, ruled in grid.page_columns)
    opening = f"\\begin{{tabular}}{{{''.join(columns)}}}"
    return "\n".join([opening, *header, *rows, r"\end{tabular}"])


def _text(text: Text) -> str:
    return joined(
        text,
        math=lambda expression: f"${as_latex(expression)}$",
        strong=lambda words: f"\\textbf{{{latex_text(words)}}}",
        plain=latex_text,
    )
