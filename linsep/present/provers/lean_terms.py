"""The part of a Lean file that must be read: the function, and the terms that a claim uses."""

from collections.abc import Iterable

from linsep.model import bits
from linsep.model.numbers import number_text
from linsep.present.provers.forms import MAX_LOCAL_DEFINITIONS, MEANINGS, Form, Listed, Switched
from linsep.present.provers.formulas import terms_of
from linsep.present.provers.names import Identifiers
from linsep.present.provers.statement import Refutes, Statement
from linsep.present.provers.syntax import flowed, infix, listing, row_lists
from linsep.readers.formula import Formula

_BLOCK_INPUTS = 12
# Terms or inputs. Compiling serves only `#eval`, and is slow.
_MOST_COMPILED = MAX_LOCAL_DEFINITIONS
_FEW_NEGATIVES = 100

_TERMS = {
    "dot": """/-- `w · x`: each weight times its input, added up. -/
def dot : List Int → List Int → Int
  | a :: w, v :: x => a * v + dot w x
  | _, _ => 0
""",
    "dotR": """open Std Lean.Grind
attribute [local instance] Ring.intCast

/-- `w · x` with weights from a ring `R`: each weight times its input, added up. -/
def dotR {R : Type} [CommRing R] : List R → List Int → R
  | a :: w, v :: x => a * (v : R) + dotR w x
  | _, _ => 0
""",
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


def comment(lines: Iterable[str]) -> str:
    return "".join(f"-- {line}\n" for line in lines)


def with_negatives(text: str, count: int) -> str:
    """Definitions that hold so many negative numbers, made quick to read."""
    return f"section\n{_NEGATIVES}\n{text}end\n" if count > _FEW_NEGATIVES else text


def needed(statement: Statement) -> list[str]:
    form = statement.form
    terms = ["dotR" if isinstance(claim, Refutes) else "dot" for claim in statement.claims]
    if isinstance(form, Switched):
        kinds = form.kinds
        terms += ["bits", *(kind for kind in ("implies", "atleast") if kind in kinds)]
        if "table" in kinds:
            terms += ["row", "join"]
        if any(map(_has_many_definitions, form.parts.values())):
            terms.append("pack")
    return terms


def definition(term: str, form: Form) -> str:
    if term == "bits" and isinstance(form, Switched):
        return _BITS.format(form.off, f"({form.off})" if form.off else 0)
    return _TERMS[term]


def function(statement: Statement, names: Identifiers) -> list[str]:
    form, remarks = statement.form, comment(statement.remarks(names.renamed))
    if isinstance(form, Listed):
        return [remarks, *_denominator(statement), _rows(form)]
    texts = [remarks]
    for name, part in form.parts.items():
        if isinstance(part, int):
            above, body = _packed(name, part, names)
        elif _has_many_definitions(part):
            above, body = _gates(name, part, statement, names)
        else:
            above, body = "", _formula(part, names)
        size = statement.n if isinstance(part, int) else max(statement.n, len(terms_of(part)))
        keyword = "noncomputable def" if size > _MOST_COMPILED else "def"
        head = flowed(f"{keyword} {name} ({' '.join(names.inputs)} : Bool) : Bool :=")
        texts += [above, f"/-- {MEANINGS[name]} -/\n{head}\n{body}\n"]
    return texts


def _has_many_definitions(part: Formula | int) -> bool:
    return isinstance(part, Formula) and len(part.definitions) > MAX_LOCAL_DEFINITIONS


def _formula(formula: Formula, names: Identifiers) -> str:
    lines = [
        f"let {names[name]} := {infix(term, names.__getitem__, ',', '!')}"
        for name, term in formula.definitions.items()
    ]
    lines.append(infix(formula.final, names.__getitem__, ",", "!"))
    return "\n".join(flowed(line, 2) for line in lines)


def _gates(
    name: str, formula: Formula, statement: Statement, names: Identifiers
) -> tuple[str, str]:
    """A definition for each gate, as Lean is slow on thousands of nested `let`."""
    signals = {text: f"k.testBit {i}" for i, text in enumerate(statement.function.inputs)}
    lines = ["-- The gates. Each sees the packed inputs, `k`."]
    gates = [*formula.definitions.items(), ("", formula.final)]
    for number, (defined, term) in enumerate(gates, 1):
        body = infix(term, lambda text: f"({signals[text]})", ",", "!")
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


def _denominator(statement: Statement) -> list[str]:
    if statement.denominator == 1:
        return []
    remark = comment(statement.denominator_remark())
    return [f"{remark}def denominator : Int := {number_text(statement.denominator)}\n"]


def _rows(listed: Listed) -> str:
    kind = "List (List Int × Bool)"
    lists = row_lists(listed, ",")
    remark = "/-- The function: each row that it defines, with its output. -/\n"
    if len(lists) == 1:
        text = f"{remark}def rows : {kind} := {lists[0]}\n"
    else:
        text = "".join(
            f"noncomputable def part{k} : {kind} := {part}\n" for k, part in enumerate(lists)
        )
        parts = listing((f"part{k}" for k in range(len(lists))), ",")
        text += f"\n{remark}{flowed(f'noncomputable def rows : {kind} := List.flatten {parts}')}\n"
    return with_negatives(text, sum(value < 0 for x, _ in listed.rows for value in x))
