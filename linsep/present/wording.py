"""Names, numbers and sums as plain text, for reports and pictures alike."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from decimal import Context, Decimal
from functools import lru_cache

from linsep.model.functions import REST, Function
from linsep.model.numbers import Number, number_text
from linsep.model.rows import has_signed_outputs

CHECKER = "The checker of linsep, a program that takes nothing from the search on trust,"
ROUNDED = "≈ marks a rounded number; the JSON answer has the exact ones."
SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")

_EXACT_DECIMALS = 14  # characters; what people type is shorter, and what floats compute longer
_UNPRINTABLE = {"Cc", "Cf", "Cs", "Cn", "Zl", "Zp"}
_WORD = re.compile(r"[^\W\d][\w.\[\]]*")
_DEFAULT_INPUT = re.compile("x[0-9]+")
_NEGATIVE = re.compile(r"(?<![^\s(\[≈])-(?=[0-9])")
_APOSTROPHE = re.compile(r"(?<=[a-z]{2})'(?=s )|(?<=[a-z]s)'(?= )")
_QUOTED = re.compile(r"""(?<!\w)(['"])(\S.{0,200}?)\1(?!\w)""")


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
    return _are_default(function.inputs)


@lru_cache(8)  # a write-up asks often, and data may have a million inputs
def _are_default(names: tuple[str, ...]) -> bool:
    return all(map(_DEFAULT_INPUT.fullmatch, names))


@lru_cache(8)
def _stems(names: tuple[str, ...]) -> frozenset[str]:
    return frozenset(name.rstrip("_0123456789₀₁₂₃₄₅₆₇₈₉") for name in names)


def typeset_name(function: Function, position: int) -> str:
    name = function.inputs[position]
    return name.translate(SUBSCRIPTS) if has_default_names(function) else name


def typeset_signs(text: str) -> str:
    """The text with a real minus sign before each negative number."""
    return _NEGATIVE.sub("−", text) if "-" in text else text


def typeset_prose(text: str) -> str:
    """With real apostrophes too, for the formats that do not make their own."""
    return _APOSTROPHE.sub("’", typeset_signs(text))


def typeset_number(value: Number, digits: int = 6) -> str:
    return typeset_signs(rounded(value, digits))


def typeset_quotes(text: str) -> str:
    """A sentence from a report, with opening and closing quotation marks."""
    return _QUOTED.sub(r"“\2”", text)


def free_stem(function: Function, choices: str) -> str:
    """The first of these letters that no input's name looks like."""
    stems = _stems(function.inputs)
    stem = next((stem for stem in choices if stem not in stems), choices[0])
    while stem in stems:
        stem += "′"
    return stem


def hidden_stem(function: Function) -> str:
    """The letter for hidden units, the same in a report, a write-up and its diagram."""
    return free_stem(function, "huη")


def hidden_names(function: Function, count: int) -> list[str]:
    stem = hidden_stem(function)
    return [f"{stem}{k}" for k in range(1, count + 1)]


def class_words(function: Function) -> tuple[str, str]:
    """What to call the false rows and the true rows."""
    classes = ("-1", "1") if has_signed_outputs(function) else function.origin.classes
    return classes if classes and classes != ("0", "1") else ("false", "true")


def has_own_classes(function: Function) -> bool:
    """Whether the user calls the outputs something other than false and true, or 0 and 1."""
    return class_words(function) != ("false", "true")


def has_plain_truth(function: Function) -> bool:
    """Whether the rows are best called true and false, as those labelled 1 and −1 are too."""
    return has_signed_outputs(function) or not has_own_classes(function)


def output_word(function: Function, y: int) -> str:
    """What a unit is said to output."""
    return class_words(function)[y] if has_own_classes(function) else str(y)


def class_names(function: Function) -> tuple[str, str]:
    """The same within a sentence: "class setosa", but "the rest"."""
    false, true = (w if w == REST else f"class {w}" for w in class_words(function))
    return false, true


def rounded(value: Number, digits: int = 6) -> str:
    """The number itself where that is short, and otherwise its leading digits after ≈."""
    top, bottom = value.numerator, value.denominator
    if max(abs(top), bottom).bit_length() <= 8 * digits:
        exact = number_text(value)
        if len(exact) <= (digits if "/" in exact else 2 * digits):
            return exact
    # Only the leading bits count, and converting thousands of digits is slow.
    spare = max(0, min(top.bit_length(), bottom.bit_length()) - 256)
    return f"≈{Context(digits).divide(Decimal(top >> spare), Decimal(bottom >> spare)):g}"


def short_text(value: Number) -> str:
    """Exact, unless it has the dozens of decimals that a float stands for. Integers stay whole."""
    exact = number_text(value)
    return exact if value.denominator == 1 or len(exact) <= _EXACT_DECIMALS else rounded(value)


def any_rounded(values: Iterable[Number]) -> bool:
    return any(short_text(value).startswith("≈") for value in values if value.denominator != 1)


def sum_text(terms: Iterable[tuple[Number, Sequence[str]]]) -> str:
    """Terms of a coefficient and its factors, such as 2·a - b·c + 1."""
    text = ""
    for coefficient, names in terms:
        if not coefficient:
            continue
        factors = list(map(in_a_sum, names))
        if coefficient not in (1, -1) or not factors:
            factors.insert(0, number_text(coefficient).lstrip("-"))
        if text:
            text += " - " if coefficient < 0 else " + "
        elif coefficient < 0:
            text = "-"
        text += "·".join(factors)
    return text or "0"


def score_text(weights: Sequence[Number], names: Sequence[str], bias: Number = 0) -> str:
    return sum_text([*zip(weights, ([name] for name in names), strict=True), (bias, [])])


def listed(items: Sequence[str], last: str = "and") -> str:
    """a, b and c."""
    return f" {last} ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))
