"""The worst rows for given weights, as shortest paths in a decision diagram."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from linsep.runtime.limits import tick
from linsep.solve.grouping import Grouping
from linsep.solve.loop import RowBlock


class Graph(NamedTuple):
    """Nodes 0 and 1 are false and true. The others follow their children."""

    nodes: list[tuple[int, int, int]]  # the input, and the node for its value 0 and for 1
    root: int

    def lightest_row(self, weights: Sequence[int]) -> list[int] | None:
        if not self.root:
            return None
        # Each input starts at its cheaper value, so a path that skips it pays nothing.
        tick()
        off, on = [max(-w, 0) for w in weights], [max(w, 0) for w in weights]
        cost = [sum(off) + sum(on) + 1, 0]
        for i, low, high in self.nodes:
            a, b = cost[low] + off[i], cost[high] + on[i]
            cost.append(a if a < b else b)
        row, node = [int(w < 0) for w in weights], self.root
        while node > 1:
            i, low, high = self.nodes[node - 2]
            row[i] = int(cost[high] + on[i] < cost[low] + off[i])
            node = high if row[i] else low
        return row


class DiagramRows:
    def __init__(self, graphs: tuple[Graph, Graph], grouping: Grouping) -> None:
        self._graphs, self._grouping = graphs, grouping

    def worst(self, weights: Sequence[int], bias: int) -> RowBlock:
        grouping = self._grouping
        if grouping.ranked:
            # Ties go to the row that is extreme in the ranking, which implies the others.
            scale = len(weights) * grouping.n + 1
            weights = [w * scale + len(weights) - rank for rank, w in enumerate(weights)]
        full, _ = grouping.expand(weights)
        false, true = self._graphs
        found = [(false.lightest_row([-w for w in full]), 0), (true.lightest_row(full), 1)]
        rows = [[*grouping.counts(x), y] for x, y in found if x is not None]
        matrix = np.array(rows, dtype=np.int64).reshape(len(rows), len(weights) + 1)
        return RowBlock(matrix[:, :-1], matrix[:, -1])
