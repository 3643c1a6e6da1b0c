"""Functions written out in full: a column, a number, a weighted vote, and `.truth` files."""

import re

from linsep.errors import InputError, quoted
from linsep.model import bits
from linsep.model.builder import CircuitBuilder
from linsep.model.functions import Circuit, Table
from linsep.model.numbers import counted, parse_number, whole_numbers
from linsep.model.origin import Origin
from linsep.readers.options import LazyFunction, ReadOptions, output_names
from linsep.runtime.limits import MAX_TABLE_INPUTS

_COLUMN = re.compile(r"[01?-][01?\-\s,_]*")
_NUMBER = re.compile(r"0([xb])(\w*)", re.IGNORECASE)
_SPACING = re.compile(r"[\s,_]+")
_TRUE, _FALSE = str.maketrans("?-", "00"), str.maketrans("01?-", "1000")
_SHORT_NAME = 66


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


def _name(text: str) -> str:
    return text if len(text) <= _SHORT_NAME else "f"


def read_column(text: str, options: ReadOptions) -> Table | None:
    if not _COLUMN.fullmatch(text):
        return None
    if re.search(r"[\s,]-1\b|^-1[\s,]", text):
        raise InputError(
            f"{quoted(text)} holds -1. Write 0 for a false row and ? for a don't-care."
        )
    column = _SPACING.sub("", text)
    n = inputs_for(len(column), f"The column {quoted(text)}")
    true, false = (int(column[::-1].translate(keep), 2) for keep in (_TRUE, _FALSE))
    return Table(options.input_names(n), true, false, _name(column))


def read_number(text: str, options: ReadOptions) -> Table | None:
    match = _NUMBER.fullmatch(text)
    if not match:
        return None
    digits, hexadecimal = match[2].replace("_", ""), match[1] in "xX"
    if bad := re.search("[^0-9a-fA-F]" if hexadecimal else "[^01]", digits):
        kind = "hexadecimal" if hexadecimal else "binary"
        raise InputError(f"{quoted(text)}: {bad[0]!r} is not a {kind} digit.")
    n = inputs_for(len(digits) * (4 if hexadecimal else 1), f"The number {quoted(text)}")
    return _from_number(int(digits, 16 if hexadecimal else 2), n, _name(text), options)


def _from_number(number: int, n: int, name: str, options: ReadOptions) -> Table:
    true = bits.permute_inputs(number, range(n)[::-1])
    return Table(options.input_names(n), true, true ^ bits.all_rows(n), name)


def read_truth(text: str, source: str, options: ReadOptions) -> list[LazyFunction]:
    lines = [(k, line.partition("#")[0].strip()) for k, line in enumerate(text.split("\n"), 1)]
    lines = [(k, line) for k, line in lines if line]
    for k, line in lines:
        if bad := re.search("[^01]", line):
            raise InputError(f"{source}:{k}:{bad.start() + 1}: {bad[0]!r} is not 0 or 1.")
        n = inputs_for(len(line), f"{source}:{k}: the line")
        if len(line) != len(lines[0][1]):
            raise InputError(f"{source}:{k}: this line and line {lines[0][0]} differ in length.")
    return [
        LazyFunction.of(_from_number(int(line, 2), n, name, options))
        for name, (_, line) in zip(output_names(len(lines)), lines, strict=True)
    ]


def read_vote(text: str, options: ReadOptions) -> Circuit | None:
    if not text.startswith("["):
        return None
    match = re.fullmatch(r"\[([^;:]*)[;:]([^;:]*)\]", text)
    if not match or not match[2].strip():
        raise InputError(
            f"{quoted(text)} is not a weighted vote. "
            "Write the quota, a semicolon and the weights, like [3; 2, 1, 1]."
        )
    cells = re.split(r"\s*,\s*|\s+", match[2].strip().removesuffix(",").strip())
    builder = CircuitBuilder(options.input_names(len(cells)))
    numbers = [parse_number(match[1], "The vote's quota")]
    numbers += [parse_number(cell, f"The vote's weight {k}") for k, cell in enumerate(cells, 1)]
    quota, *weights = whole_numbers([1, *numbers])[1:]
    output = builder.at_least(quota, ((w, builder.input(i)) for i, w in enumerate(weights)))
    written = f"[{match[1].strip()}; {', '.join(cells)}]"
    return builder.circuit(output, name=_name(text), origin=Origin(written * (len(cells) <= 40)))
