"""Searching one region: a box, and perhaps a ceiling on the sum of absolute weights."""

from contextlib import suppress
from math import inf

from linsep.errors import Undecided
from linsep.kernel.boxes import Box, Limit
from linsep.solve.integer.exact import ExactRelaxation
from linsep.solve.integer.system import System, Values
from linsep.solve.integer.tree import Goal, Search

MAX_SPLITS = 200_000  # of one proof, which the checker must then go through
# Small problems go to the exact simplex first: its proofs are short and its weights least.
_EXACT_INPUTS = 12
_EXACT_SPLITS = 40
_LARGEST_LIMIT = 10**12  # floats cannot tell larger integers from their neighbours well enough


def can_guide(box: Box, ceiling: Limit) -> bool:
    """Whether every weight is limited, and every limit is small enough for floats."""
    sizes = [min(ceiling, max(abs(low), abs(high))) for low, high in box[:-1]]
    limits = [abs(limit) for pair in [*box, (0, ceiling)] for limit in pair if abs(limit) != inf]
    return bool(max([0, *sizes, *limits]) <= _LARGEST_LIMIT)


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
    if system.n <= _EXACT_INPUTS or not guided:
        exact_splits = min(splits, _EXACT_SPLITS) if guided else splits
        search = explore_exactly(system, box, ceiling, goal, exact_splits, solutions)
        if not guided or search.finished or (search.solutions and goal != "every"):
            return search
    from linsep.solve.integer.guided import GuidedRelaxation

    relaxation = GuidedRelaxation(system, box, ceiling)
    search = Search(relaxation, ceiling, "every" if goal == "every" else "first")
    with suppress(Undecided):
        search.run(splits, solutions=solutions)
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
        search.run(min(splits, _EXACT_SPLITS))
    return search


def is_refuted(search: Search) -> bool:
    """Whether its tree proves that the region holds no solution."""
    return search.finished and not search.solutions


def best_of(search: Search) -> Values | None:
    return search.solutions[-1] if search.solutions else None
