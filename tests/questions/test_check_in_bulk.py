"""`linsep.separable`, and the batches that it shares with `check_many`."""

import pickle
from dataclasses import replace
from fractions import Fraction
from itertools import product
from math import comb

import numpy as np
import pytest

import linsep
from linsep.model.answers import Convention
from linsep.questions.check.answer import Checking
from linsep.questions.check.bulk import answer_all, answer_one
from linsep.readers.options import LazyFunction
from linsep.solve import batch as batch_tables
from tests.support import GABELMAN, MAGIC_SQUARE, all_rows, column_of, refuse_to_check


def cube(n):
    return np.array(all_rows(n), dtype=int).reshape(1 << n, n)


def near_threshold(n, count):
    """Threshold functions, a third of them with a row flipped and a third ANDed with another."""
    rng = np.random.default_rng(n)
    scores = (rng.integers(-9, 10, (count, n)) ** rng.integers(1, 4, (count, 1))) @ cube(n).T
    rows = rng.integers(0, 1 << n, count)
    tables = scores >= scores[np.arange(count), rows][:, None]
    tables[np.arange(0, count, 3), rows[::3]] ^= True
    tables[1::3] &= tables[2::3]
    return tables


def one_by_one(functions, **options):
    checking = Checking(bulk=True, **options)
    return [checking.answer(LazyFunction.of(*linsep.read(function))) for function in functions]


@pytest.mark.parametrize(("n", "count"), list(enumerate([2, 4, 14, 104, 1882])))  # OEIS A000609
def test_every_small_table(n, count):
    verdicts = linsep.separable(cube(1 << n))
    assert (verdicts.dtype, verdicts.shape, verdicts.sum()) == (bool, (1 << (1 << n),), count)


@pytest.mark.parametrize("n", [5, 6, 8, 10, 11, 12, 14])
def test_wider_tables_agree_with_check(n):
    tables = near_threshold(n, 150 if n < 10 else 18)
    expected = [result.separable for result in one_by_one(tables)]
    assert linsep.separable(tables).tolist() == expected
    assert len(set(expected)) == 2


def test_tables_that_pass_every_screen_and_are_not_separable():
    columns = [list(map(int, column_of(*linsep.read(rule)))) for rule in (GABELMAN, MAGIC_SQUARE)]
    assert linsep.separable([*columns, [1] * 512]).tolist() == [False, False, True]


@pytest.mark.parametrize("convention", ["ge", "gt"])
def test_a_batch_gives_the_certificates_that_each_table_gets_alone(convention):
    columns = [*cube(8), *(t for n in (4, 5, 6, 7, 8, 9, 11) for t in near_threshold(n, 90))]
    functions = [linsep.read(column)[0] for column in columns]
    functions[300:300] = [*linsep.read(column_of(*linsep.read(GABELMAN))), *linsep.read("1?01")]
    batched = list(answer_all(Checking(Convention(convention), bulk=True), functions))
    alone = one_by_one(functions, convention=Convention(convention))
    assert [result.to_json() for result in batched] == [result.to_json() for result in alone]
    assert [answer_one(Checking(Convention(convention), bulk=True), f) for f in functions] == alone
    assert pickle.loads(pickle.dumps(batched[::50])) == alone[::50]


@pytest.mark.parametrize(("points", "d"), [(1, 1), (7, 1), (9, 2), (10, 4), (6, 7)])
def test_covers_count_for_points_in_general_position(points, d):
    x = np.random.default_rng(d).normal(size=(points, d))
    count = 2 * sum(comb(points - 1, k) for k in range(d + 1))  # Cover (1965)
    assert linsep.separable(x, cube(points)).sum() == count


@pytest.mark.parametrize(
    "x",
    [
        [[1, 1], [0, 0], [1, 0], [0, 1]],
        [[1, 0, 1], [0, 0, 0], [1, 1, 0], [0, 0, 1], [1, 0, 0]],
        [[1, 1], [0, 0], [1, 0], [0, 1], [0, 0], [1, 1]],
        [[0.1, 7], [0.2, 7], [0.3, 7], [0.2, 7]],
        [[0.1, 0.2], [0.2, 0.4], [0.3, 0.6], [0.5, 0.1]],
        [[0, 0], [10**20, 10**20 + 1], [2 * 10**20, 2 * 10**20], [5, -3]],
        [[10**18 + k] for k in (2, 0, 3, 1)],
        [[1e-200, 1e200], [3e-200, 1], [1e200, 2], [2e-200, 5]],
        [[Fraction(1, 3)], [Fraction(1, 2)], [Fraction(2, 7)]],
        [["red"], ["green"], ["blue"], ["red"]],
        [3, 1, 2],
        np.random.default_rng(0).normal(size=(3, 100)),
    ],
)
def test_awkward_points_agree_with_check(x):
    labellings = cube(len(x))[1:-1]
    expected = [linsep.check(x, y).separable for y in labellings]
    assert linsep.separable(x, labellings).tolist() == expected


@pytest.mark.parametrize(
    "convert",
    [
        np.ndarray.tolist,
        np.asfortranarray,
        lambda tables: tables.astype(np.float32),
        lambda tables: tables.astype(object),
        lambda tables: tables.astype(np.uint8),
        lambda tables: np.asfortranarray(tables == 1),
        lambda tables: 2 * tables - 1,
        lambda tables: product((0, 1), repeat=4),
    ],
)
def test_any_spelling_of_the_matrix(convert):
    assert (~linsep.separable(convert(cube(4)))).nonzero()[0].tolist() == [6, 9]


