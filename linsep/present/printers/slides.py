"""Laying a write-up out as slides, for Beamer and Typst alike.

A deck opens with the claim, and the table beside the picture. The rest is cut into frames as Knuth
and Plass cut a paragraph into lines: by dynamic programming, at the least total cost of empty room
and bad cuts. A proof appears step by step.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Literal, NamedTuple

from linsep.present.blocks import (
    Block,
    Figure,
    Heading,
    PageBreak,
    Paragraph,
    Proof,
    Remark,
    TableBlock,
    Theorem,
    WriteUp,
    flattened,
)
from linsep.present.printers.text import grid_lines, leads_in, pieces, row_lines, text_lines

# In lines and characters of small type. A frame that turns out higher is shrunk to fit.
_LINES = 16.5
WIDE, NARROW = 88, 66  # Beamer's 16:9, and its default of 4:3
_TABLE_LINES = 12  # leaves room for the sentence that introduces it
_PICTURE_LINES = 11.5  # with its caption
_LEAST_PICTURE = 8  # a smaller one cannot be read
_AROUND_A_PARAGRAPH = 0.4
_AROUND_A_TABLE = 1.0
_NOTE_SIZE = 0.7  # of the closing remark's type
_BESIDE = 0.5  # the greatest share of the width that goes to a table beside the picture
_FIRST_STEP = 4  # lines that show at once, so that no frame starts nearly empty
_REVEALED_ROWS = 8  # a longer table appears at once
# Costs, against 1 for an empty frame.
_MIXED_IDEAS = 0.2
_CUT_IDEA = 0.15
_CUT_SENTENCE = 0.6
_OVERFULL = 0.35  # for each line too many
_MOST_OVERFULL = 2.5  # lines; shrinking by more would show

Role = Literal["text", "claim", "proof", "note"]
Cell = Callable[[int, int, str], str]  # a printed cell by its row and column, as it is to show


def as_it_is(row: int, column: int, printed: str) -> str:
    return printed


class Illustration(NamedTuple):
    """The picture, and the table that stands to its left on this share of the width."""

    table: TableBlock | None = None
    share: float = 0
    lines: float = _PICTURE_LINES
    captioned: bool = True


@dataclass(frozen=True)
class Piece:
    """What is never cut between frames."""

    content: Paragraph | TableBlock | Illustration
    role: Role
    title: str  # of its idea; empty to keep that of the deck
    opens: bool = False  # whether an idea starts here
    step: int = 1  # of its frame, from which it shows
    # For a table that is revealed, the step of each cell, row by row.
    cell_steps: Sequence[Sequence[int]] = ()


_Section = tuple[str, list[Piece]]  # under its heading


class Frame(NamedTuple):
    title: str
    pieces: list[Piece]

    @property
    def steps(self) -> int:
        cells = (step for piece in self.pieces for row in piece.cell_steps for step in row)
        return max([*(piece.step for piece in self.pieces), *cells])

    def by_role(self) -> Iterator[tuple[Role, list[Piece]]]:
        return ((role, list(run)) for role, run in groupby(self.pieces, lambda piece: piece.role))


def frames_of(document: WriteUp, *, pictured: bool, width: int = WIDE) -> list[Frame]:
    frames = []
    sections = [
        (heading, [piece for block in blocks for piece in _idea(block, pictured)])
        for heading, blocks in _sections(document)
    ]
    for heading, body in _with_task(sections, width):
        whole = _with_picture_again(_illustrated(body, document.table, width), width)
        for cut in _cut(whole, width):
            idea = cut[0].title if cut[0].role != "claim" else ""
            title = f"{heading}: {idea[0].lower()}{idea[1:]}" if idea else heading
            if idea and cut[0].opens:
                cut = _without_lead(cut)
            frames.append(Frame(title, _revealed(_filled(cut, width), width)))
    return frames


def _with_task(sections: list[_Section], width: int) -> list[_Section]:
    """A few words before the first heading, such as a sheet's task, top each section that follows.

    Alone they would leave a frame empty, and so would each exercise.
    """
    (_, task), *rest = sections
    fits = all(sum(_lines(piece, width) for piece in [*task, *body]) <= _LINES for _, body in rest)
    if rest and fits and all(isinstance(piece.content, Paragraph) for piece in task):
        return [(heading, [*task, *body]) for heading, body in rest]
    return sections


def _without_lead(body: list[Piece]) -> list[Piece]:
    """The frame's title names the idea, so its first sentence need not."""
    first, *rest = body
    words = first.content.text if isinstance(first.content, Paragraph) else ()
    if isinstance(words, tuple) and words[2:]:
        return [replace(first, content=Paragraph(words[2:])), *rest]
    return rest or body


