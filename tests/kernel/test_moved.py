"""The rules of the questions on data with a tolerance. Each answer is written by hand."""

import random
from collections import Counter
from contextlib import nullcontext
from fractions import Fraction
from itertools import product
from operator import mul

import pytest

from linsep import kernel
from linsep.kernel.batch import BatchChecker
from linsep.kernel.functions import with_moved_rows
from linsep.kernel.hidden_units import NetworkClauses
from linsep.kernel.rules.degree import unsure_rows
from linsep.kernel.rules.margin import clears_radii
from linsep.kernel.rules.multiclass import comparisons_balance, heaviest_tree, machine_fits
from linsep.kernel.sample import Radii, read_sample
from linsep.kernel.values import no_limit
from linsep.kernel.verdicts import ListedRows
from tests.kernel.forging import (
    GONE,
    answer,
    assert_rejected,
    at,
    changed,
    claims,
    forgeries,
    row,
    sample,
    unit,
)

CAPS = "function.tolerance.caps"


def boxes(columns, labels, caps, scales=None, **relative):
    keys = sample(columns, labels, scales)
    keys["function"]["tolerance"] = {"denominator": 1, "caps": caps, **relative}
    return keys


def rescaled(keys):
    """The same boxes, stored with other integers, scales and denominator."""
    function, finer = keys["function"], 7
    tolerance, factors = function["tolerance"], [3, 20, 11][: len(keys["inputs"])]
    columns = [[v * f for v in c] for c, f in zip(function["columns"], factors, strict=True)]
    radii = {"caps": [finer * cap for cap in map(mul, tolerance["caps"], factors)]}
    radii["denominator"] = finer * tolerance["denominator"]
    if "relative" in tolerance:
        radii["relative"] = [finer * share for share in tolerance["relative"]]
    scales = list(map(mul, function["scales"], factors))
    return keys | {
        "function": function | {"columns": columns, "scales": scales, "tolerance": radii}
    }


def near(question, function, **keys):
    return answer(question, function, within_tolerance=True, **keys)


def comparison(k, y, rival, multiplier=1):
    return {"row": k, "y": y, "rival": rival, "multiplier": multiplier}


# XOR, with a third input that tells the classes apart by less than its tolerance.
XOR = boxes([[0, 0, 10, 10], [0, 10, 0, 10], [50, 51, 51, 50]], [0, 1, 1, 0], [1, 1, 1])
XOR_ROWS = [[0, 0, 50], [0, 10, 51], [10, 0, 51], [10, 10, 50]]
LISTED = [{"x": x, "y": y} for x, y in zip(XOR_ROWS, [0, 1, 1, 0], strict=True)]
CORE = [at(0, 0), at(1, 1), at(2, 1), at(3, 0)]
REFUTED = {"verdict": "not-separable", "core": CORE}
LINE = boxes([[0, 10]], [0, 1], [2])  # a weight of 1 needs a bias from -8 to -3
THIN = boxes([[7, 10]], [0, 1], [1], [10])  # 0.7 and 1, each off by 0.1

