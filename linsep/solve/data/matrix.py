"""A sample as signed rows in floating point, and the helpers that the numerical methods share.

It holds no method.
"""

from __future__ import annotations

from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from fractions import Fraction
from functools import cached_property, lru_cache
from operator import truediv
from typing import Any, NamedTuple, cast

import numpy as np

from linsep.inequalities import signed_rows
from linsep.kernel.sample import StoredSample as KernelSample
from linsep.model.answers import Core, CoreRow
from linsep.model.arrays import BLOCK_CELLS, Array, integer_matrix, rounded_blocks, tiles, unpacked
from linsep.model.documents import kernel_sample, rows_at
from linsep.model.functions import Sample, SparseColumns
from linsep.model.rows import line_at
from linsep.runtime.limits import tick
from linsep.solve.data.points import Balance, core_type

Floats = Any  # a NumPy matrix of float64, or a SciPy CSR array


_WORTH_SPARSE = 1 << 18  # cells; a smaller matrix is made dense
MODERATE = 2.0**200  # products of a few numbers of this size fit a float
_ROW_BLOCK = 4096  # rows between two checks of the time limit


class Proposal(NamedTuple):
    """What a floating-point method suggests: weights, or rows, or neither if it failed."""

    method: str
    weights: Array | None = None  # under which every row seems to score above zero
    rows: Array | None = None  # that seem to form a core, by rising multiplier
    multipliers: Array | None = None  # of those rows

    @classmethod
    def balancing(cls, method: str, rows: Array, multipliers: Array) -> Proposal:
        order = np.argsort(multipliers, kind="stable")
        kept = order[multipliers[order] > 0]
        return cls(method, rows=rows[kept], multipliers=multipliers[kept])

    def __str__(self) -> str:
        if self.rows is not None:
            return f"proposes a core of {len(self.rows):,} rows"
        return "proposes nothing" if self.weights is None else "proposes weights"


