"""A network is tried on every row, whatever kind of function it is meant to compute."""

import random
from itertools import product
from operator import mul

import pytest

from linsep import kernel
from linsep.kernel.networks import without_idle_inputs
from tests.kernel.forging import answer, assert_rejected, circuit, sample, table, unit

POINTS = list(product((0, 1), repeat=3))


def as_circuit(column):
    """A gate for each row, and then one each for "not true" and for "defined"."""
    gates = [{"kind": "and", "of": [2 * j + 1 - v for j, v in enumerate(x, 1)]} for x in POINTS]
    for mark in "1-":
        gates.append({"kind": "and", "of": [2 * k + 9 for k in range(8) if column[k] == mark]})
    return circuit(3, gates, output=25, care=26) | {"order": [2, 0, 1]}


def as_sample(column):
    defined = [k for k in range(8) if column[k] != "-"]
    columns = [[POINTS[k][j] for k in defined] for j in range(3)]
    return sample(columns, [int(column[k]) for k in defined])


def random_unit(rng, size):
    return unit(rng.choices([-2, -1, 0, 0, 1, 2], k=size), rng.randint(-1, 1))


def output(network, x):
    def fires(unit, seen):
        score = sum(map(mul, unit["weights"], seen), unit["bias"])
        return int(score > 0 if network["convention"] == "gt" else score >= 0)

    hidden, (last,) = network["layers"]
    values = [2 * fires(u, x) - 1 if network["bipolar"] else fires(u, x) for u in hidden]
    return fires(last, [*values, *x])


@pytest.mark.parametrize("stored", [table, as_circuit, as_sample])
def test_a_network_is_accepted_just_where_naive_arithmetic_agrees(stored):
    rng = random.Random(0)
    for _ in range(80):
        skip, bipolar = rng.choices([False, True], k=2)
        layers = [[random_unit(rng, 3), random_unit(rng, 3)], [random_unit(rng, 5 if skip else 2)]]
        network = {"layers": layers, "skip": skip, "bipolar": bipolar}
        network["convention"] = rng.choice(["ge", "gt"])
        column = [rng.choice([str(output(network, x))] * 3 + ["-"]) for x in POINTS]
        genuine = answer("network", stored("".join(column)), **network)
        k = rng.randrange(8)
        column[k] = str(1 - output(network, POINTS[k]))
        assert_rejected(genuine, stored("".join(column)), "the network gets a row wrong")


@pytest.mark.parametrize(
    ("column", "weighted", "left", "kept"),
    [
        ("00--00--11001100", set(), "0-10", [0, 2]),
        ("00--00--11001100", {3}, "00--1100", [0, 2, 3]),
        ("000-", set(), "000-", [0, 1]),
        ("--11", set(), "-1", [0]),
    ],
)
def test_an_input_goes_if_neither_the_table_nor_a_weight_uses_it(column, weighted, left, kept):
    smaller, found = without_idle_inputs(kernel.stored_function(table(column)), weighted)
    assert (str(smaller), found) == (f"the column {left}", kept)


@pytest.mark.parametrize("stored", [table, as_circuit, as_sample])
def test_an_output_that_sees_no_hidden_unit_is_a_constant(stored):
    genuine = answer("network", stored("1111-111"), layers=[[], [unit([], 0)]])
    assert_rejected(genuine, stored("1111-110"), "the network gets a row wrong")
