"""Cores that balance within the data's tolerance (the test of Oettli and Prager).

Their multipliers need not solve any system exactly, so floating point finds them and rounding makes
them integers. Only the count of rows and the exact columns must balance exactly: a few multipliers
are solved for to make it so.
"""

from collections.abc import Iterator

import numpy as np
import scipy

from linsep.model.arrays import Array
from linsep.model.numbers import whole_numbers
from linsep.runtime.limits import tick
from linsep.solve.backends.flint import null_vector
from linsep.solve.data.matrix import ScaledRows, dense, row_blocks, used_columns
from linsep.solve.data.nearest import nearest_point
from linsep.solve.data.points import NearBalance
from linsep.solve.data.rounding import DOUBLE

_DEPENDENT = 1e-11  # a pivot so much smaller than the first counts as zero
_LEAST_SQUARES_CELLS = 1 << 21  # non-negative least squares then takes about a second
_QUICKLY_CHECKED = 1 << 17  # cells of a core


def near_balance(data: ScaledRows, rows: Array, multipliers: Array | None) -> NearBalance | None:
    """Integer multipliers under which some of these rows balance within their radii, if any."""
    found = None if multipliers is None else _in_integers(data, rows, multipliers)
    if found is None and (multipliers := _least_squares(data, rows)) is not None:
        found = _in_integers(data, rows, multipliers)
    return found


def _least_squares(data: ScaledRows, rows: Array) -> Array | None:
    """The multipliers of least imbalance, where each column's is measured in its radii."""
    columns = used_columns(data.rows[rows])
    if len(rows) * len(columns) > _LEAST_SQUARES_CELLS:
        return None
    radii = data.radii(rows).mean(axis=0)[columns]
    finest = max(radii[radii > 0].min(initial=1) / 1000, 100 * DOUBLE)
    found = nearest_point(dense(data.rows[rows][:, columns]) * finest / np.maximum(radii, finest))
    return found and found[0]


def _in_integers(data: ScaledRows, rows: Array, multipliers: Array) -> NearBalance | None:
    kept = multipliers > 16 * DOUBLE * multipliers.max()
    if not kept.any():
        return None
    rows, multipliers = rows[kept], multipliers[kept] / multipliers.max()
    allowed, computed = np.zeros(data.rows.shape[1]), data.caps > 0
    for part in row_blocks(data.rows, np.arange(len(rows))):
        tick()
        allowed += multipliers[part] @ data.radii(rows[part])
    allowed = allowed[computed] / multipliers.sum()

    def imbalance(among: Array, weights: Array) -> Array:
        spread = np.zeros(len(data.y))
        spread[among] = weights / weights.sum()
        return np.asarray(np.abs(spread @ data.rows)[computed])

    # The checker stops adding up radii once they suffice, so a large core gets digits to spare.
    large = len(rows) * len(allowed) > _QUICKLY_CHECKED
    for whole in [np.rint(multipliers * 1e16)] if large else _roundings(multipliers):
        tick()
        if (imbalance(rows, whole) > allowed + 8 * DOUBLE).any():
            continue
        if (balance := _on_exact_columns(data, rows[whole > 0], whole[whole > 0])) is None:
            continue
        total, error = sum(balance.values()), (len(rows) + 8) * DOUBLE
        shares = np.array([m / total for m in balance.values()])
        if large and (imbalance(np.array(list(balance)), shares) + error < allowed / 2).all():
            return balance
        signed = [m if data.y[k] else -m for k, m in balance.items()]
        if data.exactly.balances(list(balance), signed):
            return balance
    return None


def _roundings(multipliers: Array) -> Iterator[Array]:
    """Whole numbers in about these proportions, the shortest first. The largest given is 1."""
    if multipliers.min() > 1e-3:
        yield from (np.rint(multipliers * (size / multipliers.min())) for size in range(1, 13))
    yield from (np.rint(multipliers * 10.0**digits) for digits in (3, 6, 9, 12, 16))


def _on_exact_columns(data: ScaledRows, rows: Array, whole: Array) -> NearBalance | None:
    """Solve for the heaviest independent rows, so that the count and the exact columns balance."""
    exact = (data.caps == 0).nonzero()[0]
    weighted = dense(data.rows[:, exact][rows]).T * whole
    triangle, order = scipy.linalg.qr(weighted, mode="r", pivoting=True)
    pivots = np.abs(triangle.diagonal())
    basis, rest = np.split(order, [np.count_nonzero(pivots > _DEPENDENT * pivots[0])])
    _, values = data.integers(rows, data.used[exact[:-1]])
    equations = np.vstack([np.ones(len(rows), dtype=np.int64), values]).astype(object)
    equations *= 2 * data.y[rows] - 1
    given = np.array(list(map(int, whole[rest].tolist())), dtype=object)
    vector = null_vector(
        np.column_stack([equations[:, basis], equations[:, rest] @ given]).tolist()
    )
    if vector is None or min(vector) < 0 or not len(rest):
        return None
    multipliers = whole_numbers([*vector[:-1], *(given * vector[-1])])
    pairs = zip(rows[order].tolist(), multipliers, strict=True)
    return NearBalance({k: m for k, m in pairs if m})