MARGIN = answer(
    "margin",
    LINE,
    verdict="separable",
    **unit([1], -4),
    squared_lower_bound=16,
    squared_upper_bound=25,
    support=[at(0, 0), at(1, 1)],
)
CLOSEST = near(
    "closest",
    XOR,
    **REFUTED,
    **unit([1, 1, 0], -5),
    errors=1,
    wrong=[{"row": 3, "y": 0}],
    cores=[],
    lower_bound=1,
    proof={
        "rows": LISTED,
        "cores": [{"rows": [0, 1, 2, 3], "multipliers": [-1, 1, 1, -1]}],
        "tree": {"cores": [0], "weights": [1], "denominator": 1},
    },
)
NETWORK = near(
    "network",
    XOR,
    **REFUTED,
    layers=[[unit([1, 1, 0], -5), unit([-1, -1, 0], 15)], [unit([1, 1], -2)]],
    lower_bound=2,
)
MIRRORED = {"units": 1, "rows": LISTED, "directions": [], "cores": [], "lemmas": []}
DEGREE = near(
    "degree",
    XOR,
    **REFUTED,
    lower_bound=2,
    degree=2,
    terms=[  # -(x1 - 5)(x2 - 5)
        {"inputs": ["x1", "x2"], "coefficient": -1},
        {"inputs": ["x1"], "coefficient": 5},
        {"inputs": ["x2"], "coefficient": 5},
        {"inputs": [], "coefficient": -25},
    ],
)
# 4 - (x - 100)^2, whose terms move far more than their sum does.
BUMP = answer(
    "degree",
    boxes([[96, 100, 104]], [0, 1, 0], [1]),
    verdict="not-separable",
    core=[at(0, 0), at(1, 1, 2), at(2, 0)],
    lower_bound=2,
    degree=2,
    terms=[
        {"inputs": ["x1", "x1"], "coefficient": -1},
        {"inputs": ["x1"], "coefficient": 200},
        {"inputs": [], "coefficient": -9996},
    ],
)
TWINS = near(
    "degree",
    boxes([[10, 11]], [0, 1], [1]),
    verdict="not-separable",
    core=[row([10], 0), row([10], 1)],
    lower_bound=3,
    moved=[{"row": 1, "x": [10]}],
)
SEPARABLE_DEGREE = near("degree", LINE, verdict="separable", **unit([1], -5), lower_bound=0)
CORNERS = [{"row": 0, "x": ["4/5"]}, {"row": 1, "x": ["9/10"]}]
# The corners need 0.8w + b <= -0.1 and 0.9w + b >= 0.
LEAST = near(
    "check",
    THIN,
    verdict="separable",
    **unit([6], -5),
    weight_sum=6,
    lower_bound=1,
    proof={"rows": [row(["4/5"], 0), row(["9/10"], 1)], "splits": []},
    moved=CORNERS,
)
DESIGN = near(
    "design",
    THIN,
    verdict="separable",
    feasible=False,
    separator=unit([6], -5),
    conditions=[{"kind": "highest", "weight": 0}],
    clash=[0],
    rows=[{"x": ["4/5"], "y": 0}, {"x": ["9/10"], "y": 1}],
    proof=[{"premises": [0, 1], "multipliers": [1, 1]}],
    moved=CORNERS,
)
MACHINE = answer(
    "multiclass",
    boxes([[0, 10, 20]], [0, 1, 2], [4]),
    verdict="separable",
    classes=["a", "b", "c"],
    units=[unit([0], 0), unit([1], -5), unit([2], -20)],
)
# Both a and b, and b and c, have rows that meet at the very ends of their boxes.
CHAIN = near(
    "multiclass",
    boxes([[10, 12, 30, 32]], [0, 1, 1, 2], [1]),
    verdict="not-separable",
    classes=["a", "b", "c"],
    core=[comparison(0, 0, 1), comparison(1, 1, 0), comparison(2, 1, 2), comparison(3, 2, 1)],
)
RUN = {"rule": "online", "rate": 1, "start": [1, -1], "threshold": None, "errors": [0]}
TRAIN = answer(
    "train",
    LINE,
    verdict="separable",
    outcome="converged",
    updates=0,
    **unit([1], -1),
    run=RUN | {"period": 0, "novikoff": None, "trace": []},
    check={"verdict": "separable", **unit([1], -5)},
)


