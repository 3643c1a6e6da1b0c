"""Detecting separation in a regression, by facial reduction in exact arithmetic.

A direction is one along which the likelihood never falls (a direction of recession). Every
direction scores balanced rows zero. So each balance that is found narrows the space of weights, and
closes the rows that the narrower space cannot score. The reduction ends when no row is open, or
when one direction scores all the open rows above zero.

Where that exact answer may rest on rounding noise, near_ties.py answers instead.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cache
from math import floor
from typing import NamedTuple, TypeVar

import numpy as np

from linsep.errors import InputError, Undecided, spelled
from linsep.kernel import TooLarge, cleared
from linsep.kernel.regression import Cox, Entries, Inequalities, Multinomial
from linsep.kernel.rules.separation import (
    independent_vectors,
    separation_kind,
    transposed,
    weighted_sum,
)
from linsep.model.arrays import Array
from linsep.model.numbers import Number, counted
from linsep.questions.separation.certificate import Separation, named_statuses, named_weights, sided
from linsep.questions.separation.cone import Cone, SignedRows, Signs, sparse_direction
from linsep.questions.separation.floating import Gram
from linsep.questions.separation.linear_algebra import Span, Subspace, primitive, scaled_floats
from linsep.questions.separation.near_ties import (
    FloatTable,
    NearAliases,
    near_aliases,
    near_separation,
)
from linsep.runtime.limits import tick
from linsep.runtime.progress import Stage, report
from linsep.runtime.workers import killable
from linsep.solve.data.matrix import Floats
from linsep.solve.data.newton import squared_hinge
from linsep.solve.data.rounding import DOUBLE

MAX_RANK = 5_000  # exact elimination is cubic in the rank
_FEW_DIMENSIONS = 12  # up to so many, cores are as quick as a wide balance, and far shorter
_FEW_COLUMNS = 20  # up to so many, the exact search is quick even on rows that nearly tie
_LEAST_MULTIPLIER = 0.01  # a smaller one might turn negative in the exact solve
_ROUNDS = 40  # of projecting and dropping rows, before a core is tried instead
_RIDGE = 1e-13  # keeps the Gram matrix invertible where columns are dependent
_PRECISION = 1 << 30  # multipliers are rounded to multiples of one over this
_BRIEF_COLUMNS = 2000  # a system of so many is solved in about a second
_BRIEF_NEWTON = 300  # columns beside the levels. With more, updating the Hessian is quicker
_LIFTED = 0.1  # a multiplier well above the least, and too small to upset the others
_SLACK = 4  # times the radii, to err towards a false alarm
_GRAM_ROUNDING = 1e-13  # relative error allowed in the Gram matrix, for each column
_SMALL_WEIGHT = 1e-10  # of the largest term. A smaller one may be noise


class _Balanced(NamedTuple):
    """Signed rows that add up to zero. Only those with both outcomes have the multiplier 0."""

    rows: Sequence[int]
    multipliers: Sequence[Number]
    span: Span


_Done = TypeVar("_Done")
_Reduction = tuple[Subspace, _Balanced]


def find_separation(model: Inequalities) -> Separation:
    if min(model.observed, len(model.names)) > MAX_RANK:
        raise InputError(
            f"The model has {len(model.names):,} coefficients. With more than {MAX_RANK:,} rows, "
            f"the limit is {MAX_RANK:,}."
        )
    try:
        return _allowing_for_noise(model)
    except TooLarge as error:
        raise Undecided(f"the model is too large for exact arithmetic: {error}") from None


def is_complete(model: Inequalities) -> bool:
    """Whether the kind is complete. A direction that is clear on every row spares the signs."""
    observed = model.observed_rows()
    if 0 < len(model.names) <= min(len(observed), MAX_RANK):
        data = SignedRows(model, range(len(model.names)))
        with suppress(_NoiseSuspected, TooLarge):
            if not _may_have_near_aliases(model, observed):
                monitor = _NoiseMonitor(data, stop_at_noise=True)
                direction = _facial_reduction(data, observed, monitor)[2]
                if len(model.clear_scores(direction)) == len(observed):
                    return True
    return find_separation(model).kind == "complete"


def _allowing_for_noise(model: Inequalities) -> Separation:
    """The exact answer, unless it meets noise and one that holds within the tolerance differs."""
    observed = model.observed_rows()
    table_of = cache(FloatTable.of)
    is_warned = _may_have_near_aliases(model, observed)
    aliases = near_aliases(model, table_of) if is_warned else None
    with suppress(_NoiseSuspected):
        return _exactly(model, observed, aliases, stop_at_noise=True)
    if not is_warned and (aliases := near_aliases(model, table_of)):
        with suppress(_NoiseSuspected):
            return _exactly(model, observed, aliases, stop_at_noise=True)
    table = table_of(model)
    near = near_separation(table) if table else None
    # On many columns the exact search is very slow to pull apart rows that nearly tie.
    if table and near and near.kind == "quasi-complete" and len(table.kept) > _FEW_COLUMNS:
        return near
    found = _exactly(model, observed, aliases, stop_at_noise=False)
    direction = model.vector(dict(found.direction))
    scored = model.scores(direction).keys()
    if near:
        same = model.clear_scores(model.vector(dict(near.direction))).keys() == scored
        return found if same and near.coefficients == found.coefficients else near
    if len(model.clear_scores(direction)) < len(scored):
        raise Undecided(
            "some rows are separated by no more than the tolerance, and no proof was found that "
            f"they tie. With {spelled({'tolerance': 0})} the values are taken exactly"
        )
    return found


def _exactly(
    model: Inequalities, observed: Sequence[int], near: NearAliases | None, *, stop_at_noise: bool
) -> Separation:
    """The answer for the stored values, less any columns that are aliased within the tolerance."""
    data = SignedRows(model, near.kept if near else range(_useful_width(model, observed)))
    monitor = _NoiseMonitor(data, stop_at_noise=stop_at_noise)
    size = f"{counted(len(observed), 'row')}, {counted(len(data.columns), 'column')}"
    with Stage("reduction", size) as stage:
        steps, cone, direction = _facial_reduction(data, observed, monitor)
        cone, aliases, spanning = _without_aliases(cone)
        kept = set(data.columns).difference(map(max, aliases))
        monitor.cone(cone, kept, cone.space.vectors)
        stage.outcome = f"{len(cone.open_rows):,} separated, after {counted(len(steps), 'step')}"
    direction = _cleared_of(aliases, direction)
    bounding = cone.around(direction, spanning)
    with Stage("signs", counted(len(cone.space.columns), "unbounded coefficient")) as stage:
        signs = Signs(bounding, direction)
        stage.outcome = f"{len(signs.either):,} may run either way"
    with Stage("direction", counted(len(direction), "column")) as stage:
        direction = sparse_direction(bounding, direction, signs.either)
        stage.outcome = f"{len(direction):,} kept"
    others = list(signs.directions_beside(direction))
    monitor.cone(cone, kept, [direction, *others])
    monitor.direction(direction, cone)
    report("checking the answer")
    return Separation(
        separation_kind(len(cone.open_rows), model.observed),
        tuple(model.listed(cone.open_rows)),
        named_statuses(model, {j: signs.status(j) for j in kept}),
        named_weights(model, direction),
        sided(model, _combined_balance(data, steps)),
        tuple(named_weights(model, vector) for vector in cone.space.vectors),
        tuple(spanning),
        tuple((model.names[j], sided(model, rows)) for j, rows in sorted(signs.proofs.items())),
        tuple(named_weights(model, other) for other in others),
        tuple(named_weights(model, alias) for alias in aliases + (near.aliases if near else [])),
        within_tolerance=near is not None,
    )


def _useful_width(model: Inequalities, observed: Sequence[int]) -> int:
    """How many of the first columns it takes to fit any scores; or all, if they cannot."""
    width = len(model.names)
    if width <= len(observed):
        return width
    different = {frozenset(row.items()): row for row in model.rows(observed, range(width))}
    columns = transposed(list(different.values()))
    chosen = independent_vectors([columns.get(j, {}) for j in range(width)], len(different), tick)
    useful = chosen[-1] + 1 if len(chosen) == len(different) > 0 else width
    if useful * len(different) > MAX_RANK**2:
        raise InputError(
            f"The model has {width:,} coefficients for {len(observed):,} rows, so most are "
            f"aliased. Telling which would take {useful:,} of the columns, and with so many rows "
            f"the limit is {MAX_RANK**2 // len(different):,}. Leave out some columns, or ask "
            "`check` whether the separation is complete."
        )
    return useful


def _facial_reduction(
    data: SignedRows, open_rows: Sequence[int], monitor: _NoiseMonitor
) -> tuple[list[_Reduction], Cone, Entries]:
    space = Subspace.whole(data.columns)
    steps: list[_Reduction] = []
    while open_rows:
        report(f"{len(open_rows):,} rows are open, in {len(space):,} dimensions")
        first = data.some(open_rows, len(space))
        both = [k for k in first if data.model.sides[k] == 0]
        cone = Cone(data, space, open_rows, both or first)
        found = (
            _Balanced(cone.positions, [0] * len(cone.rows), Span(cone.rows))
            if both
            else _split(cone, monitor)
        )
        if not isinstance(found, _Balanced):
            return steps, cone, found
        steps.append((space, found))
        space = space.null_on(found.span)
        monitor.balance(found, space)
        open_rows = data.scored(space)
    return steps, Cone(data, space, [], []), {}


def _split(cone: Cone, monitor: _NoiseMonitor) -> _Balanced | Entries:
    """Open rows that balance, or a direction that scores them all."""
    has_tried_floats = False
    while True:
        is_wide = len(cone.space) > _FEW_DIMENSIONS and all(cone.rows)
        if is_wide and (balanced := _wide_balance(cone, monitor)):
            return balanced
        direction, core = cone.decided()
        if direction is None:
            span = Span([cone.rows[k] for k in core])
            return _Balanced([cone.positions[k] for k in core], list(core.values()), span)
        if not (wrong := cone.wrong_rows(direction, strictly=True)):
            return direction
        if not has_tried_floats and (floating := cone.in_floats(direction)):
            has_tried_floats = True
            direction, rows = floating.decided()
            if direction is not None:
                return direction
            wrong += [*rows, *floating.positions]
        cone.add_violated(wrong)


def _without_aliases(cone: Cone) -> tuple[Cone, list[Entries], list[int]]:
    """The cone without aliased columns, the weights that score no row, and rows that span it."""
    while True:
        span = Span(cone.rows)
        null_space = cone.space.null_on(span)
        if not cone.open_rows or not (scored := cone.data.scored(null_space)):
            break
        cone.add_violated(cone.data.some(scored, len(null_space)))
    spanning = [cone.positions[k] for k in span.basis]
    if len(null_space):
        cone = cone.within(Subspace(cone.space.vectors[k] for k in span.pivots))
    return cone, null_space.vectors, spanning


def _cleared_of(aliases: Sequence[Entries], direction: Entries) -> Entries:
    """The same scores from columns that are not aliased. An alias's last weight is positive."""
    for alias in aliases:
        if (last := max(alias)) in direction:
            terms = [(alias[last], direction), (-direction[last], alias)]
            direction = primitive(weighted_sum(terms, tick))
    return direction


