import random
from itertools import combinations_with_replacement, product
from operator import add, mul

import numpy as np
import pytest
from hypothesis import given, strategies as st

import linsep
from linsep.model import bits
from linsep.model.functions import Table, default_inputs
from linsep.solve import screens
from tests.support import (
    GABELMAN,
    MAGIC_SQUARE,
    all_columns,
    all_rows,
    assert_certified,
    columns,
    labelled,
    output,
)


@pytest.mark.parametrize("convention", ["ge", "gt"])
@pytest.mark.parametrize(("n", "count"), list(enumerate([2, 4, 14, 104])))  # OEIS A000609
def test_every_small_function_through_the_whole_pipeline(n, count, convention):
    results = {column: linsep.check(column, convention=convention) for column in all_columns(n)}
    for column, result in results.items():
        assert_certified(result, labelled(column))
        assert result.decided_by == "z3"
        assert "∎" in result.proof()
    assert sum(result.separable for result in results.values()) == count


def test_four_inputs_have_1882_functions_each_with_its_least_weights():
    rows, least = np.array(all_rows(4)), {}
    for weights in product(range(-3, 4), repeat=4):
        for bias in range(-13, 14):
            column, size = (
                tuple((rows @ weights + bias >= 0).astype(int).tolist()),
                sum(map(abs, weights)),
            )
            least[column] = min(least.get(column, size), size)
    results = zip(all_columns(4), linsep.check_many(all_columns(4)), strict=True)
    found = {column: result.weight_sum for column, result in results if result.separable}
    assert len(found) == 1882
    assert found == least
    for column, result in zip(least, linsep.check_many(least, minimal=True), strict=True):
        assert (
            result.weight_sum
            == result.lower_bound
            == linsep.check(column).weight_sum
            == least[column]
        )


@pytest.mark.parametrize(
    ("function", "weights", "bias"),
    [
        ("and", (1, 1), -2),
        ("or", (1, 1), -1),
        ("not", (-1,), 0),
        ("nand", (-1, -1), 1),
        ("majority:9", (1,) * 9, -5),
        ("00001100", (1, -1, 0), -1),
        ("0x22", (1, -1, 0), -1),
        ("1111", (0, 0), 0),
        ("0000", (0, 0), -1),
        ("????", (0, 0), 0),
    ],
)
def test_textbook_weights(function, weights, bias):
    result = linsep.check(function)
    assert (result.weights, result.bias) == (weights, bias)


@given(columns(), st.sampled_from(["ge", "gt"]))
def test_the_fast_path_agrees_with_z3_alone(column, convention):
    fast, plain = (linsep.check(column, convention=convention, solver=s) for s in ("auto", "z3"))
    assert fast.verdict == plain.verdict
    assert_certified(fast, labelled(column))
    assert_certified(plain, labelled(column))


@given(columns(8), st.randoms(use_true_random=False))
def test_permuting_and_negating_inputs_keeps_the_verdict(column, rng):
    n = len(column).bit_length() - 1
    order, flips = rng.sample(range(n), n), [rng.randrange(2) for _ in range(n)]
    value = dict(zip(all_rows(n), column, strict=True))
    moved = [value[tuple(x[i] ^ flips[i] for i in order)] for x in all_rows(n)]
    assert linsep.check(moved).verdict == linsep.check(column).verdict


def has_four_rows(rows):
    def sums(y):
        pairs = combinations_with_replacement([x for x, label in rows if label == y], 2)
        return {tuple(map(add, *pair)) for pair in pairs}

    return bool(sums(0) & sums(1))


def sparse_column(rng, n):
    return [rng.randrange(2) if rng.random() < 3 * n / 2**n else None for _ in range(2**n)]


@pytest.mark.parametrize("seed", range(60))
def test_cores_are_irreducible_and_have_four_rows_when_four_suffice(seed):
    rng = random.Random(seed)
    column = sparse_column(rng, rng.randint(4, 12))
    result = linsep.check(column)
    assert_certified(result, labelled(column))
    core = result.core or ()
    assert (len(core) == 4) == has_four_rows(labelled(column))
    for dropped in core:
        rest = [row for row in core if row != dropped]
        assert linsep.check([row.x for row in rest], [row.y for row in rest]).separable


