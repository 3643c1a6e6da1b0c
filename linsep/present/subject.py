"""What a write-up is about: the function, stated so that a reader can recognise it.

A claim rests on the function's rows or gates, or on its formula, which is confirmed when an answer
is loaded. Nothing vouches for its name and notes, so they appear in the closing remark alone.
"""

import re
from dataclasses import replace
from functools import cached_property
from math import comb
from typing import NamedTuple

from linsep.model import bits
from linsep.model.circuits import CircuitBuilder, tabulated
from linsep.model.functions import TRUE, Circuit, Function, Sample, Table, default_inputs
from linsep.model.numbers import counted
from linsep.model.rows import as_bits, as_table, has_signed_units
from linsep.present import rows
from linsep.present.blocks import (
    Block,
    FormulaText,
    Inline,
    Remark,
    TableBlock,
    Text,
    Theorem,
    say,
    variable,
)
from linsep.present.wording import (
    SUBSCRIPTS,
    class_names,
    has_default_names,
    has_own_classes,
    listed,
    typeset_name,
    typeset_quotes,
)
from linsep.readers.text import NAMED

# The characters that fit each place. What is longer is set apart, renamed or left out.
_LONGEST_FORMULA = 120  # within a sentence
_LONGEST_DEFINITIONS = 4000  # on a page
_NAMES_IN_A_HEADER = 20
_CLASSES_IN_A_TITLE = 36
_SHORT_NAME = 3  # no longer than x12, so renaming would gain nothing
# A map of the outputs then has at most 32 lines of 8, which fit a page.
_MAPPED_INPUTS = 8
_INPUTS_ACROSS = 3
_NEGATED_INPUT = re.compile(r"(?<!\w)\((¬\w+)\)")  # it needs no brackets
_RANGE = re.compile(r"\.\.")


class _Description(NamedTuple):
    name: str  # as a textbook calls it; empty if none does
    meaning: str  # it completes "which is true exactly when"


class Subject:
    """
    >>> import linsep
    >>> Subject(linsep.read("00010111")[0]).title
    'The majority of 3 inputs'
    """

    def __init__(self, function: Function) -> None:
        self._given = function
        self._declares = _has_long_names(function)
        # What the proof should speak of: the same function, under short names.
        self.function = function
        if self._declares:
            self.function = replace(function, inputs=default_inputs(len(function.inputs)))

    @cached_property
    def _boolean(self) -> Table | Circuit | None:
        """The function on 0s and 1s, unless it is data."""
        function = self.function
        if not isinstance(function, Sample):
            return function
        if has_signed_units(function):
            return as_table(as_bits(function))
        return None

    @cached_property
    def _description(self) -> _Description | None:
        return None if self._boolean is None else _describe(self._boolean)

    @property
    def _formula(self) -> str:
        formula = self._given.origin.formula
        return formula if self._boolean and len(formula) <= _LONGEST_DEFINITIONS else ""

    @property
    def short(self) -> str:
        """A few words for a title."""
        if self._description and self._description.name:
            return self._description.name
        if self._boolean is None:
            false, true = class_names(self.function)
            named = has_own_classes(self.function) and len(false + true) <= _CLASSES_IN_A_TITLE
            return f"{true} against {false}" if named else "this data set"
        return f"this function of {counted(len(self.function.inputs), 'input')}"

    @property
    def title(self) -> str:
        return self.short[0].upper() + self.short[1:]

    @property
    def phrase(self) -> list[Inline]:
        """The function within a sentence. `theorem` adds what this leaves to be defined."""
        return self._statement[0]

    @property
    def computes(self) -> list[Inline]:
        """What a unit that is right on every row does."""
        if self._boolean is None and has_own_classes(self.function):
            false, true = class_names(self.function)
            return [f"separates {true} from {false} in ", *self.phrase]
        if self._boolean is None:
            return ["separates the true rows from the false rows in ", *self.phrase]
        return ["computes ", *self.phrase]

    @property
    def computes_it(self) -> str:
        """The same, once the function has been stated."""
        return "computes this function" if self._boolean else "separates these two classes"

    def theorem(self, *text: Inline) -> Theorem:
        """The first claim of a write-up, with the definitions that it needs."""
        return Theorem([say(*text), *self.definitions])

    @property
    def definitions(self) -> list[Block]:
        """The function's table or the parts of its formula, and the names of its inputs."""
        blocks = list(self._statement[1])
        if self._boolean and isinstance(self.function, Sample):
            blocks.append(say("False is written -1 and true 1, in the inputs and in the output."))
        elif self._boolean and has_own_classes(self.function):
            false, true = class_names(self.function)
            blocks.append(say(f"True stands for {true}, and false for {false}."))
        if self._declares:
            names = enumerate(self._given.inputs)
            lines: list[list[Text]] = [
                [variable(typeset_name(self.function, i)), name] for i, name in names
            ]
            blocks += [say("The inputs are:"), TableBlock("rp", lines)]
        return blocks

    def closing(self, *text: Inline) -> Remark:
        """Who checked what, and then what was read."""
        notes = [typeset_quotes(note) for note in self._given.origin.notes]
        name = self._given.name
        if not (self._formula or self._description or notes) and name != "f":
            notes.insert(0, f"The input was named “{name}”.")
        return Remark([say(*text, " " if text and notes else "", " ".join(notes))])

    @cached_property
    def _statement(self) -> tuple[list[Inline], list[Block]]:
        function, description = self.function, self._description
        inputs = counted(len(function.inputs), "input")
        if self._formula:
            return self._by_formula()
        if description and description.meaning:
            name = description.name or f"the function of {inputs}"
            return [name], [say(f"This function is true exactly when {description.meaning}.")]
        if isinstance(function, Circuit):
            gates = counted(len(function.gates), "gate")
            return [f"the function of {inputs} that the given circuit of {gates} defines"], []
        what = "the data" if self._boolean is None else "the function"
        if table := small_table(function):
            return [f"{what} in this table"], [table]
        if isinstance(function, Table) and 4 < len(function.inputs) <= _MAPPED_INPUTS:
            return ["the function in this table"], _map(function)
        true = function.true.bit_count() if isinstance(function, Table) else sum(function.labels)
        size = counted(function.row_count, "row")
        if self._boolean is None:
            return [f"the given data ({size}, {inputs})"], []
        return [f"the given function of {inputs}, which is true on {true:,} of its {size}"], []

    def _by_formula(self) -> tuple[list[Inline], list[Block]]:
        *definitions, formula = self._formula.split("\n")
        parts = [line.partition(" = ")[::2] for line in definitions]
        names = {*self._given.inputs, *(name for name, _ in parts)}
        notes = _notes_on(self._formula)
        if not parts and len(formula) <= _LONGEST_FORMULA:
            return [self._typeset(formula, names)], notes
        output = variable(rows.output_name(self._given, classes=False))
        lines: list[list[Text]] = [[variable(n), "=", self._typeset(f, names)] for n, f in parts]
        lines.append([output, "=", self._typeset(formula, names)])
        return ["the function ", output, " that is defined here"], [
            TableBlock("rcp", lines),
            *notes,
        ]

    def _typeset(self, text: str, names: set[str]) -> FormulaText:
        parts = list(FormulaText.of(_NEGATED_INPUT.sub(r"\1", text), names).parts)
        if has_default_names(self._given):
            inputs = set(self._given.inputs)
            parts[1::2] = (p.translate(SUBSCRIPTS) if p in inputs else p for p in parts[1::2])
        parts[::2] = (_RANGE.sub(", …, ", signs).replace("*", "·") for signs in parts[::2])
        return FormulaText(tuple(parts))


