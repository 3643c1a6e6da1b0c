"""What a file states, whichever prover gets it: a function, and claims about it.

The function takes the form of a formula, its rows, or a packed table. The formula is the one that
was typed, or else one that is read off the circuit's gates. The user's names become identifiers
here, and stay mere text in comments.
"""

from __future__ import annotations

import re
import textwrap
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from importlib.resources import files
from math import ceil, lcm
from string import Template
from typing import NamedTuple, TypeVar

from linsep.errors import InputError
from linsep.inequalities import MIRRORED, RELATIONS, Relation, contradicts, is_strict, least_firing
from linsep.model import bits
from linsep.model.answers import GE, Convention, Core, Unit
from linsep.model.circuits import tabulated
from linsep.model.functions import TRUE, Circuit, Function, Gate, Row, Sample, Table, ranges
from linsep.model.numbers import number_text
from linsep.model.rows import corner_number, is_bipolar
from linsep.present.reports import restriction
from linsep.readers.formulas import circuit_of
from linsep.readers.syntax import BooleanTerm, Formula, bottom_up, fold, formula_tree

_LONGEST_CHAIN = 32  # provers read a chain of operands by recursion
_DEEPEST_TYPED = 100  # and nested terms too, so a deeper formula gives way to its gates
_DEEPEST_INLINED = 6  # a gate above more levels gets a name, for the reader's sake

# The limits of an export, which keep the file small enough for a prover to read.
MAX_TABLE_INPUTS = 20
MAX_CELLS = 125_000
_MAX_WIRES = 50_000
_MAX_CIRCUIT_INPUTS = 2_000
MAX_LOCAL_DEFINITIONS = 200  # Lean is slow on many nested `let`
# A table of so few rows reads better as a list than packed into a number.
_ALWAYS_LISTED = 64
_LISTED_WHEN_SPARSE = 1_024
# Gates that must be tried on every row give way to their table past these, to keep proofs quick.
_WIRES_TRIED = 4_000
_WIRES_TIMES_ROWS = 1 << 28
MEANINGS = {"function": "The function.", "defined": "The rows that are not don't-cares."}

_LONGEST = 60  # characters of an identifier, so that it fits a line
# The letters beyond ASCII that Coq reads: Latin, Greek, Cyrillic, kana, Han and Hangul.
_LETTERS = "À-ÖØ-öø-žΑ-ΡΣ-Ωά-ώЁА-яёぁ-ゖァ-ヺ一-龥가-힣"
_NOT_IN_A_NAME = re.compile(f"[^A-Za-z0-9_{_LETTERS}]+")

# Lean keeps every step of a computation: at its limit it takes a minute and some 4 GB.
_MAX_PRODUCTS = {"lean": 250_000, "coq": 20_000_000}


T = TypeVar("T")


def batched(items: Sequence[T], size: int) -> list[Sequence[T]]:
    """As `itertools.batched` of Python 3.12."""
    return [items[k : k + size] for k in range(0, len(items), size)]


class Listed(NamedTuple):
    """Every row, with its values multiplied by one denominator."""

    rows: list[tuple[tuple[int, ...], int]]
    denominator: int


class Switched(NamedTuple):
    """A function of inputs that are on or off. Each part is a formula or a packed truth table."""

    f: Formula | int
    defined: Formula | int | None = None  # None where no row is a don't-care
    off: int = 0  # the number that an input stands for when it is off
    had_fractions: bool = False

    @property
    def parts(self) -> dict[str, Formula | int]:
        if self.defined is None:
            return {"function": self.f}
        return {"function": self.f, "defined": self.defined}

    @property
    def kinds(self) -> set[str]:
        """The kinds of term in the formulas, and "table" if there is one."""
        if isinstance(self.f, int):
            return {"table"}
        formulas = (part for part in self.parts.values() if isinstance(part, Formula))
        return {term.kind for formula in formulas for term in terms_of(formula)}


Form = Listed | Switched


