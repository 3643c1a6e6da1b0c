"""Units with no bias, and units that keep every row off the boundary.

Data is mirrored in the origin, each image with the other label. The result is separable if and only
if a unit with no bias separates the data strictly (Gordan's theorem), so the usual solvers apply.
Where rows may lie on the boundary, the exact simplex decides with the bias held at 0. If it finds
no solution, its multipliers are those of Motzkin's transposition theorem.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import count
from math import inf
from typing import cast

import numpy as np

from linsep.errors import Undecided
from linsep.inequalities import may_score_zero, readings
from linsep.kernel.branch_and_bound import Box
from linsep.model.answers import Convention, Core, CoreRow, Decision, Unit
from linsep.model.arrays import Array, integer_matrix, largest, packed_columns
from linsep.model.documents import kernel_sample
from linsep.model.functions import Function, Sample, SparseColumns, Table
from linsep.model.moved import Moved, missed_corners, with_moved
from linsep.model.numbers import counted, whole_numbers
from linsep.runtime.limits import tick
from linsep.solve.certificates import logged
from linsep.solve.data.decide import separate_sample
from linsep.solve.data.matrix import core_of
from linsep.solve.data.points import Balance, NearBalance
from linsep.solve.integer.branch_and_bound import (
    ExactRelaxation,
    Node,
    Values,
    WeightSystem,
    open_box,
    system_of,
)
from linsep.solve.integer.regions import MAX_WEIGHTS, by_symmetry, free_weights

_MOST_CELLS = 50_000_000  # of sparse data, whose mirror image is held dense
_FEW_CELLS = 200  # the exact simplex settles so few sooner, and gives smaller weights


def off_boundary(sample: Sample, unit: Unit) -> Unit:
    """A unit with the outputs that this one has under `ge`, and with no row on its boundary."""
    rows = kernel_sample(sample)
    wanted, moved = rows.outputs((unit.weights, unit.bias), False), unit
    for doublings in count(1):
        if all(rows.outputs((moved.weights, moved.bias), s) == wanted for s in (True, False)):
            break
        tick()
        moved = Unit(tuple(w << doublings for w in unit.weights), (unit.bias << doublings) + 1)
    return moved


def rows_of(sample: Sample, positions: Sequence[int]) -> Sample:
    """These rows alone, as dense columns."""
    labels = tuple(map(sample.labels.__getitem__, positions))
    return _with_rows(sample, _values_at(sample, positions), labels)


def mirrored(sample: Sample, positions: Sequence[int] | None = None) -> Sample:
    """These rows, or all, and then their negatives with the other label."""
    positions = range(sample.row_count) if positions is None else positions
    values, labels = _values_at(sample, positions), [sample.labels[k] for k in positions]
    if largest(values) >= 2**63:  # the least int64 has no negative
        values = values.astype(object)
    return _with_rows(sample, np.hstack([values, -values]), (*labels, *(1 - y for y in labels)))


def _values_at(sample: Sample, positions: Sequence[int]) -> Array:
    cells = len(positions) * len(sample.inputs)
    if isinstance(sample.columns, SparseColumns) and cells > _MOST_CELLS:
        raise Undecided(f"with no bias, sparse data may have up to {_MOST_CELLS:,} cells")
    return integer_matrix(sample.columns, sample.row_count, np.array(positions, dtype=np.intp))


def _with_rows(sample: Sample, values: Array, labels: tuple[int, ...]) -> Sample:
    columns = tuple(packed_columns(values))
    return Sample(sample.inputs, columns, sample.scales, labels, tolerance=sample.tolerance)


def folded(balance: Balance, positions: Sequence[int]) -> Balance:
    """Multipliers of mirrored or repeated rows, added up for the rows that they stand for."""
    totals: Counter[int] = Counter()
    for k, multiplier in balance.items():
        totals[positions[k % len(positions)]] += multiplier
    return type(balance)(zip(totals, whole_numbers(list(totals.values())), strict=True))


def decide_without_bias(function: Function, convention: Convention) -> Decision:
    if isinstance(function, Sample):
        found, method = separate_without_bias(function, convention)
        return Decision(found if isinstance(found, Unit) else core_of(function, found), method)
    origin = (0,) * len(function.inputs)
    y = function.value(origin) if isinstance(function, Table) else None
    if y is not None and not may_score_zero(y, convention):
        return Decision(Core([CoreRow(origin, y, 1)]), "screen")
    system, order = system_of(function, convention, ())
    return Decision(_by_simplex(function, system), "simplex", order)


def separate_without_bias(sample: Sample, convention: Convention) -> tuple[Unit | Balance, str]:
    """A separator through the origin, or rows that balance; and the name of what found it."""
    if sample.tolerance is None and sample.row_count * len(sample.inputs) <= _FEW_CELLS:
        return _on_boxes(sample, convention), "simplex"
    weak = [may_score_zero(y, convention) for y in sample.labels]
    if all(weak):
        return Unit((0,) * len(sample.inputs), 0), "constant"
    # A row of zeros that may lie on the boundary asks for nothing, unless its values may be off.
    may_move = sample.tolerance is not None and sample.tolerance.relative is None
    kept = [k for k, is_weak in enumerate(weak) if may_move or not is_weak or _is_used(sample, k)]
    found, method = separate_sample(mirrored(sample, kept))
    if isinstance(found, Unit):
        return Unit(found.weights, 0), method
    balance = folded(found, kept)
    if not all(weak[k] for k in balance):
        return balance, method
    return _on_boxes(sample, convention), "simplex"


def _is_used(sample: Sample, k: int) -> bool:
    if isinstance(sample.columns, SparseColumns):
        return bool(sample.entries(k))
    return any(column[k] for column in sample.columns)


def _on_boxes(sample: Sample, convention: Convention) -> Unit | Balance:
    """Weights that are wrong within the tolerance are ruled out by moved rows, round by round."""
    moved: list[Moved] = []
    while True:
        rows = with_moved(sample, moved)
        found = _by_simplex(rows, system_of(rows, convention, ())[0])
        if isinstance(found, Core):
            place = {row: k for k, row in reversed(list(enumerate(rows.rows())))}
            balance = {place[row.x, row.y]: row.multiplier for row in found}
            kind = NearBalance if max(balance) >= sample.row_count else dict
            return folded(kind(balance), [*range(sample.row_count), *(k for k, _ in moved)])
        if not (missed := missed_corners(sample, [found], *readings(convention))):
            return found
        moved += missed


def _by_simplex(function: Function, system: WeightSystem) -> Unit | Core:
    box = open_box(function, bias=False)

    def certificate() -> Unit | Core:
        if not isinstance(found := _solved(system, box), Node):
            return Unit(found[:-1], 0)
        rows = [(tag, m) for tag, m in found.multipliers if not isinstance(tag, int)]
        pairs = zip(rows, whole_numbers([m for _, m in rows]), strict=True)
        return Core(sorted(CoreRow(system.unscaled(x), y, m) for ((x, y), _), m in pairs))

    return logged("simplex", counted(free_weights(box), "weight"), certificate)


def _solved(system: WeightSystem, box: Box) -> Values | Node:
    if search := by_symmetry(system, box, inf):
        if search.best:
            return search.best
        if search.refuted:
            return search.root
    if system.n > MAX_WEIGHTS:
        raise Undecided(f"with no bias, the exact search takes up to {MAX_WEIGHTS} inputs")
    relaxation = ExactRelaxation(system, box)
    relaxed = relaxation.solve(box, (), None)
    if relaxed.bound == inf:
        return Node(relaxed.multipliers)
    return relaxed.solution or cast(Values, relaxation.scaled_up(relaxed))
