"""`network`: hidden units and an output unit that compute the function, tried on every row.

A function with a core needs a hidden unit. Unless the output also sees the inputs (`skip`), it
needs two: an output that sees one hidden unit passes it on, negates it or ignores it, and each of
those is a single unit again. A higher bound is taken on the solver's word.
"""

from linsep.kernel.claims import Claim, bound_claims
from linsep.kernel.errors import need, need_steps
from linsep.kernel.functions import Function
from linsep.kernel.registry import rule
from linsep.kernel.schema import FLAG, NATURAL, ListOf, Record
from linsep.kernel.values import Json
from linsep.kernel.verdicts import (
    ANY_UNIT,
    EVIDENCE,
    VERDICT,
    check_verdict,
    read_unit,
    refuse_stray_core,
    refuse_stray_unit,
)


@rule(
    "network",
    {"layers": ListOf(ListOf(Record(ANY_UNIT)))},
    {"hidden": NATURAL, "lower_bound": NATURAL, "skip": FLAG, "verdict": VERDICT, **EVIDENCE},
)
def check_network(function: Function, answer: Json, strict: bool) -> list[Claim]:
    refuse_stray_unit(answer)
    refuse_stray_core(answer)
    layers, skip = answer["layers"], answer.get("skip", False)
    need(len(layers) in (1, 2), "a network has one layer or two")
    need(len(layers[-1]) == 1, "the last layer is not a single unit")
    hidden = len(layers[0]) if len(layers) == 2 else 0
    need(answer.get("hidden", hidden) == hidden, "hidden is not the number of hidden units")
    seen = function
    if len(layers) == 2:
        rows = function.sample()
        need_steps(hidden * (function.n + 1) * len(rows.labels), "the network")
        outputs = [rows.outputs(read_unit(unit, function.n), strict) for unit in layers[0]]
        seen = rows.behind(outputs, skip)
    need(seen.separated(read_unit(layers[-1][0], seen.n), strict), "the network gets a row wrong")
    claims = [Claim("checked", f"the layers compute the function; hidden units: {hidden}")]
    if "verdict" in answer:
        claims.append(check_verdict(function, answer, strict))
    proved = 0
    if answer.get("verdict") == "not-separable":
        proved = 1 if skip else 2
    return claims + bound_claims("hidden units", hidden, answer.get("lower_bound", 0), proved)
