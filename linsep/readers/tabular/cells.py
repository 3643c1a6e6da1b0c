"""What a single cell can be."""

import re

MISSING = frozenset({"", "?", "na", "n/a", "nan", "null", "#n/a", "<na>", "nat"})
# Among numbers these mean a gap too; among words they may be a category.
MISSING_NUMBER = MISSING | {"none", "-", "--", ".", "–", "—"}
BOTH_VALUES = frozenset({"-", "x"})
DONT_CARE = BOTH_VALUES | {"?"}
ARROWS = frozenset({"->", "=>", "→", "=", ":"})  # typed between the inputs and the output

WORDS = {"true": 1, "false": 0, "yes": 1, "no": 0, "on": 1, "off": 0, "⊤": 1, "⊥": 0}
WORDS |= {"wahr": 1, "falsch": 0, "vrai": 1, "faux": 0, "verdadero": 1, "falso": 0}
BITS = {"1": 1, "0": 0, "1.0": 1, "0.0": 0}
# Letters count only in their own pair: a column of f and n holds two categories.
_SPELLINGS = [WORDS | BITS | letters for letters in ({"t": 1, "f": 0}, {"y": 1, "n": 0})]

PLAIN_NUMBER = re.compile(r"[+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?")
# Any way to write a number: grouped digits, a decimal comma, a fraction, money or a percentage.
_NUMBER_LIKE = re.compile(
    r"\(?[+\-−]?[$€£¥]?\s?[+\-−]?[.,]?[0-9][0-9.,'’\s]*(?:[eE][+-]?[0-9]+|/[0-9]+)?\s?[%$€£¥]?\)?"
)
_DATE = re.compile(r"[0-9]{1,4}\.[0-9]{1,2}\.[0-9]{2,4}")


def is_number(cell: str) -> bool:
    return bool(_NUMBER_LIKE.fullmatch(cell)) and not _DATE.fullmatch(cell)


def is_value(cell: str) -> bool:
    """Whether the cell is data on its face, and so no name or title."""
    folded = cell.casefold()
    return is_number(cell) or folded in WORDS or folded in ("t", "f", "-", "?")


def truth_values(cells: set[str]) -> dict[str, int] | None:
    """Each cell as 0 or 1, if all of them are."""
    for spelling in _SPELLINGS:
        if all(cell.casefold() in spelling for cell in cells):
            return {cell: spelling[cell.casefold()] for cell in cells}
    return None
