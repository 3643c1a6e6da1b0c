import pytest

import linsep
from linsep import kernel
from linsep.kernel.answers import GE
from linsep.kernel.hidden_units import check_refutation
from linsep.kernel.values import no_limit
from tests.kernel.forging import (
    GONE,
    XOR_CORE,
    answer,
    assert_rejected,
    assert_too_large,
    changed,
    circuit,
    claims,
    forgeries,
    sample,
    table,
    unit,
)
from tests.support import document

LAYERS = [[unit([1, 1], "-1/2"), unit([-1, -1], "1.5")], [unit([1, 1], "-1.5")]]
BY_HAND = answer("network", table("0110"), layers=LAYERS)
REFUTED = {"verdict": "not-separable", "core": XOR_CORE, "assurance": "checked"}
XOR = BY_HAND | REFUTED | {"hidden": 2, "lower_bound": 2, "skip": False}
SKIP_LAYERS = [[unit([1, 1], -2)], [unit([-2, 1, 1], -1)]]
SKIP = XOR | {"layers": SKIP_LAYERS, "hidden": 1, "lower_bound": 1, "skip": True}
AND = answer(
    "network", table("0001"), layers=[[unit([1, 1], -2)]], verdict="separable", **unit([1, 1], -2)
)
WASTEFUL = [[*LAYERS[0], unit([0, 0], 0)], [unit([1, 1, 0], -2)]]
WASTEFUL_SKIP = [LAYERS[0], [unit([1, 1, 0, 0], -2)]]


@forgeries(
    (XOR, {"layers.0.0.bias": 0}, "the network gets a row wrong"),
    (XOR, {"layers.1.0.bias": -1}, "the network gets a row wrong"),
    (AND, {"layers.0.0.bias": -1}, "the network gets a row wrong"),
    (AND, {"convention": "gt", "bias": -1}, "the network gets a row wrong"),
    (AND, {"convention": "gt", "layers.0.0.bias": -1}, "the weights get a row wrong"),
    (SKIP, {"convention": "gt", "layers.1.0.bias": 0}, "the network gets a row wrong"),
    (SKIP, {"convention": "gt", "layers.0.0.bias": -1}, "the network gets a row wrong"),
    (XOR, {"layers": []}, "one layer or two"),
    (XOR, {"layers": [LAYERS[0], *LAYERS]}, "one layer or two"),
    (XOR, {"layers.1": LAYERS[1] * 2}, "the last layer is not a single unit"),
    (XOR, {"hidden": 1}, "hidden is not the number"),
    (XOR, {"layers.1": []}, "last layer is not a single unit"),
    (XOR, {"hidden": 3}, "is not the number of hidden units"),
    (XOR, {"skip": True}, "a unit has 2 weights, where 4 are needed"),
    (XOR, {"skip": 0}, "0 is not true or false"),
    (XOR, {"layers.0.1.weights": [1]}, "a unit has 1 weights, where 2 are needed"),
    (XOR, {"layers.0.1.note": ""}, "the key 'note' is unknown"),
    (XOR, {"lower_bound": 3}, "the lower bound is above the answer"),
    (XOR, {"core.0": GONE}, "the core does not balance"),
    (AND, {"bias": -1}, "the weights get a row wrong"),
    (XOR, {"weights": [1, 1]}, "it has weights or a bias"),
    (BY_HAND, {"weights": [1, 1]}, "it has weights or a bias"),
    (BY_HAND, {"core": XOR_CORE}, "the verdict calls for none"),
    (XOR, {"layers": WASTEFUL, "hidden": 3, "lower_bound": 3}, "its bound is not proved"),
    (SKIP, {"layers": WASTEFUL_SKIP, "hidden": 2, "lower_bound": 2}, "its bound is not proved"),
    (BY_HAND, {"lower_bound": 1, "assurance": "checked"}, "its bound is not proved"),
)
def test_a_forgery_is_rejected(genuine, changes, message):
    assert_rejected(genuine, changes, message)


