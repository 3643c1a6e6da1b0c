"""A network for any function, by greedy construction of a neural decision list.

Each hidden unit cuts off rows of one class from those still left. The output weights let the
earliest cut that fires decide. Rows that the greedy search has no time for are cut off by parallel
hyperplanes, as in the textbook network for a symmetric function, or across a logistic fit.
"""

import math
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from linsep.errors import Undecided
from linsep.inequalities import signed_rows
from linsep.kernel.sample import EITHER
from linsep.model.answers import Unit
from linsep.model.arrays import Array
from linsep.model.numbers import whole_numbers
from linsep.questions.network.layers import Layers, outputs, refitted, score_denominator
from linsep.runtime.limits import grace_period, share_of_time, tick
from linsep.solve.data.fewest_errors import first_weights
from linsep.solve.data.points import ExactPoints
from linsep.solve.listed import fit
from linsep.solve.row_generation import FreeSpace, RowBlock
from linsep.solve.simplex import Simplex
from linsep.solve.tables import lowest_places

_MOST_WORK = 100_000_000  # multiplications, to try a network on every row
_TRIES = 48  # rows that a cut fails to take in, before it stops growing
_EXACT_INPUTS = 16  # on more, an exact cut is slow where it can follow rounding noise
_DIRECTIONS = 12  # single inputs, and as many random sums, to try parallel cuts along
_TREND_SIZE = 10_000  # of its weights; with fewer digits, rows of both classes would tie


class _Cut(NamedTuple):
    unit: Unit
    rows: Array
    y: int


def constructed(points: ExactPoints, *, skip: bool, most_units: float = math.inf) -> Layers:
    """The smaller of parallel cuts across the sum of the inputs, and a greedy list of cuts.

    It gives up if both need more than `most_units`.
    """
    left = np.arange(len(points))
    by_sum = _parallel_cuts(points, left, [1] * points.x.shape[1])
    cuts: list[_Cut] = []
    # The fallback would seldom keep within a limit, so under one the greedy cuts get longer.
    with suppress(Undecided), share_of_time(0.25 if most_units == math.inf else 0.75):
        while len(set(points.y[left].tolist())) > 1 and len(cuts) <= most_units:
            cuts.append(_largest_cut(points, left))
            left = np.setdiff1d(left, cuts[-1].rows)
    if len(cuts) > most_units and (by_sum is None or len(by_sum) > most_units):
        raise too_many_units(most_units)
    if len(set(points.y[left].tolist())) > 1:
        fallback = (_fallback_cuts_for_boxes if points.tolerance else _fallback_cuts)(points, left)
        along_trend = _parallel_cuts(points, left, _trend(points))
        cuts += along_trend if along_trend and len(along_trend) < len(fallback) else fallback
    options = [some for some in (cuts, by_sum) if some and _work(points, some) <= _MOST_WORK]
    if not options:
        raise Undecided(f"the best network found, of {len(cuts):,} units, is too large to check")
    with grace_period():
        return _assembled(points, min(options, key=len), skip=skip)


def too_many_units(most_units: float) -> Undecided:
    return Undecided(f"the search gave up at {most_units} hidden units")


def _work(points: ExactPoints, cuts: list[_Cut]) -> int:
    return len(points) * sum(sum(map(bool, cut.unit.weights)) for cut in cuts)


