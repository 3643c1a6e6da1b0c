"""The part of a Coq file that must be read: the function, and the terms that a claim uses."""

import re

from linsep.model import bits
from linsep.model.numbers import number_text
from linsep.present.provers.forms import MEANINGS, Listed, Switched
from linsep.present.provers.names import Identifiers
from linsep.present.provers.statement import Refutes, Statement
from linsep.present.provers.syntax import argument, flowed, infix, listing, row_lists
from linsep.readers.formula import Formula

_BLOCK_INPUTS = 6
_PART_INPUTS = 14
_INSIDE_A_COMMENT_MARK = re.compile(r"(?<=\()(?=\*)|(?<=\*)(?=\))")

_DOT = """(* w . x: each input times its weight, added up. *)
Fixpoint dot (w x : list Z) : Z :=
  match w, x with
  | a :: w, v :: x => v * a + dot w x
  | _, _ => 0
  end.
"""
_REAL_DOT = """(* w . x with real weights: each weight times its input, added up. *)
Fixpoint dotR (w : list R) (x : list Z) : R :=
  match w, x with
  | a :: w, v :: x => (a * IZR v + dotR w x)%R
  | _, _ => 0%R
  end.
"""
_BITS = """(* The inputs as numbers: 1 for true, and {0} for false. *)
Definition bits : list bool -> list Z := map (fun on : bool => if on then 1 else {1}).
"""
_CONNECTIVES = {
    "xor": 'Infix "^^" := xorb (at level 50, left associativity).\n',
    "implies": 'Infix "==>" := implb (at level 55, right associativity).\n',
    "iff": 'Infix "==" := eqb (at level 70, no associativity).\n',
    "atleast": """(* The weights of the votes that are on, added up. *)
Fixpoint tally (votes : list (Z * bool)) : Z :=
  match votes with
  | (weight, on) :: votes => if on then weight + tally votes else tally votes
  | [] => 0
  end.

Definition atleast_weighted (quota : Z) (votes : list (Z * bool)) : bool := quota <=? tally votes.
Definition atleast (quota : Z) (voters : list bool) := atleast_weighted quota (map (pair 1) voters).
""",
}


def comment(lines: list[str]) -> str:
    """Comments nest in Coq, and a quotation mark in one opens a string."""
    text = _INSIDE_A_COMMENT_MARK.sub(" ", "\n   ".join(lines)).replace('"', "''")
    return f"(* {text} *)\n" if lines else ""


def needed(statement: Statement) -> list[str]:
    form = statement.form
    terms = [_REAL_DOT if isinstance(claim, Refutes) else _DOT for claim in statement.claims]
    if isinstance(form, Switched):
        kinds = form.kinds
        terms.append(_BITS.format(form.off, argument(form.off)))
        terms += [text for kind, text in _CONNECTIVES.items() if kind in kinds]
        if "table" in kinds:
            terms.append(statement.prelude("table.v", ""))
    return terms


def function(statement: Statement, names: Identifiers) -> list[str]:
    form, remarks = statement.form, comment(statement.remarks(names.renamed))
    if isinstance(form, Listed):
        return [remarks, *_denominator(statement), _rows(form)]
    texts = [remarks]
    for name, part in form.parts.items():
        if isinstance(part, Formula):
            body = _formula(part, names)
        else:
            texts.append(_tree(name, part, statement.n))
            body = flowed(f"lookup {name}_table {listing(names.inputs, ';')}", 2)
        head = flowed(f"Definition {name} ({' '.join(names.inputs)} : bool) : bool :=")
        texts.append(f"(* {MEANINGS[name]} *)\n{head}\n{body}.\n")
    return texts


def _formula(formula: Formula, names: Identifiers) -> str:
    lines = [
        f"let {names[name]} := {infix(term, names.__getitem__, ';', 'negb ')} in"
        for name, term in formula.definitions.items()
    ]
    lines.append(infix(formula.final, names.__getitem__, ";", "negb "))
    return "\n".join(flowed(line, 2) for line in lines)


def _tree(name: str, table: int, n: int) -> str:
    full = bits.all_rows(min(n, _BLOCK_INPUTS))
    # -1 has every bit set, and is far quicker to read.
    level = [
        f"(Block {'(-1)' if block == full else hex(block)})"
        for block in bits.split(table, n, _BLOCK_INPUTS)
    ]
    parts: list[str] = []
    for inputs in range(_BLOCK_INPUTS, n):
        if inputs == _PART_INPUTS:
            parts = [f"Definition {name}_part{k} := {text}.\n" for k, text in enumerate(level)]
            level = [f"{name}_part{k}" for k in range(len(level))]
        level = [f"(Split {off}\n  {on})" for off, on in zip(level[::2], level[1::2], strict=True)]
    return f"{''.join(parts)}Definition {name}_table :=\n  {level[0]}.\n"


def _denominator(statement: Statement) -> list[str]:
    if statement.denominator == 1:
        return []
    remark = comment(statement.denominator_remark())
    return [f"{remark}Definition denominator : Z := {number_text(statement.denominator)}.\n"]


def _rows(listed: Listed) -> str:
    kind = "list (list Z * bool)"
    lists = row_lists(listed, ";")
    remark = "(* The function: each row that it defines, with its output. *)\n"
    if len(lists) == 1:
        return f"{remark}Definition rows : {kind} := {lists[0]}.\n"
    text = "".join(f"Definition part{k} : {kind} := {part}.\n" for k, part in enumerate(lists))
    parts = listing((f"part{k}" for k in range(len(lists))), ";")
    return f"{text}\n{remark}{flowed(f'Definition rows : {kind} := concat {parts}.')}\n"
