"""Matrices of finite numbers, dense or sparse, as columns of integers with a scale for each.

Where most of a column's non-integer values are short decimals, it was typed, and each value means
its shortest decimal. Any other column was computed, and means its exact binary values.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import chain, pairwise
from math import gcd, lcm, log10
from typing import Any, NamedTuple

import numpy as np

from linsep.model.arrays import Array, columns_at_a_time, packed, packed_except, packed_matrix
from linsep.model.functions import Packed, SparseColumns
from linsep.runtime.limits import tick

# Decimals of up to so many digits survive a round trip through a float of this many bytes.
FAITHFUL_DIGITS = {2: 3, 4: 6, 8: 15}
_POWERS = np.array([float(10**k) for k in range(23)])  # those that a float holds exactly
_LEAST_DECADE, _LOG_2 = 324, log10(2)
_DECADES = np.array([float(f"1e{k}") for k in range(-_LEAST_DECADE, 309)])
_SAMPLED = 256  # values of a long column; `_plainly_computed` says why these are enough
_SPARSE_BLOCK = 1 << 16  # entries that are converted at a time, which keeps them in the cache
_MOST_BITS = 1000  # a larger integer could overflow a float
# 0 for a failure, and the powers of two. Shared objects are quicker to hash and compare.
_SCALES = np.array([0, *(1 << k for k in range(_MOST_BITS + 1))], dtype=object)


class _Runs(NamedTuple):
    """Columns laid end to end, which serves dense and sparse data alike. No column is empty."""

    values: Array
    sizes: Array
    starts: Array

    @classmethod
    def of(cls, values: Array, sizes: Array) -> _Runs:
        return cls(values, sizes, sizes.cumsum() - sizes)

    def per_column(self, operation: np.ufunc, values: Array, dtype: Any = None) -> Array:
        reduced: Array = operation.reduceat(values, self.starts, dtype=dtype)
        return reduced

    def per_cell(self, values: Array) -> Array:
        return values.repeat(self.sizes)

    def only(self, columns: Array) -> _Runs:
        if (count := np.count_nonzero(columns)) == len(columns):
            return self
        if not count:
            return _Runs(self.values[:0], self.sizes[:0], self.starts[:0])
        return _Runs.of(self.values[self.per_cell(columns)], self.sizes[columns])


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
    blocks = list(map(_block_columns, _transposed_blocks(x)))
    if len(blocks) == 1:
        return blocks[0]
    columns, scales = zip(*blocks, strict=True)
    return tuple(chain(*columns)), tuple(chain(*scales))


def _block_columns(lines: Array) -> tuple[tuple[Sequence[int], ...], tuple[int, ...]]:
    tick()
    count, height = lines.shape
    if (whole := _as_whole(lines)) is not None:
        return packed_matrix(whole), (1,) * count
    found = _as_integers(_Runs.of(lines.ravel(), np.full(count, height)))
    columns: tuple[Sequence[int], ...] = packed_matrix(found.numerators.reshape(lines.shape))
    if found.long:
        columns = tuple(
            tuple(found.long[j]) if j in found.long else c for j, c in enumerate(columns)
        )
    return columns, tuple(found.scales)


def _transposed_blocks(x: Array) -> Iterator[Array]:
    """The columns in order, as the rows of transposed blocks that fit the cache."""
    many, few = columns_at_a_time(len(x), transposing=True), columns_at_a_time(len(x))
    for start in range(0, x.shape[1], many):
        part = x[:, start : start + many]
        if x.flags.c_contiguous and x.shape[1] > 2 * many:
            part = part.copy()  # rows that lie far apart would each be fetched once for each column
        lines = np.ascontiguousarray(part.T)
        yield from (lines[k : k + few] for k in range(0, len(lines), few))


def _as_whole(values: Array) -> Array | None:
    """As integers, if all are whole and so small that no other integer rounds to them."""
    if values.dtype.kind != "f":
        return values
    if values.size and values.flat[0] % 1:
        return None
    top = max(values.max(initial=0), -values.min(initial=0))
    if not top <= 2.0 ** np.finfo(values.dtype).nmant:
        return None
    whole = values.astype(np.min_scalar_type(-int(top) - 1))  # narrow, for the passes that follow
    return whole if (whole == values).all() else None


def canonical_rows(x: Any) -> Any:
    """A sparse matrix as CSR, with rising positions in each row. It is copied only if need be."""
    rows = x.tocsr()
    # A new matrix on the same arrays has no stale note of their order.
    rows = type(rows)((rows.data, rows.indices, rows.indptr), rows.shape)
    if not rows.has_canonical_format:
        rows = rows.copy()
        rows.sum_duplicates()
    return rows


def sparse_columns(x: Any) -> tuple[SparseColumns, tuple[int, ...]]:
    """For a SciPy sparse matrix of any format, which is left as it is."""
    rows = canonical_rows(x)
    if np.count_nonzero(rows.data == 0):
        rows = rows.copy()
        rows.eliminate_zeros()
    if (whole := _as_whole(rows.data)) is not None:
        values, scales = packed(whole), [1] * x.shape[1]
    else:
        values, scales = _sparse_values(rows)
    stored = SparseColumns(x.shape[1], packed(rows.indptr), packed(rows.indices), values)
    return stored, tuple(scales)


def _sparse_values(rows: Any) -> tuple[Packed, list[int]]:
    """The integers for the entries of a CSR matrix of floats, and the scale of each column."""
    # Transposing is a stable sort by column, and takes linear time.
    numbers = np.arange(rows.nnz, dtype=np.int32)
    numbered = type(rows)((numbers, rows.indices, rows.indptr), rows.shape).tocsc()
    by_column, starts, sizes = numbered.data, numbered.indptr, np.diff(numbered.indptr)
    used = sizes.nonzero()[0]
    values, scales = np.empty(rows.nnz), np.ones(len(sizes), dtype=object)
    long: dict[int, list[int]] = {}
    for block in np.split(used, np.diff(starts[used] // _SPARSE_BLOCK).nonzero()[0] + 1):
        tick()
        entries = by_column[starts[block[0]] : starts[block[-1] + 1]].astype(int)
        found = _as_integers(_Runs.of(rows.data.take(entries), sizes[block]))
        values[entries], scales[block] = found.numerators, found.scales
        long |= {block[i]: numerators for i, numerators in found.long.items()}
    if not long:
        return packed(values), scales.tolist()
    places = np.concatenate([by_column[starts[j] : starts[j + 1]] for j in long])
    return packed_except(values, places, [*chain(*long.values())]), scales.tolist()


def _as_integers(runs: _Runs) -> _Integers:
    """The exact meaning of finite floats.

    >>> typed = _as_integers(_Runs.of(np.array([0.1, 0.25]), sizes=np.array([2])))
    >>> typed.numerators.tolist(), typed.scales
    ([2.0, 5.0], [20])
    """
    maybe_typed = ~_plainly_computed(runs)
    if 2 * np.count_nonzero(maybe_typed) > len(maybe_typed):
        return _by_kind(runs, maybe_typed)
    # It is quicker to convert all columns as computed, and do a few again, than to pick those out.
    numerators, scales = _binary(runs)
    again = maybe_typed if all(scales) else maybe_typed | np.array([not s for s in scales])
    if not np.count_nonzero(again):
        return _Integers(numerators, scales, {})
    others, columns = _by_kind(runs.only(again), maybe_typed[again]), again.nonzero()[0].tolist()
    numerators[runs.per_cell(again)] = others.numerators
    for j, scale in zip(columns, others.scales, strict=True):
        scales[j] = scale
    return _Integers(numerators, scales, {columns[i]: long for i, long in others.long.items()})


def _by_kind(runs: _Runs, maybe_typed: Array) -> _Integers:
    """Each column as short decimals, or else as binary values, or else as long integers."""
    count, converted = len(runs.sizes), _decimals(runs.only(maybe_typed))
    if len(converted[1]) == count and all(converted[1]):
        return _Integers(*converted, {})
    found = _Integers(np.zeros(len(runs.values)), [1] * count, {})
    done = _record(found, runs, maybe_typed, *converted)
    typed = maybe_typed & ~done
    if typed.any():
        typed[typed.nonzero()] = _mostly_short(runs.only(typed))
        if runs.values.itemsize < 8:
            done |= _record(found, runs, typed, *_decimals(_as_doubles(runs.only(typed))))
    computed = ~done & ~typed
    done |= _record(found, runs, computed, *_binary(runs.only(computed)))
    for left, as_decimals in (~done & typed, True), (~done & ~typed, False):
        columns = _long_integers(runs.only(left), as_decimals=as_decimals)
        for j, (numerators, scale) in zip(left.nonzero()[0].tolist(), columns, strict=True):
            found.long[j], found.scales[j] = numerators, scale
    return found


def _long_integers(runs: _Runs, *, as_decimals: bool) -> Iterator[tuple[list[int], int]]:
    """Each column's numerators and scale, of any length. A value that recurs is read once."""
    if not len(runs.sizes):
        return
    distinct, places = np.unique(runs.values, return_inverse=True)
    exact = map(Decimal, distinct.astype(str).tolist()) if as_decimals else distinct.tolist()
    ratios = np.array([value.as_integer_ratio() for value in exact], dtype=object)
    tops, bottoms = ratios[places, 0], ratios[places, 1]
    ends = list(pairwise([*runs.starts.tolist(), len(places)]))
    scales = [lcm(*set(bottoms[start:end].tolist())) for start, end in ends]
    tick()
    numerators = (tops * (runs.per_cell(np.array(scales, dtype=object)) // bottoms)).tolist()
    yield from zip((numerators[start:end] for start, end in ends), scales, strict=True)


def _record(
    found: _Integers, runs: _Runs, tried: Array, numerators: Array, scales: list[int]
) -> Array:
    """Keep what an attempt gave, and say which columns it converted. A scale of 0 is a failure."""
    converted = np.zeros(len(tried), dtype=bool)
    if any(scales):
        found.numerators[slice(None) if tried.all() else runs.per_cell(tried)] = numerators
        converted[tried] = list(map(bool, scales))
        for j, scale in zip(tried.nonzero()[0].tolist(), scales, strict=True):
            found.scales[j] = scale
    return converted


def _plainly_computed(runs: _Runs) -> Array:
    """Columns with few short decimals. A long column is judged by a random sample.

    If half of a column is short, the chance that under a quarter of 128 values are is below 10^-8.
    """
    if runs.sizes.max() <= 2 * _SAMPLED:
        if len(repr(first := float(runs.values[0]))) < 10 and first % 1:
            return np.zeros(len(runs.sizes), dtype=bool)  # likely typed, so counting would not pay
        ambiguous, short = _count_short(runs)
        return 4 * short < ambiguous
    computed, long = np.zeros(len(runs.sizes), dtype=bool), runs.sizes > 2 * _SAMPLED
    starts, sizes = runs.starts[long], runs.sizes[long]
    places = starts[:, None] + np.random.default_rng(0).random(_SAMPLED) * sizes[:, None]
    sampled = runs.values[places.astype(np.int64).ravel()]
    ambiguous, short = _count_short(_Runs.of(sampled, np.full(len(sizes), _SAMPLED)))
    if not long.all():
        computed[~long] = _plainly_computed(runs.only(~long))
    computed[long] = (2 * ambiguous >= _SAMPLED) & (4 * short < ambiguous)
    return computed


def _mostly_short(runs: _Runs) -> Array:
    ambiguous, short = _count_short(runs)
    return 2 * short > ambiguous


def _count_short(runs: _Runs) -> tuple[Array, Array]:
    """For each column, how many values are not plain integers, and how many of those are short."""
    values = runs.values
    ambiguous = (values != np.rint(values)) | (np.abs(values) >= _whole_limit(values))
    if np.count_nonzero(ambiguous) == len(values):
        return runs.sizes, runs.per_column(np.add, _short_decimals(values)[1], np.int64)
    short = np.zeros(len(values), dtype=bool)
    short[ambiguous] = _short_decimals(values[ambiguous])[1]
    return runs.per_column(np.add, ambiguous, np.int64), runs.per_column(np.add, short, np.int64)


def _whole_limit(values: Array) -> float:
    """Below this, the type holds every integer."""
    return float(2 ** (np.finfo(values.dtype).nmant + 1))


def _places(sizes: Array, values: Array) -> Array:
    """The decimal places that leave numbers of these sizes with the type's faithful digits."""
    # A power of two spans at most one power of ten, so one comparison mends the estimate.
    decades = (np.frexp(sizes)[1] * _LOG_2 + _LEAST_DECADE).astype(np.int64)
    places: Array = FAITHFUL_DIGITS[values.itemsize] - 1 + _LEAST_DECADE - decades
    places += sizes < _DECADES.take(decades)
    return places


def _short_decimals(values: Array) -> tuple[Array, Array]:
    """The nearest short decimal to each value, as a float64, and whether it stands for that."""
    wide = values.astype(np.float64, copy=False)
    places = _places(np.abs(wide), values)
    powers = _POWERS.take(places, mode="clip")
    decimals: Array = np.rint(wide * powers) / powers
    unusual = places.view(np.uint64) >= len(_POWERS)  # or negative
    if np.count_nonzero(unusual):
        form = f".{FAITHFUL_DIGITS[values.itemsize]}g"
        decimals[unusual] = [float(format(value, form)) for value in wide[unusual].tolist()]
    with np.errstate(over="ignore"):
        return decimals, decimals.astype(values.dtype, copy=False) == values


def _as_doubles(runs: _Runs) -> _Runs:
    """Narrow floats as the float64s that have the same shortest decimals."""
    doubles, short = _short_decimals(runs.values)
    doubles[~short] = runs.values[~short].astype(str).astype(np.float64)
    return runs._replace(values=doubles)


def _decimals(runs: _Runs) -> tuple[Array, list[int]]:
    """Converts the columns whose values are all short when written with one count of places."""
    if not len(runs.sizes):
        return runs.values, []
    wide = runs.values.astype(np.float64, copy=False)
    numerators = np.abs(wide)  # arrays are used again, since fresh memory costs more than a pass
    top = runs.per_column(np.maximum, numerators)
    places = np.minimum(np.maximum(_places(top, runs.values), 0), len(_POWERS) - 1)
    powers = runs.per_cell(_POWERS[places])
    np.rint(np.multiply(wide, powers, out=numerators), out=numerators)
    decimals = np.divide(numerators, powers, out=powers)
    faithful = decimals.astype(runs.values.dtype, copy=False) == runs.values
    converted = runs.per_column(np.logical_and, faithful) & (top < _whole_limit(runs.values))
    if not (count := np.count_nonzero(converted)):
        return numerators, [0] * len(converted)
    if count < len(converted):
        numerators[~runs.per_cell(converted)] = 0
    divisors = runs.per_column(np.gcd, numerators.astype(np.int64)).tolist()
    tens = [10**count for count in places.tolist()]
    common = list(map(gcd, divisors, tens))
    scales = [ten // c if ok else 0 for ten, c, ok in zip(tens, common, converted, strict=True)]
    numerators /= runs.per_cell(np.array(common, dtype=np.float64))
    return numerators, scales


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
    return wide, _SCALES.take((shifts + 1) * converted).tolist()
