"""`closest`: a unit with the rows that it gets wrong, and a bound on the errors of any unit.

No unit is right on all the rows of a core. So cores that share no row cost one error each, where a
row that occurs k times may serve k cores. A higher bound needs a `proof`, in which cores share rows
and cases are split. An answer stored without one may still state a higher bound, which is then on
the solver's word.

For any unit let e(r) be 1 if it gets row r wrong, and else 0. It makes Σ count(r)·e(r) errors or
more, and Σ e(r) ≥ 1 over each core. Give each core a weight, and call the total weight of the cores
through a row its load. Then

    errors ≥ Σ weights + Σ (count(r) − load(r))·e(r).

The proof is a tree that splits on e(r). Each leaf has its own weights, and the right side must
reach the bound even when every e(r) that the splits leave open takes its worse value.

Where cores need the tolerance, a unit is wrong on a row if it is so anywhere in the row's box.
"""

from collections import Counter
from collections.abc import Sequence
from operator import mul, ne

from linsep.kernel.answers import (
    ANY_CONVENTION,
    BIAS_OPTION,
    Claim,
    Units,
    bound_claims,
    rule,
)
from linsep.kernel.branch_and_bound import BranchCondition, leaves
from linsep.kernel.functions import Function
from linsep.kernel.sample import EITHER, StoredSample
from linsep.kernel.schema import BIT, INTEGERS, NATURAL, POSITIVE, SUBTREE, ListOf, Record
from linsep.kernel.values import Json, Row, Tick, Unit, longest, need, need_room
from linsep.kernel.verdicts import (
    CORE,
    LABELLED_ROWS,
    LISTED_CORE,
    ROW_NAMES,
    VERDICT,
    WHOLE_UNIT,
    ListedRows,
    assuming_tolerance,
    check_core,
    check_verdict,
    data_with_rows,
    for_all_values,
    named_points,
    need_positions,
    occurrences,
    read_unit,
    refuse_stray_core,
)

FEWEST_ERRORS = Record(
    {"rows": LABELLED_ROWS, "cores": ListOf(Record(LISTED_CORE)), "tree": SUBTREE}
)
WEIGHTED_CORES = Record({"cores": INTEGERS, "weights": INTEGERS, "denominator": POSITIVE})


@rule(
    "closest",
    {
        "verdict": VERDICT,
        **ANY_CONVENTION,
        **WHOLE_UNIT,
        "errors": NATURAL,
        "wrong": ListOf(Record({"y": BIT}, ROW_NAMES)),
        "cores": ListOf(CORE),
    },
    {**BIAS_OPTION, "core": CORE, "lower_bound": NATURAL, "proof": FEWEST_ERRORS},
)
def check_closest(function: Function, answer: Json, units: Units) -> list[Claim]:
    refuse_stray_core(answer)
    verdict = check_verdict(function, answer, units)
    unit, errors = read_unit(answer, function.n), answer["errors"]
    need(len(answer["wrong"]) == errors, "the list of wrong rows is not as long as claimed")
    need_distinct(function, [[row] for row in answer["wrong"]], "a wrong row is listed too often")
    if answer["verdict"] == "separable":
        need(errors == 0, "a separator is listed as wrong on a row")
    else:
        check_wrong_rows(function, unit, answer["wrong"], units)
    for core in answer["cores"]:
        check_core(function, core, units)
    need_distinct(function, answer["cores"], "two cores share a row")
    text = f"the weights and bias are wrong on the listed rows alone; errors: {errors}"
    stated, proved = answer.get("lower_bound", 0), len(answer["cores"])
    if "proof" in answer:
        check_fewest_errors(function, answer["proof"], stated, units)
        proved = stated
    bound = bound_claims(
        "errors of any unit", errors, stated, proved, *(() if units.bias else units.assumptions)
    )
    counted = for_all_values(Claim("checked", text), function).assuming(*units.assumptions)
    return [verdict, counted, *(assuming_tolerance(claim, function) for claim in bound)]


