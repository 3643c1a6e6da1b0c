"""Exact integers in NumPy arrays, and their conversion to and from packed columns.

An array here holds integers: as Booleans, machine integers, whole floats or Python objects. Sums
use int64 while that cannot overflow. Packing makes no Python integer for each cell.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from operator import mul
from typing import Any

import numpy as np
from numpy.typing import NDArray

from linsep.model.functions import Columns, Packed, SparseColumns
from linsep.runtime.limits import tick

Array = NDArray[Any]

BLOCK_CELLS = 1 << 18  # so many cells are converted at a time, which keeps them in the cache
_CACHED_CELLS = 1 << 15  # the same for work that passes over them many times
_MACHINE_WIDTHS = (1, 2, 4, 8)  # in bytes; NumPy has integers of these
_FLOAT_BYTES = 120  # wider integers could overflow a float
_COMPUTED = 2**48, 2**96  # the usual size of a column of computed floats, as integers
_LIMB = 1 << 32  # the base of long arithmetic, which leaves an int64 room for carries


class SmallColumns(tuple[Packed, ...]):
    """The packed columns of a small matrix, beside the exact `lines` that they were packed from.

    There, unpacking them would cost more than the work that is then done on them.
    """

    lines: Array  # of int64 where all fit, and else of whole floats

    def __reduce__(self) -> tuple[Any, ...]:
        return tuple, (tuple(self),)


def exact_matrix(rows: Any) -> Array:
    try:
        return np.array(rows, dtype=np.int64)
    except OverflowError:
        return np.array(rows, dtype=object)


def largest(matrix: Array) -> int:
    return max(int(matrix.max(initial=0)), -int(matrix.min(initial=0)))


def weighted_sums(x: Array, weights: Sequence[int], size: int | None = None) -> Array:
    """w·x on every row, exactly. `size` is `largest(x)`, for a caller that has it at hand."""
    size = largest(x) if size is None else size
    fits = (sum(map(abs, weights)) + 1) * (size + 1) < 2**62
    sums: Array = x.dot(np.array(weights, dtype=np.int64 if fits else object))
    return sums


def as_row_set(marked: Array) -> int:
    """A Boolean vector as a big integer, whose bit k is entry k."""
    return int.from_bytes(np.packbits(marked, bitorder="little").tobytes(), "little")


def columns_at_a_time(height: int, *, transposing: bool = False) -> int:
    """Columns in a block. Transposing takes 16, to fill cache lines, unless they are very long."""
    fitting = BLOCK_CELLS / max(height, 1)
    return int(max(fitting, min(16, 16 * fitting) if transposing else 0, 1))


def tiles(block: Array) -> list[slice]:
    """A block's rows in parts, on which several passes stay in the cache and need little memory."""
    size = max(256, _CACHED_CELLS // len(block))
    return [slice(start, start + size) for start in range(0, block.shape[1], size)]


def packed(values: Array) -> Packed:
    """The integers of an array, in the fewest bytes that hold them.

    >>> column = packed(np.array([3, -70_000]))
    >>> column.width, list(column)
    (3, [3, -70000])
    """
    if values.dtype == bool:
        return Packed(values.astype(np.uint8).tobytes(), 1, signed=False)
    return packed_columns(values[None])[0]


def packed_except(values: Array, places: Array, others: list[int]) -> Packed:
    """The same, with other integers at some places. They may be too long for the array's type.

    >>> tuple(packed_except(np.array([-1.0, 0, 2]), np.array([1]), [2**70 + 1]))
    (-1, 1180591620717411303425, 2)
    """
    low, high = int(values.min(initial=0)), int(values.max(initial=0))
    width, signed = layout(min(low, min(others, default=0)), max(high, max(others, default=0)))
    cells = np.frombuffer(as_bytes(values, width), f"V{width}").copy()
    cells[places] = np.frombuffer(as_bytes(np.array(others, dtype=object), width), cells.dtype)
    return Packed(cells.tobytes(), width, signed)


def packed_columns(columns: Array) -> list[Packed]:
    """A packed column for each line of the matrix."""
    lows, highs = columns.min(axis=1, initial=0).tolist(), columns.max(axis=1, initial=0).tolist()
    alike = defaultdict(list)
    for j, (low, high) in enumerate(zip(lows, highs, strict=True)):
        alike[layout(int(low), int(high))].append(j)
    found = {}
    for (width, signed), members in alike.items():
        data = as_bytes(columns if len(alike) == 1 else columns[members], width)
        size = width * columns.shape[1]
        for k, j in enumerate(members):
            found[j] = Packed(data[k * size : (k + 1) * size], width, signed)
    return [found[j] for j in range(len(columns))]


def packed_matrix(lines: Array) -> tuple[Packed, ...]:
    """The same, for a whole table. A small one keeps its lines."""
    if lines.size > _CACHED_CELLS or lines.dtype == np.uint64:
        return tuple(packed_columns(lines))
    tops = np.abs(lines).max(axis=1).tolist() if lines.dtype.kind == "f" else [0]
    if max(tops) >= _COMPUTED[1]:
        return tuple(packed_columns(lines))
    if min(tops) >= _COMPUTED[0]:
        # Computed floats need nearly one width, and packing all at once takes a third of the time.
        width, _ = layout(-1, int(max(tops)))
        data, size = as_bytes(lines, width), width * lines.shape[1]
        starts = range(0, len(data), size)
        columns = SmallColumns([Packed(data[k : k + size], width, True) for k in starts])
    else:
        columns = SmallColumns(packed_columns(lines))
    # Adding 0 turns −0.0 into the 0 that was packed, so that equal rows have equal bits.
    columns.lines = lines.astype(np.int64) if max(tops) < 2**63 else np.add(lines, 0, dtype=float)
    columns.lines.setflags(write=False)
    return columns


def packed_products(signs: Array, sizes: Array, factors: list[int], chosen: Array) -> Sequence[int]:
    """`signs[k] * sizes[k] * factors[chosen[k]]`, by long multiplication in digits of 16 bits.

    The sizes are uint64 or Python integers, and no factor is negative.

    >>> sizes = np.array([3, 2**64 - 1], np.uint64)
    >>> tuple(packed_products(np.array([-1, 1]), sizes, [1, 10**20], np.array([1, 0])))
    (-300000000000000000000, 18446744073709551615)
    """
    if sizes.dtype == object:
        return tuple((signs * sizes * np.array(factors, dtype=object)[chosen]).tolist())
    tops = np.zeros(len(factors), sizes.dtype)
    np.maximum.at(tops, chosen, sizes)
    width, _ = layout(-1, max(map(mul, tops.tolist(), factors)))
    high, low = (signs * half.astype(np.int64) for half in divmod(sizes, np.uint64(_LIMB)))
    digits, carried = np.empty((len(sizes), (width + 1) // 2), "<u2"), np.zeros_like(low)
    for place in range(digits.shape[1]):
        for half, shift in (low, 0), (high, 32):
            digit = np.array([factor << shift >> 16 * place & 0xFFFF for factor in factors])
            carried += half * digit[chosen]
        digits[:, place] = carried
        carried >>= 16
    return Packed(digits.view(np.uint8)[:, :width].tobytes(), width, signed=True)


def sparse_from_entries(
    shape: tuple[int, int], rows: Array, positions: Array, values: Array
) -> SparseColumns:
    """Columns with `values[i]` in row `rows[i]` and column `positions[i]`. No place recurs."""
    order = np.argsort(rows.astype(np.int64) * shape[1] + positions, kind="stable")
    order = order[values[order] != 0]
    starts = np.searchsorted(rows[order], np.arange(shape[0] + 1))
    return SparseColumns(shape[1], packed(starts), packed(positions[order]), packed(values[order]))


def layout(low: int, high: int) -> tuple[int, bool]:
    """The width that integers in this range need, and whether they need a sign."""
    if low < 0:
        return max(~low, high).bit_length() // 8 + 1, True
    return max(1, (high.bit_length() + 7) // 8), False


def as_bytes(values: Array, width: int) -> bytes:
    """The lowest `width` bytes of each integer, in two's complement."""
    if values.dtype == object:
        modulus = 1 << 8 * width
        return b"".join((value % modulus).to_bytes(width, "little") for value in values.flat)
    if values.dtype.kind == "f" and width >= 8:
        flat, starts = values.ravel(), range(0, values.size, _CACHED_CELLS)
        return b"".join(_wide_bytes(flat[k : k + _CACHED_CELLS], width) for k in starts)
    if values.dtype.kind != "f" and width in _MACHINE_WIDTHS:
        return values.astype(f"<u{width}", copy=False).tobytes()
    return _lowest_bytes(values.astype("<i8", order="C"), width)


def _wide_bytes(values: Array, width: int) -> bytes:
    """Digits in base 2^32 are split off whole floats, until what is left fits an int64."""
    count = width // 4 - 1
    words = np.empty(len(values), [("digits", "<u4", (count,)), ("top", "<i8")])
    for k in range(count):
        rest = np.floor(values * (1 / _LIMB))  # exact, as is the remainder
        words["digits"][:, k] = values - rest * _LIMB
        values = rest
    words["top"] = values
    return _lowest_bytes(words, width)


def _lowest_bytes(words: Array, width: int) -> bytes:
    return np.ndarray(words.size, f"V{width}", words, strides=(words.itemsize,)).tobytes()


def unpacked(column: Sequence[int]) -> Array:
    """The exact integers, as int64 where they fit and else as Python objects."""
    values: Array = integer_matrix([column], len(column))[0]
    return values


def integer_matrix(columns: Columns, height: int, rows: Array | None = None) -> Array:
    """A line for each column, of int64 where all fit. With `rows`, only those are taken."""
    if isinstance(columns, SmallColumns) and columns.lines.dtype == np.int64:
        return columns.lines.copy() if rows is None else columns.lines.take(rows, axis=1)
    matrix = np.empty((len(columns), height if rows is None else len(rows)), dtype=np.int64)
    for members, limbs in _blocks(columns, height):
        block = _joined([limb if rows is None else limb[:, rows] for limb in limbs], object)
        if block.dtype == object and matrix.dtype != object:
            matrix = matrix.astype(object)
        matrix[members] = block
    return matrix


def limb_matrix(columns: Columns, height: int) -> tuple[Array, list[tuple[int, int]]]:
    """The same with wide integers split over several lines, so that their sums need no objects.

    Each line comes with its column, and with the factor by which it counts there.

    >>> lines, places = limb_matrix([packed(np.array([2**70 + 5], dtype=object))], 1)
    >>> lines.tolist(), places
    ([[5], [274877906944]], [(0, 1), (0, 4294967296)])
    """
    split: list[list[Array]] = [[] for _ in columns]
    for members, limbs in _blocks(columns, height):
        for i, j in enumerate(members):
            split[j] = [limb[i] for limb in reversed(limbs)]
    places = [(j, _LIMB**k) for j, own in enumerate(split) for k in range(len(own))]
    lines = [line for own in split for line in own]
    return np.array(lines, dtype=np.result_type(*{line.dtype for line in lines})), places


def rounded_blocks(
    columns: Columns, height: int, *, transposing: bool = False
) -> Iterator[tuple[list[int], Array]]:
    """Some columns at a time, with their positions. Wide packed integers are rounded to floats."""
    if isinstance(columns, SmallColumns):
        yield list(range(len(columns))), columns.lines
        return
    for members, limbs in _blocks(columns, height, transposing):
        yield members, _joined(limbs, float if 4 * len(limbs) < _FLOAT_BYTES else object)


def _joined(limbs: list[Array], dtype: type) -> Array:
    total = limbs[0]
    for limb in limbs[1:]:
        total = total.astype(dtype, copy=total is limbs[0])
        total *= _LIMB
        total += limb
    return total


def _blocks(
    columns: Columns, height: int, transposing: bool = False
) -> Iterator[tuple[list[int], list[Array]]]:
    """Columns that are stored alike, as digits in base 2^32 from the highest down."""
    alike: dict[tuple[int, bool] | None, list[int]] = defaultdict(list)
    for j, column in enumerate(columns):
        alike[(column.width, column.signed) if type(column) is Packed else None].append(j)
    step = columns_at_a_time(height, transposing=transposing)
    for stored, positions in alike.items():
        for start in range(0, len(positions), step):
            tick()
            members = positions[start : start + step]
            chosen: list[Any] = [columns[j] for j in members]
            limbs = _limbs(chosen, *stored) if stored else [exact_matrix(chosen)]
            yield members, [limb.reshape(len(members), height) for limb in limbs]


def _limbs(columns: list[Packed], width: int, signed: bool) -> list[Array]:
    parts, kind = [column.data for column in columns], "i" if signed else "u"
    if not any(parts):
        return [np.zeros(0, np.int64)]
    if width in _MACHINE_WIDTHS and (signed or width < 8):
        return [np.frombuffer(b"".join(parts), f"<{kind}{width}")]
    # Eight bytes are read for each integer, ending at its highest, so the first may need padding.
    padding = max(8 - width, 0)
    data = b"".join([bytes(padding), *parts] if padding else parts)
    count = (len(data) - padding) // width
    if width == 3:  # the usual width of typed decimals, for which four bytes will do
        return [(np.ndarray(count, f"<{kind}4", data, padding - 1, (width,)) >> 8).view(np.int32)]
    lower = max(0, width - 4) // 4
    top = np.ndarray(count, f"<{kind}8", data, padding + width - 8, (width,))
    top = top >> 8 * (8 - width + 4 * lower)
    rest = [np.ndarray(count, "<u4", data, padding + 4 * k, (width,)) for k in range(lower)]
    return [top.view(np.int64), *reversed(rest)]
