import json
import pickle
from fractions import Fraction
from itertools import islice

import numpy as np
import pytest
from scipy import sparse
from sklearn import datasets
from sklearn.svm import SVC

import linsep
from linsep.questions.margin import search
from linsep.runtime.limits import out_of_time
from tests.support import refuse_to_check


def planted(seed, height, width):
    rng = np.random.default_rng(seed)
    x, normal = rng.normal(size=(height, width)), rng.normal(size=width)
    y = x @ normal > 0.3
    return x + 0.2 * np.outer(2 * y - 1, normal), y


def assert_tight(found):
    assert found.finished
    assert found.squared_upper_bound <= found.squared_lower_bound * Fraction(1_000_001, 10**6) ** 2
    assert found.margin**2 == pytest.approx(float(found.squared_lower_bound), rel=1e-9)


@pytest.mark.parametrize(("name", "margin"), [("iris", 0.8175558), ("digits", 2.897995)])
def test_known_margins_of_class_0(name, margin):
    found = linsep.margin(*getattr(datasets, f"load_{name}")(return_X_y=True), positive=0)
    assert_tight(found)
    assert found.margin == pytest.approx(margin, rel=2e-7)


def test_the_known_margin_of_sonar(corpus):
    found = linsep.margin(corpus / "data" / "sonar.csv")
    assert_tight(found)
    assert found.margin == pytest.approx(0.00108045, abs=5e-9)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array, np.float32])
@pytest.mark.parametrize(("height", "width"), [(40, 2), (200, 10), (30, 120)])
def test_it_agrees_with_a_hard_margin_svc(height, width, form):
    x, y = planted(height, height, width)
    peer, found = SVC(kernel="linear", C=1e10, tol=1e-9).fit(x, y), linsep.margin(form(x), y)
    assert_tight(found)
    weights = np.array(found.weights, dtype=float)
    assert found.margin == pytest.approx(1 / np.linalg.norm(peer.coef_), rel=1e-5)
    assert weights / np.linalg.norm(weights) / found.margin == pytest.approx(
        peer.coef_[0], abs=1e-3
    )
    assert {row.line for row in found.support} == set(peer.support_)
    distances = np.abs(x @ weights + found.bias) / np.linalg.norm(weights)
    assert distances.min() == pytest.approx(found.margin, rel=1e-5)


def test_every_function_of_three_inputs_has_its_exact_margin_or_a_core():
    found = [linsep.margin(f"{column:08b}") for column in range(1, 255)]
    separable = [one for one in found if one.separable]
    assert len(separable) == 104 - 2  # OEIS A000609, less the two constants
    assert all(one.squared_lower_bound == one.squared_upper_bound for one in separable)
    assert all(one.core and one.margin is None for one in found if not one.separable)


def test_majority_has_the_margin_of_its_equal_weights():
    found = linsep.margin("majority:9")
    assert (found.weights, found.bias) == ((2,) * 9, -9)
    assert found.squared_upper_bound == Fraction(1, 4 * 9)


def test_badly_scaled_data():
    assert_tight(linsep.margin(*datasets.load_breast_cancer(return_X_y=True)))
    x, y = planted(1, 60, 6)
    assert_tight(linsep.margin(x * 10.0 ** np.array([-12, -6, 0, 5, 11, 20]), y, tolerance=0))


def test_moving_and_scaling_the_data_moves_the_margin_alike():
    x, y = planted(2, 50, 3)
    x = np.rint(100 * x).astype(int)
    margin = linsep.margin(x, y).margin
    assert linsep.margin(x + 2**60, y).margin == pytest.approx(margin, rel=1e-6)
    assert linsep.margin(x * 1000, y).margin == pytest.approx(1000 * margin, rel=1e-6)


def test_a_margin_too_small_for_a_float_keeps_its_exact_bounds(write):
    found = linsep.margin(write("tiny.csv", "a,y\n0,0\n2e-400,1\n"))
    assert found.squared_lower_bound == Fraction(1, 10**800)
    (loaded,) = linsep.load(write("tiny.json", found.to_json()))
    assert "the widest margin is 1e-400" in str(loaded)


@pytest.mark.parametrize("seed", range(12))
def test_the_exact_method_alone_finds_the_same(seed, monkeypatch):
    x, y = planted(seed, 40, 1 + seed % 5)
    x = np.rint(4 * x) if seed % 2 else np.column_stack([x, x[:, 0]])
    expected = linsep.margin(x, y)
    monkeypatch.setattr(search, "hard_margin_iterates", lambda rows: iter(()))
    found = linsep.margin(x, y)
    assert found.finished
    assert found.margin == pytest.approx(expected.margin, rel=1e-6)


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("bias", [True, False])
def test_a_few_rows_have_the_same_exact_margin_without_floating_point(seed, bias, monkeypatch):
    rng = np.random.default_rng(seed)
    x = rng.integers(1, 40, (60, 1 + seed % 4)) * rng.choice([-1, 1], (60, 1)) / 10
    y = x @ rng.normal(size=x.shape[1]) > 0
    alone = linsep.margin(x, y, bias=bias)
    monkeypatch.setattr(search, "_FEW_ROWS", 0)
    after_floats = linsep.margin(x, y, bias=bias)
    assert (alone.weights, alone.bias) == (after_floats.weights, after_floats.bias)
    assert alone.squared_lower_bound == after_floats.squared_lower_bound
    assert alone.finished


