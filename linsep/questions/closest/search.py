"""The fewest wrong rows, by branch and cut for the maximum feasible subsystem problem.

A first unit and disjoint cores come from heuristics.py. Where they leave a gap, they are the
incumbent and the first cuts.

The method follows Pfetsch. Any unit is wrong on a row of every core (an infeasible subsystem). A
linear program relaxes that set covering problem to fractions of rows, and cores that its solution
violates are added as cuts. Its dual values are weights on the cores, which the checker turns into a
bound. Where that falls short, the search branches on whether a row is wrong, best bound first.
"""

from __future__ import annotations

import heapq
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Annotated, NamedTuple

import numpy as np

from linsep.errors import Undecided
from linsep.kernel.branch_and_bound import BranchCondition
from linsep.kernel.rules.closest import least_errors
from linsep.model.answers import GE, Convention, Core, CoreRow, LocatedRow, Unit
from linsep.model.arrays import Array
from linsep.model.codec import ALWAYS, INLINE, Stored, first_keys
from linsep.model.documents import rows_at
from linsep.model.functions import Function, Sample, Table
from linsep.model.numbers import counted
from linsep.model.proofs import ListedCore
from linsep.model.rows import as_bits, as_sample, bipolar_unit, is_bipolar, line_at
from linsep.questions.closest.heuristics import Incumbent, UnbiasedIncumbent, disjoint_cores
from linsep.runtime.limits import grace_period, share_of_time, tick
from linsep.runtime.progress import Stage, report
from linsep.solve.backends.highs import CoveringProgram, CoveringSolution
from linsep.solve.data.fewest_errors import is_walkable
from linsep.solve.data.points import Balance, ExactPoints, NearBalance, core_type
from linsep.solve.listed import fit, listable
from linsep.solve.restricted import off_boundary

MAX_ROWS = 1 << 17  # the answer lists every wrong row
# Of local search: a first unit to pack cores around, then a better one.
_FIRST_STEPS, _MORE_STEPS = 30, 300
# Fits in succession that gain nothing: before branching, and when nothing else is left to do.
_FEW_REFITS, _MANY_REFITS = 10, 1000
_CORE_CELLS = 500_000  # in all the disjoint cores, which the answer has to hold
_TREE_ROWS, _TREE_COLUMNS = 2048, 100  # the cut pool holds dense tableaus of this size
_ZERO = 1e-9  # a smaller share is rounding error
_PIVOT = 1e-6  # a smaller pivot would make the basis ill-conditioned
_VIOLATED = 0.99  # a core needs a total of 1; this leaves room for rounding
_TABLEAU_CELLS = 100_000  # of all walkers together
_MOST_WALKERS = 32  # they step together, to share the cost of each NumPy call
_STEPS = 8  # pivots in one walk
_DENOMINATOR = 100_000  # dual values are rounded down to multiples of one over this
_NEW_CORES = 100  # in one round
_ROUNDS, _ROOT_ROUNDS = 12, 400  # of cuts at a node. Those of the root serve every node
_PROGRESS, _ROOT_PROGRESS = 0.02, 0.004  # cuts stop once a few rounds raise the bound by less
_DEEPEST = 200  # the proof is written and checked recursively
_MOST_WEIGHTS = 2_000_000  # in all cases together, which the checker takes seconds over


# The certificate.


class WeightedCores(NamedTuple):
    cores: tuple[int, ...]
    weights: tuple[int, ...]
    denominator: int


@first_keys("row", "at")
class RowSplit(NamedTuple):
    """A unit is right on the row, or wrong. It is stored as a branch on a 0-1 variable."""

    row: Annotated[int, Stored("variable")]
    right: Annotated[WeightedCores | RowSplit, Stored("below")]
    wrong: Annotated[WeightedCores | RowSplit, Stored("above")]

    @property
    def at(self) -> int:
        return 0


@dataclass(frozen=True, repr=False)
class FewestErrors:
    """A bound from cores that share rows: see kernel/rules/closest.py."""

    rows: tuple[LocatedRow, ...]
    cores: tuple[ListedCore, ...]
    tree: WeightedCores | RowSplit

    @property
    def cases(self) -> int:
        waiting, leaves = [self.tree], 0
        while waiting:
            node = waiting.pop()
            if isinstance(node, RowSplit):
                waiting += [node.right, node.wrong]
            else:
                leaves += 1
        return leaves


