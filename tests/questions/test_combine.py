"""`network --combine`: the fewest units joined by AND or by OR."""

import random
from collections import Counter
from itertools import combinations, compress

import numpy as np
import pytest

import linsep
from tests.support import ROOT, UNITED_STATES, all_columns, all_rows

FANO = [{k, (k + 1) % 7, (k + 3) % 7} for k in range(7)]
LINE = [[0], [1], [2], [3]], ["out", "in", "in", "out"]


def ring(dtype=np.float64):
    x = np.random.default_rng(0).uniform(-1, 1, (80, 2)).astype(dtype)
    return x, np.hypot(*x.T) < 0.7


def touching():
    """Parity behind a rotation, whose cores balance only within the tolerance."""
    x = np.array(all_rows(3))
    turn = np.linalg.qr(np.random.default_rng(1).normal(size=(5, 3)))[0]
    return x @ turn.T + 0.1, x.sum(axis=1) % 2


def reloaded(result, tmp_path):
    (tmp_path / "answer.json").write_text(result.to_json())
    return linsep.load(tmp_path / "answer.json")[0]


@pytest.mark.parametrize(
    ("n", "combine", "expected"),
    [
        (2, "and", [14, 2]),
        (3, "or", [104, 142, 8, 2]),
        (4, "and", [1882, 30624, 23176, 9412, 368, 56, 16, 2]),
    ],
)
def test_every_small_function_is_closed(n, combine, expected):
    counts = Counter()
    for column, size in linsep.function_classes(n):
        result = linsep.network(column, combine=combine)
        assert result.finished
        counts[result.hidden] += size
    assert counts == dict(enumerate(expected, 1))


def test_tables_with_dont_cares_agree_with_brute_force():
    tables = list(compress(all_columns(3), linsep.separable(all_columns(3))))
    generator = random.Random(0)
    for _ in range(30):
        column = "".join(generator.choice("000111-") for _ in range(8))
        false = {k for k, y in enumerate(column) if y == "0"}
        keeping = (t for t in tables if all(t[k] for k, y in enumerate(column) if y == "1"))
        cuts = {frozenset(k for k in false if not t[k]) for t in keeping}
        fewest = next(
            size
            for size in range(1, 5)
            if any(set().union(*chosen) == false for chosen in combinations(cuts, size))
        )
        result = linsep.network(column, combine="and")
        assert (result.hidden, result.lower_bound) == (fewest, fewest), column


@pytest.mark.parametrize(
    ("function", "combine", "units"),
    [
        (FANO, "and", 7),
        (FANO, "or", 7),
        ("parity:5", "and", 16),
        ("(a and not b) or (not c and d and e)", "and", 2),
        ("atleast(6, a1..a7) or atleast(7, b1..b7)", "or", 2),
        ("atleast(14, a1..a14) or atleast(4, b1..b4)", "and", 4),
        ("atleast(5, a1..a10) and atleast(3, b1..b10) and not atleast(4, c1..c10)", "and", 3),
        ("atleast(9, a1..a20) or atleast(5, b1..b20) or c", "or", 2),
        ("atleast(31, a1..a50) and atleast(40, b1..b50) and atleast(47, c1..c50)", "and", 3),
        ("atleast(40, a1..a50) or atleast(30, b1..b50) or atleast(5, c1..c50)", "or", 3),
    ],
)
def test_rules_are_closed(function, combine, units):
    result = linsep.network(function, combine=combine, convention="gt")
    assert (result.hidden, result.lower_bound, result.finished) == (units, units, True)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rule", "units"), [(ROOT / "benchmarks/nice.rule", 3), (UNITED_STATES, 2)]
)
def test_real_rules_have_their_published_dimensions(rule, units):
    result = linsep.network(rule, combine="and", timeout=None)
    assert (result.hidden, result.lower_bound) == (units, units)
    assert f"the rule's dimension is {units}" in str(result)


