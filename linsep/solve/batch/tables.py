"""Certificates for many complete truth tables of one width.

The steps are those of `solve.tables`, and so are the certificates: is the function unate, is it
2-monotonic once its Chow parameters have ranked its inputs, and what are its least ranked weights?
"""

from functools import cache
from itertools import count
from typing import Any

import numpy as np

from linsep.kernel.batch import NumberedCore
from linsep.model.arrays import Array
from linsep.runtime.limits import tick
from linsep.solve.batch import MAX_BATCH_INPUTS
from linsep.solve.batch.proposals import Proposals, as_keys
from linsep.solve.batch.simplex import solve_all
from linsep.solve.loop import RankedSpace, RowBlock
from linsep.solve.tables.screens import crossing_rows
from linsep.solve.tables.worst_rows import bit_rows

_RANKED_CELLS = 1 << 19  # ranking takes a row number for each cell


@cache
def _cube(n: int) -> Array:
    return bit_rows(np.arange(1 << n), n)


def propose_for_tables(tables: Array) -> Proposals:
    """`tables` is Boolean, with a table in each line. The units are for the convention `ge`."""
    n = tables.shape[1].bit_length() - 1
    proposals, places = Proposals(len(tables)), np.arange(len(tables))
    for i in range(n):
        tick()
        starts, step = (_cube(n)[:, i] == 0).nonzero()[0], 1 << (n - 1 - i)
        raises, lowers = _changes(tables, starts, step)
        up, down, each = raises.argmax(axis=1), lowers.argmax(axis=1), np.arange(len(tables))
        binate = raises[each, up] & lowers[each, down]
        if binate.any():
            _add_crossings(
                proposals, places[binate], starts[up[binate]], starts[down[binate]], step
            )
            tables, places = tables[~binate], places[~binate]
    step = _RANKED_CELLS >> n
    for start in range(0, len(tables), step):
        _propose_for_unate(proposals, tables[start : start + step], places[start : start + step])
    return proposals


def _changes(tables: Array, starts: Array, step: int) -> tuple[Array, Array]:
    """For each table and each of these rows: whether the step raises its output, or lowers it."""
    before, after = tables.take(starts, axis=1), tables.take(starts + step, axis=1)
    return after > before, after < before


def _add_crossings(
    proposals: Proposals, places: Array, raised: Array, lowered: Array, steps: Array | int
) -> None:
    size = 1 << MAX_BATCH_INPUTS
    codes: Array = (raised * size + lowered) * size + raised + steps
    keys, which = np.unique(codes, return_inverse=True)
    ups, downs, ends = (part.tolist() for part in np.unravel_index(keys, (size, size, size)))
    cores: list[NumberedCore] = [
        crossing_rows(up, down, end - up) for up, down, end in zip(ups, downs, ends, strict=True)
    ]
    proposals.add_cores(places, cores, which)


def _propose_for_unate(proposals: Proposals, tables: Array, places: Array) -> None:
    n = tables.shape[1].bit_length() - 1
    cube = _cube(n).astype(np.float32)  # exact, and multiplied far faster than integers are
    chow = tables.astype(np.float32) @ (2 * cube - 1)
    order = np.argsort(-np.abs(chow), axis=1, kind="stable")
    chow = np.take_along_axis(chow, order, axis=1)

    # With the inputs sorted and the lowering ones negated, row k stands for the row `numbers[k]`.
    values, flipped = (1 << (n - 1 - order)).astype(np.float32), chow < 0
    origins = np.where(flipped, values, 0).sum(axis=1, keepdims=True)
    numbers = (np.where(flipped, -values, values) @ cube.T + origins).astype(np.intp)
    ranked = tables.take(numbers + (np.arange(len(tables))[:, None] << n))

    monotonic = _screen_exchanges(proposals, ranked, numbers, places)
    ranked, chow, order = ranked[monotonic], chow[monotonic], order[monotonic]

    # Tables that differ only in the order and the signs of their inputs are solved once.
    _, firsts, which = np.unique(as_keys(ranked), return_index=True, return_inverse=True)
    solved, weights, biases = _least_units(ranked[firsts], np.abs(chow[firsts]))
    signed = np.where(chow < 0, -weights[which], weights[which])
    biases = biases[which] - np.minimum(signed, 0).sum(axis=1)
    weights = np.take_along_axis(signed, order.argsort(axis=1), axis=1)
    solved = solved[which]
    units = zip(weights[solved].tolist(), biases[solved].tolist(), strict=True)
    proposals.add_units(places[monotonic][solved], list(units))


def _screen_exchanges(proposals: Proposals, ranked: Array, numbers: Array, places: Array) -> Array:
    """Which tables never fall when an input takes the place of the next weaker one.

    The others get a core: the stronger input has the larger Chow parameter, so if the exchange
    lowers the output in one row it raises it in another.
    """
    n = ranked.shape[1].bit_length() - 1
    cube, monotonic = _cube(n), np.ones(len(ranked), dtype=bool)
    for weaker in reversed(range(1, n)):
        tick()
        starts, step = (cube[:, weaker] > cube[:, weaker - 1]).nonzero()[0], 1 << (n - 1 - weaker)
        raises, lowers = _changes(ranked, starts, step)
        failing = (lowers.any(axis=1) & monotonic).nonzero()[0]
        if len(failing):
            rows = numbers[np.ix_(failing, starts)]
            up, down = (np.where(m[failing], rows, 1 << n).min(axis=1) for m in (raises, lowers))
            steps = numbers[failing, starts[0] + step] - rows[:, 0]
            _add_crossings(proposals, places[failing], up, down, steps)
            monotonic[failing] = False
    return monotonic


def _least_units(ranked: Array, chow: Array) -> tuple[Array, Array, Array]:
    """Which tables have falling weights; and the weights and biases that `small_unit` gives."""
    n = chow.shape[1]
    space, cube = RankedSpace([1] * n), _cube(n)
    false, true = (space.constraints(RowBlock(cube, np.full(len(cube), y))) for y in (0, 1))
    # Inputs with equal Chow parameters share a weight, and an unused input has none.
    pinned = np.zeros((len(ranked), n + 1), dtype=bool)
    pinned[:, :n] = np.diff(chow, axis=1, append=0) == 0
    solved, vertices, _ = solve_all(space.cost, false, true, ranked, pinned)

    variables: Any = vertices[:, 1:].T  # `unit` adds up whole columns as it does single numbers
    numerators = np.reshape(space.unit(variables)[0], (n, len(ranked))).T
    weights, biases = np.zeros(chow.shape, dtype=np.int64), np.zeros(len(chow), dtype=np.int64)
    pending = solved.nonzero()[0]
    for times in count(1):
        tick()
        tried = np.floor(numerators[pending] * times / vertices[pending, :1] + 0.5)
        sums = tried @ cube.T.astype(float)
        highest = np.where(ranked[pending], -1, sums).max(axis=1)
        # A table that is never true has no weights, so 1 is above all its sums.
        lowest = np.where(ranked[pending], sums, sums[:, -1:] + 1).min(axis=1)
        weights[pending], biases[pending] = tried, -lowest
        pending = pending[highest >= lowest]
        if not len(pending):
            break
    return solved, weights, biases
