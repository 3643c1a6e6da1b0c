"""The linear relaxation of a node, by HiGHS: the point of its box with the widest margin.

Where the margin is negative, HiGHS's dual values are rounded to integers and added up exactly.
Rounding leaves each weight a small coefficient, which does no harm, since the box or the budget
limits every weight (Neumaier and Shcherbina's safe bounds). Where that fails, or HiGHS does, the
exact simplex solves the node.

Two primal heuristics serve a region that is open on some side. One rounds the widest-margin point.
The other follows a recession direction, which raises every row's margin and lowers no condition:
any integer point that meets the conditions becomes a solution once it has moved far enough that
way. Rounding the direction keeps the tight conditions exactly tight.
"""

from collections.abc import Sequence
from functools import cached_property
from itertools import chain
from math import floor, gcd, inf
from typing import NamedTuple

import numpy as np

from linsep.kernel.branch_and_bound import NO_BUDGET, Box, Budget, Limit, Premise, highest
from linsep.kernel.rules.design import region_up_to
from linsep.model.arrays import Array, exact_matrix, weighted_sums
from linsep.runtime.limits import tick
from linsep.solve.backends.highs import MarginProgram, WidestPoint
from linsep.solve.integer.branch_and_bound import (
    BranchPoint,
    ExactRelaxation,
    Multipliers,
    Path,
    RelaxedSolution,
    Values,
    WeightSystem,
)
from linsep.solve.row_generation import Constraint, RowBlock

_TOLERANCE = 1e-6  # a margin or a fractional part below this is rounding noise
_CUBES = [4**k for k in range(15)]  # limits on the weights, for a box that has none
_PRECISIONS = (16, 44)  # binary digits of the multipliers: short ones usually do
_LEAST_MARGIN = 1e-6  # above HiGHS's tolerance, so that no row is added twice
_TIGHT = 1e-9  # a smaller slack is rounding noise
_SMALLEST = 1e-200  # dividing by less may overflow
_DIGITS = 50  # binary digits of a float that are worth keeping


