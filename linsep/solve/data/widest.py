"""The shortest weights that score every signed row 1 or more, in floating point.

This is the method of multipliers. Each round minimises a squared hinge loss by Newton's method,
with each row's target raised by its multiplier, and the residuals give the next multipliers. They
converge to those of the hard constraints, without the ridge having to vanish.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.linalg import norm

from linsep.model.arrays import Array
from linsep.runtime.limits import tick
from linsep.solve.data.matrix import Floats
from linsep.solve.data.newton import System, newton_system

# With rows of about the length 1, a bias whose column is this large is all but free.
BIAS_COLUMN = 4.0
_ROUNDS = 70
_NEWTON_STEPS = 100  # in one round
_SETTLED = 0.1
_SHRINK = 4
_LEAST_RIDGE = 1e-4  # of the squared margin; below it the multipliers lose their digits


class Round(NamedTuple):
    weights: Array
    margins: Array  # a·w for each row
    multipliers: Array  # the weights are about the rows times these, added up


def towards_widest(rows: Floats, biases: int = 1, system: System | None = None) -> Iterator[Round]:
    """Better and better weights, for as long as the caller asks. The rows must be separable.

    The last columns are `biases`, which do not count in the length: each round only holds them
    near their last values.
    """
    height, width = rows.shape
    system = system or newton_system(rows)
    weights, margins, raised = np.zeros(width), np.zeros(height), np.zeros(height)
    ridge, anchor = height / 1000, np.zeros(width)
    for _ in range(_ROUNDS):
        for _ in range(_NEWTON_STEPS):
            tick()
            gaps, held = 1 + raised - margins, weights - anchor
            active = gaps > 0
            move = system.solve(active, ridge, _added(rows, gaps, active) - ridge * held)
            change = rows @ move
            length = _step_length(gaps, change, ridge * (held @ move), ridge * (move @ move))
            weights, margins = weights + length * move, margins + length * change
            # The round is over when the rows that a whole step takes in or out hardly matter.
            aimed, residuals = gaps - change, np.maximum(gaps - length * change, 0)
            if norm(aimed[(aimed > 0) != active]) <= _SETTLED * norm(residuals - raised):
                break
        else:
            return
        size = weights[:-biases] @ weights[:-biases]
        if not 0 < size < np.inf:
            return
        multipliers = residuals / ridge
        yield Round(weights, margins, multipliers)
        ridge = max(ridge / _SHRINK, _LEAST_RIDGE / size)
        raised, anchor[-biases:] = ridge * multipliers, weights[-biases:]


def _added(rows: Floats, factors: Array, chosen: Array) -> Array:
    """The chosen rows times their factors, added up. Copying them pays only if they are few."""
    few = 4 * np.count_nonzero(chosen) < len(chosen)
    return np.asarray(factors[chosen] @ rows[chosen] if few else (factors * chosen) @ rows)


def _step_length(gaps: Array, change: Array, slope: float, curvature: float) -> float:
    """Where the loss is least along the move, up to 1. `slope` and `curvature` are the ridge's.

    The slope of the loss is linear between the lengths at which a row comes in or goes out. With a
    small ridge those bends are too sharp for Newton's method, so they are taken in order.
    """
    active = gaps > 0
    bending = ((gaps > change) != active).nonzero()[0]
    bending = bending[np.argsort(gaps[bending] / change[bending])]
    entering = np.where(active[bending], -1, 1) * change[bending]
    slopes = np.cumsum(np.r_[slope - change[active] @ gaps[active], -entering * gaps[bending]])
    rises = np.cumsum(np.r_[change[active] @ change[active], entering * change[bending]])
    rises = curvature + np.maximum(rises, 0)
    ends = np.r_[gaps[bending] / change[bending], 1]
    rising = (slopes + rises * ends > 0).nonzero()[0]
    if not len(rising):
        return 1.0
    return max(0.0, float(-slopes[rising[0]] / rises[rising[0]]))
