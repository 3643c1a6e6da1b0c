"""The tree of ranked self-dual functions, and its division into shards.

A node is a partial table. Its two children make one open row true or false, with all that follows.
"""

import heapq
from functools import cache
from typing import NamedTuple

import numpy as np

from linsep.model import bits
from linsep.model.arrays import as_row_set
from linsep.solve.tables.worst_rows import bit_rows

Shard = tuple[int, ...]  # the rows made true on the way to its root

_SHARDS = {6: 4, 7: 32, 8: 1024, 9: 65536}  # by the number of inputs counted


class Tree(NamedTuple):
    inputs: int
    above: list[int]  # for each row, those that are true if it is
    settled: list[int]  # these and their complements
    forced: Shard  # the least rows that are above their own complement, and so always true

    def complement(self, row: int) -> int:
        return len(self.above) - 1 - row

    def node(self, rows: Shard) -> tuple[int, int]:
        """The true rows and the open rows once these are made true."""
        true = settled = 0
        for row in (*self.forced, *rows):
            true, settled = true | self.above[row], settled | self.settled[row]
        return true, bits.all_rows(self.inputs) ^ settled


@cache
def tree(inputs: int) -> Tree:
    # For each row and each k: how many more of its first k inputs are on than off.
    leads = (2 * bit_rows(np.arange(1 << inputs), inputs) - 1).cumsum(axis=1)
    below = (leads[:, None] <= leads).all(axis=2)
    forced = (leads >= 0).all(axis=1).nonzero()[0]
    least = forced[below[np.ix_(forced, forced)].sum(axis=0) == 1]
    above, settled = (list(map(as_row_set, marks)) for marks in (below, below | below[:, ::-1]))
    return Tree(inputs, above, settled, tuple(least.tolist()))


def shards(n: int) -> list[Shard]:
    """Disjoint subtrees that hold all leaves for `n` inputs, the likely largest first."""
    whole = tree(n + 1)
    nodes: list[tuple[int, Shard]] = [(0, ())]
    while len(nodes) < _SHARDS.get(n, 1):
        _, shard = heapq.heappop(nodes)
        _, undecided = whole.node(shard)
        gains = {
            row: (whole.settled[row] & undecided).bit_count() for row in bits.members(undecided)
        }
        row = max(gains, key=lambda row: gains[row] * gains[whole.complement(row)])
        for child in (row, whole.complement(row)):
            heapq.heappush(nodes, (gains[child] - len(gains), (*shard, child)))
    return [shard for _, shard in sorted(nodes)]