class FloatRelaxation:
    def __init__(self, system: WeightSystem, box: Box, ceiling: Limit) -> None:
        self.system, self.box, self._ceiling = system, box, ceiling
        self._budget = NO_BUDGET if ceiling == inf else Budget(system.n, ceiling)
        # Under a budget each weight is its positive part less its negative part, which comes last.
        self._parts = self._budget.unknowns
        self._program = MarginProgram(system.n + 1 + self._parts)
        self._tags: dict[Constraint, None] = {}
        self._premises: list[tuple[Constraint, Premise, int]] = []  # with the size of each
        self._latest: RowBlock | None = None
        self._whole = False  # whether the program has all the rows of the function
        self._rows = np.zeros((0, system.n + 2))  # the premises of its rows, scaled, in floats
        if system.conditions:
            premises = exact_matrix(system.conditions)
            self._add(list(range(len(premises))), premises, *_scaled(premises), soft=False)
        if self._parts:
            spent = np.array([[-1.0] * system.n + [0.0] + [-1.0] * system.n])
            self._program.add(spent, np.array([-float(ceiling)]), soft=False)
            self._premises.append((-1, [], 0))

    @cached_property
    def _exact(self) -> ExactRelaxation:
        return ExactRelaxation(self.system, self.box)

    def _add(
        self, tags: list[Constraint], premises: Array, scaled: Array, sizes: Array, *, soft: bool
    ) -> None:
        self._tags.update(dict.fromkeys(tags))
        self._premises += zip(tags, premises.tolist(), sizes.tolist(), strict=True)
        rows = np.hstack([scaled[:, :-1], -scaled[:, : self._parts]])
        self._program.add(rows, scaled[:, -1].copy(), soft=soft)

    def _add_worst_rows(self, point: Array) -> bool:
        """Whether there were any that are new, and that the point gets wrong."""
        factor = 2**20 / max(np.abs(point[:-1]).max(initial=0), 1e-9)
        batch = self.system.source.worst([round(w * factor) for w in point[:-1].tolist()], 0)
        self._whole, self._latest = batch is self._latest, batch
        if self._whole or not len(batch.y):
            return False
        premises = self.system.premises(batch)
        scaled, sizes = _scaled(premises)
        slacks = scaled.dot([*point, -1])
        rows = ((batch.row(k), k) for k in np.argsort(slacks, kind="stable").tolist())
        new = {row: k for row, k in rows if row not in self._tags}
        if not new:
            return False
        chosen = list(new.values())
        self._add(list(new), premises[chosen], scaled[chosen], sizes[chosen], soft=True)
        self._rows = np.vstack([self._rows, scaled[chosen]])
        return bool(slacks[chosen].min() < 0)

    def _widest(self, box: Box) -> WidestPoint | None:
        lows, highs = np.fromiter(chain.from_iterable(box), float).reshape(-1, 2).T
        if self._parts:
            lows, highs = (
                np.r_[np.maximum(lows[:-1], 0), lows[-1], np.maximum(-highs[:-1], 0)],
                np.r_[np.maximum(highs[:-1], 0), highs[-1], np.maximum(-lows[:-1], 0)],
            )
        while True:
            widest = self._program.solve(lows.copy(), highs.copy())
            if widest is None or widest.margin == -inf:
                return widest
            point = widest.point[: self.system.n + 1]
            point[: self._parts] -= widest.point[self.system.n + 1 :]
            if widest.margin < -_TOLERANCE or self._whole or not self._add_worst_rows(point):
                return widest._replace(point=point)

    def solve(self, box: Box, path: Path, parent: RelaxedSolution | None) -> RelaxedSolution:
        """The node with the widest margin is split first."""
        widest = self._widest(box)
        if widest and widest.margin > -inf and parent and parent.state is not None:
            j, sign, least = path[-1]
            loss, distance = -parent.priority - widest.margin, abs(parent.state[j] - sign * least)
            self.system.pseudo_costs.record(j, sign > 0, loss, distance)
        if widest and widest.margin < 0 and (proof := self._refutation(widest.multipliers, box)):
            return RelaxedSolution(proof, inf)
        if widest and widest.margin > -_TOLERANCE:
            branch, solution = self._branch(widest.point, box), self._solution(widest.point, box)
            if branch or solution:
                return RelaxedSolution([], 0, -widest.margin, branch, solution, widest.point)
        exact = self._exact.solve(box, path, None)
        if exact.bound > self._ceiling or exact.bound == inf:
            return exact
        return RelaxedSolution([], 0, 0.0, exact.branch, exact.solution)

    def rounded_solution(self) -> Values | None:
        """The widest-margin point, rounded, of the smallest cube where that is a solution."""

        def within(size: int) -> Values | None:
            cube, _ = region_up_to("max", size, self.box)
            widest = self._widest(cube)
            return self._solution(widest.point, cube) if widest and widest.margin > -inf else None

        largest = within(_CUBES[-1])
        return largest and next(filter(None, map(within, _CUBES[:-1])), largest)

    def _branch(self, point: Array, box: Box) -> BranchPoint | None:
        fractions = point - np.floor(point)
        candidates = np.minimum(fractions, 1 - fractions) > _TOLERANCE
        j = self.system.pseudo_costs.choose(fractions, candidates)
        at = floor(point[j])
        return (j, at) if candidates[j] and box[j][0] <= at < box[j][1] else None

    def _solution(self, point: Array, box: Box) -> Values | None:
        if self._leaves_no_bias(np.rint(point[:-1])):
            return None
        found = self.system.with_bias([round(w) for w in point[:-1].tolist()], box)
        return found if found and self.system.weight_sum(found) <= self._ceiling else None

    def _leaves_no_bias(self, weights: Array) -> bool:
        """Whether floats show that two rows ask for biases that cross, which spares exact sums."""
        on_weights, on_bias, least = self._rows[:, :-2], self._rows[:, -2], self._rows[:, -1]
        doubt = _TIGHT * (1 + np.abs(on_weights).dot(np.abs(weights)))
        with np.errstate(all="ignore"):  # a coefficient may have become 0, or nearly so
            limits = (least - on_weights.dot(weights) - doubt) / on_bias
        lowest = limits.max(where=on_bias > _SMALLEST, initial=-inf)
        return bool(lowest > limits.min(where=on_bias < -_SMALLEST, initial=inf))

    def _refutation(self, multipliers: Array, box: Box) -> Multipliers | None:
        pairs = zip(self._premises, multipliers.tolist(), strict=False)
        used = [(*entry, dual) for entry, dual in pairs if dual and entry[1]]  # but not the budget
        if not used:
            return None
        tags, premises, sizes, duals = zip(*used, strict=True)
        top, widest, columns = max(duals), max(sizes), exact_matrix(premises).T
        for digits in _PRECISIONS:
            whole = [
                round(m / top * 2**digits) * widest // size
                for m, size in zip(duals, sizes, strict=True)
            ]
            if box[-1] != (0, 0):
                whole = _bias_cancelled(whole, [premise[-2] for premise in premises], box[-1])
            *coefficients, least = weighted_sums(columns, whole).tolist()
            if highest(coefficients, box, self._budget) < least:
                return [(tag, m) for tag, m in zip(tags, whole, strict=True) if m]
        return None


