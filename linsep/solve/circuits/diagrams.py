"""Deciding a circuit by its binary decision diagram (BDD; Bryant).

The diagram is screened for unateness and 2-monotonicity. Then shortest paths in it give the rows
that weights violate most, which is the separation oracle for row generation. Where the weights are
too many for that, a greedy heuristic of our own reads them off from the last level up.

A large diagram is built in a process of its own. One call into oxidd on it can outlast any time
limit, and oxidd aborts its process when memory runs out.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple, TypeVar, cast

import numpy as np

from linsep.errors import Undecided
from linsep.model.answers import Core, Decision, Unit
from linsep.model.functions import Circuit, Gate
from linsep.runtime.limits import tick
from linsep.runtime.workers import WorkerDied, killable
from linsep.solve.backends.oxidd import Diagram, DiagramTooLarge, Graph
from linsep.solve.circuits.structure import TiedCircuit, crossing, first_use_order, is_rule
from linsep.solve.grouping import Grouping
from linsep.solve.row_generation import RowBlock, RowSource, unit_or_core

Found = TypeVar("Found")

_SMALL_NODES = 50_000  # up to here no call outlasts a time limit by much
_SMALL_RULE_NODES = 600_000  # the calls on votes stay short at a larger size
MAX_NODES = 2_000_000  # bounds the memory of the worker
_MANY_GROUPS = 100  # past this the simplex takes seconds
_MAX_GROUPS = 1_000  # the simplex holds the square of this many numbers


class Graphs(NamedTuple):
    """A diagram's false rows and true rows, in a form that a worker can hand back."""

    order: tuple[int, ...]
    false: Graph
    true: Graph

    @classmethod
    def of(cls, diagram: Diagram) -> "Graphs":
        return cls(diagram.order, diagram.graph(0), diagram.graph(1))

    def rows(self, grouping: Grouping) -> RowSource:
        return _DiagramRows(self, grouping)


class _DiagramRows:
    def __init__(self, graphs: Graphs, grouping: Grouping, tied: TiedCircuit | None = None) -> None:
        self._graphs, self._grouping, self._tied = graphs, grouping, tied

    def worst(self, weights: Sequence[int], bias: int) -> RowBlock:
        grouping = self._grouping
        if grouping.ranked:
            # Ties go to the row that is extreme in the ranking, which implies the others.
            scale = len(weights) * grouping.n + 1
            weights = [w * scale + len(weights) - rank for rank, w in enumerate(weights)]
        full, _ = grouping.expand(weights)
        _, false, true = self._graphs
        if self._tied:
            full = self._tied.weights(full)
        found = [(_lightest_row(false, [-w for w in full]), 0), (_lightest_row(true, full), 1)]
        untied = self._tied.row if self._tied else list
        rows = [[*grouping.counts(untied(x)), y] for x, y in found if x is not None]
        matrix = np.array(rows, dtype=np.int64).reshape(len(rows), len(weights) + 1)
        return RowBlock(matrix[:, :-1], matrix[:, -1])


def _lightest_row(graph: Graph, weights: Sequence[int]) -> list[int] | None:
    """The shortest path from the root to true."""
    if not graph.root:
        return None
    # Each input starts at its cheaper value, so a path that skips it pays nothing.
    tick()
    off, on = [max(-w, 0) for w in weights], [max(w, 0) for w in weights]
    cost = [sum(off) + sum(on) + 1, 0]
    for i, low, high in graph.nodes:
        a, b = cost[low] + off[i], cost[high] + on[i]
        cost.append(a if a < b else b)
    row, node = [int(w < 0) for w in weights], graph.root
    while node > 1:
        i, low, high = graph.nodes[node - 2]
        row[i] = int(cost[high] + on[i] < cost[low] + off[i])
        node = high if row[i] else low
    return row


