"""The network with the fewest units in its one hidden layer."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

import numpy as np

from linsep.errors import Undecided
from linsep.inequalities import with_margin
from linsep.model.answers import Convention, Core, Unit
from linsep.model.functions import Function, Row
from linsep.model.numbers import whole_numbers
from linsep.questions.network.certificate import Network
from linsep.questions.network.construction import Layers, constructed
from linsep.runtime.limits import share_of_time
from linsep.solve.backends.z3 import Session
from linsep.solve.data.points import Points
from linsep.solve.listed import fit, listable, refuse_twins
from linsep.solve.simplex import Matrix

MAX_ROWS = 1 << 12
_SEARCHED_UNITS = 8  # Z3 does not finish with more
_TIDIED_UNITS = 16
_ROWS_PER_ROUND = 16


def smallest_network(
    function: Function, convention: Convention, found: Unit | Core, *, skip: bool
) -> Network:
    """The smallest network found in the time allowed, given the function's certificate."""
    if isinstance(found, Unit):
        return Network((), found, skip, 0)
    function = listable(function, "network", MAX_ROWS)
    points = Points.of(function)
    refuse_twins(function, points, "network")
    with share_of_time(0.6):
        best = constructed(points, skip=skip)
    lower = 1 if skip else 2
    # Each count that fails raises the bound. When that gets too slow, try just below the best.
    with suppress(Undecided), share_of_time(0.6):
        while lower < min(len(best[0]), _SEARCHED_UNITS + 1):
            if smaller := _with_units(points, lower, skip=skip):
                best = smaller
            else:
                lower += 1
    with suppress(Undecided), share_of_time(0.9):
        while lower < len(best[0]) - 1 <= _SEARCHED_UNITS:
            if smaller := _with_units(points, len(best[0]) - 1, skip=skip):
                best = smaller
            else:
                lower = len(best[0])
    with suppress(Undecided):
        best = _tidied(points, best, skip=skip) if len(best[0]) <= _TIDIED_UNITS else best
    hidden, output = best
    if convention == "gt":
        hidden = [_strict(unit, points.one) for unit in hidden]
        output = _strict(output, points.one if skip else 1)
    return Network(tuple(hidden), output, skip, lower)


def _strict(unit: Unit, one: int) -> Unit:
    return Unit(tuple(w * one for w in unit.weights), unit.bias * one + 1)


def _fires(points: Points, unit: Unit) -> Matrix:
    fires: Matrix = (points.scores(unit.weights, unit.bias) >= 0).astype(np.int64)
    return fires


def _seen_by_output(points: Points, hidden: list[Unit], *, skip: bool) -> Points:
    values = np.column_stack([_fires(points, unit) for unit in hidden])
    if not skip:
        return replace(points, x=values, one=1)
    return replace(points, x=np.hstack([values.astype(object) * points.one, points.x]))


def _tidied(points: Points, layers: Layers, *, skip: bool) -> Layers:
    """The same hidden values from the smallest weights."""

    def refit(rows: Points, unit: Unit) -> Unit:
        found = fit(rows)
        return found if isinstance(found, Unit) else unit

    hidden = [refit(replace(points, y=_fires(points, unit)), unit) for unit in layers[0]]
    return hidden, refit(_seen_by_output(points, hidden, skip=skip), layers[1])


def _with_units(points: Points, count: int, *, skip: bool) -> Layers | None:
    """Ask Z3 for a network of so many hidden units, adding the rows that it gets wrong."""
    n, session = points.x.shape[1], Session()
    units = [[f"u{j}_{i}" for i in range(n + 1)] for j in range(count)]
    output = [f"v{i}" for i in range(count + n * skip + 1)]
    session.declare([name for unit in [*units, output] for name in unit], "Real")
    # Hidden units can be negated and reordered, so their votes may as well be positive and sorted.
    session.require(f"(>= {a} {b})" for a, b in pairwise([*output[:count], "0.0"]))
    wrong = np.arange(len(points))
    while len(wrong):
        for k in wrong[:: max(1, len(wrong) // _ROWS_PER_ROUND)].tolist():
            fires = [f"h{k}_{j}" for j in range(count)]
            session.declare(fires, "Bool")
            session.require(_demands(points.row(k), int(points.y[k]), fires, units, output))
        if not session.satisfiable():
            return None
        scaled = (whole_numbers(session.values(unit)) for unit in [*units, output])
        *hidden, last = (Unit(tuple(values[:-1]), values[-1]) for values in scaled)
        wrong = (_fires(_seen_by_output(points, hidden, skip=skip), last) != points.y).nonzero()[0]
    return hidden, last


def _demands(
    x: Row, y: int, fires: list[str], units: list[list[str]], output: list[str]
) -> Iterator[str]:
    for on, unit in zip(fires, units, strict=True):
        yes, no = (with_margin(x, bit).smt(unit[:-1], unit[-1]) for bit in (1, 0))
        yield f"(ite {on} {yes} {no})"
    votes = [f"(ite {on} {vote} 0.0)" for on, vote in zip(fires, output, strict=False)]
    seen = (*[1] * len(fires), *x)[: len(output) - 1]
    yield with_margin(seen, y).smt([*votes, *output[len(fires) : -1]], output[-1])