def test_each_claim_has_its_own_assurance():
    right = "the layers compute the function; hidden units:"
    wiring = "the output sees only the hidden units"
    assert claims(BY_HAND) == [("checked", f"{right} 2 ({GE}; {wiring})")]
    assert claims(AND)[0] == ("checked", f"{right} 0 ({GE})")
    assumed = f"(one hidden layer; {wiring})"
    assert claims(XOR)[2] == ("checked", f"hidden units: no fewer than 2 {assumed}")
    stored = XOR | {"layers": WASTEFUL, "hidden": 3, "lower_bound": 3, "assurance": "solver"}
    assert claims(stored)[2] == ("solver", f"hidden units: no fewer than 3 {assumed}")


def test_each_claim_states_its_assumptions():
    (_, right), _, (_, bound) = claims(SKIP)
    assert "skip: the output sees the inputs too" in right
    assert bound.endswith("than 1 (one hidden layer; skip: the output sees the inputs too)")
    ((_, strict),) = claims(BY_HAND | {"convention": "gt", "bipolar": True})
    assert "convention gt: a unit fires at a score above 0" in strict
    assert "bipolar: a hidden unit that does not fire gives -1" in strict


def test_many_units_on_many_rows_are_refused():
    layers = [[unit([], 0)] * 10_001, [unit([0] * 10_001, 0)]]
    assert_too_large(answer("network", sample([], [1] * 700_000), layers=layers), "the network")


WIDE = answer(
    "network",
    circuit(40, [{"kind": "xor", "of": [2, 80]}]),
    layers=[[unit([s, *[0] * 38, s], b) for s, b in [(1, -1), (-1, 1)]], [unit([1, 1], -2)]],
)
IDLE = answer(
    "network",
    table("01011010"),
    layers=[[unit([1, 0, 1], -2)], [unit([-2, 1, 0, 1], -1)]],
    skip=True,
)
BIPOLAR = answer(
    "network",
    sample([[-1, -1, 1, 1], [-1, 1, -1, 1]], [0, 1, 1, 0]),
    layers=[[unit([1, 1], -1)], [unit([-2, 1, 1], -1)]],
    skip=True,
    bipolar=True,
)


@forgeries(
    (WIDE, {"layers.0.0.bias": 0}, "the network gets a row wrong"),
    (WIDE, {"layers.0.1.bias": 0}, "the network gets a row wrong"),
    (WIDE, {"layers.0.0.weights.7": 1}, "the network gets a row wrong"),
    (WIDE, {"convention": "gt"}, "the network gets a row wrong"),
    (IDLE, {"layers.0.0.weights.1": 1}, "the network gets a row wrong"),
    (IDLE, {"layers.1.0.weights.2": 1}, "the network gets a row wrong"),
    (IDLE, table("01011011"), "the network gets a row wrong"),
    (IDLE | table("0101101-"), table("01011-11"), "the network gets a row wrong"),
    (BIPOLAR, {"bipolar": False}, "the network gets a row wrong"),
)
def test_a_network_is_tried_on_every_row_of_each_kind_of_function(genuine, changes, message):
    assert_rejected(genuine, changes, message)


# Proofs of a bound are too long to write by hand, so these come from the search.
PARITY = document(linsep.network("parity:4"))
SKIPPING = document(linsep.network("parity:4", skip=True))
LINE = document(linsep.network([[k] for k in range(5)], [0, 1, 0, 1, 0]))
SQUARE = {"rows": [0, 1, 2, 3], "multipliers": [1, -1, -1, 1]}
OF_OUTPUT = SQUARE | {"patterns": [0, 1, 2, 3]}


def with_core(core, **changes):
    return {"proof.cores": [core | changes]}