@first_keys("assurance", "unit", "errors", "lower_bound", "wrong", "cores", "within_tolerance")
@dataclass(frozen=True)
class Nearest:
    """A unit with the rows it gets wrong. Every unit errs on each of the disjoint cores."""

    unit: Annotated[Unit, INLINE]
    wrong: tuple[LocatedRow, ...]
    cores: tuple[Core, ...]
    lower_bound: Annotated[int, ALWAYS] = 0
    proof: FewestErrors | None = None
    within_tolerance: bool = False  # whether some core needs it

    @property
    def proved_bound(self) -> int:
        """Only an answer stored without a proof can state a `lower_bound` above this."""
        return self.lower_bound if self.proof else len(self.cores)

    @property
    def assurance(self) -> str:
        return "checked" if self.lower_bound <= self.proved_bound else "solver"

    @property
    def errors(self) -> int:
        return len(self.wrong)


# The order of the steps.


def nearest_units(
    function: Function, convention: Convention, found: Unit | Core
) -> Iterator[Nearest]:
    """The best unit found in the time allowed, with each bound from the highest down."""
    if isinstance(found, Unit):
        yield Nearest(found, (), (), 0)
        return
    function = listable(function, "closest", MAX_ROWS)
    with grace_period():
        sample = as_sample(function)
    with Stage("first fit", counted(sample.row_count, "row")) as stage:
        if convention.has_bias:  # the bias can then take a boundary off its rows, at the end
            incumbent = Incumbent(sample, GE if convention.name == "strict" else convention)
        else:
            incumbent = UnbiasedIncumbent(sample, convention)
        stage.outcome = f"{incumbent.errors:,} wrong"
    cores: list[Balance] = []
    tree: _BranchAndCut | None = None
    with suppress(Undecided):
        _local_search(incumbent, _FIRST_STEPS, 1)
        rows = _rows_for_tree(incumbent)
        with suppress(Undecided), share_of_time(0.9 if rows is None else 0.4):
            _pack(incumbent, cores)
        _local_search(incumbent, _MORE_STEPS, len(cores))
        if rows is not None and not is_walkable(incumbent.data.rows):
            with suppress(Undecided), share_of_time(0.2):
                _refit(incumbent, _FEW_REFITS, len(cores))
        if len(cores) < incumbent.errors:
            with Stage("first cuts", counted(len(cores), "core")) as stage:
                stage.outcome = "too much data to branch on"
                if rows is not None:
                    tree = _BranchAndCut(incumbent, rows, cores)
                    stage.outcome = f"to branch on {counted(len(rows), 'row')}"
            if tree:
                tree.grow()
        _refit(incumbent, _MANY_REFITS, max(len(cores), tree.bound if tree else 1))
    with grace_period():
        best = _nearest(function, convention, incumbent, cores, tree, found)
    yield best
    if best.proof:
        yield replace(best, lower_bound=len(best.cores), proof=None)
    if best.cores != (found,):
        yield replace(best, cores=(found,), lower_bound=1, proof=None)


def _local_search(incumbent: Incumbent, steps: int, bound: int) -> None:
    with Stage("local search", f"from {incumbent.errors:,} wrong") as stage:
        incumbent.search(steps, enough=bound)
        stage.outcome = f"{incumbent.errors:,} wrong"


def _refit(incumbent: Incumbent, patience: int, bound: int) -> None:
    # The fits have a bias, so they are of no use for a unit with none.
    if incumbent.errors > bound and not isinstance(incumbent, UnbiasedIncumbent):
        with Stage("refitting", f"from {incumbent.errors:,} wrong") as stage:
            incumbent.refit(patience, enough=bound)
            stage.outcome = f"{incumbent.errors:,} wrong"


def _pack(incumbent: Incumbent, cores: list[Balance]) -> None:
    """Add to `cores` one by one, so that a time-out keeps those found."""
    cells = 0
    with Stage("packing", counted(incumbent.sample.row_count, "row")) as stage:
        for core in disjoint_cores(incumbent):
            cores.append(core)
            report(f"{incumbent.errors:,} wrong, and at least {len(cores):,}")
            cells += len(core) * len(incumbent.sample.inputs)
            if len(cores) >= incumbent.errors or cells > _CORE_CELLS:
                break
        stage.outcome = f"at least {len(cores):,} wrong, by disjoint cores"


