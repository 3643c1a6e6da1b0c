"""The answer of `closest` for Lean: this unit's errors, and a bound on those of any unit.

`Linsep/FewestErrors.lean` has the argument. Cores that share no row are a proof with one leaf.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import lcm

from linsep.model.answers import Convention, Core, NearCore
from linsep.model.circuits import tabulated
from linsep.model.functions import Circuit, Function, LabelledRow
from linsep.model.moved import exactly_balanced
from linsep.model.numbers import counted, number_text
from linsep.model.rows import corner_number
from linsep.present.formats import lean_only
from linsep.present.provers.bounds import PART, Definitions, Wording, pairs
from linsep.present.provers.lean import DECIDED, FIELD, RING, LeanTheorem, as_lean, truth
from linsep.present.provers.statement import (
    Listed,
    Statement,
    form_of,
    rows_tried,
    times_denominator,
)
from linsep.present.provers.syntax import argument, flowed, integer_list, listing, tied
from linsep.questions.closest.search import Nearest, RowSplit, WeightedCores

_RING = "{R : Type} [CommRing R] [LE R] [LT R] (weights : List R) (bias : R)"
_ERRORS = f"""/-- The number of rows that the unit gets wrong. A repeated row counts each time. -/
noncomputable def errors {_RING} : Nat :=
  howMany rows fun r => ¬ Right weights bias r.1 r.2
