from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import datasets

import linsep
from linsep.solve.data import decide
from linsep.solve.data.hints import Hint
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


@pytest.mark.parametrize("weights", [None, np.array([1.0, -1, 1, -1, 0])])
@pytest.mark.parametrize(("positive", "separable"), [(0, True), (2, False)])
def test_a_wrong_hint_costs_no_answer(monkeypatch, weights, positive, separable):
    hint = Hint("highs", weights, np.arange(3) if weights is None else None)
    monkeypatch.setattr(decide, "propose", lambda rows: hint)
    x, y = datasets.load_iris(return_X_y=True)
    result = linsep.check(x, y, positive=positive)
    assert (result.separable, result.decided_by) == (separable, "simplex")
    assert_certified(result, exactly(x, y == positive))


def test_weights_have_few_digits():
    x, y = datasets.load_iris(return_X_y=True)
    assert max(map(abs, linsep.check(x, y, positive=0).weights)) < 10
