"""The rows that come nearest to a unit's threshold, or pass it furthest on the wrong side.

It holds no method: it asks the separation oracle of the table, the circuit or the data.
"""

from linsep.errors import Undecided
from linsep.model.answers import LocatedRow, Unit
from linsep.model.documents import exact_scores
from linsep.model.functions import Circuit, Function, Sample
from linsep.model.rows import line_of, located_row
from linsep.runtime.limits import time_limit
from linsep.solve.grouping import Grouping
from linsep.solve.tables import TableRows

_ILLUSTRATION_SECONDS = 10  # longer than this, and a picture is better off without these rows


def tightest_if_quick(function: Function, unit: Unit, count: int) -> list[LocatedRow]:
    """For illustrations, which can do without, and so never wait for a large diagram."""
    try:
        with time_limit(_ILLUSTRATION_SECONDS):
            return tightest(function, unit, count, small_only=True)
    except Undecided:
        return []


def tightest(
    function: Function, unit: Unit, count: int, *, small_only: bool = False
) -> list[LocatedRow]:
    """Up to `count` false rows of highest score and as many true rows of lowest, by score."""
    separate = Grouping.separate(len(function.inputs))
    if isinstance(function, Sample):
        return _of_sample(function, unit, count)
    if isinstance(function, Circuit):
        from linsep.solve.circuits.diagrams import diagram_of  # only circuits need oxidd

        batch = diagram_of(function, small_only=small_only).rows(separate).worst(unit.weights, 0)
        return [LocatedRow(*batch.row(k)) for k in range(len(batch.y))]
    batch = TableRows(function.true, function.false, separate).worst(unit.weights, 0)
    rows = sorted(map(batch.row, range(len(batch.y))), key=lambda row: (unit.score(row[0]), row))
    false, true = ([row for row in rows if row[1] == y] for y in (0, 1))
    return [LocatedRow(x, y, line_of(function, x)) for x, y in false[-count:] + true[:count]]


def _of_sample(sample: Sample, unit: Unit, count: int) -> list[LocatedRow]:
    scores, _ = exact_scores(sample, unit.weights, unit.bias)
    order = sorted(range(len(scores)), key=scores.__getitem__)
    false, true = ([k for k in order if sample.labels[k] == y] for y in (0, 1))
    return [located_row(sample, k) for k in false[-count:] + true[:count]]
