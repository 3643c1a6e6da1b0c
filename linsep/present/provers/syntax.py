"""What the Lean and Coq printers share: definitions, scores and the call on Farkas' lemma.

Where the two languages differ only in spelling, a `Dialect` holds the difference.
"""

import re
import textwrap
from collections.abc import Callable, Iterable, Sequence
from math import lcm
from typing import NamedTuple

from linsep.errors import InputError
from linsep.model.answers import Unit
from linsep.model.functions import Sample
from linsep.model.moved import exactly_balanced
from linsep.model.numbers import number_text
from linsep.present.provers.statement import (
    Identifiers,
    Listed,
    Refutes,
    Scores,
    Separates,
    Statement,
    batched,
    denominator_remark,
    times_denominator,
    wrapped,
)
from linsep.readers.syntax import BooleanTerm, Formula, fold

ROWS_PER_PART = 50  # provers read one long list slowly
_WIDTH = 98  # characters on a line
_TIE = "\N{NO-BREAK SPACE}"
_INSIDE_A_COMMENT_MARK = re.compile(r"(?<=\()(?=\*)|(?<=\*)(?=\))")
_CHAINS = {"and": "&&", "or": "||", "xor": "^^", "implies": "==>", "iff": "=="}

_MOST_BITS = 4_000_000  # in all the moved rows


class Dialect(NamedTuple):
    """How a proof assistant spells what both have. Each template has a {} for each part."""

    name: str
    comment: Callable[[Sequence[str]], str]  # of lines that may hold the user's text
    remark: str  # one line of our own, above a definition
    definition: str
    large_definition: str  # one that is too slow to compile
    let: str
    delimiter: str  # between the items of a list
    negation: str
    flatten: str
    bit_test: str  # a bit of the row number `k`
    listed_row: str  # the inputs of a row that is taken from `rows`
    multiplier: str
    integer_type: str
    as_real: str  # an integer, as a number of the type that the unknown weights have
    rows_type: str


def _lean_comment(lines: Sequence[str]) -> str:
    return "".join(f"-- {line}\n" for line in lines)


def _coq_comment(lines: Sequence[str]) -> str:
    """Comments nest in Coq, and a quotation mark in one opens a string."""
    text = _INSIDE_A_COMMENT_MARK.sub(" ", "\n   ".join(lines)).replace('"', "''")
    return f"(* {text} *)\n" if lines else ""


LEAN = Dialect(
    name="lean",
    comment=_lean_comment,
    remark="/-- {} -/\n",
    definition="def {}",
    large_definition="noncomputable def {}",
    let="let {} := {}",
    delimiter=",",
    negation="!",
    flatten="List.flatten {}",
    bit_test="k.testBit {}",
    listed_row="r.1",
    multiplier="{}",
    integer_type="Int",
    as_real="({} : R)",
    rows_type="List (List Int × Bool)",
)
COQ = Dialect(
    name="coq",
    comment=_coq_comment,
    remark="(* {} *)\n",
    definition="Definition {}.",
    large_definition="Definition {}.",
    let="let {} := {} in",
    delimiter=";",
    negation="negb ",
    flatten="concat {}",
    bit_test="Z.testbit k {}",
    listed_row="x",
    multiplier="{}%positive",
    integer_type="Z",
    as_real="IZR {}",
    rows_type="list (list Z * bool)",
)
DIALECTS = {"lean": LEAN, "coq": COQ}


def flowed(text: str, indent: int = 0, hanging: int = 4) -> str:
    """Code in lines of moderate length, broken only at spaces."""
    lines = textwrap.fill(
        text,
        _WIDTH,
        initial_indent=" " * indent,
        subsequent_indent=" " * hanging,
        break_long_words=False,
        break_on_hyphens=False,
    )
    return lines.replace(_TIE, " ")


def tied(text: str) -> str:
    """Text that `flowed` keeps on one line."""
    return text.replace(" ", _TIE)


def two_sides(left: str, right: str, indent: int) -> str:
    """Both sides in brackets: on one line where they fit, and else each starting its own."""
    whole = flowed(f"({left} {right})", indent)
    if "\n" not in whole:
        return whole
    return (
        f"{flowed(f'({left}', indent, indent + 4)}\n{flowed(f'{right})', indent + 2, indent + 4)}"
    )


