"""The separated rows and the infinite coefficients, for Lean.

A regression's directions are a cone of inequalities a · d ≥ 0, which the file builds from the data.
The theorems say which of them can be strict, and which signs each weight can have.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import compress
from math import lcm
from operator import mul, sub
from typing import NamedTuple, cast

from linsep.errors import InputError, spelled
from linsep.kernel.regression import ComparedScores
from linsep.model.functions import Sample
from linsep.model.moved import cancelled, radius
from linsep.model.numbers import Number, number_text, whole_numbers
from linsep.present.formats import lean_only
from linsep.present.provers.lean import (
    BOX_PASSES,
    DECIDE,
    FIELD,
    PER_CELL,
    RING,
    LeanTheorem,
    data_definitions,
    lean_file,
    long_list,
    truth,
)
from linsep.present.provers.statement import limit_products, listed_form
from linsep.present.provers.syntax import integer_list
from linsep.questions.separation.certificate import (
    Classes,
    Counts,
    Separation,
    Status,
    WeightedRows,
    Weights,
)
from linsep.questions.separation.present import Diagnosis
from linsep.solve.backends.flint import independent_columns, null_space

Vector = tuple[int, ...]
Multipliers = Mapping[int, Number]  # by the place of an inequality in the cone

_RUNS: dict[Status, tuple[bool, bool]] = {  # whether it can be positive, and whether negative
    "finite": (False, False),
    "+inf": (True, False),
    "-inf": (False, True),
    "either": (True, True),
}
_LOOKUPS_PER_PRODUCT = 8  # Lean compares so many row numbers in the time of one multiplication

_ROWS = """\
    (∃ d : List R, Direction cone d ∧ ∀ i ∈ cone, separated i.1 = true → 0 < dotR d i.2) ∧
    ∀ d : List R, Direction cone d → ∀ i ∈ cone, separated i.1 = false → dotR d i.2 = 0"""
_COEFFICIENTS = """    ∀ c ∈ coefficients,
      (Runs R cone c.1 1 ↔ c.2.1 = true) ∧ (Runs R cone c.1 (-1) ↔ c.2.2 = true)"""
_NEAR_ROWS = """    (∃ d : List R, ∀ r ∈ observed,
      (separated r.1 = true → ∀ x, Near tolerance r.2.1 x → 0 < (r.2.2 : R) * inner d x) ∧
      (separated r.1 = false → ∃ x, Near tolerance r.2.1 x ∧ inner d x = 0)) ∧
    ∃ values : Nat × List Int × Int → List R,
      (∀ r ∈ observed, Near tolerance r.2.1 (values r)) ∧
      ∀ d, (∀ r ∈ observed, Agrees r.2.2 (inner d (values r))) →
        ∀ r ∈ observed, separated r.1 = false → inner d (values r) = 0"""
_OBSERVED = {
    "binomial": """/-- Each row's position, {columns}, and its side:
1 if it has only successes, -1 if it has only failures, and 0 if it has both. -/
noncomputable def observed : List (Nat × List Int × Int) :=
  rows.map fun (k, x, successes, failures) => (k, {x}, successes.sign - failures.sign)
""",
    "poisson": """/-- Each row's position, {columns}, and its side:
-1 if its count is zero, and else 0. -/
noncomputable def observed : List (Nat × List Int × Int) :=
  rows.map fun (k, x, count) => (k, {x}, count.sign - 1)
""",
}


class _StatedCone(NamedTuple):
    """What the file's `cone` and `separated` come to, in the same order."""

    vectors: Sequence[Vector]  # on the columns that are not aliased, all times one denominator
    separated: Sequence[bool]
    names: Sequence[str]  # of those columns
    balance: Multipliers  # positive, with the sum zero. They span all that are not separated
    signs: Mapping[str, Multipliers]  # the certificate's; negative only where not separated
    lookups: int = 1  # the length of the list that `separated` searches


