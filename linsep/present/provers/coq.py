"""Coq, with its standard library: the layout of the file, and its theorems."""

from linsep.present.provers import coq_terms
from linsep.present.provers.coq_terms import comment
from linsep.present.provers.forms import Listed
from linsep.present.provers.names import Identifiers
from linsep.present.provers.statement import Claim, Refutes, Scores, Separates, Statement, wrapped
from linsep.present.provers.syntax import (
    argument,
    core_list,
    equivalence,
    flowed,
    integer_list,
    listing,
    tied,
)

# What stands between zero and a score that has this relation to zero.
FROM_ZERO = {">=": "<=", ">": "<"}
_COMPUTE = "vm_cast_no_check (eq_refl true). (* Qed runs the check. *)"


def as_coq(statement: Statement) -> str:
    names = statement.identifiers("coq")
    claims = statement.claims
    reals = "Reals Lra " if any(isinstance(claim, Refutes) for claim in claims) else ""
    parts = [
        comment(statement.heading("coqc FILE.v, where FILE is letters, digits and _"))
        + f"Require Import {reals}ZArith List Bool.\nImport ListNotations.\nOpen Scope Z_scope.\n",
        "(** Part 1: the function, and the terms of the claim (read this) *)\n",
        *coq_terms.needed(statement),
        *coq_terms.function(statement, names),
        *(claim.definitions for claim in claims if not isinstance(claim, Separates)),
        "(** Part 2: the method of proof (Coq checks this; you may skip it) *)\n",
        "Module Method.\n",
        *(_method(statement, claim) for claim in claims),
        "End Method.\n",
        "(** Part 3: the claim (read this, up to `Proof`) *)\n",
        *(_theorem(statement, claim, names) for claim in claims),
        "".join(f"Print Assumptions {claim.name}.\n" for claim in claims),
    ]
    return "\n".join(filter(None, parts))


def _method(statement: Statement, claim: Claim) -> str:
    fires = FROM_ZERO[statement.firing]
    if not isinstance(claim, Refutes):
        return statement.prelude("every_row.v", fires)
    keys = core_list(statement.core_keys(claim.core), ";", "%positive")
    return f"""{statement.prelude("farkas.v", fires)}
(* The certificate: multipliers, with the places of their rows. *)
{flowed(f"Definition core := {keys}.")}
"""


def _row(statement: Statement, inputs: list[str]) -> str:
    return "x" if isinstance(statement.form, Listed) else f"(bits {listing(inputs, ';')})"


def _on_every_row(statement: Statement, names: Identifiers, fires: str) -> str:
    if isinstance(statement.form, Listed):
        scope, output = "forall x y, In (x, y) rows ->", "y"
    else:
        inputs = " ".join(names.inputs)
        given = "" if statement.form.defined is None else f" defined {inputs} = true ->"
        scope, output = f"forall {inputs} : bool,{given}", f"function {inputs}"
    return f"{flowed(scope, 2)}\n{equivalence(f'{output} = true <->', fires, 4)}."


def _score(statement: Statement, claim: Separates | Scores, inputs: list[str]) -> str:
    x = _row(statement, inputs)
    if isinstance(claim, Scores):
        return f"{claim.score} {x}"
    score = f"dot {integer_list(claim.unit.weights, ';')} {x} + {argument(claim.unit.bias)}"
    return score if statement.denominator == 1 else f"{score} * denominator"


def _theorem(statement: Statement, claim: Claim, names: Identifiers) -> str:
    if isinstance(claim, Refutes):
        return _refutation(statement, claim, names)
    form, inputs = statement.form, [f"x{i}" for i in range(1, statement.n + 1)]
    score = _score(statement, claim, inputs)
    if isinstance(form, Listed):
        steps = [f"apply (Method.every_row rows (fun x => {score}))."]
    else:
        row = " ".join(inputs)
        test, lemma = f"Method.agrees (function {row}) ({score})", "agrees_spec"
        if form.defined is not None:
            test, lemma = f"if defined {row} then {test} else true", "where_defined"
        steps = [
            f"intros {row}. apply Method.{lemma}.",
            f"refine (Method.every_input {statement.n} (fun {row} : bool => {test}) _ {row}).",
        ]
    fires = f"0 {FROM_ZERO[statement.firing]} {_score(statement, claim, names.inputs)}"
    return f"""{comment(wrapped(claim.remark))}Theorem {claim.name} :
{_on_every_row(statement, names, fires)}
{_proof(steps)}"""


def _refutation(statement: Statement, claim: Refutes, names: Identifiers) -> str:
    def seen(x: str) -> str:
        return f"({claim.view} {x})" if claim.view else x

    form = statement.form
    bias = "bias" if statement.denominator == 1 else "bias * IZR denominator"
    score = f"dotR weights {seen(_row(statement, names.inputs))} + {bias}"
    if isinstance(form, Listed):
        lemma, every = f"farkas_rows rows (fun x => {seen('x')})", "h"
    else:
        digits = [tied(f"Z.testbit k {i}") for i in reversed(range(statement.n))]
        row = " ".join(f"({digit})" for digit in digits)
        defined = "true" if form.defined is None else f"defined {row}"
        x = seen(_row(statement, digits))
        lemma = f"farkas_numbered (fun k => {defined}) (fun k => function {row}) (fun k => {x})"
        every = f"(fun k {'_ ' if form.defined is None else ''}=> h {row})"
    steps = [
        "intros (w & bias & h).",
        f"refine (Method.{lemma} Method.core w ({bias})%R {every} _).",
    ]
    remark = comment(wrapped(claim.remark, "R is the real numbers."))
    return f"""{remark}Theorem {claim.name} : ~ exists (weights : list R) (bias : R),
{_on_every_row(statement, names, f"(0 {FROM_ZERO[statement.firing]} {score})%R")}
{_proof(steps)}"""


def _proof(steps: list[str]) -> str:
    return "\n".join(["Proof.", *(flowed(step, 2) for step in [*steps, _COMPUTE]), "Qed.\n"])
