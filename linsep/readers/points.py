"""Points and labels from Python. A matrix of plain numbers is read whole, all else by column."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np

from linsep.errors import InputError, did_you_mean, quoted
from linsep.model.arrays import Array
from linsep.model.functions import Encoding, default_inputs
from linsep.model.numbers import counted
from linsep.readers.floats import canonical_rows, dense_columns, sparse_columns
from linsep.readers.options import ReadOptions, distinct
from linsep.readers.radii import Kind
from linsep.readers.tabular import frames
from linsep.readers.tabular.columns import DONT_CARE, NO_MARKS, Column, Places, check_size
from linsep.readers.tabular.dataset import (
    Features,
    LabelledTable,
    complete_rows,
    encoded,
    read_note,
)
from linsep.readers.tabular.frames import stated_column
from linsep.readers.tabular.layout import Layout
from linsep.readers.tabular.table import dataset_of_layout


def read_points(
    x: Any, y: Any, options: ReadOptions, beside: Mapping[str, Any] | None = None
) -> LabelledTable:
    """The points X, each with its label in y. Arrays `beside` y, by keyword, follow the labels."""
    if options.first_table_option:
        replace(
            options, positive=None, drop_incomplete=False, categorical=(), day_first=None
        ).refuse_table_options("a file, or a frame that holds its labels")
    if isinstance(y, str):
        raise InputError(f"y holds a label for each row. To name a column, say label={y!r:.40}.")
    x, labels = _shaped(x, "X"), _labels(_shaped(y, "y"), options)
    label = labels[0]
    height, width = _shape(x)
    if height != len(label.cells):
        raise InputError(f"X has {counted(height, 'row')}, but y has {len(label.cells):,}.")
    frames.refuse_other_order(x, y)
    labels += [column_beside(x, values, name, height) for name, values in (beside or {}).items()]
    own = frames.headers(x) if frames.is_frame(x) or frames.is_series(x) else []
    names, places = options.input_names(width, distinct(own, "X")), frames.places_of(x, "X")
    row_names = places.row_names if len(places.row_names) else label.places.row_names
    if len(row_names):
        labels = [replace(c, places=replace(c.places, row_names=row_names)) for c in labels]
    matrix = _plain_matrix(x)
    if options.categorical and _is_sparse(x):
        raise InputError("categorical= needs dense data. One-hot encode those columns first.")
    open_rows = not label.is_array and any(c.casefold() in DONT_CARE for c in label.distinct)
    by_column = options.categorical or open_rows
    if matrix is None or (by_column and not _is_sparse(x)):
        pairs = zip(_columns(x, "X"), names, strict=True)
        return encoded([replace(c, header=name) for c, name in pairs], labels, options)
    notes: list[str] = []
    matrix, labels = _complete(matrix, names, places, labels, options, notes)
    features = _features(matrix, names, named=names != default_inputs(width))
    features = features.with_radii([Kind.of(matrix.dtype)] * width, options)
    return LabelledTable(features, labels, [read_note(matrix.shape[0], names), *notes])


def read_frame(frame: Any, options: ReadOptions) -> LabelledTable:
    """A frame that holds its labels. Its columns get their roles as those of a file do."""
    return dataset_of_layout(frame_layout(frame, options), options)


def frame_layout(frame: Any, options: ReadOptions) -> Layout:
    options.for_layout.refuse_table_options("a file")
    frame = frames.as_stated(frame)
    if not len(frame) or frame.shape[1] < 2:
        raise InputError("The frame needs a row, a column of inputs and a column of labels.")
    columns = frames.frame_columns(frame, "The frame", options.needed)
    if not frames.headers(frame):
        # pandas calls them 0, 1, 2, …, so label=2 must mean the third and not the second.
        columns = [replace(column, header=str(k)) for k, column in enumerate(columns)]
    return Layout(columns, has_header=any(column.header for column in columns))


def mapping_layout(arrays: Mapping[str, Any], needed: Sequence[str]) -> Layout:
    """The `needed` entries of a dictionary of columns."""
    names = list(dict.fromkeys(needed))
    for name in (name for name in names if name not in arrays):
        guess = did_you_mean(name, map(str, arrays))
        raise InputError(f"The data has no column {quoted(name)}.{guess}")
    first = _shaped(arrays[names[0]], names[0])
    places = frames.places_of(first, "The data")
    columns = [column_beside(first, arrays[name], name, len(places.lines)) for name in names]
    pairs = enumerate(zip(columns, names, strict=True), 1)
    return Layout([replace(c, number=k, header=name, places=places) for k, (c, name) in pairs])


def column_beside(table: Any, values: Any, name: str, height: int) -> Column:
    """An array with a value for each row of a table, given as the keyword `name`."""
    values = _shaped(values, name)
    if _shape(values) != (height, 1) or _is_sparse(values):
        raise InputError(f"{name}= must hold one value for each of the {height:,} rows.")
    frames.refuse_other_order(table, values, name)
    (column,) = _columns(values, name)
    return replace(column, number=0, header=column.header or name, as_typed=True)


def new_points(x: Any) -> Features | list[Column]:
    """New points: as exact numbers if they are a plain matrix, and else as columns."""
    x = _shaped(x, "X")
    if frames.is_frame(x) or (matrix := _plain_matrix(x)) is None:
        return _columns(x, "X")
    names = default_inputs(matrix.shape[1])
    _refuse_first(matrix, ~np.isfinite(_values(matrix)), names, frames.places_of(x, "X"))
    return _features(matrix, names, named=False)


def _is_sparse(data: Any) -> bool:
    return hasattr(data, "tocsr")


def _shaped(data: Any, what: str) -> Any:
    """A frame, a series, a sparse matrix, an array, or a list of rows; within the limits."""
    data = frames.as_stated(data)
    if isinstance(data, Sequence) and not isinstance(data, str | bytes):
        data = _rows(data, what)
    elif not (hasattr(data, "shape") or frames.is_frame(data)):
        if not hasattr(data, "__array__"):
            raise InputError(f"{what} must be a list, an array or a frame, not {data!r:.40}.")
        data = np.asarray(data)
    if not isinstance(data, list) and len(data.shape) not in (1, 2):
        mend = f" For images, pass {what}.reshape(len({what}), -1)." if len(data.shape) > 2 else ""
        raise InputError(
            f"{what} has the shape {tuple(data.shape)}, but needs a row for each point.{mend}"
        )
    height, width = _shape(data)
    if not height or not width:
        raise InputError(f"{what} is empty. Give at least one row and one column.")
    check_size(height, width, data.nnz if _is_sparse(data) else height * width, what)
    if isinstance(data, list) or frames.is_frame(data) or frames.is_series(data):
        return data
    if not _is_sparse(data) and not np.ma.is_masked(data):
        data = np.asarray(data)
    return data.reshape(height, width)


def _rows(data: Sequence[Any], what: str) -> list[Sequence[Any]]:
    check_size(len(data), 0, 0, what)
    nested = [isinstance(row, list | tuple) or getattr(row, "ndim", 0) > 0 for row in data]
    if not any(nested):
        return [(value,) for value in data]
    for k, row in enumerate(data):
        if not nested[k] or len(row) != len(data[0]):
            raise InputError(f"Row {k} of {what} is not as long as the others.")
    return list(data)


def _shape(data: Any) -> tuple[int, int]:
    if isinstance(data, list):
        return len(data), len(data[0]) if data else 1
    return data.shape[0], data.shape[1] if len(data.shape) > 1 else 1


def _labels(y: Any, options: ReadOptions) -> list[Column]:
    """One column; or for a regression, perhaps two that count successes and failures."""
    width = _shape(y)[1]
    if width > (2 if options.observations else 1):
        counts = ", or its successes and failures" if options.observations else ""
        raise InputError(
            f"y has {width:,} columns, but must hold one label for each row of X{counts}."
        )
    columns = _columns(y.toarray() if _is_sparse(y) else y, "y")
    names = ["y"] if width == 1 else ["successes", "failures"]
    return [
        replace(column, number=0, header=column.header or name, as_typed=True)
        for column, name in zip(columns, names, strict=True)
    ]


def _columns(data: Any, what: str) -> list[Column]:
    if frames.is_frame(data):
        return frames.frame_columns(data, what)
    places = frames.places_of(data, what)
    if frames.is_series(data):
        return [frames.series_column(data, 1, "".join(frames.headers(data)), places)]
    if isinstance(data, list):
        columns: Any = zip(*data, strict=True)
    elif np.ma.is_masked(data) or data.dtype == object:
        columns = map(list, data.T)
    else:
        columns = np.ascontiguousarray(data.T)
    return [stated_column(k, "", values, places) for k, values in enumerate(columns, 1)]


def _plain_matrix(x: Any) -> Any:
    """X as one dense or sparse matrix of machine numbers, where it is one."""
    if _is_sparse(x):
        if x.dtype.kind not in "biuf" or x.dtype.itemsize > 8:
            raise InputError(f"X holds numbers of the type {x.dtype}. Convert them to float64.")
        return canonical_rows(x)
    if frames.is_frame(x):
        x = frames.numeric_matrix(x)
    elif isinstance(x, list):
        x = _as_array(x)
    plain = type(x) is np.ndarray and x.ndim == 2 and x.dtype.kind in "biuf" and x.itemsize <= 8
    return x if plain else None


def _as_array(rows: list[Any]) -> Array | None:
    """The rows as an array, unless that could change a number."""
    if all(type(row) is np.ndarray for row in rows):
        return np.array(rows) if len({row.dtype for row in rows}) == 1 else None
    kinds = set(map(type, chain.from_iterable(rows)))
    if not kinds <= {bool, int, float}:
        return None
    array = np.array(rows)
    rounds_integers = array.dtype.kind == "f" and int in kinds and (np.abs(array) >= 2**53).any()
    return None if rounds_integers else array


def _values(matrix: Any) -> Array:
    values: Array = matrix.data if _is_sparse(matrix) else matrix
    return values


def _complete(
    matrix: Any,
    names: Sequence[str],
    places: Places,
    labels: list[Column],
    options: ReadOptions,
    notes: list[str],
) -> tuple[Any, list[Column]]:
    """The rows without a gap, where gaps may be dropped. Infinity is always an error."""
    gaps, values, first = np.zeros(matrix.shape[0]), _values(matrix), 0
    if values.dtype.kind == "f" and not np.isfinite(values).all():
        _refuse_first(matrix, np.isinf(values), names, places)
        rows, where = _rows_and_columns(matrix, np.isnan(values))
        gaps[rows], first = np.nan, int(where[0])
    elif all(label.is_array and label.cells.dtype.kind != "f" for label in labels):
        return matrix, labels
    # One column stands in for X, so that rows are dropped and counted as in any table.
    stand_in = Column(first + 1, names[first], gaps, places)
    columns = [stand_in, *labels]
    kept, *labels = complete_rows(columns, [NO_MARKS] * len(columns), options, notes, len(labels))
    return matrix if len(kept.cells) == len(gaps) else matrix[list(kept.places.lines)], labels


def _rows_and_columns(matrix: Any, marked: Array) -> tuple[Array, ...]:
    if not _is_sparse(matrix):
        return marked.nonzero()
    entries = marked.nonzero()[0]
    return np.searchsorted(matrix.indptr, entries, side="right") - 1, matrix.indices[entries]


def _refuse_first(matrix: Any, bad: Array, names: Sequence[str], places: Places) -> None:
    if not bad.any():
        return
    rows, columns = _rows_and_columns(matrix, bad)
    k, j = int(rows[0]), int(columns[0])
    problem = "an infinite value cannot be weighed."
    if np.isnan(matrix[k, j]):
        problem = "the cell is missing (NaN). Fill it in, or drop the row."
    raise Column(j + 1, names[j], (), places).fault(k, problem)


def _features(matrix: Any, names: tuple[str, ...], *, named: bool) -> Features:
    columns, scales = sparse_columns(matrix) if _is_sparse(matrix) else dense_columns(matrix)
    return Features(names, columns, scales, Encoding(named=named))