def _combined_balance(data: SignedRows, steps: Sequence[_Reduction]) -> dict[int, Number]:
    """One balance of the rows of all steps.

    The later rows add up to something in a step's span. Its basis cancels that, and enough of its
    own balance makes the multipliers positive again.
    """
    later: dict[int, Number] = {}
    for space, (rows, own, span) in reversed(steps):
        corrections = dict.fromkeys(span.basis, Fraction(0))
        if later:
            *whole, denominator = cleared([*later.values(), 1])
            total = space.scores(weighted_sum(zip(whole, data.signed(later), strict=True), tick))
            corrections = {k: m / denominator for k, m in span.cancelling(total).items()}
        times = 1 + max(
            [0, *(floor(-correction / own[k]) for k, correction in corrections.items() if own[k])]
        )
        multipliers: dict[int, Number] = {
            rows[k]: times * own[k] + m for k, m in corrections.items()
        }
        others = {rows[k]: times * m for k, m in enumerate(own) if m and k not in corrections}
        later = multipliers | later | others
    # With the bases first, the checker soon has the rank.
    bases = [rows[k] for _, (rows, _, span) in steps for k in span.basis]
    return {k: later[k] for k in bases} | later


# Many balances at once. A core pins down few levels of a category, and this pins down hundreds: the
# residuals of a squared-hinge fit are projected on the balances, and an exact solve concludes.


