"""The dual simplex in floating point, vectorised over many labellings of the same rows.

Complete truth tables take the steps of `screens` and `tables`, and get the same certificates: the
tests for unateness and 2-monotonicity, a ranking by Chow parameters, and the least ranked weights.
There all the numbers are whole and far below 2^53, so the simplex reaches the exact one's vertex.
Points with integer coordinates go straight to the simplex, whose answers are then made exact.
Everything here is a proposal until the checker has `accepted` it.
"""

from collections.abc import Sequence
from functools import cache
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from linsep.inequalities import may_score_zero
from linsep.kernel.batch import BatchChecker, NumberedCore, WholeUnit
from linsep.kernel.sample import Radii
from linsep.model.answers import GE, Convention
from linsep.model.arrays import Array
from linsep.runtime.limits import tick
from linsep.solve.certificates import multipliers
from linsep.solve.decide import MAX_BATCH_INPUTS
from linsep.solve.row_generation import FreeSpace, RankedSpace, RowBlock
from linsep.solve.screens import crossing_rows
from linsep.solve.tables import bit_rows

OPEN = -1  # marks a labelling with no certificate
_NO_ROW = -1  # marks an empty place in a list of rows

_RANKED_CELLS = 1 << 19  # ranking takes a row number for each cell
# Larger sets of points are quicker one at a time, where only the rows that matter are solved.
MAX_INPUTS = 70
MAX_CELLS = 1 << 16
MAX_BITS = 300  # of a coordinate, so that its product with a weight fits a float
_ZERO = 1e-9  # as a share of the denominator
_PIVOTS_PER_VARIABLE = 20  # rounding can make it cycle, and then it gives that labelling up
_BLOCK_CELLS = 1 << 17  # the slacks and tableaus of one block of labellings stay in the cache


class Proposals:
    """Labelling k cites a unit or a core. If it cites neither it is left to be decided alone."""

    def __init__(self, count: int) -> None:
        self.units: list[WholeUnit] = []
        self.cores: list[NumberedCore] = []
        self._unit_of, self._core_of = np.full(count, OPEN), np.full(count, OPEN)

    def add_units(self, places: Array, units: list[WholeUnit]) -> None:
        """One unit for each of these labellings."""
        self._unit_of[places] = len(self.units) + np.arange(len(units))
        self.units += units

    def add_cores(self, places: Array, cores: list[NumberedCore], which: Array) -> None:
        """The labelling at `places[i]` is refuted by `cores[which[i]]`."""
        self._core_of[places] = len(self.cores) + which
        self.cores += cores

    def cited(self) -> Array:
        """Each labelling's certificate, counted through the units and on through the cores."""
        return np.where(self._core_of == OPEN, self._unit_of, len(self.units) + self._core_of)


def accepted(checker: BatchChecker, labellings: list[int], proposals: Proposals) -> Array:
    """1 for separable and 0 for not, as the checker found; and OPEN where nothing was proposed."""
    cited = proposals.cited()
    settled = (cited != OPEN).nonzero()[0]
    if len(settled) < len(cited):
        labellings = [labellings[k] for k in settled.tolist()]
    found = checker.verdicts(labellings, proposals.units, proposals.cores, cited[settled].tolist())
    verdicts = np.full(len(cited), OPEN, dtype=np.int8)
    verdicts[settled] = np.frombuffer(bytes(found), dtype=np.int8)
    return verdicts


def _as_keys(labels: Array) -> Array:
    """Each line of a Boolean matrix as one string of bytes, with its first entry the lowest bit."""
    packed = np.ascontiguousarray(np.packbits(labels, axis=1, bitorder="little"))
    return packed.view(f"V{packed.shape[1]}")[:, 0]


def as_row_sets(labels: Array) -> list[int]:
    return [int.from_bytes(key, "little") for key in _as_keys(labels).tolist()]


def from_row_sets(row_sets: list[int], height: int) -> Array:
    size = (height + 7) // 8
    packed = np.frombuffer(b"".join([rows.to_bytes(size, "little") for rows in row_sets]), np.uint8)
    unpacked = np.unpackbits(packed.reshape(-1, size), axis=1, count=height, bitorder="little")
    return unpacked.view(bool)


