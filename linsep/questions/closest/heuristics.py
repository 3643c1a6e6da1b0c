"""Quick bounds on the fewest errors: local search from above, and a packing of cores from below.

The packing is greedy. Its cores share no row, and any unit is wrong on a row of each. Rows are
named by their positions in the sample.
"""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import cached_property

import numpy as np

from linsep.inequalities import is_strict, may_score_zero
from linsep.kernel.answers import Units
from linsep.kernel.rules.closest import outputs_under
from linsep.kernel.sample import EITHER
from linsep.model.answers import GE, Convention, Unit
from linsep.model.arrays import Array, exact_matrix
from linsep.model.functions import Sample
from linsep.model.numbers import whole_numbers
from linsep.runtime.limits import grace_period, share_of_time, tick
from linsep.solve.data import fewest_errors
from linsep.solve.data.decide import balance_among
from linsep.solve.data.matrix import Floats, ScaledRows
from linsep.solve.data.points import Balance, ExactPoints
from linsep.solve.data.rounding import rounded_direction
from linsep.solve.listed import fit
from linsep.solve.restricted import folded, rows_of, separate_without_bias

_STEPS_NEARBY = 40  # few, since branch and cut restarts the local search often
_ALL_ROWS = 1000  # of more, each search for a core takes a random few
_ROWS_PER_INPUT = 20  # in such a random few. Far more than a core needs, so one is likely there
_FAILURES = 20  # wrong rows in succession without a core, before any core will do
_SIZES = (10, 10**3, 10**6, 10**12)  # of rounded weights. The first that loses no row is kept
_LINES = 5  # line searches for each step that is asked for


class Incumbent:
    """The best unit so far, with the rows and the local search that improves it."""

    def __init__(self, sample: Sample, convention: Convention) -> None:
        self.sample, self._convention = sample, convention
        with grace_period():  # even when the time is very short there should be a unit
            self.data = ScaledRows(sample)
        self._start()

    @property
    def rows(self) -> Floats:
        """The signed rows in floating point, which add up to zero over a core."""
        return self.data.rows

    def exact_core(self, rows: Array) -> Balance | None:
        """The multipliers of rows that seem to be a core."""
        return balance_among(self.data, rows)

    def _start(self) -> None:
        mostly_true = 2 * self.data.y.sum() >= len(self.data.y)
        self.unit = Unit((0,) * len(self.sample.inputs), 1 if mostly_true else -1)
        self.wrong = self.data.y != mostly_true
        with share_of_time(0.5):
            weights = fewest_errors.first_weights(self.data.rows, thorough=True)
        self.margins = self.data.rows @ weights  # how far each row is on its own side, roughly
        self._refits = fewest_errors.refits(self.data.rows, weights)
        self._walk: fewest_errors.VertexWalk | None = None
        if fewest_errors.is_walkable(self.data.rows):
            self._walk = fewest_errors.VertexWalk(self.data.rows, weights, self.data.caps)
        with grace_period():
            self._offer_weights(weights)
            # On a function as symmetric as parity a fit has no slope to follow.
            for sign in (1, -1):
                self._offer_weights(np.full(len(weights), float(sign)))

    @property
    def errors(self) -> int:
        return int(self.wrong.sum())

    def _outputs(self, unit: Unit, convention: Convention) -> Array:
        outputs = self.data.exactly.outputs((unit.weights, unit.bias), is_strict(convention))
        return np.frombuffer(outputs, dtype=np.uint8).astype(np.int64)

    def _are_better(self, outputs: Array) -> bool:
        return EITHER not in outputs and int((outputs != self.data.y).sum()) < self.errors

    def _offer(self, unit: Unit) -> None:
        if self._are_better(outputs := self._outputs(unit, self._convention)):
            self.unit, self.wrong = unit, outputs != self.data.y

    def _offer_weights(self, weights: Array) -> None:
        if self._are_better(fewest_errors.best_threshold(self.data, weights)[1]):
            self._offer(fewest_errors.unit_along(self.data, weights, self._convention))

    def search(self, steps: int, enough: int) -> None:
        """Look for a better unit, and stop at one with `enough` errors."""
        if self._walk and self.errors > enough:
            self._offer_weights(self._walk.run(steps, enough))

    def refit(self, patience: int, enough: int) -> None:
        """Fit again until `patience` fits in succession gain nothing, or errors are `enough`."""
        fruitless = 0
        while fruitless < patience and self.errors > enough:
            before = self.errors
            tick()
            self._offer_weights(next(self._refits))
            fruitless = 0 if self.errors < before else fruitless + 1

    def search_without(self, suspects: Array) -> None:
        """Look for a better unit near one that gives up on these rows, and on their copies."""
        labelled = self.data.keys + self.data.y.astype(np.uint64)
        kept = ~np.isin(labelled, labelled[suspects])
        if self._walk and kept.any():
            self._walk.restart(fewest_errors.first_weights(self.data.rows[kept]), shake=0)
            self.search(_STEPS_NEARBY, 0)

    def core_among(self, rows: Array, *, improving: bool = False) -> Balance | None:
        """A core among these rows, if any. With `improving`, their separator is tried as a unit."""
        inputs, stored = self.data.integers(rows)  # the scale of an input does not affect a core
        tolerance = self.sample.tolerance and self.sample.tolerance.with_inputs(inputs.tolist())
        found = fit(ExactPoints(stored.T, self.data.y[rows], 1, rows, tolerance))
        if not isinstance(found, Unit):
            return type(found)({int(rows[k]): multiplier for k, multiplier in found.items()})
        if improving:
            weights = [0] * len(self.sample.inputs)
            for j, weight in zip(inputs.tolist(), found.weights, strict=True):
                weights[j] = weight * self.sample.scales[j]
            outputs = self._outputs(Unit(tuple(weights), found.bias), GE)
            if self._are_better(outputs):
                relabelled = replace(self.sample, labels=tuple(outputs.tolist()))
                self._offer(fewest_errors.separator_of(relabelled, self._convention))
        return None


