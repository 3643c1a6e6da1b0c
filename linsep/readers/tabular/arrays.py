"""Points and labels from Python: lists, NumPy arrays and pandas."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from typing import Any

import numpy as np

from linsep.errors import InputError
from linsep.model.numbers import counted
from linsep.readers.options import LazyFunction, ReadOptions
from linsep.readers.tabular.columns import Column, Places
from linsep.readers.tabular.dataset import functions_of
from linsep.readers.tabular.grid import check_size


def read_arrays(x: Any, y: Any, options: ReadOptions) -> list[LazyFunction]:
    replace(options, positive=None, drop_incomplete=False).refuse_table_options()
    own, cells = _columns(x, "X")
    label_names, labels = _columns(y, "y")
    if len(labels) != 1:
        raise InputError(f"y has {len(labels)} columns, but must hold one label for each row of X.")
    rows = len(labels[0])
    if not rows or not cells:
        raise InputError("X and y are empty. Give at least one row and one column.")
    if len(cells[0]) != rows:
        raise InputError(f"X has {counted(len(cells[0]), 'row')}, but y has {rows:,}.")
    names = options.input_names(len(cells), own)
    places = Places("X", range(rows), "row")
    inputs = [
        Column(k, name, _cells(values), places, categorical(x, k - 1))
        for k, (name, values) in enumerate(zip(names, cells, strict=True), 1)
    ]
    header = label_names[0] if label_names else "y"
    label = Column(0, header, _cells(labels[0]), replace(places, source="y"), as_typed=True)
    return functions_of(inputs, [label], options, [])


def categorical(x: Any, j: int) -> bool:
    return hasattr(x, "columns") and str(list(x.dtypes)[j]) == "category"


def _columns(data: Any, what: str) -> tuple[list[str], list[Any]]:
    """The names, if it has any, and the columns."""
    if hasattr(data, "iloc") and data.ndim == 2:
        check_size(len(data), data.shape[1], data.size, what)
        names = [str(name) for name in data.columns]
        numbered = names == [str(j) for j in range(len(names))]
        return [] if numbered else names, [_of_series(data.iloc[:, j]) for j in range(len(names))]
    if hasattr(data, "iloc"):
        return [] if data.name is None else [str(data.name)], [_of_series(data)]
    if hasattr(data, "toarray") or hasattr(data, "__array__"):
        return [], _of_array(data, what)
    if not isinstance(data, Sequence) or isinstance(data, str | bytes):
        raise InputError(f"{what} must be a list, an array or a pandas object, not {data!r:.40}.")
    nested = [isinstance(row, list | tuple) or np.ndim(row) > 0 for row in data]
    if not any(nested):
        return [], [data]
    for k, row in enumerate(data):
        if not nested[k] or len(row) != len(data[0]):
            raise InputError(f"Row {k} of {what} is not as long as the others.")
    check_size(len(data), len(data[0]), len(data) * len(data[0]), what)
    return [], list(zip(*data, strict=True))


def _of_series(series: Any) -> Any:
    if isinstance(series.dtype, np.dtype) and series.dtype.kind in "biuf":
        return series.to_numpy()
    # Through floats, a column of large integers with a gap in it would lose digits.
    return [None if gap else value for value, gap in zip(series.array, series.isna(), strict=True)]


def _of_array(data: Any, what: str) -> list[Any]:
    shape = np.shape(data)
    if len(shape) not in (1, 2):
        raise InputError(f"{what} has the shape {shape}, but needs a row for each point.")
    check_size(shape[0], shape[-1] * (len(shape) - 1), int(np.prod(shape)), what)
    if np.ma.is_masked(data):
        data = np.where(data.mask, "", data.data.astype(str))
    array = np.asarray(data.toarray() if hasattr(data, "toarray") else data)
    return [array] if array.ndim == 1 else list(np.ascontiguousarray(array.T))


def _cells(values: Any) -> Any:
    """An array where the values are numbers of one type, and otherwise their text."""
    if isinstance(values, np.ndarray) and values.dtype.kind in "biuf":
        return values
    kinds = set(map(type, values))
    if len(kinds) == 1 and issubclass(kinds.pop(), float | np.floating | np.integer):
        return np.array(values)
    return [cell_text(value) for value in values]


def cell_text(value: Any) -> str:
    if isinstance(value, bool | np.bool_ | int):
        return str(Decimal(int(value)))
    if isinstance(value, complex | np.complexfloating | list | tuple | dict | set | np.ndarray):
        raise InputError(f"{value!r:.40} is neither a real number nor a word.")
    return "" if value is None else str(value).strip()
