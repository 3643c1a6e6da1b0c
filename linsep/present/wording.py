"""Names, numbers and sums as plain text, for reports and pictures alike."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from decimal import Context, Decimal
from functools import lru_cache

from linsep.model.functions import Function
from linsep.model.numbers import Number, number_text

SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
FIRES = {"ge": "≥", "gt": ">"}
FIRES_IN_WORDS = {"ge": "0 or more", "gt": "above 0"}

_UNPRINTABLE = {"Cc", "Cf", "Cs", "Cn", "Zl", "Zp"}
_WORD = re.compile(r"[^\W\d][\w.\[\]]*")
_DEFAULT_INPUT = re.compile("x[0-9]+")


def visible(text: str) -> str:
    """The text with control characters spelled out, so that none can act on a terminal or page."""
    if text.isprintable():
        return text
    return "".join(ascii(c)[1:-1] if unicodedata.category(c) in _UNPRINTABLE else c for c in text)


@lru_cache(1024)
def in_a_sum(name: str) -> str:
    """A name that could be taken for mathematics goes in quotes."""
    return name if _WORD.fullmatch(name) else f"“{visible(name)}”"


def has_default_names(function: Function) -> bool:
    return all(map(_DEFAULT_INPUT.fullmatch, function.inputs))


def typeset_names(function: Function) -> list[str]:
    """x1, x2 and so on get subscripts. The user's own names stay as they are."""
    if has_default_names(function):
        return [name.translate(SUBSCRIPTS) for name in function.inputs]
    return list(function.inputs)


def free_stem(function: Function, choices: str) -> str:
    """The first of these letters that no input's name looks like."""
    stems = {re.sub(r"[_0-9₀-₉]*\Z", "", name[:40]) for name in function.inputs}
    stem = next((stem for stem in choices if stem not in stems), choices[0])
    while stem in stems:
        stem += "′"
    return stem


def hidden_stem(function: Function) -> str:
    """The letter for hidden units, the same in a report, a write-up and its diagram."""
    return free_stem(function, "huη")


def class_words(function: Function) -> tuple[str, str]:
    """What to call the false rows and the true rows."""
    classes = function.origin.classes
    return classes if classes and classes != ("0", "1") else ("false", "true")


def true_output(function: Function) -> str:
    """What a unit that fires is said to output."""
    word = class_words(function)[1]
    return "1" if word == "true" else word


def class_names(function: Function) -> tuple[str, str]:
    """The same within a sentence: "class setosa", but "the rest"."""
    false, true = (w if w == "the rest" else f"class {w}" for w in class_words(function))
    return false, true


def rounded(value: Number, digits: int = 6) -> str:
    """The number itself where that is short, and otherwise its leading digits after ≈."""
    exact = number_text(value)
    if len(exact) <= (digits if "/" in exact else 2 * digits):
        return exact
    return f"≈{Context(digits).divide(Decimal(value.numerator), Decimal(value.denominator)):g}"


def sum_text(terms: Iterable[tuple[Number, Sequence[str]]]) -> str:
    """Terms of a coefficient and its factors, such as 2·a - b·c + 1."""
    text = ""
    for coefficient, names in terms:
        if coefficient == 1 and len(names) == 1:  # by far the commonest term
            text += f"{' + ' * bool(text)}{in_a_sum(names[0])}"
        elif coefficient:
            size = [number_text(coefficient).lstrip("-")] * (
                coefficient not in (1, -1) or not names
            )
            sign = "-" if coefficient < 0 else "+" * bool(text)
            text += (f" {sign} " if text else sign) + "·".join([*size, *map(in_a_sum, names)])
    return text or "0"


def score_text(weights: Sequence[Number], names: Sequence[str], bias: Number = 0) -> str:
    return sum_text([*zip(weights, ([name] for name in names), strict=True), (bias, [])])


def listed(items: Sequence[str]) -> str:
    """a, b and c."""
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))
