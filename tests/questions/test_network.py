import json
from functools import cache
from itertools import product

import numpy as np
import pytest
from sklearn import datasets

import linsep
from linsep.errors import Undecided
from linsep.model.answers import GE, Unit
from linsep.present.plots.canvas import drawn
from linsep.present.plots.networks import network_picture
from linsep.questions.network import construction
from linsep.questions.network.layers import Layers, ReducedRows, wrong_rows
from linsep.questions.network.present import gate_name
from linsep.questions.network.sat import ClauseSearch
from linsep.questions.network.search import network_or_obstacle, trained
from tests.support import all_columns, all_rows, labelled, output, refuse_to_check


def network_output(result, x):
    *hidden, (last,) = result.layers
    seen = [output(u.weights, u.bias, x, result.convention) for layer in hidden for u in layer]
    if result.bipolar:
        seen = [2 * bit - 1 for bit in seen]
    return output(last.weights, last.bias, [*seen, *x][: len(last.weights)], result.convention)


def assert_closed(result, hidden):
    assert (result.hidden, result.lower_bound, result.assurance) == (hidden, hidden, "checked")
    assert "Z3's word" not in str(result)


@cache
def threshold_columns(n):
    """Weights up to 3 give every threshold function of four inputs."""
    units = np.array(list(product(*[range(-3, 4)] * n, range(-8, 9))))
    return np.unique(units[:, :-1] @ np.array(all_rows(n)).T + units[:, -1:] >= 0, axis=0)


@cache
def computed_with(units, skip):
    """The functions of three inputs that a network of this size computes, by trying all."""
    seen = units + 3 if skip else units
    inputs = np.arange(8) if skip else 0
    found = set()
    for hidden in product(threshold_columns(3).astype(int), repeat=units):
        rows = sum(column << (seen - 1 - j) for j, column in enumerate(hidden)) + inputs
        found.update(map(bytes, threshold_columns(seen)[:, rows]))
    return found


@pytest.mark.parametrize("skip", [False, True])
def test_every_function_of_three_inputs_against_brute_force(skip):
    for column in all_columns(3):
        result = linsep.network(column, skip=skip)
        if bytes(column) in set(map(bytes, threshold_columns(3))):
            fewest = 0
        else:
            fewest = next((k for k in (1, 2) if bytes(column) in computed_with(k, skip)), 3)
        assert_closed(result, fewest)
        assert all(network_output(result, x) == y for x, y in labelled(column))


@pytest.mark.parametrize("skip", [False, True])
def test_the_clauses_allow_just_the_networks_that_linear_arithmetic_finds(skip):
    """Symmetric functions test the mirrors, and don't-cares the gaps between rows."""
    random = np.random.default_rng(0)
    columns = [[by_sum[sum(x)] for x in all_rows(4)] for by_sum in product((0, 1), repeat=5)][:16]
    columns += [[[0, 1, 0, 1, None][k] for k in random.integers(0, 5, 16)] for _ in range(12)]
    for column in columns[1:]:
        points = ReducedRows(linsep.read(column)[0]).points
        for units in (1, 2):
            expected = isinstance(network_or_obstacle(points, units, skip=skip), Layers)
            assert (ClauseSearch(points, units, skip=skip).network() is not None) == expected


