"""Square systems of sparse integer equations, solved exactly for several right sides at once.

The levels of a category give coefficients of ±1 in few equations. Eliminating those needs no
division and adds few entries, and it leaves FLINT a small dense system.
"""

from collections.abc import Sequence

from linsep.kernel.rank import Entries
from linsep.kernel.rules.separation import transposed, weighted_sum
from linsep.runtime.limits import tick

_MOST_UPDATES = 4000  # for one elimination


def solved(left: Sequence[Entries], right: Sequence[Entries]) -> tuple[dict[int, Entries], int]:
    """For each unknown, its numerators by right side; and their positive denominator.

    >>> solved([{0: 1, 1: 1}, {1: 2}], [{0: 1}, {0: 1, 1: 2}])
    ({1: {0: 1, 1: 2}, 0: {0: 1, 1: -2}}, 2)
    """
    lefts, rights = [dict(e) for e in left], [dict(e) for e in right]
    pivots = _eliminated(lefts, rights)
    rest = [i for i in range(len(lefts)) if i not in pivots]
    values, denominator = _by_flint([lefts[i] for i in rest], [rights[i] for i in rest])
    for i, unknown in reversed(pivots.items()):
        sign = lefts[i].pop(unknown)
        known = [(-sign * factor, values[other]) for other, factor in lefts[i].items()]
        values[unknown] = weighted_sum([(sign * denominator, rights[i]), *known], tick)
    return values, denominator


def _eliminated(left: list[Entries], right: list[Entries]) -> dict[int, int]:
    """In order, the equations used, each with the unknown that it took from later ones."""
    holders = {unknown: set(places) for unknown, places in transposed(left).items()}
    pivots = {}
    for i in sorted(range(len(left)), key=lambda i: len(left[i])):
        tick()
        units = [unknown for unknown, factor in left[i].items() if abs(factor) == 1]
        unknown = min(units, key=lambda unknown: len(holders[unknown]), default=None)
        if unknown is None or len(left[i]) * (len(holders[unknown]) - 1) > _MOST_UPDATES:
            continue
        pivots[i] = unknown
        for other in left[i]:
            holders[other].discard(i)
        for k in list(holders[unknown]):
            times = -left[k][unknown] * left[i][unknown]
            _add(left[k], times, left[i])
            _add(right[k], times, right[i])
            for other in left[i]:
                if other in left[k]:
                    holders[other].add(k)
                else:
                    holders[other].discard(k)
    return pivots


def _add(vector: Entries, times: int, other: Entries) -> None:
    for j, value in other.items():
        if total := vector.pop(j, 0) + times * value:
            vector[j] = total


def _by_flint(left: Sequence[Entries], right: Sequence[Entries]) -> tuple[dict[int, Entries], int]:
    unknowns, sides = sorted(set().union(*left)), sorted(set().union(*right))
    if not sides:
        return {unknown: {} for unknown in unknowns}, 1
    from linsep.solve.backends.flint import solve

    solution = solve(_dense(left, unknowns), _dense(right, sides))
    if solution is None:
        raise RuntimeError("Independent rows gave a singular matrix.")
    lines, denominator = solution
    values = [{j: value for j, value in zip(sides, line, strict=True) if value} for line in lines]
    return dict(zip(unknowns, values, strict=True)), denominator


def _dense(vectors: Sequence[Entries], places: Sequence[int]) -> list[list[int]]:
    lines = []
    for vector in vectors:
        tick()
        lines.append([vector.get(j, 0) for j in places])
    return lines