def _wide_balance(cone: Cone, monitor: _NoiseMonitor) -> _Balanced | None:
    """Most working rows keep rounded multipliers, and those of a basis are solved for."""
    positions, rows = cone.positions, cone.rows
    scaled, _ = scaled_floats(rows)
    kept, proposed = _proposed(scaled)
    if not len(kept):
        return None
    order = np.argsort(-proposed, kind="stable")
    places = kept[order].tolist()
    chosen = [rows[k] for k in places]
    span = Span(chosen)
    rounded = dict(enumerate(map(round, (proposed[order] * _PRECISION).tolist())))
    for k in span.basis:
        del rounded[k]
    solved = span.cancelling(weighted_sum(((m, chosen[k]) for k, m in rounded.items()), tick))
    if min(solved.values()) <= 0:
        monitor.failed_balance(cone, proposed @ scaled[kept] / proposed.sum())
        return None
    multipliers: dict[int, int | Fraction] = {**rounded, **solved}
    return _Balanced(
        [positions[k] for k in places], [multipliers[k] for k in range(len(places))], span
    )


def _proposed(rows: Floats) -> tuple[Array, Array]:
    """Some of the rows, with positive multipliers that balance to within rounding.

    The residuals of the squared hinge nearly do. They are projected on the exact balances, and the
    rows that this leaves without weight are dropped, until none is.
    """
    gram = Gram(rows)
    has_levels = gram.is_level.any() and gram.size <= _BRIEF_NEWTON
    fit = squared_hinge(rows, gram if has_levels else None)
    if fit.margins.min() > 0:
        return np.arange(0), np.zeros(0)
    residuals = 1 - fit.margins
    if has_levels:  # the fit may leave out a level whose two rows would balance with the others
        kept, multipliers = _positive_projection(gram, np.maximum(residuals, _LIFTED))
        if len(kept):
            return kept, multipliers
    return _positive_projection(gram, residuals)


