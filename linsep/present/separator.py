"""The proof that a unit computes the function: its rows, worked through by SymPy."""

from collections import Counter
from typing import Any

from sympy import Integer, Mul

from linsep.model.answers import Convention, LocatedRow, Unit
from linsep.model.functions import Circuit, Function, Row
from linsep.model.numbers import counted
from linsep.present import algebra, rows
from linsep.present.algebra import RELATIONS, exact, fraction, product, relation, sign_of, total
from linsep.present.blocks import Block, Math, Text, display, say
from linsep.present.core_views import are_bits
from linsep.present.refutation import input_heads
from linsep.present.reports import rows_text
from linsep.present.wording import FIRES_IN_WORDS, rounded, true_output
from linsep.solve.tightest import tightest_if_quick

ALL_ROWS = 16
_TIGHTEST = 3  # of each class
_WORKED_TERMS = 8


def unit_formula(unit: Unit, inputs: list[Any], convention: Convention) -> Any:
    terms = [product(Integer(w), x) for w, x in zip(unit.weights, inputs, strict=True) if w]
    bias = [Integer(unit.bias)] if unit.bias else []
    return relation(total([*terms, *bias]), RELATIONS[convention][1])


def separation(function: Function, convention: Convention, unit: Unit) -> list[Block]:
    lead = f"Take the unit that outputs {true_output(function)} exactly when"
    blocks: list[Block]
    if rows.is_short(unit.weights):
        formula = unit_formula(unit, algebra.input_symbols(function), convention)
        blocks = [say(lead), display(formula)]
    else:
        score = (
            "its score, the bias plus each input times its weight, is "
            f"{FIRES_IN_WORDS[convention]}:"
        )
        blocks = [
            say(f"{lead} {score}"),
            rows.weight_grid(function.inputs, unit.weights, unit.bias),
        ]
    if not isinstance(function, Circuit) and function.row_count <= ALL_ROWS:
        if not function.row_count:
            return [*blocks, say("The function defines no row, so every unit computes it. ∎")]
        closing = (
            "On every row the unit gives the function's output. You can check all of this by eye; "
            "the checker did so too, in exact arithmetic. ∎"
        )
        worked = _worked(function, convention, unit, rows.every_row(function))
        return [*blocks, say("Here is every row, with its score:"), worked, say(closing)]
    nearest = tightest_if_quick(function, unit, _TIGHTEST)
    nearest = list({unit.score(row.x): row for row in nearest}.values())
    by_eye = "The rows are too many to check by eye."
    if nearest:
        lead = (
            "These rows include the tightest of each class, whose scores are nearest the threshold:"
        )
        blocks += [say(lead), _worked(function, convention, unit, nearest)]
        by_eye = (
            f"You can check {counted(len(nearest), 'row')} here by eye, which proves nothing of "
            "the others."
        )
    checker = f"The checker confirmed the unit on all {rows_text(function)}, in exact arithmetic. ∎"
    return [*blocks, say(f"{by_eye} {checker}")]


def _worked(
    function: Function, convention: Convention, unit: Unit, shown: list[LocatedRow]
) -> Block:
    boolean = are_bits([row.x for row in shown])
    scores = (_score(unit, row.x, convention, boolean=boolean) for row in shown)
    return rows.with_column(
        rows.row_grid(function, shown, input_heads(function)), "r", "score", scores
    )


def _score(unit: Unit, x: Row, convention: Convention, *, boolean: bool) -> Text:
    pairs = [
        (weight, value) for weight, value in zip(unit.weights, x, strict=True) if weight and value
    ]
    if boolean and len(x) > rows.BIT_COLUMNS:  # so many inputs of each weight are on
        pairs = list(Counter(weight for weight, _ in pairs).items())
    terms = [
        Integer(w) if boolean and value == 1 else Mul(Integer(w), exact(value), evaluate=False)
        for w, value in pairs
    ]
    working = total([*terms, *[Integer(unit.bias)] * bool(unit.bias)])
    value = working.doit()
    false, true = (relation(value, sign) for sign in RELATIONS[convention])
    outcome = true if true.doit() else false
    if len(terms) <= _WORKED_TERMS and rows.is_short([weight for weight, _ in pairs]):
        return [Math(outcome)] if working.is_Number else [Math(working), " = ", Math(outcome)]
    return f"{rounded(fraction(value))} {sign_of(outcome)} 0"
