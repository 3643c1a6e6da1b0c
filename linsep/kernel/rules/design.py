"""`design`: a unit with integer weights and bias under conditions, or a proof that there is none.

Each row and each linear condition is an inequality over the weights and the bias, and the other
conditions are a box. Every negative claim says that some region holds no integer solution:

- no such unit: the box of the conditions that clash;
- Σ|w| or max|w| is at least k: the region where it is k − 1 at most;
- the list of best units is complete: the region where it is k at most, apart from those units;
- every unit uses an input of the set S (a cover): the box in which the weights of S are 0.

Where the weights come from a list, a box is also ruled out if some weight's range misses the list.

A unit's inputs meet every cover. So k inputs are needed if no k − 1 inputs do, which is a region
again: an unknown of 0 or 1 for each input, a premise for each cover, and a budget of k − 1.
"""

from collections.abc import Sequence
from math import gcd, inf
from operator import eq, ge, gt, le, lt, mul

from linsep.kernel.answers import ANY_CONVENTION, Claim, Units, rule
from linsep.kernel.branch_and_bound import (
    BOX_PROOF,
    NO_BUDGET,
    Box,
    Budget,
    Premise,
    check_no_solution,
    narrowed,
)
from linsep.kernel.functions import MOVED, Function, with_moved_rows
from linsep.kernel.schema import (
    BIT,
    FLAG,
    INTEGER,
    INTEGERS,
    NATURAL,
    NUMBERS,
    TEXT,
    ByKind,
    ListOf,
    OneOf,
    OrNull,
    Record,
)
from linsep.kernel.values import Json, Number, need, need_room, shown
from linsep.kernel.verdicts import (
    CORE,
    VERDICT,
    WHOLE_UNIT,
    assuming_tolerance,
    check_verdict,
    for_all_values,
    occurrences,
    read_unit,
    separates,
)

# Conditions on a unit with integer weights and an integer bias.
#
# The unknowns are the n weights and then the bias. `lowest` and `highest` limit every weight,
# `values` lists what a weight may be, `no-bias` makes the bias 0, and `linear` compares a sum of
# unknowns with a constant.


COMPARISONS = {">=": ge, ">": gt, "<=": le, "<": lt, "=": eq}
WEIGHT_LIMIT = Record({"kind": TEXT, "weight": INTEGER})
LINEAR_CONDITION = Record(
    {"kind": TEXT, "coefficients": INTEGERS, "relation": OneOf(*COMPARISONS), "constant": INTEGER}
)
CONDITION = ByKind(
    {
        "lowest": WEIGHT_LIMIT,
        "highest": WEIGHT_LIMIT,
        "values": Record({"kind": TEXT, "values": INTEGERS}),
        "no-bias": Record({"kind": TEXT}),
        "linear": LINEAR_CONDITION,
    }
)


def meets(condition: Json, weights: Sequence[int], bias: int) -> bool:
    if condition["kind"] == "lowest":
        return all(weight >= condition["weight"] for weight in weights)
    if condition["kind"] == "highest":
        return all(weight <= condition["weight"] for weight in weights)
    if condition["kind"] == "values":
        return set(weights).issubset(condition["values"])
    if condition["kind"] == "no-bias":
        return bias == 0
    total = sum(map(mul, condition["coefficients"], [*weights, bias]))
    return bool(COMPARISONS[condition["relation"]](total, condition["constant"]))


def allowed_values(conditions: Sequence[Json]) -> Sequence[int]:
    """What a weight may be, in order; or nothing, if no condition lists that."""
    return next((sorted(c["values"]) for c in conditions if c["kind"] == "values"), ())


def allowed_box(conditions: Sequence[Json], n: int) -> Box:
    """What the conditions that are not `linear` leave of each unknown."""
    low = max([-inf, *[c["weight"] for c in conditions if c["kind"] == "lowest"]])
    high = min([inf, *[c["weight"] for c in conditions if c["kind"] == "highest"]])
    if values := allowed_values(conditions):
        low, high = max(low, values[0]), min(high, values[-1])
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
    if condition["kind"] == "values":
        return f"every weight one of {', '.join(map(shown, condition['values']))}"
    if condition["kind"] == "no-bias":
        return "bias = 0"
    terms = []
    for j, coefficient in enumerate(condition["coefficients"]):
        if coefficient != 0:
            unknown = ascii(inputs[j]) if j < len(inputs) else "bias"
            terms.append(unknown if coefficient == 1 else f"{shown(coefficient)}*{unknown}")
    return f"{' + '.join(terms) or 0} {condition['relation']} {shown(condition['constant'])}"


# The rule.


