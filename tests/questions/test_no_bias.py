"""Units with no bias, the convention `strict`, and weights from a list."""

import json
import pickle
from dataclasses import replace
from itertools import product

import numpy as np
import pytest

import linsep
from linsep import kernel

UNITS = [("ge", False), ("gt", False), ("strict", False), ("strict", True)]


def labellings(count):
    return np.array(list(product((0, 1), repeat=count)))


def right(scores, y, convention):
    true = scores >= 0 if convention == "ge" else scores > 0
    false = scores <= 0 if convention == "gt" else scores < 0
    return np.where(y == 1, true, false)


def small_data(count):
    random = np.random.default_rng(0)
    for _ in range(count):
        yield random.integers(-2, 3, (7, 2)), random.permutation([0, 1, *random.integers(0, 2, 5)])


@pytest.mark.parametrize(
    ("off", "convention", "count"),
    [(0, "ge", 370), (0, "strict", 0), (-1, "ge", 593), (-1, "strict", 104)],
)
def test_the_functions_of_four_inputs(off, convention, count):
    tables = labellings(16)
    tables = tables[linsep.separable(tables)]
    rows = list(product((off, 1), repeat=4))
    assert linsep.separable(rows, tables, bias=False, convention=convention).sum() == count


@pytest.mark.parametrize(("points", "dimensions", "count"), [(5, 2, 10), (10, 3, 92)])
def test_covers_count(points, dimensions, count):
    x, labels = np.random.default_rng(0).normal(size=(points, dimensions)), labellings(points)
    labels = labels[linsep.separable(x, labels)]
    assert linsep.separable(x, labels, bias=False, convention="strict").sum() == count


@pytest.mark.parametrize(("convention", "bias"), UNITS)
def test_every_question_agrees_with_trying_small_weights(convention, bias):
    options = {"convention": convention, "bias": bias}
    weights = np.array(list(product(range(-9, 10), repeat=2)))
    biases = np.arange(-30, 31) if bias else np.array([0])
    for x, y in small_data(25):
        wrong = (~right((weights @ x.T)[:, None] + biases[:, None], y, convention)).sum(axis=2)
        closest = linsep.closest(x, y, **options)
        assert closest.errors == closest.lower_bound == wrong.min()
        kept = right(x @ closest.weights + closest.bias, y, convention)
        assert (~kept).sum() == closest.errors
        checked, run = linsep.check(x, y, minimal=True, **options), linsep.train(x, y, **options)
        assert checked.separable == (wrong.min() == 0)
        assert run.verdict in (checked.verdict, "unknown")
        assert run.novikoff is None or run.updates <= run.novikoff
        if checked.separable:
            least = np.abs(weights[wrong.min(axis=1) == 0]).sum(axis=1).min()
            assert checked.lower_bound == checked.weight_sum == least


@pytest.mark.parametrize("tolerance", [0, 0.001])
def test_rows_that_must_lie_on_the_boundary(tolerance):
    x = np.random.default_rng(1).normal(size=(200, 3)).round(2)
    x = np.vstack([x[np.abs(x[:, 0]) > 0.1], [[0, 1, 1], [0, -1, -1]]])
    y = (x[:, 0] >= 0).astype(int)
    assert linsep.check(x, y, bias=False, tolerance=tolerance).separable == (tolerance == 0)
    assert not linsep.check(x, y, bias=False, convention="strict", tolerance=tolerance).separable
    assert linsep.margin(x, y, bias=False, tolerance=tolerance).margin is None


def test_the_margin_is_measured_from_a_plane_through_the_origin():
    assert linsep.margin([[3, 4], [6, 9]], [1, 1], bias=False).margin == 5
    found = linsep.margin([[2, 0], [0, 2]], [1, 0], bias=False)
    assert (found.weights, found.bias, found.squared_upper_bound) == ((1, -1), 0, 2)


def test_a_cycle_on_rows_that_may_score_zero_refutes_nothing():
    run = linsep.train([[1], [-1]], [1, 1], bias=False, start=[0.5])
    assert (run.outcome, run.verdict) == ("cycle", "unknown")
    assert linsep.check([[1], [-1]], [1, 1], bias=False).separable


