"""The syntax of formulas: the tree, its echo with every bracket written, and the parser.

The tokenizer is written by hand, since what a word or a number is depends on its place. It feeds
Lark's LALR parser, whose grammar is `grammar.lark`.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, partial, reduce
from itertools import pairwise
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeVar

from linsep.errors import InputError, did_you_mean, quoted
from linsep.model.functions import default_inputs
from linsep.model.numbers import Number, parse_number
from linsep.readers.literals import VOTE, quota_of, vote_cells
from linsep.runtime.limits import MAX_GATES, MAX_INPUTS, tick

if TYPE_CHECKING:
    from lark import Lark


Value = TypeVar("Value")
Kind = Literal["name", "constant", "not", "and", "or", "xor", "implies", "iff", "atleast", "range"]

_ECHO_SYMBOLS = {"and": "∧", "xor": "⊕", "or": "∨", "implies": "→", "iff": "↔"}
_MAX_ECHO = 4_000  # characters; a longer formula is not echoed


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class BooleanTerm:
    """One node.

    `and`, `or` and `xor` have two operands or more; `implies` and `iff` have exactly two. A
    `range` holds names, and stands only in `atleast`. Other gates are written out in these.
    """

    kind: Kind
    operands: tuple[BooleanTerm, ...] = ()
    text: str = ""  # a name, or a constant, a quota or a range as it was typed
    position: int = 0  # of a name, in the text
    quota: Number = 0  # a share is already multiplied out
    weights: tuple[Number, ...] = ()  # one for each operand of `atleast`
    typed_weights: tuple[str, ...] = ()  # empty where none was typed

    @property
    def truth(self) -> bool:
        """The value of a constant."""
        return self.text.lower() in ("1", "true", "⊤", "\\top")

    def votes(self) -> list[tuple[Number, BooleanTerm]]:
        """The voters of `atleast`, each after its weight, with the ranges written out."""
        return [
            (weight, voter)
            for weight, operand in zip(self.weights, self.operands, strict=True)
            for voter in (operand.operands if operand.kind == "range" else [operand])
        ]


class Formula(NamedTuple):
    definitions: dict[str, BooleanTerm]  # each uses only inputs and earlier ones
    final: BooleanTerm


def joined(kind: Kind, operands: Sequence[BooleanTerm]) -> BooleanTerm:
    return BooleanTerm(kind, tuple(operands)) if len(operands) > 1 else operands[0]


def bottom_up(*roots: BooleanTerm) -> Iterator[BooleanTerm]:
    """Each term once, after its operands and from left to right, without recursion."""
    opened: set[BooleanTerm] = set()
    pending = [(root, False) for root in reversed(roots)]
    while pending:
        term, ready = pending.pop()
        if ready:
            yield term
        elif term not in opened:
            opened.add(term)
            pending.append((term, True))
            pending += [(operand, False) for operand in reversed(term.operands)]


def fold(root: BooleanTerm, combine: Callable[[BooleanTerm, list[Value]], Value]) -> Value:
    """The value of a tree, given how to make a term's value from those of its operands.

    >>> final = formula_tree("p nand q", ["p", "q"]).final
    >>> fold(final, lambda term, parts: [term.kind, *parts] if parts else term.text)
    ['not', ['and', 'p', 'q']]
    """
    values: dict[BooleanTerm, Value] = {}
    for term in bottom_up(root):
        values[term] = combine(term, [values[operand] for operand in term.operands])
    return values[root]


def echo(formula: Formula) -> str:
    """Text that reads back as this formula, or nothing where it would be too long."""
    lines = [f"{name} = {fold(term, _echo)}" for name, term in formula.definitions.items()]
    text = "\n".join([*lines, fold(formula.final, _echo)])
    return text if len(text) < _MAX_ECHO else ""


def _echo(term: BooleanTerm, parts: list[str]) -> str:
    if term.kind in ("name", "constant", "range"):
        return term.text
    bracketed = [
        f"({part})" if operand.kind == "not" or operand.kind in _ECHO_SYMBOLS else part
        for operand, part in zip(term.operands, parts, strict=True)
    ]
    if term.kind == "not":
        text = f"¬{bracketed[0]}"
    elif term.kind == "atleast":
        voters = zip(term.typed_weights, bracketed, parts, strict=True)
        listed = [f"{weight}*{closed}" if weight else bare for weight, closed, bare in voters]
        text = f"atleast({term.text}, {', '.join(listed)})"
    else:
        text = f" {_ECHO_SYMBOLS[term.kind]} ".join(bracketed)
    return text[:_MAX_ECHO]


# Far beyond what people write; they bound the time and memory that parsing takes.
MAX_DEPTH = 2_000
_MAX_CHARACTERS = 4_000_000

NAME = r"[^\W\d]\w*(?:\[[0-9]+\])*"
_FACTOR = re.compile(r"[^\W\d_][0-9₀-₉]*")  # a letter and its index, as in x1
_SUBSCRIPTED = re.compile(r"[^\W\d_]_[0-9]+")  # as LaTeX has it: x_1

_SPELLINGS = {
    "IFF": r"iff <-> <=> <--> ↔ ⇔ ⟷ ⟺ ≡ \iff \leftrightarrow \Leftrightarrow \equiv",
    "IMPLIES": r"implies -> => --> ==> → ⇒ ⟶ ⟹ ⊃ \implies \to \rightarrow \Rightarrow",
    "OR": r"or || | ∨ + \/ \lor \vee nor ↓ ⊽ \downarrow",
    "XOR": r"xor ^ ⊕ ⊻ \oplus \veebar xnor ⊙ \odot",
    "AND": r"and && & ∧ * · ⋅ ∙ • /\ \land \wedge \cdot \times nand ↑ ⊼ \uparrow \barwedge",
    "_NOT": r"not ~ ! ¬ ∼ \neg \lnot \sim \bar \overline",
    "_PRIME": "' ’ ′",
    "CONSTANT": r"true false 0 1 ⊤ ⊥ \top \bot",
    "_ATLEAST": "atleast",
    "_OPEN": "(",
    "_CLOSE": ")",
    "_COMMA": ",",
    "_DOTS": ".. ... …",
}
_KINDS = {word: kind for kind, words in _SPELLINGS.items() for word in words.split()}
_INFIX = ("IFF", "IMPLIES", "OR", "XOR", "AND")
_ENDS_OPERAND = ("NAME", "CONSTANT", "_CLOSE", "_PRIME")
_STARTS_OPERAND = ("NAME", "CONSTANT", "_OPEN", "_NOT", "_ATLEAST", "GATE", "DEFINED")
_ALSO_NAMES = ("nand", "nor", "xnor")

_SYMBOLS = sorted((word for word in _KINDS if not word.isalnum()), key=len, reverse=True)
_PIECE = re.compile(
    rf"(?P<space>(?:\s|#[^\n]*)*+)(?:(?P<defined>{NAME})"
    rf"(?:[ \t]*\((?P<parameters>\s*{NAME}(?:\s*,\s*{NAME})*+\s*)\))?[ \t]*:?=(?![=>])"
    rf"|(?P<word>{NAME})(?P<call>(?=[ \t]*\())?"
    rf"|(?P<vote>{VOTE})"
    r"|(?P<number>[-−]?[0-9]+(?:\.[0-9]+|/[0-9]+)?(?:[ \t]*%)?)"
    rf"|(?P<symbol>\\[A-Za-z]+|{'|'.join(map(re.escape, _SYMBOLS))}|\S)|\Z)"
)
_TIMES = re.compile(r"\s*[*·⋅]")
_LATEX = re.compile(r"(?m)^[^#\n]*?(\$|(?<!/)\\[A-Za-z(\[{])")
_PLAIN_FOR_LATEX = {
    r"\\(?:text[a-z]*|math[a-z]+|operatorname)\{([^{}]*)\}": r" \1",
    r"(\\bar|\\overline) *\{(\w)\}(_\{\w+\}|_\w)": r"\1{\2\3}",
    r"\b(\w+)_(?:\{ *(\w+) *\}| (\w+))": r"\1_\2\3",
    r"\^\\prime|\^\{(\\prime|c)\}|(?<=[A-Z)])\^c\b": "'",
    r"\$|(?<!/)\\(?:(?:left|right|[bB]igg?[lr]?|q?quad)\b|[,;:! ()\[\]])": "",
    r"(?<!\^)\\?\{": "(",
    r"\\?\}": ")",
}

NUMBERED = re.compile(r"(.*[^0-9])([0-9]+)(\]?)")

_CHAINS: dict[str, Kind] = {"all": "and", "any": "or", "odd": "xor"}
_NEGATED_GATES: dict[str, Kind] = {"nand": "and", "nor": "or", "xnor": "xor"}
_NEGATING = (*_NEGATED_GATES, "↑", "⊼", "↓", "⊽", "⊙")
_GATE_NAMES = "and or xor nand nor xnor implies iff equivalent ite majority".split()
_OPERATORS = ("and", "or", "xor", "not", *_NEGATED_GATES, "implies", "iff")
_HINTS = {
    "v": "Write 'or' or ∨ for or. Note that ^ is xor here: write 'and' or ∧ for and.",
    ".": "Write * or 'and' for and.",
    "=": "Write 'iff' for equal values and 'xor' for different ones. A definition starts a line.",
    "!": "Put an operator such as 'and' before it. For !=, write 'xor'.",
    **dict.fromkeys("<>≤≥", "Write a weighted sum and its threshold as atleast(3, 2*a, b, c)."),
    **dict.fromkeys("[]{}", "Use round brackets. A vote is written like [3; 2, 1, 1]."),
    **dict.fromkeys("-/", "Write 'not' or ~ for not."),
    **dict.fromkeys("\u0304\u0305", "Write a trailing ' for a bar."),
}


class FormulaSource(NamedTuple):
    text: str
    source: str  # a file's name, or nothing for a formula typed as an argument
    latex: str = ""  # as it was typed, if in LaTeX

    @classmethod
    def of(cls, written: str, source: str) -> FormulaSource:
        """LaTeX's markup is replaced by spaces, so that errors name the right column."""
        text = written = unicodedata.normalize("NFC", written)
        if not _LATEX.search(text):
            return cls(text, source)
        for markup, plain in _PLAIN_FOR_LATEX.items():
            text = re.sub(markup, partial(_padded, plain), text)
        return cls(text, source, written)

    def place(self, position: int) -> str:
        before = self.text[:position]
        line, column = before.count("\n") + 1, len(before) - before.rfind("\n")
        if self.source:
            return f"{self.source}:{line}:{column}"
        where = f"line {line}, column {column}" if line > 1 else f"column {column}"
        return f"In {quoted(self.latex or self.text)}, {where}"

    def fault(self, position: int, message: str) -> InputError:
        return InputError(f"{self.place(position)}: {message}")


