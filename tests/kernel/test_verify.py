"""A network of any depth is evaluated as plain fractions would, by each method."""

import random
from contextlib import nullcontext
from fractions import Fraction
from itertools import product
from operator import mul

import pytest

from linsep import kernel
from linsep.kernel.networks import ACTIVATIONS, Estimate, RowScan, WrongRow, whole_layers
from tests.kernel.forging import (
    answer,
    assert_rejected,
    assert_too_large,
    circuit,
    forgeries,
    sample,
    table,
    unit,
)

N = 6
POINTS = list(product((0, 1), repeat=N))
WEIGHTS = {
    "small": lambda rng: rng.choice([-2, -1, 0, 0, 1, 2]),
    "floats": lambda rng: Fraction(rng.gauss(0, 1) * rng.choice([1, 1, 1, 1e-40])),
    "near ties": lambda rng: Fraction(rng.randint(-3, 3) * 0.1),
}


def score(network, x):
    values = x
    for layer in network["layers"]:
        scores = [sum(map(mul, u["weights"], values), u["bias"]) for u in layer]
        on = [fires(network, s) for s in scores]
        values = {
            "step": on,
            "sign": [2 * bit - 1 for bit in on],
            "relu": [max(s, 0) for s in scores],
            "identity": scores,
        }[network["activation"]]
        values = [*values, *x] if network["skip"] else values
    return scores[0]


def fires(network, value):
    return int(value > 0 if network["convention"] == "gt" else value >= 0)


def random_network(rng, draw):
    sizes = [N, *(rng.randint(1, 3) for _ in range(rng.randint(0, 3))), 1]
    skip = len(sizes) == 3 and rng.random() < 0.5
    seen = [*sizes[:-2], sizes[-2] + N * skip]
    layers = [
        [unit([draw(rng) for _ in range(n)], draw(rng)) for _ in range(count)]
        for n, count in zip(seen, sizes[1:], strict=True)
    ]
    activation = rng.choice(["step", "sign", "relu", "relu", "identity"])
    convention = rng.choice(["ge", "gt"])
    return {"layers": layers, "skip": skip, "activation": activation, "convention": convention}


@pytest.mark.parametrize("weights", WEIGHTS)
@pytest.mark.parametrize("method", ["lanes", "one block", "list", "diagram", "data"])
def test_the_verdict_the_margin_and_the_wrong_row_are_those_of_fractions(
    method, weights, monkeypatch
):
    if method != "one block":
        monkeypatch.setattr("linsep.kernel.networks.BLOCK_INPUTS", 4)
    if method == "diagram":
        monkeypatch.setattr("linsep.kernel.networks.WORK_PER_DIAGRAM_STEP", Fraction(1, 5))
    if method == "list":
        monkeypatch.setattr("linsep.kernel.networks.SPARSE_TABLE", 1)
    rng, points, marks = random.Random(0), POINTS, "y" if method == "one block" else "yyyy-"
    if method == "data":
        columns = [[rng.randint(-(10**12), 10**12) for _ in POINTS] for _ in range(N)]
        points = [[Fraction(v, 10**12) for v in x] for x in zip(*columns, strict=True)]
        marks = "y"

    def stored(column):
        if method == "data":
            return sample(columns, list(map(int, column)), [10**12] * N)
        return table("".join(column))

    for _ in range(25):
        network = random_network(rng, WEIGHTS[weights])
        scores = [score(network, x) for x in points]
        column = [rng.choice(marks).replace("y", str(fires(network, s))) for s in scores]
        margin = min(abs(s) for s, y in zip(scores, column, strict=True) if y != "-")
        assert kernel.check(answer("verify", stored(column), **network))[1].margin == margin
        k = rng.randrange(len(points))
        column[k] = str(1 - fires(network, scores[k]))
        with pytest.raises(WrongRow) as raised:
            kernel.check(answer("verify", stored(column), **network))
        assert raised.value.position == k


