"""Picks the relaxation for a branch and bound in one region, after a symmetry reduction.

A region is a box for the integer weights, and perhaps a ceiling on their absolute sum. Small
regions and unbounded ones go to the exact relaxation, and the others to the floating one.

A wide circuit is first reduced by symmetry, to one weight for inputs that nothing tells apart.
Averaging a real solution over each group gives a solution again, with no greater sum of absolute
weights. So the bound of the relaxation holds for separate weights too, though a split does not.
"""

from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from math import inf, lcm
from typing import TYPE_CHECKING

from linsep.errors import Undecided
from linsep.kernel.branch_and_bound import Box, Limit
from linsep.runtime.limits import grace_period, tick
from linsep.solve.grouping import Grouping
from linsep.solve.integer.branch_and_bound import (
    BranchAndBound,
    ExactRelaxation,
    Goal,
    Multipliers,
    Node,
    RelaxedSolution,
    Values,
    WeightSystem,
)
from linsep.solve.row_generation import Constraint, FixedRows

if TYPE_CHECKING:
    from linsep.solve.integer.floating import FloatRelaxation

MAX_WEIGHTS = 300  # the exact simplex holds the square of this many numbers
MAX_SPLITS = 200_000  # of one proof, which the checker must then go through
MAX_EXACT_SPLITS = 4_000  # each open node holds a tableau
# Small problems go to the exact simplex first: its proofs are short and its weights least.
_EXACT_INPUTS = 12
_EXACT_SPLITS = 40  # after which HiGHS takes over
_SHORT_SCALE = 1000  # data of up to three decimals
_FIRST_SPLITS = 50  # in a box without limits, before a ceiling is tried
_LARGEST_LIMIT = 10**12  # floats cannot tell larger integers from their neighbours well enough


def fits_floats(box: Box, ceiling: Limit) -> bool:
    """Whether every weight is limited, and every limit is small enough for floats."""
    sizes = [min(ceiling, max(abs(low), abs(high))) for low, high in box[:-1]]
    limits = [abs(limit) for pair in [*box, (0, ceiling)] for limit in pair if abs(limit) != inf]
    return bool(max([0, *sizes, *limits]) <= _LARGEST_LIMIT)


def free_weights(box: Box) -> int:
    return sum(limits != (0, 0) for limits in box[:-1])


def is_small(box: Box) -> bool:
    return free_weights(box) <= _EXACT_INPUTS


def cheap_splits(system: WeightSystem) -> int:
    """How far the exact simplex is worth taking. Long numbers slow it, and spoil a short proof."""
    return _EXACT_SPLITS if system.one <= _SHORT_SCALE else 2


def explore(
    system: WeightSystem,
    box: Box,
    ceiling: Limit = inf,
    goal: Goal = "least",
    splits: int = MAX_SPLITS,
    solutions: Limit = inf,
) -> BranchAndBound:
    """The search as it stands after so many splits. It returns, not raises, when time runs out.

    With the goal `least` the solution is small, but need not be the least.
    """
    bounded = fits_floats(box, ceiling)
    if goal != "every" and (early := _presolve(system, box, ceiling, bounded)):
        return early
    if is_small(box) or not bounded:
        exact_splits = min(splits, cheap_splits(system)) if bounded else splits
        search = explore_exactly(system, box, ceiling, goal, exact_splits, solutions)
        if not bounded or search.finished or (search.solutions and goal != "every"):
            return search
    relaxation = _floating(system, box, ceiling)
    search = BranchAndBound(relaxation, ceiling, "every" if goal == "every" else "first")
    with suppress(Undecided):
        search.run(splits, solutions=solutions)
    return search


def _floating(system: WeightSystem, box: Box, ceiling: Limit) -> "FloatRelaxation":
    from linsep.solve.integer.floating import FloatRelaxation  # small problems need no HiGHS

    return FloatRelaxation(system, box, ceiling)


def _presolve(
    system: WeightSystem, box: Box, ceiling: Limit, bounded: bool
) -> BranchAndBound | None:
    """Try to spare a large problem the exact simplex, by symmetry or by rounding."""
    if is_small(box):
        return None
    search = by_symmetry(system, box, ceiling)
    if search and (search.finished or search.solutions):
        return search
    if bounded or not (found := rounded_solution(system, box) or _far_solution(system, box)):
        return None
    search = BranchAndBound(ExactRelaxation(system, box), ceiling, "first")
    search.offer(found)
    return search if search.solutions else None


def rounded_solution(system: WeightSystem, box: Box) -> Values | None:
    """A solution that HiGHS points to, in a box without limits. None proves nothing."""
    if fits_floats(box, 0):
        with suppress(Undecided):
            return _floating(system, box, inf).rounded_solution()
    return None


