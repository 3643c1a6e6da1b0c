"""Cutting the text of a table into rows of cells, at the delimiter that its lines show."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from linsep.errors import Ambiguous, InputError, quoted
from linsep.model.numbers import counted
from linsep.readers.literals import MATRIX
from linsep.readers.tabular.columns import (
    ARROWS,
    WORDS,
    Column,
    Places,
    check_size,
    is_number,
    is_value,
)
from linsep.readers.tabular.quantities import is_measure
from linsep.runtime.limits import MAX_CELLS, MAX_COLUMNS, MAX_ROWS

SAMPLE = 200  # lines that decide how a file is cut
COMMENT = re.compile(r"\s*#(#|\s|$)")
_BITS = r"[-+01xtf?]+"
_BIT_ROW = re.compile(
    rf"\s*{_BITS}([\s,]+{_BITS})*\s*\|([\s,|\-+01xtf?]+|\s*({'|'.join(WORDS)})\s*)(#.*)?",
    re.IGNORECASE,
)
_QUOTED_OR_REMARK = re.compile(
    r'(?<![^\n,;\t| ])"(?:[^"]|"")*+"|^[ \t]*#[# ].*|(?<=[-0-9]) +#.*', re.MULTILINE
)
_BAR_AS_CELL = re.compile(r"(?<=[,;\t]) *\| *(?=[,;])|(?<=[,;]) *\| *(?=\t)")
_NUMBER_WITH_COMMA = re.compile(r"[+-]?[0-9]+(,[0-9]+)?|[^,]+")
BUS = re.compile(r"(.+)\[([0-9]{1,4})(?:\.\.|:)([0-9]{1,4})\]")
_RULE = re.compile(
    r"(?=[-~=_─━┼╋┌┐└┘├┤┬┴+:|\s]++\Z).*(~~~|===|___|───|[-:]-[-:]).*|```.*|\|( *-- *\|)+"
)
_PREFACE = re.compile(r"(?:%.*\n\s*?){2,}")  # MATLAB's comments. One such line could be a header
_WORD = re.compile(r"[^\s,|]+")
_MARKUP = re.compile(r'[*_`$"\\]')
_MATRIX = re.compile(MATRIX)
_MATRIX_TOKEN = re.compile(r"""'[^'\n]*'|"[^"\n]*"|[#%].*|[\[\](){};\n]|[^\s,\[\](){};%]+""")
_ENCLOSED = re.compile(r'\s*(?:\|([^|]*)\||\[([^\[\]]*)\]|\(([^()]*)\)|"([^"]*)"(?![,;]))[,;]?\s*')
_MATRIX_END = re.compile(r"(,\s*(dtype=)?[^()]*)?\)?(?:[\s;]|[#%].*)*+")


class GridRow(NamedTuple):
    line: int
    cells: Sequence[str]
    quoted: bool = False  # its first cell stood in quotes, so a # there starts no comment


class Grid(NamedTuple):
    rows: list[GridRow]
    source: str
    delimiter: str  # a space for aligned text, nothing for a workbook
    notes: tuple[str, ...] = ()
    stated: Sequence[Sequence[bool]] = ()  # in a workbook, which cells are not text, row by row

    @property
    def line_word(self) -> str:
        return "line" if self.delimiter else "row"

    def fault(self, line: int, problem: str, *choices: dict[str, object]) -> InputError:
        message = f"{self.source}{':' if self.delimiter else ', row '}{line}: {problem}"
        return Ambiguous(message, choices) if choices else InputError(message)

    def width_fault(self, line: int, count: int, others: str) -> InputError:
        problem = f"this row has {counted(count, 'cell')}, but {others}."
        return self.fault(line, f"{problem} Is a cell or a separator missing or extra?")

    def columns(self, names: Sequence[str], body: list[GridRow], width: int) -> list[Column]:
        """The columns of these rows, which are cut or filled out to the width."""

        def fitted(cells: Sequence[str]) -> Sequence[str]:
            return [*cells, *[""] * width][:width]

        places = Places(self.source, [row.line for row in body], self.line_word, headers=set(names))
        rows = (cells if len(cells) == width else fitted(cells) for _, cells, _ in body)
        marks = (self.stated[line - 1][:width] for line in places.lines) if self.stated else ()
        flat, stated = tuple(chain.from_iterable(rows)), tuple(chain.from_iterable(marks))
        return [
            Column(k + 1, name, flat[k::width], places, stated=stated[k::width])
            for k, name in enumerate(fitted(names))
        ]


