import json
import pickle
import random
import threading
from collections import Counter
from fractions import Fraction
from itertools import count, product
from math import inf
from types import SimpleNamespace

import numpy as np
import pytest

import linsep
from linsep import kernel
from linsep.model.answers import GE
from linsep.solve.integer import admm, floating, regions
from linsep.solve.integer.branch_and_bound import system_of
from tests.support import all_columns, all_rows, document, output

MEASURES = {
    "sum": lambda weights: sum(map(abs, weights)),
    "max": lambda weights: max(map(abs, weights)),
    "inputs": lambda weights: sum(map(bool, weights)),
}
REQUIREMENTS = {
    "x1 >= 2*x2": lambda w, b: w[0] >= 2 * w[1],
    "x1 + x2 < 2": lambda w, b: w[0] + w[1] < 2,
    "x1 = -x2": lambda w, b: w[0] == -w[1],
    "2*x2 - bias > 1": lambda w, b: 2 * w[1] - b > 1,
    "-1 <= bias/2 <= 0.5": lambda w, b: -2 <= b <= 1,
    "3*x1 + 2*bias = 1": lambda w, b: 3 * w[0] + 2 * b == 1,
    "x2 = 0": lambda w, b: w[1] == 0,
}


@pytest.fixture(params=["z3", "exact", "floating"])
def engine(request, monkeypatch):
    """Small problems, sent down the paths that larger ones take."""
    if request.param != "z3":
        monkeypatch.setattr("linsep.questions.design.small_systems.Z3_INPUTS", -1)
    if request.param == "floating":
        monkeypatch.setattr("linsep.solve.integer.regions._EXACT_INPUTS", -1)
        monkeypatch.setattr("linsep.solve.integer.least._FIRST_SPLITS", 1)
        monkeypatch.setattr("linsep.solve.integer.branch_and_bound._FEW_CELLS", 0)
    return request.param


def random_rows(rng, convention):
    """Both classes, on a table or on data in halves."""
    n = rng.randint(2, 3)
    while True:
        points = all_rows(n)
        if rng.random() < 0.5:
            points = [[Fraction(rng.randint(-3, 3), 2) for _ in range(n)] for _ in range(5)]
        weights, bias = [rng.randint(-2, 2) for _ in range(n)], rng.randint(-2, 2)
        rows = [(x, output(weights, bias, x, convention)) for x in points if rng.random() < 0.9]
        if len({y for _, y in rows}) == 2:
            return rows


def brute_force(rows, convention, bounds, bias, require):
    points, labels = np.array([x for x, _ in rows], dtype=float), [y for _, y in rows]
    biases, found = np.arange(-16, 17) if bias else np.array([0]), set()
    for weights in product(range(bounds[0], bounds[1] + 1), repeat=points.shape[1]):
        scores = points @ weights + biases[:, None]
        right = ((scores > 0 if convention == "gt" else scores >= 0) == labels).all(axis=1)
        for b in biases[right].tolist():
            if all(REQUIREMENTS[text](weights, b) for text in require):
                found.add((weights, b))
    return found


@pytest.mark.parametrize("least", [None, *MEASURES])
def test_answers_agree_with_brute_force(engine, least):
    rng, seen = random.Random(f"{engine}{least}"), Counter()
    for _ in range(50):
        convention = rng.choice(["ge", "gt"])
        rows = random_rows(rng, convention)
        asked = {
            "convention": convention,
            "bounds": rng.choice([(-1, 1), (-3, 3), (-3, 3), (-2, 3), (0, 2), (1, 3), (-3, -1)]),
            "bias": rng.random() < 0.8,
            "require": rng.sample(sorted(REQUIREMENTS), rng.choice([0, 0, 1, 1, 2])),
        }
        units, every = brute_force(rows, **asked), least in ("sum", "max")
        result = linsep.design(*zip(*rows, strict=True), **asked, least=least, every=every)
        assert (result.feasible, result.finished) == (bool(units), True)
        seen[result.feasible] += 1
        if not units:
            assert result.weights is None
            assert set(result.clash) <= set(result.conditions)
            continue
        assert (result.weights, result.bias) in units
        if least:
            best = min(MEASURES[least](weights) for weights, _ in units)
            assert result.value == result.lower_bound == best
        if every:
            listed = [(unit.weights, unit.bias) for unit in result.solutions]
            assert sorted(listed) == sorted(u for u in units if MEASURES[least](u[0]) == best)
    assert min(seen[True], seen[False]) >= 5


