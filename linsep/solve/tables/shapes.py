"""In bulk work, functions that differ only in the order and signs of inputs share one search."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from linsep.model import bits
from linsep.model.answers import Unit
from linsep.solve.boolean import search
from linsep.solve.grouping import Grouping
from linsep.solve.loop import Batch
from linsep.solve.tables.screens import Ranked


class _AllRows(NamedTuple):
    batch: Batch

    def worst(self, weights: Sequence[int], bias: int) -> Batch:
        return self.batch


def remembered_unit(ranked: Ranked) -> Unit | None:
    """None if the function is not separable."""
    grouping, n = ranked.grouping, ranked.grouping.n
    flips = sum(1 << n - 1 - i for i in grouping.flipped)
    members = [sum(1 << n - 1 - i for i in group) for group in grouping.groups]
    rows = frozenset(
        (*[((k ^ flips) & mask).bit_count() for mask in members], y)
        for y, side in enumerate((ranked.false, ranked.true))
        for k in bits.members(side)
    )
    if not (shared := _shared_unit(tuple(map(len, grouping.groups)), rows)):
        return None
    weights, bias = grouping.expand(shared.weights, shared.bias)
    return Unit(tuple(weights), bias)


@lru_cache(2048)
def _shared_unit(sizes: tuple[int, ...], rows: frozenset[tuple[int, ...]]) -> Unit | None:
    """A weight for each group. A row is its count in each group, and then its output."""
    groups = tuple(tuple(range(*ends)) for ends in pairwise(accumulate(sizes, initial=0)))
    matrix = np.array(sorted(rows), dtype=np.int64)
    source = _AllRows(Batch(matrix[:, :-1], matrix[:, -1]))
    found = search(source, Grouping(sum(sizes), groups, frozenset(), ranked=True), use_z3=False)
    if not isinstance(found, Unit):
        return None
    return Unit(tuple(found.weights[group[0]] for group in groups), found.bias)
