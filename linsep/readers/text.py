"""A function typed as one piece of text, and the functions that have a name, such as majority:5.

The forms are tried in turn, and the first that fits is taken.
"""

import re
from os.path import isfile
from typing import NamedTuple

from linsep.errors import InputError, did_you_mean, quoted
from linsep.model.circuits import CircuitBuilder
from linsep.model.functions import TRUE, Circuit, Function, Origin
from linsep.readers.literals import (
    GATES,
    Build,
    plain_spaces,
    read_column,
    read_number,
    read_vote,
    short_name,
)
from linsep.readers.options import ReadOptions
from linsep.runtime.limits import MAX_INPUTS

_SPELLED_OUT = 6  # inputs, up to which the formula is written in full

_NAME = re.compile(r"([A-Za-z_]+)\s*(?::\s*(\S*))?")

# No formula ends in a dot and a letter, or has a slash after anything but a digit.
_FILE = re.compile(r"(?s)-|(\.{0,2}|~|[A-Za-z]:)[/\\].*|[^\[(]*[^0-9][/\\].*|.*[^.]\.[A-Za-z]\w*")
# Except in operators such as /\ and \land, which a space sets apart, and in LaTeX.
_SLASHED_OPERATOR = re.compile(
    r"\s(/\\|\\/|\\[A-Za-z]+)\s|(^|[(\s])\\(neg|lnot)[\s(]"
    r"|^(?!.*\.\w+$)(\$.*\$$|.*\\([a-z]+[ ({]|[({]))"
)
_BARE_NAME = re.compile(r"(?i)(?!0[xb]|(true|false)$|.*\b(and|or|not|xor) )(?=.*[^\W\d])[\w. -]+")
_LONGEST_PATH = 4096  # PATH_MAX on Linux


class _NamedFunction(NamedTuple):
    meaning: str
    build: Build
    formula: str = ""  # with {} for the inputs, joined by `joint`
    joint: str = ""
    size: int | None = 2  # when none is given
    resizable: bool = True


def _comparator(builder: CircuitBuilder, inputs: list[int]) -> int:
    k, at_least = len(inputs) // 2, TRUE
    for a, b in reversed(list(zip(inputs[:k], inputs[k:], strict=True))):
        at_least = builder.at_least(2, [(1, a), (1, b ^ 1), (1, at_least)])
    return at_least


NAMED = {
    "and": _NamedFunction("all inputs are 1", GATES["and"], "{}", " ∧ "),
    "or": _NamedFunction("some input is 1", GATES["or"], "{}", " ∨ "),
    "not": _NamedFunction("the one input is 0", GATES["not"], "¬{}", "", 1, False),
    "nand": _NamedFunction("some input is 0", GATES["nand"], "¬({})", " ∧ "),
    "nor": _NamedFunction("all inputs are 0", GATES["nor"], "¬({})", " ∨ "),
    "xor": _NamedFunction("an odd number of inputs are 1", GATES["xor"], "{}", " ⊕ "),
    "xnor": _NamedFunction("an even number of inputs are 1", GATES["xnor"], "¬({})", " ⊕ "),
    "implies": _NamedFunction("x1 is 0 or x2 is 1", GATES["implies"], "{}", " → ", 2, False),
    "majority": _NamedFunction(
        "more than half of the N inputs are 1",
        lambda c, x: c.at_least(len(x) // 2 + 1, ((1, literal) for literal in x)),
        size=None,
    ),
    "parity": _NamedFunction(
        "an odd number of the N inputs are 1", GATES["xor"], "{}", " ⊕ ", None
    ),
    "comparator": _NamedFunction(
        "a ≥ b, for two numbers of N bits: a and then b, high bit first", _comparator, size=None
    ),
}


def names_file(text: str) -> bool:
    """Whether text that a user typed is the name of a file.

    >>> names_file("adder.pla"), names_file("./xor"), names_file("xor")
    (True, True, False)
    """
    if text.isdecimal():  # the usual column, of which there may be millions
        return False
    if len(text) > _LONGEST_PATH or "\n" in text or _SLASHED_OPERATOR.search(text):
        return "\\" in text and isfile(text)
    # A file in the folder never changes what a name, a column or a formula means.
    bare = text.lower() not in NAMED and _BARE_NAME.fullmatch(text) and isfile(text)
    return bool(bare or _FILE.fullmatch(text))


def read_text(written: str, options: ReadOptions) -> Function:
    text = plain_spaces(written).strip()
    if not text:
        raise InputError('The function is empty. Give one like xor, 0110 or "a and not b".')
    for reader in (_read_named, read_number, read_column, read_vote):
        if function := reader(text, options):
            return function
    if text.isascii() and text.isdigit():
        raise InputError(
            f"{text[:40]} is not a column, which holds only 0, 1 and - for a don't-care. "
            "A function's number is written like 0xe8."
        )
    lone = re.fullmatch(r"[^\W\d]\w*(\[[0-9]+\])*", text) and text.lower() not in ("true", "false")
    if lone and text not in (options.inputs or ()):
        raise _unknown_name(text)
    # The parser loads only now, so that `linsep check xor` starts quickly.
    from linsep.readers.formulas import read_formula, read_minterms

    return read_minterms(text, options) or read_formula(text, options, short_name(text))


def usage(name: str) -> str:
    named = NAMED[name]
    return f"{name}:N" if named.size is None else f"{name}[:N]" if named.resizable else name


def _read_named(text: str, options: ReadOptions) -> Circuit | None:
    match = _NAME.fullmatch(text)
    if not match or (match[1].lower() not in NAMED and match[2] is None):
        return None
    name = match[1].lower()
    if name not in NAMED:
        raise _unknown_name(match[1])
    named, size = NAMED[name], _size(name, match[2])
    own = []
    if name == "comparator":
        own = [f"{number}{bit}" for number in "ab" for bit in reversed(range(size))]
    inputs = options.input_names(len(own) or size, own)
    builder = CircuitBuilder(inputs)
    output = named.build(builder, [builder.input(i) for i in range(len(inputs))])
    spelled_out = size <= _SPELLED_OUT and (options.inputs is None or _can_be_named(inputs))
    formula = named.formula.format(named.joint.join(inputs)) if spelled_out else ""
    title = name if match[2] is None else f"{name}:{size}"
    return builder.circuit(output, name=title, origin=Origin(formula))


def _can_be_named(inputs: tuple[str, ...]) -> bool:
    from linsep.readers.syntax import is_plain_name

    return all(map(is_plain_name, inputs))


def _unknown_name(word: str) -> InputError:
    return InputError(
        f"{quoted(word)} is not a named function.{did_you_mean(word[:40], NAMED)} "
        "`linsep list` shows the names. For a file, write its suffix or ./ before it."
    )


def _size(name: str, given: str | None) -> int:
    named = NAMED[name]
    if given is None and named.size is not None:
        return named.size
    if not named.resizable:
        raise InputError(f"{name} has a fixed number of inputs. Write just {name}.")
    if given is None or not re.fullmatch(r"0*[1-9][0-9]*", given):
        found = f", not {quoted(given)}" if given else ""
        raise InputError(f"{name} needs a size of 1 or more{found}. Write it like {name}:3.")
    if len(given) > 9 or int(given) * (2 if name == "comparator" else 1) > MAX_INPUTS:
        raise InputError(f"{name}:{given[:20]} has too many inputs: the limit is {MAX_INPUTS:,}.")
    return int(given)
