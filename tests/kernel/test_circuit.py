import random
from itertools import product
from operator import mul

import pytest

from linsep import kernel
from linsep.kernel.networks import WrongRow
from tests.kernel.forging import (
    XOR_CORE,
    answer,
    assert_rejected,
    assert_too_large,
    circuit,
    forgeries,
    refuted,
    row,
    separable,
    ticks,
    unit,
    vote,
)
from tests.kernel.test_verify import fires, score

XOR = refuted(circuit(2, [{"kind": "xor", "of": [2, 4]}]), XOR_CORE)
VOTE = separable(circuit(3, [vote([2, 4, 6], [2, 1, 1], 3)]), [2, 1, 1], -3)


@forgeries(
    (XOR, {"function.gates.0.kind": "nand"}, "the kind 'nand' is unknown"),
    (XOR, {"function.gates.0.quota": 1}, "the key 'quota' is unknown"),
    (XOR, {"function.gates.0.of.0": -1}, "a literal is negative"),
    (XOR, {"function.gates.0.of.0": 6}, "itself or a later gate"),
    (XOR, {"function.output": 8}, "the output is no node"),
    (XOR, {"function.care": 8}, "the care is no node"),
    (XOR, {"function.output": 7}, r"no row \[0, 0\] with output 0"),
    (XOR, {"function.care": 3}, r"no row \[1, 0\] with output 1"),
    (XOR, {"core.0": row([2, 2], 0)}, r"no row \[2, 2\]"),
    (VOTE, {"function.gates.0.weights": [2, 1]}, "a weight for each operand"),
    (VOTE, {"function.gates.0.weights.1": 0}, "weight is not positive"),
    (VOTE, {"order": [3]}, "an input that does not exist"),
    (VOTE, {"order": [-1]}, "an input that does not exist"),
    (VOTE, {"order": [0, 0, 0], "bias": -2}, "the weights get a row wrong"),
)
def test_a_forgery_is_rejected(genuine, changes, message):
    assert_rejected(genuine, changes, message)


def random_gates(rng, n, count):
    gates = []
    for node in range(n + 1, n + 1 + count):
        literals = [rng.randrange(2 * node) for _ in range(rng.randint(0, 4))]
        weights = [rng.randint(1, 5) for _ in literals]
        plain = [{"kind": kind, "of": literals[:3]} for kind in ("and", "xor")]
        gates.append(rng.choice([*plain, *[vote(literals, weights, rng.randint(0, 8))] * 2]))
    return gates


