"""Printing one self-contained HTML file."""

import re
from collections.abc import Sequence
from html import escape
from importlib.resources import files
from typing import Any
from unicodedata import normalize

from linsep.present.blocks import (
    Figure,
    FormulaText,
    Heading,
    PageBreak,
    Paragraph,
    Simple,
    TableBlock,
    Text,
    WriteUp,
    flattened,
    printed_with,
)
from linsep.present.printers.mathematics import INDEX_MARK, as_formula, as_mathml
from linsep.present.wording import typeset_prose, visible

_UNBROKEN = 24  # characters; MathML never wraps, so a longer formula is set as text
_UNBROKEN_CELL = 14  # a longer cell may wrap, so that a table fits a narrow screen
_AFTER_SIGN = re.compile("(?<=[+−=<>≤≥]) ")
_SUBSCRIPTED = re.compile(f"(\\w′*)(?:([₀-₉]+)|{INDEX_MARK}([A-Za-z]+))")

_PAGE = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>{title}</title>
<style>
body {{ max-width: 46rem; margin: 0 auto; padding: 1rem; font: 1.05rem/1.5 Georgia, serif; }}
h1 {{ font-size: 1.4rem; overflow-wrap: anywhere; }}
</style>
</head>
<body>
<h1>{title}</h1>
{body}</body>
</html>
"""


def as_html(document: WriteUp, figure: tuple[str, str] | None, *, fragment: bool) -> str:
    """`figure` is an SVG element and its caption."""
    style = files("linsep.present.printers").joinpath("proof.css").read_text("utf-8")
    blocks = "\n".join(
        filter(None, (_block(block, figure) for block in flattened(document.blocks)))
    )
    body = f'<div class="linsep">\n<style>\n{style}</style>\n{blocks}\n</div>\n'
    return body if fragment else _PAGE.format(title=_text(document.title), body=body)


def _block(block: Simple, figure: tuple[str, str] | None) -> str:
    if isinstance(block, Paragraph):
        return f"<p>{_text(block.text)}</p>"
    if isinstance(block, TableBlock):
        header = [f"<thead>{_row(block, block.header, 'th')}</thead>"] if block.header else []
        rows = "\n".join([*header, *(_row(block, row, "td") for row in block.rows)])
        return f'<div class="grid"><table>\n{rows}\n</table></div>'
    if isinstance(block, Heading):
        return f"<h2>{_text(block.text)}</h2>"
    if isinstance(block, PageBreak):
        return '<div class="break"></div>'
    if isinstance(block, Figure) and figure:
        return f"<figure>\n{figure[0]}<figcaption>{_text(figure[1])}</figcaption>\n</figure>"
    return ""


def _row(grid: TableBlock, cells: Sequence[Text], tag: str) -> str:
    printed = []
    for cell, (align, ruled) in zip(cells, grid.columns, strict=True):
        classes = [align, "ruled"] if ruled else [align]
        if not isinstance(cell, str) or len(cell) > _UNBROKEN_CELL or tag == "th":
            classes.append("wraps")
        printed.append(f'<{tag} class="{" ".join(classes)}">{_text(cell)}</{tag}>')
    return f"<tr>{''.join(printed)}</tr>"


def _text(text: Text) -> str:
    return printed_with(
        text,
        math=_math,
        formula=_formula,
        strong=lambda words: f"<strong>{_words(words)}</strong>",
        plain=lambda words: _words(typeset_prose(words)),
    )


def _words(text: str) -> str:
    # A notebook's MathJax would read what stands between two dollar signs, or after a backslash.
    return escape(visible(text)).replace("$", "<span>$</span>").replace("\\", "<span>\\</span>")


def _math(expression: Any) -> str:
    formula = as_formula(expression)
    return _formula(formula) if len("".join(formula.parts)) > _UNBROKEN else as_mathml(expression)


def _formula(formula: FormulaText) -> str:
    def signs(text: str) -> str:
        # A line breaks before a sign, and never between it and its term.
        return _words(_AFTER_SIGN.sub("\N{NO-BREAK SPACE}", text.replace("-", "−")))

    def variable(name: str) -> str:
        if subscripted := _SUBSCRIPTED.fullmatch(name):
            stem, digits, letters = subscripted.groups()
            return f"<i>{stem}</i><sub>{letters or normalize('NFKC', digits)}</sub>"
        return f"<i>{_words(name)}</i>"

    return f'<span class="formula">{formula.printed(signs, variable)}</span>'
