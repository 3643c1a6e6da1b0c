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

LAYERS = [[unit([1, 1], "-1/2"), unit([-1, -1], "1.5")], [unit([1, 1], "-1.5")]]
BY_HAND = answer("network", table("0110"), layers=LAYERS)
REFUTED = {"verdict": "not-separable", "core": XOR_CORE, "assurance": "checked"}
XOR = BY_HAND | REFUTED | {"hidden": 2, "lower_bound": 2, "skip": False}
SKIP_LAYERS = [[unit([1, 1], -2)], [unit([-2, 1, 1], -1)]]
SKIP = XOR | {"layers": SKIP_LAYERS, "hidden": 1, "lower_bound": 1, "skip": True}
AND = answer(
    "network", table("0001"), layers=[[unit([1, 1], -2)]], verdict="separable", **unit([1, 1], -2)
)
WASTEFUL = [[*LAYERS[0], unit([0, 0], 0)], [unit([1, 1, 0], -2)]]
WASTEFUL_SKIP = [LAYERS[0], [unit([1, 1, 0, 0], -2)]]


@forgeries(
    (XOR, {"layers.0.0.bias": 0}, "the network gets a row wrong"),
    (XOR, {"layers.1.0.bias": -1}, "the network gets a row wrong"),
    (AND, {"layers.0.0.bias": -1}, "the network gets a row wrong"),
    (SKIP, {"convention": "gt", "layers.1.0.bias": 0}, "the network gets a row wrong"),
    (SKIP, {"convention": "gt", "layers.0.0.bias": -1}, "the network gets a row wrong"),
    (XOR, {"layers": []}, "one layer or two"),
    (XOR, {"layers": [LAYERS[0], *LAYERS]}, "one layer or two"),
    (XOR, {"layers.1": LAYERS[1] * 2}, "the last layer is not a single unit"),
    (XOR, {"hidden": 1}, "hidden is not the number"),
    (XOR, {"skip": True}, "a unit has 2 weights, where 4 are needed"),
    (XOR, {"skip": 0}, "0 is not true or false"),
    (XOR, {"layers.0.1.weights": [1]}, "a unit has 1 weights, where 2 are needed"),
    (XOR, {"layers.0.1.note": ""}, "the key 'note' is unknown"),
    (XOR, {"lower_bound": 3}, "the lower bound is above the answer"),
    (XOR, {"core.0": GONE}, "the core does not balance"),
    (AND, {"bias": -1}, "the weights get a row wrong"),
    (XOR, {"weights": [1, 1]}, "it has weights or a bias"),
    (BY_HAND, {"weights": [1, 1]}, "it has weights or a bias"),
    (BY_HAND, {"core": XOR_CORE}, "the verdict calls for none"),
    (XOR, {"layers": WASTEFUL, "hidden": 3, "lower_bound": 3}, "its bound is not proved"),
    (SKIP, {"layers": WASTEFUL_SKIP, "hidden": 2, "lower_bound": 2}, "its bound is not proved"),
    (BY_HAND, {"lower_bound": 1, "assurance": "checked"}, "its bound is not proved"),
)
def test_a_forgery_is_rejected(genuine, changes, message):
    assert_rejected(genuine, changes, message)


def test_each_claim_has_its_own_assurance():
    assert claims(BY_HAND) == [("checked", "the layers compute the function; hidden units: 2")]
    assert claims(AND)[0] == ("checked", "the layers compute the function; hidden units: 0")
    assert claims(XOR)[2] == ("checked", "hidden units: no fewer than 2")
    stored = XOR | {"layers": WASTEFUL, "hidden": 3, "lower_bound": 3, "assurance": "solver"}
    assert claims(stored)[2] == ("solver", "hidden units: no fewer than 3")


def test_many_units_on_many_rows_are_refused():
    layers = [[unit([], 0)] * 10_001, [unit([0] * 10_001, 0)]]
    assert_too_large(answer("network", sample([], [1] * 20_000), layers=layers), "the network")
