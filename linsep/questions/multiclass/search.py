"""Finding a linear machine, or comparisons that refute every machine.

The data is a `Sample` whose labels are the positions of its classes. A row's lead over another
class is its own class's score minus that class's. The steps, each dearer than the one before:

1. Fit a machine by L-BFGS on the multiclass squared hinge loss (that of Weston and Watkins, with no
   regularisation), and round it to integers.
2. Decide the pairs of classes that the fit confuses. Two that overlap refute every machine.
3. Reduce the whole problem to two classes by Kesler's construction, with row generation.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise
from math import lcm
from typing import Annotated, ClassVar, NamedTuple

import numpy as np

from linsep.answers.noise import refuse_noise
from linsep.errors import Undecided
from linsep.kernel import Json, natural
from linsep.kernel.rules.multiclass import comparisons_balance, heaviest_tree, machine_fits
from linsep.model import documents
from linsep.model.answers import Unit, Unknown, Verdict
from linsep.model.arrays import Array, integer_matrix, packed_columns, sparse_from_entries
from linsep.model.codec import (
    NOT_STORED,
    from_json,
    to_json,
    unit_from_json,
)
from linsep.model.documents import exact_scores, rows_at
from linsep.model.functions import Columns, Row, Sample, SparseColumns, Tolerance, default_inputs
from linsep.model.rows import line_at
from linsep.runtime.limits import MAX_CELLS, tick
from linsep.runtime.progress import Stage, report
from linsep.solve.data.decide import balance_among, separate_sample
from linsep.solve.data.matrix import (
    ScaledRows,
    centre,
    most_terms,
    nonzero_entries,
    size_text,
    squares,
)
from linsep.solve.data.points import Balance, NearBalance
from linsep.solve.data.rounding import DOUBLE, SINGLE, roundings

_MODERATE = 1e60  # products of a few numbers of this size, or its inverse, fit a float
_CLEAR = 0.2  # the loss asks for a lead of 1, but this much is enough to survive rounding
_STAGES = (60, 200, 1500)  # steps of L-BFGS, after each of which pairs of classes are tried
_PAIRS_TRIED = 6  # after each stage
_PAIRS_AT_ONCE = 3  # comparisons added in a round, for each unknown of the machine
# Kesler's points ask more of a machine than the rows do, so their radii may be halved. Narrower
# ones would lead the search into the rounding noise, where it needs the slow exact simplex.
_MOST_NARROWING = 2
_REBALANCINGS = 4  # of one core. Each may change the tree for which the last was made
_FAR = 16  # the values of a column so many times its range from 0 all have much the same radius


# The certificate.


class Machine(tuple[Unit, ...]):
    """A unit for each class. The class whose unit scores highest wins."""

    __slots__ = ()
    verdict: ClassVar[Verdict] = "separable"

    def scores(self, sample: Sample) -> tuple[list[list[int]], int]:
        """For each class its score on every row, as numerators over one denominator."""
        points, common = unlabelled(sample), lcm(*set(sample.scales))
        scored = (exact_scores(points, unit.weights, unit.bias) for unit in self)
        return [[top * (common // bottom) for top in tops] for tops, bottom in scored], common

    def leads(self, sample: Sample) -> list[Fraction]:
        """For each row, by how much its own class outscores the best of the others."""
        scores, denominator = self.scores(sample)
        by_row = zip(sample.labels, zip(*scores, strict=True), strict=True)
        return [Fraction(row[y] - max(row[:y] + row[y + 1 :]), denominator) for y, row in by_row]

    def winners(self, sample: Sample) -> list[int]:
        """Of classes that tie, the first."""
        return [row.index(max(row)) for row in zip(*self.scores(sample)[0], strict=True)]


class Comparison(NamedTuple):
    """On this row its own class `y` must score above the class `rival`."""

    row: int  # its position in the data, from 0
    x: Annotated[Row, NOT_STORED]
    y: int
    rival: int
    multiplier: int
    line: int | None = None


class Comparisons(tuple[Comparison, ...]):
    """For each class, the rows that it must win add up to those that it must lose."""

    __slots__ = ()
    verdict: ClassVar[Verdict] = "not-separable"
    within_tolerance: ClassVar[bool] = False

    @property
    def classes(self) -> list[int]:
        return sorted({c for entry in self for c in (entry.y, entry.rival)})


class NearComparisons(Comparisons):
    """They add up alike once the values move within their tolerance."""

    __slots__ = ()
    within_tolerance = True


Found = tuple[Machine | Comparisons, str]  # with the name of what found it
Evidence = Machine | Comparisons | Unknown
Multipliers = dict[tuple[int, int], int]  # by the position of a row and its rival


class NearMultipliers(Multipliers):
    """Multipliers under which the comparisons balance only within their tolerance."""


def unlabelled(sample: Sample) -> Sample:
    return replace(sample, labels=(0,) * sample.row_count)


def _comparisons_of(sample: Sample, multipliers: Multipliers) -> Comparisons:
    pairs = sorted(multipliers)
    points = rows_at(sample, [k for k, _ in pairs])
    kind = NearComparisons if isinstance(multipliers, NearMultipliers) else Comparisons
    return kind(
        Comparison(k, x, sample.labels[k], rival, multipliers[k, rival], line_at(sample, k))
        for (k, rival), x in zip(pairs, points, strict=True)
    )


def evidence_to_json(evidence: Evidence) -> Json:
    if isinstance(evidence, Machine):
        return {"verdict": evidence.verdict, "units": list(map(to_json, evidence))}
    if isinstance(evidence, Comparisons):
        near = {"within_tolerance": True} if evidence.within_tolerance else {}
        return {"verdict": evidence.verdict, **near, "core": list(map(to_json, evidence))}
    return documents.verdict_to_json(evidence)


def evidence_from_json(document: Json, sample: Sample) -> Machine | Comparisons:
    if "units" in document:
        return Machine(map(unit_from_json, document["units"]))
    core: Sequence[Json] = document["core"]
    points = rows_at(sample, [natural(entry["row"]) for entry in core])
    kind = NearComparisons if document.get("within_tolerance") else Comparisons
    return kind(from_json(Comparison, entry, x=x) for entry, x in zip(core, points, strict=True))


# The fit in floating point.


class ScaledClasses:
    """`points` has (z, 1) in floats for each row, with z as in `ScaledRows`, less `means`."""

    def __init__(self, sample: Sample) -> None:
        self.sample = sample
        self.y = np.array(sample.labels)
        self.class_count = int(self.y.max()) + 1
        self.data = ScaledRows(replace(sample, labels=(1,) * sample.row_count))
        self.points = self.data.rows
        self.means = centre(self.points)

    def leads(self, weights: Array) -> Array:
        """By how much each row's own class outscores each class; infinite for the own class."""
        scores, own = self.points @ weights, (np.arange(len(self.y)), self.y)
        leads: Array = scores[own][:, None] - scores
        leads[own] = np.inf
        return leads