@pytest.mark.parametrize("n", [2, 3, 4, 5, 6])
def test_the_clauses_never_rule_out_the_known_networks_for_parity(n):
    points = ReducedRows(linsep.read(f"parity:{n}")[0]).points
    assert ClauseSearch(points, n, skip=False).network()
    assert ClauseSearch(points, n // 2, skip=True).network()


@pytest.mark.parametrize("convention", ["ge", "gt"])
@pytest.mark.parametrize(
    ("n", "skip", "hidden"),
    [(1, False, 0), (4, False, 4), (5, False, 5), (3, True, 1), (4, True, 2), (5, True, 2)],
)
def test_hidden_units_of_parity(n, skip, hidden, convention):
    result = linsep.network(f"parity:{n}", skip=skip, convention=convention, timeout=None)
    assert_closed(result, hidden)
    assert all(network_output(result, x) == sum(x) % 2 for x in all_rows(n))


@pytest.mark.slow
def test_parity_of_six_inputs_needs_six_hidden_units():
    assert_closed(linsep.network("parity:6", timeout=None), 6)


@pytest.mark.parametrize("convention", ["ge", "gt"])
@pytest.mark.parametrize(("skip", "hidden"), [(False, 4), (True, 2)])
def test_data_in_a_line_needs_a_unit_for_each_change_of_class(skip, hidden, convention):
    x, y = [[0.5], [1.5], [1.5], [2.5], [3.25], [7]], [0, 1, 1, 0, 1, 0]
    result = linsep.network(x, y, skip=skip, convention=convention)
    assert_closed(result, hidden)
    assert [network_output(result, row) for row in x] == result.predict(x).tolist() == y


@pytest.mark.parametrize(("skip", "hidden"), [(False, 3), (True, 2)])
def test_a_ring_around_a_disc(skip, hidden):
    x, y = datasets.make_circles(60, noise=0.05, factor=0.5, random_state=0)
    assert_closed(linsep.network(x.round(2), y, skip=skip, timeout=None), hidden)


def test_a_point_with_both_labels_has_no_network():
    with pytest.raises(linsep.InputError, match="One point has both labels"):
        linsep.network([[0.5], [0.5]], [0, 1])


@pytest.mark.parametrize("skip", [False, True])
@pytest.mark.parametrize("width", [18, 60])
def test_an_output_of_a_wide_circuit_that_uses_few_inputs(write, width, skip):
    names = " ".join(f"i{k}" for k in range(width))
    odd = "100 1\n010 1\n001 1\n111 1\n"
    path = write("wide.blif", f".inputs {names}\n.outputs o\n.names i2 i9 i17 o\n{odd}.end\n")
    result = linsep.network(path, skip=skip)
    assert_closed(result, 1 if skip else 3)
    for x in np.random.default_rng(0).integers(0, 2, (30, width)).tolist():
        assert network_output(result, x) == (x[2] + x[9] + x[17]) % 2
    assert "hidden unit" in result.proof()


@pytest.mark.parametrize("skip", [False, True])
@pytest.mark.parametrize("labels", [(-1, 1), ("no", "yes")])
def test_inputs_of_minus_one_and_one(labels, skip):
    x = list(product((-1, 1), repeat=4))
    y = [labels[row.count(1) % 2] for row in x]
    result = linsep.network(x, y, skip=skip)
    assert_closed(result, 2 if skip else 4)
    assert result.bipolar == (labels == (-1, 1))
    assert [labels[network_output(result, row)] for row in x] == y


def test_xor_is_and_of_or_and_nand(cli):
    for options in ([], ["--convention", "gt"], ["--bipolar"]):
        assert "AND(OR, NAND)" in cli("network", "xor", *options).out
    assert "x1 + x2 ≥ 1" in cli("network", "xor", "--notation", "threshold").out


def test_a_gate_is_named_exactly_when_it_is_that_gate():
    meanings = {
        "AND": all,
        "OR": any,
        "NAND": lambda x: not all(x),
        "NOR": lambda x: not any(x),
        "MAJORITY": lambda x: sum(x) > 1,
    }
    for *weights, bias in product([-3, -2, -1, 1, 2, 3], [-2, -1, 1, 2], [-1, 1], range(-7, 8)):
        names = [
            name
            for name, f in meanings.items()
            if all(f(x) == output(weights, bias, x) for x in all_rows(3))
        ]
        assert gate_name(Unit(tuple(weights), bias), GE) == "".join(names)


def test_a_time_out_still_gives_a_checked_network():
    column = np.random.default_rng(0).integers(0, 2, 2**10).tolist()
    result = linsep.network(column, timeout=0.5)
    assert 2 <= result.lower_bound < result.hidden
    assert (result.finished, result.assurance) == (False, "checked")
    assert all(network_output(result, x) == y for x, y in labelled(column)[::37])


def test_a_proof_that_is_not_ready_in_time_lowers_the_bound(monkeypatch):
    written = ClauseSearch.proof

    def slow_from_four_units(search, rows):
        if search.units == 4:
            raise Undecided("the time limit ran out")
        return written(search, rows)

    monkeypatch.setattr(ClauseSearch, "proof", slow_from_four_units)
    result = linsep.network("parity:5")
    assert (result.lower_bound, result.hidden, result.assurance) == (4, 5, "checked")
    assert "open, from 4 to 5" in str(result)


def test_a_saved_proof_opens_again(write):
    result = linsep.network("parity:4")
    (loaded,) = linsep.load(write("net.json", result.to_json()))
    assert loaded.to_json() == result.to_json()
    assert "nothing rests on the solver's word" in " ".join(loaded.proof().split())


def test_a_bound_stored_on_the_solvers_word_still_says_so(write):
    stored = json.loads(linsep.network("parity:3").to_json()) | {"assurance": "solver"}
    del stored["proof"]
    (loaded,) = linsep.load(write("old.json", json.dumps(stored)))
    assert (loaded.lower_bound, loaded.assurance) == (3, "solver")
    assert "Z3's word" in str(loaded)
    assert "rests on the word of the solver" in " ".join(loaded.proof().split())


def test_training_finds_a_small_network_where_z3_is_slow():
    x, y = datasets.load_digits(return_X_y=True)
    points = ReducedRows(linsep.read(x[:600, 1:], y[:600] % 2)[0]).points
    found = next(filter(None, (trained(points, 6, seed, skip=False) for seed in range(5))))
    assert len(found.hidden) == 6
    assert not len(wrong_rows(points, found, skip=False))


def test_with_no_time_at_all_noisy_data_still_gets_a_network():
    random = np.random.default_rng(0)
    x, y = random.normal(size=(300, 8)), random.integers(0, 2, 300)
    result = linsep.network(x, y, timeout=1e-6)
    assert result.lower_bound == 2
    assert result.predict(x).tolist() == y.tolist()


def test_a_loaded_network_without_a_bound_claims_no_core(write):
    answer = json.loads(linsep.check("and").to_json()) | {"question": "network"}
    both = {"weights": [1, 1], "bias": -2}
    (loaded,) = linsep.load(write("a.json", json.dumps(answer | {"layers": [[both] * 2, [both]]})))
    assert "states no bound" in str(loaded)
    assert "core" not in str(loaded)


def test_a_bound_on_the_solvers_word_is_not_finished_or_accepted(cli, write):
    stored = json.loads(linsep.network("xor").to_json())
    hidden, (last,) = stored["layers"]
    hidden += [{"weights": [0, 0], "bias": 0}] * 5
    last["weights"] += [0] * 5
    padded = stored | {"hidden": 7, "lower_bound": 7, "assurance": "solver"}
    path = write("padded.json", json.dumps(padded))
    (loaded,) = linsep.load(path)
    assert (loaded.hidden, loaded.finished) == (7, False)
    assert "No network has fewer" not in str(loaded)
    ran = cli("verify", path, "--json")
    assert (ran.status, ran.answers[0]["accepted"]) == (3, False)
    assert cli("verify", path).out.startswith("proved only in part: the column 0110")


def test_a_separable_function_has_no_bound_from_a_core(write):
    stored = json.loads(linsep.network("and").to_json()) | {"assurance": "solver"}
    hidden = [{"weights": [1, 0], "bias": -1}, {"weights": [0, 1], "bias": -1}]
    stored |= {"layers": [hidden, *stored["layers"]], "hidden": 2, "lower_bound": 2}
    bare = {key: stored[key] for key in stored.keys() - {"verdict", "weights", "bias"}}
    for document in (stored, bare):
        (loaded,) = linsep.load(write("and.json", json.dumps(document)))
        assert (loaded.separable, loaded.assurance, loaded.finished) == (True, "solver", False)
        assert "Only the bound of 0 is checked" in " ".join(str(loaded).split())


@pytest.mark.parametrize("bound", [2, 3])
def test_a_proof_too_large_to_check_lowers_the_bound(monkeypatch, bound):
    refuse_to_check(monkeypatch, lambda answer: answer.get("lower_bound", 0) > bound)
    result = linsep.network("parity:4")
    assert (result.hidden, result.lower_bound, result.finished) == (4, bound, False)


def test_noisy_computed_rows_are_cut_along_their_trend_with_short_weights(monkeypatch):
    def out_of_time(*_):
        raise linsep.Undecided

    monkeypatch.setattr(construction, "_largest_cut", out_of_time)
    rng = np.random.default_rng(0)
    x = rng.normal(size=(600, 5))
    y = (x @ rng.normal(size=5) > 0) ^ (np.arange(600) < 30)
    points = ReducedRows(linsep.check(x, y).function).points
    layers = construction.constructed(points, skip=False)
    assert not len(wrong_rows(points, layers, skip=False))
    assert len(layers.hidden) < 90  # along any one input it takes over 200
    assert max(abs(w) for unit in layers.hidden for w in unit.weights) < 10**12


@pytest.mark.parametrize(("rows", "said"), [(17, []), (20, ["and 3 more"])])
def test_the_picture_counts_the_hidden_units_that_it_leaves_out(rows, said):
    found = linsep.network([[k] for k in range(rows)], [k % 2 for k in range(rows)], timeout=0.01)
    assert found.hidden == rows - 1
    with drawn(network_picture(found.function, GE, found._certified)) as figure:
        texts = [text.get_text() for text in figure.axes[0].texts]
    assert [text for text in texts if "more" in text] == said
