"""The deciding loop for a Boolean function, whether a table or a diagram supplies the rows."""

from collections.abc import Sequence
from functools import partial
from typing import cast

from linsep.model.answers import Core, Unit
from linsep.model.arrays import weighted_sums
from linsep.model.functions import LabelledRow
from linsep.solve.cores import irreducible
from linsep.solve.grouping import Grouping
from linsep.solve.loop import Constraint, FreeSpace, RankedSpace, RowChooser, RowSource
from linsep.solve.simplex import Simplex
from linsep.solve.small_units import Gap, Model, small_unit


def search(source: RowSource, grouping: Grouping) -> Unit | Core:
    """Small `ge` weights, or a core from which no row can be dropped."""
    sizes = [len(group) for group in grouping.groups]
    space = RankedSpace(sizes) if grouping.ranked else FreeSpace(sizes)
    simplex: Simplex[Constraint] = Simplex(space.cost)
    if clash := RowChooser(source, space).settle(simplex):
        return irreducible(grouping.real_rows(cast(list[tuple[LabelledRow, int]], clash)))
    vertex = simplex.vertex()
    model = Model(*space.unit(vertex.variables), vertex.denominator)
    return small_unit(model, partial(gap, source), grouping)


def gap(source: RowSource, weights: Sequence[int]) -> Gap:
    x, y = source.worst(weights, 0)
    labelled = list(zip(weighted_sums(x, weights).tolist(), y.tolist(), strict=True))
    return (
        min((total for total, label in labelled if label), default=None),
        max((total for total, label in labelled if not label), default=None),
    )