class MachineFit(NamedTuple):
    weights: Array  # a column for each class
    leads: Array

    @property
    def merit(self) -> tuple[int, float]:
        least = self.leads.min(axis=1)
        return int(np.count_nonzero(least > 0)), float(least.min())


def fits(rows: ScaledClasses, stages: tuple[int, ...]) -> Iterator[MachineFit]:
    """After each stage's count of steps, the best fit so far: the one right on most rows.

    L-BFGS minimises the squared hinge loss Σ max(0, 1 − lead)², which is 0 at a fitting machine.
    """
    from linsep.solve.data.descent import descend  # loads SciPy, which two classes may not need

    spreads = np.sqrt(squares(rows.points))
    spreads = np.maximum(spreads, np.median(spreads) / 2 + 1e-9)[:, None]
    shape, own = (len(spreads), rows.class_count), (np.arange(len(rows.y)), rows.y)
    best = MachineFit(np.zeros(shape), rows.leads(np.zeros(shape)))
    merit = best.merit

    def loss(variables: Array) -> tuple[float, Array]:
        nonlocal best, merit
        tick()
        weights = variables.reshape(shape) / spreads
        fit = MachineFit(weights, rows.leads(weights))
        if (found := fit.merit) > merit:
            best, merit = fit, found
            report(f"fitting a machine: {len(rows.y) - merit[0]:,} rows are wrong")
        residuals = np.maximum(1 - fit.leads, 0)
        value = np.vdot(residuals, residuals) / 2
        residuals[own] = -residuals.sum(axis=1)
        return float(value), ((residuals.T @ rows.points).T / spreads).ravel()

    def stop_when_clear(_: Array) -> None:
        if merit[1] > _CLEAR:
            raise StopIteration

    variables = np.zeros(shape).ravel()
    for steps in stages:
        with Stage("lbfgs", f"{size_text(rows.points)}, up to {steps:,} steps") as stage:
            variables = descend(
                loss, variables, (), stop_when_clear, maxiter=steps, maxfun=2 * steps, ftol=1e-6
            )
            stage.outcome = f"{len(rows.y) - merit[0]:,} rows still wrong"
        yield best


