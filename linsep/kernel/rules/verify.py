"""`verify`: someone's own network computes the function, and its output has a least `margin`.

There is no proof to store. The checker evaluates the network on every row (networks.py).
"""

from dataclasses import dataclass

from linsep.kernel.answers import Claim, Units, rule
from linsep.kernel.functions import Function
from linsep.kernel.networks import ACTIVATIONS, least_margin, whole_layers
from linsep.kernel.schema import COUNT, FLAG, NUMBER, SUBTREE, ListOf, OneOf, Record
from linsep.kernel.values import Json, Number, need, shown
from linsep.kernel.verdicts import ANY_UNIT, for_all_values, read_unit


@dataclass(frozen=True, slots=True)
class MarginClaim(Claim):
    """It carries the margin, so that a caller need not evaluate the network a second time."""

    margin: Number


@rule(
    "verify",
    {"layers": ListOf(ListOf(Record(ANY_UNIT))), "activation": OneOf(*ACTIVATIONS)},
    {
        "skip": FLAG,
        "margin": NUMBER,
        "accepted": FLAG,
        "errors": COUNT,
        "wrong": ListOf(SUBTREE),
        "answer": COUNT,
        "may_differ_in": OneOf("float32", "float64"),
    },
)
def check_given_network(function: Function, answer: Json, units: Units) -> list[Claim]:
    stored, activation, skip = answer["layers"], answer["activation"], answer.get("skip", False)
    faultless = (
        answer.get("accepted", True) and not answer.get("errors") and not answer.get("wrong")
    )
    need(faultless, "it says itself that the network is wrong")
    need(stored and all(stored), "the network or one of its layers is empty")
    need(len(stored[-1]) == 1, "the last layer is not a single unit")
    need(not skip or len(stored) == 2, "skip needs exactly one hidden layer")
    seen = [function.n, *map(len, stored[:-1])]
    seen[-1] += function.n if skip else 0
    layers = [[read_unit(unit, n) for unit in layer] for layer, n in zip(stored, seen, strict=True)]
    (strict,) = units.readings
    margin = least_margin(function, whole_layers(function, layers, activation, skip), strict)
    need(answer.get("margin", margin) == margin, "margin is not the least margin of the output")
    assumed = [*units.assumptions]
    if len(layers) > 1:
        assumed.append(f"activation of the hidden units: {activation}")
    if skip:
        assumed.append("skip: the output sees the inputs too")
    computes = for_all_values(Claim("checked", "the layers compute the function"), function)
    claims = [computes.assuming(*assumed)]
    if margin is not None:
        bound = "at least " if function.radii else ""
        text = f"margin: the least distance of the output's score from 0 is {bound}{shown(margin)}"
        nearest = Claim("checked", f"{text}, over the defined rows").assuming(*assumed)
        claims.append(MarginClaim("checked", nearest.text, margin))
    if "may_differ_in" in answer:
        claims.append(
            Claim("not checked", f"that {answer['may_differ_in']} may give other outputs")
        )
    return claims
