"""Units that are right on whole boxes, and cores that balance within them."""

from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given, strategies as st

from linsep import kernel
from linsep.kernel.sample import EITHER
from tests.kernel.forging import (
    GONE,
    assert_rejected,
    at,
    changed,
    claims,
    forgeries,
    packed,
    refuted,
    row,
    sample,
    separable,
    sparse,
)


def within(keys, denominator, caps, relative=None):
    tolerance = {"denominator": denominator, "caps": caps}
    return changed(
        keys, {"function.tolerance": tolerance | ({"relative": relative} if relative else {})}
    )


# 10 ± 1 is false and 14 ± 1 is true.
APART = separable(within(sample([[10, 14]], [0, 1]), 2, [2]), [1], -12)
# The true row is 1 off the midpoint of the false ones, which radii of ½ make up for.
COLUMNS, LABELS = [[0, 10, 20], [10, 21, 30]], [0, 1, 0]
BY_PLACE = [at(0, 0), at(1, 1, 2), at(2, 0)]
SPELLED = [row([0, 1], 0), row([10, "2.1"], 1, 2), row([20, 3], 0)]
NEAR = [
    refuted(within(stored(COLUMNS, LABELS, [1, 10]), 82, [0, cap], relative), core)
    | {"within_tolerance": True}
    for stored in (sample, sparse)
    for core in (BY_PLACE, SPELLED)
    for cap, relative in ((41, None), (60, [0, 2]))
]
SECOND_ONLY = changed(
    NEAR[0], {"function.tolerance.positions": [1], "function.tolerance.caps": [41]}
)


@forgeries(
    (APART, {"bias": -11}, "the weights get a row wrong"),
    (APART, {"bias": -13, "convention": "gt"}, "the weights get a row wrong"),
    (APART, {"function.tolerance.caps": [2, 2]}, "a value for each input"),
    (APART, {"function.tolerance.relative": []}, "a value for each input"),
    (APART, {"function.tolerance.caps": [-2]}, "a tolerance is negative"),
    (APART, {"function.tolerance.positions": [1]}, "a tolerance is for no input"),
    (APART, {"function.tolerance.positions": [-1]}, "a tolerance is for no input"),
    (APART, {"function.tolerance.positions": []}, "a value for each input"),
    (APART, {"function.tolerance.positions": [0], "bias": -11}, "the weights get a row wrong"),
    (
        APART,
        {"function.tolerance.caps": {"width": 1, "signed": True, "data": "/w=="}},
        "a tolerance is negative",
    ),
    (APART, {"function.tolerance.relative": [-1]}, "a tolerance is negative"),
    (APART, {"function.tolerance.denominator": 0}, "not positive"),
    (NEAR[0], {"function.tolerance.caps.0": -1}, "tolerance is negative"),
    (SECOND_ONLY, {"function.tolerance.positions": [0]}, "does not balance in an input"),
    (NEAR[0], {"function.tolerance": GONE}, "a tolerance that the function lacks"),
    (NEAR[0], {"core.0.multiplier": 2}, "does not balance in count"),
    (
        separable(within(sample([[10, 14], [0, 0]], [0, 1]), 2, [2, 0]), [1, 0], -12),
        {"function.tolerance.caps.1": 1},
        "a column of zeros",
    ),
)
def test_forgeries(genuine, changes, message):
    assert_rejected(genuine, changes, message)


@pytest.mark.parametrize("genuine", NEAR)
def test_a_core_may_use_the_radii_that_it_states_and_no_more(genuine):
    for changes in (
        {"within_tolerance": GONE},
        {"within_tolerance": False},
        {"function.tolerance.denominator": 83},
        {"function.tolerance.caps.1": lambda cap: cap - 1},
    ):
        assert_rejected(genuine, changes, "does not balance in an input")


def test_a_box_may_touch_the_boundary_on_the_side_of_the_convention():
    assert kernel.check(changed(APART, {"bias": -13}))
    assert kernel.check(changed(APART, {"bias": -11, "convention": "gt"}))


def test_claims_say_how_wide_the_tolerance_is():
    assert "for all values within the tolerance" in claims(APART)[0][1]
    assert "at most about 0.0714 of its column's largest magnitude" in claims(APART)[0][1]
    assert "at most about 0.0244 of its size" in claims(NEAR[1])[0][1]


def test_a_claim_gives_the_widest_share_of_any_column():
    data = within(sample([[10, 20], [-100, 1]], [0, 1]), 1, [1, 50])
    assert "at most about 0.5 of its column's" in claims(separable(data, [1, 0], -15))[0][1]


def test_a_claim_does_not_promise_a_share_that_the_caps_take_away():
    capped = separable(within(sample([[100, 101]], [0, 1]), 2, [0], [1]), [1], -101)
    assert "off by its stored radius, at most about 0.5 of its size" in claims(capped)[0][1]


def test_a_rounded_share_is_not_given_as_exact():
    """The two rows meet only if each moves by 0.1004 of the larger."""
    data = within(sample([[10_000, 7992]], [0, 1]), 1, [1004])
    touching = refuted(data, [at(0, 0), at(1, 1)], within_tolerance=True)
    assert "at most about 0.1 of" in claims(touching)[0][1]


SMALL = st.integers(-4, 4)
PAIRS = st.tuples(SMALL, SMALL)
SIZES = st.lists(st.integers(0, 5), min_size=2, max_size=2)


@given(st.lists(PAIRS, min_size=1, max_size=5), PAIRS, SMALL, SIZES, st.none() | SIZES, st.data())
def test_an_output_is_that_of_every_corner(rows, weights, bias, caps, relative, data):
    columns, labels = [list(column) for column in zip(*rows, strict=True)], [0] * len(rows)
    forms = [sample(columns, labels), sparse(columns, labels)]
    forms.append(sample([packed(column, width=3) for column in columns], labels))
    stored = within(data.draw(st.sampled_from(forms)), 3, caps, relative)
    strict = data.draw(st.booleans())
    expected = []
    for x in rows:
        radii = [min(relative[j] * abs(x[j]), caps[j]) if relative else caps[j] for j in (0, 1)]
        sides = [(v - Fraction(r, 3), v + Fraction(r, 3)) for v, r in zip(x, radii, strict=True)]
        scores = [weights[0] * a + weights[1] * b + bias for a, b in product(*sides)]
        outputs = {int(score > 0 if strict else score >= 0) for score in scores}
        expected.append(outputs.pop() if len(outputs) == 1 else EITHER)
    assert list(kernel.stored_function(stored).outputs((weights, bias), strict)) == expected