class ScaledRows:
    """`rows` holds (z, 1) for each true row and −(z, 1) for each false row.

    Column i stands for the input j = `used[i]`, whose stored integers are about
    `lows[i] + z * spans[i]`, with z between −1 and 1. Sparse data stays sparse unless it is small:
    it is not shifted, and its empty columns are left out. `keys` has a hash of each row.
    """

    def __init__(self, sample: Sample) -> None:
        self.sample = sample
        self.y = np.frombuffer(bytes(sample.labels), dtype=np.uint8).astype(np.int64)
        self.used: Array
        self._lows: Sequence[int] | Array
        self._spans: Sequence[int] | Array
        self.keys: Array
        self.rows: Floats
        if isinstance(sample.columns, SparseColumns):
            self._read_sparse(sample.columns)
        else:
            self._read_dense()

    def _read_dense(self) -> None:
        height, count = len(self.y), len(self.sample.inputs)
        lows, spans = [0] * count, [1] * count
        self._lows, self._spans = lows, spans
        factors, self.keys = _hash_factors(count), np.zeros(height, dtype=np.uint64)
        self.rows = np.empty((height, count + 1))
        self.rows[:, -1] = signs = signed_rows(np.empty((height, 0)), self.y)[:, 0]
        for members, block in rounded_blocks(self.sample.columns, height, transposing=True):
            low = block.min(axis=1, keepdims=True)
            span = np.maximum(_shifted(block.max(axis=1, keepdims=True), low), 1)
            if len(members) == count:
                self._lows, self._spans = low[:, 0], span[:, 0]
            else:
                ends = low.ravel().tolist(), span.ravel().tolist()
                for j, least, size in zip(members, *ends, strict=True):
                    lows[j], spans[j] = int(least), int(size)
            in_a_run = members[-1] - members[0] == len(members) - 1
            places = slice(members[0], members[-1] + 1) if in_a_run else members
            for part in tiles(block):
                z = (_shifted(block[:, part], low) / span).astype(np.float64, copy=False)
                self.keys[part] += np.einsum("j,jk->k", factors.take(members), _bits(z))
                z *= signs[part]
                self.rows[part, places] = z.T
        self.used = np.arange(count)

    def _read_sparse(self, columns: SparseColumns) -> None:
        from scipy import sparse

        starts, height = unpacked(columns.starts), len(self.y)
        ((_, (positions,)),) = rounded_blocks([columns.positions], len(columns.values))
        ((_, (values,)),) = rounded_blocks([columns.values], len(columns.values))
        # The bias is one more column. It is put in first, while the entries are still narrow.
        wide_enough = np.promote_types(positions.dtype, np.min_scalar_type(len(columns)))
        positions = np.insert(positions.astype(wide_enough), starts[1:], len(columns)).astype("i8")
        values = np.insert(values, starts[1:], 1)
        # Unsigned, the size of the least integer does not overflow.
        sizes = values if values.dtype.kind == "u" else _unsigned(np.abs(values))
        spans = np.zeros(len(columns) + 1, dtype=sizes.dtype)
        np.maximum.at(spans, positions, sizes)
        filled = spans > 0
        self.used = filled[:-1].nonzero()[0]
        self._lows, self._spans = np.zeros(len(self.used)), spans[self.used]
        z = (values / np.maximum(spans, 1).take(positions)).astype(np.float64, copy=False)
        # The limits on the size of data let 32 bits count the entries, and products are quicker so.
        places = (filled.cumsum(dtype=np.int32) - filled).take(positions)
        starts = (starts + np.arange(height + 1)).astype(np.int32)
        shape = height, len(self.used) + 1
        factors = np.append(_hash_factors(len(self.used)), np.uint64(0))
        bits = _bits(z, out=positions.view(np.uint64))  # fresh memory costs more than the pass
        self.keys = sparse.csr_array((bits, places, starts), shape) @ factors
        z *= signed_rows(np.empty((height, 0)), self.y).astype(np.int8).repeat(np.diff(starts))
        self.rows = sparse.csr_array((z, places, starts), shape)
        cells = height * len(self.used)
        if cells <= _WORTH_SPARSE or cells <= 4 * len(columns.values):
            self.rows = self.rows.toarray()

    def relabelled(self, y: Array) -> ScaledRows:
        """The same points with other labels, which spares reading them again."""
        other, flips = copy(self), 1 - 2 * (y ^ self.y)
        other.sample, other.y = replace(self.sample, labels=tuple(y.tolist())), y
        for labelled in "exactly", "order":
            vars(other).pop(labelled, None)
        if isinstance(self.rows, np.ndarray):
            other.rows = self.rows * flips.astype(float)[:, None]
        else:
            other.rows = self.rows.copy()
            other.rows.data *= flips.repeat(np.diff(self.rows.indptr))
        return other

    @cached_property
    def lows(self) -> list[int]:
        return _as_ints(self._lows)

    @cached_property
    def spans(self) -> list[int]:
        return _as_ints(self._spans)

    @cached_property
    def in_floats(self) -> tuple[Array, Array, Array] | None:
        """The columns' lows, spans and scales. None if some are too large to calculate with."""
        scales = self.sample.scales
        own = np.ones(len(scales)) if scales.count(1) == len(scales) else _moderate(scales)
        lows, spans = _moderate(self._lows), _moderate(self._spans)
        if lows is None or spans is None or own is None:
            return None
        return lows, spans, own[self.used]

    def integers(self, rows: Array, among: Array | None = None) -> tuple[Array, Array]:
        """The inputs that are not zero on all of these rows, and a line of numerators for each."""
        columns = self.sample.columns
        if not isinstance(columns, SparseColumns):
            chosen = columns if among is None else [columns[j] for j in among.tolist()]
            matrix = integer_matrix(chosen, len(self.y), rows)
            nonzero = (matrix != 0).any(axis=1).nonzero()[0]
            return nonzero if among is None else among[nonzero], matrix[nonzero]
        row_of, positions, values = nonzero_entries(self.sample, rows)
        wanted = slice(None) if among is None else np.isin(positions, among)
        inputs, places = np.unique(positions[wanted], return_inverse=True)
        matrix = np.zeros((len(inputs), len(rows)), dtype=values.dtype)
        matrix[places, row_of[wanted]] = values[wanted]
        return inputs, matrix

    @cached_property
    def exactly(self) -> KernelSample:
        """The sample as the checker holds it, for exact tests."""
        return kernel_sample(self.sample)

    @cached_property
    def caps(self) -> Array:
        """The widest radius in each column of `rows`. It is 0 where the column is exact."""
        caps = np.zeros(self.rows.shape[1])
        if not (tolerance := self.sample.tolerance):
            return caps
        floats = _moderate([*tolerance.caps, tolerance.denominator])
        if floats is not None and self.in_floats:
            caps[:-1] = floats[self.used] / (floats[-1] * self.in_floats[1])
        else:
            pairs = zip(self.used.tolist(), self.spans, strict=True)
            caps[:-1] = [_ratio(tolerance.caps[j], tolerance.denominator * s) for j, s in pairs]
        return caps

    @cached_property
    def _relative(self) -> tuple[Array, Array] | None:
        """For each column of `rows`, the radius for each unit of a value, and where its zero is."""
        tolerance = self.sample.tolerance
        if tolerance is None or tolerance.relative is None:
            return None
        shares = [_ratio(tolerance.relative[j], tolerance.denominator) for j in self.used.tolist()]
        return np.append(shares, 0), np.append(list(map(_ratio, self.lows, self.spans)), 0)

    def radii(self, rows: Array) -> Array:
        """How far each entry of these rows of `rows` may be off."""
        if self._relative is None:
            return np.broadcast_to(self.caps, (len(rows), len(self.caps)))
        (shares, shifts), signed = self._relative, dense(self.rows[rows])
        return np.asarray(np.minimum(np.abs(signed + signed[:, -1:] * shifts) * shares, self.caps))

    @cached_property
    def order(self) -> Array:
        """An order of the rows that their order in the file does not affect."""
        order = self.keys.argsort()  # in a fifth of the time of a stable sort, which ties need
        keys = self.keys[order]
        return np.lexsort((self.y, self.keys)) if (keys[1:] == keys[:-1]).any() else order

    def twins(self) -> list[int]:
        """Two equal rows with different labels, if there are any."""
        order = self.order
        keys, y = self.keys[order], self.y[order]
        suspects = (keys[1:] == keys[:-1]) & (y[1:] != y[:-1])
        for k in suspects.nonzero()[0]:
            tick()
            first, second = pair = order[k : k + 2].tolist()
            if self.sample.entries(first) == self.sample.entries(second):
                return list(pair)
        return []

    def column_ranges(self) -> list[Fraction]:
        """For each input's column in `rows`, what a step of 1 is in the user's units."""
        pairs = zip(self.used.tolist(), self.spans, strict=True)
        return [Fraction(span, self.sample.scales[j]) for j, span in pairs]

    def lows_and_spans(self) -> tuple[Array, Array]:
        """As floats in the user's units. Raises OverflowError for what no float can hold."""
        if floats := self.in_floats:
            return floats[0] / floats[2], floats[1] / floats[2]
        scales = list(map(self.sample.scales.__getitem__, self.used.tolist()))
        lows, spans = (np.array([*map(truediv, part, scales)]) for part in (self.lows, self.spans))
        return lows, spans

    def direction(self, weights: Array) -> list[int]:
        """Integer weights on the inputs that point as these weights on the columns of `rows` do."""
        direction, scales = [0] * len(self.sample.inputs), self.sample.scales
        digits = np.rint(np.ldexp(weights[:-1], 62 - np.frexp(np.abs(weights).max())[1])).tolist()
        headroom = max(self.spans, default=1).bit_length() + 64
        for j, weight, span in zip(self.used.tolist(), digits, self.spans, strict=True):
            direction[j] = (int(weight) * scales[j] << headroom) // span
        return direction