def _sections(document: WriteUp) -> Iterator[tuple[str, list[Block]]]:
    title = document.title
    blocks: list[Block] = []
    for block in document.blocks:
        if isinstance(block, Heading | PageBreak):
            yield title, blocks
            title, blocks = block.text if isinstance(block, Heading) else title, []
        else:
            blocks.append(block)
    yield title, blocks


def _idea(block: Block, pictured: bool) -> list[Piece]:
    role: Role = "text"
    title, inside = "", list(flattened([block]))
    if isinstance(block, Theorem):
        role, inside = "claim", list(flattened(block.blocks))
    elif isinstance(block, Proof):
        role, title = "proof", "Proof"
    elif isinstance(block, Remark) and block.title == Remark.title:
        role, inside = "note", list(flattened(block.blocks))
    elif isinstance(block, Remark):
        title = block.title
    found = []
    for part in inside:
        if isinstance(part, Paragraph):
            found.append(Piece(part, role, title))
        elif isinstance(part, TableBlock):
            found += (Piece(table, role, title) for table in pieces(part, _TABLE_LINES))
        elif isinstance(part, Figure) and pictured:
            found.append(Piece(Illustration(), "text", ""))
    if found and role != "note" and not isinstance(block, Paragraph | TableBlock):
        found[0] = replace(found[0], opens=True)
    return found


def _illustrated(body: list[Piece], table: TableBlock | None, width: int) -> list[Piece]:
    """An opening claim takes the picture, and the picture takes the function's table."""
    place = next((k for k, p in enumerate(body) if isinstance(p.content, Illustration)), None)
    if place is None or body[0].role != "claim":
        return body
    rest = body[:place] + body[place + 1 :]
    end = next((k for k, piece in enumerate(rest) if k and piece.opens), len(rest))
    claim, rest = rest[:end], rest[end:]
    own = [piece.content for piece in claim if isinstance(piece.content, TableBlock)]
    if own:  # it defines the function already
        table = own[0] if own == [claim[-1].content] else None
    share = (max(map(len, grid_lines(table))) + 6) / width if table else 1
    if table and share <= _BESIDE and len(table.rows) <= _TABLE_LINES + 4:
        picture = Illustration(table, max(share, 0.3))
        claim = claim[: len(claim) - len(own)]
    else:
        picture = Illustration()
    return [*claim, Piece(picture, "text", ""), *rest]


def _with_picture_again(body: list[Piece], width: int) -> list[Piece]:
    """A short last remark would stand on an empty frame, so the picture returns under it."""
    last = max((k for k, piece in enumerate(body) if piece.opens), default=0)
    if not any(isinstance(piece.content, Illustration) for piece in body[:last]):
        return body
    if isinstance(body[last - 1].content, Illustration):  # it was on the frame before
        return body
    room = _LINES - sum(_lines(piece, width) for piece in body[last:])
    if body[last].role != "text" or room < _LEAST_PICTURE:
        return body
    end = next((k for k in range(last, len(body)) if body[k].role == "note"), len(body))
    return [*body[:end], Piece(Illustration(lines=room, captioned=False), "text", ""), *body[end:]]