"""


def closest_theorem(prover: str, function: Function, convention: Convention, found: Nearest) -> str:
    lean_only(prover, "closest")
    bound, wrong = found.proved_bound, counted(found.errors, "row")
    headline = f"has a unit that gets {wrong} wrong, and none that gets fewer than {bound:,}"
    biased = convention.has_bias
    headline += "" if biased else ", with no bias"
    if (
        biased and convention.name == "strict"
    ):  # the unit scores no 0, and the bound holds all the more
        convention = convention.with_name("gt")
    statement = Statement(function, form_of(function, every_row=True), convention, headline, ())
    wording, certificate = Wording(statement, found.within_tolerance), Definitions("closest")
    certificate.charge(rows_tried(function, statement.form) * (statement.n + 2))
    over = FIELD if wording.near else RING
    weights, bias = integer_list(found.unit.weights, ","), number_text(found.unit.bias)
    reached = f"errors (lift {weights} : List R) {tied(f'({bias} : Int)')} = {found.errors}"
    fewest = f"∀ (weights : List R) (bias : R), {bound} ≤ errors weights bias"
    if not biased:
        fewest = f"∀ weights : List R, {bound} ≤ errors weights 0"
    dot = "inner weights x" if wording.near else "dotR weights row"
    right = wording.right(_RING, dot, wording.scaled("bias", "(denominator : R)"))
    sees = "sees_moved tolerance" if wording.near else "sees_listed"
    lower, balanced = "Nat.zero_le _", ""
    if bound:
        _write_certificate(certificate, wording, found)
        seen = f"{sees} {wording.strict} w ({wording.scaled('b', '(denominator : R)')})"
        lower = f"Method.Errors.at_least (Method.{seen}) Method.balanced {DECIDED}"
        parts = range(0, len(found.proof.cores if found.proof else found.cores), PART)
        test = f"Balanced {wording.view} {wording.strict}"
        if not biased:
            lower = _without_bias(wording, sees)
            test = f"CancelOut {wording.view} {listing(wording.readings, ',')}"
        balanced = (
            f"theorem balanced : {test} certificate := by\n"
            f"  iterate {len(parts)} refine List.forall_mem_cons.mpr ⟨by decide +kernel, ?_⟩\n"
            "  nofun\n\n"
        )
    unit, given = ("unit", "w b") if biased else ("unit with no bias", "w")
    head = flowed(f"theorem counted {over.binders} : {reached} := by")
    theorem = LeanTheorem(
        "fewest_errors",
        f"This unit gets {wrong} wrong, and every {unit} gets at least {bound:,} wrong.",
        f"{flowed(reached, 4, 6)} ∧\n    {fewest}",
        flowed(f"⟨Method.counted R, fun {given} => {lower}⟩", 2),
        ("FewestErrors" if biased else "NoBiasErrors", *wording.uses),
        "\n".join(filter(None, [_rows_definition(wording), right, _ERRORS])),
        f"open Errors\n\n{certificate}\n{balanced}{head}\n{_counting(wording, found)}",
        over,
    )
    return as_lean(statement, [theorem])


def _without_bias(wording: Wording, sees: str) -> str:
    """The proof of the bound for the weights `w`."""
    zero = "Semiring.zero_mul, " * (wording.statement.denominator != 1)
    steps = tied(
        f"by simpa only [{zero}Right, List.forall_mem_cons, List.not_mem_nil, false_imp_iff, "
        "implies_true, and_true, Method.Fires] using right"
    )
    return (
        f"Method.Errors.at_least_without_bias (fun strict => Method.{sees} strict w 0) "
        f"(fun _ _ right => {steps}) Method.balanced {DECIDED}"
    )


def _rows_definition(wording: Wording) -> str:
    form = wording.statement.form
    if isinstance(form, Listed):
        return ""
    inputs, x = wording.numbered_row()
    numbers = f"(List.range {tied(f'(2 ^ {wording.statement.n})')})"
    if form.defined is not None:
        numbers = f"({numbers}.filter fun k => defined {inputs})"
    return (
        "/-- Each row with its output. The inputs of row `k` are the binary digits of `k`. -/\n"
        "noncomputable def rows : List (List Int × Bool) :=\n"
        f"{flowed(f'{numbers}.map fun k => ({x}, function {inputs})', 2)}\n"
    )


def _counting(wording: Wording, found: Nearest) -> str:
    """The proof that the unit has so many errors."""
    weights = integer_list(found.unit.weights, ",")
    bias = f"({wording.scaled(argument(found.unit.bias))})"
    steps, tests, facts = [], [], []
    for k, strict in enumerate(wording.readings):
        if wording.near:
            unit, kept = f"tolerance {strict} {weights} {bias}", "kept" + "'" * k
            steps.append(f"have {kept} : ∀ r ∈ rows, keeps {unit} r := {DECIDED}")
            tests.append(f"clears {unit} r.1 r.2")
            facts.append(f"right_iff_clears ({kept} r listed)")
        else:
            tests.append(f"r.2 == decide (cond {strict} 1 0 ≤ dot {weights} r.1 + {bias})")
            facts.append(f"right_iff_fires {strict} _ _ r")
    test, last = " && ".join(tests), facts[0]
    if len(facts) > 1:
        last = f"(and_congr ({facts[0]}) ({facts[1]})).trans Bool.and_eq_true_iff.symm"
    steps.append(f"refine (count_failures (fun r => {test}) fun r listed => ?_).trans {DECIDED}")
    if wording.statement.denominator != 1:
        steps.append("rw [Right, ← Ring.intCast_mul]")
    return "".join(f"{flowed(step, 2)}\n" for step in [*steps, f"exact {last}"])


def _cores_and_tree(found: Nearest) -> tuple[Sequence[Core], WeightedCores | RowSplit]:
    if not (proof := found.proof):
        count = len(found.cores)
        return found.cores, WeightedCores(tuple(range(count)), (1,) * count, 1)
    return [Core(core.spelled(proof.rows)) for core in proof.cores], proof.tree


def _write_certificate(certificate: Definitions, wording: Wording, found: Nearest) -> None:
    statement, (cores, root) = wording.statement, _cores_and_tree(found)
    listed = [(row.x, row.y) for row in found.proof.rows] if found.proof else []
    listed += ((row.x, row.y) for core in cores for row in core)
    places = {row: k for k, row in enumerate(dict.fromkeys(listed))}
    copies = list(_copies(statement, places))
    counts = Counter(place for _, place in copies)
    certificate.charge(len(copies) * statement.n, len(places) * statement.n + 2 * len(copies))
    sizes = [0]  # what the loads of each leaf add up to, which must fit into one digit

    def tree(node: WeightedCores | RowSplit, path: list[tuple[int, bool]]) -> str:
        if isinstance(node, RowSplit):
            right = tree(node.right, [(node.row, True), *path])
            wrong = tree(node.wrong, [(node.row, False), *path])
            return certificate.split("Proof", str(node.row), right, wrong)
        weighted = list(zip(node.weights, node.cores, strict=True))
        load: Counter[int] = Counter()
        for weight, k in weighted:
            for row in cores[k]:
                load[places[row.x, row.y]] += weight
        spare = {k: counts[k] * node.denominator - load[k] for k, _ in path}
        # A wrong row is loaded in full, and a right row gets room for all of its load.
        splits = [max(0, (-1 if right else 1) * spare.pop(k, 0)) for k, right in path]
        sizes.append(load.total() + sum(splits) + node.denominator * len(copies))
        entries = sum(len(cores[k]) for k in node.cores)
        certificate.charge(len(places) + entries, 2 * len(weighted) + len(splits))
        fields = number_text(node.denominator), pairs(weighted), integer_list(splits, ",")
        return f"(.leaf ⟨{', '.join(fields)}⟩)"

    proof = tree(root, [])
    rows = [
        f"({integer_list(times_denominator(x, statement.denominator), ',')}, {truth(y)})"
        for x, y in places
    ]
    fields = [
        certificate.in_parts("List Int × Bool", rows),
        certificate.long_list("Nat × Nat", [tied(str(copy)) for copy in copies]),
        certificate.in_parts("ListedCore", [_core(certificate, wording, c, places) for c in cores]),
        number_text(max(sizes) + 1),
        str(len(places)),
        proof,
    ]
    certificate.define("Certificate", f"⟨{', '.join(fields)}⟩", "certificate")


def _copies(statement: Statement, places: dict[LabelledRow, int]) -> Iterator[tuple[int, int]]:
    """For each copy of a listed row: how many rows lie since the last, and its place."""
    function = statement.function
    if isinstance(function, Circuit):
        function = tabulated(function)
    assert not isinstance(function, Circuit)  # the number of its rows is within the limit
    rows = list(function.rows())
    if not isinstance(statement.form, Listed):
        rows.sort(key=lambda row: corner_number(row[0]))
    last = -1
    for k, row in enumerate(rows):
        if row in places:
            yield k - last - 1, places[row]
            last = k


def _core(
    certificate: Definitions, wording: Wording, core: Core, places: dict[LabelledRow, int]
) -> str:
    statement, one, hints = wording.statement, wording.statement.denominator, []
    if wording.near:
        moved = exactly_balanced(statement.function, NearCore(core))
        one = lcm(one, *(value.denominator for row in moved for value in row.x))
        hints = [integer_list(times_denominator(row.x, one), ",") for row in moved]
    certificate.charge(len(core) * (statement.n + 1), 2 * len(core) + len(hints) * statement.n)
    terms = pairs((row.multiplier, places[row.x, row.y]) for row in core)
    return f"⟨{terms}, {number_text(one // statement.denominator)}, {listing(hints, ',')}⟩"
