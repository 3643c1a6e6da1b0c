import random
from itertools import product
from operator import mul

import pytest
from hypothesis import given, strategies as st

from linsep.kernel.batch import BatchChecker, UnbiasedBatchChecker, cube_columns
from linsep.kernel.sample import Radii
from linsep.kernel.values import CertificateError, no_limit

AND, XOR = 0b1000, 0b0110
XOR_CORE = ((0, 0, 1), (1, 1, 1), (2, 1, 1), (3, 0, 1))
GENUINE = {"labellings": [AND, XOR], "units": [([1, 1], -2)], "cores": [XOR_CORE], "cited": [0, 1]}


def square(strict=False, tick=no_limit):
    return BatchChecker(cube_columns(2), 4, strict, tick)


def test_a_genuine_batch_is_accepted():
    assert square().verdicts(**GENUINE) == [True, False]
    assert square(strict=True).verdicts(**GENUINE | {"units": [([1, 1], -1)]}) == [True, False]


def test_a_function_of_no_inputs_is_its_bias():
    checker = BatchChecker([], 1, False, no_limit)
    assert checker.verdicts([0, 1], [([], -1), ([], 0)], [], [0, 1]) == [True, True]


def test_one_core_serves_every_labelling_that_agrees_with_it():
    checker = BatchChecker(cube_columns(3), 8, False, no_limit)
    labellings = [rest << 4 | XOR for rest in range(16)]
    assert checker.verdicts(labellings, [], [XOR_CORE], [0] * 16) == [False] * 16


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"cited": [0]}, "cites no certificate"),
        ({"cited": [0, 2]}, "certificate that is not there"),
        ({"cited": [0, -1]}, "certificate that is not there"),
        ({"cited": [1, 1]}, "disagrees with the certificate"),
        ({"cited": [0, 0]}, "disagrees with the certificate"),
        ({"labellings": [AND | 1, XOR]}, "disagrees with the certificate"),
        ({"labellings": [AND | 16, XOR]}, "disagrees with the certificate"),
        ({"labellings": [AND, XOR | 8]}, "disagrees with the certificate"),
        ({"units": [([1, 1], -1)]}, "disagrees with the certificate"),
        ({"units": [([1, 1, 5], -2)]}, "weight for each input"),
        ({"units": [([1, 1.0], -2)]}, "not an integer"),
        ({"units": [([1, 1], -1.5)]}, "not an integer"),
        ({"units": [([1], -2)]}, "weight for each input"),
        ({"cited": [0, 1, 1]}, "cites no certificate"),
        ({"cores": [((0.0, 0, 1), *XOR_CORE[1:])]}, "row that is not there"),
        ({"cores": [XOR_CORE[:1]]}, "does not balance in count"),
        ({"cores": [()]}, "core is empty"),
        ({"cores": [((4, 0, 1), *XOR_CORE[1:])]}, "row that is not there"),
        ({"cores": [((-4, 0, 1), *XOR_CORE[1:])]}, "row that is not there"),
        ({"cores": [((1, 0, 1), (1, 1, 1))]}, "row twice"),
        ({"cores": [((1, 1, 0),)]}, "multiplier is not positive"),
        ({"cores": [tuple((k, y, -1) for k, y, _ in XOR_CORE)]}, "multiplier is not positive"),
        ({"cores": [tuple((k, y, 0.1) for k, y, _ in XOR_CORE)]}, "multiplier is not positive"),
        ({"cores": [XOR_CORE[1:]]}, "does not balance in count"),
        ({"cores": [XOR_CORE[:2]]}, "does not balance in an input"),
        ({"cores": [(XOR_CORE[0], XOR_CORE[2])]}, "does not balance in an input"),
    ],
)
def test_a_forgery_is_rejected(changes, message):
    with pytest.raises(CertificateError, match=message):
        square().verdicts(**GENUINE | changes)


@pytest.mark.parametrize(
    ("columns", "height", "message"),
    [
        ([[0, 1], [0]], 2, "value for each row"),
        ([[0, 0.1]], 2, "a value that is no integer"),  # which would balance by rounding
        ([[0, 1, 2]], 2, "value for each row"),
        ([[]], 0, "there are no rows"),
    ],
)
def test_points_that_are_not_whole_are_rejected(columns, height, message):
    with pytest.raises(CertificateError, match=message):
        BatchChecker(columns, height, False, no_limit)


GE, GT, STRICT = (False,), (True,), (False, True)
OPPOSITE = ((0, 1, 1), (2, 1, 1))  # both true


def on_a_line(readings):
    return UnbiasedBatchChecker([[-1, 0, 1]], 3, readings, no_limit)


