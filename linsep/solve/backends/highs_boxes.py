"""One linear program that HiGHS solves again and again in different boxes. All of it is a hint."""

from typing import NamedTuple

import highspy
import numpy as np

from linsep.model.arrays import Array
from linsep.solve.backends.highs_session import add_rows, new_solver, run_to_the_end

_WIDEST = 1e6  # keeps the margin finite where one class is missing


class Roomiest(NamedTuple):
    margin: float  # below 0 where the rows seem to contradict; −inf where the firm ones do
    point: Array
    multipliers: Array  # of the rows, given where the margin is below 0


class MarginProgram:
    """The greatest m with a·v ≥ t + m for each soft row, and a·v ≥ t for each firm one."""

    def __init__(self, width: int) -> None:
        self._solver = solver = new_solver(presolve="off")
        lows = np.full(width + 1, -highspy.kHighsInf)
        solver.addVars(width + 1, lows, np.full(width + 1, _WIDEST))
        solver.changeColCost(width, -1.0)
        self._columns = np.arange(width, dtype=np.int32)

    def add(self, rows: Array, least: Array, *, soft: bool) -> None:
        rows = np.c_[rows, np.full(len(rows), -1.0 if soft else 0.0)]
        add_rows(self._solver, rows, least)

    def solve(self, lows: Array, highs: Array) -> Roomiest | None:
        """None where HiGHS fails."""
        solver = self._solver
        solver.changeColsBounds(len(self._columns), self._columns, lows, highs)
        status = run_to_the_end(solver)
        if status == highspy.HighsModelStatus.kInfeasible:
            _, has_ray, ray = solver.getDualRay()  # type: ignore[attr-defined]
            return Roomiest(-np.inf, np.zeros(0), np.abs(ray)) if has_ray else None
        if status != highspy.HighsModelStatus.kOptimal:
            return None
        solution = solver.getSolution()
        *point, margin = solution.col_value
        multipliers = np.abs(solution.row_dual) if margin < 0 else np.zeros(0)
        return Roomiest(margin, np.array(point), multipliers)
