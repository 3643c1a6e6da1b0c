"""Finding the mark that divides the cells of a table."""

import re
from collections import Counter

from linsep.readers.tabular.cells.kinds import WORDS, is_number

SAMPLE = 200  # lines that decide how a file is cut
COMMENT = re.compile(r"\s*#(#|\s|$)")
_BITS = r"[-+01xtf?]+"
BIT_ROW = re.compile(
    rf"\s*{_BITS}([\s,]+{_BITS})*\s*\|([\s,|\-+01xtf?]+|\s*({'|'.join(WORDS)})\s*)(#.*)?",
    re.IGNORECASE,
)
_QUOTED_OR_REMARK = re.compile(
    r'(?<![^\n,;\t| ])"(?:[^"]|"")*+"|^[ \t]*#[# ].*|(?<=[-0-9]) +#.*', re.MULTILINE
)
_BAR_AS_CELL = re.compile(r"(?<=[,;\t]) *\| *(?=[,;])|(?<=[,;]) *\| *(?=\t)")
_NUMBER_WITH_COMMA = re.compile(r"[+-]?[0-9]+(,[0-9]+)?|[^,]+")


def sample_of(lines: list[str]) -> list[str]:
    filled = [line for line in lines[: 10 * SAMPLE] if line.strip()]
    plain = [line for line in filled if not COMMENT.match(line)]
    return (plain if len(plain) > 1 else filled)[:SAMPLE]


def find_delimiter(lines: list[str]) -> str:
    """A space stands for aligned text."""
    text = _QUOTED_OR_REMARK.sub(
        lambda match: "q" if match[0][0] == '"' else "", "\n".join(lines[: 10 * SAMPLE])
    )
    bare = [line.strip(" ") for line in sample_of(_BAR_AS_CELL.sub("q", text).split("\n"))]
    bare = bare if len(bare) > 1 else sample_of(lines)
    if any(line.startswith("|") for line in bare[1:]):
        return "|"
    # Titles stand at the top, so the lower half shows the table.
    lower = bare[len(bare) // 2 :]
    best, *others = [mark for mark in "|\t;," if _may_divide(mark, lower)] or [" "]
    if best == "|" and BIT_ROW.fullmatch(lower[-1]):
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