def form_of(function: Function, *, every_row: bool) -> Form:
    """`every_row` says that the prover must try them all, and not just those of a core."""
    n = len(function.inputs)
    if isinstance(function, Sample):
        listed = listed_form(function)
        table = None if function.tolerance else _bipolar_table(function, listed)
        formula = _as_formula(table, every_row) if table else None
        return formula._replace(off=-1) if formula else listed
    if formula := _as_formula(function, every_row):
        return formula
    if isinstance(function, Circuit):
        raise _too_large()
    if _is_short(function) or n > MAX_TABLE_INPUTS:
        return listed_form(function)
    return Switched(function.true, None if function.complete else function.true | function.false)


def _as_formula(function: Table | Circuit, every_row: bool) -> Switched | None:
    n = len(function.inputs)
    if not 0 < n <= (MAX_TABLE_INPUTS if every_row else _MAX_CIRCUIT_INPUTS):
        return None
    circuit = function if isinstance(function, Circuit) else function.origin.circuit
    wires = sum(len(gate.operands) for gate in circuit.gates) if circuit else 0
    if wires > _MAX_WIRES:
        return None
    typed = _typed_formula(function)
    if typed and (len(typed.definitions) <= MAX_LOCAL_DEFINITIONS or not every_row):
        return Switched(for_provers(typed), had_fractions=_has_fractions(typed))
    if circuit is None:
        return None
    if isinstance(function, Table) and _is_short(function) and wires >= function.row_count:
        return None
    if every_row and (wires > _WIRES_TRIED or wires << n > _WIRES_TIMES_ROWS):
        return None
    roots = [circuit.output] if circuit.care == TRUE else [circuit.output, circuit.care]
    f, *defined = formulas = [for_provers(gate_formula(circuit, root)) for root in roots]
    if every_row and any(len(part.definitions) > MAX_LOCAL_DEFINITIONS for part in formulas):
        return None
    return Switched(f, defined[0] if defined else None)


