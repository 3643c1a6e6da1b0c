"""Printing a PDF through Typst. All text goes in as string literals, never as markup."""

from collections.abc import Sequence
from unicodedata import normalize

from linsep.errors import missing_package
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
from linsep.present.printers.escapes import typst_string, typst_variable
from linsep.present.printers.mathematics import as_typst
from linsep.present.printers.slides import Cell, Frame, Illustration, Piece, as_it_is, frames_of
from linsep.present.printers.text import leads_in, pieces
from linsep.present.wording import typeset_prose, visible

_PREAMBLE = """#set document(title: %s, date: none)
#set text(font: "New Computer Modern", size: 10.5pt)
#show table: it => block(breakable: false, it)
#set table(stroke: none, inset: (x: 5pt, y: 3.5pt))
#let fitted(body) = layout(page => {
  let share = page.width / measure(body).width
  if share < 1 { scale(share * 100%%, reflow: true, box(width: page.width / share, body)) }
  else { body }
})
"""
_ARTICLE = "#set page(margin: 2.2cm)\n#heading(%s)\n#v(0.6em)\n"
# The size of Beamer's slides in 16:9, so that one layout serves both.
_SLIDES = """#set page(width: 160mm, height: 90mm, margin: (x: 10mm, y: 4mm))
#set text(size: 9.5pt)
#set par(spacing: 0.8em, leading: 0.5em)
#set table(inset: (x: 5pt, y: 2.7pt))
#let accent = rgb("#3333b3")
#let within(height, body) = layout(room => {
  let whole = box(width: room.width, body)
  let share = height / measure(whole).height
  if share < 1 { align(center, scale(share * 100%, reflow: true, whole)) } else { whole }
})
#let slide(title, body) = page(grid(
  rows: (9mm, 1fr), columns: 1fr,
  fitted(box(text(size: 13pt, fill: accent, title))), align(horizon, within(73mm, body)),
))
"""
_SLIDE_LINE = 4.3  # mm
_ALIGN = {"l": "left", "p": "left", "c": "center", "r": "right"}
_LINES_PER_PAGE = 36  # tables are kept whole, so a longer one is cut


def as_pdf(document: WriteUp, figure: tuple[str, str] | None, *, slides: bool) -> bytes:
    """`figure` is an SVG file and its caption."""
    try:
        import typst
    except ImportError:
        raise missing_package("typst", "A PDF") from None
    title = typst_string(visible(typeset_prose(document.title)))
    if slides:
        frames = frames_of(document, pictured=bool(figure))
        parts = [_SLIDES, *(_slide(f, k + 1, figure) for f in frames for k in range(f.steps))]
    else:
        parts = [_ARTICLE % title, *(_block(b, figure) for b in flattened(document.blocks))]
    return typst.compile((_PREAMBLE % title + "\n\n".join(parts)).encode())


def _slide(frame: Frame, step: int, figure: tuple[str, str] | None) -> str:
    """The page for one step of a frame. What comes later keeps its room."""

    def from_step(first: int, content: str) -> str:
        return content if first <= step else f"[#hide({content})]"

    def printed(piece: Piece) -> str:
        content = piece.content
        if isinstance(content, Paragraph):
            source = f"par({_text(content.text)})"
        elif isinstance(content, Illustration):
            source = _illustration(content, *figure or ("", ""))
        else:
            steps = piece.cell_steps
            table = _table(content, lambda k, j, cell: from_step(steps[k][j] if steps else 1, cell))
            source = f"align(center, fitted({table}))"
        if piece.role == "note":
            source = f"text(size: 7pt, fill: luma(110), {source})"
        elif piece.role == "claim" and piece.opens:
            source = f'[#block(below: 0.6em, text(fill: accent, size: 11pt, "Theorem"))#{source}]'
        return f"#block(width: 100%, {from_step(piece.step, source)})"

    return f"#slide({_text(frame.title)})[{' '.join(map(printed, frame.pieces))}]"


def _illustration(shown: Illustration, svg: str, caption: str) -> str:
    height = f"{_SLIDE_LINE * (shown.lines - 2 * shown.captioned):.0f}mm"
    source = f"within({height}, {_image(svg)})"
    if shown.table:
        table = f"within({height}, fitted({_table(shown.table)}))"
        source = f"grid(columns: ({shown.share:.0%}, 1fr), align: horizon, {table}, {source})"
    if shown.captioned:
        source += f" + par(text(size: 7.5pt, {_text(caption)}))"
    return f"align(center, {source})"


def _image(svg: str) -> str:
    return f'fitted(image(bytes({typst_string(svg)}), format: "svg"))'


def _block(block: Simple, figure: tuple[str, str] | None) -> str:
    if isinstance(block, Paragraph):
        # A lead-in stays on the page of its table.
        sticky = "true" if leads_in(block) else "false"
        return f"#block(sticky: {sticky}, par({_text(block.text)}))"
    if isinstance(block, TableBlock):
        tables = map(_table, pieces(block, _LINES_PER_PAGE))
        return "\n".join(f"#align(center, fitted({table}))" for table in tables)
    if isinstance(block, Heading):
        return f"#heading(level: 2, {_text(block.text)})"
    if isinstance(block, PageBreak):
        return "#pagebreak(weak: true)"
    if not (isinstance(block, Figure) and figure):
        return ""
    caption = f"text(size: 9pt, {_text(figure[1])})"
    return f"#align(center, block(breakable: false, {_image(figure[0])} + {caption}))"


def _table(grid: TableBlock, cell: Cell = as_it_is) -> str:
    def cells(row: Sequence[Text]) -> list[str]:
        return [_text(text) for text in row]

    columns = grid.page_columns
    widths = "".join("9cm," if align == "p" else "auto," for align, _ in columns)
    aligns = "".join(f"{_ALIGN[align]}," for align, _ in columns)
    items = [f"table.vline(x: {k}, stroke: 0.5pt)" for k, (_, ruled) in enumerate(columns) if ruled]
    items += [*cells(grid.header), "table.hline(stroke: 0.5pt)"] if grid.header else []
    items += (cell(k, j, c) for k, row in enumerate(grid.rows) for j, c in enumerate(cells(row)))
    return f"table(columns: ({widths}), align: ({aligns}), {', '.join(items)})"


def _text(text: Text) -> str:
    content = printed_with(
        text,
        math=lambda expression: f"${as_typst(expression)}$",
        formula=_formula,
        strong=lambda words: f"#strong({typst_string(words)});",
        plain=lambda words: f"#{typst_string(visible(typeset_prose(words)))};",
    )
    return f"[{content}]"


def _formula(formula: FormulaText) -> str:
    def signs(text: str) -> str:
        literal = typst_string(visible(text.replace("-", "−")))
        return f'#text(font: "New Computer Modern Math", {literal});'

    def variable(name: str) -> str:
        stem = name.rstrip("₀₁₂₃₄₅₆₇₈₉")
        if len(stem) != 1 or stem == name:
            return f"${typst_variable(visible(name))}$"
        return f'${typst_variable(visible(stem))}_"{normalize("NFKC", name[1:])}"$'

    return formula.printed(signs, variable)
