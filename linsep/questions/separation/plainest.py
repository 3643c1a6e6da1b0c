"""A direction that scores every separated row with few columns.

A coefficient with one sign is in every such direction, and a finite one in none. So only those that
may run either way can be spared. The effort is bounded by a count, so the answer is repeatable.
"""

from collections.abc import Collection, Sequence

from linsep.kernel.rank import Entries
from linsep.questions.separation.cone import Cone
from linsep.questions.separation.spaces import Span
from linsep.runtime.progress import report

_EFFORT = 600_000  # tries times the size of the working set
_LEAST_TRIES, _MOST_TRIES = 3, 120


def plainest(cone: Cone, direction: Entries, either: Sequence[int]) -> Entries:
    if not either:
        return direction
    report("looking for a direction with fewer columns")
    size = sum(map(len, cone.rows)) + len(cone.space) ** 2
    tries = min(max(_EFFORT // size, _LEAST_TRIES), _MOST_TRIES)
    spreads = _spreads(cone, either)
    constant = [j for j in either if not spreads[j]]
    optional = sorted(
        set(either) - set(constant), key=lambda j: abs(direction.get(j, 0)) * spreads[j]
    )
    best = _with_one_at_most(cone, optional, tries // 2) or _pruned(
        cone, direction, optional, tries
    )
    if best.keys() & constant:
        best = _without(cone, [*constant, *(j for j in optional if j not in best)]) or best
    return best


def _spreads(cone: Cone, columns: Sequence[int]) -> dict[int, int]:
    rows = cone.data.signed(cone.positions)
    sides = [cone.data.model.sides[k] for k in cone.positions]
    spreads = {}
    for j in columns:
        values = [side * row.get(j, 0) for side, row in zip(sides, rows, strict=True)]
        spreads[j] = max(values) - min(values)
    return spreads


def _without(cone: Cone, columns: Collection[int]) -> Entries | None:
    space = cone.space.null_on(Span([cone.space.columns[j] for j in columns]))
    return cone.within(space).direction()[0]


def _with_one_at_most(cone: Cone, optional: Sequence[int], tries: int) -> Entries | None:
    for kept in [None, *reversed(optional)][:tries]:
        if found := _without(cone, [j for j in optional if j != kept]):
            return found
    return None


def _pruned(cone: Cone, direction: Entries, optional: Sequence[int], tries: int) -> Entries:
    """Drop the columns that matter least, many at a time while that works."""
    waiting, dropped = list(optional), set[int]()
    step = max(1, len(waiting) // 2)
    for _ in range(tries):
        dropped |= {j for j in waiting if j not in direction}
        if not (waiting := [j for j in waiting if j in direction]):
            break
        if found := _without(cone, dropped.union(waiting[:step])):
            direction = found
        elif step > 1:
            step = min(step, len(waiting) + 1) // 2
        else:
            del waiting[0]
    return direction