@cache
def _cube(n: int) -> Array:
    return bit_rows(np.arange(1 << n), n)


def propose_for_tables(tables: Array, *, units: bool = True) -> Proposals:
    """`tables` is Boolean, with a table in each line. The units are for the convention `ge`.

    Without `units` it stops after the test for unateness.
    """
    n = tables.shape[1].bit_length() - 1
    proposals, places = Proposals(len(tables)), np.arange(len(tables))
    for i in range(n):
        tick()
        starts, step = (_cube(n)[:, i] == 0).nonzero()[0], 1 << (n - 1 - i)
        raises, lowers = _changes(tables, starts, step)
        up, down, each = raises.argmax(axis=1), lowers.argmax(axis=1), np.arange(len(tables))
        binate = raises[each, up] & lowers[each, down]
        if binate.any():
            _add_crossings(
                proposals, places[binate], starts[up[binate]], starts[down[binate]], step
            )
            tables, places = tables[~binate], places[~binate]
    step = _RANKED_CELLS >> n
    for start in range(0, len(tables) if units else 0, step):
        _propose_for_unate(proposals, tables[start : start + step], places[start : start + step])
    return proposals


def _changes(tables: Array, starts: Array, step: int) -> tuple[Array, Array]:
    """For each table and each of these rows: whether the step raises its output, or lowers it."""
    before, after = tables.take(starts, axis=1), tables.take(starts + step, axis=1)
    return after > before, after < before


def _add_crossings(
    proposals: Proposals, places: Array, raised: Array, lowered: Array, steps: Array | int
) -> None:
    size = 1 << MAX_BATCH_INPUTS
    codes: Array = (raised * size + lowered) * size + raised + steps
    keys, which = np.unique(codes, return_inverse=True)
    ups, downs, ends = (part.tolist() for part in np.unravel_index(keys, (size, size, size)))
    cores: list[NumberedCore] = [
        crossing_rows(up, down, end - up) for up, down, end in zip(ups, downs, ends, strict=True)
    ]
    proposals.add_cores(places, cores, which)


def _propose_for_unate(proposals: Proposals, tables: Array, places: Array) -> None:
    n = tables.shape[1].bit_length() - 1
    cube = _cube(n).astype(np.float32)  # exact, and multiplied far faster than integers are
    chow = tables.astype(np.float32) @ (2 * cube - 1)
    order = np.argsort(-np.abs(chow), axis=1, kind="stable")
    chow = np.take_along_axis(chow, order, axis=1)

    # With the inputs sorted and the lowering ones negated, row k stands for the row `numbers[k]`.
    values, flipped = (1 << (n - 1 - order)).astype(np.float32), chow < 0
    origins = np.where(flipped, values, 0).sum(axis=1, keepdims=True)
    numbers = (np.where(flipped, -values, values) @ cube.T + origins).astype(np.intp)
    ranked = tables.take(numbers + (np.arange(len(tables))[:, None] << n))

    monotonic = _screen_exchanges(proposals, ranked, numbers, places)
    ranked, chow, order = ranked[monotonic], chow[monotonic], order[monotonic]

    # Tables that differ only in the order and the signs of their inputs are solved once.
    _, firsts, which = np.unique(_as_keys(ranked), return_index=True, return_inverse=True)
    solved, weights, biases = _least_units(ranked[firsts], np.abs(chow[firsts]))
    signed = np.where(chow < 0, -weights[which], weights[which])
    biases = biases[which] - np.minimum(signed, 0).sum(axis=1)
    weights = np.take_along_axis(signed, order.argsort(axis=1), axis=1)
    solved = solved[which]
    units = zip(weights[solved].tolist(), biases[solved].tolist(), strict=True)
    proposals.add_units(places[monotonic][solved], list(units))


