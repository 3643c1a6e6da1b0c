"""Passing over rows in floating point changes no step of a run."""

from fractions import Fraction
from operator import mul

import numpy as np
import pytest

import linsep
from linsep.questions.train.search import ScreenedRows


def tied(rng):
    return rng.integers(-2, 3, (150, 3))


def computed(rng):
    return rng.normal(size=(150, 3))


def offset(rng):
    """Scores cancel in more digits than a float has."""
    return np.c_[tied(rng), [2**61] * 150, 2**61 + rng.integers(0, 2, 150)]


def vast(rng):
    return computed(rng) * [1e170, 1, 1e-170]


@pytest.mark.parametrize("points", [tied, computed, offset, vast])
@pytest.mark.parametrize("rule", ["online", "batch", "sign"])
@pytest.mark.parametrize("convention", ["ge", "gt"])
def test_a_run_is_that_of_its_trace(points, rule, convention):
    x = points(np.random.default_rng(0))
    y = x[:, 0] > 1
    options = {"rule": rule, "convention": convention, "epochs": 2, "rate": "1/3"}
    # A trace visits every row.
    quick, traced = linsep.train(x, y, **options), linsep.train(x, y, trace=True, **options)
    assert quick.run.errors == traced.run.errors
    assert (quick.weights, quick.bias) == (traced.weights, traced.bias)


@pytest.mark.parametrize("points", [tied, computed, offset, vast])
def test_no_wrong_row_is_passed_over_and_the_extremes_are_exact(points):
    rng = np.random.default_rng(1)
    sample = linsep.check(points(rng), rng.random(150) < 0.5).function
    rows, exact = ScreenedRows(sample), [(*sample.row(k), 1) for k in range(150)]
    weights = [*[1, 0, 0, 1, -1][: len(sample.inputs)], 0]
    signed = [
        sum(map(mul, weights, x)) * (2 * y - 1) for x, y in zip(exact, sample.labels, strict=True)
    ]
    assert {k for k in range(150) if signed[k] <= 0} <= set(rows.doubtful(weights, 0, 150))
    assert Fraction(rows.longest_square(), rows.one**2) == max(sum(map(mul, x, x)) for x in exact)
    least = [min(s for s, y in zip(signed, sample.labels, strict=True) if y == c) for c in (0, 1)]
    assert [Fraction(score, rows.one) for score in rows.least_scores(weights)] == least


@pytest.mark.parametrize("points", [tied, computed, offset, vast])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"rule": "sign", "rate": "2/7"},
        {"threshold": "1/3", "convention": "gt"},
        {"start": "random"},
        {"threshold": 10**400},
        {"bias": False, "convention": "strict"},
    ],
)
@pytest.mark.parametrize("false", [0, -1])
def test_stretches_in_floats_leave_the_run_as_it_is(points, options, false, monkeypatch):
    monkeypatch.setattr("linsep.questions.train.search._STRETCH", 20)
    rng = np.random.default_rng(2)
    x = points(rng)
    y = np.where((x[:, 0] > 0) ^ (rng.random(150) < 0.2), 1, false)
    quick, traced = (linsep.train(x, y, epochs=3, trace=t, **options) for t in (False, True))
    assert quick.run.errors == traced.run.errors
    assert (quick.weights, quick.bias) == (traced.weights, traced.bias)
