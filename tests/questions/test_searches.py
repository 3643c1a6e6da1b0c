import random
from collections import Counter
from itertools import product
from math import prod

import numpy as np
import pytest
from sklearn import datasets

import linsep
from linsep.model.answers import Unit
from linsep.questions.network.gates import gate_name
from tests.support import NEEDS_SPLITS, SECURITY_COUNCIL, all_columns, all_rows, labelled, output


@pytest.mark.parametrize("convention", ["ge", "gt"])
@pytest.mark.parametrize(
    ("function", "least"),
    [
        ("[12; 7,6,6,4,4,4,3,2]", 36),
        ("[99; 38,31,31,28,23,12,11,8,6,5,3,1]", 197),
        ("[230; 110,52,48,40,36,28,25,19,7]", 365),
        (SECURITY_COUNCIL, 45),
        ("[100; 60,60,60]", 3),
    ],
)
def test_least_weights(function, least, convention):
    result = linsep.check(function, minimal=True, convention=convention)
    assert (result.weight_sum, result.lower_bound, result.assurance) == (least, least, "checked")


@pytest.mark.parametrize("seed", range(20))
def test_least_weights_on_data_against_brute_force(seed):
    rng = random.Random(seed)
    x = [[rng.randint(-20, 20) / 4 for _ in range(2)] for _ in range(10)]
    y = [output((3, -2), 1, row) for row in x]
    separators = (
        w
        for *w, b in product(range(-5, 6), range(-5, 6), range(-30, 31))
        if all(output(w, b, row) == label for row, label in zip(x, y, strict=True))
    )
    assert linsep.check(x, y, minimal=True).weight_sum == min(
        abs(u) + abs(v) for u, v in separators
    )


def test_an_unfinished_search_for_least_weights_gives_both_bounds(cli, monkeypatch):
    monkeypatch.setattr("linsep.solve.integer.minimal._MAX_SPLITS", 0)
    ran = cli("check", NEEDS_SPLITS, "--minimal")
    assert ran.status == 3
    assert "The search stopped" in ran.out


def network_output(result, x):
    *hidden, (last,) = result.layers
    seen = [
        output(unit.weights, unit.bias, x, result.convention) for layer in hidden for unit in layer
    ]
    return output(last.weights, last.bias, [*seen, *x][: len(last.weights)], result.convention)


@pytest.mark.parametrize("convention", ["ge", "gt"])
@pytest.mark.parametrize(
    ("n", "skip", "hidden"),
    [
        (1, False, 0),
        (2, False, 2),
        (3, False, 3),
        (4, False, 4),
        (2, True, 1),
        (3, True, 1),
        (4, True, 2),
        (5, True, 2),
    ],
)
def test_hidden_units_of_parity(n, skip, hidden, convention):
    result = linsep.network(f"parity:{n}", skip=skip, convention=convention, timeout=None)
    assert result.hidden == result.lower_bound == hidden
    assert all(network_output(result, x) == sum(x) % 2 for x in all_rows(n))
    by_core = hidden <= 2 - skip
    assert result.assurance == ("checked" if by_core else "solver")
    assert ("Z3's word" in str(result)) != by_core


def test_xor_is_and_of_or_and_nand():
    assert "AND(OR, NAND)" in str(linsep.network("xor"))
    assert "AND(OR, NAND)" in str(linsep.network("xor", convention="gt"))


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
        assert gate_name(Unit(tuple(weights), bias), "ge") == "".join(names)


def test_a_time_out_still_gives_a_checked_network():
    column = np.random.default_rng(0).integers(0, 2, 2**10).tolist()
    result = linsep.network(column, timeout=0.5)
    assert 2 <= result.lower_bound < result.hidden
    assert not result.finished
    assert all(network_output(result, x) == y for x, y in labelled(column)[::37])


def test_a_network_and_a_polynomial_for_data():
    x, y = [[0.5], [1.5], [2.5], [3.25]], [0, 1, 1, 0]
    result = linsep.network(x, y, convention="gt")
    assert (result.hidden, [network_output(result, row) for row in x]) == (2, y)
    assert linsep.degree(x, y).degree == 2


def test_the_degrees_of_three_inputs():
    degrees = Counter()
    for column in all_columns(3):
        result = linsep.degree(column)
        degrees[result.degree] += 1
        assert result.lower_bound == result.degree
        for x, y in labelled(column):
            value = dict(zip(result.inputs, x, strict=True))
            assert (sum(c * prod(map(value.get, names)) for names, c in result.terms) >= 0) == y
    assert degrees == {0: 2, 1: 102, 2: 150, 3: 2}


@pytest.mark.parametrize("n", [1, 2, 5, 8])
def test_parity_has_full_degree(n):
    result = linsep.degree(f"parity:{n}")
    assert (result.degree, result.lower_bound, len(result.core)) == (n, n, 2**n)


def test_nearest_units_against_brute_force():
    rows = np.array(all_rows(4))
    units = np.unique(
        [rows @ w + b >= 0 for *w, b in product(*[range(-3, 4)] * 4, range(-8, 9))], axis=0
    )
    for column in np.random.default_rng(0).integers(0, 2, (60, 16)):
        result = linsep.closest(column)
        assert result.errors == result.lower_bound == (units != column).sum(axis=1).min()
        wrong = [
            x for x, y in labelled(column.tolist()) if output(result.weights, result.bias, x) != y
        ]
        assert [row.x for row in result.wrong] == wrong


@pytest.mark.parametrize(
    ("n", "errors", "assurance"), [(2, 1, "checked"), (3, 2, "checked"), (4, 5, "solver")]
)
def test_the_nearest_unit_to_parity(n, errors, assurance):
    result = linsep.closest(f"parity:{n}")
    assert (result.errors, result.assurance) == (errors, assurance)
    assert ("Z3's word" in str(result)) == (assurance == "solver")


def test_one_flower_stops_versicolor_from_separating():
    x, y = datasets.load_iris(return_X_y=True)
    assert linsep.closest(x[y > 0], y[y > 0]).errors == 1


def test_a_time_out_gives_the_best_unit_so_far(cli):
    ran = cli("closest", "parity:9", "--timeout", "0.3", "--json")
    assert ran.status == 3
    assert 0 < ran.answers[0]["lower_bound"] < ran.answers[0]["errors"]


@pytest.mark.parametrize("command", ["network", "degree", "closest", "train", "constraints"])
def test_a_search_too_large_to_try_is_refused(cli, command):
    ran = cli(command, "parity:40")
    assert (ran.status, ran.out) == (2, "")
    assert "too " in ran.err
