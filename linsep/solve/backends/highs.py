"""The one module that speaks to HiGHS. All that it returns is a hint in floating point."""

from typing import NamedTuple

import highspy
import numpy as np

from linsep.runtime.limits import seconds_left, tick
from linsep.solve.simplex import Matrix

_ZERO = 1e-10


class Hint(NamedTuple):
    weights: Matrix | None  # where the rows seem separable
    rows: Matrix  # those nearest to the boundary, or those that seem to contradict


def widest_margin(x: Matrix, y: Matrix) -> Hint:
    """Push the classes apart with weights in ±1, adding rows as they turn out to matter.

    This problem always has an optimum, so a contradiction shows in its duals and needs no ray.
    """
    count, width = x.shape
    signs = 2.0 * y - 1
    solver = _solver(width)
    step = 2 * width + 20
    new = np.concatenate([(y == label).nonzero()[0][:step] for label in (0, 1)])
    chosen = new[:0]
    while True:
        _add_rows(solver, np.c_[x[new] * signs[new, None], signs[new], -np.ones(len(new))])
        chosen = np.concatenate([chosen, new])
        if not _solved(solver):
            return Hint(None, chosen)
        solution = solver.getSolution()
        values = np.array(solution.col_value)
        weights, bias, margin = values[:width], values[width], values[width + 1]
        if margin < _ZERO:
            return Hint(None, chosen[np.abs(solution.row_dual) > _ZERO / 100])
        margins = signs * (x @ weights + bias)
        nearest = np.argsort(margins, kind="stable")[: 2 * step + len(chosen)]
        new = nearest[margins[nearest] < margin / 2]
        new = new[~np.isin(new, chosen)][:step]
        if not len(new):
            return Hint(weights, nearest[: min(count, 2 * step)])


def _solver(width: int) -> highspy.Highs:
    solver = highspy.Highs()
    solver.setOptionValue("output_flag", False)
    solver.setOptionValue("presolve", "off")
    solver.setOptionValue("primal_feasibility_tolerance", 1e-9)
    solver.setOptionValue("dual_feasibility_tolerance", 1e-9)
    # No bias or margin past these bounds is ever needed, and bounds spare the dual simplex a phase.
    bounds = np.array([*[1.0] * width, 4.0 * width + 4, 2.0 * width + 2])
    solver.addVars(width + 2, -bounds, bounds)
    solver.changeColCost(width + 1, -1.0)
    return solver


def _add_rows(solver: highspy.Highs, rows: Matrix) -> None:
    places, columns = rows.nonzero()
    starts = np.searchsorted(places, np.arange(len(rows))).astype(np.int32)
    low, high = np.zeros(len(rows)), np.full(len(rows), highspy.kHighsInf)
    values = rows[places, columns]
    solver.addRows(len(rows), low, high, len(values), starts, columns.astype(np.int32), values)


def _solved(solver: highspy.Highs) -> bool:
    # HiGHS goes on from where it stopped, so short runs let Ctrl-C and the time limit through.
    seconds = 0.5
    while True:
        tick()
        solver.setOptionValue("time_limit", solver.getRunTime() + min(seconds, seconds_left()))
        solver.run()
        if solver.getModelStatus() != highspy.HighsModelStatus.kTimeLimit:
            return bool(solver.getModelStatus() == highspy.HighsModelStatus.kOptimal)
        seconds *= 1.2
