"""That the network computes the function, for Lean and Coq; and for Lean, the lower bound.

The bound of a general network is replayed from clauses (replay.py). That of units joined by AND or
OR is a tree of cases.
"""

from functools import partial
from math import lcm
from typing import NamedTuple

from linsep.errors import InputError
from linsep.inequalities import MIRRORED, RELATIONS, SIGNS, is_strict
from linsep.model.answers import Convention, Core, LocatedRow, NearCore, Unit
from linsep.model.functions import Function
from linsep.model.moved import exactly_balanced, has_tolerance
from linsep.model.numbers import counted, number_text
from linsep.model.proofs import ListedCore
from linsep.present.formats import for_assistant, lean_only, refuse_solvers
from linsep.present.provers.lean import (
    BOX_PASSES,
    DECIDE,
    DECIDED,
    FIELD,
    RING,
    LeanTheorem,
    NumberType,
    as_lean,
    long_list,
    truth,
)
from linsep.present.provers.statement import (
    Listed,
    Scores,
    Separates,
    Statement,
    denominator_of,
    form_of,
    limit_products,
    rows_tried,
    times_denominator,
)
from linsep.present.provers.syntax import (
    COQ,
    argument,
    flowed,
    integer_list,
    listing,
    tied,
    two_sides,
    unit_score,
)
from linsep.questions.network.layers import ColourBranch, Combination, Network, NoColouring
from linsep.questions.network.replay import Replay
from linsep.runtime.progress import Stage

_COQ = """(* A hidden unit's output, given its score. *)
Definition step (score : Z) : Z := if 0 {fires}? score then {one} else {off}.

(* The outputs of the hidden units. *)
Definition hidden (x : list Z) : list Z := [
{hidden}].

(* The score of the output unit, which sees {seen}. *)
Definition network (x : list Z) : Z :=
{output}.
"""
_LEAN = """variable {{R : Type}} [CommRing R] [LE R] [LT R]

/-- Whether a unit fires on the inputs `x`. -/
def Neuron.Fires (u : Neuron R) (x : List R) : Prop := 0 {fires} inner u.weights x + {bias}

open Classical in
/-- Whether the output unit fires. It sees {seen}.{scale} -/
def Network.Fires (net : Network R) (x : List R) : Prop :=
  let values := lift (net.hidden.map fun u => if u.Fires x then {one} else {off})
  net.output.Fires ({shown})

{properties}
/-- The network that was found. -/
def network (R : Type) [CommRing R] : Network R where
  hidden := [
{hidden}]
{output}
"""
_COMPUTES = """/-- The network has the function's output on every row. -/
def Network.Computes (net : Network R) : Prop :=
{}
"""
_ON_BOXES = """/-- The network has a row's output on every point within that row's tolerance. -/
def Network.ComputesNear (net : Network R) : Prop :=
  ∀ r ∈ rows, ∀ x, Near tolerance r.1 x → (r.2 = true ↔ net.Fires x)

/-- Each hidden unit has one output on all the points within the tolerance of a row. -/
def Network.Steady (net : Network R) : Prop :=
  ∀ r ∈ rows, ∀ u ∈ net.hidden, ∀ x z,
    Near tolerance r.1 x → Near tolerance r.1 z → (u.Fires x ↔ u.Fires z)
"""
_METHOD = """-- One part of the proof at a time, so that its memory is free again for the next.
set_option Elab.async false

def wiring : Wiring := ⟨{strict}, {skip}, {one}, {off}, {one}⟩
noncomputable def hiddenUnits : List (List Int × Int) := [
{hidden}]
{output}

theorem described {{R : Type}} [CommRing R] [LE R] [LT R] :
    wiring.Describes (R := R) Neuron.Fires := {described}
"""
_WITHOUT_DENOMINATOR = """fun u x => by
  simp only [wiring, Ring.intCast_one, Semiring.mul_one]; rfl"""
_SCALED = "\nLike a row's values, a hidden unit's is written times the denominator."
_LISTED_PASSES = 2  # listed rows take twice the memory of a formula's for each multiplication


