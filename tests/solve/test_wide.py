"""The ways to decide a circuit whose diagram is too large, or whose weights are too many."""

import json
import random
import subprocess
import sys
import time

import pytest

import linsep
from linsep.model.answers import Unit
from linsep.model.circuits import CircuitBuilder, tabulated
from linsep.model.functions import default_inputs
from linsep.solve.backends.oxidd import Diagram
from linsep.solve.circuits import trades
from linsep.solve.circuits.adders import counted_vote
from linsep.solve.circuits.diagrams import unit_by_levels
from linsep.solve.circuits.structure import first_use_order, interchangeable
from tests.solve.test_circuits import random_circuit
from tests.support import assert_balances


def counter(n, quota, *, negated=False, spoilt=False):
    """At least `quota` of n inputs, from full adders of AND and OR gates in a random tree."""
    rng, c = random.Random(n), CircuitBuilder(default_inputs(n))

    def differ(a, b):
        return c.any_of([c.all_of([a, b ^ 1]), c.all_of([a ^ 1, b])])

    inputs = [c.input(i) for i in range(n)]
    column, reached, place = list(inputs), 1, 0
    while column:
        carries = []
        while len(column) > 1:
            rng.shuffle(column)
            a, b, third = [*column, 0][:3]
            column[:3] = [differ(differ(a, b), third)]
            carries.append(c.any_of([c.all_of([a, b]), c.all_of([differ(a, b), third])]))
        reached = (c.all_of if quota >> place & 1 else c.any_of)([column[0], reached])
        column, place = carries, place + 1
    if spoilt:  # on one row, which no sample meets
        reached = c.any_of([reached, c.all_of(x ^ (i % 5 > 0) for i, x in enumerate(inputs))])
    return c.circuit(reached ^ negated)


@pytest.mark.parametrize("convention", ["ge", "gt"])
def test_a_counter_is_proved_by_its_adders(convention):
    result = linsep.check(counter(201, 101), convention=convention)
    assert (result.weights, result.decided_by) == ((1,) * 201, "adders")
    assert result.bias == {"ge": -101, "gt": -100}[convention]
    assert "adders" in json.loads(result.to_json())


def test_a_saved_counter_opens_again(tmp_path):
    result = linsep.check(counter(150, 40, negated=True))
    (tmp_path / "a.json").write_text(result.to_json())
    (loaded,) = linsep.load(tmp_path / "a.json")
    assert (loaded.certificate, loaded.to_json()) == (Unit((-1,) * 150, 39), result.to_json())


def test_a_counter_that_is_wrong_on_one_row_gets_no_weights():
    circuit = counter(100, 50, spoilt=True)
    assert counted_vote(circuit, first_use_order(circuit)) is None


def test_the_voter_of_the_epfl_suite(corpus):
    result = linsep.check(corpus / "wide/voter.aig")
    assert result.certificate == Unit((1,) * 1001, -501)


def test_a_rule_of_two_large_votes_gets_a_trade_with_no_diagram():
    votes = ", ".join(f"{900_000 // k}*m{k}" for k in range(1, 121))
    result = linsep.check(f"atleast(60%, m1..m120) and atleast(85%, {votes})")
    assert (len(result.core), result.decided_by) == (4, "highs")
    assert_balances(result.core)


def test_trades_are_proposed_just_where_four_rows_contradict(monkeypatch):
    monkeypatch.setattr(trades, "killable", lambda work, *arguments: work(*arguments))
    outcomes = set()
    for seed in range(60):
        circuit = random_circuit(random.Random(seed))
        if trades.is_rule(circuit):
            core = trades.proposed_trade(circuit, interchangeable(circuit))
            expected = linsep.check(circuit)
            assert (core is not None) == (not expected.separable and len(expected.core) == 4)
            outcomes.add(core is None)
            if core:
                assert_balances(core)
    assert outcomes == {True, False}


def test_weights_by_levels_are_right_whenever_there_are_any():
    found = 0
    for seed in range(200):
        circuit = random_circuit(random.Random(seed))
        diagram = Diagram(circuit, first_use_order(circuit), 10_000)
        unit = unit_by_levels(diagram.graph(1), diagram.order, len(circuit.inputs))
        if unit:
            found += 1
            assert all((unit.score(x) >= 0) == y for x, y in tabulated(circuit).rows())
    assert found > 50


def test_a_long_comparator_gets_powers_of_two():
    result = linsep.check("comparator:300")
    assert result.weights == tuple(s * 2**k for s in (1, -1) for k in range(299, -1, -1))
    assert (result.bias, result.decided_by) == (0, "diagram")


def test_unused_inputs_of_a_pla_cost_no_table(write):
    result = linsep.check(write("a.pla", f".i 26\n.o 1\n{'-' * 24}10 1\n"))
    assert (result.weights, result.bias) == ((0,) * 24 + (1, -1), -1)
    assert json.loads(result.to_json())["function"]["kind"] == "circuit"


def test_the_time_limit_ends_a_large_diagram(monkeypatch):
    monkeypatch.setattr("linsep.solve.decide._without_diagram", lambda *_: None)
    start = time.monotonic()
    assert linsep.check(counter(301, 151), timeout=2).verdict == "unknown"
    assert time.monotonic() - start < 15  # one call into oxidd takes a minute


@pytest.mark.skipif(sys.platform != "linux", reason="limits the address space")
def test_a_diagram_is_built_within_a_gigabyte_of_addresses():
    command = 'ulimit -v 1000000; OPENBLAS_NUM_THREADS=1 "$0" -m linsep check comparator:30'
    ran = subprocess.run(["sh", "-c", command, sys.executable], capture_output=True, text=True)
    assert (ran.returncode, ran.stderr) == (0, "")
