"""Non-negative least squares, for the point of the signed rows' convex hull nearest to zero.

If that point is zero, the rows that make it up balance. If not, it scores every row above zero.
This is Lawson and Hanson's least distance programming, with row generation around it.
"""

from collections.abc import Callable
from typing import TypeVar

import numpy as np
import scipy

from linsep.model.arrays import Array
from linsep.runtime.limits import MAX_CELLS
from linsep.runtime.progress import report
from linsep.runtime.workers import killable
from linsep.solve.data.caratheodory import able_to_balance, caratheodory_reduction
from linsep.solve.data.matrix import Floats, Proposal, dense, used_columns

Done = TypeVar("Done")

_ROUNDS = 50  # of adding rows
_ZERO = 1e-11  # a distance or a relative pivot this small counts as zero
_BRIEF = 3 * 10**8  # cells times pivots: under half a second


def nearest_to_zero(rows: Floats, first: Array) -> Proposal:
    """Start from the rows `first`, and add those that the nearest point so far gets wrong."""
    chosen = first
    for _ in range(_ROUNDS):
        report(f"looking for a core among {len(chosen):,} rows")
        able = chosen[able_to_balance(rows[chosen])]
        if len(able) and (multipliers := _on_used_columns(_balance, rows[able])[0]) is not None:
            return Proposal.balancing("nnls", able, multipliers)
        point, used = _on_used_columns(_widest, rows[chosen])
        if point is None:
            break
        weights = np.zeros(rows.shape[1])
        weights[used] = point
        margins = rows @ weights
        if margins.min() > 0.1:
            return Proposal("nnls", weights)
        margins[chosen] = np.inf
        new = (margins < 0.9).nonzero()[0]
        if not len(new):
            break
        chosen = np.concatenate([chosen, new[np.argsort(margins[new])[: len(first) + 100]]])
    return Proposal("nnls")


def _on_used_columns(work: Callable[[Array], Done], rows: Floats) -> tuple[Done | None, Array]:
    used = used_columns(rows)
    if len(used) * rows.shape[0] > MAX_CELLS:
        return None, used
    part = dense(rows[:, used])
    return work(part) if part.size * min(part.shape) < _BRIEF else killable(work, part), used


def _whitened(rows: Array) -> Array:
    """An orthonormal basis of the columns, whose rows balance if and only if these do.

    There the method takes a tenth of the pivots, and dependent columns no longer make it cycle.
    """
    basis, triangle, _ = scipy.linalg.qr(rows, mode="economic", pivoting=True)
    sizes = np.abs(triangle.diagonal())
    return np.asarray(basis[:, sizes > _ZERO * sizes[0]])


def _balance(rows: Array) -> Array | None:
    """Multipliers, positive on just the rows of a core, if the rows hold one."""
    basis = _whitened(rows)
    basis /= np.linalg.norm(basis, axis=1, keepdims=True)
    found = nearest_point(basis)
    return caratheodory_reduction(basis, found[0]) if found and found[1] < _ZERO else None


def _widest(rows: Array) -> Array | None:
    """Weights that score every row 1 or more, with the least sum of squared scores."""
    basis = _whitened(rows)
    if not (found := nearest_point(basis)):
        return None
    # Summing these rows would give the direction too, but cancellation would eat a thin margin.
    support = basis[found[0] > 0]
    scores = basis @ scipy.linalg.lstsq(support, np.ones(len(support)), lapack_driver="gelsy")[0]
    return np.asarray(scipy.linalg.lstsq(rows, scores, cond=_ZERO / 10, lapack_driver="gelsy")[0])


def nearest_point(rows: Array) -> tuple[Array, float] | None:
    """The nearest point's multipliers, up to a factor, and a number that is zero if it is."""
    target = np.zeros(rows.shape[1] + 1)
    target[-1] = 1
    matrix = np.vstack([rows.T, np.ones(len(rows))])
    try:
        found = scipy.optimize.nnls(matrix, target, maxiter=10 * len(rows))
    except RuntimeError:  # it ran out of pivots
        return None
    return found[0], found[1]
