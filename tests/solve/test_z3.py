"""Z3 gives the verdicts that it is credited with, and no others."""

import random
from fractions import Fraction

import pytest

import linsep
from linsep.model import bits
from linsep.model.functions import Table, default_inputs
from linsep.solve import decide
from linsep.solve.backends.z3 import Session
from tests.support import GABELMAN, SECURITY_COUNCIL, UNITED_STATES, assert_certified

SEPARABLE = ["and", "1?01", "majority:5", "comparator:4", "majority:15", SECURITY_COUNCIL]
NOT_SEPARABLE = ["xor", "01000010", "parity:8", "1?0??0?10110????", GABELMAN]
SOLVERS = ["auto", "z3"]


def threshold_table(n):
    weights = random.Random(n).sample(range(-1000, 1000), n)
    true = bits.unit_mask(weights, -sum(weights) // 2)
    return Table(default_inputs(n), true, true ^ bits.all_rows(n))


class NoZ3Error(Exception):
    pass


@pytest.fixture
def without_z3(monkeypatch):
    def refuse(*arguments, **options):
        raise NoZ3Error

    monkeypatch.setattr(Session, "satisfiable", refuse)


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("function", SEPARABLE + NOT_SEPARABLE)
def test_z3_decides_small_systems(function, solver):
    result = linsep.check(function, solver=solver)
    assert (result.separable, result.decided_by) == (function in SEPARABLE, "z3")


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("function", SEPARABLE + NOT_SEPARABLE)
def test_there_is_no_verdict_without_z3(function, solver, without_z3):
    with pytest.raises(NoZ3Error):
        linsep.check(function, solver=solver)


@pytest.mark.parametrize("function", SEPARABLE + NOT_SEPARABLE)
def test_a_false_verdict_is_caught(function, monkeypatch):
    monkeypatch.setattr(Session, "can_hold", lambda *_: function not in SEPARABLE)
    with pytest.raises(RuntimeError, match="verdict has no certificate"):
        linsep.check(function)


@pytest.mark.parametrize("function", SEPARABLE)
def test_a_false_unsat_core_is_caught(function, monkeypatch):
    def lie(session, formulas, after=0):
        return list(range(after + len(formulas)))

    monkeypatch.setattr(Session, "contradiction", lie)
    with pytest.raises(RuntimeError, match="unsat core can be satisfied"):
        linsep.check(function, solver="z3")


@pytest.mark.parametrize("function", NOT_SEPARABLE + SEPARABLE)
def test_a_false_model_is_caught(function, monkeypatch):
    monkeypatch.setattr(Session, "contradiction", lambda *arguments, **options: None)
    monkeypatch.setattr(Session, "values", lambda session, names: [Fraction(1) for _ in names])
    with pytest.raises(RuntimeError, match="model breaks an inequality"):
        linsep.check(function, solver="z3")


def test_z3_gets_every_inequality_before_anything_else_looks(monkeypatch):
    events, can_hold, screen = [], Session.can_hold, decide.screen

    def recorded(session, formulas):
        events.append(list(formulas))
        return can_hold(session, events[-1])

    monkeypatch.setattr(Session, "can_hold", recorded)
    monkeypatch.setattr(decide, "screen", lambda table: events.append("screen") or screen(table))
    linsep.check("xor")
    assert events == [
        [
            "(<= b (- 1.0))",
            "(>= (+ w2 b) 0.0)",
            "(>= (+ w1 b) 0.0)",
            "(<= (+ w1 w2 b) (- 1.0))",
        ],
        "screen",
    ]


@pytest.mark.parametrize("n", [7, 8])
def test_z3_decides_wider_tables_as_bulk_work_does(n):
    threshold = threshold_table(n)
    changes = [0, *(1 << k for k in range(0, 1 << n, 5)), random.Random(n).getrandbits(1 << n)]
    tables = [Table(threshold.inputs, threshold.true ^ c, threshold.false ^ c) for c in changes]
    for table, in_bulk in zip(tables, linsep.check_many(tables), strict=True):
        alone = linsep.check(table)
        assert (alone.certificate, alone.decided_by) == (in_bulk.certificate, "z3")


def test_elsewhere_z3_is_neither_called_nor_credited(without_z3):
    assert linsep.check("parity:12").decided_by == "screen"
    assert linsep.check(threshold_table(14)).decided_by == "simplex"
    assert [r.decided_by for r in linsep.check_many(["xor", "and"])] == ["screen", "simplex"]


@pytest.mark.parametrize("convention", ["ge", "gt"])
@pytest.mark.parametrize(
    ("function", "core_rows"),
    [
        ("????", 0),
        ("0000", 0),
        (threshold_table(12), 0),
        ("majority:19", 0),
        ("parity:19", 4),
        ("majority:101", 0),
        ("comparator:20", 0),
        ("parity:100", 4),
        (UNITED_STATES, 4),
    ],
)
def test_z3_alone_decides_tables_and_circuits_of_any_size(function, core_rows, convention):
    result = linsep.check(function, solver="z3", convention=convention)
    assert (len(result.core or ()), result.decided_by) == (core_rows, "z3")
    if len(result.inputs) <= 12:
        assert_certified(result, list(result.function.rows()))


@pytest.mark.parametrize("convention", ["ge", "gt"])
def test_functions_of_signs_are_decided_like_those_of_bits(convention):
    x = [[-1, -1], [-1, 1], [1, -1], [1, 1]]
    both, odd = (linsep.check(x, y, convention=convention) for y in ([0, 0, 0, 1], [0, 1, 1, 0]))
    assert (both.weights, both.bias, both.decided_by) == ((1, 1), -1, "z3")
    assert ([list(row.x) for row in odd.core], odd.decided_by) == (x, "z3")


@pytest.mark.parametrize(
    ("labels", "core_rows"), [([0, 0, 0], 0), ([1, 1, 1], 0), ([0, 1, 1], 0), ([0, 1, 0], 3)]
)
def test_z3_alone_decides_data(labels, core_rows):
    result = linsep.check([[0.5], [1.25], [7.0]], labels, solver="z3")
    assert (len(result.core or ()), result.decided_by) == (core_rows, "z3")