def network_theorem(
    prover: str, function: Function, convention: Convention, verdict: Unit | Core, found: Network
) -> str:
    if isinstance(found, Combination) and (prover == "lean" or not found.layers):
        lean_only(prover, "network, when it has no layers,")
        return _combination_theorem(function, convention, verdict, found)
    refuse_solvers(prover, "network")
    form = form_of(function, every_row=True)
    headline = f"is computed by a network with {counted(len(found.hidden), 'hidden unit')}"
    statement = partial(Statement, function, form, convention, headline)
    name, remark = "network_computes", "The output unit fires on just the function's true rows."
    if not found.hidden:
        if prover == "lean":
            name = "fewest_hidden_units"
            remark += " It needs no hidden unit, and no network has fewer than none."
        return for_assistant(prover, statement((Separates(name, remark, found.output),)))
    weights = sum(len(unit.weights) for unit in (*found.hidden, found.output))
    passes = 1
    if prover == "lean" and isinstance(form, Listed):
        passes = BOX_PASSES if has_tolerance(function) else _LISTED_PASSES
    limit_products(prover, rows_tried(function, form) * weights * passes, "network", coq_too=True)
    if prover == "lean":
        with Stage("theorem", prover):
            return as_lean(statement(()), _lean_theorems(statement(()), verdict, found))
    definitions = _coq_definitions(convention, found, denominator_of(form))
    return for_assistant(prover, statement((Scores(name, remark, "network", definitions),)))


def unproved(prover: str, function: Function, found: Network) -> str:
    """What the checker confirmed, but the theorem leaves out."""
    if isinstance(found, Combination) and prover == "lean":
        left_out = found.hidden and not _states_network(function, found)
        return f"that {counted(len(found.hidden), 'unit')} are enough" if left_out else ""
    parts = []
    if found.lower_bound > (found.proved_bound if prover == "lean" else 0):
        such = "such " if isinstance(found, Combination) else ""
        fewer = counted(found.lower_bound, "hidden unit")
        parts.append(f"that no {such}network has fewer than {fewer}")
    if prover != "lean" and has_tolerance(function):
        parts.append("that the network is right for all values within the tolerance")
    return ", or ".join(parts)


def _hidden_outputs(found: Network, denominator: int) -> dict[str, str]:
    """A hidden unit's two outputs, which like a row's values are written times the denominator."""
    one = "1" if denominator == 1 else "denominator"
    return {"one": one, "off": f"-{one}" if found.bipolar else "0"}


def _pair(unit: Unit) -> str:
    return f"({integer_list(unit.weights, ',')}, {number_text(unit.bias)})"


def _every_row(statement: Statement) -> tuple[str, str, str]:
    """The quantifier over the defined rows, and under it a row's values and its output."""
    if isinstance(statement.form, Listed):
        return "∀ r ∈ rows,", "r.1", "r.2"
    inputs, holed = [f"x{j}" for j in range(1, statement.n + 1)], statement.form.defined is not None
    row = " ".join(inputs)
    scope = f"∀ {row} : Bool,{f' defined {row} = true →' * holed}"
    return scope, f"(bits {listing(inputs, ',')})", f"function {row}"


def _coq_definitions(convention: Convention, found: Network, denominator: int) -> str:
    score = partial(unit_score, denominator=denominator, dialect=COQ)
    return _COQ.format(
        fires=MIRRORED[RELATIONS[convention.name][1]],
        **_hidden_outputs(found, denominator),
        hidden=";\n".join(flowed(f"step ({score(unit, 'x')})", 2) for unit in found.hidden),
        seen="the hidden units and then the inputs" if found.skip else "the hidden units",
        output=flowed(score(found.output, "(hidden x ++ x)" if found.skip else "(hidden x)"), 2),
    )


