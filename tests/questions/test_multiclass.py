import json
import pickle
from itertools import combinations

import numpy as np
import pytest
from scipy import sparse
from scipy.optimize import linprog
from sklearn import datasets

import linsep
from linsep.questions.multiclass import search

PINWHEEL = np.array([[1, 0], [12, 0], [3, 1], [-8, 12], [0, 3], [0, -8]]), np.array(list("aabbcc"))
FRUIT = "weight,colour,fruit\n5,red,cherry\n150,red,apple\n160,green,apple\n70,green,lime\n"


def bundled(name):
    return getattr(datasets, f"load_{name}")(return_X_y=True)


def by_linprog(x, y):
    one, points = np.eye(y.max() + 1), np.column_stack([x, np.ones(len(x))])
    pairs = [(k, c) for k in range(len(y)) for c in set(y) - {y[k]}]
    rows = np.array([np.kron(one[y[k]] - one[c], points[k]) for k, c in pairs])
    return linprog(np.zeros(rows.shape[1]), -rows, -np.ones(len(rows)), bounds=(None, None)).success


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize(("name", "fits"), [("wine", True), ("digits", True), ("iris", False)])
def test_known_verdicts(name, fits, form):
    x, y = bundled(name)
    found = linsep.multiclass(form(x), y)
    assert found.separable == fits
    if fits:
        assert (found.predict(x) == y).all()
        numbers = np.array([[*unit.weights, unit.bias] for unit in found.units], dtype=np.float32)
        scores = x.astype(np.float32) @ numbers[:, :-1].T + numbers[:, -1]
        assert (scores.argmax(axis=1) == y).all()
    else:
        assert {(entry.y, entry.rival) for entry in found.core} == {(1, 2), (2, 1)}


@pytest.mark.parametrize("with_fit", [True, False])
def test_it_agrees_with_a_linear_program(with_fit, monkeypatch):
    if not with_fit:
        monkeypatch.setattr(search, "rounded_machine", lambda *_: None)
        monkeypatch.setattr(search, "_PAIRS_TRIED", 0)
        monkeypatch.setattr(search, "_STAGES", (1,))
    rng, verdicts = np.random.default_rng(0), []
    for _ in range(40):
        count, width = rng.integers(2, 6), rng.integers(1, 5)
        y = np.arange(rng.integers(count, 3 * count + 2)) % count
        x = rng.integers(-3, 4, (len(y), width))
        verdicts.append(by_linprog(x, y))
        assert linsep.multiclass(x + 10**12, y).separable == verdicts[-1]
    assert 10 < sum(verdicts) < 30


def test_comparisons_are_added_until_the_machine_is_right(monkeypatch):
    monkeypatch.setattr(search, "_STAGES", (1,))
    rng = np.random.default_rng(1)
    x = rng.normal(size=(400, 3))
    found = linsep.multiclass(x, (x @ rng.normal(size=(3, 4))).argmax(axis=1))
    assert (found.separable, found.decided_by) == (True, "highs")


def test_no_machine_although_every_two_classes_are_separable():
    x, y = PINWHEEL
    for pair in combinations("abc", 2):
        assert linsep.check(x[np.isin(y, pair)], y[np.isin(y, pair)]).separable
    found = linsep.multiclass(x, y)
    assert found.core.classes == [0, 1, 2]
    lines = [line.partition("│") for line in found.proof().splitlines()]
    totals = [right for left, _, right in lines if " win " in left or " lose " in left]
    assert len(totals) == 6
    assert totals[::2] == totals[1::2]


def with_computed_columns(seed):
    """Half the columns are weighted sums of the others, so only rounding noise could separate."""
    rng, density = np.random.default_rng(seed), [0.3, 0.6, 1][seed % 3]
    count, width = rng.integers(3, 7), rng.integers(2, 12)
    shape = int(count * width * rng.uniform(0.5, 0.9)) + count, width
    x = rng.normal(size=shape) * (rng.random(shape) < density)
    x[~x.any(axis=1), 0] = rng.normal(size=(~x.any(axis=1)).sum())
    mix = rng.normal(size=(width, width)) * (rng.random((width, width)) < density)
    return np.hstack([x, x @ mix]), np.arange(len(x)) % count


@pytest.mark.parametrize(("seed", "offset"), [(0, 50), (5, 50), (16, 0)])
def test_a_core_within_the_tolerance_is_rebalanced_for_the_checker(seed, offset):
    x, y = with_computed_columns(seed)
    found = linsep.multiclass((x + offset).astype(np.float32), y)
    assert (found.verdict, found.core.within_tolerance) == ("not-separable", True)


