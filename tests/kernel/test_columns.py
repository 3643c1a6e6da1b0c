"""Packed and sparse data, and rows that are named by their position."""

import json
import random
from fractions import Fraction
from itertools import pairwise
from operator import mul

import pytest

from linsep import kernel
from linsep.kernel import sample as kernel_sample
from linsep.model.documents import function_to_json, to_line
from linsep.model.functions import Packed, Sample, SparseColumns
from tests.kernel.forging import (
    GONE,
    XOR,
    assert_rejected,
    assert_too_large,
    at,
    forgeries,
    packed,
    refuted,
    row,
    sample,
    separable,
    sparse,
)

PACKED = separable(sample([packed([-300, 400])], [0, 1]), [1], 0)
SPARSE = separable(sparse([[1, 0, 0], [2, 0, 3]], [1, 0, 0]), [1, 0], -1)
BENT = [[0, 1, 2], [4, 2, 0]], [1, 0, 1], [10, 1]
BY_POSITION = refuted(sample([*map(packed, BENT[0])], *BENT[1:]), [at(0, 1), at(1, 0, 2), at(2, 1)])
SPARSE_BY_POSITION = refuted(sparse(*BENT), BY_POSITION["core"])
SPARSE_BY_VALUE = refuted(sparse(*BENT), [row([0, 4], 1), row(["0.1", 2], 0, 2), at(2, 1)])


@forgeries(
    (PACKED, {"function.columns.0.signed": False}, "the weights get a row wrong"),
    (PACKED, {"function.columns.0": packed([0, 400])}, "the weights get a row wrong"),
    (PACKED, {"function.columns.0.width": 1}, "a value for each label"),
    (PACKED, {"function.columns.0.width": 3}, "ends within a number"),
    (PACKED, {"function.columns.0.width": 0}, "a number is not positive"),
    (PACKED, {"function.columns.0.data": lambda text: f"!{text}"}, "not in base 64"),
    (PACKED, {"function.columns.0.data": [1, 2]}, "packed data is not text"),
    (PACKED, {"function.columns.0.order": "big"}, "the key 'order' is unknown"),
    (PACKED, {"function.columns": GONE}, "columns or else sparse"),
    (SPARSE, {"function.columns": [[1, 0, 0], [2, 0, 3]]}, "columns or else sparse"),
    (SPARSE, {"function.sparse.positions.2": 0}, "the weights get a row wrong"),
    (SPARSE, {"function.sparse.positions.1": 0}, "positions do not rise"),
    (SPARSE, {"function.sparse.positions.2": -1}, "positions do not rise"),
    (SPARSE, {"function.sparse.positions.2": 2}, "positions do not rise"),
    (SPARSE, {"function.sparse.values": [1, 2]}, "lacks a position or a value"),
    (SPARSE, {"function.sparse.starts": [0, 2, 3]}, "a start for each label"),
    (SPARSE, {"function.sparse.starts": [0, 2, 1, 3]}, "starts before the one above"),
    (SPARSE, {"function.sparse.starts": [0, 2, 2, 3, 3]}, "have a start for each label"),
    (SPARSE, {"function.sparse.values": [1, 2, 3, 4]}, "an entry lacks a position"),
    (SPARSE, {"function.sparse.starts.0": 1}, "first row does not start at the first entry"),
    (SPARSE, {"function.sparse.starts.3": 4}, "last row does not end at the last entry"),
    (SPARSE, {"function.sparse.starts.0": -3}, "the first row does not start"),
    (SPARSE, {"function.sparse.starts.3": 2}, "the last row does not end"),
    (BY_POSITION, {"core.2.row": 3}, "past the end of the data"),
    (BY_POSITION, {"core.2.row": -1}, "a number is negative"),
    (BY_POSITION, {"core": [at(0, 1), at(0, 0)]}, "has the other output"),
    (BY_POSITION, {"core.1.x": ["0.1", 3]}, "x is not the row at that position"),
    (BY_POSITION, {"core.1.x": ["0.1", 1]}, "is not the row at that position"),
    (BY_POSITION, {"core.1.row": GONE}, "neither inputs nor a position"),
    (BY_POSITION, {"core.1.multiplier": 0}, "a multiplier is not positive"),
    (BY_POSITION, {"core.1.multiplier": 1}, "does not balance in count"),
    (BY_POSITION, {"core.2.row": 0}, "does not balance in an input"),
    (SPARSE_BY_POSITION, {"function.sparse.values.0": 5}, "does not balance in an input"),
    (SPARSE_BY_VALUE, {"function.sparse.values.0": 5}, "no row .* with output 1"),
    (SPARSE_BY_VALUE, {"function.sparse.values.3": 5}, "does not balance in an input"),
    (XOR, {"core.0.row": 0}, "only a row of data has a position"),
)
def test_a_forgery_is_rejected(genuine, changes, message):
    assert_rejected(genuine, changes, message)


