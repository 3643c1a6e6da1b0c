"""Best-first branch and bound (Land and Doig) for integer weights, with the tree kept as a proof.

Each node solves the linear relaxation in a box, and splits the box at an unknown whose value is not
whole. Each leaf keeps multipliers of inequalities, which show that its box holds no solution, or
none whose absolute weights add up to less than the leaf's bound.

`ExactRelaxation` solves a node by the exact dual simplex, warm-started from its parent. Two primal
heuristics look for integer solutions near its vertex: scaling with rounding, and one of our own,
which tries small slacks in the tight rows.
"""

from __future__ import annotations

import heapq
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import count
from math import ceil, inf
from operator import mul
from typing import Any, Literal, NamedTuple, Protocol, TypeGuard

import numpy as np

from linsep.inequalities import margins, signed_rows
from linsep.kernel.branch_and_bound import Box, Limit, Premise, narrowed
from linsep.model.answers import Convention
from linsep.model.arrays import Array, exact_matrix, weighted_sums
from linsep.model.functions import Circuit, Function, LabelledRow, Row, Sample
from linsep.model.numbers import counted
from linsep.runtime.limits import tick
from linsep.runtime.progress import Stage
from linsep.solve.certificates import nearest_integers
from linsep.solve.circuits.structure import interchangeable
from linsep.solve.data.points import ExactPoints, unscaled
from linsep.solve.grouping import Grouping
from linsep.solve.row_generation import (
    Constraint,
    FixedRows,
    FreeSpace,
    RowBlock,
    RowGenerator,
    RowSource,
)
from linsep.solve.simplex import Simplex, as_constraints
from linsep.solve.tables import TableRows

Values = tuple[int, ...]  # a weight for each group of inputs, and then the bias

_FEW_CELLS = 6_000  # data of this size is handed over whole, which saves rounds of row generation
_SLACK_TRIALS = 200  # each solves the relaxation again
_UNTRIED = 1e3  # times the average loss, so that each unknown gets its trial
_FLOOR = 1e-4  # times the average loss, so that a side that loses nothing does not hide the other


class _PseudoCosts:
    """Pseudo-cost branching: split at the unknown whose splits have lost the most margin."""

    def __init__(self, unknowns: int) -> None:
        # For the lower part and the upper part: margin lost for each step, and how often.
        self._losses, self._counts = np.zeros((2, unknowns)), np.zeros((2, unknowns))

    def record(self, variables: Array, upper: Array, losses: Array, distances: Array) -> None:
        places = upper.astype(int), variables
        np.add.at(self._losses, places, np.maximum(losses, 0) / np.maximum(distances, 1e-3))
        np.add.at(self._counts, places, 1)

    @property
    def average(self) -> float:
        return float((self._losses.sum() + 1e-9) / (self._counts.sum() + 1))

    def scores(self, fractions: Array) -> Array:
        """For each point and unknown, the product of what the two parts are expected to lose."""
        average = self.average
        known = self._losses / np.maximum(self._counts, 1)
        lower, upper = np.where(self._counts > 0, known, _UNTRIED * average)
        losses = np.maximum([lower * fractions, upper * (1 - fractions)], _FLOOR * average)
        return np.asarray(losses[0] * losses[1])


