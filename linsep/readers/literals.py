"""The simplest ways to write a function: a column, a number, a weighted vote, or a gate's name.

A `.truth` file holds a number on each line. A vote is written like [3; 2, 1, 1].
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from linsep.errors import InputError, quoted
from linsep.model import bits
from linsep.model.circuits import CircuitBuilder
from linsep.model.functions import NO_ORIGIN, Circuit, Origin, Table, caution
from linsep.model.numbers import Number, counted, number_text, parse_number, simplest, whole_numbers
from linsep.readers.options import LazyFunction, ReadOptions, output_names
from linsep.runtime.limits import MAX_TABLE_INPUTS

# How a list of rows starts in Python, MATLAB, Julia or C, up to its outer bracket.
MATRIX = (
    r"\A(?:\s|[#%].*|(?:import|from|clear|clc)\b.*)*+(?:[\w .\[\]]+=\s*)?(?:[\w.]+\()?[\[{]"
    r"(?=(?:\s|[#%].*|\.\.\.)*+(?:[\[({]|[-+.0-9eE]++(?:(?:, *| +|,?\t+)[-+.0-9eE]++)++"
    r"[ \t,]*+(?:;|%|\n\s*[-+.0-9])))"
)
_COLUMN = re.compile(r"[01?-][01?\-\s,_]*")
_SIGNS = re.compile(r"(?:(?:[-+]?1|\?)(?:[\s,]++|\Z))++|[-+?\s,]++")
_NUMBER = re.compile(r"0([xb])(\w*)", re.IGNORECASE)
_SPACING = re.compile(r"[\s,_]+")
_OTHER_SPACE = re.compile("[\xa0\u2000-\u200a\u202f\u205f\u3000]")
_TRUE, _FALSE = str.maketrans("?-", "00"), str.maketrans("01?-", "1000")
_SHORT_NAME = 66  # characters, which hold the table of 6 inputs after 0b
SIGNED_COLUMN = Origin(notes=("In the column, −1 is read as false and +1 as true.",))

VOTE = r"[\[{(<⟨]\s*[-+−.0-9][-+−.0-9/eE \t%]*[;:][-+−.0-9/eE,\s]+[\]})>⟩]"
_ECHOED_VOTERS = 40  # a longer vote is not repeated in the report

Build = Callable[[CircuitBuilder, list[int]], int]  # from the operands' literals to the gate's

GATES: dict[str, Build] = {
    "and": lambda c, x: c.all_of(x),
    "nand": lambda c, x: c.all_of(x) ^ 1,
    "or": lambda c, x: c.any_of(x),
    "nor": lambda c, x: c.any_of(x) ^ 1,
    "xor": lambda c, x: c.odd(x),
    "xnor": lambda c, x: c.odd(x) ^ 1,
    "not": lambda c, x: x[0] ^ 1,
    "implies": lambda c, x: c.any_of([x[0] ^ 1, x[1]]),
}


def inputs_for(rows: int, what: str) -> int:
    """The number of inputs of a table with so many rows."""
    n = max(0, rows.bit_length() - 1)
    if rows > 1 << MAX_TABLE_INPUTS:
        raise InputError(f"{what} has more than {MAX_TABLE_INPUTS} inputs, the limit for a table.")
    if rows != 1 << n:
        raise InputError(
            f"{what} has {counted(rows, 'row')}, but a table has a power of two. "
            f"Give {1 << n:,} for {counted(n, 'input')} or {2 << n:,} for {n + 1}."
        )
    return n


def plain_spaces(text: str) -> str:
    """Text pasted from a page or a document may have no-break, thin or wide spaces."""
    return text if text.isascii() else _OTHER_SPACE.sub(" ", text)


def short_name(text: str) -> str:
    """A function that was typed is named by its text, unless that is long."""
    return text if len(text) <= _SHORT_NAME and "\n" not in text else "f"


def read_column(text: str, options: ReadOptions) -> Table | None:
    """Of 0 and 1, of −1 and 1, or of − and +."""
    if not text.strip("01"):  # the usual column, of which there may be millions
        return _column_table(text, text, options, NO_ORIGIN)
    cells = (text[1:-1] if text[0] + text[-1] in ("[]", "()") else text).strip().replace("−", "-")
    signed = "+" in cells or ("-" in cells and re.search(r"[\s,]-1\b|^-1[\s,]", cells))
    if not (_SIGNS.fullmatch(cells) if signed else _COLUMN.fullmatch(cells)):
        if signed and _COLUMN.fullmatch(cells):
            raise InputError(f"{quoted(text)} mixes -1 with bits. Write ? for a don't-care.")
        return None
    if signed:
        cells = re.sub(r"\+1?", "1", re.sub("-1?", "0", cells))
    origin = SIGNED_COLUMN if signed else NO_ORIGIN
    return _column_table(_SPACING.sub("", cells), text, options, origin)


def _column_table(column: str, text: str, options: ReadOptions, origin: Origin) -> Table:
    n, digits = inputs_for(len(column), f"The column {quoted(text)}"), column[::-1]
    true, false = int(digits.translate(_TRUE), 2), int(digits.translate(_FALSE), 2)
    return Table(options.input_names(n), true, false, short_name(column), origin)


def read_number(text: str, options: ReadOptions) -> Table | None:
    match = _NUMBER.fullmatch(text)
    if not match:
        return None
    digits, hexadecimal = match[2].replace("_", ""), match[1] in "xX"
    if bad := re.search("[^0-9a-fA-F]" if hexadecimal else "[^01]", digits):
        kind = "hexadecimal" if hexadecimal else "binary"
        raise InputError(f"{quoted(text)}: {bad[0]!r} is not a {kind} digit.")
    n = inputs_for(len(digits) * (4 if hexadecimal else 1), f"The number {quoted(text)}")
    return _from_number(int(digits, 16 if hexadecimal else 2), n, short_name(text), options)


def _from_number(number: int, n: int, name: str, options: ReadOptions) -> Table:
    true = bits.permute_inputs(number, range(n)[::-1])
    return Table(options.input_names(n), true, true ^ bits.all_rows(n), name)


def read_truth(text: str, source: str, options: ReadOptions) -> list[LazyFunction]:
    """A number on each line: in binary as IWLS writes it, or in hexadecimal as ABC does.

    Digits that are all 0 and 1 are read as binary. As hexadecimal they would give the same function
    ANDed with two more inputs at 0, which has the same verdict.
    """
    lines = [(k, line.partition("#")[0].strip()) for k, line in enumerate(text.split("\n"), 1)]
    lines = [(k, line) for k, line in lines if line]
    hexadecimal = any(line.strip("01") for _, line in lines)
    numbers, sizes = [], []
    for k, line in lines:
        start = 2 if line[:2] in ("0x", "0X") else 0
        if bad := re.compile("[^0-9a-fA-F]").search(line, start):
            problem = f"{bad[0]!r} is not a binary or hexadecimal digit"
            raise InputError(f"{source}:{k}:{bad.start() + 1}: {problem}.")
        rows = (len(line) - start) * (4 if hexadecimal else 1)
        sizes.append(inputs_for(rows, f"{source}:{k}: the line"))
        if sizes[-1] != sizes[0]:
            raise InputError(f"{source}:{k}: this line and line {lines[0][0]} differ in length.")
        numbers.append(int(line, 16 if hexadecimal else 2))
    origin = Origin(notes=("The digits are read as hexadecimal.",)) if hexadecimal else NO_ORIGIN
    return [
        LazyFunction.of(replace(_from_number(number, sizes[0], name, options), origin=origin))
        for name, number in zip(output_names(len(numbers)), numbers, strict=True)
    ]


class Vote(NamedTuple):
    quota: Number
    weights: tuple[Number, ...]
    typed_quota: str
    typed: tuple[str, ...]


def read_vote(text: str, options: ReadOptions) -> Circuit | None:
    found = re.match(VOTE, text)
    if found.end() < len(text) if found else not text.startswith("["):
        return None  # a formula, which may start with a vote
    vote = vote_cells(text)
    builder = CircuitBuilder(options.input_names(len(vote.weights)))
    if vote.typed_quota.endswith("%"):
        quota, *weights = whole_numbers([vote.quota, *vote.weights])
    else:  # the 1 keeps whole numbers as they were typed
        _, quota, *weights = whole_numbers([1, vote.quota, *vote.weights])
    output = builder.at_least(quota, ((w, builder.input(i)) for i, w in enumerate(weights)))
    echo = f"[{vote.typed_quota}; {', '.join(vote.typed)}]"
    notes = share_caution(vote.typed_quota, vote.quota, vote.weights)
    origin = Origin(echo if len(weights) <= _ECHOED_VOTERS else "", notes)
    return builder.circuit(output, name=short_name(text), origin=origin)


def vote_cells(text: str) -> Vote:
    if re.match(MATRIX, text):
        raise InputError(
            f"{quoted(text)} is a list of rows. Save it in a file, which is read as a table; or "
            "from Python, call check(X, y)."
        )
    match = re.fullmatch(r".([^;:]*)[;:]([^;:]*)[\]})>⟩]", text)
    if not match or not match[2].strip():
        raise InputError(
            f"{quoted(text)} is not a weighted vote. Write the quota, a semicolon and the "
            "weights, like [3; 2, 1, 1]."
        )
    listed = match[2].strip().removesuffix(",").strip()
    _refuse_commas_in_numbers(listed)
    typed = tuple(re.split(r"\s*,\s*|\s+", listed))
    weights = tuple(parse_number(cell, f"The vote's weight {k}") for k, cell in enumerate(typed, 1))
    typed_quota = match[1].strip()
    return Vote(quota_of(typed_quota, weights, "The vote's quota"), weights, typed_quota, typed)


def _refuse_commas_in_numbers(listed: str) -> None:
    """A comma or a space between digits may group thousands, and a comma may mark decimals."""
    doubt = re.search(r"(?<![0-9./])[0-9]+[, ]0[0-9]{2}(?![0-9])", listed)
    if not doubt and re.search(r",[ \t]", listed):
        doubt = re.search(r"(?<!\S)[0-9]{1,3}([, ][0-9]{3})+(\.[0-9]+)?(?=,?(\s|$))", listed)
    elif not doubt and re.search(r"[0-9][ \t]+[0-9]", listed):
        doubt = re.search(r"[0-9]+,[0-9]+", listed)
    if doubt:
        raise InputError(
            f"In the vote, {quoted(doubt[0])} could be one weight or several. Write numbers like "
            "1000 and 0.5, and put a comma and a space between two weights."
        )


def quota_of(typed: str, weights: Sequence[Number], place: str) -> Number:
    """A number, or a percentage of all the weight.

    >>> quota_of("65%", [10, 6, 4], "")
    13
    """
    number = parse_number(typed.removesuffix("%"), place)
    if not typed.endswith("%"):
        return number
    if not 0 <= number <= 100 or min(weights) < 0:
        raise InputError(f"{place}: a share is from 0% to 100%, of weights that are not negative.")
    return simplest(Fraction(number) * sum(weights) / 100)


def share_caution(typed: str, quota: Number, weights: Sequence[Number]) -> tuple[str, ...]:
    """A warning where a quota such as 2/3 was probably meant as a share."""
    if "/" not in typed or typed.endswith("%") or not 0 < quota < 1 <= min(weights):
        return ()
    share = number_text(quota * 100)
    return (caution(f"any one voter reaches the quota {typed}. For a share, write {share}%."),)