def test_a_few_rows_that_lie_far_apart_are_decided_by_the_same_method():
    found = linsep.margin(*datasets.load_iris(return_X_y=True), positive=0)
    assert (found.decided_by, found.squared_lower_bound) == ("wolfe", Fraction(10427, 15600))


@pytest.mark.parametrize("label", [1, 2])
def test_a_few_rows_with_no_margin_get_the_core_of_check(label):
    x, y = datasets.load_iris(return_X_y=True)
    found, checked = linsep.margin(x, y == label), linsep.check(x, y == label)
    assert (found.core, found.decided_by) == (checked.core, checked.decided_by)


def test_a_truth_table_on_signs_is_still_decided_by_z3():
    assert linsep.margin("and", bipolar=True).decided_by == "z3"


def test_a_few_typed_rows_that_only_rounding_separates_raise_the_doubt():
    # The classes have the same mean but for the last digits, which separate them.
    x, y = np.outer([-2, -1, 0, 1, 2] * 2, [1.1] * 4), np.arange(10) // 5
    x = (x + np.outer(y, [0.001, -0.001, 0.001, -0.001])).round(3)
    with pytest.raises(linsep.InputError, match="rounding noise"):
        linsep.margin(x, y)
    assert linsep.margin(x, y, tolerance=0).decided_by == "wolfe"


@pytest.mark.parametrize("rounds", [0, 2])
def test_a_time_out_leaves_checked_bounds(rounds, monkeypatch):
    x, y = planted(3, 300, 30)
    widest, genuine = linsep.margin(x, y), search.hard_margin_iterates

    def cut_short(rows):
        yield from islice(genuine(rows), rounds)
        raise out_of_time()

    def no_time(*_):
        raise out_of_time()

    monkeypatch.setattr(search, "hard_margin_iterates", cut_short)
    monkeypatch.setattr("linsep.questions.margin.wolfe.Hulls.steps", no_time)
    found = linsep.margin(x, y)
    assert found.separable
    assert not found.finished
    assert 0 < found.squared_lower_bound < widest.margin**2 < found.squared_upper_bound
    assert "stopped before these bounds met" in str(found)
    assert "stopped before these bounds" in " ".join(found.proof().split())


def test_no_time_for_a_verdict():
    found = linsep.margin(*planted(3, 300, 30), timeout=1e-9)
    assert (found.verdict, found.margin, found.finished) == ("unknown", None, False)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (([[1], [2]], ["cat", "cat"]), "has rows of only one"),
        (("1111",), "has rows of only one"),
        (("majority:41",), "measured row by row"),
        (([[1], [np.nan]], [0, 1]), "the cell is missing"),
    ],
)
def test_bad_input(source, message):
    with pytest.raises(linsep.InputError, match=message):
        linsep.margin(*source)


def test_a_refusal_calls_a_rule_separable_only_once_that_is_checked(monkeypatch):
    refuse_to_check(monkeypatch, lambda answer: True)
    assert linsep.margin("majority:41").verdict == "unknown"


@pytest.mark.parametrize(
    "source",
    [
        ("and",),
        ("xor",),
        ("majority:13",),
        planted(4, 30, 1),
        planted(4, 30, 2),
        planted(4, 30, 300),
        (sparse.eye_array(40), np.arange(40) % 2),
    ],
)
def test_an_answer_is_stored_written_up_and_drawn(source, write):
    found = linsep.margin(*source)
    (loaded,) = linsep.load(write("margin.json", found.to_json()))
    for copy in loaded, pickle.loads(pickle.dumps(found)):
        assert (copy.margin, copy.weights, copy.core) == (found.margin, found.weights, found.core)
        assert [row[:3] for row in copy.support] == [row[:3] for row in found.support]
    assert ("widest margin" in loaded.proof("markdown")) == found.separable
    assert loaded.plot().axes


def test_latex_has_a_sign_for_the_root():
    assert r"1/$\surd$8" in linsep.margin("and").proof("latex", figure=False)


def test_the_command(cli, write):
    write("heights.csv", "height,size\n1.5,short\n1.6,short\n1.9,tall\n")
    write("new.csv", "height\n1.74\n1.76\n")
    assert cli("margin", "heights.csv").out.startswith("size: the widest margin is 0.15\n")
    assert cli("margin", "heights.csv", "--predict", "new.csv").out == "short\ntall\n"
    stored = cli("margin", "heights.csv", "--json").out
    assert json.loads(stored)["margin"] == 0.15
    assert cli("verify", write("good.json", stored), "--against", "heights.csv").status == 0
    forged = stored.replace('"margin": 0.15', '"margin": 0.2')
    assert "not the distance" in cli("verify", write("forged.json", forged)).out


def test_a_support_too_large_to_check_loosens_only_the_upper_bound(monkeypatch):
    widest = linsep.margin("majority:3")
    refuse_to_check(monkeypatch, lambda answer: len(answer.get("support", ())) > 2)
    result = linsep.margin("majority:3")
    assert (result.weights, result.margin) == (widest.weights, widest.margin)
    assert (len(result.support), result.finished) == (2, False)
