"""The methods for large data, tried on data small enough for the exact simplex to agree."""

import json
import pickle
import random
import subprocess
import sys
import time
from fractions import Fraction

import numpy as np
import pytest
from scipy import sparse

import linsep
from linsep.model.answers import GE, Unit
from linsep.model.arrays import exact_matrix
from linsep.runtime import progress
from linsep.runtime.limits import time_limit
from linsep.solve.backends import flint
from linsep.solve.data import caratheodory, decide, newton, propose
from linsep.solve.data.matrix import ScaledRows, dense
from linsep.solve.data.refinement import refined_null_vector
from tests.support import ROOT, assert_certified


def labelled(rng, x, flips):
    return x, (x @ rng.normal(size=x.shape[1]) > 0) ^ (rng.random(x.shape[0]) < flips)


def gaussian(rng, flips):
    return labelled(rng, rng.normal(size=(30, 6)).astype(np.float32), flips)


def rank_deficient(rng, flips):
    return labelled(rng, rng.integers(-4, 5, (30, 4)) @ rng.integers(-2, 3, (4, 9)), flips)


def with_rounded_sums(rng, flips):
    x = rng.normal(size=(30, 4))
    return labelled(rng, np.hstack([x, x @ rng.normal(size=(4, 2))]), flips)


def nearly_in_a_plane(rng, flips):
    x = rng.integers(-(10**12), 10**12, (24, 4))
    x[:12, 0] = x[:12, 1] + rng.integers(-2, 3, 12)
    return x, (x[:, 0] > x[:, 1]) ^ (rng.random(len(x)) < flips)


def mostly_zero(rng, flips):
    x = rng.integers(1, 9, (50, 14)) * (rng.random((50, 14)) < np.geomspace(0.9, 0.03, 14))
    return labelled(rng, sparse.csr_array(x / 10), flips)


def wide(rng, flips):
    x, y = labelled(rng, 2 * rng.integers(0, 50, (8, 40)), 0.5)
    x[0] = (x[1] + x[2]) // 2
    y[:3] = not flips, True, True
    return x, y


@pytest.mark.parametrize("system", ["direct", "gradients", "crossover"])
@pytest.mark.parametrize(
    "make", [gaussian, rank_deficient, with_rounded_sums, nearly_in_a_plane, mostly_zero, wide]
)
def test_agreement_with_the_exact_simplex(monkeypatch, make, system):
    monkeypatch.setattr(propose, "_NARROW", 0)
    monkeypatch.setattr(propose, "_MODEST", 0)
    monkeypatch.setattr("linsep.solve.data.matrix._WORTH_SPARSE", 0)
    if system == "crossover":
        monkeypatch.setattr(propose, "_BROAD", 0)
        monkeypatch.setattr(caratheodory, "_BLOCK", 4)
    if system == "gradients":
        monkeypatch.setattr(newton, "_DIRECT_DENSE", 0)
        monkeypatch.setattr(newton, "_DIRECT_SPARSE", 0)
    verdicts = set()
    for seed in range(8):
        result = linsep.check(*make(np.random.default_rng(seed), 0.2 * (seed % 2)), tolerance=0)
        exact = decide.by_simplex(ScaledRows(result.function), GE)
        assert result.separable == isinstance(exact, Unit)
        assert_certified(result, list(result.function.rows()))
        assert result.decided_by not in ("active-set", "simplex")
        verdicts.add(result.verdict)
    assert verdicts == {"separable", "not-separable"}


