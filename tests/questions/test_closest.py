import json
from itertools import combinations, product

import numpy as np
import pytest
from scipy import sparse
from sklearn import datasets

import linsep
from linsep.questions.closest import search
from linsep.solve.data.fewest_errors import good_unit
from tests.support import all_rows, labelled, output, refuse_to_check


def assert_closed(result, errors):
    assert (result.errors, result.lower_bound, result.assurance) == (errors, errors, "checked")
    assert "Z3's word" not in str(result)


@pytest.mark.parametrize("convention", ["ge", "gt"])
def test_tables_against_brute_force(convention):
    units = np.array(list(product(*[range(-3, 4)] * 4, range(-8, 9))))
    columns = np.unique(units[:, :-1] @ np.array(all_rows(4)).T + units[:, -1:] >= 0, axis=0)
    for column in np.random.default_rng(0).integers(0, 2, (40, 16)):
        result = linsep.closest(column, convention=convention)
        assert_closed(result, (columns != column).sum(axis=1).min())
        rows = labelled(column.tolist())
        wrong = [x for x, y in rows if output(result.weights, result.bias, x, convention) != y]
        assert [row.x for row in result.wrong] == wrong


def fewest_in_the_plane(x, y):
    """Some best line is next to one through two points, turned a little about a point on it."""
    points = np.unique(x, axis=0)
    fewest = min(y.sum(), len(y) - y.sum())
    for a, b in combinations(points, 2):
        across, along = (x - a) @ [b[1] - a[1], a[0] - b[0]], (x - a) @ (b - a)
        for cut, turn in product([*along[across == 0], along.max() + 1], (1, -1)):
            errors = (np.where(across, across > 0, turn * (along - cut + 0.5) > 0) != y).sum()
            fewest = min(fewest, errors, len(y) - errors)
    return fewest


@pytest.mark.parametrize("seed", range(20))
def test_data_with_repeats_and_clashes_against_brute_force(seed):
    random = np.random.default_rng(seed)
    x, y = random.integers(0, 3 + seed, (24, 2)), random.integers(0, 2, 24)
    assert_closed(linsep.closest(x, y, timeout=None), fewest_in_the_plane(x, y))


def test_the_tree_finds_the_best_unit_when_the_local_search_does_not(monkeypatch):
    monkeypatch.setattr(
        "linsep.questions.closest.heuristics.Incumbent._offer_weights", lambda *_: None
    )
    assert_closed(linsep.closest("parity:4"), 5)
    x, y = np.array([[k, k * k % 7] for k in range(14)]), np.array([0, 0, 1] * 4 + [1, 1])
    assert_closed(linsep.closest(x / 10, y), fewest_in_the_plane(x, y))


def test_rows_that_floats_cannot_tell_apart():
    x = [[10**20 * far + near] for far in (0, 1) for near in range(4)]
    assert_closed(linsep.closest(x, [0, 1, 0, 0, 0, 0, 1, 1]), 1)


@pytest.mark.parametrize(("n", "errors"), [(2, 1), (3, 2), (4, 5), (5, 10)])
def test_the_nearest_unit_to_parity(n, errors):
    assert_closed(linsep.closest(f"parity:{n}", timeout=None), errors)


def test_the_irises():
    x, y = datasets.load_iris(return_X_y=True)
    assert_closed(linsep.closest(x[y > 0], y[y > 0]), 1)
    assert_closed(linsep.closest(x, y == 1, timeout=None), 25)


def test_the_wisconsin_data(corpus):
    path = corpus / "data/breast-cancer-wisconsin.csv"
    assert_closed(linsep.closest(path, drop_incomplete=True, timeout=None), 11)


@pytest.mark.parametrize("seed", range(20))
def test_floating_point_gives_the_same_outputs(seed):
    random = np.random.default_rng(seed)
    x, y = random.integers(-30, 30, (16, 3)) / 10, random.integers(0, 2, 16)
    result = linsep.closest(x, y)
    for kind in (np.float64, np.float32):
        scores = x.astype(kind) @ np.array(result.weights, dtype=kind) + result.bias
        assert (scores >= 0).tolist() == (scores > 0).tolist() == result.predict(x).tolist()
        assert ((scores >= 0) != y).sum() == result.errors


