"""Choosing the floating-point method that proposes weights or a core.

`propose` picks one by the shape of the data: a linear program for few columns, and else Newton's
method, whose residuals pick the rows among which Carathéodory reduction, the linear program,
non-negative least squares or a crossover finds a core. The other functions transform the data
first, for outliers (robust scaling) or for a tolerance (a truncated SVD, and Soyster's robust
linear program).

On very wide data with a tolerance, `propose_wide` makes a core from the residuals by alternating
projections: onto the multipliers that balance, and onto those that are not negative.
"""

from collections.abc import Callable

import numpy as np

from linsep.model.arrays import Array
from linsep.runtime.progress import report
from linsep.solve.certificates import logged
from linsep.solve.data.caratheodory import core_in_general_position, crossover
from linsep.solve.data.matrix import (
    Floats,
    Proposal,
    ScaledRows,
    row_blocks,
    singular_directions,
    size_text,
)
from linsep.solve.data.newton import newton_system, squared_hinge
from linsep.solve.data.rounding import DOUBLE

# Up to so many columns a linear program is quick, and its vertex rounds to the smallest weights.
_NARROW = 17
# Up to so many it still finds a core sooner than SciPy loads.
_MODEST = 81
# From so many on, a crossover finds one sooner than least squares does.
_BROAD = 300
# With more rows than this for each column, a pivot for each costs more than the other methods do.
_FEW_ROWS = 2.7
_SPARSE_SHARE = 0.03  # of non-zero entries, below which broad data is made sparse
_CROWDED = 1e-15  # a smaller spread is rounding noise
_PROJECTIONS = 12  # each drops the rows that the last one left negative; three or four are usual
_RIDGE = 1e-6  # makes dependent columns harmless
_LP_ACCURACY = 1e-9  # HiGHS does not see smaller radii