@pytest.mark.parametrize("least", MEASURES)
def test_without_bounds_nothing_within_wide_ones_is_better(engine, least):
    rng = random.Random(least)
    for _ in range(25):
        rows, require = random_rows(rng, "ge"), rng.sample(sorted(REQUIREMENTS), rng.randint(0, 1))
        units = brute_force(rows, "ge", (-3, 3), True, require)
        result = linsep.design(*zip(*rows, strict=True), require=require, least=least)
        assert result.finished
        if units:
            assert result.value <= min(MEASURES[least](weights) for weights, _ in units)


@pytest.mark.parametrize(("n", "most", "total"), [(2, 1, 14), (3, 1, 56), (3, 2, 104)])
def test_counts_of_functions_with_small_weights(n, most, total):
    results = [linsep.design(column, bounds=(-most, most)) for column in all_columns(n)]
    assert sum(result.feasible for result in results) == total


def test_known_optima():
    assert linsep.design("[230; 110,52,48,40,36,28,25,19,7]", least="max").lower_bound == 110
    twins = linsep.design("[12; 7,6,6,4,4,4,3,2]", least="sum", every=True)
    assert (twins.value, len(twins.solutions), twins.finished) == (36, 2, True)


def test_fewest_features_of_a_wine():
    datasets = pytest.importorskip("sklearn.datasets")
    points, labels = datasets.load_wine(return_X_y=True)
    result = linsep.design(points, labels == 2, least="inputs")
    assert result.value == result.lower_bound == 3


@pytest.mark.parametrize(("seed", "feasible"), [(1, True), (9, False)])
def test_ternary_weights_for_random_rows(seed, feasible):
    # HiGHS's own integer solver gives the same answers.
    rng = np.random.default_rng(seed)
    result = linsep.design(rng.choice([-1, 1], (28, 24)), rng.integers(0, 2, 28), bounds=(-1, 1))
    assert (result.feasible, result.decided_by) == (feasible, "branch and bound")


@pytest.mark.parametrize("bias", [True, False])
@pytest.mark.parametrize("least", [None, *MEASURES])
def test_grouping_the_inputs_of_a_circuit_changes_no_answer(least, bias, monkeypatch):
    rule = "not k or atleast(3, a1..a5) and atleast(1, a1..a5, b1, b2)"
    cases = [{}, {"bounds": (-2, 2)}, {"require": "a1 + a2 > 2*a3"}, {"require": "a1 + a2 < b1"}]
    tables = [linsep.design(rule, least=least, bias=bias, **case) for case in cases]
    monkeypatch.setattr("linsep.questions.check.answer.cheapest_form", lambda function: function)
    monkeypatch.setattr("linsep.questions.design.answer.tabulated", lambda function: function)
    monkeypatch.setattr("linsep.solve.integer.regions._EXACT_INPUTS", -1)
    for case, expected in zip(cases, tables, strict=True):
        result = linsep.design(rule, least=least, bias=bias, **case)
        assert document(result)["function"]["kind"] == "circuit"
        assert (result.feasible, result.value, result.finished) == (
            expected.feasible,
            expected.value,
            True,
        )


def test_a_designed_unit_predicts():
    assert list(linsep.design("a and b", require="a > b").predict([[1, 1], [1, 0]])) == [1, 0]
    with pytest.raises(linsep.InputError, match="none can predict"):
        linsep.design("a and b", bias=False).predict([[1, 1]])


