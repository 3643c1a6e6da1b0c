"""`check`: a separator or a core, and for `--minimal` a bound on the sum of the weights.

`check_verdict` checks the separator or the core, for every question. This rule adds the bound.

If a sum of the rows' inequalities and of splits cancels the bias and reads c·w ≥ t, then
max|c| · Σ|w| ≥ t (Hölder's inequality). So where t > (k − 1) · max|c|, every separator with
integer weights and bias has Σ|w| ≥ k. With c = 0 and t > 0 there is none, and the bound holds too.
A bias of 0 needs no cancelling.
"""

from linsep.kernel.answers import ANY_CONVENTION, BIAS_OPTION, Claim, Units, rule
from linsep.kernel.branch_and_bound import InequalitySum, leaves
from linsep.kernel.functions import MOVED, Function, with_moved_rows
from linsep.kernel.schema import INTEGERS, NATURAL, SUBTREE, Record
from linsep.kernel.values import Json, need, shown
from linsep.kernel.verdicts import (
    CORE,
    EVIDENCE,
    VERDICT,
    assuming_tolerance,
    check_verdict,
    refuse_stray_core,
    refuse_stray_unit,
)

MINIMAL = {"weight_sum": NATURAL, "lower_bound": NATURAL, "proof": SUBTREE}
MINIMAL_LEAF = Record({"rows": CORE, "splits": INTEGERS})


@rule(
    "check",
    {"verdict": VERDICT, **ANY_CONVENTION},
    {**BIAS_OPTION, **EVIDENCE, **MINIMAL, "moved": MOVED},
)
def check_check(function: Function, answer: Json, units: Units) -> list[Claim]:
    refuse_stray_unit(answer)
    refuse_stray_core(answer)
    claims = [check_verdict(function, answer, units)]
    if not answer.keys().isdisjoint([*MINIMAL, "moved"]):
        claims.append(check_least_weights(function, answer, units))
    return claims


def check_least_weights(function: Function, answer: Json, units: Units) -> Claim:
    need(answer.keys() >= MINIMAL.keys(), "weight_sum, lower_bound and proof must come together")
    need(answer["verdict"] == "separable", "it bounds the weights, but has none")
    total, bound = answer["weight_sum"], answer["lower_bound"]
    need(total == sum(map(abs, answer["weights"])), "weight_sum is not the sum of the weights")
    rows = with_moved_rows(function, answer)
    for leaf, cases in leaves(answer["proof"], function.n + 1, MINIMAL_LEAF, function.tick):
        added = InequalitySum(function.n + 1)
        added.add_rows(rows, leaf["rows"], units)
        added.add_cases(cases, leaf["splits"])
        *on_weights, on_bias = added.coefficients
        need(on_bias == 0 or not units.bias, "the bias does not cancel in a bound")
        if bound > 0:
            largest = max([0, *on_weights, *(-c for c in on_weights)])
            need(added.least > (bound - 1) * largest, "a bound falls short")
    # On data, a bias that is a fraction might allow smaller weights.
    text = f"the absolute weights sum to {shown(total)}; no integer weights and bias go below"
    claim = assuming_tolerance(Claim("checked", f"{text} {shown(bound)}"), function)
    return claim.assuming(*units.assumptions)
