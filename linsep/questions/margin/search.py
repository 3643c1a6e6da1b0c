"""The hard-margin support vector machine, with exact bounds on its margin.

A unit bounds the widest margin from below, by its own margin. A point in each class's convex hull
bounds it from above, by half their distance. The two bounds meet at the optimum, by duality.

The augmented Lagrangian method gives a direction and multipliers in floating point. Rounded to
integers, they prove a lower and an upper bound. If those are not close enough, or the exact optimum
may be short enough to read, Wolfe's method goes on from there in exact arithmetic. On small data
with few digits it works alone. It then gives the verdict too, if the line through the classes'
means already seems to separate them.
"""

import sys
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from decimal import (
    MAX_EMAX,
    MIN_EMIN,
    ROUND_CEILING,
    ROUND_FLOOR,
    ROUND_HALF_EVEN,
    Context,
    Decimal,
)
from fractions import Fraction
from math import ceil, lcm
from typing import Annotated

import numpy as np

from linsep.errors import InputError, Undecided
from linsep.kernel import Json, number
from linsep.kernel.functions import MAX_LISTED_ROWS
from linsep.kernel.rules.margin import clears_radii
from linsep.kernel.sample import StoredSample as KernelSample
from linsep.model.answers import CoreRow, Unit
from linsep.model.arrays import Array
from linsep.model.circuits import tabulated
from linsep.model.codec import (
    INLINE,
    Stored,
    first_keys,
    from_json,
    to_json,
    unit_from_json,
)
from linsep.model.documents import exact_scores
from linsep.model.functions import Circuit, Function, Sample
from linsep.model.numbers import Number, simplest, whole_numbers
from linsep.model.rows import as_sample, is_two_valued
from linsep.runtime.limits import grace_period
from linsep.runtime.progress import Stage, report
from linsep.solve.data.matrix import ScaledRows, centre, core_of, size_text, to_own_units
from linsep.solve.data.newton import BIAS_COLUMN, hard_margin_iterates
from linsep.solve.data.points import Balance
from linsep.solve.data.rounding import rounded_direction
from linsep.solve.restricted import folded, mirrored

PRECISION = Fraction(1, 10**6)  # bounds this close count as having met
_AIM = 1e-8  # the gap between the bounds at which floating point stops
_UNIT_DIGITS, _SHARE_DIGITS = 10**7, 10**4  # rounding to each loses under a tenth of PRECISION
_BOUND_DIGITS = 12  # twice as many as the precision asks for
# On data this small the exact optimum may be short enough to read, and takes a moment to find.
_SHORT_RANK, _SHORT_CELLS, _SHORT_SCALE = 24, 1 << 21, 10**4
_FEW_INPUTS, _FEW_ROWS = 4, 400  # up to these, all of Wolfe's steps cost less than floating point
_FIRST_ROWS = 3  # of each class, for Wolfe's method. More are mostly dropped again

Shares = Mapping[int, Number | float]  # by the position of the row; each class adds up to 1


# The certificate.


@first_keys("unit", "margin", "lower", "upper")
@dataclass(frozen=True)
class Widest:
    unit: Annotated[Unit, INLINE]
    support: tuple[CoreRow, ...]
    lower: Annotated[Number, Stored("squared_lower_bound")]
    upper: Annotated[Number, Stored("squared_upper_bound")]
    margin: float  # of the unit

    @property
    def is_tight(self) -> bool:
        return self.upper <= self.lower * (1 + PRECISION) ** 2

    @property
    def is_exact(self) -> bool:
        return self.lower == self.upper


def to_digits(value: Number, digits: int, rounding: str = ROUND_HALF_EVEN) -> Decimal:
    context = Context(digits, rounding, MIN_EMIN, MAX_EMAX)
    return context.divide(Decimal(value.numerator), Decimal(value.denominator))


def root(square: Number, digits: int = 20, rounding: str = ROUND_HALF_EVEN) -> Decimal:
    """The square root, to so many digits.

    >>> str(root(2, 3, "ROUND_CEILING"))
    '1.42'
    """
    # A decimal's own root is always rounded to the nearest, so it is taken with digits to spare.
    longer = to_digits(square, 60).sqrt(Context(50, ROUND_HALF_EVEN, MIN_EMIN, MAX_EMAX))
    return Context(digits, rounding, MIN_EMIN, MAX_EMAX).plus(longer)


def widest_to_json(found: Widest) -> Json:
    keys = to_json(found)
    if not sys.float_info.min <= found.margin <= sys.float_info.max:
        del keys["margin"]
    return keys


