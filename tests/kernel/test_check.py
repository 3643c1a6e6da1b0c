from fractions import Fraction

from linsep import kernel
from linsep.kernel.answers import GE
from tests.kernel.forging import (
    AND,
    GONE,
    XOR,
    XOR_CORE,
    assert_rejected,
    assert_too_large,
    changed,
    claims,
    forgeries,
    refuted,
    row,
    sample,
    separable,
    table,
)


def leaf(rows, splits=()):
    return {"rows": rows, "splits": list(splits)}


def least(genuine, bound, proof):
    total = sum(map(abs, genuine["weights"]))
    return genuine | {"weight_sum": total, "lower_bound": bound, "proof": proof}


def each(**keys):
    return lambda rows: [row | keys for row in rows]


# 2·(w1 + w2 + b ≥ 0) + (−w1 − b ≥ 1) + (−w2 − b ≥ 1) reads w1 + w2 ≥ 2.
LEAST = least(AND, 2, leaf([row([1, 1], 1, 2), row([1, 0], 0), row([0, 1], 0)]))
NAND = separable(table("1110"), [-1, -1], 2, convention="gt")
LEAST_NAND = least(NAND, 2, leaf([row([1, 1], 0, 2), row([1, 0], 1), row([0, 1], 1)]))
# Over the reals w = 1/2 would do. Either w ≤ 0, against 2w ≥ 1, or w ≥ 1.
CASES = {"below": leaf([row([2], 1), row([0], 0)], [2]), "above": leaf([], [1])}
SPLIT = least(separable(sample([[0, 2]], [0, 1]), [1], -1), 1, {"variable": 0, "at": 0, **CASES})
# Scores are multiples of a tenth, so 0.1·w ≥ 0.1, and no more.
TENTHS = least(
    separable(sample([[0, 1]], [0, 1], [10]), [10], -1), 1, leaf([row(["0.1"], 1), row([0], 0)])
)
OFF_BOUNDARY = separable(table("0001"), [2, 2], -3, convention="strict")
UNBIASED = least(
    separable(sample([[-1, 1]], [0, 1]), [2], 0, no_bias=True), 1, leaf([row([-1], 0)])
)
ORIGIN = refuted(table("01"), [row([0], 0)], no_bias=True)
NO_BOUND = {"weight_sum": 0, "lower_bound": 0, "proof": leaf([])}


@forgeries(
    (AND, {"bias": -1}, "the weights get a row wrong"),
    (AND, {"convention": "gt"}, "the weights get a row wrong"),
    (AND, {"weights": [1]}, "a unit has 1 weights, where 2 are needed"),
    (AND, {"weights": [1, 1, 0]}, "a unit has 3 weights"),
    (AND, {"weights.0": "3/2"}, "in weights.0, a fraction stands"),
    (AND, {"bias": "-3/2"}, "in bias, a fraction stands"),
    (AND, {"bias": GONE}, "the weights or the bias are missing"),
    (AND, {"weights": GONE}, "the weights or the bias are missing"),
    (AND, {"core": XOR_CORE}, "it has a core, but the verdict calls for none"),
    (XOR, {"weights": [1, 1]}, "it has weights or a bias"),
    (XOR, {"bias": 1}, "it has weights or a bias"),
    (XOR, {"core": GONE}, "the core is missing"),
    (XOR, {"core": []}, "the core is empty"),
    (XOR, {"core.0": GONE}, "does not balance in count"),
    (XOR, {"core": XOR_CORE[:2]}, "does not balance in an input"),
    (XOR, {"core": XOR_CORE[::2]}, "does not balance in an input"),
    (XOR, {"core": each(multiplier=0)}, "a multiplier is not positive"),
    (XOR, {"core": each(multiplier=-1)}, "a multiplier is not positive"),
    (XOR, {"core": each(multiplier="1/2")}, "in core.0.multiplier, a fraction stands"),
    (XOR, {"core.0.x": [0]}, r"no row \[0\]"),
    (XOR, {"core.0.x": [0, 0, 0]}, r"no row \[0, 0, 0\]"),
    (XOR, {"core.0.y": 2}, "no row .* with output 2"),
    (XOR, NO_BOUND, "it bounds the weights, but has none"),
    (LEAST, {"proof": GONE}, "must come together"),
    (LEAST, {"weight_sum": 3}, "weight_sum is not the sum"),
    (LEAST, {"lower_bound": 3}, "a bound falls short"),
    (LEAST_NAND, {"lower_bound": 3}, "a bound falls short"),
    (TENTHS, {"lower_bound": 2}, "a bound falls short"),
    (LEAST, {"proof": leaf([]), "lower_bound": 1}, "a bound falls short"),
    (LEAST, {"proof": leaf([row([0, 0], 0)])}, "the bias does not cancel"),
    (LEAST, {"proof.rows.1": row([1, 1], 0)}, r"no row \[1, 1\] with output 0"),
    (LEAST, {"weight_sum": 1}, "is not the sum of the weights"),
    (LEAST, {"proof": leaf([row([1, 1], 1)])}, "bias does not cancel in a bound"),
    (UNBIASED, {"bias": 1}, "a unit has a bias"),
    (UNBIASED, {"bias": -1}, "the answer says no bias"),
    (UNBIASED, {"lower_bound": 2}, "a bound falls short"),
    (OFF_BOUNDARY, {"bias": -4}, "the weights get a row wrong"),
    (OFF_BOUNDARY, {"bias": -2}, "the weights get a row wrong"),
    (ORIGIN, {"convention": "gt"}, "may lie on the boundary"),
    (ORIGIN, {"no_bias": False}, "does not balance in count"),
    (LEAST, {"proof.hint": 1}, "the key 'hint' is unknown"),
    (SPLIT, {"proof.hint": 1}, "the key 'hint' is unknown"),
    (SPLIT, {"proof.below": GONE}, "the key 'below' is missing"),
    (SPLIT, {"proof.above": []}, "is not an object"),
    (SPLIT, {"proof.variable": 2}, "a split names no unknown"),
    (SPLIT, {"proof.at": "1/2"}, "a fraction stands"),
    (SPLIT, {"proof.at": 1}, "a bound falls short"),
    (SPLIT, {"proof.at": -1}, "a bound falls short"),
    (SPLIT, {"lower_bound": 2}, "a bound falls short"),
    (SPLIT, {"proof.above.splits": [1, 1]}, "have a multiplier for each split"),
    (SPLIT, {"proof.above.splits": []}, "a multiplier for each split"),
    (SPLIT, {"proof.below": leaf([], [-1])}, "a split's multiplier is negative"),
)
def test_a_forgery_is_rejected(genuine, changes, message):
    assert_rejected(genuine, changes, message)


