"""The rows, and the best unit so far. Rows are named by their positions in the sample."""

from functools import cached_property

import numpy as np

from linsep.inequalities import fires
from linsep.model.answers import Convention, Unit
from linsep.model.functions import Sample
from linsep.model.packing import Array
from linsep.model.stored_samples import exact_scores
from linsep.solve.data.decide import exact_balance
from linsep.solve.data.fewest_errors import Walk, best_cut, first_weights, is_walkable, unit_along
from linsep.solve.data.matrix import Data
from linsep.solve.data.points import Balance, Points
from linsep.solve.listed import fit


class Problem:
    def __init__(self, sample: Sample, convention: Convention) -> None:
        self.sample, self._convention = sample, convention
        self.data = Data(sample)
        mostly_true = 2 * self.data.y.sum() >= len(self.data.y)
        self.unit = Unit((0,) * len(sample.inputs), 1 if mostly_true else -1)
        self.wrong = self.data.y != mostly_true
        self.weights = np.zeros(self.data.rows.shape[1])  # near the unit, on the columns of `data`
        self._walk: Walk | None = None

    @property
    def errors(self) -> int:
        return int(self.wrong.sum())

    @cached_property
    def points(self) -> Points:
        return Points.of(self.sample)

    @cached_property
    def first_copy(self) -> Array:
        """For each row, the first that has the same inputs and label."""
        first: dict[tuple[int, ...], int] = {}
        rows = zip(self.points.x.tolist(), self.sample.labels, strict=True)
        return np.array([first.setdefault((*x, y), k) for k, (x, y) in enumerate(rows)])

    @cached_property
    def counts(self) -> Array:
        """How often each row occurs, or 0 for a later copy."""
        return np.bincount(self.first_copy, minlength=len(self.wrong))

    def _offer(self, unit: Unit) -> bool:
        scores = np.array(exact_scores(self.sample, unit.weights, unit.bias)[0], dtype=object)
        wrong = fires(scores, self._convention) != self.data.y
        if better := bool(wrong.sum() < self.errors):
            self.unit, self.wrong = unit, wrong
        return better

    def _offer_weights(self, weights: Array) -> None:
        cut, outputs = best_cut(self.data, weights)
        if np.count_nonzero(outputs != self.data.y) < self.errors:
            if self._offer(unit_along(self.data, weights, self._convention)):
                self.weights = cut

    def search(self, steps: int, enough: int) -> None:
        """Look for a better unit, and stop at one with `enough` errors."""
        if self._walk is None:
            weights = first_weights(self.data.rows)
            if not is_walkable(self.data.rows):
                self._offer_weights(weights)
                return
            self._walk = Walk(self.data.rows, np.ones(len(self.wrong)), weights)
        self._offer_weights(self._walk.run(steps, enough))

    def search_without(self, suspects: Array) -> None:
        """Look for a better unit near one that gives up on these rows."""
        kept = ~np.isin(self.first_copy, suspects)
        if self._walk and kept.any():
            self._walk.restart(first_weights(self.data.rows[kept]), shake=0)
            self.search(40, 0)

    def core_among(self, rows: Array) -> Balance | None:
        """A core among these rows. Where they have none, their separator may be the best unit."""
        found = fit(self.points.only(rows), self._convention)
        if not isinstance(found, Unit):
            return {int(rows[k]): multiplier for k, multiplier in found.items()}
        self._offer(found)
        return None

    def balance(self, rows: Array) -> Balance | None:
        """The exact multipliers of rows that seem to be a core."""
        return exact_balance(self.data, rows)