def small_table(function: Function) -> TableBlock | None:
    """Every row, if they are few and narrow enough for a page."""
    if isinstance(function, Circuit) or not 0 < function.row_count <= rows.ALL_ROWS:
        return None
    listed = rows.every_row(function)
    if not rows.fits_columns(len(function.inputs), [row.x for row in listed]):
        return None
    return rows.row_grid(function, listed, rows.input_heads(function))


def _has_long_names(function: Function) -> bool:
    """With more inputs than fit across a table, their names stand in lists, which wrap."""
    lengths = [len(name) for name in function.inputs[: rows.BIT_COLUMNS + 1]]
    if not lengths or len(lengths) > rows.BIT_COLUMNS or has_default_names(function):
        return False
    return max(lengths) > _SHORT_NAME and sum(lengths) > _NAMES_IN_A_HEADER


def _notes_on(formula: str) -> list[Block]:
    """The notation that a course in logic does not teach."""
    notes: list[Block] = []
    if formula.startswith("["):
        notes.append(
            say(
                "This weighted vote is true when the votes of its true inputs, listed after the "
                "semicolon, add up to at least the quota before it."
            )
        )
    meanings = {"atleast": "at least", "atmost": "at most", "exactly": "exactly"}
    weighted = " A factor says how often an argument counts." if "*" in formula else ""
    for word, meaning in meanings.items():
        if re.search(rf"\b{word}\(", formula):
            call = FormulaText((f"{word}(", "k", ", …)"))
            rest = f" of its other arguments are true.{weighted}"
            notes.append(say("Here ", call, f" says that {meaning} ", variable("k"), rest))
    return notes


