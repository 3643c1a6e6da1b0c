"""Searching one region: a box, and perhaps a ceiling on the sum of absolute weights."""

from contextlib import suppress
from math import inf

from linsep.errors import Undecided
from linsep.kernel.boxes import Box, Limit
from linsep.solve.integer.exact import ExactRelaxation
from linsep.solve.integer.symmetry import grouped, separate_prices
from linsep.solve.integer.system import System, Values
from linsep.solve.integer.tree import Goal, Relaxed, Search

MAX_SPLITS = 200_000  # of one proof, which the checker must then go through
MAX_EXACT_SPLITS = 4_000  # each open case holds a tableau
# Small problems go to the exact simplex first: its proofs are short and its weights least.
_EXACT_INPUTS = 12
_EXACT_SPLITS = 40
_SHORT_SCALE = 1000
_LARGEST_LIMIT = 10**12  # floats cannot tell larger integers from their neighbours well enough


def can_guide(box: Box, ceiling: Limit) -> bool:
    """Whether every weight is limited, and every limit is small enough for floats."""
    sizes = [min(ceiling, max(abs(low), abs(high))) for low, high in box[:-1]]
    limits = [abs(limit) for pair in [*box, (0, ceiling)] for limit in pair if abs(limit) != inf]
    return bool(max([0, *sizes, *limits]) <= _LARGEST_LIMIT)


def is_small(box: Box) -> bool:
    return sum(limits != (0, 0) for limits in box[:-1]) <= _EXACT_INPUTS


def cheap_splits(system: System) -> int:
    """How far the exact simplex is worth taking. Long numbers slow it, and spoil a short proof."""
    return _EXACT_SPLITS if system.one <= _SHORT_SCALE else 2


def explore(
    system: System,
    box: Box,
    ceiling: Limit = inf,
    goal: Goal = "least",
    splits: int = MAX_SPLITS,
    solutions: Limit = inf,
) -> Search:
    """The search as it stands after so many splits, or when time runs out, which it does not raise.

    `least` asks for a small solution only as far as that comes cheap.
    """
    guided = can_guide(box, ceiling)
    if goal != "every" and (early := _head_start(system, box, ceiling, guided)):
        return early
    if is_small(box) or not guided:
        exact_splits = min(splits, cheap_splits(system)) if guided else splits
        search = explore_exactly(system, box, ceiling, goal, exact_splits, solutions)
        if not guided or search.finished or (search.solutions and goal != "every"):
            return search
    from linsep.solve.integer.guided import GuidedRelaxation

    relaxation = GuidedRelaxation(system, box, ceiling)
    search = Search(relaxation, ceiling, "every" if goal == "every" else "first")
    with suppress(Undecided):
        search.run(splits, solutions=solutions)
    return search


def _head_start(system: System, box: Box, ceiling: Limit, guided: bool) -> Search | None:
    """What spares a large problem the exact simplex: its symmetry, or a solution in plain sight."""
    if is_small(box):
        return None
    search = by_symmetry(system, box, ceiling)
    if search and (search.finished or search.solutions):
        return search
    if guided or not (found := in_sight(system, box)):
        return None
    search = Search(ExactRelaxation(system, box), ceiling, "first")
    search.offer(found)
    return search if search.solutions else None


def in_sight(system: System, box: Box) -> Values | None:
    """A solution that HiGHS points to, in a box without limits. None proves nothing."""
    from linsep.solve.integer.guided import GuidedRelaxation

    if can_guide(box, 0):
        with suppress(Undecided):
            return GuidedRelaxation(system, box, inf).in_sight()
    return None


def by_symmetry(system: System, box: Box, ceiling: Limit) -> Search | None:
    """A search that holds the bound over the reals, and perhaps a solution. It cannot be run on."""
    if not (found := grouped(system, box)):
        return None
    coarse, coarse_box = found
    relaxation = ExactRelaxation(coarse, coarse_box)
    try:
        root = relaxation.solve(coarse_box, (), None)
        prices = separate_prices(coarse, root.prices)
    except Undecided:
        return None
    search = Search(ExactRelaxation(system, box), ceiling, "least")
    search.start(Relaxed(prices, root.bound))
    if not search.finished:
        among_groups = explore_exactly(coarse, coarse_box, ceiling, "least", _EXACT_SPLITS)
        if values := best_of(among_groups):
            search.offer((*coarse.grouping.expand(values[:-1])[0], values[-1]))
    return search


def explore_exactly(
    system: System, box: Box, ceiling: Limit, goal: Goal, splits: int, solutions: Limit = inf
) -> Search:
    relaxation = ExactRelaxation(system, box)
    search = Search(relaxation, ceiling, goal)
    with suppress(Undecided):
        search.run(0)
        if goal == "every":
            search.run(splits, solutions=solutions)
            return search
        if not search.finished:
            search.offer(relaxation.scaled_up(search.next_case))
        search.run(splits, solutions=1)
        search.run(min(splits, cheap_splits(system)))
    return search


def is_refuted(search: Search) -> bool:
    """Whether its tree proves that the region holds no solution."""
    return search.finished and not search.solutions


def best_of(search: Search) -> Values | None:
    return search.solutions[-1] if search.solutions else None
