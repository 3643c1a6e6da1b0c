"""Deciding real-valued data: HiGHS proposes and exact arithmetic concludes."""

from collections.abc import Iterator, Sequence
from itertools import count
from typing import cast

import numpy as np

from linsep.model.answers import Convention, Decision, Unit
from linsep.model.functions import LabelledRow, Sample
from linsep.model.numbers import whole_numbers
from linsep.runtime.limits import tick
from linsep.solve.backends import highs
from linsep.solve.conclude import rounded
from linsep.solve.cores import multipliers
from linsep.solve.data.points import Balance, Points
from linsep.solve.loop import Constraint, FreeSpace, RowChooser
from linsep.solve.simplex import Matrix, Simplex


def decide_sample(sample: Sample, convention: Convention) -> Decision:
    points = Points.of(sample)
    found, method = separate(points, convention)
    return Decision(found if isinstance(found, Unit) else points.core(found, sample), method)


def separate(
    points: Points, convention: Convention = "ge", *, sparse: bool = False
) -> tuple[Unit | Balance, str]:
    """A separator with few digits, or rows that balance; and the name of what found it.

    With `sparse` the weights have a least sum, not a widest margin. That is slow on many columns.
    """
    if len(set(points.y.tolist())) < 2:
        return Unit((0,) * points.x.shape[1], -int(0 in points.y)).under(convention), "constant"
    order, twins = sorted_by_content(points)
    if twins:
        return dict.fromkeys(twins, 1), "duplicate"
    points = points.only(order)
    found, method, nearest = None, "highs", points
    if not sparse:
        standardised, spans = points.standardised()
        hint = highs.widest_margin(standardised, points.y)
        found, nearest = _confirmed(points, hint, spans), points.only(hint.rows)
    if found is None:
        found, method = _exactly(points), "simplex"
    if isinstance(found, dict):
        return {int(order[k]): multiplier for k, multiplier in found.items()}, method
    return few_digits(points, nearest, found, convention), method


def sorted_by_content(points: Points) -> tuple[Matrix, list[int]]:
    """An order that the file's own does not affect, and two equal rows with different labels."""
    x = points.x if points.x.dtype != object else (points.x % (2**61 - 1)).astype(np.int64)
    keys = x.dot(np.asarray(np.random.PCG64(0).random_raw(x.shape[1])).view(np.int64) | 1)
    order = np.lexsort((points.y, keys))
    suspects = (np.diff(keys[order]) == 0) & (np.diff(points.y[order]) != 0)
    for k in suspects.nonzero()[0]:
        if (points.x[order[k]] == points.x[order[k + 1]]).all():
            return order, order[k : k + 2].tolist()
    return order, []


def _confirmed(points: Points, hint: highs.Hint, spans: list[int]) -> list[int] | Balance | None:
    """The hint in exact numbers, if it holds there."""
    if hint.weights is None:
        rows = hint.rows.tolist()
        labelled = [(tuple(points.x[k].tolist()), int(points.y[k])) for k in rows]
        counts = multipliers(labelled) if rows else None
        return (counts and {k: m for k, m in zip(rows, counts, strict=True) if m}) or None
    widest = max(spans)
    pairs = zip(hint.weights.tolist(), spans, strict=True)
    direction = [round(weight * 2**60) * widest // span for weight, span in pairs]
    lowest, highest = _gap(points, direction)
    return direction if highest < lowest else None


def _exactly(points: Points) -> list[int] | Balance:
    space = FreeSpace([1] * points.x.shape[1])
    simplex: Simplex[Constraint] = Simplex(space.cost)
    clash = cast(list[tuple[LabelledRow, int]], RowChooser(points, space).settle(simplex))
    if not clash:
        return space.unit(simplex.point()[1:-1])[0]
    counts = whole_numbers([multiplier for _, multiplier in clash])
    return {points.position(*row): m for (row, _), m in zip(clash, counts, strict=True)}


def _gap(points: Points, weights: Sequence[int]) -> tuple[int, int]:
    sums = points.sums(weights)
    return int(sums[points.y == 1].min()), int(sums[points.y == 0].max())


def _round_sizes() -> Iterator[int]:
    yield from range(1, 10)
    for digits in count():
        yield from (size * 10**digits for size in (10, 15, 20, 30, 50, 70, 90))


def few_digits(
    points: Points, nearest: Points, direction: Sequence[int], convention: Convention
) -> Unit:
    """The coarsest rounding of a separating direction that leaves room for an integer bias."""
    # The rows nearest to the boundary turn most roundings down at little cost.
    stages = [nearest, points] if len(set(nearest.y.tolist())) == 2 else [points]
    strict, top = int(convention == "gt"), max(map(abs, direction))
    for size in _round_sizes():
        tick()
        weights = rounded(direction, size, top)
        for stage in stages:
            lowest, highest = _gap(stage, weights)
            least, most = -((lowest - strict) // points.one), (strict - 1 - highest) // points.one
            if least > most:
                break
        else:
            break
    return Unit(tuple(weights), _roundest(least, most))


def _roundest(least: int, most: int) -> int:
    """The number with the most closing zeros in the middle half of the range."""
    middle, slack = (least + most + 1) // 2, (most - least) // 4
    best, step = middle, 10
    while best and abs((candidate := (middle + step // 2) // step * step) - middle) <= slack:
        best, step = candidate, step * 10
    return best
