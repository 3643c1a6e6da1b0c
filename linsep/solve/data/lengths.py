"""Data in the user's own units, where lengths mean something, up to one common factor."""

from fractions import Fraction

import numpy as np

from linsep.model.arrays import Array
from linsep.solve.data.matrix import Data, Floats


def column_ranges(data: Data) -> list[Fraction]:
    """For each column of `data.rows`, what a step of 1 in it is in the user's units."""
    scales = data.sample.scales
    pairs = zip(data.used.tolist(), data.spans, strict=True)
    return [Fraction(span, scales[j]) for j, span in pairs]


def scaled(rows: Floats, factors: Array) -> Floats:
    """Each column times its factor, in place."""
    if isinstance(rows, np.ndarray):
        rows *= factors
    else:
        rows.data *= factors[rows.indices]
    return rows


def squares(rows: Floats) -> Array:
    """The mean square of each column."""
    dense = isinstance(rows, np.ndarray)
    sums = np.einsum("kj,kj->j", rows, rows) if dense else rows.power(2).sum(axis=0)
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
    """Rescale signed rows so that all inputs have one unit, in which a usual row has the length 1.

    Returns the factor of each input's column, and that unit in the user's own.
    """
    usual = squares(rows)[:-1]
    varying = [size if square else 0 for size, square in zip(sizes, usual.tolist(), strict=True)]
    largest = max(varying) or 1
    factors = np.array([float(size / largest) for size in varying])
    length = float(np.sqrt(usual @ factors**2)) or 1.0
    scaled(rows, np.append(factors / length, bias_column))
    return factors / length, largest * Fraction(length)