@forgeries(
    (MARGIN, {CAPS: [4]}, "the unit is wrong within a row's tolerance"),
    (CLOSEST, {"bias": -1}, "the unit has both outputs within a row's tolerance"),
    (
        CLOSEST,
        {"proof.cores.0.multipliers": [-1, 2, 1, -2]},
        "a core of the proof does not balance",
    ),
    (NETWORK, {"layers.0.0.bias": -1}, "a hidden unit has both outputs"),
    (NETWORK, {"proof": MIRRORED | {"mirrors": [{"from": 1, "to": 2}]}}, "a mirror need not keep"),
    (DEGREE, {"terms.3.coefficient": -1}, "the polynomial gets a row wrong"),
    (DEGREE, {CAPS: [1, 1, 0]}, "the core does not balance in an input"),
    (DEGREE, {"within_tolerance": GONE}, "does not balance on a monomial"),
    (BUMP, {CAPS: [2]}, "the polynomial gets a row wrong"),
    (TWINS, {"moved.0.x": [9]}, "a row is moved further than its tolerance"),
    (TWINS, {"moved.0.row": 2}, "a moved row is past the end"),
    (TWINS, {"moved.0.x": []}, "a moved row lacks an input"),
    (LEAST, {"moved.1.row": 2}, "is past the end of the data"),
    (LEAST, {"moved.1.x": [1, 1]}, "lacks an input"),
    (LEAST, {"moved.1.x": ["89/100"]}, "moved further than its tolerance"),
    (SEPARABLE_DEGREE, {"lower_bound": 2, "core": [at(0, 0), at(1, 1)]}, "not balance in an input"),
    (DEGREE, {"lower_bound": 3, "terms": GONE, "degree": GONE}, "not balance on a monomial"),
    (CLOSEST, {"proof.cores.0.multipliers": [1, 1, -1, -1]}, "of the proof does not balance"),
    (TWINS, {"moved.0.row": 0}, "the function has no row"),
    (TWINS, {"within_tolerance": GONE}, "it moves rows, but does not say"),
    (TWINS, {"verdict": "separable", **unit([2], -21)}, "it moves rows, but is separable"),
    (LEAST, {"moved": GONE}, "the function has no row"),
    (LEAST, dict.fromkeys(["weight_sum", "lower_bound", "proof"], GONE), "must come together"),
    (DESIGN, {"moved.1.x": ["8/10"]}, "moved further"),
    (
        DESIGN,
        {"feasible": None, **dict.fromkeys(["clash", "rows", "proof"], GONE)},
        "no proof uses",
    ),
    (MACHINE, {CAPS: [5]}, "another class scores as high"),
    (CHAIN, {"function.columns.0.0": 9}, "a class does not balance in an input"),
    (CHAIN, {"function.columns.0.3": 33}, "a class does not balance in an input"),
    (CHAIN, {"within_tolerance": GONE}, "a class does not balance in an input"),
    (TRAIN, {"check": GONE}, "the weights get a row wrong"),
    (TRAIN, {"function.tolerance": GONE}, "only a run that was stopped has a check"),
)
def test_forgeries(genuine, changes, message):
    assert_rejected(genuine, changes, message)
    forged = changed(genuine, changes)
    if "tolerance" in forged["function"]:
        assert kernel.check(rescaled(genuine))
        with pytest.raises(kernel.CertificateError, match=message):
            kernel.check(rescaled(forged))


@pytest.mark.parametrize(
    "genuine", [CLOSEST, NETWORK, DEGREE, TWINS, LEAST, DESIGN, MACHINE, CHAIN]
)
def test_each_claim_states_the_tolerance(genuine):
    assert all("within the tolerance, by which" in text for _, text in claims(genuine))


def test_a_bound_that_moves_a_row_two_ways_says_that_it_is_about_whole_boxes():
    """Any two different points have degree 1. The bound of 3 takes each row at two places."""
    twice = near(
        "degree",
        boxes([[11, 10]], [1, 0], [2]),
        verdict="not-separable",
        lower_bound=3,
        moved=[{"row": 0, "x": [9]}, {"row": 1, "x": [12]}],
        core=[row([9], 1), row([10], 0, 3), row([11], 1, 3), row([12], 0)],
    )
    (_, bound), _ = claims(twice)
    assert bound.startswith("degree: no fewer than 3")
    assert bound.endswith("a row is right only if it is right for all such values")


def test_a_machine_is_checked_against_each_rows_own_radii():
    relative = {"function.tolerance": {"denominator": 100, "caps": [900], "relative": [24]}}
    assert_rejected(changed(MACHINE, relative), {"function.tolerance.relative": [25]}, "as high")


def test_a_near_core_of_the_output_forbids_only_the_patterns_of_its_rows():
    points, radii = [tuple(x) for x in XOR_ROWS], [(1, 1, 1)] * 4
    built = NetworkClauses(points, [0, 1, 1, 0], 1, True, lambda: None, radii)
    core, before = {"rows": [0, 1, 2, 3], "patterns": [1] * 4}, len(built.clauses)
    built.add_core(core | {"multipliers": [-1, 1, 1, -1]})
    assert built.clauses[before:] == [tuple(-built.fires(0, k) for k in range(4))]
    with pytest.raises(kernel.CertificateError, match="a row on the wrong side"):
        built.add_core(core | {"multipliers": [1, -1, -1, 1]})
    for label in (0, 1):
        alike = NetworkClauses(points, [label] * 4, 1, True, lambda: None, radii)
        with pytest.raises(kernel.CertificateError, match="a row on the wrong side"):
            alike.add_core(core | {"multipliers": [-1, 1, 1, -1]})


