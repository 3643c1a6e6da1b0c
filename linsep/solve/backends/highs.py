"""The linear and integer programs that linsep gives to HiGHS, which no other module imports.

- `widest_margin`: the maximum-margin linear program with weights in a box, by row generation.
  Its dual values give a core. It decides data of few columns.
- `MarginProgram`: the same program at a node of a branch and bound, with warm starts.
- `CoveringProgram`: the linear relaxation of set covering.
- `IntegerSystem`: a feasible point of an integer program.

HiGHS works in floating point, so all that it returns is a proposal, to be confirmed exactly.
"""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from threading import get_ident
from typing import NamedTuple

import highspy
import numpy as np

from linsep.errors import Undecided
from linsep.model.arrays import Array
from linsep.runtime.limits import seconds_left, tick

_ZERO = 1e-10  # a smaller margin is below HiGHS's tolerances
_PIVOTS = 10  # for each row and column. Under three are usual; on a thin margin HiGHS can cycle
_WIDEST = 1e6  # keeps the margin finite where one class is missing


def _new_solver(**options: str | float) -> highspy.Highs:
    solver = highspy.Highs()
    solver.setOptionValue("output_flag", False)
    for name, value in options.items():
        solver.setOptionValue(name, value)
    return solver


def _add_rows(solver: highspy.Highs, rows: Array, least: Array) -> None:
    """Ask for rows·v ≥ least."""
    places, columns = rows.nonzero()
    starts = np.searchsorted(places, np.arange(len(rows))).astype(np.int32)
    high, values = np.full(len(rows), highspy.kHighsInf), rows[places, columns]
    solver.addRows(len(rows), least, high, len(values), starts, columns.astype(np.int32), values)


def _run(solver: highspy.Highs) -> None:
    """Run once, and leave the host program free to choose its own number of threads.

    The first run in a thread makes a pool for all later ones there, and HiGHS refuses any that asks
    for another size. So we make a pool of one, which starts no thread, and take it down again.
    """
    solver.setOptionValue("threads", 1)
    refused = False
    try:
        refused = solver.run() == highspy.HighsStatus.kError
    finally:
        if not refused:
            highspy.Highs.resetGlobalScheduler(False)
    if refused and solver.getModelStatus() == highspy.HighsModelStatus.kNotset:
        solver.setOptionValue("threads", 0)  # the host has a pool, which this takes as it is
        solver.run()


def _run_to_the_end(solver: highspy.Highs) -> highspy.HighsModelStatus:
    """HiGHS goes on from where it stopped, so short runs let Ctrl-C and the time limit through."""
    while True:
        tick()
        seconds = max(0.01, min(1.0, seconds_left()))
        solver.setOptionValue("time_limit", solver.getRunTime() + seconds)
        _run(solver)
        if (status := solver.getModelStatus()) != highspy.HighsModelStatus.kTimeLimit:
            return status


class WidestPoint(NamedTuple):
    """The point of a box at which the least slack of the rows is greatest."""

    margin: float  # below 0 where the rows seem to contradict; −inf where the firm ones do
    point: Array
    multipliers: Array  # the rows' dual values, given only where they seem to contradict


def widest_margin(
    rows: Array, first: Array, least_weight: float
) -> tuple[WidestPoint | None, Array]:
    """Maximise the least of rows·w with weights up to 1, by row generation from the rows `first`.

    Returns the optimum, or None if HiGHS fails, and the rows that were used. There always is an
    optimum, so a contradiction shows in the dual values and needs no ray.
    """
    width = rows.shape[1] - 1
    solver = _solver(width, least_weight)
    step = 2 * width + 20
    new, chosen = first, first[:0]
    while True:
        _add_rows(solver, np.hstack([rows[new], np.full((len(new), 1), -1.0)]), np.zeros(len(new)))
        chosen = np.concatenate([chosen, new])
        solver.setOptionValue("simplex_iteration_limit", _PIVOTS * (len(chosen) + width))
        if _run_to_the_end(solver) != highspy.HighsModelStatus.kOptimal:
            return None, chosen
        solution = solver.getSolution()
        values = np.array(solution.col_value)
        weights, margin = values[:-1], values[-1]
        if margin < _ZERO:
            duals = np.abs(solution.row_dual)
            return WidestPoint(margin, weights, duals * (duals > _ZERO / 100)), chosen
        margins = rows @ weights
        margins[chosen] = np.inf
        new = (margins < margin / 2).nonzero()[0]
        new = new[np.argsort(margins[new], kind="stable")[:step]]
        if not len(new):
            return WidestPoint(margin, weights, np.zeros(0)), chosen