def unproved(found: Separation) -> str:
    parts = []
    if found.finite is not None:
        parts.append("which coefficients are finite, where rows tie only within the tolerance")
    if "aliased" in dict(found.coefficients).values():
        parts.append("which columns are aliased: its claims are about the model without them")
    return ", nor ".join(parts)


# Binomial and Poisson regressions, whose inequalities are their rows.


class _Design:
    """The observed rows, on the columns that are not aliased. The added intercept comes first."""

    def __init__(self, diagnosis: Diagnosis) -> None:
        data, cone, statuses = diagnosis.data, diagnosis.cone, diagnosis.statuses
        used = {cone.inputs[c] for c, name in enumerate(cone.names) if statuses[name] != "aliased"}
        kept = [c for c, j in enumerate(data.inputs) if j in used]
        self.names = [data.names[c] for c in kept]
        inputs = [j for c in kept if (j := data.inputs[c]) is not None]
        self.added = len(kept) - len(inputs)
        self.sample: Sample = diagnosis.sample.with_inputs(inputs)
        listed, self.one = listed_form(self.sample)
        self.rows = {k: x for k, (x, _) in enumerate(listed) if k not in data.unobserved}
        self.sides = data.sides
        self.is_near = diagnosis.found.finite is not None and self.sample.tolerance is not None
        self.lean_one = "1" if self.one == 1 else "denominator"
        self.lean_columns = f"{self.lean_one} :: x" if self.added else "x"
        # The place in the cone of each row's inequality, by the sign that the row has in it.
        signed = [(k, sign) for k in self.rows for sign in (1, -1) if self.sides[k] != -sign]
        self.places = {key: place for place, key in enumerate(signed)}

    def columns(self, k: int) -> Vector:
        return (self.one,) * self.added + self.rows[k]

    def on_cone(self, combination: WeightedRows) -> dict[int, Number]:
        multipliers: dict[int, Number] = defaultdict(int)
        for k, m in zip(combination.rows, combination.multipliers, strict=True):
            if m:
                multipliers[self.places[k, 1 if m > 0 else -1]] += max(m, -m)
        return multipliers

    def balance(self, found: Separation) -> dict[int, Number]:
        """The two inequalities of a row of side 0 cancel, so both may join."""
        balance = self.on_cone(found.balance)
        for (k, _), place in self.places.items():
            if not self.sides[k]:
                balance[place] += 1
        return dict(balance)

    def radii(self, k: int) -> list[Number]:
        values = (Fraction(value, self.one) for value in self.rows[k])
        radii = [radius(self.sample, j, value) * self.one for j, value in enumerate(values)]
        return [0] * self.added + radii


def separation_theorem(prover: str, diagnosis: Diagnosis) -> str:
    lean_only(prover, "separation")
    if diagnosis.model.family not in _OBSERVED:
        return _comparisons_theorem(diagnosis)
    found, design = diagnosis.found, _Design(diagnosis)
    columns = _numbered(design.names)
    remarks = [f"The model is a {diagnosis.regression}.", f"The columns: {columns}."]
    definitions = data_definitions(
        design.sample, design.one, remarks, near=design.is_near, added=design.added
    )
    separated, lookups = _separated_definition(list(design.rows), found.rows)
    definitions += [_rows(diagnosis, design), _observed(diagnosis, design), separated]
    listed = set(found.rows)
    cone = _StatedCone(
        [tuple(sign * value for value in design.columns(k)) for k, sign in design.places],
        [k in listed for k, _ in design.places],
        design.names,
        design.balance(found),
        {} if design.is_near else {name: design.on_cone(sum) for name, sum in found.signs},
        lookups,
    )
    if design.is_near:
        theorems = [_near_ties(design, cone, found)]
    else:
        definitions.append("noncomputable def cone : Cone Nat := ofSides observed\n")
        remark = (
            "A direction is weights that score no row on the wrong side. One direction scores "
            "every separated row strictly right. Every direction scores all the other rows zero."
        )
        theorems = _cone_theorems(cone, found, remark)
    return lean_file(f"{diagnosis.sample.name}: {diagnosis.kind}.", definitions, theorems)


