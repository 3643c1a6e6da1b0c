"""That a machine classifies every row, or that none does, for Lean."""

from collections import defaultdict
from collections.abc import Sequence
from math import lcm

from linsep.kernel.rules.multiclass import heaviest_tree
from linsep.model.functions import Sample, ranges
from linsep.model.moved import cancelled, radius
from linsep.model.numbers import Number, number_text
from linsep.present.formats import lean_only
from linsep.present.provers.lean import (
    BOX_PASSES,
    DECIDE,
    FIELD,
    ON_BOXES,
    PER_CELL,
    RING,
    LeanTheorem,
    data_definitions,
    lean_file,
    long_list,
)
from linsep.present.provers.statement import limit_products, listed_form, times_denominator
from linsep.present.provers.syntax import flowed, integer_list
from linsep.questions.multiclass.search import Comparisons, Machine
from linsep.runtime.limits import tick

_UNITS = """{units}
noncomputable def weights (c : Nat) : List Int := (units.getD c ([], 0)).1
noncomputable def bias (c : Nat) : Int := (units.getD c ([], 0)).2
"""
_ANY_MACHINE = "    ¬ ∃ (weights : Nat → List R) (bias : Nat → R),\n"


def machine_theorem(
    prover: str, sample: Sample, classes: Sequence[str], found: Machine | Comparisons
) -> str:
    lean_only(prover, "multiclass")
    rows, one = listed_form(sample)
    if isinstance(found, Machine):
        headline, theorem = "is classified by a linear machine", _fits(sample, found, one)
    else:
        headline, theorem = "is classified by no linear machine", _no_machine(sample, found, one)
    names = ", ".join(f"{c} is {name}" for c, name in enumerate(classes))
    definitions = data_definitions(
        sample,
        one,
        [f"The inputs, in order: {', '.join(ranges(sample.inputs))}.", f"The classes: {names}."],
        near="NearMachine" in theorem.uses,
    )
    listed = [f"({integer_list(x, ',')}, {y})" for x, y in rows]
    definitions += [
        long_list(
            "rows", "List Int × Nat", listed, "The data: each row with its class.", each=True
        ),
        f"def classes : Nat := {len(classes)}\n",
    ]
    return lean_file(f"{sample.name} {headline}.", definitions, [theorem])


def _wins(score: str, one: int) -> str:
    bias = "bias c" if one == 1 else "bias c * denominator"
    return f"      Wins classes (fun c => {score} + {bias}) r.2"


def _fits(sample: Sample, machine: Machine, one: int) -> LeanTheorem:
    products = sample.row_count * len(machine) * (len(sample.inputs) + 1)
    limit_products("lean", products * (BOX_PASSES if sample.tolerance else PER_CELL), "multiclass")
    units = [f"({integer_list(unit.weights, ',')}, {number_text(unit.bias)})" for unit in machine]
    remark = "The machine: weights and a bias for each class."
    theorem = LeanTheorem(
        "machine_fits",
        "On every row, the unit of the row's own class scores highest.",
        f"    ∀ r ∈ rows,\n{_wins('dot (weights c) r.1', one)}",
        "  by unfold Wins; decide +kernel",
        ("Machine",),
        _UNITS.format(units=long_list("units", "List Int × Int", units, remark, each=True)),
    )
    if not sample.tolerance:
        return theorem
    bias = "bias c" if one == 1 else "bias c * denominator"
    return theorem._replace(
        remark="On every point near a row, the unit of the row's own class scores highest.",
        claim=f"{ON_BOXES}      Wins classes "
        f"(fun c => inner (lift (weights c)) x + ({bias} : Int)) r.2",
        proof=f"  Method.fits_boxes weights (fun c => {bias}) ({DECIDE})",
        uses=("NearMachine",),
        over=FIELD,
    )


def _no_machine(sample: Sample, core: Comparisons, one: int) -> LeanTheorem:
    limit_products(
        "lean",
        len(core) * (BOX_PASSES * len(sample.inputs) + PER_CELL * len(core.classes)),
        "multiclass",
    )
    points = _exactly_balanced(sample, core)
    finer = lcm(one, *(value.denominator for x in points for value in x))
    entries = [
        f"⟨{number_text(entry.multiplier)}, {entry.row}, "
        f"{integer_list(times_denominator(tuple(x), finer), ',')}, {entry.y}, {entry.rival}⟩"
        for entry, x in zip(core, points, strict=True)
    ]
    method = long_list("core", "Comparison", entries, "The certificate.", each=True)
    if core.within_tolerance:
        parts = number_text(finer // one)
        return LeanTheorem(
            "no_machine",
            "No machine scores the row's own class highest on every point that is near a row.",
            f"{_ANY_MACHINE}{ON_BOXES}{_wins('inner (weights c) x', one)}",
            flowed(
                f"fun ⟨w, _, h⟩ => Method.no_machine_near {parts} Method.core ({DECIDE}) w _ h", 2
            ),
            ("NearMachine",),
            method=method,
            over=FIELD,
        )
    return LeanTheorem(
        "no_machine",
        "No machine scores the row's own class highest on every row.",
        f"{_ANY_MACHINE}    ∀ r ∈ rows,\n{_wins('dotR (weights c) r.1', one)}",
        f"  fun ⟨w, _, h⟩ => Method.no_machine_exact Method.core ({DECIDE}) w _ h",
        ("Machine",),
        method=method,
        over=RING,
    )


def _exactly_balanced(sample: Sample, core: Comparisons) -> list[list[Number]]:
    """The core's rows, moved within their tolerance along the checker's tree of the classes."""
    points = [list(entry.x) for entry in core]
    if not core.within_tolerance:
        return points
    between: dict[frozenset[int], list[int]] = defaultdict(list)
    for k, entry in enumerate(core):
        between[frozenset((entry.y, entry.rival))].append(k)
    weights = {pair: sum(core[k].multiplier for k in shared) for pair, shared in between.items()}
    for c, parent in reversed(heaviest_tree(weights, tick)):
        signed = [entry.multiplier * ((entry.y == c) - (entry.rival == c)) for entry in core]
        shared = set(between[frozenset((c, parent))])
        for j, values in enumerate(list(zip(*points, strict=True))):
            radii = [radius(sample, j, v) if k in shared else 0 for k, v in enumerate(values)]
            for x, value in zip(points, cancelled(values, signed, radii), strict=True):
                x[j] = value
    return points