def test_with_no_bias_the_convention_decides():
    assert on_a_line(GE).verdicts([0b110], [([1], 0)], [], [0]) == [True]
    assert on_a_line(GT).verdicts([0b100, 0b101], [([1], 0)], [OPPOSITE], [0, 1]) == [True, False]
    assert on_a_line(STRICT).verdicts([0b100], [], [((1, 0, 1),)], [0]) == [False]


@pytest.mark.parametrize(
    ("readings", "labelling", "units", "cores", "message"),
    [
        (GE, 0b110, [([1], -1)], [], "has a bias"),
        (GE, 0b111, [([1], 1)], [], "has a bias"),
        (STRICT, 0b110, [([1], 0)], [], "row on its boundary"),
        (GE, 0b111, [], [OPPOSITE], "may score 0"),
        (GT, 0b000, [], [((1, 0, 1),)], "may score 0"),
        (GT, 0b100, [], [((2, 1, 1),)], "does not balance in an input"),
    ],
)
def test_a_forgery_with_no_bias_is_rejected(readings, labelling, units, cores, message):
    with pytest.raises(CertificateError, match=message):
        on_a_line(readings).verdicts([labelling], units, cores, [0])


@pytest.mark.parametrize("readings", [GE, GT, STRICT])
def test_a_core_with_no_bias_is_accepted_just_if_it_balances_and_no_unit_fits(readings):
    checker = UnbiasedBatchChecker([values := [-2, -1, 0, 1, 2]], 5, readings, no_limit)
    for signed in product(range(-1, 3), repeat=5):
        core = tuple((k, int(m > 0), abs(m)) for k, m in enumerate(signed) if m)
        fits = any(
            all((w * values[k] >= strict) == y for k, y, _ in core for strict in readings)
            for w in (-1, 0, 1)
        )
        if fits or sum(map(mul, signed, values)):
            with pytest.raises(CertificateError):
                checker.by_core(core)
        else:
            assert not checker.by_core(core).separable


@pytest.mark.parametrize("readings", [GE, GT, STRICT])
def test_a_unit_with_no_bias_must_keep_its_outputs_over_each_box(readings):
    """A score's reach is rounded up, so it is exact only where that is whole."""
    rng = random.Random(0)
    for _ in range(500):
        rows = [[rng.randint(-5, 5) * rng.choice([1, 1, 25]) for _ in range(2)] for _ in range(3)]
        weights, caps = rng.choices(range(-3, 4), k=2), rng.choices([0, 0, 1, 2, 4, 120], k=2)
        columns, radii = list(zip(*rows, strict=True)), Radii(2, caps, None)
        checker = UnbiasedBatchChecker(columns, 3, readings, no_limit, radii)
        reach = (sum(map(mul, map(abs, weights), caps)) + 1) // 2
        scores = [sum(map(mul, weights, row)) for row in rows]
        outputs = [
            {s + d >= strict for d in (-reach, reach) for strict in readings} for s in scores
        ]
        if {False, True} in outputs:
            with pytest.raises(CertificateError, match=r"both outputs|on its boundary"):
                checker.by_unit(weights, 0)
        else:
            assert checker.by_unit(weights, 0).true == sum(y << k for k, (y,) in enumerate(outputs))


def test_a_lane_holds_any_bias_and_a_column_with_no_weight():
    checker = BatchChecker([[0, 1], [0, -70_000]], 2, False, no_limit)
    assert checker.by_unit([1, 0], -1).true == 0b10
    assert [checker.by_unit([0, 200], -(2**bits)).true for bits in range(40)] == [0] * 40
    assert [square().by_unit([100, 100], -bias).true for bias in range(201, 400)] == [0] * 199


EDGES = [sign * (2**bits + step) for sign in (1, -1) for bits in (7, 8, 15) for step in (-1, 0)]
VALUES = st.integers(-2, 2) | st.sampled_from(EDGES) | st.integers(-(2**80), 2**80)


@given(st.lists(st.tuples(VALUES, VALUES), min_size=1), st.tuples(VALUES, VALUES), VALUES)
def test_lanes_agree_with_naive_arithmetic(rows, weights, bias):
    scores = [sum(map(mul, weights, row), bias) for row in rows]
    for strict in (False, True):
        checker = BatchChecker(list(zip(*rows, strict=True)), len(rows), strict, no_limit)
        fired = sum(1 << k for k, score in enumerate(scores) if score >= strict)
        assert checker.by_unit(weights, bias).true == fired


@pytest.mark.parametrize("kept", ["units", "cores"])
def test_the_caller_can_stop_it(kept):
    def stop():
        raise TimeoutError

    with pytest.raises(TimeoutError):
        square(tick=stop).verdicts([], **{"units": [], "cores": [], kept: GENUINE[kept]}, cited=[])