def _separated_definition(positions: Sequence[int], separated: Sequence[int]) -> tuple[str, int]:
    """`separated`, by the shorter of the list and the rest; and that list's length."""
    others = sorted(set(positions).difference(separated))
    if len(separated) <= len(others):
        listed, test, which = separated, "listed.contains k", "are"
    else:
        listed, test, which = others, "!listed.contains k", "are not"
    remark = f"The positions of the rows that {which} separated, that is, predicted perfectly."
    text = long_list("listed", "Nat", list(map(str, listed)), remark)
    return f"{text}noncomputable def separated (k : Nat) : Bool := {test}\n", len(listed)


def _rows(diagnosis: Diagnosis, design: _Design) -> str:
    model, labels = diagnosis.model, diagnosis.sample.labels
    counts = [list(c.values) for c in model.counts] or [[*labels], [1 - y for y in labels]]
    items = [
        f"({k}, {integer_list(x, ',')}, {', '.join(number_text(column[k]) for column in counts)})"
        for k, x in design.rows.items()
    ]
    outcome = "count" if model.family == "poisson" else "successes and failures"
    remark = f"The data: each row's position from 0, its inputs, and its {outcome}."
    if any(column.scale != 1 for column in model.counts):
        remark += " Each column of counts is scaled to integers."
    if len(design.rows) < len(labels):
        remark += " Rows with no observations are left out."
    return long_list("rows", "Nat × List Int" + " × Int" * len(counts), items, remark, each=True)


def _observed(diagnosis: Diagnosis, design: _Design) -> str:
    columns = "its columns with the intercept first" if design.added else "its columns"
    return _OBSERVED[diagnosis.model.family].format(x=design.lean_columns, columns=columns)


def _near_ties(design: _Design, cone: _StatedCone, found: Separation) -> LeanTheorem:
    height, width = len(design.rows), len(design.names)
    listed = set(found.rows)
    tied = [k for k in design.rows if k not in listed]
    lookups = height * (cone.lookups + 2 * len(tied)) // _LOOKUPS_PER_PRODUCT
    limit_products("lean", 4 * BOX_PASSES * height * width + PER_CELL * lookups, "separation")
    direction = _dense_weights(design.names, found.direction)
    onto = {k: cancelled(design.columns(k), direction, design.radii(k)) for k in tied}

    # Both inequalities of a row of side 0 move together, so only their difference counts.
    net: dict[int, Number] = dict.fromkeys(tied, 0)
    for (k, sign), place in design.places.items():
        if place in cone.balance:
            net[k] += sign * cone.balance[place]
    values = zip(*map(design.columns, tied), strict=True)
    radii = zip(*map(design.radii, tied), strict=True)
    columns = [cancelled(v, list(net.values()), r) for v, r in zip(values, radii, strict=True)]
    balanced = dict(zip(tied, zip(*columns, strict=True), strict=True))
    # Lean adds up each moved row times its own common denominator.
    multipliers = whole_numbers(
        [
            Fraction(cone.balance.get(place, 0), _parts(balanced.get(k, ())))
            for (k, _), place in design.places.items()
        ]
    )
    return LeanTheorem(
        "separated_rows",
        "One direction scores every separated row strictly right, for all values within the "
        "tolerance, and passes through each other row for some. And for some values within the "
        "tolerance, weights that score no row on the wrong side score all those other rows zero.",
        _NEAR_ROWS,
        f"  ⟨Method.near_direction Method.direction Method.onto ({DECIDE}),\n"
        f"    Method.near_ties Method.balanced Method.balance ({DECIDE})⟩",
        ("NearTies",),
        method=_integers_definition("direction", direction)
        + _moves("onto", onto)
        + _moves("balanced", balanced)
        + _integers_definition("balance", multipliers),
        over=FIELD,
    )