def test_a_shortened_estimate_bounds_a_sum_whose_terms_were_both_cut():
    for a, b in product(range(-40, 41), repeat=2):
        size, shift, error = Estimate(abs(a) + abs(b), 0, 0).shortened(2)
        short = (a >> shift) + (b >> shift)
        assert abs(short) <= size
        assert abs((short << shift) - a - b) <= error


def least_over_box(network, x, radii, sign):
    """Interval arithmetic on the output's score times `sign`. None if a step has both outputs."""
    box, (*hidden, (output,)) = (
        [(v - r, v + r) for v, r in zip(x, radii, strict=True)],
        network["layers"],
    )

    def ends(u):
        terms = [
            sorted([w * low, w * high]) for w, (low, high) in zip(u["weights"], box, strict=True)
        ]
        return [sum(side, u["bias"]) for side in zip(*terms, strict=True)]

    alone = network | {"layers": [[unit([1], 0)], [unit([1], 0)]]}
    for layer in hidden:
        box = [[score(alone, [end]) for end in ends(u)] for u in layer]
        if network["activation"] in ("step", "sign") and any(low != high for low, high in box):
            return None
    return min(sign * end for end in ends(output))


@pytest.mark.parametrize("size", [1, 10**6, 10**25])
@pytest.mark.parametrize("tolerance", [None, "caps", "relative"])
def test_a_scan_of_parallel_units_finds_every_wrong_row_and_the_margin(
    monkeypatch, tolerance, size
):
    """Small integers put many rows on a boundary. Long ones make the first estimates rough."""
    monkeypatch.setattr("linsep.kernel.networks.BLOCK_INPUTS", 3)
    monkeypatch.setattr("linsep.kernel.networks.ROWS_ONE_BY_ONE", 2)
    rng = random.Random(size)

    def draw(count):
        return [
            rng.randint(-2, 2) * rng.choice([1, size]) + rng.randint(0, 1) for _ in range(count)
        ]

    for _ in range(40):
        points, directions = [draw(2) for _ in range(20)], [draw(2), draw(2)]
        first = [unit(rng.choice(directions), *draw(1)) for _ in range(3)]
        middle, last = [unit(draw(3), *draw(1)) for _ in range(3)], [unit(draw(3), *draw(1))]
        layers = rng.choice([[first[:1]], [first, last], [first, last], [first, middle, last]])
        network = {"layers": layers, "skip": False, "activation": rng.choice(ACTIVATIONS)}
        network["convention"], least = rng.choice([("ge", 0), ("gt", 1)])
        caps = rng.choices([0, 1, 3, 4, 4000], [3, 3, 3, 3, 1], k=2) if tolerance else [0, 0]
        relative = rng.choices([0, 1, 2], k=2)
        labels = [fires(network, score(network, x)) for x in points]
        for k in rng.sample(range(20), rng.choice([0, 0, 3])):
            labels[k] ^= 1
        keys = sample(list(map(list, zip(*points, strict=True))), labels)
        if tolerance:
            radii = {"denominator": 4, "caps": caps, "relative": relative}
            keys["function"]["tolerance"] = {
                k: radii[k] for k in ("denominator", "caps", tolerance)
            }
        margins = []
        for x, y in zip(points, labels, strict=True):
            own = [r * abs(v) for r, v in zip(relative, x, strict=True)]
            radii = map(min, caps, own if tolerance == "relative" else caps)
            margins.append(least_over_box(network, x, [Fraction(r, 4) for r in radii], 2 * y - 1))
        wrong = [
            k for k, m in enumerate(margins) if m is None or m < 0 or m == 0 == labels[k] - least
        ]
        stored = kernel.stored_function(keys)
        given = [[(u["weights"], u["bias"]) for u in layer] for layer in layers]
        whole = whole_layers(stored, given, network["activation"], False)
        scan = RowScan(stored, whole, least)
        assert list(scan.wrong_rows()) == wrong
        if not wrong:
            assert Fraction(scan.margin, whole[-1][0].scale) == min(margins)


