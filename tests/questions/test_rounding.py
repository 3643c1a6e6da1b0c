"""No verdict rests on rounding noise, and no real margin is taken for it."""

from itertools import product

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy import sparse
from sklearn.datasets import (
    dump_svmlight_file,
    load_breast_cancer,
    load_digits,
    load_iris,
    load_wine,
)
from sklearn.decomposition import PCA
from sklearn.preprocessing import PolynomialFeatures

import linsep
from linsep.errors import Ambiguous, InputError
from linsep.sklearn import LinearSeparator

IRIS, SPECIES = load_iris(return_X_y=True)
SQUARE, CUBE = (np.array(list(product((0, 1), repeat=n))) for n in (2, 4))
# Points that no unit separates, their labels, and the width of a linear layer.
PROBLEMS = {
    "xor": (SQUARE, SQUARE.sum(axis=1) % 2, 5),
    "parity": (CUBE, CUBE.sum(axis=1) % 2, 32),
    "iris": (IRIS, (SPECIES == 1).astype(int), 256),
}


def layer(problem, seed=0, dtype=np.float64):
    points, y, width = PROBLEMS[problem]
    rng = np.random.default_rng(seed)
    weights, bias = rng.normal(size=(points.shape[1], width)), rng.normal(size=width)
    return points.astype(dtype) @ weights.astype(dtype) + bias.astype(dtype), y


def standardised(x):
    return (x - x.mean(axis=0)) / x.std(axis=0)


def frame(x, y):
    return pd.DataFrame(x).add_prefix("h").assign(label=y)


def written(name, write):
    def source(x, y, folder):
        write(x, y, str(folder / name))
        return (folder / name,)

    return source


def write_arff(x, y, path):
    head = "".join(f"@attribute h{j} numeric\n" for j in range(x.shape[1]))
    rows = frame(x, y).to_csv(index=False, header=False)
    with open(path, "w") as file:
        file.write(f"@relation r\n{head}@attribute label {{0,1}}\n@data\n{rows}")


SOURCES = {
    "array": lambda x, y, _: (x, y),
    "cast": lambda x, y, _: (x.astype(np.float64), y),
    "lists": lambda x, y, _: (x.tolist(), y.tolist()),
    "sparse": lambda x, y, _: (sparse.csr_array(x), y),
    "pandas": lambda x, y, _: (frame(x, y),),
    "polars": lambda x, y, _: (pl.from_numpy(x), y),
    "arrow": lambda x, y, _: (pa.table(frame(x, y)),),
    "csv": written("a.csv", lambda x, y, path: frame(x, y).to_csv(path, index=False)),
    "savetxt": written("a.txt", lambda x, y, path: np.savetxt(path, np.column_stack([x, y]))),
    "xlsx": written("a.xlsx", lambda x, y, path: frame(x, y).to_excel(path, index=False)),
    "parquet": written("a.parquet", lambda x, y, path: frame(x, y).to_parquet(path)),
    "arff": written("a.arff", write_arff),
    "libsvm": written("a.svm", dump_svmlight_file),
}


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("source", SOURCES)
def test_a_linear_layer_separates_nothing_in_any_source(source, dtype, tmp_path):
    for problem, seed in [*product(["xor"], range(8)), ("parity", 0), ("iris", 0)]:
        found = linsep.check(*SOURCES[source](*layer(problem, seed, dtype), tmp_path))
        assert found.verdict == "not-separable", (problem, seed)


@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.float64])
def test_the_core_needs_the_tolerance_and_zero_takes_the_stored_values(dtype):
    x, y = layer("xor")
    assert linsep.check(x.astype(dtype), y).within_tolerance
    exact = linsep.check(x.astype(dtype), y, tolerance=0)
    assert exact.separable
    assert exact.function.tolerance is None


@pytest.mark.parametrize("factor", [1e-30, 1e-9, 1e9, 1e30])
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_the_size_of_the_values_does_not_matter(factor, dtype):
    x, y = layer("xor")
    assert not linsep.check((x * factor).astype(dtype), y).separable


def test_other_questions_read_the_same_radii():
    x, y = layer("iris", dtype=np.float32)
    assert not linsep.multiclass(x, SPECIES).separable
    assert not linsep.margin(x, y).separable
    assert not LinearSeparator().fit(x, y).separable_
    x, y = layer("xor")
    assert linsep.separable(x, [y, [0, 0, 0, 1]]).tolist() == [False, True]
    assert linsep.separable(x, [y], tolerance=0).tolist() == [True]
    assert LinearSeparator(tolerance=0).fit(x, y).separable_