MEASURES = {
    "sum": "the sum of absolute weights",
    "max": "the largest absolute weight",
    "inputs": "the number of inputs used",
}
DESIGN_KEYS = {
    **WHOLE_UNIT,
    "core": CORE,
    "separator": Record(WHOLE_UNIT),
    "rows": ListOf(Record({"x": NUMBERS, "y": BIT})),
    "clash": ListOf(NATURAL),
    "value": NATURAL,
    "lower_bound": NATURAL,
    "proof": BOX_PROOF,
    "covers": ListOf(Record({"inputs": ListOf(NATURAL), "proof": BOX_PROOF})),
    "solutions": ListOf(Record(WHOLE_UNIT)),
    "completeness": BOX_PROOF,
}
NO_UNIT = Claim("checked", "no unit meets the conditions, since none computes the function")
SEPARATOR_APART = Claim(
    "checked", "separable: the weights and bias under `separator` agree with every defined row"
)


@rule(
    "design",
    {
        "verdict": VERDICT,
        **ANY_CONVENTION,
        "conditions": ListOf(CONDITION),
        "feasible": OrNull(FLAG),
    },
    {**DESIGN_KEYS, "least": OneOf(*MEASURES), "every": FLAG, "moved": MOVED},
)
def check_design(function: Function, answer: Json, units: Units) -> list[Claim]:
    for condition in answer["conditions"]:
        if condition["kind"] == "linear":
            fits = len(condition["coefficients"]) == function.n + 1
            need(fits, "a condition does not have a coefficient for each weight and the bias")
    need("rows" in answer or "moved" not in answer, "it moves rows that no proof uses")
    if answer["verdict"] == "not-separable":
        need(answer["feasible"] is False, "a function with a core cannot have such a unit")
        need_just(answer, "core")
        return [check_verdict(function, answer, units), assuming_tolerance(NO_UNIT, function)]
    if answer["feasible"]:
        return check_feasible(function, answer, units)
    if answer["feasible"] is None:  # the search stopped, and the verdict is all that is known
        need_just(answer, "separator")
    else:
        need_just(answer, "separator", "clash", "rows", "proof")
    separator = read_unit(answer["separator"], function.n)
    need(separates(function, separator, units), "the separator gets a row wrong")
    claims = [for_all_values(SEPARATOR_APART, function)]
    if answer["feasible"] is False:
        claims.append(assuming_tolerance(check_clash(function, answer, units), function))
    return [claim.assuming(*units.assumptions) for claim in claims]


def need_just(answer: Json, *keys: str) -> None:
    """The answer has these of the keys that hold evidence, and none that would go unchecked."""
    for key in DESIGN_KEYS:
        need(key in answer or key not in keys, f"{key} is missing")
        need(key in keys or key not in answer, f"{key} has no place in this answer")


def all_premises(
    function: Function, conditions: Sequence[Json], rows: Sequence[Json], units: Units
) -> list[Premise]:
    """The premises of a proof whose rows must be the function's."""
    one = function.grain.denominator
    need_room(len(rows) * (function.n + 1), one.bit_length())
    for row in rows:
        occurrences(function, row["x"], row["y"])
    return numbered_premises(conditions, [(row["x"], row["y"]) for row in rows], one, units)


def numbered_premises(
    conditions: Sequence[Json], rows: Sequence[tuple[Sequence[Number], int]], one: int, units: Units
) -> list[Premise]:
    """The linear conditions, and then the rows, with scores counted in grains of 1 / `one`.

    A row that must keep off the boundary clears 0 by a grain at least.
    """
    premises = linear_premises(conditions)
    for x, y in rows:
        sign = 1 if y == 1 else -1
        premises.append([*[sign * int(value * one) for value in x], sign * one, units.least(y)])
    return premises


def in_words(conditions: Sequence[Json], answer: Json) -> str:
    return "; ".join(condition_text(c, answer["inputs"]) for c in conditions) or "no conditions"


def check_clash(function: Function, answer: Json, units: Units) -> Claim:
    positions = answer["clash"]
    need(all(k < len(answer["conditions"]) for k in positions), "the clash names no condition")
    need(len(set(positions)) == len(positions), "the clash names a condition twice")
    clash = [answer["conditions"][k] for k in positions]
    premises = all_premises(with_moved_rows(function, answer), clash, answer["rows"], units)
    box = allowed_box(clash, function.n)
    values = allowed_values(clash)
    check_no_solution(answer["proof"], premises, box, NO_BUDGET, function.tick, (), values)
    text = f"no integer weights and bias compute the function with {in_words(clash, answer)}"
    return Claim("checked", text)


