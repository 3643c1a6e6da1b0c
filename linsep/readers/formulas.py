"""Rules as functions: formulas, lists of minterms, `.rule` files and winning coalitions.

A formula's syntax tree gives its inputs and outputs, and then a circuit. A list of minterms or
maxterms is written like f(a, b, c) = Σm(3, 5, 6) + d(7).
"""

import re
import unicodedata
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial
from numbers import Integral
from pathlib import Path
from typing import Any

from linsep.errors import InputError, did_you_mean, quoted
from linsep.model import bits
from linsep.model.circuits import CircuitBuilder
from linsep.model.functions import (
    FALSE,
    TRUE,
    Circuit,
    Origin,
    Table,
    caution,
    natural_key,
)
from linsep.model.numbers import whole_numbers
from linsep.readers.literals import GATES, plain_spaces, read_vote, share_caution
from linsep.readers.options import LazyFunction, ReadOptions, distinct
from linsep.readers.syntax import (
    NAME,
    NUMBERED,
    Assignment,
    BooleanTerm,
    Formula,
    FormulaSource,
    Tokenizer,
    bottom_up,
    echo,
    factors,
    is_plain_name,
    joined,
    statements,
)
from linsep.runtime.limits import MAX_TABLE_INPUTS, tick


def read_formula(written: str, options: ReadOptions, name: str = "f") -> Circuit:
    """One formula, or a vote. Every `origin.formula` reads back through this.

    >>> read_formula("Z = p nor q", ReadOptions()).origin.formula
    '¬(p ∨ q)'
    """
    if vote := read_vote(written, options):
        return vote
    outputs = _outputs(written, options, "", name)
    if len(outputs) > 1:
        raise InputError(
            f"{quoted(written)} defines {len(outputs)} outputs. Give one at a time, or save them "
            "in a .rule file."
        )
    (build,) = outputs.values()
    return build()


def _outputs(
    written: str, options: ReadOptions, source: str, name: str
) -> dict[str, partial[Circuit]]:
    """The final formula; or without one, each definition that no other uses."""
    text = FormulaSource.of(written, source)
    found = statements(text, options.inputs or ())
    names = _Names(text, found, options.inputs)
    terms = {statement.name: statement.term for statement in found}
    if "" in terms:
        final = terms.pop("")
        notes = [caution(f"{unused} is defined but never used.") for unused in names.unused]
        return {name: partial(circuit_of, Formula(terms, final), names.inputs, name, notes)}
    places = {statement.name: statement.position for statement in found}

    def build(output: str) -> Circuit:
        needed, pending = set[str](), [output]
        while pending:
            new = names.uses[pending.pop()] - needed
            needed |= new
            pending += new
        definitions = {used: terms[used] for used in sorted(needed, key=places.__getitem__)}
        return circuit_of(Formula(definitions, terms[output]), names.inputs, output)

    return {output: partial(build, output) for output in names.unused}


def circuit_of(
    formula: Formula, inputs: Sequence[str], name: str, notes: Sequence[str] = ()
) -> Circuit:
    builder = CircuitBuilder(inputs)
    signals = {input_name: builder.input(i) for i, input_name in enumerate(inputs)}
    literals: dict[BooleanTerm, int] = {}
    for defined, root in [*formula.definitions.items(), ("", formula.final)]:
        for term in bottom_up(root):
            tick()
            if term.kind == "name":
                literals[term] = signals[term.text]
            elif term.kind != "range":
                literals[term] = _gate(builder, term, literals)
        signals[defined] = literals[root]
    votes = (term for term in literals if term.kind == "atleast")
    cautions = [c for vote in votes for c in share_caution(vote.text, vote.quota, vote.weights)]
    origin = Origin(echo(formula), tuple(dict.fromkeys([*notes, *cautions])))
    return builder.circuit(literals[formula.final], name=name, origin=origin)


def _gate(builder: CircuitBuilder, term: BooleanTerm, literals: dict[BooleanTerm, int]) -> int:
    if term.kind == "atleast":
        votes = term.votes()
        quota, *weights = whole_numbers([term.quota, *(weight for weight, _ in votes)])
        voters = (literals[voter] for _, voter in votes)
        return builder.at_least(quota, zip(weights, voters, strict=True))
    if term.kind == "constant":
        return TRUE if term.truth else FALSE
    gate = GATES["xnor" if term.kind == "iff" else term.kind]
    return gate(builder, [literals[operand] for operand in term.operands])