def _parts(x: Sequence[Number]) -> int:
    return lcm(*(value.denominator for value in x))


def _moves(name: str, points: Mapping[int, Sequence[Number]]) -> str:
    items = []
    for k, x in points.items():
        parts = _parts(x)
        whole = integer_list((int(value * parts) for value in x), ",")
        items.append(f"({k}, {number_text(parts)}, {whole})")
    return long_list(name, "Nat × Int × List Int", items, each=True)


# Multinomial, ordinal and Cox regressions. The file makes every comparison, and not only those few
# that imply the rest. Each is tagged with a row, and with a class, a cut point or another row.


Tag = tuple[int, int]


class _FamilyText(NamedTuple):
    outcome: str  # what follows the inputs in a row of the data
    kind: str  # its type
    partners: str  # what a listed row is listed with
    cone: str


_FAMILY_TEXTS = {
    "multinomial": _FamilyText(
        "its class",
        "Nat",
        "the classes whose fitted probability there runs to 0",
        """/-- Each row scores its own class at least as high as each other class. The weights are
those of each class in turn, but for the reference, which scores 0. -/
noncomputable def cone : Cone (Nat × Nat) :=
  rows.flatMap fun (k, x, own) => ((List.range {count}).filter (· != own)).map fun other =>
    ((k, other), ((List.range {count}).filter (· != {reference})).flatMap fun c =>
      ({x}).map ((if c = own then 1 else if c = other then -1 else 0) * ·))
""",
    ),
    "ordinal": _FamilyText(
        "its level",
        "Nat",
        "the cut points that its score runs away from",
        """/-- Cut point j lies between the levels j and j + 1. Each row scores at most every cut
point above its level, and at least every one below. The cut points are the first weights. -/
noncomputable def cone : Cone (Nat × Nat) :=
  rows.flatMap fun (k, x, level) => (List.range ({count} - 1)).map fun j =>
    let sign : Int := if level ≤ j then 1 else -1
    ((k, j), (List.range ({count} - 1)).map (fun i => if i = j then sign * {one} else 0) ++
      ({x}).map (-sign * ·))
""",
    ),
    "cox": _FamilyText(
        "whether it is an event, its time scaled to an integer, and its stratum",
        "Bool × Int × Int",
        "the rows at risk that it comes to outrank",
        """/-- Each event scores at least as high as everyone who is at risk: each other row of its
stratum whose time is the same or later. -/
noncomputable def cone : Cone (Nat × Nat) :=
  (rows.filter fun (_, _, event, _, _) => event).flatMap fun (k, x, _, time, stratum) =>
    (rows.filter fun (i, _, _, t, s) => i != k && s == stratum && time ≤ t).map fun (i, y, _) =>
      ((k, i), List.zipWith (· - ·) x y)
""",
    ),
}


