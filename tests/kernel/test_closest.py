from tests.kernel.forging import (
    GONE,
    XOR_CORE,
    answer,
    assert_rejected,
    claims,
    forgeries,
    row,
    sample,
    table,
    unit,
)


def closest(function, found, wrong, cores):
    verdict = {"verdict": "not-separable", "core": cores[0]} if cores else {"verdict": "separable"}
    listed = [{"x": x, "y": y} for x, y in wrong]
    keys = {"errors": len(wrong), "lower_bound": len(cores), "wrong": listed, "cores": cores}
    return answer("closest", function, assurance="checked", **verdict, **found, **keys)


XOR = closest(table("0110"), unit([1, 1], -1), [([1, 1], 0)], [XOR_CORE])
STRICT = closest(table("0110"), unit([2, -1], 0), [([0, 1], 1), ([1, 1], 0)], [XOR_CORE])
STRICT["convention"] = "gt"
AND = closest(table("0001"), unit([1, 1], -2), [], [])
CLASH = [row([5], 0), row([5], 1)]
TWICE = closest(sample([[5] * 4], [0, 0, 1, 1]), unit([0], 0), [([5], 0)] * 2, [CLASH] * 2)


@forgeries(
    (XOR, {"errors": 2}, "not as long as claimed"),
    (XOR, {"wrong.0.x": [0, 0]}, "a listed row is not wrong"),
    (STRICT, {"wrong.1.x": [0, 0]}, "a listed row is not wrong"),
    (XOR, {"wrong.0.y": 1}, r"no row \[1, 1\] with output 1"),
    (XOR, {"wrong.0.y": 2}, "2 is not 0 or 1"),
    (XOR, {"wrong.0.multiplier": 1}, "the key 'multiplier' is unknown"),
    (STRICT, {"wrong.1": {"x": [0, 1], "y": 1}}, "a wrong row is listed too often"),
    (XOR, {"bias": 0}, "a row wrong that is not listed"),
    (STRICT, {"convention": "ge"}, "a row wrong that is not listed"),
    (AND, {"bias": -1}, "the weights get a row wrong"),
    (AND, {"core": XOR_CORE}, "the verdict calls for none"),
    (XOR, {"core": []}, "the core is empty"),
    (XOR, {"cores": [XOR_CORE[1:]]}, "the core does not balance"),
    (STRICT, {"cores": [XOR_CORE] * 2}, "two cores share a row"),
    (TWICE, {"cores": [CLASH] * 3}, "two cores share a row"),
    (XOR, {"cores.0": GONE}, "its bound is not proved"),
    (XOR, {"lower_bound": 2}, "the lower bound is above the answer"),
)
def test_a_forgery_is_rejected(genuine, changes, message):
    assert_rejected(genuine, changes, message)


def test_each_claim_has_its_own_assurance():
    assert claims(TWICE)[1:] == [
        ("checked", "the weights and bias are wrong on the listed rows alone; errors: 2"),
        ("checked", "errors of any unit: no fewer than 2"),
    ]
    stored = TWICE | {"cores": [CLASH], "assurance": "solver"}
    assert claims(stored)[2] == ("solver", "errors of any unit: no fewer than 2")
