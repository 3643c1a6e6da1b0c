"""The tolerance of a regression's computed columns, wide enough that rounding breaks no tie."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from linsep.model.arrays import rounded_blocks
from linsep.model.functions import Packed, Sample, SparseColumns, Tolerance
from linsep.readers.floats import FAITHFUL_DIGITS
from linsep.readers.radii import PRECISION

_TALL = 2_000  # rows, from which a column is worth a call of its own
_LONG_SCALE = 10**6  # a column with a smaller scale has too few places to show rounding


def with_radii_for_ties(sample: Sample) -> Sample:
    """With the default radii widened so that they cover the noise that breaks a tie.

    Centring and contrasts leave small values with the errors of large ones, such as -5.5e-17 for 0.
    So in a computed column with both signs, each value but 0 has the radius of the largest. So it
    has in a sum of typed decimals, of which few show that they were computed.
    """
    if not sample.origin.default_radii:
        return sample
    n, bits = len(sample.inputs), PRECISION[8]
    given = sample.tolerance or Tolerance(1, (0,) * n)
    factor = max(1, (1 << bits) // given.denominator)
    denominator = given.denominator * factor
    caps = [cap * factor for cap in given.caps]
    relative = [share * factor for share in given.relative or (0,) * n]
    for j, low, high in _extents(sample, [j for j in range(n) if caps[j]]):
        if low < 0 < high:
            if caps[j] << bits < (top := max(-low, high)) * denominator:
                caps[j] = relative[j] * top  # quartiles that close differ by noise alone
            relative[j] = caps[j]  # which a stored integer of 1 already reaches
    long = [j for j in range(n) if not caps[j] and sample.scales[j] >= _LONG_SCALE]
    extents = _extents(sample, long)
    long = [j for j, low, high in extents if not _are_short(max(-low, high), sample.scales[j])]
    for j, values in _distinct_values(sample, long):
        if _are_decimals_with_noise(values, sample.scales[j]):
            relative[j] = caps[j] = max(map(abs, values)) * denominator >> bits
    tolerance = Tolerance(denominator, tuple(caps), tuple(relative))
    return replace(sample, tolerance=tolerance if any(caps) else None)


def _extents(sample: Sample, inputs: list[int]) -> Iterator[tuple[int, int, int]]:
    """Each of these inputs with about its least and its greatest stored integer."""
    if isinstance(sample.columns, SparseColumns):
        yield from ((j, min(v), max(v)) for j, v in _distinct_values(sample, inputs))
        return
    columns = [sample.columns[j] for j in inputs]
    if sample.row_count > _TALL:
        for j, column in zip(inputs, map(_near_the_ends, columns), strict=True):
            ((_, values),) = rounded_blocks([column], len(column))
            yield j, int(values.min()), int(values.max())
        return
    for members, block in rounded_blocks(columns, sample.row_count):
        for k, low, high in zip(members, block.min(axis=1), block.max(axis=1), strict=True):
            yield inputs[k], int(low), int(high)


def _near_the_ends(column: Sequence[int]) -> Sequence[int]:
    """Of wide packed integers, only those whose two highest bytes are the least or the greatest."""
    if not isinstance(column, Packed) or column.width <= 2:
        return column
    kind, width = "<i2" if column.signed else "<u2", column.width
    tops = np.ndarray(len(column), kind, column.data, width - 2, (width,)).copy()
    ends = np.frombuffer(column.data, f"V{width}")[(tops == tops.min()) | (tops == tops.max())]
    return Packed(ends.tobytes(), width, column.signed)


def _distinct_values(sample: Sample, inputs: list[int]) -> Iterator[tuple[int, set[int]]]:
    """Each of these inputs with its stored integers, and 0."""
    columns = sample.columns
    if not isinstance(columns, SparseColumns):
        yield from ((j, {0, *columns[j]}) for j in inputs)
    elif found := {j: {0} for j in inputs}:
        for j, value in zip(columns.positions, columns.values, strict=True):
            if j in found:
                found[j].add(value)
        yield from found.items()


def _are_short(top: int, scale: int) -> bool:
    """Whether stored integers up to `top` are decimals with too few digits to show rounding."""
    places = next((k for k in range(FAITHFUL_DIGITS[8]) if 10**k % scale == 0), None)
    return places is not None and top * 10**places < scale * 10 ** FAITHFUL_DIGITS[8]


def _are_decimals_with_noise(values: set[int], scale: int) -> bool:
    """Whether all are short decimals but for rounding, and some show it, as 0.1 + 0.2 does."""
    if max(map(abs, values)).bit_length() > sys.float_info.max_exp - 2:
        return False
    floats = [value / scale for value in values]
    noise = max(map(abs, floats)) / 2 ** PRECISION[8]
    is_short = all(abs(x - float(f"{x:.10g}")) <= noise for x in floats)
    return is_short and any(x != float(f"{x:.{FAITHFUL_DIGITS[8]}g}") for x in floats)