def _padded(template: str, match: re.Match[str]) -> str:
    return match.expand(template).ljust(len(match[0]))


class Token(NamedTuple):
    type: str  # a terminal of the grammar, or UNKNOWN
    value: str
    position: int


def is_plain_name(name: str) -> bool:
    """Whether a formula can name this input.

    >>> [is_plain_name(name) for name in ("op[1]", "carry in", "true")]
    [True, False, False]
    """
    if name.lower() in _KINDS and name.lower() not in _ALSO_NAMES:
        return False
    return bool(re.fullmatch(NAME, name)) and unicodedata.is_normalized("NFC", name)


def factors(name: str) -> list[str]:
    """The name read as a product, such as x1 and x2 for x1x2. Empty if it cannot be one."""
    found = _SUBSCRIPTED.findall(name) or _FACTOR.findall(name)
    return found if len(found) > 1 and "".join(found) == name else []


class Tokenizer:
    """Yields the tokens, and adds those that people omit: breaks, and the AND of (a+b)(c+d)."""

    def __init__(self, text: FormulaSource, inputs: Sequence[str]) -> None:
        if len(text.text) > _MAX_CHARACTERS:
            raise text.fault(0, f"the formula passes {_MAX_CHARACTERS:,} characters, the limit.")
        self._text, self._lists = text, _brackets_with_commas(text)
        self._inputs, self._defined = set(inputs), set[str]()
        if text.latex and not inputs:  # then BC is a product, if B and C also stand alone
            self._inputs.update(re.findall(r"(?<![\w\\])[A-Za-z](?:_\w|[0-9]*)\b", text.text))
        self._listed, self._voters = inputs, 0  # the inputs in order; the length of each vote
        self._votes: list[bool] = []  # for each open bracket, whether it is that of atleast
        self._last = Token("_BREAK", "", 0)
        self._end = 0

    def __iter__(self) -> Iterator[Token]:
        while (piece := _PIECE.match(self._text.text, self._end)) and piece.end() > piece.end(1):
            self._end = piece.end()
            if piece["symbol"] == ";" and not self._votes:
                self._last = self._last._replace(value=";")
                continue
            new_line = not self._votes and ("\n" in piece["space"] or self._last.value == ";")
            tokens = self._tokens(piece, new_line)
            if self._last.type in _ENDS_OPERAND and tokens[0].type in _STARTS_OPERAND:
                if new_line:
                    yield Token("_BREAK", *tokens[0][1:])
                elif (self._text.latex or not piece["space"]) and self._multiplies(tokens[0]):
                    yield Token("AND", "*", tokens[0].position)
            elif self._last.value == ";":
                yield Token("_BREAK", *tokens[0][1:])
            if tokens[0].type == "_OPEN":
                self._votes.append(self._last.type == "_ATLEAST")
            elif tokens[0].type == "_CLOSE":
                self._votes.pop()
            yield from tokens
            self._last = tokens[-1]

    def _multiplies(self, token: Token) -> bool:
        letter = token.type == "NAME" and bool(_FACTOR.fullmatch(token.value))
        if self._text.latex and token.value != "v":  # there, a product has no sign
            return letter or token.type in ("_NOT", "_OPEN") or "_" in token.value[1:2]
        if self._last.type == "_PRIME":
            return token.type in ("NAME", "_OPEN")
        if self._last.type == "NAME":
            return token.type == "_OPEN"  # a known input, since any other word here is a call
        return self._last.type == "_CLOSE" and (letter or token.type == "_OPEN")

    def _tokens(self, piece: re.Match[str], new_line: bool) -> list[Token]:
        position = piece.end("space")
        if piece["defined"]:
            return self._head(piece, position)
        if piece["word"]:
            return self._word(piece["word"], position, piece["call"] is not None, new_line)
        if piece["vote"]:
            return self._vote(piece["vote"], position)
        if piece["number"]:
            return [Token(self._number(piece["number"]), piece["number"], position)]
        return [Token(_KINDS.get(piece["symbol"], "UNKNOWN"), piece["symbol"], position)]

    def _vote(self, written: str, position: int) -> list[Token]:
        """The tokens of atleast. The weights go to the inputs in order, or else to x1, x2, …"""
        vote = vote_cells(written)
        n = len(vote.typed)
        if self._voters not in (0, n):
            raise self._text.fault(position, "give each vote a weight for every voter, if only 0.")
        self._voters = n
        voters = self._listed if len(self._listed) == n else default_inputs(n)
        parts = [("_ATLEAST", written), ("_OPEN", "("), ("QUOTA", vote.typed_quota)]
        for weight, voter in zip(vote.typed, voters, strict=True):
            parts += ("_COMMA", ","), ("WEIGHT", weight), ("NAME", voter)
        return [Token(*part, position) for part in [*parts, ("_CLOSE", ")")]]

    def _head(self, piece: re.Match[str], position: int) -> list[Token]:
        parameters = re.findall(NAME, piece["parameters"] or "")
        for name in (piece["defined"], *parameters):
            if not is_plain_name(name):
                raise self._text.fault(position, f"{quoted(name)} is an operator or a constant.")
        self._defined.add(piece["defined"])
        self._inputs.update(parameters)
        self._listed = self._listed or parameters
        listed = [Token("PARAMETER", name, position) for name in parameters]
        return [Token("DEFINED", piece["defined"], position), *listed]

    def _word(self, word: str, position: int, bracket: bool, new_line: bool) -> list[Token]:
        kind = _KINDS.get(word.lower(), "NAME")
        follows_operand = self._last.type in _ENDS_OPERAND and self._last.value != ";"
        if word.lower() in _ALSO_NAMES and (new_line or not follows_operand):
            kind = "NAME"
        listing = bracket and self._text.text.index("(", self._end) in self._lists
        if kind in _INFIX and (listing or (bracket and not follows_operand)):
            kind = "GATE"
        if kind != "NAME":
            return [Token(kind, word, position)]
        known = word in self._inputs or word in self._defined
        parts = [] if known else factors(word)
        names = parts if parts and self._inputs.issuperset(parts) else [word]
        if listing or (bracket and not self._inputs.issuperset(names)):
            return [Token("GATE", word, position)]
        product = [Token("NAME", names[0], position)]
        for name in names[1:]:
            product += Token("AND", "*", position), Token("NAME", name, position)
        return product

    def _number(self, number: str) -> str:
        if self._votes and self._votes[-1]:
            if self._last.type == "_OPEN":
                return "QUOTA"
            times = _TIMES.match(self._text.text, self._end)
            if self._last.type == "_COMMA" and times:
                self._end = times.end()
                return "WEIGHT"
            if re.match(r",[0-9]{3}", self._text.text[self._end : self._end + 4]):
                raise self._text.fault(
                    self._end, "a comma parts two voters. Write numbers like 1000, not 1,000."
                )
        return _KINDS.get(number, "UNKNOWN")