def widest_from_json(document: Json, function: Function) -> Widest:
    margin = document.get("margin")
    if margin is None:
        margin = root(_squared_margin(listed_rows(function), unit_from_json(document)))
    elif not isinstance(margin, float):
        margin = to_digits(number(margin), 20)
    lower = max(number(document["squared_lower_bound"]), 0)
    return from_json(Widest, document, function, margin=float(margin), lower=lower)


def listed_rows(function: Function) -> Sample:
    """The rows that the margin is measured on."""
    if isinstance(function, Sample):
        return function
    table = tabulated(function)
    if isinstance(table, Circuit) or table.row_count > MAX_LISTED_ROWS:
        raise InputError(
            f"{function.name} is separable, but its margin is measured row by row, and it has more "
            f"than {MAX_LISTED_ROWS:,} rows, the limit for a Boolean function."
        )
    return as_sample(table)


def least_score(sample: Sample, unit: Unit) -> Fraction:
    """How near to 0 the score of a row comes, for a separator."""
    scores, denominator = exact_scores(sample, unit.weights, unit.bias)
    return Fraction(min(map(abs, scores)), denominator)


def _squared_margin(sample: Sample, unit: Unit) -> Fraction:
    return least_score(sample, unit) ** 2 / sum(w * w for w in unit.weights)


# The search.


def widest_at_once(sample: Sample) -> Widest | None:
    """The widest margin with no verdict first, of small data that is plainly separable; or None.

    Truth tables are left to Z3. Rows whose hulls may meet are left to `check`, which is quicker.
    """
    if sample.tolerance or not _is_small(sample):
        return None
    if len(set(sample.labels)) < 2 or is_two_valued(sample):
        return None
    data = ScaledRows(sample)
    margins, true = _along_the_means(data), data.y == 1
    if margins[true].min() + margins[~true].min() <= 0:
        return None
    best = _Bounds(data)
    _by_wolfe(best, _Estimate())
    return best.found(sample, sample) if best.is_tight else None


def widest_margins(
    function: Function, sample: Sample, separator: Unit, *, bias: bool = True
) -> Iterator[Widest]:
    """The best bounds found, also when the time runs out. `sample` is the function's rows.

    Then comes the same unit with a support of two rows, in case the first is too large to check.
    """
    own = sample
    with grace_period():
        # Of rows and their mirror images, the widest boundary passes through the origin.
        sample = sample if bias else mirrored(sample)
        data = ScaledRows(sample)
        best, estimate = _Bounds(data), _Estimate()
    if not _is_small(sample):
        with suppress(Undecided), Stage("hard margin", size_text(data.rows)) as stage:
            with np.errstate(all="ignore"):
                _approximate(estimate, data)
            stage.outcome = f"{len(estimate.shares):,} support rows"
    best.estimate = estimate.upper and estimate.upper**2
    if is_short := _may_be_short(sample):
        _by_wolfe(best, estimate)
    if not best.is_tight:
        _by_rounding(best, estimate, separator)
    if not (best.is_tight or is_short):
        _by_wolfe(best, estimate)
    with grace_period():
        found = best.found(function, own)
    yield found
    with grace_period():
        best.support_by_a_pair()
        found = best.found(function, own)
    yield found


@dataclass
class _Estimate:
    """The best that floating point has found on each side."""

    direction: list[float] = field(default_factory=list)
    shares: Shares = field(default_factory=dict)  # the heaviest row first
    upper: Fraction | None = None  # the bound on the margin that the shares seem to give


def _approximate(estimate: _Estimate, data: ScaledRows) -> None:
    rows, true = data.rows, data.y == 1
    centre(rows)
    factors, unit = to_own_units(rows, data.column_ranges(), BIAS_COLUMN)
    lower, upper = 0.0, np.inf
    for weights, margins, multipliers in hard_margin_iterates(rows):
        gap = upper - lower
        kept = (margins[true].min() + margins[~true].min()) / 2 / np.linalg.norm(weights[:-1])
        if kept > lower:
            direction = np.zeros(len(data.sample.inputs))
            direction[data.used] = np.where(factors > 0, weights[:-1], 0.0)
            lower, estimate.direction = kept, direction.tolist()
        shares = multipliers / np.where(true, multipliers[true].sum(), multipliers[~true].sum())
        if (half_gap := np.linalg.norm(shares @ rows) / 2) < upper:
            heaviest = np.argsort(-shares, kind="stable")[: np.count_nonzero(shares)]
            estimate.shares = dict(zip(heaviest.tolist(), shares[heaviest].tolist(), strict=True))
            upper, estimate.upper = half_gap, Fraction(half_gap) * unit
        if upper < np.inf:
            ends = (to_digits(Fraction(end) * unit, 8) for end in (lower, upper))
            report("the margin is between {:g} and {:g}".format(*ends))
        stalled = upper - lower > gap / 2 and upper - lower < lower * PRECISION / 2
        if stalled or upper - lower < lower * _AIM:
            return


