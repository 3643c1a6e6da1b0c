"""Matrices of finite numbers, dense or sparse, as columns of integers with a scale for each.

Where most of a column's non-integer values are short decimals, it was typed, and each value means
its shortest decimal. Any other column was computed, and means its exact binary values.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import chain
from math import gcd, lcm, log10
from typing import Any, NamedTuple

import numpy as np

from linsep.model.arrays import Array, columns_at_a_time, packed, packed_columns, packed_except
from linsep.model.functions import Packed, SparseColumns
from linsep.runtime.limits import tick

# Decimals of up to so many digits survive a round trip through a float of this many bytes.
FAITHFUL_DIGITS = {2: 3, 4: 6, 8: 15}
_POWERS = np.array([float(10**k) for k in range(23)])  # those that a float holds exactly
_LEAST_DECADE, _LOG_2 = 324, log10(2)
_DECADES = np.array([float(f"1e{k}") for k in range(-_LEAST_DECADE, 309)])
_SAMPLED = 256  # values of a long column; `_plainly_computed` says why these are enough
_MOST_BITS = 1000  # a larger integer could overflow a float


class _Runs(NamedTuple):
    """Columns laid end to end, which serves dense and sparse data alike. No column is empty."""

    values: Array
    sizes: Array

    def per_column(self, operation: np.ufunc, values: Array, dtype: Any = None) -> Array:
        reduced: Array = operation.reduceat(values, self.sizes.cumsum() - self.sizes, dtype=dtype)
        return reduced

    def per_cell(self, values: Array) -> Array:
        return np.repeat(values, self.sizes)

    def only(self, columns: Array) -> _Runs:
        if columns.all():
            return self
        if not columns.any():
            return _Runs(self.values[:0], self.sizes[:0])
        return _Runs(self.values[self.per_cell(columns)], self.sizes[columns])


class _Integers(NamedTuple):
    numerators: Array  # whole float64s, laid out as the values were
    scales: list[int]
    long: dict[int, list[int]]  # by column: numerators that no float holds, in place of the above


def dense_columns(x: Array) -> tuple[tuple[Sequence[int], ...], tuple[int, ...]]:
    """For a matrix of Booleans, integers or floats, with at least one row.

    >>> columns, scales = dense_columns(np.array([[1, 0.5], [2, 0.1]]))
    >>> [list(column) for column in columns], scales
    ([[1, 2], [5, 1]], (1, 10))
    """
    columns: list[Sequence[int]] = []
    scales: list[int] = []
    for block in _transposed_blocks(x):
        tick()
        start = len(columns)
        if _is_whole(block):
            columns += packed_columns(block if block.dtype.kind != "f" else block.astype(np.int64))
            scales += [1] * len(block)
            continue
        found = _as_integers(_Runs(block.ravel(), np.full(len(block), len(x))))
        columns += packed_columns(found.numerators.reshape(block.shape))
        scales += found.scales
        for j, numerators in found.long.items():
            columns[start + j] = tuple(numerators)
    return tuple(columns), tuple(scales)


def _transposed_blocks(x: Array) -> Iterator[Array]:
    """The columns in order, as the rows of transposed blocks that fit the cache."""
    many, few = columns_at_a_time(len(x), transposing=True), columns_at_a_time(len(x))
    for start in range(0, x.shape[1], many):
        lines = np.ascontiguousarray(x[:, start : start + many].T)
        yield from (lines[k : k + few] for k in range(0, len(lines), few))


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
    if _is_whole(rows.data):
        whole = rows.data.astype(np.int64) if rows.dtype.kind == "f" else rows.data
        values, scales = packed(whole), [1] * x.shape[1]
    else:
        values, scales = _sparse_values(rows)
    stored = SparseColumns(x.shape[1], packed(rows.indptr), packed(rows.indices), values)
    return stored, tuple(scales)


def _sparse_values(rows: Any) -> tuple[Packed, list[int]]:
    """The integers for the entries of a CSR matrix of floats, and the scale of each column."""
    # Transposing is a stable sort by column, and takes linear time.
    numbered = type(rows)((np.arange(rows.nnz), rows.indices, rows.indptr), rows.shape).tocsc()
    by_column, starts, sizes = numbered.data, numbered.indptr, np.diff(numbered.indptr)
    used = sizes.nonzero()[0]
    found = _as_integers(_Runs(rows.data[by_column], sizes[used]))
    values, scales = np.empty(rows.nnz), np.ones(len(sizes), dtype=object)
    values[by_column], scales[used] = found.numerators, np.array(found.scales, dtype=object)
    if not found.long:
        return packed(values), scales.tolist()
    places = np.concatenate([by_column[starts[j] : starts[j + 1]] for j in used[list(found.long)]])
    return packed_except(values, places, [*chain(*found.long.values())]), scales.tolist()


def _as_integers(runs: _Runs) -> _Integers:
    """The exact meaning of finite floats.

    >>> typed = _as_integers(_Runs(np.array([0.1, 0.25]), sizes=np.array([2])))
    >>> typed.numerators.tolist(), typed.scales
    ([2.0, 5.0], [20])
    """
    count = len(runs.sizes)
    found = _Integers(np.zeros(len(runs.values)), [1] * count, {})
    maybe_typed = ~_plainly_computed(runs)
    done = _record(found, runs, maybe_typed, *_decimals(runs.only(maybe_typed)))
    typed = maybe_typed & ~done
    if typed.any():
        typed[typed.nonzero()] = _mostly_short(runs.only(typed))
        if runs.values.itemsize < 8:
            done |= _record(found, runs, typed, *_decimals(_as_doubles(runs.only(typed))))
    computed = ~done & ~typed
    done |= _record(found, runs, computed, *_binary(runs.only(computed)))
    ends = runs.sizes.cumsum()
    for j in (~done).nonzero()[0].tolist():
        tick()
        values = runs.values[ends[j] - runs.sizes[j] : ends[j]]
        exact = map(Decimal, values.astype(str).tolist()) if typed[j] else values.tolist()
        ratios = [value.as_integer_ratio() for value in exact]
        found.scales[j] = scale = lcm(*{bottom for _, bottom in ratios})
        found.long[j] = [top * (scale // bottom) for top, bottom in ratios]
    return found


def _record(
    found: _Integers, runs: _Runs, tried: Array, numerators: Array, scales: list[int]
) -> Array:
    """Keep what an attempt gave, and say which columns it converted. A scale of 0 is a failure."""
    converted = np.zeros(len(tried), dtype=bool)
    if any(scales):
        found.numerators[slice(None) if tried.all() else runs.per_cell(tried)] = numerators
        for j, scale in zip(tried.nonzero()[0].tolist(), scales, strict=True):
            found.scales[j], converted[j] = scale, scale > 0
    return converted


def _plainly_computed(runs: _Runs) -> Array:
    """Columns with few short decimals. A long column is judged by a random sample.

    If half of a column is short, the chance that under a quarter of 128 values are is below 10^-8.
    """
    if runs.sizes.max() <= 2 * _SAMPLED:
        ambiguous, short = _count_short(runs)
        return 4 * short < ambiguous
    computed, long = np.zeros(len(runs.sizes), dtype=bool), runs.sizes > 2 * _SAMPLED
    starts, sizes = (runs.sizes.cumsum() - runs.sizes)[long], runs.sizes[long]
    places = starts[:, None] + np.random.default_rng(0).random(_SAMPLED) * sizes[:, None]
    sample = _Runs(runs.values[places.astype(np.int64).ravel()], np.full(len(sizes), _SAMPLED))
    ambiguous, short = _count_short(sample)
    computed[long] = (2 * ambiguous >= _SAMPLED) & (4 * short < ambiguous)
    return computed


def _mostly_short(runs: _Runs) -> Array:
    ambiguous, short = _count_short(runs)
    return 2 * short > ambiguous


def _count_short(runs: _Runs) -> tuple[Array, Array]:
    """For each column, how many values are not plain integers, and how many of those are short."""
    values = runs.values
    ambiguous = (values != np.rint(values)) | (np.abs(values) >= _whole_limit(values))
    short = np.zeros(len(values), dtype=bool)
    short[ambiguous] = ~np.isnan(_short_decimals(values[ambiguous]))
    return runs.per_column(np.add, ambiguous, np.int64), runs.per_column(np.add, short, np.int64)


def _whole_limit(values: Array) -> float:
    """Below this, the type holds every integer."""
    return float(2 ** (np.finfo(values.dtype).nmant + 1))


def _places(sizes: Array, values: Array) -> Array:
    """The decimal places that leave numbers of these sizes with the type's faithful digits."""
    # A power of two spans at most one power of ten, so one comparison mends the estimate.
    exponents = np.floor(np.frexp(sizes)[1] * _LOG_2).astype(np.int64)
    exponents -= sizes < _DECADES[exponents + _LEAST_DECADE]
    places: Array = FAITHFUL_DIGITS[values.itemsize] - 1 - exponents
    return places


