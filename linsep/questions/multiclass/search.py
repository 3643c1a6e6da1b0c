"""Finding a linear machine, or comparisons that refute every machine.

The steps, each dearer than the one before:

1. Fit a machine by L-BFGS, and round it.
2. Decide the pairs of classes that the fit confuses. Two that overlap refute every machine.
3. Reduce the whole problem to two classes by Kesler's construction, with row generation.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from math import lcm

import numpy as np

from linsep.answers.noise import refuse_noise
from linsep.errors import Undecided
from linsep.kernel.rules.multiclass import comparisons_balance, machine_fits
from linsep.model.answers import Unit
from linsep.model.arrays import Array, integer_matrix, packed_columns, sparse_from_entries
from linsep.model.functions import Columns, Sample, SparseColumns, Tolerance, default_inputs
from linsep.questions.multiclass.certificate import (
    Comparisons,
    Machine,
    Multipliers,
    NearMultipliers,
    comparisons_of,
    evidence_to_json,
)
from linsep.questions.multiclass.fitting import (
    MachineFit,
    ScaledClasses,
    fits,
    rounded_machine,
)
from linsep.runtime.limits import MAX_CELLS
from linsep.runtime.progress import Stage, report
from linsep.solve.data.decide import separate_sample
from linsep.solve.data.matrix import nonzero_entries
from linsep.solve.data.points import Balance, NearBalance

Found = tuple[Machine | Comparisons, str]  # with the name of what found it


_STAGES = (60, 200, 1500)  # steps of L-BFGS, after each of which pairs of classes are tried
_PAIRS_TRIED = 6  # after each stage
_PAIRS_AT_ONCE = 3  # comparisons added in a round, for each unknown of the machine
_FAR = 16  # times its range from zero, all values of a column have much the same radius


def decide_classes(sample: Sample) -> Found:
    """A certificate, not yet checked. Raises `Undecided` when time or memory runs out."""
    found, method = _search(sample)
    if isinstance(found, Machine):
        refuse_noise(sample, found, lambda other: isinstance(_search(other)[0], Machine))
    return found, method


def _search(sample: Sample) -> Found:
    if max(sample.labels) == 1:
        return _two_classes(sample)
    rows = ScaledClasses(sample)
    separable: set[tuple[int, int]] = set()
    for fit in fits(rows, _STAGES):
        if machine := rounded_machine(rows, fit.weights):
            return machine, "lbfgs"
        for pair in [pair for pair in _confused(rows, fit) if pair not in separable][:_PAIRS_TRIED]:
            with Stage("two classes", "classes {} and {}".format(*pair)) as stage:
                found, method = _decide_pair(sample, *pair)
                stage.outcome = "separable" if isinstance(found, Unit) else "they overlap"
            if not isinstance(found, Unit):
                return comparisons_of(sample, found), method
            separable.add(pair)
    with Stage("kesler", f"{rows.class_count:,} classes") as stage:
        certificate, method = _all_classes(rows, fit)
        stage.outcome = certificate.verdict
    return certificate, method


def _two_classes(sample: Sample) -> Found:
    found, method = _decide_pair(sample, 0, 1)
    if not isinstance(found, Unit):
        return comparisons_of(sample, found), method
    machine = Machine([Unit((0,) * len(found.weights), 0), found])
    if 0 in machine.scores(sample)[0][1]:
        # Scaled so that every score is even, and then raised by 1, the unit has no tie.
        factor = 2 * lcm(*sample.scales)
        raised = Unit(tuple(factor * w for w in found.weights), factor * found.bias + 1)
        machine = Machine([machine[0], raised])
    return machine, method


def _confused(rows: ScaledClasses, fit: MachineFit) -> list[tuple[int, int]]:
    """The pairs of classes between which the fit errs, the worst first."""
    wrong, rivals = (fit.leads <= 0).nonzero()
    pairs = np.sort(np.column_stack([rows.y[wrong], rivals]), axis=1)
    pairs, counts = np.unique(pairs, axis=0, return_counts=True)
    return [(a, b) for a, b in pairs[np.argsort(-counts, kind="stable")].tolist()]


def _all_classes(rows: ScaledClasses, fit: MachineFit) -> Found:
    """Start from the comparisons that the fit finds hardest, and add those that a machine fails."""
    sample, leads = rows.sample, fit.leads
    step = _PAIRS_AT_ONCE * (rows.class_count - 1) * rows.points.shape[1] + 100
    chosen, narrowing = np.zeros(leads.shape, dtype=bool), 1
    while True:
        _add_hardest(chosen, leads, step)
        pairs = np.argwhere(chosen)
        if 2 * len(pairs) * rows.points.size / len(rows.y) > MAX_CELLS:
            raise Undecided(f"its {len(pairs):,} hardest comparisons are too many to solve exactly")
        report(f"solving {len(pairs):,} comparisons")
        found, method = _by_kesler(sample, pairs, narrowing)
        if not isinstance(found, Machine):
            core = comparisons_of(sample, found)
            if not core.within_tolerance or _balances(rows, core):
                return core, method
            narrowing *= 2
            continue
        leads = _exact_leads(rows, found)
        if leads.min() > 0 and (sample.tolerance is None or _fits(rows, found)):
            return found, method
        if len(pairs) == len(leads) * (rows.class_count - 1):
            raise Undecided(
                "the best machine found wins by about as much as the tolerance can change. "
                "Another --tolerance (tolerance=) would settle it"
            )


def _balances(rows: ScaledClasses, core: Comparisons) -> bool:
    return comparisons_balance(rows.data.exactly, evidence_to_json(core)["core"])


def _fits(rows: ScaledClasses, machine: Machine) -> bool:
    units = [(unit.weights, unit.bias) for unit in machine]
    return machine_fits(rows.data.exactly, rows.sample.labels, units)


def _exact_leads(rows: ScaledClasses, machine: Machine) -> Array:
    """As `ScaledClasses.leads`, but up to a factor, and with exact signs."""
    scores = np.array(machine.scores(rows.sample)[0], dtype=object).T
    own = np.arange(len(rows.y)), rows.y
    exact = scores[own][:, None] - scores
    leads: Array = (exact / max(np.abs(exact).max(), 1)).astype(float)
    leads[(exact > 0) & (leads == 0)] = np.finfo(float).tiny
    leads[own] = np.inf
    return leads


def _add_hardest(chosen: Array, leads: Array, count: int) -> None:
    """Mark so many more comparisons, those with the least leads."""
    left = np.where(chosen, np.inf, leads).ravel()
    hardest = np.argsort(left, kind="stable")[:count]
    chosen.flat[hardest[left[hardest] < np.inf]] = True


def _decide_pair(sample: Sample, first: int, second: int) -> tuple[Unit | Multipliers, str]:
    """A unit that fires on the second class and not on the first, or comparisons of the two."""
    y = np.array(sample.labels)
    rows = np.isin(y, (first, second)).nonzero()[0]
    columns: Columns = sample.columns
    if len(rows) < len(y) and isinstance(columns, SparseColumns):
        columns = sparse_from_entries((len(rows), len(columns)), *nonzero_entries(sample, rows))
    elif len(rows) < len(y):
        columns = tuple(packed_columns(integer_matrix(columns, len(y), rows)))
    labels = tuple((y[rows] == second).astype(int).tolist())
    pair = Sample(sample.inputs, columns, sample.scales, labels, tolerance=sample.tolerance)
    found, method = separate_sample(pair)
    if isinstance(found, Unit):
        return found, method
    listed = {(int(rows[k]), first if labels[k] else second): m for k, m in found.items()}
    return _like(found, listed), method


def _like(balance: Balance, multipliers: Multipliers) -> Multipliers:
    return NearMultipliers(multipliers) if isinstance(balance, NearBalance) else multipliers


def _by_kesler(
    sample: Sample, pairs: Array, narrowing: int = 1
) -> tuple[Machine | Multipliers, str]:
    """A machine that is right on these pairs of a row and a rival, or comparisons among them.

    In Kesler's construction all units are laid end to end, with that of class 0 held at zero. A
    pair becomes the point with (x, 1) in the place of its own class and −(x, 1) in that of its
    rival. A machine scores all these points above 0, so it separates them from the point 0.

    A row's two copies then move apart within its tolerance, which asks more of a machine than the
    row does. So the caller must check a core, and may divide the radii by `narrowing`.
    """
    rows, rivals = pairs.T
    width, class_count = len(sample.inputs) + 1, max(sample.labels) + 1
    origin, places, inputs, values = _translated(sample, rows)
    places = np.concatenate([places, np.arange(len(rows))])
    inputs = np.concatenate([inputs, np.full(len(rows), width - 1)])
    if values.min(initial=0) == np.iinfo(np.int64).min:  # it has no negative in 64 bits
        values = values.astype(object)
    values = np.concatenate([values, np.ones(len(rows), dtype=int)])
    classes = np.concatenate([np.array(sample.labels)[rows][places], rivals[places]])
    kept = classes > 0
    columns = sparse_from_entries(
        (len(rows) + 1, (class_count - 1) * width),
        np.tile(places, 2)[kept],
        ((classes - 1) * width + np.tile(inputs, 2))[kept],
        np.concatenate([values, -values])[kept],
    )
    scales, labels = (*sample.scales, 1) * (class_count - 1), (1,) * len(rows) + (0,)
    points = Sample(default_inputs(len(scales)), columns, scales, labels)
    if tolerance := sample.tolerance:
        offsets = [abs(start) * scale for start, scale in zip(origin, sample.scales, strict=True)]
        tolerance = _kesler_tolerance(tolerance, offsets, class_count - 1, narrowing)
    found, method = separate_sample(replace(points, tolerance=tolerance))
    if not isinstance(found, Unit):
        listed = {(int(rows[k]), int(rivals[k])): m for k, m in found.items() if labels[k]}
        return _like(found, listed), method
    weights = (0,) * width + found.weights
    ends = pairwise(range(0, len(weights) + 1, width))
    return Machine(_translated_back(weights[start:end], origin) for start, end in ends), method


def _kesler_tolerance(
    tolerance: Tolerance, offsets: list[int], copies: int, narrowing: int
) -> Tolerance:
    """About the same radii for Kesler's points, which are shifted, and whose zeros are exact."""
    caps, relative = list(tolerance.caps), list(tolerance.relative or tolerance.caps)
    for j, offset in enumerate(offsets):
        if offset:
            caps[j] = relative[j] = min(caps[j], relative[j] * offset)
    return Tolerance(
        tolerance.denominator * narrowing, (*caps, 0) * copies, (*relative, 0) * copies
    )


def _translated(sample: Sample, rows: Array) -> tuple[list[int], Array, Array, Array]:
    """An integer origin near the rows, and their entries from it. Offsets cost precision."""
    if isinstance(sample.columns, SparseColumns):
        return [0] * len(sample.inputs), *nonzero_entries(sample, rows)
    matrix = integer_matrix(sample.columns, sample.row_count, rows)
    origin = []
    for line, scale in zip(matrix, sample.scales, strict=True):
        low, high = int(line.min()), int(line.max())
        # Towards 0, so that no entry grows or overflows.
        origin.append(max(low, 0) // scale - max(-high, 0) // scale)
        if sample.tolerance and abs(origin[-1]) * scale < _FAR * (high - low):
            origin[-1] = 0
        line -= origin[-1] * scale
    inputs, places = matrix.nonzero()
    return origin, places, inputs, matrix[inputs, places]


def _translated_back(numbers: Sequence[int], origin: Sequence[int]) -> Unit:
    *weights, bias = numbers
    return Unit(tuple(weights), bias - sum(w * x for w, x in zip(weights, origin, strict=True)))