def listing(items: Iterable[str], delimiter: str) -> str:
    return f"[{f'{delimiter} '.join(items)}]"


def integer_list(values: Iterable[int], delimiter: str) -> str:
    return listing(map(number_text, values), delimiter)


def argument(value: int) -> str:
    """A number where a minus sign needs brackets."""
    return f"({number_text(value)})" if value < 0 else number_text(value)


def _row_lists(listed: Listed, delimiter: str) -> list[str]:
    """The rows with their outputs, in parts."""
    rows = [f"({integer_list(x, delimiter)}, {'true' if y else 'false'})" for x, y in listed.rows]
    parts = batched(rows, ROWS_PER_PART)
    return ["[\n  " + f"{delimiter}\n  ".join(part) + "]" for part in parts] or ["[]"]


def is_weighted(vote: BooleanTerm) -> bool:
    return any(weight != 1 for weight in vote.weights)


def infix(root: BooleanTerm, names: Callable[[str], str], dialect: Dialect) -> str:
    """A term as it would be typed, with brackets wherever two operators meet."""
    delimiter = dialect.delimiter

    def written(term: BooleanTerm, parts: list[str]) -> str:
        if term.kind == "name":
            return names(term.text)
        if term.kind == "constant":
            return "true" if term.truth else "false"
        if term.kind == "atleast":
            quota = argument(int(term.quota))
            if not is_weighted(term):
                return f"atleast {quota} {listing(parts, delimiter)}"
            votes = zip(map(number_text, term.weights), parts, strict=True)
            pairs = listing((f"({weight},{_TIE}{voter})" for weight, voter in votes), delimiter)
            return f"atleast_weighted {quota} {pairs}"
        bare = ["name", "constant"]
        if term.kind != "not":
            bare.append("atleast")
        if term.kind not in ("not", "iff"):  # Lean reads !a == b as !(a == b)
            bare.append("not")
        closed = [
            part if operand.kind in bare else f"({part})"
            for operand, part in zip(term.operands, parts, strict=True)
        ]
        if term.kind == "not":
            return dialect.negation + closed[0]
        return f" {_CHAINS[term.kind]} ".join(closed)

    return fold(root, written)


def formula_body(formula: Formula, names: Identifiers, dialect: Dialect) -> str:
    lines = [
        dialect.let.format(names[name], infix(term, names.__getitem__, dialect))
        for name, term in formula.definitions.items()
    ]
    lines.append(infix(formula.final, names.__getitem__, dialect))
    return "\n".join(flowed(line, 2) for line in lines)


def denominator_definition(denominator: int, dialect: Dialect) -> str:
    if denominator == 1:
        return ""
    body = f"denominator : {dialect.integer_type} := {number_text(denominator)}"
    return f"{dialect.comment(denominator_remark(denominator))}{dialect.definition.format(body)}\n"


def rows_definition(listed: Listed, dialect: Dialect) -> str:
    lists, kind = _row_lists(listed, dialect.delimiter), dialect.rows_type
    remark = dialect.remark.format("The function: each row that it defines, with its output.")
    if len(lists) == 1:
        return remark + dialect.definition.format(f"rows : {kind} := {lists[0]}") + "\n"
    define = dialect.large_definition.format
    parts = {f"part{k}": rows for k, rows in enumerate(lists)}
    above = "".join(define(f"{name} : {kind} := {rows}") + "\n" for name, rows in parts.items())
    joined = dialect.flatten.format(listing(parts, dialect.delimiter))
    return f"{above}\n{remark}{flowed(define(f'rows : {kind} := {joined}'))}\n"


def core_definition(statement: Statement, claim: Refutes, head: str, dialect: Dialect) -> str:
    if claim.near:  # the moved rows are listed apart, in their order
        keys = [(row.multiplier, k) for k, row in enumerate(claim.core)]
    else:
        keys = statement.core_keys(claim.core)
    pairs = (
        tied(f"({dialect.multiplier.format(number_text(m))}, {hex(key) if key >> 16 else key})")
        for m, key in keys
    )
    core = dialect.definition.format(f"{head} := {listing(pairs, dialect.delimiter)}")
    remark = dialect.remark.format("The certificate: multipliers, with the places of their rows.")
    return f"{remark}{flowed(core)}\n"