@pytest.mark.parametrize(
    "cells",
    [
        ["1", "2", "1700000000123456000"],
        ["0.1", "0.25", "12345.67"],
        ["1/3", "2/7", "5/11"],
        ["1700000000.001", "1700000000.002", "1700000000.003"],
        ["1.0000000000000001", "1.00000000000000003", "1.000000000000000000007"],
        ["0.50000001", "0.25000002", "0.12500002"],
    ],
)
def test_integers_and_typed_decimals_stay_exact(cells, tmp_path):
    (path := tmp_path / "a.csv").write_text("x,y\n" + "".join(map("{},{}\n".format, cells, "001")))
    assert linsep.read(path, keep="x")[0].tolerance is None


@pytest.mark.parametrize("x", [IRIS, IRIS.astype(np.float32), (IRIS * 10).round()])
def test_typed_arrays_stay_exact(x):
    assert linsep.read(x, SPECIES)[0].tolerance is None


def test_seven_digits_are_typed_unless_a_longer_column_shows_a_float32():
    seven, eight = [1.234567, -2.345678, 9.876543], [1.2345678, -2.3456788, 3.4567893]
    assert linsep.read(np.c_[seven, seven[::-1]], [0, 0, 1])[0].tolerance is None
    assert all(linsep.read(np.c_[seven, eight], [0, 0, 1])[0].tolerance.caps)


def test_a_computed_column_that_is_short_by_chance_goes_with_the_others():
    x = [[2**0.5, 2.76083849012345e-16], [3**0.5, 2.65495708012345e-16]]
    assert all(linsep.read(x, [0, 1])[0].tolerance.caps)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_a_large_file_gets_the_radii_of_its_array(dtype, tmp_path):
    x = np.random.default_rng(0).normal(size=(2000, 3)).astype(dtype)
    x[:, 1] = x[:, 1].round()
    y = (x[:, 0] > 0).astype(int)
    (array,), (file,) = linsep.read(x, y), linsep.read(*SOURCES["csv"](x, y, tmp_path))
    assert array.tolerance.relative == file.tolerance.relative == (1, 0, 1)
    assert array.tolerance.denominator == file.tolerance.denominator


def test_noise_is_found_in_a_table_that_is_only_sampled_at_first():
    rng = np.random.default_rng(0)
    x = np.tile(layer("parity")[0] @ rng.normal(size=(32, 250)), (200, 1)).astype(np.float16)
    y = np.tile(PROBLEMS["parity"][1], 200)
    assert offered(lambda: linsep.check(x.astype(np.float32), y))


def thin_margins():
    rng = np.random.default_rng(0)
    values = rng.random((1_000_000, 1), dtype=np.float32)
    yield values, values[:, 0] > 0.3
    half = rng.normal(size=(5000, 10)).astype(np.float16)
    yield half, half.astype(float) @ rng.normal(size=10) > 0
    stamps = 1.7e9 + rng.random() + np.arange(1000)[:, None] / 1000
    yield stamps, np.arange(1000) > 400
    p_values = 10 ** rng.uniform(-300, 0, (500, 1))
    yield p_values, p_values[:, 0] < 1e-30
    cancer, malignant = load_breast_cancer(return_X_y=True)
    yield standardised(cancer), malignant
    yield standardised(cancer).astype(np.float32), malignant


def test_real_thin_margins_stay_separable():
    assert [linsep.check(x, y).separable for x, y in thin_margins()] == [True] * 6


def test_repeated_rows_and_constant_columns_leave_the_radii_alone():
    x = np.random.default_rng(0).random((5000, 1), dtype=np.float32)
    y = x[:, 0] > 0.3
    padded = np.tile(np.column_stack([x, np.ones_like(x)]), (3, 1))[::-1]
    cap = linsep.read(x, y)[0].tolerance.caps[0]
    for more in padded, sparse.csr_array(padded):
        assert linsep.read(more, np.tile(y, 3)[::-1])[0].tolerance.caps == (cap, 0)


def test_a_stated_tolerance_is_a_share_of_the_largest_magnitude():
    x, y = [[-10.0], [0.5], [0.7]], [0, 0, 1]
    assert linsep.check(x, y, tolerance=0.0099).separable
    assert not linsep.check(x, y, tolerance=0.01).separable
    assert not linsep.check(linsep.read(x, y)[0], tolerance="1/100").separable
    assert not linsep.check(sparse.csr_array(x), y, tolerance=0.01).separable
    assert linsep.check([[-100], [5], [7]], y, tolerance=0.5).separable