def value(function, x):
    nodes = [0, *x]

    def on(literal):
        return nodes[literal // 2] ^ literal % 2

    for gate in function["gates"]:
        operands = [on(literal) for literal in gate["of"]]
        if gate["kind"] == "atleast":
            total = sum(w * v for w, v in zip(gate["weights"], operands, strict=True))
            nodes.append(int(total >= gate["quota"]))
        else:
            nodes.append(int(all(operands)) if gate["kind"] == "and" else sum(operands) % 2)
    return on(function["output"]) if on(function["care"]) else None


@pytest.mark.parametrize("count", [1, 2, 5])
def test_random_circuits_agree_with_naive_evaluation(count):
    rng, n, outcomes = random.Random(count), 3, set()
    for _ in range(150):
        top = 2 * (n + count)
        care = rng.choice([1, rng.randrange(top + 2)])
        keys = circuit(n, random_gates(rng, n, count), top + rng.randint(-1, 1), care)
        stored = kernel.stored_function(keys | {"order": rng.sample(range(n), rng.randint(0, n))})
        rows = [(x, value(keys["function"], x)) for x in product((0, 1), repeat=n)]
        for x, y in rows:
            assert [stored.count(x, 0), stored.count(x, 1)] == [y == 0, y == 1]
        units = [([rng.randint(-2, 2) for _ in range(n)], rng.randint(-3, 3)) for _ in range(5)]
        for weights, bias in [*units, *filter(None, [stored.own_unit(stored.output)])]:
            for strict in (False, True):
                scores = [sum(w * v for w, v in zip(weights, x, strict=True)) for x, _ in rows]
                fired = [score + bias > 0 if strict else score + bias >= 0 for score in scores]
                right = all(y in (None, fires) for fires, (_, y) in zip(fired, rows, strict=True))
                assert stored.separated((weights, bias), strict) == right
                outcomes.add(right)
    assert outcomes == {False, True}


def majority(n):
    return vote(range(2, 2 * n + 1, 2), [1] * n, n // 2 + 1)


def test_weights_wrong_on_one_row_in_two_to_the_sixty_are_rejected():
    odd_row = {"kind": "and", "of": [2 * j + j % 2 for j in range(1, 61)]}
    either = {"kind": "and", "of": [123, 125]}
    genuine = separable(circuit(60, [majority(60), odd_row, either], 122), [1] * 60, -31)
    assert_rejected(genuine, {"function.output": 127}, "the weights get a row wrong")


@pytest.mark.parametrize("size", [1, 2, 3, 4, 7, 8, 13])
def test_inputs_that_share_levels_still_have_every_count(size):
    members = range(2, 2 * size + 1, 2)
    for count in range(size + 1):
        votes = [vote(members, [1] * size, quota) for quota in (count, count + 1)]
        exactly = {"kind": "and", "of": [2 * size + 2, 2 * size + 5]}
        never = separable(circuit(size, [*votes, exactly], 0), [0] * size, -1)
        assert_rejected(never, {"function.output": 2 * size + 6}, "the weights get a row wrong")


ALIKE = separable(circuit(3, [vote([2, 4, 6], [1, 1, 1], 2)]), [2, 2, 2], -4)
SECOND = separable(circuit(3, [], 4), [0, 2, 0], -1)
APART = [{"kind": "and", "of": of} for of in ([2], [4], [6], [10, 13])]
NEVER = separable(circuit(3, [{"kind": "and", "of": [2, 4, 6]}], 0), [0, 0, 0], -1)


@forgeries(
    (ALIKE, {"weights": [2, 4, 0]}, "get a row wrong"),
    (ALIKE, {"function.gates.0": vote([2, 4, 6], [2, 1, 3], 4)}, "get a row wrong"),
    (SECOND, {"weights": [1, 1, 1], "function.output": 0, "function.care": 5, "bias": -2}, "wrong"),
    (SECOND, {"weights": [1, 1, 1], "bias": -2}, "get a row wrong"),
    (NEVER, {"function.output": 14, "function.gates": APART}, "get a row wrong"),
    (NEVER, {"function.output": 8, "function.gates.0.of.2": 7}, "get a row wrong"),
)
def test_inputs_that_differ_in_weight_or_wiring_share_no_level(genuine, changes, message):
    assert_rejected(genuine, changes, message)


def circuit_of_groups(rng, groups):
    """The inputs of a group are wired alike, but for a stray literal here and there."""
    n, gates = len(groups), []
    for node in range(n + 1, n + 1 + rng.randint(1, 3)):
        terms = [(rng.randrange(2 * n + 2, 2 * node), 2) for _ in gates[: rng.randrange(3)]]
        terms += [(rng.randrange(2 * n + 2), 1)] * rng.choice([0, 0, 0, 1, 2])
        for group in rng.choices([0, 1], k=rng.randint(1, 3)):
            negated, weight = rng.randrange(2), rng.randint(1, 2)
            terms += [(2 * j + negated, weight) for j, own in enumerate(groups, 1) if own == group]
        rng.shuffle(terms)
        literals, weights = [k for k, _ in terms], [weight for _, weight in terms]
        plain = [{"kind": kind, "of": literals} for kind in ("and", "xor")]
        gates.append(rng.choice([*plain, *[vote(literals, weights, rng.randint(0, n))] * 3]))
    top = 2 * (n + len(gates))
    output = rng.choice([top, top, top + 1, rng.randrange(top)])
    care = rng.choice([1, rng.randrange(top + 2), top - 1])
    return circuit(n, gates, output, care) | {"order": rng.sample(range(n), n)}


def test_shared_levels_lose_no_wrong_row_and_no_margin():
    rng, outcomes, shared = random.Random(0), [], 0

    def on_groups(groups):
        common = rng.choices(range(-2, 3), k=2)
        weights = [common[group] + (rng.random() < 0.05) for group in groups]
        return unit(weights, rng.randint(-6, 6))

    for _ in range(150):
        groups = rng.choices([0, 1], [4, 1], k=rng.randint(3, 6))
        keys, n = circuit_of_groups(rng, groups), len(groups)
        rows = [(x, value(keys["function"], x)) for x in product((0, 1), repeat=n)]
        defined = {k: (x, y) for k, (x, y) in enumerate(rows) if y is not None}
        stored, weights = kernel.stored_function(keys), on_groups(groups)["weights"]
        shared += len(set(stored.shared_levels(weights))) < n
        sums = {(sum(map(mul, weights, x)), y) for x, y in defined.values()}
        for bias in {step - total for total, _ in sums for step in (-1, 0)}:
            right = all((total + bias >= 0) == y for total, y in sums)
            assert stored.separated((weights, bias), False) == right
        for skip in (False, False, True):
            last = unit(rng.choices(range(-2, 3), k=2), rng.randint(-2, 2))
            last["weights"] += on_groups(groups)["weights"] * skip
            network = {
                "layers": [[on_groups(groups), on_groups(groups)], [last]],
                "skip": skip,
                "activation": rng.choice(["step", "sign", "relu", "identity"]),
                "convention": rng.choice(["ge", "gt"]),
            }
            scores = {k: score(network, x) for k, (x, _) in defined.items()}
            wrong = [k for k, (_, y) in defined.items() if fires(network, scores[k]) != y]
            outcomes.append(not wrong)
            if wrong:
                with pytest.raises(WrongRow) as raised:
                    kernel.check(answer("verify", keys, **network))
                assert raised.value.position in wrong
            else:
                _, *margin = kernel.check(answer("verify", keys, **network))
                assert [claim.margin for claim in margin] == sorted(map(abs, scores.values()))[:1]
    assert min(shared, outcomes.count(True), outcomes.count(False)) > 40


def test_a_large_chamber_has_a_small_diagram(monkeypatch):
    monkeypatch.setattr("linsep.kernel.diagram.MAX_NODES", 200)
    assert kernel.check(separable(circuit(5001, [majority(5001)]), [2] * 5001, -5002))


def test_a_vote_needs_no_diagram_for_its_own_weights(monkeypatch):
    monkeypatch.setattr("linsep.kernel.diagram.MAX_NODES", 5)
    assert kernel.check(separable(circuit(21, [majority(21)]), [1] * 21, -11))
    assert kernel.check(separable(circuit(21, [majority(21)], 45), [-1] * 21, 10))
    assert_too_large(separable(circuit(21, [majority(21)]), [2] * 21, -22), "passed 5 nodes")


def test_a_deep_diagram_does_not_overflow_the_stack():
    gate = vote(range(2, 4001, 2), [1] * 2000, 1)
    assert ticks(separable(circuit(2000, [gate]), list(range(1, 2001)), -1)) > 2000


def test_one_long_weight_is_not_copied_to_every_node():
    hostile = separable(circuit(121, [majority(121)]), [*range(120), 1 << 660_000], -61)
    assert_too_large(hostile, "grow too long")


def test_long_weights_in_a_gate_count_against_the_diagram(monkeypatch):
    monkeypatch.setattr("linsep.kernel.diagram.MAX_NODES", 1000)
    for weight in (1, 1 << 100_000):
        gate = vote(range(2, 22, 2), [weight] * 10, 5 * weight)
        answer = separable(circuit(10, [gate]), list(range(100, 110)), -500)
        if weight == 1:
            assert kernel.check(answer)
        else:
            assert_too_large(answer, "passed 1,000 nodes")


def test_the_work_of_a_plain_gate_counts_against_the_diagram(monkeypatch):
    monkeypatch.setattr("linsep.kernel.diagram.MAX_NODES", 50)
    parity = circuit(40, [{"kind": "xor", "of": list(range(2, 81, 2))}])
    assert_too_large(separable(parity, list(range(40)), 0), "passed 50 nodes")


def test_the_scores_of_a_circuit_are_whole_and_its_order_is_kept():
    stored = kernel.stored_function(VOTE | {"order": [2]})
    assert (stored.grain, stored.order) == (1, [2, 0, 1])


def test_a_circuit_describes_itself_and_is_not_listed():
    stored = kernel.stored_function(VOTE)
    assert str(stored) == "a circuit of 1 gates"
    with pytest.raises(kernel.TooLarge, match="too many rows to list"):
        stored.sample()
