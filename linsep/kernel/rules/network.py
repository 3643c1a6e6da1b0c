"""`network`: hidden units and an output unit that compute the function, and a bound on how few.

A function with a core needs a hidden unit. Unless the output also sees the inputs (`skip`), it
needs two: an output that sees one hidden unit passes it on, negates it or ignores it, and each of
those is a single unit again. A higher bound needs a `proof`: the clauses that any smaller network
would satisfy, and lemmas that refute them (hidden_units.py). An answer stored without one
may still state a higher bound, which is then on the solver's word.

With `combine` the output is the AND or the OR of the hidden units, of which there is at least one.
A core then shows that two are needed, and a higher bound needs a `colouring` (also there). The
layers may be empty, which leaves the bound alone. A core with just one row that a unit would have
to exclude, `enclosed`, shows that there is no such network.
"""

from collections.abc import Sequence

from linsep.kernel.answers import Claim, Units, bound_claims, rule
from linsep.kernel.circuit import StoredCircuit
from linsep.kernel.functions import Function
from linsep.kernel.hidden_units import (
    EXCLUDED_LABEL,
    NO_COLOURING,
    NO_NETWORK,
    check_no_colouring,
    check_no_network,
)
from linsep.kernel.networks import least_margin, whole_layers
from linsep.kernel.sample import StoredSample
from linsep.kernel.schema import FLAG, NATURAL, ListOf, OneOf, Record
from linsep.kernel.values import Json, Unit, need, need_steps, shown, whole_unit
from linsep.kernel.verdicts import (
    ANY_UNIT,
    CORE,
    EVIDENCE,
    VERDICT,
    assuming_tolerance,
    check_core,
    check_verdict,
    for_all_values,
    read_unit,
    refuse_stray_core,
    refuse_stray_unit,
)

WITH_SKIP = "skip: the output sees the inputs too"
WITHOUT_SKIP = "the output sees only the hidden units"
BIPOLAR_UNITS = "bipolar: a hidden unit that does not fire gives -1"


@rule(
    "network",
    {"layers": ListOf(ListOf(Record(ANY_UNIT)))},
    {
        "hidden": NATURAL,
        "lower_bound": NATURAL,
        "skip": FLAG,
        "bipolar": FLAG,
        "proof": NO_NETWORK,
        "combine": OneOf(*EXCLUDED_LABEL),
        "colouring": NO_COLOURING,
        "enclosed": CORE,
        "verdict": VERDICT,
        **EVIDENCE,
    },
)
def check_network(function: Function, answer: Json, units: Units) -> list[Claim]:
    refuse_stray_unit(answer)
    refuse_stray_core(answer)
    if "combine" in answer:
        return check_combination(function, answer, units)
    need(answer.keys().isdisjoint(["colouring", "enclosed"]), "its proof needs combine")
    layers, skip = answer["layers"], answer.get("skip", False)
    need(len(layers) in (1, 2), "a network has one layer or two")
    need(len(layers[-1]) == 1, "the last layer is not a single unit")
    count = len(layers[0]) if len(layers) == 2 else 0
    need(answer.get("hidden", count) == count, "hidden is not the number of hidden units")
    wiring, assumed = WITH_SKIP if skip else WITHOUT_SKIP, [*units.assumptions]
    (strict,) = units.readings
    if len(layers) == 1:
        right = function.separated(read_unit(layers[0][0], function.n), strict)
        need(right, "the network gets a row wrong")
    else:
        hidden = [read_unit(unit, function.n) for unit in layers[0]]
        output = read_unit(layers[1][0], count + function.n if skip else count)
        activation = "sign" if answer.get("bipolar", False) else "step"
        assumed += [wiring, BIPOLAR_UNITS] if activation == "sign" else [wiring]
        least_margin(function, whole_layers(function, [hidden, [output]], activation, skip), strict)
    text = f"the layers compute the function; hidden units: {count}"
    claims = [for_all_values(Claim("checked", text), function).assuming(*assumed)]
    if "verdict" in answer:
        claims.append(check_verdict(function, answer, units))
    proved = 0
    if answer.get("verdict") == "not-separable":
        proved = 1 if skip else 2
    if "proof" in answer:
        check_no_network(function, answer["proof"], skip)
        proved = answer["proof"]["units"] + 1
    # The bound holds for either convention, bipolar or not: other biases and votes make up for it.
    stated = answer.get("lower_bound", 0)
    assumed = ["one hidden layer", wiring]
    if answer.get("within_tolerance") and "proof" in answer:
        assumed.append("each unit keeps its output while a row's values move")
    bound = bound_claims("hidden units", count, stated, proved)
    return claims + [assuming_tolerance(claim, function).assuming(*assumed) for claim in bound]