def within_limits(rows: Iterable[GridRow], source: str) -> list[GridRow]:
    """The rows that hold something."""
    kept, cells = [], 0
    for row in rows:
        if any(row.cells):
            kept.append(row)
            cells += len(row.cells)
            if cells > MAX_CELLS or len(kept) > MAX_ROWS or len(row.cells) > MAX_COLUMNS:
                check_size(len(kept) - 1, len(row.cells), cells, source)
    return kept


def cut_into_cells(text: str, source: str) -> Grid:
    """The rows of cells, comments included, since only the table's shape tells those from rows."""
    check_size(text.count("\n") // 2, 0, 0, source)
    if start := _MATRIX.match(text):
        return Grid(within_limits(_matrix(text, start.end(), source), source), source, ",")
    notes: tuple[str, ...] = ()
    if preface := _PREFACE.match(text):
        height = preface[0].count("\n")
        text = "\n" * height + text[preface.end() :]
        notes = (f"Skipped lines 1 to {height}, which are comments behind %.",)
    lines = ["" if _RULE.fullmatch(line) else line for line in text.replace("│", "|").split("\n")]
    lines = _arrows_as_bars(_unenclosed(lines))
    delimiter = _find_delimiter(lines)
    if delimiter == "|":
        rows = _barred(lines, markdown=bool(re.search(r"(?m)^ *\| *:?--+:? *\|", text[:10_000])))
    elif delimiter == " ":
        rows = _aligned(lines, source)
    else:
        rows = _delimited(lines, delimiter, source)
    return Grid(within_limits(rows, source), source, delimiter, notes)


def _matrix(text: str, start: int, source: str) -> Iterator[GridRow]:
    """Rows in brackets: `[[0, 1, 1], [1, 1, 0]]`, `[((0, 1), 1), …]` or `[0 1 1; 1 1 0]`."""
    line, depth, last = text.count("\n", 0, start) + 1, 0, ""
    cells: list[str] = []
    for match in _MATRIX_TOKEN.finditer(text, start):
        token = match[0]
        if token in "[({":
            depth += 1
        elif token in "])};\n":
            depth -= token in "])}"
            if depth <= 0 and last != "...":
                yield GridRow(line, tuple(cells))
                cells = []
        elif token == "..." and (depth or not cells or not text.startswith("\n", match.end())):
            raise InputError(f"{source}:{line}: '...' stands for cells that were not printed.")
        elif not token.startswith(("#", "%", "...")):
            cells.append(token.strip("'\""))
        if depth < 0:
            if _MATRIX_END.fullmatch(text, match.end()):
                return
            rest = quoted(text[match.end() :].lstrip("; \n"))
            raise InputError(f"{source}:{line}: {rest} follows the rows. Give one matrix alone.")
        line, last = line + (token == "\n"), token
    raise InputError(f"{source}:{line}: the brackets of this list of rows do not match.")


def _unenclosed(lines: list[str]) -> list[str]:
    """Without the bars, brackets or quotes around each line, as in `| 0 1 1 |` or `(0, 1, 1),`."""
    sample = _sample_of(lines)
    if 2 * sum(map(bool, map(_ENCLOSED.fullmatch, sample))) <= len(sample):
        return lines
    return [m.expand(r"\1\2\3\4") if (m := _ENCLOSED.fullmatch(line)) else line for line in lines]


def _arrows_as_bars(lines: list[str]) -> list[str]:
    """Makes a bar of the mark in `01: 1` or `0,1->1`, which would turn bits into a category."""
    sample = _sample_of(lines)
    lower = sample[len(sample) // 2 :]
    for arrow in ARROWS:
        barred = [line.replace(arrow, "|", 1) for line in lower if arrow in line]
        rows = list(filter(_BIT_ROW.fullmatch, barred))
        if 2 * len(rows) > len(lower):
            width = len(_words(rows[0]))
            # A title may hold the mark too.
            pairs = ((line, line.replace(arrow, "|", 1)) for line in lines)
            return [new if len(_words(new)) == width else old for old, new in pairs]
    return lines


def _words(line: str) -> list[str]:
    return _WORD.findall(line.partition("#")[0])


def _sample_of(lines: list[str]) -> list[str]:
    filled = [line for line in lines[: 10 * SAMPLE] if line.strip()]
    plain = [line for line in filled if not COMMENT.match(line)]
    return (plain if len(plain) > 1 else filled)[:SAMPLE]


def _find_delimiter(lines: list[str]) -> str:
    """The mark that cuts most lines into equally many cells, or a space for aligned text."""
    text = _QUOTED_OR_REMARK.sub(
        lambda match: "q" if match[0][0] == '"' else "", "\n".join(lines[: 10 * SAMPLE])
    )
    bare = [line.strip(" ") for line in _sample_of(_BAR_AS_CELL.sub("q", text).split("\n"))]
    bare = bare if len(bare) > 1 else _sample_of(lines)
    if any(line.startswith("|") for line in bare[1:]):
        return "|"
    # Titles stand at the top, so the lower half shows the table.
    lower = bare[len(bare) // 2 :]
    best, *others = [mark for mark in "|\t;," if _may_divide(mark, lower)] or [" "]
    if best == "|" and _BIT_ROW.fullmatch(lower[-1]):
        return best
    for mark in others:
        (lines_cut, count), (best_lines_cut, best_count) = _fit(mark, bare), _fit(best, bare)
        finer = lines_cut == best_lines_cut and count > best_count and best != "\t"
        if (lines_cut > best_lines_cut or finer) and not _inside_numbers(mark, best, lower):
            best = mark
    return best


def _may_divide(mark: str, lines: list[str]) -> bool:
    holding = [line for line in lines if mark in line]
    if not holding or 2 * len(holding) < len(lines):
        return False
    if mark == "\t":
        return not _tabs_only_align(lines)
    return mark != "," or not all(map(_has_decimal_commas, holding))


def _fit(mark: str, lines: list[str]) -> tuple[int, int]:
    """How many lines hold the mark equally often, and how often that is."""
    counts = Counter(line.rstrip(mark).count(mark) for line in lines if mark in line)
    count, frequency = counts.most_common(1)[0]
    return frequency, count


def _inside_numbers(mark: str, delimiter: str, lines: list[str]) -> bool:
    cells = (cell.strip() for line in lines for cell in line.split(delimiter))
    holding = [cell for cell in cells if mark in cell]
    grouped = re.compile(r"[^,]*(,[0-9]{3})*(,[0-9][^,]*)?")
    return all(is_number(cell.partition(" ")[0]) and grouped.fullmatch(cell) for cell in holding)


def _tabs_only_align(lines: list[str]) -> bool:
    if all(re.search(r"[,;]\t", line) for line in lines):
        return True
    by_tab = Counter(len(line.split("\t")) for line in lines)
    by_space = Counter(len(line.split()) for line in lines)
    doubled = all("\t\t" in line.strip() for line in lines)
    regular = doubled and all(len(set(re.findall("\t+", line.strip()))) == 1 for line in lines)
    spaced = all(re.search(r"(^|\t)[-0-9.]+ +[-0-9.]+", line) for line in lines)
    return len(by_space) == 1 and (len(by_tab) > 1 or regular or spaced)


def _has_decimal_commas(line: str) -> bool:
    """As in `1,5  2,25  yes`, where spaces divide the cells."""
    words = line.split()
    numbers = sum(word[-1].isdigit() for word in words)
    return numbers > 1 and all(map(_NUMBER_WITH_COMMA.fullmatch, words))


def _delimited(lines: list[str], delimiter: str, source: str) -> Iterator[GridRow]:
    """Cells as RFC 4180 has them. A line break inside quotes becomes a space."""
    # A quoted cell opens at the start of a cell, and inside it a quotation mark is doubled.
    cell = rf' *+(?:"(?:[^"]|"")*+"[^"{delimiter}]*+|(?!")[^{delimiter}]*+){delimiter}'
    left_open = re.compile(rf'(?:{cell})*+ *+"(?:[^"]|"")*+')
    closing = re.compile(rf'(?:[^"]|"")*+"(?: *$| *{delimiter})')
    numbered = enumerate(lines, 1)
    for line, text in numbered:
        if '"' not in text or COMMENT.match(text):
            # The garbage collector soon skips a tuple of text, but would rescan each list.
            yield GridRow(line, tuple(map(str.strip, text.split(delimiter))))
            continue
        parts, is_open = [text], left_open.fullmatch(text)
        while is_open:
            _, more = next(numbered, (0, None))
            if more is None or ('"' in more.replace('""', "") and not closing.match(more)):
                raise InputError(f"{source}:{line}: a quotation mark is never closed.")
            parts.append(more)
            is_open = left_open.fullmatch(f'"{more}')
        try:
            cells = next(csv.reader([" ".join(parts)], delimiter=delimiter, skipinitialspace=True))
        except csv.Error as error:
            raise InputError(f"{source}:{line}: this line cannot be cut: {error}.") from None
        yield GridRow(line, tuple(map(str.strip, cells)), quoted=text.startswith('"'))


def _aligned(lines: list[str], source: str) -> Iterator[GridRow]:
    rows = list(_delimited([" ".join(line.split()) for line in lines], " ", source))
    # What follows a lone # is a remark.
    rows = [GridRow(k, c[: c.index("#", 1)] if "#" in c[1:] else c, q) for k, c, q in rows]
    width = usual_width(rows)
    for line, cells, is_quoted in rows:
        # Where cells hold single spaces, wider gaps divide them.
        wide = re.split(r"\s{2,}|\t", lines[line - 1].strip()) if len(cells) > width else cells
        fits = len(wide) in (width, max(2, width - 1)) and not any(c[:1] == "#" for c in cells)
        yield GridRow(line, wide if fits else cells, is_quoted)


def _barred(lines: list[str], *, markdown: bool) -> Iterator[GridRow]:
    """Bars divide the cells; or one stands before the outputs, and becomes an empty column."""
    if any(line.lstrip().startswith("|") for line in _sample_of(lines)[1:]):
        lines = [line.strip().removeprefix("|") for line in lines]
    sample = _sample_of(lines)
    body = [line.rstrip("| ") for line in sample if "|" in line] or sample or [""]
    grouped = _bar_marks_outputs(body, markdown=markdown)
    shape = [len(_WORD.findall(part)) for part in body[-1].partition("#")[0].split("|")]
    for line, text in enumerate(lines, 1):
        if not grouped:
            cells = [cell.strip() for cell in re.split(r"(?<!\\)\|", text)]
        elif "|" in (text := re.sub(r"(?<=[^\s#])\s*#.*", "", text)):
            inputs, *outputs = text.split("|")
            cells = [*_WORD.findall(inputs), ""]
            for k, part in enumerate(outputs, 1):
                words = _WORD.findall(part)
                phrase = shape[k : k + 1] == [1] and not all(map(is_value, words))
                cells += [part.strip()] if phrase else words
        elif len(cells := _WORD.findall(text)) != shape[0] or any(map(is_value, cells)):
            cells = [text.strip()]  # no header of the inputs alone
        yield GridRow(line, list(map(_without_markup, cells)) if _MARKUP.search(text) else cells)


def _bar_marks_outputs(lines: list[str], *, markdown: bool) -> bool:
    """Whether spaces divide what stands before the first bar, so that it holds several cells."""
    before, bars = lines[-1].partition("|")[0].strip(), lines[-1].partition("#")[0].count("|")
    if _BIT_ROW.fullmatch(lines[-1]):
        return (bars == 1 and not markdown) or len(_WORD.findall(before)) > 1
    if not markdown and any(map(BUS.fullmatch, lines[0].split())):
        return True
    first, *rows = (line.partition("|")[0].split() for line in lines)
    alike = [words for words in rows if len(words) == len(first)]
    if bars != 1 or len(first) < 2 or 2 * len(alike) <= len(rows):
        return False
    # Unlike the words of a name or a sentence, those of a category recur.
    return not is_measure(before) and all(
        all(map(is_value, cells)) or (len(set(cells)) < len(cells) and not markdown)
        for cells in zip(*alike, strict=True)
    )


def _without_markup(cell: str) -> str:
    match = re.fullmatch(r'(\*\*|__|[*`$"])(.+)\1', cell)
    return (match[2] if match else cell).replace("\\|", "|")


def filled_width(cells: Sequence[str]) -> int:
    width = len(cells)
    while width and not cells[width - 1]:
        width -= 1
    return width


def is_behind_hash(row: GridRow) -> bool:
    return row.cells[0].startswith("#") and not row.quoted


def usual_width(rows: list[GridRow]) -> int:
    """The commonest width above one. In a tie the lower rows count, as titles stand on top."""
    sample = rows[: 10 * SAMPLE]
    plain = [row for row in sample if not is_behind_hash(row) and filled_width(row.cells) > 1]
    widths = Counter(filled_width(row.cells) for row in reversed(plain or sample))
    return next((width for width, _ in widths.most_common() if width > 1), 1)
