from linsep.kernel.answers import GE
from tests.kernel.forging import (
    GONE,
    XOR_CORE,
    answer,
    assert_rejected,
    changed,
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
# Under `strict` the two rows that score 0 are both wrong.
OFF_BOUNDARY = closest(
    table("0110"), unit([1, 0], -1), [([0, 1], 1), ([1, 0], 1), ([1, 1], 0)], [XOR_CORE]
)
OFF_BOUNDARY["convention"] = "strict"
UNBIASED = closest(
    sample([[-1, 1], [0, 0]], [1, 1]),
    unit([2, 0], 0),
    [([-1, 0], 1)],
    [[row([-1, 0], 1), row([1, 0], 1)]],
)
UNBIASED |= {"convention": "gt", "no_bias": True}
CLASH = [row([5], 0), row([5], 1)]
TWICE = closest(sample([[5] * 4], [0, 0, 1, 1]), unit([0], 0), [([5], 0)] * 2, [CLASH] * 2)


@forgeries(
    (XOR, {"errors": 2}, "not as long as claimed"),
    (XOR, {"errors": 0}, "is not as long as claimed"),
    (OFF_BOUNDARY, {"convention": "ge"}, "listed row is not wrong"),
    (OFF_BOUNDARY, {"convention": "gt"}, "row is not wrong"),
    (UNBIASED, {"bias": 1}, "a unit has a bias"),
    (UNBIASED, {"bias": -1}, "the answer says no bias"),
    (UNBIASED, {"convention": "ge"}, "may lie on the boundary"),
    (XOR, {"wrong.0.x": [0, 0]}, "a listed row is not wrong"),
    (STRICT, {"wrong.1.x": [0, 0]}, "a listed row is not wrong"),
    (XOR, {"wrong.0.y": 1}, r"no row \[1, 1\] with output 1"),
    (XOR, {"wrong.0.y": 2}, "2 is not 0 or 1"),
    (XOR, {"wrong.0.multiplier": 1}, "the key 'multiplier' is unknown"),
    (STRICT, {"wrong.1": {"x": [0, 1], "y": 1}}, "a wrong row is listed too often"),
    (XOR, {"bias": 0}, "a row wrong that is not listed"),
    (STRICT, {"convention": "ge"}, "a row wrong that is not listed"),
    (AND, {"bias": -1}, "the weights get a row wrong"),
    (AND, {"convention": "gt"}, "the weights get a row wrong"),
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
        ("checked", f"the weights and bias are wrong on the listed rows alone; errors: 2 ({GE})"),
        ("checked", "errors of any unit: no fewer than 2"),
    ]
    assert len(claims(changed(TWICE, {"lower_bound": GONE}))) == 2
    stored = TWICE | {"cores": [CLASH], "assurance": "solver"}
    assert claims(stored)[2] == ("solver", "errors of any unit: no fewer than 2")


# Five points in a line, with labels 0, 1, 0, 1, 0. These cores overlap, but no row is in all.
ZIGZAG = sample([[0, 1, 2, 3, 4]], [0, 1, 0, 1, 0])
FIRST = [row([0], 0), row([1], 1, 2), row([2], 0)]
CORES = [
    {"rows": [0, 1, 2], "multipliers": [-1, 2, -1]},
    {"rows": [2, 3, 4], "multipliers": [-1, 2, -1]},
    {"rows": [0, 1, 4], "multipliers": [-3, 4, -1]},
    {"rows": [1, 2, 3], "multipliers": [1, -2, 1]},
    {"rows": [0, 3, 4], "multipliers": [-1, 4, -3]},
]


def leaf(cores, weights, denominator=1):
    return {"cores": cores, "weights": weights, "denominator": denominator}


def proved(tree):
    rows = [{"x": [k], "y": k % 2} for k in range(5)]
    found = closest(ZIGZAG, unit([0], -1), [([1], 1), ([3], 1)], [FIRST])
    return found | {"lower_bound": 2, "proof": {"rows": rows, "cores": CORES, "tree": tree}}


WEIGHED = proved(leaf([0, 1, 2, 3, 4], [1] * 5, 3))
SPLIT = proved({"variable": 2, "at": 0, "below": leaf([0, 1], [1, 1]), "above": leaf([2], [1])})
BY_POSITION = TWICE | {
    "wrong": [{"row": k, "y": 0} for k in (0, 1)],
    "cores": [[{"row": k + 2 * y, "y": y, "multiplier": 1} for y in (0, 1)] for k in (0, 1)],
}
THRICE = TWICE | sample([[5] * 5], [0, 0, 0, 1, 1]) | {"errors": 3}
THRICE["wrong"] = [*BY_POSITION["wrong"], {"x": [5], "y": 0}]


@forgeries(
    (WEIGHED, {"proof": GONE}, "its bound is not proved"),
    (WEIGHED, {"proof.tree.denominator": 5}, "fall short of the bound"),
    (WEIGHED, {"proof.tree": leaf([0, 1], [1, 1])}, "fall short of the bound"),  # row 2 carries 2
    (WEIGHED, {"proof.tree": leaf([0], [9])}, "fall short of the bound"),
    (WEIGHED, {"proof.tree": leaf([0], [10**30], 10**30)}, "fall short of the bound"),
    (WEIGHED, {"proof.tree.weights.0": -1}, "weight is negative"),
    (WEIGHED, {"proof.tree.weights.0": GONE}, "a weight for each of its cores"),
    (WEIGHED, {"proof.tree.cores.0": 5}, "names a core that it does not have"),
    (WEIGHED, {"proof.tree.cores.0": -1}, "names a core that it does not have"),
    (WEIGHED, {"proof.tree.denominator": 0}, "not positive"),
    (WEIGHED, {"proof.cores.0.rows.0": 5}, "names a row that it does not have"),
    (WEIGHED, {"proof.cores.0.rows.2": 4}, "does not balance$"),
    (WEIGHED, {"proof.cores.0.multipliers.0": -2}, "does not balance in count"),
    (WEIGHED, {"proof.cores.0": {"rows": [0, 2, 4], "multipliers": [-1, 2, -1]}}, "wrong side"),
    (WEIGHED, {"proof.rows.1.y": 0}, "the function has no row"),
    (WEIGHED, {"proof.rows": lambda old: [*old, old[0]]}, "lists a row twice"),
    (SPLIT, {"proof.tree.above": leaf([], [])}, "fall short of the bound"),
    (SPLIT, {"proof.tree.above": leaf([0], [1])}, "fall short of the bound"),  # row 2 pays twice
    (SPLIT, {"proof.tree.below": leaf([0], [1])}, "fall short of the bound"),
    (SPLIT, {"proof.tree.variable": 1}, "fall short of the bound"),
    (SPLIT, {"proof.tree.at": -1}, "a split on a row is not at 0"),
    (WEIGHED, {"proof.tree.cores.0": GONE}, "does not have a weight for each"),
    (WEIGHED, {"proof.cores.0": {"rows": [], "multipliers": []}}, "a core is empty"),
    (WEIGHED, {"proof.cores.0": {"rows": [0, 1, 2, 4], "multipliers": [-1, 2, -1, 0]}}, "of zero"),
    (WEIGHED, {"proof.cores.0.multipliers": [-1, 2, -1, 1, -1]}, "a multiplier for each row"),
    (WEIGHED, {"proof.cores.0": {"rows": [1, 1], "multipliers": [1, -1]}}, "on the wrong side"),
    (BY_POSITION, {"wrong.1.y": 1}, "at that position has the other output"),
    (SPLIT, {"proof.tree.at": 1}, "is not at 0"),
    (AND, {"errors": 1, "wrong": [{"x": [1, 1], "y": 1}]}, "a separator is listed as wrong"),
    (BY_POSITION, {"wrong.1.row": 0}, "a wrong row is listed too often"),
    (THRICE, {"wrong.1.row": 0}, "a wrong row is listed too often"),
    (BY_POSITION, {"wrong.1": {"row": 2, "y": 1}}, "a listed row is not wrong"),
    (BY_POSITION, {"wrong.1.row": 2}, "has the other output"),
    (BY_POSITION, {"cores.1.0.row": 0}, "two cores share a row"),
    (BY_POSITION, {"cores": lambda old: [*old, CLASH]}, "two cores share a row"),
)
def test_a_forged_proof_or_position_is_rejected(genuine, changes, message):
    assert_rejected(genuine, changes, message)


def test_a_row_may_carry_as_much_as_it_has_copies():
    rows = [{"x": [5], "y": y, "line": 2 * y + 1} for y in (0, 1)]
    proof = {"rows": rows, "cores": [{"rows": [0, 1], "multipliers": [-1, 1]}]}
    doubled = TWICE | {"cores": [CLASH], "proof": proof | {"tree": leaf([0], [2])}}
    assert claims(doubled)[2] == ("checked", "errors of any unit: no fewer than 2")
    assert_rejected(doubled, {"proof.tree": leaf([0], [4])}, "fall short of the bound")


def test_with_no_bias_a_bound_says_so_and_an_input_that_never_varies_counts():
    assert "the bias of every unit is 0" in claims(UNBIASED)[2][1]
    rows = [{"x": [v, 0], "y": 1} for v in (-1, 1)]
    proof = {
        "rows": rows,
        "cores": [{"rows": [0, 1], "multipliers": [1, 1]}],
        "tree": leaf([0], [1]),
    }
    raised = {"proof.rows.0.x.1": 1, "proof.rows.1.x.1": 1}
    more = sample([[-1, 1, -1, 1], [0, 0, 1, 1]], [1] * 4) | {"weights": [1, 2], "proof": proof}
    assert_rejected(UNBIASED | more, raised, "a core of the proof does not balance")
