"""Both bounds on the margin, for Lean. They are stated as squares, which are rational."""

from linsep.model.answers import Convention, Core
from linsep.model.functions import Function
from linsep.model.moved import has_tolerance
from linsep.model.numbers import number_text
from linsep.present.formats import lean_only
from linsep.present.provers.lean import DECIDE, PER_CELL, RING, LeanTheorem, as_lean, long_list
from linsep.present.provers.statement import (
    Separates,
    Statement,
    limit_products,
    listed_form,
    rows_tried,
)
from linsep.present.provers.syntax import argument, flowed, integer_list
from linsep.questions.margin.present import bound_texts
from linsep.questions.margin.search import Widest, listed_rows

_DEFINITIONS = """/-- The unit that was found. -/
{weights}
def bias : Int := {bias}

/-- The squares of the two bounds on the margin, as numerator and denominator. -/
def lower : Int × Int := ({lower.numerator}, {lower.denominator})
def upper : Int × Int := ({upper.numerator}, {upper.denominator})
"""
_CLAIM = """    (∀ r ∈ rows, let score := signed r.2 (dot weights r.1 + bias{times})
      0 < score ∧
        lower.1{squared} * dot weights weights ≤ lower.2 * (score * score)) ∧
    ∀ {unknowns}, ∃ r ∈ rows, let score := signed r.2 (dotR w r.1{plus_b})
      score ≤ 0 ∨
        upper.2 * (score * score) ≤ (upper.1{squared} : Int) * inner w w"""


def margin_theorem(prover: str, function: Function, convention: Convention, found: Widest) -> str:
    lean_only(prover, "margin")
    sample = listed_rows(function)
    form = listed_form(sample)
    cells = (sample.row_count + len(found.support)) * len(sample.inputs)
    limit_products(prover, PER_CELL * cells, "margin")
    claims = []
    if has_tolerance(sample):
        remark = "The unit gives the function's output on every row."
        claims.append(Separates("separable", remark, found.unit))
    low, high = bound_texts(found)
    headline = f"has a widest margin between {low} and {high}"
    headline += "" if convention.has_bias else ", with no bias"
    statement = Statement(sample, form, convention, headline, tuple(claims))
    return as_lean(statement, [_widest_margin(statement, found)])


def _widest_margin(statement: Statement, found: Widest) -> LeanTheorem:
    scaled = statement.denominator != 1
    times = " * denominator" * scaled
    distance = f"score / {'(denominator × |w|)' if scaled else '|w|'}"
    weights = flowed(f"def weights : List Int := {integer_list(found.unit.weights, ',')}")
    keys = statement.core_keys(Core(found.support))
    unknowns, plus_b, library = "(w : List R) (b : R)", f" + b{times}", "Margin"
    no_wider = f"fun w _ => Method.no_wider rows Method.support _ _ ({DECIDE}) w _"
    if not statement.convention.has_bias:
        height = rows_tried(statement.function, statement.form)
        keys += [(m, height + k) for m, k in keys]  # their mirror images
        unknowns, plus_b, library = "w : List R", "", "Mirror"
        no_wider = f"Method.no_wider_without_bias rows Method.support _ _ ({DECIDE})"
    support = [f"({number_text(m)}, {k})" for m, k in keys]
    return LeanTheorem(
        "widest_margin",
        f"A row is {distance} from the boundary of a unit with the weights w. The unit that was "
        "found has every row on the right side, at no less than the lower bound. Any unit has a "
        "row that is not strictly on the right side, or is no further than the upper bound.",
        _CLAIM.format(times=times, squared=times * 2, unknowns=unknowns, plus_b=plus_b),
        f"  ⟨{DECIDE}, {no_wider}⟩",
        (library,),
        _DEFINITIONS.format(
            weights=weights, bias=argument(found.unit.bias), lower=found.lower, upper=found.upper
        ),
        long_list("support", "Int × Nat", support, "Multipliers, with the places of their rows."),
        RING,
    )