def _is_short(table: Table) -> bool:
    sparse = min(_LISTED_WHEN_SPARSE, (1 << len(table.inputs)) // 8)
    return table.row_count <= max(_ALWAYS_LISTED, sparse)


def _bipolar_table(sample: Sample, listed: Listed) -> Table | None:
    """The table of a sample that is every row of −1 and 1, once each."""
    n = len(sample.inputs)
    rows = dict(listed.rows)
    if not (len(rows) == sample.row_count == 1 << n and is_bipolar(sample)):
        return None
    true = bits.mask_of((corner_number(x) for x, y in rows.items() if y), n)
    return Table(sample.inputs, true, bits.all_rows(n) ^ true, sample.name, sample.origin)


def listed_form(function: Table | Sample) -> Listed:
    denominator = lcm(*function.scales) if isinstance(function, Sample) else 1
    if function.row_count * len(function.inputs) > MAX_CELLS:
        raise _too_large()
    return Listed([(times_denominator(x, denominator), y) for x, y in function.rows()], denominator)


def times_denominator(x: Row, denominator: int) -> tuple[int, ...]:
    return tuple(int(value * denominator) for value in x)


def _too_large() -> InputError:
    return InputError(
        f"This is too large to export. The limits are tables of {MAX_TABLE_INPUTS} inputs, data of "
        f"{MAX_CELLS:,} values, and for refutations alone, circuits of {_MAX_CIRCUIT_INPUTS:,} "
        f"inputs and {_MAX_WIRES:,} wires. `linsep check --json` gives a certificate at any size."
    )


def _typed_formula(function: Table | Circuit) -> Formula | None:
    """The formula of the function's origin, provided that it is that function.

    A stored answer may say anything of its origin, since the checker does not look at it.
    """
    if not function.origin.formula:
        return None
    try:
        formula = formula_tree(function.origin.formula, function.inputs)
        if not _is_well_formed(formula, function.inputs):
            return None
        rebuilt = circuit_of(formula, function.inputs, function.name)
    except InputError:
        return None
    same = (tabulated(rebuilt) if isinstance(function, Table) else rebuilt) == function
    return formula if same else None


def _is_well_formed(formula: Formula, inputs: tuple[str, ...]) -> bool:
    known = set(inputs)
    for name, root in [*formula.definitions.items(), ("", formula.final)]:
        depth: int = fold(root, lambda _, below: 1 + max(below, default=0))
        terms = list(bottom_up(root))
        if any(len(term.weights) != len(term.operands) for term in terms if term.kind == "atleast"):
            return False
        used = {term.text for term in terms if term.kind == "name"}
        if depth > _DEEPEST_TYPED or name in known or not used <= known:
            return False
        known.add(name)
    return True


def terms_of(formula: Formula) -> list[BooleanTerm]:
    return list(bottom_up(*formula.definitions.values(), formula.final))


def _has_fractions(formula: Formula) -> bool:
    numbers = (number for term in terms_of(formula) for number in (term.quota, *term.weights))
    return any(number.denominator != 1 for number in numbers)


def for_provers(formula: Formula) -> Formula:
    """The same formula with no range, no fraction and no long chain."""
    definitions = {name: fold(term, _plain) for name, term in formula.definitions.items()}
    return Formula(definitions, fold(formula.final, _plain))


def _plain(term: BooleanTerm, operands: list[BooleanTerm]) -> BooleanTerm:
    if term.kind == "atleast":
        weights, voters = zip(*replace(term, operands=tuple(operands)).votes(), strict=True)
        scale = lcm(*(weight.denominator for weight in weights))
        whole = tuple(int(weight * scale) for weight in weights)
        return BooleanTerm("atleast", voters, quota=ceil(term.quota * scale), weights=whole)
    while term.kind != "range" and len(operands) > _LONGEST_CHAIN:
        groups = batched(operands, _LONGEST_CHAIN)
        operands = [
            BooleanTerm(term.kind, tuple(group)) if group[1:] else group[0] for group in groups
        ]
    return replace(term, operands=tuple(operands))


def gate_formula(circuit: Circuit, root: int) -> Formula:
    """A literal of the circuit as a formula, with a definition for each gate that is shared.

    A circuit has no OR. De Morgan's law brings it back: going down from the root, an AND that is
    wanted negated becomes the OR of its negated operands.
    """
    first = len(circuit.inputs) + 1
    uses = Counter([root >> 1])
    wanted = {root >> 1: root}  # the first literal by which each node is reached
    cone: list[tuple[int, Gate, list[int]]] = []
    for node, gate in reversed(list(enumerate(circuit.gates, first))):
        if node in wanted:
            flip = wanted[node] & 1 if gate.kind == "and" else 0
            literals = [literal ^ flip for literal in gate.operands]
            for literal in literals:
                uses[literal >> 1] += 1
                wanted.setdefault(literal >> 1, literal)
            cone.append((2 * node + flip, gate, literals))

    terms = {
        2 * node: BooleanTerm("name", text=name) for node, name in enumerate(circuit.inputs, 1)
    }
    terms |= {TRUE: BooleanTerm("constant", text="1"), TRUE ^ 1: BooleanTerm("constant", text="0")}

    def term_of(literal: int) -> BooleanTerm:
        return terms.get(literal) or BooleanTerm("not", (terms[literal ^ 1],))

    stem = "g"
    while any(name.removeprefix(stem).isdigit() for name in circuit.inputs if name[:1] == "g"):
        stem += "_"
    definitions: dict[str, BooleanTerm] = {}
    depths: Counter[int] = Counter()
    for literal, gate, literals in reversed(cone):
        node, operands = literal >> 1, tuple(map(term_of, literals))
        term = BooleanTerm("or" if literal & 1 else gate.kind, operands)
        if gate.kind == "atleast":
            term = replace(term, quota=gate.quota, weights=gate.weights)
        depth = 1 + max((depths[operand >> 1] for operand in literals), default=0)
        stands_apart = uses[node] > 1 or depth > _DEEPEST_INLINED or gate.kind == "atleast"
        if not operands:
            term = _without_operands(gate, negated=bool(literal & 1))
        elif stands_apart and node != root >> 1:
            name = f"{stem}{len(definitions) + 1}"
            definitions[name], term, depth = term, BooleanTerm("name", text=name), 0
        terms[literal], depths[node] = term, depth
    return Formula(definitions, term_of(root))


def _without_operands(gate: Gate, *, negated: bool) -> BooleanTerm:
    """Only a circuit written by hand has such a gate."""
    truth = {"and": not negated, "xor": False, "atleast": gate.quota <= 0}[gate.kind]
    return BooleanTerm("constant", text=str(int(truth)))


def _printable(text: str) -> str:
    """A space in place of each line break, control character and mark that reorders text."""
    return "".join(character if character.isprintable() else " " for character in text)


class Identifiers:
    """A different identifier for each input and definition, as like its name as the prover allows.

    `preludes/PROVER.words` lists the prover's keywords, and then the words of our own that an
    identifier could hide.
    """

    def __init__(self, prover: str, inputs: Sequence[str], defined: Iterable[str] = ()) -> None:
        words = files(__package__).joinpath("preludes", f"{prover}.words").read_text("utf-8")
        self._quotes = {"lean": "«{}»", "coq": "{}", "smt2": "|{}|"}[prover]
        self._words: dict[str, str] = {}
        self._inputs = inputs
        preferred = {name: _word(name) for name in [*inputs, *defined]}
        taken = set(words.split())
        # Those that need no change choose first.
        for name in sorted(preferred, key=lambda name: preferred[name] != name or name in taken):
            word = preferred[name]
            if word in taken:
                word += "_"
            while word in taken:
                word += str(len(taken))
            taken.add(word)
            self._words[name] = word

    def __getitem__(self, name: str) -> str:
        word = self._words[name]
        return word if word.isascii() else self._quotes.format(word)

    @property
    def inputs(self) -> list[str]:
        return [self[name] for name in self._inputs]

    @property
    def renamed(self) -> list[str]:
        """A sentence on the names that had to change, if any did."""
        changes = [f"{word} is {name}" for name, word in self._words.items() if word != name]
        return [f"Renamed: {', '.join(changes)}."] if changes else []


def _word(name: str) -> str:
    pieces = _NOT_IN_A_NAME.split(unicodedata.normalize("NFKC", name))
    word = "_".join(filter(None, pieces))[:_LONGEST]
    return word if word[:1].isalpha() else f"x{word}"


class Separates(NamedTuple):
    """The unit has the function's output on every row."""

    name: str
    remark: str
    unit: Unit


class Scores(NamedTuple):
    """A unit with this score has the function's output on every row."""

    name: str
    remark: str
    score: str  # a function from a row to an integer, which the definitions give
    definitions: str  # in the prover's language
    by_sign: bool = False  # claim more: the score is positive or negative, and never zero


class Refutes(NamedTuple):
    """No unit has the function's output on every row, whether it sees the row or a view of it."""

    name: str
    remark: str
    core: Core
    view: str = ""  # a function from a row to a list of integers, which the definitions give
    definitions: str = ""

    @property
    def near(self) -> bool:
        """Whether the claim is about all values within the tolerance."""
        return self.core.within_tolerance


Claim = Separates | Scores | Refutes


@dataclass(frozen=True)
class Statement:
    function: Function
    form: Form
    convention: Convention
    headline: str  # what follows the function's name
    claims: tuple[Claim, ...]

    @property
    def n(self) -> int:
        return len(self.function.inputs)

    @property
    def denominator(self) -> int:
        return denominator_of(self.form)

    @property
    def firing(self) -> Relation:
        """How the score of a true row compares with zero."""
        return RELATIONS[self.convention.name][1]

    @property
    def from_zero(self) -> Relation:
        """How zero compares with the score of a true row."""
        return MIRRORED[self.firing]

    def identifiers(self, prover: str) -> Identifiers:
        if isinstance(self.form, Listed):
            return Identifiers(prover, ())
        formulas = (part for part in self.form.parts.values() if isinstance(part, Formula))
        defined = (name for formula in formulas for name in formula.definitions)
        return Identifiers(prover, self.function.inputs, defined)

    def core_keys(self, core: Core) -> list[tuple[int, int]]:
        """Each multiplier, with its row's place in the list or else its row number."""
        if not isinstance(self.form, Listed):
            return [(row.multiplier, corner_number(row.x)) for row in core]
        place = {row: k for k, row in enumerate(self.form.rows)}
        return [
            (row.multiplier, place[times_denominator(row.x, self.denominator), row.y])
            for row in core
        ]

    def heading(self, command: str) -> list[str]:
        return wrapped(f"{self.function.name} {self.headline}.", f"Check with: {command}")

    def remarks(self, renamed: list[str]) -> list[str]:
        """What a reader must know to compare the definition with the function."""
        origin, form = self.function.origin, self.form
        said = list(renamed)
        if isinstance(form, Listed):
            said += self.order_of_inputs()
        elif form.had_fractions:
            said.append(
                "A vote is multiplied by the common denominator of its weights, and its quota is "
                "rounded up."
            )
        if origin.classes and origin.classes != ("0", "1"):
            said.append(f"True stands for the output {origin.classes[1]}.")
        if origin.notation == "threshold":
            said.append("The threshold is the bias with its sign changed.")
        return wrapped(*said)

    def order_of_inputs(self) -> list[str]:
        names = ", ".join(ranges(self.function.inputs))
        return wrapped(f"The inputs, in order: {names or 'none'}.")

    def prelude(self, name: str, fires: str) -> str:
        """`fires` is the sign that stands between zero and the score of a true row."""
        text = files(__package__).joinpath("preludes", name).read_text("utf-8")
        strict_side = "true" if is_strict(self.convention) else "false"
        least = least_firing(self.convention)
        one, plus_b = (1, " + b") if self.convention.has_bias else (0, "")
        return Template(text).substitute(
            fires=fires, strict_side=strict_side, least=least, one=one, plus_b=plus_b
        )


def wrapped(*sentences: str) -> list[str]:
    """Lines for a comment, with nothing in them that ends a line."""
    return [
        line
        for text in sentences
        for line in textwrap.wrap(
            _printable(text), 94, break_on_hyphens=False, break_long_words=False
        )
    ]


def denominator_remark(denominator: int) -> list[str]:
    return wrapped(
        f"Each value is listed times this denominator: 1 is listed as {number_text(denominator)}. "
        "A bias is multiplied by it too, which multiplies the whole score by it and leaves its "
        "sign as it was."
    )


def denominator_of(form: Form) -> int:
    return form.denominator if isinstance(form, Listed) else 1


def verdict_statement(
    function: Function, convention: Convention, certificate: Unit | Core
) -> Statement:
    form = form_of(function, every_row=isinstance(certificate, Unit))
    claim: Claim
    units, bias = restriction(convention), convention.has_bias
    if isinstance(certificate, Unit):
        remark = "These weights and this bias give the function's output on every row."
        headline, claim = (
            f"is linearly separable{units}",
            Separates("separable", remark, certificate),
        )
    else:
        headline, where = f"is not linearly separable{units}", "on every row"
        if certificate.within_tolerance:
            headline += " within its tolerance"
            where = "on every point that is near a row"
        unit = "weights and bias" if bias else "weights with no bias"
        remark = f"No {unit} give the function's output {where}."
        if convention.name == "strict":
            remark += " That is so even if one class may lie on the boundary."
            convention = convention.with_name("ge" if contradicts(certificate, GE) else "gt")
        claim = Refutes("not_separable", remark, certificate)
    return Statement(function, form, convention, headline, (claim,))


def rows_tried(function: Function, form: Form) -> int:
    return len(form.rows) if isinstance(form, Listed) else 1 << len(function.inputs)


def limit_products(prover: str, products: int, question: str, *, coq_too: bool = False) -> None:
    """Refuse a proof that has the prover multiply more often than it can in a few minutes.

    `coq_too` says that Coq, whose limit is higher, can prove the same claim.
    """
    if products > _MAX_PRODUCTS[prover]:
        other = f" (in Coq, {_MAX_PRODUCTS['coq']:,})" if coq_too and prover == "lean" else ""
        raise InputError(
            f"This is too large to export: the proof takes {products:,} multiplications, and the "
            f"limit in {prover.title()} is {_MAX_PRODUCTS[prover]:,}{other}. "
            f"`linsep {question} --json` still gives the certificate."
        )