def test_a_lane_holds_a_score_together_with_its_radius():
    layers = [[unit([1], 0)], [unit([2], -1)]]
    steps = answer("verify", sample([[-200, 200]], [0, 1]), layers=layers, activation="step")
    for cap in range(100, 300):
        steps["function"]["tolerance"] = {"denominator": 1, "caps": [cap]}
        with nullcontext() if cap < 200 else pytest.raises(WrongRow):
            kernel.check(steps)


RELU = [[unit([1, 1], 0), unit([1, 1], -1)], [unit([1, -2], 0)], [unit([1], "-1/2")]]
XOR = answer("verify", table("0110"), layers=RELU, activation="relu", margin="1/2")
WIDE = XOR | circuit(2, [{"kind": "xor", "of": [2, 4]}])
BOXES = answer(
    "verify",
    sample([[0, 10]], [0, 1]),
    layers=[[unit([1], -2)], [unit([1], -4)]],
    activation="relu",
    margin=1,
)
BOXES["function"]["tolerance"] = {"denominator": 2, "caps": [6]}


@forgeries(
    (XOR, {"layers.1.0.bias": 1}, "the network gets a row wrong"),
    (XOR, {"activation": "step"}, "the network gets a row wrong"),
    (WIDE, {"layers.0.1.bias": -2}, "the network gets a row wrong"),
    (BOXES, {"function.tolerance.caps": [9]}, "the network gets a row wrong"),
    (BOXES, {"margin": 4}, "not the least margin"),
    (XOR, {"margin": 1}, "not the least margin"),
    (WIDE, {"margin": "1/4"}, "not the least margin"),
    (XOR, {"activation": "tanh"}, "'tanh' is not one of"),
    (XOR, {"accepted": False}, "it says itself"),
    (XOR, {"errors": 1}, "it says itself"),
    (XOR, {"wrong": [{}]}, "it says itself"),
    (XOR, {"layers": []}, "is empty"),
    (XOR, {"layers.1": []}, "is empty"),
    (XOR, {"layers": RELU[:1]}, "the last layer is not a single unit"),
    (XOR, {"layers": RELU[2:], "skip": True}, "needs exactly one hidden layer"),
    (XOR, {"skip": True}, "skip needs exactly one hidden layer"),
    (XOR, {"layers.2.0.weights": [1, 1]}, "a unit has 2 weights, where 1 are needed"),
)
def test_forgeries(genuine, changes, message):
    assert_rejected(genuine, changes, message)


@pytest.mark.parametrize(("activation", "margin"), [("step", 1), ("sign", 3)])
def test_the_margin_names_the_activation_that_it_depends_on(activation, margin):
    layers = [[unit([2], -1)], [unit([4], -1)]]
    _, claim = kernel.check(answer("verify", table("01"), layers=layers, activation=activation))
    assert claim.margin == margin
    assert f"activation of the hidden units: {activation}" in claim.text


def test_the_margin_says_that_it_leaves_out_dont_care_rows():
    scores_zero_there = answer("verify", table("0-"), layers=[[unit([5], -5)]], activation="step")
    assert "is 5, over the defined rows" in kernel.check(scores_zero_there)[1].text


def test_a_table_is_refused_past_the_limit_on_work(monkeypatch):
    monkeypatch.setattr("linsep.kernel.values.MAX_STEPS", -1)
    assert_too_large(XOR, "the network")


def test_the_claims_state_a_skip_a_tolerance_and_a_warning_about_floats():
    layers = [[unit([1, 1], -2)], [unit([-2, 1, 1], -1)]]
    skipping = answer("verify", table("0110"), layers=layers, activation="step", skip=True)
    assert ["skip" in kernel.check(each)[0].text for each in (XOR, skipping)] == [False, True]
    assert ["at least" in kernel.check(each)[1].text for each in (XOR, BOXES)] == [False, True]
    assert kernel.check(XOR | {"may_differ_in": "float32"})[-1].assurance == "not checked"