def test_a_wide_rule():
    rule = "king and atleast(16, m1..m30)"
    assert linsep.design(rule, least="max").value == 15
    assert linsep.design(rule, bounds=(0, 14)).clash == ("every weight ≤ 14",)


def test_no_such_unit_differs_from_not_separable():
    clash, xor = linsep.design("and", bias=False, bounds=(-5, 5)), linsep.design("xor", bias=False)
    assert (clash.verdict, clash.feasible, clash.clash) == ("separable", False, ("bias = 0",))
    assert (xor.verdict, xor.feasible, len(xor.core)) == ("not-separable", False, 4)
    assert "weights" not in document(clash)
    assert clash.separator.weights == (1, 1)


def test_z3_is_credited_only_with_what_it_found(monkeypatch):
    assert linsep.design("a and b", require="a > b").decided_by == "z3"
    wide = "[5; 1,1,1,1,1,1,1,1,1]"
    assert linsep.design(wide, require="x1 > x2").decided_by == "branch and bound"
    for lie, message in [((2, 1, 0), "model breaks"), ([0], "unsat core can be met")]:
        monkeypatch.setattr("linsep.solve.z3_verdict.z3_solution", lambda *_, lie=lie: lie)
        with pytest.raises(RuntimeError, match=message):
            linsep.design("a and b", require="a > b")


@pytest.mark.parametrize(("function", "lie"), [("xor", (1, 1, -1)), ("and", [0])])
def test_z3s_answer_must_agree_with_the_verdicts_certificate(function, lie, monkeypatch):
    monkeypatch.setattr("linsep.solve.z3_verdict.z3_solution", lambda *_: lie)
    with pytest.raises(RuntimeError, match="Z3"):
        linsep.design(function, bounds=(-1, 1))


@pytest.mark.parametrize("function", ["and", "xor", "a and (b or c)"])
def test_z3_gets_a_small_table_once_with_the_conditions(function, monkeypatch):
    monkeypatch.delattr("linsep.solve.z3_verdict.z3_refutes")
    assert linsep.design(function, bounds=(-1, 1)).decided_by == "z3"


def test_where_z3s_brief_search_gives_up_a_longer_one_decides(monkeypatch):
    monkeypatch.setattr("linsep.solve.backends.z3._idle", threading.local())
    monkeypatch.setattr(
        "linsep.solve.backends.z3._PURPOSES", {"brief": {"rlimit": 1}, "integers": {}}
    )
    result = linsep.design("a and (b or c)", bounds=(-1, 1))
    assert (result.clash, result.decided_by) == (("every weight ≤ 1",), "z3")


@pytest.mark.parametrize("convention", ["ge", "gt", "strict"])
def test_propagation_gives_the_same_clashes_as_branch_and_bound(convention, monkeypatch):
    rng, cases, answers = random.Random(convention), [], []
    for _ in range(60):
        n, most, gaps = rng.randint(2, 6), rng.randint(1, 3), rng.choice([0, 0, 0.2])
        weights, bias = [rng.randint(-9, 9) for _ in range(n)], rng.randint(-5, 5)
        outputs = [output(weights, bias, x, "ge") for x in all_rows(n)]
        column = [None if rng.random() < gaps else y for y in outputs]
        cases.append((column, rng.choice([(-most, most), (0, None), (None, most), (-4, -most)])))
    for _ in range(2):
        results = [linsep.design(c, bounds=b, convention=convention) for c, b in cases]
        answers.append([(result.feasible, result.clash) for result in results])
        monkeypatch.setattr("linsep.questions.design.answer.by_propagation", lambda *_: None)
    assert answers[0] == answers[1]
    assert sum(not feasible for feasible, _ in answers[0]) >= 15


