"""In bulk work, functions that differ only in the order and signs of inputs share one search."""

from functools import lru_cache
from itertools import accumulate, pairwise

from linsep.model.answers import Unit
from linsep.model.functions import LabelledRow
from linsep.solve.boolean import search
from linsep.solve.grouping import Grouping
from linsep.solve.loop import FixedRows
from linsep.solve.tables.screens import Ranked


def remembered_unit(ranked: Ranked) -> Unit | None:
    """None if the function is not separable."""
    grouping = ranked.grouping
    shared = _shared_unit(tuple(map(len, grouping.groups)), tuple(sorted(set(ranked.rows()))))
    if shared is None:
        return None
    weights, bias = grouping.expand(shared.weights, shared.bias)
    return Unit(tuple(weights), bias)


@lru_cache(2048)
def _shared_unit(sizes: tuple[int, ...], rows: tuple[LabelledRow, ...]) -> Unit | None:
    """A weight for each group."""
    groups = tuple(tuple(range(*ends)) for ends in pairwise(accumulate(sizes, initial=0)))
    grouping = Grouping(sum(sizes), groups, frozenset(), ranked=True)
    found = search(FixedRows.of(rows, len(sizes)), grouping)
    if not isinstance(found, Unit):
        return None
    return Unit(tuple(found.weights[group[0]] for group in groups), found.bias)
