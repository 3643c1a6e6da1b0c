from fractions import Fraction
from math import inf

from linsep.kernel.answers import GE, Units
from linsep.kernel.rules.design import numbered_premises, region_up_to
from tests.kernel.forging import (
    GONE,
    XOR_CORE,
    answer,
    assert_rejected,
    assert_too_large,
    claims,
    forgeries,
    sample,
    table,
    unit,
)

NO_BIAS = {"kind": "no-bias"}


def limit(kind, weight):
    return {"kind": kind, "weight": weight}


def linear(coefficients, relation, constant):
    return {
        "kind": "linear",
        "coefficients": coefficients,
        "relation": relation,
        "constant": constant,
    }


def leaf(*multipliers):
    """One for each premise from the first on."""
    return {"premises": list(range(len(multipliers))), "multipliers": list(multipliers)}


def split(variable, at):
    return {"variable": variable, "at": at}


def rows(*listed):
    return [{"x": list(x), "y": y} for *x, y in listed]


def design(function, conditions, feasible, **keys):
    keys = {"verdict": "separable", "conditions": conditions, "feasible": feasible, **keys}
    return answer("design", function, **keys)


def best(function, conditions, found, least, value, **keys):
    keys |= {"least": least, "value": value, "lower_bound": value, **found}
    return design(function, conditions, True, **keys)


AND, AND_UNIT = table("0001"), unit([1, 1], -2)
AND_ROWS = rows((1, 1, 1), (0, 1, 0), (1, 0, 0))  # the first two give w1 ≥ 1
ALL = [limit("lowest", 1), limit("highest", 2), linear([1, -2, 0], ">=", 0)]
FOUND = design(AND, ALL, True, **unit([2, 1], -3))
UNBIASED = design(table("10"), [NO_BIAS], True, **unit([-1], 0))
OPEN = design(AND, ALL, None, separator=AND_UNIT)
XOR = design(table("0110"), ALL, False, verdict="not-separable", core=XOR_CORE)
CLASH = OPEN | {"conditions": [*ALL, NO_BIAS], "feasible": False, "clash": [3]}
CLASH |= {"rows": rows((0, 0, 0)), "proof": [leaf(1)]}
# Under `gt` it is a true row that must clear 0.
STRICT = CLASH | table("1000") | {"convention": "gt", "separator": unit([-1, -1], 1)}
STRICT["rows"] = rows((0, 0, 1))
# w1 = w2 and w1 + w2 = 3 hold together only at 3/2.
HALVES = CLASH | {"conditions": [linear([1, -1, 0], "=", 0), linear([1, 1, 0], "=", 3)]}
HALVES |= {"clash": [0, 1], "rows": [], "proof": [split(0, 1), leaf(1, 0, 1), leaf(0, 1, 0, 1)]}
SUM = best(AND, [], AND_UNIT, "sum", 2, rows=AND_ROWS, proof=[leaf(2, 1, 1)])
MAX = best(AND, [], AND_UNIT, "max", 1, rows=AND_ROWS, proof=[leaf(2, 1, 1)])
TERNARY = SUM | {"least": "inputs", "conditions": [limit("lowest", -1), limit("highest", 1)]}
COVERS = [{"inputs": [0], "proof": [leaf(1, 1)]}, {"inputs": [1], "proof": [leaf(1, 0, 1)]}]
INPUTS = SUM | {"least": "inputs", "covers": COVERS, "proof": [leaf(1, 1)]}
# Scores are multiples of a tenth, so 0.1·w ≥ 0.1, and no more.
TENTHS = design(sample([[0, 1]], [0, 1], [10]), [], True, **unit([10], -1), least="max", value=10)
TENTHS |= {"lower_bound": 1, "rows": rows((0, 0), ("0.1", 1)), "proof": [leaf(1, 1)]}
# w = 1 with a bias of −2 or −1.
CASES = [split(0, 0), leaf(1, 1), split(0, 1), split(1, -3), leaf(0, 1), split(1, -2), leaf()]
CASES += [split(1, -1), leaf(), leaf(1), leaf()]
PAIR = [unit([1], -1), unit([1], -2)]
EVERY = best(sample([[0, 2]], [0, 1]), [], PAIR[0], "sum", 1, rows=rows((0, 0), (2, 1)))
EVERY |= {"proof": [leaf(1, 1)], "every": True, "solutions": PAIR, "completeness": CASES}
# The same under `gt`, where the biases are −1 and 0.
STRICT_CASES = [
    split(0, 0),
    leaf(1, 1),
    split(0, 1),
    split(1, -2),
    leaf(0, 1),
    split(1, -1),
    leaf(),
]
STRICT_CASES += [split(1, 0), leaf(), leaf(1), leaf()]
STRICT_EVERY = EVERY | {"convention": "gt", "bias": 0, "completeness": STRICT_CASES}
STRICT_EVERY["solutions"] = [unit([1], 0), unit([1], -1)]
# NOT has a negative weight.
NEGATIVE = best(table("10"), [], unit([-1], 0), "max", 1, rows=rows((0, 1), (1, 0)))
NEGATIVE["proof"] = [leaf(1, 1)]
# Under a largest weight of 1, AND has just one unit; the sum of its weights is 2.
ONLY = [split(0, 0), leaf(1, 1), split(1, 0), leaf(1, 0, 1), split(2, -3), leaf(1), split(2, -2)]
ONLY_MAX = MAX | {"solutions": [AND_UNIT], "completeness": [*ONLY, leaf(), leaf(0, 1)]}
# Three covers of one input each. The first has weight 2, which it cannot earn twice.
THREE = best(table("00000001"), [], unit([1, 1, 1], -3), "inputs", 3, proof=[leaf(2, 1, 1)])
THREE["rows"] = rows((1, 1, 1, 1), (0, 1, 1, 0), (1, 0, 1, 0), (1, 1, 0, 0))
THREE["covers"] = [{"inputs": [j], "proof": [leaf(1, *[0] * j, 1)]} for j in range(3)]
UNEVEN = MAX | unit([2, 1], -3) | {"value": 2}
# w1 = 2 lies in the gap between 1 and 3, and no weight lies beyond them.
ODD = HALVES | {"conditions": [{"kind": "values", "values": [3, 1]}, linear([1, 0, 0], "=", 2)]}
ODD["proof"] = [split(1, 0), leaf(), split(1, 3), split(0, 1), leaf(1), split(0, 2), leaf()]
ODD["proof"] += [leaf(0, 1), leaf()]
DOUBLED = {**unit([2, 2], -4), "value": 4}
NOT_RULED_OUT = "a case is not ruled out"


