from datetime import date, timedelta

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy import sparse

import linsep
from linsep import InputError
from linsep.model.functions import SparseColumns

FRAMES = [pd.DataFrame, pl.DataFrame, pa.table]
X = np.array([[0.5, 0], [1.5, 2], [2.5, 0], [0, 7]])
Y = [0, 1, 1, 0]


def rows(*given, **options):
    (function,) = linsep.read(*given, **options)
    return list(function.rows())


@pytest.mark.parametrize(
    "form",
    [
        np.ndarray.tolist,
        list,
        np.asfortranarray,
        np.ma.array,
        lambda x: x.astype(np.float32),
        lambda x: x.astype(">f8"),
        lambda x: x.astype(np.longdouble),
        lambda x: x.astype(object),
        pd.DataFrame,
        lambda x: pd.DataFrame(x).convert_dtypes(),
        lambda x: pd.DataFrame(x).convert_dtypes(dtype_backend="pyarrow"),
        lambda x: pd.DataFrame(x).astype(pd.SparseDtype(float, 0)),
        pl.DataFrame,
        sparse.csr_matrix,
        sparse.csc_array,
        sparse.coo_array,
        sparse.lil_matrix,
        sparse.dok_array,
    ],
)
def test_every_form_of_x_gives_the_same_rows(form):
    assert rows(form(X), Y) == [(tuple(x), y) for x, y in zip(X.tolist(), Y, strict=True)]


@pytest.mark.parametrize(
    "form",
    [tuple, np.array, pd.Series, pl.Series, pa.array, pd.Categorical, pd.DataFrame, np.vstack],
)
def test_every_form_of_y_gives_the_same_rows(form):
    assert rows(X, form(Y)) == rows(X, Y)


def test_sparse_stays_sparse_and_is_left_untouched():
    twice = sparse.csr_array(([1.0, 2.0, 0.0], [999_999, 999_999, 3], [0, 2, 3]), (2, 10**6))
    (sample,) = linsep.read(twice, [0, 1])
    assert isinstance(sample.columns, SparseColumns)
    assert (sample.entries(0), sample.entries(1)) == ([(999_999, 3)], [])
    assert twice.nnz == 3


@pytest.mark.parametrize("frame", FRAMES)
def test_a_frame_may_hold_its_labels(frame):
    table = frame({"y": ["no", "yes", "no"], "size": [0.1, 0.2, 0.3], "hue": ["r", "g", "r"]})
    result = linsep.check(table, label="y")
    assert (result.separable, result.inputs) == (True, ("size", "hue=g", "hue=r"))
    assert not linsep.check(table, label="y", ignore="hue").separable


@pytest.mark.parametrize("frame", FRAMES)
@pytest.mark.parametrize(
    "values",
    [
        [date(2020, 1, day) for day in (1, 2, 3)],
        np.array([1, 2, 3], dtype="datetime64[ns]"),
        [timedelta(seconds=s) for s in (5, 50, 500)],
    ],
)
def test_times_are_ordered(frame, values):
    assert not linsep.check(frame({"t": values}), [0, 1, 0]).separable
    assert linsep.check(frame({"t": values}), [0, 1, 1]).separable


def test_a_category_of_numbers_is_a_category():
    plain = pd.DataFrame({"zone": [1, 2, 3, 1]})
    assert not linsep.check(plain, [0, 1, 0, 0]).separable
    for result in (
        linsep.check(plain.astype("category"), [0, 1, 0, 0]),
        linsep.check(plain.astype("category")["zone"], [0, 1, 0, 0]),
        linsep.check(pl.DataFrame({"zone": list("1231")}).cast(pl.Categorical), [0, 1, 0, 0]),
    ):
        assert (result.separable, result.inputs) == (True, ("zone=1", "zone=2", "zone=3"))


@pytest.mark.parametrize("frame", [pl.DataFrame, lambda d: pd.DataFrame(d, dtype="Int64")])
def test_large_integers_beside_a_gap_keep_their_digits(frame):
    found = rows(frame({"n": [2**60, None, 2**60 + 1]}), [0, 0, 1], drop_incomplete=True)
    assert found == [((2**60,), 0), ((2**60 + 1,), 1)]