def _lean_theorems(statement: Statement, verdict: Unit | Core, found: Network) -> list[LeanTheorem]:
    """With a tolerance that the bound does not need, a second theorem covers the rows' boxes."""
    function, count, bound = statement.function, len(found.hidden), found.proved_bound
    replay = None
    if isinstance(verdict, Core) and bound:
        replay = Replay(function, found, verdict, statement.denominator)
    near, boxes, rows = bool(replay and replay.near), has_tolerance(function), _rows(statement)
    over, on_boxes = FIELD if near else RING, "(network R).ComputesNear ∧ (network R).Steady"
    properties, method = [], [_lean_method(statement, found), str(replay or "")]
    if replay and near:
        right, proof = f"({on_boxes})", "Method.on_boxes R"
        given, lower = _near_bound(replay, has_proof=bool(found.proof))
    else:
        right, proof, given = "(network R).Computes", "Method.on_rows R", "other.Computes"
        lower = rows.bound if replay else "fun _ _ => Nat.zero_le _"
        properties.append(_COMPUTES.format(rows.computes))
        method += [rows.facts, _lemma("on_rows", RING, right, rows.proof)]
        method += [rows.among] if replay else []
    if boxes:
        properties.append(_ON_BOXES)
        checked = f"described.on_boxes (hidden := hiddenUnits) (output := outputUnit) {DECIDED}"
        method.append(_lemma("on_boxes", RING, on_boxes, checked))
    least = f"∀ other : Network R, {given} → {bound} ≤ other.hidden.length"
    method.append(_lemma("lower_bound", over, least, lower))
    fewest = LeanTheorem(
        "fewest_hidden_units",
        f"This network computes the function{' within its tolerance' * near}. It has "
        f"{counted(count, 'hidden unit')}, and any such network has at least {bound}, whatever "
        "its weights.",
        f"    {right} ∧ (network R).hidden.length = {count} ∧\n    {least}",
        f"  ⟨{proof}, rfl, Method.lower_bound R⟩",
        ("Box", "Network", "Encoding"),
        _lean_definitions(statement, found, "\n".join(properties)),
        "\n".join(method),
        over,
    )
    if near or not boxes:
        return [fewest]
    remark = "The network is right on all values within the tolerance too."
    proof = "  Method.on_boxes R"
    return [fewest, LeanTheorem("network_computes", remark, f"    {on_boxes}", proof, over=RING)]


def _lemma(name: str, over: NumberType, claim: str, proof: str) -> str:
    return f"theorem {name} {over.binders} :\n    {claim} :=\n{flowed(proof, 2)}\n"


def _near_bound(replay: Replay, *, has_proof: bool) -> tuple[str, str]:
    """What a bound that needs the tolerance assumes of another network, and its proof."""
    proof = (
        "described.more_than_near (P := problem.toPoints) (t := tolerance) "
        f"(rows := rows) (units := {replay.units}) {number_text(replay.parts)} centres.get "
        f"{DECIDED} (no_net R)"
    )
    if has_proof:
        return "other.ComputesNear → other.Steady", proof
    return "other.ComputesNear", f"described.cutting_boxes ({proof})"


class _RowClaim(NamedTuple):
    """The claim that a network is right on every row, with what it takes to prove and to use it."""

    computes: str
    facts: str  # that the network's integers are right on every row
    proof: str
    among: str  # that the points of the lower bound's proof are rows
    bound: str


def _rows(statement: Statement) -> _RowClaim:
    form, point, label = statement.form, "problem.point p", "problem.label p"
    scope, x, y = _every_row(statement)
    if isinstance(form, Listed):
        given, among = "r listed", f"rows.contains ({point}, {label})"
        used = "right _ (List.contains_iff_mem.mp (among p inside))"
    else:
        holed = form.defined is not None
        given = y.removeprefix("function ") + " listed" * holed
        values = [tied(f"(({point}).getD {j} 0 == 1)") for j in range(statement.n)]
        row = " ".join(values)
        among = f"({label} = function {row} ∧ {point} = bits {listing(values, ',')})"
        among += f" ∧ defined {row}" if holed else " ∧ True"
        used = (
            "same_row (among p inside).1.1 (among p inside).1.2 "
            f"(right{' _' * statement.n}{' (among p inside).2' * holed})"
        )
    agrees = f"wiring.agrees (exactly wiring.strict) hiddenUnits outputUnit {x} ({y})"
    return _RowClaim(
        f"{flowed(scope, 2)}\n{two_sides(f'{y} = true ↔', f'net.Fires (lift {x})', 4)}",
        flowed(f"theorem agreed : {scope} {agrees} := {DECIDED}") + "\n",
        f"fun {given} => described.on_row (agreed {given})",
        flowed(f"theorem among : ∀ p < problem.size, {among} := {DECIDED}") + "\n",
        "fun other right => described.more_than (P := problem.toPoints) (units := problem.units) "
        f"{DECIDED} (no_net R) other fun p inside => {used}",
    )