def _rows_for_tree(incumbent: Incumbent) -> Array | None:
    """All rows, or of many the wrong ones and the nearest. None where it would not pay."""
    rows = incumbent.rows
    if not isinstance(rows, np.ndarray) or rows.shape[1] > _TREE_COLUMNS:
        return None
    if len(np.unique(incumbent.data.keys)) <= _TREE_ROWS:
        return np.arange(len(rows))
    if 4 * incumbent.errors > _TREE_ROWS:
        return None
    return np.sort(np.argsort(incumbent.margins, kind="stable")[:_TREE_ROWS])


def _nearest(
    function: Table | Sample,
    convention: Convention,
    incumbent: Incumbent,
    cores: list[Balance],
    tree: _BranchAndCut | None,
    known: Core,
) -> Nearest:
    sample = incumbent.sample

    def located(positions: list[int], *, spelled: bool) -> tuple[LocatedRow, ...]:
        points = map(sample.row, positions) if spelled else rows_at(sample, positions)
        pairs = zip(positions, points, strict=True)
        return tuple(LocatedRow(x, sample.labels[k], line_at(sample, k)) for k, x in pairs)

    is_table = isinstance(function, Table)  # whose rows have no positions
    wrong = located(np.flatnonzero(incumbent.wrong).tolist(), spelled=is_table)
    members = sorted(k for core in cores for k in core)
    row = dict(zip(members, located(members, spelled=is_table), strict=True))
    disjoint = tuple(
        core_type(core)(CoreRow(row[k].x, row[k].y, core[k], row[k].line) for k in sorted(core))
        for core in cores
    ) or (known,)
    unit = _in_textbook_form(function, convention, incumbent)
    near = any(core.within_tolerance for core in (known, *disjoint))
    if tree is None or tree.bound <= len(disjoint):
        return Nearest(unit, wrong, disjoint, len(disjoint), None, near)
    positions, listed, splits, tree_is_near = tree.proof()
    proof = FewestErrors(located(positions, spelled=True), listed, splits)
    return Nearest(unit, wrong, disjoint, tree.bound, proof, near or tree_is_near)


def _in_textbook_form(
    function: Table | Sample, convention: Convention, incumbent: Incumbent
) -> Unit:
    """For a Boolean function, the same outputs from the weights that `check` would give."""
    if not convention.has_bias:
        return incumbent.unit
    if convention.name == "strict":
        return off_boundary(incumbent.sample, _in_textbook_form(function, GE, incumbent))
    outputs = incumbent.data.y ^ incumbent.wrong
    if isinstance(function, Table):
        found = fit(replace(ExactPoints.of(incumbent.sample), y=outputs), convention)
        return found if isinstance(found, Unit) else incumbent.unit
    if is_bipolar(function):
        found = fit(replace(ExactPoints.of(as_bits(function)), y=outputs))
        return bipolar_unit(found) if isinstance(found, Unit) else incumbent.unit
    return incumbent.unit


# Branch and cut.


@dataclass(eq=False)
class _Node:
    cases: tuple[BranchCondition, ...]
    weighted: WeightedCores  # by their numbers in the pool
    bound: int
    split: tuple[int, _Node, _Node] | None = field(default=None, repr=False)


