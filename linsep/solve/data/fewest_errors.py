"""A heuristic for the unit with the fewest errors (the maximum feasible subsystem problem).

It starts from logistic regression, continues with the bounded sigmoid loss, and on small data ends
with a local search over the vertices of the hyperplane arrangement. Nothing here proves that no
unit does better. `good_unit` ends after a count of steps, so its answer does not depend on the
clock. A caller with time to spare can go on with `refits`.
"""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from linsep.errors import Undecided
from linsep.model.answers import GE, Convention, Unit
from linsep.model.arrays import Array
from linsep.model.functions import Sample
from linsep.runtime.limits import seconds_left, tick
from linsep.solve.data.decide import separate_sample
from linsep.solve.data.matrix import Floats, ScaledRows, squares
from linsep.solve.data.rounding import rounded_unit

_WALKED_ROWS, _WALKED_COLUMNS = 4000, 64  # each step of the walk sorts all the rows
_HESSIAN_WORK = 10**8  # rows × columns², up to which thirty Newton steps take under a second
_ROWS_PER_COLUMN = 100  # on longer data L-BFGS is quicker, and as good
_SHORT_ROW = 8  # entries; products with such rows are quicker column by column
_SAMPLED_PER_COLUMN = 250  # rows of a class, which fix a logistic fit to a few degrees
_SAMPLED_RARE = 50  # rows of a class that have the rarest category, or the fit would misjudge it
# A refit scales the mean score to between 2² and 2⁶. Less forgets the start, and more stays there.
_RESTART_DIGITS = 2, 6
_REFITTED_CELLS = 1 << 16  # smaller data is solved again with the new labels, for shorter weights
_CLEAR = 1e-10  # a gap of this share of Σ|w| is far above the errors of floating point
_EDGES = 10  # that one step of the walk looks along
_TIGHT = 1e-3  # a row with less slack lies on the current vertex
_STEPS = 100  # of the walk in `good_unit`, which is to be quick
_RESTART = 50  # steps, after which the walk goes back to near its best weights
_SCALE = 1e4  # of a usual score during the walk, where a row needs 1 or 2


def good_unit(sample: Sample, convention: Convention = GE) -> Unit:
    """Integer weights that get few rows wrong, and leave every row clear of the boundary.

    On separable data ask `check` instead.

    >>> unit = good_unit(Sample(("a",), ((1, 2, 3, 4, 5, 6),), (1,), (0, 1, 0, 0, 1, 1)))
    >>> [unit.score((a,)) > 0 for a in range(1, 7)]
    [False, False, False, False, True, True]
    """
    data = ScaledRows(sample)
    weights = first_weights(data.rows)
    if is_walkable(data.rows):
        weights = VertexWalk(data.rows, weights, data.caps).run(_STEPS)
    return unit_along(data, weights, convention)


def is_walkable(rows: Floats) -> bool:
    height, width = rows.shape
    return isinstance(rows, np.ndarray) and height <= _WALKED_ROWS and width <= _WALKED_COLUMNS


def first_weights(rows: Floats, *, thorough: bool = False) -> Array:
    """A logistic fit, and then one of a loss that gives up on rows far on the wrong side.

    A `thorough` fit takes Newton steps on wider data too, which is slower but gets fewer wrong.
    """
    fit = _by_irls if is_walkable(rows) or (thorough and _suits_newton(rows)) else _by_lbfgs
    return fit(rows, None, np.ones(rows.shape[0]))


def _suits_newton(rows: Floats) -> bool:
    height, width = rows.shape
    is_cheap = isinstance(rows, np.ndarray) and max(height, width) * width**2 <= _HESSIAN_WORK
    return is_cheap and height <= _ROWS_PER_COLUMN * width


def refits(rows: Floats, weights: Array) -> Iterator[Array]:
    """Iterated local search, which never ends: the weights of each fit from near the best one.

    A fit starts from shrunken weights, which softens the loss, and gives the rows random costs.
    It leaves out the logistic fit.
    """
    random, fewest = np.random.default_rng(0), np.inf
    fit = _by_irls if is_walkable(rows) or _suits_newton(rows) else _by_lbfgs
    while True:
        usual = max(np.abs(rows @ weights).mean(), 1e-12)
        start = weights * (2 ** random.uniform(*_RESTART_DIGITS) / usual)
        found = fit(rows, start, random.exponential(size=rows.shape[0]) ** random.random())
        if (errors := _wrong(rows @ found)) <= fewest:
            weights, fewest = found, errors
        yield found


def _wrong(margins: Array) -> int:
    return int(np.count_nonzero(margins <= 0))


def _sigmoid(margins: Array) -> Array:
    return np.asarray(0.5 + 0.5 * np.tanh(margins / 2))


