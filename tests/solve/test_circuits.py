import random
from contextlib import suppress

import pytest

import linsep
from linsep.model.answers import Unit
from linsep.model.circuits import CircuitBuilder, tabulated
from linsep.model.functions import default_inputs
from linsep.solve import decide as circuits
from linsep.solve.backends import oxidd as diagram
from linsep.solve.circuits import diagrams
from linsep.solve.circuits.structure import sampled_exchange
from tests.support import ROOT, UNITED_STATES, assert_balances, assert_certified


def random_circuit(rng):
    n = rng.randint(2, 12)
    builder = CircuitBuilder(default_inputs(n))
    literals = [builder.input(i) for i in range(n)]
    is_rule = rng.random() < 0.6

    def vote(pool):
        members = rng.sample(pool, rng.randint(1, len(pool)))
        terms = [(rng.choice([1, 1, 1, 2, 5]), m ^ (rng.random() < 0.1)) for m in members]
        return builder.at_least(rng.randint(1, sum(weight for weight, _ in terms)), terms)

    for _ in range(rng.randint(2, 5)):
        pair = [literal ^ rng.randrange(2) for literal in rng.sample(literals, 2)]
        gates = [vote(literals), builder.all_of(pair), builder.odd(pair)]
        literals.append(vote(literals[:n]) if is_rule else rng.choice(gates))
    output = rng.choice([builder.all_of, builder.any_of])(literals[-2:])
    return builder.circuit(output, care=vote(literals[:n]) if rng.random() < 0.25 else 1)


def too_large(work, circuit):
    raise diagram.DiagramTooLarge


@pytest.mark.parametrize("engine", ["diagram", "z3"])
@pytest.mark.parametrize("seed", range(120))
def test_the_wide_path_agrees_with_the_table_path(seed, engine, monkeypatch):
    monkeypatch.setattr(circuits, "FEW_INPUTS", 0)
    monkeypatch.setattr(circuits, "MAX_TABLE_INPUTS", 0)
    if engine == "z3":
        monkeypatch.setattr(circuits, "_without_diagram", lambda *_: None)
        monkeypatch.setattr(diagrams, "with_small_diagram", too_large)
        monkeypatch.setattr(diagrams, "with_large_diagram", too_large)
    if seed % 2:
        monkeypatch.setattr(circuits, "sampled_reversal", lambda *_: None)
    circuit = random_circuit(random.Random(seed))
    verdict = "unknown"
    with suppress(linsep.Undecided):
        wide = linsep.Result(circuit, "ge", circuits.decide_circuit(circuit))
        assert_certified(wide, list(tabulated(circuit).rows()))
        verdict = wide.verdict
    # Without a diagram, weights would rest on Z3's word, which is no verdict.
    expected = linsep.check(circuit).verdict
    assert verdict == expected or (engine, verdict, expected) == ("z3", "unknown", "separable")


def random_chambers(rng):
    sizes = [rng.randint(1, 9), rng.randint(1, 5), rng.randint(1, 2)]
    builder = CircuitBuilder(default_inputs(sum(sizes)))
    literals = rng.sample([builder.input(i) for i in range(sum(sizes))], sum(sizes))
    chambers = [[literals.pop() for _ in range(size)] for size in sizes]

    def gate():
        parts = [(c, rng.randint(1, 3), rng.random() < 0.15) for c in rng.sample(chambers, 2)]
        terms = [(w, m ^ negated) for c, w, negated in parts[: rng.randint(1, 2)] for m in c]
        if rng.random() < 0.2:
            return rng.choice([builder.odd, builder.all_of])(m for _, m in terms)
        return builder.at_least(rng.randint(1, sum(w for w, _ in terms)), terms)

    output = rng.choice([builder.all_of, builder.any_of])([gate(), gate()])
    return builder.circuit(output, care=gate() if rng.random() < 0.25 else 1)


@pytest.mark.parametrize("seed", range(80))
def test_tying_interchangeable_inputs_changes_no_verdict(seed, monkeypatch):
    monkeypatch.setattr(circuits, "FEW_INPUTS", 0)
    monkeypatch.setattr(circuits, "sampled_reversal", lambda *_: None)
    circuit = random_chambers(random.Random(seed))
    wide = linsep.Result(circuit, "ge", circuits.decide_circuit(circuit))
    assert wide.verdict == linsep.check(tabulated(circuit)).verdict


def test_a_chamber_of_thousands_is_decided_either_way():
    assert linsep.check("king and atleast(2501, m1..m5000)").weights == (2500, *[1] * 5000)
    assert len(linsep.check("atleast(2000, a1..a4000) and atleast(900, b1..b3000)").core) == 4


def test_random_exchanges_refute_a_unate_function_and_never_a_vote():
    core = sampled_exchange(*linsep.read("(a1 and not a2) or (a3 and atleast(20, b1..b40))"))
    assert len(core) == 4
    assert_balances(core)
    assert sampled_exchange(*linsep.read("a or (not b and atleast(20, c1..c40))")) is None


@pytest.mark.parametrize(
    "rule",
    [
        UNITED_STATES,
        ROOT / "benchmarks/nice.rule",
        "parity:500",
        "atleast(20, a1..a40) and atleast(20, b1..b40)",
    ],
)
def test_wide_refutations_have_four_rows(rule):
    core = linsep.check(rule).core
    assert len(core) == 4
    assert_balances(core)


@pytest.mark.parametrize(
    ("function", "unit"),
    [
        ("majority:501", Unit((1,) * 501, -251)),
        ("king and atleast(151, m1..m300)", Unit((150, *[1] * 300), -301)),
        ("comparator:64", Unit(tuple(s * 2**k for s in (1, -1) for k in range(63, -1, -1)), 0)),
        ("(x1 and x40) or (x1 and not x1 and atleast(3, x2..x39))", Unit((1, *[0] * 38, 1), -2)),
    ],
)
def test_wide_weights(function, unit):
    assert linsep.check(function).certificate == unit


def test_a_plain_vote_is_answered_by_its_own_weights():
    rng = random.Random(0)
    weights = [rng.getrandbits(200) for _ in range(400)]
    result = linsep.check(f"[{sum(weights) // 2}; {','.join(map(str, weights))}]")
    assert (list(result.weights), result.decided_by) == (weights, "vote")


def test_least_weights_of_a_wide_rule():
    result = linsep.check("king and atleast(21, m1..m40)", minimal=True)
    assert result.weight_sum == result.lower_bound == 60


def test_an_output_that_cannot_be_checked_is_unknown_and_the_others_are_answered(
    cli, write, monkeypatch
):
    monkeypatch.setattr("linsep.kernel.diagram.MAX_NODES", 100)
    names = [f"a{i}" for i in range(60)]
    gates = "".join(
        f".names t{i} a{i + 1} t{i + 1}\n" + ("11 1\n", "00 0\n")[i % 2] for i in range(59)
    )
    blif = f".inputs {' '.join(names)}\n.outputs t59 t1\n.names a0 t0\n1 1\n{gates}.end\n"
    ran = cli("check", write("chain.blif", blif), "--json")
    assert (ran.status, [answer["verdict"] for answer in ran.answers]) == (
        3,
        ["unknown", "separable"],
    )
    assert "nodes" in ran.answers[0]["reason"]
