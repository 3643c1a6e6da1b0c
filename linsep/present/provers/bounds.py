"""Lean theorems about all units at once, proved by cases.

`Wording` says what it is for a unit to be right on a row. `IntegerProof` writes a branch and bound
over integer weights for `Linsep/BranchAndBound.lean`.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from math import lcm
from textwrap import indent
from typing import NamedTuple

from linsep.errors import InputError
from linsep.inequalities import is_strict, readings
from linsep.model.answers import Convention, Core, CoreRow, Unit
from linsep.model.functions import Function, LabelledRow, Sample
from linsep.model.moved import MovedRows, has_tolerance
from linsep.model.numbers import number_text
from linsep.model.proofs import DualBound, Split, WeightBound
from linsep.present.provers.lean import (
    DECIDED,
    FIELD,
    LeanTheorem,
    as_lean,
    every_row_scope,
    truth,
    with_negatives,
)
from linsep.present.provers.statement import (
    Listed,
    Statement,
    batched,
    times_denominator,
    verdict_statement,
    wrapped,
)
from linsep.present.provers.syntax import (
    LEAN,
    argument,
    flowed,
    integer_list,
    listing,
    numbered_row,
    row_term,
    tied,
)

PART = 32  # items in one definition, as Lean reads a long one slowly. `Errors.entry` assumes it.
_MOST_STEPS = 200_000  # Lean keeps every step: at the limit it takes about a minute and some 4 GB
_STEPS_PER_NUMBER = 4  # reading a number of the certificate takes about as long as so many products
_DEEPEST = 300  # splits above a case, since the tree is written recursively

SIZES = {  # in Lean: the term, what bounds `c · weights` by it, and the lemma that says so
    "sum": ("weightSum", "sumUpTo", "small_sum"),
    "max": ("largestWeight", "largestUpTo", "small_largest"),
    "inputs": ("inputsUsed", "sumUpTo", "small_sum"),
}
_SIZE_WORDS = {
    "sum": "the sum of the absolute weights",
    "max": "the largest absolute weight",
    "inputs": "the number of inputs used",
}


def pairs(items: Iterable[tuple[int, int]]) -> str:
    return listing((tied(f"({number_text(a)}, {number_text(b)})") for a, b in items), ",")


class Wording:
    """The terms of a claim about a function. With `near`, a row stands for all of its box."""

    def __init__(self, statement: Statement, near: bool) -> None:
        self.statement, self.near = statement, near
        self.strict = truth(is_strict(statement.convention))
        # Under `strict` a unit is right both ways, and each way has its part of that fact.
        ways = [truth(strict) for strict in reversed(readings(statement.convention))]
        self.readings = dict(zip(ways, (".1", ".2") if len(ways) > 1 else ("",), strict=True))
        self.view = "(asMoved tolerance)" if near else "asListed"
        self.uses = ("Box", "MovedRows") if near else ()
        self.within = " within its tolerance" if near else ""

    def scaled(self, bias: str, denominator: str = "denominator") -> str:
        return bias if self.statement.denominator == 1 else f"{bias} * {denominator}"

    def right(self, binders: str, dot: str, bias: str) -> str:
        """The one definition of being right on a row. `dot` is the weighted sum of `row` or `x`."""
        score = f"{dot} + {bias}" if bias else dot
        signs = ("<" if strict == "true" else "≤" for strict in self.readings)
        meanings = [f"output = true ↔ 0 {sign} {score}" for sign in signs]
        where = "on the row"
        if self.near:
            meanings = [f"∀ x : List R, Near tolerance row x →\n    ({m})" for m in meanings]
            where = "on every point within the tolerance of the row"
        meaning = meanings[0]
        if len(meanings) > 1:
            meaning = " ∧\n  ".join(f"({m})" for m in meanings)
            where += ", and does not score 0"
        return (
            f"/-- The unit has this output {where}. -/\n"
            f"abbrev Right {binders}\n    (row : List Int) (output : Bool) : Prop :=\n  {meaning}\n"
        )

    def numbered_row(self) -> tuple[str, str]:
        """The inputs of row number `k`, as arguments and as a list of integers."""
        return numbered_row(self.statement.n, LEAN)


class Definitions:
    """A certificate, in pieces that Lean reads quickly, and the work that it takes to check."""

    def __init__(self, question: str) -> None:
        self._question, self._steps = question, 0
        self._texts: list[str] = []

    def charge(self, products: int, numbers: int = 0) -> None:
        self._steps += products + _STEPS_PER_NUMBER * numbers
        if self._steps > _MOST_STEPS:
            raise self._too_large(f"takes more than {_MOST_STEPS:,} steps")

    def descend(self, depth: int) -> None:
        if depth > _DEEPEST:
            raise self._too_large(f"has a case under more than {_DEEPEST} splits")

    def _too_large(self, excess: str) -> InputError:
        return InputError(
            f"This is too large to export: the proof {excess}, which is the limit in Lean. "
            f"`linsep {self._question} --json` still gives the certificate."
        )

    def define(self, kind: str, value: str, name: str = "") -> str:
        name = name or f"piece{len(self._texts)}"
        self._texts.append(flowed(f"noncomputable def {name} : {kind} := {value}") + "\n")
        return name

    def in_parts(self, kind: str, items: Sequence[str]) -> str:
        """A list of lists."""
        parts = [listing(part, ",") for part in batched(items, PART)]
        if len(parts) > 1:
            parts = [self.define(f"List ({kind})", part) for part in parts]
        return listing(parts, ",")

    def long_list(self, kind: str, items: Sequence[str]) -> str:
        """A term for the list. `lean.long_list` is for one that a claim names and users read."""
        if len(items) <= PART:
            return listing(items, ",")
        return f"(List.flatten {self.in_parts(kind, items)})"

    def split(self, kind: str, test: str, no: str, yes: str) -> str:
        text = f"(.split {test} {no} {yes})"
        return self.define(kind, text) if len(text) > 8 * PART else text

    def __str__(self) -> str:
        text = "".join(self._texts)
        return with_negatives(text, text.count("-"))


class Condition(NamedTuple):
    """A condition on `weights` and `bias`."""

    words: str
    claim: str
    premises: tuple[str, ...]  # lists of premises that follow from it
    on_each: bool = False  # whether it is about each weight
    values: Sequence[int] = ()  # if it lists what a weight may be


_NO_BIAS = Condition("There is no bias.", "bias = 0", ("[linear 0 1 []]", "[linear 0 (-1) []]"))


class IntegerProof(Wording):
    """Theorems about the integer units that compute a function and meet some conditions.

    The premises are those of the conditions, in order, and then one for each of the `rows`.
    Under `strict` the rows come twice: as `gt` reads them, and as `ge` does.
    """

    def __init__(
        self,
        statement: Statement,
        question: str,
        rows: Sequence[LabelledRow],
        moved: MovedRows,
        conditions: Sequence[Condition] = (),
    ) -> None:
        super().__init__(statement, bool(moved))
        self.conditions, self.certificate = conditions, Definitions(question)
        self._rows, self._moved = rows, moved
        # How 1 is listed in a row's premise. Scores are multiples of its inverse.
        self.one = lcm(statement.denominator, *(v.denominator for _, x in moved for v in x))
        self._over = " R" if self.near else ""
        self._binders = f"{FIELD.binders} " if self.near else ""
        self._lemmas: list[str] = []
        self._theorems: list[LeanTheorem] = []

    def leaf(self, premises: Sequence[tuple[int, int]], splits: Sequence[tuple[int, int]]) -> str:
        """Each pair is a multiplier and a position. Splits are counted from the last."""
        terms = len(premises) + len(splits)
        if len(self.readings) > 1:
            count = len(self._rows)
            first = self.premise_count - 2 * count
            false = {first + k for k, (_, y) in enumerate(self._rows) if not y}
            premises = [(m, k + count * (k in false)) for m, k in premises]
        self.certificate.charge((terms + 1) * (self.statement.n + 2), 2 * terms)
        return f"(.leaf (.sum {pairs(premises)} {pairs(splits)}))"

    def split(self, variable: int, at: int, below: str, above: str) -> str:
        """The bias is the last variable here, and the first in Lean."""
        self.certificate.charge(0, 2)
        test = tied(f"({(variable + 1) % (self.statement.n + 1)}, {number_text(at)})")
        return self.certificate.split("Proof", test, below, above)

    @property
    def premise_count(self) -> int:
        each = (len(c.premises) * (self.statement.n if c.on_each else 1) for c in self.conditions)
        return sum(each) + len(self._rows) * len(self.readings)

    def fact(self, k: int) -> str:
        """Condition k, from the hypothesis `meets`."""
        return "meets" + ".2" * k + ".1" * (k + 1 < len(self.conditions))

    def among(self, lemma: str) -> str:
        """A lemma on trees; or where the weights come from a list, its form that knows gaps."""
        for k, condition in enumerate(self.conditions):
            if values := condition.values:
                listed = tied(f"(values := {integer_list(values, ',')})")
                why = tied(f"(fun a m => by simpa using {self.fact(k)} a m)")
                return f"{lemma}_among {listed} {why}"
        return lemma

    def solves(self, unit: str) -> list[str]:
        """The claims that `unit`, its weights and its bias as two terms, is one of those meant."""
        claims = [f"Computes{self._over} {unit}", *[f"Meets {unit}"] * bool(self.conditions)]
        return list(map(tied, claims))

    def computes(self) -> str:
        """A proof that the statement's separator computes the function."""
        if len(self.readings) > 1:
            both = "⟨rfl, fun r listed => ⟨separable R r listed, off_boundary R r listed⟩⟩"
            return both if self.near else DECIDED
        if self.near:
            return "⟨rfl, separable R⟩"
        # With a tolerance, `separable` is about boxes and this claim about the listed values.
        return DECIDED if has_tolerance(self.statement.function) else "⟨rfl, separable⟩"

    def lemma(self, name: str, assumed: str, claim: str, steps: Sequence[str]) -> str:
        """A fact about any unit of those meant. Its proof has `length` and `given` at hand."""
        solves = self.solves("weights bias")
        names = "computes meets" if self.conditions else "computes"
        facts = " ".join(f"({n} : {c})" for n, c in zip(names.split(), solves, strict=True))
        head = f"theorem {name} {self._binders}(weights bias) {facts} {assumed} : {claim} := by"
        steps = ["have length := computes.1", f"have given := given{self._over} {names}", *steps]
        self._lemmas.append("\n".join([flowed(head), *(flowed(step, 2) for step in steps), ""]))
        return f"(Method.{name}{self._over})"

    def state(self, name: str, remark: str, claim: str, proof: str) -> None:
        method = "Values" if any(c.values for c in self.conditions) else "BranchAndBound"
        uses, over = (method, *self.uses), FIELD if self.near else None
        self._theorems.append(LeanTheorem(name, remark, claim, flowed(proof, 2), uses, over=over))

    def state_least(self, unit: Unit, least: str, value: int, bound: int, steps: list[str]) -> None:
        """`steps` refute `small`, that a unit's size is at most `bound − 1`."""
        size, given = SIZES[least][0], unit_terms(unit)
        lower = f"{number_text(bound)} ≤ {size} weights"
        if bound:
            steps = ["refine Nat.lt_of_not_le fun small => ?_", *steps]
        lemma = self.lemma("none_smaller", "", lower, steps or ["exact Nat.zero_le _"])
        weights = integer_list(unit.weights, ",")
        reached = [*self.solves(given), f"{size} {weights} = {number_text(value)}"]
        claim = " → ".join([*self.solves("weights bias"), tied(lower)])
        meets = " and meets the conditions" if self.conditions else ""
        self.state(
            "least_weights",
            f"This unit computes the function{self.within}{meets}, and {_SIZE_WORDS[least]} is "
            f"{number_text(value)}. No integer weights and bias that do so go below "
            f"{number_text(bound)}.",
            f"{flowed(' ∧ '.join(reached), 4, 6)} ∧\n{flowed(f'∀ weights bias, {claim}', 4, 6)}",
            f"⟨{', '.join([self.computes(), *[DECIDED] * (len(reached) - 1), lemma])}⟩",
        )

    def refutation(self, proof: str, least: str = "", small: str = "small") -> str:
        """The last step of a lemma. `proof` is a tree with no listed unit."""
        within = f"({SIZES[least][2]} {small})" if least else "(any_size _)"
        self.certificate.define("Proof", proof, "proof")
        return f"exact {self.among('impossible')} proof length given {within} {DECIDED}"

    def text(self, terms: str = "") -> str:
        """The whole file. `terms` are further definitions that the claims use."""
        given = self._given()
        method = "\n".join(["open Integer\n", str(self.certificate), given, *self._lemmas])
        first, *others = self._theorems
        first = first._replace(definitions=self._terms() + terms, method=method)
        return as_lean(self.statement, [first, *others])

    def _terms(self) -> str:
        statement, ring = self.statement, "(R : Type) [CommRing R] [LE R] [LT R] " * self.near
        unit = f"{ring}(weights : List Int) (bias : Int)"
        if self.near:
            right = self.right(unit, "inner (lift weights) x", f"({self.scaled('bias')} : Int)")
        else:
            right = self.right(unit, "dot weights row", self.scaled("bias"))
        names = statement.identifiers("lean")
        scope, output = every_row_scope(statement.form, names)
        x = row_term(statement, names.inputs, LEAN)
        row = f"{x} {output}" if isinstance(statement.form, Listed) else f"{x} ({output})"
        body = f"weights.length = {statement.n} ∧ {scope} Right{self._over} weights bias {row}"
        text = (
            f"{right}\n/-- It has a weight for each input, and is right on every row. -/\n"
            f"{flowed(f'abbrev Computes {unit} : Prop :=')}\n{flowed(body, 2)}\n"
        )
        if self.conditions:
            each = [(LEAN.comment(wrapped(c.words)), c.claim) for c in self.conditions]
            lines = (f"{indent(words, '  ')}{flowed(claim, 2)}" for words, claim in each)
            text += (
                "\n/-- The conditions. `weights[0]!` is the weight of the first input. -/\n"
                "abbrev Meets (weights : List Int) (bias : Int) : Prop :=\n"
                + " ∧\n".join(lines)
                + "\n"
            )
        return text

    def _given(self) -> str:
        """Defines the premises, and proves that they hold."""
        statement, form = self.statement, self.statement.form
        if isinstance(form, Listed):
            row, right = (
                "(rows[·]?)",
                "fun _ r found => (computes.2 r (List.mem_of_getElem? found))",
            )
        else:
            inputs, x = self.numbered_row()
            defined = "true" if form.defined is None else f"defined {inputs}"
            row = f"(fun k => cond ({defined}) (some ({x}, function {inputs})) none)"
            ignored = "_ " if form.defined is None else ""
            each = f"fun k {ignored}=> computes.2 {inputs}"
            numbered = f"numbered (right := Right weights bias) (fun k => {defined}) _ _ ({each})"
            right = f"fun k r found => ({numbered} k r found)"
        chosen = self.certificate.long_list("Nat × List Int", self._chosen())
        one, parts = number_text(statement.denominator), self.one // statement.denominator
        premises = [
            f"ofRows {self.view} {strict} {one} {number_text(parts)} {row} {chosen}"
            for strict in self.readings
        ]
        bias = f"({self.scaled('bias')} : Int)"
        sees = f"sees_integers {{}} weights {bias}"
        if self.near:
            sees = f"sees_moved tolerance {{}} (lift weights : List R) {bias}"
        scaled = "(Int.mul_one _).symm" if statement.denominator == 1 else "rfl"
        lists: list[str] = []
        steps = []
        for k, condition in enumerate(self.conditions):
            fact = self.fact(k)
            lemma, why = "condition_holds (", f"have := {fact}; clear meets; simp only [value]"
            if condition.on_each:
                lemma, why = (
                    "each_holds computes.1 (fun a m => ",
                    f"have := {fact} a m; clear meets",
                )
            lists += condition.premises
            steps += [f"refine both ({lemma}by {why}; omega)) ?_"] * len(condition.premises)
        self.certificate.define("List (List Int)", _nested([*lists, *premises]), "premises")
        meets = " (meets : Meets weights bias)" if self.conditions else ""
        head = (
            f"theorem given {self._binders}{{weights bias}} (computes : Computes{self._over} "
            f"weights bias){meets} : AllHold weights bias premises := by"
        )
        holds = [
            f"(rows_hold ({sees.format(strict)}) {scaled} {right}{part})"
            for strict, part in self.readings.items()
        ]
        steps.append(f"exact {'both ' * (len(holds) > 1)}{' '.join(holds)}")
        text = "\n".join(
            [flowed(head), *(flowed(tied(step) if ";" in step else step, 2) for step in steps), ""]
        )
        if not self.near:
            return text
        clears = (f"clears tolerance {strict} weights {bias} r.1 r.2" for strict in self.readings)
        boxes = ", ".join(f"fun _ => clears_box (ok.2 r listed){p}" for p in self.readings.values())
        boxes = f"⟨{boxes}⟩" if len(self.readings) > 1 else boxes
        return text + _CLEAR.format(self._binders, statement.n, " ∧ ".join(clears), boxes)

    def _chosen(self) -> list[str]:
        """Each row's place in the list or its row number, and the point to use if rows move."""
        function, n = self.statement.function, self.statement.n
        self.certificate.charge(len(self._rows) * n, len(self._rows) * (1 + n * self.near))
        keys: dict[LabelledRow, int] = {}
        if isinstance(function, Sample):
            keys = {(x, function.labels[k]): k for k, x in self._moved}
        stored = [row for row in self._rows if row not in keys]
        found = self.statement.core_keys(Core(CoreRow(x, y, 1) for x, y in stored))
        keys |= {row: key for row, (_, key) in zip(stored, found, strict=True)}
        hints = (times_denominator(x, self.one) if self.near else () for x, _ in self._rows)
        return [
            f"({keys[row]}, {integer_list(hint, ',')})"
            for row, hint in zip(self._rows, hints, strict=True)
        ]