@pytest.mark.parametrize("flips", [0, 0.2])
@pytest.mark.parametrize("method", ["active-set", "simplex"])
def test_the_last_resorts_add_columns_as_they_need_them(monkeypatch, flips, method):
    if method == "simplex":
        monkeypatch.setattr("linsep.solve.data.fixed_point._PRECISIONS", ())
    monkeypatch.setattr(decide, "_FIRST_COLUMNS", 1)
    for proposer in "propose", "propose_past_outliers":
        monkeypatch.setattr(
            f"linsep.solve.data.decide.{proposer}", lambda _: propose.Proposal("none")
        )
    x, y = wide(np.random.default_rng(0), flips)
    for form in x, sparse.csr_array(x):
        result = linsep.check(form, y)
        assert (result.separable, result.decided_by) == (not flips, method)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_relabelled_rows_are_as_if_read_again(monkeypatch, form):
    monkeypatch.setattr("linsep.solve.data.matrix._WORTH_SPARSE", 0)
    rng = np.random.default_rng(0)
    x = rng.choice([0, -128, 5, 127], (30, 40), p=[0.85, 0.05, 0.05, 0.05])
    first, second = rng.integers(2, size=(2, 30))
    old, new = (ScaledRows(linsep.check(form(x), y).function) for y in (first, second))
    for data, y in (old.relabelled(second), second), (old, first):
        assert data.sample.labels == tuple(y) == tuple(data.y)
        assert np.array_equal(
            dense(data.rows) * (2 * y - 1)[:, None], dense(new.rows) * (2 * second - 1)[:, None]
        )
    assert np.abs(dense(new.rows)).max() == 1


def test_outliers_do_not_need_the_exact_simplex():
    rng = np.random.default_rng(1)
    result = linsep.check(*labelled(rng, rng.standard_cauchy((1500, 20)) ** 3, 0))
    assert (result.separable, result.decided_by) == (True, "newton")


def documents(flips):
    x = sparse.random_array((300, 40_000), density=0.001, rng=0, format="lil")
    x[0] = 2 * x[[1]]
    x[2] = 0
    y = np.arange(300) % 2 == 1
    y[1] = bool(flips)
    return x, y


def pixels(flips):
    rng = np.random.default_rng(0)
    return labelled(rng, rng.integers(-128, 128, (700, 210)), flips)


@pytest.mark.parametrize("flips", [0, 0.2])
@pytest.mark.parametrize(
    ("make", "tolerance", "most_bytes"),
    # A tolerance adds 16 bytes for each of the 10,000 columns that hold computed floats.
    [(documents, 0, 1_000_000), (documents, None, 1_160_000), (pixels, None, 500_000)],
)
def test_large_certificates_are_compact_and_checked(tmp_path, make, tolerance, most_bytes, flips):
    result, path = linsep.check(*make(flips), tolerance=tolerance), tmp_path / "answer.json"
    assert result.separable == (not flips)
    path.write_text(text := result.to_json())
    assert len(text) < most_bytes
    for copy in *linsep.load(path), pickle.loads(pickle.dumps(result)):
        assert (copy.function, copy.to_json(), str(copy)) == (result.function, text, str(result))
    checker = [sys.executable, "-I", "-S", ROOT / "linsep/checker.py", path]
    assert subprocess.run(checker, capture_output=True).returncode == 0
    doctored = json.loads(text)
    if flips:
        doctored["core"][0]["row"] += 4
    else:
        doctored["function"]["labels"][5] ^= 1
    path.write_text(json.dumps(doctored))
    assert subprocess.run(checker, capture_output=True).returncode == 1


@pytest.mark.parametrize("tolerance", [None, 1e-6])
def test_the_tolerance_of_wide_dense_data_is_packed(write, tolerance):
    x = np.random.default_rng(0).normal(size=(6, 300))
    result = linsep.check(x, [0, 1] * 3, tolerance=tolerance)
    stored = json.loads(result.to_json())["function"]["tolerance"]
    assert "data" in stored["caps"]
    assert "positions" not in stored
    (loaded,) = linsep.load(write("answer.json", result.to_json()))
    assert loaded.function.tolerance == result.function.tolerance


def test_small_data_is_stored_in_plain_lists():
    x, y = labelled(
        np.random.default_rng(0), np.random.default_rng(1).integers(0, 9, (99, 20)), 0.4
    )
    stored = json.loads(linsep.check(x, y).to_json())
    assert stored["function"]["columns"] == x.T.tolist()
    assert [row["x"] for row in stored["core"]] == [x[r["row"]].tolist() for r in stored["core"]]