def row_term(statement: Statement, inputs: Sequence[str], dialect: Dialect) -> str:
    """The row that a theorem speaks of, as a list of integers."""
    if isinstance(statement.form, Listed):
        return dialect.listed_row
    return f"(bits {listing(inputs, dialect.delimiter)})"


def unit_score(unit: Unit, x: str, denominator: int, dialect: Dialect) -> str:
    score = f"dot {integer_list(unit.weights, dialect.delimiter)} {x} + {argument(unit.bias)}"
    return score if denominator == 1 else f"{score} * denominator"


def claimed_score(
    statement: Statement, claim: Separates | Scores, inputs: Sequence[str], dialect: Dialect
) -> str:
    x = row_term(statement, inputs, dialect)
    if isinstance(claim, Scores):
        return f"{claim.score} {x}"
    return unit_score(claim.unit, x, statement.denominator, dialect)


def _viewed(claim: Refutes, x: str) -> str:
    """A row as the refuted unit sees it."""
    return f"({claim.view} {x})" if claim.view else x


def unknown_bias(statement: Statement, claim: Refutes, dialect: Dialect) -> str:
    """The refuted unit's bias, scaled as the rows are."""
    scales = ["denominator"] * (statement.denominator != 1) + ["parts"] * claim.near
    return " * ".join(["bias", *map(dialect.as_real.format, scales)])


def unknown_score(statement: Statement, claim: Refutes, x: str, dialect: Dialect) -> str:
    score = f"dotR weights {_viewed(claim, x)}"
    if statement.convention.has_bias:
        return f"{score} + {unknown_bias(statement, claim, dialect)}"
    return score


def unknown_binders(statement: Statement, list_of_reals: str) -> str:
    weights = f"weights : {list_of_reals}"
    return f"({weights}) (bias : R)" if statement.convention.has_bias else weights


def numbered_row(n: int, dialect: Dialect) -> tuple[str, str]:
    """The inputs of row number `k`, as arguments and as a list of integers."""
    digits = [tied(dialect.bit_test.format(i)) for i in reversed(range(n))]
    return " ".join(f"({digit})" for digit in digits), f"bits {listing(digits, dialect.delimiter)}"


class FarkasCall(NamedTuple):
    """How to apply Farkas' lemma, given the hypothesis `h` that some unit is right on every row."""

    variant: str  # of the lemma: for "rows" that are listed, or for "numbered" ones
    arguments: str  # those that give the rows
    hypothesis: str  # `h`, in the form that the lemma takes


def farkas_call(statement: Statement, claim: Refutes, dialect: Dialect) -> FarkasCall:
    form = statement.form
    if isinstance(form, Listed):
        rows = "Method.moved" if claim.near else "rows"
        return FarkasCall("rows", f"{rows} (fun x => {_viewed(claim, 'x')})", "h")
    row, x = numbered_row(statement.n, dialect)
    defined = "true" if form.defined is None else f"defined {row}"
    seen = _viewed(claim, f"({x})")
    arguments = f"(fun k => {defined}) (fun k => function {row}) (fun k => {seen})"
    given = "_ " if form.defined is None else ""
    return FarkasCall("numbered", arguments, f"fun k {given}=> h {row}")