@lru_cache(maxsize=8)
def _instance(thread: int) -> highspy.Highs:
    """One for each thread, since making it takes longer than solving a small problem."""
    return _new_solver(
        presolve="off", primal_feasibility_tolerance=1e-9, dual_feasibility_tolerance=1e-9
    )


def _solver(width: int, least_weight: float) -> highspy.Highs:
    solver = _instance(get_ident())
    solver.clearModel()
    # No bias or margin past these bounds is ever needed, and bounds spare the dual simplex a phase.
    bounds = np.array([*[1.0] * width, 4.0 * width + 4, 2.0 * width + 2])
    solver.addVars(width + 2, np.append([least_weight] * width, -bounds[width:]), bounds)
    solver.changeColCost(width + 1, -1.0)
    return solver


class MarginProgram:
    """The greatest m with a·v ≥ t + m for each soft row, and a·v ≥ t for each firm one.

    It is solved again and again in different boxes, each time from the last basis.
    """

    def __init__(self, width: int) -> None:
        self._solver = solver = _new_solver(presolve="off")
        lows = np.full(width + 1, -highspy.kHighsInf)
        solver.addVars(width + 1, lows, np.full(width + 1, _WIDEST))
        solver.changeColCost(width, -1.0)
        self._columns = np.arange(width, dtype=np.int32)

    def add(self, rows: Array, least: Array, *, soft: bool) -> None:
        rows = np.c_[rows, np.full(len(rows), -1.0 if soft else 0.0)]
        _add_rows(self._solver, rows, least)

    def solve(self, lows: Array, highs: Array) -> WidestPoint | None:
        """None where HiGHS fails."""
        solver = self._solver
        solver.changeColsBounds(len(self._columns), self._columns, lows, highs)
        status = _run_to_the_end(solver)
        if status == highspy.HighsModelStatus.kInfeasible:
            _, has_ray, ray = solver.getDualRay()  # type: ignore[attr-defined]
            return WidestPoint(-np.inf, np.zeros(0), np.abs(ray)) if has_ray else None
        if status != highspy.HighsModelStatus.kOptimal:
            return None
        solution = solver.getSolution()
        *point, margin = solution.col_value
        multipliers = np.abs(solution.row_dual) if margin < 0 else np.zeros(0)
        return WidestPoint(margin, np.array(point), multipliers)


class CoveringSolution(NamedTuple):
    cost: float
    values: Array
    duals: Array  # the dual value of each set


class CoveringProgram:
    """The linear relaxation of set cover: the cheapest values in 0..1 that cover every set.

    Each solution starts from the last one's basis.
    """

    def __init__(self, costs: Array) -> None:
        self._solver = _new_solver(presolve="off")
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

    def solve(self) -> CoveringSolution:
        status = _run_to_the_end(self._solver)
        if status != highspy.HighsModelStatus.kOptimal:
            raise Undecided(f"HiGHS gave up ({self._solver.modelStatusToString(status)})")
        solution = self._solver.getSolution()
        cost = self._solver.getObjectiveValue()
        return CoveringSolution(cost, np.array(solution.col_value), np.array(solution.row_dual))


class IntegerSystem:
    """An integer program with no objective."""

    def __init__(self) -> None:
        self._solver = _new_solver(mip_feasibility_tolerance=1e-9)

    def variable(self, most: int) -> int:
        """A new whole number from 0 to `most`."""
        column = self._solver.getNumCol()
        self._solver.addVar(0, most)
        self._solver.changeColIntegrality(column, highspy.HighsVarType.kInteger)
        return int(column)

    def require(self, least: float, terms: Mapping[int, int], most: float) -> None:
        """The sum of these variables, each times its coefficient, lies between the two."""
        columns = np.array(list(terms), dtype=np.int32)
        values = np.array(list(terms.values()), dtype=float)
        self._solver.addRow(least, most, len(terms), columns, values)

    def solution(self, seconds: float) -> list[int] | None:
        """One call, which only its own time limit stops."""
        tick()
        self._solver.setOptionValue("time_limit", max(0.0, min(seconds, seconds_left())))
        _run(self._solver)
        if self._solver.getModelStatus() != highspy.HighsModelStatus.kOptimal:
            return None
        return [round(value) for value in self._solver.getSolution().col_value]