def with_small_diagram(work: Callable[[Diagram], Found], circuit: Circuit) -> Found:
    if sum(map(_most_nodes, circuit.gates)) > _SMALL_RULE_NODES:
        raise DiagramTooLarge("its votes are large")
    max_nodes = _SMALL_RULE_NODES if is_rule(circuit) else _SMALL_NODES
    return work(Diagram(circuit, first_use_order(circuit), max_nodes))


def _most_nodes(gate: Gate) -> int:
    """Of a vote: a level has at most a node for each quota that can be left."""
    if gate.kind != "atleast":
        return 0
    quotas = min(gate.quota, sum(gate.weights) - gate.quota + 1, 1 << len(gate.weights) // 2)
    return len(gate.weights) * quotas


def with_large_diagram(work: Callable[[Diagram], Found], circuit: Circuit) -> Found:
    """`work` and its result must pickle."""
    try:
        return cast(Found, killable(_in_either_order, work, circuit, MAX_NODES))
    except WorkerDied:
        raise DiagramTooLarge("its decision diagram does not fit in memory") from None


def _in_either_order(work: Callable[[Diagram], Found], circuit: Circuit, max_nodes: int) -> Found:
    first_use, given = first_use_order(circuit), tuple(circuit.support())
    try:
        diagram = Diagram(circuit, first_use, max_nodes)
    except DiagramTooLarge:
        if given == first_use:
            raise
    else:
        return work(diagram)
    return work(Diagram(circuit, given, max_nodes))


def diagram_of(circuit: Circuit, *, small_only: bool = False) -> Graphs:
    try:
        return with_small_diagram(Graphs.of, circuit)
    except DiagramTooLarge:
        if small_only:
            raise
        return with_large_diagram(Graphs.of, circuit)


def tied_circuit(circuit: Circuit, wired_alike: Grouping) -> TiedCircuit:
    """Of many groups none is tied, since the greedy method gives each input a weight of its own."""
    groups = wired_alike.groups
    return TiedCircuit(circuit, groups if len(groups) <= _MANY_GROUPS else ())


def decide_diagram(
    wired_alike: Grouping, tied: TiedCircuit, diagram: Diagram, *, shorten: bool
) -> Decision:
    """The diagram is that of the tied circuit."""
    if len(wired_alike.groups) > _MANY_GROUPS and (decision := _by_levels(diagram)):
        return decision
    screened = _screen(diagram, wired_alike)
    if isinstance(screened, Core):
        rows = (row._replace(x=tuple(tied.row(row.x))) for row in screened)
        return Decision(Core(sorted(rows)), "screen")
    if screened.ranked and len(screened.groups) > _MANY_GROUPS:
        strongest_first = [i for group in screened.groups for i in group]
        order = tuple(dict.fromkeys([*strongest_first, *diagram.order]))
        with suppress(DiagramTooLarge):
            if decision := _by_levels(Diagram(diagram.circuit, order, _SMALL_NODES)):
                return decision
    found = search_groups(
        _DiagramRows(Graphs.of(diagram), screened, tied), screened, shorten=shorten
    )
    return Decision(found, "simplex", () if isinstance(found, Core) else tied.inputs(diagram.order))


def _screen(diagram: Diagram, wired_alike: Grouping) -> Core | Grouping:
    """Four rows that show that it is not unate, or else what `_rank` finds."""
    chow = {}
    for group in wired_alike.groups:
        change = {group[0]: 0}, {group[0]: 1}
        raised, lowered, chow[group] = diagram.effect(*change, count=True)
        if raised and lowered:
            return crossing(raised, lowered, *change)
    return _rank(diagram, chow) if diagram.complete else wired_alike


def _rank(diagram: Diagram, chow: dict[tuple[int, ...], int]) -> Core | Grouping:
    """The groups by their Chow parameters, or four rows that show that it is not 2-monotonic."""
    flipped = frozenset(i for group in chow if chow[group] < 0 for i in group)
    ranked: list[tuple[int, ...]] = []
    for group in sorted(filter(chow.get, chow), key=lambda group: -abs(chow[group])):
        if ranked:
            i, j = ranked[-1][0], group[0]
            before = {i: int(i in flipped), j: int(j not in flipped)}
            after = {position: 1 - bit for position, bit in before.items()}
            raised, lowered, _ = diagram.effect(before, after)
            if raised and lowered:
                return crossing(raised, lowered, before, after)
            if not raised:  # nor lowered, as the first has the larger Chow parameter
                ranked[-1] += group
                continue
        ranked.append(group)
    return Grouping(len(diagram.circuit.inputs), tuple(ranked), flipped, ranked=True)


def search_groups(source: RowSource, grouping: Grouping, *, shorten: bool = True) -> Unit | Core:
    if len(grouping.groups) > _MAX_GROUPS:
        raise Undecided(f"it needs more than {_MAX_GROUPS:,} different weights, the limit")
    return unit_or_core(source, grouping, shorten=shorten)


def _by_levels(diagram: Diagram) -> Decision | None:
    if not diagram.complete or diagram.node_count() > _SMALL_NODES:
        return None
    unit = unit_by_levels(diagram.graph(1), diagram.order, len(diagram.circuit.inputs))
    return Decision(unit, "diagram", diagram.order) if unit else None


class _ExtremeSums(NamedTuple):
    """The sums of the inputs below some level, over a node's rows. None where it has no such."""

    highest_false: int | None
    lowest_true: int | None


def unit_by_levels(graph: Graph, order: Sequence[int], n: int) -> Unit | None:
    """From the last input up, give each the smallest weight that keeps every node separated.

    A node is separated when its false rows all weigh less than its true rows, so a separated root
    is a unit. No choice is taken back, and failing shows nothing. It succeeds on comparators and
    decision lists, whose weights grow so fast that each input only has to outweigh those below.
    """
    level = {position: k for k, position in enumerate(order)}
    at_level: dict[int, dict[int, tuple[int, int]]] = defaultdict(dict)
    first_parent = {graph.root: -1}  # the level, for each node
    for node, (position, low, high) in enumerate(graph.nodes, 2):
        at_level[level[position]][node] = low, high
        for child in (low, high):
            first_parent[child] = min(first_parent.get(child, n), level[position])
    weights, gaps = [0] * n, {0: _ExtremeSums(0, None), 1: _ExtremeSums(None, 0)}
    for k in reversed(range(len(order))):
        tick()
        # A node that an edge reaches past this level ignores its input.
        branches = {node: (node, node) for node in gaps if first_parent.get(node, n) < k}
        branches |= at_level[k]
        pairs = {node: (gaps[low], gaps[high]) for node, (low, high) in branches.items()}
        weight = _smallest_weight(list(pairs.values()))
        if weight is None:
            return None
        weights[order[k]] = weight
        gaps = {node: _joined(low, high, weight) for node, (low, high) in pairs.items()}
    lowest = gaps[graph.root].lowest_true
    return None if lowest is None else Unit(tuple(weights), -lowest)


def _smallest_weight(pairs: list[tuple[_ExtremeSums, _ExtremeSums]]) -> int | None:
    least, most = [], []
    for off, on in pairs:
        if off.highest_false is not None and on.lowest_true is not None:
            least.append(off.highest_false - on.lowest_true + 1)
        if off.lowest_true is not None and on.highest_false is not None:
            most.append(off.lowest_true - on.highest_false - 1)
    if least and most and max(least) > min(most):
        return None
    return min([max([0, *least]), *most])


def _joined(off: _ExtremeSums, on: _ExtremeSums, weight: int) -> _ExtremeSums:
    def present(without: int | None, with_it: int | None) -> list[int]:
        sums = [without, None if with_it is None else with_it + weight]
        return [total for total in sums if total is not None]

    return _ExtremeSums(
        max(present(off.highest_false, on.highest_false), default=None),
        min(present(off.lowest_true, on.lowest_true), default=None),
    )