def disjoint_cores(incumbent: Incumbent) -> Iterator[Balance]:
    """Cores that share no row.

    If there are as many as the best unit has errors, each holds just one wrong row. So cores of
    that kind are looked for first.
    """
    random, unused = np.random.default_rng(0), np.ones(len(incumbent.wrong), dtype=bool)
    window = max(_ROWS_PER_INPUT * incumbent.data.rows.shape[1], 100)

    def some(rows: Array) -> Array:
        positions = np.flatnonzero(rows)
        if len(positions) <= max(window, _ALL_ROWS):
            return positions
        return np.sort(random.choice(positions, window, replace=False))

    def with_nearest(rows: Array) -> Balance | None:
        """A row that is only just wrong has cores only with rows near the boundary."""
        others = np.flatnonzero(unused & right)
        if len(others) < len(rows):
            return None
        nearest = others[np.argpartition(incumbent.margins[others], window)[:window]]
        return incumbent.core_among(np.union1d(rows, nearest))

    wrong, failures = np.flatnonzero(incumbent.wrong), 0
    right = ~incumbent.wrong
    for row in wrong[np.argsort(incumbent.margins[wrong], kind="stable")]:
        rows = np.append(some(unused & right), row)
        if core := incumbent.core_among(rows) or with_nearest(rows):
            unused[list(core)], failures = False, 0
            yield core
        elif (failures := failures + 1) == _FAILURES:
            break
    while unused.any() and (core := incumbent.core_among(some(unused), improving=True)):
        unused[list(core)] = False
        yield core


class UnbiasedIncumbent(Incumbent):
    """The same for units with no bias.

    Units come from exact line searches in floating point, and from the separators of the rows that
    branch and cut keeps. Cores are those of Motzkin's theorem.
    """

    def _start(self) -> None:
        self._random = np.random.default_rng(0)
        with grace_period():
            self.unit = Unit((0,) * len(self.sample.inputs), 0)
            self.wrong = self._outputs(self.unit, self._convention) != self.data.y
            self._fit(np.ones(len(self.wrong), dtype=bool))
            self._offer_weights(self._weights)

    @cached_property
    def _scaled(self) -> tuple[Array, list[int]]:
        """The signed rows, and what each column was divided by. Centring would move the origin."""
        dense = rows_of(self.sample, range(self.sample.row_count))
        sizes = [max(map(abs, column)) or 1 for column in dense.columns]
        columns = exact_matrix(dense.columns).reshape(len(sizes), dense.row_count)
        scaled = (columns / exact_matrix(sizes)[:, None]).astype(float)
        return scaled.T * (2 * self.data.y - 1)[:, None], sizes

    @property
    def rows(self) -> Array:
        return self._scaled[0]

    def _fit(self, kept: Array) -> None:
        self._weights = np.linalg.lstsq(self.rows[kept], np.ones(kept.sum()), rcond=None)[0]
        self.margins = self.rows @ self._weights

    def _outputs(self, unit: Unit, convention: Convention) -> Array:
        outputs = outputs_under(
            self.data.exactly, (unit.weights, 0), Units(convention.name, bias=False)
        )
        return np.frombuffer(outputs, dtype=np.uint8).astype(np.int64)

    def _offer_weights(self, weights: Array) -> None:
        if (self.rows @ weights <= 0).sum() >= self.errors or not weights.any():
            return
        pairs = zip(weights.tolist(), self.sample.scales, self._scaled[1], strict=True)
        direction = [Fraction(weight) * scale / size for weight, scale, size in pairs]
        for size in _SIZES:
            self._offer(Unit(tuple(whole_numbers(rounded_direction(direction, size))), 0))

    def search(self, steps: int, enough: int) -> None:
        for _ in range(_LINES * steps):
            if self.errors <= enough or not self._weights.size:
                return
            tick()
            self._line_search(self._random.normal(size=len(self._weights)))
            self._offer_weights(self._weights)

    def _line_search(self, direction: Array) -> None:
        """Move to the middle of the stretch of this line on which most rows are right."""
        slopes = self.rows @ direction
        moving = slopes != 0
        crossings = -self.margins[moving] / slopes[moving]
        order = np.argsort(crossings)
        right = np.cumsum(np.sign(slopes[moving][order]))[:-1]
        apart = np.flatnonzero(np.diff(crossings[order]) > 1e-12)
        if len(apart):
            best = apart[right[apart].argmax()]
            moved = self._weights + crossings[order][best : best + 2].mean() * direction
            if moved.any() and (self.rows @ moved <= 0).sum() <= (self.margins <= 0).sum():
                self._weights = moved / np.abs(moved).max()
                self.margins = self.rows @ self._weights

    def search_without(self, suspects: Array) -> None:
        kept = np.ones(len(self.wrong), dtype=bool)
        kept[suspects] = False
        if kept.any():
            self._fit(kept)
            self.search(len(self._weights), 0)

    def exact_core(self, rows: Array) -> Balance | None:
        if all(may_score_zero(y, self._convention) for y in self.data.y[rows].tolist()):
            return None
        return self.core_among(rows)

    def core_among(self, rows: Array, *, improving: bool = False) -> Balance | None:
        positions = rows.tolist()
        found, _ = separate_without_bias(rows_of(self.sample, positions), self._convention)
        if not isinstance(found, Unit):
            return folded(found, positions)
        if improving:
            self._offer(found)
        return None