def _brackets_with_commas(text: FormulaSource) -> set[int]:
    """The positions of the brackets that hold a comma. Raises unless all brackets are paired."""
    opened: list[int] = []
    lists = set()
    for mark in re.finditer(rf"#[^\n]*|{VOTE}|[(),]", text.text):
        if mark[0] == "(":
            opened.append(mark.start())
            if len(opened) > MAX_DEPTH:
                raise text.fault(mark.start(), f"brackets nest over {MAX_DEPTH:,} deep, the limit.")
        elif mark[0] == ")":
            if not opened:
                raise text.fault(mark.start(), "this bracket closes nothing. Remove it or add '('.")
            opened.pop()
        elif mark[0] == "," and opened:
            lists.add(opened[-1])
    if opened:
        raise text.fault(opened[-1], "this bracket is never closed. Add ')'.")
    return lists


class Assignment(NamedTuple):
    name: str  # empty for a final formula
    parameters: tuple[str, ...]
    term: BooleanTerm
    position: int


def formula_tree(written: str, inputs: Sequence[str]) -> Formula:
    """The syntax tree of `function.origin.formula`, given `function.inputs`.

    >>> tree = formula_tree("both = a ∧ b\\nboth ∨ c", ["a", "b", "c"])
    >>> tree.definitions["both"].kind, [term.text for term in tree.final.operands]
    ('and', ['both', 'c'])
    """
    *above, last = statements(FormulaSource.of(written, ""), inputs)
    return Formula({statement.name: statement.term for statement in above}, last.term)