def _lean_definitions(statement: Statement, found: Network, properties: str) -> str:
    def neuron(unit: Unit) -> str:
        return f"neuron {integer_list(unit.weights, ',')} {argument(unit.bias)}"

    whole = statement.denominator == 1
    seen, shown = "the hidden units and then the inputs", "values ++ x"
    if not found.skip:
        seen = "the hidden units, or if there are none, the inputs"
        shown = "if net.hidden.isEmpty then x else values"
    text = _LEAN.format(
        fires=SIGNS[statement.from_zero],
        bias="u.bias" if whole else "u.bias * (denominator : R)",
        seen=seen,
        scale="" if whole else _SCALED,
        **_hidden_outputs(found, statement.denominator),
        shown=shown,
        properties=properties,
        hidden=",\n".join(flowed(neuron(unit), 4, 6) for unit in found.hidden),
        output=flowed(f"output := {neuron(found.output)}", 2),
    )
    return f"section\n{text}end\n"


def _lean_method(statement: Statement, found: Network) -> str:
    return _METHOD.format(
        strict=truth(is_strict(statement.convention)),
        skip=truth(found.skip),
        **_hidden_outputs(found, statement.denominator),
        hidden=",\n".join(flowed(_pair(unit), 2) for unit in found.hidden),
        output=flowed(f"noncomputable def outputUnit : List Int × Int := {_pair(found.output)}"),
        described=_WITHOUT_DENOMINATOR if statement.denominator == 1 else "fun _ _ => Iff.rfl",
    )


# Units joined by AND or OR.


_JOINED = """\
/-- The {gate} of these units, each a list of weights and a bias, is the function. -/
def Computes {{R : Type}} [CommRing R] [LE R] [LT R] (units : List (List R × R)) : Prop :=
{claim}
"""
_JOINED_NEAR = """\
/-- The unit has the row's output on every point within the tolerance of that row. -/
def Right {{R : Type}} [CommRing R] [LE R] [LT R] (u : List R × R) (r : List Int × Bool) : Prop :=
  ∀ x, Near tolerance r.1 x → (r.2 = true ↔ 0 {fires} inner u.1 x + u.2 * (({one} : Int) : R))

/-- The {gate} of these units, each a list of weights and a bias, is right within the tolerance. -/
def ComputesNear {{R : Type}} [CommRing R] [LE R] [LT R] (units : List (List R × R)) : Prop :=
  ∀ r ∈ rows, (r.2 = {kept} → ∀ u ∈ units, Right u r) ∧ (r.2 = {excluded} → ∃ u ∈ units, Right u r)
"""
_LIFTED = "ComputesNear (found.map fun u => ((lift u.1 : List R), (u.2 : R)))"
_ON_ROWS = tied("by unfold Computes; decide +kernel")
_CASE_PRODUCTS = 4  # a case takes Lean about as long as so many multiplications


def _states_network(function: Function, found: Combination) -> bool:
    """Whether Lean can try the network on every row. Otherwise the bound stands alone."""
    try:
        rows = rows_tried(function, form_of(function, every_row=True))
        passes = 1 + BOX_PASSES * has_tolerance(function)
        limit_products("lean", passes * rows * len(found.hidden) * len(function.inputs), "network")
    except InputError:
        if found.has_core:
            return False
        raise
    return bool(found.hidden)


