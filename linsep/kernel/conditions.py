"""Conditions on a unit with integer weights and an integer bias.

The unknowns are the n weights and then the bias. `lowest` and `highest` limit every weight,
`no-bias` makes the bias 0, and `linear` compares a sum of unknowns with a constant.
"""

from collections.abc import Sequence
from math import gcd, inf
from operator import eq, ge, gt, le, lt, mul

from linsep.kernel.boxes import Box, Premise
from linsep.kernel.schema import INTEGER, INTEGERS, TEXT, ByKind, OneOf, Record
from linsep.kernel.values import Json, shown

COMPARISONS = {">=": ge, ">": gt, "<=": le, "<": lt, "=": eq}
WEIGHT_LIMIT = Record({"kind": TEXT, "weight": INTEGER})
LINEAR_CONDITION = Record(
    {"kind": TEXT, "coefficients": INTEGERS, "relation": OneOf(*COMPARISONS), "constant": INTEGER}
)
CONDITION = ByKind(
    {
        "lowest": WEIGHT_LIMIT,
        "highest": WEIGHT_LIMIT,
        "no-bias": Record({"kind": TEXT}),
        "linear": LINEAR_CONDITION,
    }
)


def meets(condition: Json, weights: Sequence[int], bias: int) -> bool:
    if condition["kind"] == "lowest":
        return all(weight >= condition["weight"] for weight in weights)
    if condition["kind"] == "highest":
        return all(weight <= condition["weight"] for weight in weights)
    if condition["kind"] == "no-bias":
        return bias == 0
    total = sum(map(mul, condition["coefficients"], [*weights, bias]))
    return bool(COMPARISONS[condition["relation"]](total, condition["constant"]))


def allowed_box(conditions: Sequence[Json], n: int) -> Box:
    """What the conditions that are not `linear` leave of each unknown."""
    low = max((c["weight"] for c in conditions if c["kind"] == "lowest"), default=-inf)
    high = min((c["weight"] for c in conditions if c["kind"] == "highest"), default=inf)
    no_bias = any(c["kind"] == "no-bias" for c in conditions)
    return (*[(low, high)] * n, (0, 0) if no_bias else (-inf, inf))


def linear_premises(conditions: Sequence[Json]) -> list[Premise]:
    """Each `linear` condition as c·v ≥ t. An equation gives two: its ≥ and then its ≤."""
    premises = []
    for condition in conditions:
        if condition["kind"] != "linear":
            continue
        coefficients, constant = condition["coefficients"], condition["constant"]
        relation = condition["relation"]
        gap = 1 if relation in (">", "<") else 0  # between integers
        if relation in (">=", ">", "="):
            premises.append(lowest_terms(coefficients, constant + gap))
        if relation in ("<=", "<", "="):
            premises.append(lowest_terms([-c for c in coefficients], -constant + gap))
    return premises


def lowest_terms(coefficients: Sequence[int], least: int) -> Premise:
    """Divided by the common factor. The left side is still an integer, so the right rounds up."""
    factor = gcd(*coefficients) or 1
    return [*(c // factor for c in coefficients), (least + factor - 1) // factor]


def condition_text(condition: Json, inputs: Sequence[str]) -> str:
    if condition["kind"] == "lowest":
        return f"every weight >= {shown(condition['weight'])}"
    if condition["kind"] == "highest":
        return f"every weight <= {shown(condition['weight'])}"
    if condition["kind"] == "no-bias":
        return "bias = 0"
    terms = []
    for j, coefficient in enumerate(condition["coefficients"]):
        if coefficient != 0:
            unknown = ascii(inputs[j]) if j < len(inputs) else "bias"
            terms.append(unknown if coefficient == 1 else f"{shown(coefficient)}*{unknown}")
    return f"{' + '.join(terms) or 0} {condition['relation']} {shown(condition['constant'])}"