def _screen_exchanges(proposals: Proposals, ranked: Array, numbers: Array, places: Array) -> Array:
    """Which tables never fall when an input takes the place of the next weaker one.

    The others get a core: the stronger input has the larger Chow parameter, so if the exchange
    lowers the output in one row it raises it in another.
    """
    n = ranked.shape[1].bit_length() - 1
    cube, monotonic = _cube(n), np.ones(len(ranked), dtype=bool)
    for weaker in reversed(range(1, n)):
        tick()
        starts, step = (cube[:, weaker] > cube[:, weaker - 1]).nonzero()[0], 1 << (n - 1 - weaker)
        raises, lowers = _changes(ranked, starts, step)
        failing = (lowers.any(axis=1) & monotonic).nonzero()[0]
        if len(failing):
            rows = numbers[np.ix_(failing, starts)]
            up, down = (np.where(m[failing], rows, 1 << n).min(axis=1) for m in (raises, lowers))
            steps = numbers[failing, starts[0] + step] - rows[:, 0]
            _add_crossings(proposals, places[failing], up, down, steps)
            monotonic[failing] = False
    return monotonic


def _least_units(ranked: Array, chow: Array) -> tuple[Array, Array, Array]:
    """Which tables have falling weights; and the weights and biases that `small_unit` gives."""
    n = chow.shape[1]
    space, cube = RankedSpace([1] * n), _cube(n)
    false, true = (space.constraints(RowBlock(cube, np.full(len(cube), y))) for y in (0, 1))
    # Inputs with equal Chow parameters share a weight, and an unused input has none.
    pinned = np.zeros((len(ranked), n + 1), dtype=bool)
    pinned[:, :n] = np.diff(chow, axis=1, append=0) == 0
    solved, vertices, _ = _solve_all(space.cost, false, true, ranked, pinned)

    variables: Any = vertices[:, 1:].T  # `unit` adds up whole columns as it does single numbers
    numerators = np.reshape(space.unit(variables)[0], (n, len(ranked))).T
    weights, biases = np.zeros(chow.shape, dtype=np.int64), np.zeros(len(chow), dtype=np.int64)
    pending = solved.nonzero()[0]
    for times in count(1):
        tick()
        tried = np.floor(numerators[pending] * times / vertices[pending, :1] + 0.5)
        sums = tried @ cube.T.astype(float)
        highest = np.where(ranked[pending], -1, sums).max(axis=1)
        # A table that is never true has no weights, so 1 is above all its sums.
        lowest = np.where(ranked[pending], sums, sums[:, -1:] + 1).min(axis=1)
        weights[pending], biases[pending] = tried, -lowest
        pending = pending[highest >= lowest]
        if not len(pending):
            break
    return solved, weights, biases