@pytest.mark.slow
def test_the_stored_bounds_on_the_lisbon_rule_hold(cli):
    stored, rule = (str(ROOT / f"examples/lisbon.{suffix}") for suffix in ("json", "rule"))
    ran = cli("verify", stored, "--against", rule, "--timeout", "600")
    assert ran.status == 0
    assert "joined by AND: 22" in ran.out
    assert "no fewer than 8" in ran.out


def test_a_bound_stands_without_a_network(monkeypatch, tmp_path, cli):
    def out_of_time(*_, **__):
        raise linsep.Undecided("the time ran out")

    monkeypatch.setattr("linsep.questions.network.combine.Conflicts.greedy_cover", out_of_time)
    monkeypatch.setattr("linsep.questions.network.combine.coloured", out_of_time)
    result = reloaded(linsep.network("parity:4", combine="and"), tmp_path)
    assert (result.hidden, result.lower_bound, result.layers) == (None, 8, ())
    assert "at least 8 units joined by AND" in str(result)
    assert "No AND of fewer than 8 perceptrons" in result.proof()
    with pytest.raises(linsep.Undecided, match="only a bound"):
        result.predict([[0, 0, 0, 0]])
    assert cli("network", "parity:4", "--combine", "and").status == 3
    assert cli("verify", "answer.json").status == 0


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_a_polygon_encloses_the_true_rows(dtype, tmp_path):
    x, y = ring(dtype)
    result = reloaded(linsep.network(x, y, combine="and"), tmp_path)
    assert result.finished
    assert result.hidden == linsep.network(x, ~y, combine="or").hidden == 3
    assert (result.predict(x) == y).all()


def test_a_bound_may_need_the_tolerance():
    result = linsep.network(*touching(), combine="and")
    assert (result.hidden, result.lower_bound, result.within_tolerance) == (4, 4, True)
    assert "That bound holds within" in str(result)


def test_a_row_inside_the_other_class_leaves_no_network(tmp_path):
    assert linsep.network(*LINE, combine="and", positive="in").hidden == 2
    result = reloaded(linsep.network(*LINE, combine="or", positive="in"), tmp_path)
    assert (result.hidden, result.lower_bound, result.finished) == (None, None, True)
    assert sum(row.y for row in result.enclosed) == 1
    assert "no OR of units computes it" in str(result)
    assert "No OR of perceptrons" in result.proof()
    with pytest.raises(linsep.InputError, match="No OR of units"):
        result.predict([[1]])


@pytest.mark.parametrize("convention", ["ge", "gt"])
@pytest.mark.parametrize("combine", ["and", "or"])
@pytest.mark.parametrize(("name", "units"), [("parity:3", 4), ("majority:3", 1)])
def test_signed_units_predict_the_function(name, units, combine, convention):
    result = linsep.network(name, combine=combine, bipolar=True, convention=convention)
    signs = 2 * np.array(all_rows(3)) - 1
    plain = linsep.network(name, combine=combine, convention=convention)
    assert (result.hidden, plain.hidden) == (units, units)
    assert (result.predict(signs) == 2 * plain.predict(all_rows(3)) - 1).all()


def test_the_write_up_and_the_picture_show_the_gate():
    result = linsep.network("parity:3", combine="or")
    proof = " ".join(result.proof().split())
    assert "The OR of 4 perceptrons" in proof
    assert "Each pair adds up, input by input, to the same as two false rows" in proof
    assert any(text.get_text().startswith("output OR") for text in result.plot().axes[0].texts)


def test_bad_options_are_refused():
    with pytest.raises(linsep.InputError, match="combine= is 'and' or 'or'"):
        linsep.network("xor", combine="xor")
    with pytest.raises(linsep.InputError, match="leave out skip=True"):
        linsep.network("xor", combine="and", skip=True)
    with pytest.raises(linsep.InputError, match="number of inputs"):
        next(linsep.function_classes(5))