@forgeries(
    (FOUND, {"bias": -2}, "the weights get a row wrong"),
    (UNBIASED, {"convention": "gt"}, "the weights get a row wrong"),
    (STRICT_EVERY, {"solutions.1.bias": -2}, "a solution gets a row wrong"),
    (STRICT_EVERY, {"solutions.1": GONE}, NOT_RULED_OUT),
    (NEGATIVE, {"weights": [-2], "value": 2, "lower_bound": 2}, NOT_RULED_OUT),
    (
        NEGATIVE | {"convention": "gt", "bias": 1},
        {"weights": [-2], "value": 2, "lower_bound": 2},
        NOT_RULED_OUT,
    ),
    (NEGATIVE, {"least": "inputs"}, "needs weights from -1 to 1"),
    (THREE, {"proof": [leaf(1, 1)]}, NOT_RULED_OUT),
    (ONLY_MAX, {"solutions": []}, NOT_RULED_OUT),
    (INPUTS, {"covers.0.proof": [leaf()]}, NOT_RULED_OUT),
    (FOUND, {"conditions.0.weight": 2}, "the unit breaks a condition"),
    (FOUND, {"conditions.1.weight": 1}, "the unit breaks a condition"),
    (FOUND, {"conditions.2.relation": ">"}, "the unit breaks a condition"),
    (UNBIASED, {"weights": [-2], "bias": 1}, "the unit breaks a condition"),
    (FOUND, {"conditions.2.coefficients": [1, -2]}, "a coefficient for each weight and the bias"),
    (FOUND, {"conditions.0.kind": "pretty"}, "the kind 'pretty' is unknown"),
    (FOUND, {"value": 3}, "value has no place"),
    (FOUND, {"core": XOR_CORE}, "core has no place"),
    (FOUND, {"least": "sum"}, "is missing"),
    (FOUND, {"feasible": 1}, "1 is not true or false"),
    (OPEN, {"weights": [1, 1]}, "weights has no place"),
    (OPEN, {"feasible": False}, "rows is missing"),
    (OPEN, {"separator.bias": -1}, "the separator gets a row wrong"),
    (XOR, {"feasible": None}, "a function with a core cannot have such a unit"),
    (XOR, {"bias": 0}, "bias has no place"),
    (XOR, {"core.0": GONE}, "the core does not balance"),
    (CLASH, {"weights": [1, 1]}, "weights has no place"),
    (CLASH, {"clash": [4]}, "the clash names no condition"),
    (CLASH, {"clash": [3, 3]}, "the clash names a condition twice"),
    (CLASH, {"clash": [0, 1]}, NOT_RULED_OUT),
    (CLASH, {"convention": "gt", "separator.bias": -1}, NOT_RULED_OUT),
    (STRICT, {"convention": "ge", "separator.bias": 0}, NOT_RULED_OUT),
    (CLASH, {"rows.0.y": 1}, "the function has no row"),
    (CLASH, {"proof": []}, "a proof leaves a case open"),
    (CLASH, {"proof": [leaf(1), leaf(1)]}, "a proof goes on after its last case"),
    (CLASH, {"proof.0.multipliers": []}, "a multiplier for each premise"),
    (CLASH, {"proof.0": {"premises": [0, 0], "multipliers": [1, 1]}}, "names a premise twice"),
    (CLASH, {"proof.0.premises": [1]}, "a leaf names no premise"),
    (CLASH, {"proof.0.premises": [-1]}, "a leaf names no premise"),
    (CLASH, {"proof.0": leaf(-1)}, "a premise's multiplier is negative"),
    (CLASH, {"proof.0": leaf(0)}, NOT_RULED_OUT),
    (CLASH, {"proof.0": leaf()}, NOT_RULED_OUT),
    (CLASH, {"proof.0.at": 0}, "the key 'at' is unknown"),
    (HALVES, {"proof.2": GONE}, "a proof leaves a case open"),
    (HALVES, {"proof.0.variable": 3}, "a split names no unknown"),
    (HALVES, {"proof.0.at": 2}, NOT_RULED_OUT),
    (HALVES, {"proof.0.at": 0}, NOT_RULED_OUT),
    (HALVES, {"conditions.1.constant": 4}, NOT_RULED_OUT),
    (HALVES, {"conditions.1.constant": 2}, NOT_RULED_OUT),
    (SUM, {"value": 1}, "is not that of the weights"),
    (UNEVEN, {"value": 1}, "not that of the weights"),
    (NEGATIVE | {"least": "sum"}, {"weights": [-2]}, "value is not that"),
    (UNEVEN | {"solutions": []}, {"solutions": [AND_UNIT]}, "another value"),
    (CLASH, {"clash": [3, 4]}, "clash names no condition"),
    (CLASH, {"proof.0": 5}, "is not an object"),
    (CLASH, {"proof.0.multipliers": [1, 1]}, "not have a multiplier for each premise"),
    (HALVES, {"proof.1": leaf(1, -1, 1)}, "multiplier is negative"),
    (ODD, {"conditions.0.values": [1, 2, 3]}, NOT_RULED_OUT),
    (ODD, {"conditions.0.values": [0, 1, 3]}, NOT_RULED_OUT),
    (ODD, {"conditions.0.values": [1, 3, 4]}, NOT_RULED_OUT),
    (FOUND, {"conditions.0": {"kind": "values", "values": [2, 3]}}, "unit breaks a condition"),
    (SUM, {"value": 3}, "value is not that of the weights"),
    (SUM, {**DOUBLED, "lower_bound": 3}, NOT_RULED_OUT),
    (MAX, {**DOUBLED, "value": 2, "lower_bound": 2}, NOT_RULED_OUT),
    (TENTHS, {"lower_bound": 2}, NOT_RULED_OUT),
    (SUM, {"lower_bound": 0}, "a bound of 0 has no proof"),
    (INPUTS, {"lower_bound": 0, "proof": []}, "a bound of 0 has no proof"),
    (SUM, {"covers": COVERS}, "covers has no place"),
    (TERNARY, {"conditions.0.weight": -2}, "needs weights from -1 to 1"),
    (TERNARY, {"conditions.1.weight": 2}, "needs weights from -1 to 1"),
    (INPUTS, {"covers.0.inputs": [0, 2]}, "a cover names no input"),
    (INPUTS, {"covers.0.inputs": []}, NOT_RULED_OUT),
    (INPUTS, {"covers.0.inputs": [0, 1]}, NOT_RULED_OUT),
    (INPUTS, {"covers.1": COVERS[0]}, NOT_RULED_OUT),
    (INPUTS, {"lower_bound": 3}, NOT_RULED_OUT),
    (INPUTS, {"solutions": [AND_UNIT]}, "solutions has no place"),
    (EVERY, {"solutions.1": unit([2], -1)}, "a solution has another value"),
    (EVERY, {"solutions.1": unit([1], -3)}, "a solution gets a row wrong"),
    (EVERY, {"solutions.1": PAIR[0]}, "a solution is listed twice"),
    (
        EVERY | {"lower_bound": 0, "proof": []},
        {"conditions": [linear([0, 1], "=", -1)]},
        "a solution breaks a condition",
    ),
    (EVERY, {"solutions.1": GONE}, NOT_RULED_OUT),
    (EVERY, {"solutions": GONE}, NOT_RULED_OUT),
    (EVERY, {"completeness": [*CASES[:5], leaf(), leaf()]}, NOT_RULED_OUT),
)
def test_a_forgery_is_rejected(genuine, changes, message):
    assert_rejected(genuine, changes, message)


