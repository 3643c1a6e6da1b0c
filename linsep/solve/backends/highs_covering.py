"""A covering program in HiGHS: the cheapest values from 0 to 1 that sum to 1 or more on each set.

All that it returns is a hint in floating point.
"""

from collections.abc import Sequence
from typing import NamedTuple

import highspy
import numpy as np

from linsep.errors import Undecided
from linsep.model.arrays import Array
from linsep.solve.backends.highs_session import new_solver, run_to_the_end


class Cover(NamedTuple):
    cost: float
    values: Array
    prices: Array  # the dual value of each set


class CoveringProgram:
    """Each solution starts from the last one's basis."""

    def __init__(self, costs: Array) -> None:
        self._solver = new_solver(presolve="off")
        self._columns = np.arange(len(costs), dtype=np.int32)
        self._solver.addVars(len(costs), np.zeros(len(costs)), np.ones(len(costs)))
        self._costs = costs.astype(float)
        self._solver.changeColsCost(len(costs), self._columns, self._costs)

    def add(self, sets: Sequence[Sequence[int]]) -> None:
        sizes = [len(members) for members in sets]
        starts = np.cumsum([0, *sizes[:-1]], dtype=np.int32)
        members = np.concatenate(sets, dtype=np.int32)
        low, high = np.ones(len(sets)), np.full(len(sets), highspy.kHighsInf)
        self._solver.addRows(
            len(sets), low, high, len(members), starts, members, np.ones(len(members))
        )

    def remove(self, positions: Array) -> None:
        self._solver.deleteRows(len(positions), positions.astype(np.int32))

    def restrict(self, low: Array, high: Array) -> None:
        """A value held at 0 may still rise, at a cost above any other, so there is a solution."""
        self._solver.changeColsBounds(len(low), self._columns, low, np.ones(len(low)))
        costs = np.where(high > 0, self._costs, self._costs.sum() + 1)
        self._solver.changeColsCost(len(low), self._columns, costs)

    def solve(self) -> Cover:
        status = run_to_the_end(self._solver)
        if status != highspy.HighsModelStatus.kOptimal:
            raise Undecided(f"HiGHS gave up ({self._solver.modelStatusToString(status)})")
        solution = self._solver.getSolution()
        cost = self._solver.getObjectiveValue()
        return Cover(cost, np.array(solution.col_value), np.array(solution.row_dual))
