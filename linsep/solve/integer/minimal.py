"""Integer weights of least absolute sum, by branch and bound in exact arithmetic."""

from __future__ import annotations

import heapq
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import count
from math import lcm

from linsep.errors import Undecided
from linsep.model.answers import Convention, Core, CoreRow, Decision, Unit
from linsep.model.bounds import DualBound, Split, WeightBound
from linsep.model.functions import Circuit, Function, LabelledRow, Sample
from linsep.model.numbers import simplest, whole_numbers
from linsep.runtime.limits import grace_period
from linsep.solve.data.points import Points
from linsep.solve.grouping import Grouping
from linsep.solve.loop import Constraint, FreeSpace, RowChooser, RowSource
from linsep.solve.simplex import Simplex, as_constraints, exact_matrix
from linsep.solve.tables.rows import TableRows

_MAX_SPLITS = 10_000
_MAX_DEPTH = 100  # JSON readers limit nesting
_MAX_WEIGHTS = 300

_Path = tuple[tuple[int, int, int], ...]  # each step says: sign·variable ≥ least
_Prices = list[tuple[Constraint, int]]


@dataclass
class _Node:
    path: _Path
    prices: _Prices
    split: tuple[int, int, _Node, _Node] | None = None


class _Search:
    def __init__(self, source: RowSource, space: FreeSpace, grouping: Grouping, best: Unit) -> None:
        self._chooser, self._space, self._grouping = RowChooser(source, space), space, grouping
        self.best, self.root = best, _Node((), [])
        self._open: list[tuple[Fraction, int, _Node, Simplex[Constraint]]] = []
        self._ticket = count()

    @property
    def lower_bound(self) -> int:
        return min([self.best.weight_sum, *(-(-cost // 1) for cost, *_ in self._open[:1])])

    def run(self, *, split: bool) -> None:
        simplex: Simplex[Constraint] = Simplex(self._space.cost)
        try:
            self._chooser.settle(simplex)
            self._offer(simplex)
        finally:
            # The dual simplex holds a valid bound at every step, even when time runs out.
            self._keep(self.root, simplex)
        for _ in range(_MAX_SPLITS * split):
            if self.lower_bound == self.best.weight_sum or len(self._open[0][2].path) == _MAX_DEPTH:
                return
            self._split()

    def _values(self, simplex: Simplex[Constraint]) -> tuple[list[int], int]:
        denominator, *variables, _ = simplex.point()
        weights, bias = self._space.unit(variables)
        return [*weights, bias], denominator

    def _offer(self, simplex: Simplex[Constraint]) -> None:
        values, denominator = self._values(simplex)
        if not any(value % denominator for value in values):
            *weights, bias = (value // denominator for value in values)
            unit = Unit(tuple(self._grouping.expand(weights)[0]), bias)
            self.best = unit if unit.weight_sum < self.best.weight_sum else self.best

    def _keep(self, node: _Node, simplex: Simplex[Constraint]) -> None:
        node.prices, point = simplex.prices(), simplex.point()
        heapq.heappush(
            self._open, (Fraction(point[-1], point[0]), next(self._ticket), node, simplex)
        )

    def _split(self) -> None:
        _, _, node, simplex = self._open[0]
        values, denominator = self._values(simplex)
        fractional = [j for j, value in enumerate(values) if value % denominator]
        # Small weights fix the large ones, and the bias follows from them all.
        j = min(fractional, key=lambda j: (j == len(values) - 1, abs(values[j])))
        at = values[j] // denominator
        children = []
        for step in ((j, -1, -at), (j, 1, at + 1)):
            child, solved = _Node((*node.path, step), []), simplex.copy()
            rows = [self._bound_row(*step) for step in child.path]
            child.prices = self._chooser.settle(solved, as_constraints(exact_matrix(rows))) or []
            children.append((child, solved))
        heapq.heappop(self._open)
        node.split = (j, at, children[0][0], children[1][0])
        for child, solved in children:
            if not child.prices:
                self._offer(solved)
                self._keep(child, solved)

    def _bound_row(self, variable: int, sign: int, least: int) -> list[int]:
        half = [sign * (j == variable) for j in range(len(self._space.cost) // 2)]
        return [-least, *half, *(-entry for entry in half)]

    def proof(
        self, node: _Node, real_rows: Callable[[list[tuple[LabelledRow, int]]], Core]
    ) -> DualBound | Split:
        if node.split:
            j, at, below, above = node.split
            groups = self._grouping.groups
            variable = groups[j][0] if j < len(groups) else self._grouping.n
            return Split(variable, at, self.proof(below, real_rows), self.proof(above, real_rows))
        scaled = [m * (1 if isinstance(tag, int) else self._space.one) for tag, m in node.prices]
        prices = list(zip((tag for tag, _ in node.prices), whole_numbers(scaled), strict=True))
        splits = tuple(sum(m for tag, m in prices if tag == k) for k in range(len(node.path)))
        return DualBound(real_rows([(t, m) for t, m in prices if not isinstance(t, int)]), splits)


def least_weights(
    function: Function, convention: Convention, decision: Decision, start: Unit
) -> tuple[Decision, WeightBound]:
    """The best weights found in the time allowed, and a proved bound on the best there are."""
    best, bound, order = start, WeightBound(0, DualBound((), ())), decision.order
    with suppress(Undecided):
        sources, order = _sources(function, order)
        for source, grouping in sources:
            if best.weight_sum > bound.lower_bound and len(grouping.groups) <= _MAX_WEIGHTS:
                best, found = _bounded(source, grouping, convention, best)
                bound = max(bound, found, key=lambda b: b.lower_bound)
    decided_by = decision.decided_by if best == start else "simplex"
    return Decision(best, decided_by, order), bound


def _sources(
    function: Function, order: tuple[int, ...]
) -> tuple[list[tuple[RowSource, Grouping]], tuple[int, ...]]:
    separate = Grouping.separate(len(function.inputs))
    if isinstance(function, Sample):
        return [(Points.of(function), separate)], order
    if not isinstance(function, Circuit):
        return [(TableRows(function.true, function.false, separate), separate)], order
    from linsep.solve.circuits.decide import diagram_of
    from linsep.solve.circuits.paths import DiagramRows
    from linsep.solve.circuits.structure import interchangeable

    # Equal weights for interchangeable inputs give the same bound over the reals, and far sooner.
    diagram = diagram_of(function)
    graphs = diagram.graphs()
    wired = Grouping(separate.n, tuple((i,) for i in function.support()))
    groupings = dict.fromkeys([interchangeable(function), wired])
    return [(DiagramRows(graphs, grouping), grouping) for grouping in groupings], diagram.order


def _bounded(
    source: RowSource, grouping: Grouping, convention: Convention, best: Unit
) -> tuple[Unit, WeightBound]:
    sizes = [len(group) for group in grouping.groups]
    one, share = source.one if isinstance(source, Points) else 1, lcm(*sizes)
    search = _Search(source, FreeSpace(sizes, one, strict=convention == "gt"), grouping, best)

    def real_rows(rows: list[tuple[LabelledRow, int]]) -> Core:
        if not isinstance(source, Points):
            return grouping.real_rows(((row, m * share) for row, m in rows), even=True)
        return Core(
            CoreRow(tuple(simplest(Fraction(v, one)) for v in x), y, m) for (x, y), m in rows
        )

    with suppress(Undecided):
        search.run(split=share == 1)  # a split would tell the inputs of a group apart
    with grace_period():
        return search.best, WeightBound(search.lower_bound, search.proof(search.root, real_rows))
