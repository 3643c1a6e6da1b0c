import random
from itertools import product
from operator import mul

import pytest

from linsep import kernel
from linsep.kernel.circuit import Adders
from tests.kernel.forging import (
    assert_rejected,
    assert_too_large,
    changed,
    circuit,
    forgeries,
    separable,
    vote,
)

# Two of three inputs, by a full adder. Node 5 is the carry, and the output is its twin.
GATES = [
    {"kind": "xor", "of": [2, 4, 6]},
    vote([2, 4, 6], [1, 1, 1], 2),
    vote([6, 4, 2], [2] * 3, 3),
]
ADDERS = {
    "gates": [],
    "twins": [{"node": 6, "equals": 10, "leaves": [1, 2, 3]}],
    "steps": [{"of": [2, 4, 6], "sum": 8, "carry": 10, "leaves": [1, 2, 3]}],
    "leaves": [4, 5],
}
MAJORITY = separable(circuit(3, GATES), [1, 1, 1], -2, adders=ADDERS)


@pytest.fixture(autouse=True)
def only_the_adders_can_prove_it(monkeypatch):
    def no_diagram(self, diagram, levels):
        raise kernel.CertificateError("the adders do not show it")

    monkeypatch.setattr("linsep.kernel.circuit.StoredCircuit.rows", no_diagram)


@forgeries(
    (MAJORITY, {"adders.steps.0.sum": 9}, "sum is wrong"),
    (MAJORITY, {"adders.steps.0.carry": 8}, "carry is wrong"),
    (MAJORITY, {"adders.steps.0.sum": 0}, "an adder's sum is wrong"),
    (MAJORITY, {"adders.steps.0.carry": 0}, "an adder's carry is wrong"),
    (MAJORITY, {"adders.twins.0.equals": 11}, "two twins differ"),
    (MAJORITY, {"adders.twins.0.equals": 0}, "two twins differ"),
    (MAJORITY, {"adders.steps.0.of": [2, 4, 6, 6]}, "two or three literals"),
    (MAJORITY, {"adders.steps.0.leaves": [1, 2]}, "not closed by its leaves"),
    (MAJORITY, {"adders.steps.0.leaves": [0, 1, 2, 3]}, "no input and no gate"),
    (MAJORITY, {"adders.leaves": [4, 5, 7]}, "no input and no gate"),
    (MAJORITY, {"adders.steps.0.carry": 14}, "not closed by its leaves"),
    (MAJORITY, {"adders.twins.0.equals": 8}, "twins differ"),
    (MAJORITY, {"adders.twins.0.equals": 12}, "does not follow what it equals"),
    (MAJORITY, {"adders.gates": [{"kind": "and", "of": [14]}]}, "itself or a later gate"),
    (MAJORITY, {"bias": -1}, "do not show it"),
    (MAJORITY, {"bias": -3}, "do not show it"),
    (MAJORITY, {"function.output": 13}, "do not show it"),
    (MAJORITY, {"weights": [1, 1, 2], "adders.leaves": [3, 4, 5]}, "do not show it"),
    (MAJORITY, {"weights": [2, 1, 1], "adders.leaves": [2, 3, 4, 5]}, "do not show it"),
)
def test_a_forgery_is_rejected(genuine, changes, message):
    assert_rejected(genuine, changes, message)


@pytest.mark.parametrize(
    "changes",
    [
        {"weights": [5, 5, 5], "bias": -7},
        {"weights": [-1, -1, -1], "bias": 1, "function.output": 13},
        {"convention": "gt", "bias": -1},
    ],
)
def test_the_same_adders_serve_any_unit_of_equal_weights(changes):
    assert kernel.check(changed(MAJORITY, changes))


def test_scores_that_no_row_has_do_not_count():
    # The output is x1 ∧ x2 as "carry and not sum", which is false where the leaves add up to 3.
    gates = [{"kind": "xor", "of": [2, 4]}, {"kind": "and", "of": [2, 4]}]
    step = {"of": [2, 4], "sum": 6, "carry": 8, "leaves": [1, 2]}
    adders = {"gates": [], "twins": [], "steps": [step], "leaves": [3, 4]}
    function = circuit(2, [*gates, {"kind": "and", "of": [8, 7]}])
    assert kernel.check(separable(function, [1, 1], -2, adders=adders))
    negated = changed(function, {"function.output": 11})
    assert kernel.check(separable(negated, [-1, -1], 1, adders=adders))
    # A score of 2 is possible, so an output that is wrong only there is refused.
    answer = separable(function, [1, 1], -2, adders=adders)
    assert_rejected(answer, {"function.output": 0}, "do not show it")
    assert_rejected(answer, {"function.output": 7}, "do not show it")


def random_adders(rng, n):
    """Right adders of any literals, which follow one gate. Their sums and carries are new gates."""
    gates, steps, inputs = [], [], list(range(1, n + 1))
    for node in range(n + 2, n + 8, 2):
        addends = rng.choices(range(2 * node), k=rng.randint(2, 3))
        gates += [{"kind": "xor", "of": addends}, vote(addends, [1] * len(addends), 2)]
        steps.append({"of": addends, "sum": 2 * node, "carry": 2 * node + 2, "leaves": inputs})
    return {"gates": gates, "twins": [], "steps": rng.choices(steps, k=5), "leaves": inputs}


def test_right_adders_prove_just_the_right_units():
    rng, points = random.Random(0), list(product((0, 1), repeat=3))
    for _ in range(60):
        weights, bias = rng.choices([-3, -2, -1, 1, 2, 3], k=3), rng.randint(-3, 3)
        literals = [2 * node + (weight < 0) for node, weight in enumerate(weights, 1)]
        quota = max(-bias - sum(weight for weight in weights if weight < 0), 0)
        function = circuit(3, [vote(literals, map(abs, weights), quota)])
        stored = kernel.stored_function(function | {"adders": random_adders(rng, 3)})
        sums = [sum(map(mul, weights, x)) for x in points]
        for other in range(-4, 5):
            right = all((total + other >= 0) == (total + bias >= 0) for total in sums)
            adders = Adders(stored.adders, 3, stored.gates, stored.tick)
            assert adders.prove(weights, other, stored.output) == right


def test_a_window_knows_the_constants():
    function = circuit(1, [{"kind": "and", "of": [2, 1]}, {"kind": "and", "of": [4]}])
    adders = {"gates": [], "twins": [], "steps": [], "leaves": [1]}
    genuine = separable(function, [1], -1, adders=adders)
    assert_rejected(genuine, {"function.gates.0.of.1": 0}, "do not show it")


def test_adders_cannot_copy_a_long_weight_without_end(monkeypatch):
    monkeypatch.setattr("linsep.kernel.values.MAX_BITS", 4000)
    long = MAJORITY | {"weights": [2**1000] * 3, "bias": -(2**1001)}
    assert_too_large(changed(long, {"adders.leaves": []}), "grow too long")


def test_windows_cannot_walk_the_same_gates_without_end(monkeypatch):
    monkeypatch.setattr("linsep.kernel.diagram.MAX_NODES", 1000)
    hostile = changed(MAJORITY, {"adders.steps": lambda steps: steps * 500})
    assert_too_large(hostile, "passed 1,000 nodes")
