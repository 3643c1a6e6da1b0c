"""Parsing the text of a formula, and saying what is wrong with it."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from lark import Lark, Token, Tree, UnexpectedInput, UnexpectedToken

from linsep.errors import InputError, did_you_mean, quoted

MAX_DEPTH = 2_000
MAX_CHARACTERS = 4_000_000
_OPERATORS = ("and", "or", "xor", "not", "implies", "iff", "atleast")

Node = Tree[Token]


class Text(NamedTuple):
    text: str
    source: str  # a file's name, or nothing for a formula typed as an argument

    def place(self, position: int | None) -> str:
        before = self.text[: position or 0]
        line, column = before.count("\n") + 1, len(before) - before.rfind("\n")
        if self.source:
            return f"{self.source}:{line}:{column}"
        return f"In {quoted(self.text)}, {f'line {line}, ' * (line > 1)}column {column}"

    def fault(self, position: int | None, message: str) -> InputError:
        return InputError(f"{self.place(position)}: {message}")


@cache
def _parser() -> Lark:
    return Lark.open_from_package(
        __package__, "formula.lark", parser="lalr", propagate_positions=True
    )


def parse(text: Text) -> Node:
    if len(text.text) > MAX_CHARACTERS:
        raise text.fault(0, f"the formula has more than {MAX_CHARACTERS:,} characters, the limit.")
    _check_brackets(text)
    try:
        return _parser().parse(text.text)
    except UnexpectedInput as error:
        if isinstance(error, UnexpectedToken) and error.token.type == "$END":
            missing = "the formula ends too soon. An input or a final formula is missing."
            raise text.fault(len(text.text.rstrip()), missing) from None
        position = error.pos_in_stream or 0
        raise text.fault(position, unexpected(text.text[position : position + 40])) from None


def unexpected(rest: str) -> str:
    word = re.match(r"\w+|\S", rest)
    found = word[0] if word else rest
    mend = "An input, an operator or a bracket is missing here, or is one too many."
    if found.lower() in ("nand", "nor", "xnor"):
        mend = f"Write not (a {'xor' if found.lower() == 'xnor' else found[1:].lower()} b)."
    elif found[:1].isdigit():
        mend = "Numbers other than 0 and 1 stand only in atleast(3, 2*a, b, c)."
    elif found == "(" or (found.isidentifier() and found.lower() not in _OPERATORS):
        guess = did_you_mean(found, _OPERATORS) if len(found) > 1 else ""
        mend = f"Put an operator such as 'and' before it.{guess}"
    return f"{quoted(found)} is not expected. {mend}"


def _check_brackets(text: Text) -> None:
    opened: list[int] = []
    for mark in re.finditer(r"#[^\n]*|[()]", text.text):
        if mark[0] == "(":
            opened.append(mark.start())
            if len(opened) > MAX_DEPTH:
                raise text.fault(mark.start(), f"brackets nest over {MAX_DEPTH:,} deep, the limit.")
        elif mark[0] == ")":
            if not opened:
                raise text.fault(mark.start(), "this bracket closes nothing. Remove it or add '('.")
            opened.pop()
    if opened:
        raise text.fault(opened[-1], "this bracket is never closed. Add ')'.")


def bottom_up(tree: Node) -> Iterator[Node]:
    """Each node after its children, left to right, without recursion."""
    pending, order = [tree], []
    while pending:
        order.append(node := pending.pop())
        pending += [child for child in node.children if isinstance(child, Tree)]
    return reversed(order)


def tokens(node: Node) -> list[Token]:
    return [child for child in node.children if isinstance(child, Token)]