_CLEAR = """
theorem clear_computes {0}{{weights bias}}
    (ok : weights.length = {1} ∧ ∀ r ∈ rows, {2}) :
    Computes R weights bias :=
  ⟨ok.1, fun r listed => {3}⟩
"""


def _nested(lists: Sequence[str]) -> str:
    """Appended from the right, so that Lean walks each list once."""
    return " ++ (".join(lists) + ")" * (len(lists) - 1)


def unit_terms(unit: Unit) -> str:
    return f"{integer_list(unit.weights, ',')} {argument(unit.bias)}"


def least_weights_theorem(
    function: Function, convention: Convention, unit: Unit, bound: WeightBound
) -> str:
    """For `check --minimal`."""
    places: dict[LabelledRow, int] = {}
    pending = [bound.proof]
    while pending:
        node = pending.pop()
        if isinstance(node, Split):
            pending += [node.above, node.below]
        else:
            for row in node.rows:
                places.setdefault((row.x, row.y), len(places))
    least = number_text(bound.lower_bound)
    headline = f"is linearly separable, and its absolute integer weights add up to {least} at least"
    statement = replace(verdict_statement(function, convention, unit), headline=headline)
    conditions = [] if convention.has_bias else [_NO_BIAS]
    proof = IntegerProof(statement, "check --minimal", list(places), bound.moved, conditions)

    def tree(node: DualBound | Split, depth: int) -> str:
        proof.certificate.descend(depth)
        if isinstance(node, Split):
            below, above = tree(node.below, depth + 1), tree(node.above, depth + 1)
            return proof.split(node.variable, node.at, below, above)
        # The rows are listed times `one`, so the splits are scaled likewise.
        splits = [(m * proof.one, k) for k, m in enumerate(reversed(node.splits)) if m]
        first = 2 * len(conditions)
        premises = [(row.multiplier, first + places[row.x, row.y]) for row in node.rows]
        surplus = sum(row.multiplier if row.y else -row.multiplier for row in node.rows)
        if conditions and surplus:  # one of the two sides of `bias = 0` cancels it
            premises.append((abs(surplus) * proof.one, int(surplus > 0)))
        return proof.leaf(premises, splits)

    steps = [proof.refutation(tree(bound.proof, 0), "sum")] if bound.lower_bound else []
    proof.state_least(unit, "sum", unit.weight_sum, bound.lower_bound, steps)
    return proof.text()