def _is_small(sample: Sample) -> bool:
    few = len(sample.inputs) <= _FEW_INPUTS and sample.row_count <= _FEW_ROWS
    return few and _may_be_short(sample)


def _may_be_short(sample: Sample) -> bool:
    height, width = sample.row_count, len(sample.inputs)
    small = min(height, width) <= _SHORT_RANK and height * width <= _SHORT_CELLS
    return small and max(sample.scales, default=1) <= _SHORT_SCALE


class _Bounds:
    """The best exact bounds so far, on the square of the margin, and what proves each."""

    def __init__(self, data: ScaledRows) -> None:
        self.data, self.sample, self.rows = data, data.sample, data.exactly
        self._extent = sum(data.column_ranges())
        self.estimate: Fraction | None = None  # of `upper`, from shares that are not yet rounded
        self.unit, self.lower = Unit((), 0), Fraction(0)
        self.support_by_a_pair()

    def support_by_a_pair(self) -> None:
        self.balance = {self.sample.labels.index(label): 1 for label in (0, 1)}
        self.upper = _squared_half_gap(self.rows, self.balance)

    @property
    def is_tight(self) -> bool:
        return self.upper <= self.lower * (1 + PRECISION)

    def _size(self, digits: int) -> int:
        """Rounding to whole numbers of this size costs the margin one part in about `digits`."""
        square = min(self.upper, self.estimate or self.upper)
        size, least = 1, ceil((digits * (self._extent + 1)) ** 2 / square)
        while size * size < least:
            size *= 10
        return size

    def offer_unit(self, unit: Unit, square: Fraction) -> None:
        if square > self.lower and self._clears_tolerance(unit, square):
            self.unit, self.lower = unit, square

    def _clears_tolerance(self, unit: Unit, square: Fraction) -> bool:
        if self.sample.tolerance is None:
            return True
        rows, pair = self.rows, (unit.weights, unit.bias)
        return clears_radii(rows, square) or all(rows.separated(pair, s) for s in (False, True))

    def offer_balance(self, balance: Balance) -> None:
        if (square := _squared_half_gap(self.rows, balance)) <= self.upper:
            self.balance, self.upper = balance, square

    def offer_direction(self, direction: Sequence[Number | float]) -> None:
        weights = rounded_direction(direction, self._size(_UNIT_DIGITS))
        self.offer_unit(*_midway_unit(self.rows, weights, rounded=True))

    def offer_shares(self, shares: Shares) -> None:
        # The digits that are needed depend on the margin, which each try tells better.
        total = 0
        while total < (needed := self._size(_SHARE_DIGITS * len(shares))):
            total = needed
            self.offer_balance(_whole_shares(self.sample, shares, total))

    def offer_exact(self, balance: Balance, direction: list[int]) -> None:
        """Offer exact values, or their roundings where those are shorter."""
        self.estimate = square = _squared_half_gap(self.rows, balance)
        if sum(balance.values()) > 2 * self._size(_SHARE_DIGITS * len(balance)):
            self.offer_shares(balance)
        elif square <= self.upper:
            self.balance, self.upper = balance, square
        if max(map(abs, direction)) <= self._size(_UNIT_DIGITS):
            unit, square = _midway_unit(self.rows, direction)
            if square >= self.lower and self._clears_tolerance(unit, square):
                self.unit, self.lower = unit, square
        else:
            self.offer_direction(direction)

    def found(self, function: Function, own: Sample) -> Widest:
        """`own` is the function's rows, without any mirror images."""
        is_mirrored = own is not self.sample
        balance = folded(self.balance, range(own.row_count)) if is_mirrored else self.balance
        support = tuple(core_of(own, balance))
        if not isinstance(function, Sample):  # only a row of data can be named by its position
            support = tuple(row._replace(x=tuple(row.x)) for row in support)
        lower, upper = self.lower, self.upper
        if lower != upper:
            lower = Fraction(to_digits(lower, _BOUND_DIGITS, ROUND_FLOOR))
            upper = Fraction(to_digits(upper, _BOUND_DIGITS, ROUND_CEILING))
        return Widest(self.unit, support, simplest(lower), simplest(upper), float(root(self.lower)))


