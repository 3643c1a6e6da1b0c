"""From a separating direction to integer weights with few digits, by scaling and rounding.

This is a simple recipe of our own, not a published method, and it does not seek the least weights.
The direction is scaled so that its largest weight is 1, 2, 3 and so on through round numbers, and
rounded to the nearest integers. The first rounding that leaves room for an integer bias is taken.

Whoever computes w·x + b in floating point errs by at most a small share of Σ|w|·max|x|. So each row
is kept far enough from the boundary for single precision. Where the direction's own margin is too
thin for that, half of that margin is kept. This comes on top of the data's tolerance.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import count
from math import ceil, floor, lcm
from typing import Any

import numpy as np

from linsep.inequalities import from_ge
from linsep.model.answers import Convention, Unit
from linsep.model.arrays import Array
from linsep.model.numbers import Number
from linsep.runtime.limits import tick
from linsep.solve.certificates import nearest_integers
from linsep.solve.data.matrix import Floats, ScaledRows, most_terms
from linsep.solve.data.points import ExactPoints
from linsep.solve.tables import lowest_places

# For some weights: the highest sum of a false row and the lowest of a true row, on some rows.
Gap = Callable[[Array], tuple[Any, Any]]

SINGLE, DOUBLE = 2.0**-24, 2.0**-53  # the relative error of one operation
_FEW_WEIGHTS = 128  # on so few, trying one rounding is mostly the cost of calling NumPy
_AT_ONCE = 23  # the round sizes of up to three digits
_NEAREST_ROWS = 200  # of each class, on which a rounding is tried first


def rounded_direction(direction: Sequence[Number | float], size: int) -> list[int]:
    """The nearest integers, exactly, once the largest weight is scaled to `size`.

    >>> rounded_direction([0.5, -2.0, 0.3], 10)
    [3, -10, 1]
    """
    ratios = [value.as_integer_ratio() for value in direction]
    common = lcm(*{bottom for _, bottom in ratios})
    whole = [top * (common // bottom) for top, bottom in ratios]
    return nearest_integers(whole, size, max(map(abs, whole)))


def roundings(direction: Array, sizes: Iterable[float]) -> Iterator[tuple[float, Array]]:
    """The same in floating point, for each of these sizes, with the factor that was applied."""
    top = np.abs(direction).max()
    direction = direction / top
    for size in sizes:
        yield size / top, np.rint(size * direction)


def rounded_unit(data: ScaledRows, weights: Array) -> Unit | None:
    """A unit near these weights on the columns of `data.rows`, found in floating point.

    Its margin exceeds every rounding error made here. None if the weights' margin is too thin.
    """
    if data.in_floats is None:
        return None
    # The bias gets a weight of 0, so that the rows serve as they are.
    lows, spans = padded = np.zeros((2, len(weights)))
    padded[:, :-1] = data.lows_and_spans()
    reach = np.maximum(np.abs(lows), np.abs(lows + spans))

    def gap_on(rows: Floats, true: Array) -> Gap:
        false = ~true

        def gap(candidates: Array) -> tuple[Any, Any]:
            signed, offset = rows.dot((candidates * spans).T), candidates.dot(lows)
            return offset - signed[false].min(axis=0), offset + signed[true].min(axis=0)

        return gap

    direction, true = np.zeros(len(weights)), data.y == 1
    direction[:-1] = weights[:-1] / spans[:-1]
    if not 0 < (top := np.abs(direction).max()) < np.inf:
        return None
    direction /= top
    gaps, signed = [gap_on(data.rows, true)], data.rows.dot(direction * spans)
    width = signed[true].min() + signed[~true].min()
    terms, sizes, caps = most_terms(data.rows), np.abs(direction), data.caps * spans
    share = float(clear_share(width - 2 * sizes.dot(caps), sizes.dot(reach), terms))
    if not share > 8 * (terms + 4) * DOUBLE:
        return None
    if len(true) > 4 * _NEAREST_ROWS:
        nearest = _nearest(signed, data.y)
        gaps.insert(0, gap_on(data.rows[nearest], true[nearest]))
    if len(direction) <= _FEW_WEIGHTS:
        candidates = _promising(direction, gaps[0])
    else:
        candidates = (whole for _, whole in roundings(direction, round_sizes()))
    found, bias = _coarsest(candidates, gaps, share * reach + caps)
    full = np.zeros(len(data.sample.inputs))
    full[data.used] = found[:-1]
    whole = full.astype(np.int64).tolist() if np.abs(found).max() < 2**63 else map(int, full)
    return Unit(tuple(whole), bias)


def _promising(direction: Array, gap: Gap) -> Iterator[Array]:
    """The roundings that leave an integer between the classes, of which many are tried at once."""
    sizes = round_sizes()
    while True:
        tick()
        candidates = np.rint(np.fromiter(sizes, float, _AT_ONCE)[:, None] * direction)
        highest, lowest = gap(candidates)
        yield from candidates[np.floor(lowest) >= highest]


def few_digits(points: ExactPoints, direction: Sequence[int], convention: Convention) -> Unit:
    """The same in exact arithmetic, for any direction that separates the points.

    Sums of 0s and 1s are exact in any arithmetic, so there a row may lie on the boundary.
    """
    sums, true, one = points.worst_sums(direction), points.y == 1, points.one * points.fineness
    width = int(sums[true].min()) - int(sums[~true].max())
    if width <= 0:
        raise RuntimeError("The direction that was to be rounded does not separate the rows.")
    # Whole scores raised by a half are above zero just where they were at least zero.
    lift = Fraction(1, 2) if points.boolean else 0

    def gap_on(some: ExactPoints) -> Gap:
        def gap(candidate: Array) -> tuple[Fraction, Fraction]:
            sums = some.worst_sums(candidate.tolist())
            ends = int(sums[some.y == 0].max()), int(sums[some.y == 1].min())
            return Fraction(ends[0], one) + lift, Fraction(ends[1], one) + lift

        return gap

    sizes, top = np.abs(np.array(direction, dtype=object)), max(map(abs, direction))
    reach = np.maximum(points.x.max(axis=0).astype(object), -points.x.min(axis=0).astype(object))
    share = (
        0
        if points.boolean
        else clear_share(Fraction(width, points.fineness), sizes @ reach, len(direction))
    )
    nearest = points.only(_nearest(np.where(true, sums, -sums), points.y))
    weights, bias = _coarsest(
        (np.array(nearest_integers(direction, size, top), object) for size in round_sizes()),
        [gap_on(nearest), gap_on(points)],
        reach * (Fraction(share) / points.one),
    )
    unit = Unit(tuple(weights.tolist()), bias)
    return from_ge(unit, convention) if points.boolean else unit


def clear_share(width: Any, magnitude: Any, terms: int) -> Any:
    """How much of Σ|w|·max|x| to keep clear, where the classes are `width` apart."""
    return min(2 * (terms + 3) * SINGLE, width / magnitude / 4)


def _nearest(margins: Array, y: Array) -> Array:
    """The rows of each class nearest to the boundary, which reject most roundings cheaply."""
    sides = ((y == label).nonzero()[0] for label in (0, 1))
    return np.concatenate([side[lowest_places(margins[side], _NEAREST_ROWS)] for side in sides])


def _coarsest(candidates: Iterable[Array], gaps: list[Gap], room: Array) -> tuple[Array, int]:
    """The first rounding for which an integer bias leaves every row more than |w|·room clear."""
    for weights in candidates:
        tick()
        for gap in gaps:
            highest, lowest = gap(weights)
            if highest >= lowest:
                break
            clear = np.abs(weights) @ room
            least, most = floor(clear - lowest) + 1, ceil(-clear - highest) - 1
            if least > most:
                break
        else:
            break
    return weights, _roundest(least, most)


def round_sizes() -> Iterator[int]:
    yield from range(1, 10)
    for digits in count():
        yield from (size * 10**digits for size in (10, 15, 20, 30, 50, 70, 90))


def _roundest(least: int, most: int) -> int:
    """The number with the most trailing zeros in the middle half of the range."""
    middle, slack = (least + most + 1) // 2, (most - least) // 4
    best, step = middle, 10
    while best and abs((candidate := (middle + step // 2) // step * step) - middle) <= slack:
        best, step = candidate, step * 10
    return best
