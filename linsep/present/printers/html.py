"""Printing one self-contained HTML file."""

from collections.abc import Sequence
from html import escape
from importlib.resources import files

from linsep.present.blocks import Block, Grid, Paragraph, Text, WriteUp, joined
from linsep.present.printers.mathematics import as_mathml
from linsep.present.wording import visible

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
    blocks = "\n".join(filter(None, (_block(block, figure) for block in document.blocks)))
    body = f'<div class="linsep">\n<style>\n{style}</style>\n{blocks}\n</div>\n'
    return body if fragment else _PAGE.format(title=_text(document.title), body=body)


def _block(block: Block, figure: tuple[str, str] | None) -> str:
    if isinstance(block, Paragraph):
        return f"<p>{_text(block.text)}</p>"
    if isinstance(block, Grid):
        header = [f"<thead>{_row(block, block.header, 'th')}</thead>"] if block.header else []
        rows = "\n".join([*header, *(_row(block, row, "td") for row in block.rows)])
        return f'<div class="grid"><table>\n{rows}\n</table></div>'
    if not figure:
        return ""
    return f"<figure>\n{figure[0]}<figcaption>{_text(figure[1])}</figcaption>\n</figure>"


def _row(grid: Grid, cells: Sequence[Text], tag: str) -> str:
    printed = (
        f'<{tag} class="{align}{" ruled" * ruled}">{_text(cell)}</{tag}>'
        for cell, (align, ruled) in zip(cells, grid.columns, strict=True)
    )
    return f"<tr>{''.join(printed)}</tr>"


def _text(text: Text) -> str:
    return joined(
        text,
        math=as_mathml,
        strong=lambda words: f"<strong>{escape(words)}</strong>",
        # A notebook's MathJax would read what stands between two dollar signs.
        plain=lambda words: escape(visible(words)).replace("$", "<span>$</span>"),
    )