def _scaled(premises: Array) -> tuple[Array, Array]:
    """Each in floats, divided by its largest entry; and those entries."""
    sizes = np.maximum(np.abs(premises).max(axis=1), 1)
    return (premises / sizes[:, None]).astype(float), sizes


def _bias_cancelled(whole: list[int], on_bias: list[int], limits: tuple[Limit, Limit]) -> list[int]:
    """A little more of one premise, where rounding left a coefficient on a bias with no limit."""
    left = sum(m * c for m, c in zip(whole, on_bias, strict=True))
    opposed = [k for k, c in enumerate(on_bias) if c * left < 0]
    if not opposed or abs(limits[1] if left > 0 else limits[0]) != inf:
        return whole
    k = opposed[0]
    common = gcd(left, on_bias[k])
    cancelled = [m * (abs(on_bias[k]) // common) for m in whole]
    cancelled[k] += abs(left) // common
    return cancelled


class Direction(NamedTuple):
    vector: Array  # long integers, for the weights and the bias
    tight: Array  # the conditions that it neither raises nor lowers
    units: Array  # the larger an unknown's unit, the less its change moves a score


def recession_direction(system: WeightSystem, box: Box) -> Direction | None:
    """The one with the widest margin, by row generation on scaled columns. None proves nothing."""

    def worst_rows(weights: Sequence[int]) -> Array:
        return system.premises(system.source.worst(weights, 0))[:, :-1].astype(object)

    rows, width = worst_rows([0] * system.n), system.n + 1
    sizes = np.abs(rows).max(axis=0, initial=1)
    units = (sizes.max() << _DIGITS) // sizes

    def scaled(block: Array) -> Array:
        block = block * units
        return np.asarray(block / np.abs(block).max(axis=1, keepdims=True, initial=1), dtype=float)

    conditions = np.array([c[:-1] for c in system.conditions], dtype=object).reshape(-1, width)
    program = MarginProgram(width)
    program.add(scaled(conditions), np.zeros(len(conditions)), soft=False)
    lows, highs = np.array([(-(low == -inf), high == inf) for low, high in box], dtype=float).T
    new = scaled(rows)
    while True:
        program.add(new, np.zeros(len(new)), soft=True)
        widest = program.solve(lows.copy(), highs.copy())
        if widest is None or widest.margin < _LEAST_MARGIN:
            return None
        point = widest.point.clip(lows, highs)
        vector = (point * 2**_DIGITS).astype(np.int64).astype(object) * units
        new = scaled(worst_rows(vector[:-1].tolist()))
        new = new[new @ point < widest.margin / 2]
        if not len(new):
            return Direction(vector, conditions[scaled(conditions) @ point < _TIGHT], units)


def moved_along(
    system: WeightSystem, box: Box, start: Values, direction: Direction
) -> Values | None:
    """The first solution on the way from `start`, at distances that double."""
    from linsep.solve.backends.flint import null_space  # slow to load, and seldom needed

    vector, tight, units = direction
    # Elimination solves for the first unknowns, so those come first that move the scores least.
    moving = [j for j in np.argsort(-units, kind="stable").tolist() if vector[j]]
    equations = tight[:, moving].tolist() or [[0] * len(moving)]
    basis = np.array(null_space(equations), dtype=object).reshape(-1, len(moving))
    # Each vector of the basis ends at a free unknown, at which all the others are 0.
    free = [int(np.flatnonzero(line)[-1]) for line in basis]
    wanted, lengths = vector[moving][free], basis[range(len(free)), free]
    values = np.array(start, dtype=object)
    for shift in range(int(np.abs(vector).max()).bit_length(), _DIGITS, -1):
        tick()
        steps = (2 * wanted // (lengths << shift) + 1) // 2
        moved = values.copy()
        moved[moving] += steps.dot(basis)
        if found := system.with_bias(moved[:-1].tolist(), box):
            return found
    return None