def test_only_the_inputs_of_a_near_core_may_move_and_never_its_patterns():
    built = NetworkClauses([(0,), (1,)], [0, 1], 2, True, lambda: None, [(1,), (1,)])
    core = {"rows": [0, 1], "multipliers": [-1, 1]}
    built.add_core(core | {"patterns": [2, 2]})
    assert built.clauses[-1] == (1, -3, 2, -4)  # on some row, unit 0 fires or unit 1 does not
    for patterns in ([0, 1], [0, 2]):
        with pytest.raises(kernel.CertificateError, match="does not balance"):
            built.add_core(core | {"patterns": patterns})


def test_a_unit_of_a_batch_must_clear_the_radii():
    checker = BatchChecker([[0, 10]], 2, False, lambda: None, Radii(1, [2], None))
    for bias in range(-12, 3):
        if -8 <= bias <= -3:
            assert checker.verdicts([0b10], [([1], bias)], [], [0]) == [True]
        else:
            with pytest.raises(kernel.CertificateError):
                checker.verdicts([0b10], [([1], bias)], [], [0])


# Each test of a tolerance, against plain fractions.


def random_boxes(rng, labels):
    """Data of two inputs as the checker holds it, its rows, and their radii."""
    columns = [rng.sample(range(-6, 7), len(labels)) for _ in range(2)]
    scales, caps, relative = (rng.choices(range(low, low + 4), k=2) for low in (1, 0, 0))
    function, denominator = sample(columns, labels, scales)["function"], rng.randint(1, 4)
    function["tolerance"] = {"denominator": denominator, "caps": caps}
    reaches = [[cap] * len(labels) for cap in caps]
    if rng.random() < 0.5:
        function["tolerance"]["relative"] = relative
        reaches = [[min(caps[j], relative[j] * abs(v)) for v in columns[j]] for j in (0, 1)]
    points = [list(map(Fraction, x, scales)) for x in zip(*columns, strict=True)]
    below = [scale * denominator for scale in scales]
    radii = [list(map(Fraction, reach, below)) for reach in zip(*reaches, strict=True)]
    return read_sample(function, 2, no_limit, within_tolerance=True), points, radii


def corners(x, radii):
    return product(*((v - r, v + r) for v, r in zip(x, radii, strict=True)))


def test_a_machine_fits_just_if_it_does_on_every_corner():
    rng, outcomes = random.Random(0), Counter()
    for _ in range(400):
        stored, points, radii = random_boxes(rng, [0, 0])
        units = [(rng.choices(range(-3, 4), k=2), rng.randint(-3, 3)) for _ in range(3)]

        def winner(x, units=units):
            scores = [sum(map(mul, weights, x), bias) for weights, bias in units]
            return scores.index(max(scores)) if scores.count(max(scores)) == 1 else None

        labels = [winner(x) or 0 for x in points]
        each = zip(points, radii, labels, strict=True)
        fits = all(winner(corner) == y for x, r, y in each for corner in corners(x, r))
        assert machine_fits(stored, labels, units) == fits
        outcomes[fits] += 1
    assert min(outcomes[False], outcomes[True]) > 50


def test_a_core_balances_just_if_its_rows_can_move_so_far():
    rng, outcomes, labels = random.Random(0), Counter(), [0, 1, 0]
    for _ in range(400):
        stored, points, radii = random_boxes(rng, labels)
        a, b = rng.choices(range(1, 4), k=2)
        signed = [-a, a + b, -b]
        balances = all(
            abs(sum(map(mul, signed, values))) <= sum(map(mul, map(abs, signed), reaches))
            for values, reaches in zip(
                zip(*points, strict=True), zip(*radii, strict=True), strict=True
            )
        )
        outcomes[balances] += 1
        assert stored.balances([0, 1, 2], signed) == balances
        core = [comparison(k, y, 1 - y, abs(signed[k])) for k, y in enumerate(labels)]
        assert comparisons_balance(stored, core) == balances
        listed = ListedRows(stored, [row(x, y) for x, y in zip(points, labels, strict=True)])
        with nullcontext() if balances else pytest.raises(kernel.CertificateError):
            listed.check_core({"rows": [0, 1, 2], "multipliers": signed}, no_limit)
    assert min(outcomes[False], outcomes[True]) > 10


