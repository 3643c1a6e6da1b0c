"""Formulas and `.rule` files, as circuits."""

import re
import unicodedata
from itertools import pairwise
from typing import NamedTuple

from lark import Token, Tree

from linsep.errors import InputError, did_you_mean, quoted
from linsep.model.builder import CircuitBuilder
from linsep.model.functions import FALSE, TRUE, Circuit
from linsep.model.names import natural_key
from linsep.model.numbers import Number, parse_number, whole_numbers
from linsep.model.origin import Caution, Origin
from linsep.readers.options import ReadOptions
from linsep.readers.syntax import Node, Text, bottom_up, parse, tokens, unexpected
from linsep.runtime.limits import MAX_GATES, MAX_INPUTS

_NUMBERED = re.compile(r"(.*[^0-9])([0-9]+)(\]?)")
_SYMBOLS = {"all": " ∧ ", "odd": " ⊕ ", "any": " ∨ ", "implies": " → ", "iff": " ↔ "}
_MAX_ECHO = 4_000  # characters; a longer formula is not echoed


class _Value(NamedTuple):
    literals: list[int]  # one, except for a range
    echo: str
    compound: bool = False
    weight: Number = 1

    def bracketed(self) -> str:
        return f"({self.echo})" if self.compound else self.echo


def read_formula(written: str, options: ReadOptions, source: str = "", name: str = "f") -> Circuit:
    text = Text(unicodedata.normalize("NFC", written), source)
    statements = [node for node in parse(text).children if isinstance(node, Tree)]
    for first, second in pairwise(statements):
        if first.meta.end_line == second.meta.line:
            start = second.meta.start_pos
            raise text.fault(start, unexpected(text.text[start : start + 40]))
    names = _Names(text, statements, options)
    reader = _Reader(text, names)
    echoes = []
    for statement in statements:
        value = reader.value(statement)
        defined = [_defined(token) for token in tokens(statement)]
        reader.literals.update(dict.fromkeys(defined, value.literals[0]))
        echoes.append(" = ".join([*defined, value.echo]))
    echo = "\n".join(echoes)
    notes = tuple(Caution(f"{unused} is defined but never used.") for unused in names.unused)
    origin = Origin(echo if len(echo) < _MAX_ECHO else "", notes)
    return reader.builder.circuit(value.literals[0], name=name, origin=origin)


def _defined(token: Token) -> str:
    return token.value.rstrip("= \t")  # type: ignore[no-any-return]


class _Names:
    """The inputs of a formula, in order, and the checks on its names."""

    def __init__(self, text: Text, statements: list[Node], options: ReadOptions) -> None:
        self._text, self._given = text, options.inputs
        self._definitions: dict[str, Token] = {}
        for token in (token for statement in statements for token in tokens(statement)):
            if self._definitions.setdefault(_defined(token), token) is not token:
                raise text.fault(token.start_pos, f"{quoted(_defined(token))} is defined twice.")
        self._uses: dict[str, Token] = {}
        self._mentions = 0
        for statement in statements:
            self._scan(statement)
        self.unused = [name for name in self._definitions if name not in self._uses]
        found = [name for name in self._uses if name not in self._definitions]
        self._refuse_guesses(statements, found)
        self.inputs = _ordered(found) if self._given is None else self._given

    def _scan(self, statement: Node) -> None:
        for node in bottom_up(statement):
            if node.data not in ("name", "span"):
                continue
            token = tokens(node)[0]
            mentioned = self.mentioned(node)
            self._mentions += len(mentioned)
            for name in mentioned:
                self._uses.setdefault(name, token)
                definition = self._definitions.get(name)
                if definition and (definition.start_pos or 0) >= statement.meta.start_pos:
                    raise self._text.fault(
                        token.start_pos,
                        f"{quoted(name)} is used before its definition is complete. A definition "
                        "cannot refer to itself, and must stand above its uses.",
                    )
            if len(self._uses) > MAX_INPUTS + len(self._definitions) or self._mentions > MAX_GATES:
                limits = f"{MAX_INPUTS:,} inputs, named {MAX_GATES:,} times in all"
                raise self._text.fault(token.start_pos, f"too many inputs: the limit is {limits}.")

    def mentioned(self, node: Node) -> list[str]:
        ends = tokens(node)
        if node.data == "name":
            return [str(ends[0])]
        first, last = (_NUMBERED.fullmatch(end) for end in ends)
        if not first or not last or first[1] != last[1]:
            raise self._text.fault(ends[0].start_pos, "a range needs one stem, like s1..s100.")
        if max(len(first[2]), len(last[2])) > 18 or abs(int(last[2]) - int(first[2])) >= MAX_INPUTS:
            raise self._text.fault(
                ends[0].start_pos, f"the range has too many inputs: the limit is {MAX_INPUTS:,}."
            )
        start, end = int(first[2]), int(last[2])
        step, width = 1 if start <= end else -1, min(len(first[2]), len(last[2]))
        return [f"{first[1]}{k:0{width}}{first[3]}" for k in range(start, end + step, step)]

    def _refuse_guesses(self, statements: list[Node], found: list[str]) -> None:
        marks = (t for s in statements for node in bottom_up(s) for t in tokens(node))
        engineering = any(token.type in ("PLUS", "PRIME") for token in marks)
        given = set(self._given or ())
        for name in (name for name in found if name not in given):
            position = self._uses[name].start_pos
            if engineering and re.fullmatch(r"([A-Z][0-9]*){2,}", name):
                product = "*".join(re.findall(r"[A-Z][0-9]*", name))
                raise self._text.fault(
                    position,
                    f"{quoted(name)} could be one input or a product. Write {product} for the "
                    "product, or list it in --inputs if it is one input.",
                )
            if self._given is not None:
                guess = did_you_mean(name, self._given)
                raise self._text.fault(position, f"{quoted(name)} is not in --inputs.{guess}")
            if (
                self.unused
                and (guess := did_you_mean(name, self.unused))
                and self._is_all(name, statements)
            ):
                raise self._text.fault(position, f"{quoted(name)} is not defined.{guess}")

    @staticmethod
    def _is_all(name: str, statements: list[Node]) -> bool:
        final = statements[-1].children[0]
        return isinstance(final, Tree) and final.children == [name]