@pytest.mark.parametrize("question", ["check", "margin", "train", "closest"])
@pytest.mark.parametrize(
    "function", ["a or not b", "and", "majority:5", ([[1.5, 2], [2, -1]], [0, 1])]
)
def test_answers_state_and_keep_the_assumption(question, function, tmp_path):
    given = function if isinstance(function, tuple) else (function,)
    answer = getattr(linsep, question)(*given, bias=False)
    assert "no bias" in str(answer).lower()
    assert "no bias" in answer.proof()
    answer.plot(tmp_path / "picture.svg")
    assert all("no bias" in c.text for c in kernel.check(json.loads(answer.to_json())) if c.checked)
    (tmp_path / "a.json").write_text(answer.to_json())
    (loaded,) = linsep.load(tmp_path / "a.json")
    assert loaded.no_bias
    assert loaded.to_json() == pickle.loads(pickle.dumps(answer)).to_json()


def test_constraints_have_no_unknown_for_the_bias():
    found = linsep.constraints("or", bias=False, convention="strict")
    assert found.unknowns == ["w1", "w2"]
    assert list(map(str, found.to_sympy())) == ["0 < 0", "w2 > 0", "w1 > 0", "w1 + w2 > 0"]
    assert len(found.to_z3()) == 4


def test_check_many_honours_the_options():
    results = linsep.check_many(labellings(8), bias=False, convention="gt")
    assert sum(result.separable for result in results) == 32


@pytest.mark.parametrize(
    "call",
    [
        lambda: linsep.network("xor", convention="strict"),
        lambda: linsep.check("or", bias=0),
        lambda: linsep.check("or", bias=False, solver="z3"),
        lambda: linsep.train("or", bias=False, threshold=1),
        lambda: linsep.design("or", values=[0.5, 1]),
        lambda: linsep.design("or", values=[]),
    ],
)
def test_what_cannot_be_honoured_is_refused(call):
    with pytest.raises(linsep.InputError):
        call()


@pytest.mark.parametrize("values", [(-1, 1), (-3, 0, 2), (2, 5), (1,)])
@pytest.mark.parametrize("convention", ["ge", "strict"])
def test_weights_from_a_list(values, convention):
    random, weights = np.random.default_rng(2), np.array(list(product(values, repeat=5)))
    for least in ("sum", "max", "inputs", None) * 3:
        x, y = random.integers(-4, 5, (3, 5)), np.array([0, 1, 1])
        fitting = weights[right(weights @ x.T, y, convention).all(axis=1)]
        found = linsep.design(
            x,
            y,
            values=values,
            bias=False,
            convention=convention,
            least=least,
            every=least == "sum",
        )
        assert found.finished
        assert found.feasible == bool(len(fitting))
        assert found.proof()
        if found.feasible and least == "sum":
            sums = np.abs(fitting).sum(axis=1)
            assert (found.value, len(found.solutions)) == (sums.min(), (sums == sums.min()).sum())


@pytest.mark.parametrize(("n", "count"), [(2, 10), (3, 26), (4, 66)])
def test_the_functions_with_weights_of_plus_or_minus_one(n, count):
    tables = labellings(1 << n)
    tables = tables[linsep.separable(tables)]
    if n == 4:  # to save time: such weights make all Chow parameters equal in size
        signs = 2 * labellings(n) - 1
        tables = tables[np.ptp(np.abs(tables @ signs), axis=1) == 0]
    assert sum(linsep.design(table, values=[-1, 1]).feasible for table in tables) == count


def test_own_answers_are_judged_by_the_options():
    assert linsep.verify("or", weights=[1, 1], bias=False, convention="gt").accepted
    for function in ("or", ([[0.0, 0.0], [1.5, 0.0]], [0, 1])):
        given = function if isinstance(function, tuple) else (function,)
        tie = linsep.verify(*given, weights=[1, 1], bias=False, convention="strict")
        assert (tie.accepted, [tuple(row.x) for row in tie.wrong]) == (False, [(0, 0)])
    assert linsep.verify("and", rows="2,3,4", bias=False).accepted
    assert not linsep.verify("and", rows="2,3,4").accepted
    weak = linsep.verify("and", rows="1", bias=False, convention="gt")
    assert not weak.accepted
    assert "may score 0" in weak.proof()
    with pytest.raises(linsep.InputError):
        linsep.verify("xor", layers="1,1,-1; 1,1,-2; 1,-1,-1", convention="strict")