@pytest.mark.parametrize(
    ("low", "bits"), [(0, 1), (0, 8), (-1, 35), (0, 47), (-1, 62), (-1, 70), (-1, 90)]
)
@pytest.mark.parametrize("size", [40, 130])
def test_refinement_agrees_with_flint(low, bits, size):
    rng = random.Random(bits)
    rows = [[rng.randrange(low << bits, 1 << bits) for _ in range(size + 1)] for _ in range(size)]
    rows[0] = [7, *[0] * (size - 1), -1]  # a small denominator comes first
    vector = flint.null_vector(rows)
    # With the largest entry last, as the proposers arrange it, no other is above 1 beside it.
    heaviest = max(range(size + 1), key=lambda j: abs(vector[j]))
    matrix = exact_matrix(rows)[:, [*range(heaviest), *range(heaviest + 1, size + 1), heaviest]]
    assert refined_null_vector(matrix) == flint.null_vector(matrix.tolist())


@pytest.mark.parametrize("spread", [0, 3])
@pytest.mark.parametrize("nearness", [1, 1e-4, 1e-7])
def test_refinement_takes_whole_floats_and_shortens_its_digits_as_needed(spread, nearness):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(30, 31)) * 2.0 ** rng.integers(-spread, spread + 1, (30, 31))
    x[0] = x[1] + nearness * x[0]
    matrix = np.rint(x * 2.0**62)
    vector = flint.null_vector([list(map(int, row)) for row in matrix])
    order = sorted(range(31), key=lambda j: abs(vector[j]))
    sign = 1 if vector[order[-1]] > 0 else -1
    assert refined_null_vector(matrix[:, order]) == [sign * vector[j] for j in order]


@pytest.mark.parametrize(
    ("height", "width", "method"),
    [(50, 18, "newton"), (230, 90, "newton"), (200, 18, "highs"), (500, 90, "nnls")],
)
def test_points_in_general_position_get_an_exact_core(height, width, method):
    rng = np.random.default_rng(width)
    result = linsep.check(rng.normal(size=(height, width)), rng.random(height) < 0.5)
    assert (result.decided_by, len(result.core)) == (method, width + 2)
    assert not result.within_tolerance


@pytest.mark.parametrize("seed", range(8))
def test_a_column_that_is_a_rounded_sum_does_not_lengthen_a_core(seed):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(66, 24))
    result = linsep.check(np.c_[x, x[:, :3].sum(axis=1)], rng.random(66) < 0.5)
    assert len(result.core) == 24 + 2


def test_refinement_takes_sparse_and_repeated_equations_and_confirms_them_all():
    rng = np.random.default_rng(0)
    matrix = rng.integers(-9, 10, (150, 151)) * (rng.random((150, 151)) < 0.06)
    vector = flint.null_vector(matrix.tolist())
    matrix = np.vstack([matrix[:5] + matrix[5:10], matrix])[:, np.argsort(np.abs(vector))]
    assert refined_null_vector(matrix) == flint.null_vector(matrix.tolist()) is not None
    matrix[0, -1] += 1
    assert refined_null_vector(matrix) is None


@pytest.mark.parametrize("size", [40, 130])
def test_refinement_declines_a_singular_system(size):
    rng = np.random.default_rng(0)
    left, right = rng.integers(-99, 99, (size, size - 1)), rng.integers(-9, 9, (size - 1, size + 1))
    assert not refined_null_vector(left @ right)


def test_the_time_limit_stops_flint():
    matrix = np.random.default_rng(0).integers(-(2**60), 2**60, (900, 901)).tolist()
    start = time.monotonic()
    with pytest.raises(linsep.Undecided, match="time limit"), time_limit(1):
        flint.null_vector(matrix)
    assert time.monotonic() - start < 8  # the call alone takes over twice that