@cache
def _grammar() -> Lark:
    from lark import Lark  # slow to load, and most users of this module parse nothing

    return Lark.open_from_package("linsep.readers", "grammar.lark", parser="lalr", lexer="basic")


def statements(text: FormulaSource, inputs: Sequence[str]) -> list[Assignment]:
    import lark

    parser = _grammar().parse_interactive("")
    for token in Tokenizer(text, inputs):
        tick()
        try:
            parser.feed_token(lark.Token(*token))
        except lark.UnexpectedToken:
            raise text.fault(token.position, _unexpected(token)) from None
    try:
        tree = parser.feed_token(lark.Token("$END", ""))
    except lark.UnexpectedToken:
        missing = "the formula ends too soon. An input is missing."
        raise text.fault(len(text.text.rstrip()), missing) from None
    # Children come before their parents, so no depth of brackets needs recursion.
    terms, built = _Terms(text), dict[int, Any]()
    for node in tree.iter_subtrees():
        tick()
        parts = [built.pop(id(child)) for child in node.children if isinstance(child, lark.Tree)]
        marks = [
            Token(child.type, child.value, child.start_pos or 0)
            for child in node.children
            if isinstance(child, lark.Token)
        ]
        built[id(node)] = terms.build(str(node.data), parts, marks)
    found: list[Assignment] = built[id(tree)]
    return found


