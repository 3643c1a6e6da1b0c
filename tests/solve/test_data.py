from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, strategies as st
from scipy import sparse
from sklearn import datasets

import linsep
from linsep.solve.data import decide
from linsep.solve.data.matrix import Proposal
from tests.support import assert_certified


def exactly(x, y):
    return [
        (tuple(Fraction(str(v)) for v in row), int(label)) for row, label in zip(x, y, strict=True)
    ]


def test_the_68_tasks_that_ship_with_scikit_learn():
    inseparable, count = set(), 0
    for name in ("iris", "wine", "breast_cancer", "digits"):
        x, y = getattr(datasets, f"load_{name}")(return_X_y=True)
        classes = sorted(set(y.tolist()))
        tasks = [*combinations(classes, 2), *((c, None) for c in classes if len(classes) > 2)]
        for first, second in tasks:
            kept = np.isin(y, classes if second is None else [first, second])
            count += 1
            if not linsep.check(x[kept], y[kept], positive=first).separable:
                inseparable.add((name, first, second))
    assert count == 68
    rest = {("iris", 1, None), ("iris", 2, None), ("digits", 8, None), ("digits", 9, None)}
    assert inseparable == rest | {("iris", 1, 2)}


@pytest.mark.parametrize("convention", ["ge", "gt"])
@pytest.mark.parametrize(
    ("x", "y", "rows"),
    [
        ([[0], [1e-9]], [0, 1], 0),
        ([[1700000000], [1700000001]], [0, 1], 0),
        ([[0.1, 0.3], [0.2, 0.6], [0.3, 0.9]], [1, 0, 1], 3),
        ([[0.5, 2], [3, 4], [0.5, 2]], [1, 1, 0], 2),
        ([[0, 0], [1e-300, 1], [1e300, 2], [0, 1]], [0, 1, 1, 0], 0),
        ([[0, 0], [10**40, 10**40], [5 * 10**39, 5 * 10**39 + 1]], [1, 1, 0], 0),
    ],
)
def test_exactness(x, y, rows, convention):
    result = linsep.check(x, y, convention=convention)
    assert_certified(result, exactly(x, y))
    assert len(result.core or ()) == rows


def test_a_float_means_its_shortest_decimal_in_its_own_type():
    x = np.array([[0.1, 0.3], [0.2, 0.6], [0.3, 0.9]], dtype=np.float32)
    assert not linsep.check(x, [1, 0, 1]).separable


points = st.integers(1, 4).flatmap(
    lambda n: st.lists(
        st.tuples(st.tuples(*[st.decimals(-3, 3, places=1)] * n), st.integers(0, 1)),
        min_size=1,
        max_size=10,
    )
)


@given(points, st.sampled_from(["ge", "gt"]))
def test_data_agrees_with_z3_on_all_rows(rows, convention):
    x, y = zip(*rows, strict=True)
    fast, plain = (linsep.check(x, y, convention=convention, solver=s) for s in ("auto", "z3"))
    assert fast.verdict == plain.verdict
    assert_certified(fast, exactly(x, y))
    assert_certified(plain, exactly(x, y))


def test_computed_floats_mean_their_binary_values():
    x = np.array([[0, 0], [1, 1001 / 1024], [2, 2002 / 1024]], dtype=np.float32)
    for dtype in np.float32, np.float64:
        assert not linsep.check(x.astype(dtype), [0, 1, 0]).separable


@pytest.mark.parametrize("weights", [None, np.array([1.0, -1, 1, -1, 0])])
@pytest.mark.parametrize(("positive", "separable"), [(0, True), (2, False)])
def test_a_wrong_hint_costs_no_answer(monkeypatch, weights, positive, separable):
    hint = Proposal("highs", weights, np.arange(3) if weights is None else None)
    for proposer in "propose", "propose_past_outliers":
        monkeypatch.setattr(decide, proposer, lambda rows: hint)
    x, y = datasets.load_iris(return_X_y=True)
    result = linsep.check(x, y, positive=positive)
    assert (result.separable, result.decided_by) == (separable, "active-set")
    assert_certified(result, exactly(x, y == positive))


def test_weights_have_few_digits():
    x, y = datasets.load_iris(return_X_y=True)
    assert max(map(abs, linsep.check(x, y, positive=0).weights)) < 10


@pytest.mark.parametrize("convention", ["ge", "gt"])
def test_weights_hold_in_floating_point(convention):
    rng = np.random.default_rng(0)
    for _ in range(150):
        x = rng.normal(size=(12, rng.integers(1, 5))).round(1)
        y = x @ rng.normal(size=x.shape[1]) > rng.normal()
        result = linsep.check(x, y, convention=convention)
        for dtype in np.float32, np.float64:
            scores = x.astype(dtype) @ np.array(result.weights, dtype) + dtype(result.bias)
            assert np.sign(scores).tolist() == np.where(y, 1, -1).tolist()


@pytest.mark.parametrize("start", [0, 1_700_000_000, 2**58])
def test_neighbouring_integers_are_both_off_the_boundary(start):
    x = np.array([[start + 7], [start + 8]])
    result = linsep.check(x, [0, 1])
    assert (x @ np.array(result.weights, np.int64) + result.bias).tolist() == [-1, 1]


@pytest.mark.parametrize("width", [4, 30, 90])
@pytest.mark.parametrize("flips", [0, 0.2])
def test_the_order_of_the_rows_makes_no_difference(width, flips):
    rng = np.random.default_rng(width)
    x = rng.normal(size=(6 * width, width))
    y = (x[:, 0] > 0) ^ (rng.random(len(x)) < flips)
    first, second = linsep.check(x, y), linsep.check(x[::-1], y[::-1])
    assert (first.verdict, first.weights) == (second.verdict, second.weights)
    assert {row[:3] for row in first.core or ()} == {row[:3] for row in second.core or ()}


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
def test_an_empty_column_gets_no_weight(form):
    x = np.array([[0, 2**64 - 1, 0], [0, 2**64 - 2, 0]], dtype=np.uint64)
    assert linsep.check(form(x), [0, 1]).weights == (0, -2, 0)


def test_rows_that_differ_only_in_the_sign_of_zero_are_duplicates():
    result = linsep.check(np.array([[-0.0], [0.0], [1 / 3], [1e-5 / 7]]), [0, 1, 0, 1])
    assert (result.decided_by, len(result.core)) == ("duplicate", 2)
