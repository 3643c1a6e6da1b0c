"""Units joined by AND or OR, and the proof by cases that fewer will not do."""

import pytest

from linsep import kernel
from linsep.kernel import values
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
    row,
    sample,
    table,
    unit,
    vote,
)

OR, NAND = unit([1, 1], -1), unit([-1, -1], 1)
XOR = answer(
    "network",
    table("0110"),
    combine="and",
    hidden=2,
    lower_bound=2,
    layers=[[OR, NAND], [unit([1, 1], -2)]],
    verdict="not-separable",
    core=XOR_CORE,
)
XOR_BY_OR = changed(
    XOR, {"combine": "or", "layers": [[unit([1, -1], -1), unit([-1, 1], -1)], [unit([1, 1], -1)]]}
)
BIPOLAR_OR = changed(XOR_BY_OR, {"bipolar": True, "layers.1.0.bias": 0})
NO_LEMMAS = {"units": 1} | {key: [] for key in ("rows", "directions", "mirrors", "cores", "lemmas")}

# Three false rows of parity, and the true rows with which each pair of them trades.
ROWS = ["000", "011", "101", "001", "010", "100", "111"]
PARITY = answer(
    "network",
    table("01101001"),
    combine="and",
    lower_bound=3,
    layers=[],
    colouring={
        "units": 2,
        "rows": [{"x": list(map(int, x)), "y": x.count("1") % 2} for x in ROWS],
        "cores": [
            {"rows": rows, "multipliers": [-1, -1, 1, 1]}
            for rows in ([0, 1, 3, 4], [0, 2, 3, 5], [1, 2, 3, 6])
        ],
        "branches": [
            {"row": 0, "cases": [None]},
            {"row": 1, "cases": [0, None]},
            {"row": 2, "cases": [1, 2]},
        ],
    },
)
INSIDE = answer(
    "network",
    sample([[0, 1, 2]], [1, 0, 1]),
    combine="and",
    layers=[],
    enclosed=[row([0], 1), row([1], 0, 2), row([2], 1)],
)
BAND = changed(
    INSIDE, {"combine": "or", "enclosed": GONE, "layers": [[unit([-1], 0), unit([1], -2)], [OR]]}
)
ONE = answer("network", table("0111"), combine="and", lower_bound=1, layers=[[OR], [unit([1], -1)]])
# Their decision diagram would be too large.
WEIGHTS = [[k**3 + 1_000_003 * j for k in range(1, 91)] for j in (1, 7)]
VOTES = [vote(range(2, 182, 2), weights, sum(weights) // 2) for weights in WEIGHTS]
UNITS = [unit(weights, -(sum(weights) // 2)) for weights in WEIGHTS]
WIDE = answer(
    "network",
    circuit(90, [*VOTES, {"kind": "and", "of": [182, 184]}]),
    combine="and",
    layers=[UNITS, [unit([1, 1], -2)]],
)
SMALL = answer(
    "network",
    circuit(2, [vote([2, 4], [1, 1], 1), vote([3, 5], [1, 1], 1), {"kind": "and", "of": [6, 8]}]),
    combine="and",
    layers=XOR["layers"],
)
SMALL_OR = changed(
    SMALL,
    {"combine": "or", "function.output": 11, "function.gates.2.of": [7, 9], "layers.1.0.bias": -1},
)


def test_the_claims_name_the_gate():
    assert "hidden units joined by AND: 2" in claims(XOR)[0][1]
    assert claims(XOR_BY_OR)[-1] == ("checked", "hidden units joined by OR: no fewer than 2")
    assert claims(PARITY) == [("checked", "hidden units joined by AND: no fewer than 3")]
    assert claims(INSIDE) == [("checked", "enclosed: no AND of units computes the function")]
    assert kernel.check(WIDE)
    assert ["bipolar" in claims(each)[0][1] for each in (XOR_BY_OR, BIPOLAR_OR)] == [False, True]


def test_a_bound_of_one_says_that_the_empty_gate_does_not_count():
    always = answer("network", table("1111"), combine="and", lower_bound=1, layers=[])
    text = "hidden units joined by AND: no fewer than 1 (a gate joins at least one unit)"
    assert claims(always) == [("checked", text)]


@forgeries(
    (XOR, {"skip": True}, "goes with no skip"),
    (PARITY, {"combine": GONE}, "needs combine"),
    (INSIDE, {"combine": GONE}, "needs combine"),
    (XOR, {"proof": NO_LEMMAS}, "no skip and no proof"),
    (XOR, {"hidden": 3}, "is not the number of hidden units"),
    (XOR, {"layers.1": GONE}, "is not units and one output"),
    (XOR, {"layers.1": []}, "units and one output"),
    (XOR, {"layers.1": lambda last: last * 2}, "and one output"),
    (ONE, {"layers": [[], [unit([], 0)]], "lower_bound": GONE}, "it is not units"),
    (ONE, {"verdict": "not-separable", "lower_bound": 2}, "the core is missing"),
    (BIPOLAR_OR, {"layers.1.0.bias": 2}, "is not an OR"),
    (BIPOLAR_OR, {"layers.1.0.bias": -1}, "output is not an OR"),
    (PARITY, {"colouring.branches.0.cases": [None, None]}, "not have a case for each unit"),
    (PARITY, {"combine": "or"}, "a row that no unit has to exclude"),
    (XOR, {"hidden": 1}, "hidden is not"),
    (XOR, {"layers": lambda layers: [*layers, layers[1]]}, "not units and one output"),
    (XOR, {"layers.1.0.bias": -1}, "not an AND"),
    (XOR, {"layers.1.0.bias": -3}, "not an AND"),
    (XOR, {"layers.1.0": unit([1, 0], -1)}, "not an AND"),
    (XOR_BY_OR, {"layers.1.0.bias": -2}, "not an OR"),
    (XOR_BY_OR, {"bipolar": True}, "not an OR"),
    (XOR, {"layers.0.1.bias": 2}, "gets a row wrong"),
    (ONE, {"layers.0.0.bias": -2}, "gets a row wrong"),
    (BAND, {"layers.0.0.bias": 1}, "gets a row wrong"),
    (BAND, {"layers.0.1.bias": -3}, "gets a row wrong"),
    (SMALL, {"layers.0.1.bias": 2}, "gets a row wrong"),
    (SMALL_OR, {"layers.0": [unit([-1, -1], 0), unit([1, 1], -2)]}, "the network gets a row wrong"),
    (SMALL, {"function.output": 2}, "network gets a row wrong"),
    (SMALL, {"function.output": 4, "function.gates": []}, "a row wrong"),
    (SMALL_OR, {"function.gates.2.of": [6, 9]}, "row wrong"),
    (SMALL, {"function.output": 11}, "gets a row wrong"),
    (SMALL, {"function.gates.2.kind": "xor"}, "gets a row wrong"),
    (SMALL, {"function.gates.2.of": [6, 8, 2]}, "gets a row wrong"),
    (XOR, {"verdict": GONE, "core": GONE}, "above what is proved"),
    (PARITY, {"lower_bound": 4}, "above what is proved"),
    (PARITY, {"lower_bound": GONE}, "no layers and no bound"),
    (INSIDE, {"combine": "or"}, "just one row"),
    (INSIDE, {"enclosed.1.multiplier": 1}, "does not balance"),
    (PARITY, {"colouring.rows.0.y": 1}, "has no row"),
    (PARITY, {"colouring.cores.0.rows.3": 5}, "does not balance"),
    (PARITY, {"colouring.cores.0.rows.3": -3}, "names a row"),
    (PARITY, {"colouring.cores.0.multipliers": [1, 1, -1, -1]}, "wrong side"),
    (PARITY, {"colouring.branches": lambda each: [*each, each[0]]}, "belongs to no case"),
    (PARITY, {"colouring.branches.0.row": 7}, "names a row"),
    (PARITY, {"colouring.branches.0.row": 3}, "no unit has to exclude"),
    (PARITY, {"colouring.units": 3}, "a case for each unit"),
    (PARITY, {"colouring.branches.2.cases": [1]}, "a case for each unit"),
    (PARITY, {"colouring.branches.2.cases": [1, 3]}, "names a core"),
    (PARITY, {"colouring.branches.2.cases": [1, 1]}, "a core that it does not have"),
    (PARITY, {"colouring.branches.2.cases": [1, None]}, "left open"),
)
def test_forgeries_are_rejected(genuine, changes, message):
    assert_rejected(genuine, changes, message)


@pytest.mark.parametrize(
    ("limit", "most", "genuine"), [("MAX_BITS", 500, PARITY), ("MAX_STEPS", 5, BAND)]
)
def test_the_work_is_bounded(limit, most, genuine, monkeypatch):
    monkeypatch.setattr(values, limit, most)
    assert_too_large(genuine, "too long|multiplications")


def test_a_colour_that_gains_a_row_leaves_room_for_another():
    """Row 0 is coloured twice. Where it keeps its colour, the second is still unused."""
    first = [{"row": 0, "cases": [None]}, {"row": 0, "cases": [None, None]}]
    rest = PARITY["colouring"]["branches"][1:]
    twice = [{"row": 1, "cases": [0, 0]}]
    assert kernel.check(changed(PARITY, {"colouring.branches": [*first, *rest, *twice]}))
