"""Which columns were computed, and how far each of their values may be off: its radius.

A column was computed if its values show more digits than a person would type. That is judged from
a few quantiles of its distinct values. All other columns are exact, unless the user states a
tolerance.

A computed value x has the radius τ·|x|, where τ is a few roundings of its float type. The radius is
capped at s·d / (1000·m), for m distinct rows, d columns that vary, and the interquartile range s of
the column's distinct values. Without the cap, a margin that is thin only because the rows are many
would be taken for rounding error.

Columns hold integers, which are the values times the column's scale. Caps are in those units too.
"""

from array import array
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from decimal import Context, Decimal
from enum import IntEnum
from functools import cache, lru_cache, partial
from itertools import compress, repeat
from math import inf
from typing import Any, NamedTuple

import numpy as np

from linsep.model.arrays import Array, rounded_blocks, unpacked
from linsep.model.functions import Columns, Packed, Sample, SparseColumns, Tolerance
from linsep.model.numbers import Number
from linsep.readers.floats import FAITHFUL_DIGITS
from linsep.runtime.limits import tick


class Kind(IntEnum):
    """What a column's numbers came as. For floats it is their size in bytes."""

    EXACT = 0
    TEXT = 1
    FLOAT16 = 2
    FLOAT32 = 4
    FLOAT64 = 8

    @classmethod
    def of(cls, dtype: Any) -> "Kind":
        return cls(min(dtype.itemsize, 8)) if dtype.kind == "f" else cls.EXACT


# These three are by the bytes of the float.
PRECISION = {2: 10, 4: 20, 8: 46}  # τ is 2 to the minus this
_MANTISSA_BITS = {2: 11, 4: 24, 8: 53}
_FINEST_TYPED_SCALE = {2: 2**7, 4: 2**13, 8: 2**24}  # a finer power of two means computed

_PRECISIONS = np.array([PRECISION.get(size, 0) for size in range(max(Kind) + 1)])
_NARROW = (Kind.FLOAT16, Kind.FLOAT32)
_CAP_DIVISOR = 1000  # keeps a radius far below s·d / m, the margin that is thin by chance
_QUANTILES = np.linspace(0, 1, 17)  # where digits are counted; every fourth is a quartile
_MANY_COLUMNS = 2_000  # past this, only the quartiles are looked at, to save time
_PAST_FLOAT32 = (1 << 29) - 1  # the bits of a float64 that a float32 lacks
_DOUBTFUL_DIGITS = 7  # so many often match a float32 by chance
_BY_DIGITS = 255  # in place of a `Kind`
_DECIMALS = Context(prec=60)


class _Summary(NamedTuple):
    """Statistics of some columns. Each array has an entry for each column."""

    positions: Array
    distinct: Array  # how many different values
    lowest: Array
    highest: Array
    spread: Array  # the interquartile range of the distinct values
    float_type: Array  # the `Kind` that it was computed in, or EXACT
    certain: Array  # False where that type is only likely

    def magnitudes(self) -> Array:
        return np.maximum(-self.lowest, self.highest)

    def precisions(self) -> Array:
        """0 for an exact column. An uncertain guess counts only if another column confirms it."""
        confirmed, types = np.zeros_like(_PRECISIONS), self.float_type[self.certain]
        confirmed[types] = _PRECISIONS[types]
        return confirmed[self.float_type]


class _DistinctValues(NamedTuple):
    """The distinct values of some columns, each in rising order, laid end to end."""

    positions: list[int]
    values: Array  # wide integers are rounded to floats
    counts: Array
    exact: Callable[[int, Array], list[int]]  # of a column, the integers at some places of `values`


def tolerance_of(
    columns: Columns, scales: Sequence[int], kinds: Sequence[Kind], stated: Number | None = None
) -> Tolerance | None:
    """The default radii; or those of a `stated` share of each column's largest magnitude.

    >>> from fractions import Fraction
    >>> columns, scales = [(1, 2, 4), (3, 5, 8)], [1, 10]
    >>> tolerance_of(columns, scales, [Kind.TEXT] * 2) is None
    True
    >>> tolerance_of(columns, scales, [Kind.TEXT] * 2, Fraction(1, 100)).caps
    (0, 8)
    """
    if stated == 0:
        return None
    wanted = _candidates(columns, scales, kinds, stated=stated is not None)
    if not wanted or (stated is None and _are_short(columns, scales, kinds, wanted)):
        return None
    quantiles = _QUANTILES if len(wanted) <= _MANY_COLUMNS else _QUANTILES[::4]
    blocks = (
        _sparse(columns, wanted) if isinstance(columns, SparseColumns) else _dense(columns, wanted)
    )
    parts = [_summary(block, quantiles, scales, kinds) for block in blocks]
    if not parts:
        return None
    summary = _Summary(*map(np.concatenate, zip(*parts, strict=True))) if parts[1:] else parts[0]
    if stated is None:
        return _default_tolerance(columns, summary)
    return _stated_tolerance(stated, summary, scales)


