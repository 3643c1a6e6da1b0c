"""Printing Markdown, with mathematics as GitHub renders it."""

from typing import Any
from urllib.parse import quote

from linsep.present.algebra import Name
from linsep.present.blocks import Block, Grid, Paragraph, Text, WriteUp, joined
from linsep.present.printers.escapes import markdown_text
from linsep.present.printers.mathematics import as_latex, as_text

_ALIGN = {"l": ":--", "p": ":--", "c": ":-:", "r": "--:"}


def as_markdown(document: WriteUp, figure: tuple[str, str] | None, *, fragment: bool) -> str:
    """`figure` is the picture's address and its caption."""
    title = [] if fragment else [f"# {markdown_text(document.title)}"]
    printed = (_block(block, figure) for block in document.blocks)
    return "\n\n".join([*title, *filter(None, printed)]) + "\n"


def _block(block: Block, figure: tuple[str, str] | None) -> str:
    if isinstance(block, Paragraph):
        return _text(block.text)
    if not isinstance(block, Grid):
        caption = figure and markdown_text(figure[1])
        return f"![{caption}]({quote(figure[0])})\n\n*{caption}*" if figure else ""
    rows = [[_text(cell) for cell in row] for row in block.rows]
    if not block.header:  # a Markdown table must have one
        return "\n\n".join("> " + " ".join(row) for row in rows).replace("\n\n", "\n>\n")
    lines = [[*map(_text, block.header)], [_ALIGN[align] for align, _ in block.columns], *rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _text(text: Text) -> str:
    return joined(
        text, math=_math, strong=lambda words: f"**{markdown_text(words)}**", plain=markdown_text
    )


def _math(expression: Any) -> str:
    # Markdown undoes backslashes before the mathematics is read, so no escape would hold there.
    names = (symbol.name for symbol in expression.atoms(Name))
    if not all(name.isascii() and name.isalnum() and name[0].isalpha() for name in names):
        return markdown_text(as_text(expression))
    if expression.is_Symbol and "_" not in as_text(expression):
        return as_text(expression)  # GitHub sees no mathematics right after a sign such as ¬
    return "$" + as_latex(expression).replace("<", r"\lt").replace(">", r"\gt") + "$"
