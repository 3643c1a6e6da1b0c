"""`closest`: a unit with the rows that it gets wrong, and a bound on the errors of any unit.

No unit is right on all the rows of a core. So cores that share no row cost one error each, where a
row that occurs k times may serve k cores. A higher bound is taken on the solver's word.
"""

from collections import Counter
from collections.abc import Sequence
from operator import mul, ne

from linsep.kernel.claims import Claim, bound_claims
from linsep.kernel.errors import need
from linsep.kernel.functions import Function
from linsep.kernel.registry import rule
from linsep.kernel.schema import BIT, NATURAL, NUMBERS, ListOf, Record
from linsep.kernel.values import Json, Row, Unit
from linsep.kernel.verdicts import (
    CORE,
    VERDICT,
    WHOLE_UNIT,
    check_core,
    check_verdict,
    occurrences,
    read_unit,
    refuse_stray_core,
)

WRONG_ROWS = ListOf(Record({"x": NUMBERS, "y": BIT}, {"line": NATURAL}))


@rule(
    "closest",
    {
        "verdict": VERDICT,
        **WHOLE_UNIT,
        "errors": NATURAL,
        "wrong": WRONG_ROWS,
        "cores": ListOf(CORE),
    },
    {"core": CORE, "lower_bound": NATURAL},
)
def check_closest(function: Function, answer: Json, strict: bool) -> list[Claim]:
    refuse_stray_core(answer)
    verdict = check_verdict(function, answer, strict)
    unit, errors = read_unit(answer, function.n), answer["errors"]
    need(len(answer["wrong"]) == errors, "the list of wrong rows is not as long as claimed")
    check_wrong_rows(function, unit, answer["wrong"], strict)
    if answer["verdict"] != "separable":
        rows = function.sample()
        counted = sum(map(ne, rows.outputs(unit, strict), rows.labels))
        need(counted == errors, "the unit gets a row wrong that is not listed")
    check_disjoint_cores(function, answer["cores"])
    text = f"the weights and bias are wrong on the listed rows alone; errors: {errors}"
    stated, proved = answer.get("lower_bound", 0), len(answer["cores"])
    bound = bound_claims("errors of any unit", errors, stated, proved)
    return [verdict, Claim("checked", text), *bound]


def check_wrong_rows(function: Function, unit: Unit, wrong: Sequence[Json], strict: bool) -> None:
    weights, bias = unit
    for (x, y), count in Counter((tuple(row["x"]), row["y"]) for row in wrong).items():
        need(count <= occurrences(function, x, y), "a wrong row is listed too often")
        score = sum(map(mul, weights, x), bias)
        fires = score > 0 if strict else score >= 0
        need(fires != y, "a listed row is not wrong")


def check_disjoint_cores(function: Function, cores: Sequence[Sequence[Json]]) -> None:
    used: Counter[tuple[Row, int]] = Counter()
    for core in cores:
        check_core(function, core)
        used.update({(tuple(row["x"]), row["y"]) for row in core})
    for (x, y), count in used.items():
        need(count <= occurrences(function, x, y), "two cores share a row")
