"""Exact integers in NumPy: int64 while that is safe, and else Python's own."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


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
