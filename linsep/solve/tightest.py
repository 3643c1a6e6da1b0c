"""The rows that come nearest to a unit's threshold, or pass it furthest on the wrong side."""

import numpy as np

from linsep.errors import Undecided
from linsep.model.answers import LocatedRow, Unit
from linsep.model.functions import Circuit, Function, Sample
from linsep.model.lines import line_at, line_of
from linsep.runtime.limits import time_limit
from linsep.solve.data.points import Points
from linsep.solve.grouping import Grouping
from linsep.solve.tables.rows import TableRows

_ILLUSTRATION_SECONDS = 10


def tightest_if_quick(function: Function, unit: Unit, count: int) -> list[LocatedRow]:
    """For illustrations, which can do without."""
    try:
        with time_limit(_ILLUSTRATION_SECONDS):
            return tightest(function, unit, count)
    except Undecided:
        return []


def tightest(function: Function, unit: Unit, count: int) -> list[LocatedRow]:
    """Up to `count` false rows of highest score and as many true rows of lowest, by score."""
    separate = Grouping.separate(len(function.inputs))
    if isinstance(function, Sample):
        points = Points.of(function)
        order = np.argsort(points.sums(unit.weights), kind="stable")
        chosen = [*order[points.y[order] == 0][-count:], *order[points.y[order] == 1][:count]]
        return [LocatedRow(points.row(k), int(points.y[k]), line_at(function, k)) for k in chosen]
    if isinstance(function, Circuit):
        from linsep.solve.circuits.diagrams import diagram_of
        from linsep.solve.circuits.paths import DiagramRows

        batch = DiagramRows(diagram_of(function).graphs(), separate).worst(unit.weights, 0)
        return [LocatedRow(*batch.row(k)) for k in range(len(batch.y))]
    batch = TableRows(function.true, function.false, separate).worst(unit.weights, 0)
    rows = sorted(map(batch.row, range(len(batch.y))), key=lambda row: (unit.score(row[0]), row))
    false, true = ([row for row in rows if row[1] == y] for y in (0, 1))
    return [LocatedRow(x, y, line_of(function, x)) for x, y in false[-count:] + true[:count]]