def _unexpected(token: Token) -> str:
    found = token.value
    hint = "An input, an operator or a bracket is missing here, or is one too many."
    if found.lower() in _HINTS:
        hint = _HINTS[found.lower()]
    elif token.type == "_BREAK":
        hint = "Only the last formula has no name. Join the lines with an operator, or name each."
    elif token.type == "DEFINED":
        found, hint = f"{found} =", _HINTS["="]
    elif token.type == "UNKNOWN" and found[-1].isdigit():
        hint = "Numbers other than 0 and 1 stand only in atleast(3, 2*a, b, c)."
    elif token.type in ("NAME", "GATE", "_OPEN", "_NOT", "_ATLEAST"):
        guess = did_you_mean(found, _OPERATORS) if token.type == "NAME" and len(found) > 1 else ""
        hint = f"Put an operator such as 'and' before it.{guess}"
    return f"{quoted(found)} is not expected. {hint}"


def _negation(term: BooleanTerm) -> BooleanTerm:
    return BooleanTerm("not", (term,))


class _Voter(NamedTuple):
    term: BooleanTerm
    weight: Number = 1
    typed: str = ""


class _Terms:
    """Makes a term of each node of the grammar's tree."""

    def __init__(self, text: FormulaSource) -> None:
        self._text, self._in_ranges = text, 0

    def build(self, rule: str, parts: list[Any], marks: list[Token]) -> Any:
        match rule:
            case "name":
                return BooleanTerm("name", text=marks[0].value, position=marks[0].position)
            case "constant":
                return BooleanTerm("constant", text=marks[0].value)
            case "negation":
                return _negation(parts[0])
            case "all" | "any" | "odd":
                return self._chain(_CHAINS[rule], parts, marks)
            case "implies":
                return reduce(lambda b, a: BooleanTerm("implies", (a, b)), reversed(parts))
            case "iff":
                return reduce(lambda left, right: BooleanTerm("iff", (left, right)), parts)
            case "call":
                return self._call(marks[0], parts)
            case "span":
                return self._range(*marks)
            case "atleast":
                return self._vote(marks[0], parts)
        return self._part(rule, parts, marks)

    def _part(self, rule: str, parts: list[Any], marks: list[Token]) -> Any:
        """A node that is not a term: a voter, a statement, or the list of statements."""
        match rule:
            case "voter" if marks:
                with self._placed(marks[0]):
                    return _Voter(parts[0], parse_number(marks[0].value, ""), marks[0].value)
            case "voter":
                return _Voter(parts[0])
            case "definition":
                name, *parameters = (mark.value for mark in marks)
                return Assignment(name, tuple(parameters), parts[0], marks[0].position)
            case "final":
                return Assignment("", (), parts[0], len(self._text.text))
        return parts

    @contextmanager
    def _placed(self, token: Token) -> Iterator[None]:
        """Puts the line and column before an error. They are slow to find, so only then."""
        try:
            yield
        except InputError as error:
            raise InputError(f"{self._text.place(token.position)}{error}") from None

    def _chain(
        self, kind: Kind, operands: list[BooleanTerm], operators: list[Token]
    ) -> BooleanTerm:
        term = BooleanTerm(kind, tuple(operands))
        for operator in operators:
            if operator.value.lower() in _NEGATING:
                if len(operands) > 2:
                    raise self._text.fault(
                        operator.position,
                        f"with {quoted(operator.value)} the grouping matters. Add brackets, or "
                        "write one gate as a call, like nand(a, b, c).",
                    )
                return _negation(term)
        return term

    def _call(self, gate: Token, operands: list[BooleanTerm]) -> BooleanTerm:
        name = gate.value.lower()
        match name, operands:
            case "and" | "or" | "xor", _:
                return joined(name, operands)
            case "nand" | "nor" | "xnor", _:
                return _negation(joined(_NEGATED_GATES[name], operands))
            case "implies" | "iff", [left, right]:
                return BooleanTerm(name, (left, right))
            case "equivalent", [_, _, *_]:
                return joined("and", [BooleanTerm("iff", pair) for pair in pairwise(operands)])
            case "ite", [condition, then, otherwise]:
                branches = (condition, then), (_negation(condition), otherwise)
                return BooleanTerm("or", tuple(BooleanTerm("and", branch) for branch in branches))
            case "majority" | "maj", _:
                quota = Token("QUOTA", str(len(operands) // 2 + 1), gate.position)
                return self._vote(quota, list(map(_Voter, operands)))
        if name in _GATE_NAMES:
            problem = f"takes {'three' if name == 'ite' else 'two'} formulas, not {len(operands)}."
        elif len(operands) == 1 and _FACTOR.fullmatch(name):
            problem = f"is no gate. For a product, write {gate.value}*(...)."
        else:
            guess = did_you_mean(name[:40], (*_GATE_NAMES, "not", "atleast"))
            problem = f"is no gate.{guess} The gates are not, {', '.join(_GATE_NAMES)} and atleast."
        raise self._text.fault(gate.position, f"{quoted(gate.value)} {problem}")

    def _vote(self, typed_quota: Token, voters: list[_Voter]) -> BooleanTerm:
        operands, weights, typed = zip(*voters, strict=True)
        totals = [
            weight * len(term.operands) if term.kind == "range" else weight
            for term, weight, _ in voters
        ]
        with self._placed(typed_quota):
            quota = quota_of(typed_quota.value, totals, "")
        return BooleanTerm("atleast", operands, typed_quota.value, 0, quota, weights, typed)

    def _range(self, start: Token, end: Token) -> BooleanTerm:
        first, last = NUMBERED.fullmatch(start.value), NUMBERED.fullmatch(end.value)
        if not first or not last or first[1] != last[1]:
            raise self._text.fault(start.position, "a range needs one stem, like s1..s100.")
        if max(len(first[2]), len(last[2])) > 18 or abs(int(last[2]) - int(first[2])) >= MAX_INPUTS:
            raise self._text.fault(
                start.position, f"the range has too many inputs: the limit is {MAX_INPUTS:,}."
            )
        low, high = int(first[2]), int(last[2])
        self._in_ranges += abs(high - low) + 1
        if self._in_ranges > MAX_GATES:
            raise self._text.fault(
                start.position, f"the ranges name too many inputs: the limit is {MAX_GATES:,}."
            )
        step, width = 1 if low <= high else -1, min(len(first[2]), len(last[2]))
        names = (f"{first[1]}{k:0{width}}{first[3]}" for k in range(low, high + step, step))
        members = tuple(BooleanTerm("name", (), name, start.position) for name in names)
        return BooleanTerm("range", members, f"{start.value}..{end.value}")