def _combination_theorem(
    function: Function, convention: Convention, verdict: Unit | Core, found: Combination
) -> str:
    stated, gate = _states_network(function, found), found.combine.upper()
    count, bound, near = len(found.hidden), found.proved_bound, found.within_tolerance
    headline = f"is no {gate} of {'' if found.enclosed else f'fewer than {bound} '}units"
    if stated:
        headline = f"is the {gate} of {counted(count, 'unit')}"
    statement = Statement(function, form_of(function, every_row=stated), convention, headline, ())
    writer = _JoinedWriter(statement, found)
    right = "ComputesNear" if near else "Computes"
    definitions = [] if near else [writer.computes()]
    if near or (stated and has_tolerance(function)):
        definitions.append(writer.computes_near())
    within, method, claims, proofs = " within its tolerance" * near, "", [], []
    name, remarks = "fewest_hidden_units", []
    if stated:
        units = list(map(_pair, found.hidden))
        definitions.append(
            long_list("found", "List Int × Int", units, "The units that were found.", each=True)
        )
        claims.append(f"{_LIFTED if near else 'Computes found'} ∧ found.length = {count}")
        proofs += [writer.on_boxes() if near else _ON_ROWS, DECIDED]
        remarks.append(f"The function is the {gate} of the {counted(count, 'unit')} found{within}.")
    if isinstance(verdict, Core) and (found.has_core or found.enclosed):
        proof = found.colouring or _of_core(found.enclosed or verdict, found.excluded)
        method, conflicts = writer.cores(proof)
        rows = writer.among(proof)
        if found.enclosed:
            name = "no_such_network"
            claims.append(f"¬ ∃ units : List (List R × R), {right} units")
            ending = f"never_joined (all := {writer.all}) {conflicts} {proof.branches[0].row}"
            proofs.append(f"fun ⟨units, right⟩ => Method.{ending} {DECIDED} ({rows})")
            remarks.append(f"No {gate} of units computes the function{within}.")
        else:
            method += _cases(proof)
            claims.append(f"∀ units : List (List R × R), {right} units → {bound} ≤ units.length")
            ending = f"more_units (all := {writer.all}) {conflicts} {proof.units} Method.cases0"
            proofs.append(f"fun units right => Method.{ending} {DECIDED} ({rows})")
            remarks.append(f"Any such {gate} has at least {bound} units, whatever their weights.")
    term = proofs[0] if len(proofs) == 1 else f"⟨{', '.join(proofs)}⟩"
    over = FIELD if near else RING if method else None
    theorems = [
        LeanTheorem(
            name,
            " ".join(remarks),
            " ∧\n".join(f"    {claim}" for claim in claims),
            flowed(term, 2),
            ("Colouring",) if not has_tolerance(function) else ("Box", "Colouring"),
            "\n".join(definitions),
            method,
            over,
        )
    ]
    if stated and has_tolerance(function) and not near:
        remark = "The units are right on all values within the tolerance too."
        proved = flowed(writer.on_boxes(), 2)
        theorems.append(
            LeanTheorem("network_computes", remark, f"    {_LIFTED}", proved, over=RING)
        )
    return as_lean(statement, theorems)


def _of_core(core: Core, excluded: int) -> NoColouring:
    """One unit would have to take all the excluded rows of a core."""
    rows = tuple(LocatedRow(tuple(row.x), row.y) for row in core)
    signed = tuple(row.multiplier if row.y else -row.multiplier for row in core)
    *first, last = (k for k, row in enumerate(rows) if row.y == excluded)
    branches = (*(ColourBranch(k, (None,)) for k in first), ColourBranch(last, (0,)))
    return NoColouring(1, rows, (ListedCore(tuple(range(len(rows))), signed),), branches)


def _cases(proof: NoColouring) -> str:
    """A definition for each branch, the last first, so that no term is deep."""
    count = sum(len(branch.cases) for branch in proof.branches)
    limit_products("lean", _CASE_PRODUCTS * count * proof.units, "network")
    lines, done = [], list[int]()
    for k, (row, cases) in reversed(list(enumerate(proof.branches))):
        ends = [f"cases{done.pop()}" if core is None else f"(.conflict {core})" for core in cases]
        chain = "".join(f".next {end} <| " for end in ends)
        lines.append(flowed(f"noncomputable def cases{k} : Cases := .split {row} <| {chain}.done"))
        done.append(k)
    return "\n".join(["", *lines, ""])


