"""The widest-margin program in many boxes at once, by ADMM (Douglas–Rachford splitting).

A step clips the rows' scores and the unknowns to their limits, and then projects them back onto
the subspace in which the scores are those of the unknowns. Only the limits depend on the box, so
one matrix product projects for all boxes. What clipping adds to a score is its row's multiplier.

The method is quick but rough. Its multipliers bound the margin from above and its point from below,
and a box is settled once they show the margin's sign. Nothing here is trusted.
"""

from math import inf
from typing import NamedTuple

import numpy as np

from linsep.model.arrays import Array
from linsep.runtime.limits import tick

# These three gave the fewest steps on random rows. The last two may be off by half at little cost.
_OVER_RELAXATION = 1.6
_ROW_LENGTH = 1.6  # where each unknown's range is 2 long
_GAIN = 3.0  # the margin's coefficient in the objective, for each unknown
_SPARSE_GAIN = 0.75  # where a budget keeps most unknowns at a limit
_WIDEST_SPREAD = 12  # of the unknowns' effects on the scores; past it the bounds are too rough
_LARGEST_RADIUS = 14  # of a range; in a wider one, a step of 1 is lost in the errors
_MOST_UNSETTLED = 0.2  # of the boxes; more would cost more in needless splits than ADMM saves
_STEPS = 40  # of a round, which ends with a look at the bounds
_ROUNDS = 5  # after which the simplex is cheaper
_TRUST = 3.0  # the upper bound is about this many times nearer to the margin than the lower
_NOISE = 1e-9  # of the rows, whose entries are 1 at most
_TINY = 1e-30  # keeps a divisor from 0


class Estimates(NamedTuple):
    """Each has a line for each box."""

    margins: Array  # upper bounds
    points: Array
    multipliers: Array
    settled: Array
    iterates: Array  # the warm starts for boxes inside these


