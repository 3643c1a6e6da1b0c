"""Preconditioning by an exact change of basis, for data too ill-conditioned for floating point.

A column computed from others, such as a rounded sum, differs from their combination in its last
digits only. Classes that nearly touch differ as little across the hyperplane between them. Such a
direction has a tiny singular value. Here it is computed exactly, scaled up, and put in the place of
a column. The new columns are an invertible map of the old ones, so no verdict changes.
This is whitening by the singular value decomposition; the exact step is our own.
"""

import numpy as np
from scipy.linalg import qr

from linsep.model.arrays import Array
from linsep.model.documents import exact_scores
from linsep.runtime.limits import tick
from linsep.runtime.progress import report
from linsep.solve.data.matrix import ScaledRows, singular_directions

_SMALL, _SMALLEST = 1e-5, 1e-16  # singular values beside the largest; below the second all is noise
_BITS = 60  # of the fixed-point coefficients, a few more than a float has


class Preconditioner:
    """Signed rows in which each column is an exact affine function of the inputs."""

    def __init__(self, data: ScaledRows) -> None:
        self._data, self._rows = data, data.rows.copy()
        self._signs = data.rows[:, -1]
        reaches = (abs(low) + span for low, span in zip(data.lows, data.spans, strict=True))
        self._one = 1 << max(reaches).bit_length() + _BITS
        # Line i: weights on the stored integers and a bias, which give column i times `_one`.
        factors = np.array([self._one // span for span in data.spans], dtype=object)
        self._functions = np.diag(np.append(factors, self._one))
        self._functions[:-1, -1] = -factors * np.array(data.lows, dtype=object)

    @property
    def rows(self) -> Array:
        """Each has the length 1, so that those far from the plane do not drown the others."""
        return np.asarray(self._rows / np.linalg.norm(self._rows, axis=1, keepdims=True))

    def improve(self, among: Array | None) -> bool:
        """Scale up the near-null directions of these rows, or of all. False if there are none."""
        varying = np.flatnonzero(self._rows.any(axis=0))
        rows = self.rows[:, varying]
        small = _near_null_directions(rows if among is None else rows[among])
        if not len(small):
            return False
        directions = np.zeros((len(small), self._rows.shape[1]))
        directions[:, varying] = small
        functions = [self._function(direction) >> _BITS for direction in directions]
        # Each replaces a column that it and the rest can give back.
        replaced = qr(directions, mode="r", pivoting=True)[1][: len(small)]
        for k, (i, function) in enumerate(zip(replaced, functions, strict=True)):
            report(f"working out {len(small) - k:,} nearly constant columns exactly")
            scores, denominator = exact_scores(
                self._data.sample, self._on_inputs(function), function[-1]
            )
            one = denominator * self._one
            self._rows[:, i] = self._signs * [score / one for score in scores]
            self._functions[i] = function
        return True

    def direction(self, weights: Array) -> list[int]:
        """Integer weights on the inputs that point as these weights on the columns do."""
        return self._on_inputs(self._function(weights / np.abs(weights).max()))

    def on_scaled_rows(self, weights: Array) -> Array:
        """The same direction in floating point, on the columns of the data's own `rows`."""
        function, data = self._function(weights / np.abs(weights).max()), self._data
        bias = function[-1] + function[:-1].dot(np.array(data.lows, dtype=object))
        exact = np.append(function[:-1] * np.array(data.spans, dtype=object), bias)
        return np.array(exact / max(np.abs(exact).max(), 1), dtype=float)

    def _function(self, weights: Array) -> Array:
        tick()
        whole = np.array(list(map(int, np.ldexp(weights, _BITS).tolist())), dtype=object)
        return np.asarray(whole.dot(self._functions))

    def _on_inputs(self, function: Array) -> list[int]:
        scales = self._data.sample.scales
        weights = [0] * len(scales)
        for j, weight in zip(self._data.used.tolist(), function[:-1].tolist(), strict=True):
            weights[j] = weight * scales[j]
        return weights


def _near_null_directions(rows: Array) -> Array:
    """The right singular vectors of the small singular values, each divided by its value."""
    sizes, vectors = singular_directions(rows, every=True)
    # Directions that too few rows leave open are scaled up as much as the smallest one.
    sizes = np.pad(np.maximum(sizes / sizes[0], _SMALLEST), (0, len(vectors) - len(sizes)), "edge")
    return np.asarray((vectors / sizes[:, None])[sizes < _SMALL])
