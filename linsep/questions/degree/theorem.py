"""Both sides of the degree, for Lean and Coq: this polynomial will do, and no lower one will.

A polynomial of degree d is a unit that sees the monomials up to d. So the lower side is Farkas'
lemma once more, on that view of the rows.
"""

from math import lcm

from linsep.model.answers import GE, Unit
from linsep.model.functions import Function
from linsep.model.moved import has_tolerance, radii_of
from linsep.model.numbers import number_text
from linsep.model.rows import are_two_valued
from linsep.present.formats import for_assistant, refuse_solvers
from linsep.present.provers import lean
from linsep.present.provers.lean import FIELD, LeanTheorem
from linsep.present.provers.statement import (
    Claim,
    Form,
    Identifiers,
    Listed,
    Refutes,
    Scores,
    Separates,
    Statement,
    denominator_of,
    form_of,
    limit_products,
    rows_tried,
    wrapped,
)
from linsep.present.provers.syntax import DIALECTS
from linsep.questions.degree.search import (
    Polynomial,
    Term,
    by_position,
    monomial_count,
    strict_factor,
    strict_terms,
    total_degree,
    value_at,
)

_POLYNOMIAL = {
    "lean": """{remark}def polynomial (row : List Int) : Int :=
{inputs}
  List.sum [
{terms}]
""",
    "coq": """{remark}Definition polynomial (row : list Z) : Z :=
{inputs}
  fold_right Z.add 0 [
{terms}].
""",
}
_INPUT = {"lean": "  let {} := row.getD {} 0", "coq": "  let {} := nth {} row 0 in"}
_MONOMIALS = {
    "lean": """/-- Each input, alone and times each `lower` monomial of the inputs {among}. -/
def raise (lower : List Int → List Int) : List Int → List Int
  | [] => []
  | v :: x => v :: (lower {rest}).map (v * ·) ++ raise lower x

{remark}def monomials : Nat → List Int → List Int
  | 0 => fun _ => []
  | d + 1 => raise (monomials d)
""",
    "coq": """(* Each input, alone and times each lower monomial of the inputs {among}. *)
Fixpoint raise (lower : list Z -> list Z) (x : list Z) : list Z :=
  match x with
  | [] => []
  | v :: x => v :: map (Z.mul v) (lower {rest}) ++ raise lower x
  end.

{remark}Fixpoint monomials (d : nat) : list Z -> list Z :=
  match d with
  | O => fun _ => []
  | S d => raise (monomials d)
  end.
""",
}
_SCALED = (
    "The values are listed times the denominator. Each term is brought up to power {} of it, which "
    "leaves the sign of the sum as it was."
)
_STEPS_PER_MONOMIAL = 10  # making, scaling and adding it takes about as long as so many products
_STEPS_PER_BALL = 30  # a product of two balls takes seven multiplications, of long numbers
_FEW_PRODUCTS = 20_000  # past these, a linear polynomial has the quicker proof of a unit


def degree_theorem(prover: str, function: Function, found: Polynomial) -> str:
    """A search that ran out of time may have only the lower side, or sides that do not meet."""
    refuse_solvers(prover, "degree")
    form = form_of(function, every_row=found.terms is not None)
    claims, said = [], []
    near = _on_boxes(prover, function, found.terms)
    if found.terms is not None:
        if not near:
            claims.append(_upper_side(prover, function, form, found.terms))
        said.append(f"is the sign of a polynomial of degree {found.degree}")
    if found.lower_bound:
        claims.append(_lower_side(prover, function, form, found))
        said.append(f"is the sign of no polynomial of degree below {found.lower_bound}")
    headline = ", and ".join(said)
    statement = Statement(function, form, GE, headline, tuple(claims))
    return lean.as_lean(statement, [near]) if near else for_assistant(prover, statement)


def unproved(prover: str, function: Function, found: Polynomial) -> str:
    """What the checker confirmed, but the theorem leaves out."""
    terms = found.terms
    if terms is None or not has_tolerance(function) or _on_boxes(prover, function, terms):
        return ""
    return "that the polynomial keeps its sign for all values within the tolerance"