class PointsProposer:
    """Certificates for many labellings of one set of points with integer coordinates.

    With no bias, rounding would move a row off the boundary, so units keep clear of every row.
    """

    def __init__(
        self,
        columns: Sequence[Sequence[int]],
        radii: Radii | None = None,
        convention: Convention = GE,
    ) -> None:
        self._convention = GE if convention.has_bias else convention
        self._caps = np.array([cap / radii.denominator for cap in radii.caps]) if radii else None
        self._rows = list(zip(*columns, strict=True))
        self._x = np.array(self._rows, dtype=float)
        self._centre = self._x.mean(axis=0) * convention.has_bias
        self._spread = np.maximum(np.abs(self._x - self._centre).max(axis=0), 1)
        self._space = FreeSpace([1] * len(columns), int(convention.has_bias), self._convention)
        # With no bias a row of zeros scores 0, whatever the weights.
        self._is_fixed = ~self._x.any(axis=1) & (not convention.has_bias and radii is None)
        scaled = (self._x - self._centre) / self._spread
        self._false, self._true = (
            self._space.constraints(RowBlock(scaled, np.full(len(scaled), y))) for y in (0, 1)
        )

    def propose(self, labels: Array) -> Proposals:
        """`labels` is Boolean, with a labelling in each line. A unit with a bias is for `ge`."""
        proposals, cost = Proposals(len(labels)), self._space.cost
        false, true = self._false.copy(), self._true.copy()
        if not self._convention.has_bias:
            false[~self._is_fixed, 0] = true[~self._is_fixed, 0] = -1
        solved, vertices, infeasible = _solve_all(cost, false, true, labels)
        self._add_units(proposals, solved.nonzero()[0], vertices[solved], labels[solved])
        if not self._convention.has_bias:
            # Rows that may all score 0 refute nothing. The convention's own margins find others.
            weak = np.array([may_score_zero(y, self._convention) for y in (0, 1)])
            listed = np.take_along_axis(labels, infeasible, axis=1).astype(np.intp)
            again = ~solved & (weak[listed] | (infeasible == _NO_ROW)).all(axis=1)
            infeasible[again] = _solve_all(cost, self._false, self._true, labels[again]).infeasible
        self._add_cores(proposals, infeasible, labels)
        return proposals

    def _add_units(
        self, proposals: Proposals, places: Array, vertices: Array, labels: Array
    ) -> None:
        variables: Any = (vertices[:, 1:] / vertices[:, :1]).T
        columns, biases = self._space.unit(variables)
        weights = np.transpose(columns) / self._spread
        # The classes score 0 and −1 at the worst. With the bias raised by a half, and all scaled up
        # this far, rounding to integers moves no row across the boundary.
        scale = 4 * (np.abs(self._x).max(axis=0).sum() + 1)
        offsets = np.rint(scale * (biases + 0.5 - weights @ self._centre))[:, None]
        offsets *= self._convention.has_bias
        weights = np.rint(scale * weights)
        # Keep only units whose scores are further from zero than floating point can be off.
        scores = weights @ self._x.T + offsets
        error = 1e-13 * (np.abs(weights) @ np.abs(self._x).T + np.abs(offsets))
        if self._caps is not None:
            error += 1.001 * (np.abs(weights) @ self._caps)[:, None] + 1
        sure = ((np.where(labels, scores, -scores) > error) | self._is_fixed).all(axis=1)
        pairs = zip(weights[sure].tolist(), offsets[sure, 0].tolist(), strict=True)
        proposals.add_units(places[sure], [(list(map(int, w)), int(b)) for w, b in pairs])

    def _add_cores(self, proposals: Proposals, infeasible: Array, labels: Array) -> None:
        places = (infeasible[:, 0] != _NO_ROW).nonzero()[0]
        infeasible = np.sort(infeasible[places], axis=1)
        codes = np.where(
            infeasible == _NO_ROW, _NO_ROW, 2 * infeasible + labels[places[:, None], infeasible]
        )
        distinct, which = np.unique(codes, axis=0, return_inverse=True)
        found = [self._core(line) for line in distinct.tolist()]
        exact = np.array([bool(core) for core in found], dtype=bool)
        kept = exact[which.ravel()]
        numbers = (exact.cumsum() - 1)[which.ravel()]
        proposals.add_cores(places[kept], [core for core in found if core], numbers[kept])

    def _core(self, codes: list[int]) -> NumberedCore:
        """Exact multipliers for these rows and labels. Empty if rounding misled the simplex."""
        rows = [divmod(code, 2) for code in codes if code != _NO_ROW]
        listed = [(self._rows[k], y) for k, y in rows]
        counts = multipliers(listed, has_bias=self._convention.has_bias) or []
        core = tuple((k, y, m) for (k, y), m in zip(rows, counts, strict=False) if m)
        return () if all(may_score_zero(y, self._convention) for _, y, _ in core) else core


class _Outcomes(NamedTuple):
    """A line for each labelling. One that is neither solved nor infeasible was given up."""

    solved: Array
    vertices: Array  # the denominator, and then the numerator of each variable
    infeasible: Array  # the numbers of rows that contradict, filled up with _NO_ROW