def check_combination(function: Function, answer: Json, units: Units) -> list[Claim]:
    gate, excluded = answer["combine"].upper(), EXCLUDED_LABEL[answer["combine"]]
    need(not answer.get("skip") and "proof" not in answer, "combine goes with no skip and no proof")
    layers, claims, (strict,) = answer["layers"], [], units.readings
    count = len(layers[0]) if layers else 0
    need(answer.get("hidden", count) == count, "hidden is not the number of hidden units")
    if layers:
        need(len(layers) == 2 and count and len(layers[1]) == 1, "it is not units and one output")
        hidden = [read_unit(unit, function.n) for unit in layers[0]]
        bipolar = answer.get("bipolar", False)
        output = whole_unit(read_unit(layers[1][0], count), strict)
        need(is_gate(output, excluded, -1 if bipolar else 0), f"the output is not an {gate}")
        check_joined(function, hidden, excluded, strict)
        text = f"the layers compute the function; hidden units joined by {gate}: {count}"
        claim = for_all_values(Claim("checked", text), function)
        claims.append(claim.assuming(*units.assumptions, *[BIPOLAR_UNITS] * bipolar))
    if "verdict" in answer:
        claims.append(check_verdict(function, answer, units))
    proved, bounds = 2 if answer.get("verdict") == "not-separable" else 1, []
    if "colouring" in answer:
        check_no_colouring(function, answer["colouring"], excluded)
        proved = answer["colouring"]["units"] + 1
    if "enclosed" in answer:
        check_core(function, answer["enclosed"])
        alone = sum(row["y"] == excluded for row in answer["enclosed"]) == 1
        need(alone, "the enclosing core does not have just one row to exclude")
        bounds.append(Claim("checked", f"enclosed: no {gate} of units computes the function"))
    if stated := answer.get("lower_bound", 0):
        need(stated <= proved, "the lower bound is above what is proved")
        bound = Claim("checked", f"hidden units joined by {gate}: no fewer than {shown(stated)}")
        # Nothing proves a bound of 1, and a gate of no units would compute a constant.
        bounds.append(bound.assuming("a gate joins at least one unit") if stated == 1 else bound)
    near = answer.get("within_tolerance") and "colouring" in answer
    assumed = ["one unit settles all the values that a row may have"] if near else []
    claims += [assuming_tolerance(claim, function).assuming(*assumed) for claim in bounds]
    need(claims, "it has no layers and no bound")
    return claims


def is_gate(output: tuple[Sequence[int], int], excluded: int, off: int) -> bool:
    """An AND fires just when all its inputs are 1, and an OR unless all are `off`."""
    votes, bias = output
    step = min(votes) * (1 - off)
    score = bias + off * sum(votes) if excluded else bias + sum(votes) - step
    return score < 0 <= score + step


def check_joined(function: Function, hidden: list[Unit], excluded: int, strict: bool) -> None:
    """Where one unit settles a row's box, the boundaries of the others may cut through it."""
    if len(hidden) == 1:
        need(function.separated(hidden[0], strict), "the network gets a row wrong")
    elif isinstance(function, StoredSample):
        need_steps(len(hidden) * function.n * len(function.labels), "the network")
        outputs = [function.outputs(unit, strict) for unit in hidden]
        for y, values in zip(function.labels, zip(*outputs, strict=True), strict=True):
            function.tick()
            right = y in values if y == excluded else set(values) == {y}
            need(right, "the network gets a row wrong")
    elif not (isinstance(function, StoredCircuit) and function.joins(hidden, excluded, strict)):
        quota = 1 if excluded else len(hidden)
        gate = [2] * len(hidden), 1 - 2 * quota  # its score is odd, so it suits either convention
        least_margin(function, whole_layers(function, [hidden, [gate]], "step", False), strict)