@forgeries(
    (PARITY, {"proof": GONE}, "its bound is not proved"),
    (PARITY, {"proof.lemmas": lambda old: old[:-1]}, "do not end in a contradiction"),
    (PARITY, {"proof.lemmas": []}, "do not end in a contradiction"),
    (PARITY, {"proof.lemmas.0.from": []}, "reach no contradiction"),
    (PARITY, {"proof.lemmas.0.from": [-1]}, "does not come before it"),
    (PARITY, {"proof.lemmas.0.from": [10**6]}, "does not come before it"),
    (PARITY, {"proof.lemmas.0": {"clause": [], "from": [1]}}, "forces nothing"),
    (PARITY, {"proof.lemmas.0.clause": lambda old: [*old, 0]}, "the literal 0"),
    (PARITY, {"proof.lemmas.0.why": "trust me"}, "the key 'why' is unknown"),
    (PARITY, {"proof.rows.0.y": 1}, "the function has no row"),
    (PARITY, {"proof.rows": lambda old: [old[0], *old]}, "lists a row twice"),
    (PARITY, {"proof.rows": lambda old: old[::-1]}, "not in rising order"),
    (PARITY, {"proof.mirrors.0": {"from": 0, "to": 1}}, "no symmetry"),  # it negates the output
    (PARITY, {"proof.mirrors.0": {"from": 0, "to": 15}}, "no symmetry"),  # it leaves the cube
    (PARITY, {"proof.mirrors.0": {"from": 3, "to": 0}}, "does not lead to a later row"),
    (PARITY, {"proof.directions.0.to": 16}, "names a row that it does not have"),
    (PARITY, {"proof.directions.0.from": -1}, "names a row that it does not have"),
    (PARITY, with_core(SQUARE, rows=[0, 1, 2, 16]), "names a row that it does not have"),
    (PARITY, with_core(SQUARE, rows=[0, 1, 2, 4]), "does not balance$"),
    (PARITY, with_core(SQUARE, multipliers=[2, -1, -1, 1]), "does not balance in count"),
    (PARITY, with_core(SQUARE, multipliers=[0, 0, 0, 0]), "a multiplier of zero"),
    (PARITY, with_core(SQUARE, rows=[], multipliers=[]), "a core is empty"),
    (PARITY, with_core(SQUARE, multipliers=[1, -1]), "a multiplier for each row"),
    (PARITY, with_core(OF_OUTPUT, patterns=[0, 1, 2]), "a pattern for each row"),
    (PARITY, with_core(OF_OUTPUT, patterns=[8, 9, 10, 11]), "names a pattern"),
    (PARITY, with_core(OF_OUTPUT, patterns=[0, 1, 2, 4]), "does not balance$"),
    (SKIPPING, with_core(SQUARE, rows=[0, 1, 2, 4], patterns=[0] * 4), "does not balance$"),
)
def test_a_forged_proof_of_the_bound_is_rejected(genuine, changes, message):
    assert_rejected(genuine, changes, message)


@pytest.mark.parametrize(
    ("genuine", "part"),
    [(PARITY, "lemmas"), (PARITY, "mirrors"), (PARITY, "directions"), (LINE, "cores")],
)
def test_a_proof_fails_without_any_one_of_its_parts(genuine, part):
    assert genuine["proof"][part]
    for k in range(len(genuine["proof"][part])):
        assert_rejected(genuine, {f"proof.{part}.{k}": GONE}, "lemma")


def test_a_proof_is_for_its_own_size_and_kind_of_network():
    assert_rejected(PARITY, {"proof.units": 4}, "lemma")
    fewer = SKIPPING["layers"]
    assert_rejected(PARITY, {"skip": True, "layers": fewer, "hidden": 2, "lower_bound": 2}, "lemma")
    idle = {"layers.0": lambda old: [*old, unit([0] * 4, 0)], "hidden": 5}
    padded = changed(PARITY, idle | {"layers.1.0.weights": lambda old: [*old, 0]})
    assert_rejected(padded, {"lower_bound": 5}, "its bound is not proved")


def test_a_symmetry_that_the_function_lacks_is_rejected():
    lopsided = document(linsep.network("0110100110010111"))
    assert_rejected(lopsided, {"proof.mirrors": PARITY["proof"]["mirrors"]}, "no symmetry")


def test_a_lemma_may_not_cite_itself():
    with pytest.raises(kernel.CertificateError, match="does not come before it"):
        check_refutation([(1, 2)], [{"clause": [], "from": [1]}], no_limit)
    steps = [{"clause": [2], "from": [0, 1]}, {"clause": [], "from": [3, 2]}]
    check_refutation([(1, 2), (-1, 2), (-2,)], steps, no_limit)


def test_a_proof_with_too_many_clauses_is_refused(monkeypatch):
    assert_too_large(changed(PARITY, {"proof.units": 13}), "over 12 units")
    monkeypatch.setattr("linsep.kernel.hidden_units.MAX_CLAUSE_LITERALS", 100)
    assert_too_large(PARITY, "literals")
    assert_too_large(changed(PARITY, {"proof.units": 12}), "literals")