def test_labels_in_another_order_are_refused():
    x = pd.DataFrame({"a": [1.5, 2.5, 3.5]}, index=list("pqr"))
    y = pd.Series([0, 1, 0], index=list("qpr"))
    with pytest.raises(InputError, match="another order: row 0 is p in X, but q in y"):
        linsep.check(x, y)
    assert linsep.check(x, y.loc[x.index]).separable
    assert not linsep.check(x, y.reset_index(drop=True)).separable


def with_cell(value):
    x = X.copy()
    x[2, 1] = value
    return x


@pytest.mark.parametrize("form", [np.array, np.ndarray.tolist, sparse.csc_array, pd.DataFrame])
@pytest.mark.parametrize(("value", "problem"), [(np.nan, "missing|empty"), (-np.inf, "infinite")])
def test_a_bad_cell_is_named(form, value, problem):
    with pytest.raises(InputError, match=f"X, row 2, column 'x2': .*({problem})"):
        linsep.check(form(with_cell(value)), Y)


@pytest.mark.parametrize("form", [np.array, sparse.csr_array, np.ma.masked_invalid])
def test_rows_with_gaps_can_be_dropped(form):
    (sample,) = linsep.read(form(with_cell(np.nan)), [0, 1, 1, np.nan], drop_incomplete=True)
    assert list(sample.rows()) == rows(X, Y)[:2]
    assert "Dropped 2 incomplete rows." in sample.origin.notes


def test_rows_of_a_frame_are_named_by_its_index():
    with pytest.raises(InputError, match=r"row 2 \('c'\), column 'x2'"):
        linsep.check(pd.DataFrame(with_cell(np.nan), index=list("abcd")), Y)
    (sample,) = linsep.read(pd.DataFrame(X, index=list("abcd")), Y)
    assert list(sample.origin.row_names) == list("abcd")


@pytest.mark.parametrize(
    ("x", "y", "message"),
    [
        (X, [0, 1], "X has 4 rows, but y has 2"),
        (X, X, "y has 2 columns"),
        ([], [], "X is empty"),
        (np.zeros((4, 0)), Y, "X is empty"),
        (np.zeros((4, 2, 2)), Y, "For images, pass X.reshape"),
        ([[1, 2], [3]], [0, 1], "Row 1 of X is not as long"),
        ([[1], [object()]], [0, 1], "row 1, column 1: .* of the type object"),
        (X.astype(complex), Y, "of the type complex"),
        (sparse.csr_array(X.astype(complex)), Y, "of the type complex"),
        (X, [0, 1, None, 0], "y, row 2"),
        (X, 5, "y must be a list"),
        (pd.DataFrame(X, columns=["a", "a"]), Y, "two inputs are named 'a'"),
        (pl.LazyFrame({"a": Y}), Y, "Collect it first"),
        (sparse.csr_array(X), None, "needs labels"),
        (np.broadcast_to(0.5, (10**6, 10**6)), Y, "more than 128,000,000 cells"),
        (sparse.coo_array((4, 10**12)), Y, "more than 2,000,000 columns"),
    ],
)
@pytest.mark.filterwarnings("ignore::polars.exceptions.PerformanceWarning")
def test_bad_input_is_refused_with_its_cause(x, y, message):
    with pytest.raises(InputError, match=message):
        linsep.check(x, y)


@pytest.mark.parametrize("positions", [[0, 1, 2, 0], [1, 0, 1, 0]])
def test_a_sparse_matrix_with_stored_zeros_or_repeats_is_read_and_left_as_it_is(positions):
    values = [0.5, 0.0, 2.0, -1.0]
    x = sparse.csr_array((values, positions, [0, 3, 4]), shape=(2, 3))
    result = linsep.check(x, [1, 0])
    assert [list(row) for row, _ in result.function.rows()] == x.toarray().tolist()
    assert (x.data.tolist(), x.indices.tolist()) == (values, positions)