def test_progress_is_reported():
    told = []
    with progress.listening(told.append):
        linsep.check(*pixels(0.2))
    assert [text.split()[0] for text in (told[0], *told[-3:])] == [
        "Newton",
        "looking",
        "finding",
        "checking",
    ]


@pytest.mark.parametrize(
    ("flips", "stages"),
    [(0, ["newton", "rounding"]), (0.2, ["newton", "reduction", "multipliers"])],
)
def test_the_log_names_each_stage(caplog, flips, stages):
    (sample,) = linsep.read(*pixels(flips))
    with caplog.at_level("INFO", "linsep"):
        decide.separate_sample(sample)
    assert [line.split()[0] for line in caplog.messages] == stages
    assert "700 rows, 210 inputs" in caplog.messages[0]


def test_small_data_does_not_load_scipy():
    code = (
        "import sys, linsep, numpy; rng = numpy.random.default_rng(0); "
        "[linsep.check(rng.normal(size=(m, 40)), rng.random(m) < 0.5) for m in (30, 100, 900)]; "
        "print('scipy' in sys.modules)"
    )
    ran = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, cwd=ROOT)
    assert ran.stdout == "False\n"


def test_classes_that_differ_in_the_rounding_of_a_sum_are_separated():
    x = np.random.default_rng(0).normal(size=(400, 30))
    x[:, 0] = x[:, 1] + x[:, 2]
    errors = np.array([Fraction(a) - Fraction(b) - Fraction(c) for a, b, c in x[:, :3]])
    result = linsep.check(x[errors != 0], errors[errors != 0] > 0, tolerance=0)
    assert (result.separable, result.decided_by) == (True, "newton")
    assert max(map(abs, result.weights)) < 2**63


def test_thinning_leaves_few_rows_that_still_nearly_balance():
    rng = np.random.default_rng(0)
    rows = sparse.csr_array((rng.random((2000, 300)) < 0.03) * rng.choice([-1.0, 1], (2000, 1)))
    residuals = np.maximum(1 - newton.squared_hinge(rows).margins, 0)
    multipliers = caratheodory._thinned(rows, residuals)
    assert multipliers.min() == 0 < np.count_nonzero(multipliers) < 400
    assert np.abs(multipliers @ rows).max() < 1e-4 * multipliers.sum()


@pytest.mark.parametrize("thinned_too_far", [False, True])
def test_a_crossover_finds_the_core_of_noisy_sparse_data(monkeypatch, thinned_too_far):
    if thinned_too_far:
        monkeypatch.setattr(caratheodory, "_thinned", lambda _, m: m * (np.arange(len(m)) < 50))
    rng = np.random.default_rng(0)
    x = (rng.random((2000, 400)) < np.geomspace(0.3, 0.002, 400)).astype(np.uint8)
    result = linsep.check(*labelled(rng, sparse.csr_array(x), 0.2))
    assert (result.separable, result.decided_by) == (False, "newton")
    assert len(result.core) <= 402


@pytest.mark.parametrize("gap", [1e-12, 1e-14])
@pytest.mark.parametrize("separable", [True, False])
def test_classes_that_all_but_touch_do_not_need_the_exact_simplex(gap, separable):
    rng = np.random.default_rng(0)
    x, normal = rng.normal(size=(400, 30)), np.full(30, 30**-0.5)
    y = x @ normal > 0
    sides = y[:200] if separable else rng.random(200) < 0.5
    x[:200] -= np.outer(x[:200] @ normal - np.where(sides, gap, -gap), normal)
    result = linsep.check(x, y, tolerance=0)
    assert result.separable == separable
    assert result.decided_by not in ("active-set", "simplex")


@pytest.mark.parametrize("flipped", [False, True])
def test_rows_outside_the_first_sample_of_newtons_method_still_count(flipped):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(1200, 130)).round(2)
    y = x[:, 0] > 0
    x[:, 0] += 6 * y
    y[:40] ^= flipped
    found = linsep.check(x, y)
    assert found.separable != flipped
    assert found.decided_by not in ("active-set", "simplex")
