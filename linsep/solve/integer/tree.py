"""Branch and bound: solve over the reals, and split the box where the solution is not whole.

The tree is the proof. Each leaf keeps multipliers of inequalities which show that its box holds no
solution at all, or none whose absolute weights add up to less than the leaf's bound.
"""

from __future__ import annotations

import heapq
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from math import inf
from typing import Any, Literal, NamedTuple, Protocol, TypeGuard

from linsep.kernel.boxes import Box, Limit, narrowed
from linsep.runtime.limits import tick
from linsep.solve.integer.system import System, Values
from linsep.solve.loop import Constraint

# Rows and conditions with multipliers. Numbers past the conditions stand for limits of the box.
Prices = list[tuple[Constraint, int]]
Path = tuple[tuple[int, int, int], ...]  # each step says: sign·variable ≥ least
Cut = tuple[int, int]  # a variable, and the greatest value of its lower part
Goal = Literal["first", "least", "every"]


@dataclass(slots=True)
class Node:
    prices: Prices
    split: tuple[int, int, Node, Node] | None = None

    def preorder(self) -> Iterator[Node]:
        """Each node, before its lower part and then its upper part."""
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            if node.split:
                pending += [node.split[3], node.split[2]]


class Relaxed(NamedTuple):
    """A case as it looks over the reals."""

    prices: Prices
    bound: Limit  # they prove this least sum of absolute weights; inf where there is no solution
    rank: Any = 0  # the open case of least rank is split first
    cut: Cut | None = None
    solution: Values | None = None  # an integer one in the box, where one is in sight
    state: Any = None  # from which the two parts are solved


class Relaxation(Protocol):
    system: System
    box: Box

    def solve(self, box: Box, path: Path, parent: Relaxed | None) -> Relaxed: ...


class _Case(NamedTuple):
    rank: Any
    ticket: int
    node: Node
    box: Box
    path: Path
    relaxed: Relaxed


class Search:
    """Looks for solutions whose absolute weights add up to `ceiling` at most.

    It wants the `first` one, the `least` one, or `every` one. It can be run on after a pause, and
    an interruption leaves `root` a proof of `lower_bound`.
    """

    def __init__(self, relaxation: Relaxation, ceiling: Limit, goal: Goal) -> None:
        self._relaxation, self.ceiling, self._goal = relaxation, ceiling, goal
        self.root = Node([])
        self.solutions: list[Values] = []  # for `least`, each is better than the one before
        self._open: list[_Case] = []
        self._ticket = count()
        self._started = False

    @property
    def lower_bound(self) -> Limit:
        if not self._started:
            return 0
        return min([self.ceiling + 1, *(case.relaxed.bound for case in self._open)])

    @property
    def finished(self) -> bool:
        if self._goal == "first" and self.solutions:
            return True
        return self._started and (not self._open or self._open[0].relaxed.bound > self.ceiling)

    @property
    def next_case(self) -> Relaxed:
        return self._open[0].relaxed

    def start(self, relaxed: Relaxed) -> None:
        self._keep(self.root, self._relaxation.box, (), relaxed)
        self._started = True

    def run(self, splits: int, depth: Limit = inf, solutions: Limit = inf) -> None:
        """Go on until it is finished, or has reached one of these limits."""
        if not self._started:
            self.start(self._relaxation.solve(self._relaxation.box, (), None))
        for _ in range(splits):
            if self.finished or len(self._open[0].path) >= depth:
                return
            if len(self.solutions) >= solutions:
                return
            tick()
            self._split()

    def offer(self, solution: Values | None) -> None:
        if self._is_wanted(solution):
            self.solutions.append(solution)
            if self._goal == "least":
                self.ceiling = self._relaxation.system.weight_sum(solution) - 1

    def _is_wanted(self, solution: Values | None) -> TypeGuard[Values]:
        return solution is not None and self._relaxation.system.weight_sum(solution) <= self.ceiling

    def _keep(self, node: Node, box: Box, path: Path, relaxed: Relaxed) -> None:
        node.prices = relaxed.prices
        if self._goal != "every":
            self.offer(relaxed.solution)
        elif self._is_wanted(relaxed.solution):
            if all(low == high for low, high in box):
                self.offer(relaxed.solution)
                return
            relaxed = relaxed._replace(cut=_towards(relaxed.solution, box))
        if relaxed.bound != inf and relaxed.bound <= self.ceiling:
            case = _Case(relaxed.rank, next(self._ticket), node, box, path, relaxed)
            heapq.heappush(self._open, case)

    def _split(self) -> None:
        _, _, node, box, path, relaxed = self._open[0]
        if relaxed.cut is None:
            raise RuntimeError("An open case has neither a solution nor a place to split.")
        j, at = relaxed.cut
        parts = [
            (narrowed(box, j, -inf, at), (*path, (j, -1, -at))),
            (narrowed(box, j, at + 1, inf), (*path, (j, 1, at + 1))),
        ]
        solved = [self._relaxation.solve(*part, relaxed) for part in parts]
        # Nothing below can be interrupted by the time limit, so the tree stays whole.
        heapq.heappop(self._open)
        children = Node([]), Node([])
        node.split, node.prices = (j, at, *children), []
        for child, part, found in zip(children, parts, solved, strict=True):
            self._keep(child, *part, found)


def _towards(solution: Values, box: Box) -> Cut:
    """A cut on the way to a box that holds this solution alone."""
    j = next(j for j, (low, high) in enumerate(box) if low < high)
    return (j, solution[j] - 1) if box[j][0] < solution[j] else (j, solution[j])