def test_a_margin_clears_the_radii_just_if_it_is_longer_than_the_caps():
    stored = kernel.stored_function(rescaled(boxes([[1], [1]], [1], [3, 8], [1, 2])))
    assert not clears_radii(stored, 25)
    assert clears_radii(stored, Fraction(2501, 100))


def test_a_row_is_unsure_just_if_taylors_bound_lets_the_polynomial_change_sign():
    rng, outcomes = random.Random(0), Counter()
    for _ in range(300):
        stored, points, radii = random_boxes(rng, labels := rng.choices([0, 1], k=4))
        a, b, c, d = rng.choices(range(-4, 5), k=4)  # a·x² + b·x·y + c·y + d
        terms = [(a, Counter([0, 0])), (b, Counter([0, 1])), (c, Counter([1])), (d, Counter())]
        unsure = []
        for k, ((x, y), (r, s)) in enumerate(zip(points, radii, strict=True)):
            value = a * x * x + b * x * y + c * y + d
            spread = (
                abs(2 * a * x + b * y) * r + abs(b * x + c) * s + abs(a) * r * r + abs(b) * r * s
            )
            sure = value >= spread if labels[k] else value < -spread
            unsure += [] if sure else [k]
            outcomes[sure] += 1
        assert [k for k, _ in unsure_rows(stored, terms)] == unsure
    assert min(outcomes[False], outcomes[True]) > 100


def test_a_proof_over_boxes_says_what_it_assumes_of_the_units():
    cases = [{"row": 0, "cases": [None]}, {"row": 3, "cases": [0]}]
    colouring = {"units": 1, "rows": LISTED, "cores": CLOSEST["proof"]["cores"], "branches": cases}
    joined = NETWORK | {"combine": "and"}
    assert "one unit settles all the values" in claims(joined | {"colouring": colouring})[-1][1]
    assert "one unit settles" not in claims(joined)[-1][1]


def test_clauses_over_boxes_say_that_each_unit_keeps_its_output():
    """One hidden unit would have to fire on just the true rows, which the near core forbids."""
    built = NetworkClauses([tuple(x) for x in XOR_ROWS], [0, 1, 1, 0], 1, False, no_limit)
    forcing = [(-5,), (6,), (5, 2), (5, 3), (-6, -1), (-6, -4)]
    hints = [*map(built.clauses.index, forcing), len(built.clauses) + 1]
    proof = MIRRORED | {"mirrors": [], "cores": CLOSEST["proof"]["cores"]}
    proof["lemmas"] = [{"clause": [], "from": hints}]
    assert "each unit keeps its output" in claims(NETWORK | {"proof": proof})[-1][1]
    assert "each unit keeps its output" not in claims(NETWORK)[-1][1]


def test_stored_rows_keep_their_values_beside_a_row_moved_by_a_fraction():
    moved = {"moved": [{"row": 1, "x": [Fraction(19, 2)]}]}
    rows = with_moved_rows(read_sample(LINE["function"], 1, no_limit, True), moved)
    assert list(map(rows.row, range(3))) == [(0,), (10,), (Fraction(19, 2),)]


def test_the_boxes_of_a_machine_may_not_touch_a_tie():
    opposite = MACHINE | boxes([[-3, 4]], [0, 1], [2]) | {"classes": ["a", "b"]}
    opposite["units"] = [unit([-1], 0), unit([1], 0)]
    assert_rejected(opposite, {CAPS: [3]}, "another class scores as high")


def test_excess_passes_along_the_heaviest_comparisons_of_each_group_of_classes():
    weights = {(0, 1): 1, (0, 2): 5, (1, 2): 3, (3, 4): 1}
    tree = heaviest_tree({frozenset(pair): w for pair, w in weights.items()}, no_limit)
    assert tree == [(2, 0), (1, 2), (4, 3)]
