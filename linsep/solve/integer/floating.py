"""The linear relaxation of a node, by HiGHS: the point of its box with the widest margin.

Where the margin is negative, HiGHS's dual values are rounded to integers and added up exactly.
Rounding leaves each weight a small coefficient, which does no harm, since the box or the budget
limits every weight (Neumaier and Shcherbina's safe bounds). Where that fails, or HiGHS does, the
exact simplex solves the node.

Once a tree has grown, and if the function's rows are few, `admm` solves its nodes in batches.
HiGHS then gets only those that this leaves in doubt. Strong branching picks the splits of a batch's
nodes with wide margins, and pseudo-costs all others.

Two primal heuristics serve a region that is open on some side. One rounds the widest-margin point.
The other follows a recession direction, which raises every row's margin and lowers no condition:
any integer point that meets the conditions becomes a solution once it has moved far enough that
way. Rounding the direction keeps the tight conditions exactly tight.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, compress
from math import floor, gcd, inf
from typing import NamedTuple, cast

import numpy as np

from linsep.kernel.branch_and_bound import NO_BUDGET, Box, Budget, Limit, Premise, highest
from linsep.kernel.rules.design import region_up_to
from linsep.model.arrays import Array, exact_matrix, weighted_sums
from linsep.runtime.limits import tick
from linsep.solve.backends.blas import one_thread
from linsep.solve.backends.highs import MarginProgram, WidestPoint
from linsep.solve.integer.admm import MarginBatch
from linsep.solve.integer.branch_and_bound import (
    BranchPoint,
    ExactRelaxation,
    Multipliers,
    Path,
    RelaxedSolution,
    Subproblem,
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
_LOWEST = -1.0  # a margin below this says little about the split that led to it
_BATCH = 256  # splits; the iterates of their parts still fit the processor's cache
_GROWTH = 4  # nodes solved for each split of a batch, so that the search stays nearly best first
_FEWEST_BOXES = 8  # HiGHS solves fewer in the time that ADMM spends on calling NumPy
_STRONG = 1.4  # times a split's average loss: a wider margin has a subtree that repays trials
_TRIALS = 4  # unknowns that strong branching tries
_BATCH_DIGITS = 14  # binary digits of a batch's multipliers, which are no more accurate
_LARGEST_FACTOR = 2**24  # times such multipliers, added up, is still exact in floats


class _Summands(NamedTuple):
    """The program's rows as a batch's leaves add them up."""

    tags: Sequence[Constraint]
    rows: Array  # the premises, all divided by one number
    factors: Array  # turn the program's dual values into multipliers of those
    on_bias: Array  # their coefficients of the bias, in lowest terms
    is_premise: Array  # the budget is none: the checker knows it


@dataclass(slots=True)
class _DenseMultipliers:
    """Pairs that are made only when they are read. A large tree would hold millions."""

    tags: Sequence[Constraint]
    values: tuple[int, ...]

    def __iter__(self) -> Iterator[tuple[Constraint, int]]:
        return compress(zip(self.tags, self.values, strict=True), self.values)


class _WarmStart(NamedTuple):
    point: Array
    iterate: Array | None = None  # of ADMM
    is_settled: bool = True  # whether the margin is known not to be negative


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
        self._program_rows: list[tuple[Array, Array, bool]] = []
        self._solved = 0
        if system.conditions:
            premises = exact_matrix(system.conditions)
            self._add(list(range(len(premises))), premises, *_scaled(premises), soft=False)
        if self._parts:
            spent = np.array([[-1.0] * system.n + [0.0] + [-1.0] * system.n])
            self._add_to_program(spent, np.array([-float(ceiling)]), soft=False)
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
        self._add_to_program(rows, scaled[:, -1].copy(), soft=soft)

    def _add_to_program(self, rows: Array, least: Array, *, soft: bool) -> None:
        self._program.add(rows, least, soft=soft)
        self._program_rows.append((rows, least, soft))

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

    def _in_parts(self, lows: Array, highs: Array) -> tuple[Array, Array]:
        """The limits of the program's unknowns, from those of the weights and the bias."""
        if not self._parts:
            return lows, highs

        def ends(own: Array, other: Array) -> Array:
            positive, negative = np.maximum(own[:, :-1], 0), np.maximum(-other[:, :-1], 0)
            return np.hstack([positive, own[:, -1:], negative])

        return ends(lows, highs), ends(highs, lows)

    def _within_budget(self, lows: Array, highs: Array) -> tuple[Array, Array]:
        lows, highs = self._in_parts(lows, highs)
        is_weight = np.arange(lows.shape[1]) != self.system.n
        return lows, np.where(is_weight, highs.clip(max=float(self._ceiling)).clip(lows), highs)

    def _joined(self, parts: Array) -> Array:
        points = parts[..., : self.system.n + 1].copy()
        points[..., : self._parts] -= parts[..., self.system.n + 1 :]
        return points

    def _widest(self, box: Box) -> WidestPoint | None:
        lows, highs = self._in_parts(*_limits([box]))
        while True:
            widest = self._program.solve(lows[0].copy(), highs[0].copy())
            if widest is None or widest.margin == -inf:
                return widest
            point = self._joined(widest.point)
            if widest.margin < -_TOLERANCE or self._whole or not self._add_worst_rows(point):
                return widest._replace(point=point)

    @property
    def batch(self) -> int:
        splits = min(_BATCH, self._solved // _GROWTH)
        is_due = 2 * splits >= _FEWEST_BOXES and self._whole
        return splits if is_due and self._admm and self._admm.is_useful else 1

    def solve_all(self, subproblems: Sequence[Subproblem]) -> list[RelaxedSolution]:
        """The node with the widest margin is split first."""
        self._solved += len(subproblems)
        found = {}
        if len(subproblems) >= _FEWEST_BOXES and self.batch > 1 and self._admm:
            with one_thread(np):
                found = self._by_admm(self._admm, subproblems)
        return [found.get(k) or self._by_highs(*part) for k, part in enumerate(subproblems)]

    def _by_highs(self, box: Box, path: Path, parent: RelaxedSolution | None) -> RelaxedSolution:
        widest = self._widest(box)
        if widest and widest.margin > -inf:
            self._record([(box, path, parent)], [widest.margin])
        if widest and widest.margin < 0 and (proof := self._refutation(widest.multipliers, box)):
            return RelaxedSolution(proof, inf)
        if widest and widest.margin > -_TOLERANCE:
            points = widest.point[None]
            (branch,), (solution,) = (
                _branches(points, self._scores(points), [box]),
                self._solutions(points, [box]),
            )
            if branch or solution:
                start = _WarmStart(widest.point)
                return RelaxedSolution((), 0, -widest.margin, branch, solution, start)
        exact = self._exact.solve(box, path, None)
        if exact.bound > self._ceiling or exact.bound == inf:
            return exact
        return RelaxedSolution((), 0, 0.0, exact.branch, exact.solution)

    @cached_property
    def _admm(self) -> MarginBatch | None:
        """None where a weight has no limit, or floats cannot add up the premises."""
        limits, bias = np.vstack(self._within_budget(*_limits([self.box]))), self.system.n
        is_open = np.isinf(np.delete(limits, bias, axis=1)).any()
        if is_open or not len(self._rows) or not self._summands:
            return None
        rows, least, softness = zip(*self._program_rows, strict=True)
        soft = np.repeat(softness, list(map(len, rows)))
        sparse = bool(self._parts)
        with one_thread(np):
            return MarginBatch(np.vstack(rows), np.hstack(least), soft, limits, bias, sparse=sparse)

    def _by_admm(
        self, admm: MarginBatch, subproblems: Sequence[Subproblem]
    ) -> dict[int, RelaxedSolution]:
        """By position, without those that it leaves in doubt."""
        boxes, paths, parents = zip(*subproblems, strict=True)
        limits = _limits(boxes)
        lows, highs = self._within_budget(*limits)
        starts = np.array([self._start(admm, parent) for parent in parents])
        known = np.maximum([-parent.priority if parent else inf for parent in parents], 0)
        solved = admm.solve(lows, highs, starts, known)
        margins, settled = solved.margins, solved.settled
        self._record(list(compress(subproblems, settled)), margins[settled].tolist())

        closed = np.flatnonzero(margins < 0)
        proofs = self._refutations(solved.multipliers[closed], lows[closed], highs[closed])
        pairs = zip(closed.tolist(), proofs, strict=True)
        found = {k: RelaxedSolution(proof, inf) for k, proof in pairs if proof}

        # A needless split is cheaper than HiGHS. Two in a row might be the start of many.
        may_split = settled | [bool(p and p.state and p.state.is_settled) for p in parents]
        kept = np.flatnonzero(may_split & (margins >= 0))
        margins, iterates = margins[kept], solved.iterates[kept]
        points, own_boxes = self._joined(solved.points[kept]), [boxes[k] for k in kept]
        scores = self._scores(points)
        # A rough point could creep along the bias for ever, since that has no limits.
        scores[:, -1] *= [paths[k][-1][0] != self.system.n for k in kept]
        if (wide := margins > _STRONG * self.system.pseudo_costs.average).any():
            nodes = points[wide], margins[wide], iterates[wide], limits[:, kept[wide]]
            scores[wide] = self._strong_scores(admm, scores[wide], *nodes)
        for k, margin, branch, solution, start in zip(
            kept.tolist(),
            margins.tolist(),
            _branches(points, scores, own_boxes),
            self._solutions(points, own_boxes),
            map(_WarmStart, points, iterates, settled[kept]),
            strict=True,
        ):
            if branch or solution:
                found[k] = RelaxedSolution((), 0, -margin, branch, solution, start)
        return found

    def _start(self, admm: MarginBatch, parent: RelaxedSolution | None) -> Array:
        if parent is None or parent.state is None:
            return admm.start(np.zeros(self.system.n + 1 + self._parts), 0)
        point, iterate, _ = parent.state
        if iterate is not None:
            return np.asarray(iterate)
        parts, _ = self._in_parts(point[None], point[None])
        return admm.start(parts[0], -parent.priority)

    def _record(self, subproblems: Sequence[Subproblem], margins: Sequence[float]) -> None:
        """Tell the pseudo-costs how much margin the latest split of each has lost."""
        splits = []
        for (_, path, parent), margin in zip(subproblems, margins, strict=True):
            if parent and parent.state:
                j, sign, least = path[-1]
                distance = abs(parent.state.point.item(j) - sign * least)
                splits.append((j, sign > 0, -parent.priority - max(margin, _LOWEST), distance))
        if splits:
            self.system.pseudo_costs.record(*map(np.array, zip(*splits, strict=True)))

    def rounded_solution(self) -> Values | None:
        """The widest-margin point, rounded, of the smallest cube where that is a solution."""

        def within(size: int) -> Values | None:
            cube, _ = region_up_to("max", size, self.box)
            widest = self._widest(cube)
            if widest is None or widest.margin == -inf:
                return None
            return self._solutions(widest.point[None], [cube])[0]

        largest = within(_CUBES[-1])
        return largest and next(filter(None, map(within, _CUBES[:-1])), largest)

    def _scores(self, points: Array) -> Array:
        """How good a split at each unknown promises to be. It is 0 where the value is whole."""
        fractions = points - np.floor(points)
        is_fractional = np.minimum(fractions, 1 - fractions) > _TOLERANCE
        return np.where(is_fractional, self.system.pseudo_costs.scores(fractions), 0)

    def _strong_scores(
        self,
        admm: MarginBatch,
        scores: Array,
        points: Array,
        margins: Array,
        iterates: Array,
        limits: Array,
    ) -> Array:
        """Strong branching: the best few splits of each node, scored by a round on their parts."""
        best = np.argsort(-scores, axis=1, kind="stable")[:, :_TRIALS]
        nodes, ranks = np.take_along_axis(scores, best, axis=1).nonzero()
        tried = nodes, best[nodes, ranks]
        # All the lower parts come first, and then the upper.
        (nodes, variables), upper = np.tile(tried, 2), np.repeat([0, 1], len(nodes))
        values, parts = points[nodes, variables], limits[:, nodes]
        parts[1 - upper, np.arange(len(nodes)), variables] = ends = np.floor(values) + upper
        found = admm.solve(*self._within_budget(*parts), iterates[nodes], margins[nodes], rounds=1)
        losses = margins[nodes] - np.maximum(found.margins, _LOWEST)
        costs = self.system.pseudo_costs
        costs.record(variables, upper, losses, np.abs(values - ends))
        strong = np.zeros_like(scores)
        strong[tried] = (losses + costs.average / 10).reshape(2, -1).prod(axis=0)
        return strong

    def _solutions(self, points: Array, boxes: Sequence[Box]) -> list[Values | None]:
        """Each point rounded, where that is a solution."""
        weights = np.rint(points[:, :-1])
        solutions: list[Values | None] = [None] * len(points)
        for k in np.flatnonzero(~self._leave_no_bias(weights)).tolist():
            found = self.system.with_bias(list(map(int, weights[k].tolist())), boxes[k])
            if found and self.system.weight_sum(found) <= self._ceiling:
                solutions[k] = found
        return solutions

    def _leave_no_bias(self, weights: Array) -> Array:
        """Whether floats show that two rows ask for biases that cross, which spares exact sums."""
        on_weights, on_bias, least = self._rows[:, :-2], self._rows[:, -2], self._rows[:, -1]
        doubt = _TIGHT * (1 + np.abs(weights) @ np.abs(on_weights).T)
        with np.errstate(all="ignore"):  # a coefficient may have become 0, or nearly so
            limits = (least - weights @ on_weights.T - doubt) / on_bias
        lowest = limits.max(axis=1, where=on_bias > _SMALLEST, initial=-inf)
        return np.asarray(lowest > limits.min(axis=1, where=on_bias < -_SMALLEST, initial=inf))

    @cached_property
    def _summands(self) -> _Summands | None:
        """None where the sum of the bias's coefficients might not be exact in floats."""
        tags, premises, sizes = zip(*self._premises, strict=True)
        on_bias = [premise[-2] if premise else 0 for premise in premises]
        common, widest = gcd(*on_bias) or 1, max(sizes)
        on_bias = [coefficient // common for coefficient in on_bias]
        if max(1, *map(abs, on_bias)) * widest > _LARGEST_FACTOR * min(filter(None, sizes)):
            return None
        factors = np.array([widest / size if size else 1 for size in sizes])
        rows = np.vstack([np.c_[rows, least] for rows, least, _ in self._program_rows])
        is_premise = np.array(sizes, dtype=bool)
        return _Summands(tags, rows / factors[:, None], factors, np.array(on_bias), is_premise)

    def _refutations(self, duals: Array, lows: Array, highs: Array) -> list[Multipliers | None]:
        """`_refutation` for a batch. It adds in floats, and leaves room for their errors."""
        tags, rows, factors, on_bias, is_premise = cast(_Summands, self._summands)
        wanted = duals / duals.max(axis=1, keepdims=True) * 2**_BATCH_DIGITS * factors
        whole = np.rint(wanted)
        # Where the bias had cancelled, one premise makes up for what rounding left of it.
        left = whole @ on_bias * (np.abs(wanted @ on_bias) < 1)
        opposed = np.where(on_bias * left[:, None] < 0, whole, -1).argmax(axis=1)
        whole[np.arange(len(whole)), opposed] += np.abs(left) // np.abs(on_bias[opposed]).clip(1)

        sums, sizes = whole @ rows, whole @ np.abs(rows)
        ends = np.where(sums[:, :-1] > 0, highs, lows)
        bias, left = self.system.n, whole @ on_bias
        ends[:, bias] = np.select([left > 0, left < 0], [highs[:, bias], lows[:, bias]], 0)
        is_limited = np.isfinite(ends[:, bias])
        ends[~is_limited] = 0
        reach = np.maximum(np.abs(lows), np.abs(highs))
        reach[:, bias] = np.abs(ends[:, bias])
        doubt = _TIGHT * ((sizes[:, :-1] * reach).sum(axis=1) + sizes[:, -1])
        refuted = is_limited & ((sums[:, :-1] * ends).sum(axis=1) + doubt < sums[:, -1])
        lines = (whole * is_premise).astype(np.int64).tolist()
        return [
            _DenseMultipliers(tags, tuple(line)) if holds else None
            for line, holds in zip(lines, refuted.tolist(), strict=True)
        ]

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


def _branches(points: Array, scores: Array, boxes: Sequence[Box]) -> list[BranchPoint | None]:
    """For each point, a split at the unknown with the best score, if that cuts its box."""
    chosen = scores.argmax(axis=1)
    places = np.arange(len(points)), chosen
    splits = zip(chosen.tolist(), map(floor, points[places].tolist()), strict=True)
    return [
        (j, at) if score and box[j][0] <= at < box[j][1] else None
        for (j, at), score, box in zip(splits, scores[places].tolist(), boxes, strict=True)
    ]


def _limits(boxes: Sequence[Box]) -> Array:
    """The lower ones and the upper ones, each with a line for each box."""
    limits = np.fromiter(chain.from_iterable(chain.from_iterable(boxes)), float)
    return limits.reshape(len(boxes), -1, 2).transpose(2, 0, 1)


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