def _far_solution(system: WeightSystem, box: Box) -> Values | None:
    """Where plain rounding fails: under equations, or on inputs of very different sizes."""
    from linsep.solve.integer.floating import moved_along, recession_direction  # loads HiGHS

    with suppress(Undecided):
        if direction := recession_direction(system, box):
            no_rows = replace(system, source=FixedRows.of([], system.n))
            start = explore_exactly(no_rows, box, inf, "first", _FIRST_SPLITS).best
            return start and moved_along(system, box, start, direction)
    return None


def explore_exactly(
    system: WeightSystem, box: Box, ceiling: Limit, goal: Goal, splits: int, solutions: Limit = inf
) -> BranchAndBound:
    relaxation = ExactRelaxation(system, box)
    search = BranchAndBound(relaxation, ceiling, goal)
    try:
        search.run(0)
    except Undecided:
        search.start(relaxation.so_far())
        return search
    with suppress(Undecided):
        if goal == "every":
            search.run(splits, solutions=solutions)
            return search
        if not search.finished:
            search.offer(relaxation.scaled_up(search.next_node))
        search.run(splits, solutions=1)
        search.run(min(splits, cheap_splits(system)))
    return search


def solve_box(system: WeightSystem, box: Box) -> Values | Node:
    """A solution, or a proof that there is none. Raises `Undecided` when it finds neither."""
    splits = MAX_SPLITS if fits_floats(box, inf) else _FIRST_SPLITS
    stretch = 2
    while True:
        search = explore(system, box, splits=splits)
        if search.refuted:
            return search.root
        if found := search.best:
            return found
        tick()
        if splits >= MAX_EXACT_SPLITS:
            raise Undecided(f"the search passed {splits:,} splits, the limit")
        # Without limits the tree may never end. A ceiling cannot refute, but may bring a solution.
        ceiling = stretch * (search.lower_bound + 1)
        if found := explore(system, box, ceiling, "first", splits).best:
            return found
        splits, stretch = 3 * splits, 4 * stretch


def by_symmetry(system: WeightSystem, box: Box, ceiling: Limit) -> BranchAndBound | None:
    """A search that holds the relaxation's bound, and perhaps a solution. It cannot be resumed."""
    if not (found := _grouped(system, box)):
        return None
    coarse, coarse_box = found
    among_groups = explore_exactly(coarse, coarse_box, ceiling, "least", _EXACT_SPLITS)
    search = BranchAndBound(ExactRelaxation(system, box), ceiling, "least")
    if root := among_groups.at_root:
        with suppress(Undecided), grace_period():
            search.start(RelaxedSolution(_ungrouped(coarse, root.multipliers), root.bound))
    if values := among_groups.best:
        search.offer((*coarse.grouping.expand(values[:-1])[0], values[-1]))
    return search


def _grouped(system: WeightSystem, box: Box) -> tuple[WeightSystem, Box] | None:
    """The same region over groups, where that saves a third of the weights or is needed."""
    if system.wiring is None:
        return None
    wired_alike, source_for = system.wiring
    wires = {i: group[0] for group in wired_alike.groups for i in group}
    alike = defaultdict(list)
    for i in range(system.n):
        alike[wires.get(i), box[i], *(condition[i] for condition in system.conditions)].append(i)
    if len(alike) > MAX_WEIGHTS or (system.n <= MAX_WEIGHTS and 3 * len(alike) > 2 * system.n):
        return None
    grouping = Grouping(system.n, tuple(map(tuple, alike.values())))
    conditions = [
        [*(len(group) * condition[group[0]] for group in grouping.groups), *condition[-2:]]
        for condition in system.conditions
    ]
    coarse = replace(
        system, source=source_for(grouping), grouping=grouping, conditions=conditions, wiring=None
    )
    return coarse, (*(box[group[0]] for group in grouping.groups), box[-1])


def _ungrouped(coarse: WeightSystem, multipliers: Multipliers) -> Multipliers:
    """Each row of counts as real rows, in which the inputs of a group take equal turns."""
    groups = coarse.grouping.groups
    whole = lcm(*map(len, groups))  # can be shared evenly among the inputs of any group
    # A group of s inputs moves on by one at each multiple of whole / s.
    moments = sorted({k * whole // len(group) for group in groups for k in range(len(group) + 1)})
    separate: Counter[Constraint] = Counter()
    for tag, multiplier in multipliers:
        if isinstance(tag, int):
            separate[tag] += multiplier * whole
            continue
        counts, y = tag
        for start, end in pairwise(moments):
            tick()
            x = [0] * coarse.grouping.n
            for group, count in zip(groups, counts, strict=True):
                first = start * len(group) // whole
                for i in (group + group)[first : first + int(count)]:
                    x[i] = 1
            separate[tuple(x), y] += multiplier * (end - start)
    return list(separate.items())
