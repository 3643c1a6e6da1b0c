"""The one module that speaks to oxidd: a circuit's binary decision diagram (BDD)."""

import os
import threading
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from math import inf
from typing import NamedTuple

from oxidd.bcdd import BCDDFunction, BCDDManager
from oxidd.util import DDMemoryError

from linsep.errors import Undecided
from linsep.model.functions import TRUE, Circuit, Gate
from linsep.runtime.limits import tick

Assignment = dict[int, int]  # a value for each of some inputs

_MAX_LEVELS = 10_000  # oxidd recurses once for each level
_MAX_HANDLES = 1_000_000  # nodes that are also held as Python objects
_STACK_VARIABLE = "OXIDD_STACK_SIZE"
_environment = threading.Lock()


def _new_manager(max_nodes: int) -> BCDDManager:
    """By default its thread reserves a gigabyte, and oxidd aborts the process if it cannot.

    Only the environment can say otherwise, and it is put back as it was.
    """
    with _environment:
        ours = _STACK_VARIABLE not in os.environ
        try:
            os.environ.setdefault(_STACK_VARIABLE, str(32 << 20))
            return BCDDManager(max_nodes, max(1 << 18, max_nodes // 2), 1)
        finally:
            if ours:
                os.environ.pop(_STACK_VARIABLE, None)


class DiagramTooLarge(Undecided):
    """Other ways of deciding may still work."""


def _too_large(size: str) -> DiagramTooLarge:
    return DiagramTooLarge(f"its decision diagram needs more than {size}, the limit")


class Graph(NamedTuple):
    """A diagram as a plain list, which is quick to walk.

    Nodes 0 and 1 are false and true. The others follow their children.
    """

    nodes: list[tuple[int, int, int]]  # the input, and the node for its value 0 and for 1
    root: int


class Effect(NamedTuple):
    raised: list[int] | None  # a row that the change turns true, if there is one
    lowered: list[int] | None  # and one that it turns false
    net: int  # how many more rows it turns true than false, if they were counted


class Diagram:
    def __init__(self, circuit: Circuit, order: Sequence[int], max_nodes: int) -> None:
        if len(order) > _MAX_LEVELS:
            raise _too_large(f"{_MAX_LEVELS:,} levels")
        self.circuit, self._max_nodes = circuit, max_nodes
        self._next_collection = max_nodes // 4
        self._max_handles = min(max_nodes, _MAX_HANDLES)
        self._n, self.order = len(circuit.inputs), tuple(order)
        self._level = {position: level for level, position in enumerate(order)}
        self._manager = _new_manager(max_nodes)
        self._manager.add_vars(len(order))
        self._constants = self._manager.false(), self._manager.true()
        self.complete = circuit.care == TRUE
        with self._within_memory():
            output, care = self._build(circuit)
            self._false, self._true = care & ~output, care & output

    @contextmanager
    def _within_memory(self) -> Iterator[None]:
        try:
            yield
        except DDMemoryError:
            raise _too_large(f"{self._max_nodes:,} nodes") from None

    def _step(self) -> None:
        """Between operations. oxidd's own collection comes too late for one that needs room."""
        tick()
        if self._manager.approx_num_inner_nodes() > self._next_collection:
            self._manager.gc()
            self._next_collection = self._manager.approx_num_inner_nodes() + self._max_nodes // 16

    def has_true_row(self) -> bool:
        return self._true.satisfiable()

    def node_count(self) -> int:
        return self._true.node_count()

    def _build(self, circuit: Circuit) -> list[BCDDFunction]:
        nodes = {i + 1: self._manager.var(level) for i, level in self._level.items()}
        nodes[0] = self._constants[0]
        gates = list(enumerate(circuit.gates, self._n + 1))
        last_use = {literal >> 1: node for node, gate in gates for literal in gate.operands}
        last_use[circuit.output >> 1] = last_use[circuit.care >> 1] = -1

        def value(literal: int) -> BCDDFunction:
            return ~nodes[literal >> 1] if literal & 1 else nodes[literal >> 1]

        for node, gate in gates:
            nodes[node] = self._gate(gate, [value(literal) for literal in gate.operands])
            # What no later gate needs is let go, so that its nodes can be collected.
            for literal in gate.operands:
                if last_use[literal >> 1] == node:
                    nodes.pop(literal >> 1, None)
        return [value(circuit.output), value(circuit.care)]

    def _gate(self, gate: Gate, operands: list[BCDDFunction]) -> BCDDFunction:
        weights = gate.weights or [1] * len(operands)
        terms = sorted(zip(operands, weights, strict=True), key=lambda t: t[0].node_level() or 0)
        if gate.kind == "atleast":
            return self._vote(terms, gate.quota)
        result = self._constants[gate.kind == "and"]
        for operand, _ in reversed(terms):
            self._step()
            result = result & operand if gate.kind == "and" else result ^ operand
        return result

    def _vote(self, terms: list[tuple[BCDDFunction, int]], quota: int) -> BCDDFunction:
        """Quotas that give the same function form an interval, so each is built only once."""
        false, true = self._constants
        rest = sum(weight for _, weight in terms)
        far = rest + quota
        spans = []
        for _, weight in [*terms, (true, 0)]:
            spans.append([(-far, 0, true), (rest + 1, far, false)])
            rest -= weight

        def lookup(i: int, wanted: int) -> tuple[int, int, BCDDFunction] | None:
            span = spans[i][bisect_right(spans[i], (wanted, inf)) - 1]
            return span if wanted <= span[1] else None

        pending, built = [(0, quota)], 0
        while not (whole := lookup(0, quota)):
            tick()
            i, wanted = pending[-1]
            operand, weight = terms[i]
            if not (low := lookup(i + 1, wanted)):
                pending.append((i + 1, wanted))
            elif not (high := lookup(i + 1, wanted - weight)):
                pending.append((i + 1, wanted - weight))
            else:
                start, end = max(low[0], high[0] + weight), min(low[1], high[1] + weight)
                place = bisect_right(spans[i], (wanted, inf))
                spans[i].insert(place, (start, end, operand.ite(high[2], low[2])))
                pending.pop()
                if (built := built + 1) > self._max_handles:
                    raise _too_large(f"{self._max_handles:,} nodes for one vote")
        return whole[2]

    def effect(self, before: Assignment, after: Assignment, *, count: bool = False) -> Effect:
        """What it does to the output to change some inputs from these values to those."""
        self._step()
        with self._within_memory():
            old, new = (
                BCDDFunction.make_substitution(
                    (self._level[i], self._constants[bit]) for i, bit in values.items()
                )
                for values in (before, after)
            )
            raises = self._false.substitute(old) & self._true.substitute(new)
            lowers = self._true.substitute(old) & self._false.substitute(new)
        levels = len(self.order)
        net = raises.sat_count(levels) - lowers.sat_count(levels) if count else 0
        return Effect(self._pick(raises), self._pick(lowers), net)

    def _pick(self, rows: BCDDFunction) -> list[int] | None:
        if (cube := rows.pick_cube()) is None:
            return None
        values = dict(zip(self.order, cube, strict=True))
        return [int(bool(values.get(i))) for i in range(self._n)]

    def graph(self, y: int) -> Graph:
        """The rows whose output is y."""
        root = self._true if y else self._false
        number = {self._constants[0]: 0, self._constants[1]: 1}
        nodes: list[tuple[int, int, int]] = []
        pending = [root]
        while pending:
            tick()
            if pending[-1] in number or not (children := pending[-1].cofactors()):
                pending.pop()
            elif missing := [child for child in children if child not in number]:
                pending += missing
            else:
                node = pending.pop()
                number[node] = len(number)
                position = self.order[node.node_level() or 0]
                nodes.append((position, number[children[1]], number[children[0]]))
                if len(nodes) > self._max_handles:
                    raise _too_large(f"{self._max_handles:,} nodes for one output")
        return Graph(nodes, number[root])