class _Names:
    """Which names of a formula are its inputs, and in what order. Doubtful ones are refused."""

    def __init__(
        self, text: FormulaSource, statements: list[Assignment], given: tuple[str, ...] | None
    ) -> None:
        self._text = text
        self._definitions: dict[str, Assignment] = {}
        for statement in statements:
            if self._definitions.setdefault(statement.name, statement) is not statement:
                raise text.fault(statement.position, f"{quoted(statement.name)} is defined twice.")
        self._first_use: dict[str, int] = {}
        self.uses = {statement.name: self._scan(statement) for statement in statements}
        self.unused = [name for name in self._definitions if name and name not in self._first_use]
        found = [name for name in self._first_use if name not in self._definitions]
        declared = self._declared(statements) if given is None else given
        self._refuse_products(found, set(declared or ()))
        if declared is None:
            self._refuse_misspelt(statements[-1])
        else:
            self._refuse_unknown(found, declared, "--inputs" if given else "the list of inputs")
        self.inputs = _ordered(found) if declared is None else declared

    def _scan(self, statement: Assignment) -> set[str]:
        """The definitions that a statement uses."""
        used = set()
        for term in bottom_up(statement.term):
            if term.kind != "name":
                continue
            self._first_use.setdefault(term.text, term.position)
            if definition := self._definitions.get(term.text):
                if definition.position >= statement.position:
                    raise self._text.fault(
                        term.position,
                        f"{quoted(term.text)} is used before its definition is complete. A "
                        "definition cannot refer to itself, and must stand above its uses.",
                    )
                used.add(term.text)
        return used

    def _declared(self, statements: list[Assignment]) -> tuple[str, ...] | None:
        """The inputs that a head such as f(a, b, c) lists."""
        heads = [statement for statement in statements if statement.parameters]
        for head in heads:
            if head.parameters != heads[0].parameters:
                raise self._text.fault(
                    head.position, f"list the same inputs here as for {quoted(heads[0].name)}."
                )
        if not heads:
            return None
        return distinct(heads[0].parameters, self._text.place(heads[0].position))

    def _refuse_products(self, found: list[str], declared: Collection[str]) -> None:
        """In a sum, people write a product by putting its factors side by side."""
        doubtful = [name for name in found if name not in declared and factors(name)]
        if not doubtful:
            return
        marks = ("+", "'", "’", "′", r"\bar", r"\overline")
        is_sum = any(token.value in marks for token in Tokenizer(self._text, ()))
        in_letters = _written_in_letters(found)
        alone = set(found)
        for name in doubtful:
            parts = factors(name)
            indexed = all(len(part) > 1 for part in parts)
            letters = in_letters and len(parts) == len(set(name)) == len(name)
            likely = indexed or letters or name.isupper() or alone.issuperset(parts)
            one_stem = indexed and len({part[0] for part in parts}) == 1
            if (is_sum and likely) or (one_stem and not declared):
                raise self._text.fault(
                    self._first_use[name],
                    f"{quoted(name)} could be one input or a product. Write "
                    f"{'*'.join(parts):.60} for the product, or list the inputs with --inputs "
                    "(inputs= in Python).",
                )

    def _refuse_unknown(self, found: list[str], declared: Sequence[str], what: str) -> None:
        known = set(declared)
        for name in found:
            if name not in known:
                guess = did_you_mean(name, declared)
                raise self._text.fault(
                    self._first_use[name], f"{quoted(name)} is not in {what}.{guess}"
                )

    def _refuse_misspelt(self, last: Assignment) -> None:
        final = last.term
        if last.name or final.kind != "name" or final.text in self._definitions:
            return
        if guess := did_you_mean(final.text, self.unused):
            raise self._text.fault(final.position, f"{quoted(final.text)} is not defined.{guess}")


def _written_in_letters(names: list[str]) -> bool:
    """Whether no name is a word: each is a pair of letters, or neighbours in the alphabet."""

    def neighbours(name: str) -> bool:
        codes = [ord(part[0].lower()[0]) for part in factors(name)]
        return bool(codes) and max(codes) - min(codes) <= len(codes) + 1

    return all(len(name) <= 2 or neighbours(name) for name in names)


def _ordered(names: list[str]) -> tuple[str, ...]:
    matches = [NUMBERED.fullmatch(unicodedata.normalize("NFKC", name)) for name in names]
    stems = {match and match[1] for match in matches}
    if len(stems) == 1 and None not in stems:
        return tuple(sorted(names, key=lambda n: natural_key(unicodedata.normalize("NFKC", n))))
    return tuple(names)


_SUM, _PRODUCT = r"Σ|∑|(?i:sum|sigma)", r"Π|∏|π|(?i:product|prod|pi)"
_ROWS = r"\s*[({]([-–.,\s0-9]*)[)}]"
_LIST = re.compile(
    rf"(?:(?P<name>{NAME})\s*(?:\((?P<inputs>[^()]*)\)\s*)?=\s*)?"
    rf"(?:(?:{_SUM})[\s_]*[mM]?|m|(?i:minterms?)|(?P<maxterms>(?:{_PRODUCT})[\s_]*[mM]?|M"
    rf"|(?i:maxterms?))){_ROWS}"
    rf"(?:\s*(?:[-+*·⋅.,;&]\s*)?(?:(?:{_SUM}|{_PRODUCT})[\s_]*)?(?i:dc?|x){_ROWS})?\s*;?"
)


