"""The least sum or maximum of the absolute weights, by branch and bound and by bisection.

`least_size` is the search of both `design --least` and `check --minimal`. For the sum it first
solves the relaxation over groups of symmetric inputs, and then runs the exact branch and bound.
`design` goes on by bisection on the objective, with HiGHS. The certificate of `check --minimal`
holds only the proofs of the exact simplex, so it stays with that for longer.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass, field, replace
from math import inf, isqrt
from typing import Literal, cast

from linsep.errors import Undecided
from linsep.inequalities import readings
from linsep.kernel.branch_and_bound import Box
from linsep.kernel.rules.design import measure, region_up_to
from linsep.model.answers import Convention, CoreRow, Decision, Unit
from linsep.model.functions import Function
from linsep.model.moved import Moved, has_tolerance, missed_corners, with_moved
from linsep.model.numbers import counted, number_text, whole_numbers
from linsep.model.proofs import NO_BOUND, DualBound, Split, WeightBound
from linsep.runtime.limits import grace_period, share_of_time, tick
from linsep.runtime.progress import Stage
from linsep.solve.integer.branch_and_bound import (
    BranchAndBound,
    ExactRelaxation,
    Goal,
    Node,
    Values,
    WeightSystem,
    open_box,
    system_of,
)
from linsep.solve.integer.regions import (
    MAX_EXACT_SPLITS,
    MAX_SPLITS,
    MAX_WEIGHTS,
    by_symmetry,
    cheap_splits,
    explore,
    explore_exactly,
    fits_floats,
    free_weights,
)

Size = Literal["sum", "max"]

_FIRST_SPLITS = 50  # of each search in the first sweeps of the bisection
_FAILURES = 3  # searches left open in one sweep, before all get more splits
_EARLY_SPLITS = 30  # most exact searches end within these, and need no search over slacks
_MAX_SPLITS = 10_000  # of `check --minimal`, whose leaves each list their rows in full
_MAX_DEPTH = 100  # its proof is nested, and JSON readers limit nesting


@dataclass(frozen=True)
class ProvedBound:
    """No solution measures less than `lower_bound`."""

    lower_bound: int
    proof: Node
    covers: tuple[tuple[tuple[int, ...], Node], ...] | None = None


@dataclass
class Progress:
    """The incumbent and the proved bounds, which stand when the search is stopped."""

    best: Values
    bounds: list[ProvedBound] = field(default_factory=list)  # each above the one before

    @property
    def lower_bound(self) -> int:
        return self.bounds[-1].lower_bound if self.bounds else 0

    def prove(self, proved: ProvedBound) -> None:
        if proved.lower_bound > self.lower_bound:
            # The first is kept beside the latest, as it is the quickest to check.
            self.bounds[1:] = [proved]


def explore_up_to(
    system: WeightSystem,
    box: Box,
    size: Size,
    most: int,
    goal: Goal,
    splits: int,
    solutions: float = inf,
) -> BranchAndBound:
    region, _ = region_up_to(size, most, box)
    return explore(system, region, most if size == "sum" else inf, goal, splits, solutions)


class _LeastSizeSearch:
    """Closes the gap between the incumbent and the lower bound."""

    def __init__(self, system: WeightSystem, box: Box, size: Size, progress: Progress) -> None:
        self._system, self._box, self._size, self._progress = system, box, size, progress

    @property
    def value(self) -> int:
        return measure(self._size, self._progress.best[:-1])

    @property
    def is_open(self) -> bool:
        return self._progress.lower_bound < self.value

    @contextmanager
    def _stage(self, name: str) -> Iterator[None]:
        with Stage(name, counted(free_weights(self._box), "weight")) as stage:
            yield
            ends = map(number_text, (self._progress.lower_bound, self.value))
            stage.outcome = f"{self._size} from {' to '.join(ends)}"

    def over_groups(self) -> None:
        with self._stage("symmetry"):
            if search := by_symmetry(self._system, self._box, self.value - 1):
                self._take(search)

    def exactly(self, *, to_the_end: bool) -> None:
        system, box = self._system, self._box
        with self._stage("exact search"):
            splits = 0 if to_the_end else cheap_splits(system)
            search = explore_exactly(system, box, self.value - 1, "least", splits)
            if to_the_end:
                with suppress(Undecided):
                    search.run(_EARLY_SPLITS)
                    if search.at_root and not search.finished:
                        heuristic = ExactRelaxation(system, box)
                        search.offer(heuristic.with_slacks(search.at_root, search.ceiling))
                    search.run(_MAX_SPLITS - _EARLY_SPLITS, _MAX_DEPTH)
            self._take(search)

    def bisect(self) -> None:
        """A search under a cap finds a better solution, proves a better bound, or stays open.

        Caps near the optimum are the hard ones. So a sweep moves away from a cap that stays open:
        one upwards for the solution and one downwards for the bound. Then both get more splits.
        """
        splits = _FIRST_SPLITS
        with self._stage("bisection"):
            while self.is_open and splits < 4 * MAX_SPLITS:
                for upwards in (True, False):
                    self._sweep(min(splits, MAX_SPLITS), upwards=upwards)
                splits *= 4

    def _sweep(self, splits: int, *, upwards: bool) -> None:
        progress, failures = self._progress, 0
        low, high = progress.lower_bound, self.value - 1
        while low <= high and failures < _FAILURES:
            tick()
            cap = isqrt(low * high) if high > 4 * low else (low + high) // 2
            cap = max(cap, isqrt(high)) if low == 0 else cap
            if self._settles(cap, splits):
                low, high = max(low, progress.lower_bound), min(high, self.value - 1)
            else:
                failures += 1
                low, high = (cap + 1, high) if upwards else (low, cap - 1)

    def _settles(self, cap: int, splits: int) -> bool:
        if not fits_floats(self._box, cap):
            splits = min(splits, MAX_EXACT_SPLITS)
        search = explore_up_to(self._system, self._box, self._size, cap, "least", splits)
        self._take(search)
        if search.refuted:
            self._progress.prove(ProvedBound(cap + 1, search.root))
        return search.refuted or bool(search.solutions)

    def _take(self, search: BranchAndBound) -> None:
        self._progress.best = search.best or self._progress.best
        if self._size == "sum":
            self._progress.prove(ProvedBound(search.lower_bound, search.root))


def least_size(
    system: WeightSystem, box: Box, size: Size, progress: Progress, *, only_exact: bool = False
) -> None:
    """Improve `progress` until its ends meet, or a limit is reached. It may raise `Undecided`."""
    search = _LeastSizeSearch(system, box, size, progress)
    if size == "sum" and search.is_open and system.wiring:
        search.over_groups()
    if size == "sum" and search.is_open and free_weights(box) <= MAX_WEIGHTS:
        with nullcontext() if only_exact else share_of_time(0.25):
            search.exactly(to_the_end=only_exact)
    if search.is_open and not only_exact:
        search.bisect()


def least_weights(
    function: Function, convention: Convention, decision: Decision, start: Unit
) -> tuple[Decision, WeightBound]:
    """`check --minimal`: the best weights found in the time allowed, and a proved bound.

    Weights that are wrong within the data's tolerance are ruled out by moved rows, round by round.
    """
    found, bound = _least_weights(function, convention, decision, start)
    if not has_tolerance(function):
        return found, bound
    moved: list[Moved] = []
    with suppress(Undecided):
        while True:
            with grace_period():
                missed = missed_corners(
                    function, [cast(Unit, found.certificate)], *readings(convention)
                )
            if not missed:
                return found, bound
            tick()
            moved += missed
            found, proved = _least_weights(with_moved(function, moved), convention, decision, start)
            if proved.lower_bound > bound.lower_bound:
                bound = replace(proved, moved=tuple(moved))
    return decision, bound


def _least_weights(
    function: Function, convention: Convention, decision: Decision, start: Unit
) -> tuple[Decision, WeightBound]:
    progress, bound = Progress((*start.weights, start.bias)), NO_BOUND
    with suppress(Undecided):
        system, order = system_of(function, convention, decision.order)
        decision = decision._replace(order=order)
        box = open_box(function, bias=convention.has_bias)
        least_size(system, box, "sum", progress, only_exact=True)
        if progress.bounds:
            proof = _nested_proof(system, progress.bounds[-1].proof, 0)
            bound = WeightBound(progress.lower_bound, proof)
    best = Unit(progress.best[:-1], progress.best[-1])
    decided_by = decision.decided_by if best == start else "simplex"
    return decision._replace(certificate=best, decided_by=decided_by), bound


def _nested_proof(system: WeightSystem, node: Node, depth: int) -> DualBound | Split:
    """The tree as `check --minimal` stores it. With no conditions, a numbered tag is a split.

    With no bias, the two limits that hold it at 0 come first.
    """
    if node.split:
        j, at, *parts = node.split
        below, above = (_nested_proof(system, part, depth + 1) for part in parts)
        return Split(j, at, below, above)
    scaled = [m if isinstance(tag, int) else m * system.one for tag, m in node.multipliers]
    whole = list(zip((tag for tag, _ in node.multipliers), whole_numbers(scaled), strict=True))
    first = 0 if system.convention.has_bias else 2
    splits = tuple(sum(m for tag, m in whole if tag == first + k) for k in range(depth))
    rows = [CoreRow(system.unscaled(t[0]), t[1], m) for t, m in whole if not isinstance(t, int)]
    return DualBound(tuple(sorted(rows, key=lambda row: row.y)), splits)