def test_propagation_alone_refutes_ternary_weights_on_three_inputs(monkeypatch):
    monkeypatch.delattr("linsep.questions.design.search.designs")
    results = [linsep.design(column, bounds=(-1, 1)) for column in all_columns(3)]
    assert sum(bool(result.clash) for result in results) == 104 - 56


def test_a_verdict_too_large_to_check_is_unknown(monkeypatch):
    def too_large(*_):
        raise kernel.TooLarge("it is too long")

    monkeypatch.setattr("linsep.kernel.functions.firing_rows", too_large)
    result = linsep.design("and", bias=False)
    assert (result.verdict, result.feasible, result.separator) == ("unknown", None, None)


def test_where_highs_fails_the_exact_simplex_steps_in(monkeypatch):
    monkeypatch.setattr("linsep.solve.backends.highs.MarginProgram.solve", lambda *_: None)
    monkeypatch.setattr("linsep.solve.integer.regions._EXACT_INPUTS", -1)
    result = linsep.design("[12; 7,6,6,4,4,4,3,2]", least="max")
    assert result.value == result.lower_bound == 7


BATCHED = {
    "ternary": {"bounds": (-1, 1)},
    "no bias": {"bounds": (-1, 1), "bias": False},
    "conditions": {"bounds": (-2, 1), "require": ["x1 + x2 + x3 = 1", "x4 >= x5 + bias"]},
    "values": {"values": [-2, 0, 1]},
    "least sum": {"bounds": (-2, 2), "least": "sum"},
    "every": {"least": "sum", "every": True},
}


@pytest.mark.parametrize("asked", BATCHED.values(), ids=BATCHED)
def test_batches_of_nodes_give_the_answers_of_single_ones(asked, monkeypatch):
    rng = np.random.default_rng(1)
    shape = (15, 13) if "least" in asked else (30, 22)
    cases = [(rng.integers(-9, 10, shape) / 2, rng.integers(0, 2, shape[0])) for _ in range(3)]

    def answers():
        results = [linsep.design(x, y, **asked) for x, y in cases]
        return [(r.feasible, r.value, r.lower_bound, set(r.found.solutions)) for r in results]

    refutations, proofs = floating.FloatRelaxation._refutations, []

    def recorded(*arguments):
        proofs.extend(found := refutations(*arguments))
        return found

    monkeypatch.setattr(floating.FloatRelaxation, "_refutations", recorded)
    batched = answers()
    assert sum(map(bool, proofs)) > 0.9 * len(proofs) > 0
    monkeypatch.setattr(floating, "_BATCH", 1)
    assert answers() == batched


@pytest.mark.parametrize("scale", [10**9, Fraction(1, 10**6)])
def test_batches_do_not_creep_along_a_bias_of_another_scale(scale, monkeypatch):
    monkeypatch.setattr("linsep.questions.design.small_systems.Z3_INPUTS", -1)
    monkeypatch.setattr(regions, "_EXACT_INPUTS", -1)
    monkeypatch.setattr(floating, "_GROWTH", 1)
    monkeypatch.setattr(floating, "_FEWEST_BOXES", 2)
    for seed in range(20):
        rng = np.random.default_rng(seed)
        x = rng.integers(-9, 9, (18, 8))
        y = x @ rng.normal(size=8) > 0
        result = linsep.design((x.astype(object) * scale).tolist(), y, values=[-3, -1, 2])
        assert result.finished
        assert len(result.found.proof) < 2000


def test_a_batch_that_is_stopped_leaves_its_nodes_open(monkeypatch):
    rng = np.random.default_rng(8)
    x, y = rng.integers(-9, 10, (30, 22)), rng.integers(0, 2, 30)
    system, _ = system_of(linsep.check(x, y).function, GE, ())
    box, solve, calls = (*[(-1, 1)] * 22, (-inf, inf)), admm.MarginBatch.solve, count()

    def stopped_once(*arguments, **keywords):
        if next(calls) == 1:
            raise linsep.Undecided("stopped")
        return solve(*arguments, **keywords)

    monkeypatch.setattr(admm.MarginBatch, "solve", stopped_once)
    search = regions.explore(system, box)
    assert not search.finished
    search.run(regions.MAX_SPLITS)
    assert search.refuted
    assert all(node.split or node.multipliers for node in search.root.preorder())