def read_minterms(text: str, options: ReadOptions, name: str = "f") -> Table | None:
    """The table that a list of row numbers gives, or None if the text is no such list.

    >>> list(read_minterms("f(a, b) = Σm(2) + d(0, 1)", ReadOptions()).rows())
    [((1, 0), 1), ((1, 1), 0)]
    """
    match = _LIST.fullmatch(text)
    if not match:
        return None
    inputs = _minterm_inputs(text, match["inputs"], options)
    listed, free = (_minterm_rows(text, rows or "", len(inputs)) for rows in match.groups()[-2:])
    if both := listed & free:
        raise InputError(
            f"In {quoted(text)}, row {bits.lowest(both)} is also a don't-care. List it once."
        )
    others = bits.all_rows(len(inputs)) ^ listed ^ free
    true, false = (others, listed) if match["maxterms"] else (listed, others)
    kind = "false" if match["maxterms"] else "true"
    note = f"The list numbers the {kind} rows, with {inputs[0]} as the highest bit."
    return Table(inputs, true, false, match["name"] or name, Origin(notes=(note,)))


def _minterm_inputs(text: str, head: str | None, options: ReadOptions) -> tuple[str, ...]:
    own = distinct(re.findall(r"[^,\s]+", head or ""), f"In {quoted(text)}")
    inputs = options.input_names(len(own), own) if own else options.inputs
    if not inputs:
        raise InputError(
            f"{quoted(text)} does not say what the inputs are. Write it like "
            "f(a, b, c) = m(3, 5, 6), or name them with --inputs (inputs= in Python)."
        )
    if len(inputs) > MAX_TABLE_INPUTS:
        raise InputError(f"A list of rows can have {MAX_TABLE_INPUTS} inputs at most, the limit.")
    return inputs


def _minterm_rows(text: str, listed: str, n: int) -> int:
    single, runs = [], 0
    for cell in re.sub(r"\s*(-|–|\.\.)\s*", "-", listed).replace(",", " ").split():
        tick()
        ends = re.fullmatch(r"([0-9]{1,9})(?:-([0-9]{1,9}))?", cell)
        if not ends or not int(ends[1]) <= int(ends[2] or ends[1]) < 1 << n:
            raise InputError(
                f"In {quoted(text)}, {quoted(cell)} is no row. With these inputs the rows are "
                f"0 to {(1 << n) - 1}."
            )
        if ends[2]:
            runs |= (2 << int(ends[2])) - (1 << int(ends[1]))
        else:
            single.append(int(cell))
    return bits.mask_of(single, n) | runs


def read_rules(text: str, source: str, options: ReadOptions) -> list[LazyFunction]:
    """A `.rule` file: a formula with its definitions, a vote, or lists of minterms."""
    text = plain_spaces(text)
    name, content = Path(source).stem, re.sub("#.*", "", text).strip()
    if not content:
        raise InputError(f"{source} holds only comments. Write a formula in it.")
    if vote := read_vote(content, options):
        return [LazyFunction.of(vote)]
    tables = []
    # A new list starts on each line that holds "=".
    for listing in re.split(r"\n(?=.*=)", content):
        table = read_minterms(listing.strip(), options, name)
        if table is None:
            return [LazyFunction(*pair) for pair in _outputs(text, options, source, name).items()]
        tables.append(table)
    distinct([table.name for table in tables], source, "output")
    return [LazyFunction.of(table) for table in tables]


def read_coalitions(coalitions: Collection[Any], options: ReadOptions) -> Circuit:
    """True where every member of some coalition is on.

    >>> read_coalitions([{"a", "b"}, {"c"}], ReadOptions()).origin.formula
    'atleast(1, c, a ∧ b)'
    """
    for coalition in coalitions:
        if not isinstance(coalition, set | frozenset):
            raise InputError(f"{coalition!r:.40} is not a set, but each coalition must be one.")
    members = set().union(*coalitions)
    for member in members:
        if not isinstance(member, str | Integral):
            raise InputError(f"The member {member!r:.40} is neither text nor a whole number.")
    names = distinct(sorted(map(str, members), key=natural_key), "The coalitions", "member")
    inputs = names if options.inputs is None else options.inputs
    if missing := set(names).difference(inputs):
        raise InputError(f"The member {quoted(min(missing))} is not in inputs=.")
    place = {name: i for i, name in enumerate(inputs)}
    voters = [BooleanTerm("name", text=name) for name in inputs]
    always = BooleanTerm("constant", text="1")
    # Sorted, so that the order in which Python walks a set never shows in an answer.
    rows = sorted({tuple(sorted(place[str(member)] for member in c)) for c in coalitions})
    terms = tuple(
        joined("and", [voters[i] for i in row] or [always]) for row in sorted(rows, key=len)
    )
    rule = BooleanTerm("atleast", terms, "1", 0, 1, (1,) * len(terms), ("",) * len(terms))
    circuit = circuit_of(Formula({}, rule), inputs, "f")
    if all(map(is_plain_name, names)):
        return circuit
    return replace(circuit, origin=replace(circuit.origin, formula=""))
