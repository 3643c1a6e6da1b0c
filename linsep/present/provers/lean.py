"""Lean 4, without Mathlib."""

from typing import cast

from linsep.model.answers import Core, Unit
from linsep.model.functions import Circuit, Table
from linsep.model.numbers import number_text
from linsep.present.provers.statement import Listed, Statement
from linsep.present.provers.syntax import (
    blocks,
    core_list,
    filled,
    gate_calls,
    integer_list,
    literal_writer,
    row_lists,
)

_FIRES = ("≤", "<")
_BLOCK_INPUTS = 12
_READ_THIS = "/-! ## Part 3: the function and the theorem (read this) -/\n"
_NOT_VACUOUS = """
-- The assumptions on `R` can be met, so the theorem is not vacuous.
example := not_separable (R := Int)
example := not_separable (R := Rat)
"""
_INT_DOT = """/-- `w · x`: each weight times its input, added up. -/
def dot : List Int → List Int → Int
  | a :: w, v :: x => a * v + dot w x
  | _, _ => 0
"""
_NEGATIVES = """-- The usual reading of `-5` is the same number, but takes minutes in a long list.
local macro:75 (priority := high) "-" n:num : term => `(Int.negOfNat $n)

"""
_JOIN = """/-- Joins blocks of `size` rows, first rows first (one huge literal is slow to read). -/
def join (size : Nat) (blocks : List Nat) : Nat := blocks.foldr (fun t r => r <<< size ||| t) 0
"""
_OUTPUT = """/-- The output on row `k`, if it has one. -/
def f (k : Nat) : Option Bool := {}
"""
_CORE = """/-- The core: multipliers, with the places of their rows. -/
def core : List (Int × Nat) := [{}]
"""
_GATES = """def all_of (xs : List Bool) : Bool := xs.all id
def odd (xs : List Bool) : Bool := xs.foldr xor false
def at_least (quota : Nat) (votes : List (Nat × Bool)) : Bool :=
  quota.ble (votes.foldr (fun (weight, on) sum => cond on weight 0 + sum) 0)
"""


def as_lean(statement: Statement) -> str:
    found = statement.certificate
    name = "separable" if isinstance(found, Unit) else "not_separable"
    body = _separable(statement, found) if isinstance(found, Unit) else _refuted(statement, found)
    heading = "".join(f"-- {line}\n" for line in statement.heading("lean FILE.lean"))
    limits = "set_option maxRecDepth 100000\nset_option maxHeartbeats 0\n"
    return "\n".join([heading + limits, *body, f"#print axioms {name}\n"])


def _rows(listed: Listed) -> str:
    kind = "List (List Int × Bool)"
    lists = row_lists(listed, ",")
    comment = "/-- The function: each row that it defines, with its output. -/\n"
    notation = _NEGATIVES * any(min(x, default=0) < 0 for x, _ in listed.rows)
    if len(lists) == 1:
        return f"{notation}{comment}def rows : {kind} := {lists[0]}\n"
    named = [f"noncomputable def part{k} : {kind} := {text}\n" for k, text in enumerate(lists)]
    names = filled((f"part{k}" for k in range(len(lists))), ",")
    return "".join(
        [
            notation,
            *named,
            f"\n{comment}noncomputable def rows : {kind} := List.flatten [\n  {names}]\n",
        ]
    )


def _masks(table: Table) -> str:
    n = len(table.inputs)

    def joined(mask: int) -> str:
        listed = ",\n  ".join(map(hex, blocks(mask, n, _BLOCK_INPUTS)))
        return f"join {1 << min(n, _BLOCK_INPUTS)} [\n  {listed}]"

    defined = f"1 <<< {1 << n} - 1" if table.complete else joined(table.true | table.false)
    return f"""{_JOIN}
/-- Bit `k` is the output on row `k`. -/
def table : Nat := {joined(table.true)}

/-- Bit `k` is 0 where row `k` is a don't-care. -/
def defined : Nat := {defined}
"""


def _gates(circuit: Circuit) -> str:
    write = literal_writer(circuit, "x k {}", "g{} k", "!{}")
    lines = [_GATES, "/-- Input `i` of row `k`, counted from 1. -/"]
    lines.append(f"def x (k i : Nat) : Bool := k.testBit ({len(circuit.inputs)} - i)\n")
    calls = gate_calls(circuit, write, ",")
    lines += (f"def g{number} (k : Nat) : Bool := {call}" for number, call in enumerate(calls, 1))
    output = f"cond ({write(circuit.care)}) (some ({write(circuit.output)})) none"
    return "\n".join([*lines, "", _OUTPUT.format(output)])


def _separable(statement: Statement, unit: Unit) -> list[str]:
    form, strict = statement.form, statement.convention == "gt"
    fires, weights = _FIRES[strict], integer_list(unit.weights, ",")
    bias = statement.scaled(f"({number_text(unit.bias)})")
    if isinstance(form, Listed):
        claim = f"∀ r ∈ rows, (r.2 = true ↔ 0 {fires} dot {weights} r.1 + {bias})"
        return [
            _INT_DOT,
            _rows(form),
            f"theorem separable :\n    {claim} := by\n  decide +kernel\n",
        ]
    theorem = f"""theorem separable : ∀ x, x.length = {statement.n} → defined.testBit (row x) →
    (table.testBit (row x) = true ↔ 0 {fires} dot {weights} x + {bias}) := by
  intro x length isDefined
  rw [agrees (w := {weights}) (b := {number_text(unit.bias - strict)}) table defined
    (by decide +kernel) x length isDefined]{" ; omega" * strict}
"""
    return [statement.prelude("table.lean", _FIRES), _READ_THIS, _masks(cast(Table, form)), theorem]


def _refuted(statement: Statement, core: Core) -> list[str]:
    form, fires, n = statement.form, _FIRES[statement.convention == "gt"], statement.n
    certificate = _CORE.format(core_list(statement.core_keys(core), ","))
    bias = statement.scaled("b")
    if isinstance(form, Listed):
        function = _rows(form)
        claim = f"∀ r ∈ rows, (r.2 = true ↔ 0 {fires} dot w r.1 + {bias})"
        row, step = "rows[·]?", "_ x y found => h (x, y) (List.mem_of_getElem? found)"
    else:
        lookup = _OUTPUT.format("cond (defined.testBit k) (some (table.testBit k)) none")
        function = f"""/-- The inputs of row `k`: its binary digits, the most significant first. -/
def inputs (k : Nat) : List Int := (List.range {n}).map fun i => cond (k.testBit ({n - 1} - i)) 1 0

"""
        function += _gates(form) if isinstance(form, Circuit) else f"{_masks(form)}\n{lookup}"
        claim = f"∀ k < 1 <<< {n}, ∀ y, f k = some y → (y = true ↔ 0 {fires} dot w (inputs k) + b)"
        row = f"fun k => if k < 1 <<< {n} then (f k).map (inputs k, ·) else none"
        step = """k x y found => by
      obtain ⟨small, mapped⟩ := Option.ite_none_right_eq_some.mp found
      obtain ⟨_, output, ⟨⟩⟩ := Option.map_eq_some_iff.mp mapped
      exact h k small y output"""
    theorem = f"""/-- No weights and bias give the function's output on every row. -/
theorem not_separable : ¬ ∃ (w : List R) (b : R),
    {claim} :=
  fun ⟨w, b, h⟩ => farkas ({row}) core
    (by decide +kernel) w ({bias}) fun {step}
"""
    return [
        statement.prelude("farkas.lean", _FIRES),
        _READ_THIS,
        function,
        certificate,
        theorem + _NOT_VACUOUS,
    ]