class _BranchAndCut:
    """The search tree, on some of the rows. Equal ones share a variable; `rows` has one of each."""

    def __init__(self, incumbent: Incumbent, rows: Array, cores: Sequence[Balance]) -> None:
        self._incumbent = incumbent
        contents = np.vstack([incumbent.data.integers(rows)[1], incumbent.data.y[rows]]).T.tolist()
        known: dict[tuple[int, ...], int] = {}
        places = [known.setdefault(tuple(content), len(known)) for content in contents]
        self._place = dict(zip(rows.tolist(), places, strict=True))
        self._counts = np.bincount(places)
        self.rows = rows[np.unique(places, return_index=True)[1]]
        self._pool = _CutPool(incumbent.rows[self.rows], incumbent.data.caps)
        self._program = CoveringProgram(self._counts)
        self._active: list[int] = []  # the cores in the program
        self._exact: dict[int, Balance] = {}
        self._root = _Node((), WeightedCores((), (), 1), 0)
        self._order = count()
        self._open = [(0.0, next(self._order), self._root)]  # a heap, by the parent's relaxation
        self._solved = self._weights = 0
        first = incumbent.core_among(rows)
        self._activate([self._add_to_pool(core) for core in [*cores, first] if core])

    def _add_to_pool(self, core: Balance) -> int | None:
        if not self._place.keys() >= core.keys():
            return None
        number = self._pool.add(self._place[row] for row in core)
        if number is not None:
            placed = {int(self.rows[self._place[row]]): m for row, m in core.items()}
            self._exact[number] = type(core)(placed)
        return number

    def _activate(self, numbers: Sequence[int | None]) -> bool:
        known = {None, *self._active}
        new = [n for n in dict.fromkeys(numbers) if n is not None and n not in known]
        if new:
            self._program.add([self._pool.members[number] for number in new])
            self._active += new
        return bool(new)

    def _deactivate(self, gone: Array) -> None:
        self._program.remove(np.flatnonzero(gone))
        self._active = [n for n, out in zip(self._active, gone.tolist(), strict=True) if not out]

    def grow(self) -> None:
        """Branch until the bound meets the incumbent, or the proof has grown too large."""
        while self._open and self._open[0][-1].bound < self._incumbent.errors:
            bound, before = self._open[0][-1].bound, self._solved
            with Stage("branching", f"above {bound:,}" if before else "the root") as stage:
                obstacle = self._branch_past(bound)
                nodes = counted(self._solved - before, "node")
                reached = f"{nodes}; {self._incumbent.errors:,} wrong, and at least {self.bound:,}"
                stage.outcome = f"{reached}; {obstacle}" if obstacle else reached
            if obstacle:
                return

    def _branch_past(self, bound: int) -> str:
        """Branch until the best open node is above this bound. Returns what stopped it, or ''."""
        incumbent = self._incumbent
        while self._open and not bound < self._open[0][-1].bound < incumbent.errors:
            if not self._active:
                return "no cut is left"
            if self._weights >= _MOST_WEIGHTS:
                return "the proof is too large"
            _, visit, node = heapq.heappop(self._open)
            if node.bound >= incumbent.errors:
                continue
            report(f"{incumbent.errors} wrong, and at least {node.bound}")
            cover = self._solve(node)
            self._solved += 1
            if node.bound < incumbent.errors and visit % 8 == 0:
                incumbent.search_without(self.rows[cover.values > 0.3])
            if node.bound >= incumbent.errors:
                continue
            row = self._branching_row(node, cover)
            if row is None or len(node.cases) == _DEEPEST:
                return "cannot branch further"
            right, wrong = (
                _Node((*node.cases, case), node.weighted, node.bound)
                for case in (BranchCondition(row, -1, 0), BranchCondition(row, 1, 1))
            )
            node.split = row, right, wrong
            for child in (right, wrong):
                heapq.heappush(self._open, (cover.cost, next(self._order), child))
        return ""

    def _solve(self, node: _Node) -> CoveringSolution:
        """Add cores while that raises the bound, and give the node its weights."""
        low, high = np.zeros(len(self.rows)), np.ones(len(self.rows))
        for case in node.cases:
            low[case.variable] = high[case.variable] = case.least
        self._program.restrict(low, high)
        self._activate(node.weighted.cores)
        rounds, progress = (_ROUNDS, _PROGRESS) if node.cases else (_ROOT_ROUNDS, _ROOT_PROGRESS)
        costs: list[float] = []
        while True:
            cover = self._program.solve()
            costs.append(cover.cost)
            closed = cover.cost > self._incumbent.errors - 0.99
            window = 2 if node.cases else 8
            stalled = len(costs) > window and costs[-1] - costs[-1 - window] < progress
            rose = cover.cost > node.bound + 0.01
            integral = bool(np.abs(cover.values - cover.values.round()).max() < 1e-6)
            last = closed or ((stalled or len(costs) >= rounds) and not integral)
            if (last or (rose and not node.cases)) and not self._certify_bound(node, cover):
                continue
            if last:
                return cover
            if not self._add_violated_cuts(cover, integral) and self._certify_bound(node, cover):
                return cover

    def _add_violated_cuts(self, cover: CoveringSolution, integral: bool) -> bool:
        """Bring in cores that the cover violates, in place of some that it does not need."""
        wrong = np.clip(cover.values, 0, 1)
        violated = self._pool.violated(wrong)
        tight = [n for n, dual in zip(self._active, cover.duals, strict=True) if dual > 0]
        if len(violated) < _NEW_CORES // 2:
            self._pool.explore(wrong, tight or self._active)
            violated = self._pool.violated(wrong)
        if integral and not violated:
            # The rows that the cover keeps either have a core, or give a unit that meets it.
            core = self._incumbent.core_among(self.rows[wrong < 0.5], improving=True)
            number = self._add_to_pool(core) if core else None
            violated = [] if number is None else [number]
        if set(violated) <= set(self._active):
            return False
        if len(self._active) > 2 * len(tight) + 2 * _NEW_CORES:
            self._deactivate(self._pool.totals(wrong, self._active) > 1.1)
        return self._activate(violated)

    def _certify_bound(self, node: _Node, cover: CoveringSolution) -> bool:
        """Give the node the cover's duals. False if a core proved false, and was thrown out."""
        weights = np.floor(cover.duals * _DENOMINATOR + 0.01).astype(np.int64)
        numbers = np.array(self._active)
        used = weights > 0
        false = [number for number in numbers[used].tolist() if not self._is_exact(number)]
        if false:
            self._deactivate(np.isin(numbers, false))
            return False
        weighted = WeightedCores(
            tuple(numbers[used].tolist()), tuple(weights[used].tolist()), _DENOMINATOR
        )
        counts, members = self._counts.tolist(), self._pool.members
        bound = least_errors(counts, members, weighted._asdict(), node.cases, tick)
        if bound >= node.bound:
            node.weighted, node.bound = weighted, bound
            self._weights += len(weighted.cores)
        return True

    def _is_exact(self, number: int) -> bool:
        if number not in self._exact:
            rows = self.rows[list(self._pool.members[number])]
            if (core := self._incumbent.exact_core(rows)) is None:
                self._pool.discarded.append(number)
                return False
            self._exact[number] = core
        return True

    def _branching_row(self, node: _Node, cover: CoveringSolution) -> int | None:
        fractionality = cover.values * (1 - cover.values) * self._counts
        fractionality[[case.variable for case in node.cases]] = 0
        return int(fractionality.argmax()) if fractionality.max() > 1e-7 else None

    @property
    def bound(self) -> int:
        def least(node: _Node) -> int:
            return max(node.bound, min(map(least, node.split[1:]))) if node.split else node.bound

        return min(least(self._root), self._incumbent.errors)

    def proof(self) -> tuple[list[int], tuple[ListedCore, ...], WeightedCores | RowSplit, bool]:
        """The rows, cores and splits that the bound needs, and whether it needs the tolerance."""
        bound = self.bound
        rows: dict[int, int] = {}
        cores: dict[int, int] = {}

        def pruned(node: _Node) -> WeightedCores | RowSplit:
            if node.split is None or node.bound >= bound:
                numbers = tuple(cores.setdefault(n, len(cores)) for n in node.weighted.cores)
                return node.weighted._replace(cores=numbers)
            place, right, wrong = node.split
            row = rows.setdefault(int(self.rows[place]), len(rows))
            return RowSplit(row, pruned(right), pruned(wrong))

        tree, labels = pruned(self._root), self._incumbent.sample.labels
        listed = tuple(
            ListedCore(
                tuple(rows.setdefault(row, len(rows)) for row in core),
                tuple(m if labels[row] else -m for row, m in core.items()),
            )
            for core in map(self._exact.__getitem__, cores)
        )
        return list(rows), listed, tree, any(isinstance(self._exact[n], NearBalance) for n in cores)