@pytest.mark.parametrize(("height", "width"), [(200, 5), (20_000, 10), (1500, 100)])
def test_a_good_unit_is_about_as_good_as_the_one_behind_the_labels(height, width):
    random = np.random.default_rng(0)
    x, flipped = random.normal(size=(height, width)), random.random(height) < 0.05
    y = (x @ random.normal(size=width) > 0.3) ^ flipped
    (sample,) = linsep.read(x, y)
    unit = good_unit(sample)
    assert ((x @ np.array(unit.weights) + unit.bias >= 0) != y).sum() <= 1.1 * flipped.sum()
    assert good_unit(sample) == unit


def test_large_sparse_data_names_its_rows_by_position(write):
    random = np.random.default_rng(0)
    x = sparse.random_array((1500, 300), density=0.02, rng=random, format="csr").ceil()
    y = x @ random.normal(size=300) > 0
    x, y = sparse.vstack([x, x[:3]], format="csr"), np.append(y, ~y[:3])
    result = linsep.closest(x, y, timeout=2)
    assert 1 <= result.lower_bound <= 3 <= result.errors == (result.predict(x) != y).sum()
    (loaded,) = linsep.load(write("closest.json", result.to_json()))
    assert loaded.to_json() == result.to_json()


def test_a_time_out_gives_the_best_unit_so_far(cli):
    ran = cli("closest", "parity:9", "--timeout", "0.001", "--json")
    (answer,) = ran.answers
    assert (ran.status, answer["assurance"]) == (3, "checked")
    assert 0 < answer["lower_bound"] < answer["errors"]


def test_the_write_up_states_the_unit_and_the_bound():
    for n, grounds in [(2, "no perceptron gets every row"), (3, "Set 2"), (4, "balanced")]:
        result = linsep.closest(f"parity:{n}")
        text = " ".join(result.proof().split())
        assert f"wrong on just {result.errors} row" in text
        assert "so none does better" in text
        assert grounds in text
        assert "<table" in result._repr_html_()
    assert "makes no error" in linsep.closest("and").proof()


def test_the_readers_notation(cli):
    assert "x1 + x2 ≥ 1" in cli("closest", "xor", "--notation", "threshold").out
    result = linsep.closest("parity:3", bipolar=True)
    assert set(map(abs, result.weights)) == {1}
    assert {value for row in result.wrong for value in row.x} <= {-1, 1}


def test_a_saved_proof_opens_again_and_a_stored_bound_still_says_whose_word_it_is(write):
    result = linsep.closest("parity:4")
    (loaded,) = linsep.load(write("new.json", result.to_json()))
    assert loaded.to_json() == result.to_json()
    stored = json.loads(result.to_json()) | {"assurance": "solver"}
    del stored["proof"]
    (loaded,) = linsep.load(write("old.json", json.dumps(stored)))
    assert (loaded.lower_bound, loaded.assurance, loaded.finished) == (5, "solver", False)
    assert "Z3's word" in str(loaded)
    assert "word of the solver" in " ".join(loaded.proof().split())


@pytest.mark.parametrize("most", [1, 4])
def test_a_proof_too_large_to_check_lowers_the_bound(monkeypatch, most):
    refuse_to_check(monkeypatch, lambda answer: answer.get("lower_bound", 0) > most)
    result = linsep.closest("parity:4")
    assert (result.errors, result.lower_bound, result.finished) == (5, most, False)


def test_a_wide_relu_layer_gets_no_more_wrong_than_the_planted_unit(monkeypatch):
    rng = np.random.default_rng(5)
    x = np.maximum(datasets.load_digits().data @ rng.integers(-9, 10, (64, 128)), 0).astype(int)
    scores, flipped = x @ rng.normal(size=128), rng.random(len(x)) < 0.05
    y = (scores > np.median(scores)) ^ flipped
    monkeypatch.setattr(search, "_CORE_CELLS", 0)
    errors = []
    for patience in (0, 10):
        monkeypatch.setattr(search, "_MANY_REFITS", patience)
        errors.append(linsep.closest(x, y, timeout=None).errors)
    assert errors[1] < errors[0] <= flipped.sum()


@pytest.mark.parametrize("shape", [(200, 70), (3000, 3)])
def test_no_bias_on_data_too_wide_or_too_long_to_finish(shape):
    rng = np.random.default_rng(0)
    x, y = rng.integers(-9, 10, shape), rng.integers(0, 2, shape[0])
    result = linsep.closest(x, y, bias=False, timeout=2)
    assert result.bias == 0
    assert 1 <= result.lower_bound <= result.errors == (result.predict(x) != y).sum()