def forged(answer, **changes):
    document = json.loads(answer.to_json())
    kernel.check(document)
    return {key: value for key, value in (document | changes).items() if value is not None}


@pytest.mark.parametrize(
    ("answer", "changes", "fault"),
    [
        (lambda: linsep.check("and"), {"no_bias": True}, "has a bias"),
        (lambda: linsep.check("and"), {"convention": "strict"}, "get a row wrong"),
        (lambda: linsep.check("and", convention="gt"), {"convention": "strict"}, "get a row wrong"),
        (lambda: linsep.check("or", bias=False), {"no_bias": None}, "balance in count"),
        (lambda: linsep.check("or", bias=False), {"convention": "gt"}, "lie on the boundary"),
        (lambda: linsep.margin([[1], [3]], [0, 1]), {"no_bias": True}, "has a bias"),
        (
            lambda: linsep.margin([[-1], [3]], [0, 1], bias=False),
            {"no_bias": None},
            "weigh the same",
        ),
        (
            lambda: linsep.train("xor", start=[1, 1, 9]),
            {"no_bias": True, "bias": 1},
            "ends with a bias",
        ),
        (lambda: linsep.closest("xor"), {"no_bias": True, "bias": 1}, "has a bias"),
        (
            lambda: linsep.check([[1], [2]], [1, 1], convention="gt", bias=False, minimal=True),
            {"no_bias": None},
            "does not cancel",
        ),
        (
            lambda: linsep.design("and", values=[1, 3]),
            {"conditions": [{"kind": "values", "values": [0, 2]}]},
            "breaks a condition",
        ),
        (
            lambda: linsep.design("and", values=[1, 3], require="x1=2"),
            {
                "conditions": [
                    {"kind": "values", "values": [1, 2, 3]},
                    {"kind": "linear", "coefficients": [1, 0, 0], "relation": "=", "constant": 2},
                ]
            },
            "not ruled out",
        ),
    ],
)
def test_forgeries(answer, changes, fault):
    document = forged(answer(), **changes)
    with pytest.raises(kernel.CertificateError, match=fault):
        kernel.check(document)


@pytest.mark.parametrize("question", ["check", "closest", "margin", "train", "constraints"])
def test_a_result_shows_a_plain_name_and_a_copy_still_has_no_bias(question):
    result = getattr(linsep, question)("majority:3", bipolar=True, convention="gt", bias=False)
    for same in result, pickle.loads(pickle.dumps(result)), replace(result):
        assert type(same.convention) is str
        assert same.convention == "gt"
        assert json.loads(same.to_json())["no_bias"]


@pytest.mark.parametrize("question", ["check", "design", "network"])
def test_the_convention_of_a_result_is_only_a_name(question):
    ask, name = getattr(linsep, question), linsep.check("and", bias=False).convention
    assert ask("and", convention=name).to_json() == ask("and").to_json()


def test_a_page_and_a_sheet_take_the_convention_of_a_result():
    name = linsep.check("and", bias=False).convention
    assert repr(linsep.play("and", convention=name)) == repr(linsep.play("and"))
    sheet = linsep.exercises(2, kind="evaluate", seed=1, convention=name)
    assert sheet.to_json() == linsep.exercises(2, kind="evaluate", seed=1).to_json()


def test_results_with_and_without_a_bias_differ():
    assert linsep.constraints("and") != linsep.constraints("and", bias=False)
    free = linsep.verify("a or not b", weights=[1, -1])
    assert free != linsep.verify("a or not b", weights=[1, -1], bias=False)


@pytest.mark.parametrize("convention", ["ge", "gt", "strict"])
@pytest.mark.parametrize("seed", range(6))
def test_labellings_in_bulk_get_the_verdicts_of_check(seed, convention):
    rng = np.random.default_rng(seed)
    x = rng.integers(-1, 2, (5, 2)) if seed else rng.normal(size=(5, 2))  # zeros and opposites
    labellings = np.array(list(product((0, 1), repeat=5)))
    options = {"bias": False, "convention": convention}
    expected = [linsep.check(x, y, **options).separable for y in labellings[1:-1]]
    assert linsep.separable(x, labellings, **options).tolist()[1:-1] == expected
