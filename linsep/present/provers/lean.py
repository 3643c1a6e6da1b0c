"""Printing a statement for Lean 4, without Mathlib, as one file that needs nothing else.

The file has three parts: the definitions, the method of proof, and the theorems. The methods come
from the library in `Linsep/`, whose modules are ordinary Lean. Each has its imports, a description,
the terms that a claim may use, with blank lines between them, and last `namespace Method`, with the
proofs. An export puts just the terms that its claim uses, directly or not, into the part that must
be read.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import reduce
from importlib.resources import files
from itertools import starmap
from typing import NamedTuple, TypeGuard

from linsep.inequalities import SIGNS, is_strict
from linsep.model import bits
from linsep.model.answers import Unit
from linsep.model.functions import Sample
from linsep.model.moved import has_tolerance
from linsep.model.numbers import number_text
from linsep.present.provers.statement import (
    MAX_LOCAL_DEFINITIONS,
    MEANINGS,
    Claim,
    Form,
    Identifiers,
    Listed,
    Refutes,
    Scores,
    Separates,
    Statement,
    Switched,
    batched,
    limit_products,
    terms_of,
    wrapped,
)
from linsep.present.provers.syntax import (
    LEAN,
    ROWS_PER_PART,
    argument,
    claimed_score,
    core_definition,
    denominator_definition,
    farkas_call,
    flowed,
    formula_body,
    infix,
    integer_list,
    is_weighted,
    listing,
    near_terms,
    row_term,
    rows_definition,
    tied,
    two_sides,
    unknown_bias,
    unknown_binders,
    unknown_score,
)
from linsep.readers.syntax import BooleanTerm, Formula, fold

_OPTIONS = """set_option maxRecDepth 100000
set_option maxHeartbeats 0
set_option synthInstance.maxSize 1000
set_option linter.unusedVariables false
"""
_ORDERED = """(R : Type) [{}] [LE R] [LT R]
    [LawfulOrderLT R] [IsLinearOrder R] [OrderedRing R]"""
_CLASSES = "The six classes say just that, and nothing else is assumed."

_IMPORT = re.compile(r"^import Linsep\.(\w+)\n", re.M)
_COMMENT = re.compile(r"/-.*?-/|--[^\n]*", re.S)
_DEFINED = re.compile(r"^(?:noncomputable )?(?:def|abbrev|structure|inductive) (\w+)", re.M)

_BLOCK_INPUTS = 12  # a table is written in blocks, since a huge literal is slow to read
# A function of more terms or inputs is not compiled, which is slow and serves only `#eval`.
_MOST_COMPILED = MAX_LOCAL_DEFINITIONS
_FEW_NEGATIVES = 100  # up to so many, the notation above a list is not worth its clutter

_TERMS = {
    "implies": """def implies (p q : Bool) : Bool := !p || q
local infixr:25 " ==> " => implies
""",
    "atleast": """/-- The weights of the votes that are on, added up. -/
def tally : List (Int × Bool) → Int
  | (weight, on) :: votes => cond on weight 0 + tally votes
  | [] => 0

def atleast_weighted (quota : Int) (votes : List (Int × Bool)) : Bool := quota ≤ tally votes
def atleast (quota : Int) (voters : List Bool) : Bool := atleast_weighted quota (voters.map (1, ·))
""",
    "row": """/-- The row number: `x` in binary, the first input being the most significant. -/
def row : List Bool → Nat
  | [] => 0
  | on :: x => (if on then 2 ^ x.length else 0) + row x
""",
    "join": """/-- Joins blocks of `size` rows, first rows first. A huge literal is slow to read. -/
def join (size : Nat) (blocks : List Nat) : Nat := blocks.foldr (fun t r => r <<< size ||| t) 0
""",
    "pack": """/-- The inputs as one number, whose bit `i` is input `i`, counted from 0. -/
def pack : List Bool → Nat
  | [] => 0
  | on :: x => cond on 1 0 + 2 * pack x