def _ordered(names: list[str]) -> tuple[str, ...]:
    matches = [_NUMBERED.fullmatch(unicodedata.normalize("NFKC", name)) for name in names]
    stems = {match and match[1] for match in matches}
    if len(stems) == 1 and None not in stems:
        return tuple(sorted(names, key=lambda n: natural_key(unicodedata.normalize("NFKC", n))))
    return tuple(names)


class _Reader:
    def __init__(self, text: Text, names: _Names) -> None:
        self._text, self._names = text, names
        self.builder = CircuitBuilder(names.inputs)
        self.literals = {name: self.builder.input(i) for i, name in enumerate(names.inputs)}

    def value(self, statement: Node) -> _Value:
        stack: list[_Value] = []
        for node in bottom_up(statement):
            start = len(stack) - sum(isinstance(child, Tree) for child in node.children)
            value = self._node(node, stack[start:])
            stack[start:] = [value._replace(echo=value.echo[:_MAX_ECHO])]
        return stack[0]

    def _node(self, node: Node, parts: list[_Value]) -> _Value:
        marks = tokens(node)
        match node.data:
            case "name" | "span":
                literals = [self.literals[name] for name in self._names.mentioned(node)]
                return _Value(literals, "..".join(marks))
            case "constant":
                return _Value([TRUE if marks[0].lower() in ("1", "true") else FALSE], marks[0][:])
            case "negation":
                return _Value([parts[0].literals[0] ^ 1], f"¬{parts[0].bracketed()}", True)
            case "term" if marks:
                weight = marks[0].rstrip("*").strip()
                echo = f"{weight}*{parts[0].bracketed()}"
                return _Value(parts[0].literals, echo, False, self._number(weight, marks[0]))
            case "atleast":
                return self._vote(marks[0], parts)
            case "term" | "definition" | "final":
                return parts[0]
        return self._chain(node.data, parts)

    def _number(self, written: str, token: Token) -> Number:
        try:
            return parse_number(written, "")
        except InputError as error:
            raise InputError(f"{self._text.place(token.start_pos)}{error}") from None

    def _vote(self, written: Token, terms: list[_Value]) -> _Value:
        numbers = [self._number(written, written), *(term.weight for term in terms)]
        quota, *weights = whole_numbers(numbers)
        votes = ((w, k) for w, term in zip(weights, terms, strict=True) for k in term.literals)
        echo = f"atleast({written}, {', '.join(term.echo for term in terms)})"
        return _Value([self.builder.at_least(quota, votes)], echo)

    def _chain(self, kind: str, parts: list[_Value]) -> _Value:
        builder, literals = self.builder, [part.literals[0] for part in parts]
        echoes, symbol = [part.bracketed() for part in parts], _SYMBOLS[kind]
        echo, nested = symbol.join(echoes), len(parts) - 2
        if kind == "implies":
            literal = builder.any_of([*(premise ^ 1 for premise in literals[:-1]), literals[-1]])
            echo = f"{f'{symbol}('.join(echoes[:-1])}{symbol}{echoes[-1]}{')' * nested}"
        elif kind == "iff":
            literal = builder.odd(literals) ^ (len(parts) - 1) % 2
            echo = f"{'(' * nested}{echoes[0]}{symbol}{f'){symbol}'.join(echoes[1:])}"
        else:
            literal = {"all": builder.all_of, "any": builder.any_of, "odd": builder.odd}[kind](
                literals
            )
        return _Value([literal], echo, True)
