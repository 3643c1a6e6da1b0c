"""Printing a PDF through Typst. All text goes in as string literals, never as markup."""

from collections.abc import Sequence

from linsep.errors import missing_package
from linsep.present.blocks import Block, Grid, Paragraph, Text, WriteUp, joined
from linsep.present.printers.escapes import typst_string
from linsep.present.printers.mathematics import as_typst
from linsep.present.wording import visible

_PREAMBLE = """#set document(title: %s, date: none)
#set page(margin: 2.2cm)
#set text(font: "New Computer Modern", size: 10.5pt)
#show table: it => block(breakable: it.children.len() > 60, it)
#set table(stroke: none, inset: (x: 5pt, y: 3.5pt))
#let fitted(body) = layout(page => {
  let share = page.width / measure(body).width
  if share < 1 { scale(share * 100%%, reflow: true, box(width: page.width / share, body)) }
  else { body }
})
#heading(%s)
#v(0.6em)
"""
_ALIGN = {"l": "left", "p": "left", "c": "center", "r": "right"}
_ROWS_PER_PAGE = 36


def as_pdf(document: WriteUp, figure: tuple[str, str] | None) -> bytes:
    """`figure` is an SVG file and its caption."""
    try:
        import typst
    except ImportError:
        raise missing_package("typst", "A PDF") from None
    title = typst_string(visible(document.title))
    body = "\n\n".join(_block(block, figure) for block in document.blocks)
    return typst.compile((_PREAMBLE % (title, title) + body).encode())


def _block(block: Block, figure: tuple[str, str] | None) -> str:
    if isinstance(block, Paragraph):
        return f"#par({_text(block.text)})"
    if isinstance(block, Grid):
        starts = range(0, len(block.rows), _ROWS_PER_PAGE)
        return "\n".join(f"#align(center, fitted({_table(block, start)}))" for start in starts)
    if not figure:
        return ""
    image = f'fitted(image(bytes({typst_string(figure[0])}), format: "svg"))'
    caption = f"text(size: 9pt, {_text(figure[1])})"
    return f"#align(center, block(breakable: false, {image} + {caption}))"


def _table(grid: Grid, start: int) -> str:
    def cells(row: Sequence[Text]) -> list[str]:
        return [_text(cell) for cell in row]

    columns = grid.page_columns
    widths = "".join("9cm," if align == "p" else "auto," for align, _ in columns)
    aligns = "".join(f"{_ALIGN[align]}," for align, _ in columns)
    items = [f"table.vline(x: {k}, stroke: 0.5pt)" for k, (_, ruled) in enumerate(columns) if ruled]
    items += [*cells(grid.header), "table.hline(stroke: 0.5pt)"] if grid.header else []
    items += (cell for row in grid.rows[start : start + _ROWS_PER_PAGE] for cell in cells(row))
    return f"table(columns: ({widths}), align: ({aligns}), {', '.join(items)})"


def _text(text: Text) -> str:
    content = joined(
        text,
        math=lambda expression: f"${as_typst(expression)}$",
        strong=lambda words: f"#strong({typst_string(words)});",
        plain=lambda words: f"#{typst_string(visible(words))};",
    )
    return f"[{content}]"