def check_feasible(function: Function, answer: Json, units: Units) -> list[Claim]:
    keys = ["weights", "bias"]
    if "least" in answer:
        keys += ["value", "lower_bound", "rows", "proof"]
    if answer.get("least") == "inputs" and "covers" in answer:
        keys += ["covers"]
    if answer.get("least") in ("sum", "max"):
        keys += [key for key in ("solutions", "completeness") if key in answer]
    need_just(answer, *keys)
    conditions = answer["conditions"]
    claims = [check_verdict(function, answer, units)]
    for condition in conditions:
        function.tick()
        need(meets(condition, answer["weights"], answer["bias"]), "the unit breaks a condition")
    text = f"the weights and bias are integers, with {in_words(conditions, answer)}"
    claims.append(Claim("checked", text))
    if "least" not in answer:
        return claims
    premises = all_premises(with_moved_rows(function, answer), conditions, answer["rows"], units)
    optimal = [check_least(function, answer, premises)]
    if "solutions" in answer or "completeness" in answer:
        optimal += check_solutions(function, answer, premises, units)
    assumed = "integer weights and bias", in_words(conditions, answer), *units.assumptions
    return claims + [assuming_tolerance(claim, function).assuming(*assumed) for claim in optimal]


def measure(least: str, weights: Sequence[int]) -> int:
    if least == "sum":
        return sum(map(abs, weights))
    if least == "max":
        return max(map(abs, weights), default=0)
    return sum(weight != 0 for weight in weights)


def region_up_to(least: str, most: int, box: Box) -> tuple[Box, Budget]:
    """Where the sum, or the largest, of the absolute weights is `most` or less."""
    *weights, bias = box
    if least == "max":
        lowest = -most  # one copy for all the weights, as it may be long
        return (*((max(low, lowest), min(high, most)) for low, high in weights), bias), NO_BUDGET
    return box, Budget(len(weights), most)


def check_least(function: Function, answer: Json, premises: Sequence[Premise]) -> Claim:
    least, value, bound = answer["least"], answer["value"], answer["lower_bound"]
    need(value == measure(least, answer["weights"]), "value is not that of the weights")
    box = allowed_box(answer["conditions"], function.n)
    if bound == 0:
        need(not answer["proof"] and not answer.get("covers"), "a bound of 0 has no proof")
    elif "covers" in answer:
        check_covers(function, answer, premises, box)
    else:
        if least == "inputs":  # then each input used adds 1 to the sum
            small = all(low >= -1 and high <= 1 for low, high in box[:-1])
            need(small, "without covers, a bound on the inputs needs weights from -1 to 1")
        region = region_up_to(least, bound - 1, box)
        values = allowed_values(answer["conditions"])
        check_no_solution(answer["proof"], premises, *region, function.tick, (), values)
    text = f"{MEASURES[least]} is {shown(value)}; no such unit goes below {shown(bound)}"
    return Claim("checked", text)


def check_covers(function: Function, answer: Json, premises: Sequence[Premise], box: Box) -> None:
    n = function.n
    need_room(len(answer["covers"]) * n, 64)
    covering, values = [], allowed_values(answer["conditions"])
    for cover in answer["covers"]:
        inputs, without = set(cover["inputs"]), box
        need(all(j < n for j in inputs), "a cover names no input")
        for j in inputs:
            function.tick()
            without = narrowed(without, j, 0, 0)
        check_no_solution(cover["proof"], premises, without, NO_BUDGET, function.tick, (), values)
        covering.append([*(int(j in inputs) for j in range(n)), 1])
    budget = Budget(n, answer["lower_bound"] - 1)
    check_no_solution(answer["proof"], covering, ((0, 1),) * n, budget, function.tick)


def check_solutions(
    function: Function, answer: Json, premises: Sequence[Premise], units: Units
) -> list[Claim]:
    least, value, listed = answer["least"], answer["value"], set()
    for solution in answer.get("solutions", ()):
        function.tick()
        unit = read_unit(solution, function.n)
        weights, bias = solution["weights"], solution["bias"]
        need(measure(least, weights) == value, "a solution has another value")
        for condition in answer["conditions"]:
            function.tick()
            need(meets(condition, weights, bias), "a solution breaks a condition")
        need(separates(function, unit, units), "a solution gets a row wrong")
        need((*weights, bias) not in listed, "a solution is listed twice")
        listed.add((*weights, bias))
    claims = [Claim("checked", f"each of the solutions does as well; solutions: {len(listed)}")]
    if "completeness" in answer:
        region = region_up_to(least, value, allowed_box(answer["conditions"], function.n))
        values = allowed_values(answer["conditions"])
        check_no_solution(answer["completeness"], premises, *region, function.tick, listed, values)
        claims.append(Claim("checked", "no other such unit does as well"))
    return claims