def nonzero_entries(sample: Sample, rows: Array) -> tuple[Array, Array, Array]:
    """The stored integers of these rows in coordinate form: the place in `rows`, input, value."""
    columns = sample.columns
    if not isinstance(columns, SparseColumns):
        matrix = integer_matrix(columns, sample.row_count, rows)
        inputs, places = matrix.nonzero()
        return places, inputs, matrix[inputs, places]
    starts = unpacked(columns.starts)
    counts = starts[rows + 1] - starts[rows]
    chosen = np.arange(counts.sum()) + np.repeat(starts[rows] - counts.cumsum() + counts, counts)
    parts = [columns.positions, columns.values]
    inputs, values = integer_matrix(parts, len(columns.values), chosen)
    return np.repeat(np.arange(len(rows)), counts), inputs.astype(np.int64), values


def _as_ints(whole: Sequence[int] | Array) -> list[int]:
    return list(map(int, whole.tolist() if isinstance(whole, np.ndarray) else whole))


def _moderate(integers: Sequence[int] | Array) -> Array | None:
    """As floats, unless one is too large to calculate with."""
    try:
        floats = np.asarray(integers, dtype=np.float64)
    except OverflowError:
        return None
    return None if np.count_nonzero(np.abs(floats) >= MODERATE) else floats


def _shifted(block: Array, low: Array) -> Array:
    """Shifting before rounding loses no digits. Unsigned, the difference cannot overflow."""
    return _unsigned(block - low)


def _unsigned(sizes: Array) -> Array:
    return sizes.view(f"u{sizes.itemsize}") if sizes.dtype.kind == "i" else sizes


