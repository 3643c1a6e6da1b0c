"""Printing Markdown, with mathematics as GitHub renders it."""

import re
from typing import Any
from urllib.parse import quote

from linsep.present.blocks import (
    Figure,
    FormulaText,
    Heading,
    Paragraph,
    Simple,
    TableBlock,
    Text,
    WriteUp,
    flattened,
    printed_with,
)
from linsep.present.notation import is_name
from linsep.present.printers.escapes import markdown_text
from linsep.present.printers.mathematics import as_formula, as_latex

_ITALICS_THAT_MEET = re.compile(r"(?<=\w)\*\*")
_ALIGN = {"l": ":--", "p": ":--", "c": ":-:", "r": "--:"}


def as_markdown(document: WriteUp, figure: tuple[str, str] | None, *, fragment: bool) -> str:
    """`figure` is the picture's address and its caption."""
    title = [] if fragment else [f"# {markdown_text(document.title)}"]
    printed = (_block(block, figure) for block in flattened(document.blocks))
    return "\n\n".join([*title, *filter(None, printed)]) + "\n"


def _block(block: Simple, figure: tuple[str, str] | None) -> str:
    if isinstance(block, Paragraph):
        return _text(block.text)
    if isinstance(block, Heading):
        return f"## {markdown_text(block.text)}"
    if isinstance(block, Figure) and figure:
        caption = markdown_text(figure[1])
        return f"![{caption}]({quote(figure[0])})\n\n*{caption}*"
    if not isinstance(block, TableBlock):
        return ""
    rows = [[_text(cell) for cell in row] for row in block.rows]
    if not block.header:  # a Markdown table must have one
        return "\n\n".join("> " + " ".join(row) for row in rows).replace("\n\n", "\n>\n")
    lines = [[*map(_text, block.header)], [_ALIGN[align] for align, _ in block.columns], *rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _text(text: Text) -> str:
    return printed_with(
        text,
        math=_math,
        formula=_formula,
        strong=lambda words: f"**{markdown_text(words)}**",
        plain=markdown_text,
    )


def _formula(formula: FormulaText) -> str:
    def italic(name: str) -> str:
        # Next to punctuation, an asterisk may not open or close italics.
        plain = name[0].isalnum() and name[-1].isalnum()
        return f"*{markdown_text(name)}*" if plain else f"<i>{markdown_text(name)}</i>"

    printed = formula.printed(lambda signs: markdown_text(signs.replace("-", "−")), italic)
    return _ITALICS_THAT_MEET.sub("", printed)


def _math(expression: Any) -> str:
    # Markdown undoes backslashes before the mathematics is read, so no escape would hold there.
    names = (symbol.name for symbol in expression.free_symbols if is_name(symbol))
    if not all(name.isascii() and name.isalnum() and name[0].isalpha() for name in names):
        return _formula(as_formula(expression))
    return "$" + as_latex(expression).replace("<", r"\lt").replace(">", r"\gt") + "$"