class _CutPool:
    """The cores found so far, and a search for more that a fractional solution violates.

    Cores are the vertices of the alternative polyhedron: shares s ≥ 0, with Σs = 1, under which the
    signed rows sum to zero (Gleeson and Ryan). One simplex tableau shows all neighbours of a
    vertex, so a walk can step to the neighbour whose rows are least wrong. All of this is floating
    point: a core counts only once it has exact multipliers.

    A core is known by its number, and `members` has its rows. Each column may be off by its entry
    of `caps`, and directions that vary no more are left out.
    """

    def __init__(self, rows: Array, caps: Array) -> None:
        basis, sizes, _ = np.linalg.svd(rows, full_matrices=False)
        noise = np.linalg.norm(caps) * np.sqrt(len(rows)) / 4
        whitened = basis[:, sizes > np.clip(noise, sizes[0] * 1e-11, sizes[0] * 1e-3)]
        self._zero = np.clip(caps.max(), _ZERO, 1e-4)
        lengths = np.linalg.norm(whitened, axis=1, keepdims=True)
        nonzero = np.any(rows, axis=1, keepdims=True)  # with no bias a row may be 0
        whitened /= np.where(nonzero, lengths, np.inf)
        self._matrix = np.vstack([whitened.T, np.ones(len(rows))])
        self._random = np.random.default_rng(0)
        self.members: list[tuple[int, ...]] = []
        self._numbers: dict[tuple[int, ...], int] = {}
        # A basis for each core. `_padded` is the same, but a basic row that is not in the core is
        # replaced by the position past the last row, which counts as 0.
        self._bases = np.zeros((64, len(self._matrix)), dtype=np.intp)
        self._padded = self._bases.copy()
        self.discarded: list[int] = []  # those that proved to be no cores

    def add(self, core: Iterable[int]) -> int | None:
        """Take in a core from elsewhere. None if floating point cannot tell its rows apart."""
        rows, rest, basis = list(core), self._matrix.copy(), []
        for place in range(len(rest)):
            lengths = np.linalg.norm(rest, axis=0)
            row = rows[place] if place < len(rows) else int(lengths.argmax())
            if lengths[row] < self._zero or len(rows) > len(rest):
                return None
            direction = rest[:, row] / lengths[row]
            rest -= np.outer(direction, direction @ rest)
            basis.append(row)
        return self._number(np.array(basis), np.arange(len(basis)) < len(rows))

    def _number(self, basis: Array, inside: Array) -> int:
        members = tuple(sorted(basis[inside].tolist()))
        number = self._numbers.setdefault(members, len(self.members))
        if number == len(self.members):
            if number == len(self._bases):
                self._bases, self._padded = (np.vstack([a, a]) for a in (self._bases, self._padded))
            self.members.append(members)
            self._bases[number] = basis
            self._padded[number] = np.where(inside, basis, self._matrix.shape[1])
        return number

    def totals(self, wrong: Array, cores: list[int] | slice) -> Array:
        """How wrong the rows of each core are in all, by a value from 0 to 1 for each row."""
        return np.asarray(np.append(wrong, 0)[self._padded[cores]].sum(axis=1))

    def violated(self, wrong: Array) -> list[int]:
        """The known cores that are most violated."""
        totals = self.totals(wrong, slice(len(self.members)))
        totals[self.discarded] = 1
        violated = np.flatnonzero(totals < _VIOLATED)
        return list(violated[np.argsort(totals[violated], kind="stable")[:_NEW_CORES]].tolist())

    def explore(self, wrong: Array, starts: list[int]) -> None:
        """Walk from some of these cores, and keep the violated cores on the way."""
        count = min(max(1, _TABLEAU_CELLS // self._matrix.size), _MOST_WALKERS)
        bases = self._bases[self._random.choice(starts, count)]
        walkers = np.arange(count)
        # Random costs send the walkers different ways, and favour small cores.
        costs = wrong + 0.02 * self._random.random((count, len(wrong)))
        for _ in range(_STEPS):
            tick()
            try:
                inverses = np.linalg.inv(self._matrix.T[bases].transpose(0, 2, 1))
            except np.linalg.LinAlgError:
                return
            shares = inverses[:, :, -1]
            inside = shares > self._zero
            violated = (shares.min(axis=1) > -self._zero) & (
                (wrong[bases] * inside).sum(axis=1) < _VIOLATED
            )
            for walker in np.flatnonzero(violated):
                self._number(bases[walker], inside[walker])
            # The ratio test for every entering row at once: the greatest slope ÷ share leaves.
            shares = np.where(inside, shares, _ZERO * (1 + self._random.random(shares.shape)))
            tableaus = inverses @ self._matrix
            rates = np.where(tableaus > _PIVOT, tableaus, 0) / shares[:, :, None]
            fastest = rates.max(axis=1)
            own = costs[walkers[:, None], bases]
            leaving = rates >= fastest[:, None, :] * (1 - 1e-7)
            changes = costs - np.einsum("wi,wij->wj", own, leaving)
            changes[fastest <= 0] = np.inf
            changes[walkers[:, None], bases] = np.inf
            entering = changes.argmin(axis=1)
            place = rates[walkers, :, entering].argmax(axis=1)
            costs[walkers, bases[walkers, place]] += 0.05  # so that it does not come straight back
            bases[walkers, place] = entering
