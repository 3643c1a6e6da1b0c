"""Newton's method on the squared hinge loss, ½ Σ max(0, 1 − a·w)² + ½ ridge·|w|².

This is the primal problem of an L2-loss support vector machine. It is used in two ways:

- `squared_hinge` shrinks the ridge at every step. The minimum then comes to separate the signed
  rows a if anything does. Otherwise the residuals 1 − a·w that stay positive tend to multipliers
  under which the rows balance, because the gradient ridge·w − Σ residual·a is zero there. Where
  rows are many and wide, its first step is fitted to a sample of them.
- `hard_margin_iterates` finds the shortest weights that score every row 1 or more, by the augmented
  Lagrangian method. Each round raises each row's target by its multiplier, and the residuals give
  the next multipliers. They converge without the ridge having to vanish.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.linalg import norm

from linsep.model.arrays import Array
from linsep.runtime.limits import tick
from linsep.runtime.progress import Stage, report
from linsep.solve.data.matrix import Floats, dense, row_blocks, size_text

_STEPS, _MOST_STEPS = 30, 120  # past the first it goes on only while the loss keeps falling
_NEARLY_SEPARATED = 20  # a loss that only a few wrong rows give
_LEAST_RIDGE = 1e-9  # keeps the Hessian invertible
_GOOD_MARGIN = 0.3  # of the 1 that the loss asks for
_POLISHING_STEPS = 2  # after the rows are first separated, for a wider margin
_COSTLY_WIDTH = 128  # from so many columns on, the Hessian of all rows costs several steps
_SAMPLED_ROWS = 3  # for each column; least squares on fewer would mostly fit their noise

# With rows of about the length 1, a bias whose column is this large is hardly penalised.
BIAS_COLUMN = 4.0
_ROUNDS, _STEPS_IN_A_ROUND = 70, 100  # limits for data on which the method does not converge
_LEAST_PENALTY = 1e-4  # of the squared margin; a smaller ridge costs the multipliers their digits

# The largest systems that are solved directly. Either takes about a second.
_DIRECT_DENSE, _DIRECT_SPARSE = 4200, 1500
_SMALL_PRODUCTS = 600_000  # of a Hessian that takes some 15 µs
_CG_STEPS = 200  # an inexact Newton step is good enough
_CG_ACCURACY, _CG_FIRST_ACCURACY = 0.02, 0.1  # a step on all rows only finds the active ones
_WIDE_BLOCK = 256  # rows between two checks of the time limit


class HingeFit(NamedTuple):
    weights: Array
    margins: Array  # a·w for each row


def squared_hinge(rows: Floats, system: NewtonSystem | None = None) -> HingeFit:
    """Weights that separate the rows if the method finds any, and else its last iterate."""
    with Stage("newton", size_text(rows)) as stage:
        fit, steps = _minimise(rows, system or newton_system(rows))
        stage.outcome = f"{steps} steps, {np.count_nonzero(fit.margins <= 0):,} rows still wrong"
    return fit


def _minimise(rows: Floats, system: NewtonSystem) -> tuple[HingeFit, int]:
    height, width = rows.shape
    fit = HingeFit(np.zeros(width), np.zeros(height))
    best, separated, residuals, length = None, 0, 1.0 * _first_active(rows), 1.0
    ridge, losses = min(height / 1000, 10.0), [float(height)]
    for step in range(1, _MOST_STEPS + 1):
        tick()
        # After a short step, rows that are about to become active count as active already.
        active = fit.margins < (1.02 if length < 0.2 else 1) if step > 1 else residuals > 0
        move = system.solve(active, ridge, residuals @ rows - ridge * fit.weights)
        change = rows.dot(move)
        length = _line_search(fit, move, change, ridge)
        fit = HingeFit(fit.weights + length * move, fit.margins + length * change)
        least = fit.margins[fit.margins.argmin()]  # in a third of the time of min()
        if least > 0 and (best is None or least > best.margins.min()):
            best = fit
        separated += best is not None
        if least > _GOOD_MARGIN or separated > _POLISHING_STEPS:
            break
        if not isinstance(system, _SmallSystem):  # whose steps are too brief to tell of
            report(f"Newton step {step}: {np.count_nonzero(fit.margins <= 0):,} rows are wrong")
        residuals = np.maximum(1 - fit.margins, 0)
        losses.append(loss := float(residuals.dot(residuals)))
        settled = abs(losses[-2] - loss) < 1e-4 * loss and ridge < 1e-2 and length > 0.5
        stalled = step >= _STEPS and loss > max(0.97 * losses[-6], _NEARLY_SEPARATED)
        if settled or stalled:
            break
        # A short step means that the active set is still changing. A smaller ridge would stall.
        ridge = max(ridge / (8 if length > 0.9 else 3 if length > 0.5 else 1.2), _LEAST_RIDGE)
    return best or fit, step


def _first_active(rows: Floats) -> Array:
    """The rows of the first step. Of many, a random sample gives nearly as good a direction."""
    height, width = rows.shape
    sampled = _SAMPLED_ROWS * width
    if width < _COSTLY_WIDTH or height < 2 * sampled or not isinstance(rows, np.ndarray):
        return np.ones(height, dtype=bool)
    return np.asarray(np.random.default_rng(0).random(height) < sampled / height)


def _line_search(fit: HingeFit, move: Array, change: Array, ridge: float) -> float:
    """Where the loss is least along the move. Its slope is piecewise linear, so Newton is exact."""
    gaps, length = 1 - fit.margins, 1.0
    ridge_slope, ridge_curvature = ridge * fit.weights.dot(move), ridge * move.dot(move)
    for _ in range(12):
        active = change * (gaps > length * change)
        curvature = ridge_curvature + active.dot(active)
        if not curvature > 0:
            return 0.0
        before, length = length, float((active.dot(gaps) - ridge_slope) / curvature)
        if abs(length - before) < 0.01 * length:
            break
    return length


class Iterate(NamedTuple):
    weights: Array
    margins: Array  # a·w for each row
    multipliers: Array  # the weights are about the rows times these, added up


def hard_margin_iterates(
    rows: Floats, biases: int = 1, system: NewtonSystem | None = None
) -> Iterator[Iterate]:
    """Better and better weights, for as long as the caller asks. The rows must be separable.

    The last columns are `biases`, which do not count in the length: each round only holds them
    near their last values.
    """
    height, width = rows.shape
    system = system or newton_system(rows)
    weights, margins, shifts = np.zeros(width), np.zeros(height), np.zeros(height)
    ridge, anchor = height / 1000, np.zeros(width)
    for _ in range(_ROUNDS):
        for _ in range(_STEPS_IN_A_ROUND):
            tick()
            gaps, offset = 1 + shifts - margins, weights - anchor
            active = gaps > 0
            move = system.solve(active, ridge, _combination(rows, gaps, active) - ridge * offset)
            change = rows @ move
            length = _breakpoint_search(
                gaps, change, ridge * (offset @ move), ridge * (move @ move)
            )
            weights, margins = weights + length * move, margins + length * change
            # The round is over when the rows that a whole step takes in or out hardly matter.
            aimed, residuals = gaps - change, np.maximum(gaps - length * change, 0)
            if norm(aimed[(aimed > 0) != active]) <= 0.1 * norm(residuals - shifts):
                break
        else:
            return
        size = weights[:-biases] @ weights[:-biases]
        if not 0 < size < np.inf:
            return
        multipliers = residuals / ridge
        yield Iterate(weights, margins, multipliers)
        ridge = max(ridge / 4, _LEAST_PENALTY / size)
        shifts, anchor[-biases:] = ridge * multipliers, weights[-biases:]


def _combination(rows: Floats, factors: Array, chosen: Array) -> Array:
    """The chosen rows times their factors, added up. Copying them pays only if they are few."""
    few = 4 * np.count_nonzero(chosen) < len(chosen)
    return np.asarray(factors[chosen] @ rows[chosen] if few else (factors * chosen) @ rows)


def _breakpoint_search(gaps: Array, change: Array, slope: float, curvature: float) -> float:
    """Where the loss is least along the move, up to 1. `slope` and `curvature` are the ridge's.

    The slope of the loss is linear between the lengths at which a row comes in or goes out. With a
    small ridge those breakpoints are too sharp for Newton's method, so they are taken in order.
    Sorting them would cost `squared_hinge` a tenth more time, so that keeps `_line_search`.
    """
    active = gaps > 0
    bending = ((gaps > change) != active).nonzero()[0]
    bending = bending[np.argsort(gaps[bending] / change[bending])]
    entering = np.where(active[bending], -1, 1) * change[bending]
    moving = change[active]
    slopes = np.concatenate([[slope - moving @ gaps[active]], -entering * gaps[bending]]).cumsum()
    rises = np.concatenate([[moving @ moving], entering * change[bending]]).cumsum()
    rises = curvature + np.maximum(rises, 0)
    ends = np.concatenate([gaps[bending] / change[bending], [1]])
    rising = (slopes + rises * ends > 0).nonzero()[0]
    if not len(rising):
        return 1.0
    return max(0.0, float(-slopes[rising[0]] / rises[rising[0]]))


class NewtonSystem:
    """Solves (AᵀA + ridge)·move = descent by conjugate gradients.

    A holds the active rows, so that matrix is the Hessian. `descent` is minus the gradient.
    """

    def __init__(self, rows: Floats) -> None:
        self.rows = rows

    def solve(self, active: Array, ridge: float, descent: Array) -> Array:
        from scipy.sparse.linalg import LinearOperator, cg

        is_first = active.all()
        rows = self.rows if is_first else self.rows[active]
        columns = rows.T

        def product(vector: Array) -> Array:
            tick()
            return np.asarray(columns @ (rows @ vector) + ridge * vector)

        hessian = LinearOperator((len(descent), len(descent)), product, dtype=np.float64)
        accuracy = _CG_FIRST_ACCURACY if is_first else _CG_ACCURACY
        return np.asarray(cg(hessian, descent, rtol=accuracy, maxiter=_CG_STEPS)[0])


class _TallSystem(NewtonSystem):
    """Keeps AᵀA, and updates it by the rows that enter and leave."""

    def __init__(self, rows: Floats) -> None:
        super().__init__(rows)
        self._gram = np.zeros((rows.shape[1], rows.shape[1]))
        self._active = np.zeros(rows.shape[0], dtype=bool)

    def solve(self, active: Array, ridge: float, descent: Array) -> Array:
        if np.count_nonzero(active != self._active) >= np.count_nonzero(active):
            self._gram[:], self._active[:] = 0, False
        entering, leaving = active > self._active, active < self._active
        for update, changed in ((np.add, entering), (np.subtract, leaving)):
            for part in row_blocks(self.rows, changed.nonzero()[0]):
                tick()
                block = self.rows[part]
                update(self._gram, dense(block.T @ block), out=self._gram)
        self._active = active
        return ridge_solve(self._gram.copy(), ridge, descent)


class _SmallSystem(NewtonSystem):
    """Works AᵀA out afresh, which on few rows takes less than finding what changed."""

    def solve(self, active: Array, ridge: float, descent: Array) -> Array:
        block = self.rows.compress(active, axis=0)
        return ridge_solve(block.T.dot(block), ridge, descent)


class _WideSystem(NewtonSystem):
    """Keeps AAᵀ, which is the smaller where columns outnumber rows (Woodbury's identity).

    Unlike conjugate gradients it needs no SciPy, which takes longer to load than most such solves.
    """

    def __init__(self, rows: Floats) -> None:
        super().__init__(rows)
        self._gram = np.empty((rows.shape[0], rows.shape[0]))
        for start in range(0, rows.shape[0], _WIDE_BLOCK):
            tick()
            part = slice(start, start + _WIDE_BLOCK)
            self._gram[part, start:] = dense(rows[part] @ rows[start:].T)
            self._gram[start:, part] = self._gram[part, start:].T

    def solve(self, active: Array, ridge: float, descent: Array) -> Array:
        shares = np.zeros(len(active))
        gram = self._gram[np.ix_(active, active)]
        shares[active] = ridge_solve(gram, ridge, (self.rows @ descent)[active])
        return np.asarray((descent - shares @ self.rows) / ridge)


def ridge_solve(gram: Array, ridge: float, right: Array) -> Array:
    gram.flat[:: len(gram) + 1] += ridge
    try:
        return np.linalg.solve(gram, right)
    except np.linalg.LinAlgError:
        return np.zeros(len(right))


def newton_system(rows: Floats) -> NewtonSystem:
    height, width = rows.shape
    if min(height, width) > (_DIRECT_DENSE if isinstance(rows, np.ndarray) else _DIRECT_SPARSE):
        return NewtonSystem(rows)
    if width > height:
        return _WideSystem(rows)
    is_small = isinstance(rows, np.ndarray) and height * width * width <= _SMALL_PRODUCTS
    return _SmallSystem(rows) if is_small else _TallSystem(rows)