def _on_boxes(
    prover: str, function: Function, terms: tuple[Term, ...] | None
) -> LeanTheorem | None:
    """The upper side for all values within the tolerance, if Lean's ball arithmetic shows it.

    That bounds each term by itself, and so misses what the checker gains where terms cancel.
    """
    if prover != "lean" or terms is None or not has_tolerance(function):
        return None
    factors = sum(len(term.inputs) + 1 for term in terms)
    limit_products(prover, function.row_count * factors * _STEPS_PER_BALL, "degree")
    placed = by_position(function, terms)
    absolute = [(abs(c), monomial) for c, monomial in placed]
    for x, y in function.rows():
        value, sizes = value_at(placed, x), [max(v, -v) for v in x]
        widest = [size + r for size, r in zip(sizes, radii_of(function, x), strict=True)]
        if value_at(absolute, widest) - value_at(absolute, sizes) >= (value if y else -value):
            return None
    degree, scaled = total_degree(terms), lcm(*function.scales) != 1
    items = [
        f"({number_text(c)}{' * denominator' * (degree - len(places)) * scaled}, {list(places)})"
        for c, places in placed
    ]
    remark = "The polynomial: each coefficient, with the places of the inputs that it multiplies."
    if scaled:
        remark += f" {_SCALED.format(degree)}"
    return LeanTheorem(
        "polynomial_has_its_sign",
        f"This polynomial of degree {degree} is positive near true rows, negative near false ones.",
        f"{lean.ON_BOXES}      if r.2 then 0 < value x polynomial else value x polynomial < 0",
        f"  Method.keeps_sign ({lean.DECIDE})",
        ("Box", "Polynomial"),
        lean.long_list("polynomial", "Int × List Nat", items, remark, each=True),
        over=FIELD,
    )


def _upper_side(prover: str, function: Function, form: Form, terms: tuple[Term, ...]) -> Claim:
    degree = total_degree(terms)
    products = rows_tried(function, form) * sum(len(term.inputs) + 1 for term in terms)
    if degree <= 1 and products > _FEW_PRODUCTS:
        remark = f"A unit is a polynomial of degree {degree}. This one has the function's output."
        return Separates("separable", remark, _as_unit(function, terms))
    limit_products(prover, products, "degree", coq_too=True)
    terms = tuple(strict_terms(terms, strict_factor(function, terms)))
    remark = f"This polynomial of degree {degree} is positive on true rows, negative on false ones."
    definitions = _polynomial(prover, function, form, terms, degree)
    return Scores("polynomial_has_its_sign", remark, "polynomial", definitions, by_sign=True)


def _polynomial(
    prover: str, function: Function, form: Form, terms: tuple[Term, ...], degree: int
) -> str:
    names, scaled = Identifiers(prover, function.inputs), denominator_of(form) != 1
    remarks = ["The polynomial: the sum of these terms.", *names.renamed]
    if scaled:
        remarks.append(_SCALED.format(degree))
    lines = []
    for inputs, coefficient in terms:
        factors = [number_text(coefficient), *(names[name] for name in inputs)]
        if scaled:
            factors += ["denominator"] * (degree - len(inputs))
        lines.append(f"    {' * '.join(factors)}")
    text = _POLYNOMIAL[prover].format(
        remark=DIALECTS[prover].comment(wrapped(*remarks)),
        inputs="\n".join(_INPUT[prover].format(name, i) for i, name in enumerate(names.inputs)),
        terms=f"{DIALECTS[prover].delimiter}\n".join(lines),
    )
    if prover == "lean":
        return lean.with_negatives(text, sum(term.coefficient < 0 for term in terms))
    return text


def _as_unit(function: Function, terms: tuple[Term, ...]) -> Unit:
    given = dict(terms)
    return Unit(tuple(given.get((name,), 0) for name in function.inputs), given.get((), 0))


def _lower_side(prover: str, function: Function, form: Form, found: Polynomial) -> Claim:
    n, degree = len(function.inputs), found.lower_bound - 1
    meaning = "The value of each product of 1 to d inputs."
    if two_valued := _has_two_values(form):
        among, rest = "after it", "x"
        meaning += " No input is repeated, since here its square is either itself or 1."
    else:
        among, rest = "from it on", "(v :: x)"
    count = monomial_count(n, degree, powers=not two_valued)
    limit_products(prover, len(found.core) * count * _STEPS_PER_MONOMIAL, "degree", coq_too=True)
    remark = DIALECTS[prover].comment(wrapped(meaning))
    return Refutes(
        "no_lower_degree",
        f"No polynomial of degree {degree} or less is 0 or more on just the true rows. Its "
        "coefficients are the weights, and the bias makes its constant term.",
        found.core,
        f"monomials {degree}",
        _MONOMIALS[prover].format(among=among, rest=rest, remark=remark),
    )


def _has_two_values(form: Form) -> bool:
    """Whether all inputs are 0 or 1, or all are −1 or 1."""
    if not isinstance(form, Listed):
        return True
    return form.denominator == 1 and are_two_valued([x for x, _ in form.rows])