def _by_irls(rows: Array, start: Array | None, costs: Array) -> Array:
    """Iteratively reweighted least squares. Later steps weigh badly misclassified rows less."""
    weights, ridge = np.zeros(rows.shape[1]), 1e-6 * np.eye(rows.shape[1])
    weights = weights if start is None else start
    best, fewest = weights, np.inf
    for step in range(30):
        right = _sigmoid(rows @ weights)
        row_weights = costs if start is None and step < 6 else costs * right
        hessian = (rows.T * (row_weights * right * (1 - right))) @ rows + ridge
        change = np.linalg.solve(hessian, rows.T @ (row_weights * (1 - right)) - ridge @ weights)
        weights = weights + change / max(1, np.abs(rows @ change).mean() / 4)
        if (errors := _wrong(rows @ weights)) < fewest:
            best, fewest = weights, errors
        if seconds_left() < 0:  # the caller wants the best so far
            break
    return best


def _by_lbfgs(rows: Floats, start: Array | None, costs: Array) -> Array:
    from linsep.solve.data.descent import descend  # small data needs no SciPy

    # The variables are weights on standardised columns, on which L-BFGS is faster.
    if isinstance(rows, np.ndarray) and rows.shape[1] <= _SHORT_ROW:
        rows = np.asfortranarray(rows)
    height, signs = rows.shape[0], _signs(rows)
    means = np.append((signs @ rows)[:-1] / height, 0)
    spreads = np.sqrt(np.maximum(squares(rows) - means**2, 0))
    rarest = spreads[spreads > 0].min(initial=1) ** 2  # for a column of 0s and 1s, its share of 1s
    sampled = max(_SAMPLED_PER_COLUMN * rows.shape[1], _SAMPLED_RARE / rarest)
    spreads = np.maximum(spreads, np.median(spreads) / 4 + 1e-9)

    def weights_of(variables: Array) -> Array:
        weights: Array = variables / spreads
        weights[-1] -= means @ weights
        return weights

    best, fewest = np.zeros(rows.shape[1]), np.inf

    def loss(variables: Array, bounded: bool, part: Floats, costs: Array) -> tuple[float, Array]:
        nonlocal best, fewest
        tick()
        weights = weights_of(variables)
        margins = part @ weights
        if part is rows and (errors := _wrong(margins)) < fewest:
            best, fewest = weights, errors
        wrong = _sigmoid(-margins)
        losses = wrong if bounded else np.log1p(np.exp(-np.abs(margins))) - np.minimum(margins, 0)
        gradient = -(costs * (wrong * (1 - wrong) if bounded else wrong)) @ part
        return losses @ costs / height, (gradient - gradient[-1] * means) / spreads / height

    variables = np.zeros(rows.shape[1])
    if start is not None:
        variables = np.append(start[:-1], start[-1] + means @ start) * spreads
    with suppress(Undecided):  # the caller's next tick will say so, and may want the best so far
        if start is None:
            logistic = (False, *_logistic_rows(rows, signs, costs, sampled))
            variables = descend(loss, variables, logistic, maxiter=60, maxfun=80)
        descend(loss, variables, (True, rows, costs), maxiter=60, maxfun=80)
    return best if fewest < np.inf else weights_of(variables)


def _logistic_rows(rows: Floats, signs: Array, costs: Array, size: float) -> tuple[Floats, Array]:
    """That fit is only a start. So a random sample, with higher costs, stands for a large class."""
    counts = np.where(signs > 0, np.count_nonzero(signs > 0), np.count_nonzero(signs < 0))
    shares = np.minimum(size / counts, 1)
    if shares.mean() > 0.5:
        return rows, costs
    taken = np.flatnonzero(np.random.default_rng(0).random(len(shares)) < shares)
    return rows[taken], costs[taken] / shares[taken]


def _signs(rows: Floats) -> Array:
    """1 for each true row and −1 for each false row: the column of the bias."""
    return np.asarray(rows @ np.eye(1, rows.shape[1], rows.shape[1] - 1)[0])