def hard_rows():
    rng = np.random.default_rng(0)
    return rng.choice([-1, 1], (70, 60)), rng.integers(0, 2, 70)


@pytest.mark.parametrize(("least", "best"), [("sum", 36), ("max", 7), ("inputs", 8)])
def test_whenever_time_runs_out_the_answer_is_the_best_so_far(engine, least, best, monkeypatch):
    clock = count()  # each look at it takes 10 µs
    fake = SimpleNamespace(monotonic=lambda: next(clock) / 100_000)
    monkeypatch.setattr("linsep.runtime.limits.time", fake)
    asked = {"least": least, "every": least == "sum", "require": "x2 >= x3"}
    states = set()
    for looks in (1, 100, 200, 300, 450, 700, 1000, 1500, 100_000):
        result = linsep.design("[12; 7,6,6,4,4,4,3,2]", **asked, timeout=looks / 100_000)
        assert result.lower_bound <= best <= result.value
        assert ("stopped" in str(result)) == (not result.finished)
        states.add(result.finished)
    assert states == {False, True}


def test_a_time_out_is_no_verdict_on_the_conditions(write):
    result = linsep.design(*hard_rows(), bounds=(-1, 1), timeout=1e-6)
    assert (result.verdict, result.feasible, result.weights) == ("separable", None, None)
    assert not result.finished
    assert "time limit" in str(result)
    assert linsep.load(write("open.json", result.to_json()))[0].feasible is None
    with pytest.raises(linsep.Undecided, match="time limit"):
        result.proof()


def test_a_proof_too_large_to_check_lowers_the_bound(monkeypatch):
    def too_large(*_):
        raise kernel.TooLarge("it is too long")

    monkeypatch.setattr("linsep.kernel.rules.design.check_no_solution", too_large)
    result = linsep.design("a and (b or c)", least="max")
    assert (result.value, result.lower_bound, result.finished) == (2, 0, False)
    assert linsep.design("and", bias=False).feasible is None


def test_a_long_list_is_cut_at_the_cap_and_says_so(monkeypatch):
    monkeypatch.setattr("linsep.questions.design.search.MAX_SOLUTIONS", 5)
    capped, whole = (linsep.design([[0], [k]], [0, 1], least="sum", every=True) for k in (6, 5))
    assert (len(capped.solutions), capped.finished) == (5, False)
    assert (len(whole.solutions), whole.finished) == (5, True)
    assert "there may be more" in str(capped)


def test_on_data_the_boundary_keeps_off_the_rows():
    assert linsep.design([[0], [10]], [0, 1], least="sum").bias == -5


ASKED = [
    ("a and (b or c)", {"bounds": (-1, 1)}),
    ("a and (b or c)", {"least": "sum", "every": True}),
    ("a and (b or c)", {"least": "max", "require": ["b > c", "bias <= -1"]}),
    ("a and (b or c)", {"least": "inputs"}),
    ("a or not b", {"least": "inputs", "bounds": (-1, 1), "bias": False}),
    ("a and b", {"require": [f"a >= {10**30}*b"], "least": "max", "notation": "threshold"}),
    ("a and b", {"require": "2a = 1"}),
    ("xor", {"bounds": (0, None)}),
    ("1", {"least": "sum", "bias": False, "every": True}),
    ("majority:31", {"bounds": (2, 3)}),
]