def _map(table: Table) -> list[Block]:
    """The outputs, with the first inputs down the side and the last ones across."""
    n = len(table.inputs)
    down = n - _INPUTS_ACROSS
    across = [bits.row_at(k, _INPUTS_ACROSS) for k in range(1 << _INPUTS_ACROSS)]
    heads = rows.input_heads(table)
    lines = []
    for k in range(1 << down):
        start = bits.row_at(k, down)
        values = (table.value((*start, *last)) for last in across)
        lines.append([*map(str, start), *("–" if y is None else str(y) for y in values)])
    header = [*heads[:down], *("".join(map(str, last)) for last in across)]
    first, second, third = (variable(typeset_name(table, i)) for i in range(down, n))
    free = "" if table.complete else " A dash leaves the output open."
    return [
        TableBlock(f"{'c' * down}|{'c' * len(across)}", lines, header),
        say("The columns are headed by the values of ", first, ", ", second, " and ", third,
            f".{free}"),
    ]  # fmt: skip


def _describe(function: Function) -> _Description | None:
    """Symmetric functions, which depend only on how many inputs are true, and comparators."""
    n = len(function.inputs)
    counts = _true_counts(function)
    if counts is not None:
        return _symmetric(n, counts)
    if n >= 4 and _is_comparator(function):
        return _Description(
            f"the comparison of two {n // 2}-bit numbers",
            f"the first {n // 2} inputs, as a binary number with the high bit first, are at least "
            f"the last {n // 2}",
        )
    return None


def _true_counts(function: Function) -> list[int] | None:
    """The numbers of true inputs that make it true; None unless it is plainly symmetric."""
    if isinstance(function, Circuit):
        return _counts_of_gate(function)
    if not (isinstance(function, Table) and function.complete):
        return None
    n = len(function.inputs)
    counts = [k for k in range(n + 1) if function.true >> ((1 << k) - 1) & 1]
    if function.true.bit_count() != sum(comb(n, k) for k in counts):
        return None
    # Swaps of neighbours generate every permutation.
    swaps = ([*range(i), i + 1, i, *range(i + 2, n)] for i in range(n - 1))
    unchanged = all(bits.permute_inputs(function.true, swap) == function.true for swap in swaps)
    return counts if unchanged else None


def _counts_of_gate(circuit: Circuit) -> list[int] | None:
    """For one gate that sees each input once, either all of them negated or none."""
    n = len(circuit.inputs)
    if len(circuit.gates) != 1 or circuit.care != TRUE or circuit.output >> 1 != n + 1:
        return None
    (gate,) = circuit.gates
    negations = {operand & 1 for operand in gate.operands}
    nodes = sorted(operand >> 1 for operand in gate.operands)
    if nodes != list(range(1, n + 1)) or len(negations) != 1 or set(gate.weights) - {1}:
        return None

    def output(count: int) -> bool:
        seen = n - count if negations == {1} else count
        value = {"and": seen == n, "xor": seen % 2 == 1, "atleast": seen >= gate.quota}[gate.kind]
        return value != bool(circuit.output & 1)

    return list(filter(output, range(n + 1)))


def _symmetric(n: int, counts: list[int]) -> _Description:
    inputs, everything = counted(n, "input"), list(range(n + 1))
    if not counts or counts == everything:
        return _Description("", "")
    if n == 1:
        if counts == [0]:
            return _Description("NOT", "its one input is false")
        return _Description("the identity", "its one input is true")

    def gate(name: str) -> str:
        return name if n == 2 else f"the {name} of {inputs}"

    known = [
        ([n], gate("AND"), "all of its inputs are true"),
        (everything[1:], gate("OR"), "at least one of its inputs is true"),
        (everything[:-1], gate("NAND"), "at least one of its inputs is false"),
        ([0], gate("NOR"), "none of its inputs is true"),
        (
            everything[1::2],
            "XOR" if n == 2 else f"the parity of {inputs}",
            "an odd number of its inputs are true",
        ),
        (everything[::2], gate("XNOR"), "an even number of its inputs are true"),
        (
            everything[n // 2 + 1 :],
            f"the majority of {inputs}",
            f"at least {n // 2 + 1:,} of its inputs are true",
        ),
    ]
    for their_counts, name, meaning in known:
        if counts == their_counts:
            return _Description(name, meaning)
    if counts == everything[counts[0] :]:
        amount = f"at least {counts[0]:,}"
    elif counts == everything[: counts[-1] + 1]:
        amount = f"at most {counts[-1]:,}"
    else:
        amount = listed([str(count) for count in counts], "or")
    return _Description("", f"the number of true inputs is {amount}")


def _is_comparator(function: Function) -> bool:
    n = len(function.inputs)
    if n % 2 or not isinstance(function, Table | Circuit):
        return False
    half = 1 << n // 2
    if isinstance(function, Table) and function.true.bit_count() != half * (half + 1) // 2:
        return False
    builder = CircuitBuilder(function.inputs)
    output = NAMED["comparator"].build(builder, [builder.input(i) for i in range(n)])
    comparator = builder.circuit(output, name="comparator")
    return function == (tabulated(comparator) if isinstance(function, Table) else comparator)