def test_each_claim_names_what_was_checked():
    assert claims(XOR) == [
        ("checked", "not separable: the rows of the core belong to the function and balance")
    ]
    assert claims(LEAST | {"lower_bound": 1}) == [
        ("checked", f"separable: the weights and bias agree with every defined row ({GE})"),
        (
            "checked",
            f"the absolute weights sum to 2; no integer weights and bias go below 1 ({GE})",
        ),
    ]


def test_a_bound_on_the_weights_is_for_an_integer_bias():
    data = sample([[2, 4]], [0, 1], [10])
    below = leaf([row(["0.4"], 1)], [1])
    above = leaf([row(["0.2"], 0, 2), row(["0.4"], 1)], [1])
    proof = {"variable": 1, "at": -1, "below": below, "above": above}
    assert kernel.stored_function(data).separated(([1], Fraction(-3, 10)), strict=False)
    _, (_, text) = claims(least(separable(data, [3], -1), 3, proof))
    assert "no integer weights and bias go below 3 " in text


def test_under_gt_it_is_the_true_row_that_clears_zero():
    # The row x = 1 asks w + b ≥ 1 under `gt`, and only w + b ≥ 0 under `ge`.
    below, above = leaf([row([1], 1)], [1]), leaf([row([0], 0)], [1])
    proof = {"variable": 1, "at": 0, "below": below, "above": above}
    strict = least(separable(table("01"), [2], 0, convention="gt"), 1, proof)
    assert_rejected(strict, {"convention": "ge", "bias": -1}, "a bound falls short")


def test_a_bound_of_zero_needs_no_rows():
    assert len(claims(least(AND, 0, leaf([])))) == 2
    assert len(claims(separable(table("1"), [], 0) | NO_BOUND)) == 2


def test_a_deep_proof_does_not_overflow_the_stack():
    proof = leaf([], [0] * 1200)
    for depth in range(1200, 0, -1):
        proof = {"variable": 0, "at": 0, "below": proof, "above": leaf([], [0] * depth)}
    assert len(claims(least(AND, 0, proof))) == 2


def test_long_numbers_are_accepted_and_told_briefly():
    long = least(separable(table("01"), [10**9000], -1), 0, leaf([]))
    assert "sum to a number of about 9,000 digits" in claims(long)[1][1]


def test_one_long_multiplier_is_not_copied_for_every_input():
    wide = separable(sample([[1]] * 8000, [1]), [0] * 8000, 0)
    hostile = changed(wide | NO_BOUND, {"proof.rows": [row([1] * 8000, 1, 1 << 600_000)]})
    assert_too_large(hostile, "grow too long")


def test_with_no_bias_one_row_off_the_boundary_makes_a_core_and_the_claim_says_so():
    ((_, text),) = claims(XOR | {"no_bias": True})
    assert text.endswith(f"({GE}; no bias: the bias of every unit is 0)")
