"""One linear program that HiGHS solves again and again in different boxes. All of it is a hint."""

from typing import NamedTuple

import highspy
import numpy as np

from linsep.runtime.limits import seconds_left, tick
from linsep.solve.simplex import Matrix

_WIDEST = 1e6  # keeps the margin finite where one class is missing


class Roomiest(NamedTuple):
    margin: float  # below 0 where the rows seem to contradict; −inf where the firm ones do
    point: Matrix
    multipliers: Matrix  # of the rows, given where the margin is below 0


class MarginProgram:
    """The greatest m with a·v ≥ t + m for each soft row, and a·v ≥ t for each firm one."""

    def __init__(self, width: int) -> None:
        self._solver = solver = highspy.Highs()
        solver.setOptionValue("output_flag", False)
        solver.setOptionValue("presolve", "off")
        lows = np.full(width + 1, -highspy.kHighsInf)
        solver.addVars(width + 1, lows, np.full(width + 1, _WIDEST))
        solver.changeColCost(width, -1.0)
        self._columns = np.arange(width, dtype=np.int32)

    def add(self, rows: Matrix, least: Matrix, *, soft: bool) -> None:
        rows = np.c_[rows, np.full(len(rows), -1.0 if soft else 0.0)]
        places, columns = rows.nonzero()
        starts = np.searchsorted(places, np.arange(len(rows))).astype(np.int32)
        high, values = np.full(len(rows), highspy.kHighsInf), rows[places, columns]
        self._solver.addRows(
            len(rows), least, high, len(values), starts, columns.astype(np.int32), values
        )

    def solve(self, lows: Matrix, highs: Matrix) -> Roomiest | None:
        """None where HiGHS fails."""
        solver = self._solver
        solver.changeColsBounds(len(self._columns), self._columns, lows, highs)
        status = highspy.HighsModelStatus.kTimeLimit
        while status == highspy.HighsModelStatus.kTimeLimit:
            # HiGHS goes on from where it stopped, so short runs let Ctrl-C through.
            tick()
            seconds = max(0.01, min(1.0, seconds_left()))
            solver.setOptionValue("time_limit", solver.getRunTime() + seconds)
            solver.run()
            status = solver.getModelStatus()
        if status == highspy.HighsModelStatus.kInfeasible:
            _, has_ray, ray = solver.getDualRay()  # type: ignore[attr-defined]
            return Roomiest(-np.inf, np.zeros(0), np.abs(ray)) if has_ray else None
        if status != highspy.HighsModelStatus.kOptimal:
            return None
        solution = solver.getSolution()
        *point, margin = solution.col_value
        multipliers = np.abs(solution.row_dual) if margin < 0 else np.zeros(0)
        return Roomiest(margin, np.array(point), multipliers)