def test_a_core_that_the_checker_refuses_ends_the_search(monkeypatch):
    monkeypatch.setattr(search, "_balances", lambda *_: False)
    x, y = with_computed_columns(16)
    assert "--tolerance" in linsep.multiclass(x.astype(np.float32), y, timeout=20).reason


def test_a_point_with_two_labels_ties():
    found = linsep.multiclass([[0], [1], [1], [2]], list("abcd"))
    assert [(entry.row, entry.rival) for entry in found.core] == [(1, 2), (2, 1)]
    with pytest.raises(linsep.InputError, match="none to predict with"):
        found.predict([[1]])


def test_two_classes_have_the_verdict_of_check():
    for column in range(1, 15):
        text = f"{column:04b}"
        assert linsep.multiclass(text).verdict == linsep.check(text).verdict


def test_data_past_the_range_of_floats(write):
    found = linsep.multiclass(write("far.csv", "a,y\n1e-400,p\n2e-400,q\n1e400,r\n"))
    assert found.separable


def test_the_certificate_holds_sparse_data_once():
    x = sparse.random_array((300, 5000), density=0.004, rng=0)
    stored = json.loads(linsep.multiclass(x, np.arange(300) % 7).to_json())
    assert stored["function"].keys() == {"kind", "sparse", "scales", "labels", "tolerance"}
    assert len(stored["units"]) == 7


@pytest.mark.parametrize(
    "source",
    [
        PINWHEEL,
        bundled("iris"),
        bundled("wine"),
        ([[0, 0], [1, 0], [0, 1]], [2.5, 3.5, 7.0]),
        ([1, 2, 3, 4], list("abca")),
        (np.arange(20), np.arange(20)),
        (np.random.default_rng(0).normal(size=(300, 40)), np.arange(300) % 2),
    ],
)
def test_an_answer_is_stored_written_up_and_drawn(source, write):
    found = linsep.multiclass(*source)
    (loaded,) = linsep.load(write("machine.json", found.to_json()))
    for copy in loaded, pickle.loads(pickle.dumps(found)):
        assert (copy.classes, copy.certificate) == (found.classes, found.certificate)
        assert copy.to_json() == found.to_json()
    if found.separable:
        assert loaded.predict(np.array(source[0]).reshape(len(source[1]), -1)).tolist() == [
            *source[1]
        ]
    assert ("No linear machine" in loaded.proof("latex")) != found.separable
    assert loaded.plot().axes


@pytest.mark.parametrize(
    ("y", "options", "message"),
    [
        ("aaa", {}, "has only one class"),
        ("ab", {}, "X has 3 rows, but y has 2"),
        ("abc", {"positive": "a"}, "takes no positive="),
        ("abc", {"bipolar": True}, "takes neither bipolar="),
        ("abc", {"timeout": 0}, "must be a positive number"),
    ],
)
def test_bad_input(y, options, message):
    with pytest.raises(linsep.InputError, match=message):
        linsep.multiclass([[1], [2], [3]], list(y), **options)


def test_a_time_out_is_no_verdict(cli, write):
    ran = cli("multiclass", write("fruit.csv", FRUIT), "--timeout", "1e-9", "--json")
    assert (ran.status, ran.answers[0]["verdict"]) == (3, "unknown")
    with pytest.raises(linsep.Undecided, match="time limit"):
        linsep.multiclass(*PINWHEEL, timeout=1e-9).proof()


def test_the_command(cli, write):
    write("fruit.csv", FRUIT)
    assert cli("multiclass", "fruit.csv").out.startswith("fruit: one machine fits all 3 classes")
    write("new.csv", "colour,weight\nred,155\ngreen,70\n")
    assert cli("multiclass", "fruit.csv", "--predict", "new.csv").out == "apple\nlime\n"
    unseen = cli("multiclass", "fruit.csv", "--predict", write("odd.csv", "weight,colour\n1,blue"))
    assert (unseen.status, "'blue'" in unseen.err) == (2, True)


def test_verify_against_a_file(cli, write):
    write("answer.json", cli("multiclass", write("fruit.csv", FRUIT), "--json").out)
    header, *lines = FRUIT.splitlines()
    same = write("same.csv", "\n".join([header, *reversed(lines)]))
    assert cli("verify", "answer.json", "--against", same).status == 0
    for old, new in ("70", "71"), ("lime", "kiwi"), ("green,apple", "green,lime"):
        other = write("other.csv", FRUIT.replace(old, new))
        assert cli("verify", "answer.json", "--against", other).status == 1


def test_the_first_slide_names_the_classes():
    result = linsep.multiclass([[0], [1], [2]], ["ant", "bee", "cow"])
    assert [row[-1] for row in result._slides().table.rows] == ["ant", "bee", "cow"]
