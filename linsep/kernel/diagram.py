"""Ordered binary decision diagrams (Bryant, 1986), which hold all the rows of a circuit at once."""

from bisect import bisect_right
from collections.abc import Callable, Generator, Sequence
from math import inf
from typing import Any

from linsep.kernel.values import Tick, TooLarge, need_room

MAX_NODES = 2_000_000  # of a decision diagram, with its cache: about half a gigabyte
NODE_BITS = 1024  # numbers of this length, kept beside a node, count as one node more

Task = Generator[Any, Any, Any]


def run_task(task: Task) -> Any:
    """Recursion of any depth: a task yields the calls it makes, and is sent their results."""
    stack, result = [task], None
    while stack:
        try:
            stack.append(stack[-1].send(result))
            result = None
        except StopIteration as done:
            stack.pop()
            result = done.value
    return result


class DecisionDiagram:
    """Edge 0 is false and 1 is true. Edge 2k leads to node k, and 2k + 1 is its negation.

    A node is its level and the edges for the input of that level being 0 and 1.
    """

    def __init__(self, levels: int, tick: Tick) -> None:
        self.nodes, self.tick = [(levels, 0, 0)], tick
        self.edges: dict[tuple[int, int, int], int] = {}
        self.cache: dict[tuple[int, int, int], int] = {}
        self.held = 0  # results kept while one gate is built

    def hold(self, results: int) -> None:
        self.tick()
        self.held += results
        if len(self.nodes) + self.held > MAX_NODES:
            raise TooLarge(f"the checker's decision diagram passed {MAX_NODES:,} nodes")

    def level(self, edge: int) -> int:
        return self.nodes[edge >> 1][0]

    def node(self, level: int, low: int, high: int) -> int:
        if low == high:
            return low
        negated = low & 1  # a stored low edge is never negated, so each function has one edge
        key = (level, low ^ negated, high ^ negated)
        if key not in self.edges:
            self.edges[key] = 2 * len(self.nodes)
            self.nodes.append(key)
        return self.edges[key] ^ negated

    def branches(self, edge: int, level: int) -> tuple[int, int]:
        top, low, high = self.nodes[edge >> 1]
        if top != level:
            return edge, edge
        negated = edge & 1
        return low ^ negated, high ^ negated

    def ite(self, f: int, g: int, h: int) -> Task:
        """If f then g else h."""
        if f == 1 or g == h:
            return g
        if f == 0:
            return h
        if g < 2 and h < 2:
            return f ^ h  # f itself, or its negation
        if (f, g, h) not in self.cache:
            level = min(self.level(f), self.level(g), self.level(h))
            (f0, f1), (g0, g1), (h0, h1) = (self.branches(edge, level) for edge in (f, g, h))
            low = yield self.ite(f0, g0, h0)
            high = yield self.ite(f1, g1, h1)
            self.hold(1)
            self.cache[f, g, h] = self.node(level, low, high)
        return self.cache[f, g, h]

    def gate(self, kind: str, terms: list[tuple[int, int]], quota: int) -> int:
        """The edge of a gate, from the edge and weight of each operand."""
        self.tick()
        self.cache, self.held = {}, 0
        if kind == "atleast":
            return self.votes(terms)(quota)[2]
        terms = sorted(terms, key=lambda term: self.level(term[0]))
        edge = 1 if kind == "and" else 0
        for operand, weight in reversed(terms):
            if kind == "and":
                edge = run_task(self.ite(operand, edge, 0))
            elif weight % 2:
                edge = run_task(self.ite(operand, edge ^ 1, edge))
        return edge

    def votes(self, terms: Sequence[tuple[int, int]]) -> Callable[[int], tuple[int, int, int]]:
        """For a quota: an interval of quotas with one answer, and where the true operands reach it.

        known[i] holds (a, b, edge), in order: terms i onwards reach each quota in a..b on `edge`.
        """
        terms = sorted(terms, key=lambda term: self.level(term[0]))
        far = sum(weight for _, weight in terms) + 1  # no row reaches this
        size = 1 + far.bit_length() // NODE_BITS
        need_room(2 * len(terms), far.bit_length())
        known, rest = [[(-far, 0, 1), (1, far, 0)]], 0
        for _, weight in reversed(terms):
            rest += weight
            known.append([(-far, 0, 1), (rest + 1, far, 0)])
        known.reverse()

        def reach(i: int, wanted: int) -> Task:
            place = bisect_right(known[i], (wanted, inf))
            if wanted <= known[i][place - 1][1]:
                return known[i][place - 1]
            operand, weight = terms[i]
            a0, b0, low = yield reach(i + 1, wanted)
            a1, b1, high = yield reach(i + 1, wanted - weight)
            edge = yield self.ite(operand, high, low)
            known[i].insert(place, (max(a0, a1 + weight), min(b0, b1 + weight), edge))
            self.hold(size)
            return known[i][place]

        return lambda quota: run_task(reach(0, max(0, min(quota, far))))

    def least(self, edge: int, weights: Sequence[int]) -> int | None:
        """The least weighted sum of a row where `edge` is true, if any: a shortest path.

        Each input starts at its cheaper value, so a path that skips it pays nothing.
        """
        nodes = self.nodes[1 : (edge >> 1) + 1]
        need_room(2 * len(nodes), sum(map(abs, weights)).bit_length())
        cost: list[int | None] = [None, 0]  # of each edge; a node comes after its branches
        for level, low, high in nodes:
            self.tick()
            steps = ((low, max(-weights[level], 0)), (high, max(weights[level], 0)))
            for negated in (0, 1):
                ways = []
                for branch, extra in steps:
                    onward = cost[branch ^ negated]
                    if onward is not None:
                        ways.append(onward + extra)
                cost.append(min(ways))
        found = cost[edge]
        if found is None:
            return None
        return found + sum(weight for weight in weights if weight < 0)
