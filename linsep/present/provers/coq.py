"""Printing a statement for Coq, with its standard library alone.

The file has three parts: the definitions, the method of proof, and the theorems.
"""

from linsep.model import bits
from linsep.present.provers.statement import (
    MEANINGS,
    Claim,
    Identifiers,
    Listed,
    Refutes,
    Scores,
    Separates,
    Statement,
    Switched,
    wrapped,
)
from linsep.present.provers.syntax import (
    COQ,
    argument,
    claimed_score,
    core_definition,
    denominator_definition,
    farkas_call,
    flowed,
    formula_body,
    listing,
    near_terms,
    row_term,
    rows_definition,
    two_sides,
    unknown_bias,
    unknown_binders,
    unknown_score,
)
from linsep.readers.syntax import Formula

_BLOCK_INPUTS = 6  # a leaf of a table's tree holds the rows of so many inputs
_PART_INPUTS = 14  # a subtree of so many has a definition of its own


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

_COMPUTE = "vm_cast_no_check (eq_refl true). (* Qed runs the check. *)"


def as_coq(statement: Statement) -> str:
    names = statement.identifiers("coq")
    claims = statement.claims
    reals = "Reals Lra " if any(isinstance(claim, Refutes) for claim in claims) else ""
    near = near_terms(statement, COQ)
    parts = [
        COQ.comment(statement.heading("coqc FILE.v, where FILE is letters, digits and _"))
        + f"Require Import {reals}ZArith List Bool.\nImport ListNotations.\nOpen Scope Z_scope.\n",
        "(** Part 1: the function, and the terms of the claim (read this) *)\n",
        *_terms_needed(statement),
        *_function(statement, names),
        near.definitions,
        *(claim.definitions for claim in claims if not isinstance(claim, Separates)),
        "(** Part 2: the method of proof (Coq checks this; you may skip it) *)\n",
        "Module Method.\n",
        *(_method(statement, claim) for claim in claims),
        near.method,
        "End Method.\n",
        "(** Part 3: the claim (read this, up to `Proof`) *)\n",
        *(_theorem(statement, claim, names) for claim in claims),
        "".join(f"Print Assumptions {claim.name}.\n" for claim in claims),
    ]
    return "\n".join(filter(None, parts))


def _terms_needed(statement: Statement) -> list[str]:
    form = statement.form
    terms = [_REAL_DOT if isinstance(claim, Refutes) else _DOT for claim in statement.claims]
    if isinstance(form, Switched):
        kinds = form.kinds
        terms.append(_BITS.format(form.off, argument(form.off)))
        terms += [text for kind, text in _CONNECTIVES.items() if kind in kinds]
        if "table" in kinds:
            terms.append(statement.prelude("table.v", ""))
    return terms


def _function(statement: Statement, names: Identifiers) -> list[str]:
    form, remarks = statement.form, COQ.comment(statement.remarks(names.renamed))
    if isinstance(form, Listed):
        return [
            remarks,
            denominator_definition(statement.denominator, COQ),
            rows_definition(form, COQ),
        ]
    texts = [remarks]
    for name, part in form.parts.items():
        if isinstance(part, Formula):
            body = formula_body(part, names, COQ)
        else:
            texts.append(_tree(name, part, statement.n))
            body = flowed(f"lookup {name}_table {listing(names.inputs, ';')}", 2)
        head = flowed(f"Definition {name} ({' '.join(names.inputs)} : bool) : bool :=")
        texts.append(f"(* {MEANINGS[name]} *)\n{head}\n{body}.\n")
    return texts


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


def _method(statement: Statement, claim: Claim) -> str:
    fires = statement.from_zero
    if not isinstance(claim, Refutes):
        return statement.prelude("every_row.v", fires)
    core = core_definition(statement, claim, "core", COQ)
    return f"{statement.prelude('farkas.v', fires)}\n{core}"