def _short_decimals(values: Array) -> Array:
    """The short decimal that each value stands for, as a float64, or NaN where there is none."""
    wide = values.astype(np.float64)
    places = _places(np.abs(wide), values)
    usual = (places >= 0) & (places < len(_POWERS))
    powers = _POWERS[np.where(usual, places, 0)]
    decimals: Array = np.rint(wide * powers) / powers
    if not usual.all():
        form = f".{FAITHFUL_DIGITS[values.itemsize]}g"
        decimals[~usual] = [float(format(value, form)) for value in wide[~usual].tolist()]
    with np.errstate(over="ignore"):
        decimals[decimals.astype(values.dtype) != values] = np.nan
    return decimals


def _as_doubles(runs: _Runs) -> _Runs:
    """Narrow floats as the float64s that have the same shortest decimals."""
    doubles = _short_decimals(runs.values)
    long = np.isnan(doubles)
    doubles[long] = runs.values[long].astype(str).astype(np.float64)
    return _Runs(doubles, runs.sizes)


def _decimals(runs: _Runs) -> tuple[Array, list[int]]:
    """Converts the columns whose values are all short when written with one count of places."""
    if not len(runs.sizes):
        return runs.values, []
    wide = runs.values.astype(np.float64)
    top = runs.per_column(np.maximum, np.abs(wide))
    places = np.clip(_places(top, runs.values), 0, len(_POWERS) - 1)
    powers = runs.per_cell(_POWERS[places])
    numerators = np.rint(wide * powers)
    faithful = (numerators / powers).astype(runs.values.dtype) == runs.values
    converted = runs.per_column(np.logical_and, faithful) & (top < _whole_limit(runs.values))
    if not converted.any():
        return numerators, [0] * len(converted)
    numerators[~runs.per_cell(converted)] = 0
    divisors = runs.per_column(np.gcd, numerators.astype(np.int64)).tolist()
    tens = [10**count for count in places.tolist()]
    common = list(map(gcd, divisors, tens))
    scales = [ten // c if ok else 0 for ten, c, ok in zip(tens, common, converted, strict=True)]
    return numerators / runs.per_cell(np.array(common, dtype=np.float64)), scales


def _binary(runs: _Runs) -> tuple[Array, list[int]]:
    """Each column times a power of two that makes it whole. Fails only on vast ranges."""
    if not len(runs.sizes):
        return runs.values, []
    wide = runs.values.astype(np.float64)
    sizes = np.abs(wide)
    _, highest = np.frexp(runs.per_column(np.maximum, sizes))
    sizes[sizes == 0] = np.inf
    _, lowest = np.frexp(runs.per_column(np.minimum, sizes))
    # No value of the column uses a bit of its mantissa below the lowest that is set here.
    used = runs.per_column(np.bitwise_or, wide.view(np.int64)) | 1 << 52
    precision = 54 - np.frexp(used & -used)[1]
    shifts = np.maximum(precision - lowest, 0)
    converted = np.maximum(highest, 0) + shifts <= _MOST_BITS
    wide *= runs.per_cell(np.ldexp(1.0 * converted, shifts * converted))
    return wide, [
        1 << shift if ok else 0 for shift, ok in zip(shifts.tolist(), converted, strict=True)
    ]