def in_own_units(rows: ScaledClasses, weights: Array) -> tuple[Array, Array]:
    """The weights on all inputs, with a line for each class, and the biases."""
    lows, spans = rows.data.lows_and_spans()
    # All scores may shrink alike, which keeps the weights of the tiniest inputs finite.
    weights = weights * min(1, spans.min(initial=1) * _MODERATE**4)
    on_used = weights[:-1].T / spans
    on_all = np.zeros((rows.class_count, len(rows.sample.inputs)))
    on_all[:, rows.data.used] = on_used
    return on_all, weights[-1] - on_used @ (lows + rows.means * spans)


def rounded_machine(rows: ScaledClasses, weights: Array, kept: float = 0.25) -> Machine | None:
    """Integers with few digits, which keep that share of these weights' least lead.

    Each lead stays above the errors of single precision where the weights allow, and always above
    every error made here. None if the weights' leads are too thin for that.
    """
    data = rows.data
    try:
        lows, spans = data.lows_and_spans()
    except OverflowError:
        return None
    if spans.min(initial=1) < 1 / _MODERATE or (np.abs(lows) + spans).max(initial=1) > _MODERATE:
        return None
    centres, reach = lows + rows.means * spans, np.abs(lows) + spans
    terms = most_terms(rows.points)

    def least_lead(weights: Array) -> float:
        """For all values within the tolerance."""
        return float(rows.leads(weights).min() - 2 * (data.caps @ np.abs(weights)).max())

    direction, lead = weights[:-1].T / spans, least_lead(weights)
    magnitude = 4 * (np.abs(direction) @ reach).max() + 2 * np.abs(weights[-1]).max()
    if not (direction.any() and lead > 16 * (terms + 4) * DOUBLE * magnitude):
        return None
    least = max(kept * lead, min((terms + 3) * SINGLE * magnitude, lead / 2))
    # Each try scores every class on every row, so there are only three for each power of ten.
    sizes = (digit * 10.0**power for power in range(140) for digit in (1, 2, 5))
    for factor, whole in roundings(direction, sizes):
        tick()
        biases = np.rint(factor * weights[-1] - whole @ centres)
        candidate = np.vstack([(whole * spans).T, biases + whole @ centres])
        if least_lead(candidate) > factor * least:
            on_all = np.zeros((rows.class_count, len(data.sample.inputs)))
            on_all[:, data.used] = whole
            pairs = zip(on_all.tolist(), biases.tolist(), strict=True)
            return Machine(Unit(tuple(map(int, line)), int(bias)) for line, bias in pairs)
    return None


# The search.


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
                return _comparisons_of(sample, found), method
            separable.add(pair)
    with Stage("kesler", f"{rows.class_count:,} classes") as stage:
        certificate, method = _all_classes(rows, fit)
        stage.outcome = certificate.verdict
    return certificate, method