def _by_rounding(best: _Bounds, estimate: _Estimate, separator: Unit) -> None:
    with grace_period(), Stage("bounds") as stage:
        if estimate.shares:
            best.offer_shares(estimate.shares)
        if estimate.direction:
            best.offer_direction(estimate.direction)
        if not best.lower:
            best.offer_unit(*_midway_unit(best.rows, separator.weights))
        if not best.lower:  # the rows' radii may be wider on one side
            best.offer_unit(separator, _squared_margin(best.sample, separator))
        stage.outcome = "they meet" if best.is_tight else "they do not meet"


def _by_wolfe(best: _Bounds, estimate: _Estimate) -> None:
    from linsep.questions.margin.wolfe import MOST_ROWS, Hulls, NearestPoints  # loads FLINT

    labels = best.sample.labels
    rows = list(estimate.shares) or _facing_rows(best.data)
    most = 2 * len(best.sample.inputs) + 2
    if min(len(rows), most // 2) > MOST_ROWS:
        return
    heaviest = [next(k for k in rows if labels[k] == label) for label in (0, 1)]
    start = list(dict.fromkeys(heaviest + rows))[: min(most, MOST_ROWS)]
    last: deque[NearestPoints] = deque(maxlen=1)
    with suppress(Undecided), Stage("wolfe", f"from {len(start):,} rows") as stage:
        last.extend(Hulls(best.rows).steps(start))
        stage.outcome = f"{len(last[0].balance):,} support rows"
    if last and any(last[0].direction):  # the hulls may meet, if only floats said otherwise
        with grace_period():
            best.offer_exact(*last[0])


def _along_the_means(data: ScaledRows) -> Array:
    """The scores of the signed rows, under the difference of the two classes' means."""
    return np.asarray(data.rows @ ((1 / np.bincount(data.y))[data.y] @ data.rows))


def _facing_rows(data: ScaledRows) -> list[int]:
    """The rows of each class that reach furthest towards the other."""
    order = _along_the_means(data).argsort(kind="stable")
    return [k for label in (0, 1) for k in order[data.y[order] == label][:_FIRST_ROWS].tolist()]


def _midway_unit(
    sample: KernelSample, weights: Sequence[int], *, rounded: bool = False
) -> tuple[Unit, Fraction]:
    """The unit of this direction that is midway between the classes, and its squared margin.

    With `rounded` it keeps these weights, and has the nearest whole bias. The square has a minus
    sign where the unit does not separate the rows.
    """
    sums, denominator = sample.scores((weights, 0))
    highest = max(total for total, y in zip(sums, sample.labels, strict=True) if not y)
    lowest = min(total for total, y in zip(sums, sample.labels, strict=True) if y)
    bias, least = (Fraction(end - highest, 2 * denominator) for end in (-lowest, lowest))
    if rounded:
        *whole, whole_bias = *weights, round(bias)
        least -= abs(bias - whole_bias)
    else:
        *whole, whole_bias = whole_numbers([*weights, bias])
    return Unit(tuple(whole), whole_bias), least * abs(least) / sum(w * w for w in weights)


def _whole_shares(sample: Sample, shares: Shares, total: int) -> Balance:
    """Multipliers near these shares, which add up to `total` in each class."""
    balance: Balance = {}
    for label in (0, 1):
        # Rounding the running sum leaves each multiplier within 1, and the last sum exact.
        side = {k: Fraction(share) for k, share in shares.items() if sample.labels[k] == label}
        factor, running, given = total / sum(side.values()), Fraction(0), 0
        for k, share in side.items():
            running += share
            if multiplier := round(running * factor) - given:
                balance[k] = multiplier
                given += multiplier
    return balance


def _squared_half_gap(sample: KernelSample, balance: Balance) -> Fraction:
    """The square of half the distance between the two weighted averages."""
    signed = [m if sample.labels[k] else -m for k, m in balance.items()]
    scale, totals = lcm(*set(sample.scales)), sample.totals(list(balance), signed)
    squares = sum((t * (scale // own)) ** 2 for t, own in zip(totals, sample.scales, strict=True))
    return Fraction(squares, (scale * sum(balance.values())) ** 2)