class VertexWalk:
    """A local search from vertex to vertex of the planes a·w = margin, one for each row.

    Along an edge the errors change only where a plane is crossed, so sorting the crossings finds
    the best vertex on the whole line. A row that stays wrong weighs more and more, which drives the
    walk out of local minima. The margins differ a little, so that no crossings tie.
    A row counts as right only if it stays so while each column is off by its entry of `caps`.
    """

    def __init__(self, rows: Array, weights: Array, caps: Array) -> None:
        self._rows, self._clear = rows, _CLEAR + caps
        self._random = np.random.default_rng(0)
        self._margins = 1 + self._random.random(len(rows))
        self.best, self.errors = weights, self._errors(weights)
        self._costs = np.ones(len(rows))
        self.restart(weights, shake=0)

    def restart(self, weights: Array, shake: float) -> None:
        """Go on from these weights, turned at random by about `shake` radians."""
        aside = self._random.standard_normal(len(weights))
        self._at = _SCALE * (self._normed(weights) + (shake + 1e-9) * self._normed(aside))
        self._edges = np.eye(len(weights))  # each keeps all but one of the tight rows tight
        self._steps = 0

    def _normed(self, weights: Array) -> Array:
        return np.asarray(weights / max(np.abs(self._rows @ weights).mean(), 1e-12))

    def _errors(self, weights: Array) -> int:
        return int(np.count_nonzero(self._rows @ weights <= self._clear @ np.abs(weights)))

    def run(self, steps: int, enough: int = 0) -> Array:
        """The best weights seen. It stops early at `enough` errors, and can be run again."""
        for _ in range(steps):
            if self.errors <= enough:
                break
            tick()
            if self._steps == _RESTART:
                self.restart(self.best, shake=self._random.random() ** 3)
            self._steps += 1
            self._step()
            if (errors := self._errors(self._at)) < self.errors:
                self.best, self.errors = self._at, errors
        return self.best

    def _step(self) -> None:
        slacks = self._rows @ self._at - self._margins
        self._costs += 0.3 * (slacks < -_TIGHT) + 0.05 * (1 - self._costs)
        tried = self._random.permutation(len(self._edges))[:_EDGES]
        slopes = self._edges[tried] @ self._rows.T
        level = np.abs(slopes) <= 1e-7 * np.abs(slopes).max(axis=1, keepdims=True) + 1e-12
        crossings = -slacks / np.where(level, 1, slopes)
        changes = np.where(level, 0, -np.sign(slopes) * self._costs)
        at_first = np.where(level, slacks < -_TIGHT, slopes > 0) @ self._costs
        order = np.argsort(crossings, axis=1)
        lines = np.arange(len(tried))[:, None]
        changes = changes[lines, order]
        costs = at_first[:, None] + np.cumsum(changes, axis=1) - np.maximum(changes, 0)
        costs[(changes == 0) | (np.abs(slacks) < _TIGHT)[order]] = np.inf
        costs += 0.2 * self._random.random(costs.shape)
        line, place = np.unravel_index(np.argmin(costs), costs.shape)
        if np.isinf(costs[line, place]):
            return
        row, edge = order[line, place], self._edges[tried[line]].copy()
        self._at = self._at + crossings[line, row] * edge
        self._edges -= np.outer(self._edges @ self._rows[row] / slopes[line, row], edge)
        self._edges[tried[line]] = edge
        self._edges /= np.linalg.norm(self._edges, axis=1, keepdims=True)


def best_threshold(data: ScaledRows, weights: Array) -> tuple[Array, Array]:
    """These weights with the best bias that keeps clear of all rows, and their output on each."""
    sums = (data.rows @ np.append(weights[:-1], 0)) * _signs(data.rows)
    order = np.argsort(sums)
    ends = np.concatenate([[sums.min() - 1], sums[order], [sums.max() + 1]])
    # errors[k] is for a unit that fires on all but the lowest k rows.
    errors = np.cumsum(np.concatenate([[len(sums) - data.y.sum()], 2 * data.y[order] - 1]))
    gaps = np.diff(ends)
    clear = gaps > (_CLEAR + 2 * data.caps[:-1]) @ np.abs(weights[:-1])
    clear[[0, -1]] = True
    cut = np.where(clear & (errors == errors[clear].min()), gaps, -1).argmax()
    outputs = np.zeros(len(sums), dtype=np.int64)
    outputs[order[cut:]] = 1
    return np.append(weights[:-1], -(ends[cut] + ends[cut + 1]) / 2), outputs


def unit_along(data: ScaledRows, weights: Array, convention: Convention) -> Unit:
    """A unit with few digits that is as good as these weights on the columns of `data.rows`.

    It separates the rows as the weights label them, so the wrong rows too have room for rounding.
    """
    weights, outputs = best_threshold(data, weights)
    relabelled = data.relabelled(outputs)
    large = data.rows.size > _REFITTED_CELLS and outputs.min() < outputs.max()
    if large and (unit := rounded_unit(relabelled, weights)):
        return unit
    return separator_of(relabelled.sample, convention)


def separator_of(sample: Sample, convention: Convention) -> Unit:
    """A separator with few digits, for rows that are known to be separable."""
    found, _ = separate_sample(sample, convention)
    if not isinstance(found, Unit):
        raise RuntimeError("Rows on two sides of a plane were found not to be separable.")
    return found
