"""What the searches over listed rows share: guards on their input, and the fit of one unit.

It holds no method. The searches for networks and for the closest unit use it.
"""

from typing import cast

import numpy as np

from linsep.errors import InputError
from linsep.inequalities import from_ge
from linsep.model.answers import GE, Convention, Core, Unit
from linsep.model.arrays import Array, as_row_set
from linsep.model.bits import index_of
from linsep.model.functions import Circuit, Function, Sample, Table, default_inputs
from linsep.model.rows import bipolar_unit
from linsep.runtime.limits import tick
from linsep.solve.data.decide import separate
from linsep.solve.data.matrix import ScaledRows
from linsep.solve.data.points import Balance, ExactPoints
from linsep.solve.decide import decide_table

_TABLE_INPUTS = 17  # the truth table doubles in size with each input


def listable(function: Function, command: str, limit: int) -> Table | Sample:
    if isinstance(function, Circuit):
        rows = f"2^{len(function.inputs)}"
    elif function.row_count > limit:
        rows = f"{function.row_count:,}"
    else:
        return function
    raise InputError(
        f"The search is too large to try: {command} takes up to {limit:,} rows, and this "
        f"function has {rows}. `linsep check` can still say whether it is separable."
    )


def refuse_twins(function: Table | Sample, points: ExactPoints, what: str) -> None:
    data = ScaledRows(points.sample())
    same = data.twins()
    if twins := same or _near_twins(data):
        lines = [row.line for row in points.core(dict.fromkeys(twins, 1), function)]
        where = ""
        if None not in lines:
            where = f" ({function.origin.line_word}s {lines[0]} and {lines[1]})"
        if not same:
            where += ", as far as the tolerance can tell"
        raise InputError(
            f"One point has both labels{where}, so no {what} computes this. "
            "Drop one of the two rows, or ask `linsep closest` for the best unit."
        )


def _near_twins(data: ScaledRows) -> list[int]:
    """A false row and a true row whose boxes meet. They lie close together along any direction."""
    if data.sample.tolerance is None:
        return []
    z = data.rows * data.rows[:, -1:]
    direction = 1 + np.random.default_rng(0).random(z.shape[1])
    allowed, along = 2 * data.caps + 1e-14, z @ direction
    false, true = (np.flatnonzero(data.y == y) for y in (0, 1))
    true = true[np.argsort(along[true])]
    starts, ends = (
        np.searchsorted(along[true], along[false] + s * allowed @ direction) for s in (-2, 2)
    )
    for i in np.flatnonzero(starts < ends):
        k, others = int(false[i]), true[starts[i] : ends[i]]
        tick()
        for other in others[(np.abs(z[others] - z[k]) <= allowed).all(axis=1)].tolist():
            tick()
            if data.exactly.balances([k, other], [1, -1]):
                return [k, other]
    return []


def fit(points: ExactPoints, convention: Convention = GE) -> Unit | Balance:
    """Like `separate`, but Boolean rows, as 0 and 1 or as ±1, get least weights and short cores."""
    n = points.x.shape[1]
    if n > _TABLE_INPUTS or points.one != 1 or not (points.boolean or (abs(points.x) == 1).all()):
        return separate(points, convention)[0]
    numbers = (points.x == 1).dot(1 << np.arange(n)[::-1])
    false, true = (_mask(numbers[points.y == y], n) for y in (0, 1))
    if true & false:
        return separate(points, convention)[0]
    found = decide_table(Table(default_inputs(n), true, false), bulk=True).certificate
    if isinstance(found, Unit):
        return from_ge(found, convention) if points.boolean else bipolar_unit(found)
    core = cast(Core, found)
    return {int((numbers == index_of(row.x)).argmax()): row.multiplier for row in core}


def _mask(numbers: Array, n: int) -> int:
    rows = np.zeros(1 << n, dtype=bool)
    rows[numbers] = True
    return as_row_set(rows)
