"""Is there an integer solution in the box?"""

from math import inf

from linsep.errors import Undecided
from linsep.kernel.boxes import Box
from linsep.runtime.limits import tick
from linsep.solve.integer.regions import (
    MAX_EXACT_SPLITS,
    MAX_SPLITS,
    best_of,
    can_guide,
    explore,
    is_refuted,
)
from linsep.solve.integer.system import System, Values
from linsep.solve.integer.tree import Node

_FIRST_SPLITS = 50


def solve_box(system: System, box: Box) -> Values | Node:
    """A solution, or a proof that there is none. Raises `Undecided` when it finds neither."""
    splits = MAX_SPLITS if can_guide(box, inf) else _FIRST_SPLITS
    stretch = 2
    while True:
        search = explore(system, box, splits=splits)
        if is_refuted(search):
            return search.root
        if found := best_of(search):
            return found
        tick()
        if splits >= MAX_EXACT_SPLITS:
            raise Undecided(f"the search passed {splits:,} splits, the limit")
        # Without limits the cases may never end. A ceiling cannot refute, but may bring a solution.
        ceiling = stretch * (search.lower_bound + 1)
        if found := best_of(explore(system, box, ceiling, "first", splits)):
            return found
        splits, stretch = 3 * splits, 4 * stretch
