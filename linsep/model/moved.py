"""Rows of data that are moved within their tolerance.

What is right for all values within the tolerance is right on such a row too. So a search may add
the moved rows that its answer gets wrong and go on exactly, and a proof may use them like any row.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import product
from math import lcm
from typing import Annotated, NamedTuple, TypeGuard

from linsep.kernel import Json
from linsep.kernel.sample import Radii
from linsep.model.answers import Core, NearCore, Unit
from linsep.model.codec import Stored, from_json, to_json
from linsep.model.documents import kernel_sample
from linsep.model.functions import Function, Row, Sample
from linsep.model.numbers import Number, simplest
from linsep.model.rows import line_at
from linsep.runtime.limits import tick


class Moved(NamedTuple):
    row: int  # its position in the data
    x: Row


def _moved_to_json(moved: Sequence[Moved]) -> Json:
    return {"within_tolerance": True, "moved": list(map(to_json, moved))}


def _moved_from_json(document: Json) -> tuple[Moved, ...]:
    return tuple(from_json(Moved, row) for row in document.get("moved", ()))


# A certificate that lists moved rows also says that it holds only within the tolerance.
MovedRows = Annotated[
    tuple[Moved, ...], Stored(inline=True, write=_moved_to_json, read=_moved_from_json)
]


def has_tolerance(function: Function) -> TypeGuard[Sample]:
    return isinstance(function, Sample) and function.tolerance is not None


def radius(function: Function, j: int, value: Number) -> Number:
    """How far this value of input j may be off."""
    if not isinstance(function, Sample) or not (tolerance := function.tolerance):
        return 0
    radii, scale = Radii(tolerance.denominator, tolerance.caps, tolerance.relative), function.scales
    return simplest(Fraction(radii.of(j, value * scale[j]), radii.denominator * scale[j]))


def radii_of(function: Function, x: Row) -> Row:
    return tuple(radius(function, j, value) for j, value in enumerate(x))


def worst_corner(sample: Sample, k: int, slopes: Sequence[Number]) -> Moved:
    """Row k, moved as far towards the other class as it can, under a score with these slopes."""
    x, away = sample.row(k), 1 if sample.labels[k] else -1
    steps = zip(x, radii_of(sample, x), slopes, strict=True)
    return Moved(k, tuple(v - away * ((s > 0) - (s < 0)) * r for v, r, s in steps))


def missed_corners(function: Function, units: Iterable[Unit], *strict: bool) -> list[Moved]:
    """Some moved rows that these units get wrong, though they are right on the stored ones.

    Each of `strict` is a way to read a score of 0.
    """
    if not has_tolerance(function):
        return []
    rows, most = kernel_sample(function), len(function.inputs) + 8
    for unit, reading in product(units, strict):
        outputs = rows.outputs((unit.weights, unit.bias), reading)
        if wrong := [k for k, y in enumerate(function.labels) if outputs[k] != y]:
            return [worst_corner(function, k, unit.weights) for k in wrong[:most]]
    return []


def with_moved(sample: Sample, moved: Sequence[Moved]) -> Sample:
    """Exact data: the stored rows, and then these."""
    if not moved:
        return replace(sample, tolerance=None)
    columns, scales = [], []
    for j, (column, scale) in enumerate(zip(sample.columns, sample.scales, strict=True)):
        tick()
        finer = lcm(scale, *(x[j].denominator for _, x in moved))
        added = (int(x[j] * finer) for _, x in moved)
        columns.append((*(value * (finer // scale) for value in column), *added))
        scales.append(finer)
    rows = [*range(sample.row_count), *(k for k, _ in moved)]
    labels = tuple(sample.labels[k] for k in rows)
    lines = [line_at(sample, k) or 0 for k in rows] if sample.origin.lines else ()
    origin = replace(sample.origin, lines=lines)
    return Sample(sample.inputs, tuple(columns), tuple(scales), labels, sample.name, origin)


def exactly_balanced(function: Function, core: Core) -> Core:
    """The core with its values moved within their tolerance, so that it balances exactly."""
    if not core.within_tolerance:
        return core
    signed = [row.multiplier if row.y else -row.multiplier for row in core]
    columns = []
    for j, values in enumerate(zip(*(row.x for row in core), strict=True)):
        tick()
        columns.append(cancelled(values, signed, [radius(function, j, v) for v in values]))
    points = zip(*columns, strict=True) if columns else (() for _ in core)
    return NearCore(row._replace(x=x) for row, x in zip(core, points, strict=True))


def cancelled(
    values: Sequence[Number], weights: Sequence[Number], radii: Sequence[Number]
) -> list[Number]:
    """The values, moved within their radii to bring their weighted sum as near to 0 as it can be.

    >>> cancelled([5, 4], [1, -1], [0, 2])
    [5, 5]
    """
    moved = list(values)
    excess = sum(weight * value for weight, value in zip(weights, values, strict=True))
    # The heaviest go first and move all the way, so that few values become long fractions.
    sizes = [max(weight, -weight) for weight in weights]
    for k in sorted(range(len(moved)), key=lambda k: -sizes[k]):
        reach = sizes[k] * radii[k]
        if part := max(-reach, min(excess, reach)):
            moved[k] = simplest(moved[k] - Fraction(part, weights[k]))
            excess -= part
    return moved