def _solve_all(
    cost: list[int], false: Array, true: Array, labels: Array, pinned: Array | None = None
) -> _Outcomes:
    """Row k asks for the constraint `true[k]` or `false[k]`, as its label says.

    `pinned` marks, for each labelling, variables that must stay at zero.
    """
    count, width = len(labels), len(cost) + 1
    outcomes = _Outcomes(
        np.zeros(count, dtype=bool), np.zeros((count, width)), np.full((count, width), _NO_ROW)
    )
    free = np.ones((count, width), dtype=bool)
    if pinned is not None:
        free[:, 1:] = ~pinned
    constraints = np.vstack([false, true, np.eye(width)])
    step = max(1, _BLOCK_CELLS // (len(true) + width * width))
    for start in range(0, count, step):
        block = slice(start, start + step)
        part = _Outcomes(*(field[block] for field in outcomes))
        with np.errstate(all="ignore"):
            _solve_block(cost, constraints, labels[block], free[block], part)
    return outcomes


def _solve_block(
    cost: list[int], constraints: Array, labels: Array, free: Array, outcomes: _Outcomes
) -> None:
    (count, height), width = labels.shape, len(cost) + 1
    tableaus = np.tile(np.vstack([np.eye(width), [0, *cost]]), (count, 1, 1))
    tight = np.full((count, width), _NO_ROW)
    places = np.arange(count)  # of the labellings that are still being solved
    for _ in range(_PIVOTS_PER_VARIABLE * width):
        tick()
        points = tableaus[:, :-1, 0]
        violated = _most_violated(constraints, labels, points)
        entries = (constraints[violated][:, None] @ tableaus[:, :-1])[:, 0]
        zero = _ZERO * points[:, :1]
        candidates = (entries > zero) & free
        rows = np.where(violated < 2 * height, violated % height, _NO_ROW)

        solved = entries[:, 0] >= -zero[:, 0]
        going = ~solved & candidates.any(axis=1)
        if not going.all():
            outcomes.solved[places[solved]] = True
            outcomes.vertices[places[solved]] = points[solved]
            stuck = ~solved & ~going
            tight[stuck, 0] = rows[stuck]
            outcomes.infeasible[places[stuck]] = np.where(entries < -zero, tight, _NO_ROW)[stuck]
            if not going.any():
                return
            tableaus, tight, places = tableaus[going], tight[going], places[going]
            labels, free, rows = labels[going], free[going], rows[going]
            entries, candidates = entries[going], candidates[going]

        columns = _entering(tableaus, entries, candidates)
        _pivot(tableaus, entries, columns)
        tight[np.arange(len(tight)), columns] = rows


def _most_violated(constraints: Array, labels: Array, points: Array) -> Array:
    """The place in `constraints` of each labelling's least slack, among rows and variables."""
    height, each = labels.shape[1], np.arange(len(labels))
    points = np.ascontiguousarray(points)
    slacks = points @ constraints[:height].T
    gains = points @ (constraints[height : 2 * height] - constraints[:height]).T
    gains *= labels
    slacks += gains
    rows, variables = slacks.argmin(axis=1), points.argmin(axis=1)
    by_row = slacks[each, rows] <= points[each, variables]
    places: Array = np.where(by_row, rows + height * labels[each, rows], 2 * height + variables)
    return places


def _entering(tableaus: Array, entries: Array, candidates: Array) -> Array:
    """For each tableau, the column that is least in dictionary order once divided by its entry."""
    columns = np.empty(len(entries), dtype=np.intp)
    tied = np.arange(len(entries))
    for level in [-1, *range(1, entries.shape[1])]:
        ratios = np.where(candidates, tableaus[tied, level] / entries[tied], np.inf)
        columns[tied] = best = ratios.argmin(axis=1)
        candidates = ratios == ratios[np.arange(len(tied)), best, None]
        several = np.count_nonzero(candidates, axis=1) > 1
        tied, candidates = tied[several], candidates[several]
        if not len(tied):
            break
    return columns


def _pivot(tableaus: Array, entries: Array, columns: Array) -> None:
    each = np.arange(len(tableaus))
    kept, denominators = tableaus[each, :, columns], tableaus[:, 0, 0].copy()
    tableaus *= entries[each, columns][:, None, None]
    tableaus -= np.einsum("bi,bj->bij", kept, entries)
    tableaus /= denominators[:, None, None]
    tableaus[each, :, columns] = kept
