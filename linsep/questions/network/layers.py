"""A network as the search holds it: under `ge`, on rows of points."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from linsep.inequalities import fires
from linsep.model.answers import Unit
from linsep.model.arrays import Array
from linsep.solve.data.points import Points
from linsep.solve.fit import fit


class Layers(NamedTuple):
    hidden: list[Unit]
    output: Unit


def outputs(points: Points, unit: Unit) -> Array:
    return fires(points.scores(unit.weights, unit.bias), "ge").astype(np.int64)


def hidden_values(points: Points, hidden: list[Unit]) -> Array:
    return np.column_stack([outputs(points, unit) for unit in hidden])


def seen_by_output(points: Points, values: Array, *, skip: bool) -> Points:
    """The rows as the output unit sees them, given a column of values for each hidden unit."""
    if not skip:
        return replace(points, x=values, one=1)
    scaled = values if points.one == 1 else values.astype(object) * points.one
    return replace(points, x=np.hstack([scaled, points.x]))


def wrong_rows(points: Points, layers: Layers, *, skip: bool) -> Array:
    seen = seen_by_output(points, hidden_values(points, layers.hidden), skip=skip)
    return np.flatnonzero(outputs(seen, layers.output) != points.y)


def tidied(points: Points, layers: Layers, *, skip: bool) -> Layers:
    """The same hidden values from small weights."""

    def refit(rows: Points, unit: Unit) -> Unit:
        found = fit(rows)
        return found if isinstance(found, Unit) else unit

    hidden = [refit(replace(points, y=outputs(points, unit)), unit) for unit in layers.hidden]
    seen = seen_by_output(points, hidden_values(points, hidden), skip=skip)
    return Layers(hidden, refit(seen, layers.output))
