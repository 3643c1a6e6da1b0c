"""Floating point in aid of the exact search: proposing balances, and spotting rounding noise.

A core pins down few levels of a category. `wide_balance` pins down hundreds in one step: it
projects the residuals of a squared-hinge fit on the balances, and an exact solve concludes.

Noise shows as rows that are independent only just, or as weights and scores that are only just not
zero. `NoiseMonitor` reads only rows that the search has used. A false alarm costs time alone.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from linsep.kernel.regression import Cox, Entries, Inequalities, Multinomial
from linsep.kernel.rules.separation import weighted_sum
from linsep.model.arrays import Array
from linsep.model.numbers import Number
from linsep.questions.separation.cone import Cone, SignedRows
from linsep.questions.separation.linear_algebra import Span, Subspace, scaled_floats
from linsep.runtime.limits import tick
from linsep.runtime.workers import killable
from linsep.solve.data.matrix import Floats, dense
from linsep.solve.data.newton import squared_hinge

_LEAST_MULTIPLIER = 0.01  # a smaller one might turn negative in the exact solve
_ROUNDS = 40  # of projecting and dropping rows, before a core is tried instead
_RIDGE = 1e-13  # keeps the Gram matrix invertible where columns are dependent
_PRECISION = 1 << 30  # multipliers are rounded to multiples of one over this
_BRIEF_COLUMNS = 2000  # a system of so many is solved in about a second
_SLACK = 4  # times the radii, to err towards a false alarm
_GRAM_ROUNDING = 1e-13  # relative error allowed in the Gram matrix, for each column
_SMALL_WEIGHT = 1e-10  # of the largest term. A smaller one may be noise


class Balanced(NamedTuple):
    """Signed rows that add up to zero. Only those with both outcomes have the multiplier 0."""

    rows: Sequence[int]
    multipliers: Sequence[Number]
    span: Span


def wide_balance(
    positions: Sequence[int], rows: Sequence[Entries], expect: Callable[[bool], None]
) -> Balanced | None:
    """Most rows keep rounded multipliers, and those of a basis are solved for.

    `expect` hears whether the exact solve bore out the proposal, which noise may prevent.
    """
    kept, proposed = _proposed(scaled_floats(rows)[0])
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
    is_positive = min(solved.values()) > 0
    expect(is_positive)
    if not is_positive:
        return None
    multipliers: dict[int, int | Fraction] = {**rounded, **solved}
    return Balanced(
        [positions[k] for k in places], [multipliers[k] for k in range(len(places))], span
    )


def _proposed(rows: Floats) -> tuple[Array, Array]:
    """Some of the rows, with positive multipliers that balance to within rounding.

    The residuals of the squared hinge nearly do. They are projected on the exact balances, and the
    rows that this leaves without weight are dropped, until none is.
    """
    fit = squared_hinge(rows)
    kept, multipliers = np.arange(rows.shape[0]), 1 - fit.margins
    for done in range(0 if fit.margins.min() > 0 else _ROUNDS):
        heavy = multipliers > _LEAST_MULTIPLIER
        if done and heavy.all():
            return kept, multipliers
        kept, multipliers = kept[heavy], multipliers[heavy]
        if not len(kept):
            break
        tick()
        if rows.shape[1] <= _BRIEF_COLUMNS:
            multipliers = _projected(rows[kept], multipliers)
        else:
            multipliers = killable(_projected, rows[kept], multipliers)
    return kept[:0], multipliers[:0]


def _projected(rows: Floats, multipliers: Array) -> Array:
    gram = dense(rows.T @ rows)
    gram.flat[:: len(gram) + 1] += _RIDGE * (1 + gram.diagonal())
    for _ in range(2):  # the second pass removes the error of the first
        multipliers = multipliers - rows @ np.linalg.solve(gram, multipliers @ rows)
    return multipliers


def may_have_near_aliases(model: Inequalities, observed: Sequence[int]) -> bool:
    """A first look, at the computed columns. The exact search is slow where they are dependent."""
    if isinstance(model, Multinomial):  # each class has the columns of the data
        return may_have_near_aliases(model.data, model.present)
    columns = [0, *(c for c, j in model.computed.items() if c and j not in model.data.thin)]
    columns = columns[: len(observed)]
    if len(columns) < 2:
        return False
    rows = model.rows(observed[:: max(1, len(observed) // (2 * len(columns) + 20))], columns)
    return not _has_full_rank(model, *scaled_floats(rows))


class NoiseSuspected(Exception):
    """The exact search has met what may be rounding noise."""


class NoiseMonitor:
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
            raise NoiseSuspected("the exact answer may rest on rounding noise")

    def balance(self, found: Balanced, narrowed: Subspace) -> None:
        """A row whose multiplier is next to nothing may be separated, so it must add no rank."""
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

    def direction(self, direction: Entries, rows: Sequence[int]) -> None:
        if not self._on or self._model.computed.keys().isdisjoint(direction):
            return
        estimate = self._data.estimated_margins(direction)
        if estimate is None or estimate.margins.min() <= estimate.error + estimate.reach:
            self.expect(len(self._model.clear_scores(direction)) == len(rows))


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
    weights = weights or [1.0] * scaled.shape[0]
    weighted = scaled * np.array(weights)[:, None]
    gram = dense(weighted.T @ weighted)
    shares = np.square(_radii(model, sizes))
    noise = _SLACK**2 * np.count_nonzero(shares) * np.dot(weights, weights) * shares
    gram.flat[:: len(gram) + 1] -= noise + _GRAM_ROUNDING * len(gram) * gram.diagonal()
    return _is_definite(gram) if len(gram) <= _BRIEF_COLUMNS else killable(_is_definite, gram)


def _is_definite(gram: np.ndarray) -> bool:
    try:
        np.linalg.cholesky(gram)
    except np.linalg.LinAlgError:
        return False
    return True