def test_no_tables_give_no_verdicts():
    for arguments in ([[]], [np.zeros((0, 8))], [[[1], [2]], []]):
        assert linsep.separable(*arguments).shape == (0,)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([[0, 1, 1, 0]], "wrap it in a list"),
        ([np.zeros((2, 2, 2))], "must be a matrix"),
        ([None], "must be a matrix"),
        ([[[0, 1, 1]]], "truth table has 2\\^n"),
        ([[[]]], "truth table has 2\\^n"),
        ([[[0, 1], [0, 1, 1, 0]]], "differ in length"),
        ([["0110"]], "For text, call check_many"),
        ([[[0, 1], [2, 0]]], r"tables\[1\]\[0\] is 2"),
        ([[[0, 1], [1, -1]]], r"tables\[1\]\[1\] is -1"),
        ([[[0, np.nan]]], r"tables\[0\]\[1\] is nan"),
        ([[[0, None]]], "For don't-cares, call check_many"),
        ([np.ma.masked_equal([[0, 1]], 1)], "masked entries"),
        ([[[1], [2], [3]], [[0, 1]] * 3], "Pass its transpose"),
        ([[[1], [2]], [[0, 3]]], r"labellings\[0\]\[1\] is 3"),
        ([[[1.5], [np.nan], [2], [3]], [[0, 1, 1, 0]]], "row 1: a cell is missing"),
        ([[[0, 0], [0, 1], [1, None], [1, 1]], [[0, 1, 1, 0]]], "row 2: a cell is missing"),
        ([[[1.5], [np.nan]], [[0, 1]]], "row 1: a cell is missing"),
        (["xor", [[0, 1]]], "X must be a list"),
        ([np.array(5), [[0, 1]]], "X must be a list"),
    ],
)
def test_bad_input_is_named(arguments, message):
    with pytest.raises(linsep.InputError, match=message):
        linsep.separable(*arguments)


@pytest.mark.parametrize("n", [4, 14])
def test_a_time_out_is_no_verdict(n):
    tables = near_threshold(n, 30)
    with pytest.raises(linsep.Undecided, match="time limit"):
        linsep.separable(tables, timeout=1e-9)
    functions = [linsep.read(table)[0] for table in tables[2::3]] * 3
    results = answer_all(Checking(timeout=1e-9, bulk=True), functions)
    assert {result.verdict for result in results} == {"unknown"}


@pytest.mark.parametrize("fault", ["weights", "core"])
def test_a_faulty_search_gives_an_error_and_no_verdict(fault, monkeypatch):
    least_units = batch_tables._least_units

    def off_by_one(*arguments):
        solved, weights, biases = least_units(*arguments)
        return solved, weights, biases - 1

    if fault == "weights":
        monkeypatch.setattr(batch_tables, "_least_units", off_by_one)
    else:
        monkeypatch.setattr(batch_tables, "crossing_rows", lambda *_: ((0, 0, 1), (1, 1, 1)))
    said = "disagrees with the certificate" if fault == "weights" else "does not balance"
    with pytest.raises(linsep.CertificateError, match=said):
        linsep.separable(cube(4))
    with pytest.raises(linsep.CertificateError, match=said):
        list(answer_all(Checking(bulk=True), [linsep.read(table)[0] for table in cube(4)]))


@pytest.mark.parametrize(("asked", "answered"), [("and", "or"), ("and", "xor"), ("xor", "and")])
def test_a_stream_is_checked_too(asked, answered, monkeypatch):
    wrong = linsep.check(answered).decision
    monkeypatch.setattr("linsep.questions.check.bulk.decide", lambda *_, **__: wrong)
    with pytest.raises(linsep.CertificateError, match="disagrees with the certificate"):
        answer_one(Checking(bulk=True), *linsep.read(asked))


def test_check_many_keeps_its_order_across_batches_and_bad_items():
    items = [*cube(8).tolist()[:40], "1?01", [0, 2], "parity:3", *cube(16)[:2100], *cube(4)]
    listed, streamed = (
        [r.to_json() if isinstance(r, linsep.Result) else str(r) for r in results]
        for results in (linsep.check_many(i, keep_errors=True) for i in (items, iter(items)))
    )
    assert listed == streamed
    assert listed[41].startswith("Item 41: ")


def test_an_iterator_is_not_read_ahead():
    tables = iter(cube(8))
    next(linsep.check_many(tables))
    assert len(list(tables)) == 255


def test_the_accepted_verdict_stays_when_nothing_more_can_be_checked(monkeypatch):
    plain = linsep.check("a and (b or c)")
    refuse_to_check(monkeypatch, lambda answer: "lower_bound" in answer)
    result = linsep.check("a and (b or c)", minimal=True)
    assert (result.weights, result.lower_bound, result.finished) == (plain.weights, 0, False)
    monkeypatch.undo()
    assert replace(result) == result  # the constructor runs the checker


def test_many_outputs_of_a_doubtful_table_are_solved_once(cli, write, monkeypatch):
    path = write("doubtful.csv", "x;y\n1.200;a\n3.400;b\n8.364;c\n9.100;a\n3.500;b\n8.400;c\n")
    answer, calls = Checking.answer, []
    monkeypatch.setattr(
        Checking, "answer", lambda *given: calls.append(given[0].bulk) or answer(*given)
    )
    few = cli("check", path)
    assert calls == [False] * 6  # three classes under two readings
    calls.clear()
    monkeypatch.setattr("linsep.questions.check.command._MANY_OUTPUTS", 2)
    assert cli("check", path).status == few.status == 0
    assert calls == [True] * 6
