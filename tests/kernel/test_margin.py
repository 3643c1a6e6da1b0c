from tests.kernel.forging import (
    GONE,
    XOR_CORE,
    answer,
    assert_rejected,
    at,
    claims,
    forgeries,
    row,
    sample,
    table,
    unit,
)


def widest(function, weights, bias, support, square, **keys):
    bounds = {"squared_lower_bound": square, "squared_upper_bound": square}
    found = {**unit(weights, bias), "support": support, **bounds}
    return answer("margin", function, verdict="separable", **found, **keys)


AND_SUPPORT = [row([0, 1], 0), row([1, 0], 0), row([1, 1], 1, 2)]
AND = widest(table("0001"), [2, 2], -3, AND_SUPPORT, "1/8", margin=0.125**0.5)
# (0, 0) and (−1, 0) against (0.3, 0.4), whose inputs have different scales.
POINTS = sample([[0, 3, -10], [0, 2, 0]], [0, 1, 0], scales=[10, 5])
DATA = widest(POINTS, [12, 16], -5, [at(0, 0), at(1, 1)], "0.0625", margin="0.25")
TINY = widest(sample([[-1, 1]], [0, 1], [10**9]), [1], 0, [at(0, 0), row(["1e-9"], 1)], "1e-18")
UNBIASED = widest(sample([[-3, 2]], [0, 1]), [1], 0, [at(1, 1)], 4, no_bias=True)
XOR = answer("margin", table("0110"), verdict="not-separable", core=XOR_CORE)


@forgeries(
    (AND, {"support": GONE}, "a bound on the margin or the support is missing"),
    (AND, {"weights": GONE}, "the weights or the bias are missing"),
    (AND, {"core": XOR_CORE}, "it has a core"),
    (AND, {"squared_upper_bound": "0.124999999"}, "the upper bound is too low"),
    (AND, {"support.0.multiplier": 2, "support.2.multiplier": 3}, "the upper bound is too low"),
    (DATA, {"squared_upper_bound": "0.062499999"}, "the upper bound is too low"),
    (DATA, {"support.0.row": 2}, "the upper bound is too low"),
    (AND, {"squared_lower_bound": "0.125000001"}, "does not keep the lower bound"),
    (DATA, {"bias": -4, "margin": GONE}, "does not keep the lower bound"),
    (AND, {"bias": -2, "squared_lower_bound": 0}, "on the boundary or on its wrong side"),
    (AND, {"weights": [-2, -2], "bias": 3}, "on the boundary or on its wrong side"),
    (AND, {"weights": [0, 0]}, "on the boundary or on its wrong side"),
    (AND, {"margin": 0.3535534}, "not the distance to the nearest row"),
    (DATA, {"margin": 0}, "not the distance to the nearest row"),
    (DATA, {"margin": "-0.25"}, "not the distance to the nearest row"),
    (DATA, {"margin": "0.2499"}, "margin is not the distance"),
    (TINY, {"margin": "2e-9"}, "is not the distance to the nearest row"),
    (AND, {"support.2.multiplier": 3}, "of the support do not weigh the same"),
    (UNBIASED, {"bias": 1}, "a unit has a bias"),
    (UNBIASED, {"bias": -1}, "the answer says no bias"),
    (UNBIASED, {"no_bias": GONE}, "the two classes of the support"),
    (AND, {"margin": float("nan")}, "nan is not a number"),
    (AND, {"support": []}, "the support is empty"),
    (AND, {"support.2.multiplier": 1}, "do not weigh the same"),
    (AND, {"support.0.multiplier": -1}, "a multiplier is not positive"),
    (AND, {"support.0.x": [1, 1]}, "the function has no row"),
    (DATA, {"support.0.row": 1}, "has the other output"),
    (XOR, {"margin": 1}, "it has a margin, but is not separable"),
    (XOR, {"bias": 1}, "it has weights or a bias"),
    (XOR, {"core": XOR_CORE[:2]}, "does not balance in an input"),
)
def test_a_forgery_is_rejected(genuine, changes, message):
    assert_rejected(genuine, changes, message)


def test_the_claims_give_both_bounds():
    assert claims(AND)[1:] == [
        ("checked", "the square of the unit's margin is at least squared_lower_bound"),
        ("checked", "by the support, no margin has a square above squared_upper_bound"),
    ]


def test_each_claim_says_that_there_is_no_bias():
    assert ["the bias of every unit is 0" in text for _, text in claims(UNBIASED)] == [True] * 3
