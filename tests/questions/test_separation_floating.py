"""The floating-point side of `separation`, on tall data and on categories with many levels."""

import logging
import re

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import linsep
from linsep.questions.separation.certificate import regression_of
from linsep.questions.separation.cone import SignedRows
from linsep.questions.separation.floating import FloatRows, Gram

FAMILIES = ["binomial", "multinomial", "ordinal", "cox"]


def separated(family, height, width, seed=0):
    """Outcomes with no noise. Half the columns have no effect."""
    random = np.random.default_rng(seed)
    x = random.normal(size=(height, width))
    scores = x[:, ::2] @ random.normal(size=(len(x.T[::2]), 3))
    if family == "cox":
        events = (random.random(height) < 0.7).astype(int)
        return x, events, {"family": family, "time": scores[:, 0].argsort().argsort()}
    cuts = [-0.5, 0.5] if family == "ordinal" else [0]
    y = scores.argmax(axis=1) if family == "multinomial" else np.digitize(scores[:, 0], cuts)
    return x, y, {"family": family}


def without_floats(monkeypatch):
    monkeypatch.setattr("linsep.questions.separation.cone._WORTH_FLOATS", float("inf"))


@pytest.mark.parametrize("family", FAMILIES)
def test_float_rows_and_margins_are_those_of_the_checker(family):
    x, y, keywords = separated(family, 70, 4)
    x[:, 1] = np.eye(70)[3] * -2
    found = linsep.separation(x, y, **keywords)
    model = regression_of(found.function, found.model)
    columns, everything = range(1, len(model.names)), range(model.height)
    floats, exact = FloatRows(model, columns), SignedRows(model, columns).signed(everything)
    expected = np.array([[row.get(c, 0) / floats.sizes[c - 1] for c in columns] for row in exact])
    assert abs(floats.at(np.array(everything)) - expected).max() < floats.error
    weights, _ = floats.weights({c: (-1) ** c * 2**70 // floats.sizes[c - 1] for c in columns})
    assert abs(floats.margins(weights) - expected @ weights).max() < floats.error


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("kind", ["complete", "quasi-complete", "overlap"])
def test_floats_change_no_answer(family, kind, monkeypatch):
    x, y, keywords = separated(family, 3000, 8)
    if kind == "quasi-complete":
        x[:300] = 0
    if kind == "overlap":
        x[:3] *= -1
    found = linsep.separation(x, y, **keywords)
    without_floats(monkeypatch)
    exact = linsep.separation(x, y, **keywords)
    assert (found.rows, found.coefficients) == (exact.rows, exact.coefficients)
    assert found.kind == exact.kind
    assert (found.kind == "complete") == (kind == "complete")


@pytest.mark.parametrize("has_floats", [True, False])
def test_the_thin_margins_of_survival_times_are_no_sign_of_noise(has_floats, monkeypatch, caplog):
    if not has_floats:
        without_floats(monkeypatch)
    x, y, keywords = separated("cox", 60_000, 16)
    with caplog.at_level(logging.INFO, "linsep"):
        assert linsep.separation(x, y, **keywords).kind == "complete"
    assert "noise" not in caplog.text


def test_a_direction_on_repeated_rows_has_few_digits():
    x = np.random.default_rng(0).integers(2, size=(7000, 6))
    found = linsep.separation(x, x @ [3, 2, 2, 1, 1, 1] > 4)
    assert found.kind == "complete"
    assert max(map(abs, found.direction.values())) < 100


def test_many_levels_balance_in_a_step_or_two(caplog):
    random = np.random.default_rng(0)
    x, group = random.normal(size=(3000, 3)), random.integers(150, size=3000)
    y = (x.sum(axis=1) + random.logistic(size=3000) > 0) | (group == 7)
    frame = pd.DataFrame(x, columns=list("abc")).assign(group=pd.Categorical(group))
    with caplog.at_level(logging.INFO, "linsep"):
        assert linsep.separation(frame, y).rows == tuple(np.flatnonzero(group == 7))
    assert re.search("after [12] step", caplog.text)


def test_coefficients_that_run_either_way_share_their_directions():
    x, y, _ = separated("binomial", 400, 2)
    group = pd.Categorical(np.arange(400) % 80)
    found = linsep.separation(pd.DataFrame(x, columns=list("ab")).assign(group=group), y)
    assert list(found.coefficients.values()).count("either") > 70
    assert len(found.found.other_directions) < 25


@pytest.mark.parametrize("store", [np.array, sparse.csr_array])
def test_eliminating_the_levels_solves_the_same_system(store):
    random = np.random.default_rng(0)
    levels = np.eye(12)[random.integers(12, size=60)], np.eye(3)[random.integers(3, size=60)]
    rows = np.hstack([random.normal(size=(60, 2)), *levels]) * random.normal(size=(60, 1))
    active, right, gram = random.random(60) < 0.8, random.normal(size=17), Gram(store(rows))
    matrix = rows[active].T @ rows[active]
    assert gram.size == (17 if store is np.array else 5)
    assert gram.solve(active, 0.1, right) == pytest.approx(
        np.linalg.solve(matrix + 0.1 * np.eye(17), right)
    )
    for added in (1e-6, -1e-6, -100):  # the two categories make the matrix singular
        assert gram.is_definite(active, np.full(17, added)) == (added > 0)