class MarginBatch:
    """The greatest m with a·v ≥ t + m for each soft row, and a·v ≥ t for each firm one.

    Every unknown but the `bias` stays within its lower and upper `limits`, which are finite.
    """

    def __init__(
        self, rows: Array, least: Array, soft: Array, limits: Array, bias: int, *, sparse: bool
    ) -> None:
        self._rows, self._least, self._soft, self._bias = rows, least, soft, bias
        self._solved, self._unsettled = 100, 0  # so that a few early failures decide nothing
        (lows, highs), on_bias = limits, rows[:, bias]
        # A free bias takes up what the rows have in common, so the scaling does not count that.
        common = on_bias @ rows / (on_bias @ on_bias + _TINY) * (lows[bias] < highs[bias])
        centred = rows - np.outer(on_bias, common)

        radii = np.maximum(highs - lows, 1) / 2
        radii[bias] = 0
        effects = np.linalg.norm(centred[soft], axis=0) * radii + _NOISE
        is_even = effects.max() <= _WIDEST_SPREAD * np.quantile(effects, 0.25)
        # Under a budget, the largest unknown is seldom over ten times the mean.
        reach = radii.max() * (min(1, 10 / len(radii)) if sparse else 1)
        self._is_suited = bool(is_even and reach <= _LARGEST_RADIUS)
        radii *= np.sqrt(effects.mean() / np.maximum(effects, effects.mean() / _WIDEST_SPREAD))
        lengths = np.linalg.norm(centred * radii, axis=1)
        typical = lengths[soft].mean() + _NOISE
        radii[bias] = typical / np.sqrt(len(radii) * np.mean(on_bias**2) + _NOISE)
        self._radii, self._row_scales = radii, _ROW_LENGTH / np.maximum(lengths, typical / 10)
        self._firmness = self._row_scales * typical / _ROW_LENGTH

        scores = np.c_[rows, -1.0 * soft] * self._row_scales[:, None]
        self._lift = np.r_[scores, np.c_[np.diag(1 / radii), np.zeros(len(radii))]]
        basis, triangle = np.linalg.qr(self._lift)
        self._basis = basis.astype(np.float32)
        self._back = np.ascontiguousarray(_OVER_RELAXATION * self._basis.T)
        # The margin is the last unknown, so only the last vector of the basis changes it.
        gain = (_SPARSE_GAIN if sparse else _GAIN) * len(radii) / typical
        self._gradient = np.float32(gain / triangle[-1, -1])

    @property
    def is_useful(self) -> bool:
        return self._is_suited and self._unsettled <= _MOST_UNSETTLED * self._solved

    def start(self, point: Array, margin: float) -> Array:
        """An iterate at this point, which knows no multipliers yet."""
        return np.asarray(self._lift @ np.append(point, margin))

    def solve(
        self, lows: Array, highs: Array, starts: Array, known: Array, rounds: int = _ROUNDS
    ) -> Estimates:
        """No box's margin is above its `known` one."""
        count, width = lows.shape
        rows = len(self._rows)
        floors, ceilings = np.full((2, count, rows + width), inf, dtype=np.float32)
        floors[:, :rows] = self._least * self._row_scales
        floors[:, rows:], ceilings[:, rows:] = lows / self._radii, highs / self._radii
        iterates, settled = starts.astype(np.float32), np.zeros(count, dtype=bool)
        margins, points, duals = np.empty(count), np.empty((count, width)), np.empty((count, rows))
        left = np.arange(count)
        for _ in range(rounds):
            tick()
            own = iterates[left]
            clipped = self._advance(own, floors[left], ceilings[left])
            iterates[left], points[left] = own, clipped[:, rows:] * self._radii
            duals[left] = self._multipliers(clipped - own)
            upper = self._upper_bounds(duals[left], lows[left], highs[left])
            margins[left] = upper = np.minimum(upper, known[left])
            lower = self._lower_bounds(points[left])
            settled[left] = (upper < 0) | (lower + _TRUST * upper > 0)
            if not len(left := left[~settled[left]]):
                break
        if rounds == _ROUNDS:
            self._solved, self._unsettled = self._solved + count, self._unsettled + len(left)
        return Estimates(margins, points.clip(lows, highs), duals, settled, iterates)

    def _advance(self, iterates: Array, floors: Array, ceilings: Array) -> Array:
        """Moves the iterates in place, and returns them clipped."""
        clipped, work = np.empty_like(iterates), np.empty_like(iterates)
        for _ in range(_STEPS):
            np.minimum(np.maximum(iterates, floors, out=clipped), ceilings, out=clipped)
            np.add(clipped, clipped, out=work)
            work -= iterates
            coordinates = work @ self._basis
            coordinates[:, -1] += self._gradient
            iterates += np.matmul(coordinates, self._back, out=work)
            clipped *= _OVER_RELAXATION
            iterates -= clipped
        return np.minimum(np.maximum(iterates, floors), ceilings)

    def _multipliers(self, residuals: Array) -> Array:
        """Those of the soft rows add up to 1. They cancel the bias, unless it is at a limit."""
        rows, on_bias = len(self._rows), self._rows[:, self._bias]
        duals = residuals[:, :rows] * self._row_scales
        up, down = duals @ np.maximum(on_bias, 0), duals @ np.maximum(-on_bias, 0)
        ratios = np.where(residuals[:, rows + self._bias] == 0, down / (up + _TINY), 1)
        duals *= np.where(on_bias > 0, ratios[:, None], 1)
        return np.asarray(duals / (duals @ self._soft + _TINY)[:, None])

    def _upper_bounds(self, duals: Array, lows: Array, highs: Array) -> Array:
        sums = duals @ self._rows
        ends = np.where(sums > 0, highs, lows)
        ends[np.abs(sums[:, self._bias]) < _NOISE, self._bias] = 0  # it was cancelled
        bounds = np.einsum("ij,ij->i", sums, ends) - duals @ self._least
        return np.where(duals.any(axis=1), bounds, inf)

    def _lower_bounds(self, points: Array) -> Array:
        """They stop at 0. A firm row that is broken counts like a soft one."""
        slacks = points @ self._rows.T - self._least
        firm = slacks[:, ~self._soft] * self._firmness[~self._soft]
        return np.asarray(np.hstack([slacks[:, self._soft], firm]).min(axis=1, initial=0))