def texts(genuine):
    assert {assurance for assurance, _ in claims(genuine)} == {"checked"}
    return [text for _, text in claims(genuine)]


def test_each_claim_names_what_was_checked():
    assert texts(FOUND)[1] == (
        "the weights and bias are integers, with every weight >= 1; every weight <= 2; "
        "'x1' + -2*'x2' >= 0"
    )
    apart = "separable: the weights and bias under `separator` agree with every defined row"
    assert texts(OPEN) == [f"{apart} ({GE})"]
    assert texts(CLASH) == [
        f"{apart} ({GE})",
        f"no integer weights and bias compute the function with bias = 0 ({GE})",
    ]
    assert texts(XOR)[1] == "no unit meets the conditions, since none computes the function"
    assert texts(MAX)[2].startswith("the largest absolute weight is 1; no such unit goes below 1")
    assumed = f"(integer weights and bias; no conditions; {GE})"
    assert texts(EVERY)[1:] == [
        "the weights and bias are integers, with no conditions",
        f"the sum of absolute weights is 1; no such unit goes below 1 {assumed}",
        f"each of the solutions does as well; solutions: 2 {assumed}",
        f"no other such unit does as well {assumed}",
    ]
    assert texts(FOUND | {"conditions": [linear([0, 0, 1], "<", 0)]})[1].endswith("with bias < 0")