class _JoinedWriter:
    def __init__(self, statement: Statement, found: Combination) -> None:
        self._statement, self._found, self._form = statement, found, statement.form
        self.all, self._strict = truth(not found.excluded), truth(is_strict(statement.convention))
        self._one = "1" if statement.denominator == 1 else "denominator"
        self._scaled = "" if statement.denominator == 1 else " * ((denominator : Int) : R)"

    def computes(self) -> str:
        scope, x, y = _every_row(self._statement)
        fires = f"0 {SIGNS[self._statement.from_zero]} dotR u.1 {x} + u.2{self._scaled}"
        joined = f"{'∃' if self._found.excluded else '∀'} u ∈ units, {fires}"
        claim = f"{flowed(scope, 2)}\n{two_sides(f'{y} = true ↔', joined, 4)}"
        return _JOINED.format(gate=self._found.combine.upper(), claim=claim)

    def computes_near(self) -> str:
        return _JOINED_NEAR.format(
            gate=self._found.combine.upper(),
            fires=SIGNS[self._statement.from_zero],
            one=self._one,
            kept=self.all,
            excluded=truth(self._found.excluded),
        )

    def on_boxes(self) -> str:
        given = f"(t := tolerance) (rows := rows) {self.all} {self._strict} {self._one} found"
        return f"Method.joined_on_boxes (R := R) {given} {DECIDED}"

    def cores(self, proof: NoColouring) -> tuple[str, str]:
        """The definitions of `points` and `cores`, and the term which says that those conflict."""
        size = sum(len(core.rows) for core in proof.cores)
        limit_products("lean", size * self._statement.n, "network")
        points = long_list("points", "List Int × Bool", [*map(self._point, proof.rows)], each=True)
        if self._found.within_tolerance:
            kind = "Int × List (Nat × Int × List Int × Bool)"
            cores = [self._moved_core(proof, core) for core in proof.cores]
            lemma = f"near_conflicts (R := R) tolerance {self._strict} {self._one}"
        else:
            kind = "List (Int × Nat)"
            terms = (zip(core.multipliers, core.rows, strict=True) for core in proof.cores)
            cores = [listing((f"({number_text(abs(m))}, {k})" for m, k in t), ",") for t in terms]
            lemma = f"exact_conflicts {self._strict} (fun b : R => b{self._scaled})"
        text = f"noncomputable section\n{points}\n{long_list('cores', kind, cores, each=True)}end\n"
        return text, f"(Method.{lemma} Method.points Method.cores {DECIDED})"

    def _point(self, row: LocatedRow) -> str:
        if isinstance(self._form, Listed):
            x = times_denominator(row.x, self._statement.denominator)
            return f"({integer_list(x, ',')}, {truth(row.y)})"
        values = [truth(value > 0) for value in row.x]
        return f"(bits {listing(values, ',')}, function {' '.join(values)})"

    def _moved_core(self, proof: NoColouring, core: ListedCore) -> str:
        near = NearCore(core.spelled(proof.rows))
        moved, one = exactly_balanced(self._statement.function, near), self._statement.denominator
        parts = lcm(*((value * one).denominator for row in moved for value in row.x))
        entries = [
            f"({k}, {number_text(row.multiplier)}, "
            f"{integer_list(times_denominator(row.x, one * parts), ',')}, {truth(row.y)})"
            for k, row in zip(core.rows, moved, strict=True)
        ]
        return f"({number_text(parts)}, {listing(entries, ',')})"

    def among(self, proof: NoColouring) -> str:
        """From `right`, which is about the function's rows, the same about `points`."""
        if isinstance(self._form, Listed):
            listed = tied(f"({DECIDE} : ∀ p ∈ Method.points, rows.contains p) p inside")
            fact = f"right p (List.contains_iff_mem.mp ({listed}))"
        else:
            holed = f" {DECIDED}" * (self._form.defined is not None)
            each = (" ".join(truth(value > 0) for value in row.x) for row in proof.rows)
            facts = "".join(f".cons (right {row}{holed}) <| " for row in each)
            each_point = f"Method.Each.mem (l := Method.points) (P := {self._joined()})"
            fact = f"{each_point} ({facts}.nil) p inside"
        if self._found.within_tolerance:
            return f"fun p inside => {fact}"
        return f"fun p inside => Method.shared_of_joined (fires := {self._fires()}) ({fact})"

    def _fires(self) -> str:
        score = f"dotR u.1 x + u.2{self._scaled}"
        return f"fun (u : List R × R) x => Method.Fires {self._strict} ({score})"

    def _joined(self) -> str:
        return f"fun p => p.2 = true ↔ Method.Joined {self.all} units (({self._fires()}) · p.1)"
