import random
from collections import Counter
from fractions import Fraction
from math import prod

import pytest

from linsep import kernel
from tests.kernel.forging import (
    assert_rejected,
    forgeries,
    refuted,
    row,
    sample,
    separable,
    ticks,
)

LINE = separable(sample([[5, 15]], [0, 1], [10]), [1], -1)
BENT = refuted(
    sample([[1, 2, 3]], [1, 0, 1], [10]), [row(["0.1"], 1), row(["1/5"], 0, 2), row(["0.3"], 1)]
)


@forgeries(
    (LINE, {"function.labels.1": 2}, "a label is not 0 or 1"),
    (LINE, {"function.columns": [[5, 15], [0, 0]]}, "a column for each input"),
    (LINE, {"function.scales": [10, 10]}, "a scale for each input"),
    (LINE, {"function.columns.0": [5, 15, 0]}, "a value for each label"),
    (LINE, {"function.columns": []}, "have a column for each input"),
    (LINE, {"function.scales": []}, "have a scale for each input"),
    (
        LINE | sample([[5, 15], [0, 0]], [0, 1], [10, 1]) | {"weights": [1, 0]},
        {"function.scales.1": -1},
        "scale is not positive",
    ),
    (LINE, {"function.scales.0": 0}, "a scale is not positive"),
    (LINE, {"function.columns.0.0": "1/2"}, "a fraction stands where an integer is needed"),
    (LINE, {"function.scales.0": 1}, "the weights get a row wrong"),
    (BENT, {"function.columns.0.1": 7}, "no row .* with output 0"),
    (BENT, {"function.labels.0": 0}, "no row .* with output 1"),
)
def test_a_forgery_is_rejected(genuine, changes, message):
    assert_rejected(genuine, changes, message)


def random_sample(rng, size):
    columns = [[rng.randint(-3, 3) for _ in range(size)] for _ in range(3)]
    scales, labels = [rng.randint(1, 3) for _ in columns], [rng.randint(0, 1) for _ in range(size)]
    points = [list(map(Fraction, x, scales)) for x in zip(*columns, strict=True)]
    return kernel.stored_function(sample(columns, labels, scales)), points, labels


@pytest.mark.parametrize("magnitude", [1, 1 << 200_000], ids=["short", "long"])
@pytest.mark.parametrize("seed", range(5))
def test_outputs_agree_with_naive_arithmetic(seed, magnitude):
    rng = random.Random(seed)
    stored, points, _ = random_sample(rng, 30)
    *weights, bias = (rng.randint(-2, 2) for _ in range(4))
    scores = [sum(w * v for w, v in zip(weights, x, strict=True)) + bias for x in points]
    unit = ([w * magnitude for w in weights], bias * magnitude)
    assert list(stored.outputs(unit, False)) == [score >= 0 for score in scores]
    assert list(stored.outputs(unit, True)) == [score > 0 for score in scores]
    terms = [(rng.randint(-3, 3), rng.choices(range(3), k=size)) for size in (0, 1, 2, 2, 3)]
    values = [sum(c * prod(x[j] for j in inputs) for c, inputs in terms) for x in points]
    found = stored.polynomial_outputs([(c * magnitude, Counter(inputs)) for c, inputs in terms])
    assert list(found) == [value >= 0 for value in values]


def test_repeated_rows_are_counted():
    stored, points, labels = random_sample(random.Random(0), 600)
    counted = Counter(zip(map(tuple, points), labels, strict=True))
    assert all(stored.count(x, y) == count for (x, y), count in counted.items())
    assert stored.count([9, 9, 9], 0) == 0


def test_data_describes_itself_and_has_a_grain():
    stored = kernel.stored_function(sample([[1, 2, 3], [1, 2, 3]], [1, 0, 1], [4, 6]))
    assert (str(stored), stored.grain) == ("2 true and 1 false rows of data", Fraction(1, 12))


def test_zero_weights_score_each_row_once(monkeypatch):
    monkeypatch.setattr("linsep.kernel.sample.BLOCK_BITS", 200)
    stored, _, _ = random_sample(random.Random(0), 30)
    assert stored.scores(([0, 0, 0], 5)) == ([5] * 30, 1)


def test_counting_many_rows_can_be_stopped():
    assert ticks(refuted(sample([[0] * 5120], [0, 1] * 2560), [row([0], 0), row([0], 1)])) >= 20


def test_a_long_weight_is_applied_to_a_few_rows_at_a_time():
    assert ticks(separable(sample([[1] * 400], [1] * 400), [1 << 600_000], 0)) >= 100


def test_a_unit_of_fractions_has_its_own_scores():
    stored, points, _ = random_sample(random.Random(0), 30)
    weights, bias = [Fraction(1, 2), 0, Fraction(-2, 5)], Fraction(3, 7)
    numerators, denominator = stored.scores((weights, bias))
    expected = [sum(w * v for w, v in zip(weights, x, strict=True)) + bias for x in points]
    assert [Fraction(top, denominator) for top in numerators] == expected
    assert all(type(top) is int for top in numerators)