def propose(rows: Floats) -> Proposal:
    """Weights w with rows·w > 0, or rows that balance with positive multipliers.

    The entries should be of about the size 1, with the bias in the last column.

    >>> propose(np.array([[1.0, 1], [-0.5, -1], [0, 1]])).rows.tolist()
    [0, 2, 1]
    """
    width = rows.shape[1]
    if isinstance(rows, np.ndarray) and width >= _BROAD and _is_mostly_zero(rows):
        from scipy import sparse

        rows = sparse.csr_array(rows)
    is_dense = isinstance(rows, np.ndarray)
    if is_dense and width <= _NARROW:
        first = _first_rows(rows)
    else:
        fit = squared_hinge(rows)
        if fit.margins.min() > 0:
            return Proposal("newton", fit.weights)
        residuals = 1 - fit.margins  # under which the rows nearly balance
        if width >= _BROAD:
            drawn = _drawn(residuals, 8 * width)
            proposal = logged_proposal(
                "crossover", rows, lambda: crossover(rows, drawn, residuals[drawn])
            )
            if proposal.rows is not None:
                return proposal
        elif is_dense and np.count_nonzero(residuals > 0) <= _FEW_ROWS * width:
            proposal = logged_proposal(
                "reduction", rows, lambda: core_in_general_position(rows, residuals)
            )
            if proposal.rows is not None:
                return proposal
        first = _drawn(residuals, 5 * width // 2)
    if is_dense and width <= _MODEST:
        return logged_proposal("highs", rows, lambda: _by_linear_program(rows, first))
    from linsep.solve.data.nearest import nearest_to_zero

    return logged_proposal("nnls", rows, lambda: nearest_to_zero(rows, first))


def logged_proposal(name: str, rows: Floats, method: Callable[[], Proposal]) -> Proposal:
    return logged(name, size_text(rows), method, str)


def _by_linear_program(rows: Array, first: Array, least_weight: float = -1) -> Proposal:
    from linsep.solve.backends.highs import widest_margin

    found, chosen = widest_margin(rows, first, least_weight)
    if found is None:
        return Proposal("highs")
    if len(found.multipliers):
        return Proposal.balancing("highs", chosen, found.multipliers)
    return Proposal("highs", found.point * rows.any(axis=0))  # no weight on a constant column


def _is_mostly_zero(rows: Array) -> bool:
    """As one-hot columns are. Some rows from all over the table are enough to tell."""
    some = rows[:: len(rows) // 64 + 1]
    return bool(np.count_nonzero(some) < _SPARSE_SHARE * some.size)


def _first_rows(rows: Array) -> Array:
    """Some rows of each class, from which a linear program starts."""
    sides = (rows[:, -1] < 0).nonzero()[0], (rows[:, -1] >= 0).nonzero()[0]
    return np.concatenate([side[: 2 * rows.shape[1] + 18] for side in sides])


def _drawn(residuals: Array, count: int) -> Array:
    """Rows drawn in proportion to their residuals. All of them balance, so a sample nearly does."""
    rows = (residuals > 1e-4).nonzero()[0]
    waits = np.random.default_rng(0).exponential(size=len(rows)) / residuals[rows]
    return rows[np.argsort(waits)[:count]]


def propose_past_outliers(rows: Floats) -> Proposal:
    """`propose`, with each column scaled by its median absolute deviation, and rows normalised.

    Scaled to its extremes, a column with outliers has most of its values crowded together.
    """
    if not isinstance(rows, np.ndarray):
        return Proposal("newton")
    signs = rows[:, -1:]
    points = rows * signs
    centres = np.append(np.median(points[:, :-1], axis=0), 0)
    points -= centres
    spreads = np.median(np.abs(points), axis=0)
    spreads[spreads < _CROWDED] = 1
    points *= signs / spreads
    proposal = propose(points / np.linalg.norm(points, axis=1, keepdims=True))
    if proposal.weights is None:
        return proposal
    weights = proposal.weights / spreads
    weights[-1] -= weights @ centres
    return proposal._replace(weights=weights)


def propose_without_noise(data: ScaledRows) -> Proposal:
    """Propose on a truncated SVD, which leaves out the directions that vary within the radii alone.

    Its cores are as short as the data's true rank allows.
    """
    computed, height = data.caps > 0, len(data.y)
    if not isinstance(data.rows, np.ndarray):
        return Proposal("svd")
    blocks = row_blocks(data.rows, np.arange(height))
    radii = np.sqrt(sum(np.square(data.radii(part)).sum(axis=0) for part in blocks) / height)
    radii = np.maximum(radii[computed], 4 * DOUBLE)
    exact, varying = data.rows[:, ~computed], data.rows[:, computed]
    explained = np.linalg.lstsq(exact, varying)[0]
    residuals = (varying - exact @ explained) / radii
    sizes, vectors = singular_directions(residuals)
    # Independent errors of the size 1 have no singular value above this.
    signal = sizes > np.sqrt(height) + np.sqrt(len(radii))
    if signal.sum() == len(radii):
        return Proposal("svd")
    basis = vectors[signal].T * (np.sqrt(height) / 4 / sizes[signal])
    proposal = propose(np.hstack([residuals @ basis, exact]))
    if proposal.weights is None:
        return proposal
    weights = np.empty(len(computed))
    weights[computed] = basis @ proposal.weights[: signal.sum()] / radii
    weights[~computed] = proposal.weights[signal.sum() :] - explained @ weights[computed]
    return proposal._replace(weights=weights)


def propose_on_boxes(data: ScaledRows, share: float) -> Proposal:
    """The robust linear program, with this share of each radius (Soyster's method).

    A share below 1 leaves a core room to be rounded, and one above 1 does so for weights.
    """
    if not isinstance(data.rows, np.ndarray) or data.caps.max() < _LP_ACCURACY:
        return Proposal("highs")
    radii, signs = share * data.radii(np.arange(len(data.y)))[:, :-1], data.rows[:, -1:]
    # Each weight is u − v with u, v ≥ 0, so that its size is u + v.
    rows = np.hstack([data.rows[:, :-1] - radii, -data.rows[:, :-1] - radii, signs])
    proposal = _by_linear_program(rows, _first_rows(data.rows), least_weight=0)
    if proposal.weights is None:
        return proposal
    up, down = np.split(proposal.weights[:-1], 2)
    return proposal._replace(weights=np.append(up - down, proposal.weights[-1]))


def propose_wide(data: ScaledRows) -> Proposal:
    """Weights by Newton's method, or else its residuals, projected until they balance the rows.

    That takes a few more solves. An exact core of as many columns would take minutes.
    """
    rows, system = data.rows, newton_system(data.rows)
    fit = squared_hinge(rows, system)
    if fit.margins.min() > 0:
        return Proposal("newton", fit.weights)
    multipliers = np.maximum(1 - fit.margins, 0)
    typical = data.radii(np.argsort(fit.margins)[:256]).mean(axis=0)
    goal = np.maximum(typical, np.median(typical)) / 16
    for _ in range(_PROJECTIONS):
        imbalance, active = multipliers @ rows, multipliers > 0
        if (np.abs(imbalance) <= goal * multipliers.sum()).all():
            break
        report(f"balancing {np.count_nonzero(active):,} rows")
        move = system.solve(active, _RIDGE, imbalance)
        multipliers = np.maximum(multipliers - rows @ move, 0) * active
    return Proposal.balancing("newton", np.arange(len(multipliers)), multipliers)
