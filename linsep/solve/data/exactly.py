"""The exact simplex on data. It needs no hint and no margin, but is slow on many columns."""

from dataclasses import replace
from typing import cast

import numpy as np

from linsep.errors import Undecided
from linsep.model.answers import Convention, Unit
from linsep.model.functions import LabelledRow, Sample
from linsep.model.numbers import whole_numbers
from linsep.runtime.limits import tick
from linsep.runtime.progress import report
from linsep.solve.data.matrix import Data
from linsep.solve.data.points import Balance, Points
from linsep.solve.data.rounding import few_digits
from linsep.solve.loop import Constraint, FreeSpace, RowChooser
from linsep.solve.simplex import Simplex

_FIRST_COLUMNS = 128
_MOST_COLUMNS = 2048  # the tableau then has 16 million entries


def by_simplex(data: Data, convention: Convention) -> Unit | Balance:
    """Weights with a least sum, rounded; or rows that balance.

    Wide data starts with some of its columns. Weights on those separate it all the same, and a core
    either balances in the others too, or shows which to add.
    """
    order, inputs = data.order, data.used[:_FIRST_COLUMNS].tolist()
    while len(inputs) <= _MOST_COLUMNS:
        report(f"solving exactly, on {len(inputs):,} columns")
        points = Points.of(with_inputs(data.sample, inputs)).only(order)
        found = _least_sum(points)
        if isinstance(found, list):
            return widened(few_digits(points, found, convention), inputs, data.sample)
        balance = {int(order[k]): multiplier for k, multiplier in found.items()}
        if not (more := _unbalanced(data, balance)):
            return balance
        inputs += more[: len(inputs)]
    raise Undecided(
        f"floating point could not settle this data, and exact arithmetic would need more than "
        f"{_MOST_COLUMNS:,} of its columns"
    )


def with_inputs(sample: Sample, inputs: list[int]) -> Sample:
    """The sample with these inputs only, as dense columns."""
    names, scales = (tuple(part[j] for j in inputs) for part in (sample.inputs, sample.scales))
    columns = tuple(sample.columns[j] for j in inputs)
    return replace(sample, inputs=names, columns=columns, scales=scales)  # type: ignore[arg-type]


def widened(unit: Unit, inputs: list[int], sample: Sample) -> Unit:
    """A unit on some inputs as one on all of the sample's."""
    weights = dict(zip(inputs, unit.weights, strict=True))
    return Unit(tuple(weights.get(j, 0) for j in range(len(sample.inputs))), unit.bias)


def _least_sum(points: Points) -> list[int] | Balance:
    space = FreeSpace([1] * points.x.shape[1])
    simplex: Simplex[Constraint] = Simplex(space.cost)
    clash = cast(list[tuple[LabelledRow, int]], RowChooser(points, space).settle(simplex))
    if not clash:
        return space.unit(simplex.vertex().variables)[0]
    counts = whole_numbers([multiplier for _, multiplier in clash])
    return {points.position(*row): m for (row, _), m in zip(clash, counts, strict=True)}


def _unbalanced(data: Data, balance: Balance) -> list[int]:
    signed = np.array([m if data.y[k] else -m for k, m in balance.items()], dtype=object)
    unbalanced = []
    for j, values in zip(*data.integers(np.array(list(balance))), strict=True):
        tick()
        if values.dot(signed):
            unbalanced.append(int(j))
    return unbalanced
