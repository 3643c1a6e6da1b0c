"""The machine with the shortest weights among those whose every lead is 1 or more.

That is the hard margin of Crammer and Singer, with free biases. Floating point finds it, so what
the checker then confirms is that the machine fits, not that it is the widest.
"""

from __future__ import annotations

import numpy as np
from scipy.sparse.linalg import LinearOperator

from linsep.model.arrays import Array
from linsep.questions.multiclass.search import Machine, ScaledClasses, rounded_machine
from linsep.runtime.limits import tick
from linsep.solve.data.matrix import Floats, dense, to_own_units
from linsep.solve.data.newton import BIAS_COLUMN, NewtonSystem, hard_margin_iterates, ridge_solve

_ERROR = 1e-4  # of a lead
_LISTED_CELLS = 1 << 19  # so small a matrix is quicker written out
_DIRECT_CELLS = 1 << 24  # of the whole matrix; its shorter side is then at most 4,096
_NARROW = 300  # weights. Their Hessian costs little, and rounds less than Woodbury's identity does
_SMALL_RIDGE, _FEW_ROWS = 1e-2, 2500  # within both, a Newton step is solved directly


class _KeslerMatrix(LinearOperator):  # type: ignore[misc]
    """The matrix that takes a machine to its leads, with a row for each comparison.

    The weights of all classes on one input stand together, so the biases come last.
    """

    def __init__(self, points: Floats, rows: Array, own: Array, rivals: Array, count: int) -> None:
        super().__init__(np.float64, (len(rows), count * points.shape[1]))
        used, self._rows = np.unique(rows, return_inverse=True)
        self._points = points if len(used) == points.shape[0] else points[used]
        self._own, self._rivals, self._count = own, rivals, count

    def __getitem__(self, chosen: Array) -> _KeslerMatrix:
        parts = self._rows[chosen], self._own[chosen], self._rivals[chosen]
        return _KeslerMatrix(self._points, *parts, self._count)

    def _matvec(self, weights: Array) -> Array:
        scores = self._points @ weights.reshape(-1, self._count)
        return np.asarray(scores[self._rows, self._own] - scores[self._rows, self._rivals])

    def _rmatvec(self, factors: Array) -> Array:
        on_scores = np.zeros((self._points.shape[0], self._count))
        on_scores[self._rows, self._rivals] = -factors
        np.add.at(on_scores, (self._rows, self._own), factors)
        return np.asarray(on_scores.T @ self._points).T.ravel()

    def gram(self) -> Array:
        """Two comparisons' inner product is that of their points times that of their signs."""
        signs = np.eye(self._count)[self._own] - np.eye(self._count)[self._rivals]
        of_points = dense(self._points @ self._points.T)
        return np.asarray(of_points[np.ix_(self._rows, self._rows)] * (signs @ signs.T))

    def listed(self) -> Array:
        matrix = np.zeros((self.shape[0], self._points.shape[1], self._count))
        lines, points = np.arange(self.shape[0]), dense(self._points[self._rows])
        matrix[lines, :, self._own], matrix[lines, :, self._rivals] = points, -points
        return matrix.reshape(self.shape)

    def hessian(self) -> Array:
        """AᵀA. The comparisons of two classes add the same matrix to four of its blocks."""
        width, count = self._points.shape[1], self._count
        blocks = np.zeros((count, count, width, width))
        pairs = np.minimum(self._own, self._rivals) * count + np.maximum(self._own, self._rivals)
        for pair in np.unique(pairs).tolist():
            tick()
            points = self._points[self._rows[pairs == pair]]
            first, second = divmod(pair, count)
            blocks[first, second] = blocks[second, first] = -dense(points.T @ points)
        blocks[np.diag_indices(count)] = -blocks.sum(axis=1)
        return blocks.transpose(2, 0, 3, 1).reshape(self.shape[1], -1)


class _KeslerSystem(NewtonSystem):
    """A system of moderate size is solved directly, which bad scaling cannot stall.

    On a larger one conjugate gradients crawl once the ridge is small, but few rows are active then.
    """

    def solve(self, active: Array, ridge: float, descent: Array) -> Array:
        (height, width), count = self.rows.shape, np.count_nonzero(active)
        if not count:
            return descent / ridge
        is_large = height * width > _DIRECT_CELLS and width > _NARROW
        if is_large and (ridge > _SMALL_RIDGE or count > _FEW_ROWS):
            return super().solve(active, ridge, descent)
        part = self.rows[active]
        if width <= max(count, _NARROW):
            return ridge_solve(part.hessian(), ridge, descent)
        shares = ridge_solve(part.gram(), ridge, part @ descent)  # Woodbury's identity
        return np.asarray((descent - shares @ part) / ridge)


def widest_machine(rows: ScaledClasses) -> Machine | None:
    """For data that some machine fits. None where it is too fine for floats."""
    points, count = rows.points.copy(), rows.class_count
    factors, _ = to_own_units(points, rows.data.column_ranges(), BIAS_COLUMN)
    picked, rivals = (rows.y[:, None] != np.arange(count)).nonzero()
    matrix = _KeslerMatrix(points, picked, rows.y[picked], rivals, count)
    if matrix.shape[0] * matrix.shape[1] <= _LISTED_CELLS:
        rounds = hard_margin_iterates(matrix.listed(), count)
    else:
        rounds = hard_margin_iterates(matrix, count, _KeslerSystem(matrix))
    with np.errstate(all="ignore"):
        for weights, leads, multipliers in rounds:
            if leads.min() > 1 - _ERROR and leads[multipliers > 0].max(initial=0) < 1 + _ERROR:
                on_points = weights.reshape(-1, count) * np.append(factors, BIAS_COLUMN)[:, None]
                return rounded_machine(rows, on_points, kept=1 - _ERROR)
    return None