@pytest.mark.parametrize(
    ("function", "rows"),
    [
        (MAGIC_SQUARE, 6),
        (GABELMAN, 6),
        ("01000010", 4),
        ("0xf7f77070f1711010", 0),
        ("(a or b) and atleast(3, a, b, c, d, e, f)", 4),
    ],
)
def test_hard_cases(function, rows):
    result = linsep.check(function)
    assert_certified(result, list(result.function.rows()))
    assert len(result.core or ()) == rows


@given(columns(8))
def test_one_function_gets_one_answer_by_any_route(column):
    text = "".join("?" if y is None else str(y) for y in column)
    others = [linsep.check(text), *linsep.check_many([column])]
    assert {other.certificate for other in others} == {linsep.check(column).certificate}


@pytest.mark.parametrize("n", [10, 13, 16])
@pytest.mark.parametrize("seed", range(4))
def test_random_threshold_functions_and_their_near_misses(n, seed):
    rng = np.random.default_rng(seed)
    rows, weights = np.array(all_rows(n)), rng.integers(-1000, 1001, n)
    scores = rows @ weights - weights.sum() // 2
    column = scores >= 0
    result = linsep.check(column)
    assert ((rows @ result.weights + result.bias >= 0) == column).all()
    assert result.weight_sum <= 2 * np.abs(weights).sum()
    column[np.argsort(np.abs(scores))[5]] ^= True
    result = linsep.check(column)
    assert_certified(result, [] if result.separable else labelled(column.astype(int).tolist()))
    for row in result.core or ():
        assert column[int("".join(map(str, row.x)), 2)] == row.y


def test_the_widest_table():
    result = linsep.check("comparator:13")
    assert result.weights == (
        *(2**k for k in range(12, -1, -1)),
        *(-(2**k) for k in range(12, -1, -1)),
    )
    assert output(result.weights, result.bias, [0] * 26) == 1


@pytest.mark.parametrize("seed", range(40))
def test_the_screen_finds_the_same_in_blocks_as_in_one_piece(seed, monkeypatch):
    rng = random.Random(seed)
    votes = [[rng.randint(0, 4) for _ in range(8)] for _ in range(rng.choice([1, 1, 2]))]
    signs, true = [rng.choice([-1, 1]) for _ in range(8)], bits.all_rows(8)
    for vote in votes:
        weights = list(map(mul, vote, signs))
        true &= bits.unit_mask(weights, -sum(weights) // 2)
    if seed % 4 == 0:
        true ^= 1 << rng.randrange(256)
    table = Table(default_inputs(8), true, true ^ bits.all_rows(8))
    whole = screens.screen(table)
    monkeypatch.setattr(screens, "_BLOCK_INPUTS", 4)
    monkeypatch.setattr(screens, "_move", screens._move.__wrapped__)
    assert screens.screen(table) == whole


def test_members_of_a_long_set():
    rows = sorted([*random.Random(0).sample(range(1 << 16), 50), 1 << 16])
    assert list(bits.members(bits.mask_of(rows, 17))) == rows


def test_a_time_out_is_no_verdict():
    result = linsep.check("majority:22", timeout=1e-6)
    assert (result.verdict, result.weights, result.core) == ("unknown", None, None)
    with pytest.raises(linsep.Undecided, match="time limit"):
        _ = result.separable
    with pytest.raises(linsep.Undecided):
        result.proof()


@pytest.mark.parametrize("block_inputs", [3, 17])
def test_shortcuts_for_like_inputs_change_no_certificate(block_inputs, monkeypatch):
    rng, tables = random.Random(0), []
    for k in range(150):
        weights = [w for _ in range(3) for w in [rng.randint(-3, 3)] * rng.randint(2, 4)]
        n = len(weights)
        true = bits.unit_mask(weights, rng.randint(-6, 6)) ^ (k % 3 == 0) << rng.randrange(1 << n)
        tables.append(Table(default_inputs(n), true, true ^ bits.all_rows(n)))
    monkeypatch.setattr(screens, "_BLOCK_INPUTS", block_inputs)
    monkeypatch.setattr(screens, "_move", screens._move.__wrapped__)
    quick = [(screens.screen(table), linsep.check(table).certificate) for table in tables]
    monkeypatch.setattr(screens._Blocks, "keeps", lambda *_: False)
    monkeypatch.setattr(screens.Ranked, "unit_by_rank", lambda _: None)
    assert quick == [(screens.screen(table), linsep.check(table).certificate) for table in tables]