def _output(statement: Statement, inputs: list[str]) -> str:
    return "y" if isinstance(statement.form, Listed) else f"function {' '.join(inputs)}"


def _on_every_row(statement: Statement, names: Identifiers, left: str, right: str) -> str:
    if isinstance(statement.form, Listed):
        scope = "forall x y, In (x, y) rows ->"
    else:
        inputs = " ".join(names.inputs)
        given = "" if statement.form.defined is None else f" defined {inputs} = true ->"
        scope = f"forall {inputs} : bool,{given}"
    return f"{flowed(scope, 2)}\n{two_sides(left, right, 4)}."


def _theorem(statement: Statement, claim: Claim, names: Identifiers) -> str:
    if isinstance(claim, Refutes):
        return _refutation(statement, claim, names)
    score = claimed_score(statement, claim, names.inputs, COQ)
    output = _output(statement, names.inputs)
    if statement.convention.name == "strict" or (isinstance(claim, Scores) and claim.by_sign):
        test, sides = "has_sign", (f"Z.sgn ({score}) =", f"if {output} then 1 else -1")
    else:
        test, sides = "agrees", (f"{output} = true <->", f"0 {statement.from_zero} {score}")
    return f"""{COQ.comment(wrapped(claim.remark))}Theorem {claim.name} :
{_on_every_row(statement, names, *sides)}
{_proof(_trying_every_row(statement, claim, test))}"""


def _trying_every_row(statement: Statement, claim: Separates | Scores, test: str) -> list[str]:
    """`test` is one of the prelude's, whose lemma says what it means that a row passes."""
    form, inputs = statement.form, [f"x{i}" for i in range(1, statement.n + 1)]
    score = claimed_score(statement, claim, inputs, COQ)
    passes = f"Method.{test} ({_output(statement, inputs)}) ({score})"
    meaning = f"apply Method.{test}_spec."
    if isinstance(form, Listed):
        every = f"refine (Method.every_row rows (fun x y => {passes}) _ x y listed)."
        return [f"intros x y listed. {meaning}", every]
    row = " ".join(inputs)
    if form.defined is None:
        start = f"intros {row}. {meaning}"
    else:
        start = f"intros {row} given. {meaning} apply (Method.where_defined _ _ given)."
        passes = f"if defined {row} then {passes} else true"
    return [start, f"refine (Method.every_input {statement.n} (fun {row} => {passes}) _ {row})."]


def _refutation(statement: Statement, claim: Refutes, names: Identifiers) -> str:
    score = unknown_score(statement, claim, row_term(statement, names.inputs, COQ), COQ)
    parts, bias = "w & h", "0"
    if statement.convention.has_bias:
        parts, bias = "w & bias & h", unknown_bias(statement, claim, COQ)
    fires = f"(0 {statement.from_zero} {score})%R"
    claimed = _on_every_row(
        statement, names, f"{_output(statement, names.inputs)} = true <->", fires
    )
    variant, arguments, every = farkas_call(statement, claim, COQ)
    if not isinstance(statement.form, Listed):
        every = f"({every})"
    steps = [f"intros ({parts})."]
    if claim.near:
        scope = "forall row y x, In (row, y) rows -> near row x = true ->"
        claimed = f"  {scope}\n{two_sides('y = true <->', fires, 4)}."
        steps.append("assert (ok : Method.are_near = true) by vm_cast_no_check (eq_refl true).")
        every = "(Method.on_moved _ ok h)"
    steps.append(
        f"refine (Method.farkas_{variant} {arguments} Method.core w ({bias})%R {every} _)."
    )
    remark = COQ.comment(wrapped(claim.remark, "R is the real numbers."))
    return f"""{remark}Theorem {claim.name} : ~ exists {unknown_binders(statement, "list R")},
{claimed}
{_proof(steps)}"""


def _proof(steps: list[str]) -> str:
    return "\n".join(["Proof.", *(flowed(step, 2) for step in [*steps, _COMPUTE]), "Qed.\n"])