@pytest.mark.parametrize(("function", "asked"), ASKED)
def test_an_answer_is_saved_loaded_and_written_up(function, asked, write):
    result = linsep.design(function, **asked)
    assert result.finished
    (loaded,) = linsep.load(write("design.json", result.to_json()))
    for twin in (loaded, pickle.loads(pickle.dumps(result))):
        assert (twin.to_json(), str(twin)) == (result.to_json(), str(result))
    for format in ("text", "latex", "markdown"):
        assert "perceptron" in result.proof(format)


def test_the_write_up_names_the_clash_and_shows_a_short_proof():
    proof = linsep.design("a and (b or c)", bounds=(-1, 1), require="b = c").proof()
    words = " ".join(proof.split())
    assert "in which every weight is at most 1, computes" in words
    assert "so the left side is at most" in words
    assert "no part in the clash" in words


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("a>=2b", ["a ≥ 2·b"]),
        ("0.5*a − b ≤ 1/3", ["3·a ≤ 6·b + 2"]),
        ("2(a + b) == -(bias - 1)", ["2·a + 2·b + bias = 1"]),
        ("1 < a <= 'sepal length'", ["a > 1", "a ≤ “sepal length”"]),
        ("x[3]*2 > a.b", ["2·x[3] > a.b"]),
        ("(" * 3000 + "a" + ")" * 3000 + "= 1", ["a = 1"]),
    ],
    ids=lambda value: str(value)[:20],
)
def test_conditions_as_people_write_them(text, meaning):
    from linsep.questions.design.requirements import read_requirement

    inputs = ["a", "b", "sepal length", "x[3]", "a.b"]
    assert [c.text(inputs) for c in read_requirement(text, inputs)] == meaning


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({"bounds": (2, 1)}, "bounds= gives bounds that cross: 2 is above 1"),
        ({"bounds": 1}, "bounds= takes the lowest and the highest"),
        ({"bounds": (0, 1, 2)}, "bounds= takes the lowest and the highest"),
        ({"bounds": (0, 1.5)}, "takes whole numbers"),
        ({"bounds": (0, "many")}, "'many' is not a number"),
        ({"least": "mean"}, "least= is 'sum', 'max' or 'inputs'"),
        ({"every": True}, "needs least='sum' or least='max'"),
        ({"every": True, "least": "inputs"}, "needs least='sum' or least='max'"),
        ({"bias": "none"}, "bias= is True or False"),
        ({"bias": None}, "bias= is True or False"),
        ({"require": [1]}, "require= takes text"),
        ({"require": "rian > 0"}, "'rian' is not an input. Did you mean 'rain'"),
        ({"require": "rain * snow > 0"}, "a product of weights is not linear"),
        ({"require": "1 / rain > 0"}, "dividing by a weight"),
        ({"require": "rain / 0 > 0"}, "divides by zero"),
        ({"require": "rain != 0"}, "!= is not linear"),
        ({"require": "rain - rain > 0"}, "says nothing about any weight"),
        ({"require": "rain + snow"}, "it ends too soon"),
        ({"require": ""}, "it ends too soon"),
        ({"require": "rain ** 2 > 0"}, r"'\*' is out of place at column 7"),
        ({"require": "rain > 0; snow > 0"}, "';' is out of place at column 9"),
        ({"require": "rain > 1e999 * 1e999"}, "grows past 1,000 digits"),
        ({"require": "rain > 0" + " " * 20_000}, "longer than 20,000 characters"),
    ],
)
def test_bad_options(asked, message):
    with pytest.raises(linsep.InputError, match=message):
        linsep.design("rain and snow", **asked)


def test_an_input_named_bias_must_be_told_from_the_bias():
    with pytest.raises(linsep.InputError, match="an input is named bias too"):
        linsep.design("bias and b", require="bias > 1")
    result = linsep.design("bias and b", require=["'bias' = 3", "BIAS = -5"])
    assert (result.weights[result.inputs.index("bias")], result.bias) == (3, -5)