@pytest.mark.parametrize("seed", range(40))
def test_every_store_gives_the_scores_of_naive_arithmetic(monkeypatch, seed):
    monkeypatch.setattr(kernel_sample, "BLOCK_BITS", 500)
    monkeypatch.setattr(kernel_sample, "ENTRY_BITS", 50 << seed % 5)
    rng = random.Random(seed)
    layouts = [(rng.choice([1, 2, 3, 8, 9]), rng.random() < 0.5) for _ in range(3)]
    columns = []
    for width, signed in layouts:
        low = -(256**width // 2) if signed else 0
        ends = [low, low + 256**width - 1]
        columns.append([rng.choice([0, *ends, rng.randint(*ends)]) for _ in range(20)])
    scales, size = [rng.randint(1, 4) for _ in columns], 2 ** rng.choice([0, 7, 8, 64, 600])
    weights = [rng.choice([0, size, -size, size - 1]) for _ in columns]
    points = [tuple(map(Fraction, x, scales)) for x in zip(*columns, strict=True)]
    expected = [sum(w * v for w, v in zip(weights, x, strict=True)) - 1 for x in points]
    stores = [packed(column, *layout) for column, layout in zip(columns, layouts, strict=True)]
    listed, long = (sparse(columns, [0] * 20, scales) for _ in range(2))
    entries = long["function"]["sparse"]
    entries["values"] = packed(entries["values"], 10, min(entries["values"]) < 0)
    for keys in sample(stores, [0] * 20, scales), listed, long:
        stored = kernel.stored_function(keys)
        numerators, denominator = stored.scores((weights, -1))
        assert [Fraction(top, denominator) for top in numerators] == expected
        assert list(map(stored.row, range(20))) == points
        assert list(map(list, stored.columns)) == columns
        assert stored.largest_values() == [max(map(abs, column)) for column in columns]
        assert list(stored.totals([3, 0], [2, -1])) == [2 * c[3] - c[0] for c in columns]


@pytest.mark.parametrize("width", [1, 2, 9])
@pytest.mark.parametrize("signed", [False, True])
def test_packed_positions_are_accepted_just_if_they_rise_within_the_inputs(
    monkeypatch, width, signed
):
    rng, top = random.Random(width), 256**width // (1 + signed) - 1
    for _ in range(400):
        monkeypatch.setattr(kernel_sample, "BLOCK_BITS", rng.choice([1, 1000, 100_000]))
        n = rng.choice([1, 127, 255, 256, 300])
        ends = [j for j in (-top - 1, -1) if signed] + [0, 1, n // 2, n - 1, n, top]
        rows = [[min(j, top) for j in rng.choices(ends, k=rng.randrange(3))] for _ in range(3)]
        keys = sparse([[0] * 3] * n, [0] * 3)
        keys["function"]["sparse"] = {
            "starts": [sum(map(len, rows[:k])) for k in range(4)],
            "positions": packed([j for places in rows for j in places], width, signed),
            "values": [1 for places in rows for _ in places],
        }
        if all(a < b for places in rows for a, b in pairwise([-1, *places, n])):
            assert kernel.stored_function(keys).scores((range(n), 0))[0] == list(map(sum, rows))
        else:
            with pytest.raises(kernel.CertificateError, match="positions do not rise"):
                kernel.stored_function(keys)


@pytest.mark.parametrize("width", [2, 3])
def test_a_packed_column_behaves_as_a_list(width):
    values = [5, -300, 0, 7]
    (column,) = kernel.stored_function(sample([packed(values, width)], [0] * 4)).columns
    assert [column[k] for k in range(-4, 4)] == values * 2
    for part in (slice(1, 3), slice(3, 1), slice(None, None, 2), slice(None, None, -1)):
        assert list(column[part]) == values[part]
    with pytest.raises(IndexError):
        column[4]


def test_a_lane_holds_the_lowest_sum_of_any_weight():
    stored = kernel.stored_function(sample([packed([255, 0, 255], 1, signed=False)], [0] * 3))
    for weight in range(-260, 260):
        assert stored.scores(([weight], 0)) == ([255 * weight, 0, 255 * weight], 1)


def test_a_small_certificate_cannot_fill_out_sparse_data():
    hostile = sparse([[0, 0]] * 100_000, [0, 1])
    assert_too_large(refuted(hostile, [row([0], 0), *[at(1, 1)] * 1000]), "grow too long")


def test_a_position_cannot_copy_a_long_row_without_end(monkeypatch):
    monkeypatch.setattr("linsep.kernel.values.MAX_BITS", 64_000)
    long, mixed = 1 << 6400, [at(0, 1)] * 20 + [row([0], 0, 20)]
    assert_too_large(refuted(sample([[long, 0]], [1, 0]), mixed), "grow too long")
    assert_too_large(refuted(sample([[1, 0]], [1, 0], [long]), mixed), "grow too long")
    wide = sample([packed([long, 0], 1000)], [1, 0])
    assert_too_large(refuted(wide, [at(0, 1), at(1, 0)] * 10), "grow too long")


def test_a_column_that_is_handed_over_whole_must_end_with_a_whole_number():
    whole = kernel_sample.PackedIntegers(b"\xd4\xfe\x90\x01", 2, signed=True)
    kernel.check(separable(sample([whole], [0, 1]), [1], 0))
    ragged = kernel_sample.PackedIntegers(whole.data + b"\0", 2, signed=True)
    with pytest.raises(kernel.CertificateError, match="ends within a number"):
        kernel.check(separable(sample([ragged], [0, 1]), [1], 0))


@pytest.mark.parametrize("joined", [0, 7, 2048])
def test_columns_give_the_same_sums_however_many_are_joined(monkeypatch, joined):
    monkeypatch.setattr(kernel_sample, "JOINED_VALUES", joined)
    rng = random.Random(joined)
    layouts = [(rng.choice([1, 9]), rng.random() < 0.5) for _ in range(20)]
    columns = [kernel_sample.PackedIntegers(rng.randbytes(5 * w), w, s) for w, s in layouts]
    terms = [(rng.randint(-999, 999), column) for column in columns]
    expected = [sum(weight * column[k] for weight, column in terms) for k in (1, 2, 3)]
    assert kernel_sample.packed_sums(terms, 1, 4, lambda: None) == expected


def random_packed(rng, count):
    """A column of any layout, with many values at the ends of its range, and its integers."""
    width, signed = rng.randint(1, 10), rng.random() < 0.5
    low = -(256**width // 2) if signed else 0
    ends = [low, low + 256**width - 1]
    values = [rng.choice([0, 1, *ends, rng.randint(*ends)]) for _ in range(count)]
    data = b"".join(value.to_bytes(width, "little", signed=signed) for value in values)
    return Packed(data, width, signed), values


@pytest.mark.parametrize("listed", [0, 1000])
@pytest.mark.parametrize("layout", ["dense", "sparse"])
def test_the_checker_reads_the_same_rows_in_process_as_from_the_file(monkeypatch, layout, listed):
    monkeypatch.setattr("linsep.model.documents._LISTED_CELLS", listed)
    monkeypatch.setattr("linsep.model.documents._TUPLE_CELLS", listed)
    rng = random.Random(0)
    for _ in range(150):
        monkeypatch.setattr(kernel_sample, "BLOCK_BITS", rng.choice([1, 200, 1000, 100_000]))
        height = rng.randint(0, 7)
        if layout == "dense":
            columns, values = zip(*(random_packed(rng, height) for _ in range(3)), strict=True)
            rows = list(zip(*values, strict=True))
        else:
            places = [sorted(rng.sample(range(3), rng.choice([0, 0, 1, 3]))) for _ in range(height)]
            starts = bytes(sum(map(len, places[:k])) for k in range(height + 1))
            positions = Packed(b"".join(map(bytes, places)), 1, rng.random() < 0.5)
            column, values = random_packed(rng, len(positions))
            columns = SparseColumns(3, Packed(starts, 1, False), positions, column)
            rows = [tuple(values.pop(0) if j in own else 0 for j in range(3)) for own in places]
        data = Sample(("a", "b", "c"), columns, (1, 1, 1), (0,) * height)
        keys = {"inputs": data.inputs, "function": function_to_json(data)}
        weights = rng.choices([0, 1, -1, 127, -128, 255, -(2**64)], k=3)
        for stored in map(kernel.stored_function, (keys, json.loads(to_line(keys)))):
            assert list(map(stored.row, range(height))) == rows
            assert stored.scores((weights, 0)) == ([sum(map(mul, weights, x)) for x in rows], 1)