class _Compared:
    """Every comparison, in the file's order, as two nodes of the checker's `ComparedScores`."""

    def __init__(self, diagnosis: Diagnosis, design: _Design) -> None:
        self.model, self.design = diagnosis.model, design
        self.checked = cast(ComparedScores, diagnosis.cone)
        self.cuts, self.height = self.checked.cuts, diagnosis.data.height
        self.blocks = [b for b, start in enumerate(self.checked.starts) if start is not None]
        self.width = self.cuts + len(self.blocks) * len(design.names)
        self.outcomes: dict[int, str] = {}
        if self.model.classes is None:
            self.nodes = self._of_times(diagnosis.sample.labels)
        else:
            self.nodes = self._of_classes(self.model.classes)
        self.places = {nodes: place for place, nodes in enumerate(self.nodes.values())}

    def _refuse_more(self, comparisons: int) -> None:
        limit_products("lean", comparisons * max(1, self.width), "separation")

    def _of_classes(self, classes: Classes) -> dict[Tag, tuple[int, int]]:
        self._refuse_more(len(self.design.rows) * (len(classes.names) - 1))
        nodes, n = {}, self.height
        for k in self.design.rows:
            own = classes.values[k]
            self.outcomes[k] = str(own)
            for j in range(self.cuts):
                cut = self.checked.first_cut + j
                nodes[k, j] = (cut, k) if own <= j else (k, cut)
            for other in range(len(classes.names)) if not self.cuts else ():
                if other != own:
                    nodes[k, other] = own * n + k, other * n + k
        return nodes

    def _of_times(self, events: Sequence[int]) -> dict[Tag, tuple[int, int]]:
        times, rows = list(cast(Counts, self.model.time).values), self.design.rows
        strata = list(self.model.strata.values) if self.model.strata else [0] * self.height
        members = defaultdict(list)
        for k in sorted(rows, key=times.__getitem__):
            members[strata[k]].append(k)
            self.outcomes[k] = f"{truth(bool(events[k]))}, {number_text(times[k])}, {strata[k]}"
        starts = {
            k: bisect_left(members[strata[k]], times[k], key=times.__getitem__)
            for k in rows
            if events[k]
        }
        self._refuse_more(sum(len(members[strata[k]]) - start for k, start in starts.items()))
        self._refuse_more(len(starts) * len(rows) // (_LOOKUPS_PER_PRODUCT * max(1, self.width)))
        at_risk = {k: sorted(members[strata[k]][start:]) for k, start in starts.items()}
        return {(k, i): (k, i) for k in at_risk for i in at_risk[k] if i != k}

    def _columns(self, node: int) -> list[int]:
        columns = [0] * self.width
        block, k = divmod(node, self.height)
        if node >= self.checked.first_cut:
            columns[node - self.checked.first_cut] = self.design.one
        elif block in self.blocks:
            start = self.cuts + self.blocks.index(block) * len(self.design.names)
            columns[start : start + len(self.design.names)] = self.design.columns(k)
        return columns

    def vectors(self) -> list[Vector]:
        return [tuple(map(sub, *map(self._columns, nodes))) for nodes in self.nodes.values()]

    def on_cone(self, combination: WeightedRows) -> dict[int, Number]:
        """Events of one time are compared both ways, which spares a negative multiplier."""
        multipliers: dict[int, Number] = defaultdict(int)
        for i, m in zip(combination.rows, combination.multipliers, strict=True):
            upper, lower = self.checked.upper[i], self.checked.lower[i]
            if upper == lower:  # a repeated event against itself adds nothing
                continue
            if m < 0 and not self.checked.sides[i]:
                multipliers[self.places[lower, upper]] -= m
            elif m:
                multipliers[self.places[upper, lower]] += m
        return multipliers

    def balance(self, found: Separation) -> dict[int, Number]:
        balance = self.on_cone(found.balance)
        for (upper, lower), place in self.places.items():
            if (lower, upper) in self.places:  # the two cancel, so both may join
                balance[place] += 1
        return dict(balance)


def _comparisons_theorem(diagnosis: Diagnosis) -> str:
    found, design = diagnosis.found, _Design(diagnosis)
    compared, wording = _Compared(diagnosis, design), _FAMILY_TEXTS[diagnosis.model.family]
    names = [name for name in diagnosis.cone.names if diagnosis.statuses[name] != "aliased"]
    if design.is_near or len(names) != compared.width:
        raise InputError(
            "This answer rests on ties within the tolerance, which Lean proves for binomial and "
            f"Poisson regression only. With {spelled({'tolerance': 0})} the values are taken "
            "exactly, and the answer may differ."
        )
    direction, vectors = _dense_weights(names, found.direction), compared.vectors()
    strict = [sum(map(mul, direction, vector)) > 0 for vector in vectors]
    partners: dict[int, list[int]] = defaultdict(list)
    for k, partner in compress(compared.nodes, strict):
        partners[k].append(partner)
    cone = _StatedCone(
        vectors,
        strict,
        names,
        compared.balance(found),
        {name: compared.on_cone(combination) for name, combination in found.signs},
        len(partners) + max(map(len, partners.values()), default=0),
    )
    remark = (
        "A direction is weights that meet every comparison. One direction makes all the listed "
        "comparisons strict. Every direction makes all the others ties."
    )
    theorems = _cone_theorems(cone, found, remark)
    listed = [f"({k}, {integer_list(others, ',')})" for k, others in partners.items()]
    meaning = f"The position of each separated row, with {wording.partners}."
    definitions = [
        *_compared_data(diagnosis, compared, names),
        long_list("listed", "Nat × List Nat", listed, meaning, each=True),
        "noncomputable def separated (tag : Nat × Nat) : Bool :=\n"
        "  ((listed.lookup tag.1).getD []).contains tag.2\n",
    ]
    return lean_file(f"{diagnosis.sample.name}: {diagnosis.kind}.", definitions, theorems)


def _compared_data(diagnosis: Diagnosis, compared: _Compared, names: Sequence[str]) -> list[str]:
    """The definitions of `rows` and `cone`."""
    design, classes = compared.design, diagnosis.model.classes
    wording = _FAMILY_TEXTS[diagnosis.model.family]
    remarks = [f"The model is a {diagnosis.regression}.", f"The weights: {_numbered(names)}."]
    remarks += [f"The outcomes: {_numbered(classes.names)}."] if classes else []
    rows = [
        f"({k}, {integer_list(x, ',')}, {compared.outcomes[k]})" for k, x in design.rows.items()
    ]
    meaning = f"The data: each row's position from 0, its inputs, and {wording.outcome}."
    if len(rows) < compared.height:
        meaning += " Rows of frequency 0 are left out."
    cone = wording.cone.format(
        count=len(classes.names) if classes else 0,
        reference=classes.reference if classes else 0,
        one=design.lean_one,
        x=design.lean_columns,
    )
    return [
        *data_definitions(design.sample, design.one, remarks, near=False),
        long_list("rows", f"Nat × List Int × {wording.kind}", rows, meaning, each=True),
        cone,
    ]


def _numbered(names: Sequence[str]) -> str:
    return ", ".join(f"{j} is {name}" for j, name in enumerate(names)) or "none"


# The theorems about any cone. Lean's proof uses no ranks: it wants one sum of all the tied
# inequalities that is zero, and a sum for each sign that a coefficient cannot have. Those are
# solved for here, from the certificate.


def _cone_theorems(cone: _StatedCone, found: Separation, remark: str) -> list[LeanTheorem]:
    """`remark` says what `separated_rows` means for the regression."""
    statuses = dict(found.coefficients)
    directions = [_dense_weights(cone.names, d) for d in (found.direction, *found.other_directions)]
    _limit(cone, len(directions))
    rows = LeanTheorem(
        "separated_rows",
        remark,
        _ROWS,
        f"  Method.separation Method.direction Method.balance ({DECIDE})",
        ("Cone",),
        method=_integers_definition("direction", directions[0])
        + _integers_definition("balance", _full_balance(cone)),
        over=RING,
    )
    claimed, sums = [], []
    # The first that span, so that the lists of multipliers end early.
    basis = _basis(cone, [i for i, strict in enumerate(cone.separated) if not strict])
    for j, name in enumerate(cone.names):
        rises, falls = _RUNS[statuses[name]]
        claimed.append(f"({j}, {truth(rises)}, {truth(falls)})")
        forbidden = [sign for sign, runs in ((1, rises), (-1, falls)) if not runs]
        for sign in forbidden:
            multipliers = _forbidding(cone, basis, j, sign)
            sums.append(f"(({j}, {sign}), {integer_list(multipliers, ',')})")
    meaning = (
        "Each coefficient, with whether it may run to +∞ and whether to −∞. It is finite if it "
        "may do neither."
    )
    coefficients = LeanTheorem(
        "infinite_coefficients",
        "A coefficient is positive in some direction just if it is said to run to +∞, and "
        "negative in some just if it is said to run to −∞. The likelihood never falls along a "
        "direction, and does in the end along any other line; that is not proved here.",
        _COEFFICIENTS,
        f"  Method.coefficients Method.directions Method.sums (separated_rows R).2 ({DECIDE})",
        ("Cone",),
        long_list("coefficients", "Nat × Bool × Bool", claimed, meaning, each=True),
        long_list("directions", "List Int", [integer_list(d, ",") for d in directions])
        + long_list("sums", "(Nat × Int) × List Int", sums),
        RING,
    )
    return [rows, coefficients]


def _limit(cone: _StatedCone, directions: int) -> None:
    height, width = len(cone.vectors), len(cone.names)
    sums = 2 * width**3 + height * len(cone.signs)
    lookups = 2 * height * cone.lookups // _LOOKUPS_PER_PRODUCT
    products = height * width * (3 + directions) + sums + lookups
    limit_products("lean", PER_CELL * products, "separation")


def _dense_weights(names: Sequence[str], weights: Weights) -> Vector:
    named = dict(weights)
    return tuple(named.get(name, 0) for name in names)


def _integers_definition(name: str, values: Sequence[int]) -> str:
    return long_list(name, "Int", list(map(number_text, values)))


def _sum(cone: _StatedCone, multipliers: Mapping[int, int]) -> Vector:
    terms = [(m, cone.vectors[i]) for i, m in multipliers.items()]
    return tuple(sum(m * vector[j] for m, vector in terms) for j in range(len(cone.names)))


def _whole(multipliers: Multipliers) -> dict[int, int]:
    return dict(zip(multipliers, whole_numbers(list(multipliers.values())), strict=True))


def _basis(cone: _StatedCone, places: Sequence[int]) -> list[int]:
    """Some of these inequalities, which span them all."""
    matrix = list(zip(*(cone.vectors[i] for i in places), strict=True))
    return [places[k] for k in independent_columns(matrix)] if matrix else []


def _relation(vectors: Sequence[Vector]) -> list[int]:
    """Multipliers under which the vectors add up to zero. The last one's is positive."""
    relations = null_space(list(zip(*vectors, strict=True)))
    relation = next(relation for relation in relations if relation[-1])
    return list(whole_numbers([Fraction(m, relation[-1]) for m in relation]))


def _full_balance(cone: _StatedCone) -> list[int]:
    """Positive on every inequality that is not separated, and zero on the others."""
    balance, basis = _whole(cone.balance), _basis(cone, list(cone.balance))
    rest = {i: 1 for i, strict in enumerate(cone.separated) if not (strict or i in balance)}
    multipliers = [0] * len(cone.vectors)
    cancelling, factor = [0] * len(basis), 1
    if any(total := _sum(cone, rest)):
        *cancelling, factor = _relation([*(cone.vectors[i] for i in basis), total])
    times = 1 + max([0, *(-m // balance[i] for i, m in zip(basis, cancelling, strict=True))])
    for i in rest:
        multipliers[i] = factor
    for i, m in balance.items():
        multipliers[i] = times * m
    for i, m in zip(basis, cancelling, strict=True):
        multipliers[i] += m
    return multipliers


def _forbidding(cone: _StatedCone, basis: Sequence[int], j: int, sign: int) -> list[int]:
    """Multipliers whose sum has column j alone, with the opposite sign. Last zeros are left off."""
    spanning = [cone.vectors[i] for i in basis]
    alone = tuple(sign * (column == j) for column in range(len(cone.names)))
    given = _whole(cone.signs.get(cone.names[j], {}))
    if given:
        *tied, _, factor = _relation([*spanning, alone, _sum(cone, given)])
    else:
        *tied, factor = _relation([*spanning, alone])
    multipliers = [0] * (1 + max([*basis, *given]))
    for i, m in given.items():
        multipliers[i] = factor * m
    for i, m in zip(basis, tied, strict=True):
        multipliers[i] += m
    return multipliers