def test_the_command(cli, write):
    ran = cli("design", "a and not b", "--bounds", "-2,", "--require", "a > 1", "--least", "sum")
    assert (ran.status, ran.out.splitlines()[0]) == (0, "a and not b: least sum 3")
    ran = cli("design", "and", "--no-bias", "--json")
    assert (ran.status, ran.answers[0]["feasible"]) == (0, False)
    verified = cli("verify", write("clash.json", json.dumps(ran.answers[0])))
    assert "no integer weights and bias compute the function with bias = 0" in verified.out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["and", "--bounds", "1,-1"], "--bounds gives bounds that cross"),
        (["and", "--require", "x1*x2>0"], "--require 'x1*x2>0': a product"),
        (["and", "--every"], "needs --least sum or --least max"),
        (["1111", "--least", "sum", "--every"], "--every would list endless units"),
        (["and:301", "--no-bias"], "design takes up to 300 inputs"),
    ],
)
def test_messages_name_the_flag(cli, arguments, message):
    ran = cli("design", *arguments)
    assert ran.status == 2
    assert message in " ".join(ran.err.split())


def test_minimal_comes_near_its_bound_where_splits_make_no_headway(monkeypatch):
    monkeypatch.setattr("linsep.solve.integer.least._MAX_SPLITS", 30)
    rng = random.Random(7)
    votes = [rng.randint(10**6, 9 * 10**6) for _ in range(19)]
    result = linsep.check(f"[{sum(votes) // 2}; {','.join(map(str, votes))}]", minimal=True)
    assert result.lower_bound < result.weight_sum < 1.1 * result.lower_bound


@pytest.mark.parametrize("name", ["threshold", "θ"])
def test_a_condition_may_name_the_threshold(name):
    assert linsep.design("and", require=f"{name} = 6", least="sum").bias == -6
    assert linsep.design(f"a and {name}", require=f"{name} = 6").weights[1] == 6


@pytest.mark.parametrize("require", [(), "x1 = 2*x2", "x3 = 5", "x1 + x2 = 3", "x1 > x2"])
@pytest.mark.parametrize("orders", [0, 7])
def test_a_real_solution_scales_up_without_a_search(require, orders, monkeypatch):
    rng = np.random.default_rng(10)
    x = rng.normal(size=(70, 50)) * 10.0 ** rng.integers(-orders, orders + 1, 50)
    scores = x[:, 3:] @ (rng.exponential(size=47) / x[:, 3:].std(axis=0))
    monkeypatch.setattr(regions, "MAX_EXACT_SPLITS", 0)
    monkeypatch.setattr(regions.ExactRelaxation, "scaled_up", lambda *_: None)
    found = linsep.design(x, scores > np.median(scores), bounds=(0, None), require=require)
    assert found.feasible
    assert min(found.weights) >= 0


def test_an_answer_does_not_depend_on_the_questions_before_it():
    rng = random.Random(3)
    asked = [
        (rule, rng.sample(["a > b", "b > c", "c >= 2*a", "a + c <= 3", "bias >= -2", "b = 1"], 4))
        for rule in ["a and (b or c)", "a or b or c", "b and (c or not a)"]
        for _ in range(12)
    ]
    forwards, backwards = (
        [linsep.design(rule, require=require).to_json() for rule, require in order]
        for order in (asked, asked[::-1])
    )
    assert forwards == backwards[::-1]
    assert {json.loads(answer)["feasible"] for answer in forwards} == {True, False}


def test_a_worked_proof_counts_scores_in_the_grain_of_its_moved_rows():
    found = linsep.design([[0.5], [1.0], [2.5]], [0, 1, 1], tolerance=0.05, least="sum")
    proof = " ".join(found.proof().split())
    assert "(0.875) is true" in proof
    assert "Every score is a multiple of 0.125, so a strict inequality holds by 0.125" in proof
    assert "These add up to 0.375w₁ ≥ 0.125." in proof


def test_a_write_up_calls_a_single_row_the_one_row():
    assert "on the one defined row" in " ".join(linsep.design("1---").proof().split())
