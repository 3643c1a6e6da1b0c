"""Deciding data whose rows are boxes."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from hypothesis import given, strategies as st

import linsep
from linsep.model.answers import GE, Unit
from linsep.model.functions import Sample, Tolerance
from linsep.solve.data import decide
from linsep.solve.data.decide import by_simplex, in_fixed_point
from linsep.solve.data.matrix import ScaledRows

ROWS = st.lists(st.tuples(st.integers(-9, 9), st.integers(-9, 9)), min_size=2, max_size=6)


@given(ROWS, st.data(), st.sampled_from(["auto", "z3"]))
def test_the_verdict_is_that_on_all_corners(rows, data, solver):
    rows = [(10, 10), *rows]
    labels = (0, 1, *(data.draw(st.integers(0, 1)) for _ in rows[2:]))
    caps = data.draw(st.tuples(st.integers(0, 9), st.integers(1, 9)))
    relative = data.draw(st.none() | st.just((1, 1)))
    exact = Sample(("a", "b"), tuple(zip(*rows, strict=True)), (1, 1), labels)
    boxes = replace(exact, tolerance=Tolerance(4, caps, relative))
    corners, their_labels = [], []
    for x, y in zip(rows, labels, strict=True):
        radii = [min(abs(v), cap) if relative else cap for v, cap in zip(x, caps, strict=True)]
        corners += product(*((4 * v - r, 4 * v + r) for v, r in zip(x, radii, strict=True)))
        their_labels += [y] * 4
    expected = linsep.check(corners, their_labels).separable
    found = linsep.check(boxes, solver=solver)
    assert found.separable == expected
    assert isinstance(by_simplex(ScaledRows(boxes), GE), Unit) == expected
    again = in_fixed_point(ScaledRows(boxes), GE)
    assert again is not None
    assert isinstance(again, Unit) == expected
    if not expected and linsep.check(exact).separable:
        assert found.within_tolerance


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_rows_that_almost_touch_need_no_exact_simplex(dtype, monkeypatch):
    monkeypatch.setattr(decide, "by_simplex", None)
    seen = set()
    for seed in range(12):
        rng = np.random.default_rng(seed)
        X = rng.normal(size=(50, 24)).astype(dtype).astype(float)
        X[:, ::2] *= 10.0 ** rng.choice([-9, 0, 9], (50, 12))
        y = X[:, 1] > X[:, 3]
        X[:3], y[:3] = X[3:6] + 1e-9 * rng.normal(size=(3, 24)), ~y[3:6]
        X[:, 5] = X[:, 5].round(1) + 1e9
        seen.add(linsep.check(X, y).decided_by)
    assert "active-set" in seen


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_a_core_is_as_short_as_the_true_rank_allows(dtype):
    rng = np.random.default_rng(0)
    X = (rng.normal(size=(80, 4)) @ rng.normal(size=(4, 120))).astype(dtype)
    found = linsep.check(X, rng.integers(2, size=80))
    assert (found.verdict, found.within_tolerance, len(found.core)) == ("not-separable", True, 6)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_wide_data_gets_a_core_with_short_multipliers(dtype, monkeypatch):
    monkeypatch.setattr(decide, "_EXACT_DENSE", 50)
    rng = np.random.default_rng(0)
    X = np.hstack([rng.normal(size=(300, 90)), np.eye(3)[rng.integers(3, size=300)]]).astype(dtype)
    found = linsep.check(X, rng.integers(2, size=300))
    assert (found.within_tolerance, found.decided_by) == (True, "newton")
    assert max(row.multiplier for row in found.core) < 10**18
    assert linsep.check(X, X[:, 0] > X[:, 1]).separable


def test_classes_that_plainly_overlap_keep_an_exact_core():
    rng = np.random.default_rng(0)
    found = linsep.check(rng.normal(size=(200, 20)).astype(np.float32), rng.integers(2, size=200))
    assert (found.within_tolerance, len(found.core)) == (False, 22)