def _lines(piece: Piece, width: int) -> float:
    content = piece.content
    if isinstance(content, Illustration):
        return content.lines
    if isinstance(content, TableBlock):
        if content.is_display:
            return text_lines(content.rows[0][0], width * 2 // 3) + _AROUND_A_TABLE
        return sum(row_lines(content)) + bool(content.header) + _AROUND_A_TABLE
    size = _NOTE_SIZE if piece.role == "note" else 1
    heading = piece.opens and piece.role == "claim"
    return size * text_lines(content.text, round(width / size)) + _AROUND_A_PARAGRAPH + heading


def _cut(body: list[Piece], width: int) -> list[list[Piece]]:
    heights = [_lines(piece, width) for piece in body]
    best = [(0.0, 0)]  # for the first k pieces: the least cost, and where their last frame starts
    for end in range(1, len(body) + 1):
        choices: list[tuple[float, int]] = []
        used = mixed = 0.0
        for start in reversed(range(end)):
            used += heights[start]
            if choices and used > _LINES + _MOST_OVERFULL:
                break
            fit = (1 - used / _LINES) ** 2 if used <= _LINES else _OVERFULL * (used - _LINES)
            choices.append((best[start][0] + fit + mixed + _cost_of_cut(body, start), start))
            mixed += _MIXED_IDEAS * _changes_idea(body, start)
        best.append(min(choices))
    frames, end = [], len(body)
    while end:
        frames.append(body[best[end][1] : end])
        end = best[end][1]
    return frames[::-1]


def _changes_idea(body: list[Piece], k: int) -> bool:
    """A claim is one idea with its picture, or with its proof."""
    return k > 0 and body[k].opens and body[k - 1].role != "claim"


def _cost_of_cut(body: list[Piece], k: int) -> float:
    if not k or _changes_idea(body, k):
        return 0
    before = body[k - 1].content
    parts_proof = body[k - 1].role == "claim" and body[k].role == "proof"
    # A table means little without the words that introduce it.
    introduces = isinstance(before, Paragraph) and (
        leads_in(before) or isinstance(body[k].content, TableBlock)
    )
    if parts_proof or introduces or body[k].role == "note":
        return _CUT_SENTENCE
    return _CUT_IDEA


def _filled(body: list[Piece], width: int) -> list[Piece]:
    """The picture takes the room that is left."""
    spare = _LINES - sum(_lines(piece, width) for piece in body)
    return [
        replace(piece, content=piece.content._replace(lines=piece.content.lines + max(spare, -3)))
        if isinstance(piece.content, Illustration)
        else piece
        for piece in body
    ]


def _revealed(body: Iterable[Piece], width: int) -> list[Piece]:
    """In a proof each sentence is a step, and so is each line of working."""
    shown: list[Piece] = []
    step, led_in, used = 1, True, 0.0
    for piece in body:
        content, cells = piece.content, []
        waits = piece.role == "proof" or (piece.opens and step > 1)
        if waits and not led_in and used >= _FIRST_STEP:
            step += 1
        first = step
        if piece.role == "proof" and isinstance(content, TableBlock):
            cells = _cell_steps(content, first)
            step = cells[-1][-1] if cells else step
        shown.append(replace(piece, step=first, cell_steps=cells))
        led_in = isinstance(content, Paragraph) and leads_in(content)
        used += _lines(piece, width)
    return shown


def _cell_steps(table: TableBlock, first: int) -> list[list[int]]:
    """Under a header the rows stand from the start, and only their formulas come one by one."""
    rows = table.rows
    if not 1 < len(rows) <= _REVEALED_ROWS or all(isinstance(c, str) for c in rows[0]):
        return []
    if not table.header:
        return [[first + k] * len(row) for k, row in enumerate(rows)]
    if isinstance(rows[0][-1], str):
        return []
    return [[first] * (len(row) - 1) + [first + k] for k, row in enumerate(rows, 1)]