def _trend(points: ExactPoints) -> list[int]:
    """The weights of a logistic fit. Along them the class of noisy data changes least often."""
    x, spans = points.standardised()
    weights = first_weights(signed_rows(x, points.y))[:-1]
    digits = np.rint(_TREND_SIZE * weights / max(np.abs(weights).max(), 1e-12)).astype(int)
    return [d * max(spans) // span for d, span in zip(digits.tolist(), spans, strict=True)]


def _fallback_cuts(points: ExactPoints, left: Array) -> list[_Cut]:
    """Parallel cuts on just enough inputs to tell the classes apart, for short weights."""
    n, used = points.x.shape[1], 1
    while True:
        weights = _lexicographic_weights(replace(points, x=points.x[:, :used]))
        if (cuts := _parallel_cuts(points, left, [*weights, *[0] * (n - used)])) is not None:
            return cuts
        used = min(2 * used, n)


def _fallback_cuts_for_boxes(points: ExactPoints, left: Array) -> list[_Cut]:
    """Dictionary order would rest on the last digits, so single inputs and random sums stand in."""
    n, random = points.x.shape[1], np.random.default_rng(0)
    spans = [max(span, 1) for span in np.ptp(points.x, axis=0).tolist()]
    directions = [[int(i == j) for i in range(n)] for j in range(min(n, _DIRECTIONS))]
    for digits in random.integers(-1000, 1000, (_DIRECTIONS, n)).tolist():
        directions.append([d * max(spans) // span for d, span in zip(digits, spans, strict=True)])
    for weights in directions:
        if (cuts := _parallel_cuts(points, left, weights)) is not None:
            return cuts
    raise Undecided("no units were found that keep clear of every row's tolerance")


def _lexicographic_weights(points: ExactPoints) -> list[int]:
    """Weights under which all different rows have different sums."""
    weights = [1]
    for span in np.ptp(points.x, axis=0).tolist()[:0:-1]:
        weights.append(weights[-1] * (span + 1))
    return weights[::-1]


def _parallel_cuts(points: ExactPoints, left: Array, weights: list[int]) -> list[_Cut] | None:
    """A cut wherever the class changes along one direction; None if there is no gap for one.

    With a tolerance, each cut lies midway in a gap between the sums that the rows' boxes can have.
    """
    if points.tolerance:
        one_class = (replace(points, y=np.full(len(points), y)) for y in (0, 1))
        highs, lows = (rows.worst_sums(weights) for rows in one_class)
    else:
        highs = lows = points.sums(weights)
    order, is_left = np.argsort(-highs, kind="stable"), np.isin(np.arange(len(points)), left)
    floors, ceilings = np.minimum.accumulate(lows[order])[:-1], highs[order][1:]
    gaps = np.flatnonzero(floors > ceilings)  # each lies after that place in the order
    places = np.flatnonzero(is_left[order])
    rows = order[places]
    ends = np.diff(points.y[rows]).nonzero()[0] + 1
    crossed = np.append(gaps, len(points))[np.searchsorted(gaps, places[ends - 1])]
    if (crossed >= places[ends]).any():
        return None
    scale, levels = score_denominator(points), floors[crossed]
    if points.tolerance:
        one, scale, narrowest = scale, 1, min(levels - ceilings[crossed], default=2 * scale)
        while narrowest * scale < 2 * one:  # rounding must leave each level inside its gap
            scale *= 10
        levels = (levels + ceilings[crossed]) * scale // (2 * one)
    scaled, parts = tuple(w * scale for w in weights), np.split(rows, ends)
    return [
        _Cut(Unit(scaled, -int(level)), part, int(points.y[part[0]]))
        for level, part in zip(levels, parts, strict=False)
    ]


def _largest_cut(points: ExactPoints, left: Array) -> _Cut:
    # The first and the last row in dictionary order are corners, so each can be cut off.
    sums = points.only(left).sums(_lexicographic_weights(points))
    cuts = [_cut_around(points, left, int(left[k])) for k in (sums.argmin(), sums.argmax())]
    return max(cuts, key=lambda cut: (len(cut.rows), not cut.y))


def _cut_around(points: ExactPoints, left: Array, seed: int) -> _Cut:
    y = int(points.y[seed])
    alike, others = left[points.y[left] == y], left[points.y[left] != y]
    alike = alike[np.argsort(np.abs(points.x[alike] - points.x[seed]).sum(axis=1), kind="stable")]
    unit: Unit | None = None
    if not points.tolerance or points.x.shape[1] <= _EXACT_INPUTS:
        unit = _greedy_unit(points, alike, others)
    if points.tolerance:
        unit = (unit and refitted(points, unit)) or _greedy_unit_for_boxes(points, alike, others)
    if unit is None:
        raise Undecided("no cut keeps clear of every row's tolerance")
    return _Cut(unit, alike[points.scores(unit.weights, unit.bias)[alike] >= 0], y)


def _greedy_unit(points: ExactPoints, alike: Array, others: Array) -> Unit:
    """A unit that fires on none of the `others`, and takes in the rows `alike` one by one.

    By row generation: the simplex sees only the rows that some earlier unit got most wrong.
    """
    width = points.x.shape[1]
    space = FreeSpace([1] * width, points.one)
    rows = points.only(np.concatenate([alike, others]))
    labels = (np.arange(len(rows)) < len(alike)).astype(np.int64)
    required, inside = labels == 0, np.zeros(len(rows), dtype=bool)

    def constraints(chosen: Array | list[int]) -> Array:
        return space.constraints(RowBlock(rows.x[chosen], labels[chosen]))

    simplex: Simplex[int] = Simplex(space.cost)
    pool, failures = constraints([len(alike)]), 0
    for k in range(len(alike)):
        required[k] = True
        if inside[k]:
            continue
        trial, own = simplex.copy(), constraints([k])
        while not trial.satisfy(np.vstack([pool, own]), int):
            denominator, variables, _ = trial.vertex()
            scores = rows.scores(*space.unit(variables))
            wrong = np.flatnonzero(required & np.where(labels, scores < 0, scores > -denominator))
            if not len(wrong):
                simplex, pool, inside = trial, np.vstack([pool, own]), scores >= 0
                break
            worst = lowest_places(scores[wrong] * (2 * labels[wrong] - 1), width + 1)
            pool = np.vstack([pool, constraints(wrong[worst])])
        else:
            required[k] = False
            if (failures := failures + 1) == _TRIES:
                break
    weights, bias = space.unit(simplex.vertex().variables)
    *weights, bias = whole_numbers([*weights, bias])
    return Unit(tuple(weights), bias)


def _greedy_unit_for_boxes(points: ExactPoints, alike: Array, others: Array) -> Unit | None:
    """The same for boxes, none of which the boundary may run through."""
    wanted = replace(points, y=np.isin(np.arange(len(points)), alike).astype(np.int64))
    best, fired, failures = None, np.zeros(len(points), dtype=np.int64), 0
    for row in alike.tolist():
        if fired[row]:
            continue
        found = fit(wanted.only([*others, *fired.nonzero()[0], row]))
        if isinstance(found, Unit) and EITHER not in (values := outputs(points, found)):
            best, fired = found, values * wanted.y
        elif (failures := failures + 1) == _TRIES:
            break
    return best


def _negated(unit: Unit, one: int) -> Unit:
    return Unit(tuple(-w * one for w in unit.weights), -unit.bias * one - 1)


def _assembled(points: ExactPoints, cuts: list[_Cut], *, skip: bool) -> Layers:
    last, one = cuts[-1], score_denominator(points)
    direct = Unit((0,) * points.x.shape[1], -last.y)  # the rows that no cut takes
    if skip:
        direct, cuts = last.unit if last.y else _negated(last.unit, one), cuts[:-1]
    scores = points.worst_sums(direct.weights).astype(object) + direct.bias * one
    hidden, votes, bias = [], [], direct.bias
    all_true = replace(points, y=np.ones_like(points.y))
    lowest_sums = lru_cache(1)(all_true.worst_sums)  # parallel cuts share them
    for cut in reversed(cuts):
        tick()
        if cut.y:
            vote = max(0, -(scores[cut.rows].min() // one))
        else:
            vote = min(0, -(scores[cut.rows].max() // one) - 1)
        if vote:
            lowest, level = lowest_sums(cut.unit.weights), -cut.unit.bias * one
            scores[lowest >= level] += vote * one
            # Negating a unit makes its vote positive, so that the output reads as an AND or an OR.
            if vote > 0:
                hidden.append(cut.unit)
            elif points.tolerance and level not in lowest:  # `one` would add dozens of digits
                hidden.append(Unit(tuple(-w for w in cut.unit.weights), -cut.unit.bias))
            else:
                hidden.append(_negated(cut.unit, one))
            votes.append(abs(vote))
            bias += min(vote, 0)
    return Layers(hidden[::-1], Unit((*votes[::-1], *(direct.weights if skip else ())), bias))