def _ratio(top: int, bottom: int) -> float:
    """As a float that is neither infinite nor, unless it is exactly so, zero."""
    excess = top.bit_length() - bottom.bit_length()
    if top and abs(excess) > 900:
        return (1.0 if top > 0 else -1.0) * 2.0 ** (900 if excess > 0 else -900)
    return top / bottom


@lru_cache(maxsize=4)
def _hash_factors(count: int) -> Array:
    return np.asarray(np.random.PCG64(0).random_raw(count)) | np.uint64(1)


def _bits(z: Array, out: Array | None = None) -> Array:
    """A float's bits, folded so that the low ones vary too."""
    bits = z.view(np.uint64)
    folded: Array = np.right_shift(bits, np.uint64(32), out=out)
    folded ^= bits
    return folded


def dense(rows: Floats) -> Array:
    return cast(Array, rows if isinstance(rows, np.ndarray) else rows.toarray())


def size_text(rows: Floats) -> str:
    """For the log."""
    return f"{rows.shape[0]:,} rows, {rows.shape[1] - 1:,} inputs"


def used_columns(rows: Floats) -> Array:
    """The columns that are not zero on all of these rows."""
    return np.asarray(abs(rows).sum(axis=0)).nonzero()[0]


def most_terms(rows: Floats) -> int:
    """The most products in the score of one row. Rounding errors grow with their number."""
    return rows.shape[1] - 1 if isinstance(rows, np.ndarray) else int(np.diff(rows.indptr).max())


def row_blocks(rows: Floats, chosen: Array) -> list[Array]:
    """The positions `chosen` in parts, each so small that its Gram matrix takes a moment."""
    size = max(256, 16 * BLOCK_CELLS // rows.shape[1])
    if isinstance(rows, np.ndarray):
        size = min(size, _ROW_BLOCK)  # a copy of more would need fresh memory
    return [chosen[start : start + size] for start in range(0, len(chosen), size)]


def is_positive_definite(matrix: Array) -> bool:
    """By Cholesky's method, in a fifth of the time that the eigenvalues take."""
    try:
        np.linalg.cholesky(matrix)
    except np.linalg.LinAlgError:
        return False
    return True


def singular_directions(rows: Array, *, every: bool = False) -> tuple[Array, Array]:
    """The singular values and right singular vectors. With `every`, those of the null space too."""
    triangle = np.zeros((0, rows.shape[1]))
    for start in range(0, len(rows), _ROW_BLOCK):
        tick()
        triangle = np.asarray(np.linalg.qr(np.vstack([triangle, rows[start:][:_ROW_BLOCK]]), "r"))
    tick()
    return np.linalg.svd(triangle, full_matrices=every)[1:]


def core_of(sample: Sample, balance: Balance) -> Core:
    positions = sorted(balance)
    return core_type(balance)(
        CoreRow(x, sample.labels[k], balance[k], line_at(sample, k))
        for k, x in zip(positions, rows_at(sample, positions), strict=True)
    )


def squares(rows: Floats) -> Array:
    """The mean square of each column."""
    is_dense = isinstance(rows, np.ndarray)
    sums = np.einsum("kj,kj->j", rows, rows) if is_dense else rows.power(2).sum(axis=0)
    return np.asarray(sums / rows.shape[0])


def centre(rows: Floats) -> Array:
    """Move dense signed rows so that their points have the mean 0. Returns the old mean."""
    if not isinstance(rows, np.ndarray):
        return np.zeros(rows.shape[1] - 1)
    signs = rows[:, -1:].copy()
    means: Array = signs[:, 0] @ rows[:, :-1] / len(rows)
    rows *= signs
    rows[:, :-1] -= means
    rows *= signs
    return means


def to_own_units(rows: Floats, sizes: list[Fraction], bias_column: float) -> tuple[Array, Fraction]:
    """Undo the scaling of each column in place, since a margin is measured in the user's units.

    One common factor stays, which gives the rows a root mean square length of 1. Returns the factor
    applied to each input's column, and what a length of 1 now is in the user's units.
    """
    usual = squares(rows)[:-1]
    varying = [size if square else 0 for size, square in zip(sizes, usual.tolist(), strict=True)]
    largest = max(varying) or 1
    factors = np.array([float(size / largest) for size in varying])
    length = float(np.sqrt(usual @ factors**2)) or 1.0
    on_columns = np.append(factors / length, bias_column)
    if isinstance(rows, np.ndarray):
        rows *= on_columns
    else:
        rows.data *= on_columns[rows.indices]
    return factors / length, largest * Fraction(length)
