"""One weight for inputs that nothing tells apart, which makes a wide rule a small problem.

Averaging a real solution over each group gives a solution again, with no greater sum of absolute
weights. So a bound over the reals holds for separate weights too. A split does not carry over.
"""

from collections import Counter, defaultdict
from dataclasses import replace
from itertools import pairwise
from math import lcm

from linsep.kernel.boxes import Box
from linsep.runtime.limits import tick
from linsep.solve.grouping import Grouping
from linsep.solve.integer.system import System
from linsep.solve.integer.tree import Prices
from linsep.solve.loop import Constraint


def grouped(system: System, box: Box) -> tuple[System, Box] | None:
    """The same region over groups, where that saves a third of the weights."""
    if system.wiring is None:
        return None
    wired_alike, source_for = system.wiring
    wires = {i: group[0] for group in wired_alike.groups for i in group}
    alike = defaultdict(list)
    for i in range(system.n):
        alike[wires.get(i), box[i], *(condition[i] for condition in system.conditions)].append(i)
    if 3 * len(alike) > 2 * system.n:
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


def share(grouping: Grouping) -> int:
    """A multiplier that can be shared evenly among the inputs of any group."""
    return lcm(*map(len, grouping.groups))


def separate_prices(coarse: System, prices: Prices) -> Prices:
    """Each row of counts as real rows, in which the inputs of a group take equal turns."""
    groups, whole = coarse.grouping.groups, share(coarse.grouping)
    # A group of s inputs moves on by one at each multiple of whole / s.
    moments = sorted({k * whole // len(group) for group in groups for k in range(len(group) + 1)})
    separate: Counter[Constraint] = Counter()
    for tag, multiplier in prices:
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
