"""Coq, with its standard library."""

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

_FIRES = ("<=", "<")
_BLOCK_INPUTS = 6
_PART_INPUTS = 14
_READ_THIS = "(** Part 3: the function and the theorem (read this) *)\n"
_GATES = """Definition all_of (xs : list bool) : bool := forallb (fun on => on) xs.
Definition odd (xs : list bool) : bool := fold_right xorb false xs.
Definition at_least (quota : Z) (votes : list (Z * bool)) : bool :=
  quota <=? fold_right (fun vote sum => fst vote * Z.b2z (snd vote) + sum) 0 votes.
"""
_CORE = """(* The core: multipliers, with the places of their rows. *)
Definition core := [{}].
"""
_DIGITS = """(* The inputs of row k: its n binary digits, the most significant first. *)
Definition digits (n : nat) (k : Z) := rev (map (fun i => Z.testbit k (Z.of_nat i)) (seq 0 n)).
"""


def as_coq(statement: Statement) -> str:
    found = statement.certificate
    name = "separable" if isinstance(found, Unit) else "not_separable"
    body = _separable(statement, found) if isinstance(found, Unit) else _refuted(statement, found)
    lines = statement.heading("coqc FILE.v, where FILE is letters, digits and _")
    heading = "(* " + "\n   ".join(lines) + " *)"
    return "\n".join([heading, *body, f"Print Assumptions {name}.\n"])


def _function(statement: Statement) -> str:
    form = statement.form
    if isinstance(form, Listed):
        return _rows(form)
    return (
        _gates(form)
        if isinstance(form, Circuit)
        else f"{statement.prelude('table.v', _FIRES)}\n{_tree(form)}"
    )


def _rows(listed: Listed) -> str:
    kind = "list (list Z * bool)"
    lists = row_lists(listed, ";")
    comment = "(* The function: each row that it defines, with its output. *)\n"
    if len(lists) == 1:
        return f"{comment}Definition rows : {kind} := {lists[0]}.\n"
    named = [f"Definition part{k} : {kind} := {text}.\n" for k, text in enumerate(lists)]
    names = filled((f"part{k}" for k in range(len(lists))), ";")
    return "".join([*named, f"\n{comment}Definition rows : {kind} := concat [\n  {names}].\n"])


def _tree(table: Table) -> str:
    n = len(table.inputs)
    pairs = zip(
        *(blocks(mask, n, _BLOCK_INPUTS) for mask in (table.true, table.true | table.false)),
        strict=True,
    )
    full = (1 << (1 << min(n, _BLOCK_INPUTS))) - 1
    # -1 has every bit set, and is far quicker to read.
    level = [
        f"(Block {true:#x} {'(-1)' if defined == full else hex(defined)})"
        for true, defined in pairs
    ]
    parts: list[str] = []
    for inputs in range(_BLOCK_INPUTS, n):
        if inputs == _PART_INPUTS:
            parts = [f"Definition part{k} := {text}.\n" for k, text in enumerate(level)]
            level = [f"part{k}" for k in range(len(level))]
        level = [f"(Split {off}\n  {on})" for off, on in zip(level[::2], level[1::2], strict=True)]
    return f"{''.join(parts)}Definition f : list bool -> option bool := lookup\n  {level[0]}.\n"


def _gates(circuit: Circuit) -> str:
    write = literal_writer(circuit, "x {}", "g{}", "negb ({})")
    lines = [_GATES, "(* The output on a row, if it has one. x i is input i, counted from 1. *)"]
    lines.append("Definition f (inputs : list bool) : option bool :=")
    lines.append("  let x i := nth (Z.to_nat (i - 1)) inputs false in")
    calls = gate_calls(circuit, write, ";")
    lines += (f"  let g{number} := {call} in" for number, call in enumerate(calls, 1))
    return "\n".join(
        [*lines, f"  if {write(circuit.care)} then Some ({write(circuit.output)}) else None.\n"]
    )


def _claim(statement: Statement, weights: str, bias: str, scope: str) -> str:
    rows, x = f"length x = {statement.n}%nat -> f x = Some y", "(map Z.b2z x)"
    if isinstance(statement.form, Listed):
        rows, x = "In (x, y) rows", "x"
    fires = f"0 {_FIRES[statement.convention == 'gt']} dot {weights} {x} + {statement.scaled(bias)}"
    return f"forall x y, {rows} ->\n    (y = true <-> ({fires}){scope})"


def _separable(statement: Statement, unit: Unit) -> list[str]:
    claim = _claim(statement, integer_list(unit.weights, ";"), f"({number_text(unit.bias)})", "")
    lemma = "every_row" if isinstance(statement.form, Listed) else "every_input"
    theorem = f"""Theorem separable :
  {claim}.
Proof. apply {lemma}. vm_cast_no_check (eq_refl true). Qed. (* Qed runs the check. *)
"""
    return [statement.prelude("every_row.v", _FIRES), _READ_THIS, _function(statement), theorem]


def _refuted(statement: Statement, core: Core) -> list[str]:
    form, n = statement.form, statement.n
    certificate = _CORE.format(core_list(statement.core_keys(core), ";", "%positive"))
    bias = statement.scaled("b")
    if isinstance(form, Listed):
        row, step = "nth_error rows (Z.to_nat k)", "exact (h x y (nth_error_In _ _ found))."
    else:
        certificate = f"{_DIGITS}\n{certificate}"
        row = f"option_map (pair (map Z.b2z (digits {n} k))) (f (digits {n} k))"
        step = f"""assert (size : length (digits {n} k) = {n}%nat)
      by (unfold digits; now rewrite rev_length, map_length, seq_length).
    revert found size. generalize (digits {n} k). intros row found size.
    destruct (f row) eqn:output; [|discriminate found].
    injection found as <- <-. exact (h _ _ size output)."""
    theorem = f"""(* No real weights and bias give the function's output on every row. *)
Theorem not_separable : ~ exists (w : list R) (b : R),
  {_claim(statement, "w", "b", "%R")}.
Proof.
  intros (w & b & h).
  refine (farkas Z (fun k => {row}) w ({bias})%R _ core _).
  - intros k x y found.
    {step}
  - vm_cast_no_check (eq_refl true). (* Qed runs the check. *)
Qed.
"""
    return [
        statement.prelude("farkas.v", _FIRES),
        _READ_THIS,
        _function(statement),
        certificate,
        theorem,
    ]