def _positive_projection(gram: Gram, multipliers: Array) -> tuple[Array, Array]:
    kept = np.zeros(len(multipliers), dtype=bool)
    for _ in range(_ROUNDS):
        heavy = multipliers > _LEAST_MULTIPLIER
        if not heavy.any():
            break
        if (heavy == kept).all():
            return kept.nonzero()[0], multipliers[kept]
        kept = heavy
        multipliers = _stoppably(gram, _projected, gram, kept, multipliers * kept)
    return np.arange(0), np.zeros(0)


def _projected(gram: Gram, kept: Array, multipliers: Array) -> Array:
    ridge = _RIDGE * (1 + gram.diagonal(kept))
    for _ in range(2):  # the second pass removes the error of the first
        move = gram.solve(kept, ridge, multipliers @ gram.rows)
        multipliers = multipliers - (gram.rows @ move) * kept
    return multipliers


def _stoppably(gram: Gram, work: Callable[..., _Done], *arguments: object) -> _Done:
    tick()
    return work(*arguments) if gram.size <= _BRIEF_COLUMNS else killable(work, *arguments)


# Spotting rounding noise. It shows as rows that are barely independent, or as weights and scores
# that are barely nonzero. Only rows that the search has used are read. A false alarm costs time.


def _may_have_near_aliases(model: Inequalities, observed: Sequence[int]) -> bool:
    """A first look, at the computed columns. The exact search is slow where they are dependent."""
    if isinstance(model, Multinomial):  # each class has the columns of the data
        return _may_have_near_aliases(model.data, model.present)
    columns = [0, *(c for c, j in model.computed.items() if c and j not in model.data.thin)]
    columns = columns[: len(observed)]
    if len(columns) < 2:
        return False
    rows = model.rows(observed[:: max(1, len(observed) // (2 * len(columns) + 20))], columns)
    return not _has_full_rank(model, *scaled_floats(rows))


class _NoiseSuspected(Exception):
    """The exact search has met what may be rounding noise."""


class _NoiseMonitor:
    """Follows an exact search, and with `stop_at_noise` raises at the first sign of any."""

    def __init__(self, data: SignedRows, *, stop_at_noise: bool) -> None:
        self._data, self._model = data, data.model
        self._on = stop_at_noise and not data.model.computed.keys().isdisjoint(data.columns)
        self._balanced: list[int] = []
        self._weights: list[float] = []
        self._tested: list[int] = []  # the rows that `cone` last read, and their columns' sizes
        self._sizes: dict[int, int] = {}

    def expect(self, condition: bool) -> None:
        if self._on and not condition:
            raise _NoiseSuspected("the exact answer may rest on rounding noise")

    def failed_balance(self, cone: Cone, imbalance: Array) -> None:
        """Noise may keep the exact solve from bearing out a proposal. So may a thin margin."""
        if self._on:
            sizes = scaled_floats(self._data.signed(cone.positions))[1]
            noise = _SLACK * len(sizes) * max(DOUBLE, *_radii(self._model, sizes))
            self.expect(not self._balanced and np.abs(imbalance).max() > noise)

    def balance(self, found: _Balanced, narrowed: Subspace) -> None:
        """A row with a tiny multiplier may really be separated, so it must add no rank."""
        if not self._on:
            return
        top = max(found.multipliers)
        self._balanced += found.rows
        self._weights += [float(m / top) if top else 1.0 for m in found.multipliers]
        pinned = set(self._data.columns).difference(map(max, narrowed.vectors))
        rows = _within(self._data.signed(self._balanced), pinned)
        self.expect(_has_full_rank(self._model, *scaled_floats(rows), self._weights))

    def cone(self, cone: Cone, kept: set[int], vectors: Sequence[Entries]) -> None:
        """The kept columns are far from dependent, and no vector has a weight of next to 0."""
        if not self._on or self._model.computed.keys().isdisjoint(cone.space.columns):
            return
        positions = [*self._balanced, *cone.positions]
        if positions != self._tested:
            rows = _within(self._data.signed(positions), kept)
            scaled, self._sizes = scaled_floats(rows)
            self.expect(_has_full_rank(self._model, scaled, self._sizes))
            self._tested = positions
        sizes = self._sizes
        small = max(_SMALL_WEIGHT, _SLACK * len(sizes) * max(_radii(self._model, sizes)))
        for vector in vectors:
            terms = [abs(weight) * sizes[j] for j, weight in vector.items()]
            self.expect(min(terms) / max(terms) >= small)

    def direction(self, direction: Entries, cone: Cone) -> None:
        if not self._on or self._model.computed.keys().isdisjoint(direction):
            return
        if not cone.is_surely_clear(direction):
            self.expect(len(self._model.clear_scores(direction)) == len(cone.open_rows))


def _within(rows: Sequence[Entries], columns: set[int]) -> list[Entries]:
    return [
        row if row.keys() <= columns else {j: row[j] for j in row.keys() & columns} for row in rows
    ]


def _radii(model: Inequalities, sizes: dict[int, int]) -> list[float]:
    """For each column, its widest radius as a share of its size."""
    radii, shares = model.radii, []
    for column, size in sizes.items():
        j = model.computed.get(column)
        radius = 0 if j is None else radii.of(j, size)
        if j is not None and isinstance(model, Cox):  # the values may dwarf their differences
            radius = 2 * radii.of(j, size + _magnitude(model, j))
        shares.append(float(min(radius, size * radii.denominator) / (size * radii.denominator)))
    return shares


def _magnitude(model: Cox, j: int) -> int:
    """Of one value of input j. The others differ from it by about the differences between rows."""
    return sum(abs(value) for _, value in model.data.cells(j, {model.upper[0]: None}))


def _has_full_rank(
    model: Inequalities, scaled: Floats, sizes: dict[int, int], weights: Sequence[float] = ()
) -> bool:
    """Whether the weighted rows keep the columns in use independent, however the values move."""
    if model.computed.keys().isdisjoint(sizes):
        return True
    gram, squares = Gram(scaled), np.square(weights or [1.0] * scaled.shape[0])
    shares = np.square(_radii(model, sizes))
    noise = _SLACK**2 * np.count_nonzero(shares) * squares.sum() * shares
    noise += _GRAM_ROUNDING * len(sizes) * gram.diagonal(squares)
    return _stoppably(gram, gram.is_definite, squares, -noise)
