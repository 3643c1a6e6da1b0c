"""From a column of labels to the questions that it poses: one class against the others."""

from collections.abc import Callable
from typing import NamedTuple

from linsep.errors import InputError, did_you_mean, quoted
from linsep.model.numbers import number_text, parse_number
from linsep.readers.tabular.cells import PLAIN_NUMBER, truth_values
from linsep.readers.tabular.columns import Column
from linsep.readers.tabular.values import Values

MAX_CLASSES = 1_000
_TRUE_LIKE = ("positive", "pos", "+", "true", "yes", "pass", "high")
_FALSE_LIKE = ("negative", "neg", "-", "false", "no", "fail", "low")


class Target(NamedTuple):
    name: str
    code: int  # of the positive class
    classes: tuple[str, str]  # what the outputs 0 and 1 are called


def targets(column: Column, values: Values, positive: str | None, *, alone: bool) -> list[Target]:
    codes = list(dict.fromkeys(values.codes))
    binary = values.truth or (not values.words and values.scale == 1 and set(codes) <= {0, 1})
    if binary:
        codes = [0, 1]

    def word(code: int) -> str:
        return values.words[code] if values.words else number_text(values.number(code))

    if len(codes) > MAX_CLASSES and positive is None:
        raise InputError(
            f"{column.places.source}: {column.title} has {len(codes):,} different labels, and the "
            f"limit is {MAX_CLASSES:,}. If the label is another column, name it with --label."
        )
    if positive is not None:
        chosen = [_code_of(positive, codes, word, column, values, binary=binary)]
    elif len(codes) == 2:
        chosen = [max(codes, key=lambda code: (_leaning(word(code)), code))]
    elif len(codes) == 1 and word(codes[0]) == "-1":
        return [Target(column.header or "f", 1, ("-1", "1"))]
    else:
        chosen = codes
    found = []
    for code in chosen:
        others = [other for other in codes[:3] if other != code]
        name = column.header or ("f" if alone else f"column {column.number}")
        if len(codes) > 2:
            name = word(code) if alone else f"{name}={word(code)}"
        rest = word(others[0]) if len(codes) == 2 else "the rest"
        found.append(Target(name, code, (rest, word(code))))
    return found


def _leaning(word: str) -> int:
    return (word.casefold() in _TRUE_LIKE) - (word.casefold() in _FALSE_LIKE)


def _code_of(
    wanted: str,
    codes: list[int],
    word: Callable[[int], str],
    column: Column,
    values: Values,
    *,
    binary: bool,
) -> int:
    words = {word(code): code for code in codes}
    if not values.words and PLAIN_NUMBER.fullmatch(wanted):
        wanted = number_text(parse_number(wanted, "--positive"))
    if binary and (truth := truth_values({wanted})):
        return truth[wanted]
    alike = [wanted] if wanted in words else [w for w in words if w.casefold() == wanted.casefold()]
    if len(alike) != 1:
        known = ", ".join(map(quoted, list(words)[:10]))
        raise InputError(
            f"{column.places.source}: no row has the label {quoted(wanted)}."
            f"{did_you_mean(wanted, words)} The labels are {known}."
        )
    return words[alike[0]]