def restated(sample: Sample, stated: Number) -> Sample:
    """A sample that is already read, with a stated tolerance in place of its own."""
    caps = sample.tolerance.caps if sample.tolerance else [0] * len(sample.scales)
    pairs = zip(caps, sample.scales, strict=True)
    kinds = [Kind.TEXT if cap or scale > 1 else Kind.EXACT for cap, scale in pairs]
    tolerance = tolerance_of(sample.columns, sample.scales, kinds, stated)
    return replace(sample, tolerance=tolerance, origin=replace(sample.origin, default_radii=False))


def _default_tolerance(columns: Columns, summary: _Summary) -> Tolerance | None:
    precisions = summary.precisions()
    if not (finest := int(precisions.max())):
        return None
    denominator, magnitudes = 1 << finest, summary.magnitudes()
    taus = (precisions > 0) << finest - precisions
    own = list(map(int, (taus * magnitudes).tolist()))  # exact, since each is a power of two
    # These two estimates can only make the cap too small. If it binds nowhere even so, the slow
    # exact counts are not needed.
    varying, rows = int(np.count_nonzero(summary.distinct > 1)), _height(columns)
    limits = summary.spread / np.maximum(magnitudes, 1) * (varying / (_CAP_DIVISOR * rows))
    # Floating point, with room for its errors, finds the few columns where it may bind.
    near = (limits < taus * (2 / denominator)).nonzero()[0]
    spreads = dict(zip(near.tolist(), map(int, summary.spread[near].tolist()), strict=True))
    if any(
        0 < denominator * s * varying < own[i] * _CAP_DIVISOR * rows for i, s in spreads.items()
    ):
        varying = _varying_columns(columns, int(np.count_nonzero(summary.distinct == 1)))
        if summary.distinct.max() < rows:
            rows = _distinct_rows(columns)
    for i, spread in spreads.items():
        own[i] = min(own[i], denominator * spread * varying // (_CAP_DIVISOR * rows))
        taus[i] *= own[i] > 0
    if not taus.any():
        return None
    caps, relative = np.zeros(len(columns), dtype=object), np.zeros(len(columns), dtype=np.int64)
    caps[summary.positions], relative[summary.positions] = own, taus
    return Tolerance(denominator, tuple(caps.tolist()), tuple(relative.tolist()))


def _stated_tolerance(share: Number, summary: _Summary, scales: Sequence[int]) -> Tolerance | None:
    positions, precisions = summary.positions.tolist(), summary.precisions().tolist()
    caps, magnitudes = [0] * len(scales), list(map(int, summary.magnitudes().tolist()))
    for j, precision, magnitude in zip(positions, precisions, magnitudes, strict=True):
        if precision or scales[j] > 1:  # a column of typed integers stays exact
            caps[j] = share.numerator * magnitude
    # A column of nothing but noise may be off by all that it holds.
    own_scales = [scales[j] for j in positions]
    lows = in_units(summary.lowest.tolist(), own_scales)
    highs = in_units(summary.highest.tolist(), own_scales)
    taus = np.array([2.0**-precision if precision else 0 for precision in precisions])
    for i, size in faint_columns(lows, highs - lows, taus).items():
        if size <= share:
            caps[positions[i]] = share.denominator * magnitudes[i]
    return Tolerance(share.denominator, tuple(caps)) if any(caps) else None


def in_units(stored: Sequence[Any], scales: Sequence[int]) -> Array:
    """Stored integers as floats, with 0 for what is too large to calculate with."""
    with suppress(OverflowError):
        values = np.array(stored, dtype=float) / np.array(scales, dtype=float)
        return np.asarray(values * (np.abs(values) < 2.0**1000))
    pairs = zip(map(int, stored), scales, strict=True)
    return np.array([v / s if v.bit_length() - s.bit_length() < 1000 else 0 for v, s in pairs])


def faint_columns(lows: Array, ranges: Array, taus: Array) -> dict[int, float]:
    """The computed columns whose whole range is rounding error, each with its relative size.

    The range is compared with the column's own magnitude, and with the widest centred column. The
    second catches the last components of a PCA, which are the rounding errors of the first.
    """
    highs = lows + ranges
    widest = ranges[(taus > 0) & (lows < 0) & (highs > 0)].max(initial=0)
    reference = np.maximum(np.maximum(-lows, highs), widest)
    faint = ((ranges > 0) & (ranges < taus * reference)).nonzero()[0]
    return {i: float(ranges[i] / reference[i]) for i in faint.tolist()}


def _candidates(
    columns: Columns, scales: Sequence[int], kinds: Sequence[Kind], *, stated: bool
) -> list[int]:
    """The columns that may get a radius. This looks only at how each is stored, which is quick."""

    @cache  # there may be millions of columns, but they are stored in few ways
    def may_get_one(scale: int, kind: Kind, bits: float) -> bool:
        if stated and scale > 1:
            return True
        return bool(kind) and (scale > 1 << 16 or _has_room(bits, scale, kind))

    everything = range(len(scales))
    if not isinstance(columns, SparseColumns):
        return list(compress(everything, map(may_get_one, scales, kinds, map(_bits, columns))))
    bits, all_scales, all_kinds = _bits(columns.values), _distinct(scales), _distinct(kinds)
    answers = {may_get_one(scale, kind, bits) for scale in all_scales for kind in all_kinds}
    if True not in answers:
        return []
    chosen = map(may_get_one, scales, kinds, repeat(bits))
    found = list(compress(everything, chosen) if False in answers else everything)
    if Kind.TEXT in all_kinds and len(all_scales) == 1:
        # The columns of a sparse file share one scale, so only the values tell which are integers.
        values = unpacked(columns.values)
        fractional = (values if scales[0] < 2**63 else values.astype(object)) % scales[0] != 0
        return list(np.intersect1d(found, unpacked(columns.positions)[fractional]).tolist())
    return found


def _are_short(
    columns: Columns, scales: Sequence[int], kinds: Sequence[Kind], wanted: list[int]
) -> bool:
    """Whether no value has over seven digits. Then no guess is certain, and none need be made."""
    if isinstance(columns, SparseColumns):
        return False
    if any(kinds[j] in _NARROW or _bits(columns[j]) > 32 for j in wanted):
        return False
    for members, block in rounded_blocks([columns[j] for j in wanted], _height(columns)):
        ends = block.min(axis=1).tolist(), block.max(axis=1).tolist()
        for i, low, high in zip(members, *ends, strict=True):
            if max(-low, high) >= _short_below(scales[wanted[i]], _DOUBTFUL_DIGITS):
                return False
    return True


@lru_cache(maxsize=1024)  # there may be millions of columns, but they have few scales
def _short_below(scale: int, digits: int) -> int:
    """Stored integers of a smaller size stand for decimals of at most so many digits."""
    tens = (10**places for places in range(FAITHFUL_DIGITS[Kind.FLOAT64]))
    step = next((ten // scale for ten in tens if ten % scale == 0), 0)  # in the last decimal place
    return step and int(10**digits // step)


def _bits(stored: Sequence[int]) -> float:
    return 8 * stored.width if type(stored) is Packed else inf


def _has_room(bits: float, scale: int, kind: Kind) -> bool:
    """Whether integers that are stored in so many bits can hold a computed value."""
    if scale == 1:  # a whole number was rounded only if the mantissa could not hold it
        return bits > _MANTISSA_BITS.get(kind, 24)
    # Sixteen bits hold too few digits to show the rounding of a float32 or a float64.
    return bits > 16 or kind in _NARROW


def _summary(
    block: _DistinctValues, quantiles: Array, scales: Sequence[int], kinds: Sequence[Kind]
) -> _Summary:
    positions, values, counts, exact = block
    starts, last = counts.cumsum() - counts, counts - 1
    sampled = starts[:, None] + (last[:, None] * quantiles + 0.5).astype(np.int64)
    # Rounding the quartiles outward keeps two values that differ by noise from being the range.
    quarter, ends = last // 4, starts + last
    places = np.array([starts, starts + quarter, ends - quarter, ends])
    # Differences of machine integers could overflow.
    lowest, lower, upper, highest = values[places].astype(
        float if values.dtype == float else object
    )
    types = _types_by_scale(positions, scales, kinds)
    types[(types == Kind.FLOAT64) & _fit_float32(values[sampled])] = Kind.FLOAT32
    certain = np.ones(len(positions), dtype=bool)
    for i in (types == _BY_DIGITS).nonzero()[0].tolist():
        scale, kind = scales[positions[i]], kinds[positions[i]]
        faithful = FAITHFUL_DIGITS[kind if kind in _NARROW else Kind.FLOAT32]
        if max(-lowest[i], highest[i]) < _short_below(scale, faithful):  # so no rounding can show
            types[i] = Kind.EXACT.value
            continue
        tick()
        types[i], certain[i] = _guess_from_digits(
            exact(i, np.array(sorted({*sampled[i].tolist()}))), scale, kind
        )
    return _Summary(np.array(positions), counts, lowest, highest, upper - lower, types, certain)


def _types_by_scale(positions: list[int], scales: Sequence[int], kinds: Sequence[Kind]) -> Array:
    if len(positions) <= _MANY_COLUMNS or 2 * len(positions) < len(kinds) or _distinct(kinds)[1:]:
        return np.array([_type_by_scale(scales[j], kinds[j]) for j in positions])
    types = {scale: _type_by_scale(scale, kinds[0]) for scale in _distinct(scales)}
    return np.frombuffer(bytes(map(types.__getitem__, scales)), np.uint8)[positions]


def _distinct(values: Sequence[Any]) -> list[Any]:
    """Mostly there is only one, and counting that is several times quicker than hashing."""
    alike = values and values[0] == values[-1] and values.count(values[0]) == len(values)
    return list(values[:1] if alike else set(values))


@lru_cache(maxsize=1024)
def _type_by_scale(scale: int, kind: Kind) -> int:
    """The float type that a column was computed in, or `_BY_DIGITS` if only its values can tell."""
    is_binary = not scale & (scale - 1)
    if is_binary and scale > _FINEST_TYPED_SCALE.get(kind, inf):
        return kind.value
    return Kind.EXACT.value if not kind or (kind in _NARROW and not is_binary) else _BY_DIGITS


def _dense(columns: Columns, wanted: list[int]) -> Iterator[_DistinctValues]:
    height = _height(columns)
    chosen = columns if len(wanted) == len(columns) else [columns[j] for j in wanted]
    for members, block in rounded_blocks(chosen, height):
        positions, ordered = [wanted[k] for k in members], np.sort(block, axis=1)
        new = np.ones(block.shape, dtype=bool)
        np.not_equal(ordered[:, 1:], ordered[:, :-1], out=new[:, 1:])
        if new.all():  # as computed values mostly are
            values, counts = ordered.ravel(), np.full(len(members), height)
        else:
            values, counts = ordered[new], new.sum(axis=1)
        exact = partial(_dense_integers, [columns[j] for j in positions], block, values)
        yield _DistinctValues(positions, values, counts, exact)


def _dense_integers(columns: Columns, block: Array, values: Array, i: int, at: Array) -> list[int]:
    """The exact integers of column `i` that were rounded to `values[at]`."""
    if block.dtype.kind != "f":
        return list(values[at].tolist())
    return [columns[i][k] for k in (block[i] == values[at, None]).argmax(axis=1).tolist()]


def _sparse(columns: SparseColumns, wanted: list[int]) -> Iterator[_DistinctValues]:
    from scipy import sparse  # slow to load, and dense data does without it

    positions, stored, height = unpacked(columns.positions), len(columns.values), _height(columns)
    filled = np.bincount(positions, minlength=len(columns))
    used = np.array(wanted)
    if not len(used := used[filled[used] > 0]):
        return
    # Columns of one length are put side by side, so that they can be sorted as one matrix.
    used = used[np.argsort(filled[used], kind="stable")]
    sizes = np.minimum(filled[used] + 1, height)
    # A column that is not full holds a zero too. One more row has those, as the entry `stored`.
    gapped = used[filled[used] < height]
    ranks = np.full(len(columns), len(used), dtype=np.int32)  # unwanted columns come last, as one
    ranks[used] = np.arange(len(used))
    numbered = (
        np.arange(stored + len(gapped), dtype=np.int32).clip(max=stored),
        ranks.take(np.concatenate([positions, gapped])),
        np.append(unpacked(columns.starts), stored + len(gapped)).astype(np.int32),
    )
    by_column = sparse.csr_array(numbered, (height + 1, len(used) + 1)).tocsc()
    ((_, (values,)),) = rounded_blocks([columns.values], stored)
    values = np.append(values, np.zeros(1, values.dtype))
    starts = by_column.indptr[:-1]
    entries = by_column.data[: starts[-1]]
    ordered = values.take(entries)
    lengths, firsts = np.unique(sizes, return_index=True)
    for length, lines in zip(lengths, np.split(ordered, starts[firsts[1:]]), strict=True):
        tick()
        lines.reshape(-1, length).sort()
    new = np.append(True, ordered[1:] != ordered[:-1])
    new[starts[:-1]] = True
    distinct = ordered if new.all() else ordered[new]
    counts = np.add.reduceat(new, starts[:-1], dtype=np.int64)

    def exact(i: int, at: Array) -> list[int]:
        own = entries[starts[i] : starts[i + 1]]
        found = own[(values[own] == distinct[at, None]).argmax(axis=1)]
        return [columns.values[k] for k in found.tolist() if k < stored]

    yield _DistinctValues(used.tolist(), distinct, counts, exact)


def _fit_float32(lines: Array) -> Array:
    """For each line of integers, whether none has more bits than a float32."""
    if lines.dtype == object:
        bits = [[v.bit_length() - (v & -v).bit_length() for v in line] for line in lines]
        return np.asarray(np.max(bits, axis=1) < 24)
    used = np.bitwise_or.reduce(lines.astype(np.float64, copy=False).view(np.int64), axis=1)
    return np.asarray(used & _PAST_FLOAT32 == 0)


def _guess_from_digits(values: list[int], scale: int, kind: Kind) -> tuple[Kind, bool]:
    """The float type that these decimals were printed from, and whether that is certain."""
    limit = scale << _MANTISSA_BITS.get(kind, 24)  # smaller whole numbers tell nothing
    decimals = [_as_decimal(v, scale) for v in values if v % scale or abs(v) >= limit]
    if not decimals:
        return Kind.EXACT, True
    digits = [count for _, count in decimals]
    median = sorted(digits)[len(digits) // 2]
    if kind in _NARROW:
        return (kind if median > FAITHFUL_DIGITS[kind] else Kind.EXACT), True
    single, double = FAITHFUL_DIGITS[Kind.FLOAT32], FAITHFUL_DIGITS[Kind.FLOAT64]
    if median <= single:
        return Kind.EXACT, True
    if all(_rounds_to(n, k, array("f", [float(n)])[0]) for n, k in decimals):
        return Kind.FLOAT32, max(digits) > _DOUBTFUL_DIGITS
    long = [(n, k) for n, k in decimals if k > double]
    if kind == Kind.TEXT:
        long = [(n, k) for n, k in long if _rounds_to(n, k, float(n))]
    if 2 * len(long) >= len(decimals):
        return Kind.FLOAT64, True
    # Many programs print 15 digits of a float64, but a person may type as many.
    return (Kind.FLOAT64, False) if median in (double - 1, double) else (Kind.EXACT, True)


@lru_cache(maxsize=1024)  # typed values recur from column to column
def _as_decimal(value: int, scale: int) -> tuple[Decimal, int]:
    """The number, and how many digits it has."""
    number = _DECIMALS.divide(value, scale)
    return number, len(number.normalize(_DECIMALS).as_tuple().digits)


def _rounds_to(number: Decimal, digits: int, value: float) -> bool:
    """Whether the float, rounded to so many digits, is the number."""
    half_unit = Decimal(5).scaleb(number.adjusted() - digits, _DECIMALS)
    return _DECIMALS.subtract(Decimal.from_float(value), number).copy_abs() <= half_unit


def _height(columns: Columns) -> int:
    return len(columns.starts) - 1 if isinstance(columns, SparseColumns) else len(columns[0])


def _varying_columns(columns: Columns, constant: int) -> int:
    """How many columns vary. `constant` counts the summarised ones that do not."""
    if isinstance(columns, SparseColumns):
        return int(np.count_nonzero(np.bincount(unpacked(columns.positions)))) - constant
    return sum(map(_varies, columns))


def _varies(column: Sequence[int]) -> bool:
    if type(column) is Packed:
        return column.data[column.width :] != column.data[: -column.width]
    return len(set(column)) > 1


def _distinct_rows(columns: Columns) -> int:
    """How many rows differ, counted by a random linear hash of each."""
    factors = np.asarray(np.random.PCG64(0).random_raw(len(columns))) | np.uint64(1)
    if isinstance(columns, SparseColumns):
        ((_, (values,)),) = rounded_blocks([columns.values], len(columns.values))
        running = np.zeros(len(values) + 1, dtype=np.uint64)
        np.cumsum(factors[unpacked(columns.positions)] * _hashed(values), out=running[1:])
        return len(np.unique(np.diff(running[unpacked(columns.starts)])))
    keys = np.zeros(_height(columns), dtype=np.uint64)
    for members, block in rounded_blocks(columns, len(keys)):
        keys += np.einsum("j,jk->k", factors[members], _hashed(block))
    return len(np.unique(keys))


def _hashed(values: Array) -> Array:
    if values.dtype == object:
        values = np.vectorize(hash, otypes=[np.int64])(values)
    bits = values.view(np.uint64) if values.dtype.kind == "f" else values.astype(np.uint64)
    return bits ^ bits >> np.uint64(32)