def need_distinct(function: Function, groups: Sequence[Sequence[Json]], fault: str) -> None:
    """No row serves two groups: a position serves one, and a content as many as it has copies."""
    rows = [row for group in groups for row in group]
    positions: Counter[int] = Counter()
    if placed := [row for row in rows if "row" in row]:
        data_with_rows(function, placed)
    for group in groups:
        positions.update({row["row"] for row in group if "row" in row})
    need(all(count == 1 for count in positions.values()), fault)
    if len(placed) == len(rows):
        return
    points = iter(named_points(function, rows))
    used: Counter[tuple[Row, int]] = Counter()
    for group in groups:
        used.update({(tuple(next(points)), row["y"]) for row in group})
    for (x, y), count in used.items():
        need(count <= occurrences(function, x, y), fault)


def outputs_under(rows: StoredSample, unit: Unit, units: Units) -> bytes:
    """Under `strict` a row on the boundary is wrong: `ge` judges the false rows, `gt` the true."""
    first, *second = (rows.outputs(unit, strict) for strict in units.readings)
    if not second:
        return first
    return bytes(gt if y else ge for y, ge, gt in zip(rows.labels, first, second[0], strict=True))


def check_wrong_rows(function: Function, unit: Unit, wrong: Sequence[Json], units: Units) -> None:
    need(units.bias or unit[1] == 0, "a unit has a bias, but the answer says no bias")
    rows = function.sample()
    outputs = outputs_under(rows, unit, units)
    need(EITHER not in outputs, "the unit has both outputs within a row's tolerance")
    for row in wrong:
        function.tick()
        if "row" in row:
            output = outputs[row["row"]]
        else:
            score = sum(map(mul, unit[0], row["x"]), unit[1])
            output = score > 0 if score else row["y"] ^ units.least(row["y"])
        need(output != row["y"], "a listed row is not wrong")
    counted = sum(map(ne, outputs, rows.labels))
    need(counted == len(wrong), "the unit gets a row wrong that is not listed")


def check_fewest_errors(function: Function, proof: Json, bound: int, units: Units) -> None:
    listed = ListedRows(function, proof["rows"], units.bias)
    for core in proof["cores"]:
        listed.check_core(core, function.tick, units)
    cores = [core["rows"] for core in proof["cores"]]
    for leaf, cases in leaves(proof["tree"], len(listed.points), WEIGHTED_CORES, function.tick):
        least = least_errors(listed.counts, cores, leaf, cases, function.tick)
        need(least >= bound, "the weighted cores of a case fall short of the bound")


def least_errors(
    counts: Sequence[int],
    cores: Sequence[Sequence[int]],
    leaf: Json,
    cases: Sequence[BranchCondition],
    tick: Tick,
) -> int:
    """The errors of any unit that meets the cases, by the inequality above, rounded up."""
    chosen, weights = leaf["cores"], leaf["weights"]
    denominator: int = leaf["denominator"]
    need(len(chosen) == len(weights), "a case does not have a weight for each of its cores")
    need(min(weights, default=0) >= 0, "a core's weight is negative")
    need_positions(chosen, len(cores), "core")
    need_room(len(counts), longest([*weights, denominator]))
    load: Counter[int] = Counter()
    for core, weight in zip(chosen, weights, strict=True):
        tick()
        for row in cores[core]:
            load[row] += weight
    # A split at 0 gives the cases −e(r) ≥ 0 and e(r) ≥ 1.
    need(all(case.least == max(case.sign, 0) for case in cases), "a split on a row is not at 0")
    wrong = {case.variable for case in cases if case.sign > 0}
    right = {case.variable for case in cases if case.sign < 0}
    total: int = sum(weights)
    for row in (wrong | load.keys()) - right:
        spare = counts[row] * denominator - load[row]
        total += spare if row in wrong else min(spare, 0)
    return (total + denominator - 1) // denominator