def test_a_stated_tolerance_leaves_the_integers_of_a_sparse_file_exact(tmp_path):
    (path := tmp_path / "a.svm").write_text("0 1:100 2:0.5\n1 1:101 2:0.5\n")
    assert linsep.check(path, tolerance=0.1).separable


@pytest.mark.parametrize("bad", [-1e-9, 1, float("nan"), float("inf"), "tiny", True, [0.1]])
def test_a_bad_tolerance_is_refused(bad):
    with pytest.raises(InputError, match="tolerance"):
        linsep.check([[0.5], [1.5]], [0, 1], tolerance=bad)


def bfloat16(x):
    return ((x.astype(np.float32).view(np.uint32) + 0x8000) & 0xFFFF0000).view(np.float32)


HIDDEN_NOISE = {
    "half precision, cast up": lambda x: x.astype(np.float16).astype(np.float32),
    "bfloat16": bfloat16,
    "standardised after a cast": lambda x: standardised(x.astype(np.float32).astype(np.float64)),
    "centred after a large bias": lambda x: (x + 1e6) - (x + 1e6).mean(axis=0),
    "four decimals": lambda x: x.round(4),
    "PCA": lambda x: PCA(svd_solver="full").fit_transform(x),
    "PCA in float32": lambda x: PCA(svd_solver="full").fit_transform(x.astype(np.float32)),
}


def offered(ask):
    """The tolerance that a doubt offers; or None, if the rows are not separable anyway."""
    try:
        assert not ask().separable
    except Ambiguous as doubt:
        ignoring, exact = doubt.choices
        assert exact == {"tolerance": 0}
        return ignoring["tolerance"]
    return None


@pytest.mark.parametrize("problem", PROBLEMS)
@pytest.mark.parametrize("pipeline", HIDDEN_NOISE)
def test_hidden_noise_is_asked_about_and_the_offered_tolerance_ignores_it(pipeline, problem):
    doubts = 0
    for seed in range(2 if problem == "iris" else 6):
        x, y = layer(problem, seed)
        x = HIDDEN_NOISE[pipeline](x)
        if tolerance := offered(lambda x=x, y=y: linsep.check(x, y)):
            doubts += 1
            assert not linsep.check(x, y, tolerance=tolerance).separable
            real = SPECIES == 0 if problem == "iris" else PROBLEMS[problem][0][:, 0]
            assert linsep.check(x, real, tolerance=tolerance).separable
            assert linsep.check(x, real).separable
    assert doubts


@pytest.mark.parametrize("source", ["pandas", "csv", "sparse", "libsvm"])
def test_every_source_raises_the_doubt(source, tmp_path):
    x, y = layer("parity")
    given = SOURCES[source](x.round(4), y, tmp_path)
    assert offered(lambda: linsep.check(*given))
    assert linsep.check(*given, tolerance=0).separable


@pytest.mark.parametrize(
    "ask",
    [
        linsep.margin,
        linsep.closest,
        linsep.multiclass,
        lambda x, y: linsep.multiclass(x, [0, 2, *y[2:]]),
        lambda x, y: linsep.separable(x, [y]),
        LinearSeparator().fit,
        lambda x, y: LinearSeparator().fit(x, [0, 2, *y[2:]]),
    ],
)
def test_every_question_raises_the_doubt(ask):
    x, y = layer("parity")
    with pytest.raises(Ambiguous, match="rounding noise"):
        ask(x.round(4), y)


def real_features():
    rng = np.random.default_rng(0)
    wine, grape = load_wine(return_X_y=True)
    digits, digit = load_digits(return_X_y=True)
    yield wine, grape == 1
    yield digits / 17, digit == 0
    yield PolynomialFeatures(2).fit_transform(standardised(wine)), grape == 1
    z = standardised(IRIS)
    yield np.maximum(z @ rng.normal(size=(4, 500)) + rng.normal(size=500), 0), SPECIES == 1
    yield np.exp(-((z[:, None] - z) ** 2).sum(axis=2)), SPECIES == 1
    yield (layer("parity")[0] * 1e4).round().astype(int), PROBLEMS["parity"][1]
    yield [[0, 0], [1, 1], [0.5, 0.5001]], [0, 0, 1]
    starts = rng.integers(10**9, size=50)
    lengths = rng.integers(100, size=50)
    yield np.column_stack([starts, starts + lengths, rng.random(50)]), lengths > 50


def test_real_features_integers_and_small_typed_examples_raise_no_doubt():
    assert [linsep.check(x, y).separable for x, y in real_features()] == [True] * 8
