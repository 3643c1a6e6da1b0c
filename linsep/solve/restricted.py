"""Units with no bias, and units that keep every row off the boundary.

Data is mirrored in the origin, each image with the other label. A unit with a bias separates that
just if one with none separates the data strictly (Gordan's theorem), so the usual solvers apply.
Where rows may lie on the boundary, the exact simplex decides with the bias held at 0. If it finds
no solution, its multipliers are those of Motzkin's transposition theorem.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from math import gcd, inf
from typing import cast

import numpy as np

from linsep.errors import Undecided
from linsep.inequalities import may_score_zero, readings
from linsep.kernel.branch_and_bound import Box
from linsep.model.answers import Convention, Core, CoreRow, Decision, Unit
from linsep.model.arrays import integer_matrix, largest, packed_columns
from linsep.model.documents import kernel_sample
from linsep.model.functions import Circuit, Function, Sample, SparseColumns, Table
from linsep.model.moved import Moved, missed_corners, with_moved
from linsep.model.numbers import counted, whole_numbers
from linsep.runtime.limits import tick
from linsep.runtime.progress import Stage
from linsep.solve.certificates import outcome_text
from linsep.solve.data.decide import separate_sample
from linsep.solve.data.matrix import core_of
from linsep.solve.data.points import Balance, NearBalance
from linsep.solve.integer.branch_and_bound import (
    ExactRelaxation,
    Node,
    Values,
    WeightSystem,
    system_of,
)
from linsep.solve.integer.regions import MAX_WEIGHTS, by_symmetry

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
    if (
        isinstance(sample.columns, SparseColumns)
        and len(positions) * len(sample.inputs) > _MOST_CELLS
    ):
        raise Undecided(f"with no bias, sparse data may have up to {_MOST_CELLS:,} cells")
    values = integer_matrix(sample.columns, sample.row_count, np.array(positions, dtype=np.intp))
    columns = tuple(packed_columns(values))
    labels = tuple(map(sample.labels.__getitem__, positions))
    return Sample(sample.inputs, columns, sample.scales, labels, tolerance=sample.tolerance)


def mirrored(sample: Sample) -> Sample:
    """The rows, and then their negatives with the other label."""
    rows = rows_of(sample, range(sample.row_count))
    values = integer_matrix(rows.columns, rows.row_count)
    if largest(values) >= 2**63:  # the least int64 has no negative
        values = values.astype(object)
    columns = tuple(packed_columns(np.hstack([values, -values])))
    return replace(rows, columns=columns, labels=(*rows.labels, *(1 - y for y in rows.labels)))


def folded(balance: Balance, positions: Sequence[int]) -> Balance:
    """Multipliers of mirrored or repeated rows, added up for the rows that they stand for."""
    totals: Counter[int] = Counter()
    for k, multiplier in balance.items():
        totals[positions[k % len(positions)]] += multiplier
    common = gcd(*totals.values())
    return type(balance)({k: total // common for k, total in totals.items()})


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
    found, method = separate_sample(mirrored(rows_of(sample, kept)))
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
    used = set(function.support() if isinstance(function, Circuit) else range(system.n))
    box = (*((-inf, inf) if j in used else (0, 0) for j in range(system.n)), (0, 0))
    with Stage("simplex", counted(len(used), "weight")) as stage:
        found = _solved(system, box)
        certificate: Unit | Core
        if isinstance(found, Node):
            rows = [(tag, m) for tag, m in found.multipliers if not isinstance(tag, int)]
            whole = whole_numbers([m for _, m in rows])
            pairs = zip(rows, whole, strict=True)
            core = (CoreRow(system.unscaled(x), y, m) for ((x, y), _), m in pairs)
            certificate = Core(sorted(core))
        else:
            certificate = Unit(found[:-1], 0)
        stage.outcome = outcome_text(certificate)
    return certificate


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