""",
}
_BITS = """/-- The inputs as numbers: 1 for true, and {0} for false. -/
def bits (x : List Bool) : List Int := x.map (cond · 1 {1})
"""
_NEGATIVES = """-- The usual reading of `-5` is the same number, but takes minutes in a long list.
local macro:75 (priority := high) "-" n:num : term => `(Int.negOfNat $n)
"""

DECIDE = "by decide +kernel"
DECIDED = tied(f"({DECIDE})")  # the same, as an argument

ON_BOXES = "    ∀ r ∈ rows, ∀ x : List R, Near tolerance r.1 x →\n"
# Measured by Lean's memory, in the multiplications that the limit counts: to multiply a value of
# the data, and to do so over its box.
PER_CELL, BOX_PASSES = 4, 9

_TRIED_ONE_BY_ONE = 7  # inputs; past these, all rows are tried at once


class NumberType(NamedTuple):
    """What a theorem's type `R` ranges over. Lean has no real numbers without Mathlib."""

    binders: str
    remark: str
    examples: tuple[str, ...]


RING = NumberType(
    _ORDERED.format("CommRing R"),
    "`R` is any linearly ordered commutative ring, such as the integers, the rationals or the "
    f"reals. {_CLASSES}",
    ("Int", "Rat"),
)
FIELD = NumberType(
    _ORDERED.format("Field R"),
    f"`R` is any linearly ordered field, such as the rationals or the reals. {_CLASSES}",
    ("Rat",),
)


class LeanTheorem(NamedTuple):
    """A claim in Lean's own words."""

    name: str
    remark: str  # the claim as a sentence
    claim: str  # indented by four
    proof: str  # a short term, indented by two
    uses: tuple[str, ...] = ()  # modules of the library
    definitions: str = ""  # terms of the claim that are not in the library, which must be read
    method: str = ""  # the certificate and lemmas about it, put into `namespace Method`
    over: NumberType | None = None  # given if the claim speaks of `R`

    def __str__(self) -> str:
        over = self.over
        remark = LEAN.comment(wrapped(self.remark, *([over.remark] if over else [])))
        head = f"theorem {self.name} {over.binders} :" if over else f"theorem {self.name} :"
        text = f"{remark}{head}\n{self.claim} :=\n{self.proof}\n"
        if over:
            text += "\n-- The assumptions on `R` can be met, so the theorem is not vacuous.\n"
            text += "".join(f"example := {self.name} {numbers}\n" for numbers in over.examples)
        return text


def lean_file(heading: str, definitions: Iterable[str], theorems: Sequence[LeanTheorem]) -> str:
    """`heading` is a sentence, and `definitions` give the user's function or data."""
    own = list(dict.fromkeys([*definitions, *(theorem.definitions for theorem in theorems)]))
    terms, methods = _modules(name for theorem in theorems for name in theorem.uses)
    read = _mentioned(terms, "\n".join([*own, *(theorem.claim for theorem in theorems)]))
    methods = [*(term for term in terms if term not in read), *methods]
    if proofs := "\n".join(dict.fromkeys(filter(None, (theorem.method for theorem in theorems)))):
        methods.append(f"namespace Method\n\n{proofs}\nend Method\n")
    parts = [
        LEAN.comment(wrapped(heading, "Check with: lean FILE.lean")) + _OPTIONS,
        "/-! ## Part 1: the function, and the terms of the claim (read this) -/\n",
        *read,
        *own,
        "/-! ## Part 2: the method of proof (Lean checks this; you may skip it) -/\n"
        * bool(methods),
        *methods,
        f"/-! ## Part {3 if methods else 2}: the claim (read this, up to `:=`) -/\n",
        *map(str, theorems),
        "".join(f"#print axioms {theorem.name}\n" for theorem in theorems),
    ]
    return "\n".join(filter(None, parts))


def _modules(names: Iterable[str]) -> tuple[list[str], list[str]]:
    """The terms and the methods of these modules and their imports, each after what it needs."""
    terms: list[str] = []
    methods: dict[str, str] = {}

    def visit(name: str) -> None:
        if name in methods:
            return
        text = files(__package__).joinpath("Linsep", f"{name}.lean").read_text("utf-8")
        for imported in _IMPORT.findall(text):
            visit(imported)
        description, _, body = _IMPORT.sub("", text).lstrip().partition("-/\n")
        head, mark, method = body.partition("\nnamespace Method\n")
        terms.extend(f"{term.strip()}\n" for term in head.split("\n\n") if term.strip())
        methods[name] = f"{description}-/\n{mark}{method}" if mark else ""

    for name in names:
        visit(name)
    return list(dict.fromkeys(terms)), list(filter(None, methods.values()))


def _mentioned(terms: Sequence[str], text: str) -> list[str]:
    """The terms that the text needs, and those that define no name, such as `open`."""
    words, found = _words(text), []
    for term in reversed(terms):
        names = _DEFINED.findall(term)
        if not names or words.intersection(names):
            words |= _words(term)
            found.append(term)
    return found[::-1]


def _words(code: str) -> set[str]:
    return set(re.findall(r"\w+", _COMMENT.sub("", code)))


def as_lean(statement: Statement, further: Sequence[LeanTheorem] = ()) -> str:
    """The statement's claims, and then further theorems about the same function."""
    names = statement.identifiers("lean")
    terms = _terms_needed(statement.form)
    theorems = [_theorem(statement, claim, names, terms) for claim in statement.claims]
    if statement.convention.name == "strict":
        units = (claim for claim in statement.claims if isinstance(claim, Separates))
        theorems += (_off_boundary(statement, claim, names) for claim in units)
    theorems += further
    definitions = [_term_definition(term, statement.form) for term in terms]
    definitions += _function(statement, names)
    if has_tolerance(statement.function) and any("Box" in theorem.uses for theorem in theorems):
        definitions.append(tolerance_definition(statement.function, statement.denominator))
    definitions.append(near_terms(statement, LEAN).definitions)
    return lean_file(f"{statement.function.name} {statement.headline}.", definitions, theorems)


def data_definitions(
    sample: Sample, denominator: int, remarks: list[str], *, near: bool, added: int = 0
) -> list[str]:
    """What goes before rows that are not those of a function of two classes."""
    definitions = [LEAN.comment(wrapped(*remarks)), denominator_definition(denominator, LEAN)]
    return [*definitions, tolerance_definition(sample, denominator, added)] if near else definitions


def long_list(
    name: str, kind: str, items: Sequence[str], remark: str = "", *, each: bool = False
) -> str:
    """The definition of a list that Lean reads quickly. With `each`, an item has its own line."""

    def defined(name: str, part: Sequence[str]) -> str:
        head = f"{'noncomputable ' * is_long}def {name} : List {item} :="
        if each and part:
            return f"{head} [\n  " + ",\n  ".join(part) + "]\n"
        return flowed(f"{head} {listing(part, ',')}") + "\n"

    item = f"({kind})" if " " in kind else kind
    comment, is_long = LEAN.comment(wrapped(remark)), len(items) > ROWS_PER_PART
    if is_long:
        parts = {f"{name}{k}": part for k, part in enumerate(batched(items, ROWS_PER_PART))}
        whole = f"noncomputable def {name} := List.flatten {listing(parts, ',')}"
        text = "".join(starmap(defined, parts.items())) + f"\n{comment}{flowed(whole)}\n"
    else:
        text = comment + defined(name, items)
    return with_negatives(text, sum(text.count("-") for text in items))


def tolerance_definition(sample: Sample, denominator: int, added: int = 0) -> str:
    """`tolerance`, for rows that are listed times this denominator, after `added` exact columns."""
    tolerance = sample.tolerance
    assert tolerance
    radii = [tied("fun v => 0")] * added
    for j, scale in enumerate(sample.scales):
        radius = number_text(tolerance.caps[j] * (denominator // scale))
        if tolerance.relative and tolerance.caps[j]:
            radius = f"min ({number_text(tolerance.relative[j])} * v.natAbs) {radius}"
        radii.append(tied(f"fun v => {radius}"))
    value = f"⟨{number_text(tolerance.denominator)}, {listing(radii, ',')}⟩"
    remark = "/-- The tolerance. Each radius depends on the listed value `v`, and has its unit. -/"
    return f"{remark}\n{flowed(f'def tolerance : Tolerance := {value}')}\n"


def truth(value: object) -> str:
    return "true" if value else "false"


def with_negatives(text: str, count: int) -> str:
    """Definitions that hold so many negative numbers, made quick to read."""
    return f"section\n{_NEGATIVES}\n{text}end\n" if count > _FEW_NEGATIVES else text


def _terms_needed(form: Form) -> list[str]:
    terms = []
    if isinstance(form, Switched):
        kinds = form.kinds
        terms += ["bits", *(kind for kind in ("implies", "atleast") if kind in kinds)]
        if "table" in kinds:
            terms += ["row", "join"]
        if any(map(_has_many_definitions, form.parts.values())):
            terms.append("pack")
    return terms


def _term_definition(term: str, form: Form) -> str:
    if term == "bits" and isinstance(form, Switched):
        return _BITS.format(form.off, f"({form.off})" if form.off else 0)
    return _TERMS[term]


def _function(statement: Statement, names: Identifiers) -> list[str]:
    form, remarks = statement.form, LEAN.comment(statement.remarks(names.renamed))
    if isinstance(form, Listed):
        negatives = sum(value < 0 for x, _ in form.rows for value in x)
        rows = with_negatives(rows_definition(form, LEAN), negatives)
        return [remarks, denominator_definition(statement.denominator, LEAN), rows]
    texts = [remarks]
    for name, part in form.parts.items():
        if isinstance(part, int):
            above, body = _packed(name, part, names)
        elif _has_many_definitions(part):
            above, body = _gates(name, part, statement, names)
        else:
            above, body = "", formula_body(part, names, LEAN)
        size = statement.n if isinstance(part, int) else max(statement.n, len(terms_of(part)))
        keyword = "noncomputable def" if size > _MOST_COMPILED else "def"
        head = flowed(f"{keyword} {name} ({' '.join(names.inputs)} : Bool) : Bool :=")
        texts += [above, f"/-- {MEANINGS[name]} -/\n{head}\n{body}\n"]
    return texts


def _has_many_definitions(part: Formula | int) -> bool:
    return isinstance(part, Formula) and len(part.definitions) > MAX_LOCAL_DEFINITIONS


def _gates(
    name: str, formula: Formula, statement: Statement, names: Identifiers
) -> tuple[str, str]:
    """A definition for each gate, as Lean is slow on thousands of nested `let`."""
    signals = {text: LEAN.bit_test.format(i) for i, text in enumerate(statement.function.inputs)}
    lines = ["-- The gates. Each sees the packed inputs, `k`."]
    gates = [*formula.definitions.items(), ("", formula.final)]
    for number, (defined, term) in enumerate(gates, 1):
        body = infix(term, lambda text: f"({signals[text]})", LEAN)
        gate = f"Gate.{name}{number}"
        lines.append(flowed(f"noncomputable def {gate} (k : Nat) : Bool := {body}"))
        signals[defined] = f"{gate} k"
    return "\n".join(lines) + "\n", flowed(f"{gate} (pack {listing(names.inputs, ',')})", 2)


def _packed(name: str, table: int, names: Identifiers) -> tuple[str, str]:
    n = len(names.inputs)
    listed = ",\n  ".join(map(hex, bits.split(table, n, _BLOCK_INPUTS)))
    above = f"""/-- Bit `k` is the value of `{name}` on row `k`. -/
def {name}_table : Nat := join {1 << min(n, _BLOCK_INPUTS)} [
  {listed}]
"""
    return above, flowed(f"{name}_table.testBit (row {listing(names.inputs, ',')})", 2)


def _table_proof(statement: Statement, form: Switched, unit: Unit, fires: str) -> str:
    """A proof that tries all rows at once, by the lemmas of `preludes/all_at_once.lean`.

    It follows the formula term by term, with a lemma for each that says which big number is its
    truth table. Lean works the numbers out itself, and compares the last with the unit's.
    """
    n = statement.n
    inputs = [f"x{i}" for i in range(n)]
    x, row = listing(inputs, ","), " ".join(inputs)
    weights, bias = integer_list(unit.weights, ","), argument(unit.bias)
    facts = {name: f"i{i}" for i, name in enumerate(statement.function.inputs)}
    steps = [f"have i{i} := Bit.input {n} {x} rfl {i} x{i} rfl" for i in range(n)]
    every_input = _voters(list(facts.values()))
    for name, part in form.parts.items():
        if isinstance(part, Formula):
            for number, (defined, term) in enumerate(part.definitions.items()):
                steps.append(f"have {name}{number} := {_fact(term, facts)}")
                facts[defined] = f"{name}{number}"
            steps.append(f"have {name}_bit := {_fact(part.final, facts)}")
        else:
            steps.append(f"have {name}_bit := Bit.table {n} {x} rfl {name}_table")
    if form.defined is None:
        given, where, premise = "", "i0.yes", " rfl"
    else:
        given, where, premise = f"defined {row} = true → ", "defined_bit", ""
    known = f"function_bit {where} {every_input}"
    steps.append(f"exact agrees {known} {weights} {bias} {DECIDED}{premise}")
    claim = f"{given}(function {row} = true ↔ 0 {fires} dot {weights} (bits {x}) + {bias})"
    head = flowed(f"theorem every_row ({row} : Bool) : {claim} := by")
    return "\n".join([head, *(flowed(step, 2) for step in steps), ""])


def _voters(facts: list[str]) -> str:
    return reduce(lambda rest, fact: f"(Bits.cons {fact} {rest})", reversed(facts), "i0.noVoters")


def _fact(root: BooleanTerm, facts: dict[str, str]) -> str:
    def proved(term: BooleanTerm, parts: list[str]) -> str:
        if term.kind == "name":
            return facts[term.text]
        if term.kind == "constant":
            return "i0.yes" if term.truth else "i0.no"
        if term.kind == "not":
            return f"(Bit.not {parts[0]})"
        if term.kind != "atleast":
            return reduce(lambda left, right: f"(Bit.{term.kind} {left} {right})", parts)
        quota = argument(int(term.quota))
        if not is_weighted(term):
            return f"(Bit.counted {quota} {_voters(parts)})"
        votes = "i0.noVotes"
        for weight, part in zip(reversed(term.weights), reversed(parts), strict=True):
            votes = f"(Votes.cons {argument(int(weight))} {part} {votes})"
        return f"(Bit.weighted {quota} {votes})"

    return fold(root, proved)


def _all_at_once(form: Form, n: int) -> TypeGuard[Switched]:
    return isinstance(form, Switched) and form.off == 0 and n > _TRIED_ONE_BY_ONE


def _theorem(
    statement: Statement, claim: Claim, names: Identifiers, terms: list[str]
) -> LeanTheorem:
    if isinstance(claim, Refutes):
        return _refutation(statement, claim, names)
    form, fires = statement.form, SIGNS[statement.from_zero]
    score = claimed_score(statement, claim, names.inputs, LEAN)
    by_sign = isinstance(claim, Scores) and claim.by_sign
    claimed = _on_every_row(statement, names, score, by_sign=by_sign)
    theorem = LeanTheorem(claim.name, claim.remark, claimed, f"  {DECIDE}", ("Dot",))
    if isinstance(claim, Scores):
        return theorem._replace(definitions=claim.definitions)
    if has_tolerance(statement.function):
        return _on_boxes(statement, claim)
    if not _all_at_once(form, statement.n):
        return theorem
    missing = (term for term in ("row", "implies", "atleast") if term not in terms)
    method = [
        *(_term_definition(term, form) for term in missing),
        statement.prelude("all_at_once.lean", fires),
        _table_proof(statement, form, claim.unit, fires),
    ]
    return theorem._replace(proof="  Method.every_row", method="\n".join(method))


def _off_boundary(statement: Statement, claim: Separates, names: Identifiers) -> LeanTheorem:
    """For `strict`: the unit is right under `ge` as well as under `gt`, whose terms serve."""
    remark = "The same holds if the unit fires at a score of 0 too, so no row scores 0."
    again = claim._replace(name="off_boundary", remark=remark)
    at_zero = replace(statement, convention=statement.convention.with_name("ge"))
    theorem = _theorem(at_zero, again, names, list(_TERMS))
    if not theorem.method:
        return theorem
    method = f"namespace AtZero\n{theorem.method}\nend AtZero\n"
    return theorem._replace(proof="  Method.AtZero.every_row", method=method)


def _on_boxes(statement: Statement, claim: Separates) -> LeanTheorem:
    assert isinstance(statement.form, Listed)
    limit_products("lean", BOX_PASSES * len(statement.form.rows) * statement.n, "check")
    weights, bias = integer_list(claim.unit.weights, ","), argument(claim.unit.bias)
    if statement.denominator != 1:
        bias += " * denominator"
    score = f"inner (lift {weights}) x + (({bias} : Int) : R)"
    fires = two_sides("r.2 = true ↔", f"0 {SIGNS[statement.from_zero]} {score}", 6)
    return LeanTheorem(
        claim.name,
        f"{claim.remark} That holds for all values within the tolerance.",
        f"{ON_BOXES}{fires}",
        f"  Method.clears_rows {truth(is_strict(statement.convention))} _ _ ({DECIDE})",
        ("Box",),
        over=FIELD,
    )


def every_row_scope(form: Form, names: Identifiers) -> tuple[str, str]:
    """The quantifier over the rows that the function defines, and the output of such a row."""
    if isinstance(form, Listed):
        return "∀ r ∈ rows,", "r.2"
    inputs = " ".join(names.inputs)
    given = "" if form.defined is None else f" defined {inputs} = true →"
    return f"∀ {inputs} : Bool,{given}", f"function {inputs}"


def _on_every_row(
    statement: Statement, names: Identifiers, score: str, *, by_sign: bool = False
) -> str:
    scope, output = every_row_scope(statement.form, names)
    if by_sign:
        sides = f"Int.sign ({score}) =", f"if {output} then 1 else -1"
    else:
        sides = f"{output} = true ↔", f"0 {SIGNS[statement.from_zero]} {score}"
    return f"{flowed(scope, 4, 6)}\n{two_sides(*sides, 6)}"


def _refutation(statement: Statement, claim: Refutes, names: Identifiers) -> LeanTheorem:
    score = unknown_score(statement, claim, row_term(statement, names.inputs, LEAN), LEAN)
    claimed = _on_every_row(statement, names, score)
    variant, arguments, every = farkas_call(statement, claim, LEAN)
    if claim.near:
        fires = f"0 {SIGNS[statement.from_zero]} {unknown_score(statement, claim, 'x', LEAN)}"
        claimed = f"    ∀ r ∈ rows, ∀ x, near r.1 x = true →\n{two_sides('r.2 = true ↔', fires, 6)}"
        right = f"fun x y => y = true ↔ {fires.replace('weights', 'w')}"
        every = f"(Method.on_moved ({right}) {DECIDED} h)"
    if statement.convention.has_bias:
        library, parts, unit = "Farkas", "w, bias, h", f"w ({unknown_bias(statement, claim, LEAN)})"
    else:
        library, parts, unit = "Motzkin", "w, h", "w"
    lemma = f"Method.{library.lower()}_{variant} {truth(is_strict(statement.convention))}"
    proof = f"fun ⟨{parts}⟩ => {lemma} {arguments} Method.core {DECIDED} {unit} {every}"
    core = core_definition(statement, claim, "core : List (Int × Nat)", LEAN)
    return LeanTheorem(
        claim.name,
        claim.remark,
        f"    ¬ ∃ {unknown_binders(statement, 'List R')},\n{claimed}",
        flowed(proof, 2),
        (library, "Box") if claim.near else (library,),
        claim.definitions,
        "\n".join(filter(None, [core, near_terms(statement, LEAN).method])),
        RING,
    )
