"""The machine with the shortest weights among those whose every lead is 1 or more.

That is the hard margin of Crammer and Singer, with free biases. Floating point finds it, so what
the checker then confirms is that the machine fits, not that it is the widest.
"""

import numpy as np
from scipy import sparse

from linsep.model.packing import Array
from linsep.questions.multiclass.certificate import Machine
from linsep.questions.multiclass.fitting import (
    Classified,
    add_hardest,
    exact_leads,
    rounded_machine,
)
from linsep.solve.data import lengths
from linsep.solve.data.matrix import Floats
from linsep.solve.data.widest import BIAS_COLUMN, towards_widest

_ERROR = 1e-5  # of a lead
_MOST_ENTRIES = 8_000_000  # of the comparisons in play


def widest_machine(rows: Classified, start: Machine) -> Machine | None:
    """From a machine that fits. None where the data is too large, or too fine for floats."""
    points = rows.points.copy()
    factors, _ = lengths.to_own_units(points, lengths.ranges(rows.data), BIAS_COLUMN)
    leads = exact_leads(rows, start)
    chosen = np.zeros(leads.shape, dtype=bool)
    # With a comparison for each class to win, the biases alone cannot meet them all.
    for c in range(rows.class_count):
        chosen.flat[np.where(rows.y[:, None] == c, leads, np.inf).argmin()] = True
    step = min(2 * rows.class_count * points.shape[1] + 100, len(rows.y))
    while True:
        add_hardest(chosen, leads, step)
        if 2 * np.count_nonzero(chosen) * points.size / len(rows.y) > _MOST_ENTRIES:
            return None
        found = _shortest(_kesler_rows(points, rows.y, chosen), rows.class_count)
        if found is None:
            return None
        weights = found.reshape(-1, rows.class_count) * np.append(factors, BIAS_COLUMN)[:, None]
        leads = rows.leads(weights)
        if (chosen | (leads > 1 - _ERROR)).all():
            return rounded_machine(rows, weights, kept=1 - _ERROR)


def _kesler_rows(points: Floats, y: Array, chosen: Array) -> Floats:
    """A row for each chosen comparison. The weights of all classes on one input stand together."""
    picked, rivals = chosen.nonzero()
    count, part = chosen.shape[1], sparse.csr_array(points[picked])
    sizes, shape = np.diff(part.indptr), (len(picked), count * points.shape[1])
    own, other = (
        sparse.csr_array(
            (part.data, count * part.indices.astype(int) + np.repeat(c, sizes), part.indptr), shape
        )
        for c in (y[picked], rivals)
    )
    return own - other


def _shortest(comparisons: Floats, biases: int) -> Array | None:
    with np.errstate(all="ignore"):
        for weights, leads, multipliers in towards_widest(comparisons, biases):
            if leads.min() > 1 - _ERROR and leads[multipliers > 0].max(initial=0) < 1 + _ERROR:
                return weights
    return None
