"""Whole matrices of finite numbers, dense or sparse, as a sample's columns and scales."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from linsep.model.arrays import Array
from linsep.model.columns import SparseColumns
from linsep.model.packing import columns_at_a_time, packed, packed_columns
from linsep.readers.arrays.floats import Runs, as_integers
from linsep.runtime.limits import tick


def dense_columns(x: Array) -> tuple[tuple[Sequence[int], ...], tuple[int, ...]]:
    """For a matrix of Booleans, integers or floats, with at least one row.

    >>> columns, scales = dense_columns(np.array([[1, 0.5], [2, 0.1]]))
    >>> [list(column) for column in columns], scales
    ([[1, 2], [5, 1]], (1, 10))
    """
    height, count = x.shape
    columns: list[Sequence[int]] = []
    scales: list[int] = []
    step = columns_at_a_time(height)
    for start in range(0, count, step):
        tick()
        block = np.ascontiguousarray(x[:, start : start + step].T)
        if _is_whole(block):
            columns += packed_columns(block if block.dtype.kind != "f" else block.astype(np.int64))
            scales += [1] * len(block)
            continue
        found = as_integers(Runs(block.ravel(), np.full(len(block), height)))
        columns += packed_columns(found.numerators.reshape(block.shape))
        scales += found.scales
        for j, numerators in found.long.items():
            columns[start + j] = tuple(numerators)
    return tuple(columns), tuple(scales)


def _is_whole(values: Array) -> bool:
    """Whether all are integers, and so small that no other integer rounds to them."""
    if values.dtype.kind != "f":
        return True
    limit = 2.0 ** np.finfo(values.dtype).nmant
    return bool((values == np.rint(values)).all() and np.abs(values).max(initial=0) <= limit)


def sparse_columns(x: Any) -> tuple[SparseColumns, tuple[int, ...]]:
    """For a SciPy sparse matrix of any format, which is left as it is."""
    rows = x.tocsr(copy=True)
    rows.sum_duplicates()
    rows.eliminate_zeros()
    values, scales = rows.data, [1] * x.shape[1]
    if not _is_whole(values):
        by_column = np.argsort(rows.indices, kind="stable")
        used, sizes = np.unique(rows.indices, return_counts=True)
        found = as_integers(Runs(values[by_column], sizes))
        numerators, ends = found.numerators, sizes.cumsum()
        if found.long:
            numerators = np.array(list(map(int, numerators.tolist())), dtype=object)
        for j, long in found.long.items():
            numerators[ends[j] - len(long) : ends[j]] = np.array(long, dtype=object)
        values = np.empty_like(numerators)
        values[by_column] = numerators
        for j, scale in zip(used.tolist(), found.scales, strict=True):
            scales[j] = scale
    elif values.dtype.kind == "f":
        values = values.astype(np.int64)
    stored = SparseColumns(x.shape[1], packed(rows.indptr), packed(rows.indices), packed(values))
    return stored, tuple(scales)