_NEAR = {
    "lean": """-- A point `x` is near a row if all its values are within the tolerance.
-- They are listed times `parts` too, which allows finer steps.
def parts : Int := {parts}

def within : List (Int → Int) → List Int → List Int → Bool
  | radius :: radii, v :: row, u :: x =>
    ((u - v * parts).natAbs * tolerance.denominator ≤ radius v * parts) && within radii row x
  | [], [], [] => true
  | _, _, _ => false

def near (row x : List Int) : Bool := within tolerance.radii row x
""",
    "coq": """{remark}{tolerance}.
Definition parts : Z := {parts}.

Fixpoint within (t : list (Z * Z)) (row x : list Z) : bool :=
  match t, row, x with
  | (share, cap) :: t, v :: row, u :: x =>
    (Z.abs (u - v * parts) * {denominator} <=? {radius} * parts) && within t row x
  | [], [], [] => true
  | _, _, _ => false
  end.

Definition near := within tolerance.
""",
}
_MOVED = {
    "lean": """/-- The rows of the core, moved so that they balance exactly. -/
noncomputable def moved : List (List Int × Bool) := {}

theorem on_moved (right : List Int → Bool → Prop)
    (ok : moved.all fun m => rows.any fun r => r.2 == m.2 && near r.1 m.1)
    (h : ∀ r ∈ rows, ∀ x, near r.1 x = true → right x r.2) : ∀ m ∈ moved, right m.1 m.2 := by
  intro m listed
  obtain ⟨r, stored, both⟩ := List.any_eq_true.mp (List.all_eq_true.mp ok m listed)
  simp only [Bool.and_eq_true, beq_iff_eq] at both
  exact both.1 ▸ h r stored m.1 both.2
""",
    "coq": """(* The rows of the core, moved so that they balance exactly. *)
Definition moved : list (list Z * bool) := {}.

Definition are_near :=
  forallb (fun m => existsb (fun r => eqb (snd r) (snd m) && near (fst r) (fst m)) rows) moved.

Lemma on_moved (right : list Z -> bool -> Prop) (ok : are_near = true) :
  (forall row y x, In (row, y) rows -> near row x = true -> right x y) ->
  forall x y, In (x, y) moved -> right x y.
Proof.
  intros h x y listed.
  apply (proj1 (forallb_forall _ _) ok), existsb_exists in listed.
  destruct listed as ([row z] & stored & [same close]%andb_prop).
  apply eqb_prop in same. cbn [fst snd] in same, close. subst z. exact (h row y x stored close).
Qed.
""",
}


class NearTerms(NamedTuple):
    definitions: str = ""  # of `near`, which must be read
    method: str = ""


def near_terms(statement: Statement, dialect: Dialect) -> NearTerms:
    """The extra terms of a refutation that needs the tolerance; empty for any other claim.

    It claims that no unit is right on all points that are `near` the rows. The proof lists one such
    point for each row of the core, chosen so that they balance exactly, and treats them as a core.
    """
    sample, prover, delimiter = statement.function, dialect.name, dialect.delimiter
    cores = [claim.core for claim in statement.claims if isinstance(claim, Refutes) and claim.near]
    if not (cores and isinstance(sample, Sample) and (tolerance := sample.tolerance)):
        return NearTerms()
    core, one = exactly_balanced(sample, cores[0]), statement.denominator
    finer = lcm(one, *(value.denominator for row in core for value in row.x))
    if len(core) * statement.n * finer.bit_length() > _MOST_BITS:
        raise InputError(
            f"This is too large to export: its core has {len(core):,} rows that balance only "
            "within the tolerance. `linsep check --json` gives a certificate at any size."
        )
    moved = Listed([(times_denominator(row.x, finer), row.y) for row in core], finer)
    joined = " ++ ".join(_row_lists(moved, delimiter))
    columns = zip(
        tolerance.relative or [0] * statement.n, tolerance.caps, sample.scales, strict=True
    )
    pairs = (tied(f"({share}, {number_text(cap * (one // s))})") for share, cap, s in columns)
    size = "min(share * |v|, cap)" if tolerance.relative else "cap"
    remark = wrapped(
        f"The tolerance has a share and a cap for each input. A listed value v may be off by {size}"
        f" / {number_text(tolerance.denominator)}. A point x is near a row if all its values are "
        "within that. They are listed times `parts` too, which allows finer steps."
    )
    definitions = _NEAR[prover].format(
        remark=dialect.comment(remark),
        tolerance=flowed(f"Definition tolerance : list (Z * Z) := {listing(pairs, delimiter)}"),
        parts=number_text(finer // one),
        denominator=number_text(tolerance.denominator),
        radius="Z.min (share * Z.abs v) cap" if tolerance.relative else "cap",
    )
    return NearTerms(definitions, _MOVED[prover].format(joined))