def _two_classes(sample: Sample) -> Found:
    found, method = _decide_pair(sample, 0, 1)
    if not isinstance(found, Unit):
        return _comparisons_of(sample, found), method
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
    """Row generation: start from the fit's hardest comparisons, and add those still failed."""
    sample, leads = rows.sample, fit.leads
    step = _PAIRS_AT_ONCE * (rows.class_count - 1) * rows.points.shape[1] + 100
    chosen, narrowing = np.zeros(leads.shape, dtype=bool), 1
    _add_hardest(chosen, leads, step)
    while narrowing <= _MOST_NARROWING:
        pairs = np.argwhere(chosen)
        if 2 * len(pairs) * rows.points.size / len(rows.y) > MAX_CELLS:
            raise Undecided(f"its {len(pairs):,} hardest comparisons are too many to solve exactly")
        report(f"solving {len(pairs):,} comparisons")
        found, method = _by_kesler(sample, pairs, narrowing)
        if not isinstance(found, Machine):
            if core := _acceptable_core(rows, _comparisons_of(sample, found)):
                return core, method
            narrowing *= 2
            continue
        leads = _exact_leads(rows, found)
        units = [(unit.weights, unit.bias) for unit in found]
        if leads.min() > 0 and (
            sample.tolerance is None or machine_fits(rows.data.exactly, sample.labels, units)
        ):
            return found, method
        if len(pairs) == len(leads) * (rows.class_count - 1):
            break
        _add_hardest(chosen, leads, step)
    raise Undecided(
        "whether a machine fits turns on differences about as small as the tolerance. "
        "Another --tolerance (tolerance=) would settle it"
    )


def _acceptable_core(rows: ScaledClasses, core: Comparisons) -> Comparisons | None:
    """These comparisons, or some of them, with multipliers that the checker accepts."""
    if _balances(rows, core):
        return core
    for _ in range(_REBALANCINGS):
        if found := _rebalanced(rows, core):
            if _balances(rows, core := _comparisons_of(rows.sample, found)):
                return core
            continue
        # A class of little weight has little tolerance, and the core may do without it.
        lightest = min(core.classes, key=lambda c: sum(e.multiplier for e in core if e.y == c))
        if not (core := Comparisons(e for e in core if lightest not in (e.y, e.rival))):
            break
    return None


def _rebalanced(rows: ScaledClasses, core: Comparisons) -> Multipliers:
    """New multipliers for a core whose imbalance falls where the checker cannot move it away.

    The checker moves only the rows on the edges of a spanning tree of the classes. So this is
    Kesler's construction with a block of columns for each edge, in which the comparisons that
    cross it must balance within the radii of that edge's own rows.
    """
    tolerance, positions = rows.sample.tolerance, np.array([entry.row for entry in core])
    assert tolerance
    inputs, values = rows.data.integers(positions)
    if values.size * len(core.classes) > MAX_CELLS:
        return {}
    values = values.astype(object)
    radii = np.array(tolerance.caps, dtype=object)[inputs, None]
    if tolerance.relative:
        radii = np.minimum(radii, np.array(tolerance.relative, object)[inputs, None] * abs(values))
    weights: Counter[frozenset[int]] = Counter()
    for entry in core:
        weights[frozenset((entry.y, entry.rival))] += entry.multiplier
    below, columns, caps = {c: {c} for c in core.classes}, [], []
    for c, parent in reversed(heaviest_tree(weights, tick)):
        signs = [(entry.y in below[c]) - (entry.rival in below[c]) for entry in core]
        columns += [(*line, 0) for line in [*(values * signs).tolist(), signs]]
        on_edge = [entry.multiplier * ({entry.y, entry.rival} == {c, parent}) for entry in core]
        caps += [*(radii * np.array(on_edge, dtype=object)).sum(axis=1).tolist(), 0]
        below[parent] |= below[c]
    # Every point gets the mean radius. The point 0 weighs as much as all others, hence the 2.
    mean = Tolerance(2 * tolerance.denominator * weights.total(), tuple(caps))
    labels, width = (1,) * len(core) + (0,), len(columns)
    points = Sample(default_inputs(width), tuple(columns), (1,) * width, labels, tolerance=mean)
    found = balance_among(ScaledRows(points), np.arange(len(labels))) or {}
    return _like(found, {(core[k].row, core[k].rival): m for k, m in found.items() if labels[k]})


def _balances(rows: ScaledClasses, core: Comparisons) -> bool:
    if not core.within_tolerance:
        return True
    return comparisons_balance(rows.data.exactly, list(map(to_json, core)))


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


def _by_kesler(sample: Sample, pairs: Array, narrowing: int) -> tuple[Machine | Multipliers, str]:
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