def test_a_unit_of_no_inputs_measures_zero():
    constant = best(table("1"), [linear([0], "=", 0)], unit([], 0), "max", 0, rows=[], proof=[])
    assert texts(constant)[1].endswith("with 0 = 0")


def test_a_list_is_called_complete_only_with_a_proof():
    partial = {key: value for key, value in EVERY.items() if key != "completeness"}
    assert (
        texts(partial | {"conditions": [limit("highest", 1)]})[-1]
        == "each of the solutions does as well; solutions: 2 "
        f"(integer weights and bias; every weight <= 1; {GE})"
    )


def test_one_long_scale_is_not_copied_into_every_row():
    fine = CLASH | sample([[0, 0], [0, 1]], [0, 1], [1 << 600_000, 1])
    hostile = fine | {"separator": unit([0, 1], -1), "rows": rows((0, 0, 0)) * 3000}
    assert_too_large(hostile, "grow too long")


def test_one_long_bound_is_not_copied_for_every_weight():
    box, _ = region_up_to("max", 10**5000, ((-inf, inf),) * 3)
    assert box[0][0] is box[1][0]


def test_many_covers_of_many_inputs_are_refused(monkeypatch):
    monkeypatch.setattr("linsep.kernel.values.MAX_BITS", 10_000)
    assert_too_large(INPUTS | {"covers": COVERS * 50}, "grow too long")


def test_a_premise_counts_the_bias_in_grains_too():
    listed = [([Fraction(3, 10)], 1), ([Fraction(1, 5)], 0)]
    assert numbered_premises([], listed, 10, Units("ge")) == [[3, 10, 0], [-2, -10, 1]]