@dataclass(frozen=True)
class WeightSystem:
    """The inequalities on the weights and bias: a function's rows, and further conditions."""

    source: RowSource
    grouping: Grouping
    convention: Convention
    one: int = 1  # what the number 1 is in the scale of the rows
    conditions: Sequence[Premise] = ()
    # Of a circuit: the inputs that are wired alike, and its rows for any finer grouping.
    wiring: tuple[Grouping, Callable[[Grouping], RowSource]] | None = None
    values: Sequence[int] = ()  # if any, each weight is one of these. They are sorted

    @property
    def n(self) -> int:
        return len(self.grouping.groups)

    @cached_property
    def pseudo_costs(self) -> _PseudoCosts:
        """Shared by the searches of all regions, so that each learns from those before."""
        return _PseudoCosts(self.n + 1)

    def under(self, conditions: Sequence[Premise], values: Sequence[int] = ()) -> WeightSystem:
        return replace(self, conditions=conditions, values=values)

    def stray_weight(self, weights: Sequence[int]) -> int | None:
        """The position of a weight that is not among the `values`."""
        if not self.values:
            return None
        return next((j for j, w in enumerate(weights[: self.n]) if w not in self.values), None)

    def neighbours(self, variable: int, at: int) -> tuple[int, int]:
        """The greatest value that an unknown may have up to `at`, and the least above that."""
        place = bisect_right(self.values, at)
        if variable == self.n or not 0 < place < len(self.values):
            return at, at + 1
        return self.values[place - 1], self.values[place]

    def weight_sum(self, values: Values) -> int:
        pairs = zip(self.grouping.groups, values[:-1], strict=True)
        return sum(len(group) * abs(weight) for group, weight in pairs)

    def unscaled(self, x: Row) -> Row:
        """A row of the source, as the function has it."""
        return unscaled(x, self.one)

    def premises(self, batch: RowBlock) -> Array:
        least = margins(batch.y, self.convention)
        return np.hstack([signed_rows(batch.x, batch.y, self.one), least[:, None]])

    def biases(self, weights: Sequence[int], box: Box) -> tuple[Limit, Limit]:
        """The least and the greatest bias that makes these weights a solution; they may cross."""
        if not _is_inside(weights, box) or self.stray_weight(weights) is not None:
            return inf, -inf
        low, high = box[-1]
        for factor, wanted in self._bias_constraints(weights):  # factor·bias ≥ wanted
            if factor > 0:
                low = max(low, ceil(Fraction(wanted, factor)))
            elif factor < 0:
                high = min(high, wanted // factor)
            elif wanted > 0:
                return inf, -inf
        return low, high

    def _bias_constraints(self, weights: Sequence[int]) -> list[tuple[int, int]]:
        constraints = [(c[-2], c[-1] - sum(map(mul, c, weights))) for c in self.conditions]
        x, y = self.source.worst(weights, 0)
        sums = weighted_sums(x, weights)
        least = margins(np.array([0, 1]), self.convention).tolist()
        if (y == 1).any():
            constraints.append((self.one, least[1] - int(sums[y == 1].min())))
        if (y == 0).any():
            constraints.append((-self.one, least[0] + int(sums[y == 0].max())))
        return constraints

    def with_bias(self, weights: Sequence[int], box: Box) -> Values | None:
        """These weights with the bias nearest to 0 that makes them a solution, if any does."""
        low, high = self.biases(weights, box)
        return (*weights, min(max(0, low), high)) if low <= high else None


def _is_inside(weights: Sequence[int], box: Box) -> bool:
    return all(low <= w <= high for w, (low, high) in zip(weights, box[:-1], strict=True))


def open_box(function: Function, *, bias: bool) -> Box:
    """No limits, except that an unused input has no weight, and perhaps there is no bias."""
    n = len(function.inputs)
    used = set(function.support() if isinstance(function, Circuit) else range(n))
    return tuple((-inf, inf) if j in used or (bias and j == n) else (0, 0) for j in range(n + 1))


def system_of(
    function: Function, convention: Convention, order: tuple[int, ...]
) -> tuple[WeightSystem, tuple[int, ...]]:
    """The function's rows, and the order of inputs in which a circuit's diagram could be built."""
    separate = Grouping.separate(len(function.inputs))
    if isinstance(function, Sample):
        points = ExactPoints.of(function)
        few = len(points) * separate.n <= _FEW_CELLS
        source = FixedRows(RowBlock(points.x, points.y)) if few else points
        return WeightSystem(source, separate, convention, points.one), order
    if not isinstance(function, Circuit):
        rows = TableRows(function.true, function.false, separate)
        return WeightSystem(rows, separate, convention), order
    from linsep.solve.circuits.diagrams import diagram_of  # only circuits need oxidd

    with Stage("diagram", counted(separate.n, "input")) as stage:
        diagram = diagram_of(function)
        stage.outcome = counted(len(diagram.true.nodes), "node")
    wiring = interchangeable(function), diagram.rows
    return WeightSystem(diagram.rows(separate), separate, convention, wiring=wiring), diagram.order


# Rows and conditions with multipliers. Numbers past the conditions stand for limits of the box.
Multipliers = Iterable[tuple[Constraint, int]]
Path = tuple[tuple[int, int, int], ...]  # each step says: sign·variable ≥ least
BranchPoint = tuple[int, int]  # a variable, and the greatest value of its lower part
Goal = Literal["first", "least", "every"]


@dataclass(slots=True)
class Node:
    multipliers: Multipliers
    split: tuple[int, int, Node, Node] | None = None

    def preorder(self) -> Iterator[Node]:
        """Each node, before its lower part and then its upper part."""
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            if node.split:
                pending += [node.split[3], node.split[2]]


class RelaxedSolution(NamedTuple):
    """The solution of the linear relaxation at one node."""

    multipliers: Multipliers
    bound: Limit  # they prove this least sum of absolute weights; inf where there is no solution
    priority: Any = 0  # the open node with the least is split first
    branch: BranchPoint | None = None
    solution: Values | None = None  # an integer one in the box, if the relaxation came upon one
    state: Any = None  # the warm start for its two children


_EMPTY = RelaxedSolution([], inf)  # of a box whose sides cross


Subproblem = tuple[Box, Path, RelaxedSolution | None]  # the last is its parent's


class Relaxation(Protocol):
    system: WeightSystem
    box: Box

    @property
    def batch(self) -> int:
        """How many nodes to split at once."""

    def solve_all(self, subproblems: Sequence[Subproblem]) -> list[RelaxedSolution]: ...


class _OpenNode(NamedTuple):
    priority: Any
    ticket: int
    node: Node
    box: Box
    path: Path
    relaxed: RelaxedSolution


class BranchAndBound:
    """Looks for solutions whose absolute weights add up to `ceiling` at most.

    It wants the `first` one, the `least` one, or `every` one. It can resume after a pause, and
    an interruption leaves `root` a proof of `lower_bound`.
    """

    def __init__(self, relaxation: Relaxation, ceiling: Limit, goal: Goal) -> None:
        self._relaxation, self.ceiling, self._goal = relaxation, ceiling, goal
        self.root = Node(())
        self.at_root: RelaxedSolution | None = None  # once the search has started
        self.solutions: list[Values] = []  # for `least`, each is better than the one before
        self._open: list[_OpenNode] = []
        self._ticket = count()

    @property
    def lower_bound(self) -> Limit:
        if self.at_root is None:
            return 0
        return min([self.ceiling + 1, *(node.relaxed.bound for node in self._open)])

    @property
    def finished(self) -> bool:
        if self._goal == "first" and self.solutions:
            return True
        if self.at_root is None:
            return False
        return not self._open or self._open[0].relaxed.bound > self.ceiling

    @property
    def refuted(self) -> bool:
        """Whether the tree proves that the region holds no solution."""
        return self.finished and not self.solutions

    @property
    def best(self) -> Values | None:
        return self.solutions[-1] if self.solutions else None

    @property
    def next_node(self) -> RelaxedSolution:
        return self._open[0].relaxed

    def start(self, relaxed: RelaxedSolution) -> None:
        self._keep(self.root, self._relaxation.box, (), relaxed)
        self.at_root = relaxed

    def run(self, splits: int, depth: Limit = inf, solutions: Limit = inf) -> None:
        """Go on until it is finished, or has reached one of these limits."""
        if self.at_root is None:
            self.start(*self._relaxation.solve_all([(self._relaxation.box, (), None)]))
        while splits > 0:
            if self.finished or len(self._open[0].path) >= depth:
                return
            if len(self.solutions) >= solutions:
                return
            tick()
            batch = min(splits, self._relaxation.batch, len(self._open))
            self._split_first(batch)
            splits -= batch

    def offer(self, solution: Values | None) -> None:
        if self._is_wanted(solution):
            self.solutions.append(solution)
            if self._goal == "least":
                self.ceiling = self._relaxation.system.weight_sum(solution) - 1

    def _is_wanted(self, solution: Values | None) -> TypeGuard[Values]:
        system = self._relaxation.system
        if solution is None or system.stray_weight(solution) is not None:
            return False
        return bool(system.weight_sum(solution) <= self.ceiling)

    def _keep(self, node: Node, box: Box, path: Path, relaxed: RelaxedSolution) -> None:
        node.multipliers = relaxed.multipliers
        point = relaxed.solution
        if point and (j := self._relaxation.system.stray_weight(point)) is not None:
            relaxed = relaxed._replace(solution=None, branch=(j, point[j]))
        if self._goal != "every":
            self.offer(relaxed.solution)
        elif self._is_wanted(relaxed.solution):
            if all(low == high for low, high in box):
                self.offer(relaxed.solution)
                return
            relaxed = relaxed._replace(branch=_towards(relaxed.solution, box))
        if relaxed.bound != inf and relaxed.bound <= self.ceiling:
            entry = _OpenNode(relaxed.priority, next(self._ticket), node, box, path, relaxed)
            heapq.heappush(self._open, entry)

    def _split_first(self, batch: int) -> None:
        parents = [heapq.heappop(self._open) for _ in range(batch)]
        try:
            parts = [part for parent in parents for part in self._parts(parent)]
            solved = iter(self._relaxation.solve_all(list(filter(_has_room, parts))))
        except BaseException:
            for parent in parents:
                heapq.heappush(self._open, parent)
            raise
        # Nothing below can be interrupted by the time limit, so the tree stays whole.
        for parent, below, above in zip(parents, parts[::2], parts[1::2], strict=True):
            (j, _, minus_at), (_, _, after) = below[1][-1], above[1][-1]
            at, lower, upper = -minus_at, Node(()), Node(())
            # A second split cuts off the gap between two values, a leaf with nothing to add.
            rest = upper if after == at + 1 else Node((), (j, after - 1, Node(()), upper))
            parent.node.split, parent.node.multipliers = (j, at, lower, rest), ()
            for child, part in (lower, below), (upper, above):
                self._keep(child, part[0], part[1], next(solved) if _has_room(part) else _EMPTY)

    def _parts(self, parent: _OpenNode) -> tuple[Subproblem, Subproblem]:
        _, _, _, box, path, relaxed = parent
        if relaxed.branch is None:
            raise RuntimeError("An open node has neither a solution nor a place to split.")
        j = relaxed.branch[0]
        at, after = self._relaxation.system.neighbours(*relaxed.branch)
        return (
            (narrowed(box, j, -inf, at), (*path, (j, -1, -at)), relaxed),
            (narrowed(box, j, after, inf), (*path, (j, 1, after)), relaxed),
        )


def _has_room(part: Subproblem) -> bool:
    """Whether the latest split has left its unknown any value."""
    box, path, _ = part
    low, high = box[path[-1][0]]
    return bool(low <= high)


def _towards(solution: Values, box: Box) -> BranchPoint:
    """A branch on the way to a box that holds this solution alone."""
    j = next(j for j, (low, high) in enumerate(box) if low < high)
    return (j, solution[j] - 1) if box[j][0] < solution[j] else (j, solution[j])


class _ReducedSpace(FreeSpace):
    """Without the weights that are held at zero, which would only slow the simplex."""

    def __init__(self, system: WeightSystem, free: list[int]) -> None:
        sizes = [len(system.grouping.groups[j]) for j in free]
        super().__init__(sizes, system.one, system.convention)
        self._n, self._free = system.n, free

    def constraints(self, batch: RowBlock) -> Array:
        return super().constraints(RowBlock(batch.x[:, self._free], batch.y))

    def constraint(self, premise: Premise) -> list[int]:
        half = [*(premise[j] for j in self._free), premise[-2]]
        return [-premise[-1], *half, *(-entry for entry in half)]

    def unit(self, variables: Sequence[int]) -> tuple[list[int], int]:
        found, bias = super().unit(variables)
        weights = [0] * self._n
        for j, weight in zip(self._free, found, strict=True):
            weights[j] = weight
        return weights, bias


class ExactRelaxation:
    batch = 1

    def __init__(self, system: WeightSystem, box: Box) -> None:
        self.system, self.box = system, box
        free = [j for j in range(system.n) if box[j] != (0, 0)]
        self._space = _ReducedSpace(system, free)
        self._generator = RowGenerator(system.source, self._space)
        limits = [
            (j, sign, sign * limit)
            for j in [*free, system.n]
            for sign, limit in zip((1, -1), box[j], strict=True)
            if abs(limit) != inf
        ]
        self._fixed = [*map(self._space.constraint, system.conditions), *self._limit_rows(limits)]
        self._latest: Simplex[Constraint]  # of the node that was solved last

    def _limit_rows(self, limits: Sequence[tuple[int, int, int]]) -> Iterator[list[int]]:
        for variable, sign, least in limits:
            premise = [0] * (self.system.n + 1) + [least]
            premise[variable] = sign
            yield self._space.constraint(premise)

    def solve_all(self, subproblems: Sequence[Subproblem]) -> list[RelaxedSolution]:
        return [self.solve(*subproblem) for subproblem in subproblems]

    def solve(self, box: Box, path: Path, parent: RelaxedSolution | None) -> RelaxedSolution:
        simplex = parent.state.copy() if parent else Simplex(self._space.cost)
        self._latest = simplex
        rows = [*self._fixed, *self._limit_rows(path)]
        own = as_constraints(exact_matrix(rows)) if rows else None
        if infeasible := self._generator.settle(simplex, own):
            return RelaxedSolution(infeasible, inf)
        values, denominator = self._point(simplex)
        fractional = [j for j, value in enumerate(values) if value % denominator]
        if not fractional:
            return self.so_far()._replace(solution=tuple(v // denominator for v in values))
        # Small weights fix the large ones, and the bias follows from them all.
        j = min(fractional, key=lambda j: (j == self.system.n, abs(values[j])))
        return self.so_far()._replace(branch=(j, values[j] // denominator))

    def so_far(self) -> RelaxedSolution:
        """The latest node. The dual simplex holds a valid bound at every step, finished or not."""
        vertex = self._latest.vertex()
        cost = Fraction(vertex.cost, vertex.denominator)
        return RelaxedSolution(self._latest.dual_values(), ceil(cost), cost, state=self._latest)

    def _point(self, simplex: Simplex[Constraint]) -> tuple[list[int], int]:
        vertex = simplex.vertex()
        weights, bias = self._space.unit(vertex.variables)
        return [*weights, bias], vertex.denominator

    def scaled_up(self, relaxed: RelaxedSolution) -> Values | None:
        """The first multiple of a node's point that is a solution once it is rounded.

        Scaling up only widens the gap between the classes, so without an upper limit one is.
        """
        values, denominator = self._point(relaxed.state)
        times = 1
        while True:
            tick()
            weights = nearest_integers(values[:-1], times, denominator)
            if found := self.system.with_bias(weights, self.box):
                return found
            if times == denominator or not _is_inside(weights, self.box):
                return None
            times = min(denominator, times + 1 if times < 8 else times * 3 // 2)

    def with_slacks(self, relaxed: RelaxedSolution, ceiling: int) -> Values | None:
        """An integer vertex, found by raising the slacks of tight rows by 1, the cheapest first.

        With large weights the solutions form so thin a cone that splits on weights make no headway.
        But at an integer point each row's slack is an integer too, and mostly a small one.
        It is for a system with no conditions and no limits.
        """
        pending = [(relaxed.priority, 0, relaxed.state, Counter[LabelledRow]())]
        tried: set[frozenset[tuple[LabelledRow, int]]] = set()
        best = None
        while pending and len(tried) < _SLACK_TRIALS:
            cost, _, parent, extra = heapq.heappop(pending)
            if cost > ceiling:
                break
            for tag, _ in sorted(parent.dual_values(), key=lambda dual: dual[1]):
                more = extra + Counter([tag])
                if isinstance(tag, int) or frozenset(more.items()) in tried:
                    continue
                tried.add(frozenset(more.items()))
                simplex = parent.copy()
                self._generator.settle(simplex, self._raised(more))
                values, denominator = self._point(simplex)
                cost = Fraction(simplex.vertex().cost, denominator)
                if cost > ceiling:
                    continue
                if any(value % denominator for value in values):
                    heapq.heappush(pending, (cost, len(tried), simplex, more))
                else:
                    best, ceiling = tuple(v // denominator for v in values), ceil(cost) - 1
            if best:
                break
        return best

    def _raised(self, extra: Counter[LabelledRow]) -> Array:
        rows = self._space.constraints(FixedRows.of(list(extra), self.system.n).batch)
        rows[:, 0] -= exact_matrix(list(extra.values()))
        return rows
